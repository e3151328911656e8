"""Why a message did not arrive. Any other refusal is of that message alone, which is tried again."""

import smtplib
import socket
import ssl
from http.client import HTTPException

from rankbook.model.reasons import Reason, Refusal


class Unreachable(Refusal):
    """Other messages for the same receiver would fare no better just now."""


class Gone(Refusal):
    """The receiver wants no more attempts."""


class NotYet(Refusal):
    """It waits for something else, and that counts as no attempt."""


class Withdrawn(Gone):
    """There is no longer any cause to send it."""


def unreachable(host: str, error: Exception) -> Unreachable:
    """A failure of the connection, in an owner's words."""
    if isinstance(error, smtplib.SMTPServerDisconnected) and isinstance(error.__context__, OSError):
        error = error.__context__
    match error:
        case socket.gaierror():
            reason = Reason("outbox.unknown_host", host=host, cause=printable(error.strerror or ""))
        case TimeoutError():
            reason = Reason("outbox.timed_out", host=host)
        case ConnectionRefusedError():
            reason = Reason("outbox.not_listening", host=host)
        case ssl.SSLCertVerificationError():
            reason = Reason("outbox.bad_certificate", host=host, cause=printable(error.verify_message))
        case ssl.SSLError():
            reason = Reason("outbox.no_tls", host=host)
        case OSError(strerror=str(cause)) if not isinstance(error, ConnectionError | HTTPException):
            reason = Reason("outbox.no_answer", host=host, cause=printable(cause))
        case _:
            reason = Reason("outbox.broke_off", host=host)
    return Unreachable(reason)


def printable(text: str | bytes) -> str:
    """Fit to store and show, though a stranger's server may have worded it."""
    text = text.decode(errors="replace") if isinstance(text, bytes) else text
    return "".join(letter if letter.isprintable() else " " for letter in text[:200]).strip()
