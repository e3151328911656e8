"""Entering people who are written down, and may or may not be the club's: a pasted list, a sheet, or sign-ups."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date

from rankbook.club.book.events import check_open
from rankbook.club.book.importing.applying import Imported, apply_plan
from rankbook.club.book.importing.plan import Choices, ImportPlan, plan_import
from rankbook.club.book.importing.summary import who_was_who
from rankbook.club.book.lists import rulebook_on
from rankbook.club.book.matching.matcher import Answers, Ground, PlayerMatch, match_players
from rankbook.club.book.models import PlayerRow, RatingList, School
from rankbook.club.book.operation import Actor, operation, read_ahead
from rankbook.club.book.terms import column
from rankbook.club.events import sign_ups
from rankbook.club.events.entries import add_entries
from rankbook.club.events.pasted import Hints
from rankbook.club.events.state import EventState, running, state_of
from rankbook.club.events.strengths import Strength, strengths
from rankbook.model.bulk import in_bulk
from rankbook.model.events import Sport
from rankbook.model.games import EventId
from rankbook.model.players import Player, PlayerId
from rankbook.model.reasons import Reason, Refusal, some
from rankbook.model.record import Record
from rankbook.rules.sca.settings import ScaSettings
from rankbook.tournament.pairing.checks import MOST_PLAYERS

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
        rows = {row.id: row for row in state.day.sign_ups.filter(id__in=chosen)}
        lines = {id: row.value() for id, row in rows.items()}
        entered, notes = _enter(actor, event, lines, [_SIGN_UP_LINK], answers or {}, guests)
        for id, player in entered.items():
            sign_ups.settle(actor, rows[id], player)
        sign_ups.decline(actor, event, rows.keys() - entered.keys())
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

    def prepare() -> tuple[Choices, ImportPlan, dict[PlayerId, Strength]]:
        check_open((state := state_of(event)).day.event)
        sport, asked = state.tournament.sport, answers is not None
        choices = Choices(answers or {}, sport=sport, guests=guests, asked=asked, entering=event)
        plan = plan_import(record, files, choices)
        as_they_are = {match.player for match in plan.players.values()} - plan.added_details.keys()
        return choices, plan, strengths(state, PlayerRow.objects.filter(id__in=as_they_are, merged_into=None))

    prepared = read_ahead(prepare)
    with in_bulk(), operation(actor) as op:
        op.defer_replay = True
        choices, plan, usual = prepared(op)
        done = apply_plan(op, record, files, choices, plan)
        entered = {n: player for n, player in done.players.items() if plan.players[n].ground is not Ground.ERASED}
        said = {entered[number]: line for number, line in lines.items() if number in entered}
        notes = add_entries(actor, event, said, usual)
    return entered, [*notes, *who_was_who(plan), *_unused(state_of(event), done, said)]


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
