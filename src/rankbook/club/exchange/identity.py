"""This book's key, the files that it signs, and the senders that it trusts."""

from datetime import timedelta
from enum import StrEnum
from hashlib import sha256
from uuid import uuid4, uuid5

from django.utils import timezone

from rankbook.club.book.club import the_club
from rankbook.club.book.lock import write_lock
from rankbook.club.book.models import ClubKind, EventRow
from rankbook.club.book.operation import Actor, Operation, find, operation
from rankbook.club.exchange.models import Identity, Sender, Sent
from rankbook.formats.exchange import (
    EntryList,
    Envelope,
    EventFile,
    Notice,
    Signer,
    new_secret,
    public_key,
    write_letter,
)
from rankbook.model.players import name_key
from rankbook.model.reasons import Reason, Refusal


class Trust(StrEnum):
    OURSELVES = "ourselves"
    TRUSTED = "trusted"
    UNKNOWN = "unknown"
    NAMESAKE = "namesake"
    """Unknown, and with the name of a sender who is trusted."""
    KEY_CHANGED = "key_changed"


def the_identity() -> Identity:
    """It is made when it is first needed."""
    if row := Identity.objects.first():
        return row
    with write_lock():
        return Identity.objects.first() or Identity.objects.create(secret=new_secret())


def ourselves() -> Signer:
    row = the_identity()
    return Signer(id=row.uid, name=the_club().name, key=public_key(row.secret), association=is_association())


def is_association() -> bool:
    return the_club().kind == ClubKind.ASSOCIATION


def sign(op: Operation, content: EntryList | EventFile | Notice, about: str, event: EventRow | None = None) -> bytes:
    """The next revision of the file of this kind that is `about` the same thing."""
    subject = _digest(f"{content.kind} {about}")
    # A restored backup gives a name the same id again. An event's number it may give to another event.
    uid = uuid4() if event else uuid5(the_identity().uid, subject)
    row = Sent.objects.filter(subject=subject).first() or Sent(uid=uid, subject=subject, event=event)
    now = timezone.now()
    row.signed_at = at = max(now, row.signed_at + timedelta(microseconds=1)) if row.signed_at else now
    row.revision, row.written, row.digest = row.revision + 1, op.club.today(), digest_of(content)
    row.save()
    letter = Envelope(
        sender=ourselves(), id=row.uid, revision=row.revision, written=op.club.today(), signed_at=at, content=content
    )
    return write_letter(letter, the_identity().secret)


def digest_of(content: EntryList | EventFile | Notice) -> str:
    return _digest(content.model_dump_json(exclude_defaults=True))


def trust_in(signer: Signer) -> Trust:
    if (own := Identity.objects.first()) and public_key(own.secret) == signer.key:
        return Trust.OURSELVES
    trusted = list(Sender.objects.filter(is_trusted=True))
    if known := next((row for row in trusted if row.uid == signer.id), None):
        return Trust.TRUSTED if known.key == signer.key else Trust.KEY_CHANGED
    return Trust.NAMESAKE if any(name_key(row.name) == name_key(signer.title) for row in trusted) else Trust.UNKNOWN


def check_key(signer: Signer) -> None:
    if trust_in(signer) is Trust.KEY_CHANGED:
        raise Refusal(Reason("exchange.key_changed", sender=signer.title, fingerprint=signer.fingerprint))


def admit(op: Operation, signer: Signer, *, trust: bool) -> Sender:
    """With `trust`, somebody has checked the fingerprint. That is never enough for a trusted sender's new key."""
    check_key(signer)
    if (standing := trust_in(signer)) is Trust.TRUSTED:
        return Sender.objects.get(uid=signer.id)
    if not trust:
        doubt = Reason("exchange.untrusted", sender=signer.title, fingerprint=signer.fingerprint)
        raise Refusal(*[Reason("exchange.namesake", sender=signer.title)] * (standing is Trust.NAMESAKE), doubt)
    cells = {"name": signer.title, "key": signer.key, "is_association": signer.association, "is_trusted": True}
    row, _ = Sender.objects.update_or_create(uid=signer.id, defaults=cells)
    op.log(Reason("exchange.trusted", sender=row.name, fingerprint=signer.fingerprint), row.id)
    return row


def stop_trusting(actor: Actor, sender: int) -> None:
    """What came from them stays."""
    with operation(actor) as op:
        if (row := find(Sender, sender)).is_trusted:
            row.is_trusted = False
            row.save()
            op.log(Reason("exchange.distrusted", sender=row.name), row.id)


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()
