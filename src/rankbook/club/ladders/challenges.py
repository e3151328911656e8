"""A challenge, from its issue to its result."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from rankbook.club.book.games import record_game
from rankbook.club.book.models import GameRow
from rankbook.club.book.operation import Actor, Operation, find
from rankbook.club.book.records import counted_games
from rankbook.club.ladders import signals
from rankbook.club.ladders.models import ChallengeRow, Outcome
from rankbook.club.ladders.stored import StoredLadder
from rankbook.club.ladders.turns import Denied, admit, named, turn
from rankbook.club.ladders.upkeep import follow_ratings
from rankbook.model.games import Kind, Result
from rankbook.model.ladder import Verb
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason


def challenge(
    actor: Actor, ladder: int, player: PlayerId, opponent: PlayerId, *, at: datetime | None = None
) -> ChallengeRow:
    with turn(actor, ladder, at) as (op, stored):
        pair = stored.seat(player), stored.seat(opponent)
        players, terms = named(stored, *pair), stored.row.settings.game
        follow_ratings(stored)
        admit(op, stored, action := stored.action(Verb.CHALLENGE, *pair), players)
        white = secrets.randbelow(2) == 0 if terms.colours == "nigiri" else terms.colours == "challenger_white"
        game = stored.row.challenges.create(
            challenger_id=pair[0],
            defender_id=pair[1],
            issued=stored.now,
            challenger_is_white=white,
            terms=asdict(terms),
        )
        stored.add(action, game)
        stored.save()
        signals.challenge_issued.send(None, operation=op, challenge=game)
        return game


def report(
    actor: Actor, challenge: int, player: PlayerId, winner: PlayerId | None, *, at: datetime | None = None
) -> ChallengeRow:
    """One player's word on the result, with None for a draw. It stops the deadline.

    The other player's word ends the game if it agrees, and is a dispute if it does not. Either may change their word.
    """
    with _unfinished(actor, challenge, at) as (op, stored, game):
        reporter, won = _side(stored, game, player), winner and _side(stored, game, winner)
        if game.reporter_id == game.other(reporter):
            if won == game.winner_id:
                _end(op, stored, game, Outcome.WIN if won else Outcome.DRAW, won)
            else:
                game.disputed = True
                game.save()
        elif (game.reporter_id, game.winner_id) != (reporter, won):
            if not game.reporter_id and stored.open_between(*game.players) is game:
                stored.add(stored.action(Verb.REPORT, reporter, game.other(reporter)), game)
            game.reporter_id, game.winner_id, game.disputed = reporter, won, False
            game.save()
            signals.result_reported.send(None, operation=op, challenge=game)
        return game


def settle(
    actor: Actor,
    challenge: int,
    outcome: Outcome,
    winner: PlayerId | None = None,
    *,
    at: datetime | None = None,
    **details: Any,
) -> ChallengeRow:
    """An organiser's or a game server's word, which needs no confirming. `details` are columns of `GameRow`."""
    with _unfinished(actor, challenge, at) as (op, stored, game):
        if (winner is not None) != (outcome in (Outcome.WIN, Outcome.FORFEIT)):
            raise Denied("wrong-winner", Reason("ladders.wrong_winner"))
        _end(op, stored, game, outcome, winner and _side(stored, game, winner), **details)
        if not game.game_id or game.disputed:
            pair = {"player": game.challenger_id, "opponent": game.defender_id}
            op.log(Reason("ladders.audit_settled", name=stored.row.name, **pair), game.id)
        return game


def logged_as(game: ChallengeRow) -> tuple[Verb, PlayerId, PlayerId]:
    """The line of the log for a game that has ended."""
    if game.winner_id is None:
        return Verb.DRAW if game.outcome == Outcome.DRAW else Verb.CANCEL, *game.players
    loser = game.other(game.winner_id)
    return (Verb.WIN, game.winner_id, loser) if game.outcome == Outcome.WIN else (Verb.FORFEIT, loser, game.winner_id)


@contextmanager
def _unfinished(
    actor: Actor, challenge: int, at: datetime | None
) -> Iterator[tuple[Operation, StoredLadder, ChallengeRow]]:
    found = find(ChallengeRow, challenge)
    with turn(actor, found.ladder_id, at) as (op, stored):
        stored.fetch(found.players)
        game = stored.unfinished.get(found.id)
        if game is None or game.ended:
            raise Denied("no-challenge", Reason("ladders.ended"))
        yield op, stored, game


def _side(stored: StoredLadder, game: ChallengeRow, player: PlayerId) -> PlayerId:
    """The id under which a player is in this game."""
    for side in game.players:
        if stored.aliases.get(side, side) == stored.aliases.get(player, player):
            return side
    name, opponent = (each.name for each in named(stored, *game.players).values())
    raise Denied("not-their-game", Reason("ladders.not_their_game", name=name, opponent=opponent))


def _end(
    op: Operation, stored: StoredLadder, game: ChallengeRow, outcome: Outcome, winner: PlayerId | None, **details: Any
) -> None:
    first = stored.open_between(*game.players)
    if first is not game and not game.standard:
        raise Denied("older-game-first", Reason("ladders.older_game_first"))
    game.ended, game.outcome, game.winner_id = stored.now, outcome, winner
    if outcome in (Outcome.WIN, Outcome.DRAW):
        game.game = _record(op, game, stored.now, details)
    game.save()
    # In the log, a standard game's result would be taken for that of the pair's new challenge.
    if first in (game, None):
        stored.add(stored.action(*logged_as(game)), game)
    stored.save()
    signals.challenge_ended.send(None, operation=op, challenge=game)


def _record(op: Operation, game: ChallengeRow, now: datetime, details: dict[str, Any]) -> GameRow:
    """It has a time of day only if today's latest game has one, so that it follows that game and needs no replay."""
    ended, terms = now.astimezone(ZoneInfo(op.club.time_zone)), game.terms
    latest = counted_games().reverse().values_list("date", "time").first()
    result = {game.white_id: Result.WHITE_WINS, game.black_id: Result.BLACK_WINS}.get(game.winner_id or 0, Result.DRAW)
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
