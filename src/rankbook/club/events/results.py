"""Results from many hands at once. Nobody's result is overwritten unseen, and a tap sent twice counts once."""

from typing import NamedTuple

from django.db.models import QuerySet

from rankbook.club.book.events import check_open
from rankbook.club.book.games import correct_game
from rankbook.club.book.lock import StampReach
from rankbook.club.book.models import EventRow, GameRow
from rankbook.club.book.operation import Actor, find, operation
from rankbook.club.events.models import ManagedEvent, ResultReport
from rankbook.club.prepared import prepared
from rankbook.model.games import UNPAIRED, EventId, Result
from rankbook.model.reasons import Reason, Refusal


class ReportedResult(NamedTuple):
    game: int
    result: Result
    """`*` takes a result back."""
    seen: Result
    """The result that the device was showing."""
    key: str
    """The same when the tap is sent again."""
    device: str


def report_result(actor: Actor, event: EventId, report: ReportedResult, *, decides: bool) -> None:
    """Takes the result, or keeps it as a dispute for an organiser.

    A volunteer fills an open game, and corrects what their own device entered until the next round is out. Whoever
    `decides` replaces any result that they have seen, and that settles its dispute.
    """
    with operation(actor, StampReach.RESULTS) as op:
        op.defer_replay = True
        check_open(find(EventRow, find(ManagedEvent, event).pk))
        if (game := next(iter(_table(event, report.game)), None)) is None or report.result in UNPAIRED:
            raise Refusal(Reason("day.no_such_table"))
        earlier = _reports_of(game.id)
        if any(it.key == report.key for it in earlier):
            return
        last, has_seen = next((it for it in reversed(earlier) if it.taken), None), report.seen == game.result
        is_own = last is not None and (last.device, last.result) == (report.device, game.result)
        may_replace = has_seen if decides else is_own and not _tables(event).filter(round__gt=game.round or 0).exists()
        differs = report.result != game.result
        taken = differs and (may_replace or game.result == Result.UNFINISHED)
        if taken:
            correct_game(actor, game.id, result=report.result)
        elif differs:
            op.log(Reason("day.audit_disputed", event=event, table=game.table or 0, round=game.round or 0), event)
        taps = ResultReport.objects.filter(game=game) if earlier else ResultReport.objects.none()
        if decides and has_seen:
            if taps.filter(disputed=True).update(disputed=False):
                op.log(Reason("day.audit_settled", event=event, table=game.table or 0, round=game.round or 0), event)
                taps.update(taken=False)
        else:
            taps.filter(device=report.device).update(disputed=False)
        if not (taken or differs):  # two have now said so, and neither may change it alone
            taps.exclude(device=report.device).update(taken=False)
        cells = {"key": report.key, "device": report.device, "result": report.result}
        ResultReport.objects.create(game=game, taken=taken, disputed=differs and not taken, **cells)


def _tables(event: EventId) -> QuerySet[GameRow]:
    return GameRow.objects.filter(event=event, void=False).exclude(result__in=sorted(UNPAIRED))


@prepared
def _table(event: EventId, game: int) -> QuerySet[GameRow]:
    return _tables(event).filter(id=game)


@prepared
def _reports_of(game: int) -> QuerySet[ResultReport]:
    return ResultReport.objects.filter(game=game).order_by("id")


@prepared
def reports_since(event: EventId, report: int) -> QuerySet[ResultReport, tuple[int, int]]:
    """The game and the id of each later one, oldest first."""
    return ResultReport.objects.filter(id__gt=report, game__event=event).order_by("id").values_list("game", "id")
