"""Setting an event up to be run, and what the hall may see of it."""

from dataclasses import replace
from datetime import date
from typing import Any, Literal, NamedTuple

from rankbook.club.book.events import create_event, edit_event, enter
from rankbook.club.book.fields import revise
from rankbook.club.book.lists import rulebook_on
from rankbook.club.book.models import EventRow, RatingList
from rankbook.club.book.operation import Actor, find, operation
from rankbook.club.book.sections import add_sections
from rankbook.club.events.entries import section_for
from rankbook.club.events.models import ManagedEvent, new_key
from rankbook.club.events.state import EventState, running, state_of
from rankbook.model.events import Sport, System
from rankbook.model.games import EventId
from rankbook.model.reasons import Reason, Refusal
from rankbook.rules.sca.settings import ScaSettings
from rankbook.tournament.pairing.readiness import check_bar
from rankbook.tournament.standings.criteria import criteria


class Finding(NamedTuple):
    good: bool
    reason: Reason


def create_day(
    actor: Actor, name: str, *, novices_apart: bool = False, schools_apart: bool = False, **details: Any
) -> ManagedEvent:
    """`details` are those of `create_event`."""
    with operation(actor):
        sections = details.pop("sections", ())
        event = create_event(actor, name, **details)
        add_sections(event, sections)
        day = ManagedEvent.objects.create(event=event, novices_apart=novices_apart, schools_apart=schools_apart)
        _check(state_of(day.pk))
        return day


def take_over(actor: Actor, event: EventId) -> None:
    """Goes on with an event that was begun elsewhere and imported."""
    with operation(actor) as op:
        if ManagedEvent.objects.get_or_create(event=find(EventRow, event))[1]:
            tournament = state_of(event).tournament
            for player, entry in tournament.entries.items():
                enter(actor, event, player, rank=entry.rank, rating=entry.rating)
            op.log(Reason("day.audit_taken_over", event=event), event)


def edit_day(
    actor: Actor, event: EventId, *, novices_apart: bool = False, schools_apart: bool = False, **details: Any
) -> None:
    """New sections are filled afresh. Those who were away for the last round stay away for any that are added."""
    with running(actor, event) as (_, before):
        if (rounds := details["setup"].rounds) and rounds < before.released:
            raise Refusal(Reason("day.rounds_played", count=before.released))
        named = before.day.event.sections
        if "sections" in details:
            before.day.event.section_rows.all().delete()
            add_sections(before.day.event, details.pop("sections"))
        edit_event(actor, event, **details)
        ManagedEvent.objects.filter(pk=event).update(novices_apart=novices_apart, schools_apart=schools_apart)
        _check(after := state_of(event))
        divided_anew = (named, before.day.novices_apart) != (
            after.day.event.sections,
            novices_apart,
        )
        if divided_anew and after.released:
            raise Refusal(Reason("day.sections_fixed"))
        for player, entry in after.tournament.entries.items():
            if divided_anew:
                enter(actor, event, player, section=section_for(after, after.tournament.players[player], entry))
            if after.planned > before.planned and before.planned in entry.absent:
                enter(actor, event, player, absent=entry.absent.union(range(before.planned, after.planned + 1)))


def edit_hall(actor: Actor, event: EventId, **changes: Any) -> None:
    """Any of `announcement`, `full_names`, `signing_up` and `address`. An announcement's words are not logged."""
    with operation(actor) as op:
        day = find(ManagedEvent, event)
        if revise(day, changes).after:
            day.save()
            op.log(Reason("day.audit_hall", event=event), event)


def renew_key(actor: Actor, event: EventId, key: Literal["hall_key", "volunteer_key", "sign_up_key"]) -> None:
    """The old link stops working."""
    edit_hall(actor, event, **{key: new_key()})


def hall_addresses() -> list[str]:
    """Where phones were let in for the events that still run."""
    return list(
        ManagedEvent.objects.filter(closed=False).exclude(address="").order_by("pk").values_list("address", flat=True)
    )


def findings(sport: str, system: System, day: date, time_control: str, rounds: int, players: int) -> list[Finding]:
    """What the club's rules make of such an event: whether it is rated, and can give norms or certificates."""
    found = []
    if system is System.GROUPS and rulebook_on(None, day) is None:
        found.append(Finding(False, Reason("day.no_certificates")))
    for rating_list in RatingList.objects.filter(sport__in=(sport, "")):
        if (rulebook := rulebook_on(rating_list.id, day)) and isinstance(rulebook.settings, ScaSettings):
            found += _by_academy_rules(rulebook.settings, rating_list.name, time_control, rounds, players)
    if sport == Sport.CHESS and not found:
        found.append(Finding(False, Reason("day.no_norm_list")))
    return found


def findings_of(progress: EventState) -> list[Finding]:
    tournament = progress.tournament
    day, clock = tournament.first_day or date.max, tournament.event.time_control
    return findings(tournament.sport, tournament.system, day, clock, progress.planned, len(tournament.entries))


def _by_academy_rules(rules: ScaSettings, name: str, time_control: str, rounds: int, players: int) -> list[Finding]:
    time, norms = rules.rated_time, rules.norms
    minutes = time.total_minutes(time_control)
    is_rated = time.why_unrated(time_control) is None
    if minutes is None:
        why = Reason("day.clock_unknown_rated" if is_rated else "day.clock_unknown_unrated", list=name)
    else:
        key = "day.clock_rated" if is_rated else "day.clock_unrated"
        why = Reason(key, list=name, clock=time_control, minutes=minutes, moves=time.moves, least=time.least_minutes)
    if not (is_rated and rules.titles):
        return [Finding(is_rated, why)]
    if not players:
        on_norms = Finding(False, Reason("day.norms_need", least=norms.participants))
    elif rounds < norms.games:
        on_norms = Finding(False, Reason("day.norms_few_rounds", least=norms.games))
    elif players < norms.participants:
        on_norms = Finding(False, Reason("day.norms_few_players", least=norms.participants, count=players))
    else:
        on_norms = Finding(True, Reason("day.norms_possible", least=norms.participants, players=players))
    return [Finding(True, why), on_norms]


def _check(progress: EventState) -> None:
    rules, scoring = progress.rules, progress.tournament.setup.scoring
    if rules and rules.more_games == "refuse" and progress.planned > rules.games:
        raise Refusal(Reason("day.too_many_rounds", most=rules.games))
    check_bar(scoring)
    criteria(replace(progress.tournament, games=()), None, None)
