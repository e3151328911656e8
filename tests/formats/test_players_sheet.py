from datetime import date

import pytest

from rankbook.formats.joining import FileRecord, join
from rankbook.formats.source import ReadOptions, Source
from rankbook.formats.summary import near_pairs
from rankbook.model.events import Apart, Entry, Event, Setup
from rankbook.model.players import Player
from rankbook.model.ranks import Rank
from rankbook.model.record import Record
from rankbook.wording import say
from tests.formats.records import notes
from tests.formats.sheets import HEADER, chart, names, problems, read


def column(heading, *cells, separator=";"):
    sheet = f"name{separator}{heading}\n" + "".join(f"P{n}{separator}{cell}\n" for n, cell in enumerate(cells))
    return [getattr(player, heading) for player in read(sheet).players.values()]


def test_a_list_moves_in():
    sheet = (
        "Our players\nSurname;First name;ID;Club;Date of birth;Rank;Elo;As of;Games;Titles;Confidence (%);Anchor\n"
        "Quill;Ada;17.0;Maple;31/05/2014;15 kyu;1512,5;01/02/2024;31;CC, CA;45%;Yes\n"
    )
    record = read(sheet)
    assert record.has_players_sheet
    assert record.players[0] == Player(
        *("Quill Ada", "17", "Quill", "Ada"),
        club="Maple",
        born="2014-05-31",
        rank=Rank.parse("15k"),
        rating=1512.5,
        as_of=date(2024, 2, 1),
        games=31,
        titles=("CC", "CA"),
        confidence=45,
        anchor=True,
    )


def test_names_in_two_columns():
    assert names(read("Nom,Prénom\nQuill,Ada\n")) == names(read("Name,First name\nQuill,Ada\n")) == ["Quill Ada"]
    assert names(read("姓,名\n李,明\n")) == ["李明"]


def test_a_list_of_names_alone_may_have_commas():
    assert names(read("Players\nName\nQuill, Ada\nBYE\n---\n")) == ["Quill, Ada"]


def test_ratings_with_thousands_and_decimals():
    assert column("rating", "1,500", "1 500", "1.500,5", "1,500.5", "987,125") == [1500, 1500, 1500.5, 1500.5, 987.125]
    assert column("rating", "1.500", "987") == [1500, 987]
    assert column("rating", "1.512", "-3.2") == [1.512, -3.2]


def test_a_birthday_in_an_unknown_order_keeps_its_year():
    record = read("name,born\nAnn,03/04/2014\nBo,2013\nCy,\n")
    assert [player.born for player in record.players.values()] == ["2014", "2013", ""]
    assert notes(record) == ["sheet.birth_years_only"]


def test_every_bad_row_is_listed():
    assert problems("name,rank,games,anchor\nAnn,3x,,\nBo,,2.5,\nCy,,,maybe\n,3k,,\nDi,1k,,\ndi,2k,,\n") == [
        (2, "sheet.unknown_rank"),
        (3, "sheet.not_whole"),
        (4, "sheet.not_yes_or_no"),
        (5, "sheet.name_missing"),
        (7, "sheet.player_twice"),
    ]


def test_case_spacing_and_normalisation_make_no_second_player():
    record = read(HEADER + "Zoé O'Hare,Bo,1-0\nZOE\u0301\u00a0 O’hare\u200b,Bo,1-0\n", HEADER + "zoé o'hare,ＢＯ,0-1\n")
    assert (names(record), notes(record)) == (["Zoé O'Hare", "Bo"], [])


def test_the_sheets_spelling_is_kept_and_the_missing_are_named():
    record = read(HEADER + "ada quill,Tern Bo,1-0\nCy,Di,0-1\n", players='name\nAda Quill\n"Bo, Tern"\nEd\n')
    assert chart(record) == ["Ada Quill-Bo, Tern 1-0", "Cy-Di 0-1"]
    assert notes(record) == ["names.respelt", "names.not_listed"]
    assert "Cy and Di" in say(record.notes[1])


def test_word_order_decides_nothing_between_two_rows():
    record = read(HEADER + "Mei Li An,Bo,1-0\n", players="name\nLi Mei An\nAn Li Mei\nBo\n")
    assert chart(record) == ["Mei Li An-Bo 1-0"]


def test_namesakes_are_told_apart_by_id():
    header, sheet = "white,black,result,white_id,black_id\n", "name,id,rating\nLi Wei,1,1000\nLi Wei,2,2000\nBo,3,\n"
    record = read(header + "Li Wei,Li Wei,1-0,2,1.0\nBo,Li Wei,1-0,,2\n", players=sheet)
    assert [(game.white, game.black) for game in record.games] == [(1, 0), (2, 1)]
    assert problems(HEADER + "Li Wei,Bo,1-0\n", players=sheet) == [(None, "names.which_namesake")]
    assert names(read(header + "Ann,Bo,1-0,,\nAnn,Bo,1-0,7,\n")) == ["Bo", "Ann"]


def test_two_names_are_one_player_by_alias_or_by_flag():
    games = HEADER + "Jon Li,Bo,1-0\nJohn Li,Bo,0-1\n"
    assert notes(read(games)) == ["names.near"]
    for record in (
        read(games, same=(("jon li", "John Li"),)),
        read(games, players="name,aliases\nJohn Li,Johnny; Jon Li\nBo,\n"),
        read(games, players="name,aliases\nJon Li,\nJohn Li,Jon Li\nBo,\n"),
    ):
        assert (chart(record), notes(record)) == (["John Li-Bo 1-0", "John Li-Bo 0-1"], [])


def test_two_who_have_met_cannot_be_one():
    assert problems(HEADER + "Jon,John,1-0\n", same=(("Jon", "John"),)) == [(None, "names.have_met")]


def test_how_a_name_is_printed():
    games = HEADER + "Courtney10k,Bo,1-0\n"
    assert read(games, print_names=(("courtney10k", "Courtney Ash"),)).players[0].printed_name() == "Courtney Ash"
    assert problems(games, print_names=(("Cy", "Cyril"),)) == [(None, "names.nobody")]


@pytest.mark.parametrize(
    ("one", "other", "near"),
    [
        *(("jon li", "john li", True), ("ada quill", "ada quell", True), ("ada quill", "ada qiull", True)),
        *(("zoé", "zoe", True), ("li wei", "wei, li", True), ("courtney", "courtney10k", True)),
        *(("mei-lin wu", "meilin wu", True), ("guest 11", "guest 12", False), ("mei lin a", "mei lin b", False)),
        *(("李明", "李朋", False), ("ann", "anna", False), ("ada quill", "eda quell", False)),
    ],
)
def test_near_names(one, other, near):
    assert bool(list(near_pairs([one, other]))) is near


def tournament(day, *players, **setup):
    event = Event("Cup", start=date(2024, 1, day), setup=Setup(**setup))
    event.entries.update({number: Entry(number + 1) for number in range(len(players))})
    return FileRecord(Source.of("", f"{day}.xml"), Record(dict(enumerate(players)), {0: event}))


def test_the_sheet_comes_first_and_then_the_earliest_event():
    sheet = FileRecord(Source.of(""), read("name,rating\nBo,1200\nAnn,\n"))
    later = tournament(9, Player("Cy"), Player("Ann", rating=1600), apart=(Apart(frozenset({0, 1})),))
    earlier = tournament(2, Player("Ann", rating=1500), Player("Bo", rating=900, club="Oak"))
    record, _ = join([later, earlier, sheet], ReadOptions())
    assert list(record.players.values()) == [
        Player("Bo", club="Oak", rating=1200),
        Player("Ann", rating=1500),
        Player("Cy"),
    ]
    assert record.events[0].entries == {2: Entry(1), 1: Entry(2)}
    assert record.events[0].setup.apart[0].players == {1, 2}


def test_federation_numbers_tell_namesakes_apart_across_files():
    first = tournament(1, Player("Li Wei", fide_id="11"), Player("Li Wei", fide_id="22"))
    second = tournament(2, Player("Li Wei", fide_id="22"), Player("Li Wei", fide_id="33"))
    record, _ = join([first, second], ReadOptions())
    assert [list(event.entries) for event in record.events.values()] == [[0, 1], [1, 2]]


def test_a_tournaments_own_list_serves_as_a_players_sheet():
    games = FileRecord(Source.of(""), read(HEADER + "Ada Quill,Bo,1-0\n"))
    record, _ = join([games, tournament(1, Player("Quill Ada"))], ReadOptions())
    assert chart(record) == ["Quill Ada-Bo 1-0"]


def test_go_ranks_under_level_are_ranks_and_an_academys_levels_stay():
    record = read("Name;Level\nAnn;15 kyu\nBo;Beginner\nCy;12级\n")
    read_as = [(player.rank and str(player.rank), player.level) for player in record.players.values()]
    assert read_as == [("15k", ""), (None, "Beginner"), ("12k", "")]
    assert len(record.notes) == 2
    assert read("Name;Level\nBo;Advanced\n").notes == []
    assert read("Name;Rank;Level\nAnn;9k;15 kyu\n").players[0].rank == Rank.parse("9k")


def test_a_title_may_be_written_out():
    assert column("titles", "Chess Ambassador", "CC CA", "Chess Conqueror / CA,") == [
        ("Chess Ambassador",),
        ("CC", "CA"),
        ("Chess Conqueror", "CA"),
    ]


def test_a_school_typed_in_two_cases_is_one():
    assert column("club", "Oak School", "oak  school", "", "Pine") == ["Oak School", "Oak School", "", "Pine"]


def test_a_parents_address_is_the_childs():
    assert read("Name;Parent's e-mail\nAnn;a@example.org\n").players[0].email == "a@example.org"
