"""API tokens. Like every secret that is shown once, they are stored only as a hash."""

import hashlib
import secrets
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.db import DatabaseError
from django.utils import timezone

from rankbook.club.accounts.models import Token
from rankbook.club.accounts.rights import RIGHTS, Right, Role
from rankbook.club.book.operation import COMMAND_LINE, Actor, operation
from rankbook.club.prepared import rows_where
from rankbook.model.reasons import Reason, Refusal

# Secrets that are shown once, and stored only as a hash.


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def digest(secret: str) -> str:
    """A fast hash is enough: unlike a password, 256 random bits cannot be guessed."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


# API tokens.


SCOPES = tuple(right for right in Right if right in RIGHTS[Role.ORGANISER])
"""No token decides who has access."""
LONGEST_NAME = 100
_LONGEST_LIFE = timedelta(days=36_500)
_PREFIX = "rankbook_"  # lets secret scanners, and people, see what it is


def create_token(
    name: str, scopes: Iterable[Right] = SCOPES, *, until: date | None = None, by: Actor = COMMAND_LINE
) -> str:
    """The new token's secret, which cannot be shown again. `until` is its last day, on the club's clock."""
    name, wanted = " ".join(name.split()), set(scopes)
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise Refusal(Reason("accounts.token_name", most=LONGEST_NAME))
    if not wanted or not wanted <= set(SCOPES):
        raise Refusal(Reason("accounts.token_scopes", scopes=tuple(map(str, SCOPES))))
    secret = _PREFIX + new_secret()
    with operation(by) as op:
        if until and not op.club.today() <= until <= op.club.today() + _LONGEST_LIFE:
            raise Refusal(Reason("accounts.token_until"))
        token = Token.objects.create(
            name=name,
            digest=digest(secret),
            ending=secret[-4:],
            scopes=[scope for scope in SCOPES if scope in wanted],
            maker_id=by.user,
            expires=datetime.combine(until, time.max, ZoneInfo(op.club.time_zone)) if until else None,
        )
        op.log(Reason("accounts.token_created", name=name), token.pk)
    return secret


def find_token(secret: str) -> Token | None:
    """The token with this secret, if it still works. Its use is noted once a day, so that reading writes nothing."""
    token = next((row for row in rows_where(Token, "digest", digest(secret)) if row.works), None)
    if token and token.last_used != (today := timezone.localdate()):
        with suppress(DatabaseError):  # a full disk must not stop reading
            Token.objects.filter(pk=token.pk).update(last_used=today)
    return token


def revoke_token(token: Token, *, by: Actor = COMMAND_LINE) -> None:
    with operation(by) as op:
        if Token.objects.filter(pk=token.pk, revoked=None).update(revoked=timezone.now()):
            op.log(Reason("accounts.token_revoked", name=token.name), token.pk)
