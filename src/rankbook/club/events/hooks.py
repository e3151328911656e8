"""What the book's operations mean for an event that is run here: new days, an undo, a player's erasure or export."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Q
from django.dispatch import receiver

from rankbook.club.book.aliases import kept_id, played_by
from rankbook.club.book.fields import as_json
from rankbook.club.book.games import change_games
from rankbook.club.book.matching.matcher import conflicts_between
from rankbook.club.book.mentions import Mentions, every_spelling
from rankbook.club.book.models import AuditEntry, EntryRow, EventRow, FigureRow, GameRow, PlayerRow, SquadRow, SquadSeat
from rankbook.club.book.names import search_words
from rankbook.club.book.operation import Operation
from rankbook.club.book.raising import rank_raised
from rankbook.club.book.signals import (
    event_moved,
    game_corrected,
    player_erased,
    player_exported,
    player_merged,
    round_beginning,
)
from rankbook.club.book.undoing import UNDOERS
from rankbook.club.events import cups, round_days, teams
from rankbook.club.events.entering import SignUpAnswers
from rankbook.club.events.entries import edit_entry, strengths
from rankbook.club.events.models import ManagedEvent, PairedGame, PairingRow, RoundRow, SignUp
from rankbook.club.events.planning import check_rounds_stand
from rankbook.club.events.state import state_of
from rankbook.model.events import Sport
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, Refusal

_undo_event_edit = UNDOERS["audit.event_edited"]


def _undo_settings(op: Operation, entry: AuditEntry) -> None:
    """It is refused whatever the settings' page would refuse for the sake of the rounds that are out."""
    day = ManagedEvent.objects.filter(pk=entry.subject or 0).first() if "stored_setup" in entry.before else None
    before = state_of(day.pk) if day else None
    _undo_event_edit(op, entry)
    if before:
        check_rounds_stand(before, state_of(before.id))


UNDOERS["audit.event_edited"] = _undo_settings
UNDOERS["day.audit_dated"] = round_days.undo_round_days


@receiver(event_moved)
def _move_rounds(
    operation: Operation,
    event: EventRow,
    span: round_days.Span,
    to: Mapping[str, str | None] | None,
    moved: dict[str, str | None],
    **_: Any,
) -> None:
    days = round_days.days_after_move(event, span, operation.club.today()) if to is None else round_days.from_stored(to)
    if days:
        moved.update(round_days.as_stored(round_days.move_rounds(operation, event, days)))


@receiver(game_corrected)
def _follow_correction(game: GameRow, before: Mapping[str, Any], **_: Any) -> None:
    if not before.keys().isdisjoint(("white", "black")) and game.event.stored_setup.get("teams"):
        teams.follow_substitute(game, [before.get("white", game.white_id), before.get("black", game.black_id)])
    if not before.keys().isdisjoint(("white", "black", "result", "void")):
        cups.check_correction(game)


@receiver(round_beginning)
def _keep_draft(event: EventRow, round: int, **_: Any) -> None:
    """One game would stand for the whole round, and hide its draft and any results that were set aside."""
    if RoundRow.objects.filter(day=event.id, number=round, status=RoundRow.Status.DRAFT).exists():
        raise Refusal(Reason("book.round_in_draft", round=round, name=event.name))


@receiver(player_merged)
def _part_games(operation: Operation, duplicate: PlayerRow, kept: PlayerRow, undone: bool, **_: Any) -> None:
    """A game that was paired from the duplicate's entry while they were one goes back with that entry."""
    if not undone:
        return
    holder = kept_id(kept.id)
    paired = PairedGame.objects.filter(Q(pairing__white__player=duplicate) | Q(pairing__black__player=duplicate))
    games = GameRow.objects.filter(played_by([holder]), id__in=paired.values("game")).exclude(played_by([duplicate.id]))
    changes = [
        (game, {"white" if game.white_id == holder else "black": duplicate.id})
        for game in games.exclude(event__entries__player=holder)
        if duplicate.id not in map((game.original or {}).get, ("white", "black"))  # a correction said who sat there
    ]
    change_games(operation, changes, corrects=False)


@receiver(player_erased)
def _rename_teams(ids: list[int], **_: Any) -> None:
    """A team can be called after its captain."""
    mentions = Mentions.of(ids).within
    for squad in SquadRow.objects.filter(event__entries__player__in=ids).distinct():
        if mentions(squad.name):
            squad.name = f"#{squad.number}"
            squad.save()


@receiver(player_exported)
def _export_teams(ids: list[int], data: dict[str, Any], **_: Any) -> None:
    seats = SquadSeat.objects.filter(entry__player__in=ids).select_related("squad__event")
    data["teams"] = [
        {"event": it.squad.event.name, "team": it.squad.name, "round": it.round or None, "board": it.board}
        for it in seats.order_by("squad_id", "round", "id")
    ]


@receiver(player_erased)
def _erase(ids: list[int], **_: Any) -> None:
    mentions = Mentions.of(ids).within
    SignUp.objects.filter(id__in=[row.id for row in _sign_ups(ids)]).delete()
    played = Q(event__entries__player__in=ids) | Q(event__games__white__in=ids) | Q(event__games__black__in=ids)
    days = ManagedEvent.objects.filter(
        Q(pk__in=ManagedEvent.objects.filter(played).values("pk")) | Q(event__closed=False)
    )
    for day in days:
        if mentions(day.announcement):
            day.announcement = ""
            day.save()
    for round in RoundRow.objects.filter(day__in=days):
        round.notes = [note for note in round.notes if not mentions(note["figures"])]
        round.save()
    pairings = PairingRow.objects.filter(round__day__in=days)
    cells = pairings.values_list("id", "white__player", "black__player", "reason")
    theirs = [id for id, *two, why in cells if why and (not {*two}.isdisjoint(ids) or mentions(why["figures"]))]
    PairingRow.objects.filter(id__in=theirs).update(reason=Reason("day.reason_erased").to_json())


@receiver(player_exported)
def _export(ids: list[int], data: dict[str, Any], **_: Any) -> None:
    data["sign_ups"] = [
        {"event": row.day.event.name, "name": row.name}
        | {name: as_json(getattr(row, name)) for name in SignUpAnswers.__annotations__}
        for row in _sign_ups(ids)
    ]


def _sign_ups(ids: list[int]) -> list[SignUp]:
    """Those under one of their names, in any order of words, unless the details are a namesake's."""
    rows = PlayerRow.objects.filter(id__in=ids)
    names = {frozenset(search_words(name)) for row in rows for name in every_spelling(row) if name}
    named = (row for row in SignUp.objects.select_related("day__event") if frozenset(search_words(row.name)) in names)
    return [each for each in named if any(not conflicts_between(each.value(), row.value()) for row in rows)]


# A child who is raised after being entered plays at the new rank, unless the event has begun.


@receiver(rank_raised)
def _follow(operation: Operation, figure: FigureRow, undone: bool, entries: dict[str, str], **_: Any) -> None:
    """A federation's rank stays, and so does one that a teacher has typed since."""
    if (given := figure.rank or figure.certificate) is None:
        return
    rank, coming = given.plain, Q(event__first_day=None) | Q(event__first_day__gte=figure.date)
    rows = EntryRow.objects.filter(coming, player=figure.player, event__closed=False, event__sport=Sport.GO)
    for row in rows.filter(event__in=ManagedEvent.objects.values("pk")):
        if (state := state_of(row.event_id)).released:
            continue
        usual, key = strengths(state, [figure.player])[figure.player_id], str(row.event_id)
        if undone and key in entries and row.rank == rank:
            back = Rank.parse(entries[key]) if entries[key] else usual.rank
            is_outgrown = back and usual.held and back.level < usual.held.level
            edit_entry(operation.actor, row.event_id, figure.player_id, rank=usual.held if is_outgrown else back)
        elif not (undone or usual.is_official) and (row.rank is None or row.rank.level < rank.level):
            entries[key] = str(row.rank or "")
            edit_entry(operation.actor, row.event_id, figure.player_id, rank=rank)
