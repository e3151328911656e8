"""What running an event adds to it. Its entries and games are the record book's own."""

import secrets

from django.core.validators import RegexValidator
from django.db import models

from rankbook.club.book.fields import RankField
from rankbook.club.book.models import EntryRow, EventRow, GameRow
from rankbook.model.players import Player


def new_key() -> str:
    """Short enough for a QR code that scans from across a hall. It is stored, because it is shown all day."""
    return secrets.token_urlsafe(16)


class ManagedEvent(models.Model):
    event = models.OneToOneField(EventRow, models.CASCADE, primary_key=True, related_name="day")
    novices_apart = models.BooleanField(default=False)
    schools_apart = models.BooleanField(default=False)
    """Whether schoolmates are kept apart as firmly as those who have met, instead of where it costs little."""
    announcement = models.CharField(max_length=300, blank=True)
    full_names = models.BooleanField(default=False)
    """Whether the pages behind the keys show full names instead of public ones."""
    signing_up = models.BooleanField(default=False)
    sign_up_asks = models.JSONField(default=list, blank=True)
    """The `sign_ups.Question`s that the form has, besides the name, the strength and the school."""
    address = models.CharField(max_length=45, blank=True)
    """The server's own on the hall's network, if an organiser has let phones in there. A restart does so again."""
    hall_key = models.CharField(max_length=40, unique=True, default=new_key)
    """Opens the wall screen and the families' page."""
    volunteer_key = models.CharField(max_length=40, unique=True, default=new_key)
    sign_up_key = models.CharField(max_length=40, unique=True, default=new_key)

    @property
    def closed(self) -> bool:
        return self.event.closed


class RoundRow(models.Model):
    class Status(models.TextChoices):
        PLANNED = "planned"
        DRAFT = "draft"
        RELEASED = "released"

    day = models.ForeignKey(ManagedEvent, models.CASCADE, related_name="rounds")
    number = models.PositiveIntegerField()
    date = models.DateField(null=True, blank=True)
    """Until the release, only if an organiser has planned it."""
    status = models.CharField(max_length=10, choices=Status, default=Status.PLANNED)
    notes = models.JSONField(default=list)
    version = models.CharField(max_length=40, default=new_key)
    """New with each change, so that nobody changes or releases a draft that they have not seen."""
    basis = models.CharField(max_length=64)
    """The digest of what it was paired from."""
    due = models.JSONField(null=True, blank=True)
    """Who meets whom on that basis with no table set by hand, once it is known. A Dutch draft is judged by it."""
    last_entry = models.BigIntegerField(null=True)
    """The id of the latest entry at its release. Later ones are latecomers."""

    class Meta:
        db_table = "day_round"
        constraints = (models.UniqueConstraint(fields=("day", "number"), name="one_round"),)


class PairingRow(models.Model):
    """Two competitors, or one who has the bye, as they were paired. It has no games until it is released."""

    round = models.ForeignKey(RoundRow, models.CASCADE, related_name="pairings")
    white = models.ForeignKey(EntryRow, models.CASCADE, related_name="+")
    black = models.ForeignKey(EntryRow, models.CASCADE, null=True, related_name="+")
    table = models.IntegerField(null=True)
    handicap = models.PositiveIntegerField(default=0)
    komi = models.FloatField(null=True)
    size = models.PositiveIntegerField(null=True)
    bye = models.CharField(max_length=10, blank=True)
    """The result that it is drawn with: a lone competitor's, or a forfeit against somebody who is away."""
    time_control = models.CharField(max_length=300, blank=True)
    """Where it is not the event's, as in a play-off."""
    reason = models.JSONField(null=True)
    by_hand = models.BooleanField(default=False)
    set_aside = models.BooleanField(default=False)
    """It is from before its round was unpaired, and keeps its games for a table of the draft that is the same."""


class PairedGame(models.Model):
    """One of a pairing's games: its only one, a board of a team match, or a game of a knock-out's match."""

    game = models.OneToOneField(GameRow, models.CASCADE, primary_key=True, related_name="+")
    pairing = models.ForeignKey(PairingRow, models.CASCADE, related_name="games")
    number = models.PositiveIntegerField(default=1)


class ResultReport(models.Model):
    """A result as somebody reported it."""

    game = models.ForeignKey(GameRow, models.CASCADE, related_name="+")
    key = models.CharField(max_length=40)
    """Chosen by the device, and the same when the tap is sent again."""
    device = models.CharField(max_length=40)
    result = models.CharField(max_length=10)
    taken = models.BooleanField()
    disputed = models.BooleanField()
    """It differs from the result that stands, and an organiser has yet to choose."""

    class Meta:
        constraints = (models.UniqueConstraint(fields=("game", "key"), name="one_tap"),)


class SignUp(models.Model):
    """A request to play. It is deleted once it is approved or declined."""

    day = models.ForeignKey(ManagedEvent, models.CASCADE, related_name="sign_ups")
    name = models.CharField(max_length=200)
    rank = RankField(null=True, blank=True)
    rating = models.FloatField(null=True, blank=True)
    school = models.CharField(max_length=200, blank=True)
    born = models.CharField(max_length=4, blank=True, validators=[RegexValidator(r"^[0-9]{4}$")])
    certificate = RankField(null=True, blank=True)
    egf_pin = models.CharField(max_length=40, blank=True)
    aga_id = models.CharField(max_length=40, blank=True)
    fide_id = models.CharField(max_length=40, blank=True)
    guardian_name = models.CharField(max_length=200, blank=True)
    guardian_phone = models.CharField(max_length=40, blank=True)
    guardian_email = models.CharField(max_length=254, blank=True)
    may_be_named = models.BooleanField(null=True, blank=True)
    """On public pages. None where it was not asked."""

    class Meta:
        ordering = ("id",)

    def value(self) -> Player:
        said = ("rank", "rating", "born", "certificate", "egf_pin", "aga_id", "fide_id")
        return Player(self.name, club=self.school, **{name: getattr(self, name) for name in said})


class ExplainedForfeit(models.Model):
    """An organiser has said whether the player who lost this game by forfeit is still there."""

    game = models.ForeignKey(GameRow, models.CASCADE, related_name="+")
    white = models.BooleanField()
    """Which of the two, since both may have stayed away."""

    class Meta:
        constraints = (models.UniqueConstraint(fields=("game", "white"), name="one_explanation"),)
