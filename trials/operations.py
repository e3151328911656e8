"""python -m trials.operations [--kills N] [--seed N]

SIGKILL inside each of a school's other operations: people, entries, rounds, certificates, money, letters and files.
All are first done undisturbed, in a copy of the book. After a kill, the book must be exactly as it was, or have changed
in the same tables and by as many rows as the copy did. It works on SQLite, or with DATABASE_URL on that server.
"""

import argparse
import random
import signal
import socket
import sqlite3
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from datetime import date
from functools import partial
from typing import Any, NamedTuple

from trials.client import Reply
from trials.club import Broken, Club, Process, expect, new_club
from trials.school import AUTUMN, CUP, LEAGUE, SPRING, School, event_elsewhere, exchange_file, found, visitors

_NO_FACTS = ("cache_", "sqlite_", "django_", "accounts_", "book_club", "exchange_identity")
_BEING_SENT = ("outbox_message", "letters_letter")
"""Each try at sending changes their rows, so only their number is compared."""
_STRETCH = 1.6
"""A kill comes within so many times the span for which the copy's write lock was held."""

Request = Callable[[], Reply]
Facts = dict[str, list[str]]


class Effect(NamedTuple):
    rows: dict[str, int]
    """How many each changed table then has."""
    seconds: float


def deeds(school: School) -> Iterator[tuple[str, Request]]:
    """Each is made ready when the one before it has been done. Players 1 to 4 have played, and 5 is 1 again."""
    client, cell, today = school.client, school.cell, date.today()

    def form(path: str, page: str = "", **fields: object) -> Request:
        return partial(client.post, path, **client.hidden(page or path) | fields)

    def button(path: str, **fields: object) -> Request:
        return partial(client.post, path, **fields)

    def next_round(event: int, round: int = 1) -> Request:
        return partial(client.api, "POST", f"/events/{event}/rounds", {"round": round})

    def table(event: int, result: str = "*") -> int:
        between_two = f"event_id = {event} AND black_id IS NOT NULL AND result = '{result}'"
        return int(cell(f"SELECT min(id) FROM book_gamerow WHERE {between_two}"))

    def fee(player: int, **fields: object) -> Request:
        first = f"SELECT min(id) FROM fees_ledgerline WHERE player_id = {player} AND event_id = {SPRING}"
        return form(f"/fees/players/{player}/", "", fee=cell(first), **fields)

    def taking(path: str, field: str, content: dict[str, object], revision: int = 1) -> Request:
        file = exchange_file(school.club.desk / "cedar.json", content, revision)
        return form(client.upload(file, path, field).location, trust="on")

    yield "household", button("/players/2/household/", act="join", sibling="Ann Ash")
    yield "guardian", button("/players/1/household/guardians/new/", name="Pat Ash", email="pat@home.example")
    yield "raise", button("/players/3/raise/", rank="12k", why="Summer camp", day=today)
    yield "membership", button("/players/move/", players=[3, 4], status="guest", school="Cedar", day=today)
    yield "entry fee", button(f"/events/{AUTUMN}/fees/", amount=5, currency="$")
    yield "pasted entries", button(f"/events/{AUTUMN}/entries/add/", text="Annie Ash 20k\nEd Eng 18k\nFlo Fay 18k")
    yield "merge", button("/players/1/merge/5/")
    yield "undoing it", button(f"/results/log/{cell('SELECT max(id) FROM book_auditentry')}/undo/")
    hall = f"FROM day_managedevent WHERE event_id = {AUTUMN}"
    yield "sign-up", button(f"/hall/sign-up/{cell(f'SELECT sign_up_key {hall}')}/", name="Gus Gale", rank="19k")
    yield "approving it", button(f"/events/{AUTUMN}/entries/sign-ups/", approve=cell("SELECT max(id) FROM day_signup"))
    yield "entry list", taking(f"/events/{AUTUMN}/entries/add/", "file", _ENTRIES)
    yield "round", next_round(AUTUMN)
    board, game = f"/events/{AUTUMN}/rounds/1/", table(AUTUMN)
    yield "result", button(board, game=game, result="1-0", seen="*")
    yield "dispute", button(f"/hall/results/{cell(f'SELECT volunteer_key {hall}')}/", game=game, result="0-1", seen="*")
    yield "settling it", button(board, game=game, result="0-1", seen="1-0")
    yield "issuing", button(f"/events/{SPRING}/certificates/issue/")
    yield "letters", form("/families/write/?to=members", act="send")
    yield "payment", fee(1)
    yield "waiver", fee(2, waive="yes")
    yield "revoking", button(f"/certificates/{cell('SELECT id FROM awards_certificate WHERE player_id = 1')}/revoke/")
    yield "refund", fee(1)
    yield "cancelling it", button(f"/fees/receipts/{cell('SELECT max(id) FROM fees_receipt')}/cancel/")
    yield "event file sent", button(f"/schools/events/{SPRING}/")
    yield "event file taken", taking("/imports/", "results", event_elsewhere(20, 30))
    yield "its revision", taking("/imports/", "results", event_elsewhere(20, 50), 2)
    yield "lesson", button("/lessons/start/?class=Owls", came=[1, 2, 3, 4], sport="go", size=9)
    lesson = cell("SELECT max(event_id) FROM lessons_lessonrow")
    yield "its result", button(f"/events/{lesson}/lesson/", game=table(lesson), result="1-0", seen="*")
    yield "its end", button(f"/events/{lesson}/lesson/change/", end="")
    yield "teams", form(f"/events/{LEAGUE}/teams/", schools="")
    yield "their round", next_round(LEAGUE)
    yield "cup round", next_round(CUP)
    for _ in range(2):
        client.post(f"/events/{CUP}/rounds/1/", game=table(CUP), result="1-0", seen="*")
    next_round(CUP, 2)()
    later = [id for (id,) in school.club.rows(f"SELECT id FROM book_gamerow WHERE event_id = {CUP} AND round = 2")]
    yield (
        "cup correction",
        button(f"/events/{CUP}/correct/", game=table(CUP, "1-0"), result="0-1", agreed="", undo=later),
    )
    yield "season", button("/seasons/new/", name="This year", event_ids=[SPRING, CUP])
    yield "erasure", button("/players/1/privacy/", name="Ann Ash")


_ENTRIES: dict[str, object] = {"kind": "entries", "event": "Autumn", "children": visitors(4)}


def _facts(club: Club) -> Facts:
    tables = {name: rows for name, rows in club.tables().items() if not name.startswith(_NO_FACTS)}
    return tables | {name: [""] * len(tables[name]) for name in _BEING_SENT}


def _changed(before: Facts, after: Facts) -> dict[str, int]:
    return {name: len(rows) for name, rows in after.items() if rows != before[name]}


def _until(club: Club, asked: Future[Reply], *, writing: bool) -> float:
    while not asked.done() and club.is_writing() != writing:
        time.sleep(0.001)
    return time.monotonic()


def rehearse(school: School, pool: ThreadPoolExecutor) -> list[Effect]:
    server, effects = school.serve(), []
    for name, request in deeds(school):
        before, asked = _facts(school.club), pool.submit(request)
        began = _until(school.club, asked, writing=True)
        seconds = _until(school.club, asked, writing=False) - began
        status = asked.result().status
        effects.append(Effect(_changed(before, _facts(school.club)), seconds))
        expect(status < 400 and effects[-1].rows, f"Undisturbed, {name} was answered {status}, and changed nothing.")
    server.popen.terminate()
    server.succeeds()
    return effects


def _kill(club: Club, server: Process) -> bool:
    """Whether it was writing."""
    server.popen.send_signal(signal.SIGSTOP)
    try:
        with suppress(sqlite3.OperationalError):
            return club.is_writing()
        return True
    finally:
        server.popen.kill()
        server.status()


def disturb(school: School, effects: list[Effect], pool: ThreadPoolExecutor, chance: random.Random, kills: int) -> None:
    club, server, tally = school.club, school.serve(), Counter[str]()
    for (name, request), effect in zip(deeds(school), effects, strict=True):
        before, changed, seen = _facts(club), dict[str, int](), list[Any]()
        while not changed and len(seen) < kills:
            asked = pool.submit(request)
            _until(club, asked, writing=True)
            time.sleep(chance.random() * effect.seconds * _STRETCH)
            was_writing, status = _kill(club, server), asked.result().status
            server = school.serve()
            changed = _changed(before, _facts(club))
            expect(changed in ({}, effect.rows), f"{name} is half applied: {changed}, and not {effect.rows}")
            expect(changed or not status, f"{name} was answered {status}, and is lost.")
            seen.append("answered" if status else "kept" if changed else "dropped")
            tally.update(("kills", seen[-1], *["writing"] * was_writing))
        if changed:
            club.start("verify").succeeds()
        else:
            request()
            changed = _changed(before, _facts(club))
            expect(changed == effect.rows, f"After a kill, {name} changed {changed}, and not {effect.rows}")
        print(f"{name:20}", *seen, flush=True)
    club.start("verify").succeeds()
    print(f"\n{len(effects)} operations:", ", ".join(f"{count} {word}" for word, count in tally.items()))
    print("Nothing was lost or half applied.")
    expect(tally["writing"] or not kills, "No kill landed in any work, so nothing was shown.")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--kills", type=int, default=2, help="the most for one operation")
    parser.add_argument("--seed", type=int, default=1, help="chooses the moments")
    options = parser.parse_args()
    with new_club() as club, socket.socket() as no_mail_server, ThreadPoolExecutor() as pool:
        no_mail_server.bind(("127.0.0.1", 0))  # it never listens, so letters stay in the outbox
        mail = ["env", f"RANKBOOK_SMTP_URL=smtp+plain://127.0.0.1:{no_mail_server.getsockname()[1]}"]
        mail += ["RANKBOOK_MAIL_FROM=club@club.example"]
        try:
            token = found(club)
            with new_club(like=club) as copy:
                effects = rehearse(School(copy, token, mail), pool)
            disturb(School(club, token, mail), effects, pool, random.Random(options.seed), options.kills)
        except Broken as broken:
            sys.exit(f"FAILED: {broken}")


if __name__ == "__main__":
    main()
