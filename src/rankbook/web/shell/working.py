"""How a page says that it is working: a thread does the slow part, and the page asks again until that is done."""

import math
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any, TypeVar

from django.contrib.messages import get_messages
from django.contrib.messages.storage.base import BaseStorage
from django.db import connection
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render

AnswerT = TypeVar("AnswerT")

_PATIENCE = 0.12
"""Seconds that a request waits for the answer, which in most clubs is there by then."""
_KEPT_FOR = 60
"""Seconds that an answer waits to be fetched."""
_ASKED = "asked-at"


class StillWorking(Exception):
    """Ends a view. The `Refusals` middleware sends the response."""

    def __init__(self, response: HttpResponse) -> None:
        self.response = response


@dataclass
class _Job:
    question: Hashable
    began: float
    answer: Future[Any] = field(default_factory=Future)
    expires: float = math.inf


class _Jobs:
    """At most one runs for each question, however often it is asked."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._jobs: list[_Job] = []

    def answer(self, question: Hashable, work: Callable[[], AnswerT], asked: float) -> Future[AnswerT] | None:
        """That of a job which began after the question was first asked, and so saw every change made before."""
        with self._lock:
            self._jobs = [job for job in self._jobs if job.expires > time.time()]
            same = [job for job in self._jobs if job.question == question]
            if fresh := [job for job in same if job.began >= asked]:
                return fresh[0].answer
            if not all(job.answer.done() for job in same):
                return None
            self._jobs.append(job := _Job(question, max(time.time(), asked)))
        _begin(job, work)
        return job.answer

    def forget(self, answer: Future[Any]) -> None:
        with self._lock:
            self._jobs = [job for job in self._jobs if job.answer is not answer]


def _begin(job: _Job, work: Callable[[], Any]) -> None:
    def run() -> None:
        try:
            job.answer.set_result(work())
        except Exception as error:  # it is raised again in the view
            job.answer.set_exception(error)
        finally:
            job.expires = time.time() + _KEPT_FOR
            connection.close()

    threading.Thread(target=run, name="rankbook-page", daemon=True).start()


_jobs: _Jobs | None = None


def start() -> None:
    """Call once in each serving process. Without it, every page does its own work, however long that takes."""
    global _jobs
    _jobs = _Jobs()


def worked_out(request: HttpRequest, work: Callable[[], AnswerT], title: str, template: str = "") -> AnswerT:
    """What `work` returns or raises. Until there is an answer, the view ends here and says that it is working.

    The same request is then repeated, so the view must have changed nothing so far. `work` leaves the book as it
    was, and words nothing, since its thread has no language. `template` is the page's or its base; none for a part.
    """
    if _jobs is None or request.FILES:  # an upload cannot be sent again
        return work()
    sent, asked = _without_time(request)
    fields = [(name, value) for name, values in sent.lists() if name != "csrfmiddlewaretoken" for value in values]
    about = (request.get_full_path(), *fields) if request.method == "POST" else (request.path, *fields)
    first_asked = asked or time.time()
    answer = _jobs.answer((request.user.pk, *about), work, first_asked)
    if answer and wait([answer], _PATIENCE).done:
        if not answer.exception():  # a page that has failed goes on asking, and must not set off the work each time
            _jobs.forget(answer)
        return answer.result()
    if asked and "HX-Request" in request.headers:
        raise StillWorking(HttpResponse(status=HTTPStatus.NO_CONTENT))
    context = {"title": title, "within": template, "fields": [*fields, (_ASKED, repr(first_asked))]}
    response = render(request, "shell/working_page.html" if template else "shell/working.html", context)
    if isinstance(messages := get_messages(request), BaseStorage):
        messages.used = False  # the finished page takes this one's place, and shows them too
    raise StillWorking(response)


def _without_time(request: HttpRequest) -> tuple[QueryDict, float | None]:
    """What was sent; and when it was first sent, which must not find its way into the page's links."""
    sent = (request.POST if request.method == "POST" else request.GET).copy()
    written = sent.pop(_ASKED, [""])[-1]
    if request.method != "POST":
        request.GET = sent  # type: ignore[assignment]
    with suppress(ValueError):
        if 0 < (asked := float(written)) <= time.time():
            return sent, asked
    return sent, None
