"""One-time links: the first run, invitations and password resets. Each function that makes one returns its secret."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from rankbook.club.accounts.models import Link, Registration, User
from rankbook.club.accounts.people import add_user, change_password, has_owner, refuse_second_account
from rankbook.club.accounts.rights import Role
from rankbook.club.accounts.second_factor import is_owed_by
from rankbook.club.accounts.tokens import digest, new_secret
from rankbook.club.book.operation import operation
from rankbook.model.players import name_key
from rankbook.model.reasons import Reason, Refusal

LIFETIME = {
    Link.Purpose.FIRST_RUN: timedelta(days=7),
    Link.Purpose.INVITATION: timedelta(days=7),
    Link.Purpose.RESET: timedelta(days=1),
}


def first_run_link() -> str | None:
    """None once the club has an owner."""
    return None if has_owner() else _issue(Link.Purpose.FIRST_RUN, role=Role.OWNER)


def invite(name: str, role: str, issuer: User, player: int | None = None) -> str:
    """Nobody is given two, since the spare one would outlast their access."""
    with operation(issuer.actor):
        refuse_second_account(player)
        for earlier in open_links(Link.Purpose.INVITATION).filter(player=player):
            if player or name_key(earlier.name) == name_key(name):
                raise Refusal(Reason("accounts.invited_already", name=earlier.name))
        return _issue(Link.Purpose.INVITATION, name=name, role=role, issuer=issuer, player_id=player)


def withdraw_invitation(invitation: int) -> None:
    open_links(Link.Purpose.INVITATION).filter(pk=invitation).delete()


def reset_link(user: User, issuer: User) -> str:
    """The old password works until the link is used. Earlier links for this person stop working."""
    with operation(issuer.actor) as op:
        Link.objects.filter(user=user).delete()
        op.log(Reason("accounts.person_reset", name=str(user)), user.pk)
        return _issue(Link.Purpose.RESET, user=user, issuer=issuer)


def mailed_reset_link(user: User) -> str:
    """Anybody can ask for one, so it leaves alone a link that the owner has handed over."""
    Link.objects.filter(user=user, issuer=None).delete()
    return _issue(Link.Purpose.RESET, user=user)


def confirmation_link(registration: Registration) -> str:
    Registration.objects.filter(pk=registration.pk).update(digest=digest(secret := new_secret()))
    return secret


def open_links(purpose: Link.Purpose) -> QuerySet[Link]:
    return Link.objects.filter(purpose=purpose, expires__gt=timezone.now())


def find_link(purpose: Link.Purpose, secret: str) -> Link:
    """A mailed link is no use to somebody who owes a second factor: whoever read the mail could choose that too."""
    link = open_links(purpose).filter(digest=digest(secret)).select_related("user").first()
    if link is None:
        raise Refusal(Reason("accounts.dead_link"))
    if link.user and not link.issuer_id and is_owed_by(link.user):
        raise Refusal(Reason("accounts.reset_needs_owner"))
    return link


@transaction.atomic
def join(link: Link, *, name: str, username: str, password: str) -> User:
    """Makes the account that a first-run link or an invitation stands for."""
    _use(link)
    if link.purpose == Link.Purpose.FIRST_RUN:
        Link.objects.filter(purpose=link.purpose).delete()
    user = add_user(name=name, username=username, password=password, role=link.role, player=link.player_id)
    with operation(user.actor) as op:
        op.log(Reason("accounts.person_joined", name=str(user), role=user.role), user.pk)
    return user


@transaction.atomic
def reset_password(link: Link, password: str) -> User:
    _use(link)
    user = User.objects.get(pk=link.user_id or 0)
    change_password(user, password)
    return user


def _issue(purpose: Link.Purpose, **details: object) -> str:
    secret, now = new_secret(), timezone.now()
    Link.objects.filter(expires__lte=now).delete()
    Link.objects.create(purpose=purpose, digest=digest(secret), expires=now + LIFETIME[purpose], **details)
    return secret


def _use(link: Link) -> None:
    """Of two people who submit one link together, only the one whose deletion counted goes on."""
    deleted, _ = Link.objects.filter(pk=link.pk).delete()
    if not deleted:
        raise Refusal(Reason("accounts.dead_link"))
