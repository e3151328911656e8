"""The operator's mail server, and one attempt at an e-mail."""

import os
import re
import smtplib
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import format_datetime, parseaddr
from urllib.parse import unquote, urlsplit

from django.core.mail import EmailMessage
from django.core.mail.backends.smtp import EmailBackend

from rankbook.club.outbox.failures import Gone, Unreachable, printable, unreachable
from rankbook.club.outbox.models import Message
from rankbook.model.reasons import Reason, Refusal

_PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}
_SECONDS = 15
_CLOSING = 421
_ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]{1,64}@[\w-]+(\.[\w-]+)+", re.ASCII)


@dataclass(frozen=True)
class MailServer:
    scheme: str
    host: str
    port: int
    username: str
    password: str = field(repr=False)
    sender: str


def is_address(text: str) -> bool:
    """One plain address: a players sheet's cell may hold anything."""
    return len(text) <= 254 and bool(_ADDRESS.fullmatch(text))


def mail_server() -> MailServer | None:
    """None where the club sends no mail."""
    if not (url := os.environ.get("RANKBOOK_SMTP_URL", "").strip()):
        return None
    if not is_address(parseaddr(sender := os.environ.get("RANKBOOK_MAIL_FROM", "").strip())[1]):
        raise Refusal(Reason("hosting.bad_sender"))
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in _PORTS and parts.hostname:
            sign_in = unquote(parts.username or ""), unquote(parts.password or "")
            return MailServer(parts.scheme, parts.hostname, parts.port or _PORTS[parts.scheme], *sign_in, sender)
    raise Refusal(Reason("hosting.bad_smtp_url"))


def send(message: Message, text: str) -> None:
    if not (server := mail_server()):
        raise Unreachable(Reason("outbox.no_mail"))
    headers = {
        "Date": format_datetime(message.created),
        "Message-ID": f"<{message.key.hex}@{parseaddr(server.sender)[1].partition('@')[2]}>",
        "Auto-Submitted": "auto-generated",
    }
    mail = EmailMessage(" ".join(message.subject.split()), text, server.sender, [message.address], headers=headers)
    backend = EmailBackend(
        host=server.host,
        port=server.port,
        username=server.username,
        password=server.password,
        use_tls=server.scheme == "smtp",
        use_ssl=server.scheme == "smtps",
        timeout=_SECONDS,
    )
    try:
        backend.open()
        backend.send_messages([mail])
    except (OSError, ValueError) as error:
        raise _failure(server.host, error) from error
    finally:
        with suppress(OSError):  # a mail that has been taken must not be sent again
            backend.close()


def _failure(host: str, error: Exception) -> Refusal:
    """A refusal of the address or of the text concerns this mail alone, and with a status of 5xx is for good."""
    match error:
        case smtplib.SMTPRecipientsRefused():
            ((status, said),) = error.recipients.values()
            reason = Reason("outbox.mail_refused", status=status, cause=printable(said))
        case smtplib.SMTPDataError(smtp_code=status, smtp_error=said):
            reason = Reason("outbox.text_refused", status=status, cause=printable(said))
        case smtplib.SMTPAuthenticationError(smtp_code=status, smtp_error=said):
            return Unreachable(Reason("outbox.sign_in_refused", status=status, cause=printable(said)))
        case smtplib.SMTPResponseException(smtp_code=status, smtp_error=said):
            return Unreachable(Reason("outbox.no_answer", host=host, cause=f"{status} {printable(said)}"))
        case smtplib.SMTPNotSupportedError():
            return Unreachable(Reason("outbox.not_offered", host=host))
        case _:
            return unreachable(host, error)
    return (Unreachable if status == _CLOSING else Gone if status // 100 == 5 else Refusal)(reason)
