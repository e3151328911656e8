"""Merges the marked text into each language's .po file here, and compiles it into the package."""

import sys
from copy import deepcopy
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from translations import traditional
from translations.checks import faults, forms
from translations.extraction import SOURCE, marked_text

FOLDER = Path(__file__).parent
_SIMPLIFIED, _TRADITIONAL = "zh_Hans", "zh_Hant"
_HEADERS = ("Project-Id-Version", "Language", "Plural-Forms", "MIME-Version", "Content-Type")


class _Undated(Catalog):
    """Has no dates or versions in its header, so that the same translations always give the same bytes."""

    @Catalog.mime_headers.getter
    def mime_headers(self) -> list[tuple[str, str]]:
        return [(name, value.strip()) for name, value in super().mime_headers if name in _HEADERS]


def languages() -> list[str]:
    """Traditional Chinese has no .po file: it is derived from the Simplified."""
    return sorted([_TRADITIONAL, *(path.stem for path in FOLDER.glob("*.po"))])


def compiled_path(language: str) -> Path:
    return SOURCE / "wording" / "locale" / language / "LC_MESSAGES" / "django.mo"


def read(language: str) -> Catalog:
    catalogue = _Undated(language, project="Rankbook", version=" ", fuzzy=False)
    catalogue.header_comment = "# Machine-made. docs/languages.md says how to improve it."
    source = _SIMPLIFIED if language == _TRADITIONAL else language
    if (path := FOLDER / f"{source}.po").exists():
        with path.open("rb") as file:
            stored = read_po(file, source, abort_invalid=True)
        catalogue.header_comment = stored.header_comment
        catalogue.mime_headers = [("Plural-Forms", stored.plural_forms)]
        for message in stored:
            if message.id:
                catalogue[message.id] = message
    if language == _TRADITIONAL:
        traditional.convert(catalogue)
    return catalogue


def is_translated(message: Message) -> bool:
    return all(forms(message.string or "")) and not message.fuzzy


def problems(catalogue: Catalog) -> list[str]:
    return [
        f"{catalogue.locale}.po: {forms(message.id)[0]!r}: {fault}"
        for message in catalogue
        if message.id and is_translated(message)
        for fault in faults(message.id, message.string or "")
    ]


def as_po(catalogue: Catalog) -> bytes:
    for message in catalogue:  # Babel takes the "% o" of "50% of" for a placeholder
        if "%(" not in forms(message.id)[-1]:
            message.flags.discard("python-format")
    write_po(file := BytesIO(), catalogue, width=120, ignore_obsolete=True, include_lineno=False)
    return file.getvalue().rstrip() + b"\n"


def as_mo(catalogue: Catalog) -> bytes:
    for message in catalogue:  # Babel would compile an empty plural as English, under this language's rule
        if message.id and not is_translated(message):
            message.string = ""
    write_mo(file := BytesIO(), catalogue)
    return file.getvalue()


def update(language: str, english: Catalog) -> bool:
    """Whether the translations were sound, and so were compiled."""
    catalogue = read(language)
    if language != _TRADITIONAL:
        catalogue.update(deepcopy(english), no_fuzzy_matching=True)  # Babel shares the new messages
        _replace(FOLDER / f"{language}.po", as_po(catalogue))
    if found := problems(catalogue):
        print(*found, sep="\n", file=sys.stderr)
        return False
    _replace(compiled_path(language), as_mo(catalogue))
    missing = sum(not is_translated(message) for message in catalogue if message.id)
    print(f"{language}: {len(catalogue) - missing} translated, {missing} missing")
    return language != _SIMPLIFIED or update(_TRADITIONAL, english)


def _replace(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".new")
    draft.write_bytes(content)
    draft.replace(path)


if __name__ == "__main__":
    marked = marked_text()
    sound = [update(language, marked) for language in sys.argv[1:] or sorted({*languages()} - {_TRADITIONAL})]
    sys.exit(0 if all(sound) else 1)
