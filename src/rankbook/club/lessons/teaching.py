"""Running a lesson. Each pairing of those who are free is one round of the event."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import date

from rankbook.club.book.events import close_event, enter, remove_entry
from rankbook.club.book.games import void_game
from rankbook.club.book.models import GameRow, School
from rankbook.club.book.operation import Actor, operation
from rankbook.club.book.players import find_player
from rankbook.club.events.drafts import check_undisputed
from rankbook.club.events.entries import add_entries
from rankbook.club.events.models import PairedGame
from rankbook.club.events.pairings import PairingView, released_pairings
from rankbook.club.events.planning import plan_event
from rankbook.club.events.results import ReportedResult, report_result
from rankbook.club.events.rounds import pair_and_release
from rankbook.club.events.state import EventState, running, state_of
from rankbook.club.lessons.classes import TaughtClass
from rankbook.club.lessons.models import LessonClass, LessonRow
from rankbook.model.events import Setup, Sport, System
from rankbook.model.games import EventId, Game
from rankbook.model.players import NOBODY, PlayerId, name_key
from rankbook.model.reasons import Reason, Refusal, some
from rankbook.tournament.systems import system_of

# A lesson's tables, whose games belong to many rounds at once.


def lesson_pairings(state: EventState) -> tuple[list[PairingView], list[PairingView]]:
    """What is at the tables now, by table, and the games before those, the latest first."""
    reasons = dict(PairedGame.objects.filter(game__event=state.id).values_list("game", "pairing__reason"))
    now, earlier, tables = list[PairingView](), list[PairingView](), set[int | None]()
    games = [game for game in state.tournament.games if game.black != NOBODY]
    for game in sorted(games, key=lambda game: game.round or 0, reverse=True):
        why = reasons.get(game.id or 0)
        pairing = PairingView(game.white, reason=why and Reason.from_json(why)).as_played([game])
        (now if game.table not in tables or game in state.unsettled else earlier).append(pairing)
        tables.add(game.table)
    return sorted(now, key=lambda it: it.table or 0), earlier


def current_pairings(state: EventState) -> list[PairingView]:
    """What the hall is shown: a lesson's games that are going on, or any other event's latest round."""
    if state.is_lesson:
        return [it for it in lesson_pairings(state)[0] if not it.is_decided]
    return released_pairings(state, state.released)


# Running a lesson. Each pairing of those who are free is one round of the event.


def start_lesson(
    actor: Actor,
    taught: TaughtClass,
    name: str,
    came: Collection[PlayerId],
    *,
    sport: Sport,
    size: int | None = None,
    time_control: str = "",
) -> EventId:
    """Today's, with its first games. Asked twice, it starts once.

    It has the handicaps and komi of the class's last lesson, and ends any earlier one that has all its results.
    """
    with operation(actor) as op:
        today = op.club.today()
        if begun := taught.lessons().filter(first_day=today, closed=False).first():
            return begun.id
        if not came:
            raise Refusal(Reason("lesson.nobody_came"))
        rows, school = list(taught.rows()), School.objects.filter(key=name_key(taught.school)).first()
        if (taught.name and not rows) or (taught.school and not school):
            raise Refusal(Reason("lesson.no_such_class", name=str(taught)))
        for earlier in taught.lessons().filter(closed=False, first_day__lt=today):
            if not state_of(earlier.id).unsettled:
                end_lesson(actor, earlier.id)
        last = taught.lessons().filter(sport=sport).first()
        setup = Setup(System.LESSON, handicap=system_of(System.LESSON).usual_handicap)
        setup = replace(last.setup, system=System.LESSON) if last else setup
        event: EventId = plan_event(
            actor,
            name,
            sport=sport,
            start=today,
            end=today,
            size=size if sport is Sport.GO else None,
            komi=last.komi if last else None,
            time_control=time_control,
            setup=replace(setup, apart=()),
        ).pk
        lesson = LessonRow.objects.create(event_id=event, school_row=school)
        LessonClass.objects.bulk_create(LessonClass(lesson=lesson, class_row=row) for row in rows)
        set_attendance(actor, event, came)
        return event


def lesson_of(event: EventId) -> LessonRow:
    """One that a program or a file began belongs to no class."""
    return LessonRow.objects.filter(pk=event).first() or LessonRow(event_id=event)


def set_attendance(actor: Actor, event: EventId, came: Iterable[PlayerId], left: Iterable[PlayerId] = ()) -> None:
    """Whoever has `left` is paired no more. If they have no game, they did not come."""
    with running(actor, event) as (_, state):
        tournament, here = state.tournament, [find_player(player).id for player in came]
        if new := [player for player in here if player not in tournament.entries]:
            add_entries(actor, event, dict.fromkeys(new))
        for player in tournament.entries.keys() & here:
            enter(actor, event, player, confirmed=True)
        for player in tournament.entries.keys() & left:
            enter(actor, event, player, confirmed=False)
        _tidy_entries(actor, event)
        _go_on(actor, event)


def waiting(state: EventState) -> list[PlayerId]:
    """Those who are there and have no game."""
    busy = {player for game in state.tournament.missing_results() for player in game.players}
    return [player for player in state.present if player not in busy]


def take_result(actor: Actor, event: EventId, report: ReportedResult, *, decides: bool) -> None:
    """As `report_result`, and the two are paired again."""
    with operation(actor):
        was_open = {game.id for game in state_of(event).tournament.missing_results()}
        report_result(actor, event, report, decides=decides)
        if report.game in was_open - {game.id for game in state_of(event).tournament.missing_results()}:
            _go_on(actor, event)


def cancel_later_games(actor: Actor, cleared: GameRow) -> None:
    """Those that its two players began after it, unless they have a result."""
    others = _other_games(state_of(cleared.event_id), cleared)
    _cancel(actor, [game for game in others if (game.round or 0) > (cleared.round or 0)])
    _tidy_entries(actor, cleared.event_id)


def check_free(restored: GameRow) -> None:
    """A cancelled game cannot go on while one of its players has another."""
    state = state_of(restored.event_id)
    busy = {player for game in _other_games(state, restored) for player in game.players}
    if names := [state.tournament.name(player) for player in restored.value().players if player in busy]:
        raise Refusal(Reason("lesson.still_playing", names=some(names)))


def _other_games(state: EventState, game: GameRow) -> list[Game]:
    two = {game.white_id, game.black_id}
    return [it for it in state.tournament.missing_results() if it.id != game.id and two.intersection(it.players)]


def pair_waiting(actor: Actor, event: EventId, round: int) -> None:
    """`round` is the coming one as the teacher saw it, so that asking twice pairs once."""
    with running(actor, event) as (_, state):
        if round == state.coming:
            pair_and_release(actor, event, round)


def cancel_game(actor: Actor, event: EventId, game: int) -> None:
    """One that has no result. Its two players wait, since pairing them at once would give the same game."""
    with running(actor, event) as (_, state):
        if not (games := [it for it in state.tournament.missing_results() if it.id == game]):
            raise Refusal(Reason("lesson.not_playing"))
        _cancel(actor, games)
        _tidy_entries(actor, event)


def set_paused(actor: Actor, event: EventId, *, paused: bool) -> None:
    with running(actor, event) as (op, _):
        if (lesson := lesson_of(event)).paused != paused:
            lesson.paused = paused
            lesson.save()
            op.log(Reason("lesson.audit_paused" if paused else "lesson.audit_resumed", event=event), event)
            _go_on(actor, event)


def end_lesson(actor: Actor, event: EventId) -> None:
    """Games that have no result are struck out. A lesson with no game still keeps its attendance."""
    with operation(actor) as op:
        if not (state := state_of(event)).managed.closed:
            check_undisputed(state)
            _cancel(actor, state.tournament.missing_results())
            _tidy_entries(actor, event)
            close_event(op, event)
            op.log(Reason("day.audit_closed", event=event), event)


def pairs_at_once(state: EventState, lesson: LessonRow, today: date) -> bool:
    """A result that is entered on a later day starts no game."""
    return not lesson.paused and state.managed.event.last_day == today


def _go_on(actor: Actor, event: EventId) -> None:
    with running(actor, event) as (op, state):
        if pairs_at_once(state, lesson_of(event), op.club.today()) and len(waiting(state)) > 1:
            with suppress(Refusal):  # they have just met, are kept apart, or a result is disputed
                pair_and_release(actor, event, state.coming)


def _cancel(actor: Actor, games: Iterable[Game]) -> None:
    for game in games:
        void_game(actor, game.id or 0)


def _tidy_entries(actor: Actor, event: EventId) -> None:
    """Forgets those who never came. A round that was cancelled is paired again, with any who were late for it."""
    state = state_of(event)
    for player, entry in state.tournament.entries.items():
        if not entry.confirmed and not state.tournament.cards[player]:
            remove_entry(actor, event, player)
        elif later := {round for round in entry.absent if round >= state.coming}:
            enter(actor, event, player, absent=entry.absent - later)
