import unicodedata
from datetime import date

import pytest

from rankbook.formats.registry import convert
from rankbook.model.events import Acceleration, Apart, System
from rankbook.model.games import Kind
from rankbook.tournament.scores import wins
from rankbook.tournament.tournament import Tournament
from tests.formats.records import notes
from tests.formats.tournament_files import chart, read, refused
from tests.said import Said, says


def row(number, name, *cells, rating="", born="", points="", start="    ", id=""):
    rounds = "  ".join(f"{cell:>8}" for cell in cells)
    return f"001 {number:4} {start} {name:33} {rating:>4} NOR {id:>11} {born:10} {points:>4}       {rounds}"


def trf(*lines):
    return "\n".join(["012 Cup", *lines])


def duel(*lines):
    return trf(*lines, row(1, "Ann", "2 w 1", "2 b 1"), row(2, "Bo", "1 b 0", "1 w 0"))


def setup(*lines):
    return read(trf(*lines, *(row(n, f"P{n}") for n in range(1, 6)))).events[0].setup


@pytest.mark.parametrize(
    ("ann", "bo", "game", "kind"),
    [
        ("2 w 1", "1 b 0", "Ann 1-0 Bo", ""),
        ("2 B =", "1 W =", "Bo 1/2-1/2 Ann", ""),
        ("2 w l", "1 b w", "Ann 0-1 Bo", Kind.FREE),
        ("2 w D", "1 b D", "Ann 1/2-1/2 Bo", Kind.FREE),
        ("2 b +", "1 w -", "Bo -/+ Ann", ""),
        ("2 w -", "1 b -", "Ann -/- Bo", ""),
        ("2 w  ", "1 b  ", "Ann * Bo", ""),
    ],
)
def test_games(ann, bo, game, kind):
    record = read(trf(row(1, "Ann", ann), row(2, "Bo", bo)))
    assert (chart(record), record.games[0].kind, record.games[0].colours_known) == ([f"1 {game}"], kind, True)


def test_a_forfeit_without_colours_gives_white_to_the_lower_number():
    record = read(trf(row(2, "Bo", "1 - +"), row(1, "Ann", "2 - -")))
    assert (chart(record), record.games[0].colours_known) == (["1 Ann -/+ Bo"], False)


@pytest.mark.parametrize("opponent", ["0000", "0", ""])
@pytest.mark.parametrize(("codes", "result"), [("1W+UFf", "bye"), ("=DH", "half-bye"), ("0L-Z ", "absent")])
def test_rounds_without_an_opponent(opponent, codes, result):
    for code in codes:
        record = read(duel(row(3, "Cy", f"{opponent} - {code}")))
        assert chart(record)[1::2] == [f"1 Cy {result}", "2 Cy absent"]
        assert record.games[1].requested == (code in "Ff")


def test_absences_from_a_round_not_yet_paired_and_a_cell_wins_over_240():
    text = duel(row(3, "Cy", "", "", "0000 - H"), "240 F   3    3    2", "XXZ 1")
    assert chart(read(text))[4:] == ["3 Cy half-bye", "3 Ann absent", "3 Bo bye"]


def test_in_a_team_event_the_numbered_lines_are_about_teams():
    record = read(duel("013 Rooks    1    2", "240 H   3    1", "260   1   2    1    2", "250  2.0        1   1    1"))
    assert (len(record.games), record.events[0].setup.apart, record.events[0].setup.acceleration) == (2, (), ())


def test_a_dummy_is_no_player():
    record = read(trf(row(1, "Ann", "2 w +"), row(2, "spielfrei", "1 b -")))
    assert (chart(record), len(record.players)) == (["1 Ann bye"], 1)


def test_no_bye_is_inferred_from_a_total():
    record = read(duel(row(3, "Cy", "0000 -  ", points="1.0")))
    assert (chart(record)[1], notes(record)) == ("1 Cy absent", ["trf.totals"])


def test_players():
    text = trf(
        row(7, "Ash, Ann", rating="0951", born="2012.05.31", start="w wg", id="123"),
        row(8, "Bo", rating="0000", born="1987/00/00", id="0"),
        row(9, "Bo", born="    .  .  "),
    )
    record = read(text)
    ann, bo, other = record.players.values()
    assert (ann.printed_name(), ann.sex, ann.fide_title, ann.fide_id) == ("Ann Ash", "f", "WGM", "123")
    assert [(p.rating, p.born) for p in (ann, bo, other)] == [(951, "2012-05-31"), (None, "1987"), (None, "")]
    assert (bo.fide_id, bo.id, other.id, record.events[0].entries[0].number) == ("", "#8", "#9", 7)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r").encode("cp1252"),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig") + b"\x1a",
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("Zoé ", "Zoé"),
    ],
    ids=["bare CR", "marked", "split accents", "padded by bytes"],
)
def test_columns_survive_the_ways_of_saving(saved):
    text = trf("### note", "", "999 unknown", row(1, "Zoé", "2 w 1", rating="1500"), row(2, "Bo", "1 b 0"))
    record = read(saved(text), encoding="cp1252")
    assert (chart(record), record.players[0].rating) == (["1 Zoé 1-0 Bo"], 1500)


@pytest.mark.parametrize(
    "written", ["2018/04/08", "2018-04-08", "08/04/2018", "08. 04. 2018", "Apr 8, 2018", "18.04.08"]
)
def test_start_dates(written):
    assert read(duel(f"042 {written}")).games[0].date == date(2018, 4, 8)


@pytest.mark.parametrize("days", ["18/04/08  18/04/09", " 18/04/08  18/04/09", "18.08.04  18.09.04"])
def test_round_dates_are_checked_against_the_events(days):
    record = read(duel("042 2018/04/08", "052 2018/04/09", "132".ljust(91) + days))
    assert [game.date.day for game in record.games] == [8, 9]


def test_dates_that_cannot_be_used_earn_a_note():
    record = read(duel("042 2018/04/08", "052 soon", "132".ljust(91) + "11/01/01"))
    assert (notes(record), record.games[0].date) == (["entrants.not_a_date", "trf.round_dates"], date(2018, 4, 8))


def test_javafos_settings():
    found = setup("XXR 7", "XXC rank black1", "XXS WW=3 BW=3 D=1 PAB=2", "XXP 1 3", "XXA    2  1.0  0.5")
    assert (found.rounds, found.top_seed_white, found.apart) == (7, False, (Apart(frozenset({0, 2})),))
    assert (found.scoring.win, found.scoring.draw, found.scoring.bye) == (3, 1, 2)
    assert found.acceleration == (Acceleration(frozenset({1}), 1, 1, 1), Acceleration(frozenset({1}), 0.5, 2, 2))


def test_trf26s_settings():
    found = setup(
        *("142 7", "152 B", "162  W 3.0    D 1.0    L 0.0", "192 FIDE_DUTCH_2026", "212 PTS,BH/C1,SB"),
        *("250       1.0   1   2    1    2", "260   2   4    1    3"),
    )
    assert (found.system, found.rounds, found.top_seed_white) == (System.DUTCH, 7, False)
    assert (found.tiebreaks, found.scoring.win, found.scoring.bye) == (("BH/C1", "SB"), 3, 3)
    assert found.apart == (Apart(frozenset({0, 2}), 2, 4),)
    assert found.acceleration == (Acceleration(frozenset({0, 1}), 1, 1, 2),)


def test_baku_acceleration_follows_from_its_name():
    upper = frozenset(range(4))
    steps = (Acceleration(upper, 1, 1, 3), Acceleration(upper, 0.5, 4, 5))
    assert setup("142 9", "192 FIDE_DUTCH_BAKU").acceleration == steps


def test_a_double_round_robin():
    found = setup("092 Individual: Double Round-Robin")
    assert (found.system, found.cycles) == (System.ROUND_ROBIN, 2)


def test_the_encoded_time_control_wins():
    assert read(duel("122 quick", "222 180+2")).games[0].time_control == "3+2"


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (
            [row(1, "Ann", "2 w 1"), row(2, "Bo", "1 b 1")],
            Said("entrants.disagree", name="Ann", cell="2 w 1", opponent="Bo", other_cell="1 b 1"),
        ),
        ([row(1, "Ann", "2 w 1"), row(2, "Bo", "1 w 0")], Said("entrants.disagree")),
        ([row(1, "Ann", "2 w 1"), row(2, "Bo")], Said("entrants.one_sided")),
        ([row(1, "Ann", "5 w 1")], Said("entrants.not_listed", key="5")),
        ([row(1, "Ann", "2 w H"), row(2, "Bo")], Said("trf.bye_with_opponent")),
        ([row(1, "Ann", "2 w 7")], Said("trf.bad_cell", round=1, text="2 w 7")),
        ([row(1, "Ann"), row(1, "Bo")], Said("entrants.listed_twice")),
        ([row(1, "Ann", rating="high")], Said("entrants.not_a_number")),
        ([row(1, "Ann"), "001 2 Bo 1500 NOR 1 b 0"], Said("trf.out_of_columns")),
        ([row(1, "Ann"), "022 " + "x" * 10_000], Said("entrants.line_too_long", most=10000)),
        ([*(row(n, f"P{n}") for n in range(1, 1100)), "240 Z 999    1"], Said("entrants.too_large")),
    ],
    ids=range(11),
)
def test_refusals(lines, cause):
    assert says(refused(trf(*lines)), cause)


def test_a_bye_given_in_advance_does_not_end_its_round():
    rows = [f"001 {n:4}      {name:33} 1500{'':28}" for n, name in enumerate(("Ann", "Bo", "Cy"), 1)]
    record = read("\n".join(["012 Cup", f"{rows[0]} 1.0    1  0000 - U", *rows[1:]]))
    assert (Tournament.of(record).last_round, chart(record), record.notes) == (0, ["1 Ann bye"], [])


@pytest.mark.parametrize(("line", "code", "worth"), [("162  X 0.3", "?", 0.3), ("", "?", 0.5), ("162  X 0.5", " ", 0)])
def test_an_adjourned_game_is_worth_what_the_file_says(line, code, worth):
    rows = [f"001 {n:4}      P{n:<32} 1500{'':28}{worth:4.1f}    1  {3 - n:4} {'wb'[n - 1]} {code}" for n in (1, 2)]
    record = read("\n".join(["012 Cup", line, *rows]))
    assert (wins(Tournament.of(record), 1), record.notes) == ({0: worth, 1: worth}, [])
    assert read(convert(record, "trf").data).events[0].setup.scoring.unfinished == worth
