"""Namesakes, doubts and unused details, through the pages that enter players."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from rankbook.club.awards.models import Certificate
from rankbook.club.book import lists, privacy
from rankbook.club.book.households import status_of
from rankbook.club.book.models import EntryRow, EventRow, GameRow, PlayerRow
from rankbook.club.book.players import add_player, present_players
from rankbook.club.events import entering, planning
from rankbook.club.events.models import ManagedEvent, SignUp
from rankbook.club.events.pasted import read_pasted
from rankbook.formats.registry import convert
from rankbook.model.events import System
from rankbook.rulebooks import parse_rulebook, preset_text
from rankbook.web.events import entering as pages
from tests.club.book import TEACHER, id_of, march, new_list, play, read
from tests.events.hall import Hall
from tests.web.people import client_of

pytestmark = pytest.mark.django_db
STRANGER = "Mei Lin 8k 2011, Oak"


@pytest.fixture
def teacher(settings, tmp_path):
    settings.DATA_FOLDER = tmp_path
    return client_of("organiser")


@pytest.fixture
def mei():
    return add_player(TEACHER, "Mei Lin", school="Maple", born="2016", rank="25k", sport="go").id


@pytest.fixture
def hall():
    return Hall("Ann Quill 15k")


def paste(teacher, hall, text, **more):
    return teacher.post(f"/events/{hall.id}/entries/add/", {"text": text, **more}, follow=True)


def answer(teacher, page, *choices, **more):
    """Each question in turn."""
    given = {field.name: choice for field, choice in zip(page.context["review"].questions(), choices, strict=True)}
    return teacher.post(page.request["PATH_INFO"], given | more, follow=True)


def entered(hall):
    return [
        (row.player_id, str(row.rank), row.school) for row in EntryRow.objects.filter(event=hall.id).order_by("id")
    ][1:]


def sign_up(hall, *requests):
    planning.edit_hall(TEACHER, hall.id, signing_up=True)
    for name, rank, school in requests:
        entering.sign_up(hall.id, name, rank=rank, school=school)
    return {"approve": " ".join(str(row.id) for row in hall.now.managed.sign_ups.all())}


def test_a_clean_list_is_one_click_and_is_shown_first_as_it_is_typed(teacher, hall, mei):
    text = "Mei Lin 22k\n" + "\n".join(f"Child {one}{other} 20k, Oak" for one in "ABCDEF" for other in "abcdefghij")
    shown = teacher.post(f"/events/{hall.id}/entries/preview/", {"text": text}).context["review"].groups()
    assert (shown["known"]["count"], shown["new"]["rows"][0].particulars, entered(hall)) == (1, "20k · Oak", [])
    paste(teacher, hall, text)
    assert (len(entered(hall)), entered(hall)[0]) == (61, (mei, "22k", ""))


@pytest.mark.parametrize("door", ["paste", "sheet", "sign-up"])
def test_a_stranger_with_a_members_name_is_asked_about(teacher, hall, mei, door):
    more = sign_up(hall, ("Mei Lin", "8k", "Oak")) if door == "sign-up" else {}
    if more:
        page = teacher.post(f"/events/{hall.id}/entries/sign-ups/", more)
    elif door == "sheet":
        page = paste(teacher, hall, "", file=SimpleUploadedFile("a.csv", b"name,rank,born,school\nMei Lin,8k,2011,Oak"))
    else:
        page = paste(teacher, hall, STRANGER)
    more |= {"reviewed": "yes", "guests": "on"}
    assert answer(teacher, page, "", **more).context["review"].errors and entered(hall) == []
    answer(teacher, page, "new", **more)
    answer(teacher, page, "new", **more)  # a reload repeats nothing
    ((other, *entry),) = entered(hall)
    assert (other != mei, entry, status_of(other, march(1))) == (True, ["8k", "Oak"], "guest")
    assert list(PlayerRow.objects.filter(name="Mei Lin").values_list("school", "number")) == [
        ("Maple", ""),
        ("Oak", ""),
    ]


@pytest.mark.parametrize("is_same", [True, False])
def test_an_answer_is_not_asked_for_again(teacher, hall, mei, is_same):
    answer(teacher, paste(teacher, hall, STRANGER), mei if is_same else "new")
    paste(teacher, later := Hall("Ann Quill", day=8), STRANGER)
    assert entered(later) == entered(hall) and (entered(hall)[0][0] == mei) == is_same


def test_two_sign_ups_of_one_name_from_two_schools_are_two_entries(teacher, hall):
    waiting = sign_up(hall, ("Mei Lin", "25k", "Maple"), ("Mei Lin", "8k", "Oak"))
    teacher.post(f"/events/{hall.id}/entries/sign-ups/", waiting)
    assert [entry[1:] for entry in entered(hall)] == [("25k", "Maple"), ("8k", "Oak")]


def test_a_second_sign_up_that_may_be_a_correction_can_be_left_out(teacher, hall):
    waiting = sign_up(hall, ("Mei Lin", "15k", ""), ("Mei Lin", "14k", "Oak"))
    answer(teacher, teacher.post(f"/events/{hall.id}/entries/sign-ups/", waiting), "out", reviewed="yes", **waiting)
    assert ([entry[1] for entry in entered(hall)], hall.now.managed.sign_ups.count()) == (["15k"], 0)


def test_a_sign_up_for_an_entrant_changes_nothing(teacher, hall):
    before = hall.now.tournament
    teacher.post(f"/events/{hall.id}/entries/sign-ups/", sign_up(hall, ("Ann Quill", "14k", "Oak")))
    assert (hall.now.tournament.players, hall.now.tournament.entries) == (before.players, before.entries)


def test_namesakes_in_one_paste_need_no_ids(teacher, hall, mei):
    paste(teacher, hall, f"{STRANGER}\nMei Lin 24k")
    assert [(player == mei, rank) for player, rank, _ in entered(hall)] == [(False, "8k"), (True, "24k")]


def test_a_guess_is_shown_before_it_is_saved_and_the_list_can_be_mended(teacher, hall):
    page = paste(teacher, hall, "Mei Ling Lin Maple School 15k")
    assert page.context["review"].groups()["new"]["rows"][0].notes and entered(hall) == []
    assert teacher.get(page.context["back"]).context["form"]["text"].value() == "Mei Ling Lin Maple School 15k"


def test_a_recognised_name_can_be_declared_another_child(teacher, hall, mei):
    answer(teacher, paste(teacher, hall, "Mei Lin 24k", check=""), strangers=[1])
    assert entered(hall)[0][0] != mei


def test_many_like_questions_take_one_answer(teacher, hall):
    ids = [add_player(TEACHER, name, school="Maple").id for name in ("Bo Ash", "Cy Elm", "Di Fir", "Ed Yew")]
    page = paste(teacher, hall, "Oak School:\nBo Ash 9k\nCy Elm 9k\nDi Fir 9k\nEd Yew 9k")
    answer(teacher, page, "", "", "", "new", rest="same")
    assert [player in ids for player, *_ in entered(hall)] == [True, True, True, False]


def test_an_erased_child_is_asked_about_and_stays_out(teacher, hall, mei):
    privacy.erase_player(TEACHER, mei)
    answer(teacher, paste(teacher, hall, "Lin, Mei 20k mei@home.example"), mei)
    assert (entered(hall), [row.name for row in present_players()]) == ([], ["Ann Quill"])


def test_erasure_takes_the_childs_own_sign_up_and_announcement_but_not_a_namesakes(hall):
    day = ManagedEvent.objects.get(pk=hall.id)
    al, mei = (add_player(TEACHER, name, school="Maple").id for name in ("Al", "Mei Lin"))
    for name, school in (("Lin, Mei", "Maple"), ("Mei Lin", "Oak")):
        SignUp.objects.create(day=day, name=name, school=school)
    ManagedEvent.objects.update(announcement="Finals in the hall: Lin, Mei at table 1")
    privacy.erase_player(TEACHER, al)
    assert ManagedEvent.objects.get().announcement
    assert [each["school"] for each in privacy.export_player(TEACHER, mei)["sign_ups"]] == ["Maple"]
    privacy.erase_player(TEACHER, mei)
    assert (ManagedEvent.objects.get().announcement, SignUp.objects.get().school) == ("", "Oak")


def test_erasure_takes_a_sign_up_under_the_name_on_the_childs_certificates(hall):
    mei = add_player(TEACHER, "Mei Lin", print_name="Maisie Lin").id
    SignUp.objects.create(day=ManagedEvent.objects.get(pk=hall.id), name="Lin, Maisie")
    privacy.erase_player(TEACHER, mei)
    assert not SignUp.objects.exists()


def unused(hall, text):
    return [
        (note.key, *map(str, note.figures.values()))
        for note in entering.add_list(TEACHER, hall.id, read_pasted(text, "list"), ["list"], {})
    ][1:]


def test_a_members_listed_certificate_or_rating_is_taken_or_noted(hall):
    for name in ("Bo", "Cy"):
        add_player(TEACHER, name, sport="go")
    play("Bo-Di 1-0", sport="go")
    assert unused(hall, "Bo holds 9k\nCy holds 9k") == [
        ("matching.certificate_unused", "Bo", "9k", str(entering.Reason("matching.none"))),
        ("importing.details_added", "1"),
    ]
    assert entered(hall)[1] == (id_of("Cy"), "9k", "")
    new_list("sca", sport="chess")
    add_player(TEACHER, "Ed", sport="chess", rating=1200)
    chess = Hall("Flo 1000", System.DUTCH, sport="chess", day=2)
    assert unused(chess, "Ed 1300") == [("matching.rating_unused", "Ed", "1300", "1200")]


def test_a_level_of_the_clubs_own_rules_is_read_as_one(teacher, hall):
    lists.create_list(TEACHER, "Academy", parse_rulebook(preset_text("sca").replace("Advanced =", "Rooks ="), "ours"))
    page = paste(teacher, hall, "Bo Ash rooks", check="")
    assert [row[1:3] for row in page.context["review"].groups()["new"]["rows"]] == [("Bo Ash", "Rooks")]


def test_every_member_of_a_large_club_can_be_picked(teacher, hall, monkeypatch):
    monkeypatch.setattr(pages, "MOST_TO_PICK", 2)
    for name in ("Bo", "Cy", "Di"):
        add_player(TEACHER, name)
    page = teacher.get(f"/events/{hall.id}/entries/add/")
    assert "the first 2 of 3" in page.text
    assert [row.name for row, _ in teacher.get(page.request["PATH_INFO"], {"q": "di"}).context["members"]] == ["Di"]


def test_an_event_goes_from_upload_to_certificates_beside_namesakes_from_another_school(teacher):
    """The file gives no school. A rank or a number raises the question, and the third namesake is ticked."""
    Hall("Zed Zero 9k")
    ours = {"Ann Ash": {"rank": "28k"}, "Bo Birch": {"aga_id": "9"}, "Cy Cedar": {"rank": "14k"}}
    ours = [add_player(TEACHER, name, school="Maple", sport="go", **details).id for name, details in ours.items()]
    sheet = "family_name,given_name,rank,aga_id\nAsh,Ann,15k,1\nBirch,Bo,15k,2\nCedar,Cy,15k,3\nDale,Di,15k,4\n"
    rounds = ("1,Ash Ann,Birch Bo", "1,Cedar Cy,Dale Di", "2,Ash Ann,Cedar Cy", "2,Birch Bo,Dale Di")
    games = "date,event,round,white,black,result\n" + "".join(f"2025-02-01,Open,{game},1-0\n" for game in rounds)
    xml = convert(read(games, roster=sheet), "opengotha").data

    def upload():
        return teacher.post("/imports/", {"results": SimpleUploadedFile("open.xml", xml)}).url + "match/"

    form = teacher.get(url := upload()).context["form"]
    (recognised,) = form.groups()["known"]["rows"]
    assert (recognised.name, [field.label[:8] for field in form.questions()]) == ("Cedar Cy", ["Ash Ann ", "Birch Bo"])
    given = {field.name: "new" for field in form.questions()}
    teacher.post(url, given | {"strangers": recognised.number, "confirm": ""})
    event = EventRow.objects.get(name="Open")
    teacher.post(f"/events/{event.id}/certificates/issue/")
    issued = Certificate.objects.values_list("player", flat=True)
    assert len(issued) == 3 and set(issued).isdisjoint(ours)
    again = teacher.get(url := upload()).context["form"]
    teacher.post(url, {"confirm": ""})
    assert (again.questions(), GameRow.objects.count(), present_players().count()) == ([], 4, 8)
