from datetime import date, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from rankbook.club.awards.matchups import matchup
from rankbook.club.book import events, games, lists, players, ratings, undoing
from rankbook.club.book.cache import verifying
from rankbook.club.book.club import the_club
from rankbook.club.book.models import Checkpoint, History, RatingList, StoredLine
from rankbook.club.book.preview import stakes
from rankbook.model.games import Result
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Refusal
from rankbook.rulebooks import load_rulebook, preset_names
from rankbook.wording import say
from tests.club.book import TEACHER, elo, elo_with, id_of, load, march, new_list, play, table
from tests.said import Said, says

pytestmark = pytest.mark.django_db


def test_each_list_takes_its_own_games():
    for name in ("Ann", "Bo"):
        players.add_player(TEACHER, name, school_class="4B")
    play("Ann-Bo 1-0", event="Go night", sport="go", size=9)
    play("Ann-Cy 0-1", event="Go night")
    play("Di-Ed 1-0", event=(rapid := events.create_event(TEACHER, "Rapid", sport="chess").id))
    juniors = new_list("elo", section="Juniors")
    assert table(juniors) == {}
    events.enter(TEACHER, rapid, id_of("Di"), section="juniors")
    assert table(juniors) == {"Di": 1510, "Ed": 1490}
    assert table(new_list("elo", sport="go")) == {"Cy": 1510.3, "Ann": 1499.7, "Bo": 1490}
    assert table(new_list("elo", size=9)) == {"Ann": 1510, "Bo": 1490}
    assert table(class_list := new_list("elo", school_class="4b")) == {"Ann": 1510, "Bo": 1490}
    players.edit_player(TEACHER, id_of("Cy"), school_class="4B")
    assert list(table(class_list)) == ["Cy", "Ann", "Bo"]
    assert verifying.verify() == []


def test_a_list_is_renamed_refiltered_and_deleted():
    play("Ann-Bo 1-0")
    second = new_list("elo")
    assert (second.slug, new_list("sca").slug) == ("our-elo", "sca")
    with pytest.raises(Refusal, match="slug_taken"):
        lists.edit_list(TEACHER, second.id, slug="elo")
    lists.edit_list(TEACHER, second.id, size=13)
    assert table(second) == {}
    lists.delete_list(TEACHER, second.id)
    assert [each.slug for each in RatingList.objects.all()] == ["sca", "elo"]


def test_a_new_rulebook_leaves_the_past_alone():
    play("Ann-Bo 1-0", day=1)
    play("Cy-Di 1-0", day=10)
    entry = lists.adopt_rulebook(TEACHER, elo().id, elo_with(40), march(10))
    lists.adopt_rulebook(TEACHER, elo().id, elo_with(60), march(20))
    play("Ed-Flo 1-0", day=20)
    assert [table()[name] for name in ("Ann", "Cy", "Ed")] == [1510, 1520, 1530]
    undoing.undo(TEACHER, entry.id)
    assert [table()[name] for name in ("Ann", "Cy", "Ed")] == [1510, 1510, 1530]
    with pytest.raises(Refusal, match="other_engine"):
        lists.adopt_rulebook(TEACHER, elo().id, load_rulebook("sca"), march(25))


def test_an_adjustment_comes_before_the_days_games_and_says_why():
    play("Ann-Bo 1-0", day=2)
    entry = lists.adjust(TEACHER, elo().id, id_of("Ann"), rating=1900, day=march(2), why="Rated elsewhere")
    page = ratings.player_rating(elo(), id_of("Ann"))
    game, adjustment = page.changes
    assert (say(adjustment.reason), adjustment.after) == ("Set by a teacher: Rated elsewhere", 1900)
    assert (game.opponent.name, game.before) == ("Bo", 1900)
    assert says(game.reason, "rating.elo", outcome=Said("rating.won"), opponent=1500)
    assert page.graph == [(march(2), page.listing.rating)]
    undoing.undo(TEACHER, entry.id)
    assert table()["Ann"] == 1510
    with pytest.raises(Refusal, match="adjust_no_ranks"):
        lists.adjust(TEACHER, elo().id, id_of("Ann"), rank=Rank.parse("3k"), why="Strong")


def test_the_live_list_ends_on_the_last_day_that_the_rules_allow():
    academy, today = new_list("sca"), the_club().today()
    limit = timedelta(load_rulebook("sca").settings.live_days)
    for name, last_played in (("Ann", today - limit), ("Bo", today - limit - timedelta(1)), ("Cy", None)):
        players.add_player(TEACHER, name, rating=1200, last_played=last_played)
    assert (list(table(academy, active=True)), list(table(academy, active=False))) == (["Ann"], ["Bo", "Cy"])
    assert (ratings.list_page(academy).has_live_list, ratings.list_page(elo()).has_live_list) == (True, False)


def test_an_open_day_shows_as_pending_and_then_stands():
    academy = new_list("sca")
    players.add_player(TEACHER, "Old", rating=1200)
    needed = load_rulebook("sca").settings.newcomers.games
    play(", ".join(["New-Old 1/2-1/2"] * needed), time_control="30+0")
    open_day = ratings.player_rating(academy, id_of("New"))
    play("Cy-Di 1-0", day=2, time_control="30+0")
    closed = ratings.player_rating(academy, id_of("New"))
    assert (open_day.pending, closed.pending, closed.listing.provisional) == (True, False, False)
    assert (open_day.listing, open_day.changes, closed.total_changes) == (closed.listing, closed.changes, needed)
    assert closed.goals


def test_pages_keep_their_places_and_their_number_of_queries():
    load("white,black,result\n" + "".join(f"Ann,Rival {n:02},1-0\n" for n in range(30)))
    page = ratings.list_page(elo(), offset=1, limit=2)
    assert ([(line.place, line.player.name) for line in page.lines], page.total) == (
        [(2, "Rival 29"), (3, "Rival 28")],
        31,
    )
    assert [line.place for line in ratings.list_page(elo(), search="rival 00").lines] == [31]

    def queries(limit):
        with CaptureQueriesContext(connection) as captured:
            ratings.list_page(elo(), limit=limit)
            ratings.player_rating(elo(), id_of("Ann"), limit=limit)
        return len(captured)

    assert queries(2) == queries(30)


@pytest.mark.parametrize("rules", [name for name in preset_names() if load_rulebook(name).is_rating_system])
def test_the_stakes_are_what_the_game_then_does(rules):
    rating_list, details = new_list(rules), {"time_control": "60+30", "size": 19, "komi": 6.5}
    ann, bo = (players.add_player(TEACHER, name, rank="3k", rating=1800).id for name in ("Ann", "Bo"))
    games.record_game(TEACHER, ann, bo, "0-1", date=date(2025, 1, 1), **details)
    before = ratings.listings(rating_list)
    win, loss = stakes(rating_list, ann, bo, **details).outcomes[Result.WHITE_WINS]
    assert ratings.listings(rating_list) == before
    games.record_game(TEACHER, ann, bo, "1-0", event="Today", **details)
    assert ratings.listings(rating_list) == {ann: win.after, bo: loss.after}
    assert win.after.rating > win.before.rating
    assert say(win.reason)


@pytest.mark.parametrize(
    ("tamper", "message"),
    [
        (
            lambda: StoredLine.objects.filter(player=id_of("Bo")).update(rating=2000),
            Said("verify.lines", names=("Bo",)),
        ),
        (lambda: StoredLine.objects.filter(player=id_of("Bo")).delete(), Said("verify.lines", names=("Bo",))),
        (lambda: History.objects.filter(player=id_of("Bo")).update(changes=b"?"), Said("verify.early_history")),
        (
            lambda: Checkpoint.objects.update(state='{"standings":[[1,[9,9,null]]],"period":null}'),
            Said("verify.early_history"),
        ),
    ],
)
def test_verify_finds_what_was_tampered_with_and_repair_mends_it(tamper, message):
    play("Ann-Bo 1-0")
    tamper()
    assert says(" ".join(map(say, verifying.verify())), message)
    verifying.repair()
    assert verifying.verify() == []


def test_addresses_that_differ_only_in_capitals_are_one():
    """Published, they would be one file on Windows or a Mac."""
    with pytest.raises(Refusal) as refusal:
        lists.create_list(TEACHER, "Second", load_rulebook("elo"), slug="ELO")
    assert refusal.value.reason.key == "book.slug_taken"


def test_typed_terms_replace_the_proper_ones():
    ann, bo = (players.add_player(TEACHER, name, rank=rank).id for name, rank in (("Ann", "5k"), ("Bo", "2k")))
    match = matchup(new_list("igs"), ann, bo)
    assert match.terms() == match.terms(handicap=3) == {"handicap": 3, "komi": match.handicap.komi}
    assert (match.terms(komi=6.5), match.terms(handicap=0)) == ({"handicap": 3, "komi": 6.5}, {"handicap": 0})
