import pytest

from rankbook.formats.go.clocks import Clock, Overtime
from rankbook.model.time_control import time_control


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("90 minutes + 30 seconds per move", "90+30"),
        ("All moves in 90 minutes, plus 10 seconds per move", "90+10"),
        ("15 min. + 10 s. per move", "15+10"),
        ("1:30 + 10 from move 1", "90+10"),
        ("10' + 5''", "10+5"),
        ("90min/game + 30sec/move", "90+30"),
        ("G/25 + 5", "25+5"),
        ("2 hours", "120+0"),
        ("120", "120+0"),
        ("8+2", "8+2"),
        ("900+10", "15+10"),
        ("moves/time, increment", ""),
        ("?", ""),
    ],
)
def test_what_can_be_told(written, read):
    assert time_control(written) == read


@pytest.mark.parametrize(
    "written", ["40/120, 60", "40/6000+30:900+30", "G/30 d5", "90 30", "90 min + 30 s from move 41", "10:00", "quick"]
)
def test_anything_else_keeps_its_text(written):
    assert time_control(written) == written


def test_seconds_where_the_format_says_so_unless_a_unit_is_written():
    assert [time_control(text, in_seconds=True) for text in ("180+2", "30", "15 min")] == ["3+2", "0.5+0", "15+0"]


@pytest.mark.parametrize(
    ("clock", "adjusted"),
    [
        (Clock(Overtime.BYO_YOMI, 60, 30), 82.5),
        (Clock(Overtime.CANADIAN, 45, 300, 25), 57),
        (Clock(Overtime.INCREMENT, 40, 20), 80),
        (Clock(Overtime.ADJUSTED, 75), 75),
    ],
)
def test_a_go_clock_reads_back_and_gives_the_egfs_adjusted_time(clock, adjusted):
    assert (Clock.parse(str(clock)), clock.adjusted_minutes) == (clock, adjusted)
