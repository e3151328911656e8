"""Entering people who are written down, and may or may not be the club's: a pasted list, a sheet, or sign-ups."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date
from enum import StrEnum
from typing import TypedDict, Unpack

from rankbook.club.book.events import check_open
from rankbook.club.book.fields import revise
from rankbook.club.book.households import add_guardian
from rankbook.club.book.importing.applying import Imported, apply_plan, who_was_who
from rankbook.club.book.importing.plan import Choices, ImportPlan, plan_import
from rankbook.club.book.lists import rulebook_on
from rankbook.club.book.matching.matcher import Answers, Ground, MatchVerdict, PlayerMatch, match_players
from rankbook.club.book.models import PlayerRow, RatingList, School
from rankbook.club.book.operation import Actor, find, operation, read_ahead
from rankbook.club.book.terms import column
from rankbook.club.events.entries import Strength, add_entries, strengths
from rankbook.club.events.models import ManagedEvent, SignUp
from rankbook.club.events.pasted import Hints
from rankbook.club.events.state import EventState, running, state_of
from rankbook.club.publishing.site import set_unlisted
from rankbook.model.events import Sport
from rankbook.model.games import EventId, in_bulk
from rankbook.model.players import Player, PlayerId, name_key
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, Refusal, some
from rankbook.model.record import Record
from rankbook.rules.sca.settings import ScaSettings
from rankbook.tournament.pairing.checks import MOST_PLAYERS

# Families ask to play through a link, and an organiser approves.


MOST_WAITING = 500
_FAMILY = Actor("sign-up link")


class Question(StrEnum):
    """What an organiser may ask, besides the name, the strength and the school."""

    GUARDIAN = "guardian"
    BORN = "born"
    CERTIFICATE = "certificate"
    FEDERATION = "federation"
    CONSENT = "consent"


class SignUpAnswers(TypedDict, total=False):
    rank: Rank | None
    rating: float | None
    school: str
    born: str
    certificate: Rank | None
    egf_pin: str
    aga_id: str
    fide_id: str
    guardian_name: str
    guardian_phone: str
    guardian_email: str
    may_be_named: bool | None


def questions(state: EventState) -> set[Question]:
    """Those chosen, and the year of birth wherever a section has an age limit."""
    by_age = any(section.under_age for section in state.tournament.event.sections)
    return {it for it in Question if it in state.managed.sign_up_asks or (by_age and it is Question.BORN)}


def sign_up(event: EventId, name: str, **answers: Unpack[SignUpAnswers]) -> None:
    """The same request again is kept once."""
    with operation(_FAMILY):
        day = find(ManagedEvent, event)
        if day.closed or not day.signing_up:
            raise Refusal(Reason("day.sign_up_closed"))
        revise(row := SignUp(day=day), {"name": name, **answers})
        waiting = list(day.sign_ups.all())
        if len(waiting) >= MOST_WAITING:
            raise Refusal(Reason("day.sign_up_full"))
        if _request(row) not in map(_request, waiting):
            row.save()


def settle(actor: Actor, row: SignUp, player: PlayerId) -> None:
    """Ends an approved sign-up. Its guardian joins the household, and a wish not to be named is kept.

    A yes puts nobody back on the public pages whom the club has taken off them.
    """
    with operation(actor):
        if row.guardian_name:
            add_guardian(actor, player, name=row.guardian_name, phone=row.guardian_phone, email=row.guardian_email)
        if row.may_be_named is False:
            set_unlisted(actor, player, True)
        row.delete()


def decline(actor: Actor, event: EventId, sign_ups: Collection[int]) -> None:
    with operation(actor) as op:
        if count := SignUp.objects.filter(day=event, id__in=sign_ups).delete()[0]:
            op.log(Reason("day.audit_declined", event=event, count=count), event)


def _request(row: SignUp) -> tuple[object, ...]:
    answers = (getattr(row, name) for name in SignUpAnswers.__annotations__)
    return name_key(row.name), *(name_key(answer) if isinstance(answer, str) else answer for answer in answers)


# Entering people who are written down, and may or may not be the club's: a pasted list, a sheet, or sign-ups.


_SIGN_UP_LINK = "sign-up link"
_OF_THE_ENTRY = {"school", "rank", "rating", "certificate", "figures_for"}
"""What a list may rightly say otherwise than the club's record, or has a note of its own for."""


def hints_for(state: EventState, today: date) -> Hints:
    rulebooks = (rulebook_on(id, today) for id in RatingList.objects.values_list("id", flat=True))
    settings = [it.settings for it in rulebooks if it and isinstance(it.settings, ScaSettings)]
    return Hints(
        sport=state.tournament.sport,
        schools=list(School.objects.values_list("name", flat=True)),
        sections=[section.name for section in state.tournament.event.sections],
        levels=[level for it in settings for level in it.starting.levels],
        year=today.year,
    )


def review(state: EventState, lines: Mapping[int, Player]) -> dict[int, PlayerMatch]:
    """What `add_list` and `approve` would make of these lines, before any answer."""
    _check_size(lines)
    return match_players(lines, sport=state.tournament.sport, only_a_list=True)


def add_list(
    actor: Actor,
    event: EventId,
    record: Record,
    files: Sequence[str],
    answers: Answers | None = None,
    *,
    guests: bool = False,
) -> list[Reason]:
    """Enters everybody in a record, and adds to the club those whom it does not have. Returns what was done.

    `answers` are a teacher's to the questions of `review`, or None where there is nobody to ask. Games are left out.
    """
    return _enter(actor, event, record.players, files, answers, guests)[1]


def approve(
    actor: Actor, event: EventId, chosen: Collection[int], answers: Answers | None = None, *, guests: bool = False
) -> list[Reason]:
    """`answers` are by sign-up. One that is left out is declined. Returns what was done."""
    with running(actor, event) as (_, state):
        rows = {row.id: row for row in state.managed.sign_ups.filter(id__in=chosen)}
        lines = {id: row.value() for id, row in rows.items()}
        entered, notes = _enter(actor, event, lines, [_SIGN_UP_LINK], answers or {}, guests)
        for id, player in entered.items():
            settle(actor, rows[id], player)
        decline(actor, event, rows.keys() - entered.keys())
        return notes


def _enter(
    actor: Actor,
    event: EventId,
    lines: Mapping[int, Player],
    files: Sequence[str],
    answers: Answers | None,
    guests: bool,
) -> tuple[dict[int, PlayerId], list[Reason]]:
    _check_size(lines)
    record = Record(dict(lines), has_players_sheet=True)

    def prepare() -> tuple[Choices, ImportPlan, dict[PlayerId, Strength], set[int]]:
        check_open((state := state_of(event)).managed.event)
        sport, asked = state.tournament.sport, answers is not None
        choices = Choices(answers or {}, sport=sport, guests=guests, asked=asked, entering=event)
        plan = plan_import(record, files, choices)
        as_they_are = {match.player for match in plan.players.values()} - plan.added_details.keys()
        usual = strengths(state, PlayerRow.objects.filter(id__in=as_they_are, merged_into=None))
        return choices, plan, usual, _new_at_their_rank(state, plan, lines)

    prepared = read_ahead(prepare)
    with in_bulk(), operation(actor) as op:
        op.defer_replay = True
        choices, plan, usual, ranked = prepared(op)
        done = apply_plan(op, record, files, choices, plan)
        entered = {n: player for n, player in done.players.items() if plan.players[n].ground is not Ground.ERASED}
        said = {entered[number]: line for number, line in lines.items() if number in entered}
        usual |= {id: Strength() for n, id in entered.items() if n in ranked and said[id] is lines[n]}
        notes = add_entries(actor, event, said, usual)
    return entered, [*notes, *who_was_who(plan), *_unused(state_of(event), done, said)]


def _new_at_their_rank(state: EventState, plan: ImportPlan, lines: Mapping[int, Player]) -> set[int]:
    """The lines of newcomers with a rank and no certificate, about whom the book has nothing to add."""
    if state.tournament.sport is not Sport.GO or state.tournament.setup.seeded_by:
        return set()
    new = (number for number, match in plan.players.items() if match.verdict is MatchVerdict.NEW)
    return {number for number in new if lines[number].rank and not lines[number].certificate}


def _unused(state: EventState, done: Imported, said: Mapping[PlayerId, Player]) -> Iterator[Reason]:
    """Whatever a line says of one of the club's players that neither their entry nor their record has taken."""
    rows = PlayerRow.objects.in_bulk({match.player for match in done.plan.players.values()} & said.keys())
    is_go = state.tournament.sport is Sport.GO
    usual = strengths(state, rows.values()) if is_go and any(said[id].certificate for id in rows) else {}
    for id, row in rows.items():
        line, entry = said[id], state.tournament.entries[id]
        if line.rating and not is_go and round(line.rating) != round(entry.rating or 0):
            rated = round(entry.rating) if entry.rating else Reason("importing.blank")
            yield Reason("matching.rating_unused", name=row.name, written=round(line.rating), used=rated)
        if line.certificate and is_go and line.certificate != usual[id].held:
            held = usual[id].held or Reason("matching.none")
            yield Reason("matching.certificate_unused", name=row.name, written=line.certificate, held=held)
        if others := [name for name in done.plan.changed_details.get(id, ()) if name not in _OF_THE_ENTRY]:
            yield Reason("matching.details_unused", name=row.name, fields=tuple(map(column, others)))
    if ratings := [line.name for line in said.values() if is_go and line.rating and not line.rank]:
        yield Reason("matching.ratings_in_go", names=some(ratings))
    if ranks := [line.name for line in said.values() if not is_go and (line.rank or line.certificate)]:
        yield Reason("matching.ranks_in_chess", names=some(ranks))
    if done.plan.added_details:
        yield Reason("importing.details_added", count=len(done.plan.added_details))


def _check_size(lines: Collection[int]) -> None:
    if len(lines) > MOST_PLAYERS:
        raise Refusal(Reason("day.too_many_entries", most=MOST_PLAYERS))
