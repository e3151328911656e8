"""Showing a new secret once, on a page that can be reloaded without making another."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _


def show_next(request: HttpRequest, route: str, **context: Any) -> HttpResponse:
    """Leads to the page of this route, whose view is `show_once`. The session holds the secret until it opens."""
    request.session[f"once {route}"] = context
    return redirect(route)


def show_once(request: HttpRequest, template: str, afterwards: str) -> HttpResponse:
    """A second visit leads to the route `afterwards`."""
    route = request.resolver_match and request.resolver_match.view_name
    if context := request.session.pop(f"once {route}", None):
        return render(request, template, context)
    messages.info(request, _("That was shown once, and cannot be shown again. If you did not copy it, replace it."))
    return redirect(afterwards)
