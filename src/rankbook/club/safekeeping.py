"""Backups that a serving Rankbook makes by itself: daily and after an event, here and in a second folder.

What it needs to remember is in a file beside the book. It belongs to this computer, and so is in no backup.
"""

import json
import logging
import secrets
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.core.files import locks
from django.db import connection
from django.db.models import Max
from django.utils import timezone

from rankbook.club import backups, passphrases
from rankbook.club.book.models import AuditEntry, PlayerRow
from rankbook.club.config import data_folder
from rankbook.club.database import plain_failures
from rankbook.formats.saving import save
from rankbook.model.reasons import Reason, Refusal

WARN_AFTER = timedelta(days=7)
"""How long a change may go with no copy off this disk."""
_EVERY = timedelta(days=1)
_SECONDS_BETWEEN_LOOKS = 60
_KEPT: dict[Callable[[datetime], object], int] = {
    lambda made: made: 5,
    lambda made: made.date(): 7,
    lambda made: made.isocalendar()[:2]: 5,
    lambda made: (made.year, made.month): 12,
}
"""The last backup of each of so many periods. Only periods that have one count, so a long holiday costs none."""
_STAMP = "%Y-%m-%d-%H%M%S"
_FILE = "backups.json"

_log = logging.getLogger(__name__)


@dataclass
class Arrangement:
    tag: str = field(default_factory=lambda: secrets.token_hex(3))
    """In the name of each file, so that two books that share a folder never thin out each other's."""
    second_folder: str = ""
    key: str = ""
    """Made from the passphrase, for the copies that leave this computer."""
    backed_up: int = 0
    """The last entry of the audit log that an automatic backup holds."""
    copied: int = 0
    """The same for a copy in the second folder, or a download."""
    copied_at: str = ""
    trouble: dict[str, object] | None = None
    """Why the last attempt failed, as a stored reason."""


def arrangement() -> Arrangement:
    try:
        return Arrangement(**json.loads((data_folder() / _FILE).read_bytes()))
    except (OSError, ValueError, TypeError):
        return Arrangement()


@contextmanager
def _changing() -> Iterator[Arrangement]:
    """One at a time, among threads and processes."""
    try:
        with (data_folder() / "backups.lock").open("ab") as lock:
            locks.lock(lock, locks.LOCK_EX)
            before = asdict(current := arrangement())
            yield current
            if asdict(current) != before:
                save(data_folder() / _FILE, json.dumps(asdict(current)).encode())
                (data_folder() / _FILE).chmod(0o600)
    except OSError as error:
        raise Refusal(Reason("book.unwritable", folder=str(data_folder()), cause=error.strerror or "")) from error


def arrange(second_folder: str, passphrase: str | None = None) -> None:
    """With no passphrase the present one stays, and an empty one removes it. A first copy proves the folder."""
    with _changing() as current:
        if passphrase is not None:
            current.key = passphrase and passphrases.new_key(passphrase)
        current.second_folder, current.trouble = second_folder and str(_second_folder(second_folder)), None
        if current.second_folder:
            _copy_out(current, _back_up(current))


def back_up_now() -> None:
    _tend(always=True)
    if trouble := arrangement().trouble:
        raise Refusal(Reason.from_json(trouble))


def tend() -> None:
    """Makes whatever backup or copy is due. A failure is kept for the owner to read, and tried again."""
    _tend(always=False)


def _tend(*, always: bool) -> None:
    with _changing() as current:
        try:
            made = own_backups(backups.folder(), current.tag)
            if always or _is_due(current, made):
                made[timezone.now()] = _back_up(current)
            if (
                current.second_folder
                and made
                and (always or not (Path(current.second_folder) / made[max(made)].name).exists())
            ):
                _copy_out(current, made[max(made)])
            current.trouble = None
        except Refusal as refusal:
            current.trouble = refusal.reason.to_json()


def _is_due(current: Arrangement, made: Iterable[datetime]) -> bool:
    since = AuditEntry.objects.filter(id__gt=current.backed_up)
    if not (since.exists() and PlayerRow.objects.exists()):
        return False
    is_recent = any(timedelta(0) <= timezone.now() - each < _EVERY for each in made)
    return not is_recent or since.filter(action="day.audit_closed").exists()


def _back_up(current: Arrangement) -> Path:
    path, last = backups.folder() / f"rankbook-{timezone.now():{_STAMP}}-{current.tag}.backup", _last_entry()
    with plain_failures():
        backups.write_backup(path)
    current.backed_up = last
    _thin(path, current.tag)
    return path


def _copy_out(current: Arrangement, backup: Path) -> None:
    """The folder is never made: a USB stick that is not plugged in would become a folder on this disk."""
    try:
        content = backup.read_bytes()
        save(copy := Path(current.second_folder) / backup.name, passphrases.locked(content, current.key))
    except OSError as error:
        raise Refusal(Reason("backup.not_copied", folder=current.second_folder, cause=error.strerror or "")) from error
    current.copied, current.copied_at = current.backed_up, timezone.now().isoformat()
    _thin(copy, current.tag)


def _second_folder(typed: str) -> Path:
    """Explorer's "Copy as path" puts quotes around it."""
    with suppress(OSError, ValueError, RuntimeError):
        if (folder := Path(typed.strip().strip('"')).expanduser()).is_absolute() and folder.is_dir():
            if folder.resolve().is_relative_to(data_folder().resolve()):
                raise Refusal(Reason("backup.own_folder"))
            return folder
    raise Refusal(Reason("backup.no_folder", folder=typed))


def own_backups(folder: Path, tag: str) -> dict[datetime, Path]:
    """The automatic ones, by when they were made."""
    found = {}
    for path in folder.glob(f"rankbook-*-{tag}.backup"):
        with suppress(ValueError):
            found[datetime.strptime(path.name, f"rankbook-{_STAMP}-{tag}.backup").replace(tzinfo=UTC)] = path
    return found


def worth_keeping(made: Iterable[datetime]) -> set[datetime]:
    in_order, kept = sorted(made), set[datetime]()
    for period, count in _KEPT.items():
        kept.update(list({period(each): each for each in in_order}.values())[-count:])
    return kept


def _thin(newest: Path, tag: str) -> None:
    made = own_backups(newest.parent, tag)
    for each in made.keys() - worth_keeping(made):
        if made[each] != newest:  # even if the clock has been set back
            with suppress(OSError):
                made[each].unlink()


def note_download() -> None:
    """Even on a full disk, the download itself must go on."""
    with suppress(Refusal), _changing() as current:
        current.copied, current.copied_at = _last_entry(), timezone.now().isoformat()


def forget_progress() -> None:
    """After a restore, whose audit log has other numbers."""
    with _changing() as current:
        current.backed_up = current.copied = 0


def lacks_copy() -> bool:
    """Whether work of a week ago is still on this disk alone."""
    uncopied = AuditEntry.objects.filter(id__gt=arrangement().copied).order_by("id").first()
    return bool(uncopied and uncopied.time < timezone.now() - WARN_AFTER and PlayerRow.objects.exists())


def _last_entry() -> int:
    return int(AuditEntry.objects.aggregate(last=Max("id", default=0))["last"])


def start() -> None:
    """Call once in each serving process."""
    threading.Thread(target=_run, name="rankbook-backups", daemon=True).start()


def _run() -> None:
    while True:
        time.sleep(_SECONDS_BETWEEN_LOOKS)
        try:
            tend()
        except Exception:  # the next look may find the trouble gone
            _log.exception("No automatic backup was made")
        finally:
            connection.close()
