"""The one shape of every error of the API: problem details (RFC 9457)."""

from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, JsonResponse

from rankbook.model.reasons import Reason, Refusal
from rankbook.web.shell.words import say

CONTENT_TYPE = "application/problem+json"
_TEXT = {"type": "string"}
SCHEMA = {
    "type": "object",
    "required": ["type", "title", "status", "detail"],
    "properties": {
        "type": _TEXT,
        "title": _TEXT,
        "status": {"type": "integer"},
        "detail": _TEXT,
        "reason": _TEXT | {"description": "The key of the refusal, which is the same in every language."},
        "code": _TEXT | {"description": "The rule of a ladder that refuses, such as `out-of-reach`."},
        "until": {"type": ["string", "null"], "description": "When that rule stops refusing, if time alone ends it."},
        "errors": {
            "type": "array",
            "items": {
                "type": "object",
                "properties": {"detail": _TEXT, "field": _TEXT, "reason": _TEXT, "figures": {"type": "object"}},
            },
        },
    },
}
_STATUSES = {
    "api.not_json": 400,
    "api.no_token": 401,
    "api.no_scope": 403,
    "api.no_list": 404,
    "api.no_standings": 404,
    "api.not_listed": 404,
    "api.not_found": 404,
    "api.answer_erased": 410,
    "api.too_large": 413,
    "api.too_fast": 429,
    "book.busy": 503,
    "book.damaged": 503,
    "book.unreachable": 503,
    "book.unwritable": 503,
}
"""Every other refusal is 422."""


def is_api(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/")


def problem(status: int, detail: str, **more: Any) -> JsonResponse:
    body = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "detail": detail, **more}
    headers = {"WWW-Authenticate": "Bearer"} if status == HTTPStatus.UNAUTHORIZED else {}
    return JsonResponse(body, status=status, content_type=CONTENT_TYPE, headers=headers)


def refused(refusal: Refusal, **more: Any) -> JsonResponse:
    if refusal.reason.key == "book.not_found":  # whose words are for somebody looking at a page
        refusal = Refusal(Reason("api.not_found"))
    reason = refusal.reason
    errors = [
        {"reason": note.reason.key, "detail": say(note), "figures": note.reason.to_json()["figures"]}
        for note in refusal.problems
    ]
    reply = problem(_STATUSES.get(reason.key, 422), say(refusal), reason=reason.key, errors=errors, **more)
    if reply.status_code in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
        reply["Retry-After"] = str(reason.figures.get("seconds", 5))
    return reply
