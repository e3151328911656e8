"""Knock-outs in the record book."""

from dataclasses import replace

import pytest

from rankbook.club.book.events import enter
from rankbook.club.book.games import correct_game
from rankbook.club.book.models import AuditEntry, GameRow
from rankbook.club.book.undoing import undo
from rankbook.club.events import attendance, cups, drafts, planning, rounds
from rankbook.model.events import KnockoutRules, System
from rankbook.model.games import Result
from rankbook.model.reasons import Refusal
from rankbook.tournament.systems import system_of
from tests.club.book import TEACHER
from tests.events.hall import Hall

pytestmark = pytest.mark.django_db
NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"]


class CupHall(Hall):
    def __init__(self, count, **rules):
        players = "; ".join(f"{name}, {1800 - 50 * n}" for n, name in enumerate(NAMES[:count]))
        super().__init__(players, System.KNOCKOUT, sport="chess", rounds=None, time_control="25+10")
        self.change(**rules)
        self.ids = {player.name: id for id, player in self.now.tournament.players.items()}

    def change(self, **rules):
        planning.replan_event(
            TEACHER, self.id, setup=replace(self.now.tournament.setup, knockout=KnockoutRules(**rules))
        )

    def favourites_win(self):
        seats, name = self.release(), self.now.tournament.name
        for seat in seats:
            if seat.result == "*":
                self.report(seat, "1-0" if name(seat.white) < name(seat.black) else "0-1")
        return self.chart(seats)

    def game_of(self, name, round):
        return self.now.tournament.cards[self.ids[name]][round]


def refusal_of(operation, *arguments, **options):
    with pytest.raises(Refusal) as refused:
        operation(*arguments, **options)
    return refused.value.reason.key


def upset(game):
    return Result.BLACK_WINS if game.result is Result.WHITE_WINS else Result.WHITE_WINS


def test_six_players_have_two_byes_and_five_matches():
    cup = CupHall(6)
    assert cup.now.planned == 3
    assert cup.favourites_win() == ["Ann", "Bo", "Cy-Flo", "Di-Ed"]
    assert cup.now.knocked_out == {cup.ids["Ed"], cup.ids["Flo"]}
    assert [cup.favourites_win(), cup.favourites_win()] == [["Ann-Di", "Bo-Cy"], ["Ann-Bo"]]
    assert not cup.now.rounds_left
    assert [row.place for row in cup.now.standings().rows] == [1, 2, 3, 3, 5, 5]


def test_a_level_match_goes_on_at_the_play_offs_speeds():
    cup = CupHall(2, playoffs=("10+5",), armageddon="5+0")
    while cup.now.rounds_left:
        [seat] = cup.release()
        cup.report(seat, "1/2-1/2")
    games = cup.now.tournament.games
    assert [game.time_control for game in games] == ["25+10", "10+5", "10+5", "5+0"]
    assert cup.now.standings().rows[0].player == games[-1].black


def test_groups_lead_to_a_knock_out_with_third_place():
    cup = CupHall(8, groups=2, third_place=True)
    charts = [cup.favourites_win() for _ in range(5)]
    assert charts[3:] == [["Ann-Cy", "Bo-Di"], ["Ann-Bo", "Cy-Di"]]
    assert not cup.now.rounds_left


def test_the_seeds_stay_once_the_bracket_is_drawn():
    cup = CupHall(8, plate=True)
    cup.favourites_win()
    enter(TEACHER, cup.id, cup.ids["Hal"], rating=2500)
    assert refusal_of(cup.enter, "Ida, 2600") == "cups.drawn"
    assert refusal_of(cup.change, games=2) == "cups.rules_fixed"
    assert cup.favourites_win() == ["Ann-Di", "Bo-Cy", "Ed-Hal", "Flo-Gus"]
    assert refusal_of(cup.change, plate=False) == "cups.rules_undo"


def test_somebody_who_has_left_forfeits_unless_they_come_back():
    cup = CupHall(4)
    cup.favourites_win()
    attendance.set_present(TEACHER, cup.id, cup.ids["Ann"], 2, present=False)
    assert cup.draft()[0].result in ("+/-", "-/+")
    assert refusal_of(drafts.change_pairing, TEACHER, cup.id, "", 0, 1, 2) == "knockout.nothing_by_hand"
    attendance.set_present(TEACHER, cup.id, cup.ids["Ann"], 2, present=True)
    assert cup.draft()[0].result == "*"
    attendance.withdraw(TEACHER, cup.id, cup.ids["Ann"])
    cup.draft()
    cup.release()
    assert cup.now.standings().rows[0].player == cup.ids["Bo"]


def test_a_correction_names_the_games_that_it_undoes_and_the_cup_goes_on():
    cup = CupHall(8)
    for _ in range(3):
        cup.favourites_win()
    first = cup.game_of("Ann", 1)
    later = [cup.game_of("Ann", round).id for round in (2, 3)]
    assert refusal_of(correct_game, TEACHER, first.id, result=upset(first)) == "cups.would_undo"
    assert cup.game_of("Ann", 1).result == first.result
    assert [game.id for game in cups.undone_by(cup.now, first.id, upset(first))] == later
    assert refusal_of(cups.correct_and_undo, TEACHER, cup.id, first.id, upset(first), later[:1]) == "cups.undoes_others"
    cups.correct_and_undo(TEACHER, cup.id, first.id, upset(first), later)
    assert set(GameRow.objects.filter(void=True).values_list("id", flat=True)) == set(later)
    assert [cup.favourites_win(), cup.favourites_win()] == [["Di-Hal"], ["Bo-Di"]]
    assert system_of(cup.now.tournament).is_finished(cup.now.tournament)


def test_a_correction_that_keeps_the_winner_undoes_nothing():
    cup = CupHall(4)
    cup.favourites_win()
    cup.favourites_win()
    first = cup.game_of("Ann", 1)
    correct_game(TEACHER, first.id, result=Result("+/-" if first.result == "1-0" else "-/+"))
    assert not GameRow.objects.filter(void=True).exists()


def test_an_unpaired_round_gets_its_results_back():
    cup = CupHall(6, plate=True)
    cup.favourites_win()
    cup.favourites_win()
    before = cup.now.tournament.games
    rounds.unpair(TEACHER, cup.id, 2)
    cup.draft()
    cup.release()
    assert cup.now.tournament.games == before


def test_the_log_does_not_undo_the_rules_by_which_a_round_was_played():
    cup = CupHall(4, games=2)
    cup.change(games=1)
    cup.favourites_win()
    edit = AuditEntry.objects.filter(action="audit.event_edited").latest("id")
    assert refusal_of(undo, TEACHER, edit.id) == "cups.rules_fixed"
    cup.change(games=1, plate=True)
    undo(TEACHER, AuditEntry.objects.filter(action="audit.event_edited").latest("id").id)
    assert cup.now.tournament.setup.knockout == KnockoutRules(games=1)
