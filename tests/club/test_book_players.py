import json
import zipfile
from io import BytesIO

import pytest

from rankbook.club import backups
from rankbook.club.book import events, games, lists, merging, players, privacy, ratings, undoing
from rankbook.club.book.cache.verifying import verify
from rankbook.club.book.models import AuditEntry, GameRow, PlayerRow
from rankbook.club.book.records import book_record
from rankbook.model.reasons import Refusal
from rankbook.wording import say
from tests.club.book import TEACHER, elo, id_of, load, march, new_list, play, table, wall_chart

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("eloise", "Éloïse Dørr"),
        ("DORR élo", "Éloïse Dørr"),
        ("小明", "Wang Ming"),
        ("obrien", "Sam O'Brien"),
        ("%", None),
    ],
)
def test_search_ignores_case_accents_and_word_order(typed, found):
    players.add_player(TEACHER, "Éloïse Dørr")
    players.add_player(TEACHER, "Wang Ming", native_name="王小明")
    players.add_player(TEACHER, "Sam O'Brien")
    assert [row.name for row in players.search_players(typed)] == ([found] if found else [])


@pytest.mark.parametrize(
    ("details", "shown"),
    [
        ({"name": "Ann Example"}, "Ann E."),
        ({"name": "Example, Ann"}, "Ann E."),
        ({"name": "Wang Ming", "family_name": "Wang", "given_name": "Ming"}, "Ming W."),
        ({"name": "王小明"}, "王○○"),
        ({"name": "Ann Example", "display_name": "Tiger"}, "Tiger"),
    ],
)
def test_the_public_sees_a_given_name_and_an_initial(details, shown):
    assert PlayerRow(**details).public_name == shown


def test_a_namesake_needs_a_number():
    players.add_player(TEACHER, "Mei Lin")
    with pytest.raises(Refusal, match="name_taken"):
        players.add_player(TEACHER, "mei  lin")
    assert players.add_player(TEACHER, "Mei Lin", number="2").number == "2"


def test_a_starting_rating_applies_from_the_first_game_and_a_former_name_still_works():
    play("Anne-Bo 1-0")
    entry = players.edit_player(TEACHER, id_of("Anne"), name="Ann", rating="1900")
    assert table() == {"Ann": 1901.8, "Bo": 1498.2}
    assert games.record_game(TEACHER, "Anne", None, "bye").game.white_id == id_of("Ann")
    undoing.undo(TEACHER, entry.id)
    assert table() == {"Anne": 1510, "Bo": 1490}


def test_a_merge_joins_two_histories_until_it_is_undone():
    play("Jon-Bo 1-0, John-Cy 1-0")
    players.edit_player(TEACHER, id_of("Jon"), email="jon@home.example")
    apart = table()
    entry = merging.merge_players(TEACHER, id_of("Jon"), into=id_of("John"))
    assert table() == {"John": 1519.7, "Cy": 1490.3, "Bo": 1490}
    assert wall_chart() == "John-Bo 1-0, John-Cy 1-0"
    assert players.find_player(id_of("Jon")).email == "jon@home.example"
    undoing.undo(TEACHER, entry.id)
    assert (table(), wall_chart()) == (apart, "Jon-Bo 1-0, John-Cy 1-0")
    assert players.find_player(id_of("John")).email == ""


def test_players_who_have_met_are_not_one_person():
    (game,) = play("Jon-John 1-0")
    with pytest.raises(Refusal, match="merge_met"):
        merging.merge_players(TEACHER, id_of("Jon"), into=id_of("John"))
    voided = games.void_game(TEACHER, game)
    merging.merge_players(TEACHER, id_of("Jon"), into=id_of("John"))
    with pytest.raises(Refusal, match="self_play"):
        undoing.undo(TEACHER, voided.id)


def test_an_export_has_the_players_own_details_and_no_opponents_full_name():
    games.record_game(TEACHER, "Ann Example", "Bo Sample", "1-0", date=march(1))
    players.edit_player(TEACHER, id_of("Ann Example"), born="2014")
    data = privacy.export_player(TEACHER, id_of("Ann Example"))
    assert (data["player"]["born"], data["games"][0]["black"], data["ratings"]["elo"][0]["after"]) == (
        "2014",
        "Bo S.",
        1510,
    )
    assert "Sample" not in json.dumps(data)


SHEET = "date,white,black,result\n2025-03-01,Zelda Quux,Bo,1-0\n2025-03-02,Cy,Zelda Quux,1-0\n"


def test_erasure_leaves_no_trace_and_moves_no_rating():
    load(SHEET, "zelda_quux.csv", roster="name,email,born,household\nZelda Quux,zq@quux.example,2013-07-19,Quuxes\n")
    zelda = id_of("Zelda Quux")
    (game,) = play("Quuxx-Bo 0-1")
    games.correct_game(TEACHER, game, result="1-0", why="Quux's father rang")
    merging.merge_players(TEACHER, id_of("Quuxx"), into=zelda)
    players.edit_player(TEACHER, zelda, print_name="Zelda Q. Quux")
    lists.adjust(TEACHER, elo().id, zelda, rating=1600, day=march(2), why="Quux won elsewhere")
    before = ratings.listings(elo())
    privacy.erase_player(TEACHER, zelda)
    backups.dump(file := BytesIO())
    with zipfile.ZipFile(file) as archive:
        everything = b"".join(map(archive.read, archive.namelist())).decode().lower()
    everything += " ".join(say(change.reason) for change in ratings.stored_changes(elo(), zelda)).lower()
    assert [trace for trace in ("zelda", "quux", "2013-07") if trace in everything] == []
    assert ratings.listings(elo()) == before
    assert (list(table()), len(book_record().games)) == (["Cy", "Bo"], 3)


def test_an_old_spreadsheet_does_not_bring_an_erased_player_back():
    load(SHEET)
    privacy.erase_player(TEACHER, id_of("Zelda Quux"))
    load(SHEET + "2025-03-03,Bo,Cy,1-0\n")
    assert (len(book_record().games), players.search_players("zelda").count()) == (3, 0)


def test_erasure_keeps_the_year_of_birth_where_ratings_rest_on_it():
    new_list("fide")
    junior = players.add_player(TEACHER, "Ann", born="2014-05-31").id
    privacy.erase_player(TEACHER, junior)
    assert players.find_player(junior).born == "2014"


def test_erasure_clears_the_name_from_what_was_written_about_others():
    load("date,white,black,result\n2025-03-01,Ann,Bo,1-0\n", roster="name,native_name\nQuillon Vanterpool,范小竹\n")
    games.correct_game(TEACHER, GameRow.objects.get().id, result="0-1", why="Quillon Vanterpool's father saw it")
    lists.adjust(TEACHER, elo().id, id_of("Ann"), rating=1600, why="Beats Vanterpool, Quillon")
    lists.adjust(TEACHER, elo().id, id_of("Ann"), rating=1620, why="她赢了范小竹两次")
    lists.adjust(TEACHER, elo().id, id_of("Ann"), rating=1650, why="Moved up")
    events.delete_event(TEACHER, events.create_event(TEACHER, "Match for Quillon Vanterpool").id)
    privacy.erase_player(TEACHER, id_of("Quillon Vanterpool"))
    written = f"{list(AuditEntry.objects.values())} {ratings.stored_changes(elo(), id_of('Ann'))}"
    assert ("Vanterpool" in written or "范小竹" in written, "Moved up" in written, verify()) == (False, True, [])
