"""Logs are pasted into bug reports, so the secret of a one-time link or a family's page stays out of them."""

import logging
import re

_SECRET_IN_PATH = re.compile(r"(?<=/)[\w-]{22,}(?=/|\s|$)")


class WithoutSecrets(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        return _SECRET_IN_PATH.sub("…", super().formatMessage(record))
