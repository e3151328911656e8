"""The same event ends in the same standings, whether it is run in the pages, driven through the API or imported."""

from contextlib import contextmanager
from typing import NamedTuple
from zlib import crc32

import pytest
from django.db import transaction

from rankbook.club.book.importing.applying import apply_import
from rankbook.club.book.lists import adopt_rulebook
from rankbook.club.book.models import EventRow
from rankbook.club.events.pairings import released_pairings
from rankbook.club.events.state import state_of
from rankbook.formats.reading import read_sources
from rankbook.formats.source import Source
from rankbook.rulebooks import load_rulebook
from tests.club.book import TEACHER
from tests.events.test_pages import as_shown
from tests.web.people import client_of
from tests.web.test_api import holder

pytestmark = pytest.mark.django_db
NAMES = ("Ann Ash", "Bo Birch", "Cy Cedar", "Di Dune", "Ed Elm", "Flo Fern", "Gus Gorse", "Hal Holly", "Ivy Isle")
MORE = ("Jo Juniper", "Kit Kelp", "Lu Larch", "Mo Moss")


class Case(NamedTuple):
    template: str
    form: dict
    api: dict
    entries: list[dict]
    format: str
    """Of the federation's file, which is what gets imported."""


def ranked(*ranks):
    return [{"name": name, "rank": rank} for name, rank in zip(NAMES, ranks, strict=True)]


CASES = {
    "children": Case(
        "children",
        {"rounds": 5, "novice_size": 19},
        {"sport": "go", "system": "groups", "rounds": 5, "size": 19},
        ranked("6k", "7k", "9k", "11k", "12k", "14k", "15k", "18k", "20k"),
        "csv",
    ),
    "two-section Swiss": Case(
        "academy",
        {"rounds": 3, "fide_rated": "on", "sections": "Under 1400, Open"},
        {"sport": "chess", "system": "dutch", "rounds": 3},
        [
            {"name": name, "rating": (rating := 1710 - 55 * n), "section": "Open" if rating >= 1400 else "Under 1400"}
            for n, name in enumerate(NAMES + MORE)
        ],
        "trf",
    ),
    "McMahon": Case(
        "mcmahon",
        {"rounds": 4, "bar": "1d", "floor": "4k"},
        {"sport": "go", "system": "mcmahon", "rounds": 4, "bar": "1d", "floor": "4k", "size": 19, "komi": 6.5},
        ranked("3d", "2d", "1d", "1k", "2k", "2k", "3k", "5k", "8k"),
        "opengotha",
    ),
}


def outcome(case, white, black):
    results = ("1-0", "0-1", "1/2-1/2") if case.api["sport"] == "chess" else ("1-0", "0-1")
    return results[crc32(f"{white} {black}".encode()) % len(results)]


@contextmanager
def a_book_of_its_own():
    with transaction.atomic():
        adopt_rulebook(TEACHER, None, load_rulebook("cga"))
        yield
        transaction.set_rollback(True)


def standings():
    """Of the whole book, each section apart. A federation's file writes "Family, Given"."""
    api, tables = holder(), {}
    for event in EventRow.objects.all():
        assert event.finished
        for line in api.get(f"/api/v1/events/{event.id}/standings").json()["players"]:
            name = frozenset(line["player"]["name"].replace(",", "").split())
            tables[name] = line["place"], line["score"], list(line["tiebreaks"].values())
    return tables


def in_the_pages(case):
    """Returns the federation's files."""
    teacher, url = client_of("organiser"), f"/events/new/{case.template}/"
    adding = teacher.post(url, as_shown(teacher.get(url).context["form"]) | {"name": "Cup"} | case.form).url
    teacher.post(adding, {"text": "\n".join(f"{it['name']} {it.get('rank') or it['rating']}" for it in case.entries)})
    event = EventRow.objects.get().id
    for round in range(1, case.form["rounds"] + 1):
        url = f"/events/{event}/rounds/{round}/"
        teacher.post(f"{url}draft/")
        teacher.post(f"{url}release/", {"version": state_of(event).draft.version})
        state = state_of(event)
        for table in (it for it in released_pairings(state, round) if not it.is_bye):
            result = outcome(case, *map(state.tournament.name, table.sides))
            teacher.post(url, {"game": table.game, "seen": "*", "result": result})
    teacher.post(f"/events/{event}/finish/")
    parts = [{"section": section} for section in EventRow.objects.get().sections] or [{}]
    return [teacher.get(f"/events/{event}/files/{case.format}/", part) for part in parts]


def through_the_api(case):
    api = holder()

    def send(method, path, body):
        reply = getattr(api, method)(f"/api/v1/{path}", body, content_type="application/json")
        assert reply.status_code in (200, 201), reply.text
        return reply.json()

    event = f"events/{send('post', 'events', {'name': 'Cup', **case.api})['id']}"
    for entry in map(dict, case.entries):
        send("put", f"{event}/entries/{send('post', 'players', {'name': entry.pop('name')})['id']}", entry)
    for round in range(1, case.api["rounds"] + 1):
        for game in send("post", f"{event}/rounds", {"round": round})["games"]:
            if game["black"]:
                two = {side: game[side]["name"] for side in ("white", "black")}
                assert send("post", "games", two | {"event": "Cup", "result": outcome(case, **two)})["id"] == game["id"]
    send("patch", event, {"finished": True})


@pytest.mark.parametrize("name", CASES)
def test_every_door_gives_the_same_standings(name):
    case = CASES[name]
    with a_book_of_its_own():
        files = [Source.of(reply.getvalue(), reply.filename) for reply in in_the_pages(case)]
        expected = standings()
    assert len(expected) == len(case.entries) and len({score for _, score, _ in expected.values()}) > 2
    with a_book_of_its_own():
        through_the_api(case)
        assert standings() == expected
    with a_book_of_its_own():
        for file in files:
            apply_import(TEACHER, read_sources([file]), [file.name])
        assert standings() == expected


def test_the_api_pairs_a_round_once_and_only_when_it_is_due():
    def pair(round):
        return api.post(f"/api/v1/events/{event}/rounds", {"round": round}, content_type="application/json").json()

    api = holder()
    made = api.post("/api/v1/events", {"name": "Cup", "system": "swiss", "rounds": 2}, content_type="application/json")
    event = made.json()["id"]
    assert pair(1)["reason"] == "pairing.too_few" and not EventRow.objects.get().paired_here
    for name in NAMES[:4]:
        player = api.post("/api/v1/players", {"name": name}, content_type="application/json").json()["id"]
        api.put(f"/api/v1/events/{event}/entries/{player}", {}, content_type="application/json")
    assert len(pair(1)["games"]) == 2 and pair(1) == pair(1)
    assert (pair(2)["reason"], pair(3)["reason"]) == ("pairing.results_missing", "pairing.no_such_round")
    api.delete(f"/api/v1/events/{event}/entries/{player}")
    assert state_of(event).has_withdrawn(player)
    assert (
        api.patch(f"/api/v1/events/{event}", {"system": "lottery"}, content_type="application/json").status_code == 422
    )
    for wrong in ({"tiebreaks": ["LUCK"]}, {"bar": "5k", "floor": "1d"}, {"bar": "high"}, {"finished": True}):
        assert api.patch(f"/api/v1/events/{event}", wrong, content_type="application/json").status_code == 422
    assert api.get(f"/api/v1/events/{event}").json() == made.json()
