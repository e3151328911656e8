"""Which ladder a request is about, which player it acts for, and that they are online."""

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin

from rankbook.club.accounts.models import User
from rankbook.club.accounts.rights import Right
from rankbook.club.ladders.managing import note_online
from rankbook.club.ladders.models import LadderRow
from rankbook.club.prepared import rows_where
from rankbook.model.players import PlayerId
from rankbook.web.api.problems import is_api
from rankbook.web.shell.access import access_of, rights_of
from rankbook.web.shell.asking import number, player_or_404


class Presence(MiddlewareMixin):
    """A player who opens any page of the signed-in club is online."""

    def process_view(self, request: HttpRequest, view: object, *arguments: object) -> None:
        private = not is_api(request) and callable(view) and isinstance(access_of(view), Right)
        if private and isinstance(request.user, User) and request.user.player_id:
            note_online([request.user.player_id])


def ladder_at(slug: str) -> LadderRow:
    if not (found := rows_where(LadderRow, "slug", slug)):
        raise Http404
    return found[0]


def player_at(id: int | str | None) -> PlayerId:
    return player_or_404(number(str(id))).id


def represented(request: HttpRequest) -> PlayerId | None:
    """With `?as=ID`, an organiser acts for a player, such as a child who has no phone."""
    if not (asked := request.GET.get("as")):
        return None
    if Right.ORGANISE not in rights_of(request):
        raise PermissionDenied
    return player_at(asked)


def ladder_url(request: HttpRequest, ladder: LadderRow) -> str:
    other = represented(request)
    return reverse("ladders:show", args=[ladder.slug]) + (f"?as={other}" if other else "")
