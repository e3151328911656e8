"""SGF game records and collections: who played, on what terms, and who won."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import TypeVar

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.game_records import GameRecords, known
from rankbook.formats.go import sgf_values
from rankbook.formats.go.sgf_trees import START, Tree, trees
from rankbook.formats.sheets import cells
from rankbook.formats.source import Source
from rankbook.model.events import Sport
from rankbook.model.games import Game, Result
from rankbook.model.reasons import Reason
from rankbook.model.record import Record
from rankbook.wording.encodings import guessed_encoding

T = TypeVar("T")

_WANTED = frozenset(
    {"GM", "PB", "PW", "BR", "WR", "RE", "KM", "HA", "SZ", "DT", "EV", "RO", "PC", "TM", "OT"}
    | {"TE", "RD", "KO", "LT"}  # The Nihon Ki-in's event, date, komi and overtime.
    | {"TT", "RL"}  # Fox's overtime, and a property that only Fox writes.
)
_DECLARED = re.compile(rb"CA\s{0,9}\[\s{0,9}(?:x-)?([-\w]{1,30})\s{0,9}\]")
_COMMENT = re.compile(rb"(?<![A-Z])C\[[^\]]*\]")
_USUAL_SIZE = 19
_ROOT = re.compile(r"\b(?:GM|FF|SZ|PB|PW)\[")
_ROUND = re.compile(r"(?:round|rd\.?|r|game|第)? ?0*([1-9][0-9]{0,2})(?:[轮局]|回戦)?(?: ?\(.*\))?", re.IGNORECASE)


def recognises(head: str) -> bool:
    """A game begins a line: the first or, if it is plainly a game, a later one."""
    start = START.search(head)
    if start is None or head[: start.start()].rpartition("\n")[2].strip():
        return False
    return not head[: start.start()].strip() or bool(_ROOT.search(head, start.start()))


def read(source: Source) -> Record:
    builder = RecordBuilder(source)
    records = GameRecords(builder, Sport.GO)
    records.check_count(b"PW[")
    for tree in trees(_text(source), _WANTED, builder):
        if (game := tree.properties.get("GM") or "1") != "1":
            builder.problem(Reason("game_record.not_go", text=cells.shown(game)), tree.line)
        else:
            _add_game(tree, records)
    return records.finish()


def _text(source: Source) -> str:
    """Decoded before it is parsed, since a Shift-JIS letter can end in a backslash."""
    texts = []
    for part in _parts(source.data()):
        declared = _DECLARED.search(part)
        # Servers cut comments in the middle of a letter, so those say nothing about the encoding.
        sample = _COMMENT.sub(b"", part)
        guess = "utf-8" if sample.isascii() and b"\0" not in sample else guessed_encoding(sample)
        source.encoding = source.encoding_for(guess, declared[1].decode() if declared else None)
        texts.append(part.decode(source.encoding, errors="replace"))
    return "".join(texts).replace("\r\n", "\n").replace("\r", "\n")


def _parts(data: bytes) -> Iterator[bytes]:
    """A collection that was joined from several files may declare another encoding from game to game."""
    starts, last, searched = [0], None, 0
    for declared in _DECLARED.finditer(data):
        if last not in (None, declared[1]) and (start := data.rfind(b"(;", searched, declared.start())) > 0:
            starts.append(start)
        last, searched = declared[1], declared.end()
    return (data[start:end] for start, end in pairwise([*starts, len(data)]))


def _add_game(tree: Tree, records: GameRecords) -> None:
    def text(*names: str) -> str:
        return next(filter(None, (known(tree.properties.get(name, "")) for name in names)), "")

    def value(parse: Callable[[str], T | None], *names: str, absent: T | None = None) -> T | None:
        if not (written := text(*names)):
            return absent
        if (parsed := parse(written)) is None:
            records.note(Reason("game_record.left_out", property=names[0], text=cells.shown(written)), tree.line)
        return parsed

    if not (text("PW") and text("PB")):
        records.skip_nameless(tree.line)
        return
    if (result := sgf_values.result(text("RE"))) is None:
        records.note(Reason("game_record.sgf_result", text=cells.shown(text("RE"))), tree.line)
    if not tree.complete:
        records.note(Reason("game_record.cut_short"), tree.line)
    records.builder.note_scale((text("WR"), text("BR")), tree.line)
    round = _ROUND.fullmatch(text("RO"))
    game = Game(
        records.builder.player(text("PW")),
        records.builder.player(text("PB")),
        result or Result.UNFINISHED,
        event=records.event(text("EV", "TE"), text("PC")),
        round=int(round[1]) if round else None,
        handicap=value(sgf_values.stones, "HA", absent=0),
        komi=value(partial(sgf_values.komi, fox="RL" in tree.properties), "KM", "KO"),
        size=value(sgf_values.size, "SZ", absent=_USUAL_SIZE),
        moves=tree.moves if tree.complete else None,
        time_control=sgf_values.time_control(tree.properties),
        white_rank=sgf_values.rank(text("WR")),
        black_rank=sgf_values.rank(text("BR")),
    )
    records.add(game, sgf_values.first_date(text("DT", "RD")), tree.line)
