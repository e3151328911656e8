"""Answers that are not plain pages: a file, and a secret that is shown once."""

import json
from collections.abc import Callable
from io import BytesIO
from typing import Any

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import slugify
from django.utils.translation import gettext as _

from rankbook.club.book.operation import operation
from rankbook.club.idempotency.answers import is_first
from rankbook.web.shell.access import actor_of

# Files as answers.


def file_named(content: bytes, *words: object, ending: str) -> FileResponse:
    """A PDF or a picture opens in the browser, ready to print. Anything else is saved."""
    name = slugify(" ".join(str(word) for word in words if word), allow_unicode=True)[:100]
    return FileResponse(BytesIO(content), as_attachment=ending not in ("pdf", "png"), filename=f"{name}.{ending}")


# Showing a new secret once, on a page that can be reloaded without making another.


def make_once(request: HttpRequest, route: str, make: Callable[[], dict[str, Any]]) -> HttpResponse:
    """Shows next what `make` gives. A form that is sent again makes nothing, and leads to the same page.

    A form that was opened anew is another form, since Django masks its CSRF token afresh for each page.
    """
    with operation(actor := actor_of(request)):
        if is_first(json.dumps([actor.user, request.path, sorted(request.POST.lists())])):
            request.session[f"once {route}"] = make()
            request.session.save()  # before the second of a double click can ask for it
            request.session.modified = False
    return redirect(route)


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
