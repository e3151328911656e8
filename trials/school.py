"""A made-up school with events of each kind, for the trials that work through the pages."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from uuid import UUID

from rankbook.formats import exchange
from trials.client import Client
from trials.club import Club, Process, expect

PASSWORD = "three plain words"
SPRING, AUTUMN, CUP, LEAGUE = 1, 2, 3, 4
"""The events' ids. Spring has been played, and the others have yet to begin."""

_OPENING = """
import pathlib, sys
from rankbook.club.opening import open_book
open_book(pathlib.Path(sys.argv[1]), create=True)
from rankbook.club.book.operation import COMMAND_LINE as US
"""
_FOUNDING = f"""
from datetime import date
from rankbook.club.accounts import people, tokens
from rankbook.club.book import club, lists, players
from rankbook.club.book.importing.applying import apply_import
from rankbook.club.events import entries, planning
from rankbook.formats.reading import read_sources
from rankbook.formats.source import Source
from rankbook.model.events import Setup, System, TeamRules
from rankbook.rulebooks import load_rulebook
club.edit_club(US, name="Maple School", sports=["go"])
lists.adopt_rulebook(US, None, load_rulebook("cga"))
names = ["Ann Ash", "Bo Box", "Cy Cole", "Di Dunn"]
roster = "name,rank,club,class\\n" + "".join(
    f"{{name}},20k,{{school}},Owls\\n" for name, school in zip(names, ["Maple", "Birch"] * 2)
)
games = "date,event,white,black,result\\n" + "".join(
    f"2025-03-01,Spring,{{white}},{{black}},1-0\\n" for at, white in enumerate(names) for black in names[at + 1:]
)
apply_import(US, read_sources([Source.of(games)], Source.of(roster)), ["spring.csv"])
players.add_player(US, "Annie Ash", rank="20k")
for name, setup in (
    ("Autumn", Setup(System.GROUPS, 3)),
    ("Cup", Setup(System.KNOCKOUT)),
    ("League", Setup(System.ROUND_ROBIN, teams=TeamRules(2))),
):
    event = planning.plan_event(US, name, sport="go", setup=setup, start=date.today(), end=date.today()).pk
    entries.add_entries(US, event, dict.fromkeys(range(1, 5)))
planning.edit_hall(US, {AUTUMN}, signing_up=True)
people.add_user(name="Tess Example", username="tess", password={PASSWORD!r}, role="owner")
print(tokens.create_token("Trial"))
"""


class School:
    def __init__(self, club: Club, token: str, through: Sequence[str] = ()) -> None:
        self.club, self.client, self.through = club, Client(token), through

    def serve(self) -> Process:
        server = self.club.start("serve", "--port", 0, through=self.through)
        self.client.port = server.port()
        if "Sign in" in self.client.get("/account/sign-in/").text and self.client.get("/account/").status != 200:
            reply = self.client.post("/account/sign-in/", username="tess", password=PASSWORD)
            expect(reply.status == 302, "The owner cannot sign in.")
        return server

    def cell(self, query: str) -> Any:
        return self.club.rows(query)[0][0]


def found(club: Club) -> str:
    """Returns a token."""
    return in_the_book(club, _FOUNDING).strip()


def in_the_book(club: Club, script: str) -> str:
    return club.python("-c", _OPENING + script, club.folder).succeeds()


def child_name(number: int) -> str:
    """No two are alike, even nearly."""
    syllables = ("ba", "do", "fi", "gu", "ke", "lo", "mi", "nu", "ra", "zo")
    word = "".join(syllables[int(digit)] for digit in f"{number:05}")
    return f"{word[::-1].title()} {word.title()}"


def exchange_file(path: Path, content: dict[str, Any], revision: int = 1) -> Path:
    """From another school. It is signed whatever it holds."""
    secret = "11" * 32
    body = {
        "sender": {"id": str(UUID(int=1)), "name": "Cedar School", "key": exchange.public_key(secret)},
        "id": str(UUID(int=2 + (content["kind"] == "event"))),
        "revision": revision,
        "written": "2025-04-01",
        "signed_at": f"2025-04-01T10:{revision:02}:00Z",
        "content": content,
    }
    path.write_text(json.dumps(json.loads(exchange.signed(body, secret)), separators=(",", ":")))
    return path


def visitors(count: int) -> list[dict[str, Any]]:
    return [{"ids": [str(UUID(int=100 + n))], "name": child_name(n), "rank": "15k"} for n in range(count)]


def event_elsewhere(children: int, games: int) -> dict[str, Any]:
    """In each round, the first half of the children meet the second."""
    half = children // 2
    played = [
        {"white": n % half + 1, "black": half + (n + n // half) % half + 1, "round": n // half + 1}
        | {"result": "1-0", "date": "2025-03-29"}
        for n in range(games)
    ]
    issued = {"serial": "0000-0000-0001", "child": 1, "rank": "12k", "issued": "2025-03-29T18:00:00Z"}
    event = {"kind": "event", "name": "Cedar Open", "sport": "go", "certificates": [issued]}
    return event | {"children": visitors(children), "games": played}
