"""Players, what they belong to, and what the matcher keeps."""

from collections.abc import Mapping
from dataclasses import fields
from functools import cached_property
from typing import Any, ClassVar, TypeVar
from uuid import uuid4

from django.db import models
from django.db.models.functions import Coalesce

from rankbook.club.book.fields import RankField, validate_born
from rankbook.club.book.models.club import SPORTS, Import
from rankbook.club.book.names import discreet_name, may_be_handle, search_words
from rankbook.club.book.naming import Name
from rankbook.model.players import Player, name_key

# What players belong to. Each is a row of its own, so that its name can change, or be shared with another.


class Group(models.Model):
    name = models.CharField(max_length=200)
    key = models.TextField(db_index=True, editable=False)
    """`name_key` of the name."""

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.key = name_key(self.name)
        super().save(*args, **kwargs)


class School(Group):
    pass


class SchoolClass(Group):
    name = models.CharField(max_length=100)
    school = models.ForeignKey(School, models.PROTECT, null=True, editable=False, related_name="classes")
    """None for a class of children whose school is not given."""


class Household(Group):
    """Has the family's link and its account. One without a name goes by its children's."""

    name = models.CharField(max_length=200, blank=True)


class Guardian(models.Model):
    household = models.ForeignKey(Household, models.CASCADE, editable=False, related_name="guardians")
    name = models.CharField(max_length=200, blank=True)
    phone = models.CharField(max_length=40, blank=True)
    email = models.EmailField(blank=True)
    language = models.CharField(max_length=20, blank=True)
    """Blank for the club's."""

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return self.name or self.email or self.phone


# A player, and the dated facts about them.


COLUMNS = {field.name: field.name for field in fields(Player) if field.name != "section"}
COLUMNS |= {"id": "number", "club": "school"}
"""The book's name for each field of `Player`. It keeps a section with the entry."""
GROUPS = {"school": "school_row", "school_class": "class_row", "household": "household_row"}
"""The details that name a row, and the column that points to it."""
FIGURES = (
    *("rank", "rating", "level", "certificate", "cga_rating", "cga_games", "as_of", "games", "last_played", "peak"),
    *("titles", "deviation", "volatility", "confidence", "anchor"),
)
"""The details that say where a player starts in one game. They are columns of `FigureRow`."""
ONLY_IN_GO = ("rank", "certificate", "cga_rating", "cga_games", "anchor")
CONTACT_DETAILS = frozenset(
    {"name", "number", "family_name", "given_name", "print_name", "native_name", "display_name", "aliases"}
    | {"school", "household", "country", "sex", "email", "egf_pin", "aga_id", "ffg_licence", "fide_id"}
)
"""Who a player is, as against where they start. No rating engine reads these."""


def player_value(cells: dict[str, Any]) -> Player:
    """Of some or all of a player's details."""
    values = {name: cells[column] for name, column in COLUMNS.items() if column in cells}
    values.update(aliases=tuple(cells.get("aliases", ())), titles=tuple(cells.get("titles", ())))
    return Player(**values)


def _discreet(name: Name) -> str:
    return discreet_name(name.full, *(name.parts() if name.family_first else (name.given, name.family)))


class PlayerManager(models.Manager["PlayerRow"]):
    """Reads `school`, `school_class` and `household` with the row, and lets queries use them as columns."""

    def get_queryset(self) -> models.QuerySet["PlayerRow"]:
        names = {name: Coalesce(f"{column}__name", models.Value("")) for name, column in GROUPS.items()}
        return super().get_queryset().annotate(**names)


class PlayerRow(models.Model):
    uid = models.UUIDField(default=uuid4, unique=True, editable=False)
    """Permanent, and the same in every book that the player reaches."""
    name = models.CharField(max_length=200)
    """In full, as the club writes it. The given and the family name are parts of it."""
    number = models.CharField(max_length=100, blank=True, db_index=True)
    """The school's own: the players sheet's `id`."""
    family_name = models.CharField(max_length=200, blank=True)
    given_name = models.CharField(max_length=200, blank=True)
    family_first = models.BooleanField(default=False, blank=True)
    """Whether `name` starts with the family name, where the parts are not given."""
    print_name = models.CharField(max_length=200, blank=True)
    native_name = models.CharField(max_length=200, blank=True)
    display_name = models.CharField(max_length=200, blank=True)
    """As chosen for public pages, which use `public_name`."""
    aliases = models.JSONField(default=list, blank=True)
    school_row = models.ForeignKey(School, models.PROTECT, null=True, blank=True, related_name="players")
    class_row = models.ForeignKey(SchoolClass, models.PROTECT, null=True, blank=True, related_name="players")
    household_row = models.ForeignKey(Household, models.PROTECT, null=True, blank=True, related_name="players")
    """None until a link, a guardian or a fee needs one."""
    country = models.CharField(max_length=100, blank=True)
    sex = models.CharField(max_length=20, blank=True)
    born = models.CharField(max_length=10, blank=True, validators=[validate_born])
    email = models.CharField(max_length=254, blank=True)
    egf_pin = models.CharField(max_length=40, blank=True)
    aga_id = models.CharField(max_length=40, blank=True)
    ffg_licence = models.CharField(max_length=40, blank=True)
    fide_id = models.CharField(max_length=40, blank=True)
    fide_title = models.CharField(max_length=40, blank=True)
    sport = models.CharField(max_length=10, blank=True, choices=SPORTS)
    """Their main game, or blank for both. They also play any other in which they have starting figures."""
    subscriber = models.BooleanField(default=False)
    named_by_program = models.BooleanField(default=False, editable=False)
    """A server has sent this name, so one word may be an account's name and not a child's run together."""

    key = models.TextField(db_index=True, editable=False)
    """`name_key` of the name."""
    search = models.TextField(editable=False)
    """`search_words` of every name, the main one first, so that it also sorts."""
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, editable=False, related_name="duplicates")
    """The other player has this one's facts. The row stays, so that its id and names still lead to them."""
    erased = models.BooleanField(default=False, editable=False)
    source = models.ForeignKey(Import, models.PROTECT, null=True, editable=False, related_name="+")

    objects: ClassVar[PlayerManager] = PlayerManager()

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.index_names()
        super().save(*args, **kwargs)
        self._forget_what_was_read()

    def refresh_from_db(self, *args: Any, **kwargs: Any) -> None:
        super().refresh_from_db(*args, **kwargs)
        self._forget_what_was_read()

    def _forget_what_was_read(self) -> None:
        for name in GROUPS:
            vars(self).pop(name, None)

    def index_names(self) -> None:
        names = (self.name, self.print_name, self.native_name, self.display_name, self.number, *self.aliases)
        self.key, self.search = name_key(self.name), " ".join(search_words(" ".join(names)))

    @cached_property
    def school(self) -> str:
        return str(self.school_row or "")

    @cached_property
    def school_class(self) -> str:
        return str(self.class_row or "")

    @cached_property
    def household(self) -> str:
        return str(self.household_row or "")

    @property
    def parted_name(self) -> Name:
        return Name(self.name, self.given_name, self.family_name, self.family_first)

    def printed_name(self, given_first: bool = True) -> str:
        """For a certificate."""
        return self.print_name or self.parted_name.in_order(given_first=given_first)

    @property
    def has_handle(self) -> bool:
        """A school's pupil never has, whoever sent the name."""
        return self.named_by_program and may_be_handle(self.name) and not (self.school_row_id or self.class_row_id)

    @property
    def public_name(self) -> str:
        return self.display_name or (self.name if self.has_handle else _discreet(self.parted_name))

    @property
    def verified_name(self) -> str:
        """The public name on a certificate's own page, which follows a name that was mended for printing."""
        if self.display_name or not self.print_name:
            return self.public_name
        return _discreet(self.parted_name.respelled(self.print_name))

    @cached_property
    def raises(self) -> list["FigureRow"]:
        """Newest first, for their page."""
        return list(self.figures.filter(kind=FigureKind.RAISE).order_by("-date", "-id"))

    def value(self) -> Player:
        """Who they are, without figures: `records.read_players` has both."""
        return player_value({column: getattr(self, column) for column in COLUMNS.values() if column not in FIGURES})


class FigureKind(models.TextChoices):
    START = "start"
    """Where they stood before their first game here."""
    RAISE = "raise"
    CERTIFICATE = "certificate"
    """One that somebody else issued."""


class FigureRow(models.Model):
    """What is known of a player's strength in one game, other than by results."""

    player = models.ForeignKey(PlayerRow, models.CASCADE, related_name="figures", editable=False)
    sport = models.CharField(max_length=10, blank=True, choices=SPORTS, editable=False)
    """Blank only for a start that was given without saying for which game."""
    kind = models.CharField(max_length=20, choices=FigureKind, default=FigureKind.START, editable=False)
    date = models.DateField(null=True, blank=True)
    """None for a start."""
    counts_from = models.DateField(null=True, editable=False)
    """The first day of the events that it may touch: after any that the player had played when it was recorded."""
    why = models.CharField(max_length=500, blank=True)
    issuer = models.CharField(max_length=200, blank=True)
    source = models.ForeignKey(Import, models.PROTECT, null=True, editable=False, related_name="+")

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
    anchor = models.BooleanField(default=False)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("player", "sport"), condition=models.Q(kind="start"), name="one_start"),
        )

    def cells(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in FIGURES}


StartT = TypeVar("StartT")


def start_among(starts: Mapping[str, StartT], plays: str, sport: str) -> StartT | None:
    """Which of a player's starts, by game and oldest first, holds in a game: by default in their main one."""
    wanted = sport or plays
    if wanted in starts:
        return starts[wanted]
    if not wanted:
        return next(iter(starts.values()), None)
    return starts.get("") if plays in ("", wanted) else None


class Status(models.TextChoices):
    MEMBER = "member"
    GUEST = "guest"
    LEFT = "left"


class Membership(models.Model):
    """Holds from its day until the next one's. A player with none is a member."""

    player = models.ForeignKey(PlayerRow, models.CASCADE, related_name="memberships", editable=False)
    status = models.CharField(max_length=10, choices=Status)
    start = models.DateField()


class Merge(models.Model):
    """What a duplicate handed over, so that it can be handed back."""

    duplicate = models.OneToOneField(PlayerRow, models.CASCADE, related_name="merge")
    moved = models.JSONField(default=list)
    """For each column: its model and name, the id that it had and the one that it got, and the rows' ids."""
    set_aside = models.JSONField(default=list)
    """The rows that the other player had a twin of, as Django serialises them."""


class Fingerprint(models.Model):
    """Of one of an erased player's names. It can confirm a name that is offered, and cannot be read."""

    player = models.ForeignKey(PlayerRow, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64, db_index=True)


# What the matcher keeps. Both tables hold digests, and no readable name.


class LookupKey(models.Model):
    """One way to find a player: a spelling, a part of one, or a number. Derived from the player's row."""

    key = models.BigIntegerField(db_index=True)
    player = models.BigIntegerField(db_index=True)

    class Meta:
        db_table = "cache_lookup_key"


class RememberedAnswer(models.Model):
    """A teacher said that somebody who is written in this way is this player."""

    written = models.BigIntegerField(db_index=True)
    """Of the name, school, birth year and numbers."""
    strength = models.CharField(max_length=40, blank=True)
    """The rank or rating that stood beside them."""
    context = models.BigIntegerField(null=True)
    """Of the file or sender that was asked about."""
    player = models.ForeignKey(PlayerRow, models.CASCADE, related_name="+")
    source = models.ForeignKey(Import, models.CASCADE, null=True, related_name="+")
