"""The text of a TOML file that a teacher has edited."""

from pathlib import Path

from rankbook.model.reasons import Note, Place, Reason, Refusal
from rankbook.wording.encodings import guessed_encoding

_LARGEST = 1_000_000


def toml_text(path: Path) -> str:
    """TOML is UTF-8, but Windows editors and `>` in PowerShell save UTF-16 or the ANSI code page. Raises OSError."""
    with path.open("rb") as file:
        data = file.read(_LARGEST + 1)
    if len(data) > _LARGEST:
        raise Refusal(Note(Reason("rulebook.too_large"), Place(str(path))))
    text = data.decode(guessed_encoding(data), errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")
