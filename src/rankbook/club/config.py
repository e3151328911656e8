"""Django's settings for one data folder. Importing this module does not import Django."""

import os
import re
import secrets
from pathlib import Path
from typing import Any

from rankbook.model.reasons import Reason, Refusal

BOOK_FILE = "rankbook.sqlite3"
KEY_FILE = "secret-key"
MAIL_FILE = "mail.json"

# secure_delete overwrites what is deleted, so that an erased name cannot be read from the file's free pages.
_PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=FULL",
    "fullfsync=ON",  # on a Mac, a plain fsync leaves the data in the disk's own cache
    "secure_delete=ON",
    "cache_size=-64000",
    "journal_size_limit=32000000",
)


def default_folder() -> Path:
    from platformdirs import user_data_path

    return user_data_path("rankbook", appauthor=False)


def book_settings(folder: Path, secret_key: str) -> dict[str, Any]:
    """All that the record book needs. Every app that has tables is here, so that every command backs it up."""
    subjects = sorted(path.parent.parent.name for path in Path(__file__).parent.glob("*/migrations/__init__.py"))
    return {
        "DATA_FOLDER": folder,
        "SECRET_KEY": secret_key,
        "DATABASES": {"default": _database(folder)},
        "INSTALLED_APPS": [
            "django.contrib.contenttypes",
            "django.contrib.auth",
            "django.contrib.sessions",
            *(f"rankbook.club.{subject}" for subject in subjects),
        ],
        "AUTH_USER_MODEL": "accounts.User",
        "DEFAULT_AUTO_FIELD": "django.db.models.BigAutoField",
        "USE_TZ": True,
        "TIME_ZONE": "UTC",
    }


def data_folder() -> Path:
    """That of the open book."""
    from django.conf import settings

    folder: Path = settings.DATA_FOLDER  # type: ignore[misc]
    return folder


def database_url() -> str:
    return os.environ.get("DATABASE_URL", "").strip()


def public_url() -> str:
    """Where everybody reaches the club, with no slash at the end. Empty unless the operator has said."""
    url = os.environ.get("RANKBOOK_URL", "").strip().rstrip("/").lower()
    if url and not re.fullmatch(r"https?://[a-z0-9.-]+(:[0-9]{1,5})?", url):
        raise Refusal(Reason("hosting.bad_url", value=url))
    return url


def smtp_url() -> str:
    return os.environ.get("RANKBOOK_SMTP_URL", "").strip()


def can_mail_links() -> bool:
    """That takes a mail server, and an address for the links to lead to."""
    return bool(public_url() and (smtp_url() or (data_folder() / MAIL_FILE).exists()))


def stored_secret_key(folder: Path) -> str:
    """The key that signs sessions, made on first use. Workers on several machines share RANKBOOK_SECRET_KEY."""
    if given := os.environ.get("RANKBOOK_SECRET_KEY"):
        return given
    path = folder / KEY_FILE
    path.touch(mode=0o600)
    if not (key := path.read_text(encoding="ascii", errors="ignore").strip()):
        path.write_text(key := secrets.token_urlsafe(48), encoding="ascii")
    return key


def _database(folder: Path) -> dict[str, Any]:
    if url := database_url():
        return _postgresql(url)
    pragmas = ";".join(f"PRAGMA {pragma}" for pragma in _PRAGMAS)
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": str(folder / BOOK_FILE),
        "CONN_MAX_AGE": None,
        "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 20, "init_command": pragmas},
    }


def _postgresql(url: str) -> dict[str, Any]:
    """The refusal repeats no part of the address, which may hold a password."""
    import dj_database_url

    try:
        database = dj_database_url.parse(url, conn_max_age=600, conn_health_checks=True)
    except ValueError:
        database = {}
    name = database.get("NAME", "").strip("/")
    if not name or database["ENGINE"] != "django.db.backends.postgresql":
        raise Refusal(Reason("book.bad_database_url"))
    # Of an option that is given twice the last counts, as in libpq.
    options = {key: it[-1] if isinstance(it, list) else it for key, it in database.get("OPTIONS", {}).items()}
    return {**database, "NAME": name, "OPTIONS": {"connect_timeout": 10, **options}}
