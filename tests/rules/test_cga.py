from datetime import date

import pytest

from rankbook.model.ranks import Rank
from rankbook.model.reasons import Refusal
from rankbook.rulebooks import load_rulebook
from rankbook.rulebooks.certifying import certify
from rankbook.rules.cga.ranks import by_rating, by_wins
from rankbook.wording import say
from tests.rules.builders import Season, edited, rank
from tests.said import Said, says

PROSE, TABLES = (load_rulebook(name).settings for name in ("cga", "cga-tables"))
KYU = [Rank.at(level) for level in range(-40, 0)]

# Entry rank: what 1 to 5 wins earn. A rank in brackets goes to first-timers alone.
PROSE_CELLS = """
40k 25k 23k 20k 19k 18k | 25k 25k 23k 20k 19k 18k | 24k 25k 23k 20k 19k 18k | 23k 25k 21k 20k 19k 18k
21k 25k 21k 20k 19k 18k | 20k (20k) 18k 15k 15k 15k | 19k (19k) 17k 15k 15k 14k | 18k (18k) 16k 15k 14k 13k
17k (17k) (17k) 14k 13k 12k | 16k (16k) (16k) 13k 12k 11k | 15k (15k) 13k 10k 9k 8k | 13k (13k) 11k 10k 9k 8k
12k (12k) (12k) 10k 9k 8k | 11k (11k) (11k) 10k 9k 8k | 10k (12k) (10k) 9k 8k 7k | 8k (10k) (8k) 7k 6k 5k
4k (6k) (4k) 3k 2k 1k | 3k (5k) (3k) 2k 1k 1k | 2k (4k) (2k) 1k 1k 1d | 1k (3k) (1k) 1k 1d 1d
"""
TABLE_CELLS = """
30k 25k 23k 20k 19k 18k | 24k (25k) 23k 20k 19k 18k | 22k (25k) 21k 20k 19k 18k | 21k (25k) (25k) 20k 19k 18k
19k (20k) 17k 15k 15k 14k | 16k (20k) (16k) 13k 12k 11k | 15k (15k) 13k 10k 10k 10k | 14k (15k) 12k 10k 10k 9k
13k (15k) 11k 10k 9k 8k | 11k (15k) (11k) 10k 9k 8k | 10k (10k) (10k) 9k 8k 7k | 6k (10k) (6k) 5k 4k 3k
5k (7k) (5k) 4k 3k 2k | 1k (3k) (1k) 1k 1d 1d
"""


def rows(settings, cells):
    return [pytest.param(settings, *row.split(None, 1), id=row) for row in cells.strip().replace("\n", "|").split("|")]


@pytest.mark.parametrize(("settings", "entry", "cells"), rows(PROSE, PROSE_CELLS) + rows(TABLES, TABLE_CELLS))
def test_the_promotion_tables(settings, entry, cells):
    first = [by_wins(settings, rank(entry), wins, None) for wins in range(6)]
    holder = [by_wins(settings, rank(entry), wins, rank("40k")) for wins in range(6)]
    assert first == [None] + [rank(cell.strip("()")) for cell in cells.split()]
    assert holder == [None] + [None if "(" in cell else rank(cell) for cell in cells.split()]


@pytest.mark.parametrize("settings", [PROSE, TABLES])
def test_more_wins_never_earn_less_and_nothing_is_at_or_below_the_rank_held(settings):
    for entry in KYU:
        for held in [None, *KYU]:
            earned = [by_wins(settings, entry, wins, held) for wins in range(6)]
            levels = [certificate.level if certificate else -99 for certificate in earned]
            assert levels == sorted(levels)
            assert all(held is None or certificate.level > held.level for certificate in earned if certificate)


@pytest.mark.parametrize(
    ("ranks", "stones", "komi"),
    [
        ("19k 20k", 0, 7.5), ("19k 18k", 0, 7.5), ("19k 17k", 0, 7.5), ("20k 17k", 0, 0.5), ("20k 16k", 2, 0.5),
        ("10k 9k", 0, 7.5), ("10k 8k", 0, 0.5), ("10k 6k", 3, 0.5), ("10k 5k", 5, 0.5), ("5d 7d", 2, 0.5),
        ("40k 21k", 0, 7.5), ("21k 20k", 3, 0.5), ("35k 1d", 3, 0.5), ("16k 10k", 4, 0.5), ("15k 10k", 4, 0.5),
        ("15k 11k", 2, 0.5), ("6k 5k", 0, 0.5), ("1k 1d", 0, 0.5), ("10k 1k", 9, 0.5), ("15k 1k", 9, 0.5),
    ],
)  # fmt: skip
def test_handicaps(ranks, stones, komi):
    pair = [rank(text) for text in ranks.split()]
    for one, other in (pair, pair[::-1]):
        handicap = load_rulebook("cga").handicap(one, other)
        assert (handicap.stones, handicap.komi) == (stones, komi)
        assert handicap.black.level < handicap.white.level


@pytest.mark.parametrize(
    ("held", "rating", "games", "earned"),
    [
        ("1d", 124, 0, ""), ("1d", 125, 0, "2d"), ("1d", 325, 0, "4d"), ("2d", 224, 50, ""), ("1d", 5000, 0, "9d"),
        ("", 226, 10, "3d"), ("", 225, 10, "2d"), ("", 260, 9, ""), ("1k", 125, 10, ""), ("", None, 10, ""),
    ],
)  # fmt: skip
def test_dan_certificates_follow_the_rating(held, rating, games, earned):
    assert by_rating(PROSE, rating, games, rank(held))[0] == rank(earned)


@pytest.mark.parametrize(("earned", "fee"), [("25k", 10), ("6k", 10), ("5k", 15), ("1k", 15), ("1d", 20), ("4d", 20)])
def test_fees(earned, fee):
    assert PROSE.fee(rank(earned)) == fee


def judged(season, name="Ann", **options):
    verdicts = certify(season.rulebook.settings, season.record, **options).verdicts
    return [verdict for verdict in verdicts if verdict.player == season.ids[name]]


def notes(season):
    return " ".join(say(note) for note in certify(season.rulebook.settings, season.record).notes)


def test_the_reason_says_what_was_missing():
    season = Season("cga", Ann={"certificate": rank("16k")}).meets("Ann", ["16k"] * 5, "11000")
    assert judged(season)[0].reason == Said("cga.entered", entry="16k", points=2, games=5) + Said(
        "cga.would_have_earned", wins=Said("cga.three_wins"), rank="13k"
    )


def test_byes_and_forfeits_are_wins_and_halves_are_rounded_down():
    season = Season("cga", Ann="9k", Bo="9k").game("Ann", None, "bye").game("Bo", "Ann", "-/+").game("Ann", "Bo", "1-0")
    (verdict,) = judged(season.game("Ann", "Bo", "1/2-1/2").game("Ann", None, "absent", times=3))
    assert (verdict.wins, verdict.certificate) == (3, rank("8k"))
    assert says(
        verdict.reason,
        Said("cga.entered", points=3.5, games=4)
        + Said("cga.byes", count=1)
        + Said("cga.forfeits", count=1)
        + Said("cga.rounded", points=3.5, wins=3),
    )
    assert judged(season.game("Ann", None, "half-bye"))[0].wins == 4


def test_a_certificate_earned_is_held_at_the_next_event():
    season = Season("cga", Ann="20k").meets("Ann", ["20k"] * 5, "11100")
    first, second = judged(season.event("Autumn").meets("Ann", ["15k"] * 5, "10000", day=200))
    assert (first.certificate, second.entry_rank, second.held, second.certificate) == (*[rank("15k")] * 3, None)


def test_the_rank_on_the_games_comes_before_the_sheet_and_the_certificate():
    season = Season("cga", Ann={"rank": rank("12k"), "certificate": rank("10k")}, Bo="9k")
    assert judged(season.game("Ann", "Bo", "1-0"))[0].entry_rank == rank("10k")
    season.game("Ann", "Bo", "1-0", white_rank=rank("14k")).game("Bo", "Ann", "1-0", black_rank=rank("8k"))
    (verdict,) = judged(season)
    assert (verdict.entry_rank, verdict.certificate) == (rank("14k"), None)
    assert says(verdict.reason, "cga.already_held", held="10k")
    assert says(notes(season), "cga.two_ranks", name="Ann", ranks=("14k", "8k"))


def test_a_missing_result_holds_the_certificate_back_until_the_event_is_final():
    season = Season("cga", Ann="16k", Bo="16k").meets("Ann", ["16k"] * 4, "1100").game("Ann", "Bo", "*")
    (verdict,) = judged(season)
    assert verdict.waiting
    assert says(
        verdict.reason, Said("cga.would_earn", wins=Said("cga.three_wins"), rank="13k") + Said("cga.waiting", count=1)
    )
    assert says(notes(season), "cga.results_missing", names=("Ann", "Bo"))
    assert not judged(season, final=True)[0].waiting


def test_six_games_and_missing_ranks_are_refused_together_by_name():
    season = Season("cga", Ann="9k").meets("Ann", ["9k"] * 5, "11111").game("Ann", None, "bye").game("Bo", None, "bye")
    with pytest.raises(Refusal) as refusal:
        judged(season)
    assert says(refusal.value, "cga.too_many_games", names=("Ann",), most=5)
    assert says(refusal.value, "cga.no_entry_rank", names=("Bo",))


def test_notes_name_first_timers_a_short_event_and_where_the_tables_differ():
    said = notes(Season("cga", Ann="15k").meets("Ann", ["1d"] * 4, "1111"))
    assert says(said, "cga.first_timers")
    assert says(said, "cga.short_event", played=4, games=5)
    assert "Under --rules cga-tables: Ann gets 10k instead of 9k." in said


def test_an_event_before_a_child_moved_in_earns_nothing_again():
    season = Season("cga", Ann={"rank": rank("9k"), "as_of": date(2025, 6, 1)}).meets("Ann", ["9k"] * 5, "11111")
    assert judged(season)[0].certificate is None


@pytest.mark.parametrize(
    ("old", "new", "certificate", "fee"),
    [
        ("25k = 10", "25k = 12.5", "6k", 12.5),
        ('"up 1",   "up 2"', '"up 3",   "up 3"', "4k", 15),
        ('rounding = "down"', 'rounding = "up"', "5k", 15),
        ("forfeit = 1", "forfeit = 0", "7k", 10),
    ],
)
def test_an_edited_rulebook_changes_the_answer(old, new, certificate, fee):
    season = Season(edited("cga", (old, new)), Ann="7k", Bo="7k").meets("Ann", ["7k"] * 4, "11=0")
    (verdict,) = judged(season.game("Ann", "Bo", "+/-"))
    assert (verdict.certificate, verdict.fee) == (rank(certificate), fee)
