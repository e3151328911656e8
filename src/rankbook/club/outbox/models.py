import json
import uuid
from enum import StrEnum
from typing import Any

from django.db import models
from django.utils import timezone

from rankbook.club.accounts.models import Registration, User
from rankbook.model.reasons import Reason


class Topic(StrEnum):
    """The `type` of a webhook's payload."""

    GAME_RECORDED = "game.recorded"
    GAME_CORRECTED = "game.corrected"
    RANK_CHANGED = "rank.changed"
    TITLE_EARNED = "title.earned"
    CHALLENGE_ISSUED = "challenge.issued"
    CHALLENGE_CHANGED = "challenge.changed"
    CHALLENGE_ENDED = "challenge.ended"


class Webhook(models.Model):
    url = models.CharField(max_length=500)
    secret = models.CharField(max_length=100)
    """As it was shown: signing needs it, so it cannot be hashed."""
    topics = models.JSONField(default=list)
    lists = models.JSONField(default=list)
    """The ids of the lists whose ranks and titles it is told. With none, those that the club has chosen."""
    active = models.BooleanField(default=True)

    def __str__(self) -> str:
        return self.url


class Message(models.Model):
    """For a webhook, or else an e-mail."""

    key = models.UUIDField(default=uuid.uuid4)
    """The same in every attempt, so that a receiver can tell a repeat."""
    webhook = models.ForeignKey(Webhook, models.CASCADE, null=True, related_name="messages")
    address = models.CharField(max_length=254, blank=True)
    subject = models.TextField()
    """A webhook's topic."""
    body = models.TextField()
    resets = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    """Whose reset link ends the body. It is made when the mail is sent, so that it is never stored."""
    confirms = models.ForeignKey(Registration, models.CASCADE, null=True, related_name="+")
    """Likewise, whose link to confirm their address does."""
    is_letter = models.BooleanField(default=False)
    """One of many to families. Its text is written when it is sent, and other mail goes before it."""
    player = models.BigIntegerField(null=True, db_index=True)
    opponent = models.BigIntegerField(null=True, db_index=True)
    """The players whom it names, or goes to."""

    created = models.DateTimeField(default=timezone.now, db_index=True)
    due = models.DateTimeField(null=True, default=timezone.now)
    """Of the next attempt. None once it is sent or given up."""
    attempts = models.IntegerField(default=0)
    sent = models.DateTimeField(null=True)
    stored_trouble = models.JSONField(null=True)

    class Meta:
        indexes = (models.Index(fields=["webhook", "due"], condition=models.Q(due__isnull=False), name="waiting"),)

    @property
    def public_id(self) -> str:
        """What a receiver gets as `webhook-id`."""
        return f"msg_{self.key.hex}"

    @property
    def data(self) -> dict[str, Any]:
        """Of a webhook's payload."""
        data: dict[str, Any] = json.loads(self.body)["data"]
        return data

    @property
    def trouble(self) -> Reason | None:
        """Why the last attempt failed."""
        return self.stored_trouble and Reason.from_json(self.stored_trouble)
