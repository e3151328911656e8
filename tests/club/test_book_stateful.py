"""Any sequence of operations leaves the stored ratings equal to a fresh replay, under every rating preset."""

import random
from contextlib import suppress
from datetime import date, timedelta

import pytest

from rankbook.club.book import events, games, lists, merging, players, privacy, ratings, undoing
from rankbook.club.book.cache import store
from rankbook.club.book.cache.verifying import verify
from rankbook.club.book.models import AuditEntry, EventRow, GameRow, RatingList
from rankbook.club.book.preview import preview_correction
from rankbook.club.book.records import book_record
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Refusal
from rankbook.rulebooks import load_rulebook, preset_names
from rankbook.wording import say
from tests.club.book import TEACHER, load, new_list

RATING_PRESETS = [name for name in preset_names() if load_rulebook(name).is_rating_system]
NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ida", "Jo"]
RESULTS = ["1-0", "0-1", "1-0", "0-1", "1/2-1/2", "+/-", "*"]
FIRST_DAY = date(2025, 1, 20)


class Season:
    """Each public method is something that a teacher might do."""

    def __init__(self, rules, seed):
        self.chance, self.rules, self.today = random.Random(seed), rules, FIRST_DAY
        self.list = new_list(rules)
        for name in NAMES[:6]:
            figures = {"rank": Rank.at(self.chance.randint(-6, -3)), "rating": self.chance.choice([None, 1500, 1640])}
            players.add_player(TEACHER, name, born="2012", **figures)

    def _day(self):
        return FIRST_DAY + timedelta(self.chance.randint(0, (self.today - FIRST_DAY).days))

    def _any(self, rows):
        return self.chance.choice(list(rows.order_by("id").values_list("id", flat=True)) or [0])

    def _record(self, day):
        white, black = self.chance.sample(NAMES, 2)
        details = {"event": f"Open {day:%V}", "time_control": "30+0", "white_rank": "5k", "black_rank": "5k"}
        games.record_game(TEACHER, white, black, self.chance.choice(RESULTS), date=day, **details)

    def results(self):
        self.today += timedelta(self.chance.choice([0, 0, 1, 9]))
        for _ in range(self.chance.randint(1, 6)):
            self._record(self.today)

    def late_result(self):
        self._record(self._day())

    def correction(self):
        options = [
            {"result": "0-1"},
            {"void": True},
            {"date": self._day()},
            {"white": self._any(players.present_players())},
        ]
        game, changes = self._any(GameRow.objects), self.chance.choice(options)
        foreseen = [effect for effect in preview_correction(game, **changes).lists if effect.rating_list == self.list]
        games.correct_game(TEACHER, game, **changes)
        now = ratings.listings(self.list)
        for effect in foreseen[0].players if foreseen and self.rules != "strength" else ():
            assert now.get(effect.player.id, effect.after) == effect.after

    def adjustment(self):
        player, day = self._any(players.present_players()), self._day()
        lists.adjust(TEACHER, self.list.id, player, rating=1550, rank=Rank.at(-4), day=day, why="Much improved")

    def new_rules(self):
        lists.adopt_rulebook(TEACHER, self.list.id, load_rulebook(self.rules), self._day() + timedelta(3))

    def player_edit(self):
        changes = self.chance.choice(
            [{"rating": 1700}, {"rank": "2k"}, {"as_of": self._day()}, {"email": "a@b.example"}]
        )
        players.edit_player(TEACHER, self._any(players.present_players()), **changes)

    def event_edit(self):
        events.edit_event(TEACHER, self._any(EventRow.objects), time_control="3+0", end=self.today)

    def merge(self):
        duplicate = f"Twin {self.chance.randrange(10**6)}"
        twin = games.record_game(TEACHER, duplicate, self.chance.choice(NAMES), "1-0", date=self._day()).game.white_id
        merging.merge_players(TEACHER, twin, self._any(players.present_players()))

    def erasure(self):
        player, before = self._any(players.present_players()), ratings.listings(self.list)
        privacy.erase_player(TEACHER, player)
        assert ratings.listings(self.list) == before

    def file_import(self):
        pairs = (self.chance.sample([*NAMES, "Kit", "Lu"], 2) for _ in range(4))
        rows = "".join(f"{self._day()},{white},{black},1-0,30+0\n" for white, black in pairs)
        load("date,white,black,result,time_control\n" + rows, f"week {self.chance.randrange(3)}.csv")

    def undo(self):
        undoing.undo(TEACHER, self._any(AuditEntry.objects.filter(action__in=undoing.UNDOERS, undone=False)))

    def import_undo(self):
        undoing.undo(TEACHER, self._any(AuditEntry.objects.filter(action="audit.imported", undone=False)))


STEPS = [name for name in vars(Season) if not name.startswith("_")]


@pytest.fixture(autouse=True)
def close_checkpoints(db, monkeypatch):
    monkeypatch.setattr(store, "games_between_checkpoints", lambda standings: 5)


@pytest.mark.parametrize(("seed", "rules"), list(enumerate(RATING_PRESETS, 10)))
def test_stored_ratings_equal_a_fresh_replay_after_every_step(rules, seed):
    RatingList.objects.all().delete()
    season = Season(rules, seed)
    steps = [*STEPS, *["results"] * 6, "correction", "undo"]
    for step in ["results"] * 3 + season.chance.sample(steps, len(steps)):
        with suppress(Refusal):
            getattr(season, step)()
        assert [say(problem) for problem in verify()] == [], step
    assert GameRow.objects.count() > 20


@pytest.mark.parametrize("rules", RATING_PRESETS)
def test_stored_ratings_equal_those_of_the_file_commands_on_an_export(rules):
    season = Season(rules, 5)
    for step in season.chance.choices(
        ["results", "results", "late_result", "correction", "merge", "file_import"], k=15
    ):
        with suppress(Refusal):
            getattr(season, step)()
    assert verify() == []
    record = book_record()
    system = load_rulebook(rules).rating_system(record)
    system.play_all(record.games)
    system.settle()
    stored = ratings.listings(season.list)
    fresh = {listing.player: listing for listing in system.listings(stored)}
    assert len(stored) == len(record.players)
    for player, listing in stored.items():
        assert (listing.games, listing.rank, listing.titles) == (
            fresh[player].games,
            fresh[player].rank,
            fresh[player].titles,
        )
        assert listing.rating == pytest.approx(fresh[player].rating, abs=1e-6 if system.exact else 0.5)
