"""Every page on a book of ten years. The target is an answer within 300 ms, which may say that Rankbook is working.

python benchmarks/big_book.py FOLDER
python benchmarks/pages.py FOLDER [--only PATTERN] [--all]

It works on a copy of the book, with the server's background threads running, and finds its pages in the URL map. It
walks them once to compile their templates and again for the warm figure, and then after a result and after an import.
Pages share what they work out, so name one with --only to see it as the very first after a change.
The last column is the request's own CPU time at its slowest. Where that is far lower, the machine was busy.
"""

import argparse
import gc
import logging
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

from rankbook.club.opening import open_book
from rankbook.web.settings import web_settings

TARGET, WORTH_SHOWING = 0.3, 0.15
FILES = re.compile(r"\.(pdf|png|zip|csv|toml)$|/export/$|^setup/backup/$|^families/slips/$|/files/<slug:format>/$")
"""Downloads are not pages."""
QUERIES = {
    "home:search": ["q=ba"],
    "players:index": ["", "q=ba"],
    "players:suggest": ["q=ba"],
    "fees:index": ["", "by=child", "by=school", "by=event", "q=ba"],
    "advice:index": ["", "q=ba"],
    "events:add": ["", "strengths"],
    "lessons:start": ["", "class=Class+60"],
    "lessons:register": ["", "class=Class+60"],
    "awards:index": ["", "q=ba"],
}


class Timing(NamedTuple):
    status: int
    answered: float
    cpu: float
    ready: float | None
    """If the answer said that it was working."""


def routes(resolver: Any, name: str = "", path: str = "") -> Iterator[tuple[str, str]]:
    for entry in resolver.url_patterns:
        if hasattr(entry, "url_patterns"):
            yield from routes(entry, name + f"{entry.namespace}:" * bool(entry.namespace), path + str(entry.pattern))
        else:
            yield name + entry.name, path + str(entry.pattern)


def furnish() -> dict[str, list[dict[str, object]]]:
    """Adds an event that is not yet paired and a season, and returns the values to try, by the start of a path."""
    from rankbook.club.awards.models import Certificate
    from rankbook.club.book.club import the_club
    from rankbook.club.book.models import AuditEntry, EntryRow, EventRow, GameRow, Import, RatingList
    from rankbook.club.book.operation import COMMAND_LINE
    from rankbook.club.events import entries, planning
    from rankbook.club.events.models import ManagedEvent
    from rankbook.club.publishing.families import family_of
    from rankbook.club.seasons.planning import create_season
    from rankbook.model.events import Setup, System

    *past, running = EventRow.objects.order_by("first_day", "id").values_list("id", flat=True)
    entered, today = list(EntryRow.objects.filter(event=running).values_list("player", flat=True)), the_club().today()
    coming = planning.plan_event(COMMAND_LINE, "Next Cup", sport="go", setup=Setup(System.GROUPS, 5), start=today).pk
    entries.add_entries(COMMAND_LINE, coming, dict.fromkeys(entered))
    season = create_season(COMMAND_LINE, name="This year", event_ids=past[-30:], points=[10, 8, 6, 5, 4, 3, 2, 1])
    old, hall = Certificate.objects.filter(event=past[len(past) // 2])[0], ManagedEvent.objects.get(pk=running)
    events = [{"pk": event, "player": entered[0], "round": 2} for event in (running, coming)]
    events.append({"pk": old.event_id, "player": old.player_id, "round": 2})
    child, lists = [{"pk": old.player_id, "other": entered[0]}], [{"slug": it.slug} for it in RatingList.objects.all()]
    public = ["events/index.html", f"events/{old.event_id}.html", f"players/{old.player_id}.html"]
    return {
        "events/new/": [{"template": "children"}],
        "events/": events,
        "advice/entries/": events,
        "schools/events/": events,
        **dict.fromkeys(("players/", "advice/progress/", "fees/players/", "families/"), child),
        **dict.fromkeys(("lists/", "rulebooks/"), lists),
        "hall/results/": [{"key": hall.volunteer_key}],
        "hall/sign-up/": [{"key": hall.sign_up_key}],
        "hall/": [{"key": hall.hall_key, "player": entered[0]}],
        "family/": [{"secret": family_of(old.player_id).links[0].secret}],
        "results/log/": [{"pk": AuditEntry.objects.latest("id").id}],
        "results/": [{"pk": GameRow.objects.filter(event=old.event_id)[0].id}],
        "imports/": [{"pk": Import.objects.earliest("id").id}],
        "certificates/": [{"pk": old.id}],
        "seasons/": [{"pk": season.id}],
        "people/": [{"pk": 1}],
        "manual/": [{"name": "advice.md", "route": "home"}],
        "public/": [{"path": path} for path in (*public, *(f"lists/{each['slug']}.html" for each in lists))],
    }


def addresses(only: str) -> tuple[dict[str, str], list[str]]:
    """Each with its route's name; and the routes for which this book has nothing to fill in."""
    from django.urls import get_resolver

    samples, found, left = furnish(), {}, []
    for name, route in routes(get_resolver()):
        if name.startswith("api:") or FILES.search(route) or not re.search(only, name):
            continue
        pattern = re.sub(r"<\w+:(\w+)>", r"{\1}", route)
        tries = next((each for start, each in samples.items() if route.startswith(start)), []) or [{}]
        try:
            paths = dict.fromkeys(pattern.format(**each) for each in tries)
        except KeyError:
            left.append(name)
        else:
            found |= {f"/{path}?{query}".rstrip("?"): name for path in paths for query in QUERIES.get(name, [""])}
    return found, left


def visit(browser: Any, address: str) -> Timing:
    began, used = time.perf_counter(), time.thread_time()
    answer = browser.get(address)
    answered, cpu, ready = time.perf_counter() - began, time.thread_time() - used, None
    if not answer.streaming and b"data-working" in answer.content:
        again = dict(re.findall(r'name="(asked-at)" value="([^"]+)"', answer.text))
        path, _, query = address.partition("?")
        while answer.status_code == 204 or ready is None:
            time.sleep(0.2)
            answer = browser.get(
                path, dict(parse_qsl(query, keep_blank_values=True)) | again, headers={"HX-Request": "true"}
            )
            ready = time.perf_counter() - began
    return Timing(answer.status_code, answered, cpu, ready)


def add_result() -> None:
    from rankbook.club.book.games import correct_game
    from rankbook.club.book.models import GameRow
    from rankbook.club.book.operation import COMMAND_LINE
    from rankbook.model.games import Result

    correct_game(COMMAND_LINE, GameRow.objects.filter(result=Result.UNFINISHED)[0].id, result=Result.WHITE_WINS)


def add_import() -> None:
    from rankbook.club.book.club import the_club
    from rankbook.club.book.importing.applying import apply_import
    from rankbook.club.book.importing.plan import Choices
    from rankbook.club.book.models import PlayerRow
    from rankbook.club.book.operation import COMMAND_LINE
    from rankbook.formats.reading import read_sources
    from rankbook.formats.source import Source

    one, other = PlayerRow.objects.order_by("-id")[:2]
    sheet = f"date,event,white,black,result\n{the_club().today()},Club night,{one.name},{other.name},1-0\n"
    apply_import(COMMAND_LINE, read_sources([Source.of(sheet, "night.csv")]), ["night.csv"], Choices(sport="go"))


def measure(only: str, show_all: bool) -> bool:
    from django.test import Client

    from rankbook.club.accounts.people import find_user
    from rankbook.club.book.cache import replay_worker
    from rankbook.web.shell import working

    logging.getLogger("rankbook").setLevel(logging.ERROR)
    browser, (found, left) = Client(raise_request_exception=False, headers={"Host": "localhost"}), addresses(only)
    browser.force_login(find_user(None))
    replay_worker.catch_up()
    replay_worker.start()
    working.start()
    gc.freeze()  # as a server does
    gc.set_threshold(50_000)
    statuses = {address: visit(browser, address).status for address in found}
    times: dict[str, list[Timing]] = {address: [] for address, status in statuses.items() if status == 200}
    for change in (None, add_result, add_import):
        if change:
            with replay_worker.paused():
                change()
        for address, each in times.items():
            each.append(visit(browser, address))
    print(f"{f'Milliseconds; the target is {TARGET * 1000:.0f}':<52}{'warm':>8}{'result':>8}{'import':>8}{'CPU':>8}")
    slowest = {address: max(it.answered for it in each) for address, each in times.items()}
    for address, each in sorted(times.items(), key=lambda item: -slowest[item[0]]):
        if (ready := max(it.ready or 0 for it in each)) or show_all or slowest[address] > WORTH_SHOWING:
            notes = "  MISSED" * (slowest[address] > TARGET) + f"  working for {ready:.1f} s" * bool(ready)
            figures = *(it.answered for it in each), max(it.cpu for it in each)
            print(f"{address[:50]:<52}{''.join(f'{it * 1000:8.0f}' for it in figures)}{notes}")
    met, failed = sum(each <= TARGET for each in slowest.values()), [it for it in found if statuses[it] >= 500]
    print(f"{met} of {len(times)} pages meet the target. Failed: {' '.join(failed) or 'none'}")
    print(f"By CPU time, {sum(all(it.cpu <= TARGET for it in each) for each in times.values())} do.")
    shown = {found[address] for address in times}
    print("Routes with no page in this book:", *left, *sorted(set(found.values()) - shown))
    replay_worker.stop()
    return met == len(times) and not failed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default="", help="A pattern for the routes' names, such as 'fees:|home:'.")
    parser.add_argument("--all", action="store_true", help="List the quick pages too.")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        open_book(shutil.copytree(asked.folder, Path(folder) / "book"), more_settings=web_settings)
        sys.exit(not measure(asked.only, asked.all))


if __name__ == "__main__":
    main()
