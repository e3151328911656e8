"""Ending a ladder's game, whoever or whatever ends it: its row, its line in the log, and the game that is rated."""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import QuerySet

from rankbook.club.book.games import record_game
from rankbook.club.book.models import GameRow
from rankbook.club.book.operation import Operation
from rankbook.club.book.records import counted_games
from rankbook.club.ladders import signals
from rankbook.club.ladders.models import ChallengeRow, Outcome
from rankbook.club.ladders.stored import TIMED, StoredLadder, naive
from rankbook.club.prepared import prepared
from rankbook.model.games import Kind, Result
from rankbook.model.ladder import Action, Verb
from rankbook.model.players import PlayerId


def end_game(
    op: Operation,
    stored: StoredLadder,
    game: ChallengeRow,
    outcome: Outcome,
    winner: PlayerId | None = None,
    *,
    due: datetime | None = None,
    agreed: bool = False,
    erased: Collection[PlayerId] = (),
    details: Mapping[str, Any] | None = None,
) -> None:
    """`due` is when time ended it. `details` are columns of `GameRow`."""
    first, time = stored.open_between(*game.players), due or stored.now
    if outcome in (Outcome.WIN, Outcome.DRAW):
        game.game = _record(op, game, winner, time, details or {})
    game.ended, game.outcome, game.winner_id = time, outcome, winner
    game.save(update_fields=["ended", "outcome", "winner", "game"])
    # In the log, a standard game's result would be taken for that of the pair's new challenge.
    if first is None or not game.standard:
        stored.add(Action(naive(time), *logged_as(game)), game, TIMED if due else None)
    stored.save()
    signals.challenge_ended.send(None, operation=op, challenge=game, agreed=agreed, erased=erased)


def end_as_reported(op: Operation, stored: StoredLadder, game: ChallengeRow, due: datetime | None = None) -> None:
    winner = game.winner_by(game.report)
    end_game(op, stored, game, Outcome.WIN if winner else Outcome.DRAW, winner, due=due, agreed=not due)


def is_next(stored: StoredLadder, game: ChallengeRow) -> bool:
    """Where two players have challenged each other, the older game takes the first result."""
    return game.standard or stored.open_between(*game.players) is game


def tell_of_released(op: Operation, stored: StoredLadder) -> None:
    released, stored.released = stored.released, []
    for game, leaver in released:
        if game.ended:
            signals.challenge_ended.send(None, operation=op, challenge=game, agreed=False, erased=())
        else:
            signals.challenge_released.send(None, operation=op, challenge=game, leaver=leaver)


def logged_as(game: ChallengeRow) -> tuple[Verb, PlayerId, PlayerId]:
    """The line of the log for a game that has ended."""
    if game.winner_id is None:
        return Verb.DRAW if game.outcome == Outcome.DRAW else Verb.CANCEL, *game.players
    loser = game.other(game.winner_id)
    return (Verb.WIN, game.winner_id, loser) if game.outcome == Outcome.WIN else (Verb.FORFEIT, loser, game.winner_id)


@prepared
def _latest_game() -> QuerySet[GameRow, tuple[Any, ...]]:
    return counted_games().reverse().values_list("date", "time")[:1]


def _record(
    op: Operation, game: ChallengeRow, winner: PlayerId | None, now: datetime, details: Mapping[str, Any]
) -> GameRow:
    """It has a time of day only if today's latest game has one, so that it follows that game and needs no replay."""
    ended, terms = now.astimezone(ZoneInfo(op.club.time_zone)), game.terms
    latest = next(iter(_latest_game()), None)
    result = {game.white_id: Result.WHITE_WINS, game.black_id: Result.BLACK_WINS}.get(winner or 0, Result.DRAW)
    return record_game(
        op.actor,
        game.white_id,
        game.black_id,
        result,
        sport=game.ladder.sport,
        date=ended.date(),
        time=ended.time() if latest and latest[0] == ended.date() and latest[1] else None,
        size=terms["size"] or None,
        handicap=terms["handicap"] if terms["size"] else None,
        kind=Kind.FREE if not terms["rated"] else Kind.NORMAL if game.standard else Kind.LADDER,
        **details,
    ).game
