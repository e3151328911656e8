"""Who is there for a round: checking in, missing a round, withdrawing, and what a forfeit meant."""

from collections.abc import Mapping
from enum import StrEnum

from rankbook.club.book.events import EntryDetails, enter, enter_all, remove_entry
from rankbook.club.book.games import record_game, void_game
from rankbook.club.book.operation import Actor, Operation
from rankbook.club.events.entries import entry_of, keep_apart
from rankbook.club.events.models import ExplainedForfeit
from rankbook.club.events.round_days import playing_day
from rankbook.club.events.state import EventState, running
from rankbook.model.games import FORFEITS, EventId, Game, Result
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, Refusal


class Whereabouts(StrEnum):
    """Of a player who did not turn up for their game."""

    HERE = "here"
    AWAY = "away"
    """For the coming round."""
    LEFT = "left"


def plan_rounds(actor: Actor, event: EventId, player: PlayerId, plans: Mapping[int, Result | None]) -> None:
    """For rounds still to come: `absent`, a half-point bye, or None to play."""
    with running(actor, event) as (op, state):
        _plan(op, state, player, plans)


def _plan(op: Operation, state: EventState, player: PlayerId, plans: Mapping[int, Result | None]) -> None:
    absent = set(entry_of(state, player).absent)
    for round, plan in plans.items():
        if round not in state.rounds_left:
            raise Refusal(Reason("day.moved_on"))
        absent = absent | {round} if plan is Result.ABSENT else absent - {round}
        ahead = state.tournament.cards[player].get(round)
        if ahead and ahead.result is not plan:
            void_game(op.actor, ahead.id or 0)
        if plan is Result.HALF_BYE and not (ahead and ahead.result is plan):
            day, rank = playing_day(state, op.club.today(), round), state.tournament.rank(player)
            record_game(op.actor, player, None, plan, event=state.id, round=round, date=day, white_rank=rank)
    enter(op.actor, state.id, player, absent=absent)


def set_present(actor: Actor, event: EventId, player: PlayerId, round: int, *, present: bool) -> None:
    """Before round 1 this is the check-in: whoever has not come is left out of every round until they do."""
    with running(actor, event) as (op, state):
        if round != state.coming:
            raise Refusal(Reason("day.moved_on"))
        entry_of(state, player)
        if present:
            rounds = state.rounds_left if state.has_withdrawn(player) else [round]
            _plan(op, state, player, dict.fromkeys(rounds))
            if forfeit := _forfeit(state, player):
                ExplainedForfeit.objects.get_or_create(game_id=forfeit.id or 0, white=forfeit.white == player)
        elif round > 1:
            _plan(op, state, player, {round: Result.ABSENT})
        if present or round == 1:
            enter(actor, event, player, confirmed=present)


def check_in_all(actor: Actor, event: EventId, *, present: bool) -> None:
    """With `present` false, starts a check-in at the door. Planned absences stay as they are."""
    with running(actor, event) as (_, state):
        if state.released and not state.takes_whoever_comes:
            raise Refusal(Reason("day.moved_on"))
        enter_all(actor, event, dict.fromkeys(state.tournament.entries, EntryDetails(confirmed=present)))


def withdraw(actor: Actor, event: EventId, player: PlayerId) -> None:
    """From the rounds to come. Somebody who has not been paired yet is taken off the list."""
    with running(actor, event) as (op, state):
        _plan(op, state, player, dict.fromkeys(state.rounds_left, Result.ABSENT))
        card = state.tournament.cards[player]
        has_games = any(round not in state.rounds_left or it.result is Result.ABSENT for round, it in card.items())
        if not (has_games or (state.released and not state.takes_changes)):
            keep_apart(actor, event, player, ())
            remove_entry(actor, event, player)


def open_forfeits(state: EventState) -> dict[PlayerId, Game]:
    """Those who lost their latest game by forfeit and would be paired again, until somebody says that they are here."""
    due = (player for player in state.present if player not in state.knocked_out)
    lost = {player: game for player in due if state.rounds_left and (game := _forfeit(state, player))}
    explained = ExplainedForfeit.objects.filter(game__in=[game.id for game in lost.values()])
    known = set(explained.values_list("game", "white"))
    return {player: game for player, game in lost.items() if (game.id, game.white == player) not in known}


def explain_forfeit(actor: Actor, event: EventId, player: PlayerId, round: int, answer: Whereabouts) -> None:
    """`round` is the coming one. Whoever is away for it is asked about again before the next."""
    with running(actor, event) as (op, _):
        set_present(actor, event, player, round, present=answer is Whereabouts.HERE)
        if answer is Whereabouts.LEFT:
            withdraw(actor, event, player)
        elif answer is Whereabouts.HERE:
            op.log(Reason("entries.audit_still_here", player=player, event=event, round=round), event)


def _forfeit(state: EventState, player: PlayerId) -> Game | None:
    games = [game for game in state.tournament.cards[player].values() if len(game.players) == 2]
    latest = games[-1] if games else None
    return latest if latest and latest.result in FORFEITS and not latest.points(player) else None
