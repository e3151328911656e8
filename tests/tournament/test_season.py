from dataclasses import replace
from datetime import date

from rankbook.model.events import Entry, System
from rankbook.model.players import Player
from rankbook.tournament.prizes import Contender, Prize, award_prizes
from rankbook.tournament.season import season_table
from rankbook.tournament.standings.report import standings_report
from tests.tournament.builders import played

EVENTS = [
    standings_report(played(*rounds, players="Ann, Bo, Cy, Di", system=System.SWISS), tiebreaks=())
    for rounds in (
        ("Ann-Bo 1-0, Cy-Di 1-0", "Ann-Cy 1-0, Bo-Di 1-0"),
        ("Bo-Ann 1-0",),
        ("Bo-Cy 1-0", "Bo-Di 1-0", "Bo-Ann 1-0"),
    )
]
TABLE = [
    Contender(number, Player(name, born=born, sex=sex), Entry(rating=rating, club=club), place)
    for number, (place, name, born, sex, rating, club) in enumerate(
        [
            (1, "Ann", "2016", "f", 1500, "North"),
            (2, "Bo", "2012", "m", 1450, "North"),
            (3, "Cy", "2016", "m", 1300, "South"),
            (3, "Di", "2017", "f", None, "south"),
            (5, "Ed", "", "", 1000, ""),
        ]
    )
]


def season(**rules):
    return [(row.contender.place, row.contender.person.name, row.total) for row in season_table(EVENTS, **rules)]


def winners(*prizes, one_each=False):
    won, _ = award_prizes(TABLE, prizes, date(2026, 5, 1), one_each=one_each)
    return [f"{it.prize} {it.number} {TABLE[it.player].person.name}" for it in won]


def test_scores_add_up_and_the_best_result_parts_equal_totals():
    assert season() == [(1, "Bo", 5), (2, "Ann", 2), (3, "Cy", 1), (4, "Di", 0)]
    assert season(points=[1], best=1)[:2] == [(1, "Bo", 1), (2, "Ann", 1)]


def test_a_shared_place_shares_its_points_and_only_those_who_played_score():
    assert season(points=[10, 6, 4, 2]) == [(1, "Bo", 25), (2, "Ann", 20), (3, "Cy", 9), (4, "Di", 6)]
    assert season(points=[10, 6, 4, 2], best=2)[:2] == [(1, "Bo", 20), (2, "Ann", 16)]
    assert [it.counted for it in season_table(EVENTS, [10, 6, 4, 2], 2)[0].results] == [False, True, True]


def test_prizes_go_by_age_sex_rating_and_school():
    assert winners(Prize.from_name("Girls U10", 2)) == ["Girls U10 1 Ann", "Girls U10 2 Di"]
    assert winners(Prize.from_name("Under 1400")) == ["Under 1400 1 Cy", "Under 1400 1 Di"]
    assert winners(Prize.from_name("Boys, each school")) == ["Boys, each school 1 Bo", "Boys, each school 1 Cy"]
    _, notes = award_prizes(TABLE, [Prize.from_name("U10")], date(2026, 5, 1), one_each=False)
    assert [note.figures["names"] for note in notes] == [("Ed",)]


def test_with_one_prize_each_a_later_prize_passes_down():
    prizes = Prize.from_name("Open"), Prize.from_name("Girls"), replace(Prize.from_name("U10"), count=2)
    assert winners(*prizes, one_each=True) == ["Open 1 Ann", "Girls 1 Di", "U10 1 Cy"]


def test_the_commands_give_a_season_and_prizes(cli):
    rows = ["2026-01-10,Winter,1,Ann,Bo,1-0", "2026-04-11,Spring,1,Bo,Cy,1-0", "2026-06-13,Summer,1,Bo,Ann,1-0"]
    games = cli.file("games.csv", "\n".join(["date,event,round,white,black,result", *rows]))
    files = games, "--players", cli.file("pupils.csv", "name,sex\nAnn,f\nBo,m\nCy,m\n")
    answer = cli.json(
        "season", *files, "--points", "3,1", "--best", "2", "--prize", "Open", "--prize", "Boys", "--one-prize"
    )
    assert [(it["name"], it["total"]) for it in answer["players"]] == [("Bo", 6), ("Ann", 4), ("Cy", 1)]
    assert [(it["prize"], it["name"]) for it in answer["prizes"]] == [("Open", "Bo"), ("Boys", "Cy")]
    assert "(1)" in cli.ok("season", *files, "--points", "3,1", "--best", "2").stdout
    assert cli.json("season", *files, "--event", "winter")["events"] == ["Winter"]
    assert "Autumn" in cli.refused("season", *files, "--event", "Autumn")
    answer = cli.json("standings", *files, "--event", "Summer", "--prize", "Girls", "--pdf", "chart.pdf")
    assert [it["name"] for it in answer["prizes"]] == ["Ann"]
