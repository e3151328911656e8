"""What every route gets: limits on size and rate, idempotency keys, one commit, and 503 for a lost database."""

import json
import math
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from functools import wraps
from time import monotonic
from typing import Any

from django.http import HttpRequest, HttpResponse
from ninja.parser import Parser
from ninja.security import HttpBearer

from rankbook.club.accounts.models import Token
from rankbook.club.accounts.rights import Right
from rankbook.club.accounts.tokens import find_token
from rankbook.club.book.operation import Actor, Operation, operation
from rankbook.club.database import plain_failures
from rankbook.club.idempotency.answers import once
from rankbook.model.reasons import Reason, Refusal
from rankbook.web.api.problems import CONTENT_TYPE, refused
from rankbook.web.settings import setting

# Each operation names the scope that it takes: `auth=Scope(Right.READ)`.


class TokenScope(HttpBearer):
    def __init__(self, right: Right | None) -> None:
        """With None, no token is enough."""
        super().__init__()
        self.right = right

    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        found = presented_token(request)
        if found and self.right not in found.rights:
            raise Refusal(Reason("api.no_scope", scope=str(self.right)))
        return found


def presented_token(request: HttpRequest) -> Token | None:
    """Whatever its scopes. It is looked up once."""
    if "token" not in vars(request):
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        vars(request)["token"] = find_token(secret.strip()) if scheme.lower() == "bearer" else None
    token: Token | None = vars(request)["token"]
    return token


def token_of(request: HttpRequest) -> Token:
    token: Token = vars(request)["token"]
    return token


def token_actor(request: HttpRequest) -> Actor:
    return Actor(token_of(request).name, is_program=True)


# What every route gets: limits on size and rate, idempotency keys, one commit, and 503 for a lost database.


KEY_HEADER = "Idempotency-Key"
LONGEST_KEY = 255
LARGEST_BODY = 1_000_000
WRITES = ("POST", "PUT", "PATCH", "DELETE")
_KEEPS_ITS_OWN_KEYS = ("POST", "/api/v1/games")
_LOCK_LATE = ("/games/batch", "/rounds", "/presence")
"""Routes that do much of their work before they take the write lock, or seldom need it. They call `lock`."""


class _Failed(Exception):
    """Carries an error's answer out of the transaction, which it rolls back."""

    def __init__(self, answer: HttpResponse) -> None:
        self.answer = answer


class ObjectParser(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        """Ninja would hide the cause, so `guarded` calls this first, and its result is kept."""
        if "json" not in vars(request):
            try:
                body = json.loads(request.body)
            except (ValueError, RecursionError) as error:
                raise Refusal(Reason("api.not_json", cause=str(error))) from None
            if not isinstance(body, dict):
                raise Refusal(Reason("api.not_json", cause=type(body).__name__))
            vars(request)["json"] = body
        return vars(request)["json"]


class _Minute:
    """Each token's requests to this process in the present minute."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._number = 0.0
        self._requests: Counter[str] = Counter()

    def count(self, token: Token) -> None:
        with self._lock:
            number, passed = divmod(monotonic(), 60)
            if number != self._number:
                self._number, self._requests = number, Counter()
            self._requests[token.digest] += 1
            if self._requests[token.digest] > (most := setting("RATE_LIMIT")):
                raise Refusal(Reason("api.too_fast", most=most, seconds=math.ceil(60 - passed)))


_minute = _Minute()


def guarded(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def guarding(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            with plain_failures():
                return _answer(request, lambda: view(request, **arguments))
        except Refusal as refusal:
            return refused(refusal)
        except _Failed as failed:
            return failed.answer

    return guarding


def _answer(request: HttpRequest, respond: Callable[[], HttpResponse]) -> HttpResponse:
    if not (token := presented_token(request)):
        return respond()
    _minute.count(token)
    if (length := request.headers.get("Content-Length", "")).isdecimal() and int(length) > LARGEST_BODY:
        raise Refusal(Reason("api.too_large", most=LARGEST_BODY))
    if request.body:
        ObjectParser().parse_body(request)
    key = request.headers.get(KEY_HEADER, "")
    if len(key) > LONGEST_KEY:
        raise Refusal(Reason("api.long_key", most=LONGEST_KEY))
    may_write = request.method in WRITES and token.rights != {Right.READ}
    if not may_write or (request.method, request.path_info) == _KEEPS_ITS_OWN_KEYS:
        return respond()

    def answer_then_commit() -> HttpResponse:
        with ExitStack() as vars(request)["held"]:
            if not request.path_info.endswith(_LOCK_LATE):
                lock(request)
            return _or_roll_back(respond())

    return _answer_once(request, token, key, answer_then_commit) if key else answer_then_commit()


def lock(request: HttpRequest) -> Operation:
    """Begins an operation that commits only when the answer is written, so that a failure leaves nothing behind."""
    held: ExitStack = vars(request)["held"]
    return held.enter_context(operation(token_actor(request)))


def _or_roll_back(answer: HttpResponse) -> HttpResponse:
    """Ninja has made an answer of any refusal. Only a ladder's, which has a `code`, keeps what time brought."""
    if answer.get("Content-Type") == CONTENT_TYPE and "code" not in json.loads(answer.content):
        raise _Failed(answer)
    return answer


def _answer_once(request: HttpRequest, token: Token, key: str, respond: Callable[[], HttpResponse]) -> HttpResponse:
    fresh: list[HttpResponse] = []

    def act() -> tuple[int, str]:
        fresh.append(respond())
        return fresh[0].status_code, fresh[0].content.decode()

    asked = json.dumps([request.method, request.get_full_path(), vars(request).get("json")], sort_keys=True)
    status, body = once(token, key, asked, act)
    return fresh[0] if fresh else HttpResponse(body, status=status, content_type="application/json; charset=utf-8")
