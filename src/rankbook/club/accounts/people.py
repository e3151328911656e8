"""Adding people, and changing what they may do."""

from django.db import IntegrityError, transaction
from django.db.models import Q

from rankbook.club.accounts.models import Link, User
from rankbook.club.accounts.rights import Role
from rankbook.model.players import name_key
from rankbook.model.reasons import Reason, Refusal, some


def has_owner() -> bool:
    return User.objects.filter(role=Role.OWNER, is_active=True).exists()


def add_user(*, name: str, username: str, password: str, role: str, player: int | None = None) -> User:
    user = User(name=name, username=name_key(username), role=role)
    user.set_password(password)
    try:
        with transaction.atomic():
            user.save()
    except IntegrityError as error:
        raise Refusal(Reason("accounts.username_taken", username=user.username)) from error
    return user


def find_user(username: str) -> User:
    active = User.objects.filter(is_active=True)
    if user := active.filter(username=name_key(username)).first():
        return user
    if known := list(active.order_by("username").values_list("username", flat=True)):
        raise Refusal(Reason("accounts.unknown", username=username, known=some(known)))
    raise Refusal(Reason("accounts.nobody"))


@transaction.atomic
def change_access(user: User, *, role: str, active: bool, player: int | None = None) -> None:
    """The club always keeps an owner, and the links that somebody issued end with their right to issue them."""
    owners = list(User.objects.select_for_update().filter(role=Role.OWNER, is_active=True))
    if not (active and role == Role.OWNER):
        if owners == [user]:
            raise Refusal(Reason("accounts.last_owner", name=str(user)))
        Link.objects.filter(Q(issuer=user) if active else Q(issuer=user) | Q(user=user)).delete()
    User.objects.filter(pk=user.pk).update(role=role, is_active=active)
