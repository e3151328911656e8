"""Adding people, and changing what they may do."""

from typing import TypedDict

from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.crypto import get_random_string

from rankbook.club.accounts.models import Link, Registration, Token, User
from rankbook.club.accounts.rights import RIGHTS, Right, Role
from rankbook.club.accounts.signing_in import end_sessions, forget_attempts
from rankbook.club.accounts.telling import forget_alerts_on_others, owner_left
from rankbook.club.accounts.tokens import revoke_token
from rankbook.club.book.models import AuditEntry
from rankbook.club.book.operation import Actor, operation
from rankbook.club.book.players import find_player
from rankbook.model.players import PlayerId, name_key
from rankbook.model.reasons import Reason, Refusal, some


class SignIn(TypedDict):
    username: str
    password: str


READABLE = "abcdefghjkmnpqrstuvwxyz23456789"
"""Characters that nobody takes for one another."""
DEMO_SIGN_IN = SignIn(username="demo", password="demo")
DEMO_PLAYER_SIGN_IN = SignIn(username="player", password="demo")


def has_owner() -> bool:
    return owners().exists()


def owners() -> QuerySet[User]:
    return User.objects.filter(role=Role.OWNER, is_active=True).order_by("joined", "id")


def add_user(*, name: str, username: str, password: str, role: str, player: PlayerId | None = None) -> User:
    refuse_second_account(player)
    if Registration.objects.filter(username=name_key(username), expires__gt=timezone.now()).exists():
        raise Refusal(Reason("accounts.username_taken", username=name_key(username)))
    user = User(name=name, username=name_key(username), role=role, player_id=player)
    user.set_password(password)
    return save_new_user(user)


def save_new_user(user: User) -> User:
    try:
        with transaction.atomic():
            user.save()
    except IntegrityError as error:
        raise Refusal(Reason("accounts.username_taken", username=user.username)) from error
    return user


def find_user(username: str | None) -> User:
    """With no username, the owner who joined first."""
    active = User.objects.filter(is_active=True).order_by("joined")
    if user := (active.filter(username=name_key(username)) if username else active.filter(role=Role.OWNER)).first():
        return user
    if username and (known := sorted(active.values_list("username", flat=True))):
        raise Refusal(Reason("accounts.unknown", username=username, known=some(known)))
    raise Refusal(Reason("accounts.nobody"))


def change_password(user: User, password: str, *, keep_session: str | None = None) -> None:
    """Also signs the person out everywhere else."""
    end_sessions(user, but=keep_session)
    user.set_password(password)
    user.save(update_fields=["password"])
    Link.objects.filter(user=user).delete()
    forget_attempts(user)


def random_password(user: User) -> str:
    """Sets a password that is easy to read off a screen and type, and returns it."""
    password = "-".join(get_random_string(4, READABLE) for _ in range(4))
    change_password(user, password)
    return password


def change_access(actor: Actor, user: User, *, role: str, active: bool, player: PlayerId | None) -> None:
    """The club always keeps an owner, and somebody's links, tokens and webhooks end with their right to make them."""
    with operation(actor) as op:
        if player != user.player_id or not user.is_active:
            refuse_second_account(player, user)
        if not (active and role == Role.OWNER):
            if list(owners()) == [user]:
                raise Refusal(Reason("accounts.last_owner", name=str(user)))
            Link.objects.filter(Q(issuer=user) if active else Q(issuer=user) | Q(user=user)).delete()
            for token in working_tokens(user):
                revoke_token(token, by=actor)
            forget_alerts_on_others(user)
            if Right.OWN in user.rights:
                owner_left.send(None, operation=op, user=user)
        if not active or RIGHTS[role] < user.rights:
            _invitations_of(user).delete()
        User.objects.filter(pk=user.pk).update(role=role, is_active=active, player=player)
        if active and (role != user.role or not user.is_active):
            op.log(Reason("accounts.person_role", name=str(user), role=role), user.pk)
        elif user.is_active and not active:
            end_sessions(user)  # or they would work again, should the person come back
            op.log(Reason("accounts.person_left", name=str(user)), user.pk)


def working_tokens(maker: User) -> list[Token]:
    return [token for token in maker.tokens.order_by("id") if token.works]


def _invitations_of(user: User) -> QuerySet[Link]:
    """Those that may be theirs, with which they could come back. A namesake is soon invited again."""
    invitations = Link.objects.filter(purpose=Link.Purpose.INVITATION)
    theirs = [
        link.pk
        for link in invitations
        if name_key(link.name) == name_key(user.name) or (link.player_id and link.player_id == user.player_id)
    ]
    return invitations.filter(pk__in=theirs)


def may_undo(user: User, entry: AuditEntry) -> bool:
    """A volunteer may take back only a result that they recorded themselves."""
    return Right.ORGANISE in user.rights or (entry.action == "audit.game_recorded" and entry.user == user.pk)


def refuse_second_account(player: PlayerId | None, own: User | None = None) -> None:
    others = User.objects.filter(is_active=True).exclude(pk=own.pk if own else 0)
    if player and (holder := others.filter(player=find_player(player)).first()):
        raise Refusal(Reason("accounts.player_taken", name=str(holder)))
