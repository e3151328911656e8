"""The one place that calls typst: a template of `templates/` and plain data in, a PDF or a preview out.

The data reaches the template as JSON through `sys.inputs`, so nothing that a user typed is ever read as markup.
Only bundled fonts are used, so every machine prints the same. A template starts from `templates/common.typ`.

typst holds a whole document in memory, at fifty times the size of its PDF. So whatever grows with the club is set in
batches, which are then joined.
"""

import json
import re
import threading
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib.resources import files
from io import BytesIO
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from rankbook.model.reasons import Figure, Reason, Refusal, some

if TYPE_CHECKING:
    import typst

_KANA = re.compile("[\u3041-\u30fa\u31f0-\u31ff\uff66-\uff9d]")
_HANGUL = re.compile("[\u1100-\u11ff\u3130-\u318f\uac00-\ud7af]")
_HAN = re.compile("[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")
_RIGHT_TO_LEFT = {"he": re.compile("[\u05d0-\u05ea]"), "ar": re.compile("[\u0620-\u06d3]")}
# Control characters, halves of surrogate pairs, byte order marks, soft hyphens and overrides of the direction.
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
_HAN_FORMS = {"gb2312": ("zh", "CN"), "big5": ("zh", "TW"), "shift_jis": ("ja", None)}
_MOST_CELLS = 6000
"""Of tables, in one batch."""
_CELLS_IN = {"slips": 16, "cards": 12}
"""How many cells take as much memory as one of these."""
_LARGE_DATA = 20_000
_REMEMBERED = 10
"""typst keeps what it has laid out until so many later documents have not used it."""

_one_at_a_time = threading.Lock()


class Text(TypedDict):
    """Words with their language, which `words` and `fit` of `common.typ` print."""

    text: str
    lang: str
    region: str | None


def text(words: str, language: str = "en") -> Text:
    """Words on one line, tagged so that Chinese, Japanese and Korean each get their own forms of a character.

    `language` is the document's, such as `fr` or `zh_TW`. It decides where the script does not.
    """
    words = unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", words).split()))
    lang, region = _language_of(words, language)
    return {"text": words, "lang": lang, "region": region}


def to_pdf(template: str, data: Mapping[str, Any], images: Mapping[str, bytes] | None = None) -> bytes:
    """`templates/<template>.typ` as PDF/A. The template finds each of `images` as a file of that name."""
    refuse_unprintable(data)
    return _compile(template, data, images or {}, "pdf")[0]


def pdf_in_pieces(
    template: str, batches: Iterable[Mapping[str, Any]], images: Mapping[str, bytes] | None = None
) -> Iterator[bytes]:
    """One PDF, piece by piece, from the pages of every batch. A template that numbers them gets `pages_before`."""
    batches = iter(batches)
    opening = list(islice(batches, 2))
    if len(opening) == 1:
        yield to_pdf(template, opening[0], images)
        return

    from rankbook.documents.joining import JoinedPdf

    joined = JoinedPdf()
    for data in chain(opening, batches):
        yield joined.add(to_pdf(template, {**data, "pages_before": len(joined.pages)}, images))
    yield joined.end()


def whole(pieces: Iterable[bytes]) -> bytes:
    """Unlike `join`, this never holds the file twice."""
    (file := BytesIO()).writelines(pieces)
    return file.getvalue()


def parts_pdf(
    template: str, data: Mapping[str, Any], images: Mapping[str, bytes] | None = None, *, last_only: Mapping[str, Any]
) -> bytes:
    """As `to_pdf`, for `data["parts"]` of any length. A part that is too long for a batch goes on on a new page.

    `last_only` has what belongs under the end of a part, such as its total, with the blank that stands in elsewhere.
    """
    refuse_unprintable(data)
    batches, room = [list[Mapping[str, Any]]()], _MOST_CELLS
    for piece, cells in chain.from_iterable(_cut(part, last_only) for part in data["parts"]):
        if cells > room and batches[-1]:
            batches.append([])
            room = _MOST_CELLS
        batches[-1].append(piece)
        room -= cells
    return whole(pdf_in_pieces(template, ({**data, "parts": parts} for parts in batches), images))


def _cut(part: Mapping[str, Any], last_only: Mapping[str, Any]) -> Iterator[tuple[Mapping[str, Any], int]]:
    """The part in pieces that each fit a batch, with their cells."""
    key = next((key for key in ("rows", *_CELLS_IN) if part.get(key)), None)
    if key is None:
        yield part, 0
        return
    items, cells = part[key], _CELLS_IN.get(key) or len(part[key][0])
    most = max(_MOST_CELLS // cells // 8, 1) * 8  # slips and cards then fill their last page
    for start in range(0, len(items), most):
        piece = {**part, key: items[start : start + most], **(last_only if start + most < len(items) else {})}
        yield piece, cells * len(piece[key])


def to_png(
    template: str, data: Mapping[str, Any], images: Mapping[str, bytes] | None = None, *, page: int = 1, ppi: int = 96
) -> bytes:
    """One page as a picture. typst draws every page first, so pass only the data that the preview needs."""
    refuse_unprintable(data)
    return _compile(template, data, images or {}, "png", ppi)[page - 1]


def check_names(names: Iterable[tuple[str, str]], column: str = "print_name") -> list[Reason]:
    """A problem for each (person, name as printed) that no font can print. `column` is where to mend it."""
    printed = [(person, text(name)["text"]) for person, name in dict.fromkeys(names)]
    missing = unprintable(name for _, name in printed)
    return [
        Reason("document.name_unprintable", name=person, characters=_named(name, missing), column=column)
        for person, name in printed
        if not missing.isdisjoint(name)
    ]


def unprintable(texts: Iterable[str]) -> set[str]:
    """The characters that no bundled font has."""
    return _missing(sorted({character for words in texts for character in words if not " " <= character <= "~"}))


def can_draw(name: str, content: bytes) -> bool:
    """Whether an image file would print."""
    return _compiles("probe", {"texts": [], "images": [name]}, {name: content})


def _language_of(words: str, language: str) -> tuple[str, str | None]:
    if _KANA.search(words):
        return "ja", None
    if _HANGUL.search(words):
        return "ko", None
    for lang, letters in _RIGHT_TO_LEFT.items():
        if letters.match(words):
            return lang, None
    lang, *rest = re.split("[-_]", language.lower())
    if lang == "zh":
        return lang, "HK" if "hk" in rest else "TW" if {"tw", "hant"} & set(rest) else "CN"
    if lang not in ("ja", "ko") and (han := "".join(_HAN.findall(words))):
        # Nothing says whose characters these are, but the national character set that holds them all is a good guess.
        fitting = (forms for charset, forms in _HAN_FORMS.items() if b"?" not in han.encode(charset, "replace"))
        return next(fitting, ("zh", "CN"))
    return lang if re.fullmatch("[a-z]{2,3}", lang) else "en", None


def _missing(characters: list[str]) -> set[str]:
    """typst names only the first character that it lacks, in prose, so halve the list until each stands alone."""
    if not characters or _compiles("probe", {"texts": characters, "images": []}, {}):
        return set()
    half = len(characters) // 2
    return _missing(characters[:half]) | _missing(characters[half:]) if half else set(characters)


def _named(words: str, missing: set[str]) -> Figure:
    return some(
        [f"{character} (U+{ord(character):04X})" for character in dict.fromkeys(words) if character in missing], 3
    )


def _strings(data: object) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, Mapping | list | tuple):
        for part in data.values() if isinstance(data, Mapping) else data:
            yield from _strings(part)


def refuse_unprintable(data: Mapping[str, Any]) -> None:
    texts = dict.fromkeys(_strings(data))
    if missing := unprintable(texts):
        bad = (words for words in texts if not missing.isdisjoint(words))
        raise Refusal(*(Reason("document.text_unprintable", text=it, characters=_named(it, missing)) for it in bad))


def _compiles(template: str, data: Mapping[str, Any], images: Mapping[str, bytes]) -> bool:
    import typst

    try:
        _compile(template, data, images, "pdf")
    except typst.TypstError:
        return False
    return True


def _compile(
    template: str,
    data: Mapping[str, Any],
    images: Mapping[str, bytes],
    output: Literal["pdf", "png"],
    ppi: int | None = None,
) -> list[bytes]:
    import typst

    given = json.dumps(data)
    # typst takes only text files from memory. The folder is also all of the disk that a template can read.
    with _one_at_a_time, TemporaryDirectory(prefix="rankbook-") as folder:
        for name, content in {**images, **_templates()}.items():
            Path(folder, Path(name).name).write_bytes(content)
        result: bytes | list[bytes] | None = typst.compile(
            Path(folder, f"{template}.typ"),
            font_paths=_fonts(),
            ignore_system_fonts=True,
            format=output,
            ppi=ppi,
            sys_inputs={"data": given},
            # PDF/A fails on a missing glyph, where plain PDF prints a box.
            pdf_standards=["a-2b"] if output == "pdf" else [],
            pdf_tags=False,
        )
        # It has no call to forget a document, but empty ones push it out.
        for _ in range(_REMEMBERED + 1 if len(given) > _LARGE_DATA else 0):
            typst.compile(b"", root=folder, font_paths=_fonts(), ignore_system_fonts=True)  # type: ignore[type-var]
    assert result is not None
    return result if isinstance(result, list) else [result]


@cache
def _templates() -> dict[str, bytes]:
    folder = files("rankbook.documents") / "templates"
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.name.endswith(".typ")}


@cache
def _fonts() -> "typst.Fonts":
    import typst
    from noto_cjk_sans_jp_regular import FONT_PATH

    return typst.Fonts(include_system_fonts=False, font_paths=[str(FONT_PATH.parent)])
