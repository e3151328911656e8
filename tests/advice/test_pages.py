import io
from datetime import date

import pytest
from django.urls import reverse
from pypdf import PdfReader

from rankbook.club.advice import advising
from rankbook.club.awards import printing
from rankbook.club.book import players
from rankbook.club.book.models import Club, PlayerRow
from rankbook.club.book.raising import raise_rank
from rankbook.club.events.entries import add_entries
from rankbook.model.events import Sport
from tests.advice.schools import games_sheet, imported, players_sheet
from tests.club.book import TEACHER, id_of, new_list, play
from tests.events.hall import Hall
from tests.said import says
from tests.web.people import client_of

pytestmark = pytest.mark.django_db
ADVICE_WORDS = ("Stuck<", "Under-ranked", "Inflated", "ranks weaker", "ranks stronger")


@pytest.fixture
def school(tmp_path, monkeypatch):
    monkeypatch.setattr(Club, "today", lambda club: date(2024, 12, 1))
    imported(tmp_path, games_sheet(), players_sheet())


def test_the_teacher_sees_flags_and_no_rank_changes(school):
    before, organiser = list(PlayerRow.objects.values()), client_of("organiser")
    page = organiser.get("/advice/")
    assert page.context["page"][0].player.name == "Sam Stuck"
    assert {name: page.context["counts"][name] for name in ("stuck", "inflated")} == {"stuck": 1, "inflated": 6}
    assert len(organiser.get("/advice/?q=willow").context["page"]) == 6
    assert says(organiser.get("/advice/groups/").text, "advice.group_inflated")
    assert list(PlayerRow.objects.values()) == before


@pytest.mark.parametrize("role", ["volunteer", "player"])
def test_only_organisers_see_flags(school, role):
    client = client_of(role)
    assert [client.get(url).status_code for url in ("/advice/", "/advice/groups/")] == [403, 403]
    for name in ("Sam Stuck", "Puffed 0"):
        report = client.get(f"/advice/progress/{id_of(name)}/").text.replace(name, "")
        assert "Next goal" in report
        assert [word for word in ADVICE_WORDS if word in report] == []


def test_the_fit_is_kept_until_the_games_or_the_anchors_change(school, monkeypatch):
    fits, fit = [], advising.fit_ranks
    monkeypatch.setattr(advising, "_fit", advising._LastFit())
    monkeypatch.setattr(advising, "fit_ranks", lambda *question: fits.append(question) or fit(*question))
    sam = id_of("Sam Stuck")
    suggested = advising.suggestions([sam])
    players.edit_player(TEACHER, sam, email="sam@example.org")
    assert (advising.suggestions([sam]), len(fits)) == (suggested, 1)
    assert suggested[sam].rank.level >= -15
    play("Ann-Bo 1-0", sport=Sport.GO)
    advising.club_advice()
    players.edit_player(TEACHER, id_of("Adult 8"), anchor=False)
    advising.club_advice()
    assert len(fits) == 3


def test_a_suggestion_on_the_entry_list_waits_to_be_accepted(school):
    hall, client, sam = Hall("Sam Stuck"), client_of("organiser"), id_of("Sam Stuck")
    add_entries(TEACHER, hall.id, dict.fromkeys(map(id_of, ("Fair 0", "Fair 1", "Puffed 0"))))
    entry_list, accept = reverse("events:entries", args=[hall.id]), f"/advice/entries/{hall.id}/{sam}/"
    advice = f"/advice/entries/{hall.id}/"
    assert f'hx-get="{advice}"' in client.get(entry_list).text

    def offered():
        return {player: each.rank for player, _, _, each in client.get(advice).context["suggested"]}

    ((player, rank),) = offered().items()
    assert (player, str(hall.now.tournament.rank(sam))) == (sam, "20k")
    assert f'value="{rank}">Enter at {rank}' in client.get(advice).text
    client.post(accept, {"rank": str(rank)})
    assert (hall.now.tournament.rank(sam), offered()) == (rank, {})
    hall.release()
    client.post(accept, {"rank": "5k"})
    assert hall.now.tournament.rank(sam) == rank


def test_a_chess_club_has_no_advice():
    play("Ann-Bo 1-0")
    assert "No advice yet" in client_of("organiser").get("/advice/").text
    assert advising.suggestions([id_of("Ann")]) == {}


@pytest.mark.parametrize(("paper", "width"), [("a4", 595), ("letter", 612)])
def test_the_report_is_one_page_however_long_the_names(school, paper, width):
    sam = id_of("Sam Stuck")
    players.edit_player(TEACHER, sam, print_name="#Sam *Stuck* " + "Longname " * 15, school="School " * 25)
    players.edit_player(TEACHER, id_of("Fair 0"), display_name="अनया " + "W" * 150)
    printing.edit_stationery(TEACHER, paper=paper)
    (page,) = PdfReader(io.BytesIO(client_of("player").get(f"/advice/progress/{sam}/report.pdf").getvalue())).pages
    text = " ".join(page.extract_text().split())
    assert round(page.mediabox.width) == width
    assert "#Sam *Stuck*" in text
    assert "as 20k, 2 wins earn the 18k certificate" in text
    assert "30 Nov 2024" in text


def test_the_report_gives_a_child_with_a_certificate_no_second_rank(school):
    new_list("igs")
    report = client_of("player").get(f"/advice/progress/{id_of('Sam Stuck')}/").context["report"]
    assert [label for label, _ in report.figures] == ["Certificate", "Games in a year", "Won"]
    assert (len(report.goals.rows), len(report.charts)) == (1, 2)


def test_a_newcomer_has_a_report_and_an_unprintable_name_is_explained():
    client = client_of("organiser")
    new, unprintable = (players.add_player(TEACHER, name).id for name in ("Nell New", "अनया"))
    assert (
        "No games yet."
        in PdfReader(io.BytesIO(client.get(f"/advice/progress/{new}/report.pdf").getvalue())).pages[0].extract_text()
    )
    assert "U+0905" in client.get(f"/advice/progress/{unprintable}/report.pdf", follow=True).text


def test_a_child_is_raised_from_beside_the_advice(school):
    client, sam = client_of("organiser"), id_of("Sam Stuck")

    def row():
        return next(each for each in client.get("/advice/").context["page"] if each.player.id == sam)

    rank = row().advice.entry_rank
    assert f"{reverse('players:raise', args=[sam])}?rank={rank}&amp;why=" in client.get("/advice/").text
    raise_rank(TEACHER, sam, rank, why="The advice")
    assert (row().holding.entry, row().advice.entry_rank, row().can_be_raised) == (rank, rank, False)
