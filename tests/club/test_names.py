import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rankbook.club.book.models import PlayerRow
from rankbook.club.book.names import discreet_name, search_words
from rankbook.club.book.players import add_player
from rankbook.club.events.short_names import short_names
from tests.club.book import TEACHER
from tests.web.test_api import holder, post


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Mei Lin林梅", "Mei L."),
        ("MeiLin林梅", "Mei L."),
        ("林梅Mei Lin", "Mei L."),
        ("Mei林梅", "Mei"),
        ("Mei(林梅)", "Mei"),
        ("Meilin（林梅）", "Mei…"),
        ("林梅(Mei)", "林○○"),
        ("(林梅)", "林○○"),
        ("林 梅", "林○○"),
        ("김민준", "김○○"),
        ("MeiLin", "Mei L."),
        ("mei_lin", "mei L."),
        ("mei.lin@home.example", "mei L."),
        ("annexample", "anne…"),
        ("ANNEXAMPLE", "ANNE…"),
        ("Mei Lin (Gr 3)", "Mei L."),
        ("Mei Lin, Gr 3", "Mei L."),
        ("Mei Lin 3B", "Mei L."),
        ("Mei Lin - Maple School", "Mei L."),
        ("Tom Example Jr.", "Tom E."),
        ("Example,Ann", "Ann E."),
        ("Ann", "Ann"),
        ("tiger88", "tiger88"),
    ],
)
def test_no_way_of_typing_a_name_gives_it_away(name, shown):
    assert discreet_name(name, "", "") == shown


def test_the_parts_of_a_name_are_cleaned_too():
    assert discreet_name("Lin Mei", "Mei (林梅)", "Lin (Gr 3)") == "Mei L."
    assert discreet_name("王小明", "小明", "王") == "王○○"


@settings(derandomize=True, max_examples=200)
@given(st.text("aB 王(),.-3@_", min_size=1, max_size=8))
def test_any_text_has_a_public_name(name):
    assert discreet_name(name, "", "") or not any(map(str.isalnum, name))


def hall(*children):
    rows = []
    for child in children:
        name, _, school = child.partition("/")
        rows.append(add_player(TEACHER, name, number=str(PlayerRow.objects.count()), school=school))
    return rows


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("children", "shown"),
    [
        (["王明", "王红", "李明"], ["○明", "○红", "李○○"]),
        (["王明", "王红", "李明", "李华"], ["○明 #1", "○红", "○明 #2", "○华"]),
        (["王小明", "王大明", "王小红"], ["○小明", "○大明", "王○红"]),
        (["Bo Li", "Bo Lu"], ["Bo …i", "Bo …u"]),
        (["Zoé Martin", "Zoe Moss"], ["Zoé Ma.", "Zoe Mo."]),
        (["Mei Lin/Oak", "Mei Lin/Elm", "Mei Bell/Oak"], ["Mei L. (Oak)", "Mei L. (Elm)", "Mei B."]),
        (["Mei Lin/Oak", "Mei Lin/Oak"], ["Mei L. #1", "Mei L. #2"]),
    ],
)
def test_no_two_children_in_a_hall_look_alike(children, shown):
    rows = hall(*children)
    assert list(short_names(rows).values()) == shown
    assert len({tuple(search_words(name)) for name in short_names(rows, full=True).values()}) == len(rows)


@pytest.mark.django_db
@pytest.mark.parametrize("headers", [{}, {"Idempotency-Key": "one"}])
def test_a_handle_that_a_server_sends_is_shown_whole_and_a_child_is_not(headers):
    for name, school in (("DarkKnight", ""), ("annexample", ""), ("MeiLin", "Maple")):
        add_player(TEACHER, name, school=school)
    server = holder()
    post(server, {"white": "DarkKnight", "black": "tesuji_fan", "result": "1-0"}, **headers)
    post(server, {"white": "MeiLin", "black": "Omar Aziz", "result": "1-0"})
    shown = [row.public_name for row in PlayerRow.objects.order_by("id")]
    assert shown == ["DarkKnight", "anne…", "Mei L.", "tesuji_fan", "Omar A."]
