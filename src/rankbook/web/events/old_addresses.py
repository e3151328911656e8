"""Bookmarks from the time when an event that was run here had its pages under /day/."""

import re

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.utils.encoding import escape_uri_path

from rankbook.club.accounts.rights import Right
from rankbook.web.shell.access import needs


@needs(Right.READ)
def moved(request: HttpRequest, rest: str = "") -> HttpResponse:
    """A form that was open is sent on as it is."""
    rest = re.sub(r"^(\d+)/$", r"\1/rounds/", re.sub(r"^(\d+)/players/", r"\1/entries/", rest))
    query = f"?{request.GET.urlencode()}" if request.GET else ""
    return redirect(reverse("events:index") + escape_uri_path(rest) + query, preserve_request=True)


app_name = "day"
urlpatterns = [path("", moved, name="index"), path("<path:rest>", moved, name="moved")]
