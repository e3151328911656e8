"""The log of who changed what, and taking back what a line of it records."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from django.db.models import Model, Q, QuerySet

from rankbook.club.book.aliases import all_ids
from rankbook.club.book.events import change_event, check_open
from rankbook.club.book.fields import as_json
from rankbook.club.book.games import change_game
from rankbook.club.book.households import check_nobody_has_joined, forget_after_undo, undo_membership, undo_renaming
from rankbook.club.book.importing.removing import remove_import
from rankbook.club.book.lists import edit_list, undo_adjustment, undo_rulebook
from rankbook.club.book.merging import check_edit_can_be_undone, undo_merge
from rankbook.club.book.models import AuditEntry, EventRow, GameRow, Import, PlayerRow, RatingList
from rankbook.club.book.operation import Actor, Operation, RowT, find, operation
from rankbook.club.book.players import undo_edit
from rankbook.club.book.raising import undo_figure
from rankbook.club.book.sections import restore_sections
from rankbook.club.book.terms import event_title
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.reasons import Figure, Reason, Refusal

# Reading the log of who changed what.


def entries(*, player: PlayerId | None = None, game: int | None = None) -> QuerySet[AuditEntry]:
    """Newest first: all, or those about one player or one game."""
    found = AuditEntry.objects.order_by("-id")
    if player is not None:
        ids = all_ids(player)
        found = found.filter(Q(player__in=ids) | Q(opponent__in=ids))
    return found if game is None else found.filter(action__startswith="audit.game_", subject=game)


def described(page: Iterable[AuditEntry], *, public: bool = False) -> list[tuple[AuditEntry, Reason]]:
    """Each entry with its sentence, under today's names for its `player`, `opponent` and `event`. Two queries."""
    listed = list(page)
    ids = {id for entry in listed for id in (entry.player, entry.opponent) if id}
    players: dict[Figure, Figure] = {NOBODY: Reason("audit.nobody")}
    players |= {row.id: row.public_name if public else row.name for row in PlayerRow.objects.filter(id__in=ids)}
    held = EventRow.objects.filter(id__in={entry.figures.get("event", 0) for entry in listed})
    events: dict[Figure, Figure] = {id: event_title(name) for id, name in held.values_list("id", "name")}
    names = {"player": players, "opponent": players, "event": events}

    def worded(what: Reason) -> Reason:
        gone = Reason("audit.removed")
        named = {name: names[name].get(id, gone) for name, id in what.figures.items() if name in names}
        return Reason(what.key, **{**what.figures, **named})

    return [(entry, worded(entry.what)) for entry in listed]


# Taking back what a line of the audit log records.


def can_undo(entry: AuditEntry) -> bool:
    """Whether to offer it. It may still be refused, if the same thing has been changed again since."""
    return entry.action in UNDOERS and not entry.undone


def undo(actor: Actor, entry: int) -> AuditEntry:
    """Takes back the audit entry with this id."""
    with operation(actor) as op:
        done = find(AuditEntry, entry)
        if not can_undo(done):
            raise Refusal(Reason("book.undone_already" if done.undone else "book.cannot_undo"))
        UNDOERS[done.action](op, done)
        AuditEntry.objects.filter(id=done.id).update(undone=True)
        return op.log(Reason("audit.undone", number=done.id, by=done.actor))


def undo_import(actor: Actor, source: int) -> AuditEntry:
    """By the id of the `Import`."""
    entry = AuditEntry.objects.filter(action="audit.imported", subject=source).first()
    return undo(actor, entry.id if entry else 0)


def _as_left(model: type[RowT], entry: AuditEntry) -> RowT:
    row = find(model, entry.subject)
    if not entry.after:  # an erasure has blanked it
        raise Refusal(Reason("book.cannot_undo"))
    if any(_cell(row, name) != value for name, value in entry.after.items()):
        raise Refusal(Reason("book.changed_since"))
    return row


def _cell(row: Model, name: str) -> Any:
    return as_json(row.serializable_value(name))


def _undo_recording(op: Operation, entry: AuditEntry) -> object:
    game = find(GameRow, entry.subject)
    if (game.original or {}).keys() - {"void"} or game.result != entry.figures["result"]:
        raise Refusal(Reason("book.changed_since"))
    check_open(game.event)
    return change_game(op, game, {"void": True})


def _undo_correction(op: Operation, entry: AuditEntry) -> object:
    return change_game(op, _as_left(GameRow, entry), entry.before)


def _undo_player_edit(op: Operation, entry: AuditEntry) -> None:
    check_edit_can_be_undone(entry)
    check_nobody_has_joined(entry)
    undo_edit(op, entry)
    forget_after_undo(entry)


def _undo_event_edit(op: Operation, entry: AuditEntry) -> None:
    event, before = _as_left(EventRow, entry), dict(entry.before)
    if "sections" in before:
        restore_sections(event, before.pop("sections"))
    change_event(op, event, {"round_days": {}} | before)


def _undo_import(op: Operation, entry: AuditEntry) -> None:
    source = find(Import, entry.subject)
    for part in AuditEntry.objects.filter(source=source, undone=False, action__in=UNDOERS).order_by("-id"):
        with suppress(Refusal), operation(op.actor):  # what has been changed again since stays as it now is
            UNDOERS[part.action](op, part)
            AuditEntry.objects.filter(id=part.id).update(undone=True)
    remove_import(op, source)


UNDOERS: dict[str, Callable[[Operation, AuditEntry], object]] = {
    "audit.game_recorded": _undo_recording,
    "audit.game_corrected": _undo_correction,
    "audit.game_decided": _undo_correction,
    "audit.game_voided": _undo_correction,
    "audit.player_edited": _undo_player_edit,
    "people.raised": undo_figure,
    "people.certificate_held": undo_figure,
    **dict.fromkeys(("people.made_member", "people.made_guest", "people.left"), undo_membership),
    "people.household_renamed": undo_renaming,
    "audit.player_merged": undo_merge,
    "audit.event_edited": _undo_event_edit,
    "audit.list_edited": lambda op, entry: edit_list(op.actor, _as_left(RatingList, entry).id, **entry.before),
    "audit.rules_from": undo_rulebook,
    "audit.rules_replaced": undo_rulebook,
    "audit.adjusted": undo_adjustment,
    "audit.imported": _undo_import,
}
"""By the entry's action. Another subject adds its own in its `AppConfig.ready`."""
