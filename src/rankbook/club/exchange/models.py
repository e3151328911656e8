from uuid import uuid4

from django.db import models

from rankbook.club.book.models import EventRow, FigureRow, Import, PlayerRow


class Identity(models.Model):
    """The one row of who this book is to others. It is in the database so that a backup holds it."""

    uid = models.UUIDField(default=uuid4)
    secret = models.CharField(max_length=64)


class Sender(models.Model):
    """Another book, whose files have been taken."""

    uid = models.UUIDField(unique=True)
    name = models.CharField(max_length=200)
    key = models.CharField(max_length=64)
    is_association = models.BooleanField(default=False)
    is_trusted = models.BooleanField(default=True)

    def __str__(self) -> str:
        return self.name


class Sent(models.Model):
    """The latest revision of a file that this book has written."""

    uid = models.UUIDField(default=uuid4, unique=True)
    subject = models.CharField(max_length=64, db_index=True)
    """A digest of the file's kind and what it is about."""
    event = models.ForeignKey(EventRow, models.CASCADE, null=True, related_name="+")
    revision = models.PositiveIntegerField(default=0)
    written = models.DateField(null=True)
    signed_at = models.DateTimeField(null=True)
    digest = models.CharField(max_length=64)
    """Of its content, to tell when the others need it again."""


class Received(models.Model):
    """The latest revision of a file that this book has taken."""

    sender = models.ForeignKey(Sender, models.PROTECT, related_name="files")
    uid = models.UUIDField()
    kind = models.CharField(max_length=10)
    topic = models.CharField(max_length=200, blank=True)
    event = models.ForeignKey(EventRow, models.CASCADE, null=True, related_name="+")
    """The event that it brought, or on which an entry list was dropped."""
    revision = models.PositiveIntegerField(default=0)
    written = models.DateField(null=True)
    signed_at = models.DateTimeField(null=True)
    is_partial = models.BooleanField(default=False)
    """A notice spoke of children or events that had not come, so the same file can be taken again."""
    summary = models.JSONField(default=dict)
    """An event's fee totals, or what a notice says of the school as a whole."""
    source = models.ForeignKey(Import, models.CASCADE, null=True, related_name="+")
    """Every revision of an event is part of one import, so that one undo takes the event out."""


class NoticeLine(models.Model):
    notice = models.ForeignKey(Received, models.CASCADE, related_name="lines")
    player = models.ForeignKey(PlayerRow, models.CASCADE, related_name="+")
    figures = models.JSONField()


class KnownAs(models.Model):
    """A sender's id for a child. It outlives erasure, which is how a later file cannot bring them back."""

    sender = models.ForeignKey(Sender, models.CASCADE, related_name="+")
    uid = models.UUIDField(db_index=True)
    player = models.ForeignKey(PlayerRow, models.CASCADE, related_name="+")
    source = models.ForeignKey(Import, models.SET_NULL, null=True, related_name="+")

    held = models.ForeignKey(FigureRow, models.SET_NULL, null=True, related_name="+")
    """The certificate that the sender says they hold, unless the book has the certificate itself."""
    serial = models.CharField(max_length=14, blank=True)
    as_of = models.DateField(null=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("sender", "uid"), name="one_child_for_an_id"),)


class CgaNumber(models.Model):
    player = models.ForeignKey(PlayerRow, models.CASCADE, related_name="+", editable=False)
    number = models.CharField(max_length=40)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("player",), name="one_cga_number"),)
