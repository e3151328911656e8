from datetime import date, timedelta

import pytest

from rankbook.club.book import lists, players, privacy, undoing
from rankbook.club.book.models import EventRow, GameRow
from rankbook.rulebooks import load_rulebook
from tests.club.book import TEACHER, id_of, load, play, table, wall_chart
from tests.said import Said, says
from tests.web.people import client_of

pytestmark = pytest.mark.django_db
RESULT = {"white": "ann", "black": "Bo", "result": "0-1", "event": "chess", "date": "2025-03-02", "key": "k"}
RESULT["sure"] = RESULT["date"]


def as_shown(client, url):
    return {field.name: field.value() for field in client.get(url).context["form"] if field.value() is not None}


def test_a_form_sent_twice_records_one_game():
    play("Ann-Bo 1-0")
    volunteer = client_of("volunteer")
    replies = [volunteer.post("/results/new/", RESULT) for _ in range(2)]
    assert wall_chart() == "Ann-Bo 1-0, Ann-Bo 0-1"
    assert replies[1].url == "/results/new/?event=chess&date=2025-03-02&sure=2025-03-02"


@pytest.mark.parametrize("wrong", [{"black": "Nobody"}, {"black": "Ann"}, {"event": "9" * 30}, {"komi": "nan"}])
def test_a_refused_result_keeps_what_was_typed(organiser, wrong):
    play("Ann-Bo 1-0")
    reply = organiser.post("/results/new/", RESULT | wrong)
    assert reply.context["form"].errors and 'value="ann"' in reply.text and 'value="0-1" required checked' in reply.text
    assert wall_chart() == "Ann-Bo 1-0"


def test_a_volunteer_takes_back_only_their_own_result():
    play("Ann-Bo 1-0")
    volunteer, teachers = client_of("volunteer"), undoing.entries()[0]
    volunteer.post("/results/new/", RESULT)
    assert volunteer.post(f"/results/log/{teachers.id}/undo/").status_code == 403
    reply = volunteer.post(f"/results/log/{undoing.entries()[0].id}/undo/", {"next": "//elsewhere.example/"})
    assert (wall_chart(), reply.url) == ("Ann-Bo 1-0", "/results/")


def test_a_correction_is_shown_before_it_is_made(organiser):
    [game] = play("Ann-Bo 1-0")
    url = f"/results/{game}/change/"
    answers = as_shown(organiser, url)
    assert "Nothing differs" in organiser.post(url, answers).text
    preview = organiser.post(url, answers | {"result": "0-1"}).context["preview"]
    assert {effect.player.name: effect.change for effect in preview.lists[0].players} == {"Ann": -20, "Bo": 20}
    assert wall_chart() == "Ann-Bo 1-0"
    organiser.post(url, answers | {"result": "0-1", "confirm": "", "why": "Misread"})
    assert (table(), undoing.entries()[0].why) == ({"Bo": 1510, "Ann": 1490}, "Misread")


def test_swapping_the_colours_leaves_each_player_their_own_rank(organiser):
    [game] = play("Ann-Bo 1-0", white_rank="5k", black_rank="9k")
    url = f"/results/{game}/change/"
    organiser.post(url, as_shown(organiser, url) | {"white": "Bo", "black": "Ann", "confirm": ""})
    row = GameRow.objects.get()
    assert (wall_chart(), str(row.white_rank), str(row.black_rank)) == ("Bo-Ann 1-0", "9k", "5k")


def test_an_undated_game_of_an_erased_player_can_be_corrected(organiser):
    load("white,black,result\nAnn,Bo,1-0")
    privacy.erase_player(TEACHER, id_of("Ann"))
    url = f"/results/{GameRow.objects.get().id}/change/"
    organiser.post(url, as_shown(organiser, url) | {"result": "0-1", "confirm": ""})
    assert undoing.entries()[0].after == {"result": "0-1"}


def test_voiding_shows_the_certificate_at_stake_and_can_be_reversed(organiser):
    lists.adopt_rulebook(TEACHER, None, load_rulebook("cga"))
    first, _ = play("Ann-Bo 1-0, Cy-Ann 0-1", event="Cup", white_rank="25k", black_rank="25k")
    shown = organiser.get(f"/results/{first}/void/").text
    assert "<del>23k</del> → <b>25k</b>" in shown
    organiser.post(f"/results/{first}/void/", {"confirm": ""})
    assert wall_chart() == "Cy-Ann 0-1"
    organiser.post(f"/results/{first}/void/?restore", {"confirm": ""})
    assert wall_chart() == "Ann-Bo 1-0, Cy-Ann 0-1"


def test_the_cross_table_reads_like_the_wall_chart(organiser):
    play("Ann-Bo 1-0, Cy-Di 1/2-1/2", event="Cup", round=1, sport="chess")
    play("Cy-Ann 0-1, Di-Bo +/-", event="Cup", round=2, sport="chess")
    url = f"/events/{EventRow.objects.get().id}/"
    [division] = organiser.get(url).context["divisions"]
    chart = {line["name"]: " ".join(f"{m.opponent}:{m.sign}" for m in line["marks"]) for line in division["lines"]}
    assert list(chart.items()) == [("Ann", "4:1 3:1"), ("Di", "3:½ 4:+"), ("Cy", "2:½ 1:0"), ("Bo", "1:0 2:−")]
    assert [line.game.round for line in organiser.get(f"{url}games/?round=1").context["lines"]] == [1, 1]


def test_games_that_make_no_cross_table_say_why(organiser):
    play("Ann-Bo 1-0, Ann-Cy 1-0", event="Cup", round=1)
    reply = organiser.get(f"/events/{EventRow.objects.get().id}/")
    assert reply.status_code == 200 and "do not make a cross table" in reply.text


def test_an_event_is_created_edited_and_deleted(organiser):
    url = organiser.post("/events/new/played-elsewhere/", {"name": "Cup", "sport": "go", "start": date.today()}).url
    assert "No games yet" in organiser.get(url).text
    answers = as_shown(organiser, f"{url}edit/")
    assert organiser.post(f"{url}edit/", answers | {"end": date.today() - timedelta(days=1)}).context["form"].errors
    assert "Town Hall" in organiser.post(f"{url}edit/", answers | {"place": "Town Hall"}, follow=True).text
    organiser.post(f"{url}delete/")
    assert not EventRow.objects.exists()


def test_a_game_of_under_four_moves_is_not_rated_until_its_count_is_corrected(organiser):
    ranks = lists.create_list(TEACHER, "Ranks", load_rulebook("igs"))
    ann, _ = (players.add_player(TEACHER, name, rank="8k") for name in ("Ann", "Bo"))
    page = f"/players/{ann.id}/?list={ranks.slug}"
    organiser.post("/results/new/", RESULT | {"event": "go", "moves": 3})
    assert says(organiser.get(page).text, "igs.too_short", least=4)
    url = f"/results/{GameRow.objects.get().id}/change/"
    organiser.post(url, as_shown(organiser, url) | {"moves": 130, "confirm": ""})
    assert says(organiser.get(page).text, "igs.proper", outcome=Said("rating.lost"), opponent="8k")
    assert says(organiser.post(url, as_shown(organiser, url) | {"white_rank": "8级"}).text, "handicap.chinese_scale")
