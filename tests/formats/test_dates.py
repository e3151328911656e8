from datetime import date, time

import pytest

from rankbook.formats.dates import AmbiguousDate, parse_date, parse_moment
from tests.formats.records import notes
from tests.formats.sheets import chart, problems, read


@pytest.mark.parametrize(
    "text",
    [
        *("2020-11-08", "2020/11/08", "2020.11.8", "20201108", "2020年11月8日", "2020년 11월 8일", "44143"),
        *("8 Nov 2020", "8-Nov-20", "Nov 8, 2020", "Sunday, November 8th, 2020", "8 novembre 2020", " 2020-11-08 "),
        *("２０２０／１１／０８", "2020年11月8日 星期日"),
    ],
)
def test_one_day_in_many_spellings(text):
    assert parse_moment(text) == (date(2020, 11, 8), None)


@pytest.mark.parametrize(
    "text",
    [
        *("2020-11-08 14:30", "2020-11-08T14:30:00", "2020-11-08T14:30:00.000Z", "2020-11-08T09:30:00-05:00"),
        *("8 Nov 2020 2:30 PM", "2020-11-09 00:00+0930", "44143.6041666667", "8 novembre 2020 14h30"),
    ],
)
def test_one_moment_in_many_spellings(text):
    assert parse_moment(text) == (date(2020, 11, 8), time(14, 30))


@pytest.mark.parametrize(
    "text", ["", "soon", "2020", "2020-11", "2020-13-01", "31/31/2020", "0001-01-01", "2020-W45-7"]
)
def test_what_is_no_day(text):
    with pytest.raises(ValueError, match="not a date"):
        parse_date(text)


def test_the_order_is_needed_only_where_both_fit_and_differ():
    with pytest.raises(AmbiguousDate):
        parse_date("08/11/2020")
    assert parse_date("08/11/2020", "dmy") == parse_date("11/08/20", "mdy") == date(2020, 11, 8)
    assert parse_date("5.5.2020") == date(2020, 5, 5)


def sheet(*days):
    return "date,white,black,result\n" + "".join(f"{day},P{n},Bo,1-0\n" for n, day in enumerate(days, 1))


def days(record):
    return [str(game.date) for game in record.games]


def test_any_date_in_the_column_settles_the_order():
    assert days(read(sheet("08/11/2020", "13/11/2020"))) == ["2020-11-08", "2020-11-13"]
    assert days(read(sheet("08/11/2020", "2020-09-01", "11/13/2020"))) == ["2020-08-11", "2020-09-01", "2020-11-13"]


def test_dates_that_nothing_settles_need_the_flag():
    both = sheet("2020-01-01", "01/03/2020", "02/02/2020")
    assert problems(both) == [(3, "sheet.dates_ambiguous")]
    assert chart(read(both, dates="dmy")) == ["P1-Bo 1-0", "P3-Bo 1-0", "P2-Bo 1-0"]
    assert chart(read(both, dates="mdy")) == ["P1-Bo 1-0", "P2-Bo 1-0", "P3-Bo 1-0"]


def test_a_column_in_both_orders_settles_nothing():
    assert problems(sheet("13/01/2020", "01/13/2020", "02/03/2020"), dates="dmy") == [(4, "sheet.dates_mixed")]


def test_games_with_no_date_at_all_stay_undated():
    record = read(sheet("", ""))
    assert (days(record), notes(record), record.events[0].start) == (["0001-01-01"] * 2, [], None)


def test_a_game_without_a_date_takes_its_rounds_or_else_its_events_first_day():
    record = read("date,round,white,black,result\n2024-03-02,1,A,C,1-0\n2024-03-09,2,A,D,1-0\n,2,C,E,1-0\n,3,A,E,1-0\n")
    assert [(str(game.date), game.round) for game in record.games] == [
        ("2024-03-02", 1),
        ("2024-03-02", 3),
        ("2024-03-09", 2),
        ("2024-03-09", 2),
    ]


def test_a_wholly_undated_event_beside_dated_ones_is_played_on_the_last_day():
    record = read(sheet("2024-01-01", "2024-05-05"), "white,black,result\nCy,Di,0-1\n")
    assert (days(record)[-1], chart(record)[-1], notes(record)) == ("2024-05-05", "Cy-Di 0-1", ["file.undated_events"])


def test_a_time_column_orders_the_games_of_a_day():
    record = read("date,time,white,black,result\n2024-01-01,15:00,Ann,Bo,1-0\n2024-01-01,9:30,Cy,Di,1-0\n")
    assert [game.time for game in record.games] == [time(9, 30), time(15)]
