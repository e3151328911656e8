from datetime import date

import pytest

from rankbook.club.book import games, players, privacy, undoing
from rankbook.club.book.figures import figures_of
from rankbook.club.book.importing.applying import differences, summary
from rankbook.club.book.models import EventRow, GameRow, Import, PlayerRow
from rankbook.model.reasons import Refusal
from rankbook.wording import say
from tests.club.book import TEACHER, id_of, load, march, plan, play, read, table, wall_chart

pytestmark = pytest.mark.django_db

HEADER = "date,white,black,result\n"
WEEK_1 = HEADER + "2025-03-01,Ann,Bo,1-0\n2025-03-01,Cy,Di,0-1\n"
WEEK_2 = WEEK_1 + "2025-03-08,Ann,Cy,1-0\n"
UNDATED = "white,black,result\nAnn,Bo,1-0\nAnn,Bo,1-0\nCy,Di,0-1\n"


@pytest.mark.parametrize("name", ["results.csv", "results (2).csv"])
@pytest.mark.parametrize("sheet", [WEEK_1, UNDATED])
def test_the_same_file_twice_adds_nothing(sheet, name):
    load(sheet)
    chart = wall_chart()
    assert load(sheet, name).source is None
    assert (wall_chart(), Import.objects.count(), EventRow.objects.count()) == (chart, 1, 1)


@pytest.mark.parametrize("name", ["results.csv", "results (2).csv"])
def test_a_grown_file_adds_only_its_new_games(name):
    load(WEEK_1)
    imported = load(WEEK_2, name)
    assert (imported.source.games_added, imported.plan.known_games, EventRow.objects.count()) == (1, 2, 1)
    assert wall_chart() == "Ann-Bo 1-0, Cy-Di 0-1, Ann-Cy 1-0"


def test_a_list_brings_its_classes():
    load("Name,Class\nAnn,3B\nBo,3b\nCy,\n")
    assert dict(PlayerRow.objects.values_list("name", "school_class")) == {"Ann": "3B", "Bo": "3B", "Cy": ""}


def test_a_rematch_on_the_same_day_is_a_new_game():
    load(UNDATED)
    load(UNDATED + "Ann,Bo,1-0\nBo,Ann,1-0\n")
    assert GameRow.objects.count() == 5


def test_next_weeks_event_of_the_same_name_is_not_this_weeks():
    for day in ("2025-03-01", "2025-03-08"):
        load(f"date,event,round,white,black,result\n{day},Saturday Swiss,1,Ann,Bo,1-0\n")
    load("date,event,round,white,black,result\n2025-03-09,Saturday Swiss,2,Bo,Ann,1-0\n", "round 2.csv")
    assert [event.games.count() for event in EventRow.objects.order_by("id")] == [1, 2]


def test_a_changed_result_is_listed_and_taken_only_when_asked():
    load(WEEK_1)
    corrected = WEEK_2.replace("Ann,Bo,1-0", "Ann,Bo,0-1")
    told = [say(line) for line in summary(load(corrected).plan, take_changes=False)]
    assert told[-1] == "Ann – Bo in results: result was 1-0, and the file has 0-1."
    assert wall_chart().startswith("Ann-Bo 1-0")
    taken = load(corrected, take_changes=True)
    assert wall_chart() == "Ann-Bo 0-1, Cy-Di 0-1, Ann-Cy 1-0"
    undoing.undo_import(TEACHER, taken.source.id)
    assert wall_chart().startswith("Ann-Bo 1-0")


def test_a_result_for_an_unfinished_game_is_always_taken():
    load(WEEK_1.replace("1-0", "*"))
    load(WEEK_1)
    assert wall_chart() == "Ann-Bo 1-0, Cy-Di 0-1"


def test_an_old_file_does_not_bring_back_what_a_teacher_put_right():
    load(WEEK_1)
    first, second = GameRow.objects.order_by("id")
    games.correct_game(TEACHER, first.id, black=id_of("Di"), result="0-1")
    games.void_game(TEACHER, second.id)
    assert load(WEEK_2, take_changes=True).plan.changed_games == []
    assert wall_chart() == "Ann-Di 0-1, Ann-Cy 1-0"


def test_names_are_matched_and_near_ones_are_only_suggested():
    for name in ("Lin Mei", "Jonathan Li", "Bo"):
        players.add_player(TEACHER, name)
    sheet = "white,black,result\nMei Lin,Jonathon Li,1-0\nBO,Cy,1-0\n"
    found = plan(sheet).players.values()
    assert {it.written.name: (it.ground, it.player, [near.id for near in it.candidates]) for it in found} == {
        "Mei Lin": ("reordered", id_of("Lin Mei"), [id_of("Lin Mei")]),
        "Jonathon Li": ("near", None, [id_of("Jonathan Li")]),
        "BO": ("name", id_of("Bo"), [id_of("Bo")]),
        "Cy": ("unknown", None, []),
    }
    numbers = {player.name: number for number, player in read(sheet).players.items()}
    with pytest.raises(Refusal, match="have_met"):
        plan(sheet, players={numbers["Cy"]: id_of("Bo")})
    load(sheet, players={numbers["Jonathon Li"]: id_of("Jonathan Li")})
    assert load(sheet).source is None
    assert wall_chart() == "Lin Mei-Jonathan Li 1-0, Bo-Cy 1-0"


def test_namesakes_must_be_told_apart_before_anything_is_added():
    first, second = (players.add_player(TEACHER, "Mei", number=number).id for number in "12")
    sheet = "white,black,result\nMei,Bo,1-0\n"
    assert [[it.id for it in match.candidates] for match in plan(sheet).ambiguous] == [[first, second]]
    with pytest.raises(Refusal, match="which_player"):
        load(sheet)
    assert (PlayerRow.objects.count(), Import.objects.count()) == (2, 0)
    load("white,white_id,black,result\nMei,2,Bo,1-0\n")
    assert GameRow.objects.get().white_id == second


MAPLE, OAK = ("name,club,born,email\nMei Lin," + rest for rest in ("Maple,2016,", "Oak,2011,mei@oak.example"))


def schools():
    return list(players.present_players().values_list("school", "born"))


def test_with_nobody_to_ask_only_an_implausible_conflict_is_refused():
    load(MAPLE)
    told = summary(load(MAPLE.replace("Maple", "Oak")).plan, take_changes=False)
    assert "matching.taken_as_same" in [line.key for line in told]
    with pytest.raises(Refusal) as refusal:
        load(OAK)
    assert '--another "Mei Lin"' in say(refusal.value) and schools() == [("Maple", "2016")]
    for _ in range(2):
        load(OAK, others=["mei lin"])
    assert (load(MAPLE).source, load(OAK).source, schools()) == (None, None, [("Maple", "2016"), ("Oak", "2011")])


def test_taking_changes_means_the_same_child():
    load(MAPLE)
    load(OAK, take_changes=True)
    assert schools() == [("Oak", "2011")]


def test_namesakes_on_one_sheet_need_no_number_and_an_undo_takes_them_out():
    both = f"{MAPLE}\n{OAK.splitlines()[1]}"
    first = load(both)
    assert (load(both).source, list(PlayerRow.objects.values_list("number", flat=True))) == (None, ["", ""])
    undoing.undo_import(TEACHER, first.source.id)
    load(MAPLE)
    undoing.undo_import(TEACHER, load(OAK, others=["Mei Lin"]).source.id)
    assert PlayerRow.objects.count() == 1


def test_a_sheet_does_not_bring_an_erased_child_back():
    load(OAK)
    privacy.erase_player(TEACHER, id_of("Mei Lin"))
    assert [match.ground for match in plan(OAK, asked=True).ambiguous] == ["erased"]
    assert "matching.stays_erased" in [line.key for line in summary(load(OAK).plan, take_changes=False)]
    assert (schools(), PlayerRow.objects.exclude(email="").count()) == ([], 0)
    load(MAPLE, others=["Mei Lin"])
    assert (load(MAPLE, asked=True).source, schools()) == (None, [("Maple", "2016")])


def test_a_newer_sheets_certificate_counts_from_today_and_goes_with_the_import():
    play("Ann-Bo 1-0", sport="go")
    imported = load("name,certificate\nAnn,9k", sport="go")
    figures = figures_of()[id_of("Ann")]
    assert [str(figures.certificate_on(day)) for day in (march(1), date.max)] == ["None", "9k"] and imported.notes
    undoing.undo_import(TEACHER, imported.source.id)
    assert figures_of()[id_of("Ann")].certificates == []


def test_a_players_sheet_fills_blanks_and_lists_what_differs():
    load("", roster="name,rating,club\nAnn,1600,\nBo,1400,Hill\n")
    again = load("", roster="name,rating,club\nAnn,1600,Dale\nBo,1450,Hill\n").plan
    assert (again.added_details, again.changed_details) == (
        {id_of("Ann"): {"school": "Dale"}},
        {id_of("Bo"): {"rating": 1450}},
    )
    assert table() == {"Ann": 1600, "Bo": 1400}


def test_what_does_not_fit_is_refused_by_name():
    with pytest.raises(Refusal) as refusal:
        load(WEEK_1, roster=f"name,club\nAnn,{'x' * 300}\n")
    assert say(refusal.value).startswith("Ann: The school")
    assert PlayerRow.objects.count() == 0


def test_undoing_an_import_keeps_those_who_have_played_since():
    imported = load(WEEK_1)
    play("Ann-Ed 0-1", day=9)
    undoing.undo_import(TEACHER, imported.source.id)
    assert (wall_chart(), table()) == ("Ann-Ed 0-1", {"Ed": 1510, "Ann": 1490})
    assert [event.name for event in EventRow.objects.all()] == ["Club games"]
    assert load(WEEK_1).source.games_added == 2


def test_differences_name_columns_and_loose_games_in_the_readers_language(monkeypatch):
    play("Ann-Bo 1-0", size=9)
    ((difference, _),) = differences(plan("date,event,white,black,result,size\n2025-03-01,Club games,Ann,Bo,1-0,13\n"))
    assert say(difference) == "Ann – Bo in Club games: board size was 9, and the file has 13."
    french = {"Club games": "Parties du club", "board size": "taille"}
    monkeypatch.setattr("rankbook.wording.translate", lambda text, language: french.get(text, text))
    assert say(difference) == "Ann – Bo in Parties du club: taille was 9, and the file has 13."
    assert str(EventRow.objects.get()) == "Parties du club"
