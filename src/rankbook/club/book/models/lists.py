"""Rating lists, and what is derived for them. No backup holds a table that is derived."""

from datetime import date
from functools import lru_cache

from django.db import models
from django.utils.translation import get_language, to_locale

from rankbook.club.book.fields import RankField
from rankbook.club.book.models.club import SPORTS
from rankbook.club.book.models.players import FigureRow, PlayerRow
from rankbook.club.book.terms import list_title
from rankbook.rulebooks import Rulebook, parse_rulebook
from rankbook.wording import say

_parse = lru_cache(maxsize=64)(parse_rulebook)


class RatingList(models.Model):
    """A blank filter takes every game."""

    slug = models.SlugField(max_length=60, unique=True)
    """Its name in addresses."""
    name = models.CharField(max_length=200)
    sport = models.CharField(max_length=10, blank=True, choices=SPORTS)
    section = models.CharField(max_length=100, blank=True)
    """Takes the games of players who are entered in a section of this name."""
    school_class = models.CharField(max_length=100, blank=True)
    """Takes the games between present members of this class."""
    size = models.PositiveIntegerField(null=True, blank=True)
    chosen = models.BooleanField(default=True)
    """False for the `elo` list that every book has, until the club asks for it. It comes after the others."""

    class Meta:
        ordering = ("-chosen", "id")

    def __str__(self) -> str:
        """As the reader of the page calls it. Programs and forms are given `name`."""
        title = list_title(self.name)
        return title if isinstance(title, str) else say(title, to_locale(get_language() or "en"))


class Edition(models.Model):
    """A rulebook's full text, in force from a day until the next edition's."""

    rating_list = models.ForeignKey(RatingList, models.CASCADE, null=True, related_name="editions")
    """None for the club's certificate rules."""
    start = models.DateField(default=date.min)
    name = models.TextField()
    text = models.TextField()

    class Meta:
        ordering = ("start",)

    @property
    def rulebook(self) -> Rulebook:
        return _parse(self.text, self.name)


class AdjustmentRow(models.Model):
    rating_list = models.ForeignKey(RatingList, models.CASCADE, related_name="adjustments", editable=False)
    player = models.ForeignKey(PlayerRow, models.PROTECT, related_name="adjustments", editable=False)
    date = models.DateField()
    rating = models.FloatField(null=True, blank=True)
    rank = RankField(null=True, blank=True)
    why = models.CharField(max_length=500)
    position = models.CharField(max_length=40, editable=False)
    figure = models.ForeignKey(FigureRow, models.CASCADE, null=True, editable=False, related_name="adjustments")
    """The raise or the certificate that it carries onto this list."""


# What is derived from the facts. No backup holds a table whose name starts with `cache_`.


class Cache(models.Model):
    """How far one list has been replayed."""

    rating_list = models.OneToOneField(RatingList, models.CASCADE, primary_key=True, related_name="cache")
    version = models.CharField(max_length=40)
    """Of the Rankbook that wrote it. Any other starts afresh."""
    generation = models.IntegerField(default=0)
    """Of the lines that are shown."""
    position = models.CharField(max_length=40, default="")
    """Of the last fact that they include."""
    period = models.TextField(default="null")
    checkpoint = models.BigIntegerField(null=True)
    """The latest, which new history joins."""
    games_to_checkpoint = models.IntegerField(default=0)
    rough = models.BooleanField(default=False)
    """A fit has taken games live since it was last made."""

    claims = models.IntegerField(default=0)
    building = models.IntegerField(null=True)
    """The generation that some process is building, which is the number of its claim."""
    claimed_until = models.DateTimeField(null=True)

    class Meta:
        db_table = "cache_list"


class PendingReplay(models.Model):
    """Work that is owed: a fact at this position has changed or, at `END`, this player's line has.

    Elsewhere a player says that the fact is a game of theirs, and `NOBODY` that it is one of many games.
    """

    cache = models.ForeignKey(Cache, models.CASCADE, related_name="marks")
    position = models.CharField(max_length=40)
    player = models.BigIntegerField(null=True)
    news = models.BooleanField(default=False)
    """It came with a new result, whose players have such marks."""

    class Meta:
        db_table = "cache_mark"


class Checkpoint(models.Model):
    """An engine's whole memory after the fact at a position."""

    cache = models.ForeignKey(Cache, models.CASCADE, related_name="checkpoints")
    generation = models.IntegerField()
    shown = models.BooleanField(default=False)
    position = models.CharField(max_length=40)
    state = models.TextField()

    class Meta:
        db_table = "cache_checkpoint"
        indexes = (models.Index(fields=["cache", "shown", "position"], name="shown_checkpoints"),)


class History(models.Model):
    """Some of one player's changes between a checkpoint and the next."""

    checkpoint = models.ForeignKey(Checkpoint, models.CASCADE, db_index=False, related_name="+")
    player = models.BigIntegerField()
    changes = models.BinaryField()

    class Meta:
        db_table = "cache_history"
        indexes = (models.Index(fields=["checkpoint", "player"], name="history_of_player"),)


class StoredLine(models.Model):
    """One player's line on a list."""

    cache = models.ForeignKey(Cache, models.CASCADE, db_index=False, related_name="+")
    generation = models.IntegerField()
    player = models.ForeignKey("PlayerRow", models.DO_NOTHING, db_constraint=False, db_index=False, related_name="+")
    state = models.TextField(null=True)
    """What the engine remembers. None until it has met the player."""
    listing = models.TextField()
    """As it would be if the open period ended now."""
    pending = models.BinaryField(null=True)
    """The changes that its ending would bring. None for a player who has no part in it."""
    rating = models.FloatField(null=True)
    active_until = models.DateField(null=True)
    """The last day on the live list. None for one who is not on it on any day."""

    class Meta:
        db_table = "cache_line"
        constraints = (models.UniqueConstraint(fields=["cache", "generation", "player"], name="one_line"),)
        indexes = (
            models.Index(fields=["cache", "generation"], condition=models.Q(pending__isnull=False), name="open_period"),
        )
