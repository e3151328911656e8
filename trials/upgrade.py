"""Installs release 0.1.0 from git, has it write a book with everything in it, and upgrades that to this version.

python -m trials.upgrade [--short] [--kills N] [--seed N] [--keep FOLDER]

It works in a temporary folder, on SQLite, or with DATABASE_URL in new databases on that server.
"""

import argparse
import base64
import csv
import hmac
import json
import math
import random
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from uv import find_uv_bin

from trials.client import Client, Reply
from trials.club import PATIENCE, Broken, Club, Process, expect, new_club
from trials.installed import ROOT, run

RELEASE = "9e4b9d97c01f6738ef02f4e7a65f7a9b76991d5b"
SURFACE = "tests/promises/surface.txt"
_FEW = 10
"""The short form asks about one player in so many, and about every one who was merged or erased."""
_SECONDS_FOR_WEBHOOKS = 60
_STAGES = ("backing up", "migrating", "committed")
_DUPLICATE, _KEPT = "Amara N.", "Amara K."
"""As an opponent's export names the two whom `old_book.py` merges."""
_MOST_EXTRA = 12
_EARLY = 0.9
"""A kill comes within this share of the time that its stage took undisturbed."""


def install_release(folder: Path) -> Path:
    """With the dependencies that it pinned. Returns its Python."""
    if subprocess.run(["git", "cat-file", "-e", RELEASE], cwd=ROOT, capture_output=True).returncode:
        sys.exit(f"This checkout lacks release 0.1.0, commit {RELEASE[:7]}. In a shallow clone: git fetch --unshallow")
    run("git", "archive", "--output", folder / "release.zip", RELEASE, folder=ROOT)
    shutil.unpack_archive(folder / "release.zip", folder / "source")
    python = folder / "venv/bin/python"
    run(find_uv_bin(), "venv", "--python", sys.executable, "venv", folder=folder)
    for wanted in (["--requirement", "source/requirements/run.txt"], ["./source[postgres]"]):
        run(find_uv_bin(), "pip", "install", "--python", python, *wanted, folder=folder)
    return python


def differences(old: Any, new: Any, place: str = "") -> list[str]:
    """Where the new answer lacks something of the old. It may have gained keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [found for key in old for found in differences(old[key], new.get(key, "gone"), f"{place}/{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return differences(dict(enumerate(old)), dict(enumerate(new)), place)
    close = isinstance(old, float) and isinstance(new, float) and math.isclose(old, new, rel_tol=1e-9)
    return [] if close or old == new else [f"{place}: {old!r:.200} became {new!r:.200}"]


def expect_same(old: Any, new: Any, what: str) -> None:
    found = differences(old, new)
    expect(not found, "\n".join([f"{what}: {len(found)} answers differ from those of 0.1.0.", *found[:40]]))


def without_intended_changes(found: dict[str, Any], event_in_play: int) -> dict[str, Any]:
    """Puts either version's answers in a form that hides what has changed on purpose since 0.1.0, and nothing else."""
    # The lists that the club chose come first.
    found["/lists"]["lists"].sort(key=lambda head: head["slug"])
    # A disputed result waits for the organiser. These standings are compared again once it is settled.
    del found[f"/events/{event_in_play}/standings"]
    # A refund has a column of its own, and is no longer a negative debt.
    for fee in found["fees"].values():
        fee["due"] = float(fee["due"]) - float(fee.get("to_refund", 0))
    # A holiday reaches the ladders that opened during it.
    found["/ladders/online/log"] = [line for line in found["/ladders/online/log"] if ",holiday," not in line]
    for export in (answer for path, answer in found.items() if path.startswith("/players/") and "/export" in path):
        export["ladders"] = [it for it in export["ladders"] if (it["ladder"], it["action"]) != ("Online", "holiday")]
        # On PostgreSQL, these came in no fixed order.
        for name in ("entries", "adjustments", "merged_duplicates"):
            export[name].sort(key=lambda it: it.get("id", 0))
        export["payments"].sort(key=lambda it: (it["receipt"], it["serial"] or "", it["amount"]))
        # A link belongs to the household, and the games of a merged duplicate bear the name that was kept.
        del export["family_links_made"]
        if export["merged_duplicates"]:
            export["games"] = [game | {"white": "", "black": ""} for game in export["games"]]
        for game in export["games"]:
            game |= {side: _KEPT for side in ("white", "black") if game[side] == _DUPLICATE}
    # After new results, a fitted list is an estimate until the background has fitted it again.
    fitted = found["afterwards"]["/lists/strength"]["players"]
    found["afterwards"]["/lists/strength"] = {line["name"]: line["games"] for line in fitted}
    return found


def until(holds: Callable[[], object], otherwise: str, seconds: float = PATIENCE) -> None:
    deadline = time.monotonic() + seconds
    while not holds():
        expect(time.monotonic() < deadline, otherwise)
        time.sleep(0.01)


class Receiver(ThreadingHTTPServer):
    """The other end of the book's webhooks."""

    def __init__(self) -> None:
        self.taken: list[tuple[str, Any, bytes]] = []
        super().__init__(("127.0.0.1", 0), _Delivery)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def bodies(self, secret: str) -> dict[str, str]:
        """By message id. Each must be signed with this secret."""
        key, found = base64.b64decode(secret.removeprefix("whsec_")), {}
        for path, headers, body in list(self.taken):
            signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
            signature = base64.b64encode(hmac.digest(key, signed, "sha256")).decode()
            expect(path == "/on", "A webhook that was switched off got a message.")
            expect(headers["webhook-signature"] == f"v1,{signature}", "A webhook is not signed with its secret.")
            found[headers["webhook-id"]] = body.decode()
        return found


class _Delivery(BaseHTTPRequestHandler):
    server: Receiver

    def do_POST(self) -> None:
        self.server.taken.append((self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response_only(204)
        self.end_headers()


class Visit:
    """What the club's people and programs ask of a server, with the secrets that 0.1.0 gave them."""

    def __init__(self, port: int, kept: dict[str, Any]) -> None:
        self.port, self.kept = port, kept
        self.owner = self.client("owner's", kept["session"])

    def client(self, token: str = "revoked", session: str = "") -> Client:
        client = Client(self.kept["tokens"][token], session)
        client.port = self.port
        return client

    def read(self, path: str) -> Any:
        """Every page of it, or the status of its refusal."""
        reply = self.owner.api("GET", f"{path}{'&' if '?' in path else '?'}limit=1000")
        expect(200 <= reply.status < 500, f"{path} answered {reply.status}: {reply.text}")
        if reply.status != 200:
            return reply.status
        answer = json.loads(reply.body)
        for offset in range(1000, answer.get("total", 0), 1000):
            more = json.loads(self.owner.api("GET", f"{path}?limit=1000&offset={offset}").body)
            answer |= {key: rows + more[key] for key, rows in answer.items() if isinstance(rows, list)}
        return answer

    def api_answers(self, players: list[int]) -> dict[str, Any]:
        found = {path: self.read(path) for path in ("/players", "/events", "/games", "/lists", "/ladders")}
        paths = ["/games?void=true"]
        for event in found["/events"]["events"]:
            paths += (f"/events/{event['id']}{part}" for part in ("", "/entries", "/standings"))
        for head in found["/lists"]["lists"]:
            paths += [f"/lists/{head['slug']}", *(f"/lists/{head['slug']}/players/{id}" for id in players)]
        for head in found["/ladders"]["ladders"]:
            ladder = f"/ladders/{head['slug']}"
            paths += [ladder, f"{ladder}/challenges", f"{ladder}/history"]
            for line in self.read(ladder)["members"]:
                paths += [f"{ladder}?challenger={line['player']['id']}", f"{ladder}/members/{line['player']['id']}"]
            found[f"{ladder}/log"] = self.owner.api("GET", f"{ladder}/log").text.splitlines()
        paths += (f"/players/{id}{part}" for id in players for part in ("", "/ratings"))
        # An export is logged, so one of a duplicate would show, with its time, in that of the player kept.
        paths += (f"/players/{id}/export" for id in players if self.read(f"/players/{id}")["id"] == id)
        return found | {path: self.read(path) for path in paths}

    def await_lists(self) -> None:
        paths = [f"/lists/{head['slug']}" for head in self.read("/lists")["lists"]]
        until(lambda: not any(self.read(path)["updating"] for path in paths), "A list is never brought up to date.")

    def doors(self) -> dict[str, Any]:
        """Who is let in where."""
        links = {name: self.client().get(path).status for name, path in self.kept["links"].items()}
        for name, status in links.items():
            expect(status == 200 or name.startswith("certificate"), f"The link '{name}' answered {status}.")
        for name, path in self.kept["dead_links"].items():
            expect(self.client().get(path).status == 404, f"The link '{name}' works again.")
        tokens = {
            name: [self.client(name).api(*asked).status for asked in (("GET", "/lists"), ("POST", "/games", {"": 0}))]
            for name in self.kept["tokens"]
        }
        expect(tokens == {"owner's": [200, 422], "reading": [200, 403], "revoked": [401, 401]}, f"Tokens: {tokens}")
        self.sign_in(self.client(), "sam")
        return links

    def sign_in(self, client: Client, username: str) -> None:
        client.get("/account/sign-in/")
        reply = client.post("/account/sign-in/", username=username, password=self.kept["password"])
        expect(reply.status == 302, f"The password of {username} no longer signs them in.")

    def fees(self) -> dict[str, Any]:
        reply = self.owner.get("/fees/export/?to=csv")
        expect(reply.status == 200, "The owner is no longer signed in.")
        return {row["serial"]: row for row in _table(reply.body)}

    def carry_on(self) -> dict[str, Any]:
        """Finishes what was left open, and gives the figures that follow."""
        kept, phone, newcomer = self.kept, self.client(), self.client()
        phone.get(kept["links"]["volunteer"])
        for game in kept["waiting"]:
            _taken(phone.post(kept["links"]["volunteer"], game=game, seen="*", result="0-1"))
            expect(self.read(f"/games/{game}")["result"] == "0-1", "A volunteer's result was not recorded.")
        _taken(self.owner.api("PATCH", f"/games/{kept['disputed']}", {"result": "0-1"}))
        newcomer.get(kept["links"]["invitation"])
        _taken(newcomer.post(kept["links"]["invitation"], name="Kim", username="kim", password=kept["password"]))
        expect(newcomer.get("/fees/").status == 200, "The invitation made no organiser.")
        players = self.read("/players")["total"]
        self.owner.get("/results/log/")
        _taken(self.owner.post(f"/results/log/{kept['merge']}/undo/"))
        expect(self.read("/players")["total"] == players + 1, "The merge was not undone.")
        found = {"standings": self.read(f"/events/{kept['event']}/standings")}
        for head in self.read("/ladders")["ladders"]:
            ladder = f"/ladders/{head['slug']}"
            for game in reversed(self.read(f"{ladder}/challenges?ended=false")["challenges"]):
                result = {"winner": game["challenger"]["id"]}
                _taken(self.owner.api("POST", f"{ladder}/challenges/{game['id']}/result", result))
            found[ladder] = [line["player"] for line in self.read(ladder)["members"]]
        self.await_lists()
        lists = [f"/lists/{head['slug']}" for head in self.read("/lists")["lists"]]
        return found | {path: self.read(path) for path in lists}


def _taken(reply: Reply) -> None:
    expect(reply.status in (200, 201, 302), f"The server answered {reply.status}: {reply.text}")


def _table(content: bytes) -> list[dict[str, str]]:
    return list(csv.DictReader(content.decode("utf-8-sig").splitlines()))


class Trial:
    def __init__(self, original: Club, receiver: Receiver, *, short: bool) -> None:
        """Release 0.1.0 writes the `original`, which is only ever copied after that."""
        self.original, self.receiver, self.short = original, receiver, short
        script, address = Path(__file__).with_name("old_book.py"), f"http://127.0.0.1:{receiver.server_port}"
        self.kept = json.loads(original.python(script, original.folder, address).succeeds())
        self.backup = original.desk / "old.backup"
        original.start("backup", self.backup).succeeds()
        self.tables = original.tables()
        rows = original.rows("SELECT id, erased, merged_into_id FROM book_playerrow ORDER BY id")
        kept = {into for *_, into in rows}
        self.players = [id for id, erased, into in rows if erased or into or id in kept or not (short and id % _FEW)]
        with self.copy(original.interpreter) as club:
            self.expected = self.answers(club)

    @contextmanager
    def copy(self, interpreter: str = sys.executable) -> Iterator[Club]:
        with new_club(self.original) as club:
            club.interpreter = interpreter
            yield club

    def answers(self, club: Club, *, restored: bool = False) -> dict[str, Any]:
        self.receiver.taken.clear()
        found = self._written(club)
        server = club.start("serve", "--port", 0)
        visit = Visit(server.port(), self.kept)
        if restored:  # no backup holds the key that signs sessions
            visit.sign_in(visit.owner, "morgan")
        visit.await_lists()
        found |= visit.api_answers(self.players) | {"links": visit.doors(), "fees": visit.fees()}
        self._await_webhooks(lambda bodies: self.kept["unsent"].items() <= bodies.items())
        found["afterwards"] = visit.carry_on()
        self._await_webhooks(lambda bodies: any('"challenge.ended"' in body for body in bodies.values()))
        server.popen.terminate()
        server.succeeds()
        club.start("verify").succeeds()
        return without_intended_changes(found, self.kept["event"])

    def _written(self, club: Club) -> dict[str, Any]:
        """By the commands."""
        for kind in ("json",) if self.short else ("json", "csv", "players"):
            club.start("export", "--to", kind, "--output", club.desk / kind).succeeds()
        if self.short:
            return {"export": json.loads((club.desk / "json").read_bytes())}
        club.start("publish", site := club.desk / "site").succeeds()
        return {
            "export": json.loads((club.desk / "json").read_bytes()),
            "games.csv": _table((club.desk / "csv").read_bytes()),
            "players.csv": _table((club.desk / "players").read_bytes()),
            "published": {page.relative_to(site).as_posix(): "there" for page in site.rglob("*.html")},
        }

    def _await_webhooks(self, arrived: Callable[[dict[str, str]], bool]) -> None:
        secret = self.kept["webhook_secret"]
        until(lambda: arrived(self.receiver.bodies(secret)), "A webhook did not arrive.", _SECONDS_FOR_WEBHOOKS)

    def upgrade(self) -> dict[str, float]:
        """Undisturbed, and back again. Returns the seconds that each stage took."""
        with self.copy() as club:
            process, times = club.start("verify"), []
            for has_begun in self._stages(club, process).values():
                until(has_begun, "The upgrade hangs.")
                times.append(time.monotonic())
            process.succeeds()
            times.append(time.monotonic())
            if not self.short:
                expect_same(self.expected, self.answers(club), "Upgraded")
            club.interpreter, upgraded = self.original.interpreter, club.tables()
            expect(club.start("verify").status() == 2 and club.tables() == upgraded, "0.1.0 took an upgraded book.")
            with new_club() as back:
                back.interpreter = self.original.interpreter
                back.start("restore", *club.folder.glob("backups/*.backup")).succeeds()
                for each, club_of in (("back", back), ("original", self.original)):
                    club_of.start("export", "--to", "json", "--output", club.desk / each).succeeds()
                expect((club.desk / "back").read_bytes() == (club.desk / "original").read_bytes(), "No way back.")
        return {stage: end - start for stage, start, end in zip(_STAGES, times, times[1:], strict=False)}

    def _stages(self, club: Club, process: Process) -> dict[str, Callable[[], object]]:
        """How to tell, from outside, that each has begun."""
        earlier, migrations = set(club.folder.glob("backups/*")), len(self.tables["django_migrations"])

        def saved(pattern: str) -> object:
            return process.popen.poll() is not None or set(club.folder.glob(f"backups/{pattern}")) - earlier

        def committed() -> bool:
            return process.popen.poll() is not None or len(club.rows("SELECT 1 FROM django_migrations")) > migrations

        return dict(zip(_STAGES, (lambda: saved("*"), lambda: saved("*.backup"), committed), strict=True))

    def restore(self) -> None:
        with new_club() as club:
            club.start("restore", self.backup).succeeds()
            expect_same(self.expected, self.answers(club, restored=True), "Restored")

    def kill(self, kills: int, spans: dict[str, float], chance: random.Random) -> Counter[str]:
        """A book is killed again and again until one upgrade has committed. Until then, no row of it may change."""
        tally, stages = Counter[str](), cycle(("backing up", "migrating", "migrating", "committed"))
        spans = {stage: span / (2 if self.short else 1) for stage, span in spans.items()}

        def is_short_of_kills() -> bool:
            """A busy machine makes the spans wrong, so it goes on until one kill has landed in the migrations."""
            expect(tally.total() < kills + _MOST_EXTRA, "No kill landed in the migrations, so nothing was shown.")
            return tally.total() < kills or not tally["migrating"]

        while is_short_of_kills():
            with self.copy() as club:
                while is_short_of_kills():
                    process, stage = club.start("verify"), next(stages)
                    until(self._stages(club, process)[stage], "The upgrade hangs.")
                    time.sleep(chance.random() * spans[stage] * _EARLY)
                    process.popen.kill()
                    expect((status := process.status()) in (0, -signal.SIGKILL), f"It failed: {process.said}")
                    tables = club.tables()
                    is_old = tables["django_migrations"] == self.tables["django_migrations"]
                    tally["too late" if not status else stage if is_old else "committed"] += 1
                    if not is_old:
                        spans[stage] /= 1 if stage == "committed" else 2
                        break
                    expect(tables == self.tables, f"A kill while {stage} left the book half upgraded.")
                expect_same(self.expected, self.answers(club), "Upgraded after kills")
        return tally


def check_surface(source: Path) -> int:
    now = subprocess.check_output([sys.executable, "-m", "tests.promises.surface"], cwd=ROOT, encoding="utf-8")
    promised = set((source / SURFACE).read_text("utf-8").splitlines())
    lost = sorted(promised - set(now.splitlines()))
    expect(not lost, "\n".join(["0.1.0 promised these:", *lost]))
    return len(promised)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--short", action="store_true", help="fewer players and commands, and 4 kills in place of 16")
    parser.add_argument("--kills", type=int)
    parser.add_argument("--seed", type=int, default=1, help="chooses the moments")
    parser.add_argument("--keep", type=Path, help="a new folder for the book of 0.1.0, its backup and its secrets")
    options = parser.parse_args()
    with TemporaryDirectory(prefix="rankbook-0.1.0-") as name, new_club() as original, Receiver() as receiver:
        original.interpreter = str(install_release(Path(name)))
        print(f"All {check_surface(Path(name, 'source'))} lines of the surface of 0.1.0 hold.", flush=True)
        trial = Trial(original, receiver, short=options.short)
        if options.keep:
            shutil.copytree(original.folder, options.keep / "data")
            shutil.copy(trial.backup, options.keep)
            (options.keep / "secrets.json").write_text(json.dumps(trial.kept, indent=1), "utf-8")
        print(f"0.1.0 wrote {sum(map(len, trial.tables.values()))} rows, and gave {len(trial.expected)} answers.")
        spans = trial.upgrade()
        print("The book upgrades, and its backup from before goes back to 0.1.0.", flush=True)
        trial.restore()
        print("The backup of 0.1.0 gives the same answers.", flush=True)
        kills = options.kills or (4 if options.short else 16)
        tally = trial.kill(kills, spans, random.Random(options.seed))
        print(f"The same answers after {tally.total()} kills:", ", ".join(f"{n} {stage}" for stage, n in tally.items()))


if __name__ == "__main__":
    try:
        main()
    except Broken as broken:
        sys.exit(f"FAILED: {broken}")
