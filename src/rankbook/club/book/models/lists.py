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
