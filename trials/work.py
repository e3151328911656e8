"""A made-up season: what a club asks of Rankbook, noted in the ledger before it is asked."""

import random
from collections.abc import Sequence
from datetime import date, timedelta
from itertools import count
from pathlib import Path

from trials.client import Client, Reply
from trials.club import Club, Process, expect
from trials.ledger import Change, Game, Ledger

_PASSWORD = "three plain words"
_FOUNDING = f"""
import pathlib, sys
from rankbook.club.opening import open_book
open_book(pathlib.Path(sys.argv[1]), create=True)
from rankbook.club.accounts import people, tokens
from rankbook.club.book import lists, operation
from rankbook.rulebooks import load_rulebook
lists.create_list(operation.COMMAND_LINE, "Academy", load_rulebook("sca"))
people.add_user(name="Tess Example", username="tess", password={_PASSWORD!r}, role="owner")
print(tokens.create_token("Trial"))
"""
_RESULTS = ("1-0", "0-1", "1/2-1/2")
_PUPILS = [f"{given} {family}" for given in ("Ann", "Bodhi", "Cyrus", "Dmitri") for family in ("Example", "Madeup")]
_GAMES_IN_A_FILE = 80


class Work:
    def __init__(self, club: Club, chance: random.Random) -> None:
        self.club, self.chance, self.ledger = club, chance, Ledger()
        self._numbers, self._today = count(1), date(2020, 1, 1)
        self.client = Client(club.python("-c", _FOUNDING, club.folder).succeeds().strip())
        file, change = self.sheet(600)
        change.confirmed = bool(club.start("import", file, "--sport", "chess").succeeds())
        server = self.serve()
        self.client.get("/account/sign-in/")
        expect(self.sign_in().status == 302, "The owner cannot sign in.")
        self.stop(server)

    def serve(self, through: Sequence[str] = ()) -> Process:
        server = self.club.start("serve", "--port", 0, through=through)
        self.client.port = server.port()
        expect(self.client.api("GET", "/lists/elo").status == 200, f"The server shows no list:\n{server.said}")
        return server

    def stop(self, server: Process) -> list[bool]:
        server.popen.terminate()
        server.succeeds()
        return self.ledger.settle(self.club)

    def sign_in(self) -> Reply:
        return self.client.post("/account/sign-in/", username="tess", password=_PASSWORD)

    def game(self) -> tuple[Game, date]:
        """Some come late, and some bring a new player."""
        number, (white, black) = next(self._numbers), self.chance.sample(_PUPILS, 2)
        if self.chance.random() < 0.03:
            white = f"Guest {self.chance.randbytes(5).hex()}"
        self._today += timedelta(self.chance.random() < 0.05)
        late = timedelta(self.chance.randint(1, 9) if self.chance.random() < 0.1 else 0)
        return Game(number, white, black, self.chance.choice(_RESULTS), 30), self._today - late

    def sheet(self, games: int = _GAMES_IN_A_FILE) -> tuple[Path, Change]:
        played = [self.game() for _ in range(games)]
        file = self.club.desk / f"from table {played[0][0].table}.csv"
        rows = [(*Game._fields, "date"), *((*game, day) for game, day in played)]
        file.write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
        return file, self.ledger.ask("audit.imported", [game for game, _ in played])

    def record(self, game: Game, day: date) -> Reply:
        change = self.ledger.ask("audit.game_recorded", [game])
        body = game._asdict() | {"date": str(day), "sport": "chess"}
        reply = self.client.api("POST", "/games", body, key=str(game.table))
        change.confirmed = reply.status == 201
        return reply

    def correct(self, id: int, table: int) -> Reply:
        old = self.ledger.games[table]
        new = old._replace(result=_RESULTS[_RESULTS.index(old.result) - 1], moves=old.moves + 1)
        change = self.ledger.ask("audit.game_corrected", [new])
        reply = self.client.api("PATCH", f"/games/{id}", {"result": new.result, "moves": new.moves})
        change.confirmed = reply.status == 200
        return reply

    def upload(self, file: Path) -> str:
        """Returns the address at which to confirm it."""
        reply = self.client.upload(file)
        expect(reply.status == 302, f"An upload was answered with {reply.status}: {reply.text}")
        return f"{reply.location}match/"

    def confirm(self, address: str, change: Change) -> Reply:
        reply = self.client.post(address, confirm=1, sport="chess")
        change.confirmed = reply.status == 302
        return reply
