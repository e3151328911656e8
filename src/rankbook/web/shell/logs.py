"""Logs are pasted into bug reports, so the secret of a one-time link or a family's page stays out of them."""

import logging
import re
from typing import Any

from rankbook.club.database import trouble
from rankbook.wording import say

_SECRET_IN_PATH = re.compile(r"(?<=/)[\w-]{22,}(?=/|\s|$)")


class WithoutSecrets(logging.Formatter):
    def formatException(self, ei: Any) -> str:
        """Trouble with the disk or the database is no bug, and gets its remedy in place of a traceback."""
        return say(reason) if (reason := trouble(ei[1])) else super().formatException(ei)

    def formatMessage(self, record: logging.LogRecord) -> str:
        return _SECRET_IN_PATH.sub("…", super().formatMessage(record))
