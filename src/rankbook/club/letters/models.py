"""An address is kept here only as its `recipient`: a keyed digest, the same however it is capitalised."""

import uuid
from enum import StrEnum

from django.db import models
from django.utils import timezone

from rankbook.club.book.models import PlayerRow
from rankbook.club.outbox.models import Message


class Subject(StrEnum):
    """What a letter may tell of."""

    LINK = "link"
    CERTIFICATES = "certificates"
    FEES = "fees"


class Letter(models.Model):
    """What was asked for, and what it told. It has no text, and outlasts its message."""

    key = models.UUIDField(default=uuid.uuid4, unique=True)
    """In its link to stop further letters."""
    message_key = models.UUIDField(unique=True)
    """Still known when the message is called back just as it leaves."""
    recipient = models.CharField(max_length=64, db_index=True)
    message = models.OneToOneField(Message, models.SET_NULL, null=True, related_name="letter")
    preview = models.CharField(max_length=64, db_index=True)
    """The stamp of the preview from which it was written."""
    subjects = models.JSONField()
    event = models.BigIntegerField(null=True)
    """Whose certificates it tells of. With none, those that are recent."""
    is_reminder = models.BooleanField(default=False)
    told = models.JSONField()
    """A mark for each thing that it will tell or, once sent, has told."""
    created = models.DateTimeField(default=timezone.now)
    sent = models.DateTimeField(null=True)


class LetterChild(models.Model):
    """A child of the class or the event, for whose sake the letter goes to its address."""

    is_a_trace = True
    """It does not keep a child in the book when their import is undone."""

    letter = models.ForeignKey(Letter, models.CASCADE, related_name="children")
    player = models.ForeignKey(PlayerRow, models.CASCADE, related_name="+")


class OptOut(models.Model):
    """It goes by the address, so it holds in every household, and when a sheet brings the address in again."""

    recipient = models.CharField(max_length=64, unique=True)
    since = models.DateTimeField(default=timezone.now)
