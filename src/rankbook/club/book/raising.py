"""A teacher raises a child's rank, or notes a certificate from elsewhere. Neither touches an event already played."""

from datetime import date, timedelta

from django.db.models import Max

from rankbook.club.book import positions
from rankbook.club.book.aliases import played_by
from rankbook.club.book.cache.replay import system_of
from rankbook.club.book.fields import revise
from rankbook.club.book.figures import own_figures, strongest
from rankbook.club.book.models import AdjustmentRow, AuditEntry, FigureKind, FigureRow, RatingList
from rankbook.club.book.operation import Actor, Operation, find, operation
from rankbook.club.book.players import living_player
from rankbook.club.book.ratings import listings
from rankbook.club.book.records import counted_games
from rankbook.model.events import Sport
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Grade, Rank
from rankbook.model.reasons import Reason, Refusal


def raise_rank(actor: Actor, player: PlayerId, rank: Rank, *, why: str, day: date | None = None) -> AuditEntry:
    """From a day on, by default today. Each list that gives them a weaker Go rank follows."""
    with operation(actor) as op:
        row = _dated(op, player, FigureKind.RAISE, day, rank=rank, why=why)
        if not row.why:
            raise Refusal(Reason("people.raise_why"))
        figures, day = own_figures(row.player), row.date or date.max
        present = strongest((figures.rank_on(day), figures.certificate_on(day)))
        if present and present.level >= rank.level:
            raise Refusal(Reason("people.not_a_raise", name=row.player.name, rank=rank, present=present))
        row.save()
        _lift_on_lists(op, row, rank, row.why)
        return op.log(Reason("people.raised", player=row.player_id, rank=rank, day=day), row.id, why=row.why)


def hold_certificate(actor: Actor, player: PlayerId, rank: Rank, *, issuer: str, day: date | None = None) -> AuditEntry:
    """One that somebody else issued on that day. It is never issued or billed here."""
    with operation(actor) as op:
        row = _dated(op, player, FigureKind.CERTIFICATE, day, certificate=rank.plain, issuer=issuer)
        if not row.issuer:
            raise Refusal(Reason("people.certificate_issuer"))
        if any(each.certificate == row.certificate for each in own_figures(row.player).certificates):
            raise Refusal(Reason("people.certificate_known", name=row.player.name, rank=rank.plain))
        row.save()
        _lift_on_lists(op, row, rank.plain, f"{rank.plain} · {row.issuer}")
        what = Reason("people.certificate_held", player=row.player_id, rank=rank.plain, day=row.date or date.max)
        return op.log(what, row.id, why=row.issuer)


def undo_figure(op: Operation, entry: AuditEntry) -> None:
    row = find(FigureRow, entry.subject)
    for adjustment in row.adjustments.all():
        op.stale.since(adjustment.position, adjustment.rating_list_id)
    row.delete()


def _dated(op: Operation, player: PlayerId, kind: FigureKind, day: date | None, **cells: Rank | str) -> FigureRow:
    today = op.club.today()
    row = FigureRow(player=living_player(player), sport=Sport.GO, kind=kind, source=op.source)
    revise(row, {"date": (day := day or today), **cells})
    if day > today:
        raise Refusal(Reason("people.future_day", day=day))
    if (rank := row.rank or row.certificate) is None or rank.grade is Grade.BEGINNER:
        raise Refusal(Reason("people.needs_rank"))
    played = counted_games().filter(played_by([row.player_id]), date__lte=today).exclude(event__sport=Sport.CHESS)
    last = played.aggregate(last=Max("date"))["last"]
    row.counts_from = max(day, last + timedelta(days=1)) if last else day
    return row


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
