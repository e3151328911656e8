"""Adding, editing and finding players."""

from typing import Any

from django.db.models import QuerySet

from rankbook.club.book.fields import Revision, revise
from rankbook.club.book.models import AuditEntry, PlayerRow
from rankbook.club.book.models.players import CONTACT_DETAILS
from rankbook.club.book.names import search_words
from rankbook.club.book.operation import Actor, Operation, find, operation
from rankbook.club.lookups import rows_where
from rankbook.model.players import PlayerId, name_key
from rankbook.model.reasons import Reason, Refusal

_MOST_WORDS = 10


def present_players() -> QuerySet[PlayerRow]:
    """Neither merged away nor erased, by name."""
    return PlayerRow.objects.filter(merged_into=None, erased=False).order_by("search", "id")


def search_players(text: str = "") -> QuerySet[PlayerRow]:
    """Those with every word of the text in one of their names, whatever the case, accents and order."""
    found = present_players()
    for word in search_words(text)[:_MOST_WORDS]:
        found = found.filter(search__contains=word)
    return found


def find_player(player: PlayerId) -> PlayerRow:
    """The player, or the one whom they were merged into."""
    return kept_player(find(PlayerRow, player))


def kept_player(row: PlayerRow) -> PlayerRow:
    """The same for a row that is at hand."""
    return find_player(row.merged_into_id) if row.merged_into_id else row


def add_player(actor: Actor, name: str, **details: Any) -> PlayerRow:
    """`details` are columns of `PlayerRow`, typed or as text. A namesake needs a `number`."""
    with operation(actor) as op:
        row = PlayerRow()
        revise(row, {"name": name, **details})
        _refuse_lookalike(row)
        row.save()
        op.stale.lines([row.id])
        op.log(Reason("audit.player_added", player=row.id))
        return row


def edit_player(actor: Actor, player: PlayerId, **changes: Any) -> AuditEntry | None:
    """Returns the entry to undo it by, or None if nothing changed. A former name is kept as an alias.

    Starting figures apply from the player's first game. To change a rating from now on, `adjust` it.
    """
    with operation(actor) as op:
        row = find_player(player)
        if "name" in changes and name_key(changes["name"] or "") != row.key:
            others = [*changes.get("aliases", row.aliases), row.name]
            changes["aliases"] = [name for name in others if name_key(name) != name_key(changes["name"] or "")]
        revision = change_player(op, row, changes)
        return op.log(Reason("audit.player_edited", player=row.id), row.id, revision) if revision.after else None


def change_player(op: Operation, row: PlayerRow, changes: dict[str, Any]) -> Revision:
    """Saves the changes and has the ratings follow, for a caller who logs them."""
    if row.erased:
        raise Refusal(Reason("book.player_erased"))
    revision = revise(row, changes)
    if revision.after.keys() & {"name", "number"}:
        _refuse_lookalike(row)
    if revision.after.keys() - CONTACT_DETAILS:
        op.stale.player(row.id)
    row.save()
    return revision


def named_player(op: Operation, name: str, number: str = "", sport: str = "") -> PlayerRow:
    """The player whom a result names, who is added on first mention."""
    name, number = " ".join(name.replace("\0", " ").split()), number.replace("\0", " ").strip()
    revise(PlayerRow(), {"name": name or number, "number": number})
    rows = rows_where(PlayerRow, "number", number) if number else []
    rows = rows or [row for row in _bearers(name) if not (number and row.number)]
    found = set(map(kept_player, rows))
    if len(found) > 1:
        raise Refusal(Reason("book.which_player", name=name, count=len(found)))
    if not found:
        return add_player(op.actor, name or number, number=number, sport=sport)
    player = found.pop()
    if number and not rows[0].number and rows[0] == player:
        edit_player(op.actor, player.id, number=number)
    return player


def _bearers(name: str) -> list[PlayerRow]:
    if not (key := name_key(name)):
        return []
    if named := [row for row in rows_where(PlayerRow, "key", key) if not row.erased]:
        return named
    alike = PlayerRow.objects.filter(erased=False, search__contains=" ".join(search_words(name)))
    return [row for row in alike if key in map(name_key, row.aliases)]


def _refuse_lookalike(row: PlayerRow) -> None:
    others = present_players().exclude(id=row.id or 0).order_by()
    if row.number and (holder := others.filter(number=row.number).first()):
        raise Refusal(Reason("book.number_taken", number=row.number, name=holder.name))
    if not row.number and others.filter(key=name_key(row.name)).exists():
        raise Refusal(Reason("book.name_taken", name=row.name))
