import csv
import io

import pytest
from pypdf import PdfReader

from rankbook.documents.event_sheets import PrintOut, name_cards_pdf, round_pdf
from rankbook.documents.wall_chart import wall_chart_pdf
from rankbook.model.reasons import Refusal
from rankbook.tournament.pairing import pair
from rankbook.tournament.standings.report import standings_report
from rankbook.wording import say
from tests.said import Said, says
from tests.tournament.builders import played

GAMES = """date,round,white,black,result
2026-05-02,1,Ann,Bo,1-0
2026-05-02,1,Cy,Di,1/2-1/2
2026-05-02,2,Di,Ann,0-1
2026-05-02,2,Bo,Cy,1-0
"""
PUPILS = "name,club,born\nAnn,North,2014\nBo,South,2018\nCy,North,2019\nDi,South,2016\n"
RANKS = "name,rank\nAnn,2d\nBo,1d\nCy,12k\nDi,13k\n"


def pages(pdf):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(pdf)).pages]


def test_a_plain_sheet_needs_no_flags(cli):
    answer = cli.json("standings", cli.file("games.csv", GAMES))
    assert [(p["place"], p["name"], p["score"]) for p in answer["players"]] == [
        (1, "Ann", 2),
        (2, "Bo", 1),
        (3, "Di", 0.5),
        (4, "Cy", 0.5),
    ]
    assert answer["players"][2]["tiebreaks"] == {"BH/C1": 2, "BH": 2.5, "SB": 0.25}
    assert (answer["players"][2]["rounds"], answer["editions"]) == (["4b½", "1w0"], [2026])
    assert says(cli.ok("standings", "games.csv").stdout, "standings.edition", years=(2026,))
    assert says(cli.ok("standings", "games.csv", "--why").stdout, "standings.ahead", other="Cy")


def test_no_tiebreaks_and_an_earlier_round(cli):
    answer = cli.json("standings", cli.file("games.csv", GAMES), "--tiebreaks", "none", "--round", 1)
    assert [player["place"] for player in answer["players"]] == [1, 2, 2, 4]


def test_an_ambiguous_date_is_refused_only_where_it_changes_the_edition(cli):
    assert cli.json("standings", cli.file("a.csv", GAMES.replace("2026-05-02", "05/02/2025")))["editions"] == [2024]
    assert "--dates" in cli.refused("standings", cli.file("b.csv", GAMES.replace("2026-05-02", "05/02/2026")))


def test_the_csv_is_a_cross_table(cli):
    text = cli.ok("standings", cli.file("games.csv", GAMES), "--tiebreaks", "sos", "--format", "csv").stdout
    first = next(csv.DictReader(io.StringIO(text)))
    assert [first[column] for column in ("name", "round_1", "round_2", "score", "SOSW")] == [
        *("Ann", "2+/w", "3+/b", "2", "1.5")
    ]


def test_age_groups_and_schools_reach_the_answer_and_the_wall_chart(cli):
    files = cli.file("games.csv", GAMES), "--players", cli.file("pupils.csv", PUPILS)
    answer = cli.json("standings", *files, "--ages", "U8, 10", "--clubs", 4, "--pdf", "wall.pdf", "--paper", "letter")
    assert [(p["division"], p["name"]) for p in answer["age_groups"]] == [("U8", "Bo"), ("U8", "Cy"), ("U10", "Di")]
    assert [(club["club"], club["score"]) for club in answer["clubs"]] == [("North", 2.5), ("South", 1.5)]
    assert sorted(PdfReader(cli.folder / "wall.pdf").pages[0].mediabox[2:]) == [612, 792]
    text = " ".join(pages((cli.folder / "wall.pdf").read_bytes()))
    assert all(words in text for words in ("after round 2", "4b½", "U10", "Schools and clubs", "rules of 2026"))


def test_one_rank_group_can_be_shown_alone(cli):
    files = cli.file("games.csv", GAMES), "--players", cli.file("ranks.csv", RANKS)
    assert [player["name"] for player in cli.json("standings", *files)["trophies"]] == ["Ann", "Bo"]
    assert [player["name"] for player in cli.json("standings", *files, "--only", "15K-11K")["players"]] == ["Di", "Cy"]
    assert "They are Champions and 15k–11k" in cli.refused("standings", *files, "--only", "Juniors")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--tiebreaks", "BH,XYZ"], Said("standings.unknown_tiebreak", code="XYZ")),
        (["--ages", "eight"], Said("common.text", text="--ages")),
        (["--ages", "8"], Said("standings.ages_need_births")),
        (["--clubs", "4"], Said("standings.no_clubs")),
        (["--only", "A"], Said("standings.no_divisions")),
        (["--round", "-1"], Said("standings.no_such_round", round=-1)),
        (["--output", "games.csv"], Said("cli.would_overwrite")),
    ],
)
def test_refusals_say_what_to_do(cli, flags, words):
    assert says(cli.refused("standings", cli.file("games.csv", GAMES), *flags), words)
    assert (cli.folder / "games.csv").read_text("utf-8") == GAMES


def test_a_round_prints_by_table_by_name_and_as_slips():
    event = played(players="Zoe 3k, Émile 5k, #emph[x] 4k, 王小明 4k, Ann 30k")
    by_table, by_name, slips = pages(round_pdf(event, pair(event)))
    assert all(name in by_table and name in slips for name in ("Zoe (3k)", "#emph[x]", "王小明", "komi"))
    assert "Ann (30k) Bye" in by_table
    assert by_name.index("Ann Bye") < by_name.index("Émile 2") < by_name.index("Zoe 1")
    assert slips.count("Table") == 2


def test_a_reprint_has_the_results_but_a_round_paired_afresh_has_none():
    for round, shown in (("Ann-Cy 1/2-1/2, Di-Bo *", True), ("Ann-Cy 1/2-1/2, Bo-Di 1-0", False)):
        event = played(round, players="Ann 1600, Bo 1500, Cy 1400, Di 1300")
        assert ("½-½" in pages(round_pdf(event, pair(event, 1), [PrintOut.TABLES]))[0]) == shown


def test_name_cards_are_two_to_a_page_and_read_from_both_sides():
    first, second = pages(name_cards_pdf(played(players="Cy, Bo club=North, Ann")))
    assert (first.count("Ann"), first.count("North"), second.count("Cy")) == (2, 2, 2)


def test_a_name_that_no_font_has_needs_a_printed_form():
    with pytest.raises(Refusal) as caught:
        name_cards_pdf(played(players="สมชาย"))
    assert "print_name" in say(caught.value)
    assert "Somchai" in pages(name_cards_pdf(played(players="สมชาย print_name=Somchai")))[0]


def test_a_long_event_continues_its_rounds_in_a_second_table():
    event = played(*["Ann-Bo 1-0"] * 13)
    text = " ".join(pages(wall_chart_pdf(standings_report(event))))
    assert (text.count("Standings after round 13"), text.count("2w1")) == (2, 13)


@pytest.mark.parametrize(
    ("scores", "order"), [("21 20 11 10", ["Ash Ann", "Birch Bo"]), ("1 0 1 0", ["Ash Ann", "Cedar Cy"])]
)
def test_an_egd_table_with_unnamed_mcmahon_scores_is_placed_by_them(cli, scores, order):
    table = """; EV[Spring]
1 Ash Ann 1d FR Nice {} 2+/w
2 Birch Bo 1d FR Nice {} 1-/b
3 Cedar Cy 10k FR Nice {} 4+/w
4 Dale Di 10k FR Nice {} 3-/b
"""
    players = cli.json("standings", cli.file("spring.h9", table.format(*scores.split())))["players"]
    assert [player["name"] for player in players[:2]] == order


def test_a_last_round_that_a_withdrawal_left_with_only_byes_counts(cli):
    games = "round,white,black,result\n1,Ann,Bo,1-0\n1,Cy,,absent\n2,Ann,,bye\n2,Bo,,absent\n2,Cy,,absent\n"
    players = cli.json("standings", cli.file("games.csv", games), "--system", "round-robin")["players"]
    assert (players[0]["name"], players[0]["score"]) == ("Ann", 2)
