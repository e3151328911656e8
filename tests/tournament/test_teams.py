import json
import random
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import pytest

from rankbook.formats.registry import convert
from rankbook.model.events import HandicapRule, Match, Pairing, Sport, System, TeamRules
from rankbook.model.games import Result
from rankbook.model.players import NOBODY
from rankbook.tournament.pairing import baku_for, pair
from rankbook.tournament.standings.report import standings_report
from rankbook.tournament.teams.matches import TeamEvent, competitors_of, teams_by_club
from rankbook.tournament.teams.standings import team_standings
from rankbook.tournament.tournament import Tournament
from rankbook.wording import say
from tests.formats.tournament_files import read
from tests.said import says
from tests.tournament.builders import absent, chart, play, played, refused, run_from_sheets, who

RESULTS = (Result.WHITE_WINS, Result.BLACK_WINS, Result.DRAW)


def league(*rounds, teams="AB", squad=2, sport=Sport.CHESS, rules=None, matches=(), **setup):
    """Team A has the players A1, A2 and so on, and is stronger than B."""

    def strength(team, board):
        return f"{team + board}k" if sport is Sport.GO else 2400 - 50 * team - 10 * board

    players = [f"{name}{b} {strength(t, b)} club={name}" for t, name in enumerate(teams) for b in range(1, squad + 1)]
    event = played(*rounds, players=", ".join(players), sport=sport, teams=rules or TeamRules(squad), **setup)
    return replace(event, event=replace(event.event, teams=teams_by_club(event), matches=matches))


def table(event, codes=None):
    rows = team_standings(TeamEvent(event), codes).rows
    return [(row.place, row.name, row.match_points, row.game_points) for row in rows]


def column(event, code):
    return {row.name: row.tiebreaks[code] for row in team_standings(TeamEvent(event), [code]).rows}


def run(event, rounds, chance, away=0.0):
    for round in range(1, rounds + 1):
        for player in event.entrants:
            # Every team keeps its first player, so that none stays at home.
            if chance.random() < away and not event.name(player).endswith("1"):
                event = absent(event, player, round)
        event = play(event, pair(event), chance, RESULTS)
    return event


def test_a_single_match_alternates_colours_and_the_return_match_reverses_them():
    event = league(squad=3, cycles=2)
    first = pair(event)
    assert chart(event, first) == ["A1-B1", "B2-A2", "A3-B3"]
    event = play(event, first, random.Random(1))
    second = pair(event)
    assert chart(event, second) == ["B1-A1", "A2-B2", "B3-A3"]
    with refused("teams.match_over"):
        pair(play(event, second, random.Random(1)))


def test_the_pattern_of_colours_is_a_setting():
    event = league(squad=4, rules=TeamRules(4, colours="WBBW"))
    assert chart(event, pair(event)) == ["A1-B1", "B2-A2", "B3-A3", "A4-B4"]


def test_in_go_a_handicap_gives_the_weaker_player_black():
    event = league(teams="AXYB", sport=Sport.GO, system=System.ROUND_ROBIN, handicap=HandicapRule(9))
    draw = pair(event)
    assert chart(event, draw)[:2] == ["A1-B1", "A2-B2"]
    assert [it.handicap for it in draw.tables[:2]] == [3, 3]


def test_reserves_enter_last_and_an_empty_board_is_a_forfeit():
    event = league(squad=3, rules=TeamRules(2))
    for name in ("A1", "B1", "B3"):
        event = absent(event, who(event, name), 1)
    draw = pair(event)
    assert chart(event, draw) == ["A2-B2", "A3 bye"]
    assert [note.key for note in draw.notes] == ["teams.short"]
    assert table(play(event, draw, random.Random(0), [Result.DRAW])) == [(1, "A", 2, 1.5), (2, "B", 0, 0.5)]


def test_a_stated_lineup_stands_with_a_warning_if_it_is_out_of_order():
    event = league()
    teams = replace(event.event.teams[0], lineups={1: (1, 0)}), event.event.teams[1]
    event = replace(event, event=replace(event.event, teams=teams))
    draw = pair(event)
    assert (chart(event, draw), draw.notes[0].key) == (["A2-B1", "B2-A1"], "teams.out_of_order")


def test_scheveningen_follows_its_table_and_game_points_decide():
    event, rounds = league(squad=3, system=System.SCHEVENINGEN), []
    for _ in range(3):
        rounds.append(chart(event, draw := pair(event)))
        event = play(event, draw, random.Random(0), [Result.WHITE_WINS])
    assert rounds == [["A1-B1", "A2-B2", "A3-B3"], ["B2-A1", "B3-A2", "B1-A3"], ["A1-B3", "A2-B1", "A3-B2"]]
    standings = team_standings(TeamEvent(event))
    assert (standings.criteria[0].code, [row.game_points for row in standings.rows]) == ("GPTS", [6, 3])
    with refused("teams.scheveningen_over"):
        pair(event)
    with refused("teams.scheveningen_needs_two"):
        pair(league(teams="ABC", system=System.SCHEVENINGEN))


def test_fides_team_swiss_starts_with_the_upper_half_against_the_lower():
    event = league(teams="ABCDEFGHIJKLMN", system=System.DUTCH, rounds=7)
    assert [match.sides for match in pair(event).matches[:3]] == [(1, 8), (9, 2), (3, 10)]


def test_baku_acceleration_pairs_the_upper_half_among_itself():
    players = ", ".join(f"P{n} {2500 - n}" for n in range(1, 15))
    event = played(players=players, system=System.DUTCH, rounds=9)
    boosts = baku_for(event)
    assert [(len(it.players), it.points, it.first_round, it.last_round) for it in boosts] == [
        (8, 1, 1, 3),
        (8, 0.5, 4, 5),
    ]
    draw = pair(event.with_setup(acceleration=boosts))
    assert " ".join(chart(event, draw)).replace("P", "") == "1-5 6-2 3-7 8-4 9-12 13-10 11-14"
    teams = league(teams="ABCDEFGH", system=System.DUTCH, rounds=5)
    teams = teams.with_setup(teams=TeamRules(2, acceleration=baku_for(competitors_of(teams))))
    assert {frozenset(it.sides) for it in pair(teams).matches} == set(map(frozenset, ((1, 3), (2, 4), (5, 7), (6, 8))))


@pytest.mark.parametrize(
    ("system", "sport"),
    [(System.DUTCH, Sport.CHESS), (System.SWISS, Sport.GO), (System.MCMAHON, Sport.GO), (System.ROUND_ROBIN, Sport.GO)],
)
@pytest.mark.parametrize("count", [7, 8])
def test_every_team_plays_or_has_the_bye_without_a_repeat_and_the_points_add_up(system, sport, count):
    event = league(teams="ABCDEFGH"[:count], squad=4, sport=sport, system=system, rounds=4, rules=TeamRules(3))
    chance, met = random.Random(count), Counter()
    for _ in range(4):
        draw = pair(event)
        assert sorted(team for match in draw.matches for team in match.players) == list(range(1, count + 1))
        assert all(say(it.reason) for it in (*draw.pairings, *draw.matches))
        met.update(frozenset(match.sides) for match in draw.matches)
        event = play(event, draw, chance, RESULTS)
        found = [match.teams for match in TeamEvent(event).matches if match.round == draw.round]
        assert sorted(found) == sorted(match.sides for match in draw.matches)
    assert set(met.values()) == {1}
    matches, byes = 4 * (count // 2), 4 * (count % 2) * (system is not System.ROUND_ROBIN)
    assert sum(row[2] for row in table(event)) == 2 * matches + byes
    assert sum(row[3] for row in table(event)) == 3 * matches + 1.5 * byes


def test_a_team_swiss_pairs_equal_match_points():
    event = league("A1-B1 1-0, B2-A2 0-1, C1-D1 0-1, D2-C2 1-0", teams="ABCD", sport=Sport.GO, system=System.SWISS)
    draw = pair(event)
    assert [set(match.sides) for match in draw.matches] == [{1, 4}, {2, 3}]
    assert say(draw.matches[0].reason) == "Both have 2 match points."
    assert [set(it.sides) for it in pair(event, fixed=[Pairing(1, 3)]).matches] == [{2, 4}, {1, 3}]


def test_opengotha_wants_over_half_of_the_boards_for_a_win():
    games = "A1-B1 1-0, B2-A2 0-1, A3-B3 0-1, B4-A4 -/-"
    assert table(league(games, squad=4)) == [(1, "A", 2, 2), (2, "B", 0, 1)]
    assert table(league(games, squad=4, rules=TeamRules(4, needs_majority=True))) == [(1, "A", 1, 2), (2, "B", 0, 1)]


def test_the_tiebreaks_by_boards_and_by_opponents():
    rounds = "A1-B1 1-0, B2-A2 1-0, C1-D1 1-0, D2-C2 0-1", "C1-A1 1-0, A2-C2 1/2-1/2, B1-D1 0-1, D2-B2 1/2-1/2"
    event = league(*rounds, teams="ABCD")
    assert column(event, "BDW1U") == {"A": 1, "B": 0, "C": 2, "D": 1}
    assert column(event, "BC") == {"A": 2, "B": 3, "C": 5, "D": 2}
    assert column(event, "SOST") == column(event, "BH:MP") == {"A": 5, "B": 3, "C": 3, "D": 5}
    assert column(event, "EMGSB") == {"A": 3, "B": 2, "C": 5.5, "D": 1.5}
    assert column(event, "MNR")["A"] == 2385
    assert [row[:2] for row in table(event, ["TBR"])][2:] == [(3, "A"), (4, "B")]
    assert [row[0] for row in table(event, [])] == [1, 2, 3, 3]
    with refused("teams.mixed_tiebreaks"):
        table(event, ["BDW1U", "EDE"])


def test_sssc_has_no_value_while_it_would_divide_by_zero():
    assert column(league("A1-B1 1-0", squad=4), "SSSC") == {"A": None, "B": None}


def test_a_round_off_scores_only_what_is_said():
    games = "A1-B1 1-0, B2-A2 0-1"
    assert table(league(games, teams="ABC"))[1][2:] == (0, 0)
    said = TeamRules(2, bye_match_points=1, bye_game_points=1.5, rounds_off_are_byes=True)
    assert table(league(games, teams="ABC", rules=said))[1] == (2, "C", 1, 1.5)
    asked = (Match(1, 3, awarded=Result.BYE, requested=True),)
    assert (1, "C", 2, 2) in table(league(games, teams="ABC", matches=asked), [])


def test_a_match_has_no_match_points_until_it_is_over():
    event = league("A1-B1 1-0, B2-A2 *")
    assert table(event) == [(1, "A", 0, 1), (2, "B", 0, 0)]
    with refused("pairing.results_missing"):
        pair(event.with_setup(cycles=2))


def test_games_that_are_not_matches_still_place_the_players():
    report = standings_report(league("A1-B1 1-0, A2-C2 1-0", teams="ABC"))
    assert (report.teams, len(report.standings.rows)) == (None, 6)
    assert says(report.notes[0], "teams.two_opponents")


def test_board_prizes_go_by_the_place_in_the_squad_and_need_enough_games():
    event = league("A1-B1 1-0, B2-A2 1-0", "B1-A2 1/2-1/2, A3-B2 1-0", squad=3, rules=TeamRules(2))

    def prizes(least):
        found = standings_report(event).with_board_prizes("percentage", least).boards
        return [(it.board, it.place, event.name(it.player), it.value) for it in found]

    assert prizes(1) == [(1, 1, "A1", 100), (1, 2, "B1", 25), (2, 1, "B2", 50), (2, 2, "A2", 25), (3, 1, "A3", 100)]
    assert [prize[2] for prize in prizes(2)] == ["B1", "B2", "A2"]
    by_rating = standings_report(event).with_board_prizes("performance", 2).boards
    assert by_rating[1].value == 2375


@pytest.fixture(scope="module")
def swiss():
    """With a bye in each round, reserves, and empty boards."""
    event = league(teams="ABCDEFGHI", squad=5, system=System.DUTCH, rounds=4, rules=TeamRules(4))
    event = run(event, 4, random.Random(3), away=0.2)
    assert any(NOBODY in board.players for match in TeamEvent(event).matches for board in match.boards)
    teams = (replace(event.event.teams[0], name="北京少年队"), *event.event.teams[1:])
    return replace(event, event=replace(event.event, teams=teams))


@pytest.mark.parametrize("checker", ["pairingchecker", "tiebreakchecker"])
def test_fides_checkers_pass_a_team_swiss(swiss, checker, tmp_path):
    (tmp_path / "teams.trf").write_bytes(written := convert(swiss.record(), "trf").data)
    assert b"192 FIDE_TEAM_TYPEA_MP_GP" in written
    command = [sys.executable, "-m", f"gacrux.{checker}", "-c", "-i", str(tmp_path / "teams.trf")]
    answer = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    verdict = next(part for name, part in answer.items() if name.endswith("Result"))
    assert (answer["status"]["code"], verdict["check"]) == (0, True)


@pytest.mark.parametrize("format", ["trf", "json"])
def test_a_written_file_gives_the_same_table(swiss, format):
    again = Tournament.of(read(convert(swiss.record(), format).data.decode()))
    assert table(again) == table(swiss)
    assert column(again, "BC") == column(swiss, "BC")


def test_opengothas_file_keeps_teams_and_lineups():
    event = league(teams="ABCD", squad=4, sport=Sport.GO, system=System.SWISS, rounds=3, rules=TeamRules(3))
    event = play(absent(event, 1, 1), pair(absent(event, 1, 1)), random.Random(1))
    again = Tournament.of(read(convert(event.record(), "opengotha").data.decode()))
    assert table(again, ["BDW", "BDW1U"]) == table(event, ["BDW", "BDW1U"])
    assert [again.name(player).split()[0] for player in again.event.teams[0].lineups[1]] == ["A1", "A3", "A4"]
    assert len(pair(again).tables) == 6


def test_a_trfs_forfeits_and_byes_are_read_from_their_own_lines():
    lines = convert(league("A1-B1 1-0, B2-A2 0-1", teams="ABCDEF").record(), "trf").data.decode().splitlines()
    lines += ["330 -+   1   3   4", "240 H   1    5", "320  2.0  1.5 006"]
    found = {name: points for _, name, *points in table(Tournament.of(read("\n".join(lines))))}
    assert found == {"A": [2, 2], "B": [0, 0], "C": [0, 0], "D": [2, 2], "E": [1, 1], "F": [2, 1.5]}
    with refused("teams.no_such_number"):
        read("\n".join([*lines, "240 H   2    7"]))


def test_pairgoths_matches_are_recounted_by_team():
    players = [{"id": n, "name": f"P{n}", "firstname": "A", "rank": -n, "rating": 1000 + n} for n in range(1, 7)]
    tour = {
        "name": "Cup",
        "type": "TEAM2",
        "gobanSize": 19,
        "pairing": {"type": "SWISS"},
        "players": players,
        "teams": [{"id": 10 + n, "name": name, "players": [2 * n + 1, 2 * n + 2]} for n, name in enumerate("ABC")],
        "games": [[{"id": 7, "w": 10, "b": 11, "r": "="}, {"id": 8, "w": 12, "b": 0, "r": "w"}]],
        "individualGames": {"7": [{"w": 2, "b": 4, "r": "w"}, {"w": 3, "b": 1, "r": "b"}]},
    }
    event = Tournament.of(read(json.dumps(tour)))
    assert [event.name(player) for player in event.event.teams[0].players] == ["P2 A", "P1 A"]
    assert table(event) == [(1, "A", 2, 2), (2, "C", 1, 1), (3, "B", 0, 0)]


def test_a_league_runs_from_sheets(cli, tmp_path):
    squads = tmp_path / "squads.csv"
    squads.write_text("name,club,rating\n" + "".join(f"{t}{b},Team {t},1500\n" for t in "ABC" for b in "123"))
    flags = ["--players", squads, "--boards", "2", "--system", "round-robin"]
    rounds = run_from_sheets(cli, 3, *flags)
    more = ["--match-points", "3,1,0", "--board-prizes", "percentage", "--pdf", tmp_path / "chart.pdf"]
    answer = cli.json("standings", *rounds, *flags, *more)
    assert [(it["name"], it["match_points"], it["game_points"]) for it in answer["teams"]] == [
        ("Team A", 6, 4),
        ("Team B", 3, 2),
        ("Team C", 0, 0),
    ]
    assert answer["board_prizes"][0]["name"] == "A1"
    assert "Team A" in cli.ok("standings", *rounds, *flags).stdout
    assert "310   1 Team A" in cli.ok("convert", *rounds, *flags[:4], "--to", "trf").stdout
    assert "--boards" in cli.refused("standings", *rounds, "--team-bye", "1,2")


def test_a_short_team_has_its_bye_too():
    assert (2, "C", 1, 1) in table(league("A1-B1 1-0, B2-A2 0-1, C1 bye", teams="ABC"))


def test_the_tiebreaks_by_boards_allow_for_a_team_that_has_not_played():
    event = league("A1-B1 1-0", teams="ABC")
    assert [row[:2] for row in table(event, ["BBE", "TBR", "EDEBT"])] == [(1, "A"), (2, "B"), (2, "C")]


def test_squads_and_matches_that_cannot_be_are_refused():
    event = league()
    with refused("teams.in_two_squads"):
        TeamEvent(replace(event, event=replace(event.event, teams=event.event.teams[:1] * 2)))
    with refused("teams.no_match"):
        TeamEvent(league(matches=(Match(1, 2, 2),)))


def test_in_a_league_a_team_wins_its_match_against_one_that_stays_away():
    event = absent(absent(league(teams="ABCD", system=System.ROUND_ROBIN), 6, 1), 7, 1)
    assert table(play(event, pair(event), random.Random(0), [Result.DRAW]))[0] == (1, "A", 2, 2)
