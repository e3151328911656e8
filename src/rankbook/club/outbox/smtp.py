"""Which mail server the club has, and one attempt at an e-mail through Django's backend.

The operator's variables come first. What an owner sets up is in a file beside the book and in no backup, so a copy of
the book that is opened elsewhere writes to nobody.
"""

import json
import os
import re
import smtplib
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from email.utils import format_datetime, parseaddr
from enum import StrEnum
from urllib.parse import unquote, urlsplit

from django.core.mail import EmailMessage
from django.core.mail.backends.smtp import EmailBackend

from rankbook.club import credentials
from rankbook.club.config import MAIL_FILE, data_folder, public_url, smtp_url
from rankbook.club.outbox.failures import Gone, Unreachable, printable, unreachable
from rankbook.club.outbox.models import Message
from rankbook.club.outbox.posting import Target, checked_addresses
from rankbook.formats.tables import save
from rankbook.model.reasons import Reason, Refusal


class Encryption(StrEnum):
    """Each is a scheme of RANKBOOK_SMTP_URL."""

    STARTTLS = "smtp"
    TLS = "smtps"
    NONE = "smtp+plain"


PORTS = {Encryption.STARTTLS: 587, Encryption.TLS: 465, Encryption.NONE: 25}
_USE = "mail"
_SECONDS = 15
_CLOSING = 421
_ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]{1,64}@[\w-]+(\.[\w-]+)+", re.ASCII)


@dataclass(frozen=True)
class MailServer:
    encryption: Encryption
    host: str
    port: int
    username: str
    password: str = field(repr=False)
    sender: str
    """An address, with or without a name before it."""

    @property
    def address(self) -> str:
        return parseaddr(self.sender)[1]

    @property
    def account(self) -> str:
        return f"{self.username}@{self.host}"

    def with_kept_password(self) -> "MailServer":
        if self.password or not self.username:
            return self
        return replace(self, password=credentials.password(_USE, self.account))


def is_address(text: str) -> bool:
    """One plain address: a players sheet's cell may hold anything."""
    return len(text) <= 254 and bool(_ADDRESS.fullmatch(text))


def mail_server() -> MailServer | None:
    """None where the club sends no mail. One that an owner set up is given without its password."""
    if not (url := smtp_url()):
        return _kept()
    if not is_address(parseaddr(sender := os.environ.get("RANKBOOK_MAIL_FROM", "").strip())[1]):
        raise Refusal(Reason("hosting.bad_sender"))
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.hostname:
            encryption, sign_in = (
                Encryption(parts.scheme),
                (unquote(parts.username or ""), unquote(parts.password or "")),
            )
            return MailServer(encryption, parts.hostname, parts.port or PORTS[encryption], *sign_in, sender)
    raise Refusal(Reason("hosting.bad_smtp_url"))


def keep(server: MailServer | None) -> None:
    """None forgets it."""
    credentials.keep_password(_USE, *((server.account, server.password) if server else ("", "")))
    try:
        if server:
            save(data_folder() / MAIL_FILE, json.dumps(asdict(replace(server, password=""))).encode())
        else:
            (data_folder() / MAIL_FILE).unlink(missing_ok=True)
    except OSError as error:
        raise Refusal(Reason("book.unwritable", folder=str(data_folder()), cause=error.strerror or "")) from error


def _kept() -> MailServer | None:
    """A damaged file names none, so the owner is asked again."""
    try:
        cells = json.loads((data_folder() / MAIL_FILE).read_bytes())
        return MailServer(**cells | {"encryption": Encryption(cells["encryption"])})
    except (OSError, ValueError, TypeError, KeyError):
        return None


def email_of(message: Message, server: MailServer) -> EmailMessage:
    """Its id is the same in every attempt, so that a mailbox can tell a repeat."""
    headers = {
        "Date": format_datetime(message.created),
        "Message-ID": f"<{message.key.hex}@{server.address.partition('@')[2]}>",
        "Auto-Submitted": "auto-generated",
    }
    return EmailMessage(message.subject, message.body, server.sender, [message.address], headers=headers)


def send(mail: EmailMessage, server: MailServer) -> None:
    if not smtp_url():
        server = _owners(server)
    mail.subject = " ".join(mail.subject.splitlines())
    backend = EmailBackend(
        host=server.host,
        port=server.port,
        username=server.username,
        password=server.password,
        use_tls=server.encryption == Encryption.STARTTLS,
        use_ssl=server.encryption == Encryption.TLS,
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


def _owners(server: MailServer) -> MailServer:
    """On a public server, an owner's mail reaches no more of the operator's network than their webhooks do."""
    if public_url():
        checked_addresses(Target(secure=True, host=server.host, port=server.port, path=""))
    if (server := server.with_kept_password()).username and not server.password:
        raise Unreachable(Reason("outbox.needs_password", host=server.host))
    return server


def _failure(host: str, error: Exception) -> Refusal:
    """A refusal of the address or of the text concerns this mail alone, and with a status of 5xx is for good."""
    match error:
        case smtplib.SMTPRecipientsRefused():
            ((status, said),) = error.recipients.values()
            reason = Reason("outbox.mail_refused", status=status, cause=printable(said))
        case (
            smtplib.SMTPDataError(smtp_code=status, smtp_error=said)
            | smtplib.SMTPSenderRefused(smtp_code=552 as status, smtp_error=said)  # too large
        ):
            reason = Reason("outbox.text_refused", status=status, cause=printable(said))
        case smtplib.SMTPAuthenticationError(smtp_code=status, smtp_error=said):
            if smtp_url():
                return Unreachable(Reason("outbox.sign_in_refused", status=status, cause=printable(said)))
            return Unreachable(Reason("outbox.wrong_password", status=status, cause=printable(said)))
        case smtplib.SMTPSenderRefused(smtp_code=status, smtp_error=said) if status // 100 == 5:
            return Unreachable(Reason("outbox.sender_refused", status=status, cause=printable(said)))
        case smtplib.SMTPResponseException(smtp_code=status, smtp_error=said):
            return Unreachable(Reason("outbox.no_answer", host=host, cause=f"{status} {printable(said)}"))
        case smtplib.SMTPNotSupportedError():
            return Unreachable(Reason("outbox.not_offered", host=host))
        case UnicodeEncodeError():  # smtplib signs in with ASCII alone
            return Unreachable(Reason("outbox.not_ascii"))
        case _:
            return unreachable(host, error)
    return (Unreachable if status == _CLOSING else Gone if status // 100 == 5 else Refusal)(reason)
