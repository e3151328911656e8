"""SGF game records and collections: who played, on what terms, and who won."""

import re
from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import TypeVar

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.entrants import number_in, rank_in
from rankbook.formats.game_records import GameRecords, known
from rankbook.formats.go.clocks import Clock, Overtime
from rankbook.formats.limits import DEEPEST_NESTING, LONGEST_CELL
from rankbook.formats.sheets import cells
from rankbook.formats.sheets.outcomes import OTHER_WAY, ResultStyle, typed_result
from rankbook.formats.source import Source
from rankbook.model.events import Sport
from rankbook.model.games import Game, Result
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason
from rankbook.model.record import Record
from rankbook.wording.encodings import guessed_encoding

# SGF's grammar: each game's own properties and the length of its main line, found without building its tree.


START = re.compile(r"\((?=\s{0,99}(?:;\s{0,99}){0,9}[A-Z][A-Za-z]{0,30}\s{0,9}\[)")
_TOKEN = re.compile(
    r"(?P<moves>(?:;[BW]\[[a-z]{0,2}\]\s{0,9}){1,500})"
    r"|(?P<name>[A-Za-z]{1,30})\s{0,9}\[(?P<value>[^\]]*)\]"
    r"|\[[^\]]*\]|(?P<cut>\[)|(?P<open>\()|(?P<close>\))"
)
_LOWER_CASE = dict.fromkeys(range(ord("a"), ord("z") + 1))
_BACKSLASH, _BRACKET = "\x01", "\x02"
"""Stand for the escaped characters, so that every bracket that is left ends a value."""
_UNESCAPED = str.maketrans({_BACKSLASH: "\\", _BRACKET: "]", "\\": None})
_ALSO_MARK_MOVES = frozenset({"TE", "KO"})
"""The Nihon Ki-in's event and komi, but after the first move the standard's tesuji and illegal move."""


@dataclass(slots=True)
class GameTree:
    line: int
    properties: dict[str, str] = field(default_factory=dict)
    """The first value that each has on the main line."""
    moves: int = 0
    complete: bool = False
    """The main line comes to its end."""


def trees(text: str, wanted: Container[str], builder: RecordBuilder) -> Iterator[GameTree]:
    """Any text between the games, such as the headers of a mail, is passed over."""
    text = text.replace("\\\\", _BACKSLASH).replace("\\]", _BRACKET)
    line, counted, position = 1, 0, 0
    while start := START.search(text, position):
        line += text.count("\n", counted, start.start())
        tree, counted = GameTree(line), start.start()
        position = _scan(text, start.end(), tree, wanted, builder)
        yield tree
        if builder.source.progress:
            builder.source.progress(position / len(text))


def _scan(text: str, position: int, tree: GameTree, wanted: Container[str], builder: RecordBuilder) -> int:
    """Fills the tree, and gives the position after it. The main line is all that precedes the first `)`."""
    depth, more_games = 1, False
    for token in _TOKEN.finditer(text, position):
        kind = token.lastgroup
        if kind == "open":
            depth += 1
            if depth > DEEPEST_NESTING:
                raise builder.refusal(Reason("game_record.too_deep", most=DEEPEST_NESTING), tree.line)
        elif kind == "close":
            depth, tree.complete = depth - 1, True
            if not depth:
                return token.end()
        elif kind == "cut":
            break
        elif kind == "value":
            name = token["name"].translate(_LOWER_CASE)
            more_games |= name == "PB" and depth > 1 and "PB" in tree.properties
            if not tree.complete:
                _take(tree, name, token["value"], wanted, builder)
        elif kind == "moves" and not tree.complete:
            tree.moves += token[0].count(";")
    if more_games:
        builder.problem(Reason("game_record.not_closed"), tree.line)
    return len(text)


def _take(tree: GameTree, name: str, value: str, wanted: Container[str], builder: RecordBuilder) -> None:
    if name in ("B", "W"):
        tree.moves += 1
    elif name in wanted and not tree.properties.get(name) and not (tree.moves and name in _ALSO_MARK_MOVES):
        if len(value) > LONGEST_CELL:
            raise builder.refusal(Reason("game_record.value_too_long", most=LONGEST_CELL), tree.line)
        tree.properties[name] = " ".join(value.replace("\\\n", "").translate(_UNESCAPED).split())


# The values of SGF's game properties, as servers and editors really write them. None is one that cannot be read.


_WINNER = re.compile(
    r"(?:(?P<white>w|white)|b|black) ?(?:\+|(?:wins|won)\b)(?P<how>.*)"
    r"|(?:(?P<east_white>[白백])|[黑黒흑])(?P<east_how>[^白백黑黒흑负負败敗패]*[胜勝승][^白백黑黒흑]*)"
)
_MOVES_FIRST = re.compile(r"^[共全]?\d+ ?[手수](?:完|以下略|끝)?[ ,、]*")
_FORFEIT = re.compile(r"^ ?(?:by )?(?:f|forfeit|default)\b|不[战戦戰]|부전|기권|弃权")
_NO_WINNER = {
    Result.DRAW: re.compile(r"0$|(?:draw|jigo)\b|ジゴ|持碁|和[棋局]|빅"),
    Result.BOTH_LOSE: re.compile(r"both los[et]|両負"),
    Result.UNFINISHED: re.compile(r"$|(?:void|unknown|(?:left )?unfinished|no result)\b|[无無]胜?勝?[负負]|打ち?掛"),
}
_KOMI_IN_POINTS = re.compile(r"[黒黑]?(\d{1,3})目(半)?(?:コミ出し)?")
_KOMI_IN_STONES = re.compile(r"(?:黑贴)?(\d)又([13])/4子")
_FOX_KOMI = 200
"""From here up a komi is in hundredths, whoever wrote it."""
_MOST_KOMI_STONES = 4
"""A komi in hundredths from 200 up to this counts stones. A larger one, such as 650, counts points."""
_FIRST_DATE = re.compile(r"[12]\d{3}[-./]\d\d?[-./]\d\d?(?:[ T]\d\d?:\d\d(?::\d\d)?)?|^[12]\d{3}(?:-\d\d)?(?=[,~]|$)")
_SIZE = re.compile(r"(\d\d?)(?: ?[:x] ?\1)?路?")
_OVERTIMES = {
    Overtime.BYO_YOMI: re.compile(r"\d{1,3} ?x ?(?P<seconds>\d{1,6})s? byo-?yomi"),
    Overtime.CANADIAN: re.compile(r"(?P<moves>\d{1,3})/(?P<seconds>\d{1,6}) canadian"),
    Overtime.INCREMENT: re.compile(r"(?P<seconds>\d{1,6}) fischer|fischer (?P<after>\d{1,6})"),
}


def read_result(text: str) -> Result | None:
    plain = _MOVES_FIRST.sub("", cells.plain(text[:200]))
    if won := _WINNER.fullmatch(plain):
        black = Result.BLACK_BY_FORFEIT if _FORFEIT.search(won["how"] or won["east_how"] or "") else Result.BLACK_WINS
        return OTHER_WAY[black] if won["white"] or won["east_white"] else black
    for outcome, words in _NO_WINNER.items():
        if words.match(plain):
            return outcome
    typed = typed_result(plain)
    # In Go, `1-0` may well put Black first.
    if typed and (
        typed.style in (ResultStyle.COLOUR, ResultStyle.B) or typed.result in (Result.DRAW, Result.UNFINISHED)
    ):
        return typed.result
    return None


def komi(text: str, *, fox: bool) -> float | None:
    """Fox counts in hundredths, and Chinese rules in stones, which are two points each: 375 is 3¾ stones, or 7.5."""
    plain = cells.plain(text)
    if points := _KOMI_IN_POINTS.fullmatch(plain):
        return int(points[1]) + 0.5 * bool(points[2])
    if stones := _KOMI_IN_STONES.fullmatch(plain):
        return 2 * int(stones[1]) + int(stones[2]) / 2
    if (number := number_in(plain)) is None:
        return None
    if abs(number) >= _FOX_KOMI or (fox and number and number % 25 == 0):
        number /= 100
        if 2 <= number <= _MOST_KOMI_STONES:
            return 2 * number
    if abs(number) >= _FOX_KOMI:
        return None
    return 2 * number if number % 0.5 == 0.25 else number


def stones(text: str) -> int | None:
    number = number_in(text.removesuffix("子"))
    return int(number) if number is not None and number.is_integer() and 0 <= number < 100 else None


def size(text: str) -> int | None:
    """Of a square board."""
    match = _SIZE.fullmatch(text)
    return int(match[1]) or None if match else None


def rank(text: str) -> Rank | None:
    """The rank among titles and remarks: `9p, Meijin`, `6d ama`, and Fox's professional `P9段`."""
    plain = re.sub(r"^(?:p|职业)(.{1,2})段", r"\1p", cells.plain(text[:40]))
    return rank_in(re.sub(r"业余|アマ|아마|\bama(?:teur)?\b|[,(].*", "", plain))


def first_date(text: str) -> str:
    """Of a game that went on for several days."""
    found = _FIRST_DATE.search(text[:200])
    return found[0] if found else text


def time_control(properties: Mapping[str, str]) -> str:
    main, overtime = properties.get("TM", ""), properties.get("OT", "")
    if (seconds := number_in(main)) is None or "LT" in properties:
        return " ".join(filter(None, (main, overtime, properties.get("LT"))))
    minutes = round(seconds / 60, 2)
    if period := number_in(properties.get("TT", "")):
        return str(Clock(Overtime.BYO_YOMI, minutes, period))
    for kind, pattern in _OVERTIMES.items():
        if match := pattern.fullmatch(overtime.lower()):
            figures = match.groupdict()
            return str(Clock(kind, minutes, int(figures["seconds"] or figures["after"]), int(figures.get("moves", 1))))
    if overtime and overtime.lower() not in ("none", "absolute"):
        return f"{minutes:g} min, {overtime}"
    return str(Clock(Overtime.INCREMENT, minutes)) if minutes > 0 else ""


# SGF game records and collections: who played, on what terms, and who won.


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


def _add_game(tree: GameTree, records: GameRecords) -> None:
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
    if (result := read_result(text("RE"))) is None:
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
        handicap=value(stones, "HA", absent=0),
        komi=value(partial(komi, fox="RL" in tree.properties), "KM", "KO"),
        size=value(size, "SZ", absent=_USUAL_SIZE),
        moves=tree.moves if tree.complete else None,
        time_control=time_control(tree.properties),
        white_rank=rank(text("WR")),
        black_rank=rank(text("BR")),
    )
    records.add(game, first_date(text("DT", "RD")), tree.line)
