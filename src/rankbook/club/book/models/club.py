from datetime import date, datetime
from enum import StrEnum
from uuid import uuid4
from zoneinfo import ZoneInfo

from django.db import models
from django.utils import timezone

from rankbook.model.events import Sport
from rankbook.model.reasons import Reason

SPORTS = [(sport.value, sport.value) for sport in Sport]


class ClubKind(StrEnum):
    GO_SCHOOL = "go-school"
    CHESS_ACADEMY = "chess-academy"
    ADULT_CLUB = "adult-club"
    GAME_SERVER = "game-server"
    ASSOCIATION = "association"


class Club(models.Model):
    """The one row of the book's own settings. Locking it is what makes writers take turns."""

    name = models.CharField(max_length=200, blank=True)
    kind = models.CharField(max_length=20, blank=True, choices=[(kind.value, kind.value) for kind in ClubKind])
    """Blank until the owner has said. It decides what the pages offer, and never a result."""
    sports = models.JSONField(default=list, blank=True)
    time_zone = models.CharField(max_length=64, default="UTC")
    language = models.CharField(max_length=20, default="en")
    """Of e-mail, of published pages, and for a browser that asks for none of ours."""
    given_first = models.BooleanField(default=True)
    """Whether certificates print the given name before the family name."""
    last_game = models.BigIntegerField(default=0, editable=False)
    """The highest id that a game has had."""
    salt = models.UUIDField(default=uuid4, editable=False)
    """Keys the fingerprints of erased names."""
    stamp = models.UUIDField(default=uuid4, editable=False)
    """New with every operation, so that any process can tell whether what it has read still holds."""
    stamp_besides_results = models.UUIDField(default=uuid4, editable=False)
    """The same, but a result that is tapped in leaves it, and so do ratings that catch up."""
    stamp_besides_rounds = models.UUIDField(default=uuid4, editable=False)
    """The same again, but pairing a round or releasing it leaves it too."""

    def now(self) -> datetime:
        """On the club's own clock."""
        return timezone.now().astimezone(ZoneInfo(self.time_zone))

    def today(self) -> date:
        return self.now().date()

    @property
    def plays_go(self) -> bool:
        return Sport.GO in self.sports or not self.sports

    @property
    def has_families(self) -> bool:
        return self.kind not in (ClubKind.ADULT_CLUB, ClubKind.GAME_SERVER, ClubKind.ASSOCIATION)

    @property
    def only_sport(self) -> str:
        return self.sports[0] if len(self.sports) == 1 else ""


class Import(models.Model):
    """The players, events, entries and games that it added point at it."""

    files = models.JSONField(default=list)
    time = models.DateTimeField(default=timezone.now)
    players_added = models.IntegerField(default=0)
    games_added = models.IntegerField(default=0)
    undone = models.BooleanField(default=False)


class AuditEntry(models.Model):
    """Who changed what. It names everything by id, so it outlives them, and holds no name that erasure would miss."""

    time = models.DateTimeField(default=timezone.now)
    actor = models.CharField(max_length=200)
    user = models.BigIntegerField(null=True)
    action = models.CharField(max_length=100)
    figures = models.JSONField(default=dict)
    why = models.TextField(blank=True)
    before = models.JSONField(default=dict)
    after = models.JSONField(default=dict)
    undone = models.BooleanField(default=False)

    player = models.BigIntegerField(null=True, db_index=True)
    opponent = models.BigIntegerField(null=True, db_index=True)
    subject = models.BigIntegerField(null=True, db_index=True)
    """The id of the game, event, list, adjustment or import that `action` speaks of."""
    source = models.ForeignKey(Import, models.PROTECT, null=True, related_name="+")
    """The import that this change was a part of."""

    @property
    def what(self) -> Reason:
        """With players as ids. `audit.described` names them."""
        return Reason.from_json({"key": self.action, "figures": self.figures})
