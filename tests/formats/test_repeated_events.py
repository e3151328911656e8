from itertools import combinations

import pytest

from rankbook.formats.registry import convert
from tests.formats.records import notes
from tests.formats.sheets import chart, read

PAIRS = list(combinations(("Ash Ann", "Birch Bo", "Cole Cy", "Dale Di"), 2))


def sheet(event="Cup", day="2025-03-01", results=("1-0",) * 6, rounds=(1, 2, 3, 3, 2, 1)):
    games = sorted(zip(rounds, PAIRS, strict=True))
    rows = (f"{day},{event},{n},{a},{b},{result},9k,9k\n" for (n, (a, b)), result in zip(games, results, strict=False))
    return "date,event,round,white,black,result,white_rank,black_rank\n" + "".join(rows)


def saved(text, format):
    return convert(read(text), format)[0]


@pytest.mark.parametrize("format", ["json", "h9", "opengotha"])
def test_one_event_in_two_formats_counts_once(format):
    record = read(sheet(), saved(sheet(), format))
    assert (len(record.events), sorted(chart(record))) == (1, sorted(chart(read(sheet()))))
    assert "file.event_repeated" in notes(record)


@pytest.mark.parametrize("earlier", [("1-0",) * 2, ("1-0",) * 4 + ("*",) * 2])
def test_the_fuller_copy_is_kept(earlier):
    for files in ((sheet(results=earlier), sheet()), (sheet(), sheet(results=earlier))):
        assert chart(read(*files)) == chart(read(sheet()))


def test_a_sheet_that_names_no_event_is_known_by_its_games():
    record = read(sheet(event="", day=""), saved(sheet(), "opengotha"))
    assert ([event.name for event in record.events.values()], len(record.games)) == (["Cup"], 6)


def test_copies_whose_results_differ_both_count_with_a_note():
    record = read(saved(sheet(), "h9"), saved(sheet(results=("0-1",) + ("1-0",) * 5), "opengotha"))
    assert (len(record.games), notes(record)) == (12, ["file.event_twice"])


@pytest.mark.parametrize("other", [sheet(event="Shield"), sheet(day="2025-03-08")])
def test_the_same_games_at_another_event_count_again(other):
    assert len(read(sheet(), other).games) == 12


def test_two_records_of_one_day_are_a_rematch():
    game = "(;GM[1]EV[Cup]DT[2025-03-01]PW[Ann]PB[Bo]RE[W+R]WR[3级];B[{}])"
    record = read(game.format("aa"), game.format("bb"))
    assert (len(record.games), notes(record)) == (2, ["file.chinese_rank"])


def test_the_copy_with_the_byes_is_kept():
    whole = sheet() + "2025-03-01,Cup,4,Ash Ann,,bye,9k,\n"
    assert sorted(chart(read(saved(sheet(), "opengotha"), whole))) == sorted(chart(read(whole)))
