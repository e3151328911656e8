"""A tournament day of 1,000 players: how long its operations hold the write lock, and how a real `serve` answers.

    python benchmarks/hall.py [BOOK] [--system groups|mcmahon|swiss] [--verify]

It works on a copy of BOOK, which `big_book.py` makes, or else on a new book, with seven rating lists on SQLite. 500
phones on a child's page, 20 on the list of players, the wall screen and 5 volunteers poll as the pages do, from one
thread. The share of a core needs Linux. Where a lock's time is far above its CPU time, the machine was busy.
"""

import argparse
import asyncio
import gc
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any
from urllib.parse import urlencode

from big_book import word
from server import RANKBOOK, cpu_seconds

from rankbook.club.opening import open_book
from rankbook.model.events import Setup, Sport, System
from rankbook.model.games import Result
from rankbook.rulebooks import load_rulebook
from rankbook.web.settings import web_settings

LISTS = ("elo", "igs", "egf", "glicko2", "strength", "sca", "fide")
PHONE_POLL, BOARD_POLL, TAP_EVERY = 4, 3, 2
VOLUNTEERS, ON_THE_LIST_OF_PLAYERS = 5, 20
IDLE, FIRST_GAMES, BUSY = 5, 8, 30
"""Seconds. The lists take the new round in before its first result, and the results while more are coming."""
CSRF = "a" * 32
verdicts: list[bool] = []


def report(what: str, figure: float, unit: str, target: float | None = None, note: str = "") -> None:
    verdicts.append(target is None or figure < target)
    against = "" if target is None else f"target {target:g}{'' if figure < target else '  MISSED'}"
    print(f"{what:<56}{figure:8.1f} {unit:<3} {against:<20}{note}".rstrip(), flush=True)


class Day:
    """The organiser's part, done in this process."""

    def __init__(self, players: int, system: System, rounds: int) -> None:
        from rankbook.club.book.club import the_club
        from rankbook.club.book.operation import COMMAND_LINE
        from rankbook.club.events.planning import plan_event

        self.actor, self.players, self.chance, today = COMMAND_LINE, players, Random(1), the_club().today()
        setup = Setup(system, max(rounds, 5))
        self.day = plan_event(self.actor, f"Cup of {players}", sport=Sport.GO, start=today, end=today, setup=setup)
        self.id, self.held = self.day.pk, defaultdict[str, list[tuple[float, float]]](list)

    @contextmanager
    def timing(self, what: str) -> Iterator[None]:
        """Notes each time that the lock is held inside, the ratings' turns included: elapsed, and CPU."""
        from django.db import connection

        def watch(execute: Callable[..., Any], sql: str, *more: Any) -> Any:
            def note() -> None:
                self.held[what].append((time.perf_counter() - began, time.thread_time() - used))

            done, began, used = execute(sql, *more), time.perf_counter(), time.thread_time()
            if sql == "BEGIN IMMEDIATE":
                connection.run_on_commit.append((set(), note, False))
            return done

        with connection.execute_wrapper(watch):
            yield

    @property
    def state(self) -> Any:
        from rankbook.club.events.state import state_of

        return state_of(self.id)

    def paste(self) -> None:
        """Half of the children are the club's, if it has so many."""
        from rankbook.club.book.models import PlayerRow
        from rankbook.club.events import entering
        from rankbook.club.events.pasted import read_pasted

        lines = [row.name for row in PlayerRow.objects.order_by("-id")[: self.players // 2]]
        new = range(known := PlayerRow.objects.count(), known + self.players - len(lines))
        lines += [f"{word(n * 5 % 4096)}n {word(n % 4096)}s, {self.chance.randint(5, 25)}k" for n in new]
        with self.timing(f"Pasting {self.players} entries"):
            entering.add_list(self.actor, self.id, read_pasted("\n".join(lines), "list"), ["list"])

    def check_in(self) -> None:
        from rankbook.club.events import attendance

        with self.timing("Starting the check-in, or checking everybody in"):
            attendance.check_in_all(self.actor, self.id, present=False)
        with self.timing("Checking one child in"):
            attendance.set_present(self.actor, self.id, self.state.tournament.entrants[0], 1, present=True)
        with self.timing("Starting the check-in, or checking everybody in"):
            attendance.check_in_all(self.actor, self.id, present=True)

    def pair(self) -> None:
        from rankbook.club.events.drafts import make_draft

        with self.timing("Storing a draft"):
            make_draft(self.actor, self.id, self.state.coming)

    def release(self) -> None:
        from rankbook.club.events.rounds import release

        with self.timing("Releasing a round"):
            release(self.actor, self.id, (state := self.state).coming, state.draft.version)

    def results(self) -> None:
        from rankbook.club.book.games import Submission, record_games

        waiting = self.state.tournament.missing_results()
        batch = [Submission(it.white, it.black, self.chance.choice(("1-0", "0-1")), {}, self.id) for it in waiting]
        with self.timing("A round's results in one batch"):
            record_games(self.actor, batch)

    def think_again(self) -> None:
        from rankbook.club.events import attendance, rounds

        with self.timing("Unpairing a round"):
            rounds.unpair(self.actor, self.id, self.state.released)
        self.release()
        with self.timing("Withdrawing a child"):
            attendance.withdraw(self.actor, self.id, self.state.tournament.entrants[0])

    def end(self) -> None:
        from rankbook.club.book.games import record_game
        from rankbook.club.events import closing
        from rankbook.club.events.results import ReportedResult, report_result

        for game in self.state.tournament.missing_results()[:2]:  # the first catches up with the server's taps
            began = time.process_time()
            report_result(
                self.actor, self.id, ReportedResult(game.id, Result.DRAW, game.result, "key", "desk"), decides=True
            )
        report("One result alone, rated in all seven lists (CPU)", 1000 * (time.process_time() - began), "ms")
        self.results()
        with self.timing("Closing the event"):
            closing.close(self.actor, self.id)
        for pair in (self.state.tournament.entrants[:2], self.state.tournament.entrants[2:4]):
            began = time.process_time()
            record_game(self.actor, *pair, "1-0")
        report("To compare: a game that comes after all others (CPU)", 1000 * (time.process_time() - began), "ms")

    def report_locks(self) -> None:
        for what, times in self.held.items():
            elapsed, cpu = (1000 * max(each) for each in zip(*times, strict=True))
            report(f"Lock: {what}", elapsed, "ms", 500, f"CPU {cpu:.0f} ms")


@dataclass
class Browser:
    """Keeps its connection for as long as the server does."""

    port: int
    path: str
    every: float
    cookies: str = ""
    keeps_time: bool = False
    """htmx asks on the beat. The wall and the boards wait after each answer."""
    seen: str = ""
    changed_at: float = 0
    stream: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def ask(self, form: dict[str, object] | None = None) -> tuple[float, bytes]:
        """Its time, and the body. Until it has a mark it asks for the whole page."""
        began, body = time.perf_counter(), urlencode(form or {})
        lines = [f"{'POST' if form else 'GET'} {self.path} HTTP/1.1", "Host: hall", "Accept-Language: en"]
        lines += [f"Cookie: rankbook_csrf={CSRF}; {self.cookies}", f"X-CSRFToken: {CSRF}"]
        lines += ["HX-Request: true", f"X-Seen: {self.seen}"] * bool(self.seen)
        lines += ["Content-Type: application/x-www-form-urlencoded", f"Content-Length: {len(body)}"] * bool(form)
        if not self.stream or self.stream[0].at_eof():
            self.stream = await asyncio.open_connection("127.0.0.1", self.port)
        reader, writer = self.stream
        writer.write(("\r\n".join(lines) + "\r\n\r\n" + body).encode())
        status, *rest = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = dict(line.split(": ", 1) for line in rest)
        answer = await reader.readexactly(int(headers.get("Content-Length", 0)))
        if status.split()[1] not in ("200", "204", "302"):
            raise SystemExit(f"{self.path}: {status} {answer[:300]!r}")
        if headers.get("Connection") == "close":
            writer.close()
            self.stream = None
        if headers.get("Set-Cookie", "").startswith("rankbook_session"):
            self.cookies = headers["Set-Cookie"].partition(";")[0]
        if mark := None if self.seen else re.search(rb'data-seen="(.+?)"', answer):
            self.seen = mark[1].decode()
        self.seen, self.path = headers.get("X-Seen", self.seen), headers.get("Location", self.path)
        return time.perf_counter() - began, answer


class Crowd:
    def __init__(self, port: int, day: Day, phones: int) -> None:
        state, hall = day.state, f"/hall/{day.day.hall_key}/"
        paths = [f"{hall}{player}/" for player in day.chance.sample(state.tournament.entrants, phones)]
        paths += [hall] * ON_THE_LIST_OF_PLAYERS
        board = f"/hall/results/{day.day.volunteer_key}/"
        self.volunteers = [Browser(port, board, BOARD_POLL) for _ in range(VOLUNTEERS)]
        self.screens = [Browser(port, path, PHONE_POLL, keeps_time=True) for path in paths]
        self.screens += [Browser(port, f"{hall}wall/", PHONE_POLL), *self.volunteers]
        self.turns = {id(screen): asyncio.Lock() for screen in self.screens}
        self.new_round, self.chance = f"Round {state.coming}".encode(), day.chance
        self.polls: list[float] = []
        self.taps: list[tuple[float, int]] = []

    async def poll(self, screen: Browser) -> None:
        await asyncio.sleep(self.chance.random() * screen.every)
        while True:
            async with self.turns[id(screen)]:
                taken, body = await screen.ask()
            self.polls.append(taken)
            if not screen.changed_at and self.new_round in body:
                screen.changed_at = time.perf_counter()
            await asyncio.sleep(screen.every - screen.keeps_time * (taken % screen.every))

    async def tap(self, volunteer: Browser, games: list[int]) -> None:
        for game in games[: BUSY // TAP_EVERY]:
            await asyncio.sleep(self.chance.uniform(0.5, 1.5) * TAP_EVERY)
            async with self.turns[id(volunteer)]:
                taken, body = await volunteer.ask({"game": game, "result": "1-0", "seen": "*", "key": game})
            if f'id="game-{game}" class="day-table done"'.encode() not in body:
                raise SystemExit(f"Game {game} was not confirmed.")
            self.taps.append((taken, len(body)))

    def report_polls(self, when: str, target: float | None) -> None:
        report(f"A poll {when}, 95th percentile of {len(self.polls)}", slow_end(self.polls), "ms", target)
        self.polls.clear()


def slow_end(seconds: list[float]) -> float:
    return 1000 * statistics.quantiles(seconds, n=20, method="inclusive")[-1]


async def hall(server: int, crowd: Crowd, release: Browser, version: str, tables: Callable[[], list[int]]) -> None:
    for screen in crowd.screens:
        await screen.ask()
    async with asyncio.TaskGroup() as group:
        polling = [group.create_task(crowd.poll(screen)) for screen in crowd.screens]
        await asyncio.sleep(PHONE_POLL + 1)
        crowd.polls.clear()
        used = cpu_seconds(server)[0]
        await asyncio.sleep(IDLE)
        report("Share of a core while nothing changes", 100 * (cpu_seconds(server)[0] - used) / IDLE, "%", 5)
        crowd.report_polls("while nothing changes", 30)

        used, began = cpu_seconds(server)[0], time.perf_counter()
        await release.ask({"version": version})
        report("Pressing Release is answered", time.perf_counter() - began, "s")
        await release.ask()  # the organiser's own board
        while not all(screen.changed_at for screen in crowd.screens) and time.perf_counter() < began + 30:
            await asyncio.sleep(0.1)
        last = max(screen.changed_at or time.perf_counter() for screen in crowd.screens)
        report("From pressing Release to the round on every screen", last - began, "s", 5)
        report("The server's CPU time meanwhile", cpu_seconds(server)[0] - used, "s")
        crowd.report_polls("meanwhile", None)

        games = await asyncio.to_thread(tables)
        await asyncio.sleep(FIRST_GAMES)
        crowd.polls.clear()
        used, began = cpu_seconds(server)[0], time.perf_counter()
        await asyncio.gather(*(crowd.tap(it, games[n::VOLUNTEERS]) for n, it in enumerate(crowd.volunteers)))
        share = 100 * (cpu_seconds(server)[0] - used) / (time.perf_counter() - began)
        times, sizes = zip(*crowd.taps, strict=True)
        report(f"A tap, 95th percentile of {len(times)}", slow_end(list(times)), "ms", 100)
        report("A tap, median", 1000 * statistics.median(times), "ms")
        report("A tap's answer, median", statistics.median(sizes) / 1000, "kB")
        crowd.report_polls("between taps", 30)
        report("Share of a core meanwhile, with the ratings", share, "%")
        for task in polling:
            task.cancel()


def serve(folder: Path, day: Day, phones: int) -> None:
    from django.test import Client

    from rankbook.club.accounts.people import add_user

    (client := Client()).force_login(add_user(name="Host", username="host", password="a great cup", role="organiser"))
    session, state = f"rankbook_session={client.cookies['rankbook_session'].value}", day.state

    def tables() -> list[int]:
        return [game.id for game in day.state.tournament.missing_results()]

    command = [*RANKBOOK, "serve", "--data", str(folder), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            assert server.stdout
            port = int(re.findall(r"127\.0\.0\.1:(\d+)", server.stdout.readline())[0])
            release = Browser(port, f"/events/{day.id}/rounds/{state.coming}/release/", 0, session)
            asyncio.run(hall(server.pid, Crowd(port, day, phones), release, state.draft.version, tables))
        finally:
            server.terminate()


def add_lists() -> None:
    from rankbook.club.book.lists import create_list
    from rankbook.club.book.models import Edition
    from rankbook.club.book.operation import COMMAND_LINE

    for name in LISTS:
        if not Edition.objects.filter(name=name).exists():
            create_list(COMMAND_LINE, name, load_rulebook(name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("book", type=Path, nargs="?")
    parser.add_argument("--system", type=System, default=System.GROUPS)
    parser.add_argument("--verify", action="store_true", help="End by comparing each list with a fresh replay.")
    for name, default in {"players": 1000, "phones": 500, "rounds": 3}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary) / "book"
        if asked.book:
            shutil.copytree(asked.book, folder)
        open_book(folder, create=True, more_settings=web_settings)

        from django.db import connection

        from rankbook.club.book.cache.verifying import verify
        from rankbook.club.book.lists import adopt_rulebook, editions_of
        from rankbook.club.book.operation import COMMAND_LINE

        if not editions_of(None):
            adopt_rulebook(COMMAND_LINE, None, load_rulebook("cga"))
        gc.freeze()  # as `serve` does
        day = Day(asked.players, asked.system, asked.rounds)
        day.paste()
        day.check_in()
        for round in range(1, asked.rounds):
            day.pair()
            day.release()
            if round == asked.rounds - 1:
                day.think_again()
            day.results()
        add_lists()
        day.pair()
        serve(folder, day, asked.phones)
        day.end()
        (smaller := Day(asked.players * 6 // 10, asked.system, asked.rounds)).paste()
        smaller.report_locks()
        day.report_locks()
        if asked.verify:
            report("Stored ratings that differ from a fresh replay", len(verify()), "", 1)
        connection.close()
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
