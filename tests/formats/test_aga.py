from datetime import date

import pytest

from tests.formats.tournament_files import chart, read, refused


def report(games, heading="TOURNEY Cup\nstart=4/5/2026", players="1 Ash, Ann Marie 3d\n2\tBox, Bo\t-4.7"):
    return f"{heading}\nPLAYERS (2)\n{players}\n{games}\nEND\n"


def test_a_report_in_an_email_with_its_title_on_the_next_line():
    text = report("GAMES 2\n1 2 b 0 7 # a close game", "Dear ratings desk,\nTOURNAMENT \nSpring Cup\nstart=4/5/2026")
    record = read(text + "Thanks!")
    assert chart(record) == ["2 Ash Ann Marie 0-1 Box Bo"]
    assert (record.events[0].name, record.games[0].date) == ("Spring Cup", date(2026, 4, 5))
    assert [(p.aga_id, str(p.rank), p.family_name) for p in record.players.values()] == [
        ("1", "3d", "Ash"),
        ("2", "4k", "Box"),
    ]


@pytest.mark.parametrize(
    ("heading", "round"), [("GAMES 3", 3), ("GAMES (3)", None), ("games", None), ("GAMES (1)\n# Round 4", 4)]
)
def test_a_number_in_brackets_is_a_count_and_no_round(heading, round):
    assert read(report(f"{heading}\n1 2 W 0 7")).games[0].round == round


@pytest.mark.parametrize(("written", "komi"), [("7", 7.5), ("0", 0.5), ("-6", -6.5), ("6.5", 6.5)])
def test_komi_gets_its_half_back(written, komi):
    assert read(report(f"GAMES\n1 2 ? 0 {written}")).games[0].komi == komi


def test_temporary_numbers_are_no_aga_ids():
    record = read(report("GAMES", "TOURNEY Cup\n# temporary_ids=2-2", "1 Ash, Ann 3d\n2 Box, Bo 4k\nTMP1 Cy 9k"))
    assert [player.aga_id for player in record.players.values()] == ["1", "", ""]


def test_every_faulty_line_is_listed():
    message = refused(report("GAMES\n1 3 W 0 7\n1 2 X 0 7\n1 2 W\n1 1 W 0 7"))
    assert [line.split(":")[0] for line in message.split("\n")] == [f"event.txt, line {n}" for n in (7, 8, 9, 10)]


def test_a_second_report_is_not_dropped_silently():
    assert "second report" in refused(report("GAMES") * 2)
