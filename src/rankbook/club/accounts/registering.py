"""Players who register themselves by the club's link, and are let in by an owner or by confirming their address."""

import secrets
from datetime import timedelta

from django.contrib.auth.hashers import check_password, make_password
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from rankbook.club.accounts import telling
from rankbook.club.accounts.models import AccessPolicy, Registration, User
from rankbook.club.accounts.people import refuse_second_account, save_new_user
from rankbook.club.accounts.rights import Role
from rankbook.club.accounts.signing_in import count_attempt
from rankbook.club.accounts.tokens import digest
from rankbook.club.book.club import the_club
from rankbook.club.book.lock import write_lock
from rankbook.club.book.matching.matcher import MatchVerdict, PlayerMatch, match_player
from rankbook.club.book.operation import Actor, find, operation
from rankbook.club.book.players import add_player, find_player, living_player
from rankbook.club.config import can_mail_links
from rankbook.model.players import Player, PlayerId, name_key
from rankbook.model.reasons import Reason, Refusal

Admission = AccessPolicy.Admission
_TIME_TO_CONFIRM = timedelta(days=1)
_TIME_TO_APPROVE = timedelta(days=30)
_MOST_UNFINISHED = 500
_MOST_FOR_ONE_EMAIL = 3


def access_policy() -> AccessPolicy:
    return AccessPolicy.objects.first() or AccessPolicy(id=1)


def set_admission(actor: Actor, admission: Admission, *, new_link: bool = False) -> None:
    """The link stays the same through closing and opening, unless a new one is asked for."""
    if admission == Admission.EMAIL and not can_mail_links():
        raise Refusal(Reason("accounts.needs_mail"))
    with operation(actor) as op:
        policy = access_policy()
        if admission != policy.admission:
            closed = admission == Admission.CLOSED
            op.log(Reason("accounts.registration_closed") if closed else Reason("accounts.registration_opened"))
        if new_link:
            op.log(Reason("accounts.registration_renewed"))
        if new_link or not policy.registration_key:
            policy.registration_key = secrets.token_urlsafe(18)
        policy.admission = admission
        policy.save()


def admission_by(key: str) -> Admission:
    """What the link with this key offers. Should the mail server have gone, an owner lets people in."""
    policy = access_policy()
    if policy.admission == Admission.CLOSED or not constant_time_compare(digest(key), digest(policy.registration_key)):
        raise Refusal(Reason("accounts.not_registering"))
    return Admission(policy.admission) if can_mail_links() else Admission.APPROVAL


def register(key: str, *, name: str, username: str, password: str, email: str = "", address: str) -> Registration:
    """`address` is the one that the request came from. Registering again with the same password mends a slip."""
    by_email, username = admission_by(key) == Admission.EMAIL, name_key(username)
    _throttle(username, address)
    if by_email:  # each try sends a mail, to an address that may be a stranger's
        _throttle(mailbox := f"mail to {email.lower()}", mailbox)
    earlier, hashed = applicant(username, password), make_password(password)
    with write_lock():
        forget_expired()
        Registration.objects.filter(pk=earlier.pk if earlier else 0).delete()
        _refuse_crowding(username, email)
        row = Registration(name=" ".join(name.split()), username=username, password=hashed, email=email)
        if by_email:
            row.for_owner, row.expires = False, timezone.now() + _TIME_TO_CONFIRM
            row.save()
        else:
            _leave_to_owner(row)
        telling.registered.send(None, registration=row)
        return row


def applicant(username: str, password: str) -> Registration | None:
    """The unfinished registration that these would sign in to."""
    row = _unfinished().filter(username=name_key(username)).first()
    return row if row and check_password(password, row.password) else None


def find_unconfirmed(secret: str) -> Registration:
    if not (row := _unfinished().filter(digest=digest(secret), for_owner=False).first()):
        raise Refusal(Reason("accounts.dead_confirmation"))
    return row


def confirm(secret: str, password: str, address: str) -> User | None:
    """The password shows that whoever reads the mail is also who registered. None if an owner must still decide.

    A name is no proof of who somebody is, so they get a record that exists only if it has this very address.
    """
    _throttle((row := find_unconfirmed(secret)).username, address)
    if not check_password(password, row.password):
        raise Refusal(Reason("accounts.not_registered_password"))
    with write_lock():
        row, match = find_unconfirmed(secret), match_of(row)
        row.confirmed = True
        admits = access_policy().admission == Admission.EMAIL and not shut_out(row)
        if admits and (_is_new(match) or _is_theirs(row, match)):
            return _let_in(row, match.player, None)
        _leave_to_owner(row)
        return None


def waiting() -> QuerySet[Registration]:
    """For an owner, oldest first."""
    return _unfinished().filter(for_owner=True).order_by("id")


def match_of(row: Registration) -> PlayerMatch:
    return match_player(Player(row.name, email=row.email), sport=the_club().only_sport)


def shut_out(row: Registration) -> User | None:
    """Somebody with the same address whose access was taken away."""
    same = Q(email__iexact=row.email) | Q(username=name_key(row.email))
    return User.objects.filter(same, is_active=False).first() if row.email else None


def approve(actor: Actor, registration: int, player: PlayerId | None) -> User:
    """As this player, or for None as a new one."""
    with write_lock():
        user = _let_in(find(Registration, registration), player, actor)
        telling.approved.send(None, user=user)
        return user


def turn_down(registrations: QuerySet[Registration]) -> None:
    """Nothing of them is kept, and they may register again."""
    with write_lock():
        registrations.delete()


def forget_expired() -> None:
    if (old := Registration.objects.filter(expires__lte=timezone.now())).exists():
        old.delete()


def _unfinished() -> QuerySet[Registration]:
    return Registration.objects.filter(expires__gt=timezone.now())


def _throttle(username: str, address: str) -> None:
    """As generous as that of signing in, since a whole class may register from one school's address."""
    if minutes := count_attempt({"account": digest(f"register {username}"), "address": digest(f"register {address}")}):
        raise Refusal(Reason("accounts.registering_throttled", count=minutes))


def _refuse_crowding(username: str, email: str) -> None:
    if any(model.objects.filter(username=username).exists() for model in (User, Registration)):
        raise Refusal(Reason("accounts.username_taken", username=username))
    if email and Registration.objects.filter(email__iexact=email).count() >= _MOST_FOR_ONE_EMAIL:
        raise Refusal(Reason("accounts.email_busy"))
    if Registration.objects.count() >= _MOST_UNFINISHED:
        raise Refusal(Reason("accounts.too_many_waiting"))


def _leave_to_owner(row: Registration) -> None:
    """One mail tells the owners of all who come before they have looked."""
    if not waiting().exists():
        telling.first_waiting.send(None)
    row.for_owner, row.digest, row.expires = True, "", timezone.now() + _TIME_TO_APPROVE
    row.save()


def _is_new(match: PlayerMatch) -> bool:
    return match.verdict is MatchVerdict.NEW and not match.candidates


def _is_theirs(row: Registration, match: PlayerMatch) -> bool:
    """Not if the record has had an account: somebody whose access was taken away must not let themselves back in."""
    if match.verdict is not MatchVerdict.SAME or not match.player:
        return False
    record = find_player(match.player)
    return record.email.lower() == row.email.lower() and not record.erased and not record.accounts.exists()


def _let_in(row: Registration, player: PlayerId | None, owner: Actor | None) -> User:
    user = User(name=row.name, username=row.username, password=row.password, email=row.email, role=Role.PLAYER)
    row.delete()
    save_new_user(user)
    with operation(actor := owner or user.actor) as op:
        if player:
            refuse_second_account(player := living_player(player).id)
        else:
            handle = user.name if name_key(user.name) == user.username else ""
            player = add_player(actor, user.name, namesake=True, sport=op.club.only_sport, display_name=handle).id
        user.player_id = player
        user.save(update_fields=["player"])
        op.log(Reason("accounts.person_joined", name=str(user), role=user.role), user.pk)
    return user
