"""Loading a federation's list from a file or from its address, in the background. One list loads at a time.

How far it has come is kept in a file, so that any worker of a server can show it.
"""

import json
import os
import sqlite3
import threading
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import date
from functools import partial
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import Request, urlopen
from zipfile import BadZipFile, ZipFile, is_zipfile

from rankbook import __version__
from rankbook.club.federations import store
from rankbook.formats.federation_lists import Federation, ListReader
from rankbook.formats.source import Source
from rankbook.model.reasons import Reason, Refusal

MOST_MEGABYTES = 500
MOST_UNPACKED_MEGABYTES = 2000
_ADDRESSES = {
    Federation.FIDE: "https://ratings.fide.com/download/players_list.zip",
    Federation.EGD: "https://www.europeangodatabase.eu/EGD/EGD_2_0/downloads/allworld_lp.html",
    Federation.AGA: "https://aga-functions.azurewebsites.net/api/GenerateTDListA",
    Federation.CFC: "https://storage.googleapis.com/cfc-public/data/tdlist.txt",
}
_PATIENCE = 60
"""Seconds of silence from a federation's server."""
_ABANDONED_AFTER = 3 * _PATIENCE
_PIECE = 65_536
_STARTING = threading.Lock()


@dataclass(frozen=True)
class Loading:
    step: str
    """`downloading` or `reading` while it runs, and then `done` or `failed`."""
    share: float | None = None
    """Of the step, where its length is known."""
    outcome: Reason | None = None

    @property
    def is_running(self) -> bool:
        return self.outcome is None


def address(federation: Federation) -> str:
    """Federations move their files, so whoever runs the server can name another."""
    return os.environ.get(f"RANKBOOK_LIST_{federation.name}", "").strip() or _ADDRESSES[federation]


def loading() -> Loading | None:
    """The one that runs, or the last one until its outcome is `dismiss`ed."""
    try:
        path = _status(store.folder())
        stored, idle = json.loads(path.read_bytes()), time.time() - path.stat().st_mtime
    except (OSError, ValueError):
        return None
    if not stored["outcome"] and idle > _ABANDONED_AFTER:
        return Loading("failed", outcome=Reason("federation.interrupted"))
    return Loading(stored["step"], stored["share"], stored["outcome"] and Reason.from_json(stored["outcome"]))


def dismiss() -> None:
    _status(store.folder()).unlink(missing_ok=True)


def start_download(federation: Federation, today: date) -> threading.Thread:
    job = _begin("downloading")

    def work() -> Reason:
        job.receive(_download(address(federation), partial(job.tell, "downloading")))
        return job.load(urlsplit(address(federation)).path, today, federation)

    return job.start(work)


def start_loading(name: str, pieces: Iterable[bytes], today: date) -> threading.Thread:
    """Of an upload, which is copied before this returns."""
    job = _begin("reading")
    try:
        with _refused_as_disk():
            job.receive(pieces)
    except Refusal:
        job.incoming.unlink(missing_ok=True)
        dismiss()
        raise
    return job.start(partial(job.load, name, today, None))


@contextmanager
def opened_list(path: Path, name: str) -> Iterator[tuple[Source, date | None]]:
    """The file or, of a zip, the largest file in it with the day on which that was packed."""
    with ExitStack() as stack:
        if not is_zipfile(path):
            yield Source(name, lambda: path.open("rb")), None
            return
        try:
            archive = stack.enter_context(ZipFile(path))
            entry = max(archive.infolist(), key=lambda one: one.file_size, default=None)
            # Python unpacks the other methods with no bound on what one read gives.
            if entry is None or entry.flag_bits & 1 or entry.compress_type not in (0, 8):
                raise Refusal(Reason("federation.unknown_list"))
            if entry.file_size > MOST_UNPACKED_MEGABYTES << 20:
                raise Refusal(Reason("federation.too_large", megabytes=MOST_UNPACKED_MEGABYTES))
            packed: date | None = None
            with suppress(ValueError):
                packed = date(*entry.date_time[:3]) if entry.date_time[0] > 2000 else None
            member: Callable[[], Any] = partial(archive.open, entry)
            yield Source(entry.filename, member), packed
        except (BadZipFile, zlib.error, EOFError):
            raise Refusal(Reason("federation.damaged_list")) from None


class _Load:
    def __init__(self, folder: Path) -> None:
        self.folder, self.incoming = folder, folder / "incoming.part"
        self._told = 0.0

    def tell(self, step: str, share: float | None = None, outcome: Reason | None = None) -> None:
        if outcome or time.monotonic() - self._told > 0.5:
            self._told = time.monotonic()
            draft = self.folder / "loading.part"
            draft.write_text(
                json.dumps({"step": step, "share": share, "outcome": outcome and outcome.to_json()}), "ascii"
            )
            for _ in range(20):
                with suppress(PermissionError):  # Windows, while a page reads it
                    draft.replace(_status(self.folder))
                    return
                time.sleep(0.01)

    def receive(self, pieces: Iterable[bytes]) -> None:
        with self.incoming.open("wb") as file:
            for piece in pieces:
                file.write(piece)
                if file.tell() > MOST_MEGABYTES << 20:
                    raise Refusal(Reason("federation.too_large", megabytes=MOST_MEGABYTES))

    def load(self, name: str, today: date, expected: Federation | None) -> Reason:
        with opened_list(self.incoming, name) as (source, packed):
            reader = _expected_list(source, expected) if expected else ListReader(source)
            source.progress = partial(self.tell, "reading")
            store.store(reader, min(reader.day or packed or today, today), self.folder)
        return Reason("federation.loaded", federation=reader.federation.name)

    def start(self, work: Callable[[], Reason]) -> threading.Thread:
        def run() -> None:
            step, outcome = "failed", Reason("federation.interrupted")
            try:
                with _refused_as_disk():
                    step, outcome = "done", work()
            except Refusal as refusal:
                outcome = refusal.reason
            finally:
                self.incoming.unlink(missing_ok=True)
                self.tell(step, outcome=outcome)

        thread = threading.Thread(target=run, name="federation list", daemon=True)
        thread.start()
        return thread


def _expected_list(source: Source, expected: Federation) -> ListReader:
    """A site may answer with a page that asks whether one is human."""
    with suppress(Refusal):
        if (reader := ListReader(source)).federation is expected:
            return reader
    raise Refusal(Reason("federation.not_the_list", address=address(expected)))


def _begin(step: str) -> _Load:
    with _STARTING, _refused_as_disk():
        if (other := loading()) and other.is_running:
            raise Refusal(Reason("federation.busy"))
        store.folder().mkdir(exist_ok=True)
        job = _Load(store.folder())
        job.tell(step)
    return job


def _download(url: str, tell: Callable[[float | None], None]) -> Iterator[bytes]:
    try:
        if urlsplit(url).scheme not in ("http", "https"):
            raise ValueError("not an http or https address")
        with urlopen(Request(url, headers={"User-Agent": f"Rankbook/{__version__}"}), timeout=_PATIENCE) as answer:
            length, got = int(answer.headers.get("Content-Length") or 0), 0
            if length > MOST_MEGABYTES << 20:
                raise Refusal(Reason("federation.too_large", megabytes=MOST_MEGABYTES))
            while piece := answer.read1(_PIECE):
                got += len(piece)
                tell(got / length if length else None)
                yield piece
    except (OSError, HTTPException, ValueError) as error:
        cause = str(getattr(error, "reason", error))[:100]
        raise Refusal(Reason("federation.unreachable", address=url, cause=cause)) from None
    if got < length:
        raise Refusal(Reason("federation.cut_short"))


@contextmanager
def _refused_as_disk() -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        raise Refusal(Reason("federation.unwritable", cause=getattr(error, "strerror", None) or str(error))) from error


def _status(folder: Path) -> Path:
    return folder / "loading.json"
