"""Passwords for other people's servers, such as the web host's and the mail server's.

Rankbook must send them as they were typed, so they cannot be hashed. They belong to this computer: they are kept in a
file beside the book that only its owner can read, and so are in no backup, export or audit entry.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.files import locks

from rankbook.club.config import data_folder
from rankbook.model.reasons import Reason, Refusal

FILE = "passwords.json"


def password(use: str, account: str) -> str:
    """Empty if none is kept for that very account, so that a password never goes to another server than its own."""
    with _locked():
        kept = _stored().get(use, {})
    return kept.get("password", "") if kept.get("account") == account else ""


def keep_password(use: str, account: str, password: str) -> None:
    """Each use, such as "mail", has one. `account` names the user and the server. An empty password forgets it."""
    with _locked():
        kept = {name: each for name, each in _stored().items() if name != use}
        if password:
            kept[use] = {"account": account, "password": password}
        draft = data_folder() / f"{FILE}.part"
        draft.unlink(missing_ok=True)
        with open(draft, "w", encoding="ascii", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            json.dump(kept, file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(data_folder() / FILE)


def _stored() -> dict[str, dict[str, str]]:
    """A damaged file holds no password, so the owner is asked for it again."""
    try:
        return dict(json.loads((data_folder() / FILE).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}


@contextmanager
def _locked() -> Iterator[None]:
    """One at a time, among threads and processes."""
    try:
        with (data_folder() / "passwords.lock").open("ab") as lock:
            locks.lock(lock, locks.LOCK_EX)
            yield
    except OSError as error:
        raise Refusal(Reason("book.unwritable", folder=str(data_folder()), cause=error.strerror or "")) from error
