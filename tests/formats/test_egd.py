from datetime import date

import pytest

from rankbook.model.events import System
from rankbook.tournament.scores import mcmahon_scores
from rankbook.tournament.tournament import Tournament
from tests.formats.records import notes
from tests.formats.tournament_files import chart, read, refused


def table(ann, bo, heading="; EV[Cup]"):
    return f"{heading}\n1 Ash Ann 3k FR 75Pa {ann}\n2 Box Bo 8K XX xxxx {bo}\n"


@pytest.mark.parametrize(
    ("ann", "bo", "game"),
    [
        ("2+/w0", "1-/b0", "Ash Ann 1-0 Box Bo"),
        ("2+/b", "1-/w", "Box Bo 0-1 Ash Ann"),
        ("2=/w0", "1=/b0", "Ash Ann 1/2-1/2 Box Bo"),
        ("2?/w0", "1?/b0", "Ash Ann * Box Bo"),
        ("2-!w4", "1+!b4", "Ash Ann -/+ Box Bo"),
        ("2-/w", "1-/b", "Ash Ann -/- Box Bo"),
        ("2+/w", "1+/b", "Ash Ann +/+ Box Bo"),
        ("2=", "1=", "Ash Ann 1/2-1/2 Box Bo"),
        ("0+", "0-", "Ash Ann bye"),
    ],
)
def test_cells(ann, bo, game):
    assert chart(read(table(f"12 {ann}", f"11 {bo}"))) == [f"1 {game}"]


def test_headers_and_players():
    heading = "; CL[B]\n; EV[Cup [open]]\n; PC[fr, Paris]\n; DT[2025-03-01,2025-03-02]\n; KM[6.5]\n; TM[82.5]\n;."
    record = read(table("2+/w0 |12345678", "1-/b0 ; late", heading).replace("Ash", "de_l'Ash"))
    event, (ann, bo) = record.events[0], record.players.values()
    assert (event.name, event.country, event.place, event.rating_class) == ("Cup [open]", "FR", "Paris", "B")
    assert (event.end, record.games[0].komi, str(record.games[0].black_rank)) == (date(2025, 3, 2), 6.5, "8k")
    assert (ann.family_name, ann.club, ann.egf_pin, bo.club, bo.country) == ("de l'Ash", "75Pa", "12345678", "", "")


def test_the_opponent_is_a_row_whatever_the_places_say():
    text = "1\tAsh Ann\t3k\tfr\tPari\t3+/w\n\tBox Bo\t3k\tfr\tPari\t0=\n\tCy_9\t3k\tfr\tPari\t1-/b\n"
    record = read(text)
    assert (chart(record), record.events[0].entries[1].absent) == (["1 Ash Ann 1-0 Cy 9"], {1})


@pytest.mark.parametrize(("ann", "bo"), [("21?", "20?"), ("195=", "1="), ("20.5", "20,5"), ("1=", "2="), ("2=", "7")])
def test_a_score_with_a_half_is_no_round(ann, bo):
    assert chart(read(table(f"{ann} 2+/w", f"{bo} 1-/b"))) == ["1 Ash Ann 1-0 Box Bo"]


@pytest.mark.parametrize(
    ("heading", "name", "stones"),
    [("; HA[h2]", "a.h9", 3), ("; HA[h9]", "a.h0", 0), ("; EV[Cup]", "a.h1", 4), ("; EV[Cup]", "a.txt", 0)],
)
def test_without_colours_the_rule_gives_the_handicap(heading, name, stones):
    record = read(table("2-", "1+", heading), name)
    assert (record.games[0].handicap, record.games[0].colours_known) == (stones, bool(stones))
    assert notes(record) == ["go_file.egd_even"] * (name == "a.txt")


def test_a_cell_with_a_colour_and_no_digit_is_even():
    assert read(table("2+/w", "1-/b", "; HA[h0]")).games[0].handicap == 0


def test_a_row_without_country_or_club():
    assert chart(read("; EV[Cup]\n1 Ash Ann 3k 12 2+/w\n2 Box Bo 3k FR 11 1-/b")) == ["1 Ash Ann 1-0 Box Bo"]


def test_named_columns_give_the_system_and_the_scores():
    record = read(table("26 20 52 0 2+/w0", "20? 26 40 0 1-/b0", "; Pl Name  Rk Co Club  MMS  SOSSOSOS"))
    setup = record.events[0].setup
    assert (setup.system, setup.tiebreaks) == (System.MCMAHON, ("MMS", "SOSM", "SOSOSM"))
    assert mcmahon_scores(Tournament.of(record)) == {0: 26, 1: 20}


def test_opengothas_encoding_and_lost_names():
    text = "1 Œuf Zoé 3k XX xxxx 0+\n2 ? ? 3k XX xxxx 3+/w0\n3 ? ? 3k XX xxxx 2-/b0\n"
    players = read(text.encode("iso-8859-15")).players.values()
    assert [(player.name, player.id) for player in players] == [("Œuf Zoé", ""), ("? ?", "#2"), ("? ?", "#3")]


@pytest.mark.parametrize(
    ("ann", "bo", "cause"),
    [
        ("2+/w", "1=/b", "disagree"),
        ("2+/w", "1-/w", "disagree"),
        ("2+/w2", "1-/b3", "disagree"),
        ("2+/w", "0-", "does not show that game"),
        ("7+/w", "0-", '"7" is not in the list'),
        ("1=/w", "0-", "Ash Ann"),
        ("5 2+/w 2+/w", "4 1-/b", "Box Bo lacks a round"),
        ("2+/w 2+/w", "1-/b won", '"won" is not a result'),
        ("2+/w", "1-/b\nThanks to all", "line 4"),
    ],
)
def test_refusals(ann, bo, cause):
    assert cause in refused(table(ann, bo))
