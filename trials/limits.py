"""python -m trials.limits [exchange] [pasted] [sign_ups] [registrations] [federations]

Sends a real server each input at its limit, which must be taken, and past it, which must be refused with the cause.
The server may have 1 GB of memory, and three minutes of CPU time for each. It needs Linux. A list of five million
players takes a few minutes, and the rest about one.
"""

import html
import os
import re
import sys
import time
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import repeat
from pathlib import Path

from rankbook.formats.exchange import MOST_CHILDREN, MOST_GAMES, MOST_MEGABYTES
from rankbook.formats.federation_lists import MOST_LISTED
from trials.client import Reply
from trials.club import PATIENCE, Broken, expect, new_club
from trials.school import AUTUMN, PASSWORD, School, child_name, event_elsewhere, exchange_file, found, in_the_book

_MOST_MEMORY, _MOST_SECONDS = 1 << 30, 180
_MOST_PASTED, _MOST_CHARACTERS, _LONGEST_LINE, _MOST_WAITING, _MOST_TICKED = 2000, 300_000, 400, 500, 990
_ADD = f"/events/{AUTUMN}/entries/add/"


class Trial(School):
    pid = 0

    def start(self) -> None:
        self.pid = self.serve().popen.pid

    @contextmanager
    def measured(self, what: str) -> Iterator[None]:
        def seconds() -> float:
            ticks = Path(f"/proc/{self.pid}/stat").read_text().split()[13:15]
            return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

        began = seconds()
        yield
        spent = seconds() - began
        peak = int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.pid}/status").read_text())[0]) >> 10
        print(f"  {what:52}{spent:7.1f} s{peak:6} MB", flush=True)
        expect(spent < _MOST_SECONDS, f"{what} took too long.")

    def last_page(self, reply: Reply) -> str:
        while reply.status == 302:
            reply = self.client.get(reply.location)
        expect(0 < reply.status < 500, f"The server answered {reply.status}.")
        return html.unescape(reply.text)

    def refuses(self, what: str, words: str, send: Callable[[], Reply]) -> None:
        with self.measured(f"{what}: refused"):
            before, page = self._rows(), self.last_page(send())
            expect(words in page, f"{what}: the answer lacks '{words}': {re.sub(r'<[^>]*>|  +', '', page)[-900:]}")
            expect(self._rows() == before, f"{what} was refused, and changed the book.")

    def takes(self, what: str, table: str, more: int, send: Callable[[], Reply]) -> None:
        with self.measured(f"{what}: taken"):
            before, page = self._rows()[table], self.last_page(send())
            added = self._rows()[table] - before
            expect(added == more, f"{what} added {added} rows, not {more}: {re.sub(r'<[^>]*>|  +', '', page)[-900:]}")

    def _rows(self) -> dict[str, int]:
        tables = ("book_playerrow", "book_gamerow", "book_entryrow", "day_signup", "accounts_registration")
        return {name: self.cell(f"SELECT count(*) FROM {name}") for name in (*tables, "exchange_sent")}


def exchange(trial: Trial) -> None:
    client, file, too_large = trial.client, trial.club.desk / "cedar.json", f"{MOST_MEGABYTES} MB"

    def take(children: int, games: int, size: int = 0) -> Reply:
        exchange_file(file, event_elsewhere(children, games))
        file.write_bytes(file.read_bytes().ljust(size))
        address = client.upload(file).location
        return reply if (reply := client.get(address)).status != 200 else client.post(address, place=0, trust="on")

    def nested() -> Reply:
        file.write_text('{"format": "rankbook-exchange", "x": [' + "[]," * ((MOST_MEGABYTES << 20) // 3 - 20) + "0]}")
        return client.upload(file)

    def send(children: int) -> Reply:
        return client.post("/schools/entry-list/", event="Open", download="", player=list(range(1, children + 1)))

    trial.start()
    trial.refuses("2,001 children", too_large, lambda: take(MOST_CHILDREN + 1, 10))
    trial.refuses("20,001 games", too_large, lambda: take(MOST_CHILDREN, MOST_GAMES + 1))
    trial.refuses("10 MB and a byte", too_large, lambda: take(2, 1, (MOST_MEGABYTES << 20) + 1))
    trial.refuses("10 MB of empty lists", "changed or damaged", nested)
    at_every_limit = MOST_CHILDREN, MOST_GAMES, MOST_MEGABYTES << 20
    trial.takes("2,000 children and 20,000 games in 10 MB", "book_gamerow", MOST_GAMES, lambda: take(*at_every_limit))
    in_the_book(trial.club, "from rankbook.club.book.models import Membership\nMembership.objects.all().delete()")
    trial.takes("990 children ticked for an entry list", "exchange_sent", 1, lambda: send(_MOST_TICKED))
    trial.refuses("1,000 children ticked", "too large", lambda: send(1000))


def pasted(trial: Trial) -> None:
    client, file = trial.client, trial.club.desk / "list.csv"

    def paste(lines: Iterable[str], size: int = 0) -> Reply:
        reply = client.post(_ADD, text="\n".join(lines).ljust(size, "\n"))
        return client.post(reply.location, rest="new") if "/review/" in reply.location else reply

    def children(count: int) -> list[str]:
        return [f"{child_name(number)} 15k" for number in range(count)]

    def sheet(size: int) -> Reply:
        file.write_text("name,rank\nAnn Ash,20k\n".ljust(size, "\n"))
        return client.upload(file, _ADD, "file")

    trial.start()
    trial.refuses("2,001 players", "up to 2000", lambda: paste(children(_MOST_PASTED + 1)))
    trial.refuses("300,001 characters", "at most 300000", lambda: paste(children(1), _MOST_CHARACTERS + 1))
    trial.refuses("a line of 401 characters", "line 1", lambda: paste(["Mei Lin 15k".ljust(_LONGEST_LINE + 1)]))
    awkward = repeat('" 1 a@ '.ljust(_LONGEST_LINE - 1, "a") + '"', _MOST_CHARACTERS // (_LONGEST_LINE + 1))
    trial.refuses("748 awkward lines of 400 characters", "line 1", lambda: paste(awkward))
    trial.refuses("a sheet of 5 MB and a byte", "too large", lambda: sheet(5_000_001))
    trial.takes("a sheet of 5 MB", "book_entryrow", 0, lambda: sheet(5_000_000))
    room = _MOST_PASTED - 4
    full = children(room)
    trial.takes("2,000 entries, in 300,000 characters", "book_entryrow", room, lambda: paste(full, _MOST_CHARACTERS))
    trial.refuses("one entry more", "up to 2000", lambda: paste(["Mei Lin 15k"]))


def sign_ups(trial: Trial) -> None:
    script = "from rankbook.club.events.models import SignUp\nfrom trials.school import child_name\n"
    script += f"SignUp.objects.bulk_create(SignUp(day_id={AUTUMN}, name=child_name(n)) for n in range(499))"
    in_the_book(trial.club, script)
    client, key = trial.client, trial.cell(f"SELECT sign_up_key FROM day_managedevent WHERE event_id = {AUTUMN}")

    def sign_up(name: str) -> Reply:
        return client.post(f"/hall/sign-up/{key}/", name=name, rank="15k")

    def approve() -> Reply:
        client.get(f"/events/{AUTUMN}/entries/")
        waiting = " ".join(str(id) for (id,) in trial.club.rows("SELECT id FROM day_signup"))
        return client.post(f"/events/{AUTUMN}/entries/sign-ups/", approve=waiting)

    trial.start()
    trial.refuses("a name of 201 characters", "at most 200", lambda: sign_up("a" * 201))
    trial.takes("the 500th, with a name of 200", "day_signup", 1, lambda: sign_up("a" * 200))
    trial.refuses("the 501st", "Too many", lambda: sign_up("Mei Lin"))
    trial.takes("all 500 approved at once", "book_entryrow", _MOST_WAITING, approve)


def registrations(trial: Trial) -> None:
    script = """
from datetime import UTC, datetime
from rankbook.club.accounts import registering
from rankbook.club.accounts.models import Registration
registering.set_admission(US, registering.Admission.APPROVAL)
later = {"for_owner": True, "expires": datetime(9000, 1, 1, tzinfo=UTC)}
Registration.objects.bulk_create(Registration(name=f"Guest {n}", username=f"g{n}", **later) for n in range(499))
print(registering.access_policy().registration_key)
"""
    address = f"/account/register/{in_the_book(trial.club, script).strip()}/"

    def register(name: str, password: str = PASSWORD) -> Reply:
        return trial.client.post(address, name=name, username=name[:150], password=password)

    trial.start()
    trial.refuses("a name of 151 characters", "at most 150", lambda: register("a" * 151))
    trial.refuses("a password of 1,001", "at most 1000", lambda: register("Mei", PASSWORD.ljust(1001, "x")))
    trial.refuses("a form of 3 MB", "too large", lambda: register("a" * 3_000_000))
    longest = "a" * 150, PASSWORD.ljust(1000, "x")
    trial.takes("the 500th, with the longest of both", "accounts_registration", 1, lambda: register(*longest))
    trial.refuses("the 501st", "Too many", lambda: register("Mei Lin"))
    trial.takes(
        "the owner's list of 500", "accounts_registration", 0, lambda: trial.client.get("/people/registration/")
    )


def federations(trial: Trial) -> None:
    client, file = trial.client, trial.club.desk / "list.zip"

    def players(count: int) -> Iterator[str]:
        for first in range(0, count, 100_000):
            yield "".join(f"Lin, Mei\t{n + 1}\t\t\t\t\n" for n in range(first, min(first + 100_000, count)))

    def load(pieces: Iterable[str], claimed: int = 0) -> Reply:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            with archive.open("list.txt", "w") as member:
                member.writelines(piece.encode() for piece in pieces)
            archive.infolist()[0].file_size = claimed or archive.infolist()[0].file_size
        reply, end = client.upload(file, "/federations/", "file"), time.monotonic() + 3 * PATIENCE
        while client.get("/federations/loading/").body and time.monotonic() < end:
            time.sleep(2)
        return reply

    trial.start()
    trial.refuses("a zip that unpacks to over 2,000 MB", "2,000 MB", lambda: load(players(9), (2000 << 20) + 1))
    trial.refuses("one line of 200 MB", "damaged", lambda: load([*players(9), *repeat("x" * (1 << 20), 200)]))
    trial.refuses("200 MB of empty lines", "damaged", lambda: load([*players(9), *repeat("\n" * (1 << 20), 200)]))
    trial.refuses("5,000,001 players", f"{MOST_LISTED:,}", lambda: load(players(MOST_LISTED + 1)))
    with trial.measured("5,000,000 players: taken"):
        expect("is loaded" in trial.last_page(load(players(MOST_LISTED))), "The longest list was not loaded.")


def main() -> None:
    inputs = {it.__name__: it for it in (exchange, pasted, sign_ups, registrations, federations)}
    if not set(sys.argv[1:]) <= inputs.keys():
        sys.exit(__doc__)
    print(f"{'':54}{'CPU':>9}{'peak':>9}")
    with new_club() as school:
        try:
            token = found(school)
            for name in sys.argv[1:] or inputs:
                print(name)
                with new_club(like=school) as club:
                    inputs[name](Trial(club, token, ["prlimit", f"--data={_MOST_MEMORY}"]))
        except Broken as broken:
            sys.exit(f"FAILED: {broken}")


if __name__ == "__main__":
    main()
