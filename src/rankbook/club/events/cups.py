"""A knock-out that is run here. Its bracket follows from the games, so a correction can undo later ones."""

from collections.abc import Collection
from contextvars import ContextVar
from dataclasses import replace

from rankbook.club.book.games import correct_game
from rankbook.club.book.models import GameRow
from rankbook.club.book.operation import Actor
from rankbook.club.events.models import ResultReport
from rankbook.club.events.state import EventState, running, state_of
from rankbook.model.events import KnockoutRules, System
from rankbook.model.games import UNPAIRED, EventId, Game, Result
from rankbook.model.players import NOBODY
from rankbook.model.reasons import Figure, Reason, Refusal, some
from rankbook.tournament.systems import system_of
from rankbook.tournament.tournament import Tournament

_agreed: ContextVar[bool] = ContextVar("agreed", default=False)
"""The organiser has seen what the running correction undoes."""


def undone_by(state: EventState, game: int | None = None, result: Result | None = None) -> list[Game]:
    """The games that the bracket would no longer lead to, with this result for that game."""
    tournament = state.tournament
    games = tuple(it._replace(result=result) if result and it.id == game else it for it in tournament.games)
    return system_of(tournament).void_games(replace(tournament, games=games)) if state.is_cup else []


def correct_and_undo(
    actor: Actor, event: EventId, game: int | None, result: Result | None, undone: Collection[int]
) -> None:
    """Corrects a result, and strikes out the games that it undoes, which must be those that the organiser has seen.

    With no game, it strikes out those that do not follow as the results stand.
    """
    with running(actor, event) as (_, state):
        paired = {it.id for it in state.tournament.games if it.black != NOBODY}
        if game is not None and (game not in paired or result is None or result in UNPAIRED):
            raise Refusal(Reason("day.no_such_table"))
        strays = undone_by(state, game, result)
        if {it.id for it in strays} != set(undone):
            raise Refusal(Reason("cups.undoes_others"))
        token = _agreed.set(True)
        try:
            if game is not None and result is not None:
                correct_game(actor, game, result=result)
                ResultReport.objects.filter(game=game).update(disputed=False, taken=False)
            for stray in strays:
                correct_game(actor, stray.id or 0, void=True)
            left = state_of(event)
            for bye in (it for it in left.tournament.games if strays and left.released < (it.round or 0)):
                correct_game(actor, bye.id or 0, void=True)
        finally:
            _agreed.reset(token)


def check_correction(game: GameRow) -> None:
    """Through whichever door, a correction must not leave later games in a bracket that does not lead to them."""
    event = game.event
    if _agreed.get() or event.stored_setup.get("system") != System.KNOCKOUT or not event.paired_here:
        return
    if event.games.filter(void=False, round__gt=game.round or 0, black__isnull=False).exists():
        state = state_of(event.id)
        if later := [it for it in undone_by(state) if (it.round or 0) > (game.round or 0)]:
            raise Refusal(Reason("cups.would_undo", games=_named(state.tournament, later)))


def check_cup_rules(before: EventState, after: EventState) -> None:
    """After a change to the settings. A plate, third place or play-off can still be added, or dropped if unplayed."""

    def frame(state: EventState) -> object:
        rules = state.tournament.setup.knockout or KnockoutRules()
        return state.is_cup and (rules.games, rules.groups, rules.groups and rules.qualifiers)

    if before.released and frame(before) != frame(after):
        raise Refusal(Reason("cups.rules_fixed"))
    if strays := [it for it in undone_by(after) if it not in undone_by(before)]:
        raise Refusal(Reason("cups.rules_undo", games=_named(after.tournament, strays)))


def _named(tournament: Tournament, games: Collection[Game]) -> Figure:
    def label(game: Game) -> Reason:
        white, black = map(tournament.name, game.players)
        return Reason("knockout.game_label", round=game.round or 0, white=white, black=black)

    return some(list(map(label, games)))
