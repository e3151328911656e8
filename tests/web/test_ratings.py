"""Lists, a player's page and the calculator."""

import html
import re
from datetime import date, timedelta

import pytest
from django.utils import timezone

from rankbook.club.accounts.models import User
from rankbook.club.book.games import record_game
from rankbook.club.book.lists import adjust, adopt_rulebook, create_list
from rankbook.club.book.merging import merge_players
from rankbook.club.book.models import AuditEntry, RatingList
from rankbook.club.book.players import add_player
from rankbook.club.book.privacy import erase_player
from rankbook.club.book.ratings import list_careers, stored_changes
from rankbook.club.publishing import families
from rankbook.rulebooks import load_rulebook, preset_text
from rankbook.web.shell.graph import Point, draw
from rankbook.wording import translate
from rankbook.wording.languages import LANGUAGES
from tests.club.awards import spring_cup
from tests.club.book import TEACHER, as_in_a_server, id_of, load, march, new_list, play, table
from tests.said import says
from tests.web.people import client_of, person
from tests.web.queries import queries

pytestmark = pytest.mark.django_db


def words(reply):
    """The text of a page's content."""
    assert reply.status_code == 200
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", reply.text.partition("<main")[2])).split())


def page_of(client, name, query=""):
    return client.get(f"/players/{id_of(name)}/?{query}")


def test_a_list_is_best_first_and_a_search_keeps_the_places(owner):
    play("Zoë-Bo 0-1")
    assert re.search("1 Bo .* 1510.0 2 Zoë .* 1490.0", words(owner.get("/lists/elo/")))
    found = words(owner.get("/lists/elo/?q=ZOE&page=9"))
    assert "2 Zoë" in found and " Bo " not in found


def test_those_who_have_not_played_lately_are_under_inactive(owner):
    new_list("sca")
    play("Ann-Bo 1-0")
    record_game(TEACHER, "Cy", "Di", "1-0", date=timezone.localdate())
    live, inactive = words(owner.get("/lists/sca/")), words(owner.get("/lists/sca/?show=inactive"))
    assert "Live 2 Inactive 2" in live
    assert ("Cy" in live, "Ann" in live, "Cy" in inactive, "Ann" in inactive) == (True, False, False, True)


@pytest.mark.parametrize(("days_ago", "pending"), [(0, True), (70, False)])
def test_a_month_is_pending_only_until_it_is_over(owner, days_ago, pending):
    new_list("fide")
    for name in ("Ann", "Bo"):
        add_player(TEACHER, name, rating=1800)
    record_game(TEACHER, "Ann", "Bo", "1-0", date=timezone.localdate() - timedelta(days_ago))
    pages = (owner.get("/lists/fide/"), page_of(owner, "Ann", "list=fide"))
    assert ["Pending" in words(page) for page in pages] == [pending, pending]


def test_pages_say_so_while_a_replay_is_under_way(owner, monkeypatch):
    play("Ann-Bo 1-0", day=9)
    assert "Updating" not in words(owner.get("/lists/elo/"))
    as_in_a_server(monkeypatch, long_replays=True)
    play("Ann-Bo 1-0", day=1)
    assert "Updating" in words(owner.get("/lists/elo/")) and "Updating" in words(page_of(owner, "Ann"))


def test_a_new_list_takes_past_games_under_its_own_rulebook_and_filter(organiser):
    play("Ann-Bo 1-0", size=9)
    play("Cy-Di 1-0", size=19)
    text = preset_text("elo").replace("k = 20", "k = 40")
    assert organiser.post("/lists/new", {"name": "New", "size": 9, "rules": "own", "text": text}).url == "/lists/new/"
    assert table(RatingList.objects.get(slug="new")) == {"Ann": 1520, "Bo": 1480}


def test_a_wrong_rulebook_is_refused_with_all_that_was_typed(organiser):
    text = preset_text("elo").replace("k = 20", "kay = 40")
    reply = organiser.post("/lists/new", {"name": "Juniors", "rules": "own", "text": text})
    assert "kay" in words(reply).partition("Name")[0] and "kay = 40" in reply.text and 'value="Juniors"' in reply.text
    assert RatingList.objects.count() == 1


def test_a_rulebook_adopted_from_a_day_leaves_earlier_games_alone(organiser):
    play("Ann-Bo 1-0", day=1)
    play("Cy-Di 1-0", day=9)
    text = preset_text("elo").replace("k = 20", "k = 40")
    shown = organiser.post("/lists/elo/rules/", {"rules": "own", "text": text, "start": "2025-03-05"})
    assert [each.player.name for each in shown.context["changes"]] == ["Cy", "Di"]
    organiser.post(
        shown.context["action"], {"action": "adopt", "draft": text, "start": "2025-03-05", "seen": "2025-03-05"}
    )
    assert table() == {"Cy": 1520, "Ann": 1510, "Bo": 1490, "Di": 1480}


def test_a_list_can_be_renamed_and_deleted(organiser):
    assert organiser.post("/lists/elo/edit/", {"name": "Blitz", "slug": "blitz"}).url == "/lists/blitz/"
    organiser.post("/lists/blitz/delete/")
    assert "No rating lists" in words(organiser.get("/lists/"))


def test_a_players_page_gives_each_change_with_its_reason_and_no_personal_detail():
    add_player(TEACHER, "<b>Ann", born="2014-05-31", email="ann@example.org", household="Quince family")
    play("<b>Ann-Bo 1-0", day=1)
    play("Bo-<b>Ann 1-0", day=2)
    reply = page_of(client_of("player"), "<b>Ann")
    assert re.search("Lost Bo .* as Black −10.6 1499.4 Lost .* Won Bo .* as White [+]10.0 1510.0 Won", words(reply))
    assert "Place 2 of 2" in words(reply) and "From 1510.0 on 1 Mar 2025 to 1499.4 on 2 Mar 2025." in reply.text
    assert not re.search("<b>Ann|2014|example.org|Quince", reply.text)


def test_a_server_rank_has_its_bar_and_a_strength_its_band(owner):
    new_list("igs"), new_list("strength")
    for day in (1, 2, 3):
        play("Ann-Bo 1-0", day=day, white_rank="5k", black_rank="5k", komi=6.5)
    assert "↓ 6k 16700 5k+ 17500 4k ↑ 18000" in words(page_of(owner, "Ann", "list=igs"))
    assert ['class="band"' in page_of(owner, "Ann", f"list={slug}").text for slug in ("strength", "elo")] == [
        True,
        False,
    ]


@pytest.mark.parametrize("rules", ["glicko2", "strength"])
def test_the_band_is_the_engines_deviation_and_outlasts_an_adjustment(owner, rules):
    rating_list = new_list(rules)
    for day in (1, 2, 3):
        play("Ann-Bo 1-0", day=day)
    ann = id_of("Ann")
    kept = [change.deviation for change in stored_changes(rating_list, ann)]
    assert kept == sorted(kept, reverse=True) and kept[-1] > 0
    adjust(TEACHER, rating_list.id, ann, day=march(4), rating=1900, why="Camp")
    doubts = [doubt for _, _, doubt in list_careers(rating_list, [ann])[ann].graph]
    assert doubts[:3] == kept and len(doubts) == 4 and doubts[3] > 0
    assert 'class="band"' in page_of(owner, "Ann", f"list={rules}").text


def test_a_presets_name_follows_the_reader_and_a_clubs_own_does_not(owner):
    preset = create_list(TEACHER, translate("Strength", "fr"), load_rulebook("strength"))
    own = new_list("glicko2")
    for language in LANGUAGES:
        titles = [owner.get(f"/lists/{each.slug}/?language={language}").context["title"] for each in (preset, own)]
        assert titles == [translate("Strength", language), "Our glicko2"]


def test_a_family_page_names_each_of_a_childs_ratings_in_the_readers_language(client):
    for name, preset in (("Strength", "strength"), ("Server ranks", "igs")):
        create_list(TEACHER, name, load_rulebook(preset), sport="go")
    spring_cup()
    path = f"/family/{families.give_link(TEACHER, id_of('Ann Ash')).secret}/"
    for language in ("fr", "zh_Hant"):
        page = client.get(f"{path}?language={language}").text
        assert f"<summary>{translate('Strength', language)} · " in page
        assert f"+100</span><small>{translate('Server ranks', language)}</small>" in page


def test_a_certificate_shows_with_its_reason_and_what_the_next_takes(owner):
    adopt_rulebook(TEACHER, None, load_rulebook("cga"))
    for number, opponent in enumerate(("Bo", "Cy", "Di", "Ed", "Flo"), 1):
        result = "1-0" if number < 4 else "0-1"
        play(f"Ann-{opponent} {result}", event="Spring", round=number, white_rank="15k", black_rank="15k")
    text = words(page_of(owner, "Ann"))
    held = re.search(r"Rank (\d+k)", text)[1]
    assert f"{held} Spring Not yet issued 1 Mar 2025 Entered at 15k and won 3 of 5" in text
    assert re.search(rf"next rating tournament as {held}: \d wins? \d+k certificate", text)


def test_a_merged_players_page_leads_to_the_one_who_was_kept(owner):
    play("Ann-Bo 1-0, Anne-Cy 1-0")
    merge_players(TEACHER, id_of("Anne"), id_of("Ann"))
    assert page_of(owner, "Anne").url == f"/players/{id_of('Ann')}/"


def test_erasing_a_player_erases_their_account_but_not_a_teachers(owner):
    play("Ann-Bo 1-0")
    for role, username, name in (("player", "quillon", "Ann"), ("organiser", "teacher", "Bo")):
        owner.post(f"/people/{person('volunteer', username).pk}/", {"role": role, "active": "on", "player": name})
        erase_player(TEACHER, id_of(name))
    assert "quillon" not in str([*User.objects.values(), *AuditEntry.objects.values()]).lower()
    assert list(User.objects.filter(is_active=True).order_by("pk").values_list("username", "player")) == [
        ("owner", None),
        ("teacher", None),
    ]


def test_the_calculator_gives_the_proper_game_and_its_stakes_and_records_nothing(owner):
    igs = new_list("igs")
    add_player(TEACHER, "Ann", rank="5k"), add_player(TEACHER, "Bo", rank="2k")
    before = table(igs)
    for pair in ("one=ann&other=bo", "one=bo&other=ann"):
        text = words(owner.get(f"/calculator/?{pair}&list=igs"))
        assert "Black 5k Ann White 2k Bo Stones 3" in text and says(text, "igs.proper", points=100)
    assert table(igs) == before
    assert "Black 20k White 16k" in words(owner.get("/calculator/ranks/?one=16+kyu&other=20K&rules=1"))


@pytest.mark.parametrize(("rank", "noted"), [("4级", True), ("4k", False)])
def test_a_rank_typed_as_in_china_gets_a_note(owner, rank, noted):
    calculated = owner.get("/calculator/ranks/", {"one": rank, "other": "9k", "rules": 1})
    added = owner.post("/players/new/", {"name": "Ann", "certificate": rank}, follow=True)
    assert [says(words(page), "handicap.chinese_scale") for page in (calculated, added)] == [noted, noted]


def test_namesakes_are_told_apart_when_picked(owner):
    first, second = (add_player(TEACHER, "Ann Lin", number=n, rating=rating) for n, rating in (("1", 900), ("2", 1100)))
    add_player(TEACHER, "Bo")
    assert f'value="Ann Lin #{first.id}"' in owner.get("/players/suggest/?field=one&one=lin").text

    def asked(name):
        return words(owner.get("/calculator/", {"one": name, "other": "Bo", "list": "elo"}))

    assert "Several players fit" in asked("Ann Lin") and "No player is called" in asked("Zed")
    assert "Rating 1100.0" in asked(f"Ann Lin #{second.id}")


@pytest.mark.parametrize("rules", ["sca", "igs", "strength", "egf", "fide", "glicko2"])
def test_no_page_takes_more_queries_for_more_rows(owner, rules):
    adopt_rulebook(TEACHER, None, load_rulebook("cga"))
    new_list(rules)

    def grown(events):
        rows = "".join(
            f"{timezone.localdate() - timedelta(20 - n)},Cup {n},{r},Ann,Guest {n} {'abc'[r - 1] * 4},{result},5k,5k\n"
            for n in events
            for r, result in enumerate(("1-0", "0-1", "1-0"), 1)
        )
        load("date,event,round,white,black,result,white_rank,black_rank\n" + rows, f"{events}.csv")
        pages = ("/", "/lists/", f"/lists/{rules}/", f"/lists/{rules}/?q=a", f"/players/{id_of('Ann')}/?list={rules}")
        return [queries(owner, url) for url in pages]

    few = grown(range(3))
    new_list("elo")
    assert grown(range(3, 12)) == few


def test_a_long_graph_is_thinned_without_losing_its_peak():
    points = [Point(date(2000, 1, 1) + timedelta(n), 2000 if n == 1234 else 1000 + n % 7) for n in range(5000)]
    graph = draw(points)
    assert graph.line.count("L") < 402 and " 0.00L" in graph.line and graph.last == points[-1]
    assert [level.label for level in graph.levels] == ["1000", "1500", "2000"]


def test_a_level_line_stands_in_the_middle():
    assert draw([Point(date(2025, 3, 1), 1500)] * 2).line == "M0 50.00L100.00 50.00"


def test_the_home_page_shows_the_next_step_to_those_who_can_take_it(owner):
    assert "Next: your players" in words(owner.get("/")) and "Next:" not in words(client_of("player").get("/"))
    add_player(TEACHER, "Ann")
    assert "Next: the first results" in words(owner.get("/"))
    play("Ann-Bo 1-0", event="Spring Cup")
    assert "Next:" not in (text := words(owner.get("/"))) and "1 Ann 1510.0" in text and "Spring Cup" in text


def test_a_norm_and_a_title_that_was_brought_along_show_by_name(owner):
    new_list("sca")
    players = "name,rating,titles\nAnn,1400,CC\n" + "".join(f"Pupil {n},1400,\n" for n in range(19))
    games = [f"{r + 1},Ann,Pupil {r},1-0" for r in range(5)] + [
        f"1,Pupil {n},Pupil {n + 1},1-0" for n in range(5, 19, 2)
    ]
    load("date,round,white,black,result\n" + "".join(f"2025-03-01,{game}\n" for game in games), "Open.csv", players)
    text = words(page_of(owner, "Ann", "list=sca"))
    assert "Chess Conqueror Title" in text and "Chess Ambassador norm Open 1 Mar 2025" in text
