"""The one way in which a game is recorded, given its result, corrected or struck out."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from hashlib import sha256
from typing import Any, NamedTuple, TypedDict, Unpack

from rankbook.club.book import positions, signals
from rankbook.club.book.admitting import Tables, check_day, check_players, check_room, check_rounds, check_seats
from rankbook.club.book.events import check_open, named_event, note_games, pair_here, refresh_events
from rankbook.club.book.fields import Revision, as_json, revise
from rankbook.club.book.models import AuditEntry, Club, EventRow, GameRow, PlayerRow
from rankbook.club.book.operation import Actor, Operation, find, operation
from rankbook.club.book.players import find_player, named_player
from rankbook.club.database import add, update
from rankbook.club.prepared import look_ahead, remembering, rows_where
from rankbook.model.games import EventId, Game, Kind, Result
from rankbook.model.players import NOBODY, PlayerId, name_key
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, Refusal

_TURNED: Mapping[str, Result] = {
    Result.WHITE_WINS: Result.BLACK_WINS,
    Result.BLACK_WINS: Result.WHITE_WINS,
    Result.WHITE_BY_FORFEIT: Result.BLACK_BY_FORFEIT,
    Result.BLACK_BY_FORFEIT: Result.WHITE_BY_FORFEIT,
}
"""A result as the other player has it."""
_SEATING = frozenset({"white", "black", "event", "round", "void"})


class GameDetails(TypedDict, total=False):
    date: dt.date | None
    """By default the club's today, or the day of the table that the result is for."""
    time: dt.time | None
    round: int | None
    table: int | None
    handicap: int | None
    komi: float | None
    size: int | None
    moves: int | None
    time_control: str | None
    kind: Kind | None
    white_rank: Rank | None
    black_rank: Rank | None
    colours_known: bool
    requested: bool


class GameChanges(GameDetails, total=False):
    white: PlayerId
    black: PlayerId | None
    event: EventId
    result: Result
    void: bool


class Submission(NamedTuple):
    """A game to record. Its players and event are given by id or by name, and new names are added."""

    white: PlayerId | str
    black: PlayerId | str | None
    result: Result | str
    details: Mapping[str, Any]
    """As `GameDetails`."""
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
    """False where the book had this result already, under its key or at its table, and nothing was changed."""
    doubt: Reason | None = None
    """What a page would have asked before recording it."""


class _AtHand(NamedTuple):
    """The rows that a batch names by id."""

    players: Mapping[Any, PlayerRow]
    events: Mapping[Any, EventRow]


class _Changed(NamedTuple):
    row: GameRow
    revision: Revision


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
    **details: Unpack[GameDetails],
) -> Recorded:
    return record_games(actor, [Submission(white, black, result, details, event, white_id, black_id, sport, key)])[0]


def record_games(actor: Actor, games: Sequence[Submission]) -> list[Recorded]:
    """All or none, in a few queries however many they are. A result for a table that is paired fills that table."""
    with operation(actor) as op, remembering():
        at_hand = _look_ahead(games)
        keyed: dict[str, GameRow] = {}
        read = [_read(op, game, keyed, at_hand) for game in games]
        fresh = [(game, it.game) for game, it in zip(games, read, strict=True) if it.is_new]
        tables, filled, added, changes = Tables([row for _, row in fresh]), {}, [], []
        for game, row in fresh:
            if table := tables.of(row):
                changes.append(_change(op, table, cells) if (cells := _fill(table, row, game)) else None)
                filled[id(row)] = Recorded(table, bool(cells))
            else:
                added.append((game, row))
        _save_and_log(op, list(filter(None, changes)))
        if rows := [row for _, row in added]:
            _time_the_undated(op, added)
            for event, theirs in _by_event(rows).items():
                check_room(event)
                check_rounds(event, theirs)
            _add(op, rows)
            op.log_all(op.entry(Reason("audit.game_recorded", **_figures(row)), row.id) for row in rows)
        return [filled.get(id(recorded.game), recorded) for recorded in read]


def record_each(actor: Actor, games: Sequence[Submission]) -> list[Recorded | Refusal]:
    """Those that are right. Call it inside an operation, which is the one to answer for a failing disk."""
    try:
        return [*record_games(actor, games)]
    except Refusal as refusal:
        if len(games) == 1:
            return [refusal]
    return [outcome for game in games for outcome in record_each(actor, [game])]


def add_paired_games(op: Operation, event: EventRow, games: Sequence[Game]) -> list[GameRow]:
    """The tables and byes of a round that is paired here, for a caller who logs the round."""
    pair_here(event)
    rows = [GameRow(event=event) for _ in games]
    players = PlayerRow.objects.in_bulk({player for game in games for player in game.players})
    for row, game in zip(rows, games, strict=True):
        row.white, row.black = players[game.white], players.get(game.black)
        revise(row, {name: getattr(game, name) for name in ("result", *GameDetails.__annotations__)})
        check_players(row)
    with remembering():
        _add(op, rows)
    return rows


def _look_ahead(games: Sequence[Submission]) -> _AtHand:
    sides = [side for game in games for side in ((game.white, game.white_id), (game.black, game.black_id))]
    look_ahead(GameRow, "key", (_digest(game.key) for game in games if game.key))
    look_ahead(PlayerRow, "number", (number for _, number in sides))
    look_ahead(PlayerRow, "key", (name_key(name) for name, number in sides if isinstance(name, str) and not number))
    if len(games) == 1:
        return _AtHand({}, {})
    players, events = {id for id, _ in sides if type(id) is int}, {it.event for it in games if type(it.event) is int}
    return _AtHand(PlayerRow.objects.filter(merged_into=None).in_bulk(players), EventRow.objects.in_bulk(events))


def _read(op: Operation, game: Submission, keyed: dict[str, GameRow], at_hand: _AtHand) -> Recorded:
    """Checks the game, and adds its players and event but not itself. `keyed` has the games read before it."""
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
    check_day(row.date, row.result, op.club.today())
    if isinstance(game.event, str):
        day = row.date if game.details.get("date") else None
        row.event = named_event(op, game.event, day, game.sport or op.club.only_sport)
    else:
        row.event = at_hand.events.get(game.event) or find(EventRow, game.event)
    row.white = at_hand.players.get(game.white) or _player(op, game.white, game.white_id, row.event.sport)
    if game.black_id or game.black not in (None, "", NOBODY):
        row.black = at_hand.players.get(game.black) or _player(op, game.black or "", game.black_id, row.event.sport)
    check_players(row)
    return Recorded(row, True, Reason("book.event_complete", name=row.event.name) if row.event.finished else None)


def _player(op: Operation, given: PlayerId | str, number: str, sport: str) -> PlayerRow:
    return named_player(op, given, number, sport) if isinstance(given, str) else find_player(given)


def _fill(table: GameRow, said: GameRow, game: Submission) -> dict[str, Any]:
    """The changes that give a table the result and the details that were sent. It takes their key at once."""
    changes = {name: getattr(said, name) for name, given in game.details.items() if given not in (None, "")}
    changes.pop("colours_known", None)
    is_turned = said.white_id != table.white_id
    result = _TURNED.get(said.result, said.result) if is_turned else said.result
    if said.result == Result.UNFINISHED or result == table.result:
        return {}
    names: dict[str, Any] = {
        "white": (said.black if is_turned and said.black else said.white).name,
        "round": table.round or 0,
    }
    if table.result != Result.UNFINISHED:
        raise Refusal(Reason("book.table_decided", result=table.result, game=table.id, **names))
    if not is_turned:
        changes["result"] = result
    elif not said.colours_known:
        other = {"white_rank": "black_rank", "black_rank": "white_rank"}
        changes = {other.get(name, name): given for name, given in changes.items()} | {"result": result}
    elif (table.handicap or 0) > 1 and "handicap" not in changes:
        raise Refusal(Reason("book.handicap_turned", **names))
    else:
        ranks = {"white_rank": table.black_rank, "black_rank": table.white_rank}
        changes = ranks | changes | {"white": said.white_id, "black": said.black_id, "result": said.result}
    if said.key:
        table.key, table.request = said.key, said.request
    return changes


def _time_the_undated(op: Operation, games: Sequence[tuple[Submission, GameRow]]) -> None:
    """A game with no date was played just now, so it follows any of today's that have a time."""
    if all(game.details.get("date") or row.time for game, row in games):
        return
    now = op.club.now().replace(microsecond=0)
    timed = positions.of_round(now.date(), dt.time(0, 0, 1), 0, None), positions.of_round(now.date(), dt.time.max, 0, 0)
    follows = GameRow.objects.filter(position__range=timed).exists()
    for game, row in games:
        if row.time:
            follows |= row.date == now.date()
        elif follows and not game.details.get("date") and not row.event.paired_here:
            row.time = now.time()


def _by_event(rows: Sequence[GameRow]) -> dict[EventRow, list[GameRow]]:
    events = defaultdict(list)
    for row in rows:
        events[row.event].append(row)
    return events


def _add(op: Operation, rows: Sequence[GameRow]) -> None:
    events = _by_event(rows)
    for event, theirs in events.items():
        check_room(event)
        if event.paired_here:
            check_seats(event, [row.value() for row in theirs])
    for number, row in enumerate(rows, take_game_ids(op, len(rows))):
        row.id = number
        row.place()
        op.stale.game(row)
        _note_news(op, row)
    add(rows)
    for event, theirs in events.items():
        note_games(op, event, theirs)
    for row in rows:
        signals.game_recorded.send(None, operation=op, game=row)


def correct_game(actor: Actor, game: int, *, why: str = "", **changes: Unpack[GameChanges]) -> AuditEntry | None:
    """Returns the entry to undo it by, if anything changed."""
    with operation(actor) as op:
        return _correct(op, find(GameRow, game), changes, why)


def void_game(actor: Actor, game: int, why: str = "") -> AuditEntry | None:
    """Strikes a game out. It stays on file, so that it can be restored and no import adds it again."""
    return correct_game(actor, game, why=why, void=True)


def _correct(op: Operation, row: GameRow, changes: Mapping[str, Any], why: str = "") -> AuditEntry | None:
    if not (revision := change_game(op, row, changes)).after:
        return None
    return op.log(_what_changed(op, row, revision), row.id, revision, why)


def _what_changed(op: Operation, row: GameRow, revision: Revision) -> Reason:
    """A game's first result is no correction, but news, and the log says so."""
    if revision.after.get("void"):
        return Reason("audit.game_voided", **_figures(row))
    if revision.before.get("result") == Result.UNFINISHED:
        _note_news(op, row)
        return Reason("audit.game_decided", **_figures(row))
    return Reason("audit.game_corrected", **_figures(row))


def _save_and_log(op: Operation, changes: Sequence[_Changed]) -> None:
    _save(op, changes)
    op.log_all(op.entry(_what_changed(op, row, it), row.id, it) for row, it in changes if it.after)


def correct_games(actor: Actor, games: Collection[int], **changes: Unpack[GameChanges]) -> None:
    """The same change to each of them."""
    with operation(actor) as op:
        rows = GameRow.objects.filter(id__in=games).prefetch_related("event").order_by("position")
        _save_and_log(op, [_change(op, row, changes) for row in rows])


def change_game(op: Operation, row: GameRow, changes: Mapping[str, Any]) -> Revision:
    """Saves the changes and has the ratings follow, for a caller who logs them."""
    return change_games(op, [(row, changes)])[0]


def change_games(
    op: Operation, changes: Sequence[tuple[GameRow, Mapping[str, Any]]], *, corrects: bool = True
) -> list[Revision]:
    """Several at once. Without `corrects` they are not marked as corrected: their round is moved or taken back."""
    changed = [_change(op, row, cells, corrects=corrects) for row, cells in changes]
    _save(op, changed)
    return [it.revision for it in changed]


def _change(op: Operation, row: GameRow, cells: Mapping[str, Any], *, corrects: bool = True) -> _Changed:
    """Checked, and not yet saved."""
    old = copy(row)
    if (revision := _amend(row, cells, op.club.today())).after:
        if corrects:
            _check_round(row, revision)
        if corrects or row.source_id:
            _remember(row, revision.before, was_open=old.result == Result.UNFINISHED)
        op.stale.game(old)
        op.stale.game(row)
    return _Changed(row, revision)


def _save(op: Operation, changes: Sequence[_Changed]) -> None:
    if not (changes := [it for it in changes if it.revision.after]):
        return
    events = set()
    names = {name for it in changes for name in it.revision.after}
    update([it.row for it in changes], (*names, "position", "original", "key", "request"))
    with remembering():
        for row, revision in changes:
            decides = "result" in revision.after and (row.event.source_id or row.event.finished) and row.round
            if decides or not revision.after.keys().isdisjoint(("date", "event", "round", "void")):
                events |= {revision.before.get("event", row.event_id), row.event_id}
            signals.game_corrected.send(None, operation=op, game=row, before=revision.before)
    signals.games_corrected.send(None, games={it.row.id: it.row for it in changes})
    for event, theirs in _by_event([it.row for it in changes if _is_seated_anew(*it)]).items():
        check_seats(event, [row.value() for row in theirs])
    if events:
        refresh_events(op, events)


def _remember(row: GameRow, before: Mapping[str, Any], *, was_open: bool) -> None:
    """What was first said of the game, as far as it differs now. Until it has a result there is nothing to correct."""
    first = {**({} if was_open and not row.source_id else before), **(row.original or {})}
    if was_open or row.result == Result.UNFINISHED:
        first.pop("result", None)
    differing = {name: cell for name, cell in first.items() if cell != as_json(row.serializable_value(name))}
    row.original = differing or None


def amend(row: GameRow, changes: Mapping[str, Any]) -> Revision:
    """Makes and checks the changes without saving them."""
    revision = _amend(row, changes, Club.objects.get().today())
    _check_round(row, revision)
    if _is_seated_anew(row, revision):
        check_seats(row.event, [row.value()])
    return revision


def _amend(row: GameRow, changes: Mapping[str, Any], today: dt.date) -> Revision:
    sides = {side: changes[side] for side in ("white", "black") if side in changes}
    players = {side: None if player in (None, NOBODY) else find_player(player).id for side, player in sides.items()}
    revision = revise(row, {**changes, **players})
    changed = revision.after.keys()
    if "event" in changed:
        row.event = find(EventRow, row.event_id)
    if not changed.isdisjoint(("white", "black")):
        row.white, row.black = find(PlayerRow, row.white_id), find(PlayerRow, row.black_id) if row.black_id else None
    check_players(row)
    if not (row.void or changed.isdisjoint(("date", "result", "void"))):
        check_day(row.date, row.result, today)
        if row.result == Result.UNFINISHED and "date" not in changed:
            check_open(row.event)
    row.place()
    return revision


def _check_round(row: GameRow, revision: Revision) -> None:
    """Before it is saved. A correction begins no round that a new game could not."""
    if not (row.void or revision.after.keys().isdisjoint(("event", "round", "void"))):
        check_rounds(row.event, [row])


def _is_seated_anew(row: GameRow, revision: Revision) -> bool:
    left_absence = revision.before.get("result") == Result.ABSENT
    return not row.void and (left_absence or not _SEATING.isdisjoint(revision.after))


def take_game_ids(op: Operation, count: int) -> int:
    """The first of so many new ids."""
    op.club.last_game += count
    Club.objects.update(last_game=op.club.last_game)
    return op.club.last_game - count + 1


def _note_news(op: Operation, row: GameRow) -> None:
    """For a game that had no result until now. What a file brings is history."""
    if not (row.result == Result.UNFINISHED or row.void or op.source):
        op.stale.news.update(filter(None, (row.white_id, row.black_id)))


def _figures(row: GameRow) -> dict[str, Any]:
    return {
        "player": row.white_id,
        "opponent": row.black_id or NOBODY,
        "result": str(row.result),
        "event": row.event_id,
    }


def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()
