"""A school year of namesakes, raises, moves, merges and second games, each through a door picked at random.

The test keeps its own account of the children, and holds the record book to it and to its six rules after each step.
For a longer search: `SEASONS=50 ./run test tests/web/test_people_stateful.py`.
"""

import os
import random
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import count

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from rankbook.club.awards.holdings import holdings
from rankbook.club.awards.judging import verdicts_of
from rankbook.club.book import games, lists, undoing
from rankbook.club.book.cache.verifying import verify
from rankbook.club.book.club import the_club
from rankbook.club.book.figures import figures_of
from rankbook.club.book.models import AuditEntry, PlayerRow
from rankbook.club.book.players import present_players
from rankbook.club.book.ratings import count_games, listings
from rankbook.club.publishing.families import family_behind, give_link
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Refusal
from rankbook.rulebooks import load_rulebook
from tests.club.book import TEACHER, load, new_list
from tests.web.test_api import holder

SEASONS = int(os.environ.get("SEASONS", "1"))
NAMES = ["Mei Lin", "Sam Brook"]
HOUSEHOLDS = ["Oak", "Elm", "Fir"]
START = Rank.parse("20k")


@dataclass(frozen=True)
class Child:
    name: str
    number: str
    household: str
    born: str = ""
    school: str = ""
    raised: Rank | None = None
    in_chess: float | None = None


class Pages:
    def __init__(self, client):
        self.client = client

    def add(self, child):
        self.client.post("/players/new/", {**_sheet(child), "rank": START, "sport": "go"} | self._answer(child))

    def _answer(self, child):
        """A teacher says "another child" once."""
        return {} if present_players().filter(school=child.school) else {"namesake": "on"}

    def merge(self, duplicate, kept):
        self.client.post(f"/players/{kept}/merge/{duplicate}/")

    def edit(self, id, child):
        self.client.post(f"/players/{id}/edit/", {**_sheet(child), "sport": "go"})

    def raise_rank(self, id, child):
        self.client.post(f"/players/{id}/raise/", {"rank": child.raised, "why": "Camp", "day": the_club().today()})

    def take_up_chess(self, id, child):
        self.client.post(f"/players/{id}/start/?game=chess", {"rating": child.in_chess, "confirm": ""})


class Api:
    def __init__(self):
        self.client = holder()

    def _send(self, method, path, **body):
        getattr(self.client, method)(f"/api/v1/players{path}", body, "application/json")

    def add(self, child):
        is_new = not present_players().filter(school=child.school)
        self._send("post", "", **_sheet(child), rank=str(START), sport="go", namesake=is_new)

    def edit(self, id, child):
        self._send("patch", f"/{id}", **_sheet(child))

    def raise_rank(self, id, child):
        self._send("post", f"/{id}/raise", rank=str(child.raised), why="Camp")

    def take_up_chess(self, id, child):
        self._send("patch", f"/{id}", figures_for="chess", rating=child.in_chess)


class Sheets:
    def _load(self, child, sport="go", others=(), **more):
        cells = {"id" if name == "number" else name: cell for name, cell in _sheet(child).items()} | more
        try:
            sheet = f"{','.join(cells)}\n{','.join(map(str, cells.values()))}\n"
            load("", roster=sheet, sport=sport, take_changes=True, others=others)
        except Refusal:
            assert child.born.endswith("02-31")

    def add(self, child):
        self._load(child, others=(child.name,), rank=START)

    def edit(self, id, child):
        self._load(child)

    def raise_rank(self, id, child):
        self._load(child, rank=child.raised)

    def take_up_chess(self, id, child):
        self._load(child, "chess", rating=child.in_chess)


def _sheet(child):
    return {name: getattr(child, name) for name in ("name", "number", "household", "born", "school")}


class Year:
    def __init__(self, chance, client):
        self.chance, self.doors = chance, [Pages(client), Api(), Sheets()]
        self.serials = count(1)
        self.children, self.uids, self.day = {}, {}, date(2025, 1, 4)
        lists.adopt_rulebook(TEACHER, None, load_rulebook("cga"))
        self.go, self.chess = new_list("igs"), new_list("sca")
        self.links = {}
        for household in HOUSEHOLDS:  # these never move, so that each household keeps a child
            self.enrol(self.doors[1], household)
            self.links[household] = give_link(TEACHER, max(self.children))
        self.stayers = set(self.children)
        for door in self.doors:
            self.enrol(door)
        self.play()

    def enrol(self, door, household=None):
        """With so few names, nearly every child is a namesake. Half have only a school to tell them apart."""
        serial, name = next(self.serials), self.chance.choice(NAMES)
        home = household or self.chance.choice(HOUSEHOLDS)
        child = Child(name, f"S{serial}" if serial % 2 else "", home, school=f"School {serial}")
        self.twice(door.add, child)
        row = PlayerRow.objects.get(school=child.school)
        assert row.id not in self.children
        self.children[row.id], self.uids[row.id] = child, row.uid
        return row.id

    def merge(self, door):
        """A second record of a child, which has played. An undo parts the two again."""
        kept, opponent = self.chance.sample(sorted(self.played), 2)
        twin = self.enrol(door, self.children[kept].household)
        games.record_game(TEACHER, twin, opponent, "1-0", date=self.day, event="Club night", sport="go")
        before, played = self.shown(), count_games(kept)
        self.twice(self.doors[0].merge, twin, kept)
        undoing.undo(TEACHER, AuditEntry.objects.latest("id").id)
        self.check()
        assert self.shown() == before
        self.doors[0].merge(twin, kept)
        number, _uid = self.children.pop(twin).number, self.uids.pop(twin)
        self.children[kept] = replace(self.children[kept], number=self.children[kept].number or number)
        assert count_games(kept) == played + 1

    def play(self, door=None):
        """Everybody plays, so that each child has a past."""
        self.day += timedelta(7)
        seats = self.chance.sample(sorted(self.children), len(self.children))
        seats += seats[: len(seats) % 2]
        for white, black in zip(seats[::2], seats[1::2], strict=True):
            games.record_game(TEACHER, white, black, "1-0", date=self.day, event=f"Cup {self.day}", sport="go")
        self.played = set(seats)

    def move(self, door):
        id = self.chance.choice(sorted(self.children.keys() - self.stayers))
        self.change(door.edit, id, household=self.chance.choice(HOUSEHOLDS))

    def raise_rank(self, door):
        id = self.chance.choice(sorted(self.played))
        present = holdings([PlayerRow.objects.get(id=id)])[id].rank
        self.change(door.raise_rank, id, raised=Rank.at(present.level + 2))

    def take_up_chess(self, door):
        in_go = listings(self.go)
        self.change(
            door.take_up_chess, self.chance.choice(sorted(self.children)), in_chess=self.chance.randint(1100, 1500)
        )
        assert listings(self.go) == in_go

    def slip(self, door):
        """Every door refuses the same things."""
        id = self.chance.choice(sorted(self.children))
        door.edit(id, replace(self.children[id], born="2015-02-31"))

    def twice(self, deed, *arguments):
        """A reload repeats nothing."""
        deed(*arguments)
        logged = AuditEntry.objects.count()
        deed(*arguments)
        assert AuditEntry.objects.count() == logged

    def change(self, deed, id, **changes):
        """What happened stays; and half of the time an undo brings everything back."""
        old, new = self.children[id], replace(self.children[id], **changes)
        past, before, last = verdicts_of(None), self.shown(), AuditEntry.objects.latest("id").id
        self.twice(deed, id, new)
        self.children[id] = new
        self.check()
        assert verdicts_of(None) == past
        if new != old and self.chance.random() < 0.5:
            undoing.undo(TEACHER, AuditEntry.objects.filter(id__gt=last).latest("id").id)
            self.children[id] = old
            assert self.shown() == before

    def shown(self):
        return holdings(present_players()), listings(self.go), listings(self.chess), self.families()

    def families(self):
        return {name: {row.id for row in family_behind(link.secret).children} for name, link in self.links.items()}

    def check(self):
        """A name is no identity, nothing typed is dropped, and what is derived equals a fresh replay."""
        rows, figures, in_chess = present_players(), figures_of(), listings(self.chess)
        assert {row.id: row.uid for row in rows} == self.uids
        stored = {
            row.id: Child(
                *(row.name, row.number, row.household, row.born, row.school),
                raised=(latest := figures[row.id].raise_on(date.max)) and latest.rank,
                in_chess=in_chess[row.id].rating if row.id in in_chess else None,
            )
            for row in rows
        }
        assert stored == self.children
        assert self.families() == {name: {id for id in stored if stored[id].household == name} for name in HOUSEHOLDS}
        for id, held in holdings(rows).items():
            assert held.entry.level >= (stored[id].raised or START).level
        assert verify() == []

    def cost_of_a_move(self):
        id = max(self.children)
        child, door = self.children[id], self.doors[0]
        door.edit(id, replace(child, household="Oak"))
        with CaptureQueriesContext(connection) as captured:
            door.edit(id, replace(child, household="Elm"))
        queries = len(captured)
        door.edit(id, child)
        return queries


@pytest.mark.parametrize("season", range(SEASONS))
def test_the_six_rules_hold_through_every_door(organiser, season):
    year = Year(chance := random.Random(season), organiser)
    deeds = [year.enrol, year.move, year.raise_rank, year.take_up_chess, year.slip]
    steps = [(deed, door) for deed in deeds for door in year.doors] + [(year.play, None)] * 2
    steps.append((year.merge, chance.choice(year.doors)))
    cost = year.cost_of_a_move()
    for deed, door in chance.sample(steps, len(steps)):
        deed(door)
        year.check()
    assert year.cost_of_a_move() == cost
