"""Backups that a serving Rankbook makes by itself: daily and after an event, here and in a second folder.

What it needs to remember is in a file beside the book. It belongs to this computer, and so is in no backup.
"""

import json
import logging
import os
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
from django.db.models import Max, QuerySet
from django.utils import timezone

from rankbook.club import backups
from rankbook.club.book.models import AuditEntry, PlayerRow
from rankbook.club.config import data_folder
from rankbook.club.database import plain_failures, refuse_damage
from rankbook.formats.tables import save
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


def _new_tag() -> str:
    return secrets.token_hex(3)


@dataclass
class Arrangement:
    tag: str = field(default_factory=_new_tag)
    """In the name of each file, so that two books that share a folder never thin out each other's."""
    second_folder: str = ""
    is_synced: bool = False
    """The owner's word that another program takes the second folder's files off this computer."""
    key: str = ""
    """Made from the passphrase, for the copies that leave this computer."""
    backed_up: int = 0
    """The last entry of the audit log that an automatic backup holds."""
    latest: str = ""
    """That backup's file. The date in a name does not say, because the clock may have been wrong."""
    copied: int = 0
    """The same for a copy that has left this disk, or a download."""
    copied_at: str = ""
    trouble: dict[str, object] | None = None
    """Why the last attempt failed, as a stored reason."""

    def begin_again(self) -> None:
        """For another book, whose backups must never thin out those of the one before."""
        self.tag, self.latest, self.backed_up, self.copied = _new_tag(), "", 0, 0

    @property
    def stays_on_this_disk(self) -> bool:
        """Whether the copies in the second folder would be lost with the book. An absent stick is not this disk."""
        if self.is_synced or not self.second_folder:
            return False
        try:
            return _disk_of(Path(self.second_folder)) == _disk_of(data_folder())
        except OSError:
            return False


def _disk_of(folder: Path) -> int:
    return folder.stat().st_dev


def arrangement() -> Arrangement:
    try:
        return _stored()
    except OSError:
        return Arrangement()


def _stored() -> Arrangement:
    """One that cannot be read just now is not taken for none, or its folder and passphrase would be written over."""
    try:
        return Arrangement(**json.loads((data_folder() / _FILE).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return Arrangement()


@contextmanager
def _changing() -> Iterator[Arrangement]:
    """One at a time, among threads and processes."""
    try:
        with (data_folder() / "backups.lock").open("ab") as lock:
            locks.lock(lock, locks.LOCK_EX)
            before = asdict(current := _stored())
            if max(current.backed_up, current.copied) > _last_entry():  # the book was lost, or swapped by hand
                current.begin_again()
            yield current
            if asdict(current) != before:
                save(data_folder() / _FILE, json.dumps(asdict(current)).encode())
                (data_folder() / _FILE).chmod(0o600)
    except OSError as error:
        raise Refusal(Reason("book.unwritable", folder=str(data_folder()), cause=error.strerror or "")) from error


def arrange(second_folder: str, passphrase: str | None = None, *, is_synced: bool = False) -> None:
    """With no passphrase the present one stays, and an empty one removes it. A first copy proves the folder."""
    with _changing() as current:
        if passphrase is not None:
            current.key = passphrase and backups.new_key(passphrase)
        was_synced = current.is_synced and current.second_folder
        current.second_folder, current.trouble = second_folder and str(_second_folder(second_folder)), None
        current.is_synced = is_synced and bool(second_folder)
        if was_synced == current.second_folder and current.stays_on_this_disk:  # the owner takes their word back
            current.copied, current.copied_at = 0, ""
        if current.second_folder:
            _copy_out(current, _back_up(current))


def back_up_now() -> None:
    if trouble := _tend(lambda current: True):
        raise Refusal(trouble)


def back_up_changes() -> Reason | None:
    """Before quitting, or the day's work would wait for the next start. Returns what went wrong."""
    try:
        with plain_failures():
            return _tend(lambda current: _changes(current).exists())
    except Refusal as refusal:
        return refusal.reason


def tend() -> None:
    """Makes whatever backup or copy is due. A failure is kept for the owner to read, and tried again."""
    _tend(_is_due)


def _tend(is_due: Callable[[Arrangement], bool]) -> Reason | None:
    with _changing() as current:
        try:
            if is_new := is_due(current):
                _back_up(current)
            copy = Path(current.second_folder) / current.latest
            if current.second_folder and _has_latest(current) and (is_new or not os.path.exists(copy)):  # noqa: PTH110
                _copy_out(current, backups.folder() / current.latest)
        except Refusal as refusal:
            current.trouble = refusal.reason.to_json()
            return refusal.reason
        current.trouble = None
        return None


def _has_latest(current: Arrangement) -> bool:
    return (backups.folder() / current.latest).is_file()


def _changes(current: Arrangement) -> QuerySet[AuditEntry]:
    """Those that no automatic backup holds. A book with no players has nothing to lose."""
    if not PlayerRow.objects.exists():
        return AuditEntry.objects.none()
    return AuditEntry.objects.filter(id__gt=current.backed_up if _has_latest(current) else 0)


def _is_due(current: Arrangement) -> bool:
    if not (since := _changes(current)).exists():
        return False
    made = own_backups(backups.folder(), current.tag)
    is_recent = any(timedelta(0) <= timezone.now() - each < _EVERY for each in made)
    return not is_recent or since.filter(action="day.audit_closed").exists()


def _back_up(current: Arrangement) -> Path:
    path, last = backups.folder() / f"rankbook-{timezone.now():{_STAMP}}-{current.tag}.backup", _last_entry()
    with plain_failures():
        refuse_damage()  # or what is left of a damaged book would thin out the good backups
        backups.write_backup(path)
    current.backed_up, current.latest = last, path.name
    _thin(path, current.tag)
    return path


def _copy_out(current: Arrangement, backup: Path) -> None:
    """The folder is never made: a USB stick that is not plugged in would become a folder on this disk."""
    try:
        content = backup.read_bytes()
        save(copy := Path(current.second_folder) / backup.name, backups.locked(content, current.key))
    except OSError as error:
        raise Refusal(Reason("backup.not_copied", folder=current.second_folder, cause=error.strerror or "")) from error
    if not current.stays_on_this_disk:
        current.copied, current.copied_at = current.backed_up, timezone.now().isoformat()
    _thin(copy, current.tag)


def _second_folder(typed: str) -> Path:
    """Explorer's "Copy as path" puts quotes around it, and it calls a stick "E:", which is no whole path."""
    with suppress(OSError, ValueError, RuntimeError):
        folder = Path(typed.strip().strip('"')).expanduser()
        if str(folder) == folder.drive:
            folder /= os.sep
        if folder.is_absolute() and folder.is_dir():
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
    """Those with a later date than the newest stay, and take nobody's place: the clock was wrong then, or is now."""
    made = {each: path for each, path in own_backups(newest.parent, tag).items() if path.name <= newest.name}
    for each in made.keys() - worth_keeping(made):
        with suppress(OSError):
            made[each].unlink()


def note_download() -> None:
    """Even on a full disk, the download itself must go on."""
    with suppress(Refusal), _changing() as current:
        current.copied, current.copied_at = _last_entry(), timezone.now().isoformat()


def forget_progress(*, is_copied: bool = False) -> None:
    """After a restore, whose audit log has other numbers. An upload is a copy of all that it restored."""
    with suppress(Refusal), _changing() as current:  # the restore has happened, and must not be reported as refused
        current.begin_again()
        current.copied = _last_entry() if is_copied else 0


def lacks_copy(current: Arrangement | None = None) -> bool:
    """Whether work of a week ago is still on this disk alone."""
    uncopied = AuditEntry.objects.filter(id__gt=(current or arrangement()).copied).order_by("id").first()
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
