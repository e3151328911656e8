import pytest

from rankbook.club.book.importing.players import given_details
from rankbook.club.events.pasted import GUESSES, Hints, read_pasted
from rankbook.model.reasons import Refusal
from rankbook.wording import say

HINTS = {"schools": ["Hillside"], "sections": ["Evening"], "levels": ["Pawn group"], "year": 2026}


def read(text, sport=""):
    """Each player as "name; column=value; …", and the lines that were guessed at."""
    record = read_pasted(text, "list", Hints(sport, **HINTS))
    players = [
        "; ".join([it.name, *(f"{k}={v}" for k, v in given_details(it).items() if k != "name"), *[it.section][:1]])
        for it in record.players.values()
    ]
    return [it.rstrip("; ") for it in players], [note.place.line for note in record.notes if note.reason.key in GUESSES]


@pytest.mark.parametrize(
    ("line", "understood"),
    [
        ("Mei Lin 15k", "Mei Lin; rank=15k"),
        ("3. Mei Lin (15 kyu)", "Mei Lin; rank=15k"),
        ("Mei Lin\t15K\tSchool No. 21", "Mei Lin; school=School No. 21; rank=15k"),
        ("Mei Lin 15k, School 121", "Mei Lin; school=School 121; rank=15k"),
        ("Lin, Mei, 1250, Maple", "Lin, Mei; school=Maple; rating=1250.0"),
        ('"Lin, Mei",15k', "Lin, Mei; rank=15k"),
        ("Lin, Mei 15k", "Lin, Mei; rank=15k"),
        ("林梅，１５级", "林梅; rank=15k"),
        ("林梅15级枫叶", "林梅; school=枫叶; rank=15k"),
        ("林梅 初段", "林梅; rank=1d"),
        ("Dan O'Neil-Ash", "Dan O'Neil-Ash"),
        ("Maria de la Cruz 2 dan", "Maria de la Cruz; rank=2d"),
        ("School\tName\tRank\nMaple\tMei Lin\t15k", "Mei Lin; school=Maple; rank=15k"),
        ("Spring Open\n\n姓名，学校，级别\n林梅，枫叶，15k", "林梅; school=枫叶; rank=15k"),
        ("Zoé Martin beginner, Oak School", "Zoé Martin; school=Oak School; level=Beginner"),
        ("林梅，枫叶，15k", "林梅; school=枫叶; rank=15k"),
        ("Mei，Maple，15k", "Mei; school=Maple; rank=15k"),
        ("Mei Lin\tMaple\t15k", "Mei Lin; school=Maple; rank=15k"),
        ("Mei Lin, Maple", "Mei Lin; school=Maple"),
        ("Mei Lin - Maple - 15k", "Mei Lin; school=Maple; rank=15k"),
        ("Mei Lin Maple School 15k", "Mei Lin; school=Maple School; rank=15k"),
        ("Mei Ling Lin Hillside 15k", "Mei Ling Lin; school=Hillside; rank=15k"),
        ("Zoé Martin École du Lac 15k", "Zoé Martin; school=École du Lac; rank=15k"),
        ("林梅 枫叶小学 15k", "林梅; school=枫叶小学; rank=15k"),
        ("Ann Hillside 15k", "Ann Hillside; rank=15k"),
        ("Maple School: Mei Lin 15k", "Mei Lin; school=Maple School; rank=15k"),
        ("Mei Lin: 15k", "Mei Lin; rank=15k"),
        ("Mei Lin 2015 15k", "Mei Lin; born=2015; rank=15k"),
        ("Mei Lin 1250 2015", "Mei Lin; born=2015; rating=1250.0"),
        ("Mei Lin, 2015-03-09, rating 2015", "Mei Lin; born=2015-03-09; rating=2015.0"),
        ("Mei Lin 1950", "Mei Lin; rating=1950.0"),
        ("Mei Lin Intermediate", "Mei Lin; level=Intermediate"),
        ("Mei Lin, pawn group", "Mei Lin; level=Pawn group"),
        ("Mei Lin (Gr 3) 15k", "Mei Lin; school_class=Gr 3; rank=15k"),
        ("Mei Lin (林梅) 15k", "Mei Lin; native_name=林梅; rank=15k"),
        ("Mei Lin林梅 15k holds 17k", "Mei Lin; native_name=林梅; rank=15k; certificate=17k"),
        ("Mei Lin 15k mei@home.example", "Mei Lin; email=mei@home.example; rank=15k"),
        ("Mei Lin, 15k, evening", "Mei Lin; rank=15k; Evening"),
        ("Players:\nMei Lin 15k", "Mei Lin; rank=15k"),
        ("Name\nMei Lin 15k", "Mei Lin; rank=15k"),
        ("```\nsep=,\nMaple School,Mei Lin,n/a,15k\nTotal,1\n```", "Mei Lin; school=Maple School; rank=15k"),
        ("Mei Lin, F, 15k", "Mei Lin; sex=F; rank=15k"),
        ("王小明 男 15级", "王小明; sex=M; rank=15k"),
        ("**Mei Lin** 15k", "Mei Lin; rank=15k"),
        ("Mei\tHillside\t15k", "Mei; school=Hillside; rank=15k"),
        ("Name Rank\nMei Lin 15k", "Mei Lin; rank=15k"),
    ],
)
def test_a_line_is_read_as_people_type_it(line, understood):
    assert read(f"\n{line}\r\n") == ([understood], [])


@pytest.mark.parametrize(
    ("line", "understood"),
    [
        ("Mei Lin 2015", "Mei Lin; rating=2015.0"),
        ("Mei Lin 1950 2k", "Mei Lin; born=1950; rank=2k"),
        ("Mei, Maple, 15k", "Mei, Maple; rank=15k"),
        ("Mei Ling Lin Maple School 15k", "Mei Ling; school=Lin Maple School; rank=15k"),
        ("Mei Lin Maple Ridge 15k", "Mei Lin Maple Ridge; rank=15k"),
        ("王小明 枫叶 15k", "王小明; school=枫叶; rank=15k"),
        ("林梅 枫叶 15k", "林梅 枫叶; rank=15k"),
        ("Mei\tLin\t15k", "Mei Lin; rank=15k"),
        ("Mei;Lin;Maple;15k", "Mei Lin; school=Maple; rank=15k"),
        ("Mei Lin, Bo Wu", "Mei Lin; school=Bo Wu"),
        ("王小明、李小红", "王小明; school=李小红"),
        ("Mei Lin 15k (paid)", "Mei Lin; school=paid; rank=15k"),
        ("Maple:\nMei Lin 15k", "Mei Lin; school=Maple; rank=15k"),
    ],
)
def test_a_line_that_could_be_read_otherwise_is_pointed_out(line, understood):
    assert read(line) == ([understood], [1])


def test_the_game_and_the_other_lines_settle_a_doubt():
    assert read("Mei Lin 2015", "go") == (["Mei Lin; born=2015"], [])
    assert read("Mei Lin Maple 15k\nBo Wu 9k, Maple")[0][0] == "Mei Lin; school=Maple; rank=15k"
    assert read("Mei Lin Maple 15k\nBo Wu Maple 9k")[1] == [1, 2]
    assert read("Ann\tMaple\nBo\tMaple\nCy\tMaple") == ([f"{it}; school=Maple" for it in ("Ann", "Bo", "Cy")], [])
    assert read("Mei Lin, Maple Ridge\nBo Wu, Maple Ridge")[1] == []
    assert read("Spring Open\nMei Lin 15k\nBo Wu 9k")[1] == [1]


def test_a_heading_applies_to_the_lines_below_it():
    text = "Maple School:\nAnn 9k\nClass 3B:\nBo 9k\nEvening\nHillside\nCy 9k\nBeginners:\nDi 30k, Oak"
    assert read(text) == (
        [
            "Ann; school=Maple School; rank=9k",
            "Bo; school=Maple School; school_class=Class 3B; rank=9k",
            "Cy; school=Hillside; rank=9k; Evening",
            "Di; school=Oak; rank=30k; Evening",
        ],
        [],
    )


def test_namesakes_are_two_lines_and_a_repeat_is_one():
    record = read_pasted("Mei Lin 25k, Oak\nMei Lin 8k, Elm\nmei lin 25k, Oak", "list")
    assert ([*record.players], [note.reason.key for note in record.notes]) == ([1, 2], ["pasted.repeated"])
    assert len(read_pasted("name,school\nMei Lin,Oak\nMei Lin,Elm\nMei Lin,Oak", "list").players) == 2


@pytest.mark.parametrize(
    "line",
    [
        "Mei Lin 15kk",
        "Mei Lin 15",
        "15k",
        "Mei Lin 15k 9",
        "Bo 9k, Cy 8k",
        "Bo Wu 9k, Cy Li 9k",
        "Mei Lin, Oak, Elm",
        "Bo 2015-02-31 9k",
    ],
)
def test_an_unclear_line_is_refused_by_its_number(line):
    with pytest.raises(Refusal) as refusal:
        read_pasted(f"Ann 9k\n\n{line}", "list")
    assert say(refusal.value).startswith("list, line 3: ")


def test_a_list_far_past_the_limit_is_refused_unread():
    with pytest.raises(Refusal, match="too_many_entries"):
        read_pasted("Ann 9kk\n" * 50_000, "list")
