"""Releasing a round to the hall, and taking it back."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from datetime import date

from django.db.models import Max

from rankbook.club.book.events import EntryDetails, edit_event, enter, enter_all
from rankbook.club.book.games import add_paired_games, change_games, void_game
from rankbook.club.book.lock import StampReach
from rankbook.club.book.models import EventRow, GameRow
from rankbook.club.book.operation import Actor, Operation, find, operation
from rankbook.club.events.drafts import (
    check_by_hand,
    check_undisputed,
    is_stale,
    pair_draft,
    seen_draft,
    store_draft,
    warnings,
)
from rankbook.club.events.models import ManagedEvent, PairingRow, RoundRow
from rankbook.club.events.pairings import (
    PairingView,
    add_pairings,
    drafted_pairings,
    released_pairings,
    set_aside_pairings,
    with_returning_games,
)
from rankbook.club.events.planning import take_over
from rankbook.club.events.round_days import playing_day, set_round_days
from rankbook.club.events.sections import fix_start_numbers, free_start_numbers
from rankbook.club.events.state import EventState, running, state_of
from rankbook.club.events.teams import free_lineups, keep_lineups
from rankbook.model.events import Pairing
from rankbook.model.games import EventId, Result
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, Refusal
from rankbook.tournament.draw import Draw
from rankbook.tournament.pairing import by_hand
from rankbook.tournament.pairing.checks import Judge, check_field
from rankbook.tournament.pairing.history import EarlierRounds

_RENEWED = ("table", "size", "white_rank", "black_rank")
"""What a game that returns takes from its new draft."""


def release(actor: Actor, event: EventId, round: int, version: str) -> None:
    """Makes the draft's tables games of the record book. Asked twice, it releases once."""
    with running(actor, event, StampReach.ROUNDS) as (op, state):
        if round <= state.released:
            return
        draft = seen_draft(state, version)
        check_undisputed(state)
        away = {player: entry.absent for player, entry in state.tournament.entries.items() if not entry.confirmed}
        enter_all(actor, event, {player: EntryDetails(absent=was | {draft.number}) for player, was in away.items()})
        fix_start_numbers(op, state)
        if state.tournament.setup.baku:  # stored for the federation's file
            edit_event(
                actor, event, setup=replace(state.managed.event.setup, acceleration=state.to_pair.setup.acceleration)
            )
        pairings = with_returning_games(drafted_pairings(draft), set_aside_pairings(draft))
        keep_lineups(state, {player for it in pairings for player in it.players})
        draft.pairings.all().delete()
        draft.date = playing_day(state, op.club.today())
        draft.status, draft.due = RoundRow.Status.RELEASED, None
        draft.last_entry = state.managed.event.entries.aggregate(last=Max("id"))["last"]
        draft.save()
        asked_for = GameRow.objects.filter(event=event, round=draft.number, void=False)
        change_games(op, [(bye, {"date": draft.date}) for bye in asked_for], corrects=False)
        _begin(op, state, draft, pairings)
        op.log(Reason("day.audit_released", event=event, round=draft.number), event)


def pair_and_release(actor: Actor, event: EventId, round: int, day: date | None = None) -> list[Reason]:
    """For a program, which looks no draft over. One that an organiser has made is released as it is.

    Returns the rules that the round breaks. Asked twice, it pairs once.
    """
    # Nobody waits for the pairing, unless its refusal would have to undo taking the event over.
    with nullcontext() if ManagedEvent.objects.filter(pk=event).exists() else operation(actor):
        return pair_for_release(actor, event, round, day)()


def pair_for_release(actor: Actor, event: EventId, round: int, day: date | None = None) -> Callable[[], list[Reason]]:
    """The part of `pair_and_release` that needs no lock, but for taking an event over.

    What it returns stores the round and releases it, all or nothing.
    """
    if (row := find(EventRow, event)).is_loose:
        raise Refusal(Reason("pairing.too_few", round=round))
    take_over(actor, event)
    if round <= (before := state_of(row.id)).released:
        return list
    if round > before.coming:
        raise Refusal(Reason("pairing.no_such_round", round=round, next=before.coming))
    store = None
    if before.draft is None or is_stale(before):
        store = pair_draft(actor, event, round, before.draft.version if before.draft else "")

    def store_and_release() -> list[Reason]:
        with operation(actor):
            if store:
                store()
            if day:
                set_round_days(actor, event, {round: day})
            state = state_of(event)
            broken = [breach.reason for breach in warnings(state) if breach.serious]
            release(actor, event, round, state.draft.version if state.draft else "")
            return broken

    return store_and_release


def unpair(actor: Actor, event: EventId, round: int) -> None:
    """The latest round becomes a draft again, and those who were entered too late for it now take part.

    Its games are set aside. They return, with their results, for the tables that are released as they were.
    """
    with running(actor, event) as (op, state):
        if round > state.released:
            return
        if round < state.released:
            raise Refusal(Reason("day.unpair_latest", round=state.released))
        if round == 1:
            free_start_numbers(state)
        pairings = [it for it in released_pairings(state, round) if not _was_asked_for(it)]
        games = _rows(pairings)
        change_games(op, [(game, {"void": True}) for game in games.values()], corrects=False)
        _log_results(op, "audit.game_set_aside", pairings, event)
        later = state.managed.rounds.filter(number__gt=round)
        PairingRow.objects.filter(round__in=later).delete()
        later.update(status=RoundRow.Status.PLANNED)
        row, _ = RoundRow.objects.get_or_create(day=state.managed, number=round)
        late = state.managed.event.entries.filter(id__gt=row.last_entry) if row.last_entry else ()
        enter_all(actor, event, {it.player_id: EntryDetails(absent=set(it.absent) - {round}) for it in late})
        row.pairings.all().delete()
        add_pairings(actor, row, pairings, set_aside=True)
        free_lineups(event, round)
        after = state_of(event)
        fits = after.takes_changes and {player for it in pairings for player in it.players} == set(after.present)
        row.date = row.date or state.tournament.event.day_of(round)
        row.basis, row.due = after.basis if fits else "", None
        store_draft(actor, row, pairings)
        op.log(Reason("day.audit_unpaired", event=event, round=round), event)


def without_game(state: EventState) -> list[PlayerId]:
    """Who could still be given a game in the latest round: those with its bye first, then those who were away."""
    cards, round = state.tournament.cards, state.released
    free = [player for player, card in cards.items() if round not in card or len(card[round].players) == 1]
    return sorted(free, key=lambda player: round not in cards[player]) if round else []


def add_table(actor: Actor, event: EventId, round: int, white: PlayerId, black: PlayerId) -> list[Reason]:
    """Seats a latecomer after the release, in place of either player's bye. Returns what it breaks."""
    with running(actor, event) as (op, state):
        check_by_hand(state)
        tournament, two = state.tournament, (white, black)
        if white == black:
            raise Refusal(Reason("day.choose_two"))
        if round != state.released or not set(two) <= set(without_game(state)):
            raise Refusal(Reason("day.moved_on"))
        check_field(tournament, round, two, ())
        for player in two:
            if bye := tournament.cards[player].get(round):
                void_game(actor, bye.id or 0)
            enter(actor, event, player, absent=tournament.entries[player].absent - {round}, confirmed=True)
        table = 1 + max(it.table or 0 for it in released_pairings(state, round))
        row, _ = RoundRow.objects.get_or_create(day=state.managed, number=round)
        if row.status != RoundRow.Status.RELEASED:  # its games came by another door
            row.pairings.all().delete()
            row.status, row.date = RoundRow.Status.RELEASED, playing_day(state, op.club.today(), round)
            row.save()
        _begin(op, state, row, [PairingView.of(by_hand(tournament, round, *two, table, state.rules), by_hand=True)])
        op.log(Reason("day.audit_seated", player=white, opponent=black, event=event, round=round), event)
        judge = Judge(EarlierRounds(state.to_pair, round), state.rules)
        return [breach.reason for breach in judge.game(Pairing(*two))]


def _was_asked_for(pairing: PairingView) -> bool:
    return any(game.requested or game.result is Result.HALF_BYE for game in pairing.games)


def _begin(op: Operation, state: EventState, round: RoundRow, pairings: Sequence[PairingView]) -> None:
    """Gives each pairing its game, a new one or the one that returns, and stores them."""
    pairings = sorted(pairings, key=lambda it: it.is_bye)
    tournament, rows = state.tournament, _rows(pairings)
    drawn = Draw.of(round.number, pairings).games(tournament)
    games = [
        game._replace(
            date=round.date or game.date,
            time_control="" if it.is_bye else it.time_control or tournament.event.time_control,
        )
        for it, game in zip(pairings, drawn, strict=True)
    ]
    returning = [
        (rows[it.game], {"void": False} | {name: getattr(game, name) for name in _RENEWED})
        for it, game in zip(pairings, games, strict=True)
        if it.game
    ]
    change_games(op, returning, corrects=False)
    _log_results(op, "audit.game_returned", pairings, state.id)
    new = [game for it, game in zip(pairings, games, strict=True) if not it.games]
    added = iter(add_paired_games(op, state.managed.event, new))
    add_pairings(op.actor, round, [it if it.games else replace(it, games=(next(added).value(),)) for it in pairings])


def _rows(pairings: Sequence[PairingView]) -> dict[int, GameRow]:
    ids = [game.id for it in pairings for game in it.games]
    return GameRow.objects.prefetch_related("event").in_bulk(ids)


def _log_results(op: Operation, key: str, pairings: Sequence[PairingView], event: EventId) -> None:
    """So that a game's own history says where its result went."""
    games = (game for it in pairings if it.is_decided for game in it.games)
    op.log_all(
        op.entry(Reason(key, player=game.white, opponent=game.black, result=str(game.result), event=event), game.id)
        for game in games
    )
