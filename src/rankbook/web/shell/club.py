"""The club's own settings, read once for each request."""

from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from rankbook.club.book.club import the_club
from rankbook.club.book.models import Club
from rankbook.club.usage import Usage
from rankbook.web.api.problems import is_api


def club_of(request: HttpRequest) -> Club:
    if "club" not in vars(request):
        vars(request)["club"] = the_club()
    club: Club = vars(request)["club"]
    return club


def usage_of(request: HttpRequest) -> Usage:
    if "usage" not in vars(request):
        vars(request)["usage"] = Usage(club_of(request))
    usage: Usage = vars(request)["usage"]
    return usage


class ClubTime(MiddlewareMixin):
    """Pages show and read times on the club's clock."""

    def process_view(self, request: HttpRequest, *arguments: object) -> None:
        if not is_api(request) and request.path != reverse("home:health"):
            timezone.activate(club_of(request).time_zone)

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        timezone.deactivate()
        return response
