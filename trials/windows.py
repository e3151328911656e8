"""Installs the Windows installer under Wine, and uses it as a teacher would. Wine is not Windows.

python -m trials.windows INSTALLER.exe [--older OLDER.exe]
"""

import argparse
import os
import shutil
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from html.parser import HTMLParser
from itertools import islice, product
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from trials.client import Client, Reply
from trials.club import PATIENCE, expect

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
FOLDER = "École de go"
LARGE_FIELD = 120
OWNER = {"username": "morgan", "password": "a made-up password"}


class Laptop:
    """A Wine prefix. Its browser only writes down the addresses that it is sent to."""

    def __init__(self, prefix: Path) -> None:
        self.drive = prefix / "drive_c"
        self.program = self.drive / FOLDER
        ours = ("DATABASE_URL", "DISPLAY", "DJANGO_SETTINGS_MODULE", "PYTHON", "RANKBOOK_")
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)} | {
            "WINEPREFIX": str(prefix),
            "WINEDEBUG": "-all",
            # Wine's own C runtime lacks a function that numpy calls, and its debugger would wait for a click.
            "WINEDLLOVERRIDES": "ucrtbase=n,b;winedbg.exe=d;mscoree=;mshtml=;winemenubuilder.exe=d",
            "LC_ALL": "C.UTF-8",
            "BROWSER": r"cmd /c echo %s>>C:\\opened.txt",
        }

    def prepare(self) -> None:
        self.wine("winecfg", "-v", "win10")
        library = self.drive / "windows" / "system32" / "bcryptprimitives.dll"
        if not library.exists():
            source = Path(__file__).with_name("processprng.c")
            subprocess.run(["x86_64-w64-mingw32-gcc", "-shared", "-o", library, source, "-ladvapi32"], check=True)
        shutil.copytree(EXAMPLES, self.drive / "examples")

    def wine(self, *command: object, status: int = 0) -> str:
        """Through a pipe, since Python under Wine cannot take a file as its output.

        What the command leaves running holds the pipe open, so it is not read to its end.
        """
        process = subprocess.Popen(
            ["wine", *map(str, command)],
            cwd=self.drive if self.drive.exists() else None,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        lines: list[bytes] = []
        reader = threading.Thread(target=lines.extend, args=[process.stdout], daemon=True)
        reader.start()
        ended = process.wait(PATIENCE)
        reader.join(0.5)
        said = b"".join(lines).decode(errors="replace")
        expect(ended == status, f"{command} ended with {ended}:\n{said}")
        return said

    def install(self, installer: Path, status: int = 0) -> None:
        # NSIS takes the rest of the line as the folder, and Wine would put quotes around a space.
        self.wine(installer, "/S", *f"/D=C:\\{FOLDER}".split(), status=status)

    def rankbook(self, *arguments: object) -> str:
        return self.wine(self.program / "rankbook.exe", *arguments)

    def shortcuts(self, name: str = "Rankbook*") -> list[Path]:
        return list(self.drive.glob(f"users/*/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/{name}.lnk"))

    def from_start_menu(self, name: str = "Rankbook") -> str:
        """Returns the address that the browser was sent to."""
        (opened := self.drive / "opened.txt").unlink(missing_ok=True)
        self.wine("start", "/unix", *self.shortcuts(name))
        self.wait(lambda: opened.exists() and "http" in opened.read_text(), "No browser was opened.")
        return opened.read_text().strip()

    def is_serving(self) -> bool:
        return any(self.drive.glob("users/*/AppData/Local/rankbook/desktop.address"))

    def wait(self, holds: Callable[[], bool], otherwise: str) -> None:
        deadline = time.monotonic() + PATIENCE
        while not holds():
            logs = self.drive.glob("users/*/AppData/Local/rankbook/rankbook.log")
            said = "".join(log.read_text("utf-8") for log in logs)
            expect(time.monotonic() < deadline and "could not start" not in said, f"{otherwise}\n{said}")
            time.sleep(0.5)


class _Forms(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.forms: list[tuple[list[str], dict[str, object]]] = []
        """Each with the addresses that its buttons lead to, and what its fields hold."""
        self._list = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        said = {name: value or "" for name, value in attrs}
        if tag == "form":
            self.forms.append(([said.get("action", "")] if said.get("method") == "post" else [], {}))
        elif self.forms:
            (targets, fields), name = self.forms[-1], said.get("name", "")
            if "formaction" in said:
                targets.append(said["formaction"])
            elif tag == "select":
                self._list = name
            elif tag == "option" and self._list and ("selected" in said or self._list not in fields):
                fields[self._list] = said.get("value", "")
            elif tag == "input" and name and (said.get("type") not in ("checkbox", "radio") or "checked" in said):
                fields[name] = said.get("value", "on" if "checked" in said else "")


class Teacher(Client):
    def __init__(self, url: str) -> None:
        super().__init__("")
        self.port = urlsplit(url).port or 0
        self.path = urlsplit(url).path

    def open(self, path: str) -> Reply:
        """Follows it to the page that it leads to."""
        while (reply := self.get(path)).location:
            path = reply.location
        self.path = path
        expect(reply.status == 200, f"{path} answered {reply.status}.")
        return reply

    def submit(self, action: str = "", **fields: object) -> Reply:
        """Sends a form of the present page as it is filled in, with these fields: the one that leads to `action`."""
        page = _Forms()
        page.feed(self.open(self.path).text)
        wanted = ((to, own) for targets, own in page.forms for to in targets if (action in to if action else not to))
        target, filled = next(wanted, ("", None))
        expect(filled, f"{self.path} has no form for {action or 'itself'}.")
        reply = self.post(target or self.path, **(filled or {}) | fields)
        expect(reply.location or "has stopped" in reply.text, f"{target or self.path} refused:\n{reply.text}")
        return self.open(reply.location) if reply.location else reply


@contextmanager
def laptop_with(installer: Path, prefix: Path) -> Iterator[Laptop]:
    laptop = Laptop(prefix)
    try:
        laptop.prepare()
        laptop.install(installer)
        yield laptop
    finally:
        subprocess.run(["wineserver", "--kill"], env=laptop.environment, check=False)  # that of this prefix alone
        subprocess.run(["wineserver", "--wait"], env=laptop.environment, check=False)


def first_start(laptop: Laptop) -> Teacher:
    teacher = Teacher(url := laptop.from_start_menu())
    expect(laptop.from_start_menu() == url, "A second start did not open the one that runs.")
    club = {"club-name": FOLDER, "club-time_zone": "Europe/Paris", "club-sports": "go", "certificates": "cga"}
    expect(FOLDER in teacher.submit(name="Morgan Example", **OWNER, **club).text, "The club was not set up.")
    return teacher


def run_a_day(laptop: Laptop, teacher: Teacher) -> None:
    laptop.rankbook("import", r"examples\go-tournament.csv", "--players", r"examples\children.csv")
    teacher.open("/events/1/certificates/")
    teacher.submit("/issue/")
    expect(teacher.open("/events/1/certificates.pdf").body.startswith(b"%PDF"), "No certificates were printed.")
    teacher.open("/events/new/children/")
    teacher.submit(name="Winter Cup", start=date.today())
    teacher.open("/events/2/entries/add/")
    teacher.submit("/add/", text="\n".join(f"{name} Example 15k" for name in ("Zoé", "Wen", "Omar", "Ida")))
    teacher.open("/events/2/rounds/")
    teacher.submit("/draft/")
    teacher.submit("/release/")
    expect("Zoé Example" in teacher.open("/events/2/rounds/1/").text, "Round 1 was not released.")


def pair_a_large_field(laptop: Laptop, teacher: Teacher) -> None:
    """It is paired in another process, which a Python with no console must be able to start."""
    teacher.open("/events/new/children/")
    teacher.submit(name="Open", start=date.today())
    teacher.open("/events/3/entries/add/")
    names = islice(product(ascii_uppercase, ascii_lowercase), LARGE_FIELD)
    teacher.submit("/add/", text="\n".join(f"{first}a{second}o Madeup 12k" for first, second in names))
    teacher.open("/events/3/rounds/")
    teacher.submit("/draft/")
    laptop.wait(lambda: "/release/" in teacher.open(teacher.path).text, "A large field was not paired.")


def publish(laptop: Laptop, teacher: Teacher) -> None:
    (site := laptop.drive / "Site de l'école").mkdir()
    teacher.open("/publishing/names/?pages=events")
    teacher.submit("/publishing/", names_seen="")
    teacher.open("/publishing/web-space/")
    teacher.submit(way="folder", folder=f"C:\\{site.name}", is_automatic="on")
    laptop.wait((site / "events" / "index.html").exists, "Nothing was published.")


def choose_a_new_password(laptop: Laptop) -> Teacher:
    teacher = Teacher(laptop.from_start_menu("Rankbook - forgotten password"))
    expect("Quit Rankbook" in teacher.submit(password="another made-up one").text, "The owner stayed locked out.")
    return teacher


def quit_from_the_page(laptop: Laptop, teacher: Teacher) -> None:
    teacher.open("/")
    teacher.submit("/quit/")
    laptop.wait(lambda: not laptop.is_serving(), "Quit did not stop it.")
    subprocess.run(["wineserver", "--wait"], env=laptop.environment, check=True, timeout=PATIENCE)


def upgrade(laptop: Laptop, installer: Path) -> None:
    """Over the older one that the laptop has."""
    run_a_day(laptop, teacher := first_start(laptop))
    quit_from_the_page(laptop, teacher)
    issued = laptop.rankbook("export", "--to", "certificates")
    install_again(laptop, installer)
    teacher = Teacher(laptop.from_start_menu())
    teacher.open("/")
    teacher.submit(**OWNER)
    expect("Zoé Example" in teacher.open("/events/2/rounds/1/").text, "Round 1 is gone.")
    quit_from_the_page(laptop, teacher)
    laptop.rankbook("verify")
    expect(laptop.rankbook("export", "--to", "certificates") == issued, "The upgrade changed the certificates.")


def install_again(laptop: Laptop, installer: Path) -> None:
    """Nothing may stay of the earlier one, since an old package would be imported in place of a new module."""
    (stale := next(laptop.program.glob("*/Lib/site-packages/rankbook")) / "stale.py").touch()
    laptop.install(installer)
    expect(not stale.exists(), "A module of the earlier install was left behind.")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("installer", type=Path)
    parser.add_argument("--older", type=Path, help="Try only the upgrade from this installer.")
    installer = (asked := parser.parse_args()).installer.resolve()
    if asked.older:
        with TemporaryDirectory() as name, laptop_with(asked.older.resolve(), Path(name, "prefix")) as laptop:
            upgrade(laptop, installer)
        print("Under Wine: the newer installer replaces the older, and keeps its book.")
        return
    with TemporaryDirectory(prefix="rankbook-wine-") as name, laptop_with(installer, Path(name, "prefix")) as laptop:
        teacher = first_start(laptop)
        run_a_day(laptop, teacher)
        pair_a_large_field(laptop, teacher)
        publish(laptop, teacher)
        laptop.rankbook("backup", "sauvegarde é.backup")
        issued = laptop.rankbook("export", "--to", "certificates")
        laptop.install(installer, status=2)  # it must not replace the one that runs
        quit_from_the_page(laptop, choose_a_new_password(laptop))
        print(
            "Under Wine: first start, an import, certificates, rounds, publishing, a backup, a new password, and Quit."
        )

        laptop.rankbook("restore", "sauvegarde é.backup", "--data", "another laptop")
        laptop.rankbook("verify", "--data", "another laptop")
        restored = laptop.rankbook("export", "--to", "certificates", "--data", "another laptop")
        expect(restored == issued and issued.count("\n") > 10, "The restored book has other certificates.")
        install_again(laptop, installer)
        expect(laptop.rankbook("export", "--to", "certificates") == issued, "Installing again changed the book.")
        laptop.wine(laptop.program / "Uninstall Rankbook.exe", "/S")
        laptop.wait(lambda: not (laptop.program.exists() or laptop.shortcuts()), "Uninstalling left files behind.")
        expect(any(laptop.drive.glob("users/*/AppData/Local/rankbook/rankbook.sqlite3")), "The book was removed.")
        print("Under Wine: the backup restores, and installing again and uninstalling keep the book.")


if __name__ == "__main__":
    main()
