"""A second factor: codes from an authenticator app (TOTP, RFC 6238), and recovery codes for a lost phone."""

import math
import re
from datetime import timedelta

import pyotp
from django.utils import timezone
from django.utils.crypto import get_random_string
from pyotp.exceptions import OTPVerificationError

from rankbook.club.accounts.models import AccessPolicy, Alert, User
from rankbook.club.accounts.people import READABLE, change_password
from rankbook.club.accounts.rights import Right
from rankbook.club.accounts.telling import raise_alert
from rankbook.club.accounts.tokens import digest
from rankbook.club.book.operation import Actor, Operation, operation
from rankbook.model.reasons import Reason, Refusal

_RECOVERY_CODES = 10
_FREE_TRIES = 5
_WAITS = [timedelta(hours=hours) for hours in (0.25, 0.5, 1, 2, 4, 8, 16, 24)]
"""After the fifth wrong code in a row, the sixth, and so on: 11 guesses on the first day, and then one a day."""


def new_totp_secret() -> str:
    return pyotp.random_base32()


def app_link(secret: str, username: str, club: str) -> str:
    """What the QR code holds. A colon would part the club's name from the username too early."""
    name, issuer = (text.replace(":", " ")[:60] for text in (username, club or "Rankbook"))
    return pyotp.TOTP(secret).provisioning_uri(name, issuer_name=issuer)


def is_required_of(user: User) -> bool:
    return Right.ORGANISE in user.rights and AccessPolicy.objects.filter(staff_need_second_factor=True).exists()


def is_owed_by(user: User) -> bool:
    return not user.totp_secret and is_required_of(user)


def require_of_staff(owner: User, required: bool) -> None:
    """The owner goes first, and so knows what is asked of the others."""
    if required and not owner.totp_secret:
        raise Refusal(Reason("accounts.own_factor_first"))
    with operation(owner.actor) as op:
        AccessPolicy.objects.update_or_create(id=1, defaults={"staff_need_second_factor": required})
        op.log(Reason("accounts.factor_required") if required else Reason("accounts.factor_optional"))


def switch_on(user: User, secret: str, code: str) -> list[str]:
    """`code` shows that their app has the secret, which replaces any earlier one. Returns the recovery codes."""
    if not (step := _step_of(secret, code)):
        raise Refusal(Reason("accounts.wrong_code"))
    with operation(user.actor) as op:
        user.totp_secret, user.totp_step, user.factor_since = secret, step, timezone.now()
        user.save(update_fields=["totp_secret", "totp_step", "factor_since"])
        op.log(Reason("accounts.person_factor_on", name=str(user)), user.pk)
        raise_alert(Alert.Kind.FACTOR_SET_UP, user)
        return new_recovery_codes(user)


def switch_off(actor: Actor, user: User) -> None:
    """Where one is required, they set up another at their next sign-in."""
    with operation(actor) as op:
        if User.objects.filter(pk=user.pk).exclude(totp_secret="").update(totp_secret="", recovery_digests=[]):
            op.log(Reason("accounts.person_factor_off", name=str(user)), user.pk)
        User.objects.filter(pk=user.pk).update(factor_since=None, wrong_codes=0, codes_from=None)


def let_back_in(actor: Actor, user: User, password: str, *, lost_phone: bool) -> None:
    """For a locked-out owner who has shown that they have the book's own files."""
    with operation(actor) as op:
        change_password(user, password)
        op.log(Reason("accounts.person_let_back_in", name=str(user)), user.pk)
        if lost_phone:
            switch_off(actor, user)
    user.refresh_from_db()


def new_recovery_codes(user: User) -> list[str]:
    """The earlier ones stop working."""
    codes = ["-".join(get_random_string(4, READABLE) for _ in range(4)) for _ in range(_RECOVERY_CODES)]
    user.recovery_digests = [digest(_plain(code)) for code in codes]
    user.save(update_fields=["recovery_digests"])
    return codes


def check_code(user: User, code: str) -> bool:
    """Uses up a code from the app or a recovery code, or refuses. True for a recovery code.

    Whoever guesses has the password already, so the wait holds for all addresses together. A recovery code is too long
    to guess and never waits, so that the guesser cannot keep the holder out.
    """
    with operation(user.actor) as op:
        user.refresh_from_db()
        refused = None
        if recovery := digest(_plain(code)) in user.recovery_digests:
            user.recovery_digests.remove(digest(_plain(code)))
        elif user.codes_from and (wait := (user.codes_from - timezone.now()).total_seconds()) > 0:
            raise Refusal(Reason("accounts.codes_throttled", count=math.ceil(wait / 60)))
        elif not (user.totp_secret and (step := _step_of(user.totp_secret, code))):
            refused = Reason("accounts.wrong_code")
        elif step <= user.totp_step:
            raise Refusal(Reason("accounts.used_code"))
        else:
            user.totp_step = step
        if refused:
            _count_wrong_code(op, user)
        else:
            user.wrong_codes, user.codes_from = 0, None
        user.save(update_fields=["totp_step", "recovery_digests", "wrong_codes", "codes_from"])
    if refused:  # only now, or the count would be rolled back
        raise Refusal(refused)
    return recovery


def _count_wrong_code(op: Operation, user: User) -> None:
    """People are told at the first wait, and again with each guess once the waits are a day long."""
    user.wrong_codes += 1
    if (beyond := user.wrong_codes - _FREE_TRIES) < 0:
        return
    user.codes_from = timezone.now() + _WAITS[min(beyond, len(_WAITS) - 1)]
    if beyond == 0 or beyond >= len(_WAITS) - 1:
        op.log(Reason("accounts.person_codes_guessed", name=str(user), wrong=user.wrong_codes), user.pk)
        raise_alert(Alert.Kind.CODES_GUESSED, user)


def _step_of(secret: str, code: str) -> int | None:
    """The half minute whose code this is. The phone's clock may be one ahead or behind."""
    try:
        return pyotp.TOTP(secret).verify_and_get_timecode(_plain(code), for_time=timezone.now(), valid_window=1)
    except OTPVerificationError:
        return None


def _plain(code: str) -> str:
    return re.sub(r"[\s-]", "", code).lower()
