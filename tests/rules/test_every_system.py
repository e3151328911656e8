"""What holds for all rating systems."""

import json
from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rankbook.model.games import Games
from rankbook.rulebooks import load_rulebook
from rankbook.rules import checkpoints
from rankbook.rules.egf.engine import Egf
from rankbook.rules.elo import Elo
from rankbook.rules.fide.engine import Fide
from rankbook.rules.replay import final_changes, replay
from rankbook.rules.sca.engine import Sca
from rankbook.rules.system import Adjustment, Everybody
from rankbook.wording import say
from tests.rules.builders import DAY, RATING_PRESETS, Season, busy_record, long_record, rank

EXACT = [name for name in RATING_PRESETS if load_rulebook(name).rating_system(busy_record(0, 1)).exact]
exact = pytest.mark.parametrize("rules", EXACT)


@exact
@given(seed=st.integers(0, 20), cut=st.integers(0, 180))
def test_replaying_in_two_parts_through_a_checkpoint_equals_replaying_at_once(rules, seed, cut):
    record, rulebook = busy_record(seed, 180), load_rulebook(rules)
    first, second = rulebook.rating_system(record), rulebook.rating_system(record)
    first.play_all(record.games.take(slice(cut)))
    first.listings(record.players)  # looking at what is pending changes nothing
    checkpoints.restore(second, json.loads(json.dumps(checkpoints.save(first))))
    second.play_all(record.games.take(slice(cut, None)))
    whole = sorted(replay(rulebook.rating_system(record), record), key=lambda listing: listing.player)
    assert second.listings(record.players) == whole


@exact
@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("fewest", [0, 10**9])
def test_the_bulk_path_equals_game_by_game_with_reasons(rules, seed, fewest, monkeypatch):
    for system in (Elo, Sca):  # Glicko-2's waves round differently, and have their own test
        monkeypatch.setattr(system, "fewest_for_numpy", fewest)
    record, rulebook = busy_record(seed, 600), load_rulebook(rules)
    bulk, single = rulebook.rating_system(record), rulebook.rating_system(record, Everybody())
    bulk.play_all(record.games)
    for game in record.games:
        single.play(game)
    assert bulk.listings(record.players) == single.listings(record.players)
    for standing in [*bulk.states.values(), *single.states.values()]:
        for attempt in getattr(standing, "attempts", {}).values():
            attempt.opponents.sort()
    assert all(single.states[player] == standing for player, standing in bulk.states.items())
    assert bulk.notes() == single.notes()
    assert bulk.changes == []


def roughly(stored):
    """With floats that may differ in their last digits."""
    if isinstance(stored, list):
        return list(map(roughly, stored))
    return pytest.approx(stored, abs=1e-9) if isinstance(stored, float) else stored


@pytest.mark.parametrize(("rules", "engine"), [("fide", Fide), ("egf", Egf)])
@pytest.mark.parametrize("seed", range(6))
def test_months_and_sittings_in_bulk_leave_what_game_by_game_leaves(rules, engine, seed, monkeypatch):
    record, played, play = long_record(seed, low=rules == "egf"), [], engine.play
    bulk, single = (load_rulebook(rules).rating_system(record) for _ in range(2))
    single.play_each(record.games)
    monkeypatch.setattr(engine, "play", lambda self, game: played.append(play(self, game)))
    bulk.play_bulk(record.games)
    assert len(played) < len(record.games) / 5
    ours, theirs = (list(checkpoints.save(system).values()) for system in (bulk, single))
    assert ours == roughly(theirs)
    assert bulk.notes() == single.notes()


@exact
def test_every_game_has_one_change_in_words_for_each_player(rules):
    record = busy_record(1)
    system = load_rulebook(rules).rating_system(record, Everybody())
    replay(system, record)
    changes = final_changes(system.changes)
    assert sorted((c.player, c.date) for c in changes) == sorted((p, g.date) for g in record.games for p in g.players)
    assert all(say(change.reason).endswith(".") for change in changes)


@exact
def test_a_prediction_ignores_the_result_and_changes_nothing(rules):
    record = busy_record(2)
    system, twin = (load_rulebook(rules).rating_system(record) for _ in range(2))
    for game in record.games:
        if game.was_played:
            assert 0 <= system.expected(game) == system.expected(game._replace(result="*")) <= 1
        system.play(game)
    twin.play_all(record.games)
    assert system.listings(record.players) == twin.listings(record.players)


@exact
def test_games_up_to_the_day_a_player_moved_in_are_history(rules):
    start = {"rank": rank("5k"), "rating": 17_600 if rules == "igs" else 1600}
    season = Season(rules, Ann=start | {"as_of": DAY}, Bo=start).game("Ann", "Bo", "1-0")
    assert (season["Ann"].rating, season["Ann"].games) == (start["rating"], 0)
    assert season["Bo"].rating < start["rating"]
    assert season.reasons("Ann") == ["Already counted in the rating that was brought in as of 2025-01-10."]
    assert season.game("Ann", "Bo", "1-0", day=1)["Ann"].rating > start["rating"]


@exact
def test_an_adjustment_sets_the_rating_and_gives_the_teachers_reason(rules):
    record = busy_record(3, 60)
    system = load_rulebook(rules).rating_system(record, [5])
    system.play_all(record.games)
    system.adjust(Adjustment(5, date(2026, 1, 1), rating=1777, why="Back from camp."))
    assert system.listings([5])[0].rating == 1777
    assert (system.changes[-1].after, say(system.changes[-1].reason)) == (1777, "Set by a teacher: Back from camp.")


@pytest.mark.parametrize("rules", RATING_PRESETS)
def test_no_games_still_lists_the_players(rules):
    record = replace(busy_record(0, 1, players=3), games=Games())
    assert [listing.games for listing in replay(load_rulebook(rules).rating_system(record), record)] == [0, 0, 0]


def test_as_of_leaves_out_later_games_and_those_known_only_from_them():
    season = Season("elo", Cy=1600).game("Ann", "Bo", "1-0").game("Cy", "Di", "1-0", day=1)
    assert {name: row.rating for name, row in season.play(DAY).items()} == {"Cy": 1600, "Ann": 1510, "Bo": 1490}


def test_elo_worked_example():
    season = Season("elo", Cy=1700).game("Ann", "Bo", "1-0").game("Cy", "Ann", "1/2-1/2")
    assert season.ratings("Ann", "Bo") == pytest.approx([1514.982, 1490], abs=0.001)
    assert season.reasons("Ann")[0] == (
        "Won against a player rated 1500. The ratings predicted 0.50 of a point, so 20 × (1 − 0.50) gives +10."
    )


@pytest.mark.parametrize("rules", ["fide", "egf", "glicko2"])
def test_a_bye_after_the_last_game_of_a_period_stands_at_the_new_rating(rules):
    season = Season(rules, Ann=1800).meets("Ann", [1800] * 5, "11100").game("Ann", "", "bye")
    rating = season["Ann"].rating
    *_, last_game, bye = (change for change in final_changes(season.system.changes) if change.player == 0)
    assert last_game.before != rating
    assert (last_game.after, bye.before, bye.after, bye.rated) == (rating, rating, rating, False)
