"""Making a web space hold the site: sending what changed, removing what has gone, and touching nothing else.

What was sent is noted in a manifest on the host itself, so it stays true when the book is restored from a backup, moves
to another computer or publishes somewhere else. It is encrypted, since its paths hold the certificates' serial numbers.
"""

import hashlib
import json
import posixpath
import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import partial
from tempfile import TemporaryFile
from typing import IO, NamedTuple, TypeAlias

from rankbook.club.book.club import the_club
from rankbook.club.book.models import AuditEntry
from rankbook.club.publishing import sealing
from rankbook.club.publishing.hosts import Connection
from rankbook.model.games import in_bulk
from rankbook.model.reasons import Note, Place, Reason, Refusal

OWN_FOLDER = "rankbook-assets"
MANIFEST = f"{OWN_FOLDER}/manifest.bin"
DRAFT = f"{OWN_FOLDER}/upload.part"
_MARKS = (b'<meta name="generator" content="Rankbook">', sealing.HEADING)
"""Every page and sealed file has one near its start, by which it is known where the manifest cannot tell."""
_MARK_WITHIN = 400
_HOME_PAGE = re.compile(r"(?i)(index|default)\.(s?html?|php|aspx?)")
"""A web server would show Rankbook's index.html in its place."""
_LARGEST_MANIFEST = 2**26
_SECONDS_BETWEEN_MANIFESTS = 30

Later: TypeAlias = Callable[[], bytes | None]
"""Makes a file that is slow to make, without reading the book. Its path changes whenever its content would."""
Files: TypeAlias = Mapping[str, bytes | Later]


class FileGroup(NamedTuple):
    """Files that are made together, such as one page, or a family's page and its certificates."""

    stamp: str
    """Changes whenever the files might. Blank if they are made every time."""
    make: Callable[[], Files]


class Transfer(NamedTuple):
    parts: Mapping[str, FileGroup]
    folders: tuple[str, ...]
    """All that a site can have."""
    prepare: Callable[[list[str]], None]
    """Is told which parts will be made, so that it can read for them all at once."""


class Progress(NamedTuple):
    stage: str
    """`making`, `removing`, `sending` or `certificates`."""
    done: int
    total: int


class Published(NamedTuple):
    pages: int
    """That the site now has."""
    removed: int
    """Pages that are no longer public."""
    sent: int
    """Files."""


class _File(NamedTuple):
    digest: str
    size: int | None


_UNSURE = _File("", None)
"""Of a file that is about to be replaced, or made."""


@dataclass
class _Manifest:
    files: dict[str, _File] = field(default_factory=dict)
    parts: dict[str, tuple[str, list[str]]] = field(default_factory=dict)
    """Each one's stamp and paths."""


def mirror(
    host: Connection,
    planned: Callable[[], AbstractContextManager[Transfer]],
    tell: Callable[[Progress], None] = lambda progress: None,
    gives_way: Callable[[], bool] = lambda: False,
    *,
    may_go_back: bool = True,
) -> Published:
    """The book is read only while `planned` is open. What is made waits in a temporary file, however slow the line.

    `gives_way` is asked now and then whether to leave the rest of the slow files to a newer run. Unless it
    `may_go_back`, a site is refused that shows changes which this copy of the book lacks.
    """
    with in_bulk(), TemporaryFile() as spool:
        run = _Run(host, spool, tell)
        with planned() as plan:
            if not may_go_back:
                run.refuse_going_back()
            run.make(plan)
        return run.send(gives_way)


def check(host: Connection) -> None:
    """Refuses a place that cannot be written, or that has another book's site or somebody else's home page."""
    with TemporaryFile() as spool:
        run = _Run(host, spool, lambda progress: None)
    run.refuse_home_page()
    run.make_folders([DRAFT])
    host.put(trial := f"{OWN_FOLDER}/trial.part", b"A test of the connection.\n", DRAFT)
    host.remove(trial)


class _Run:
    def __init__(self, host: Connection, spool: IO[bytes], tell: Callable[[Progress], None]) -> None:
        self._host, self._spool, self._tell = host, spool, tell
        self._key = sealing.derived("manifest", the_club().salt.hex)
        self._there = host.sizes("")
        self._list(OWN_FOLDER)
        self._saved = self._stored_manifest()
        stored = json.loads(self._saved or '{"files": {}, "parts": {}}')
        self._old = _Manifest({path: _File(*it) for path, it in stored["files"].items()}, stored["parts"])
        self._last_change: list[int | str] = stored.get("last_change", [])
        """The number and the time of the last entry in the log of the book that was published."""
        self._new = _Manifest()
        self._to_send: dict[str, Later] = {}
        self._later: dict[str, Later] = {}
        self._ours: dict[str, bool] = {}

    def make(self, plan: Transfer) -> None:
        self._last_change = _marked(AuditEntry.objects.order_by("id").last())
        for folder in set(plan.folders) - {"", OWN_FOLDER}:
            self._list(folder)
        if not self._saved:
            self._adopt()
        stale = []
        for name, part in plan.parts.items():
            stamp, paths = self._old.parts.get(name, ("", []))
            if stamp and stamp == part.stamp and all(map(self._is_whole, paths)):
                self._new.parts[name] = stamp, paths
                self._new.files.update((path, self._old.files[path]) for path in paths)
            else:
                stale.append(name)
        plan.prepare(stale)
        for name in self._counted("making", stale):
            files = plan.parts[name].make()
            self._new.parts[name] = plan.parts[name].stamp, list(files)
            for path, content in files.items():
                self._keep(path, content)

    def send(self, gives_way: Callable[[], bool]) -> Published:
        """What must no longer be seen goes first, and the slow files last."""
        gone = [path for path in self._old.files if path in self._there and path not in self._new.files]
        if not (self._new.files or gone or self._saved):
            raise Refusal(Reason("publishing.nothing_public"))
        gone = [path for path in gone if self._is_ours(path)]
        for path in self._counted("removing", gone):
            self._host.remove(path)
        self.refuse_foreign(coming := [*self._to_send, *self._later])
        self.make_folders([MANIFEST, *coming])
        # Noted beforehand, so that a run that is cut leaves nothing that the next would not know.
        known = _Manifest(self._new.files | {it: _UNSURE for it in coming if it in self._there}, self._new.parts)
        self._save(known)
        sent, saved_at = 0, time.monotonic()
        for stage, files in (("sending", self._to_send), ("certificates", self._later)):
            for path in self._counted(stage, list(files)):
                if (content := files[path]()) is not None:
                    self._host.put(path, content, DRAFT)
                    known.files[path], sent = _described(content), sent + 1
                if time.monotonic() > saved_at + _SECONDS_BETWEEN_MANIFESTS:
                    if files is self._later and gives_way():
                        break
                    self._save(known)
                    saved_at = time.monotonic()
        self._save(known)
        return Published(sum(map(_is_page, known.files)), sum(map(_is_page, gone)), sent)

    def refuse_going_back(self) -> None:
        """The old laptop, or a restored backup, would bring back an erased child or a link that went astray."""
        if (last := self._last_change) and last != _marked(AuditEntry.objects.filter(id=int(last[0])).first()):
            raise Refusal(Reason("publishing.site_is_ahead"))

    def refuse_home_page(self) -> None:
        if "index.html" in self._there:
            self.refuse_foreign(["index.html"])
        elif name := next(filter(_HOME_PAGE.fullmatch, sorted(self._there)), ""):
            raise Refusal(Reason("publishing.has_home_page", file=name))

    def refuse_foreign(self, paths: Iterable[str]) -> None:
        """On Windows and a Mac, a name in other capitals is the same file."""
        wanted = {path.lower() for path in paths}
        if foreign := sorted(path for path in self._there if path.lower() in wanted and not self._is_ours(path)):
            places = (Place(posixpath.join(self._host.destination.folder, path)) for path in foreign[:10])
            raise Refusal(*(Note(Reason("publishing.not_ours"), place) for place in places))

    def make_folders(self, paths: Iterable[str]) -> None:
        for folder in sorted({posixpath.dirname(path) for path in paths} - {"", *self._there}):
            self._host.make_folder(folder)

    def _list(self, folder: str) -> None:
        if folder in self._there:
            self._there.update((f"{folder}/{name}", size) for name, size in self._host.sizes(folder).items())

    def _stored_manifest(self) -> bytes:
        if MANIFEST not in self._there:
            return b""
        if (content := sealing.opened(self._host.read(MANIFEST, _LARGEST_MANIFEST), self._key)) is None:
            raise Refusal(Reason("publishing.another_book", file=MANIFEST))
        return content

    def _adopt(self) -> None:
        """The pages of a site that has no manifest: one that was unpacked from a zip, or has lost it."""
        for path in self._there:
            is_logo = path.startswith(f"{OWN_FOLDER}/logo.")
            if is_logo or (path.endswith((".html", ".bin")) and path.isprintable() and self._is_ours(path)):
                self._old.files[path] = _UNSURE

    def _keep(self, path: str, content: bytes | Later) -> None:
        if not isinstance(content, bytes):
            if self._is_whole(path):
                self._new.files[path] = self._old.files[path]
            else:
                self._new.files[path], self._later[path] = _UNSURE, content
            return
        self._new.files[path] = described = _described(content)
        if self._old.files.get(path) != described or not self._is_whole(path):
            self._to_send[path] = partial(self._spooled, self._spool.tell(), len(content))
            self._spool.write(content)

    def _spooled(self, start: int, size: int) -> bytes:
        self._spool.seek(start)
        return self._spool.read(size)

    def _is_whole(self, path: str) -> bool:
        """It is there as it was sent, as far as a listing can tell."""
        sent = self._old.files.get(path, _UNSURE)
        return sent != _UNSURE and self._there.get(path, -1) in (sent.size, None)

    def _is_ours(self, path: str) -> bool:
        """A file at the top, such as a home page, is the likeliest to have been replaced, so it is always read."""
        sent = self._old.files.get(path, _UNSURE)
        if path.startswith(f"{OWN_FOLDER}/") or ("/" in path and sent != _UNSURE and self._there[path] == sent.size):
            return True
        if path not in self._ours:
            try:
                start = self._host.read(path, _MARK_WITHIN)
            except Refusal as refusal:
                if refusal.reason.key != "publishing.host_refused":
                    raise
                start = b""  # what cannot be read, such as a folder, is somebody else's
            self._ours[path] = any(mark in start for mark in _MARKS)
        return self._ours[path]

    def _save(self, manifest: _Manifest) -> None:
        cells = {"files": manifest.files, "parts": manifest.parts, "last_change": self._last_change}
        content = json.dumps(cells, sort_keys=True).encode()
        if content != self._saved:
            self._host.put(MANIFEST, sealing.sealed(content, self._key), DRAFT)
            self._saved = content

    def _counted(self, stage: str, names: list[str]) -> Iterator[str]:
        for done, name in enumerate(names):
            self._tell(Progress(stage, done, len(names)))
            yield name


def _marked(entry: AuditEntry | None) -> list[int | str]:
    """With its time, since a restored book uses the log's numbers again."""
    return [entry.id, entry.time.isoformat()] if entry else []


def _described(content: bytes) -> _File:
    return _File(hashlib.sha256(content).hexdigest()[:20], len(content))


def _is_page(path: str) -> bool:
    return path.endswith(".html")
