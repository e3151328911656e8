"""Team events in the record book."""

import json
import subprocess
import sys
from dataclasses import replace
from datetime import date
from random import Random

import pytest

from rankbook.club.book.games import correct_game
from rankbook.club.book.importing.applying import apply_import
from rankbook.club.book.merging import merge_players
from rankbook.club.book.models import AuditEntry, EventRow, SquadRow
from rankbook.club.book.players import add_player
from rankbook.club.book.privacy import erase_player, export_player
from rankbook.club.book.undoing import undo, undo_import
from rankbook.club.events import attendance, planning, rounds, teams
from rankbook.club.events.closing import event_report
from rankbook.club.events.federation import federation_file
from rankbook.formats.reading import read_files
from rankbook.model.events import System, Team, TeamRules
from rankbook.model.games import Games
from rankbook.model.players import NOBODY
from rankbook.tournament.teams.standings import team_standings
from tests.club.book import TEACHER
from tests.events.hall import Hall
from tests.events.test_cups import refusal_of

pytestmark = pytest.mark.django_db
TREES = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch"]
GIVEN = ["Ann", "Bo", "Cy", "Di"]


class League(Hall):
    """Each squad has one reserve."""

    def __init__(self, count=2, system=System.ROUND_ROBIN, *, sport="chess", boards=2, rounds=None, cycles=1):
        names = [f"{given} {tree}" for tree in TREES[:count] for given in GIVEN[: boards + 1]]
        lines = (f"{name}, {1900 - 10 * n if sport == 'chess' else f'{1 + n}k'}" for n, name in enumerate(names))
        super().__init__("; ".join(lines), system, sport=sport, rounds=rounds)
        rules = teams.with_usual_bye(TeamRules(boards))
        planning.replan_event(TEACHER, self.id, setup=replace(self.now.tournament.setup, teams=rules, cycles=cycles))
        self.ids = {player.name: id for id, player in self.now.tournament.players.items()}
        squads = [Team(tree, tuple(self.ids[name] for name in names if tree in name)) for tree in TREES[:count]]
        teams.set_teams(TEACHER, self.id, squads)

    def play_out(self):
        random = Random(1)
        while self.now.rounds_left:
            for seat in self.release():
                if seat.result == "*":
                    self.report(seat, random.choice(["1-0", "0-1"]))

    def table(self):
        return totals(team_standings(self.now.teams))


def totals(table):
    return {row.name: (row.match_points, row.game_points) for row in table.rows}


def test_a_reserve_comes_in_last_and_a_round_keeps_its_line_up():
    match = League(cycles=2)
    attendance.set_present(TEACHER, match.id, match.ids["Ann Ash"], 1, present=False)
    match.play(winner=match.ids["Cy Ash"])
    assert match.chart(match.seats()) == ["Ann Birch-Bo Ash", "Bo Birch-Cy Ash"]
    assert match.table() == {"Ash": (2, 2), "Birch": (0, 0)}
    ash, birch = match.now.tournament.event.teams
    teams.set_teams(TEACHER, match.id, [Team("Ash", birch.players), Team("Birch", ash.players)])
    assert match.table() == {"Ash": (2, 2), "Birch": (0, 0)}
    assert refusal_of(teams.set_teams, TEACHER, match.id, [ash]) == "squads.list_fixed"


def test_a_chosen_line_up_makes_the_draft_stale_and_outlasts_unpairing():
    match = League()
    match.draft()
    cy, bo = match.ids["Cy Ash"], match.ids["Bo Birch"]
    assert refusal_of(teams.set_lineup, TEACHER, match.id, 1, 1, [cy, cy]) == "squads.two_boards"
    assert refusal_of(teams.set_lineup, TEACHER, match.id, 1, 1, [cy, bo]) == "squads.not_in_squad"
    teams.set_lineup(TEACHER, match.id, 1, 1, [cy, NOBODY])
    assert refusal_of(match.release) == "day.draft_stale"
    match.draft()
    match.play()
    assert match.chart(match.seats()) == ["Ann Birch-Cy Ash", "Bo Birch"]
    before = match.table()
    rounds.unpair(TEACHER, match.id, 1)
    match.draft()
    match.release()
    assert match.table() == before == {"Ash": (1, 1), "Birch": (1, 1)}


def test_a_corrected_player_takes_the_seat_and_must_be_of_the_squad():
    match = League()
    match.play()
    game = match.seats()[0].game
    assert refusal_of(correct_game, TEACHER, game, white=match.ids["Cy Birch"]) == "squads.not_in_squad"
    entry = correct_game(TEACHER, game, white=match.ids["Cy Ash"])
    assert (match.now.teams.teams[1].lineups[1][0], match.table()["Ash"]) == (match.ids["Cy Ash"], (1, 1))
    undo(TEACHER, entry.id)
    assert match.now.teams.teams[1].lineups[1][0] == match.ids["Ann Ash"]


def test_in_a_scheveningen_everybody_meets_every_opponent():
    match = League(system=System.SCHEVENINGEN, boards=3)
    match.play_out()
    assert len({frozenset(game.players) for game in match.now.tournament.games}) == 9
    assert [len(it.boards) for it in match.now.teams.matches] == [3, 3, 3]


def test_a_team_that_stays_away_from_its_league_match_forfeits_it():
    league = League(3)
    league.play()
    for given in GIVEN[:3]:
        attendance.withdraw(TEACHER, league.id, league.ids[f"{given} Ash"])
    league.play_out()
    assert league.table() == {"Ash": (0, 0), "Birch": (3, 3), "Cedar": (3, 3)}


def imported(league, format, path):
    path.write_bytes(federation_file(league.now.tournament, format).data)
    record = read_files([path])
    for key, event in record.events.items():
        record.events[key] = replace(event, name="Last year's", start=None, end=None, rounds=())
    record.games = Games(game._replace(date=date(2020, 1, 1)) for game in record.games)
    return record, apply_import(TEACHER, record, [path.name])


def test_a_team_swiss_passes_fides_checkers_and_an_import_keeps_its_teams(tmp_path):
    swiss = League(7, System.DUTCH, rounds=3)
    teams.set_lineup(TEACHER, swiss.id, 2, 2, [swiss.ids["Ann Birch"], swiss.ids["Cy Birch"]])
    swiss.play_out()
    assert sum(points for points, _ in swiss.table().values()) == 3 * (3 * 2 + 1)
    record, done = imported(swiss, "trf", path := tmp_path / "teams.trf")
    assert "192 FIDE_TEAM" in path.read_text()
    for checker in ("pairingchecker", "tiebreakchecker"):
        command = [sys.executable, "-m", f"gacrux.{checker}", "-c", "-i", str(path)]
        answer = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
        verdict = next(value for key, value in answer.items() if key.endswith("Result"))
        assert (answer["status"]["code"], verdict["check"]) == (0, True)
    report = event_report(EventRow.objects.get(name="Last year's"))
    assert totals(report.teams) == swiss.table()
    assert report.tournament.event.matches == next(iter(record.events.values())).matches != ()
    assert federation_file(report.tournament, "trf").data.count(b"\n310 ") == 7
    assert apply_import(TEACHER, record, [path.name]).source is None
    undo_import(TEACHER, done.source.id)
    assert (EventRow.objects.count(), SquadRow.objects.count()) == (1, 7)


def test_a_team_mcmahon_goes_through_opengothas_file(tmp_path):
    mcmahon = League(4, System.MCMAHON, sport="go", rounds=2)
    mcmahon.play_out()
    imported(mcmahon, "opengotha", tmp_path / "teams.xml")
    report = event_report(EventRow.objects.get(name="Last year's"))
    assert totals(report.teams) == mcmahon.table()
    assert federation_file(report.tournament, "opengotha").data.count(b"<Team ") == 4


def test_teams_follow_a_merge_an_export_and_an_erasure():
    match = League()
    ash, birch = match.now.tournament.event.teams
    teams.set_teams(TEACHER, match.id, [replace(ash, name="Ann Ash and friends"), birch])
    match.play()
    kept = add_player(TEACHER, "Annie Birch").id
    merge_players(TEACHER, match.ids["Ann Birch"], kept)
    assert match.now.teams.teams[2].lineups[1][0] == match.now.teams.teams[2].players[0] == kept
    assert [(it["team"], it["round"]) for it in export_player(TEACHER, kept)["teams"]] == [
        ("Birch", None),
        ("Birch", 1),
    ]
    erase_player(TEACHER, match.ids["Ann Ash"])
    assert match.table() == {"#1": (1, 1), "Birch": (1, 1)}


def test_the_log_does_not_undo_the_teams_once_they_have_played():
    match = League()
    match.play()
    assert refusal_of(undo, TEACHER, AuditEntry.objects.get(action="audit.event_edited").id) == "squads.rules_fixed"
