"""Finds the text that is marked for translation, in Python and in templates, and the words of the presets."""

import re
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from django.utils.translation.template import templatize

from rankbook.rulebooks import Rulebook, load_rulebook, preset_names
from rankbook.rulebooks.outline import label_of, outline

SOURCE = Path(__file__).parent.parent / "src" / "rankbook"

_KEYWORDS = DEFAULT_KEYWORDS | {
    "Plural": (1, 2),
    "gettext_lazy": None,
    "ngettext_lazy": (1, 2),
    "pgettext_lazy": ((1, "c"), 2),
}


def marked_text() -> Catalog:
    found = Catalog()
    for path, code in _as_python(SOURCE):
        for _, text, comments, context in extract(
            "python", BytesIO(code.encode()), _KEYWORDS, ["Translators:"], strip_comment_tags=True
        ):
            place = (path.relative_to(SOURCE).as_posix(), 0)
            found.add(text, locations=[place], auto_comments=comments, context=context)
    for name in sorted(preset_names()):
        for text, context in _preset_text(load_rulebook(name)):
            found.add(text, locations=[(f"rulebooks/presets/{name}.toml", 0)], context=context)
    return found


def _preset_text(rulebook: Rulebook) -> Iterator[tuple[str, str | None]]:
    """Its title, and what the rulebook editor shows. That does not edit ladders."""
    yield rulebook.title, None
    for section in outline(rulebook) if rulebook.engine != "ladder" else ():
        for part in (section, *section.settings, *section.grids):
            yield from ((label_of(key), "setting") for key in part.path[-1:])
            if part.comment:
                yield part.comment, None
        for grid in section.grids:
            if grid.shape == "table":
                yield from ((label_of(column.key), "setting") for column in grid.columns if column.key)


def _as_python(source: Path) -> Iterator[tuple[Path, str]]:
    for path in sorted(source.rglob("*.py")):
        yield path, path.read_text("utf-8")
    for path in sorted(source.rglob("*.html")):
        # The indentation of the HTML survives, and means nothing to Python's tokenizer.
        yield path, re.sub(r"(?m)^[ \t]+", "", templatize(path.read_text("utf-8"), origin=str(path)))
