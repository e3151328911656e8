"""What pages call the games and the results."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from rankbook.club.book.models import EventRow
from rankbook.model.events import Sport
from rankbook.model.games import Result

SPORTS = {Sport.GO: _("Go"), Sport.CHESS: _("Chess")}


RESULTS: dict[str, Any] = {
    Result.WHITE_WINS: _("White won"),
    Result.DRAW: _("Draw"),
    Result.BLACK_WINS: _("Black won"),
    Result.WHITE_BY_FORFEIT: _("White won by forfeit"),
    Result.BLACK_BY_FORFEIT: _("Black won by forfeit"),
    Result.BOTH_LOSE: _("Both lost"),
    Result.BOTH_WIN: _("Both won"),
    Result.UNFINISHED: _("No result yet"),
    Result.BYE: _("Bye"),
    Result.HALF_BYE: _("Half-point bye"),
    Result.ABSENT: _("Absent"),
}


def sport_of(event: EventRow) -> object:
    return SPORTS[Sport(event.sport)] if event.sport else ""
