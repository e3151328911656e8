"""Releasing a round to the hall, and taking it back."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from rankbook.club.book.events import enter
from rankbook.club.book.games import correct_game, record_game, void_game
from rankbook.club.book.operation import Actor, Operation
from rankbook.club.events.drafts import check_undisputed, seen_draft, store_draft
from rankbook.club.events.models import Round
from rankbook.club.events.seats import Seat, as_stored, draw_of, released_seats, seat_by_hand, stored_seats
from rankbook.club.events.state import EventState, running, state_of
from rankbook.model.events import Pairing
from rankbook.model.games import EventId, Result
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, Refusal
from rankbook.tournament.pairing.checks import Judge, check_field
from rankbook.tournament.pairing.history import History

_WRITTEN = ("round", "table", "handicap", "komi", "size", "white_rank", "black_rank")


def release(actor: Actor, event: EventId, round: int, version: str) -> None:
    """Makes the draft's tables games of the record book. Asked twice, it releases once."""
    with running(actor, event) as (op, progress):
        if round <= progress.released:
            return
        draft = seen_draft(progress, version)
        check_undisputed(progress)
        for player, entry in progress.tournament.entries.items():
            if not entry.confirmed:
                enter(actor, event, player, absent=entry.absent | {draft.number})
        draft.seats = as_stored(_recorded(op, progress, draft.number, stored_seats(draft)))
        draft.released = True
        draft.save()
        op.log(Reason("day.audit_released", event=event, round=draft.number), event)


def unpair(actor: Actor, event: EventId, round: int) -> None:
    """The latest round becomes a draft again. Its results are set aside, and return for unchanged tables."""
    with running(actor, event) as (op, progress):
        if round > progress.released:
            return
        if round < progress.released:
            raise Refusal(Reason("day.unpair_latest", round=progress.released))
        asked_for = {game.id for game in progress.tournament.games if game.requested or game.result is Result.HALF_BYE}
        seats = [seat for seat in released_seats(progress, round) if seat.game not in asked_for]
        for seat in seats:
            void_game(actor, seat.game or 0)
        progress.day.rounds.filter(number__gt=round).delete()
        after = state_of(event)
        fits = {player for seat in seats for player in seat.players} == set(after.present)
        store_draft(after, round, seats, basis=after.basis if fits else "", due=None)
        op.log(Reason("day.audit_unpaired", event=event, round=round), event)


def without_game(progress: EventState) -> list[PlayerId]:
    """Who could still be given a game in the latest round: those with its bye first, then those who were away."""
    cards, round = progress.tournament.cards, progress.released
    free = [player for player, card in cards.items() if round not in card or len(card[round].players) == 1]
    return sorted(free, key=lambda player: round not in cards[player]) if round else []


def add_table(actor: Actor, event: EventId, round: int, white: PlayerId, black: PlayerId) -> list[Reason]:
    """Seats a latecomer after the release, in place of either player's bye. Returns what it breaks."""
    with running(actor, event) as (op, progress):
        tournament, two = progress.tournament, (white, black)
        if white == black:
            raise Refusal(Reason("day.choose_two"))
        if round != progress.released or not set(two) <= set(without_game(progress)):
            raise Refusal(Reason("day.moved_on"))
        check_field(tournament, round, two, ())
        for player in two:
            if bye := tournament.cards[player].get(round):
                void_game(actor, bye.id or 0)
            enter(actor, event, player, absent=tournament.entries[player].absent - {round}, confirmed=True)
        table = 1 + max(seat.table or 0 for seat in released_seats(progress, round))
        added = _recorded(op, progress, round, [seat_by_hand(progress, round, table, white, black)])
        row, _ = Round.objects.get_or_create(day=progress.day, number=round, defaults={"released": True})
        row.seats += as_stored(added)
        row.save()
        judge = Judge(History(progress.to_pair, round), progress.rules)
        return [breach.reason for breach in judge.game(Pairing(*two))]


def playing_day(progress: EventState, today: date) -> date:
    """Today, held within the event's days: results may be typed in afterwards. Never before an earlier round."""
    event = progress.tournament.event
    day = min(max(today, event.start or today), event.end or date.max)
    return max([day, *(game.date for game in progress.tournament.before(progress.coming).games)])


def _recorded(op: Operation, progress: EventState, round: int, seats: Sequence[Seat]) -> list[Seat]:
    """The seats, tables first, with their games."""
    tournament, seats = progress.tournament, sorted(seats, key=lambda seat: seat.is_bye)
    day, recorded = playing_day(progress, op.club.today()), []
    for seat, game in zip(seats, draw_of(round, seats).games(tournament), strict=True):
        details: dict[str, Any] = {name: getattr(game, name) for name in _WRITTEN} | {"date": day}
        if seat.game:
            correct_game(op.actor, seat.game, void=False, **details)
        else:
            details["time_control"] = "" if seat.is_bye else tournament.event.time_control
            row = record_game(op.actor, game.white, game.black, game.result, event=progress.id, **details).game
            seat = seat._replace(game=row.id)
        recorded.append(seat)
    return recorded
