"""Writes PGN: each game's tags and result, without moves, for a database or for the moves to be typed into."""

from collections.abc import Iterator

from rankbook.formats.chess.trf_writer import listed_name
from rankbook.formats.single_event import one_line
from rankbook.formats.written import Written
from rankbook.model.events import Entry, Sport
from rankbook.model.games import FORFEITS, UNDATED, UNPAIRED, Game, Result
from rankbook.model.reasons import Reason, Refusal
from rankbook.model.record import Record
from rankbook.model.time_control import parse_time_control

_FORMAT = "PGN"
_RESULTS = {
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
        texts.append(f"{tags}\n{_RESULTS.get(game.result, game.result)}\n\n")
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
    yield "Result", _RESULTS.get(game.result, game.result)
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
