from dataclasses import fields
from typing import Any

from django.core.validators import RegexValidator
from django.db import models

from rankbook.club.book.fields import RankField
from rankbook.club.book.models.club import SPORTS, Import
from rankbook.club.book.names import discreet_name, search_words
from rankbook.model.players import Player, name_key

COLUMNS = {field.name: field.name for field in fields(Player) if field.name != "section"}
COLUMNS |= {"id": "number", "club": "school"}
"""The column that holds each field of `Player`. The book keeps a section with the entry."""
CONTACT_DETAILS = frozenset(
    {"name", "number", "family_name", "given_name", "print_name", "native_name", "display_name", "aliases"}
    | {"school", "household", "country", "sex", "email", "egf_pin", "aga_id", "ffg_licence", "fide_id"}
)
"""Who a player is, as against where they start. No rating engine reads these."""


def player_value(cells: dict[str, Any]) -> Player:
    """Of some or all of a row's cells, by column."""
    values = {name: cells[column] for name, column in COLUMNS.items() if column in cells}
    values.update(aliases=tuple(cells.get("aliases", ())), titles=tuple(cells["titles"]))
    return Player(**values)


class PlayerRow(models.Model):
    name = models.CharField(max_length=200)
    number = models.CharField(max_length=100, blank=True, db_index=True)
    """The school's own: the players sheet's `id`."""
    family_name = models.CharField(max_length=200, blank=True)
    given_name = models.CharField(max_length=200, blank=True)
    print_name = models.CharField(max_length=200, blank=True)
    native_name = models.CharField(max_length=200, blank=True)
    display_name = models.CharField(max_length=200, blank=True)
    """As chosen for public pages, which use `public_name`."""
    aliases = models.JSONField(default=list, blank=True)
    school = models.CharField(max_length=200, blank=True)
    """The players sheet's `club`."""
    school_class = models.CharField(max_length=100, blank=True)
    household = models.CharField(max_length=200, blank=True)
    country = models.CharField(max_length=100, blank=True)
    sex = models.CharField(max_length=20, blank=True)
    born = models.CharField(max_length=10, blank=True, validators=[RegexValidator(r"^\d{4}(-\d\d){0,2}$")])
    email = models.CharField(max_length=254, blank=True)
    egf_pin = models.CharField(max_length=40, blank=True)
    aga_id = models.CharField(max_length=40, blank=True)
    ffg_licence = models.CharField(max_length=40, blank=True)
    fide_id = models.CharField(max_length=40, blank=True)
    fide_title = models.CharField(max_length=40, blank=True)

    sport = models.CharField(max_length=10, blank=True, choices=SPORTS)
    """The game that the starting figures below belong to. Blank for any."""
    rank = RankField(null=True, blank=True)
    rating = models.FloatField(null=True, blank=True)
    level = models.CharField(max_length=100, blank=True)
    certificate = RankField(null=True, blank=True)
    cga_rating = models.FloatField(null=True, blank=True)
    cga_games = models.IntegerField(null=True, blank=True)
    as_of = models.DateField(null=True, blank=True)
    games = models.IntegerField(null=True, blank=True)
    last_played = models.DateField(null=True, blank=True)
    peak = models.FloatField(null=True, blank=True)
    titles = models.JSONField(default=list, blank=True)
    deviation = models.FloatField(null=True, blank=True)
    volatility = models.FloatField(null=True, blank=True)
    confidence = models.FloatField(null=True, blank=True)
    subscriber = models.BooleanField(default=False)
    anchor = models.BooleanField(default=False)

    key = models.TextField(db_index=True, editable=False)
    """`name_key` of the name."""
    search = models.TextField(editable=False)
    """`search_words` of every name, the main one first, so that it also sorts."""
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, editable=False, related_name="duplicates")
    """Facts keep this row's id, and are read as the other player's."""
    erased = models.BooleanField(default=False, editable=False)
    source = models.ForeignKey(Import, models.PROTECT, null=True, editable=False, related_name="+")

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.index_names()
        super().save(*args, **kwargs)

    def index_names(self) -> None:
        names = (self.name, self.print_name, self.native_name, self.display_name, self.number, *self.aliases)
        self.key, self.search = name_key(self.name), " ".join(search_words(" ".join(names)))

    @property
    def public_name(self) -> str:
        return self.display_name or discreet_name(self.name, self.given_name, self.family_name)

    def value(self) -> Player:
        return player_value(vars(self))
