"""All that the book holds about one player: handing it over, and erasing it."""

from typing import Any

from django.db import transaction
from django.db.models import Model, Q

from rankbook.club.book import ratings, signals, undoing
from rankbook.club.book.aliases import all_ids, played_by
from rankbook.club.book.fields import as_json
from rankbook.club.book.fingerprints import keep_fingerprints
from rankbook.club.book.groups import GroupFinder
from rankbook.club.book.households import forget_if_empty
from rankbook.club.book.importing.removing import unused
from rankbook.club.book.mentions import Mentions, every_spelling, spellings
from rankbook.club.book.models import (
    AdjustmentRow,
    AuditEntry,
    Edition,
    EntryRow,
    EventRow,
    FigureKind,
    FigureRow,
    GameRow,
    Guardian,
    Household,
    Import,
    Membership,
    Merge,
    PlayerRow,
    RatingList,
    School,
    SchoolClass,
)
from rankbook.club.book.models.players import CONTACT_DETAILS, GROUPS
from rankbook.club.book.operation import Actor, Operation, operation
from rankbook.club.book.players import details_of, find_player
from rankbook.club.database import forget_deleted, snapshot
from rankbook.model.players import PlayerId, name_key
from rankbook.model.reasons import Reason, Refusal
from rankbook.wording import say


def export_player(actor: Actor, player: PlayerId, language: str = "en") -> dict[str, Any]:
    """JSON values for the family who asks. Opponents appear under their public names."""
    with snapshot():
        ids = all_ids((kept := find_player(player)).id)
        entries = EntryRow.objects.filter(player__in=ids).select_related("event").order_by("id")
        log = undoing.entries(player=ids[0])
        data = {
            "player": {"uid": str(kept.uid)} | _details(kept),
            "figures": [
                {"game": row.sport, "kind": row.kind, **_cells(row)} for row in FigureRow.objects.filter(player__in=ids)
            ],
            "membership": [_cells(row) for row in Membership.objects.filter(player__in=ids)],
            "guardians": [_cells(row) for row in Guardian.objects.filter(household__players=kept)],
            "merged_duplicates": [_details(row) for row in PlayerRow.objects.filter(id__in=ids[1:])],
            "entries": [{"event": entry.event.name, **_cells(entry)} for entry in entries],
            "games": _games(ids),
            "adjustments": [_cells(row) for row in AdjustmentRow.objects.filter(player__in=ids)],
            "ratings": {each.slug: _changes(each, ids[0], language) for each in RatingList.objects.all()},
            "log": [
                {"time": entry.time.isoformat(), "by": entry.actor, "what": say(what, language), "why": entry.why}
                for entry, what in undoing.described(log, public=True)
            ],
        }
        signals.player_exported.send(None, ids=ids, data=data)
    with operation(actor) as op:
        op.log(Reason("audit.player_exported", player=ids[0]))
    return data


def erase_player(actor: Actor, player: PlayerId) -> None:
    """Clears who they were, for good. Their id, games and starting figures stay, so nobody's rating moves."""
    with operation(actor) as op:
        if (kept := find_player(player)).erased:
            raise Refusal(Reason("book.player_erased"))
        ids = all_ids(kept.id)
        signals.player_erased.send(None, operation=op, ids=ids)
        homes = _households_ever(ids)
        places = list(PlayerRow.objects.filter(id__in=ids).values_list("class_row", "school_row"))
        for row in PlayerRow.objects.filter(id__in=ids):
            mentions = Mentions(every_spelling(row))
            _forget_in_file_names(row, mentions)
            _forget_in_remarks(op, mentions)
            keep_fingerprints(op.club, kept.id, (*spellings(row), row.print_name))
            _blank(row, kept.id)
        for home in homes:
            forget_if_empty(home)
        # A class or a school of one child says who they were.
        unused(SchoolClass.objects.filter(id__in=[each for each, _ in places])).delete()
        unused(School.objects.filter(id__in=[each for _, each in places])).delete()
        FigureRow.objects.filter(player__in=ids).exclude(kind=FigureKind.START).update(why="", issuer="")
        Merge.objects.filter(duplicate__in=ids).update(set_aside=[])
        EntryRow.objects.filter(player__in=ids).update(school="")
        for adjustment in AdjustmentRow.objects.filter(player__in=ids):
            op.stale.since(adjustment.position, adjustment.rating_list_id)  # its words are in the stored changes
        AdjustmentRow.objects.filter(player__in=ids).update(why="–")
        AuditEntry.objects.filter(Q(player__in=ids) | Q(opponent__in=ids)).update(why="")
        about = Q(player__in=ids) | Q(opponent__in=ids, action="audit.player_merged")  # even one that was undone
        AuditEntry.objects.filter(about).exclude(action__startswith="audit.game_").update(before={}, after={})
        op.log(Reason("audit.player_erased", player=kept.id))
    transaction.on_commit(forget_deleted)


def _blank(row: PlayerRow, number: PlayerId) -> None:
    """A year of birth or a class stays only where some list's ratings rest on it."""
    for name in CONTACT_DETAILS - GROUPS.keys():
        setattr(row, name, [] if name == "aliases" else "")
    by_age = any(edition.rulebook.engine == "fide" for edition in Edition.objects.all())
    row.born = row.born[:4] if by_age else ""
    is_listed = name_key(row.school_class) in {name_key(each.school_class) for each in RatingList.objects.all()}
    GroupFinder().place(row, {"school": "", "school_class": row.school_class if is_listed else ""})
    row.household_row = None
    row.name = row.display_name = f"Erased player {number}"
    row.erased = True
    row.save()


def _households_ever(ids: list[PlayerId]) -> list[Household]:
    """With those that they have moved out of, or that a merge emptied."""
    moves = AuditEntry.objects.filter(player__in=ids, before__has_key="household_row")
    former = [side["household_row"] for move in moves for side in (move.before, move.after)]
    for moved in Merge.objects.filter(duplicate__in=ids).values_list("moved", flat=True):
        former += [old for _model, column, old, *_rest in moved if column == "household_row"]
    return list(Household.objects.filter(Q(players__in=ids) | Q(id__in=filter(None, former))).distinct())


def _forget_in_remarks(op: Operation, mentions: Mentions) -> None:
    """Teachers name a child in reasons about others, and the log keeps the names of deleted events."""
    for entry in AuditEntry.objects.exclude(why=""):
        if mentions(entry.why):
            entry.why, entry.after = "", {name: cell for name, cell in entry.after.items() if name != "why"}
            entry.save()
    for entry in AuditEntry.objects.filter(action="audit.event_deleted"):
        if mentions(entry.figures["name"]):
            entry.figures["name"] = "–"
            entry.save()
    for figure in FigureRow.objects.exclude(why=""):
        if mentions(figure.why):
            figure.why = "–"
            figure.save()
    for adjustment in AdjustmentRow.objects.all():
        if mentions(adjustment.why):
            adjustment.why = "–"
            adjustment.save()
            op.stale.since(adjustment.position, adjustment.rating_list_id)


def _forget_in_file_names(row: PlayerRow, mentions: Mentions) -> None:
    """A file is often named after its players, and an event with no name of its own after its file."""
    for source in Import.objects.all():
        if any(map(mentions, source.files)):
            source.files = ["–" if mentions(file) else file for file in source.files]
            source.save()
    played = GameRow.objects.filter(played_by([row.id])).values("event")
    for event in EventRow.objects.filter(id__in=played):
        if mentions(event.name):
            event.name = f"Event {event.id}"
            event.save()
            AuditEntry.objects.filter(action__startswith="audit.event_", subject=event.id).update(before={}, after={})


def _details(row: PlayerRow) -> dict[str, Any]:
    return {"id": row.id} | {name: as_json(cell) for name, cell in details_of(row).items()}


def _cells(row: Model) -> dict[str, Any]:
    columns = (field for field in row._meta.concrete_fields if field.editable and not field.is_relation)
    return {field.name: as_json(getattr(row, field.name)) for field in columns}


def _games(ids: list[PlayerId]) -> list[dict[str, Any]]:
    rows = GameRow.objects.filter(played_by(ids)).select_related("white", "black", "event")

    def named(player: PlayerRow | None) -> str:
        return "" if player is None else player.name if player.id in ids else player.public_name

    return [
        {"event": game.event.name, "white": named(game.white), "black": named(game.black), **_cells(game)}
        for game in rows.order_by("position")
    ]


def _changes(rating_list: RatingList, player: PlayerId, language: str) -> list[dict[str, Any]]:
    return [
        {
            "date": str(change.date),
            "before": change.before,
            "after": change.after,
            "reason": say(change.reason, language),
        }
        for change in ratings.stored_changes(rating_list, player)
    ]
