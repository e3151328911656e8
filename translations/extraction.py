"""Finds the text that is marked for translation, in Python and in templates, and the presets' titles."""

import re
import tomllib
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from django.utils.translation.template import templatize

SOURCE = Path(__file__).parent.parent / "src" / "rankbook"

_KEYWORDS = DEFAULT_KEYWORDS | {
    "Plural": (1, 2),
    "gettext_lazy": None,
    "ngettext_lazy": (1, 2),
    "pgettext_lazy": ((1, "c"), 2),
}


def marked_text(source: Path = SOURCE) -> Catalog:
    found = Catalog()
    for path, code in _as_python(source):
        for _, text, comments, context in extract(
            "python", BytesIO(code.encode()), _KEYWORDS, ["Translators:"], strip_comment_tags=True
        ):
            place = (path.relative_to(source).as_posix(), 0)
            found.add(text, locations=[place], auto_comments=comments, context=context)
    for path in sorted(source.glob("rulebooks/presets/*.toml")):
        found.add(tomllib.loads(path.read_text("utf-8"))["title"], locations=[(path.relative_to(source).as_posix(), 0)])
    return found


def _as_python(source: Path) -> Iterator[tuple[Path, str]]:
    for path in sorted(source.rglob("*.py")):
        yield path, path.read_text("utf-8")
    for path in sorted(source.rglob("*.html")):
        # The indentation of the HTML survives, and means nothing to Python's tokenizer.
        yield path, re.sub(r"(?m)^[ \t]+", "", templatize(path.read_text("utf-8"), origin=str(path)))
