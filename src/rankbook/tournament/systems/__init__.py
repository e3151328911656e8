"""The pairing systems. Each member of `System` is the module of its name here, whose `SYSTEM` is a `PairingSystem`.

Nothing else asks which system an event has: it asks `system_of` what that system does.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from rankbook.model.events import Competitor, HandicapRule, Pairing, Sport, System, TeamRules
from rankbook.model.games import Game
from rankbook.model.players import PlayerId, name_key
from rankbook.model.reasons import Reason
from rankbook.tournament.bracket import BracketMatch
from rankbook.tournament.draw import Draw
from rankbook.tournament.scores import wins
from rankbook.tournament.tournament import Tournament

if TYPE_CHECKING:
    from rankbook.rules.cga.settings import CgaSettings
    from rankbook.tournament.pairing.history import EarlierRounds

Progress: TypeAlias = Callable[[float], None]
"""Is told the share of some work that is done, from 0 to 1."""


def part_of(progress: Progress | None, start: float, end: float) -> Progress | None:
    """For a step that takes the whole work from `start` to `end`."""
    return (lambda share: progress(start + share * (end - start))) if progress else None


class Setting(Enum):
    """What an organiser can choose in some systems, and not in others."""

    ROUNDS = auto()
    CYCLES = auto()
    BAR = auto()
    """With the floor, and corrections to starting scores."""
    HANDICAP = auto()
    """With the komi."""
    BYE = auto()
    APART = auto()
    SEEDING = auto()
    CLUB_GAP = auto()
    NOVICES = auto()
    """With the rest of the rank groups' rulebook."""
    FIDE_RATED = auto()
    ACCELERATION = auto()
    TEAMS = auto()
    BRACKET = auto()
    """`KnockoutRules`."""
    KEIZER = auto()


class Placed(NamedTuple):
    """A competitor's line in the standings of a system that has its own way of placing."""

    player: Competitor
    place: int
    shared: bool
    score: float
    reason: Reason


@dataclass(frozen=True)
class Field:
    """One section, to be paired for one round."""

    tournament: Tournament
    history: "EarlierRounds"
    section: str
    players: Sequence[Competitor]
    """Those who are present, with those in `fixed`."""
    fixed: Sequence[Pairing]
    rules: "CgaSettings | None"
    acquainted: Mapping[frozenset[Competitor], int]
    progress: Progress | None = None
    """For a system that can take long."""

    @property
    def round(self) -> int:
        return self.history.round

    @property
    def free(self) -> list[Competitor]:
        seated = {player for pairing in self.fixed for player in pairing.players}
        return [player for player in self.players if player not in seated]


class PairingSystem(ABC):
    settings: frozenset[Setting]

    in_rank_groups = False
    """Players are paired, placed and given handicaps by a rulebook's rank groups."""
    starts_by_rank = False
    """The score is McMahon's, with a head start."""
    all_play_all = False
    by_weight = False
    """The pairing is the best of many, so it can be forced into a rematch."""
    prescribed = False
    """The rules give one right pairing, and any other departs from them."""
    seats_everybody = True
    """In every round, whoever is present has a game or a bye."""
    waits_for_results = True
    """A round is paired only when the earlier ones are over."""
    scales_handicap = False
    """Whether a stone stands for several ranks on a small board."""
    usual_handicap = HandicapRule()
    """For a new event."""
    forfeit_is_a_meeting = True
    fallback: System | None = None
    """What can pair a round that this system refuses with the reason `no_pairing`."""
    no_pairing = ""
    own_score: Reason | None = None
    """What the score means, in a system that has `places` instead of tie-breaks."""

    def takes(self, setting: Setting) -> bool:
        return setting in self.settings

    @abstractmethod
    def pair(self, field: Field) -> Draw:
        """Tables are numbered, and Go's handicaps set, by the caller."""

    def check(self, tournament: Tournament, players: Sequence[Competitor]) -> list[Reason]:
        """Refuses a field that the system cannot pair, and gives notes on one that it can."""
        return []

    def score(self, tournament: Tournament, after: int | None = None) -> dict[Competitor, float]:
        """After a round, by default the last that has a pairing. After round 0 it is the starting score."""
        return wins(tournament, after)

    def places(self, tournament: Tournament, after: int) -> list[Placed]:
        """Section by section, best first. Only for a system with `own_score`."""
        raise NotImplementedError

    def bracket(self, tournament: Tournament) -> list[BracketMatch]:
        return []

    def void_games(self, tournament: Tournament) -> list[Game]:
        """The games that the results before them no longer lead to. Ask with a correction in place, to preview it."""
        return []

    def acquaintance(self, games: Iterable[Game]) -> Counter[frozenset[Competitor]]:
        """What `pair` takes as `acquainted`, from the entrants' games at other events."""
        return Counter(frozenset(game.players) for game in games)

    def rematch_wait(self, tournament: Tournament) -> int | None:
        """The rounds that must lie between two games of the same two, in a system that lets them meet again."""
        return None

    def team_rules(self, rules: TeamRules) -> TeamRules:
        """With what the system lays down."""
        return rules

    def board_order(self, team: Competitor, round: int, lineup: Sequence[PlayerId]) -> Sequence[PlayerId]:
        return lineup

    def start_order(self, tournament: Tournament) -> list[Competitor]:
        """By start number where everybody has one, and otherwise by strength."""
        if all(entry.number for entry in tournament.entries.values()):
            return list(tournament.entrants)
        start = self.score(tournament, 0)

        def strength(player: Competitor) -> tuple[float, float, float, str]:
            entry = tournament.entries[player]
            level = entry.rank.level if entry.rank and tournament.sport is Sport.GO else -99
            return -start[player], -level, -(entry.rating or 0), name_key(tournament.name(player))

        return sorted(tournament.entrants, key=strength)

    def group_rules(self, rules: "CgaSettings | None") -> "CgaSettings | None":
        """The rulebook of the rank groups, in a system that has them."""
        return None

    def round_limit(self, tournament: Tournament, rules: "CgaSettings | None" = None) -> int | None:
        """The number of rounds that the organiser, or the rulebook, has set."""
        return tournament.setup.rounds

    def planned_rounds(self, tournament: Tournament, rules: "CgaSettings | None" = None) -> int | None:
        """How many rounds the event takes, where that is known."""
        return self.round_limit(tournament, rules)

    def is_finished(self, tournament: Tournament, rules: "CgaSettings | None" = None) -> bool:
        planned = self.planned_rounds(tournament, rules)
        return bool(planned and planned <= tournament.last_round) and not tournament.missing_results()


IN_RECORD_BOOK = (
    System.GROUPS,
    System.MCMAHON,
    System.SWISS,
    System.DUTCH,
    System.ROUND_ROBIN,
    System.SCHEVENINGEN,
    System.KNOCKOUT,
    System.KEIZER,
    System.LESSON,
)
"""The systems that the pages and the HTTP API run. The others are run from files."""


def system_of(event: Tournament | System) -> PairingSystem:
    return _load(event if isinstance(event, System) else event.system)


@cache
def _load(name: System) -> PairingSystem:
    system: PairingSystem = import_module(f"{__name__}.{name.name.lower()}").SYSTEM
    return system
