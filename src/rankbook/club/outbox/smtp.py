"""The operator's mail server, and one attempt at an e-mail."""

import os
import re
import smtplib
import ssl
from contextlib import closing, suppress
from dataclasses import dataclass, field
from email.message import EmailMessage
from email.utils import format_datetime, parseaddr
from urllib.parse import unquote, urlsplit

from rankbook.club.outbox.failures import Gone, Unreachable, cause_of
from rankbook.club.outbox.models import Message
from rankbook.model.reasons import Reason, Refusal

_PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}
_SECONDS = 15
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
    domain = parseaddr(server.sender)[1].partition("@")[2]
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = server.sender, message.address, " ".join(message.subject.split())
    mail["Date"], mail["Message-ID"] = format_datetime(message.created), f"<{message.key.hex}@{domain}>"
    mail["Auto-Submitted"] = "auto-generated"
    mail.set_content(text, cte="quoted-printable")
    try:
        _hand_over(server, domain, mail)
    except smtplib.SMTPRecipientsRefused as error:
        ((status, said),) = error.recipients.values()
        reason = Reason("outbox.mail_refused", status=status, cause=cause_of(said.decode(errors="replace")))
        raise (Gone if status // 100 == 5 else Refusal)(reason) from error
    except (OSError, UnicodeError) as error:
        raise Unreachable(Reason("outbox.no_answer", host=server.host, cause=cause_of(error))) from error


def _hand_over(server: MailServer, domain: str, mail: EmailMessage) -> None:
    if server.scheme == "smtps":
        context = ssl.create_default_context()
        smtp: smtplib.SMTP = smtplib.SMTP_SSL(server.host, server.port, domain, timeout=_SECONDS, context=context)
    else:
        smtp = smtplib.SMTP(server.host, server.port, domain, timeout=_SECONDS)
    with closing(smtp):
        if server.scheme == "smtp":
            smtp.starttls(context=ssl.create_default_context())
        if server.username:
            smtp.login(server.username, server.password)
        smtp.send_message(mail)
        with suppress(OSError):  # the mail has been taken
            smtp.quit()
