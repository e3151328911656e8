"""Events, their entrants, and how they are paired and scored."""

import datetime as dt
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from typing import TypeAlias

from rankbook.model.games import Game, Result
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason

Competitor: TypeAlias = int
"""Whoever is paired and placed: a player, by their id, or in a team event a team, by its number."""

MIRRORED = {
    Result.WHITE_WINS: Result.BLACK_WINS,
    Result.BLACK_WINS: Result.WHITE_WINS,
    Result.WHITE_BY_FORFEIT: Result.BLACK_BY_FORFEIT,
    Result.BLACK_BY_FORFEIT: Result.WHITE_BY_FORFEIT,
}
"""The results that change when the colours do."""
_UNDER = re.compile(r"\b(?:u|under)[ -]?([0-9]{1,2}|[0-9]{3,4})\b", re.IGNORECASE)
_RATINGS = re.compile(r"\b([0-9]{3,4}) ?[-–] ?([0-9]{2,3}9)\b")  # ending in 9, so that 2025-2026 is no range
_RANKS = re.compile(r"\b([0-9]{1,2}[kd]) ?[-–] ?([0-9]{1,2}[kd])\b", re.IGNORECASE)


class Sport(StrEnum):
    GO = "go"
    CHESS = "chess"


class System(StrEnum):
    """The registry of pairing systems: each is the module of its name in `tournament/systems`."""

    GROUPS = "groups"
    MCMAHON = "mcmahon"
    SWISS = "swiss"
    DUTCH = "dutch"
    ROUND_ROBIN = "round-robin"
    SCHEVENINGEN = "scheveningen"
    KNOCKOUT = "knockout"
    KEIZER = "keizer"
    LESSON = "lesson"


class RuleSet(StrEnum):
    """The rules of Go that an event is played under."""

    JAPANESE = "japanese"
    CHINESE = "chinese"
    KOREAN = "korean"
    AGA = "aga"
    FRENCH = "french"
    ING = "ing"


class OfficialScale(StrEnum):
    """A federation's rating."""

    FIDE = "fide"
    FIDE_RAPID = "fide_rapid"
    FIDE_BLITZ = "fide_blitz"
    CFC = "cfc"
    CFC_QUICK = "cfc_quick"
    EGD = "egd"
    AGA = "aga"


class Seeding(StrEnum):
    """Whom the first of eight equals meets."""

    FOLD = "fold"
    """The eighth."""
    SLIP = "slip"
    """The fifth."""
    RANDOM = "random"
    """One of the lower half, by a repeatable draw."""


class Floater(StrEnum):
    """The part of a score group from which a player is drawn up or down."""

    TOP = "top"
    MIDDLE = "middle"
    BOTTOM = "bottom"


@dataclass(frozen=True, slots=True)
class Entry:
    """A player as entered in one event."""

    number: int | None = None
    """The start number."""
    rank: Rank | None = None
    rating: float | None = None
    club: str = ""
    section: str = ""
    correction: int = 0
    """Added to the McMahon start score."""
    absent: frozenset[int] = frozenset()
    """Rounds that the player is marked absent for. An `absent` or `half-bye` row among the games says so too."""
    confirmed: bool = True
    grade: Rank | None = None
    """The rank that the player declared, where it is not the one used for pairing."""


@dataclass(frozen=True, slots=True)
class Section:
    """A part of an event that is paired and placed on its own. Limits of rank and rating include their ends."""

    name: str
    weakest: Rank | None = None
    strongest: Rank | None = None
    min_rating: int | None = None
    max_rating: int | None = None
    under_age: int | None = None

    @staticmethod
    def from_name(name: str) -> "Section":
        """With the limits that a name such as `U12`, `Under 1400`, `1200-1599` or `20k-11k` says."""
        section = Section(name)
        for number in map(int, _UNDER.findall(name)):
            section = replace(section, under_age=number) if number < 100 else replace(section, max_rating=number - 1)
        if ratings := _RATINGS.search(name):
            section = replace(section, min_rating=int(ratings[1]), max_rating=int(ratings[2]))
        if ranks := _RANKS.search(name):
            with suppress(ValueError):
                weakest, strongest = sorted(map(Rank.parse, ranks.groups()), key=lambda rank: rank.level)
                section = replace(section, weakest=weakest, strongest=strongest)
        return section

    @property
    def has_limits(self) -> bool:
        return self != Section(self.name)


@dataclass(frozen=True, slots=True)
class Stage:
    """A run of rounds under one system, such as the groups before a knock-out."""

    system: System
    first_round: int


@dataclass(frozen=True, slots=True)
class Round:
    number: int
    date: dt.date | None = None


@dataclass(frozen=True, slots=True)
class Pairing:
    """Two competitors who meet in a round or, with NOBODY as Black, one who has the bye."""

    white: Competitor
    black: Competitor = NOBODY
    reason: Reason | None = None
    table: int | None = None
    handicap: int = 0
    """Stones placed: 0, or 2 and more. A game without stones or komi shows in `komi`."""
    komi: float | None = None
    size: int | None = None
    result: Result = Result.UNFINISHED
    """A drawn bye has `bye`, or `absent` where it earns nothing, as a round robin's rest does. A game that
    somebody is absent from can be drawn as a forfeit."""
    games: tuple[Game, ...] = ()
    """The boards of a team match."""
    time_control: str = ""
    """Where it is not the event's, as in a play-off."""

    @property
    def sides(self) -> tuple[Competitor, Competitor]:
        return self.white, self.black

    @property
    def is_bye(self) -> bool:
        return self.black == NOBODY

    @property
    def players(self) -> tuple[Competitor, ...]:
        return (self.white,) if self.is_bye else self.sides

    def reversed(self) -> "Pairing":
        return replace(self, white=self.black, black=self.white, result=MIRRORED.get(self.result, self.result))


@dataclass(frozen=True, slots=True)
class Scoring:
    """What each outcome is worth. The McMahon bye and absence count towards MMS, the others towards wins."""

    win: float = 1
    draw: float = 0.5
    loss: float = 0
    bye: float = 1
    absence: float = 0
    mcmahon_bye: float = 1
    mcmahon_absence: float = 0.5
    round_down: bool = True
    """Go: the sum of the points from byes and absences is rounded down."""
    round_whole_score: bool = False
    """Pairgoth's way: the whole score is rounded down, and every missed round is an absence."""
    bar: Rank | None = None
    floor: Rank | None = None
    zero: Rank = field(default_factory=lambda: Rank.parse("30k"))
    categories: tuple[Rank, ...] = ()
    """The weakest rank of each rank category but the last, strongest first."""
    unfinished: float = 0
    """What an adjourned game counts as for each player, until it has a result."""


@dataclass(frozen=True, slots=True)
class HandicapRule:
    """Stones = the gap in ranks (or whole scores), each capped at `none_above`, less `reduction`, up to `ceiling`."""

    ceiling: int = 0
    reduction: int = 0
    none_above: Rank | None = None
    by_score: bool = False


@dataclass(frozen=True, slots=True)
class Apart:
    """Players who must not meet one another from one round to another."""

    players: frozenset[PlayerId]
    first_round: int = 1
    last_round: int | None = None


@dataclass(frozen=True, slots=True)
class Acceleration:
    """Points that players have for the pairing alone, from one round to another."""

    players: frozenset[PlayerId]
    points: float
    first_round: int
    last_round: int


@dataclass(frozen=True, slots=True)
class Team:
    name: str
    players: tuple[PlayerId, ...] = ()
    """The squad, from board 1 down to the last reserve."""
    lineups: dict[int, tuple[PlayerId, ...]] = field(default_factory=dict)
    """By round, where one is stated: who sits at each board, or NOBODY. The games show the others."""


@dataclass(frozen=True, slots=True)
class Match:
    """What a team event says of a match that its games cannot show. With NOBODY as the second team, a round off."""

    round: int
    first: Competitor
    second: Competitor = NOBODY
    awarded: Result | None = None
    """A forfeit, with the first team as White, or the kind of round off."""
    requested: bool = False


@dataclass(frozen=True, slots=True)
class TeamRules:
    boards: int = 0
    """0 for as many as the fullest match has had."""
    system: System | None = None
    """Where the teams are not paired as the event's players are scored."""
    colours: str = "WB"
    """The first team's, from board 1 on, repeated as needed."""
    win: float = 2
    draw: float = 1
    loss: float = 0
    needs_majority: bool = False
    """OpenGotha's way: a team wins with over half of the boards, and draws with half, whatever the other has."""
    by_game_points: bool = False
    bye_match_points: float | None = None
    """None for a drawn match."""
    bye_game_points: float = 0
    rounds_off_are_byes: bool = False
    """For a file that does not show its byes."""
    tiebreaks: tuple[str, ...] = ()
    colour_preferences: str = "A"
    """In FIDE's team Swiss: type `A`, type `B`, or none."""
    apart: tuple[Apart, ...] = ()
    acceleration: tuple[Acceleration, ...] = ()
    """Like `apart`, it names teams."""

    def first_is_white(self, board: int) -> bool:
        return not self.colours or self.colours[(board - 1) % len(self.colours)] == "W"


@dataclass(frozen=True, slots=True)
class KnockoutRules:
    games: int = 1
    """In a match."""
    playoffs: tuple[str, ...] = ()
    """The time control of each pair of games that a level match goes on to."""
    armageddon: str = ""
    """The time control of the one game that then decides, in chess."""
    third_place: bool = False
    plate: bool = False
    groups: int = 0
    qualifiers: int = 2
    """From each group."""


@dataclass(frozen=True, slots=True)
class KeizerRules:
    """The credits for a round without a game are shares of the player's own value."""

    top_value: int | None = None
    """Of first place. By default one and a half times the number of the other players."""
    bye: float = 0.5
    duty: float = 0.7
    absent: float = 0.35
    most_absences: int | None = None
    """How many earn their credit."""
    rematch_after: int = 4
    """The rounds that must lie between two games of the same two players."""


@dataclass(frozen=True, slots=True)
class Setup:
    """How an event is paired and placed."""

    system: System | None = None
    rounds: int | None = None
    """As planned, which can be more than were played."""
    tiebreaks: tuple[str, ...] = ()
    """Go: every placement criterion, the score among them (`CAT`, `MMS`, `SOSM`). Chess: those after the points."""
    scoring: Scoring = Scoring()
    handicap: HandicapRule = HandicapRule()
    cycles: int = 1
    """2 for a double round robin."""
    early_seeding: Seeding = Seeding.SLIP
    late_seeding: Seeding = Seeding.SLIP
    last_early_round: int = 2
    draw_down: Floater = Floater.MIDDLE
    draw_up: Floater = Floater.MIDDLE
    keep_categories: bool = False
    club_gap: int | None = None
    """The score gap that is preferred to a game between clubmates. By default 3 in a McMahon, otherwise 0."""
    country_gap: int = 0
    novice_size: int | None = None
    """Rank groups: the board for a game between two novices, where it is not the event's."""
    top_seed_white: bool = True
    fide_rated: bool = False
    """The Dutch pairing is then FIDE's to the letter: siblings and schoolmates are not kept apart."""
    apart: tuple[Apart, ...] = ()
    acceleration: tuple[Acceleration, ...] = ()
    baku: bool = False
    """The record book then works `acceleration` out for each round that it pairs."""
    rule_set: RuleSet | None = None
    seeded_by: OfficialScale | None = None
    """The ratings that the entries have, where they are not the club's own."""
    teams: TeamRules | None = None
    knockout: KnockoutRules | None = None
    keizer: KeizerRules | None = None


@dataclass(frozen=True, slots=True)
class Event:
    name: str
    sport: Sport | None = None
    start: dt.date | None = None
    end: dt.date | None = None
    place: str = ""
    country: str = ""
    director: str = ""
    size: int | None = None
    komi: float | None = None
    """In an even game."""
    time_control: str = ""
    rating_class: str = ""
    """The EGF's tournament class, A to D."""
    setup: Setup = Setup()
    entries: dict[PlayerId, Entry] = field(default_factory=dict)
    """In the order of the file's own list. Empty where it has none: the entrants are then those in the games."""
    sections: tuple[Section, ...] = ()
    """An entry names its own. One that is not listed here has the limits that its name says."""
    rounds: tuple[Round, ...] = ()
    """Those that have a day of their own."""
    teams: tuple[Team, ...] = ()
    """Numbered from 1."""
    matches: tuple[Match, ...] = ()

    @property
    def is_lesson(self) -> bool:
        """A lesson gives no norm and no certificate."""
        return self.setup.system is System.LESSON

    def day_of(self, round: int) -> dt.date | None:
        return next((it.date for it in self.rounds if it.number == round), None)

    def teams_of_players(self, round: int) -> dict[PlayerId, str]:
        """The name of each one's team in a round."""
        squads = {player: team.name for team in self.teams for player in team.players}
        return squads | {player: team.name for team in self.teams for player in team.lineups.get(round, ())}

    def renumbered(self, players: Mapping[PlayerId, PlayerId]) -> "Event":
        """With every player under their new number."""

        def these(numbers: frozenset[PlayerId]) -> frozenset[PlayerId]:
            return frozenset(players[number] for number in numbers)

        def seats(numbers: tuple[PlayerId, ...]) -> tuple[PlayerId, ...]:
            return tuple(NOBODY if number == NOBODY else players[number] for number in numbers)

        setup = replace(
            self.setup,
            apart=tuple(replace(one, players=these(one.players)) for one in self.setup.apart),
            acceleration=tuple(replace(one, players=these(one.players)) for one in self.setup.acceleration),
        )
        teams = tuple(
            Team(team.name, seats(team.players), {round: seats(lineup) for round, lineup in team.lineups.items()})
            for team in self.teams
        )
        entries = {players[number]: entry for number, entry in self.entries.items()}
        return replace(self, setup=setup, entries=entries, teams=teams)


_PARTS = ("setup", "entries", "sections", "rounds", "teams", "matches")
EVENT_DETAILS = tuple(it.name for it in fields(Event) if it.name not in _PARTS)
"""The fields of an event that are plain values."""
