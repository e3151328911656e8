"""The demo's past year: the Go school's and the chess academy's events, certificates, fees and public pages."""

import math
from datetime import date, timedelta
from random import Random

from django.db.models import Q

from rankbook.club.awards import issuing
from rankbook.club.awards.models import Certificate
from rankbook.club.awards.pending import pending
from rankbook.club.awards.printing import edit_stationery
from rankbook.club.book.events import LOOSE_GAMES
from rankbook.club.book.games import correct_game
from rankbook.club.book.models import EventRow, PlayerRow, RatingList
from rankbook.club.book.operation import Actor, operation
from rankbook.club.book.players import present_players
from rankbook.club.book.records import counted_games
from rankbook.club.demo import cast
from rankbook.club.demo.cast import ROUNDS, Season, saturday
from rankbook.club.fees import accounts, payments
from rankbook.club.publishing.families import give_link, household_key
from rankbook.club.publishing.site import edit_site
from rankbook.model.events import Entry, Event, Setup, Sport, System
from rankbook.model.games import EventId, Game, Result
from rankbook.model.players import Player, PlayerId
from rankbook.model.ranks import Rank
from rankbook.rulebooks import load_rulebook
from rankbook.rules.cga.engine import Cga

# The Go school's year: rating events for certificates, and a club night every week.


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


# The chess academy's year of Swiss tournaments.


_EVENTS = {
    61: "Founders' Swiss",
    47: "Pawn Storm Open",
    37: "Knights' Cup",
    27: "Open File Classic",
    17: "Queenside Swiss",
    8: "Endgame Trophy",
    1: "Academy Championship",
}
"""By how many weeks ago they were."""
_DRAWS = 0.12


def chess_season(random: Random, today: date) -> Season:
    season = Season()
    strength: dict[PlayerId, float] = {}
    everybody = ", ".join(cast.CHESS_CLASSES.values()).split(", ")
    for level, names in cast.CHESS_CLASSES.items():
        for name in names.split(", "):
            player = Player(
                name, club="Maple Hill Chess Academy", household=cast.household(name, everybody), level=level
            )
            strength[season.enrol(player, level)] = random.randint(*cast.CHESS_LEVELS[level])

    def decide(game: Game) -> Result:
        luck = random.random() - 1 / (1 + 10 ** ((strength[game.black] - strength[game.white]) / 400))
        return Result.DRAW if abs(luck) < _DRAWS / 2 else Result.WHITE_WINS if luck < 0 else Result.BLACK_WINS

    for weeks_ago, name in _EVENTS.items():
        day, first = saturday(today, weeks_ago), weeks_ago == max(_EVENTS)
        able = [number for number, player in season.record.players.items() if first or player.name != cast.INACTIVE]
        seeded = sorted(able if first else random.sample(able, len(able) - 1), key=lambda player: -strength[player])
        entries = {player: Entry(number) for number, player in enumerate(seeded, 1)}
        setup = Setup(System.DUTCH, ROUNDS)
        event = Event(name, Sport.CHESS, day, day, "The Library", time_control="15+5", setup=setup, entries=entries)
        season.hold(event, decide)
        for number in seeded:
            strength[number] += random.randint(0, 25)
    return season


# The demo's certificates, fees, family link and public pages. The last Go event is left for the visitor to issue.


_SHARE_PAID = 0.85


def hand_out(teacher: Actor, random: Random) -> None:
    with operation(teacher):
        edit_stationery(teacher, signatory=teacher.label, role="Head teacher")
        events = EventRow.objects.filter(id__in=pending().ready).order_by("first_day", "id")
        *issued, last = [event for event in events if event.sport == Sport.GO]
        for event in events:
            if event != last:
                issuing.issue_event(teacher, event.id)
        linked = present_players().get(name=cast.LINKED)
        give_link(teacher, linked.id)
        _collect_fees(teacher, random, linked)
        lists = RatingList.objects.filter(slug__in=("sca", "igs")).values_list("id", flat=True)
        edit_site(teacher, lists=list(lists), titles=True, events=True, players=True, verification=True)
    _undermine_one(teacher, issued[-1].id)


def _collect_fees(teacher: Actor, random: Random, linked: PlayerRow) -> None:
    waived, *charged = accounts.fees()
    payments.waive(teacher, [waived.id])
    households: dict[object, list[int]] = {}
    for fee in charged:
        households.setdefault(household_key(fee.player), []).append(fee.id)
    for household, fees in households.items():
        if household == household_key(linked) or random.random() < _SHARE_PAID:
            payments.take_payment(teacher, fees, method=random.choice(("Cash", "Bank transfer")))


def _undermine_one(teacher: Actor, event: int) -> None:
    """Takes a win from the child with the event's best certificate."""
    best = max(Certificate.objects.filter(event=event).order_by("id"), key=lambda it: it.rank.level if it.rank else 0)
    won = Q(white=best.player_id, result=Result.WHITE_WINS) | Q(black=best.player_id, result=Result.BLACK_WINS)
    game = counted_games().filter(won, event=event)[0]
    result = Result.BLACK_WINS if game.result == Result.WHITE_WINS else Result.WHITE_WINS
    correct_game(teacher, game.id, result=result, why="The slip had the wrong name circled.")
