"""A table whose columns are set apart only by spaces, cut into cells."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from rankbook.formats.crosstables.layout import Layout, find_layout, player_columns
from rankbook.formats.crosstables.notation import grid_outcomes, is_diagonal, is_round_cell, names_opponent
from rankbook.formats.sheets.grid import TOP_ROWS

_ONE_CELL = re.compile(
    r"\b(?:round|rd\.?|rnd|ronde|runde) (?=\d)|\b(?:loc|intl|fide) (?=id\b)|\b(?:first|last|family|given) (?=name\b)"
    r"|(?<!\S)\d\d? (?=(?:kyu|dan|кю|дан)\b)",
    re.IGNORECASE,
)
_SEPARATOR = re.compile(r"[\t;|]|,.*,|[-+=½]\s*,")
_PLACE = re.compile(r"\(?\d+[.)]?")
_FILLER = "\0"
"""Takes the second place of a letter that is two wide."""
_WIDEST = 2000


def text_layout(lines: Sequence[str]) -> Layout | None:
    """Cuts by position where the columns are in line, which alone shows an empty cell, and otherwise by counting."""
    texts = [_ONE_CELL.sub(lambda cell: cell[0].replace(" ", "_"), _unruled(line[:_WIDEST])) for line in lines]
    filled = [at for at, text in enumerate(texts) if any(map(str.isalnum, text))]
    header = next((at for at in filled[:TOP_ROWS] if _is_header(texts[at])), None)
    body = [at for at in filled if (header is None or at > header) and _is_row(texts[at])]
    if len(body) < 2 or any(_SEPARATOR.search(texts[at]) for at in [*body[:2], body[0] if header is None else header]):
        return None
    header = _unknown_header(texts, filled, body) if header is None else header
    table = body if header is None else [header, *body]
    layouts = []
    for cut in (_by_position, _by_counting):
        rows = [[line] for line in lines]
        for at, row in zip(table, cut([texts[at] for at in table], header is not None), strict=True):
            rows[at] = [cell.replace("_", " ").strip() for cell in row]
        if layout := find_layout(rows):
            layouts.append(layout)
    return max(layouts, key=_fit, default=None)


def _unruled(line: str) -> str:
    """Vega draws one rule between the players and their rounds."""
    return (line.replace(" | ", "   ") if line.count("|") == 1 else line).rstrip()


def _unknown_header(texts: Sequence[str], filled: Sequence[int], body: Sequence[int]) -> int | None:
    """The line above the rows, if it has a word for each round and reaches as far as they do, which no title does."""
    above = [at for at in filled if at < body[0]]
    if not above:
        return None
    text, rounds = texts[above[-1]], [word for word in re.finditer(r"\S+", texts[body[0]]) if names_opponent(word[0])]
    has_columns = len(text.split()) > len(rounds) + 1 and "  " in text.strip() and ":" not in text
    reach = len("".join(map(_widened, text)))
    return above[-1] if rounds and has_columns and reach > rounds[-1].start() else None


def _is_header(text: str) -> bool:
    words = text.split()
    return len(words) > 1 and ":" not in text and bool(player_columns(words)) and not any(map(names_opponent, words))


def _is_row(text: str) -> bool:
    words = text.split()
    marks = [word for word in words[1:] if names_opponent(word) or grid_outcomes(word) or word in ("*", "x", "X")]
    return len(words) > 1 and (bool(_PLACE.fullmatch(words[0])) or len(marks) > 1 or any(map(names_opponent, marks)))


def _fit(layout: Layout) -> int:
    """The cells that can be read, less those that cannot."""
    found = [row.at(at) for row in layout.rows for at in layout.results.values()]
    if layout.is_grid:
        return sum(1 if is_diagonal(cell) or grid_outcomes(cell) else -1 for cell in found)
    return sum(1 if is_round_cell(cell) else -1 for cell in found if cell)


def _by_position(texts: Sequence[str], has_header: bool) -> list[list[str]]:
    """A column ends where every line has a space. What has no heading after the names is more of the names."""
    wide = [text if text.isascii() else "".join(map(_widened, unicodedata.normalize("NFC", text))) for text in texts]
    used = bytearray(max(map(len, wide)))
    for text in wide:
        for word in re.finditer(r"\S+", text):
            used[word.start() : word.end()] = b"\1" * len(word[0])
    spans = [column.span() for column in re.finditer(b"\1+", used)]
    if has_header:
        starts = [start for start, end in spans if wide[0][start:end].strip() or start == spans[0][0]]
    else:
        worded = [any(text[start:end].strip()[:1].isalpha() for text in wide) for start, end in spans]
        # After a name of two words, the next column of words is a club or a town.
        whole = [2 * sum(" " in text[start:end].strip() for text in wide) > len(wide) for start, end in spans]
        more_name = [False, *(worded[at] and worded[at + 1] and not whole[at] for at in range(len(spans) - 1))]
        starts = [
            start
            for (start, end), is_more in zip(spans, more_name, strict=True)
            if not is_more or any(names_opponent(text[start:end]) for text in wide)
        ]
    return [[text[a:b].replace(_FILLER, "") for a, b in pairwise([*starts, len(used)])] for text in wide]


def _widened(letter: str) -> str:
    return letter + _FILLER if unicodedata.east_asian_width(letter) in "WF" and not letter.isspace() else letter


def _by_counting(texts: Sequence[str], has_header: bool) -> list[list[str]]:
    """Each row has a word for every heading after the name, and the name has all the words that are left."""
    rows = [text.split() for text in texts]
    if has_header:
        columns = player_columns(rows[0])
        name = columns.get("name", columns.get("family_name", int(bool(_PLACE.fullmatch(rows[1][0])))))
        after, header, rows = len(rows[0]) - name - 1, [["", *rows[0][name:]]], rows[1:]
    else:
        after, header = min(map(_words_after_name, rows)), []
    cut = []
    for words in rows:
        place = words.pop(0) if _PLACE.fullmatch(words[0]) else ""
        end = max(len(words) - after, 1)
        cut.append([place, " ".join(words[:end]), *words[end:]])
    return header + cut


def _words_after_name(words: Sequence[str]) -> int:
    start = 1 + bool(_PLACE.fullmatch(words[0]))
    ends = (at for at in range(start, len(words)) if words[at][0].isdecimal() or is_round_cell(words[at]))
    return len(words) - next(ends, len(words))
