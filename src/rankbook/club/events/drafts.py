"""The coming round, while only the organisers can see it."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from rankbook.club.book.aliases import aliases
from rankbook.club.book.operation import Actor
from rankbook.club.book.records import counted_games
from rankbook.club.events.models import Round, new_key
from rankbook.club.events.pairing_process import pair_aside
from rankbook.club.events.seats import Seat, as_stored, seat_by_hand, seats_of, stored_seats
from rankbook.club.events.sections import check_placed
from rankbook.club.events.state import EventState, check_open, running, state_of
from rankbook.model.events import Pairing
from rankbook.model.games import EventId, Game
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.reasons import Figure, Reason, Refusal, sentences, some
from rankbook.tournament.draw import Draw
from rankbook.tournament.pairing import Breach, breaches
from rankbook.tournament.systems import system_of


def make_draft(actor: Actor, event: EventId, round: int, version: str = "", *, keep_changes: bool = True) -> None:
    """Pairs the round, in place of the draft of this version if there is one. Asked twice, it pairs once.

    Nobody waits for the pairing: the book is locked only to store it.
    """

    def is_wanted(progress: EventState) -> bool:
        return round == progress.coming and version == (progress.draft.version if progress.draft else "")

    if not is_wanted(before := state_of(event)):
        return
    check_open(before.day)
    check_undisputed(before)
    check_placed(before)
    earlier = stored_seats(before.draft) if before.draft and keep_changes else []
    kept = {seat.fixed: seat for seat in earlier if seat.by_hand and set(seat.players) <= set(before.present)}
    draw, by_the_rules = _draw(before, [*kept])
    by_players = {frozenset(fixed.sides): seat for fixed, seat in kept.items()}
    seats = [by_players.get(frozenset(seat.fixed.sides), seat)._replace(table=seat.table) for seat in seats_of(draw)]
    notes = [note.to_json() for note in draw.notes if note.key != "pairing.fixed_anyway"]
    known = before.draft.due if before.draft and not is_stale(before) else None
    due = known if kept else [seat.fixed.sides for seat in seats if by_the_rules]
    with running(actor, event) as (op, now):
        if is_wanted(now):
            store_draft(now, round, seats, notes=notes, basis=before.basis, due=due)
            op.log(Reason("day.audit_drafted", event=event, round=round), event)


def _draw(progress: EventState, fixed: list[Pairing]) -> tuple[Draw, bool]:
    """And whether the event's own system made it. Without a draft there would be nothing to change by hand."""
    tournament, round = progress.to_pair, progress.coming
    options = {"fixed": fixed, "rules": progress.rules, "acquainted": _acquainted(progress)}
    try:
        return pair_aside(tournament, round, **options), True
    except Refusal as refusal:
        if refusal.reason.key != system_of(tournament).no_pairing:
            raise
    draw = pair_aside(tournament.with_setup(system=system_of(tournament).fallback), round, **options)
    return replace(draw, notes=(Reason("day.no_dutch_pairing"), *draw.notes)), False


def change_seat(
    actor: Actor, event: EventId, version: str, index: int, white: PlayerId, black: PlayerId, **terms: Any
) -> list[Breach]:
    """Puts two players at a table, or one on a bye. Whom they displace takes their places. Returns what that breaks.

    `terms` are a `handicap` and a `komi` that override the proper ones.
    """
    warned = warnings(state_of(event))
    with running(actor, event) as (op, progress):
        draft = seen_draft(progress, version)
        seats = stored_seats(draft)
        chairs = [player for seat in seats for player in seat.fixed.sides]
        if white == black:
            raise Refusal(Reason("day.choose_two"))
        if index >= len(seats) or {white, black} - {*chairs} or seats[index].is_bye != (black == NOBODY):
            raise Refusal(Reason("day.draft_changed"))
        for chair, player in enumerate((white, black), 2 * index):
            if chairs[chair] != player:
                chairs[chairs.index(player)], chairs[chair] = chairs[chair], player
        for number, (seat, *two) in enumerate(zip(seats, chairs[::2], chairs[1::2], strict=True)):
            if seat.fixed.sides != tuple(two):
                seats[number] = seat_by_hand(progress, draft.number, seat.table, *two)._replace(by_hand=number == index)
        if terms:
            why = sentences(Reason("pairing.by_hand"), Reason("day.terms_by_hand"))
            seats[index] = seats[index]._replace(white=white, black=black, reason=why, by_hand=True, game=None, **terms)
        store_draft(progress, draft.number, seats)
        op.log(Reason("day.audit_changed", event=event, round=draft.number), event)
    return [breach for breach in warnings(state_of(event)) if breach not in warned]


def warnings(progress: EventState) -> list[Breach]:
    """What the draft goes against."""
    if progress.draft is None or is_stale(progress):
        return []
    games = [seat.fixed for seat in stored_seats(progress.draft)]
    due = _due(progress, progress.draft) if system_of(progress.tournament).prescribed else None
    return breaches(progress.to_pair, progress.coming, games, progress.rules, due)


def _due(progress: EventState, draft: Round) -> list[Pairing]:
    """Paired at most once for each basis. Empty where the rules give no pairing."""
    if draft.due is None:
        draft.due = []
        with suppress(Refusal):
            draft.due = [seat.fixed.sides for seat in seats_of(pair_aside(progress.to_pair, draft.number))]
        Round.objects.filter(pk=draft.pk, basis=draft.basis).update(due=draft.due)
    return [Pairing(*game) for game in draft.due]


def is_stale(progress: EventState) -> bool:
    """Whether the attendance, a rank, a result or a setting has changed since the draft was made."""
    return progress.draft is not None and progress.draft.basis != progress.basis


def seen_draft(progress: EventState, version: str) -> Round:
    if progress.draft is None or progress.draft.version != version:
        raise Refusal(Reason("day.draft_changed"))
    if is_stale(progress):
        raise Refusal(Reason("day.draft_stale"))
    return progress.draft


def store_draft(progress: EventState, round: int, seats: Sequence[Seat], **more: Any) -> None:
    cells = {"seats": as_stored(seats), "released": False, "version": new_key(), **more}
    Round.objects.update_or_create(day=progress.day, number=round, defaults=cells)


def check_undisputed(progress: EventState) -> None:
    if disputed := [game for game in progress.unsettled if game.id in progress.disputes]:
        raise Refusal(Reason("day.disputes_open", tables=tables_named(disputed)))


def tables_named(games: Sequence[Game]) -> Figure:
    return some([Reason("day.table_of_round", table=game.table or 0, round=game.round or 0) for game in games])


def _acquainted(progress: EventState) -> dict[frozenset[PlayerId], int]:
    """How often any two entrants have met at other events."""
    entrants, known = progress.day.event.entries.values("player"), aliases()
    games = counted_games().filter(white__in=entrants, black__in=entrants).exclude(event=progress.id).order_by()
    return Counter(frozenset(known.get(p, p) for p in two) for two in games.values_list("white", "black"))
