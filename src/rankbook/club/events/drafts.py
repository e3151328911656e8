"""The coming round, while only the organisers can see it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from rankbook.club.book.events import check_open
from rankbook.club.book.lock import StampReach
from rankbook.club.book.operation import Actor
from rankbook.club.book.records import counted_games
from rankbook.club.events.attendance import open_forfeits
from rankbook.club.events.models import RoundRow, new_key
from rankbook.club.events.pairing_process import in_background, is_large, pair_aside
from rankbook.club.events.pairings import (
    PairingView,
    add_pairings,
    drafted_pairings,
    set_aside_pairings,
    with_returning_games,
)
from rankbook.club.events.sections import check_placed
from rankbook.club.events.state import EventState, running, state_of
from rankbook.club.events.teams import check_teams
from rankbook.club.processes import Progress
from rankbook.model.events import Pairing, System
from rankbook.model.games import EventId, Game, Result
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.reasons import Figure, Reason, Refusal, sentences, some
from rankbook.tournament.draw import Draw
from rankbook.tournament.pairing import Breach, breaches, by_hand
from rankbook.tournament.systems import system_of


def make_draft(
    actor: Actor,
    event: EventId,
    round: int,
    version: str = "",
    *,
    keep_changes: bool = True,
    progress: Progress | None = None,
) -> None:
    """Pairs the round, in place of the draft of this version if there is one. Asked twice, it pairs once.

    With `keep_changes`, tables stay that were set by hand, or were played before the round was unpaired.
    Nobody waits for the pairing: the book is locked only to store it.
    """
    if store := pair_draft(actor, event, round, version, keep_changes=keep_changes, progress=progress):
        store()


def pair_draft(
    actor: Actor,
    event: EventId,
    round: int,
    version: str = "",
    *,
    keep_changes: bool = True,
    progress: Progress | None = None,
) -> Callable[[], None] | None:
    """The part of `make_draft` that takes no lock. Returns what stores the draft, if one is wanted."""

    def is_wanted(state: EventState) -> bool:
        return round == state.coming and version == (state.draft.version if state.draft else "")

    if not is_wanted(before := state_of(event)):
        return None
    check_open(before.managed.event)
    check_undisputed(before)
    check_placed(before)
    notes, present = check_teams(before), set(before.present)
    earlier = draft_pairings(before) if keep_changes and before.takes_changes else []
    kept = [it for it in earlier if (it.by_hand or it.is_decided) and set(it.players) <= present]
    draw, by_the_rules = _draw(before, [Pairing(*it.sides) for it in kept], progress)
    played = [it for it in set_aside_pairings(before.draft) if it.is_decided] if before.draft else []
    as_it_was = {frozenset(it.sides): it for it in (*played, *kept)}
    pairings = [
        replace(as_it_was.get(frozenset(it.sides)) or PairingView.of(it), table=it.table) for it in draw.pairings
    ]
    known = before.draft.due if before.draft and not is_stale(before) else None

    def store() -> None:
        with running(actor, event, StampReach.ROUNDS) as (op, now):
            if is_wanted(now):
                draft, _ = RoundRow.objects.get_or_create(day=now.managed, number=round)
                draft.notes = [note.to_json() for note in (*draw.notes, *notes) if note.key != "pairing.fixed_anyway"]
                draft.basis, draft.due = (
                    before.basis,
                    known if kept else [it.sides for it in draw.pairings if by_the_rules],
                )
                store_draft(actor, draft, pairings)
                op.log(Reason("day.audit_drafted", event=event, round=round), event)

    return store


def start_draft(actor: Actor, state: EventState, round: int, version: str = "", *, keep_changes: bool = True) -> None:
    """As `make_draft`, but a large field may still be pairing when this returns: `share_paired` says how far it is."""

    def work(progress: Progress | None) -> None:
        make_draft(actor, state.id, round, version, keep_changes=keep_changes, progress=progress)
        if progress and system_of(state.tournament).prescribed:
            warnings(state_of(state.id))  # may pair once more, which the draft's page would have to wait for

    if is_large(state.tournament):
        in_background(state.id, work)
    else:
        work(None)


def _draw(state: EventState, fixed: list[Pairing], progress: Progress | None) -> tuple[Draw, bool]:
    """And whether the event's own system made it. Without a draft there would be nothing to change by hand."""
    tournament, round, acquainted = state.to_pair, state.coming, _acquainted(state)
    try:
        return pair_aside(
            tournament, round, fixed=fixed, rules=state.rules, acquainted=acquainted, progress=progress
        ), True
    except Refusal as refusal:
        if refusal.reason.key not in (system_of(tournament).no_pairing, "teams.impossible"):
            raise
    teams = tournament.setup.teams and replace(tournament.setup.teams, system=System.SWISS)
    tournament = tournament.with_setup(system=system_of(tournament).fallback, teams=teams)
    draw = pair_aside(tournament, round, fixed=fixed, rules=state.rules, acquainted=acquainted, progress=progress)
    return replace(draw, notes=(Reason("day.no_dutch_pairing"), *draw.notes)), False


def draft_pairings(state: EventState) -> list[PairingView]:
    """Those of the draft, if there is one, each with any result that it will get back."""
    return with_returning_games(drafted_pairings(state.draft), set_aside_pairings(state.draft)) if state.draft else []


def lost_results(state: EventState) -> list[PairingView]:
    """The tables that were played before the round was unpaired, and that the draft does not have."""
    returning = {it.games for it in draft_pairings(state)}
    earlier = set_aside_pairings(state.draft) if state.draft else []
    return [it for it in earlier if it.is_decided and it.games not in returning]


def change_pairing(
    actor: Actor,
    event: EventId,
    version: str,
    index: int,
    white: PlayerId,
    black: PlayerId,
    *,
    handicap: int | None = None,
    komi: float | None = None,
) -> list[Breach]:
    """Puts two players at a table, or one on a bye. Whom they displace takes their places. Returns what that breaks.

    A `handicap` or a `komi` overrides the proper one.
    """
    warned = warnings(state_of(event))
    with running(actor, event, StampReach.ROUNDS) as (op, state):
        check_by_hand(state)
        draft = seen_draft(state, version)
        pairings = drafted_pairings(draft)
        chairs = [player for it in pairings for player in it.sides]
        if white == black:
            raise Refusal(Reason("day.choose_two"))
        if index >= len(pairings) or {white, black} - {*chairs} or pairings[index].is_bye != (black == NOBODY):
            raise Refusal(Reason("day.draft_changed"))
        for chair, player in enumerate((white, black), 2 * index):
            if chairs[chair] != player:
                chairs[chairs.index(player)], chairs[chair] = chairs[chair], player
        for number, (was, first, second) in enumerate(zip(pairings, chairs[::2], chairs[1::2], strict=True)):
            if was.sides != (first, second):
                made = by_hand(state.tournament, draft.number, first, second, was.table, state.rules)
                pairings[number] = PairingView.of(made, by_hand=number == index)
        if handicap is not None or komi is not None:
            it, why = pairings[index], sentences(Reason("pairing.by_hand"), Reason("day.terms_by_hand"))
            handicap, komi = it.handicap if handicap is None else handicap, it.komi if komi is None else komi
            pairings[index] = PairingView(white, black, why, it.table, handicap, komi, it.size, by_hand=True)
        store_draft(actor, draft, pairings)
        op.log(Reason("day.audit_changed", event=event, round=draft.number), event)
    return [breach for breach in warnings(state_of(event)) if breach not in warned]


def warnings(state: EventState) -> list[Breach]:
    """What the draft goes against."""
    if state.draft is None or is_stale(state) or not state.takes_changes:
        return []
    games = [Pairing(*it.sides) for it in drafted_pairings(state.draft)]
    due = _due(state, state.draft) if system_of(state.tournament).prescribed else None
    return [*breaches(state.to_pair, state.coming, games, state.rules, due), *_unasked_forfeits(state, games)]


def _unasked_forfeits(state: EventState, games: Sequence[Pairing]) -> list[Breach]:
    """The attendance page asks about these, but a draft can be made without it."""
    paired, name = {player for game in games for player in (game.white, game.black)}, state.tournament.name
    return [
        Breach((player,), Reason("entries.forfeit_open", name=name(player), round=game.round or 0), serious=True)
        for player, game in open_forfeits(state).items()
        if player in paired
    ]


def _due(state: EventState, draft: RoundRow) -> list[Pairing]:
    """Paired at most once for each basis. Empty where the rules give no pairing."""
    if draft.due is None:
        draft.due = []
        with suppress(Refusal):
            draft.due = [it.sides for it in pair_aside(state.to_pair, draft.number).pairings]
        RoundRow.objects.filter(pk=draft.pk, basis=draft.basis).update(due=draft.due)
    return [Pairing(*sides) for sides in draft.due]


def is_stale(state: EventState) -> bool:
    """Whether the attendance, a rank, a result or a setting has changed since the draft was made."""
    return state.draft is not None and state.draft.basis != state.basis


def seen_draft(state: EventState, version: str) -> RoundRow:
    if state.draft is None or state.draft.version != version:
        raise Refusal(Reason("day.draft_changed"))
    if is_stale(state):
        raise Refusal(Reason("day.draft_stale"))
    return state.draft


def store_draft(actor: Actor, draft: RoundRow, pairings: Sequence[PairingView]) -> None:
    """Saves the round as a new version of its draft, with these pairings in place of those that it had."""
    draft.status, draft.version = RoundRow.Status.DRAFT, new_key()
    draft.save()
    draft.pairings.filter(set_aside=False).delete()
    fresh = (replace(it, result=Result.UNFINISHED) if it.games and not it.is_bye else it for it in pairings)
    add_pairings(actor, draft, [replace(it, games=()) for it in fresh])


def check_by_hand(state: EventState) -> None:
    if not state.takes_changes:
        raise Refusal(Reason("squads.not_by_hand" if state.has_teams else "knockout.nothing_by_hand"))


def check_undisputed(state: EventState) -> None:
    if disputed := [game for game in state.unsettled if game.id in state.disputes]:
        raise Refusal(Reason("day.disputes_open", tables=tables_named(disputed)))


def tables_named(games: Sequence[Game]) -> Figure:
    return some([Reason("day.table_of_round", table=game.table or 0, round=game.round or 0) for game in games])


def _acquainted(state: EventState) -> dict[frozenset[PlayerId], int]:
    """How much any two entrants have met at other events."""
    entrants = state.managed.event.entries.values("player")
    games = counted_games().filter(white__in=entrants, black__in=entrants).exclude(event=state.id).order_by()
    cells = games.values_list("white", "black", "date")
    return system_of(state.tournament).acquaintance(Game(one, other, Result.DRAW, day) for one, other, day in cells)
