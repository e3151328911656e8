"""The Go school's year: rating events for certificates, and a club night every week."""

import math
from datetime import date, timedelta
from random import Random

from rankbook.club.book.events import LOOSE_GAMES
from rankbook.club.demo import cast
from rankbook.club.demo.season import ROUNDS, Season, saturday
from rankbook.model.events import Entry, Event, Setup, Sport, System
from rankbook.model.games import EventId, Game, Result
from rankbook.model.players import Player, PlayerId
from rankbook.model.ranks import Rank
from rankbook.rulebooks import load_rulebook
from rankbook.rules.cga.engine import Cga

_WEEKS = 44
_OPEN_EVENTS = {42: "Lantern Cup", 28: "Bamboo Cup", 14: "Crane Cup", 0: "Maple Hill Rating Tournament"}
_CLASS_EVENTS = {weeks_ago: f"Old Mill Class Day {number}" for number, weeks_ago in enumerate((38, 31, 24, 17, 10), 1)}
"""Both by how many weeks ago they were."""
_CLUB_NIGHT_GAMES = 14
_STRONGEST_ENTRY = -1


def go_season(random: Random, today: date) -> Season:
    school = _School(random, today)
    nights = school.announce(Event(LOOSE_GAMES, Sport.GO))
    for weeks_ago in range(_WEEKS, -1, -1):
        day = saturday(today, weeks_ago)
        school.grow()
        school.club_night(nights, day - timedelta(days=3), visitors=weeks_ago < 5)
        if name := _OPEN_EVENTS.get(weeks_ago):
            first = weeks_ago == max(_OPEN_EVENTS)
            school.rating_event(name, day, [p for p in school.mixers if first or p != school.stuck])
        if name := _CLASS_EVENTS.get(weeks_ago):
            school.rating_event(name, day, school.closed)
    return school


class _School(Season):
    def __init__(self, random: Random, today: date) -> None:
        super().__init__()
        self.random, self.cga = random, Cga(load_rulebook("cga").settings)
        self.strength: dict[PlayerId, float] = {}
        self.growth: dict[PlayerId, float] = {}
        everybody = ", ".join(cast.GO_CLASSES.values()).split(", ")
        for (school, school_class), names in cast.GO_CLASSES.items():
            for name in names.split(", "):
                rank = Rank.at(-20 if name == cast.STUCK else random.randint(*cast.GO_LEVELS[school_class]))
                player = Player(
                    name,
                    club=school,
                    household=cast.household(name, everybody),
                    born=str(today.year - 14 - rank.level // 4),
                    rank=rank,
                    certificate=rank if rank.level > -21 else None,
                    anchor=rank.level > -8,
                )
                number = self.enrol(player, school_class)
                self.strength[number] = rank.level
                grows = school_class != cast.CLOSED_CLASS and not player.anchor
                self.growth[number] = (0.6 + 0.4 * random.random()) * -rank.level / 70 if grows else 0
                if name == cast.STUCK:
                    self.stuck, self.growth[number] = number, 0.3
        self.held = {number: player.certificate for number, player in self.record.players.items()}
        self.closed = [number for number, name in self.classes.items() if name == cast.CLOSED_CLASS]
        self.mixers = [number for number in self.classes if number not in self.closed]

    def grow(self) -> None:
        for player, growth in self.growth.items():
            self.strength[player] += growth

    def rank(self, player: PlayerId) -> Rank:
        ranks = filter(None, (self.held[player], self.record.players[player].rank))
        return Rank.at(min(max(rank.level for rank in ranks), _STRONGEST_ENTRY))

    def decide(self, game: Game) -> Result:
        lead = self.strength[game.white] - self.strength[game.black] - (game.handicap or 0)
        return Result.WHITE_WINS if self.random.random() < 1 / (1 + math.exp(-0.45 * lead)) else Result.BLACK_WINS

    def rating_event(self, name: str, day: date, players: list[PlayerId]) -> None:
        entries = {p: Entry(rank=self.rank(p), club=self.record.players[p].club) for p in players}
        setup = Setup(System.GROUPS, ROUNDS)
        event = Event(name, Sport.GO, day, day, "Maple Hill Hall", size=19, komi=7.5, setup=setup, entries=entries)
        verdicts = self.cga.judge(self.record, *self.hold(event, self.decide), self.held).verdicts
        self.held |= {verdict.player: verdict.certificate for verdict in verdicts if verdict.certificate}

    def club_night(self, event: EventId, day: date, *, visitors: bool) -> None:
        """Neighbours in strength play, at the handicap of their certificates."""
        came = {self.stuck, *self.random.sample(self.mixers, 2 * _CLUB_NIGHT_GAMES), *(self.closed if visitors else ())}
        lined_up = sorted(sorted(came), key=lambda player: self.rank(player).level + 4 * self.random.random())
        for pair in zip(lined_up[::2], lined_up[1::2], strict=False):
            black, white = sorted(pair, key=lambda player: self.rank(player).level)
            gap = min(self.rank(white).level - self.rank(black).level, 9)
            stones, komi = gap if gap > 1 else 0, 0.5 if gap else 6.5
            game = Game(white, black, Result.UNFINISHED, day, event=event, handicap=stones, komi=komi, size=19)
            self.record.games.append(game._replace(result=self.decide(game)))
