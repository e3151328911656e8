"""Small tournaments, written like wall charts."""

import csv
import random
from dataclasses import replace

import pytest

from rankbook.model.events import Entry, Event, Setup
from rankbook.model.games import Game, Games, Result
from rankbook.model.players import NOBODY, Player
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Refusal
from rankbook.model.record import Record
from rankbook.tournament.tournament import Tournament


def played(*rounds, players="", sport=None, **setup):
    """`played("Ann-Bo 1-0, Cy bye", players="Ann 3k club=North, Bo 1500, Cy", system=System.SWISS)`.

    Each round lists `White-Black result [handicap]` or `Name bye|half-bye|absent`. A player is a name followed by any
    of a rank, a rating and `club=`, `section=`, `household=`, `country=`, `born=`.
    """
    record, ids, entries = Record(), {}, {}

    def enter(name, *words):
        if name not in ids:
            ids[name] = key = len(ids)
            details = dict(word.split("=") for word in words if "=" in word)
            rank = next((Rank.parse(word) for word in words if "=" not in word and not word.isdigit()), None)
            rating = next((int(word) for word in words if word.isdigit()), None)
            entries[key] = Entry(rank=rank, rating=rating, section=details.pop("section", ""))
            record.players[key] = Player(name, **details)
        return ids[name]

    for player in filter(str.strip, players.split(",")):
        enter(*player.split())
    games = []
    for number, text in enumerate(rounds, 1):
        for table, game in enumerate(filter(str.strip, text.split(",")), 1):
            names, result, *stones = game.split()
            white, black, *_ = [*map(enter, names.split("-")), NOBODY]
            handicap = int(stones[0]) if stones else None
            games.append(Game(white, black, Result(result), round=number, table=table, handicap=handicap))
    record.games = Games(games)
    record.events[0] = Event("Test Open", sport, setup=Setup(**setup), entries=entries)
    return Tournament.of(record)


def who(tournament, name):
    return next(key for key, player in tournament.players.items() if player.name == name)


def chart(tournament, draw):
    """A draw as `["Ann-Bo", "Cy bye"]`, White first."""
    tables = [f"{tournament.name(table.white)}-{tournament.name(table.black)}" for table in draw.tables]
    return tables + [f"{tournament.name(bye.white)} bye" for bye in draw.byes]


def absent(tournament, player, *rounds):
    entry = tournament.entries[player]
    return tournament.with_entries({player: replace(entry, absent=entry.absent | set(rounds))})


def play(tournament, draw, chance: random.Random, results=(Result.WHITE_WINS, Result.BLACK_WINS)):
    """The tournament after a draw was played, with results picked by chance."""
    return tournament.with_games(
        game._replace(result=chance.choice(results)) if game.result is Result.UNFINISHED else game
        for game in draw.games(tournament)
    )


def games_of(tournament, draw):
    """A draw's games without their colours: `{"Ann Bo"}`."""
    return {" ".join(sorted((tournament.name(table.white), tournament.name(table.black)))) for table in draw.tables}


def table_of(tournament, draw, name):
    return next(table for table in draw.tables if who(tournament, name) in (table.white, table.black))


def refused(key):
    return pytest.raises(Refusal, check=lambda refusal: refusal.reason.key == key)


def run_from_sheets(cli, rounds, *flags):
    """Pairs each round into a sheet of its own, in which whoever comes first in the alphabet wins."""
    sheets = []
    for number in range(1, rounds + 1):
        header, *rows = cli.ok("pair", *sheets, *flags, "--format", "csv").stdout.lstrip("\ufeff").splitlines()
        games = csv.DictReader([header, *rows])
        won = ("1-0" if game["white"] < game["black"] else "0-1" for game in games)
        lines = (row.replace("*", result) for row, result in zip(rows, won, strict=True))
        sheets.append(cli.file(f"round{number}.csv", "\n".join([header, *lines])))
    return sheets
