"""A small club to test on."""

from datetime import date

from rankbook.club.book import games, lists, ratings
from rankbook.club.book.cache import replay_worker
from rankbook.club.book.importing.applying import apply_import
from rankbook.club.book.importing.plan import Choices, plan_import
from rankbook.club.book.models import PlayerRow, RatingList
from rankbook.club.book.operation import Actor
from rankbook.club.book.records import book_record
from rankbook.formats.reading import read_sources
from rankbook.formats.source import Source
from rankbook.rulebooks import load_rulebook, parse_rulebook, preset_text

TEACHER = Actor("Ms Teacher", 7)


def march(day):
    return date(2025, 3, day)


def play(chart, day=1, **details):
    """Records "Ann-Bo 1-0, Cy-Di 0-1", and gives the games' ids."""
    results = (game.split() for game in chart.split(", "))
    return [
        games.record_game(TEACHER, *pair.split("-"), result, date=march(day), **details).game.id
        for pair, result in results
    ]


def as_in_a_server(monkeypatch, *, long_replays=False):
    """One whose background thread never gets its turn: `replay_worker.catch_up` stands in for it."""
    monkeypatch.setattr(replay_worker, "_worker", replay_worker._ReplayWorker())
    monkeypatch.setattr(replay_worker, "start", lambda: None)
    if long_replays:
        monkeypatch.setattr(replay_worker, "_is_short", lambda rating_list: False)


def id_of(name):
    return PlayerRow.objects.get(name=name).id


def elo():
    return RatingList.objects.get(slug="elo")


def new_list(rules, **filters):
    return lists.create_list(TEACHER, f"Our {rules}", load_rulebook(rules), **filters)


def elo_with(k):
    return parse_rulebook(preset_text("elo").replace("k = 20", f"k = {k}"), f"k{k}")


def table(rating_list=None, **options):
    page = ratings.list_page(rating_list or elo(), **options)
    return {line.player.name: line.listing.rating and round(line.listing.rating, 1) for line in page.lines}


def wall_chart():
    record = book_record()
    named = (("-".join(record.players[player].name for player in game.players), game.result) for game in record.games)
    return ", ".join(f"{pair} {result}" for pair, result in named)


def read(text, name="results.csv", roster=None):
    return read_sources([Source.of(text, name)] if text else [], roster and Source.of(roster, "players.csv"))


def plan(text, name="results.csv", roster=None, **choices):
    return plan_import(read(text, name, roster), [name], Choices(**choices))


def load(text, name="results.csv", roster=None, **choices):
    return apply_import(TEACHER, read(text, name, roster), [name], Choices(**choices))
