"""Players entered twice: finding them, and making one of them."""

from collections import defaultdict
from itertools import pairwise
from typing import Any

from django.db.models import Q, QuerySet

from rankbook.club.book import signals
from rankbook.club.book.fields import Revision
from rankbook.club.book.figures import own_figures, strongest
from rankbook.club.book.handover import hand_back, hand_over, households_joined
from rankbook.club.book.households import children_of, status_of
from rankbook.club.book.models import AuditEntry, EntryRow, Household, Membership, Merge, PlayerRow, RatingList, Status
from rankbook.club.book.models.players import FIGURES, GROUPS
from rankbook.club.book.operation import Actor, Operation, find, operation
from rankbook.club.book.players import (
    change_player,
    details_of,
    kept_player,
    living_player,
    present_players,
    untouched_since,
)
from rankbook.club.book.preview import replayed
from rankbook.club.book.ratings import listings
from rankbook.club.book.records import counted_games, read_players
from rankbook.formats.roster import differ
from rankbook.formats.summary import near_pairs
from rankbook.model.games import Result
from rankbook.model.players import PlayerId, name_key
from rankbook.model.reasons import Reason, Refusal

# Players who may be one person entered twice.


def likely_duplicates(of: PlayerId | None = None, most: int = 100) -> list[tuple[PlayerRow, PlayerRow]]:
    """Pairs with nearly the same name, the older row first. Two who have met, or whose numbers differ, are two."""
    bearers = defaultdict(list)
    for number, name in present_players().order_by("id").values_list("id", "name"):
        bearers[name_key(name)].append(number)
    alike = {pair for namesakes in bearers.values() for pair in pairwise(namesakes)}
    alike |= {
        (min(a, b), max(a, b)) for one, other in near_pairs(bearers) for a in bearers[one] for b in bearers[other]
    }
    alike = {pair for pair in alike if of in (None, *pair)}
    players = read_players(PlayerRow.objects.filter(id__in={player for pair in alike for player in pair}))
    pairs = sorted(pair for pair in alike if not differ(players[pair[0]], players[pair[1]]))
    named = {player for pair in pairs[: 10 * most] for player in pair}
    games = counted_games().filter(white__in=named, black__in=named).order_by().values_list("white", "black").distinct()
    met = set(map(frozenset, games))
    rows = PlayerRow.objects.in_bulk(named)
    return [(rows[a], rows[b]) for a, b in pairs[: 10 * most] if frozenset((a, b)) not in met][:most]


# Two rows that are one person.


_BLANK: tuple[object, ...] = (None, "", [])
_NO_DETAIL = {"figures_for"}
_OF_ONE_SPELLING = ("given_name", "family_name", "print_name", "display_name")


def merge_players(actor: Actor, duplicate: PlayerId, into: PlayerId) -> AuditEntry:
    """The other takes the duplicate's facts and every title of both. Its details fill the other's blanks."""
    with operation(actor) as op:
        extra, kept = living_player(duplicate), living_player(into)
        _refuse_two_people(extra, kept)
        titles = _titles(extra, kept)
        _note_stale(op, extra, kept)
        extra.merged_into = kept
        extra.save()
        moving, emptied = _households(extra, kept)
        revision = change_player(op, kept, _inherited(extra, kept) | moving)
        starts = [change_player(op, kept, cells) for cells in _inherited_starts(extra, kept)]
        hand_over(extra, kept, emptied)
        starts += _keep_titles(op, kept, titles)
        revision.after["starts"] = [each._asdict() for each in starts if each.after]
        today = op.club.today()
        if status_of(extra.id, today) == Status.MEMBER != status_of(kept.id, today):
            revision.after["joined"] = kept.memberships.create(status=Status.MEMBER, start=today).id
        signals.player_merged.send(None, operation=op, duplicate=extra, kept=kept, undone=False)
        return op.log(Reason("audit.player_merged", player=kept.id, opponent=extra.id), extra.id, revision)


def undo_merge(op: Operation, entry: AuditEntry) -> None:
    extra, kept = find(PlayerRow, entry.subject), find(PlayerRow, entry.player)
    op.stale.player((holder := living_player(kept.id)).id)
    _refuse_out_of_order(entry, extra, kept)
    hand_back(extra)
    extra.refresh_from_db()
    extra.merged_into = None
    extra.save()  # first, or the household that the other leaves would pass for theirs alone
    kept.refresh_from_db()
    for start in reversed(_starts(entry)):
        change_player(op, kept, untouched_since(kept, Revision(**start)))
    change_player(op, kept, untouched_since(kept, Revision(entry.before, entry.after)))
    brought = set(entry.after.get("aliases", ())) - set(entry.before.get("aliases", ()))
    for row in PlayerRow.objects.filter(id__in=(kept.id, holder.id)):  # whatever other spellings they have gained
        next_merge = _later_merges(entry).filter(player=row.id).order_by("id").first()
        own = next_merge.before.get("aliases", row.aliases) if next_merge else ()
        change_player(op, row, {"aliases": [name for name in row.aliases if name in own or name not in brought]})
    kept.refresh_from_db()
    Membership.objects.filter(id=entry.after.get("joined", 0)).delete()
    _note_stale(op, extra, kept)
    signals.player_merged.send(None, operation=op, duplicate=extra, kept=kept, undone=True)


def check_edit_can_be_undone(entry: AuditEntry) -> None:
    """Not while a merge has passed on what it gave, nor where it replaced what an undone merge had brought."""
    row = find(PlayerRow, entry.subject)
    if (
        row.merged_into_id
        and untouched_since(kept_player(row), Revision(entry.before, entry.after)).keys() - _NO_DETAIL
    ):
        raise Refusal(Reason("book.changed_since"))
    replaced = {name: cell for name, cell in entry.before.items() if name not in _NO_DETAIL}
    for merge in AuditEntry.objects.filter(action="audit.player_merged", player=row.id, id__lt=entry.id, undone=True):
        brought = [item for cells in (merge.after, *(it["after"] for it in _starts(merge))) for item in cells.items()]
        undone_since = AuditEntry.objects.filter(action="audit.undone", id__gt=entry.id, figures__number=merge.id)
        if any(item in brought for item in replaced.items()) and undone_since.exists():
            raise Refusal(Reason("book.cannot_undo"))


def _starts(merge: AuditEntry) -> list[dict[str, Any]]:
    return list(merge.after.get("starts", []))


def _later_merges(entry: AuditEntry) -> QuerySet[AuditEntry]:
    return AuditEntry.objects.filter(action="audit.player_merged", id__gt=entry.id, undone=False)


def _refuse_out_of_order(entry: AuditEntry, extra: PlayerRow, kept: PlayerRow) -> None:
    """A later merge may have built on this one or passed on what it brought, and its household may have changed."""
    later = _later_merges(entry)
    passed_on = kept.merged_into_id and (entry.before.keys() - {"aliases"} or _starts(entry))
    homes = {new for _old, new in households_joined(extra.merge)}
    merges = Merge.objects.filter(duplicate__in=later.values("subject"))
    emptied = (old for merge in merges for old, _new in households_joined(merge))
    if passed_on or _changed_home(entry) or later.filter(player=kept.id).exists() or not homes.isdisjoint(emptied):
        raise Refusal(Reason("book.changed_since"))


def _changed_home(merge: AuditEntry) -> bool:
    """Whether the player kept has since left or renamed the household that the merge gave them."""
    if not (home := merge.after.get("household_row")):
        return False
    edited = Q(action="audit.player_edited") & (Q(before__household_row=home) | Q(before__has_key="household"))
    renamed = Q(action="people.household_renamed", subject=home)
    return AuditEntry.objects.filter(edited | renamed, player=merge.player, id__gt=merge.id, undone=False).exists()


def _refuse_two_people(extra: PlayerRow, kept: PlayerRow) -> None:
    if extra.id == kept.id:
        raise Refusal(Reason("book.merge_same", name=kept.name))
    met = Q(white=kept, black=extra) | Q(white=extra, black=kept)
    if game := counted_games().filter(met).select_related("event").first():
        raise Refusal(Reason("book.merge_met", name=extra.name, other=kept.name, event=game.event.name))
    paired = counted_games().filter(event__paired_here=True, round__isnull=False).exclude(result=Result.ABSENT)
    ours, theirs = (
        set(paired.filter(Q(white=row) | Q(black=row)).values_list("event__name", "event", "round"))
        for row in (kept, extra)
    )
    if both := ours & theirs:
        event, _, round = min(both)
        raise Refusal(Reason("book.merge_same_round", name=extra.name, other=kept.name, round=round or 0, event=event))


def _note_stale(op: Operation, extra: PlayerRow, kept: PlayerRow) -> None:
    op.stale.player(extra.id)
    op.stale.player(kept.id)
    for event in EntryRow.objects.filter(player=extra, event__entries__player=kept).values_list("event", flat=True):
        op.stale.event(event)


def _households(extra: PlayerRow, kept: PlayerRow) -> tuple[dict[str, Household], Household | None]:
    """Where the kept player moves to, if anywhere, and the household that is left with no children."""
    ours, theirs = kept.household_row, extra.household_row
    if theirs is None or theirs == ours:
        return {}, None
    if ours is None or (not ours.name and children_of(ours.id).count() == 1):
        return {"household": theirs}, ours
    return {}, None if children_of(theirs.id).exists() else theirs


def _inherited(extra: PlayerRow, kept: PlayerRow) -> dict[str, Any]:
    ours, theirs = details_of(kept), details_of(extra)
    passed_over = (*FIGURES, *GROUPS, "sport", *(() if extra.key == kept.key else _OF_ONE_SPELLING))
    details = {name: theirs[name] for name in ours if name not in passed_over and ours[name] in _BLANK}
    if not kept.school_row:
        details["school"] = extra.school_row
    if not kept.class_row and kept.school_row in (None, extra.school_row):
        details["school_class"] = extra.class_row
    names = {name_key(name): name for name in (*kept.aliases, extra.name, *extra.aliases)}
    return details | {"aliases": [name for key, name in names.items() if key != kept.key]}


def _inherited_starts(extra: PlayerRow, kept: PlayerRow) -> list[dict[str, Any]]:
    """In each game, the kept player's figures stand. Titles add up, and the stronger certificate is held."""
    figures, changes = own_figures(kept), []
    for sport, theirs in own_figures(extra).starts.items():
        ours = figures.start(sport or extra.sport)
        cells = {name: cell for name, cell in theirs.cells().items() if getattr(ours, name) in _BLANK}
        cells["titles"] = list(dict.fromkeys((*ours.titles, *theirs.titles)))
        brought = {"certificate": theirs.certificate}  # one that was issued here must not become a start
        signals.sheet_compared.send(None, added={kept.id: brought}, changed={}, notes=[])
        cells["certificate"] = strongest((ours.certificate, brought.get("certificate")))
        changes.append(cells | {"figures_for": sport or extra.sport})
    return changes


def _titles(extra: PlayerRow, kept: PlayerRow) -> dict[RatingList, list[str]]:
    both = {each: listings(each, [kept.id, extra.id]).values() for each in RatingList.objects.all()}
    return {each: [title for line in lines for title in line.titles or ()] for each, lines in both.items()}


def _keep_titles(op: Operation, kept: PlayerRow, held: dict[RatingList, list[str]]) -> list[Revision]:
    """A title is for life. One that the joined games would no longer earn becomes one that they came with."""
    revisions = []
    for rating_list, titles in held.items():
        own = own_figures(kept).start(rating_list.sport).titles
        if earned := [title for title in dict.fromkeys(titles) if title not in own]:
            line = replayed(rating_list, op.stale.of_list(rating_list.id)).get(kept.id)
            if lost := [title for title in earned if title not in ((line and line.titles) or ())]:
                revisions.append(change_player(op, kept, {"titles": [*own, *lost], "figures_for": rating_list.sport}))
    return revisions
