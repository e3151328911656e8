import pytest

from rankbook.club.accounts.models import User
from rankbook.club.book import lists, players
from rankbook.club.book.ratings import lists_of
from rankbook.rulebooks import load_rulebook
from tests.club.book import TEACHER, play
from tests.said import says
from tests.web.people import client_of

pytestmark = pytest.mark.django_db
URL = "/players/my-rank/"


def newcomer(preset="igs", **details):
    lists.create_list(TEACHER, "Ranks", load_rulebook(preset))
    client, player = client_of("player"), players.add_player(TEACHER, "Ann", **details)
    User.objects.update(player=player)
    return client, player.id


def rank_of(player):
    return str(lists_of(player)[0][1].rank)


def test_a_newcomer_declares_a_provisional_rank_until_their_first_game():
    client, ann = newcomer()
    assert URL in client.get("/").text and URL in client.get(f"/players/{ann}/").text
    assert URL not in client_of("organiser").get(f"/players/{ann}/").text
    for written, shown in (("3d+", "3d?"), ("9p", "3d?"), ("BC", "BC"), ("8 kyu", "8k?")):
        client.post(URL, {"rank": written})
        assert rank_of(ann) == shown
    play("Ann-Bo 1-0")
    assert says(client.post(URL, {"rank": "5d"}).text, "book.rank_settled")
    assert rank_of(ann) == "8k?" and URL not in client.get(f"/players/{ann}/").text


@pytest.mark.parametrize("given", [{"rank": "9k"}, {"certificate": "9k"}, {"rating": 900}, {"preset": "egf"}])
def test_a_start_that_the_club_gave_stands_and_other_rules_take_no_estimate(given):
    client, ann = newcomer(**given)
    before = players.details_of(players.find_player(ann))["rank"]
    assert says(client.post(URL, {"rank": "5d"}).text, "book.rank_settled")
    assert players.details_of(players.find_player(ann))["rank"] == before


def test_an_account_with_no_player_is_told_whom_to_ask(organiser):
    assert says(organiser.post(URL, {"rank": "5d"}).text, "ladders.no_player")
