"""The numbers of a ladder's rulebook."""

from dataclasses import dataclass
from typing import Annotated, Literal

from rankbook.model.reasons import Reason
from rankbook.rules.system import NOT_NEGATIVE, POSITIVE, BadSetting, Bounds

Days = Annotated[float, Bounds(least=0, most=36_500)]
Percent = Annotated[float, Bounds(least=0, most=100)]


@dataclass(frozen=True)
class Joining:
    games: Annotated[int, NOT_NEGATIVE]
    confidence: Percent
    blank_is_met: bool
    full_deviation: Annotated[float, POSITIVE]

    def confidence_of(self, deviation: float) -> float:
        """Per cent, from the deviation of a Glicko-2 rating."""
        return max(0, 100 * (1 - deviation / self.full_deviation))


@dataclass(frozen=True)
class Leaving:
    absent_days: Days
    """0 removes nobody."""
    online: tuple[Literal["join", "challenge", "seen", "holiday", "back", "win", "draw", "withdraw"], ...]
    games_after_removal: Literal["standard", "void"]
    flags_outlast: bool
    warning_days: Days = 3
    """Before the removal."""


@dataclass(frozen=True)
class Reach:
    places: Annotated[int, NOT_NEGATIVE]
    percent: Percent
    rounding: Literal["nearest", "down", "up"]
    by_rating: bool
    rating_offset: int
    equal_ratings: Literal["best", "worst"]


@dataclass(frozen=True)
class Incoming:
    from_position: Annotated[int, POSITIVE]
    most: Annotated[int, POSITIVE]


@dataclass(frozen=True)
class Limits:
    outgoing: Annotated[int, POSITIVE]
    incoming: tuple[Incoming, ...]
    one_challenge_per: Literal["pair", "challenger"]
    rematch_days: Days
    standard_games_delay_rematch: bool
    holiday_protects: bool = False

    def __post_init__(self) -> None:
        if all(band.from_position != 1 for band in self.incoming):
            raise BadSetting("incoming", Reason("ladder.no_top_band"))

    def most_incoming(self, position: int) -> int:
        return max(
            (band for band in self.incoming if band.from_position <= position), key=lambda b: b.from_position
        ).most


@dataclass(frozen=True)
class Results:
    win: Literal["leapfrog", "swap"]
    draw: Literal["nothing", "close_up", "leapfrog"]
    positions_at: Literal["end", "challenge"]
    deadline_days: Days = 0
    """After so long without a result the defender forfeits. 0 for never."""
    confirm_days: Days = 7
    """In a club, a report that gets no answer for so long counts as confirmed. 0 for never."""


@dataclass(frozen=True)
class GameTerms:
    """Handed to the players or the server; Rankbook hosts no games."""

    size: Annotated[int, NOT_NEGATIVE]
    rules: str
    handicap: Annotated[int, NOT_NEGATIVE]
    colours: Literal["nigiri", "challenger_white", "challenger_black"]
    rated: bool
    gamepoints: bool
    initial_days: Days
    increment_days: Days
    most_days: Days
    weekend_pause: bool


@dataclass(frozen=True)
class LadderSettings:
    joining: Joining
    leaving: Leaving
    reach: Reach
    limits: Limits
    results: Results
    game: GameTerms

    @property
    def consults_ratings(self) -> bool:
        return bool(self.joining.games or self.joining.confidence or self.reach.by_rating)
