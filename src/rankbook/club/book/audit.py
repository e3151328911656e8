"""Reading the log of who changed what."""

from collections.abc import Iterable

from django.db.models import Q, QuerySet

from rankbook.club.book.aliases import all_ids
from rankbook.club.book.models import AuditEntry, EventRow, PlayerRow
from rankbook.club.book.terms import event_title
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.reasons import Figure, Reason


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
