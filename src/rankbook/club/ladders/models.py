"""Ladders, their logs and challenges, and the cache of where everybody stands. Write only through operations."""

from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

from django.db import models

from rankbook.club.book.models import GameRow, PlayerRow, RatingList
from rankbook.club.book.models.club import SPORTS
from rankbook.model.players import PlayerId
from rankbook.rulebooks import parse_rulebook
from rankbook.rules.ladder.settings import LadderSettings

RULES = "rules"
WARNING = "warning"
"""These two are the verbs that a club's log has besides the engine's."""


@lru_cache(maxsize=64)
def settings_of(text: str) -> LadderSettings:
    return parse_rulebook(text, "ladder").settings_as(LadderSettings)


def _player(**options: Any) -> Any:
    return models.ForeignKey(PlayerRow, models.PROTECT, related_name="+", **options)


class LadderRow(models.Model):
    slug = models.SlugField(max_length=60, unique=True)
    name = models.CharField(max_length=200)
    sport = models.CharField(max_length=10, choices=SPORTS)
    rules = models.TextField(editable=False)
    """The full text of the rulebook in force. The log has the earlier ones."""
    rating_list = models.ForeignKey(RatingList, models.SET_NULL, null=True, editable=False, related_name="ladders")
    """The Glicko-2 list that it consults, if its rules ask for ratings."""

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return self.name

    @property
    def settings(self) -> LadderSettings:
        return settings_of(self.rules)


class Outcome(models.TextChoices):
    WIN = "win"
    DRAW = "draw"
    FORFEIT = "forfeit"
    CANCELLED = "cancelled"


class Answer(models.TextChoices):
    """What a player says of a game."""

    CHALLENGER_WON = "challenger"
    DEFENDER_WON = "defender"
    DRAW = "draw"
    NOT_PLAYED = "not-played"
    """Only as a reply."""
    OTHER = "other"
    """A reply that 0.1.0 took, which kept only that it differed."""


class ChallengeRow(models.Model):
    """One game, from the challenge to its end."""

    ladder = models.ForeignKey(LadderRow, models.CASCADE, db_index=False, related_name="challenges")
    challenger = _player(db_index=False)
    defender = _player(db_index=False)
    challenger_id: PlayerId
    defender_id: PlayerId
    issued = models.DateTimeField()
    clock_started = models.DateTimeField()
    """The deadline counts from it. It is `issued`, plus the time for which reports that were taken back stood."""
    challenger_is_white = models.BooleanField()
    terms = models.JSONField()
    """The rulebook's `game` table, as the players were given it."""
    standard = models.BooleanField(default=False)
    """A player has left the ladder, so the game moves nobody and costs gamepoints."""

    reporter = _player(null=True, db_index=False)
    reporter_id: PlayerId | None
    report = models.CharField(max_length=10, blank=True, choices=Answer)
    reply = models.CharField(max_length=10, blank=True, choices=Answer)
    """The other player's answer, where it differs."""
    clock_stopped = models.DateTimeField(null=True)
    """When a result was first reported."""
    reported = models.DateTimeField(null=True)
    """Since when the report, as it now reads, has waited for an answer."""

    winner = _player(null=True, db_index=False)
    winner_id: PlayerId | None
    ended = models.DateTimeField(null=True)
    outcome = models.CharField(max_length=10, blank=True, choices=Outcome)
    game = models.OneToOneField(GameRow, models.PROTECT, null=True, related_name="+")

    class Meta:
        indexes = (
            models.Index(fields=["challenger", "ended"], name="challenges_issued"),
            models.Index(fields=["defender", "ended"], name="challenges_received"),
            models.Index(fields=["ladder", "issued"], condition=models.Q(ended=None), name="unfinished_challenges"),
        )

    @property
    def players(self) -> tuple[PlayerId, PlayerId]:
        return self.challenger_id, self.defender_id

    @property
    def white_id(self) -> PlayerId:
        return self.challenger_id if self.challenger_is_white else self.defender_id

    @property
    def black_id(self) -> PlayerId:
        return self.other(self.white_id)

    def other(self, player: PlayerId) -> PlayerId:
        return self.defender_id if player == self.challenger_id else self.challenger_id

    def answer_for(self, winner: PlayerId | None) -> Answer:
        """That this player won, or for None that it was drawn."""
        return {self.challenger_id: Answer.CHALLENGER_WON, self.defender_id: Answer.DEFENDER_WON}.get(
            winner or 0, Answer.DRAW
        )

    def winner_by(self, answer: str) -> PlayerId | None:
        winners: dict[str, PlayerId] = {
            Answer.CHALLENGER_WON: self.challenger_id,
            Answer.DEFENDER_WON: self.defender_id,
        }
        return winners.get(answer)

    @property
    def disputed(self) -> bool:
        return bool(self.reply)

    @property
    def gamepoints(self) -> bool:
        """Whether the game costs them."""
        return bool(self.standard or self.terms["gamepoints"])

    @property
    def deadline(self) -> datetime | None:
        """When the defender forfeits, unless a result has been reported."""
        days = self.ladder.settings.results.deadline_days
        runs = days and not (self.ended or self.standard or self.reporter_id)
        return self.clock_started + timedelta(days) if runs else None

    @property
    def counts_from(self) -> datetime | None:
        """When the report counts as confirmed, unless it has been answered."""
        days = self.ladder.settings.results.confirm_days
        return self.reported + timedelta(days) if days and self.reported and not (self.ended or self.reply) else None


class Holiday(models.Model):
    """The player's flag is set. Each ladder logs that too, and one that opens later takes it from here."""

    player = models.OneToOneField(PlayerRow, models.CASCADE, related_name="+")


class Fact(models.Model):
    """One line of a ladder's log: something that was admitted. Their order is that of their ids."""

    ladder = models.ForeignKey(LadderRow, models.CASCADE, related_name="facts")
    time = models.DateTimeField()
    verb = models.CharField(max_length=12)
    player = _player(null=True, db_index=False)
    opponent = _player(null=True)
    player_id: PlayerId | None
    opponent_id: PlayerId | None
    value = models.FloatField(null=True)
    details = models.JSONField(null=True)
    """What was consulted or decided: a joiner's games and confidence, a rulebook's text, that time ran out."""
    challenge = models.ForeignKey(ChallengeRow, models.CASCADE, null=True, related_name="facts")
    notable = models.BooleanField(default=False)
    """The ladder's history shows it."""

    class Meta:
        indexes = (
            models.Index(fields=["player", "ladder", "time"], name="facts_of_player"),
            models.Index(fields=["ladder", "id"], condition=models.Q(notable=True), name="ladder_history"),
        )


class LadderCache(models.Model):
    ladder = models.OneToOneField(LadderRow, models.CASCADE, primary_key=True, related_name="+")
    version = models.CharField(max_length=40)
    """Of the Rankbook that wrote it. Any other replays the log."""
    time = models.DateTimeField()
    """The latest of any fact."""
    order = models.BinaryField()
    """Players' ids from the top, packed: a climb rewrites one value, however many it passes."""
    ratings = models.BinaryField()
    """The members' ratings, sorted and packed."""

    class Meta:
        db_table = "cache_ladder"


class MemberRow(models.Model):
    cache = models.ForeignKey(LadderCache, models.CASCADE, db_index=False, related_name="members")
    player = models.ForeignKey(PlayerRow, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="+")
    rating = models.FloatField(null=True)
    subscriber = models.BooleanField()
    on_holiday = models.BooleanField()
    on_ladder = models.BooleanField()
    last_online = models.DateTimeField(null=True)

    class Meta:
        db_table = "cache_ladder_member"
        constraints = (models.UniqueConstraint(fields=["player", "cache"], name="one_member"),)
        indexes = (models.Index(fields=["cache", "last_online"], name="last_online"),)


class MoveRow(models.Model):
    """The engine's `Move` for one fact."""

    fact = models.OneToOneField(Fact, models.DO_NOTHING, db_constraint=False, primary_key=True, related_name="move")
    cache = models.ForeignKey(LadderCache, models.CASCADE, db_index=False, related_name="moves")
    player = models.BigIntegerField()
    before = models.IntegerField(null=True)
    after = models.IntegerField(null=True)
    swapped = models.BigIntegerField(null=True)

    class Meta:
        db_table = "cache_ladder_move"
        indexes = (models.Index(fields=["cache", "fact"], name="moves_in_order"),)
