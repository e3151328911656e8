"""The settings of a served book, on a throw-away database: in memory, or beside the one that DATABASE_URL names."""

from pathlib import Path
from tempfile import TemporaryDirectory

from rankbook.club.config import book_settings
from rankbook.web.settings import web_settings

_folder = TemporaryDirectory(prefix="rankbook-tests-")
_settings = book_settings(Path(_folder.name), "a key for tests alone")
globals().update(
    _settings | web_settings(_settings), PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"]
)
