"""The school file: who issues the certificates, and how they look. `examples/school.toml` shows every key."""

import re
import tomllib
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from rankbook.documents.certificates import CertificateStyle, Design, Issuer, Paper, Signatory
from rankbook.documents.images import Image, read_image
from rankbook.model.reasons import Note, Place, Reason, Refusal
from rankbook.rulebooks.toml_files import toml_text

_IMAGE_KEYS = ("logo", "signature", "partner_logo", "second_signature")
_LANGUAGE_KEYS = ("language", "second_language")
_CHOICES = {"paper": tuple(Paper), "design": tuple(Design)}
_TEXT_KEYS = ("name", "signatory", "role", "partner", "second_signatory", "second_role")
_KEYS = (*_TEXT_KEYS, *_IMAGE_KEYS, *_CHOICES, *_LANGUAGE_KEYS)


@dataclass(frozen=True, slots=True)
class SchoolFile:
    issuer: Issuer
    style: CertificateStyle


def read_school(path: Path) -> SchoolFile:
    """Every key is optional, and image paths are relative to the file. A refusal lists all that is wrong."""
    source, table = _load(path)
    problems: list[Note] = []
    values: dict[str, str] = {}
    images: dict[str, Image] = {}
    for key, value in table.items():
        try:
            values[key] = _checked(key, value)
            if key in _IMAGE_KEYS and values[key]:
                images[key] = read_image(path.parent / values[key])
        except Refusal as refusal:
            problems.append(Note(refusal.reason, Place(str(path), _line_of(key, source))))
    if problems:
        raise Refusal(*problems)

    def signatory(prefix: str) -> Signatory:
        name, role = (values.get(prefix + key, "") for key in ("signatory", "role"))
        return Signatory(name, role, images.get(prefix + "signature"))

    second = signatory("second_")
    issuer = Issuer(
        name=values.get("name", ""),
        logo=images.get("logo"),
        signatory=signatory(""),
        partner=values.get("partner", ""),
        partner_logo=images.get("partner_logo"),
        second_signatory=second if second != Signatory() else None,
    )
    style = CertificateStyle(
        paper=Paper(values.get("paper", Paper.A4)),
        design=Design(values.get("design", Design.CLASSIC)),
        language=values.get("language") or "en",
        second_language=values.get("second_language") or None,
    )
    return SchoolFile(issuer, style)


def _load(path: Path) -> tuple[str, dict[str, object]]:
    try:
        source = toml_text(path)
        return source, tomllib.loads(source)
    except OSError:
        reason = Reason("document.school_unreadable")
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        reason = Reason("document.school_syntax", error=str(error))
    raise Refusal(Note(reason, Place(str(path))))


def _checked(key: str, value: object) -> str:
    if key not in _KEYS:
        if close := get_close_matches(key.lower(), _KEYS, 1):
            raise Refusal(Reason("document.school_key_misspelt", name=key, meant=close[0]))
        raise Refusal(Reason("document.school_key_unknown", name=key, known=_KEYS))
    if not isinstance(value, str):
        raise Refusal(Reason("document.school_not_text", name=key))
    value = value.strip()
    if key in _CHOICES:
        if value.lower() not in _CHOICES[key]:
            raise Refusal(Reason("document.school_choice", name=key, value=value, choices=_CHOICES[key]))
        return value.lower()
    if key in _LANGUAGE_KEYS:
        if value and not re.fullmatch(r"[a-z]{2,3}([-_][A-Za-z]{2,4})?", value):
            raise Refusal(Reason("document.school_language", name=key, value=value))
        return value.replace("-", "_")
    return value


def _line_of(key: str, source: str) -> int | None:
    found = re.search(rf"^[ \t\[\"']*{re.escape(key)}[ \t\"']*[=\].]", source, re.MULTILINE)
    return source.count("\n", 0, found.start()) + 1 if found else None
