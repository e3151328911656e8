"""Amounts are in hundredths of the currency. Names are read from the player, so a reprint has any mended spelling."""

from django.db import models
from django.utils import timezone

from rankbook.club.book.fields import RankField
from rankbook.club.book.models import EventRow, PlayerRow
from rankbook.documents.certificates import Design, Paper

PICTURES = ("logo", "signature", "partner_logo", "second_signature")


class Certificate(models.Model):
    """One that was issued, for a Go rank or a chess title. It is never deleted."""

    serial = models.CharField(max_length=14, unique=True)
    player = models.ForeignKey(PlayerRow, models.PROTECT, related_name="+")
    event = models.ForeignKey(EventRow, models.DO_NOTHING, related_name="+")
    """`hooks` refuses to delete it."""
    date = models.DateField(null=True)
    rank = RankField(null=True)
    title_code = models.TextField(blank=True)
    title = models.TextField(blank=True)
    performance = models.IntegerField(null=True)

    issued = models.DateTimeField(default=timezone.now)
    revoked = models.DateTimeField(null=True)
    why_revoked = models.CharField(max_length=500, blank=True)
    kept_despite = models.TextField(blank=True)
    """What the results earned when a teacher chose to let it stand. It is flagged again if that changes."""
    to_print = models.BooleanField(default=False)
    """From its issue here until the club first makes a PDF of it. Rankbook cannot know what reaches a printer."""

    fee = models.BigIntegerField(default=0)
    currency = models.TextField(blank=True)
    issuer = models.CharField(max_length=200, blank=True)
    """Blank for this club. Another school's came in its event file: only that school revokes it, and it has no fee."""

    @property
    def earned(self) -> str:
        return str(self.rank or self.title)


class EventHost(models.Model):
    """Another school held this event. What it issued decides, and the results here earn nothing."""

    event = models.OneToOneField(EventRow, models.CASCADE, primary_key=True, related_name="+")
    name = models.CharField(max_length=200)
    partner = models.CharField(max_length=200, blank=True)
    """The association that its certificates name."""


class DanRating(models.Model):
    """A dan player's CGA rating after an event."""

    event = models.ForeignKey(EventRow, models.CASCADE, related_name="+", editable=False)
    player = models.ForeignKey(PlayerRow, models.CASCADE, related_name="+", editable=False)
    rating = models.FloatField()
    games = models.PositiveIntegerField(null=True, blank=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("event", "player"), name="one_dan_rating"),)


class Stationery(models.Model):
    """The one row of how certificates look. Without it, they have these defaults."""

    design = models.CharField(max_length=20, default="classic", choices=[(it.value, it.value) for it in Design])
    paper = models.CharField(max_length=20, default="a4", choices=[(it.value, it.value) for it in Paper])
    language = models.CharField(max_length=20, default="en")
    second_language = models.CharField(max_length=20, blank=True)
    signatory = models.CharField(max_length=100, blank=True)
    role = models.CharField(max_length=100, blank=True)
    partner = models.CharField(max_length=200, blank=True)
    second_signatory = models.CharField(max_length=100, blank=True)
    second_role = models.CharField(max_length=100, blank=True)


class Picture(models.Model):
    """A logo or a signature. It is in the database so that a backup holds it."""

    place = models.CharField(max_length=20, unique=True)
    """One of `PICTURES`."""
    suffix = models.CharField(max_length=4)
    content = models.BinaryField()


class PendingCounts(models.Model):
    """The one row in which `pending` remembers each event's counts. It is derived, so no backup holds it."""

    version = models.CharField(max_length=40)
    entry = models.BigIntegerField()
    """The last one in the audit log when they were counted."""
    counts = models.JSONField()

    class Meta:
        db_table = "cache_awards"
