"""From a federation's list to its file, through the pages."""

from dataclasses import replace
from datetime import date

import pytest

from rankbook.club.book.lists import create_list
from rankbook.club.book.merging import merge_players
from rankbook.club.book.models import AuditEntry, PlayerRow
from rankbook.club.book.operation import operation
from rankbook.club.book.players import add_player, edit_player
from rankbook.club.book.privacy import erase_player, export_player
from rankbook.club.book.undoing import undo
from rankbook.club.events import closing, planning
from rankbook.club.federations import loading, ratings, store
from rankbook.club.federations.models import OfficialRating
from rankbook.formats.federation_lists import Federation, ListedPlayer
from rankbook.model.events import OfficialScale, Setup, System
from rankbook.rulebooks import load_rulebook
from tests.club.book import TEACHER
from tests.events.hall import Hall
from tests.federations.lists import egd, fide, load, serving
from tests.web.people import client_of

pytestmark = pytest.mark.django_db
JANUARY, FEBRUARY = date(2020, 1, 1), date(2020, 2, 1)
FIDE = [
    (990000011, "Quill, Ada", "NED", 1712, 2012),
    (990000022, "Tern, Bo", "NED", 1850, 2011),
    (990000033, "Tern, Bo", "CAN", 2100, 1970),
    (990000044, "Moss, Cy", "NED", 0, 2013),
]


@pytest.fixture
def teacher():
    return client_of("organiser")


def swiss(players="Di Wren", *, rated=True):
    hall = Hall.__new__(Hall)
    setup, day = Setup(System.DUTCH, 1, fide_rated=rated), date(2020, 3, 1)
    hall.id = planning.plan_event(TEACHER, "Open", sport="chess", setup=setup, start=day, time_control="90+30").pk
    hall.enter(players)
    return hall


def seeds(hall):
    tournament = hall.now.tournament
    return {tournament.name(player): tournament.strength(player) for player in tournament.entries}


def row(name):
    return PlayerRow.objects.get(name=name)


def match(teacher, hall, federation="fide", **answers):
    """Takes the page as it is filled in, but for these answers."""
    url = f"/events/{hall.id}/federations/{federation}/"
    filled = {field.name: field.value() or "" for field in teacher.get(url).context["form"]}
    return teacher.post(url, filled | answers)


def test_a_list_is_downloaded_shown_and_removed(teacher, monkeypatch):
    threads, start = [], loading.start_download
    monkeypatch.setattr(loading, "start_download", lambda *given: threads.append(start(*given)))
    with serving(fide(*FIDE)) as address:
        monkeypatch.setenv("RANKBOOK_LIST_FIDE", address)
        teacher.post("/federations/fide/download/")
        threads[0].join()
    assert teacher.get("/federations/loading/").headers["HX-Refresh"] == "true"
    assert teacher.get("/federations/").context["lists"][0]["stored"].players == 4
    assert teacher.post("/federations/fide/remove/", follow=True).context["lists"][0]["stored"] is None


def test_three_letters_enter_a_player_with_their_details(teacher):
    hall = swiss()
    assert "listed-found" not in teacher.get(f"/events/{hall.id}/entries/add/").text
    load(fide(*FIDE), today=JANUARY)
    [(_, [found])] = teacher.get(f"/events/{hall.id}/federations/search/?listed=qui").context["groups"]
    for _ in range(2):
        teacher.post(found["url"], {"listed": "qui"})
    ada = row("Ada Quill")
    assert (ada.fide_id, ada.country, ada.born, ada.family_name, ada.fide_title) == (
        "990000011",
        "NED",
        "2012",
        "Quill",
        "WFM",
    )
    assert seeds(hall) == {"Di Wren": "", "Ada Quill": "1712"}
    assert [(it.scale, it.rating, it.date) for it in ratings.latest_ratings(ada)] == [
        ("fide", 1712, JANUARY),
        ("fide_rapid", 1650, JANUARY),
    ]
    assert not ada.figures.exists()
    assert "1712" in teacher.get(f"/players/{ada.id}/").text


@pytest.mark.parametrize("is_the_same", [True, False])
def test_a_namesake_in_the_club_is_asked_about(teacher, is_the_same):
    load(fide(*FIDE), today=JANUARY)
    hall, bo = swiss(), add_player(TEACHER, "Bo Tern", born="2011")
    url = f"/events/{hall.id}/federations/fide/990000033/"
    assert len(teacher.post(url, {"listed": "ter"}).context["review"].questions()) == 1
    teacher.post(url, {"who-0": bo.id if is_the_same else "new", "guests": "on"})
    entered = PlayerRow.objects.get(fide_id="990000033")
    assert (entered == bo, entered.id in hall.now.tournament.entries) == (is_the_same, True)


def test_a_fide_event_is_seeded_by_fides_rating_and_never_by_the_academys():
    create_list(TEACHER, "Academy", load_rulebook("elo"), sport="chess")
    swiss("Ada Quill; Cy Moss", rated=False).play()
    assert seeds(swiss("Ada Quill 1712; Cy Moss")) == {"Ada Quill": "1712", "Cy Moss": ""}
    hall = swiss("Ada Quill; Cy Moss; Di Wren 1400", rated=False)
    assert set(seeds(hall).values()) == {"1510", "1490", "1400"}
    notes = planning.replan_event(TEACHER, hall.id, setup=replace(hall.now.tournament.setup, fide_rated=True))
    assert seeds(hall) == {"Ada Quill": "1712", "Cy Moss": "", "Di Wren": "1400"}
    assert [note.key.partition(".")[2] for note in notes] == ["reseeded", "now_unrated", "ratings_kept"]


@pytest.mark.parametrize(
    ("clock", "scale"), [("90+30", "fide"), ("15+10", "fide_rapid"), ("3+2", "fide_blitz"), ("", "fide")]
)
def test_fides_rating_for_a_clock(clock, scale):
    assert ratings.fide_scale(clock) == scale


def test_a_whole_entry_list_is_matched_and_then_refreshed(teacher):
    load(fide(*FIDE), today=JANUARY)
    hall = swiss("Ada Quill; Bo Tern; Cy Moss; Di Wren")
    match(teacher, hall)
    assert seeds(hall) == {"Ada Quill": "1712", "Bo Tern": "", "Cy Moss": "", "Di Wren": ""}
    assert [row(name).fide_id for name in ("Bo Tern", "Cy Moss")] == ["", "990000044"]
    load(fide((990000011, "Quill, Ada", "NED", 1730, 2012), *FIDE[1:]), today=FEBRUARY)
    match(teacher, hall, **{f"who-{row('Bo Tern').id}": "990000022"})
    assert seeds(hall) == {"Ada Quill": "1730", "Bo Tern": "1850", "Cy Moss": "", "Di Wren": ""}
    ada = row("Ada Quill").id
    assert ratings.official_ratings([ada], OfficialScale.FIDE, date(2020, 1, 31))[ada].rating == 1712


def test_after_the_first_round_a_list_gives_numbers_and_leaves_the_seeding(teacher):
    hall = swiss("Ada Quill 1700; Cy Moss")
    hall.play()
    load(fide(*FIDE), today=JANUARY)
    match(teacher, hall)
    assert (seeds(hall)["Ada Quill"], row("Ada Quill").fide_id) == ("1700", "990000011")


def test_a_mistyped_number_does_not_bring_a_strangers_rating(teacher):
    load(fide(*FIDE), today=JANUARY)
    hall = swiss("Ada Quill")
    edit_player(TEACHER, row("Ada Quill").id, fide_id="990000033")
    match(teacher, hall)
    assert not OfficialRating.objects.exists()


def test_an_official_rating_is_undone_exported_and_erased(teacher):
    load(fide(*FIDE), today=JANUARY)
    match(teacher, hall := swiss("Ada Quill"))
    assert teacher.get("/results/log/").status_code == 200
    undo(TEACHER, AuditEntry.objects.get(action="federation.audit_rating").id)
    assert not OfficialRating.objects.exists()
    match(teacher, hall)
    ada = row("Ada Quill")
    assert export_player(TEACHER, ada.id)["official_ratings"][0]["rating"] == 1712
    edit_player(TEACHER, ada.id, fide_id="1")
    assert ratings.latest_ratings(row("Ada Quill")) == []
    erase_player(TEACHER, ada.id)
    assert not OfficialRating.objects.exists()


def take(player, federation, number, rating):
    with operation(TEACHER) as op:
        ratings.take_listed(op, player, store.stored_list(federation), ListedPlayer(number, "Tern", "Bo", "", rating))


def held(player, scale):
    return ratings.official_ratings([player], scale, FEBRUARY)[player].rating


@pytest.mark.parametrize("federation", [Federation.FIDE, Federation.CFC])
@pytest.mark.parametrize("number", ["990022", "990033"], ids=["a corrected list", "a namesake"])
def test_undoing_a_rating_brings_back_the_one_that_it_replaced(federation, number):
    load(fide(*FIDE), today=JANUARY)
    load(b'"CFC#"\n990011,2027-03-18,"Vorel","Ada","ON",Ottawa",1712,1750,1650,1688,,0\n', today=JANUARY)
    bo, scale = add_player(TEACHER, name="Bo Tern").id, OfficialScale(federation)
    take(bo, federation, "990022", 1850)
    before = AuditEntry.objects.latest("id").id
    take(bo, federation, number, 2100)
    assert held(bo, scale) == 2100
    for entry in list(AuditEntry.objects.filter(id__gt=before).order_by("-id")):
        undo(TEACHER, entry.id)
    assert (held(bo, scale), ratings.numbers_in(federation, [row("Bo Tern")])) == (1850, {bo: "990022"})


def test_two_records_with_a_rating_of_the_same_day_merge():
    bo, twin = (add_player(TEACHER, name=name).id for name in ("Bo Tern", "B. Tern"))
    with operation(TEACHER) as op:
        for player in (bo, twin):
            ratings.record_typed(op, player, OfficialScale.FIDE, 1850, JANUARY)
    merged = merge_players(TEACHER, twin, bo)
    assert [one.rating for one in ratings.latest_ratings(row("Bo Tern"))] == [1850]
    undo(TEACHER, merged.id)
    assert held(twin, OfficialScale.FIDE) == 1850


def test_a_mcmahon_takes_ranks_ratings_and_clubs_from_the_egd(teacher):
    load(egd((99000011, "Quill Ada", "NL", "Gron", "6k", 1484), day="2 Jan 2020"))
    hall = Hall("Ada Quill 8k; Bo Tern 3k", System.MCMAHON)
    match(teacher, hall, "egd")
    entry = hall.now.tournament.entries[row("Ada Quill").id]
    assert (seeds(hall), entry.rating, entry.club) == ({"Ada Quill": "6k", "Bo Tern": "3k"}, 1484, "Gron")


def test_the_check_asks_for_what_is_missing_until_nothing_is(teacher):
    hall = swiss("Ada Quill; 林小雨")
    hall.play()
    closing.finish(TEACHER, hall.id)
    url, ada, lin = f"/events/{hall.id}/files/trf/check/", row("Ada Quill").id, row("林小雨").id
    given = {"place": "Delft", "country": "ned", "director": "Ida Judge", "country-everybody": "ned"}
    given |= {
        f"fide_id-{ada}": "990000011",
        f"fide_id-{lin}": "990000022",
        f"country-{ada}": "",
        f"country-{lin}": "CHN",
    }
    given |= {f"name-{lin}": "Lin, Xiaoyu"}
    assert set(teacher.get(url).context["form"].fields) == set(given)
    wrong = teacher.post(url, given | {"country": "Holland", f"name-{lin}": "林"})
    assert set(wrong.context["form"].errors) == {"country", f"name-{lin}"}
    assert teacher.post(url, given, follow=True).context["form"].parts() == []
    trf = b"".join(teacher.get(url.removesuffix("check/")).streaming_content).decode()
    assert all(text in trf for text in ("022 Delft", "032 NED", "Lin, Xiaoyu", "CHN   990000022", "NED   990000011"))


def test_the_clubs_federation_comes_first(teacher):
    hall = Hall("Ada Quill 8k; Bo Tern 3k", System.MCMAHON, rounds=1)
    hall.play()
    closing.finish(TEACHER, hall.id)
    teacher.post("/federations/choose/", {"go": "aga"})
    first = teacher.get(f"/events/{hall.id}/finish/").context["files"][0]
    assert (first["format"], first["gaps"]) == ("aga", 1)
