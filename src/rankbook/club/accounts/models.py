from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.sessions.models import Session
from django.db import models
from django.utils import timezone

from rankbook.club.accounts.rights import RIGHTS, Right, Role
from rankbook.club.book.operation import Actor
from rankbook.model.players import name_key
from rankbook.model.reasons import Reason


class Users(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username=name_key(username or ""))


class User(AbstractBaseUser):
    """Somebody who signs in. One who leaves is made inactive, so that the audit log can still name them."""

    username = models.CharField(max_length=150, unique=True)
    """Kept as its `name_key`, because phones capitalise what is typed."""
    name = models.CharField(max_length=150)
    email = models.EmailField(blank=True)
    role = models.CharField(max_length=20, choices=Role)
    player = models.ForeignKey("book.PlayerRow", models.SET_NULL, null=True, blank=True, related_name="accounts")
    """Who they are as a player. Like any fact, it keeps the id when that player is merged into another."""
    is_active = models.BooleanField(default=True)
    joined = models.DateTimeField(default=timezone.now)
    totp_secret = models.CharField(max_length=64, blank=True)
    """Blank without a second factor. Checking a code needs it, so it cannot be hashed."""
    totp_step = models.BigIntegerField(default=0)
    """The half minute of the last code that was taken. No code works twice."""
    recovery_digests = models.JSONField(default=list, blank=True)
    """Of the recovery codes that are left."""
    factor_since = models.DateTimeField(null=True, blank=True)
    wrong_codes = models.IntegerField(default=0)
    """Since the last right one."""
    codes_from = models.DateTimeField(null=True, blank=True)
    """After too many wrong codes, none from the app is checked before this."""

    objects: ClassVar[Users] = Users()
    USERNAME_FIELD = "username"

    def __str__(self) -> str:
        return self.name or self.username

    @property
    def actor(self) -> Actor:
        return Actor(str(self), self.pk)

    @property
    def rights(self) -> frozenset[Right]:
        return RIGHTS[self.role] if self.is_active else frozenset()


class Alert(models.Model):
    """Something about an account that its holder or an owner should check. Pages show it until they dismiss it."""

    class Kind(models.TextChoices):
        FACTOR_SET_UP = "factor-set-up"
        CODES_GUESSED = "codes-guessed"

    reader = models.ForeignKey(User, models.CASCADE, related_name="alerts")
    about = models.ForeignKey(User, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=20, choices=Kind)
    time = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("id",)

    @property
    def subject(self) -> Reason:
        key = "accounts.set_up_subject" if self.kind == self.Kind.FACTOR_SET_UP else "accounts.guessed_subject"
        return Reason(key, username=self.about.username)

    @property
    def reason(self) -> Reason:
        """With what this reader should do about it."""
        if self.kind == self.Kind.FACTOR_SET_UP:
            key = "accounts.set_up_own" if self.is_own else "accounts.set_up_other"
        else:
            key = "accounts.guessed_own" if self.is_own else "accounts.guessed_other"
        return Reason(key, username=self.about.username)

    @property
    def is_own(self) -> bool:
        return self.reader_id == self.about_id


class AccessPolicy(models.Model):
    """The owner's choices about signing in. There is one row, or none until something has been chosen."""

    class Admission(models.TextChoices):
        CLOSED = "closed"
        APPROVAL = "approval"
        EMAIL = "email"

    staff_need_second_factor = models.BooleanField(default=False)
    """Owners and organisers."""
    admission = models.CharField(max_length=10, choices=Admission, default=Admission.CLOSED)
    """What lets in a player who registers."""
    registration_key = models.CharField(max_length=64, blank=True)
    """Ends the club's link. It is kept as it is, to be printed again."""


class Registration(models.Model):
    """Somebody who has asked for a player's account. Until they are let in, they have neither account nor record."""

    name = models.CharField(max_length=150)
    username = models.CharField(max_length=150, unique=True)
    password = models.CharField(max_length=128)
    """Hashed, as a user's is."""
    email = models.EmailField(blank=True)
    digest = models.CharField(max_length=64, blank=True, db_index=True)
    """Of the secret in the mail that asks them to confirm their address."""
    confirmed = models.BooleanField(default=False)
    for_owner = models.BooleanField()
    """It waits for an owner, and no longer for the address to be confirmed."""
    expires = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.name


class Device(models.Model):
    """Where a session is. Like the sessions, it is in no backup."""

    session = models.OneToOneField(Session, models.CASCADE, related_name="device")
    user = models.ForeignKey(User, models.CASCADE, related_name="devices")
    agent = models.CharField(max_length=500, blank=True)
    """The browser's `User-Agent`."""
    address = models.CharField(max_length=64, blank=True)
    last_used = models.DateTimeField(default=timezone.now)
    """Noted once a day."""


class Link(models.Model):
    """A link that works once: it makes the first owner, admits an invited person, or sets a new password."""

    class Purpose(models.TextChoices):
        FIRST_RUN = "first-run"
        INVITATION = "invitation"
        RESET = "reset"

    purpose = models.CharField(max_length=20, choices=Purpose)
    digest = models.CharField(max_length=64, unique=True)
    expires = models.DateTimeField()
    name = models.CharField(max_length=150, blank=True)
    role = models.CharField(max_length=20, choices=Role, blank=True)
    player = models.ForeignKey("book.PlayerRow", models.SET_NULL, null=True, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    """Whose password it resets."""
    issuer = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    """None for a link that a command printed."""


class Attempt(models.Model):
    """A sign-in that has not succeeded. Both keys are hashed: people type passwords into the name field."""

    account = models.CharField(max_length=64, db_index=True)
    address = models.CharField(max_length=64, db_index=True)
    time = models.DateTimeField(default=timezone.now, db_index=True)


class Token(models.Model):
    """Lets another program use the API."""

    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4)
    """The secret's last characters, by which its holder can tell it from others."""
    scopes = models.JSONField(default=list)
    created = models.DateTimeField(default=timezone.now)
    maker = models.ForeignKey(User, models.SET_NULL, null=True, related_name="tokens")
    """None for one that a command printed."""
    expires = models.DateTimeField(null=True)
    """The last moment of its last day."""
    last_used = models.DateField(null=True)
    revoked = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    @property
    def works(self) -> bool:
        return not self.revoked and (self.expires is None or timezone.now() <= self.expires)

    @property
    def rights(self) -> frozenset[Right]:
        return frozenset(map(Right, self.scopes)) if self.works else frozenset()
