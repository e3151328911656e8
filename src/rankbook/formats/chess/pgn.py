"""PGN files: the players, event and result of each game."""

import re
from collections.abc import Mapping
from dataclasses import replace

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.chess.pgn_tags import Tags, games
from rankbook.formats.dummies import is_dummy
from rankbook.formats.entrants import BYE_WORTH
from rankbook.formats.fields import number_in
from rankbook.formats.game_records import GameRecords, known
from rankbook.formats.sheets import cells
from rankbook.formats.sheets.results import Style, typed_result
from rankbook.formats.source import Source
from rankbook.model.events import Sport
from rankbook.model.games import POINTS, UNPAIRED, Game, Kind, Result
from rankbook.model.players import NOBODY, Player, PlayerId, name_key
from rankbook.model.reasons import Reason, some
from rankbook.model.record import Record
from rankbook.model.time_control import time_control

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
    reader = _Reader(GameRecords(RecordBuilder(source), Sport.CHESS))
    reader.records.check_count(b'[White "')
    for tags in games(reader.records, _WANTED):
        reader.add(tags)
    if reader.open_byes:
        reader.builder.note(Reason("game_record.bye_worth_unknown", byes=some(reader.open_byes)))
    return reader.records.finish()


class _Reader:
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
        if typed and typed.style is not Style.JANUARY_2000 and typed.result not in UNPAIRED:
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
