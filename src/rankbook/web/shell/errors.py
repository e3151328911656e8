"""The pages for what went wrong."""

import sys
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotAllowed
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from rankbook.club.database import trouble
from rankbook.model.reasons import Refusal
from rankbook.web.api.problems import is_api, problem
from rankbook.web.settings import setting
from rankbook.web.shell.logs import note
from rankbook.web.shell.words import say
from rankbook.web.shell.working import StillWorking


class Refusals(MiddlewareMixin):
    """Shows a refusal that no form has caught, a page that is still working, and a wrong method.

    It also logs each request that lacked a right, a token or a form's CSRF token.
    """

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if response.status_code in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            note(request, "refused")
        if not isinstance(response, HttpResponseNotAllowed):
            return response
        text = _("This address takes only %(methods)s requests. Nothing was changed.") % {"methods": response["Allow"]}
        page = error_page(request, 405, _("That cannot be done"), text)
        page["Allow"] = response["Allow"]
        return page

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, StillWorking):
            return error.response
        if reason := trouble(error):
            return error_page(request, 503, _("That cannot be done"), say(reason))
        if isinstance(error, Refusal):
            return error_page(request, 400, _("That cannot be done"), say(error))
        return None


def error_page(request: HttpRequest, status: int, title: str, text: str) -> HttpResponse:
    if is_api(request):
        return problem(status, text)
    if "HX-Request" in request.headers:
        return HttpResponse(text, status=status, content_type="text/plain; charset=utf-8")
    context = {"title": title, "text": text}
    if status >= 500:  # the database may be the cause, so this page is drawn without it
        return HttpResponse(render_to_string("shell/error.html", context | {"demo": setting("DEMO")}), status=status)
    return render(request, "shell/error.html", context, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    text = _("What was sent is too large or cannot be read. Nothing was changed.")
    return error_page(request, 400, _("That cannot be done"), text)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    text = _("Your role does not include this page. The club's owner can change your role.")
    return error_page(request, 403, _("This page is not open to you"), text)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    text = _("Nothing was changed. Go back, reload the page and try again. Rankbook needs cookies to be allowed.")
    return error_page(request, 403, _("That form is out of date"), text)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    text = _("There is nothing at this address. It may be mistyped, or what was here has been removed.")
    return error_page(request, 404, _("Page not found"), text)


def server_error(request: HttpRequest) -> HttpResponse:
    if reason := trouble(sys.exception()):  # met by a middleware, before any view
        return error_page(request, 503, _("That cannot be done"), say(reason))
    text = _("Everything that was confirmed is safe. Try again; the window that runs Rankbook shows the cause.")
    return error_page(request, 500, _("Something went wrong"), text)
