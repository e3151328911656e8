"""Where this computer publishes to, and how that last went.

It is in a file beside the book and in no backup, so a copy of the book that is opened elsewhere publishes nothing.
"""

import json
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from django.core.files import locks

from rankbook.club import credentials
from rankbook.club.book.operation import Actor, operation
from rankbook.club.config import data_folder
from rankbook.club.publishing import mirror
from rankbook.club.publishing.hosts import PASSING, PORTS, Connection, Destination, Way
from rankbook.formats.tables import save
from rankbook.model.reasons import Reason, Refusal

_FILE, _USE = "publishing.json", "web space"


@dataclass
class WebSpace:
    destination: Destination | None = None
    is_automatic: bool = False
    is_wanted: bool = False
    """The owner has pressed the button, and it has yet to succeed."""
    overrules: bool = False
    """The owner wants this copy of the book on the site, though a later one has published there."""
    published: str = ""
    """The state of the book that the site shows."""
    published_at: str = ""
    """When that publishing began, so that everything earlier is on the site."""
    progress: tuple[str, int, int] | None = None
    trouble: dict[str, Any] | None = None
    """Why the last attempt failed, as a stored reason."""
    trouble_place: str = ""

    @property
    def is_stuck(self) -> bool:
        """The site falls behind until the owner does something."""
        return bool(self.trouble and self.trouble["key"] not in (*PASSING, "publishing.nothing_public"))


def web_space() -> WebSpace:
    if not (data_folder() / _FILE).exists():
        return WebSpace()
    with _changing() as current:
        return current


def is_stuck() -> bool:
    """For the home page, which must open even if the data folder cannot be written."""
    with suppress(Refusal):
        return web_space().is_stuck
    return False


@contextmanager
def _changing() -> Iterator[WebSpace]:
    """One at a time, among threads and processes."""
    try:
        with (data_folder() / "publishing.lock").open("ab") as lock:
            locks.lock(lock, locks.LOCK_EX)
            before = asdict(current := _stored())
            yield current
            if asdict(current) != before:
                save(data_folder() / _FILE, json.dumps(asdict(current)).encode())
    except OSError as error:
        raise Refusal(Reason("book.unwritable", folder=str(data_folder()), cause=error.strerror or "")) from error


def _stored() -> WebSpace:
    try:
        cells = json.loads((data_folder() / _FILE).read_bytes())
        place = cells.pop("destination")
        return WebSpace(place and Destination(**place | {"way": Way(place["way"])}), **cells)
    except (FileNotFoundError, ValueError, TypeError, KeyError, AttributeError):
        return WebSpace()


@contextmanager
def noting(destination: Destination) -> Iterator[WebSpace]:
    """What is noted is dropped if the owner has meanwhile chosen another place."""
    with _changing() as current:
        yield current if current.destination == destination else WebSpace()


def set_up(actor: Actor, destination: Destination, password: str = "", *, is_automatic: bool = True) -> str:
    """Tests the connection first. A blank password or host key is the one that is kept for the same server.

    Gives the earlier place, if a site is left behind there.
    """
    destination, earlier = tidy(destination), web_space().destination
    if (
        earlier
        and not destination.host_key
        and (earlier.way, earlier.server, earlier.port) == (destination.way, destination.server, destination.port)
    ):
        destination = replace(destination, host_key=earlier.host_key)
    if not password.isprintable():
        raise Refusal(Reason("publishing.wrong_password", server=destination.server, user=destination.user))
    with closing(connect(destination, password)) as host:
        mirror.check(host)
    if password or destination.way == Way.FOLDER:
        credentials.keep_password(_USE, destination.account, password)
    with _changing() as current:
        left = str(earlier) if current.published_at and str(earlier) != str(destination) else ""
        if current.destination != destination:
            current.published, current.published_at, current.overrules = "", "", False
        current.destination, current.is_automatic, current.trouble = destination, is_automatic, None
    with operation(actor) as op:
        op.log(Reason("publishing.web_space_set", place=str(destination)))
    return left


def forget(actor: Actor) -> None:
    """The site stays as it is."""
    credentials.keep_password(_USE, "", "")
    with _changing() as current:
        vars(current).update(vars(WebSpace()))
    with operation(actor) as op:
        op.log(Reason("publishing.web_space_forgotten"))


def connect(destination: Destination, password: str = "") -> Connection:
    password = password or credentials.password(_USE, destination.account)
    if destination.way != Way.FOLDER and not password:
        raise Refusal(Reason("publishing.needs_password", server=destination.server))
    return Connection(destination, password)


@contextmanager
def one_publisher(*, wait: bool = True) -> Iterator[bool]:
    """Gives False, without waiting, if another thread or process is publishing."""
    with (data_folder() / "publisher.lock").open("ab") as lock:
        yield locks.lock(lock, locks.LOCK_EX if wait else locks.LOCK_EX | locks.LOCK_NB)


def tidy(typed: Destination) -> Destination:
    """The server however it was copied, such as sftp://ann@example.org:2222/."""
    if typed.way == Way.FOLDER:
        return Destination(Way.FOLDER, _local_folder(typed.folder))
    parts = re.fullmatch(
        r"(?:\w+://)?(?:[^/]*@)?(?:([\w.-]+)|\[([0-9a-f:]+)\])(?::([0-9]{1,5}))?/?", typed.server.lower()
    )
    port = typed.port or int((parts and parts[3]) or PORTS[typed.way])
    if not (parts and typed.user and 0 < port < 2**16 and (typed.user + typed.folder).isprintable()):
        raise Refusal(Reason("publishing.server_wrong"))
    folder = typed.folder.removeprefix("~/")
    folder, host_key = folder.rstrip("/") or folder[:1], typed.host_key if typed.way == Way.SFTP else ""
    return replace(typed, server=parts[1] or parts[2], port=port, folder=folder, host_key=host_key)


def _local_folder(typed: str) -> str:
    """Explorer's "Copy as path" puts quotes around it."""
    with suppress(OSError, ValueError, RuntimeError):
        if (folder := Path(typed.strip().strip('"')).expanduser()).is_absolute():
            real, book = folder.resolve(), data_folder().resolve()
            if real.is_relative_to(book) or book.is_relative_to(real):
                raise Refusal(Reason("publishing.own_folder"))
            return str(folder)
    raise Refusal(Reason("publishing.no_folder", folder=typed))
