"""The chess academy's year of Swiss tournaments."""

from datetime import date
from random import Random

from rankbook.club.demo import cast
from rankbook.club.demo.season import ROUNDS, Season, saturday
from rankbook.model.events import Entry, Event, Setup, Sport, System
from rankbook.model.games import Game, Result
from rankbook.model.players import Player, PlayerId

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
