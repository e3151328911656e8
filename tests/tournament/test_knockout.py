import random
from collections import Counter
from dataclasses import replace

import pytest

from rankbook.model.events import KnockoutRules, Pairing, Sport, System, TeamRules
from rankbook.model.games import Result
from rankbook.model.players import NOBODY
from rankbook.tournament.bracket import Part, bracket_order
from rankbook.tournament.pairing import pair
from rankbook.tournament.standings import standings
from rankbook.tournament.standings.report import standings_report
from rankbook.tournament.systems import system_of
from rankbook.wording import say
from tests.tournament.builders import absent, games_of, play, played, refused, run_from_sheets
from tests.tournament.test_teams import league

KNOCKOUT = system_of(System.KNOCKOUT)


def cup(count, *rounds, sport=Sport.CHESS, **rules):
    """The players are named by their seeds."""
    players = ", ".join(f"{seed} {2500 - seed}" for seed in range(1, count + 1))
    return played(*rounds, players=players, sport=sport, system=System.KNOCKOUT, knockout=KnockoutRules(**rules))


def favourites_win(event, draw):
    games = draw.games(event)
    won = {True: Result.WHITE_WINS, False: Result.BLACK_WINS}
    return event.with_games(it._replace(result=won[it.white < it.black]) if it.result == "*" else it for it in games)


def rounds_of(event):
    rounds = []
    while not KNOCKOUT.is_finished(event):
        rounds.append(games_of(event, draw := pair(event)))
        event = favourites_win(event, draw)
    return rounds, event


def places(event):
    return [(row.place, event.name(row.player)) for row in standings(event).rows]


def test_the_seeds_are_spread_so_that_the_best_meet_last():
    assert bracket_order(6) == [1, 8, 4, 5, 2, 7, 3, 6]
    assert [it.white for it in pair(cup(6)).byes] == [0, 1]
    rounds, event = rounds_of(cup(6))
    assert rounds == [{"4 5", "3 6"}, {"1 4", "2 3"}, {"1 2"}]
    assert places(event) == [(1, "1"), (2, "2"), (3, "3"), (3, "4"), (5, "5"), (5, "6")]
    assert say(standings(event).rows[2].reason) == "Semi-final: 3 lost to 2."
    with refused("knockout.over"):
        pair(event)


def test_third_place_is_played_beside_the_final_and_the_plate_takes_first_losers():
    rounds, event = rounds_of(cup(8, third_place=True, plate=True))
    assert rounds[1:] == [{"1 4", "2 3", "5 8", "6 7"}, {"1 2", "3 4", "5 6"}]
    assert [place for place, _ in places(event)] == [1, 2, 3, 4, 5, 6, 7, 7]


def test_the_plate_waits_for_those_who_had_a_bye():
    event = cup(6, "4-5 1-0, 3-6 1-0, 1 bye, 2 bye", plate=True)
    assert games_of(event, pair(event)) == {"1 4", "2 3"}
    event = cup(6, "4-5 1-0, 3-6 1-0, 1 bye, 2 bye", "1-4 0-1, 2-3 1-0", plate=True)
    plate = [match.sides for match in KNOCKOUT.bracket(event) if match.part is Part.PLATE]
    assert plate == [(0, NOBODY), (4, 5), (0, None)]


@pytest.mark.parametrize("count", [2, 3, 5, 8, 11, 16, 21])
@pytest.mark.parametrize("games", [1, 2, 3])
def test_a_knockout_of_n_has_n_less_one_matches_and_nobody_plays_twice_in_a_round(count, games):
    event, chance = cup(count, games=games, playoffs=("3+2",), plate=True, third_place=count > 8), random.Random(count)
    while not KNOCKOUT.is_finished(event):
        draw = pair(event)
        assert max(Counter(player for it in draw.pairings for player in it.players).values()) == 1
        assert all(say(it.reason) for it in draw.pairings)
        event = play(event, draw, chance, (Result.WHITE_WINS, Result.BLACK_WINS, Result.DRAW))
    matches = [match for match in KNOCKOUT.bracket(event) if not match.is_bye]
    assert sum(match.part is Part.MAIN for match in matches) == count - 1
    assert [place for place, _ in places(event)][:2] == [1, 2]
    assert not KNOCKOUT.void_games(event)
    if count > 4:
        assert min(Counter(side for match in matches for side in match.sides).values()) >= 2


def test_a_match_alternates_colours_and_stops_once_it_is_decided():
    assert pair(cup(2, "1-2 1-0", games=3)).tables[0].sides == (1, 0)
    assert KNOCKOUT.is_finished(cup(2, "1-2 1-0", "2-1 0-1", games=3))
    assert not KNOCKOUT.is_finished(cup(2, "1-2 1-0", "2-1 1/2-1/2", games=3))


def test_a_level_match_goes_to_faster_games_and_then_to_armageddon():
    rules, games = {"games": 2, "playoffs": ("10+5",), "armageddon": "5+0"}, ["1-2 1-0", "2-1 1-0"] * 2
    assert [pair(event := cup(2, *games[:n], **rules)).games(event)[0].time_control for n in (1, 2, 3, 4)] == [
        "",
        "10+5",
        "10+5",
        "5+0",
    ]
    assert places(cup(2, *games, "1-2 1/2-1/2", **rules)) == [(1, "2"), (2, "1")]


def test_a_jigo_is_replayed_with_half_a_point_in_the_komi():
    event = cup(2, "1-2 1/2-1/2", sport=Sport.GO)
    assert pair(replace(event, event=replace(event.event, komi=7))).tables[0].komi == 6.5


def test_whoever_is_absent_forfeits_and_if_both_are_neither_goes_on():
    event = cup(4, "1-4 1-0, 2-3 1-0")
    assert places(favourites_win(event, pair(absent(event, 0, 2))))[0] == (1, "2")
    assert places(cup(4, "1-4 -/-, 2-3 0-1"))[0] == (1, "3")
    assert KNOCKOUT.is_finished(cup(4, "1-4 -/-, 2-3 0-1"))


def test_whoever_misses_round_1_is_not_in_the_bracket():
    event = absent(cup(5), 0, 1)
    event = favourites_win(event, pair(event))
    draw = pair(event)
    assert (games_of(event, draw), draw.notes[0].key) == ({"2 3"}, "knockout.too_late")


def test_a_corrected_result_says_which_later_games_it_undoes():
    event = cup(8, "1-8 0-1, 4-5 1-0, 2-7 1-0, 3-6 1-0", "1-4 1-0, 2-3 1-0", "1-2 1-0")
    assert [(game.round, game.players) for game in KNOCKOUT.void_games(event)] == [(2, (0, 3)), (3, (0, 1))]
    assert standings(event).notes[0].key == "knockout.void"
    with refused("knockout.strays"):
        pair(event)
    with refused("knockout.nothing_by_hand"):
        pair(cup(4), fixed=[Pairing(0, 1)])


def test_group_mates_go_to_opposite_halves():
    rounds, event = rounds_of(cup(12, groups=4))
    # The groups are 1 8 9, 2 7 10, 3 6 11 and 4 5 12: A1-B2, C1-D2, B1-A2, D1-C2.
    first = [match.sides for match in KNOCKOUT.bracket(event) if match.depth == 1]
    assert [tuple(map(event.name, sides)) for sides in first] == [("1", "7"), ("3", "5"), ("2", "8"), ("4", "6")]
    assert (len(rounds), sum(map(len, rounds))) == (3 + 3, 12 + 7)
    assert places(event)[-1] == (9, "12")
    with refused("knockout.groups_too_small"):
        pair(cup(7, groups=4))


@pytest.mark.parametrize(("count", "groups"), [(7, 2), (10, 3), (17, 5), (13, 6)])
def test_two_of_a_group_cannot_meet_again_before_the_final(count, groups):
    rounds, event = rounds_of(cup(count, groups=groups))
    in_groups = len(rounds) - max(match.depth for match in KNOCKOUT.bracket(event))
    assert set().union(*rounds[:in_groups]).isdisjoint(set().union(*rounds[in_groups:-1]))


def test_level_teams_go_by_the_board_count_and_play_again_if_every_board_is_drawn():
    def winner(results):
        games = ", ".join(f"A{board}-B{board} {result}" for board, result in enumerate(results.split(), 1))
        event = league(games, squad=4, rules=TeamRules(4, colours="W"), system=System.KNOCKOUT)
        return standings_report(event).bracket[0].winner

    assert winner("0-1 1-0 1-0 1/2-1/2") == 1
    assert winner("1-0 0-1 1/2-1/2 1/2-1/2") == 1
    assert winner("1/2-1/2 0-1 1-0 1/2-1/2") == 2
    assert winner("0-1 1-0 1-0 0-1") == 2
    assert winner("1/2-1/2 " * 4) is None


def test_a_team_that_stays_away_forfeits_every_board():
    event = league(teams="ABC", system=System.KNOCKOUT)
    event = favourites_win(event, pair(event))
    draw = pair(absent(absent(event, 0, 2), 1, 2))
    report = standings_report(favourites_win(event, draw))
    assert [(row.place, row.name) for row in report.teams.rows] == [(1, "B"), (2, "A"), (3, "C")]


def test_a_cup_runs_from_sheets(cli):
    players = cli.file("class.csv", "name,rank\n" + "".join(f"P{n},{n}k\n" for n in range(1, 7)))
    flags = ["--players", players, "--system", "knockout", "--third-place", "--handicap", "full"]
    sheets = run_from_sheets(cli, 3, *flags)
    assert "over" in cli.refused("pair", *sheets, *flags)
    answer = cli.json("standings", *sheets, *flags[:-2], "--pdf", "cup.pdf")
    assert [player["name"] for player in answer["players"]][:4] == ["P1", "P2", "P3", "P4"]
    assert [match["winner"] for match in answer["bracket"] if match["part"] == "third-place"] == ["P3"]
    assert "--system knockout" in cli.refused("pair", "--players", players, "--plate")
