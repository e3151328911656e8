"""A large field is paired in another process, and in the background."""

import subprocess
import sys
import threading

import pytest

from rankbook.club.events import drafts, pairing_process
from rankbook.model.events import System
from rankbook.model.reasons import Reason, Refusal
from rankbook.wording import say
from tests.events.hall import Hall
from tests.web.people import client_of

POLL = {"HX-Request": "true", "HX-Trigger": "pairing-progress"}
WINDOWLESS = """
import sys, threading, time
from concurrent.futures.process import BrokenProcessPool
from rankbook.club import processes

said, sys.stdin, sys.stdout, sys.stderr = sys.stdout, None, None, None

def endless(progress):
    progress(0.25)
    time.sleep(600)

def wait():
    try:
        processes.run_aside(endless, lambda share: (shares.add(share), begun.set()))
    except BrokenProcessPool:
        print(*shares, "abandoned", file=said, flush=True)

if __name__ == "__main__":
    shares, begun = set(), threading.Event()
    threading.Thread(target=wait).start()
    begun.wait()
    processes.abandon_all()
"""


def test_work_aside_needs_no_console_reports_its_progress_and_does_not_hold_up_quitting(tmp_path):
    (script := tmp_path / "windowless.py").write_text(WINDOWLESS)
    assert subprocess.check_output([sys.executable, script], text=True, timeout=120) == "0.25 abandoned\n"


class Slow:
    """In place of `make_draft`, since threads cannot share SQLite's test database."""

    def __init__(self):
        self.calls, self.may_end, self.failure = 0, threading.Event(), None

    def __call__(self, *given, keep_changes, progress):
        self.calls += 1
        self.thread = threading.current_thread()
        progress(0.4)
        self.may_end.wait(120)
        if self.failure:
            raise self.failure

    def end(self):
        self.may_end.set()
        self.thread.join()


@pytest.fixture
def large(db, monkeypatch, settings, tmp_path):
    settings.DATA_FOLDER = tmp_path
    monkeypatch.setattr(pairing_process, "LARGE_FIELD", 2)
    monkeypatch.setattr(pairing_process, "_PATIENCE", 0)
    return f"/events/{Hall('Ann 15k; Bo 15k', System.SWISS).id}/rounds/1/draft/"


def test_the_page_says_how_far_the_pairing_is_and_asking_again_pairs_once(large, monkeypatch):
    monkeypatch.setattr(drafts, "make_draft", slow := Slow())
    teacher = client_of("organiser")
    assert [teacher.post(large, follow=True).context["percent"] for _ in range(2)] == [40, 40]
    assert teacher.get(large, headers=POLL).context["percent"] == 40
    slow.end()
    assert teacher.get(large, headers=POLL).headers["HX-Refresh"] == "true"
    assert (slow.calls, list(teacher.get(large, follow=True).context["messages"])) == (1, [])


def test_a_pairing_that_breaks_off_is_told_once_and_can_be_started_again(large, monkeypatch):
    monkeypatch.setattr(drafts, "make_draft", slow := Slow())
    teacher, slow.failure = client_of("organiser"), Refusal(Reason("pairing.interrupted"))
    teacher.post(large)
    slow.end()
    told = [list(map(str, teacher.get(large, follow=True).context["messages"])) for _ in range(2)]
    assert told == [[say(slow.failure.reason)], []]
    slow.failure = None
    teacher.post(large)
    slow.end()
    assert slow.calls == 2


def test_a_refusal_before_the_pairing_begins_is_told_at_once(large, monkeypatch):
    def refuse(*given, **options):
        raise Refusal(Reason("day.choose_two"))

    monkeypatch.setattr(drafts, "make_draft", refuse)
    told = client_of("organiser").post(large, follow=True).context["messages"]
    assert list(map(str, told)) == [say(Reason("day.choose_two"))]
