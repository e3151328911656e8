"""Who is written to, and putting e-mail in the outbox. Without a mail server nothing is put there."""

import re
from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.utils import timezone

from rankbook.club.accounts.models import Link, Registration, User
from rankbook.club.accounts.rights import RIGHTS, Right, Role
from rankbook.club.book.club import the_club
from rankbook.club.book.lock import write_lock
from rankbook.club.book.operation import Actor, operation
from rankbook.club.book.players import find_player
from rankbook.club.config import can_mail_links, public_url, smtp_url
from rankbook.club.outbox import delivery, smtp
from rankbook.club.outbox.models import Message
from rankbook.club.outbox.smtp import Encryption, MailServer, is_address, mail_server
from rankbook.model.players import PlayerId, name_key
from rankbook.model.reasons import Reason, Refusal
from rankbook.wording import say

_BETWEEN_RESETS = timedelta(minutes=15)
_MOST_ALIKE_IN_AN_HOUR = 10


def own_address(user: User) -> str:
    """Organisers can edit a player's details, so a reset link must never go to the address that is there."""
    return next(filter(is_address, (user.email, user.username)), "")


def change_address(user: User, address: str) -> None:
    """Reset links that were on their way to the old one stop working."""
    if address:
        refuse_bad_address(address)
    with write_lock():
        User.objects.filter(pk=user.pk).update(email=address)
        Message.objects.filter(resets=user).delete()
        Link.objects.filter(user=user, issuer=None).delete()


def tell_player(player: PlayerId, subject: Reason, text: Reason, path: str, opponent: PlayerId | None = None) -> None:
    """At the address of their account, or else of their details. `path` is that of the page to open."""
    if not mail_server():
        return
    accounts = User.objects.filter(player=find_player(player), is_active=True)
    if address := next(filter(is_address, (*map(own_address, accounts), find_player(player).email)), ""):
        _notify(address, subject, text, path, player, opponent)


def tell_holders(right: Right, subject: Reason, text: Reason, path: str) -> None:
    """Everybody who has this right and an address. Name no player: their erasure would not find these."""
    if mail_server():
        users = User.objects.filter(
            role__in=[role for role, rights in RIGHTS.items() if right in rights], is_active=True
        )
        for address in sorted(set(map(own_address, users)) - {""}):
            _notify(address, subject, text, path)


def tell_user(user: User, subject: Reason, text: Reason, path: str) -> None:
    """At their account's own address."""
    if mail_server() and (address := own_address(user)):
        _notify(address, subject, text, path, user.player_id if user.role == Role.PLAYER else None)


def ask_for_reset(name: str) -> None:
    """By username or address. It does not say whether anybody has it, and writes to a person only now and then."""
    if not (can_mail_links() and name):
        return
    with write_lock():
        recent = Message.objects.filter(resets__isnull=False, created__gt=timezone.now() - _BETWEEN_RESETS)
        people = User.objects.filter(Q(username=name_key(name)) | Q(email__iexact=name), is_active=True)
        for user in people.exclude(id__in=recent.values("resets")):
            if address := own_address(user):
                text = _words(Reason("mail.reset", username=user.username))
                player = user.player_id if user.role == Role.PLAYER else None
                _queue(address, Reason("mail.reset_subject"), text, resets=user, player=player)


def ask_to_confirm(registration: Registration) -> None:
    """It holds nothing that was typed, since a stranger may have given somebody else's address."""
    _queue(registration.email, Reason("mail.confirm_subject"), _words(Reason("mail.confirm")), confirms=registration)


def send_test(address: str, server: MailServer | None = None) -> None:
    """At once and not through the outbox, so that a refusal says why it failed. By default, by the club's server."""
    if not (server := server or mail_server()):
        raise Refusal(Reason("outbox.no_mail"))
    refuse_bad_address(address)
    test = Message(address=address, subject=_heading(Reason("mail.test_subject")), body=_words(Reason("mail.test")))
    smtp.send(smtp.email_of(test, server), server)


def set_up(actor: Actor, server: MailServer) -> None:
    """It is kept only once it has taken a test for the sender's own address. A blank password is the one last kept."""
    _refuse_operators()
    if not re.fullmatch(r"([a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}", server.host):
        raise Refusal(Reason("outbox.bad_host"))
    if server.encryption == Encryption.NONE and (server.username or server.password):
        raise Refusal(Reason("outbox.password_in_clear"))
    if server.password and not server.username:
        raise Refusal(Reason("outbox.needs_user"))
    send_test(server.address, server := server.with_kept_password())
    smtp.keep(server)
    with operation(actor) as op:
        op.log(Reason("outbox.mail_set_up", host=server.host))
        delivery.failed(None).exclude(due=None).update(due=timezone.now())
        delivery.call()


def forget_server(actor: Actor) -> None:
    _refuse_operators()
    if mail_server():
        smtp.keep(None)
        with operation(actor) as op:
            op.log(Reason("outbox.mail_forgotten"))


def _refuse_operators() -> None:
    if smtp_url():
        raise Refusal(Reason("outbox.operators_mail"))


def refuse_bad_address(address: str) -> None:
    if not is_address(address):
        raise Refusal(Reason("outbox.bad_address", address=address))


def _words(reason: Reason) -> str:
    return say(reason, the_club().language)


def _heading(subject: Reason) -> str:
    return _words(Reason("mail.subject", club=the_club().name or "Rankbook", subject=subject))


def _notify(
    address: str,
    subject: Reason,
    text: Reason,
    path: str,
    player: PlayerId | None = None,
    opponent: PlayerId | None = None,
) -> None:
    """A player who keeps changing their answer cannot flood anybody."""
    lately = Message.objects.filter(created__gt=timezone.now() - timedelta(hours=1))
    if lately.filter(address=address, subject=_heading(subject)).count() < _MOST_ALIKE_IN_AN_HOUR:
        link = f"\n\n{url}{path}" if (url := public_url()) else ""
        _queue(address, subject, _words(text) + link, player=player, opponent=opponent)


def _queue(address: str, subject: Reason, body: str, **more: Any) -> None:
    Message.objects.create(address=address, subject=_heading(subject), body=body, **more)
    delivery.call()
