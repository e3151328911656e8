"""Recording results, and putting them right."""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Any, NamedTuple

from rankbook.club.book import signals
from rankbook.club.book.events import named_event, note_day
from rankbook.club.book.fields import Revision, revise
from rankbook.club.book.models import AuditEntry, Club, EventRow, GameRow, PlayerRow
from rankbook.club.book.operation import Actor, Operation, find, operation
from rankbook.club.book.players import find_player, kept_player, named_player
from rankbook.club.lookups import look_ahead, remembering, rows_where
from rankbook.model.games import UNPAIRED, EventId, Result
from rankbook.model.players import NOBODY, PlayerId, name_key
from rankbook.model.reasons import Reason, Refusal


class Submission(NamedTuple):
    """A game to record. Its players and event are given by id or by name, and new names are added."""

    white: PlayerId | str
    black: PlayerId | str | None
    result: Result | str
    details: Mapping[str, Any]
    """Columns of `GameRow`. The `date` is by default the club's today."""
    event: EventId | str = ""
    white_id: str = ""
    """The school's number, as `black_id` is."""
    black_id: str = ""
    sport: str = ""
    """That of a new event."""
    key: str = ""
    """Asking the same again under one key records nothing more."""


class Recorded(NamedTuple):
    game: GameRow
    is_new: bool
    """False where the key had been used already, and nothing more was recorded."""


def record_game(
    actor: Actor, white: PlayerId | str, black: PlayerId | str | None, result: Result | str, **details: Any
) -> Recorded:
    """`details` are the other fields of `Submission`, and columns of `GameRow`."""
    fields = {name: details.pop(name) for name in Submission._field_defaults if name in details}
    return record_games(actor, [Submission(white, black, result, details, **fields)])[0]


def record_games(actor: Actor, games: Sequence[Submission]) -> list[Recorded]:
    """All or none, in a few queries however many they are."""
    with operation(actor) as op, remembering():
        _look_ahead(games)
        keyed: dict[str, GameRow] = {}
        recorded = [_admit(op, game, keyed) for game in games]
        if rows := [row for row, is_new in recorded if is_new]:
            _write(op, rows)
        return recorded


def record_each(actor: Actor, games: Sequence[Submission]) -> list[Recorded | Refusal]:
    """Those that are right. Call it inside an operation, which is the one to answer for a failing disk."""
    try:
        return [*record_games(actor, games)]
    except Refusal as refusal:
        if len(games) == 1:
            return [refusal]
    return [outcome for game in games for outcome in record_each(actor, [game])]


def _look_ahead(games: Sequence[Submission]) -> None:
    sides = [side for game in games for side in ((game.white, game.white_id), (game.black, game.black_id))]
    look_ahead(GameRow, "key", (_digest(game.key) for game in games if game.key))
    look_ahead(PlayerRow, "number", (number for _, number in sides))
    look_ahead(PlayerRow, "key", (name_key(name) for name, number in sides if isinstance(name, str) and not number))


def _admit(op: Operation, game: Submission, keyed: dict[str, GameRow]) -> Recorded:
    """Checks the game, and adds its players and event but not itself. `keyed` has the games admitted before it."""
    row = GameRow()
    if game.key:
        asked = (game.white, game.black, game.result, game.event, game.white_id, game.black_id, game.sport)
        row.request = _digest(repr([str(part) for part in (*asked, *sorted(game.details.items()))]))
        row.key = key = _digest(game.key)
        if earlier := keyed.get(key) or next(iter(rows_where(GameRow, "key", key)), None):
            if earlier.request != row.request:
                raise Refusal(Reason("book.key_reused"))
            return Recorded(earlier, False)
        keyed[key] = row
    revise(row, {**game.details, "result": game.result, "date": game.details.get("date") or op.club.today()})
    if isinstance(game.event, str):
        row.event = named_event(op, game.event, row.date, game.sport or op.club.only_sport)
    else:
        row.event = find(EventRow, game.event)
    row.white = _player(op, game.white, game.white_id, row.event.sport)
    if game.black_id or game.black not in (None, "", NOBODY):
        row.black = _player(op, game.black or "", game.black_id, row.event.sport)
    _check(row)
    note_day(row.event, row.date)
    return Recorded(row, True)


def _write(op: Operation, rows: Sequence[GameRow]) -> None:
    for number, row in enumerate(rows, take_game_ids(op, len(rows))):
        row.id = number
        row.place()
        op.stale.since(row.position)
        _note_news(op, row)
    GameRow.objects.bulk_create(rows)
    AuditEntry.objects.bulk_create(op.entry(Reason("audit.game_recorded", **_figures(row)), row.id) for row in rows)
    for row in rows:
        signals.game_recorded.send(None, operation=op, game=row)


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
