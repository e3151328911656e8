"""PGN's grammar: each game's tags, told apart from its moves, comments, variations and escapes, a line at a time."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field

from rankbook.formats.game_records import GameRecords
from rankbook.formats.limits import LONGEST_CELL
from rankbook.formats.sheets import cells
from rankbook.model.reasons import Reason

_PLAIN_TAG = re.compile(r'\[(\w+) "([^"\\]*)"\]')
_TAG_START = re.compile(r'\[\s{0,9}([A-Za-z0-9][\w+#=:-]{0,254})\s{0,99}"')
_ESCAPED_VALUE = re.compile(rf'((?:[^"\\]|\\.){{0,{LONGEST_CELL}}})"\s{{0,99}}\]')
_VALUE_END = re.compile(r'"\s{0,99}\]')
_MOVES = re.compile(r'(?:[^{;\[]+|\{[^}]*\}|\[(?!\s{0,9}[\w+#=:-]{1,255}\s{0,99}")){0,1000}')
"""Up to a tag, or a comment that goes on to the end of the line."""
_MOVE = re.compile(r"[a-h][1-8]|O-O")
_COMMENT = re.compile(r"\{[^}]*\}")
_ESCAPE = re.compile(r'\\(["\\])')
_MISTYPED_TAG = re.compile(r'\[\s{0,9}(?:White|Black|Result)[\s:=]{1,9}[^\s:="]', re.IGNORECASE)
_BLANK = " \t\ufeff\x1a\0\xa0\f"
_RESULTS = frozenset({"1-0", "0-1", "1/2-1/2", "½-½"})


@dataclass(slots=True)
class Tags:
    line: int
    values: dict[str, str] = field(default_factory=dict)
    """By lower-case names."""
    last_moves: str = ""
    """The end of the movetext, without comments."""
    has_moves: bool = False
    comment: str = ""
    """The start of the movetext, kept only while there is no move in it."""

    @property
    def termination(self) -> str:
        """The result with which the movetext ends, if any."""
        last = self.last_moves.replace(")", ") ").split()[-1:]
        return last[0] if last and last[0] in _RESULTS else ""


def games(records: GameRecords, wanted: Container[str]) -> Iterator[Tags]:
    scanner, line = _Scanner(records, wanted), 0
    for piece in records.builder.source.pieces():
        for text in piece.removesuffix("\n").split("\n"):
            line += 1
            scanner.read(text, line)
        yield from scanner.finished
        scanner.finished.clear()
    if scanner.comment_line:
        records.builder.problem(Reason("game_record.open_comment"), scanner.comment_line)
    if scanner.game.values:
        yield scanner.game


class _Scanner:
    def __init__(self, records: GameRecords, wanted: Container[str]) -> None:
        self.finished: list[Tags] = []
        self.game = Tags(1)
        self.comment_line = 0
        """Where the comment that is still open began."""
        self._records, self._wanted = records, wanted
        self._after_gap = False

    def read(self, text: str, line: int) -> None:
        if self.comment_line:
            self._go_on_with_comment(text, line)
        elif tag := _PLAIN_TAG.fullmatch(text):
            self._tag(tag[1], tag[2], line)
        elif not (content := text.strip(_BLANK)):
            self._after_gap = True
        elif _MISTYPED_TAG.match(content):
            self._records.builder.problem(Reason("game_record.bad_tag", text=cells.shown(content)), line)
        elif not content.startswith("%"):
            self._mixed(content, line)

    def _go_on_with_comment(self, text: str, line: int) -> None:
        if text.startswith('[White "'):
            self._records.note(Reason("game_record.tags_in_comment"), self.comment_line)
        _, closed, rest = text.partition("}")
        if closed:
            self.comment_line = 0
            self._mixed(rest, line)

    def _mixed(self, text: str, line: int) -> None:
        position, depth = 0, 0
        while position < len(text):
            if text[position] == ";":
                return
            moves = _MOVES.match(text, position)
            if moves and moves[0]:
                position = moves.end()
                if bare := _COMMENT.sub(" ", moves[0]).strip(_BLANK):
                    self.game.last_moves = bare[-20:]
                    self.game.has_moves = self.game.has_moves or bool(_MOVE.search(bare))
                    depth += bare.count("(") - bare.count(")")
                if not self.game.has_moves:
                    self.game.comment = (self.game.comment + moves[0][:200])[:200]
            elif text[position] == "{":
                self.comment_line = line
                return
            elif depth > 0 or not (start := _TAG_START.match(text, position)):
                position += 1
            else:
                position = self._loose_tag(text, start, line)

    def _loose_tag(self, text: str, start: re.Match[str], line: int) -> int:
        """Gives the position after it. Some programs escape neither quotes nor backslashes."""
        if escaped := _ESCAPED_VALUE.match(text, start.end()):
            self._tag(start[1], _ESCAPE.sub(r"\1", escaped[1]), line)
            return escaped.end()
        if end := _VALUE_END.search(text, start.end()):
            self._tag(start[1], text[start.end() : end.start()], line)
            return end.end()
        if start[1].lower() in self._wanted:
            self._records.builder.problem(Reason("game_record.bad_tag", text=cells.shown(text[start.start() :])), line)
        return len(text)

    def _tag(self, name: str, value: str, line: int) -> None:
        name, values = name.lower(), self.game.values
        # Games without movetext have only an empty line between them, and may differ in the tags that they have.
        after_whole_game = self._after_gap and name == "event" and "white" in values and "black" in values
        if self.game.last_moves or name in values or after_whole_game:
            if values:
                self.finished.append(self.game)
            self.game = Tags(line)
        self._after_gap = False
        if name in self._wanted:
            if len(value) > LONGEST_CELL:
                raise self._records.builder.refusal(Reason("game_record.value_too_long", most=LONGEST_CELL), line)
            if not self.game.values:
                self.game.line = line
            self.game.values[name] = value
