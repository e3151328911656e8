"""Who belongs where: a household, its children and guardians, and who is a member, a guest or has left."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any, TypedDict, Unpack

from django.db.models import OuterRef, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce

from rankbook.club.book.fields import Revision, revise
from rankbook.club.book.groups import inhabited
from rankbook.club.book.handover import households_joined
from rankbook.club.book.models import AuditEntry, Guardian, Household, Membership, Merge, PlayerRow, Status
from rankbook.club.book.operation import Actor, Operation, find, operation
from rankbook.club.book.players import edit_player, living_player, present_players
from rankbook.model.players import PlayerId, name_key
from rankbook.model.reasons import Reason, Refusal, some
from rankbook.wording.languages import LANGUAGES

# A household: its children, its name and its guardians.


class Contact(TypedDict, total=False):
    name: str
    phone: str
    email: str
    language: str


def household_of(player: PlayerRow) -> Household:
    """A player who has none is given one of their own, so call it inside an operation."""
    if player.household_row is None:
        stored = Household.objects.filter(players=player.id).first()
        player.household_row = stored or Household.objects.create()
        PlayerRow.objects.filter(id=player.id).update(household_row=player.household_row)
    return player.household_row


def children_of(household: int) -> QuerySet[PlayerRow]:
    return present_players().filter(household_row=household)


def rename_household(actor: Actor, player: PlayerId, name: str) -> AuditEntry | None:
    """That of this player. Its children, link and account stay as they are."""
    with operation(actor) as op:
        home = household_of(row := living_player(player))
        if not (revision := revise(home, {"name": name})).after:
            return None
        home.save()
        return op.log(Reason("people.household_renamed", player=row.id), home.id, revision)


def take_households(actor: Actor, named: Mapping[PlayerId, str]) -> list[Reason]:
    """What a newer sheet says. Brothers and sisters who all get one new name keep their household, under that name.

    Returns a note on the children who have moved out of one.
    """
    with operation(actor):
        rows = list(PlayerRow.objects.filter(id__in=named).exclude(household_row=None))
        for home, child in {row.household_row_id or 0: row.id for row in rows}.items():
            names = [name_key(named.get(each.id, "")) for each in children_of(home)]
            if names[1:] and len(set(names)) == 1 and not inhabited(named[child]):
                rename_household(actor, child, named[child])
        edits = {player: edit_player(actor, player, household=name) for player, name in named.items()}
        moved = [row.name for row in rows if (edit := edits[row.id]) and "household_row" in edit.before]
        return [Reason("people.moved_out", names=some(moved))] if moved else []


def move_to_household(actor: Actor, player: PlayerId, sibling: PlayerId | None) -> AuditEntry | None:
    """Into another child's household, or with None into a new one. The old one keeps its link and its guardians."""
    with operation(actor):
        if sibling is None and children_of(household_of(living_player(player)).id).count() == 1:
            return None
        home = Household.objects.create() if sibling is None else household_of(living_player(sibling))
        return edit_player(actor, player, household=home)


def add_guardian(actor: Actor, player: PlayerId, **contact: Unpack[Contact]) -> Guardian:
    """To this player's household. One whom it has already, with nothing different, is not added again."""
    with operation(actor) as op:
        row = Guardian(household=household_of(child := living_player(player)))
        revision = _revise(row, contact)
        if known := row.household.guardians.filter(**revision.after).first():
            return known
        row.save()
        op.log(Reason("people.guardian_added", player=child.id), row.id)
        return row


def edit_guardian(actor: Actor, player: PlayerId, guardian: int, **contact: Unpack[Contact]) -> None:
    """The log keeps no contact details, so there is no undoing this."""
    with operation(actor) as op:
        child, row = _guardian_of(player, guardian)
        if _revise(row, contact).after:
            row.save()
            op.log(Reason("people.guardian_edited", player=child.id), row.id)


def remove_guardian(actor: Actor, player: PlayerId, guardian: int) -> None:
    with operation(actor) as op:
        child, row = _guardian_of(player, guardian)
        op.log(Reason("people.guardian_removed", player=child.id), row.id)
        row.delete()


def undo_renaming(_op: Operation, entry: AuditEntry) -> None:
    home = find(Household, entry.subject)
    if home.name != entry.after.get("name"):
        raise Refusal(Reason("book.changed_since"))
    revise(home, entry.before)
    home.save()


def check_nobody_has_joined(edit: AuditEntry) -> None:
    """Before an only child's household loses a name again. With others in it, the old name would move the child out."""
    if "household" in edit.before and (home := find(PlayerRow, edit.subject).household_row_id):
        others = children_of(home).exclude(id=edit.subject or 0).values("id")
        if AuditEntry.objects.filter(player__in=others, after__household_row=home, undone=False).exists():
            raise Refusal(Reason("book.changed_since"))


def forget_if_empty(home: Household) -> None:
    """A brother or a sister keeps the household as it is."""
    if not children_of(home.id).exists():
        home.guardians.all().delete()
        home.name = ""
        home.save()
        AuditEntry.objects.filter(action="people.household_renamed", subject=home.id).update(before={}, after={})


def forget_after_undo(move: AuditEntry) -> None:
    """The household that it led to, if no undo can bring a child back.

    Nobody could then read or erase its guardians, so the teacher must remove them first.
    """
    if not (home := Household.objects.filter(id=move.after.get("household_row") or 0, players=None).first()):
        return
    left = AuditEntry.objects.filter(before__household_row=home.id, undone=False)
    emptied = (old for merge in Merge.objects.all() for old, _new in households_joined(merge))
    if left.exists() or home.id in emptied:
        return
    if home.guardians.exists():
        raise Refusal(Reason("people.guardians_left"))
    forget_if_empty(home)


def _guardian_of(player: PlayerId, guardian: int) -> tuple[PlayerRow, Guardian]:
    child, row = living_player(player), find(Guardian, guardian)
    if row.household_id != child.household_row_id:
        raise Refusal(Reason("book.not_found"))
    return child, row


def _revise(row: Guardian, contact: Contact) -> Revision:
    revision = revise(row, contact)
    if not str(row):
        raise Refusal(Reason("people.guardian_blank"))
    if row.language and row.language not in LANGUAGES:
        raise Refusal(Reason("book.value_wrong", field="language", value=row.language))
    return revision


# Who is a member, who a guest, and who has left.


def with_status(players: QuerySet[PlayerRow], day: date) -> QuerySet[Any]:
    """Each row gains `status`, which can also be filtered on."""
    return players.annotate(status=_status("id", day))


def status_of(player: PlayerId, day: date) -> Status:
    latest = Membership.objects.filter(player=player, start__lte=day).order_by("start", "id").last()
    return Status(latest.status) if latest else Status.MEMBER


def outsiders(day: date) -> QuerySet[Any]:
    """The ids of the guests and of those who have left, for use inside another query."""
    return Membership.objects.alias(now=_status("player", day)).exclude(now=Status.MEMBER).values("player")


def set_membership(actor: Actor, players: Iterable[PlayerId], status: str, day: date | None = None) -> list[AuditEntry]:
    """From a day on, by default today. Returns an entry for each player who was not that already."""
    with operation(actor) as op:
        entries = []
        for player in players:
            row = Membership(player=living_player(player))
            revise(row, {"status": status, "start": day or op.club.today()})
            if status_of(row.player_id, row.start) != row.status:
                row.save()
                entries.append(op.log(_logged(row), row.id))
        return entries


def undo_membership(_op: Operation, entry: AuditEntry) -> None:
    find(Membership, entry.subject).delete()


def _logged(row: Membership) -> Reason:
    if row.status == Status.GUEST:
        return Reason("people.made_guest", player=row.player_id, day=row.start)
    if row.status == Status.LEFT:
        return Reason("people.left", player=row.player_id, day=row.start)
    return Reason("people.made_member", player=row.player_id, day=row.start)


def _status(player: str, day: date) -> Coalesce:
    latest = Membership.objects.filter(player=OuterRef(player), start__lte=day).order_by("-start", "-id")
    return Coalesce(Subquery(latest.values("status")[:1]), Value(Status.MEMBER.value))
