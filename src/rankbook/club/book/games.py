"""Recording results, and putting them right."""

from collections.abc import Mapping
from hashlib import sha256
from typing import Any, NamedTuple

from rankbook.club.book import signals
from rankbook.club.book.events import named_event, note_day
from rankbook.club.book.fields import Revision, revise
from rankbook.club.book.models import AuditEntry, Club, EventRow, GameRow, PlayerRow
from rankbook.club.book.operation import Actor, Operation, find, operation
from rankbook.club.book.players import find_player, kept_player, named_player
from rankbook.club.database import rows_where
from rankbook.model.games import UNPAIRED, EventId, Result
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.reasons import Reason, Refusal


class Recorded(NamedTuple):
    game: GameRow
    is_new: bool
    """False where the key had been used already, and nothing more was recorded."""


def record_game(
    actor: Actor,
    white: PlayerId | str,
    black: PlayerId | str | None,
    result: Result | str,
    *,
    event: EventId | str = "",
    white_id: str = "",
    black_id: str = "",
    sport: str = "",
    key: str = "",
    **details: Any,
) -> Recorded:
    """One game. Players and the event are given by id or by name, and those named for the first time are added.

    `white_id` and `black_id` are the school's numbers, and `sport` is that of a new event. `details` are columns of
    `GameRow`; the `date` is by default the club's today. Asking the same again under one `key` records nothing more.
    For many games at once, call this inside one `operation`.
    """
    asked = (white, black, result, event, white_id, black_id, sport, *sorted(details.items()))
    request = _digest(repr([str(part) for part in asked]))
    with operation(actor) as op:
        for earlier in rows_where(GameRow, "key", _digest(key)) if key else ():
            if earlier.request != request:
                raise Refusal(Reason("book.key_reused"))
            return Recorded(earlier, False)
        row = GameRow(key=_digest(key) if key else None, request=request if key else None)
        revise(row, details | {"result": result, "date": details.get("date") or op.club.today()})
        sport = sport or op.club.only_sport
        row.event = named_event(op, event, row.date, sport) if isinstance(event, str) else find(EventRow, event)
        row.white = _player(op, white, white_id, row.event.sport)
        if black_id or black not in (None, "", NOBODY):
            row.black = _player(op, black or "", black_id, row.event.sport)
        _check(row)
        row.id = take_game_ids(op, 1)
        row.save(force_insert=True)
        note_day(row.event, row.date)
        op.stale.since(row.position)
        _note_news(op, row)
        op.log(Reason("audit.game_recorded", **_figures(row)), row.id)
        signals.game_recorded.send(None, operation=op, game=row)
        return Recorded(row, True)


def correct_game(actor: Actor, game: int, *, why: str = "", **changes: Any) -> AuditEntry | None:
    """Changes columns of `GameRow`, with players and the event by id. Returns the entry to undo it by, if any."""
    with operation(actor) as op:
        row = find(GameRow, game)
        if not (revision := change_game(op, row, changes)).after:
            return None
        if revision.before.get("result") == Result.UNFINISHED:
            _note_news(op, row)
        if revision.after.get("void"):
            what = Reason("audit.game_voided", **_figures(row))
        else:
            what = Reason("audit.game_corrected", **_figures(row))
        return op.log(what, row.id, revision, why)


def void_game(actor: Actor, game: int, why: str = "") -> AuditEntry | None:
    """Strikes a game out. It stays on file, so that it can be restored and no import adds it again."""
    return correct_game(actor, game, why=why, void=True)


def change_game(op: Operation, row: GameRow, changes: Mapping[str, Any]) -> Revision:
    """Saves the changes and has the ratings follow, for a caller who logs them."""
    old_position = row.position
    if (revision := amend(row, changes)).after:
        row.original = revision.before | (row.original or {})
        row.save()
        note_day(row.event, row.date)
        op.stale.since(min(old_position, row.position))
        signals.game_corrected.send(None, operation=op, game=row, before=revision.before)
    return revision


def amend(row: GameRow, changes: Mapping[str, Any]) -> Revision:
    """Makes and checks the changes without saving them."""
    revision = revise(row, {name: None if name == "black" and new == NOBODY else new for name, new in changes.items()})
    row.event, row.white = find(EventRow, row.event_id), find(PlayerRow, row.white_id)
    row.black = find(PlayerRow, row.black_id) if row.black_id else None
    _check(row)
    row.place()
    return revision


def take_game_ids(op: Operation, count: int) -> int:
    """The first of so many new ids."""
    op.club.last_game += count
    Club.objects.update(last_game=op.club.last_game)
    return op.club.last_game - count + 1


def _note_news(op: Operation, row: GameRow) -> None:
    """For a game that had no result until now. What a file brings is history."""
    if not (row.result == Result.UNFINISHED or row.void or op.source):
        op.stale.news.update(kept_player(player).id for player in (row.white, row.black) if player)


def _player(op: Operation, given: PlayerId | str, number: str, sport: str) -> PlayerRow:
    return named_player(op, given, number, sport) if isinstance(given, str) else find_player(given)


def _check(row: GameRow) -> None:
    white = kept_player(row.white)
    if (row.black_id is None) != (row.result in UNPAIRED):
        raise Refusal(Reason("book.needs_opponent" if row.black_id is None else "book.no_opponent", result=row.result))
    if row.black and kept_player(row.black) == white and not row.void:
        raise Refusal(Reason("file.self_play", name=white.name))


def _figures(row: GameRow) -> dict[str, Any]:
    return {
        "player": row.white_id,
        "opponent": row.black_id or NOBODY,
        "result": str(row.result),
        "event": row.event_id,
    }


def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()
