"""Two rows that are one person."""

from django.db.models import Q

from rankbook.club.book import signals
from rankbook.club.book.aliases import all_ids
from rankbook.club.book.fields import as_json
from rankbook.club.book.models import AuditEntry, PlayerRow
from rankbook.club.book.operation import Actor, Operation, find, operation
from rankbook.club.book.players import change_player, find_player
from rankbook.club.book.records import counted_games
from rankbook.model.players import PlayerId, name_key
from rankbook.model.reasons import Reason, Refusal


def merge_players(actor: Actor, duplicate: PlayerId, into: PlayerId) -> AuditEntry:
    """The duplicate's facts are read as the other's from now on, and its details fill the other's blanks."""
    with operation(actor) as op:
        extra, kept = find_player(duplicate), find_player(into)
        if extra.id == kept.id:
            raise Refusal(Reason("book.merge_same", name=kept.name))
        if extra.erased:
            raise Refusal(Reason("book.player_erased"))
        ours, theirs = all_ids(kept.id), all_ids(extra.id)
        met = Q(white__in=ours, black__in=theirs) | Q(white__in=theirs, black__in=ours)
        if game := counted_games().filter(met).select_related("event").first():
            raise Refusal(Reason("book.merge_met", name=extra.name, other=kept.name, event=game.event.name))
        extra.merged_into = kept
        extra.save()
        revision = change_player(op, kept, _inherited(extra, kept))
        op.stale.player(kept.id)
        signals.player_merged.send(None, operation=op, duplicate=extra, kept=kept, undone=False)
        return op.log(Reason("audit.player_merged", player=kept.id, opponent=extra.id), extra.id, revision)


def undo_merge(op: Operation, entry: AuditEntry) -> None:
    extra, kept = find(PlayerRow, entry.subject), find(PlayerRow, entry.player)
    op.stale.player(kept.id)
    untouched = {name: old for name, old in entry.before.items() if as_json(getattr(kept, name)) == entry.after[name]}
    change_player(op, kept, untouched)
    extra.merged_into = None
    extra.save()
    signals.player_merged.send(None, operation=op, duplicate=extra, kept=kept, undone=True)


def _inherited(extra: PlayerRow, kept: PlayerRow) -> dict[str, object]:
    columns = [field.name for field in PlayerRow._meta.concrete_fields if field.editable and not field.primary_key]
    blanks = {name: getattr(extra, name) for name in columns if getattr(kept, name) in (None, "", [])}
    names = {name_key(name): name for name in (*kept.aliases, extra.name, *extra.aliases)}
    return blanks | {"aliases": [name for key, name in names.items() if key != kept.key]}
