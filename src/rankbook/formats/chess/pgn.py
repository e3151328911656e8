"""PGN, read and written."""

import re
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field, replace

from rankbook.formats.builder import RecordBuilder, is_dummy
from rankbook.formats.chess.trf_writer import listed_name
from rankbook.formats.entrants import BYE_WORTH, number_in
from rankbook.formats.game_records import GameRecords, known
from rankbook.formats.limits import LONGEST_CELL
from rankbook.formats.sheets import cells
from rankbook.formats.sheets.outcomes import ResultStyle, typed_result
from rankbook.formats.single_event import one_line
from rankbook.formats.source import Source
from rankbook.formats.written import Written
from rankbook.model.events import Entry, Sport
from rankbook.model.games import FORFEITS, POINTS, UNDATED, UNPAIRED, Game, Kind, Result
from rankbook.model.players import NOBODY, Player, PlayerId, name_key
from rankbook.model.reasons import Reason, Refusal, some
from rankbook.model.record import Record
from rankbook.model.time_control import parse_time_control, time_control

# PGN's grammar: each game's tags, told apart from its moves, comments, variations and escapes, a line at a time.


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


# PGN files: the players, event and result of each game.


_SIDES = ("white", "black")
_WANTED = frozenset(
    {"event", "broadcastname", "site", "date", "eventdate", "utcdate", "utctime", "round", "board", "result"}
    | {"timecontrol", "termination", *(side + tag for side in _SIDES for tag in ("", "elo", "title", "fideid"))}
)
_FIRST_TAGS = re.compile(
    r'^[ \t\ufeff]*\[ ?(?:Event|Site|Date|Round|White|Black|Result)[ \t]*"', re.MULTILINE | re.IGNORECASE
)
_ROUND = re.compile(r"(?:round|rd|r)? ?([0-9]{1,4})(?:[.-](?:([0-9]{1,4})|\?)(?:\.[0-9]+)*)?", re.IGNORECASE)
_UTC = re.compile(r"[0-9]{4}\.[0-9]{2}\.[0-9]{2} (?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]")
_FIDE_ID = re.compile(r"[1-9][0-9]{0,11}")
_STANDARD_RESULTS = {result.value: result for result in Result if result not in UNPAIRED}
_UNPLAYED = re.compile(
    r"unplayed|not played|(?<!time )forfeit(?!\w* on time)|forfait|default|no.?show|walk.?over|\bw/o\b|abandoned"
    r"|absen[tc]|(?:not|n't|failed to) (?:appear|arrive|come|show|turn up|play)"
    r"|kampflos|nicht angetreten|incomparecencia|неявка|弃权"
)
_AS_FORFEIT = {Result.WHITE_WINS: Result.WHITE_BY_FORFEIT, Result.BLACK_WINS: Result.BLACK_BY_FORFEIT}
_UNNAMED = frozenset({"", "?", "??", "-", "NN", "N.N.", "N.N", "?, ?"})


def recognises(head: str) -> bool:
    return bool(_FIRST_TAGS.search(head))


def read(source: Source) -> Record:
    reader = _PgnReader(GameRecords(RecordBuilder(source), Sport.CHESS))
    reader.records.check_count(b'[White "')
    for tags in games(reader.records, _WANTED):
        reader.add(tags)
    if reader.open_byes:
        reader.builder.note(Reason("game_record.bye_worth_unknown", byes=some(reader.open_byes)))
    return reader.records.finish()


class _PgnReader:
    def __init__(self, records: GameRecords) -> None:
        self.records, self.builder = records, records.builder
        self.open_byes: list[Reason | str] = []
        self._by_tags: dict[tuple[str, str], PlayerId] = {}
        self._by_name: dict[str, list[PlayerId]] = {}
        self._rated_on: dict[PlayerId, str] = {}

    def add(self, tags: Tags) -> None:
        values, day = tags.values, _date(tags.values)
        named = all(cells.text(values.get(side, "")) not in _UNNAMED for side in _SIDES)
        white, black = (self._player(values, side, day, tags.line) if named else NOBODY for side in _SIDES)
        if white == black == NOBODY:
            self.records.skip_nameless(tags.line)
            return
        result, (round, board) = self._result(tags), _round_and_board(values)
        event = self.records.event(_event(values), _place(values))
        if NOBODY not in (white, black):
            clock = time_control(values.get("timecontrol", ""), in_seconds=True)
            game = Game(white, black, result, event=event, round=round, table=board, time_control=clock)
            if result is Result.DRAW and _is_unplayed(tags):
                game = game._replace(kind=Kind.FREE)
            self.records.add(game, day, tags.line)
        elif result is Result.UNFINISHED:
            name = self.builder.record.players[max(white, black)].name
            self.open_byes.append(Reason("game_record.bye_in_round", name=name, round=round) if round else name)
        else:
            worth = BYE_WORTH[POINTS[result][white == NOBODY]]
            self.records.add(Game(max(white, black), NOBODY, worth, event=event, round=round), day, tags.line)

    def _result(self, tags: Tags) -> Result:
        """The tag's word goes before the movetext's, and a game that was never played is a forfeit."""
        result, ending = self._written_result(tags), cells.plain(tags.values.get("termination", ""))
        if (after_moves := typed_result(tags.termination)) and POINTS[after_moves.result] != POINTS[result]:
            reason = Reason("game_record.two_results", tag=str(result), moves=tags.termination)
            self.records.note(reason, tags.line)
        if not _is_unplayed(tags):
            return result
        if result is Result.DRAW:
            self.records.note(Reason("game_record.unplayed_draw"), tags.line)
        return Result.BOTH_LOSE if "double" in ending else _AS_FORFEIT.get(result, result)

    def _written_result(self, tags: Tags) -> Result:
        written = known(tags.values.get("result", "")) or tags.termination or "*"
        if standard := _STANDARD_RESULTS.get(written):
            return standard
        typed = typed_result(written)
        if typed and typed.style is not ResultStyle.JANUARY_2000 and typed.result not in UNPAIRED:
            return typed.result
        self.builder.problem(Reason("game_record.pgn_result", text=cells.shown(written)), tags.line)
        return Result.UNFINISHED

    def _player(self, values: Mapping[str, str], side: str, day: str, line: int) -> PlayerId:
        """NOBODY for the bye. A player starts with the rating of their earliest game."""
        written = values.get(side, ""), values.get(f"{side}fideid", "")
        if (number := self._by_tags.get(written)) is None:
            name, fide_id = cells.text(written[0]), written[1].strip()
            fide_id = fide_id if _FIDE_ID.fullmatch(fide_id) else ""
            number = self._by_tags[written] = NOBODY if is_dummy(name) else self._find(name, fide_id, line)
        if number != NOBODY and (number not in self._rated_on or day < self._rated_on[number]):
            self._rated_on[number] = day
            rating, title = number_in(values.get(f"{side}elo", "").strip()), known(values.get(f"{side}title", ""))
            player = self.builder.record.players[number]
            self.builder.record.players[number] = replace(
                player, rating=rating if rating and rating > 0 else None, fide_title=title.upper() or player.fide_title
            )
        return number

    def _find(self, name: str, fide_id: str, line: int) -> PlayerId:
        """Namesakes are one player unless their FIDE IDs differ."""
        players, namesakes = self.builder.record.players, self._by_name.setdefault(name_key(name), [])
        for number in namesakes:
            if not fide_id or players[number].fide_id in ("", fide_id):
                players[number] = replace(players[number], fide_id=players[number].fide_id or fide_id)
                return number
        family, _, given = (part.strip() for part in name.partition(","))
        player = Player(name, family_name=family if given else "", given_name=given, fide_id=fide_id)
        if namesakes:
            first = players[namesakes[0]] = replace(players[namesakes[0]], id=players[namesakes[0]].fide_id)
            self.records.note(Reason("game_record.namesakes", name=name, first=first.id, second=fide_id), line)
            player = replace(player, id=fide_id)
        namesakes.append(self.builder.add_player(player))
        return namesakes[-1]


def _is_unplayed(tags: Tags) -> bool:
    """It has no moves, and its Termination tag or its comment says why. A "time forfeit" was played.

    Some programs store no game without a move, so a tag that says just "unplayed" is believed over the moves.
    """
    ending = cells.plain(tags.values.get("termination", ""))
    if tags.has_moves:
        return ending in ("unplayed", "not played")
    return bool(_UNPLAYED.search(f"{ending} {cells.plain(tags.comment)}"))


def _round_and_board(values: Mapping[str, str]) -> tuple[int | None, int | None]:
    match, board = _ROUND.fullmatch(values.get("round", "").strip()), _ROUND.fullmatch(values.get("board", ""))
    table = board[1] if board else match and match[2]
    return int(match[1]) or None if match else None, int(table or 0) or None


def _date(values: Mapping[str, str]) -> str:
    """A server's clock orders games that have no round. In a broadcast it only says when each was set up."""
    day = values.get("date", "").strip()
    if "utcdate" in values and not known(values.get("round", "")):
        utc_day = values["utcdate"]
        if not day or "?" in day or day == utc_day:
            moment = f"{utc_day} {values.get('utctime', '')}"
            return moment if _UTC.fullmatch(moment) else utc_day
    start = values.get("eventdate", "").strip()
    if (not day or "?" in day) and start.count("?") < day.count("?") + (not day):
        return start if start.startswith(day.partition("?")[0]) else day
    return day


def _event(values: Mapping[str, str]) -> str:
    """A broadcast gives each game an Event of its own: "Round 1: White - Black"."""
    event = known(values.get("event", ""))
    if event.endswith(f": {values['white']} - {values['black']}"):
        return known(values.get("broadcastname", ""))
    return event


def _place(values: Mapping[str, str]) -> str:
    site = values.get("site", "")
    return "" if "://" in site else known(site)


# Writes PGN: each game's tags and result, without moves, for a database or for the moves to be typed into.


_FORMAT = "PGN"
_WRITTEN_RESULTS = {
    Result.WHITE_BY_FORFEIT: Result.WHITE_WINS,
    Result.BLACK_BY_FORFEIT: Result.BLACK_WINS,
    Result.BOTH_LOSE: Result.UNFINISHED,
    Result.BOTH_WIN: Result.UNFINISHED,
}
"""PGN has four results. Its Termination tag says that a game was not played."""


def write(record: Record) -> Written:
    games = [game for game in record.games if game.result not in UNPAIRED]
    if not games:
        raise Refusal(Reason("export.no_games", format=_FORMAT))
    texts = []
    for game in games:
        tags = "".join(f'[{name} "{_escaped(value)}"]\n' for name, value in _tags(record, game) if value)
        texts.append(f"{tags}\n{_WRITTEN_RESULTS.get(game.result, game.result)}\n\n")
    results = record.games.column("result")
    counts = {
        "export.no_byes": results.count(Result.BYE) + results.count(Result.HALF_BYE),
        "export.both_win": results.count(Result.BOTH_WIN),
        "export.colours": sum(not game.colours_known for game in games),
        "export.as_rated": sum(game.kind in ("free", "pair") for game in games),
    }
    notes = [Reason(key, format=_FORMAT, count=count) for key, count in counts.items() if count]
    if any(event.sport is Sport.GO for event in record.events.values()):
        notes.append(Reason("export.other_sport", format=_FORMAT))
    return Written("".join(texts).encode(), tuple(notes))


def _tags(record: Record, game: Game) -> Iterator[tuple[str, str]]:
    """The seven that every game must have come first, in the standard's order."""
    event, sides = record.events[game.event], {"White": game.white, "Black": game.black}
    yield "Event", one_line(event.name) or "?"
    yield "Site", one_line(event.place) or "?"
    yield "Date", "????.??.??" if game.date == UNDATED else game.date.isoformat().replace("-", ".")
    yield "Round", ".".join(str(number) for number in (game.round, game.table) if number) if game.round else "?"
    yield from ((side, one_line(listed_name(record.players[number])) or "?") for side, number in sides.items())
    yield "Result", _WRITTEN_RESULTS.get(game.result, game.result)
    for side, number in sides.items():
        player = record.players[number]
        rating = event.entries.get(number, Entry()).rating or player.rating
        yield f"{side}Elo", str(round(rating)) if rating and rating >= 1 else ""
        yield f"{side}Title", one_line(player.fide_title)
        yield f"{side}FideId", one_line(player.fide_id)
    if clock := parse_time_control(game.time_control or event.time_control):
        yield "TimeControl", f"{round(60 * clock.minutes)}+{round(clock.increment)}".removesuffix("+0")
    if game.result in FORFEITS:
        yield "Termination", "double forfeit" if game.result is Result.BOTH_LOSE else "unplayed"


def _escaped(value: str) -> str:
    return value.replace("\\", "\\\\").replace('"', '\\"')
