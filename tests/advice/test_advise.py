import pytest

from rankbook.model.ranks import Rank
from tests.advice.schools import CHILDREN, games_sheet, players_sheet
from tests.said import Said, says

FIVE_ROUNDS = "".join(f"2025-03-01,{{event}},{n},Ann,Child {n},{'1-0' if n < 4 else '0-1'}\n" for n in range(1, 6))
HEADER = "date,event,round,white,black,result\n"
ENTRANTS = "name,rank,anchor\nAnn,18k,\n" + "".join(f"Child {n},18k,\nAdult {n},18k,yes\n" for n in range(1, 6))


def advised(cli, games, players, *options):
    answer = cli.json("advise", cli.file("games.csv", games), "--players", cli.file("players.csv", players), *options)
    return {line["name"]: line for line in answer["players"]}, {line["name"]: line for line in answer["schools"]}


def level(line, key):
    return Rank.parse(line[key]).level


def test_the_stuck_and_the_inflated_are_flagged_with_their_evidence(cli):
    children, _ = advised(cli, games_sheet(), players_sheet())
    expected = {"Sam": ["stuck", "under-ranked"], "Fair": [], "Puffed": ["inflated"]}
    assert {name: children[name]["flags"] for name in CHILDREN} == {n: expected[n.split()[0]] for n in CHILDREN}
    assert all(abs(level(children[name], "estimate") - true) <= 3 for name, (_, true, _) in CHILDREN.items())
    sam, puffed = children["Sam Stuck"], children["Puffed 0"]
    assert level(sam, "low") < level(sam, "estimate") < level(sam, "high")
    assert -15 <= level(sam, "entry_rank") <= level(sam, "estimate")
    assert says(sam["reason"], "advice.stuck", months=11)
    assert says(sam["reason"], "advice.form", games=15, rank="20k")
    assert puffed["held"] == puffed["entry_rank"] == "10k"


def test_a_school_is_judged_by_its_games_outside(cli):
    _, schools = advised(cli, games_sheet(), players_sheet())
    assert {name: line["flags"] for name, line in schools.items()} == {"Willow": ["inflated"], "Maple": []}
    willow = schools["Willow"]
    assert willow["outside_share"] == pytest.approx(1 / 3, abs=0.05)
    assert willow["outside_wins"] < 0.6 * willow["expected_wins"]


def test_with_no_school_named_the_children_are_one_group(cli):
    children, schools = advised(cli, games_sheet(), players_sheet(schools=False))
    assert (list(schools), schools[""]["players"]) == ([""], len(CHILDREN))
    assert children["Puffed 1"]["flags"] == ["inflated"]


@pytest.mark.parametrize(
    ("games", "players", "why"),
    [
        (games_sheet(outside=0), players_sheet(), Said("advice.unanchored")),
        (games_sheet(), players_sheet(anchors=False), Said("advice.unanchored")),
        (games_sheet(weeks=2), players_sheet(), Said("advice.few_games")),
    ],
    ids=["closed", "no anchors", "few games"],
)
def test_where_the_games_cannot_tell_nobody_is_flagged_or_moved(cli, games, players, why):
    children, _ = advised(cli, games, players)
    for name in CHILDREN:
        line = children[name]
        assert (line["flags"], line["sure"], line["entry_rank"]) == ([], False, line["held"])
        assert says(line["reason"], why)
        assert level(line, "high") - level(line, "low") >= 4


def test_a_long_absence_is_no_evidence(cli):
    sam = advised(cli, games_sheet(), players_sheet(), "--as-of", "2027-01-01")[0]["Sam Stuck"]
    assert (sam["flags"], sam["chance"]) == ([], None)
    assert says(sam["reason"], "advice.absent", last="2024-11-30")


def test_games_with_no_date_are_not_taken_for_years_of_growth(cli):
    undated = "\n".join(line.partition(",")[2] for line in games_sheet().splitlines())
    children, _ = advised(cli, undated, players_sheet(), "--as-of", "2027-01-01")
    assert (children["Sam Stuck"]["flags"], children["Puffed 0"]["flags"]) == (["under-ranked"], ["inflated"])


def test_a_first_timer_is_entered_cautiously_and_a_dan_player_is_not_demoted(cli):
    players = players_sheet().replace("Fair 0,15k,15k", "Fair 0,10k,") + "Nell New,12k,,,\nDan New,1d,,,\n"
    children, _ = advised(cli, games_sheet(), players)
    fair = children["Fair 0"]
    assert level(fair, "low") <= level(fair, "entry_rank") < level(fair, "estimate")
    assert fair["chance"] > 0.9 > children["Fair 1"]["chance"] > 0.4
    assert [children[name]["entry_rank"] for name in ("Nell New", "Dan New")] == ["14k", "1d"]


@pytest.mark.parametrize(
    ("games", "held"),
    [
        (FIVE_ROUNDS.format(event="Cup"), "15k"),
        (FIVE_ROUNDS.format(event="Open").replace("Child", "Adult"), None),
        (FIVE_ROUNDS.format(event="Cup") + "2025-03-01,Cup,6,Ann,Adult 1,1-0\n", "15k"),
        (FIVE_ROUNDS.format(event="Season") + "2025-04-01,Season,,Ann,Child 1,1-0\n", "15k"),
        (FIVE_ROUNDS.format(event="Cup").replace("Child 1", "Unranked Guest"), "15k"),
    ],
    ids=["rating event", "adults' event", "with a game outside", "within a season", "with a guest"],
)
def test_only_rating_events_earn_certificates(cli, games, held):
    assert advised(cli, HEADER + games, ENTRANTS)[0]["Ann"]["held"] == held


@pytest.mark.parametrize(("on_sheet", "held"), [("15k", "15k"), ("16k", "13k")])
def test_a_players_sheet_that_is_up_to_date_does_not_promote_twice(cli, on_sheet, held):
    """Three wins take an 18k to 15k, so a sheet that says 15k is from after the event, and one with 16k from before."""
    games = "".join(FIVE_ROUNDS.format(event=f"Cup {n}").replace("Ann", f"Ann {n}") for n in range(5))
    players = "name,rank,certificate\n" + "".join(f"Ann {n},18k,{on_sheet}\n" for n in range(5))
    assert advised(cli, HEADER + games, players)[0]["Ann 0"]["held"] == held


def test_ranks_on_the_games_are_enough(cli):
    games = "white,black,white_rank,black_rank,result\nAnn,Bo,12k,12k,1-0\n"
    done = cli.ok("advise", cli.file("games.csv", games))
    assert says(done.stderr, "advice.no_anchors")
    assert says(done.stdout, "advice.summary", flagged=0, count=2, unsure=2)


def test_games_without_ranks_and_rulebooks_without_certificates_are_refused(cli):
    games = cli.file("games.csv", "white,black,result\nAnn,Bo,1-0\n")
    assert says(cli.refused("advise", games), "advice.no_ranks")
    assert "cga" in cli.refused("advise", games, "--rules", "elo")
