"""A teacher raises a child's rank, or notes a certificate from elsewhere. Neither touches an event already played."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.dispatch import Signal

from rankbook.club.book import positions
from rankbook.club.book.aliases import played_by
from rankbook.club.book.cache.replay import system_of
from rankbook.club.book.club import the_club
from rankbook.club.book.fields import Revision, revise
from rankbook.club.book.figures import own_figures, strongest
from rankbook.club.book.lists import rulebook_on
from rankbook.club.book.models import AdjustmentRow, AuditEntry, FigureKind, FigureRow, PlayerRow, RatingList
from rankbook.club.book.operation import Actor, Operation, find, operation
from rankbook.club.book.players import edit_player, find_player, living_player
from rankbook.club.book.ratings import count_games, listings
from rankbook.club.book.records import counted_games
from rankbook.model.events import Sport
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Grade, Rank
from rankbook.model.reasons import Reason, Refusal, some

_NOT_GIVEN = "–"

rank_raised = Signal()
"""`operation`, `figure` (a raise, or a certificate from elsewhere), `undone`, and `entries`: a dict to which a receiver
adds, by event, the rank of each entry that it lifts. On an undo it has them back, and the figure is deleted already.
"""


def raise_rank(
    actor: Actor, player: PlayerId, rank: Rank, *, why: str, day: date | None = None, above: Rank | None = None
) -> AuditEntry:
    """From a day on, by default today. Each list that gives them a weaker Go rank follows.

    It must be stronger than their figures, and than `above`: the rank that their results have brought them to.
    """
    with operation(actor) as op:
        row = _dated(op, player, FigureKind.RAISE, day, rank=rank, why=why)
        if not row.why:
            raise Refusal(Reason("people.raise_why"))
        figures, day = own_figures(row.player), row.date or date.max
        present = strongest((figures.rank_on(date.max), figures.certificate_on(day), above))
        if present and present.level >= rank.level:
            raise Refusal(Reason("people.not_a_raise", name=row.player.name, rank=rank, present=present))
        row.save()
        lifted = _lift(op, row, rank, row.why)
        return op.log(Reason("people.raised", player=row.player_id, rank=rank, day=day), row.id, lifted, row.why)


def hold_certificate(actor: Actor, player: PlayerId, rank: Rank, *, issuer: str, day: date | None = None) -> AuditEntry:
    """One that somebody else issued on that day. It is never issued or billed here."""
    with operation(actor) as op:
        row = _dated(op, player, FigureKind.CERTIFICATE, day, certificate=rank.plain, issuer=issuer)
        if not row.issuer:
            raise Refusal(Reason("people.certificate_issuer"))
        if any(each.certificate == row.certificate for each in own_figures(row.player).certificates):
            raise Refusal(Reason("people.certificate_known", name=row.player.name, rank=rank.plain))
        row.save()
        lifted = _lift(op, row, rank.plain, f"{rank.plain} · {row.issuer}")
        what = Reason("people.certificate_held", player=row.player_id, rank=rank.plain, day=row.date or date.max)
        return op.log(what, row.id, lifted, row.issuer)


def take_figures(op: Operation, row: PlayerRow, sport: str, cells: Mapping[str, Any]) -> list[Reason]:
    """What a newer sheet says of a known player. Returns a note on each rank or certificate that is no plain start.

    Once they have played, a stronger one counts from today and a weaker one not at all, so that past events stand.
    """
    start, notes, today = dict(cells), [], op.club.today()
    if start.keys() & {"rank", "certificate"} and _last_go_game(row.id, today):
        if held := start.pop("certificate", None):
            present = own_figures(row).certificate_on(today)
            if not present or held.level > present.level:
                hold_certificate(op.actor, row.id, held, issuer=_NOT_GIVEN)
                notes.append(Reason("people.held_from_today", name=row.name, rank=held))
            elif held.level < present.level:
                notes.append(Reason("people.stays", name=row.name, rank=held, present=present))
        figures = own_figures(row)
        if (given := figures.rank_on(today)) and (rank := start.pop("rank", None)):
            present = strongest((given, figures.certificate_on(today))) or given
            if rank.level > present.level:
                raise_rank(op.actor, row.id, rank, why=_NOT_GIVEN)
                notes.append(Reason("people.raised_from_today", name=row.name, rank=rank))
            elif rank.level < present.level and rank != figures.start(Sport.GO).rank:
                notes.append(Reason("people.stays", name=row.name, rank=rank, present=present))
    edit_player(op.actor, row.id, figures_for=sport, **start)
    return notes


def starts_corrected(edits: QuerySet[AuditEntry]) -> list[Reason]:
    """For a door that has no preview: a note on those whose starts these edits changed, and who have played."""
    games = counted_games().exclude(source__in=edits.exclude(source=None).values("source"))
    games, rewritten = games.filter(Q(white=OuterRef("id")) | Q(black=OuterRef("id"))), Q()
    for sport, others in (("", ()), ("go", ("chess",)), ("chess", ("go",))):
        changed = edits.filter(action="audit.player_edited", after__figures_for=sport).values("player")
        rewritten |= Q(Exists(games.exclude(event__sport__in=others)), id__in=changed)
    played = PlayerRow.objects.filter(rewritten).order_by("search", "id")
    names = list(played.values_list("name", flat=True))
    return [Reason("people.starts_corrected", names=some(names))] if names else []


def undo_figure(op: Operation, entry: AuditEntry) -> None:
    row = find(FigureRow, entry.subject)
    for adjustment in row.adjustments.all():
        op.stale.since(adjustment.position, adjustment.rating_list_id)
    row.delete()
    rank_raised.send(None, operation=op, figure=row, undone=True, entries=entry.before.get("entries", {}))


def _dated(op: Operation, player: PlayerId, kind: FigureKind, day: date | None, **cells: Rank | str) -> FigureRow:
    today = op.club.today()
    row = FigureRow(player=living_player(player), sport=Sport.GO, kind=kind, source=op.source)
    revise(row, {"date": (day := day or today), **cells})
    if day > today:
        raise Refusal(Reason("people.future_day", day=day))
    if (rank := row.rank or row.certificate) is None or rank.grade is Grade.BEGINNER:
        raise Refusal(Reason("people.needs_rank"))
    last = _last_go_game(row.player_id, today)
    row.counts_from = max(day, last + timedelta(days=1)) if last else day
    return row


def _last_go_game(player: PlayerId, today: date) -> date | None:
    played = counted_games().filter(played_by([player]), date__lte=today).exclude(event__sport=Sport.CHESS)
    last: date | None = played.aggregate(last=Max("date"))["last"]
    return last


def _lift(op: Operation, figure: FigureRow, rank: Rank, why: str) -> Revision | None:
    """Returns what the undo needs."""
    _lift_on_lists(op, figure, rank, why)
    entries: dict[str, str] = {}
    rank_raised.send(None, operation=op, figure=figure, undone=False, entries=entries)
    return Revision({"entries": entries}, {}) if entries else None


def _lift_on_lists(op: Operation, figure: FigureRow, rank: Rank, why: str) -> None:
    """A fit such as `strength` is left to the results, as it measures whether the raise was right."""
    for rating_list in RatingList.objects.exclude(sport=Sport.CHESS):
        line = listings(rating_list, [figure.player_id]).get(figure.player_id)
        if line and line.rank and line.rank.level < rank.level and system_of(rating_list).exact:
            day = figure.counts_from or date.min
            row = AdjustmentRow.objects.create(
                rating_list=rating_list, player=figure.player, date=day, rank=rank, why=why, figure=figure
            )
            row.position = positions.of_adjustment(day, row.id)
            row.save()
            op.stale.since(row.position, rating_list.id)


# A newcomer's own estimate of their Go rank.


def may_declare(player: PlayerRow) -> bool:
    """In a club that keeps `igs` ranks, until their first game, unless the club has said where they start."""
    figures = own_figures(player)
    start, rank = figures.start(Sport.GO), figures.rank_on(date.max)
    is_placed = figures.certificate_on(date.max) or start.rating is not None or (rank and rank.mark != "?")
    if is_placed or player.erased or player.sport == Sport.CHESS or count_games(player.id):
        return False
    today = the_club().today()
    rulebooks = (rulebook_on(each.id, today) for each in RatingList.objects.all())
    return any(rulebook and rulebook.engine == "igs" for rulebook in rulebooks)


def declare_rank(actor: Actor, player: PlayerId, rank: Rank) -> None:
    """The rank is provisional, however it was written. `BC` takes an estimate back."""
    with operation(actor):
        if not may_declare(find_player(player)):
            raise Refusal(Reason("book.rank_settled"))
        if rank.grade is Grade.PRO:
            raise Refusal(Reason("book.professional_declared"))
        edit_player(actor, player, rank=None if rank.grade is Grade.BEGINNER else replace(rank, mark="?"))
