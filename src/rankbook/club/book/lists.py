"""Rating lists, the rulebooks that they follow, and teachers' adjustments."""

from datetime import date
from typing import Any, TypedDict, Unpack

from rankbook.club.book import positions
from rankbook.club.book.cache.rebuild import start_afresh
from rankbook.club.book.cache.replay import blank_system
from rankbook.club.book.fields import Revision, revise
from rankbook.club.book.models import AdjustmentRow, AuditEntry, Edition, RatingList
from rankbook.club.book.names import free_slug
from rankbook.club.book.operation import Actor, Operation, find, operation
from rankbook.club.book.players import living_player
from rankbook.club.book.terms import list_title
from rankbook.model.events import Sport
from rankbook.model.players import Player, PlayerId
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Figure, Reason, Refusal, some
from rankbook.model.record import Record
from rankbook.rulebooks import Rulebook, parse_rulebook, preset_names, preset_text
from rankbook.rulebooks.outline import differences
from rankbook.rules.system import Adjustment, Listing

_WEAKEST = Rank.parse("30k")


class ListDetails(TypedDict, total=False):
    slug: str
    sport: str
    section: str
    school_class: str
    size: int | None
    chosen: bool


class ListChanges(ListDetails, total=False):
    name: str


def create_list(actor: Actor, name: str, rulebook: Rulebook, **details: Unpack[ListDetails]) -> RatingList:
    """The slug is by default from the rulebook's name, else the list's."""
    system = rulebook.rating_system(Record())
    if details.get("sport") == Sport.CHESS and rulebook.text == preset_text("glicko2"):
        rulebook = parse_rulebook(rulebook.text.replace("show = true", "show = false"), rulebook.name)  # Go ranks
    with operation(actor) as op:
        row = RatingList(sport=system.sport or "")
        _revise(row, {"name": name, **details, "slug": details.get("slug") or _free_slug(rulebook.name, name)})
        row.editions.create(name=rulebook.name, text=rulebook.text)
        start_afresh(row)
        op.stale.since(positions.START, row.id)
        op.log(Reason("audit.list_created", name=row.name), row.id)
        return row


def edit_list(actor: Actor, rating_list: int, **changes: Unpack[ListChanges]) -> AuditEntry | None:
    """Its name, slug or filters. Returns the entry to undo it by, or None if nothing changed."""
    with operation(actor) as op:
        row = find(RatingList, rating_list)
        if not (revision := _revise(row, dict(changes))).after:
            return None
        if revision.after.keys() - {"name", "slug", "chosen"}:
            op.stale.since(positions.START, row.id)
        return op.log(Reason("audit.list_edited", name=row.name), row.id, revision)


def delete_list(actor: Actor, rating_list: int) -> None:
    """With its rulebooks and adjustments. The games stay."""
    with operation(actor) as op:
        row = find(RatingList, rating_list)
        op.log(Reason("audit.list_deleted", name=row.name), row.id)
        row.delete()


def adopt_rulebook(actor: Actor, rating_list: int | None, rulebook: Rulebook, start: date = date.min) -> AuditEntry:
    """From a day on, by default from the beginning, until the next edition. With no list: the certificate rules."""
    with operation(actor) as op:
        editions = editions_of(None if rating_list is None else find(RatingList, rating_list).id)
        engine = editions[0].rulebook.engine if editions else "cga"
        if rulebook.engine != engine:
            raise Refusal(Reason("book.other_engine", name=rulebook.name, engine=engine))
        after = {"start": str(start), "name": rulebook.name, "text": rulebook.text}
        before = _put_edition(op, rating_list, after)
        name: Figure = rulebook.name
        earlier = [each.rulebook for each in editions if each.start <= start]
        if changes := differences(earlier[-1], rulebook) if earlier else []:
            name = Reason("rulebook.with_changes", name=name, changes=some(changes, 12))
        what = Reason("audit.rules_from", name=name, start=start)
        if start == date.min:
            what = Reason("audit.rules_replaced", name=name)
        return op.log(what, rating_list, Revision(before, after))


def undo_rulebook(op: Operation, entry: AuditEntry) -> None:
    editions = Edition.objects.filter(rating_list=entry.subject, **entry.after)
    if not editions.exists():
        raise Refusal(Reason("book.changed_since"))
    _put_edition(op, entry.subject, entry.before)


def editions_of(rating_list: int | None) -> list[Edition]:
    """Oldest first. With no list: those of the certificate rules."""
    return list(Edition.objects.filter(rating_list=rating_list))


def rulebook_on(rating_list: int | None, day: date) -> Rulebook | None:
    """The one in force on a day."""
    edition = Edition.objects.filter(rating_list=rating_list, start__lte=day).last()
    return edition.rulebook if edition else None


def adjust(
    actor: Actor,
    rating_list: int,
    player: PlayerId,
    *,
    why: str,
    rating: float | None = None,
    rank: Rank | None = None,
    day: date | None = None,
) -> AuditEntry:
    """Sets a rating or a rank on one list, before the games of the day, which is by default today."""
    with operation(actor) as op:
        row = AdjustmentRow(rating_list=find(RatingList, rating_list), player=living_player(player))
        revision = revise(row, {"date": day or op.club.today(), "rating": rating, "rank": rank, "why": why})
        if row.date > op.club.today():
            raise Refusal(Reason("people.future_day", day=row.date))
        _refuse_useless(row)
        row.save()
        row.position = positions.of_adjustment(row.date, row.id)
        row.save()
        op.stale.since(row.position, row.rating_list_id)
        what = Reason("audit.adjusted", player=row.player_id, name=row.rating_list.name, to=row.rank or row.rating or 0)
        return op.log(what, row.id, revision, row.why)


def undo_adjustment(op: Operation, entry: AuditEntry) -> None:
    row = find(AdjustmentRow, entry.subject)
    op.stale.since(row.position, row.rating_list_id)
    row.delete()


def _refuse_useless(row: AdjustmentRow) -> None:
    if row.rating is None and row.rank is None:
        raise Refusal(Reason("book.adjust_nothing"))
    rulebook = rulebook_on(row.rating_list_id, row.date) or editions_of(row.rating_list_id)[0].rulebook
    system = rulebook.rating_system(Record({0: Player("")}))

    def line(rating: float | None = None, rank: Rank | None = None) -> Listing:
        return system.describe(0, system.adjusted(system.peek(0), Adjustment(0, row.date, rating, rank)))

    if row.rank and not (system.exact and line(rank=row.rank).rank):
        raise Refusal(Reason("book.adjust_no_ranks", name=list_title(row.rating_list.name)))
    if row.rating is not None:
        lowest = min(0, line(rank=_WEAKEST).rating or 0)  # the weakest Go ranks are below nought on some lists
        nearest = line(max(row.rating, lowest)).rating
        if nearest is not None and abs(nearest - row.rating) > 1:
            name = list_title(row.rating_list.name)
            raise Refusal(Reason("people.rating_out_of_range", name=name, rating=row.rating, nearest=round(nearest)))


def _put_edition(op: Operation, rating_list: int | None, edition: dict[str, str]) -> dict[str, str]:
    """Puts an edition in place, or with no text takes it away. Returns what would put things back."""
    start = date.fromisoformat(edition["start"])
    same_day = Edition.objects.filter(rating_list=rating_list, start=start)
    old = {"name": found.name, "text": found.text} if (found := same_day.first()) else {}
    same_day.delete()
    if "text" in edition:
        Edition.objects.create(rating_list_id=rating_list, start=start, name=edition["name"], text=edition["text"])
    if rating_list is not None:
        exact = blank_system(editions_of(rating_list)[0]).exact
        op.stale.since(positions.of_day(start) if exact and start > date.min else positions.START, rating_list)
    return {"start": edition["start"], **old}


def _revise(row: RatingList, changes: dict[str, Any]) -> Revision:
    revision = revise(row, changes)
    if RatingList.objects.filter(slug__iexact=row.slug).exclude(id=row.id or 0).exists():
        raise Refusal(Reason("book.slug_taken", slug=row.slug))
    row.save()
    return revision


def _free_slug(rulebook: str, name: str) -> str:
    taken = {slug.lower() for slug in RatingList.objects.values_list("slug", flat=True)}
    if rulebook in preset_names() and rulebook not in taken:
        return rulebook
    return free_slug(name, "list", taken)
