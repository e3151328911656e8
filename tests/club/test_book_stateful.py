"""Any sequence of operations leaves the stored ratings equal to a fresh replay, and a backup restores to an equal book.

For a longer search: `SEASONS=100 ./run test tests/club/test_book_stateful.py`.
"""

import io
import os
import random
import zipfile
from contextlib import ExitStack, suppress
from datetime import date, timedelta

import pytest
from django.db import transaction
from hypothesis import Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from rankbook.club import backups
from rankbook.club.book import club, events, games, lists, merging, players, privacy, raising, ratings, undoing
from rankbook.club.book.cache import rebuild, replay_worker, store
from rankbook.club.book.cache.verifying import FIT_TOLERANCE, verify
from rankbook.club.book.models import AuditEntry, Cache, EventRow, GameRow, RatingList
from rankbook.club.book.operation import operation
from rankbook.club.book.preview import preview_correction
from rankbook.club.book.records import book_record
from rankbook.formats.registry import convert
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Place, Refusal
from rankbook.rulebooks import load_rulebook, parse_rulebook, preset_text
from rankbook.wording import say
from tests.club.book import TEACHER, as_in_a_server, load

SEASONS = int(os.environ.get("SEASONS", "2"))
AMENDMENTS = {
    "elo": ("k = 20", "k = 32"),
    "sca": ("k = 40", "k = 50"),
    "igs": ("valid_games = 20", "valid_games = 3"),
    "glicko2": ("ageing_days = 0", "ageing_days = 7"),
    "fide": ("other = 20", "other = 30"),
    "egf": ("con_scale = 200", "con_scale = 150"),
    "strength": ("points_per_rank = 60", "points_per_rank = 80"),
}
NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ida", "Jo"]
RESULTS = ["1-0", "0-1", "1-0", "0-1", "1/2-1/2", "+/-", "*"]
FIRST_DAY = date(2025, 1, 20)
FILTERS = [{}, {}, {}, {"size": 9}, {"school_class": "3A"}, {"section": "Juniors"}]


class Teacher:
    """Each public method is something that a teacher might do. One that can be undone returns its audit entry."""

    def __init__(self, rules, chance):
        self.chance, self.rules, self.today = chance, rules, FIRST_DAY
        RatingList.objects.all().delete()
        self.list = lists.create_list(TEACHER, "Ours", load_rulebook(rules))
        for name in NAMES[:6]:
            figures = {"rank": Rank.at(chance.randint(-6, 3)), "rating": chance.choice([None, 1500, 1640])}
            players.add_player(TEACHER, name, born="2012", school_class="3A", **figures)
        for _ in range(3):
            self.results()

    def _day(self):
        return FIRST_DAY + timedelta(self.chance.randint(0, (self.today - FIRST_DAY).days))

    def _any(self, rows):
        return self.chance.choice(list(rows.order_by("id").values_list("id", flat=True)) or [0])

    def _player(self):
        return self._any(players.present_players())

    def _record(self, day, white=None):
        one, other = self.chance.sample(NAMES, 2)
        details = {"event": f"Open {day:%V}", "time_control": "30+0", "size": self.chance.choice([9, 19, 19])}
        details |= {"white_rank": self.chance.choice(["5k", "2d", None]), "black_rank": "5k", "date": day}
        return games.record_game(TEACHER, white or one, other, self.chance.choice(RESULTS), **details).game

    def results(self):
        self.today += timedelta(self.chance.choice([0, 0, 1, 9, 35]))
        for _ in range(self.chance.randint(1, 5)):
            self._record(self.today)

    def late_result(self):
        self._record(self._day())

    def batch(self):
        with operation(TEACHER):
            for _ in range(3):
                self._record(self.chance.choice([self.today, self.today, self._day()]))

    def correction(self):
        options = [{"result": "0-1"}, {"date": self._day()}, {"white": self._player()}, {"size": 9}, {"void": False}]
        game, changes = (
            self._any(GameRow.objects),
            self.chance.choice([*options, {"event": self._any(EventRow.objects)}]),
        )
        foreseen = [effect for effect in preview_correction(game, **changes).lists if effect.rating_list == self.list]
        entry = games.correct_game(TEACHER, game, **changes)
        if foreseen and self.rules != "strength" and not replay_worker.is_updating(self.list.id):
            now = ratings.listings(self.list)
            assert all(now.get(effect.player.id, effect.after) == effect.after for effect in foreseen[0].players)
        return entry

    def void(self):
        latest = GameRow.objects.filter(void=False).order_by("position").last()
        return games.void_game(TEACHER, self.chance.choice([self._any(GameRow.objects), latest.id if latest else 0]))

    def adjustment(self):
        day = self.chance.choice([self._day(), self.today + timedelta(1)])
        figures = {"rating": self.chance.choice([None, 1550]), "rank": self.chance.choice([None, Rank.at(-4)])}
        return lists.adjust(TEACHER, self.list.id, self._player(), day=day, why="Beat Ann twice", **figures)

    def new_rules(self):
        text = preset_text(self.rules)
        amended = text.replace(*AMENDMENTS[self.rules], 1)
        assert amended != text
        rulebook = parse_rulebook(self.chance.choice([amended, amended, text]), "ours")
        start = self.chance.choice([date.min, self._day(), self.today + timedelta(3)])
        return lists.adopt_rulebook(TEACHER, self.list.id, rulebook, start)

    def other_list(self):
        """Puts one in place of any that there was, or changes what it takes."""
        other, filters = RatingList.objects.exclude(id=self.list.id).first(), self.chance.choice(FILTERS)
        if other and filters:
            return lists.edit_list(TEACHER, other.id, **filters)
        if other:
            lists.delete_list(TEACHER, other.id)
        lists.create_list(TEACHER, "Other", load_rulebook(self.chance.choice([*AMENDMENTS][:-1])), **filters)
        return None

    def player_edit(self):
        options = [{"rating": 1700}, {"rank": "2k"}, {"as_of": self._day()}, {"school_class": "3B"}, {"sport": "chess"}]
        return players.edit_player(TEACHER, self._player(), **self.chance.choice([*options, {"born": "1990"}]))

    def raise_rank(self):
        rank = Rank.at(self.chance.randint(2, 6))
        return raising.raise_rank(TEACHER, self._player(), rank, why="Summer camp", day=self._day())

    def second_game(self):
        game, rating = self.chance.choice(["go", "chess"]), self.chance.choice([None, 1450])
        return players.edit_player(TEACHER, self._player(), figures_for=game, rating=rating)

    def event_edit(self):
        changes = self.chance.choice([{"time_control": "3+0"}, {"end": self.today}, {"sport": "go"}])
        return events.edit_event(TEACHER, self._any(EventRow.objects), **changes)

    def entry(self):
        events.enter(TEACHER, self._any(EventRow.objects), self._player(), section="Juniors", rank="1d")

    def twin(self):
        duplicate = self._record(self._day(), f"Twin {self.chance.randrange(10**6)}").white_id
        merging.merge_players(TEACHER, *self.chance.sample([duplicate, self._player()], 2))

    def merge(self):
        return merging.merge_players(TEACHER, self._player(), self._player())

    def erasure(self):
        before = shown()
        privacy.erase_player(TEACHER, self._player())
        assert before is None or shown() in (None, before)

    def file_import(self):
        """A few files come again and again, grown and with other results."""
        number, rows = self.chance.randrange(3), "date,white,black,result,time_control\n"
        file = random.Random(number)
        for _ in range(self.chance.randint(2, 8)):
            day, (white, black) = FIRST_DAY + timedelta(file.randrange(30)), file.sample([*NAMES, "Kit", "Lu"], 2)
            rows += f"{day},{white},{black},{self.chance.choice(RESULTS)},30+0\n"
        roster = self.chance.choice([None, f"name,rating\nKit,{self.chance.choice([1450, 1800])}\nMo,1600\n"])
        load(rows, f"week {number}.csv", roster, take_changes=self.chance.random() < 0.5)

    def undo(self):
        undoable = AuditEntry.objects.filter(action__in=undoing.UNDOERS, undone=False)
        kind = self.chance.choice(sorted({*undoable.values_list("action", flat=True), "audit.imported"}))
        undoing.undo(TEACHER, self._any(undoable.filter(action=kind)))


DEEDS = [*(name for name in vars(Teacher) if not name.startswith("_")), "results", "results", "undo", "undo"]


def shown():
    """Every line of the lists whose values are exact, or None while one is being replayed."""
    exact = [each for each in RatingList.objects.all() if each.editions.first().rulebook.engine != "strength"]
    if not any(replay_worker.is_updating(each.id) for each in exact):
        return {each.id: ratings.listings(each) for each in exact}
    return None


def export():
    return convert(book_record(), "json")[0]


class Season(RuleBasedStateMachine):
    def __init__(self, rules):
        super().__init__()
        self.rules, self.deck, self.ending = rules, [], ExitStack()
        self.ending.enter_context(transaction.atomic())

    def teardown(self):
        transaction.set_rollback(True)
        self.ending.close()

    def do(self, deed=None):
        """By default the next from a shuffled deck, so that even a short season does nearly everything."""
        self.deck = self.deck or self.teacher.chance.sample(DEEDS, len(DEEDS))
        with suppress(Refusal):
            return getattr(self.teacher, deed or self.deck.pop())()

    @initialize(number=st.integers())
    def open_the_club(self, number):
        self.teacher = Teacher(self.rules, random.Random(f"{self.rules} {number}"))

    @rule()
    def act(self):
        self.do()

    @rule()
    def act_and_think_better_of_it(self):
        before = shown()
        if entry := self.do():
            self.stored_ratings_equal_a_fresh_replay()
            undoing.undo(TEACHER, entry.id)
            assert shown() == before

    @rule(
        deeds=st.integers(1, 3),
        moment=st.sampled_from(["run", "_keep_history", "_switch"]),
        crash=st.booleans(),
    )
    def act_during_a_replay(self, deeds, moment, crash):
        """As in a server, whose thread has reached this moment of a long replay and may never go on."""
        meanwhile = iter(range(deeds))
        go_on = getattr(rebuild._Build, moment)

        def interrupted(build):
            for _ in meanwhile:
                self.do()
            if crash:
                raise SystemExit
            go_on(build)

        with pytest.MonkeyPatch.context() as patch, suppress(SystemExit):
            as_in_a_server(patch, long_replays=True)
            patch.setattr(rebuild._Build, moment, interrupted)
            self.do("late_result")
            self.do()
            rebuild.rebuild(self.teacher.list.id)

    @rule()
    def restore_a_backup(self):
        before = export(), shown()
        backups.dump(file := io.BytesIO())
        self.do()
        Cache.objects.all().delete()
        backups.Backup(zipfile.ZipFile(file), Place("club.backup")).load()
        club.prepare()
        replay_worker.catch_up()
        assert (export(), shown()) == before

    @invariant()
    def stored_ratings_equal_a_fresh_replay(self):
        assert [say(problem) for problem in verify()] == []


@pytest.fixture(autouse=True)
def close_checkpoints(db, monkeypatch):
    monkeypatch.setattr(store, "games_between_checkpoints", lambda standings: 5)


@pytest.mark.parametrize("rules", AMENDMENTS)
def test_any_season_keeps_its_ratings_true_and_can_be_restored(rules):
    search = settings(max_examples=SEASONS, stateful_step_count=min(6 * SEASONS, 20), phases=[Phase.generate])
    run_state_machine_as_test(seed(rules)(lambda: Season(rules)), settings=search)


@pytest.mark.parametrize("rules", AMENDMENTS)
def test_stored_ratings_equal_those_of_the_file_commands_on_an_export(rules):
    teacher = Teacher(rules, random.Random(5))
    for deed in teacher.chance.choices(["results", "late_result", "correction", "twin", "file_import"], k=12):
        with suppress(Refusal):
            getattr(teacher, deed)()
    assert verify() == []
    record = book_record()
    system = load_rulebook(rules).rating_system(record)
    system.play_all(record.games)
    system.settle()
    stored = ratings.listings(teacher.list)
    fresh = {listing.player: listing for listing in system.listings(stored)}
    assert len(stored) == len(record.players)
    for player, ours in stored.items():
        theirs = fresh[player]
        assert (ours.games, ours.rank, ours.titles) == (theirs.games, theirs.rank, theirs.titles)
        assert ours.rating == pytest.approx(theirs.rating, abs=1e-6 if system.exact else FIT_TOLERANCE)
