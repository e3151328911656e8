from datetime import date

import pytest

from rankbook.formats.limits import LONGEST_CELL
from rankbook.formats.reading import read_sources
from rankbook.formats.source import Source
from rankbook.model.games import UNDATED
from tests.formats.records import notes, problems, read, shown


def pgn(white="Ann", black="Bo", result="1-0", moves="1. e4 e5 *", **tags):
    tags |= {"White": white, "Black": black, "Result": result}
    return "".join(f'[{name} "{value}"]\n' for name, value in tags.items() if value is not None) + f"\n{moves}\n\n"


def test_a_game_has_its_event_round_and_players():
    details = {"WhiteElo": 1500, "BlackElo": 0, "WhiteFideId": 77, "BlackFideId": 0, "WhiteTitle": "WFM"}
    record = read(pgn("Lee, Ann", Event="Cup", Date="2024.04.20", Round="3.12", TimeControl="900+10", **details))
    game, (ann, bo) = record.games[0], record.players.values()
    assert shown(record) == ["3: Lee, Ann-Bo 1-0"]
    assert (game.table, game.date, game.time_control) == (12, date(2024, 4, 20), "15+10")
    assert (ann.rating, ann.fide_id, ann.fide_title, ann.given_name) == (1500, "77", "WFM", "Ann")
    assert (bo.rating, bo.fide_id, record.events[0].name, record.events[0].sport) == (None, "", "Cup", "chess")


def test_question_marks_mean_unknown():
    record = read(pgn(Event="?", Date="????.??.??", Round="?", WhiteElo="?", BlackElo="-", TimeControl="?"))
    assert (record.games[0].date, record.games[0].round, record.games[0].time_control) == (UNDATED, None, "")
    assert (record.events[0].name, record.players[0].rating, notes(record)) == ("club", None, [])


def test_part_of_a_date():
    record = read(pgn(Date="1997.??.??") + pgn(Date="1998.05.??") + pgn(Date="1999.??.??", EventDate="1999.03.04"))
    assert record.games.column("date") == [date(1997, 1, 1), date(1998, 5, 1), date(1999, 3, 4)]
    assert notes(record) == ["game_record.part_of_date"] * 2


def test_a_date_in_doubt_is_settled_by_the_user():
    assert problems(pgn(Date="03.04.2024")) == [("sheet.dates_ambiguous", 1)]
    assert read(pgn(Date="03.04.2024"), dates="dmy").games[0].date == date(2024, 4, 3)


def test_a_servers_newest_first_export_is_put_in_order_from_the_first_rating():
    late = pgn(result="0-1", UTCDate="2024.01.05", UTCTime="18:00:00", WhiteElo=1510)
    record = read(late + pgn(UTCDate="2024.01.05", UTCTime="09:00:00", WhiteElo=1500))
    assert (shown(record), record.players[0].rating) == (["Ann-Bo 1-0", "Ann-Bo 0-1"], 1500)


def test_a_broadcast_is_one_event_in_the_order_of_its_rounds():
    first = pgn(Event="Round 1: Ann - Bo", Round="1.1", UTCDate="2025.06.20")
    record = read(first + pgn("Bo", "Ann", Round="2.1", UTCDate="2025.06.18"))
    assert (shown(record), len(record.events)) == (["1: Ann-Bo 1-0", "2: Bo-Ann 1-0"], 1)


@pytest.mark.parametrize(
    ("tag", "moves", "result"),
    [
        ("0-1", "1. e4 1-0", "0-1"),
        ("*", "1. e4 1-0", "*"),
        (None, "1. e4 0-1 {on time}", "0-1"),
        (None, "1. e4 (1. d4 1-0)", "*"),
        (None, "1. e4 {\n1-0\n} ; 0-1", "*"),
        ("½-½", "", "1/2-1/2"),
        ("+/-", "", "+/-"),
        ("0-0", "", "-/-"),
    ],
)
def test_the_result_tag_goes_before_the_movetext(tag, moves, result):
    assert read(pgn(result=tag, moves=moves)).games[0].result == result


@pytest.mark.parametrize(
    "moves",
    [
        '1. e4 {see [White "Cy"] [Black "Di"]} *',
        '1. e4 {see\n[Black "Di"]\n[Result "0-1"]\n} e5 *',
        '1. e4 ; {see [White "Cy"]\n*',
        '%[White "Cy"] {\n1. e4 *',
        '1. e4 (1. d4 [White "Cy"]) *',
        "1. e4 {a ; b} e5 {\n[%clk 0:01:00] } *",
        "",
    ],
)
def test_nothing_in_the_movetext_is_a_tag(moves):
    record = read(pgn(moves=moves) + pgn("Bo", "Ann", moves=moves))
    assert (shown(record), notes(record)) == (["Ann-Bo 1-0", "Bo-Ann 1-0"], [])


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", " "),
        lambda text: text.replace("]\n", "]\n\n"),
        lambda text: text.replace("]\n", "] {checked}\n"),
        lambda text: text.replace("[", "[ ").replace("]", " ]  "),
        lambda text: text.replace("[Event", "\ufeff[Event").replace("White", "WHITE"),
        lambda text: text.encode("utf-16"),
    ],
)
def test_layouts_and_encodings(change):
    assert shown(read(change(pgn("Zoé", Event="A") + pgn("Bo", "Zoé", Event="A")))) == ["Zoé-Bo 1-0", "Bo-Zoé 1-0"]


def test_a_western_code_page_is_guessed_and_one_accent_alone_can_be_settled():
    assert shown(read(pgn("Müller, Zoé", "Núñez, José").encode("cp1252"))) == ["Müller, Zoé-Núñez, José 1-0"]
    assert notes(read(lone := pgn("Zoé").encode("cp1252"))) == ["file.encoding_assumed"]
    assert shown(read(lone, encoding="cp1252")) == ["Zoé-Bo 1-0"]


def test_an_event_tag_belongs_to_the_game_below_it():
    record = read(pgn(moves="") + pgn(moves="", Event="Cup"))
    assert [record.events[event].name for event in record.games.column("event")] == ["club", "Cup"]


def test_quotes_and_backslashes_escaped_or_not():
    record = read(pgn(r"Ann \"A]\" Lee", r"Bo\\") + pgn('Cy "C" Wu', "Di\\"))
    assert shown(record) == ['Ann "A]" Lee-Bo\\ 1-0', 'Cy "C" Wu-Di\\ 1-0']


def test_a_bye_is_worth_only_what_the_file_says():
    record = read(pgn("Ann", "BYE") + pgn("bye", "Bo", "1/2-1/2") + pgn("Cy", "BYE", "*"))
    assert (shown(record), notes(record)) == (["Ann bye", "Bo half-bye"], ["game_record.bye_worth_unknown"])
    assert [player.name for player in record.players.values()] == ["Ann", "Bo", "Cy"]


def test_a_file_for_each_round_with_one_child_spelt_two_ways():
    rounds = [pgn("Doe,Jo", Event="Cup", Round=1), pgn("Doe, Jo", Event="Cup", Round=2)]
    record = read_sources([Source.of(text, f"{n}.pgn") for n, text in enumerate(rounds)])
    assert (len(record.players), len(record.events), len(record.games)) == (2, 1, 2)


def test_fide_ids_tell_namesakes_apart():
    record = read(pgn() + pgn(WhiteFideId=11) + pgn(WhiteFideId=22))
    assert [record.players[one].id for one in record.games.column("white")] == ["11", "11", "22"]
    assert "game_record.namesakes" in notes(record)


def test_a_game_without_names_is_skipped_whole():
    record = read(pgn("Cy", "?") + pgn("NN", "NN") + pgn())
    assert (shown(record), len(record.players), notes(record)) == (["Ann-Bo 1-0"], 2, ["game_record.nameless"])


def test_a_comment_that_swallows_a_game_is_told():
    assert notes(read(pgn(moves="1. e4 {oops") + pgn(moves="1. d4 {fine} *"))) == ["game_record.tags_in_comment"]


def test_every_problem_is_listed():
    text = pgn(result="2-0") + pgn("Ann", "ann") + '[White "Cy\n[Result 1-0]\n' + pgn(moves="{")
    assert sorted(problems(text), key=lambda problem: problem[1]) == [
        ("game_record.pgn_result", 1),
        ("file.self_play", 7),
        ("game_record.bad_tag", 13),
        ("game_record.bad_tag", 14),
        ("game_record.open_comment", 19),
    ]
    assert problems(pgn(Event="x" * (LONGEST_CELL + 1))) == [("game_record.value_too_long", 1)]


def test_a_fault_of_every_game_is_not_told_for_each():
    record = read("".join(pgn(Date=f"{year}.??.??") for year in range(1950, 1980)))
    assert notes(record) == ["game_record.part_of_date"] * 20 + ["game_record.more_notes"]
