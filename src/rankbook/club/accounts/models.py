from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone

from rankbook.club.accounts.rights import RIGHTS, Right, Role
from rankbook.club.book.operation import Actor
from rankbook.model.players import name_key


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
    last_used = models.DateField(null=True)
    revoked = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    @property
    def rights(self) -> frozenset[Right]:
        return frozenset() if self.revoked else frozenset(map(Right, self.scopes))
