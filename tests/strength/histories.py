"""Histories written by hand, and made-up ones whose truth is known."""

import math
import random
from datetime import date, timedelta

from rankbook.model.games import UNDATED, Game, Games, Result
from rankbook.model.players import NOBODY, Player
from rankbook.model.ranks import Rank
from rankbook.model.record import Record
from rankbook.rulebooks import load_rulebook

START = date(2024, 1, 1)


def on(day):
    return START + timedelta(day)


def history(*days, dated=True, **sheet):
    """`history("Ann-Bo 1-0, Cy bye", "Bo-Cy 0-1 h3", Ann={"rating": 1800})`: one text for each week."""
    names, games = list(sheet), []
    for week, text in enumerate(days):
        for written in filter(str.strip, text.split(",")):
            pair, result, *stones = written.split()
            names += [name for name in pair.split("-") if name not in names]
            white, black, *_ = [*map(names.index, pair.split("-")), NOBODY]
            handicap = int(stones[0][1:]) if stones else None
            games.append(Game(white, black, Result(result), on(7 * week) if dated else UNDATED, handicap=handicap))
    return Record({key: Player(name, **sheet.get(name, {})) for key, name in enumerate(names)}, games=Games(games))


def season(players=30, games=900, days=300, *, seed=1, spread=200, drift=10, first_move=0, draws=0, go=False):
    """A record, and everybody's final strength. With `go`, a rank and a stone are both worth 80 points."""
    rng = random.Random(seed)
    strength = [rng.gauss(0, spread) for _ in range(players)]
    ranks = [Rank.at(round(own / 80 + rng.gauss(-10, 1))) if go else None for own in strength]
    last, rows = [0] * players, []
    for number in range(games):
        day = number * days // games
        white, black = rng.sample(range(players), 2)
        for player in (white, black):
            strength[player] += rng.gauss(0, math.sqrt(drift * (day - last[player])))
            last[player] = day
        stones = rng.choice([0, 2, 3, 5]) if go else None
        lead = strength[white] - strength[black] + first_move - (80 * (stones - 0.5) if stones else 0)
        expected = 1 / (1 + 10 ** (-lead / 400))
        luck, half_draw = rng.random() - expected, 2 * draws * expected * (1 - expected)
        result = Result.WHITE_WINS if luck < -half_draw else Result.DRAW if luck < half_draw else Result.BLACK_WINS
        rows.append(
            Game(white, black, result, on(day), handicap=stones, white_rank=ranks[white], black_rank=ranks[black])
        )
    return Record({key: Player(f"Player {key}") for key in range(players)}, games=Games(rows)), strength


def engine(record, watched=()):
    return load_rulebook("strength").rating_system(record, watched)


def fitted(record, watched=()):
    system = engine(record, watched)
    system.play_all(record.games)
    system.settle()
    return system


def listed(system):
    return {system.players[row.player].name: row for row in system.listings(system.players)}


def ratings(system):
    return {name: row.rating for name, row in listed(system).items()}
