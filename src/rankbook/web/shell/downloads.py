"""Files as answers."""

from io import BytesIO

from django.http import FileResponse
from django.utils.text import slugify


def file_named(content: bytes, *words: object, ending: str) -> FileResponse:
    """A PDF or a picture opens in the browser, ready to print. Anything else is saved."""
    name = slugify(" ".join(str(word) for word in words if word), allow_unicode=True)[:100]
    return FileResponse(BytesIO(content), as_attachment=ending not in ("pdf", "png"), filename=f"{name}.{ending}")
