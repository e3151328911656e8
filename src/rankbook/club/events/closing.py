"""The end of an event: closing it, what it did to ratings, and the federation's file."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from rankbook.club.awards.issuing import issue_event
from rankbook.club.book import ratings
from rankbook.club.book.cache.replay import system_of
from rankbook.club.book.cache.replay_worker import attend, is_updating
from rankbook.club.book.events import close_event
from rankbook.club.book.games import correct_game, correct_games
from rankbook.club.book.lists import rulebook_on
from rankbook.club.book.models import EventRow, RatingList
from rankbook.club.book.operation import Actor, find, operation
from rankbook.club.book.records import counted_games, event_record
from rankbook.club.events.drafts import check_undisputed, tables_named
from rankbook.club.events.models import ManagedEvent
from rankbook.club.events.state import EventState, disputes_in, state_of
from rankbook.model.events import Sport
from rankbook.model.games import EventId, Result
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, Refusal
from rankbook.rules.system import Norm
from rankbook.tournament.pairing.checks import check_bar
from rankbook.tournament.standings.criteria import criteria
from rankbook.tournament.standings.report import StandingsReport, standings_report
from rankbook.tournament.systems import IN_RECORD_BOOK
from rankbook.tournament.tournament import Tournament


class Movement(NamedTuple):
    player: PlayerId
    before: float | None
    after: float | None
    norms: list[Norm]


class ListOutcome(NamedTuple):
    rating_list: RatingList
    decimals: int
    updating: bool
    movements: list[Movement]


def close(actor: Actor, event: EventId, *, unplayed: frozenset[int] = frozenset()) -> None:
    """Refused over an open game, unless its id is among those said to be `unplayed`, which both players lose."""
    with operation(actor) as op:
        if (row := find(EventRow, event)).closed:
            return
        games = counted_games().filter(event=row)
        if row.is_loose or not games.exclude(result__in=(Result.ABSENT, Result.HALF_BYE)).exists():
            raise Refusal(Reason("day.nothing_played"))
        if ManagedEvent.objects.filter(pk=event).exists():
            _clear_up(actor, state_of(event))
        missing = [game.value() for game in games.filter(result=Result.UNFINISHED)]
        if unasked := [game for game in missing if game.id not in unplayed]:
            raise Refusal(Reason("day.games_open", tables=tables_named(unasked)))
        correct_games(actor, [game.id or 0 for game in missing], result=Result.BOTH_LOSE)
        close_event(op, event)
        op.log(Reason("day.audit_closed", event=event), event)
    attend(RatingList.objects.values_list("id", flat=True))  # titles wait for the last results to be rated


def _clear_up(actor: Actor, state: EventState) -> None:
    if not state.released:
        raise Refusal(Reason("day.nothing_played"))
    check_undisputed(state)
    for game in state.tournament.games:
        if (game.round or 0) > state.released:  # a bye asked for in a round that never came
            correct_game(actor, game.id or 0, void=True)
    state.managed.rounds.filter(number__gt=state.released).delete()
    state.managed.sign_ups.all().delete()
    ManagedEvent.objects.filter(pk=state.id).update(signing_up=False)


def finish(actor: Actor, event: EventId, *, unplayed: frozenset[int] = frozenset()) -> int:
    """Closes the event, issues what it has earned, and says how many. It stays closed if a name would not print."""
    close(actor, event, unplayed=unplayed)
    is_run_here = ManagedEvent.objects.filter(pk=event).exists()
    return len(issue_event(actor, event)) if not is_run_here or gives_awards(state_of(event)) else 0


def reopen(actor: Actor, event: EventId) -> None:
    with operation(actor) as op:
        if find(EventRow, event).finished:
            EventRow.objects.filter(pk=event).update(finished=False, closed=False)
            op.log(Reason("day.audit_reopened", event=event), event)


def outcomes(state: EventState) -> Iterator[ListOutcome]:
    """For each list in which the event was rated, its players by their new ratings."""
    tournament = state.tournament
    ours = {game.id for game in tournament.games}
    for rating_list in RatingList.objects.filter(sport__in=(tournament.sport, "")):
        movements = []
        for player, listing in ratings.listings(rating_list, list(tournament.entries)).items():
            changes = ratings.stored_changes(rating_list, player)
            if own := [n for n, change in enumerate(changes) if change.game in ours and change.rated]:
                last = changes[own[-1]]
                for later in changes[own[-1] + 1 :]:  # a newcomer's rating is settled at the end of the day
                    if later.day != last.day or (later.game and later.game not in ours):
                        break
                    last = later
                norms = [norm for norm in listing.norms or () if norm.event == state.id]
                movements.append(Movement(player, changes[own[0]].before, last.after, norms))
        if movements:
            decimals = system_of(rating_list).decimals
            movements.sort(key=lambda it: -(it.after or 0))
            yield ListOutcome(rating_list, decimals, is_updating(rating_list.id), movements)


def gives_awards(state: EventState) -> bool:
    """Titles in chess, and certificates at a rating tournament. Closing a McMahon charges nobody a fee."""
    return state.rules is not None or (state.tournament.sport is Sport.CHESS and not state.is_lesson)


# An event's standings, whether it was run here, imported or sent through the API.


_MOST_GAMES, _MOST_PLAYERS = 20_000, 2_000


def event_report(event: EventRow) -> StandingsReport | None:
    """None for an event with nobody in it, and for a run of games that is no tournament. It may refuse.

    A disputed result does not count until an organiser has chosen.
    """
    if event.is_loose or event.games.all()[_MOST_GAMES:].exists():
        return None
    record = event_record(event.id)
    if not 0 < len(record.players) <= _MOST_PLAYERS:
        return None
    rulebook = rulebook_on(None, event.first_day or date.max)
    tournament, disputes = Tournament.of(record, event.id), disputes_in([event.id])
    games = (game._replace(result=Result.UNFINISHED) if game.id in disputes else game for game in tournament.games)
    report = standings_report(replace(tournament, games=tuple(games)), rules=rulebook.settings if rulebook else None)
    if disputed := [game for game in tournament.games if game.id in disputes]:
        notes = Reason("book.being_checked", tables=tables_named(disputed)), *report.standings.notes
        return replace(report, standings=replace(report.standings, notes=notes))
    return report


def check_placing(event: EventId) -> None:
    """Refuses a system, a bar or tie-breaks by which nobody could be placed."""
    tournament = Tournament.of(event_record(event), event)
    if tournament.system not in IN_RECORD_BOOK:
        raise Refusal(
            Reason("tournament.not_in_book", system=str(tournament.system), systems=tuple(map(str, IN_RECORD_BOOK)))
        )
    check_bar(tournament.setup.scoring)
    criteria(replace(tournament, games=()), None, None)
