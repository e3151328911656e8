"""Setting an event up to be run, and what the hall may see of it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Literal, NamedTuple, TypedDict, Unpack

from django.db.models import Max, Q

from rankbook.club.book.club import the_club
from rankbook.club.book.events import EntryDetails, create_event, edit_event, enter, enter_all, pair_here
from rankbook.club.book.fields import revise
from rankbook.club.book.lists import rulebook_on
from rankbook.club.book.models import EventRow, RatingList
from rankbook.club.book.operation import Actor, find, operation
from rankbook.club.events.cups import check_cup_rules
from rankbook.club.events.entries import reseed
from rankbook.club.events.models import ManagedEvent, new_key
from rankbook.club.events.sections import SectionEdit, follow_limits, novices_section, set_sections
from rankbook.club.events.state import EventState, running, state_of
from rankbook.club.events.teams import check_team_rules
from rankbook.club.federations.ratings import fide_scale
from rankbook.formats.go.clocks import Clock
from rankbook.model.events import Section, Setup, Sport, System
from rankbook.model.games import EventId
from rankbook.model.reasons import Reason, Refusal
from rankbook.rules.sca.settings import ScaSettings
from rankbook.tournament.pairing.checks import check_bar
from rankbook.tournament.standings.criteria import criteria
from rankbook.tournament.systems import IN_RECORD_BOOK, Setting, system_of


class PlanCheck(NamedTuple):
    good: bool
    reason: Reason


class Plan(TypedDict, total=False):
    """What an organiser decides of an event that is run here."""

    sport: str
    start: date | None
    end: date | None
    place: str
    size: int | None
    komi: float | None
    time_control: str
    setup: Setup


class HallChanges(TypedDict, total=False):
    announcement: str
    full_names: bool
    signing_up: bool
    sign_up_asks: list[str]
    address: str


def plan_event(
    actor: Actor,
    name: str,
    *,
    sections: Sequence[Section | str] = (),
    novices_apart: bool = False,
    schools_apart: bool = False,
    **plan: Unpack[Plan],
) -> ManagedEvent:
    """A section given by its name has the limits that the name says."""
    with operation(actor):
        rating_class = _egf_class(plan.get("time_control", "")) if plan.get("sport") == Sport.GO else ""
        if "setup" in plan:
            plan["setup"] = _with_seeding(Setup(), plan["setup"], plan.get("time_control", ""))
        event = create_event(actor, name, rating_class=rating_class, **plan)
        day = ManagedEvent.objects.create(event=event, novices_apart=novices_apart, schools_apart=schools_apart)
        _check(state_of(day.pk))
        if sections:
            drawn = (Section.from_name(it) if isinstance(it, str) else it for it in sections)
            set_sections(actor, day.pk, [SectionEdit(section) for section in drawn])
        return day


def take_over(actor: Actor, event: EventId) -> None:
    """Goes on with an event that was begun elsewhere and imported."""
    with operation(actor) as op:
        if ManagedEvent.objects.get_or_create(event=(row := find(EventRow, event)))[1]:
            pair_here(row)
            _check_kind(state := state_of(event))
            if (tournament := state.tournament).system not in IN_RECORD_BOOK:
                offered = tuple(map(str, IN_RECORD_BOOK))
                raise Refusal(Reason("tournament.not_in_book", system=str(tournament.system), systems=offered))
            if state.teams and state.teams.system != tournament.setup.system:
                edit_event(actor, event, setup=replace(tournament.setup, system=state.teams.system))
            entries = tournament.entries.items()
            enter_all(actor, event, {player: EntryDetails(rank=it.rank, rating=it.rating) for player, it in entries})
            op.log(Reason("day.audit_taken_over", event=event), event)


def replan_event(
    actor: Actor,
    event: EventId,
    *,
    novices_apart: bool | None = None,
    schools_apart: bool | None = None,
    **plan: Unpack[Plan],
) -> list[Reason]:
    """What is not given stays. Returns what came of it for the sections.

    Those who were away for the last round stay away for any that are added. The EGF class follows the clock, unless
    somebody has set another.
    """
    with running(actor, event) as (op, before):
        was = before.tournament.event
        if (rounds := plan.get("setup", was.setup).rounds) and rounds < before.released:
            raise Refusal(Reason("day.rounds_played", count=before.released))
        clock, rating_class = plan.get("time_control", was.time_control), was.rating_class
        if before.tournament.sport is Sport.GO and clock != was.time_control:
            rating_class = _egf_class(clock) if rating_class in ("", _egf_class(was.time_control)) else rating_class
        plan["setup"] = _with_seeding(was.setup, plan.get("setup", was.setup), clock)
        if was.setup.baku and not plan["setup"].baku:
            plan["setup"] = replace(plan["setup"], acceleration=())
        edit_event(actor, event, rating_class=rating_class, **plan)
        notes = reseed(actor, event, was.entries) if plan["setup"].seeded_by != was.setup.seeded_by else []
        day, switches = find(ManagedEvent, event), {"novices_apart": novices_apart, "schools_apart": schools_apart}
        if changed := revise(day, {name: on for name, on in switches.items() if on is not None}).after:
            day.save()
            op.log(Reason("entries.audit_settings", event=event), event)
        _check(after := state_of(event))
        check_rounds_stand(before, after)
        for player, entry in after.tournament.entries.items():
            if after.planned > before.planned and before.planned in entry.absent:
                enter(actor, event, player, absent=entry.absent.union(range(before.planned, after.planned + 1)))
        if "novices_apart" not in changed:
            return notes
        if after.released:
            raise Refusal(Reason("sections.novices_fixed"))
        day.event.section_rows.filter(name=novices_section(before) or "").delete()
        return notes + follow_limits(actor, before)


def check_rounds_stand(before: EventState, after: EventState) -> None:
    """After a change to the settings, or its undo: what the rounds that are out were paired by stays."""
    check_cup_rules(before, after)
    check_team_rules(before, after)
    if _virtual_points(before) != _virtual_points(after):
        raise Refusal(Reason("day.acceleration_fixed"))
    if before.released and before.is_lesson and not after.is_lesson:
        raise Refusal(Reason("lesson.stays"))


def _virtual_points(state: EventState) -> set[tuple[int, float]]:
    """Those of the rounds that have been paired."""
    boosts = state.to_pair.setup.acceleration
    return {(n, it.points) for it in boosts for n in range(it.first_round, min(it.last_round, state.released) + 1)}


def _with_seeding(was: Setup, setup: Setup, clock: str) -> Setup:
    """An event that becomes FIDE-rated is seeded by FIDE's rating for its clock, unless it is told otherwise."""
    is_new = setup.fide_rated and not (was.fide_rated or setup.seeded_by)
    return replace(setup, seeded_by=fide_scale(clock)) if is_new else setup


def edit_hall(actor: Actor, event: EventId, **changes: Unpack[HallChanges]) -> None:
    """An announcement's words are not logged."""
    _change_hall(actor, event, changes)


def _change_hall(actor: Actor, event: EventId, changes: Mapping[str, object]) -> None:
    with operation(actor) as op:
        day = find(ManagedEvent, event)
        if revise(day, changes).after:
            day.save()
            op.log(Reason("day.audit_hall", event=event), event)


def renew_key(actor: Actor, event: EventId, key: Literal["hall_key", "volunteer_key", "sign_up_key"]) -> None:
    """The old link stops working."""
    _change_hall(actor, event, {key: new_key()})


def under_way() -> list[EventRow]:
    """Those that are run here and not finished, the earliest first. Each has `round`, the latest that is out."""
    paired = Q(games__void=False, games__black__isnull=False)
    past_lessons = Q(lesson__isnull=False, last_day__lt=the_club().today())
    events = EventRow.objects.filter(day__isnull=False, finished=False).exclude(past_lessons)
    return list(events.annotate(round=Max("games__round", filter=paired)).order_by("first_day", "id"))


def hall_addresses() -> list[str]:
    """Where phones were let in for the events that still run."""
    return list(
        ManagedEvent.objects.filter(event__closed=False)
        .exclude(address="")
        .order_by("pk")
        .values_list("address", flat=True)
    )


def findings(sport: str, system: System, day: date, time_control: str, rounds: int, players: int) -> list[PlanCheck]:
    """What the club's rules make of such an event: whether it is rated, and can give norms or certificates."""
    found = []
    if system_of(system).in_rank_groups and rulebook_on(None, day) is None:
        found.append(PlanCheck(False, Reason("day.no_certificates")))
    for rating_list in RatingList.objects.filter(sport__in=(sport, "")):
        if (rulebook := rulebook_on(rating_list.id, day)) and isinstance(rulebook.settings, ScaSettings):
            said = _by_academy_rules(rulebook.settings, rating_list.name, time_control, rounds, players)
            found += said[:1] if system is System.LESSON else said
    if system is System.LESSON:
        return found
    if sport == Sport.CHESS and not found:
        found.append(PlanCheck(False, Reason("day.no_norm_list")))
    if sport == Sport.GO and not system_of(system).in_rank_groups and (clock := Clock.parse(time_control)):
        minutes, name = clock.adjusted_minutes, clock.egf_class()
        why = Reason("entries.egf_class", name=name, minutes=minutes) if name else None
        found.append(PlanCheck(bool(name), why or Reason("entries.egf_too_fast", minutes=minutes)))
    return found


def findings_of(state: EventState) -> list[PlanCheck]:
    tournament = state.tournament
    day, clock = tournament.first_day or date.max, tournament.event.time_control
    return findings(tournament.sport, tournament.system, day, clock, state.planned, len(tournament.entries))


def _egf_class(time_control: str) -> str:
    return clock.egf_class() if (clock := Clock.parse(time_control)) else ""


def _by_academy_rules(rules: ScaSettings, name: str, time_control: str, rounds: int, players: int) -> list[PlanCheck]:
    time, norms = rules.rated_time, rules.norms
    minutes = time.total_minutes(time_control)
    is_rated = time.why_unrated(time_control) is None
    if minutes is None:
        why = Reason("day.clock_unknown_rated" if is_rated else "day.clock_unknown_unrated", list=name)
    else:
        key = "day.clock_rated" if is_rated else "day.clock_unrated"
        why = Reason(key, list=name, clock=time_control, minutes=minutes, moves=time.moves, least=time.least_minutes)
    if not (is_rated and rules.titles):
        return [PlanCheck(is_rated, why)]
    if not players:
        on_norms = PlanCheck(False, Reason("day.norms_need", least=norms.participants))
    elif rounds < norms.games:
        on_norms = PlanCheck(False, Reason("day.norms_few_rounds", least=norms.games))
    elif players < norms.participants:
        on_norms = PlanCheck(False, Reason("day.norms_few_players", least=norms.participants, count=players))
    else:
        on_norms = PlanCheck(True, Reason("day.norms_possible", least=norms.participants, players=players))
    return [PlanCheck(True, why), on_norms]


def _check_kind(state: EventState) -> None:
    if state.has_teams and system_of(state.tournament).takes(Setting.BRACKET):
        raise Refusal(Reason("squads.no_knockout"))
    if state.released and not state.has_teams and state.tournament.system is System.SCHEVENINGEN:
        raise Refusal(Reason("teams.scheveningen_needs_two"))


def _check(state: EventState) -> None:
    rules, scoring = state.rules, state.tournament.setup.scoring
    if rules and rules.more_games == "refuse" and state.planned > rules.games:
        raise Refusal(Reason("day.too_many_rounds", most=rules.games))
    _check_kind(state)
    if state.tournament.setup.baku and not system_of(state.tournament).takes(Setting.ACCELERATION):
        raise Refusal(Reason("day.acceleration_needs_swiss"))
    check_bar(scoring)
    criteria(replace(state.tournament, games=()), None, None)
