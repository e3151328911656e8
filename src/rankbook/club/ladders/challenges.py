"""A challenge, from its issue to its result."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from datetime import datetime

from rankbook.club.book.operation import Actor, Operation, find
from rankbook.club.ladders import signals
from rankbook.club.ladders.endings import end_as_reported, end_game, is_next
from rankbook.club.ladders.models import Answer, ChallengeRow, Outcome
from rankbook.club.ladders.stored import StoredLadder
from rankbook.club.ladders.turns import Denied, admit, named, turn
from rankbook.club.ladders.upkeep import LONG_LADDER, follow_ratings
from rankbook.model.ladder import Action, Verb
from rankbook.model.players import Player, PlayerId
from rankbook.model.reasons import Reason
from rankbook.rules.ladder.decisions import decide


def challenge(
    actor: Actor, ladder: int, player: PlayerId, opponent: PlayerId, *, at: datetime | None = None
) -> ChallengeRow:
    with turn(actor, ladder, at) as (op, stored):
        pair = stored.member_id(player, opponent), stored.member_id(opponent)
        players, terms = named(stored, *pair), stored.row.settings.game
        action = stored.action(Verb.CHALLENGE, *pair)
        _follow_ratings_for(stored, action, players)
        admit(op, stored, action, players)
        white = secrets.randbelow(2) == 0 if terms.colours == "nigiri" else terms.colours == "challenger_white"
        game = stored.row.challenges.create(
            challenger_id=pair[0],
            defender_id=pair[1],
            issued=stored.now,
            clock_started=stored.now,
            challenger_is_white=white,
            terms=asdict(terms),
        )
        stored.add(action, game)
        stored.save()
        signals.challenge_issued.send(None, operation=op, challenge=game)
        return game


def report(
    actor: Actor,
    challenge: int,
    player: PlayerId,
    winner: PlayerId | None,
    *,
    confirming: bool = False,
    at: datetime | None = None,
) -> ChallengeRow:
    """One player's word on the result, with None for a draw. It stops the deadline. Either may change their word.

    The game ends when the two agree, and is in dispute while they do not. A player who is `confirming` means to agree
    with what they have read, and is refused if the other's word is no longer that.
    """
    with _unfinished(actor, challenge, at) as (op, stored, game):
        side, answer = _side(stored, game, player), game.answer_for(winner and _side(stored, game, winner))
        if answer == (game.reply if side == game.reporter_id else game.report):
            _refuse_out_of_turn(stored, game)
            game.report, game.reply = answer, ""
            game.save(update_fields=["report", "reply"])
            end_as_reported(op, stored, game)
        elif confirming:
            raise Denied("report-changed", Reason("ladders.report_changed"))
        elif game.reporter_id == game.other(side):
            _reply(op, game, answer)
        elif answer != game.report:
            if not game.reporter_id and stored.open_between(*game.players) is game:
                stored.add(stored.action(Verb.REPORT, side, game.other(side)), game)
            game.reporter_id, game.report, game.reported = side, answer, stored.now
            game.clock_stopped = game.clock_stopped or stored.now
            game.save()
            told = signals.answer_changed if game.disputed else signals.result_reported
            told.send(None, operation=op, challenge=game)
        return game


def deny_played(actor: Actor, challenge: int, player: PlayerId, *, at: datetime | None = None) -> ChallengeRow:
    """Answers the other's report with "not played", which disputes it. From its reporter, it takes the report back."""
    with _unfinished(actor, challenge, at) as (op, stored, game):
        if (side := _side(stored, game, player)) == game.reporter_id:
            _take_back(op, stored, game, side)
        if game.reporter_id:
            _reply(op, game, Answer.NOT_PLAYED)
        return game


def take_back(actor: Actor, challenge: int, player: PlayerId, *, at: datetime | None = None) -> ChallengeRow:
    """The other's result, if they gave one, then waits for an answer. Else the deadline runs on from where it stood."""
    with _unfinished(actor, challenge, at) as (op, stored, game):
        if (side := _side(stored, game, player)) != game.reporter_id and not game.disputed:
            raise Denied("nothing-reported", Reason("ladders.nothing_reported"))
        _take_back(op, stored, game, side)
        return game


def settle(
    actor: Actor,
    challenge: int,
    outcome: Outcome,
    winner: PlayerId | None = None,
    *,
    moves: int | None = None,
    komi: float | None = None,
    at: datetime | None = None,
) -> ChallengeRow:
    """An organiser's or a game server's word, which needs no confirming."""
    with _unfinished(actor, challenge, at) as (op, stored, game):
        if (winner is not None) != (outcome in (Outcome.WIN, Outcome.FORFEIT)):
            raise Denied("wrong-winner", Reason("ladders.wrong_winner"))
        _refuse_out_of_turn(stored, game)
        end_game(
            op, stored, game, outcome, winner and _side(stored, game, winner), details={"moves": moves, "komi": komi}
        )
        if not game.game_id or game.disputed:
            pair = {"player": game.challenger_id, "opponent": game.defender_id}
            op.log(Reason("ladders.audit_settled", name=stored.row.name, **pair), game.id)
        return game


def _follow_ratings_for(stored: StoredLadder, action: Action, players: Mapping[PlayerId, Player]) -> None:
    """On a long ladder the others' ratings may be seconds old, but nobody is refused by those."""
    if len(stored.engine.order) > LONG_LADDER:
        follow_ratings(stored, [action.player])
        if not (denial := decide(stored.engine, action, players)) or denial.code != "out-of-reach":
            return
    follow_ratings(stored)


def _reply(op: Operation, game: ChallengeRow, answer: Answer) -> None:
    if answer != game.reply:
        told, game.reply = signals.answer_changed if game.disputed else signals.result_disputed, answer
        game.save()
        told.send(None, operation=op, challenge=game)


def _take_back(op: Operation, stored: StoredLadder, game: ChallengeRow, side: PlayerId) -> None:
    left = game.reply if side == game.reporter_id else game.report
    if left in (Answer.CHALLENGER_WON, Answer.DEFENDER_WON, Answer.DRAW):
        game.reporter_id, game.report, game.reported = game.other(side), left, stored.now
    else:
        game.clock_started += stored.now - (game.clock_stopped or stored.now)
        game.reporter_id, game.report, game.reported, game.clock_stopped = None, "", None, None
    game.reply = ""
    game.save()
    signals.answer_changed.send(None, operation=op, challenge=game)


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


def _refuse_out_of_turn(stored: StoredLadder, game: ChallengeRow) -> None:
    if not is_next(stored, game):
        raise Denied("older-game-first", Reason("ladders.older_game_first"))
