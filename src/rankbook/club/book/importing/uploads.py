"""Files that wait between the steps of an import: each user's own, and never for long."""

import json
import shutil
import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, Protocol
from uuid import UUID, uuid4

from django.db import transaction
from django.dispatch import receiver

from rankbook.club.book.signals import player_erased
from rankbook.club.config import data_folder
from rankbook.formats.reading import read_described
from rankbook.formats.source import ReadOptions, Source
from rankbook.model.record import Record

MOST_MEGABYTES = 100
KEPT_SECONDS = 2 * 60 * 60
_MOST_WAITING = 5
_MANIFEST = "manifest.json"


class SentFile(Protocol):
    @property
    def name(self) -> str | None: ...

    def chunks(self) -> Iterable[bytes]: ...


@dataclass
class Upload:
    folder: Path
    names: list[str]
    """As the user knows the files. On disk they go by their places in this list."""
    has_sheet: bool
    """Whether the last one was given as the players sheet."""
    answers: dict[str, Any]
    """Fields of `ReadOptions`."""

    def read(self) -> tuple[Record, list[Source]]:
        answers = {name: answer for name, answer in self.answers.items() if answer}
        answers["same"] = tuple(map(tuple, answers.get("same", ())))
        options = ReadOptions(**answers)
        sources = [Source(name, partial(self._open, place), options) for place, name in enumerate(self.names)]
        sheet = sources.pop() if self.has_sheet else None
        return read_described(sources, sheet)

    def content(self, place: int) -> bytes:
        return (self.folder / str(place % len(self.names))).read_bytes()

    def save(self) -> None:
        manifest = {"names": self.names, "has_sheet": self.has_sheet, "answers": self.answers}
        (self.folder / _MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _open(self, place: int) -> BinaryIO:
        return (self.folder / str(place)).open("rb")


def keep(user: int, files: Sequence[SentFile], sheet: SentFile | None) -> UUID:
    """Stores the files, and returns the key that `find` takes."""
    _root().mkdir(mode=0o700, exist_ok=True)
    for oldest in sorted(_root().glob(f"{user}-*"), key=lambda folder: -folder.stat().st_mtime)[_MOST_WAITING - 1 :]:
        shutil.rmtree(oldest, ignore_errors=True)
    sent, key = [*files, sheet] if sheet else files, uuid4()
    upload = Upload(_root() / f"{user}-{key}", [file.name or "" for file in sent], sheet is not None, {})
    upload.folder.mkdir(mode=0o700)
    try:
        for place, file in enumerate(sent):
            with (upload.folder / str(place)).open("wb") as stored:
                stored.writelines(file.chunks())
        upload.save()
    except OSError:
        upload.discard()
        raise
    timer = threading.Timer(KEPT_SECONDS, upload.discard)
    timer.daemon = True
    timer.start()
    return key


def find(user: int, key: UUID) -> Upload | None:
    """None once it has been imported, cancelled or swept away."""
    sweep()
    folder = _root() / f"{user}-{key}"
    try:
        return Upload(folder, **json.loads((folder / _MANIFEST).read_text(encoding="utf-8")))
    except (OSError, ValueError):
        return None


def sweep() -> None:
    """Removes what a server that has since stopped left behind."""
    for folder in _root().glob("*"):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > KEPT_SECONDS:
                shutil.rmtree(folder)


@receiver(player_erased)
def _forget(**_: Any) -> None:
    """Any of them may name the player."""
    transaction.on_commit(partial(shutil.rmtree, _root(), ignore_errors=True))


def _root() -> Path:
    return data_folder() / "uploads"
