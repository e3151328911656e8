"""An undo that comes after a later move, merge, erasure or import."""

import pytest

from rankbook.club.book import events, games, households, merging, privacy, undoing
from rankbook.club.book.figures import own_figures
from rankbook.club.book.models import EntryRow, EventRow, GameRow, Guardian, PlayerRow
from rankbook.club.events import closing
from rankbook.club.events.models import PairingRow
from rankbook.club.publishing.families import give_link
from rankbook.model.events import System
from tests.club.book import TEACHER, id_of, load, march, play
from tests.club.test_book_people import add, edit, opened, refused, row, stored_text
from tests.events.hall import Hall, entrants

pytestmark = pytest.mark.django_db


def undo(*entries):
    for entry in entries:
        undoing.undo(TEACHER, entry.id)


def merge(duplicate, into):
    return merging.merge_players(TEACHER, duplicate, into)


def move(player, sibling):
    return households.move_to_household(TEACHER, player, sibling)


@pytest.mark.parametrize("join", [move, lambda bo, ann: edit(bo, household="Ash")])
@pytest.mark.parametrize("leave", [lambda ann: move(ann, None), lambda ann: privacy.erase_player(TEACHER, ann)])
def test_a_child_leaves_a_household_that_everybody_else_has_left(join, leave):
    ann, bo = add("Ann", household="Ash"), add("Bo")
    link, joined = give_link(TEACHER, ann), join(bo, ann)
    leave(ann)
    undo(joined)
    assert opened(link) is None and row(bo).household_row is None


def test_a_household_that_was_only_named_keeps_its_link():
    named = edit(ann := add("Ann"), household="Ash")
    link = give_link(TEACHER, ann)
    undo(named)
    assert (opened(link), row(ann).household) == (["Ann"], "")


def test_erasure_reaches_a_household_that_an_undo_emptied():
    moved = edit(ann := add("Ann", household="Ash"), household="Quillfeather")
    undo(moved)
    privacy.erase_player(TEACHER, ann)
    assert "quillfeather" not in stored_text()


@pytest.mark.parametrize("leave", [lambda ann: move(ann, None), lambda ann: edit(ann, household="Birch")])
def test_an_undo_drops_no_guardian(leave):
    ann, _ = add("Ann", household="Ash"), add("Al", household="Ash")
    moved, pat = leave(ann), households.add_guardian(TEACHER, ann, name="Pat")
    assert refused(undoing.undo, moved.id) == "people.guardians_left"
    households.remove_guardian(TEACHER, ann, pat.id)
    undo(moved)
    assert row(ann).household == "Ash"


def test_an_erased_childs_household_is_forgotten_when_a_stranger_is_taken_out():
    ann, bo = add("Ann", household="Quillfeather"), add("Bo")
    joined = move(bo, ann)
    privacy.erase_player(TEACHER, ann)
    undo(joined)
    assert "quillfeather" not in stored_text()


def test_two_merges_into_one_child_leave_no_name_or_title_behind():
    kept = add("Cy", aliases=["Cyril"], titles=["CA"])
    first, second = merge(add("Al", titles=["CB"]), kept), merge(add("Bo", titles=["CC"]), kept)
    assert refused(undoing.undo, first.id) == "book.changed_since"
    edit(kept, name="Cyrus")
    undo(second, first)
    assert (row(kept).aliases, own_figures(row(kept)).start().titles) == (["Cyril", "Cy"], ["CA"])


def test_a_chain_of_merges_takes_no_spelling_that_a_child_had_before():
    al, bo, cy = add("Al"), add("Bo"), add("Cy", aliases=["Al"])
    undo(merge(al, bo), merge(bo, cy))
    assert row(cy).aliases == ["Al"]


def test_a_chain_of_merges_leaves_no_name_behind():
    al, bo, cy = map(add, ("Al", "Bo", "Cy"))
    first, second = merge(al, bo), merge(bo, cy)
    undo(first)
    assert row(cy).aliases == ["Bo"]
    undo(second)
    assert row(bo).aliases == row(cy).aliases == []


@pytest.mark.parametrize("details", [{"household": "Ash"}, {"email": "al@example.org"}, {"rating": 1700}])
def test_a_merge_waits_for_one_that_passed_its_details_on(details):
    al, bo, cy = add("Al", **details), add("Bo"), add("Cy")
    first, second = merge(al, bo), merge(bo, cy)
    assert refused(undoing.undo, first.id) == "book.changed_since"
    undo(second, first)
    assert (row(cy).household, row(cy).email, own_figures(row(cy)).start().rating) == ("", "", None)


def test_a_merge_waits_for_one_that_passed_its_link_on():
    al, bo, cy = add("Al"), add("Bo", household="Birch"), add("Cy", household="Cedar")
    links = [give_link(TEACHER, player) for player in (al, cy)]
    first, second = merge(al, cy), merge(cy, bo)
    assert refused(undoing.undo, first.id) == "book.changed_since"
    undo(second, first)
    assert list(map(opened, links)) == [["Al"], ["Cy"]]


def test_an_edit_of_a_duplicate_waits_for_its_merge():
    joined = move(extra := add("Bo"), add("Ann", household="Ash"))
    merged = merge(extra, add("Bob"))
    assert refused(undoing.undo, joined.id) == "book.changed_since"
    undo(merged, joined)


def test_an_undone_edit_brings_back_nothing_of_an_undone_merge():
    merged = merge(add("Ann", email="ann@example.org"), bo := add("Bo"))
    edited = edit(bo, email="bo@example.org")
    undo(merged)
    assert refused(undoing.undo, edited.id) == "book.cannot_undo"
    edit(bo, email="ann@example.org")
    undo(edit(bo, email=""))


def test_a_merge_waits_for_a_move_out_of_the_household_that_it_gave():
    ann, bo = add("Ann", household="Ash"), add("Bo")
    links, merged = [give_link(TEACHER, player) for player in (ann, bo)], merge(ann, bo)
    moved = edit(bo, household="Birch")
    assert refused(undoing.undo, merged.id) == "book.changed_since"
    undo(moved, merged)
    assert list(map(opened, links)) == [["Ann"], ["Bo"]]


@pytest.mark.parametrize(
    "rename",
    [lambda bo: households.rename_household(TEACHER, bo, "Birch"), lambda bo: edit(bo, household="Ash family")],
)
def test_a_merge_waits_for_a_new_name_of_the_household_that_it_gave(rename):
    merged = merge(ann := add("Ann", household="Ash"), bo := add("Bo"))
    renamed = rename(bo)
    assert refused(undoing.undo, merged.id) == "book.changed_since"
    undo(renamed, merged)
    assert (row(ann).household, row(bo).household) == ("Ash", "")


def test_undoing_a_households_name_does_not_leave_it_to_a_newcomer():
    link = give_link(TEACHER, ann := add("Ann"))
    named, joined = edit(ann, household="Ash"), move(add("Bo"), ann)
    assert refused(undoing.undo, named.id) == "book.changed_since"
    undo(joined, named)
    assert opened(link) == ["Ann"]


def test_an_edit_that_erasure_has_blanked_is_not_called_undone():
    play("Quillfeather-Bo 1-0", event="Quillfeather Cup")
    edited = events.edit_event(TEACHER, EventRow.objects.get().id, start=march(1))
    privacy.erase_player(TEACHER, id_of("Quillfeather"))
    assert refused(undoing.undo, edited.id) == "book.cannot_undo"


def test_a_child_with_a_guardian_outlasts_their_import():
    done = load("", roster="name,household\nAnn,Ash\nBo,Birch\n")
    households.add_guardian(TEACHER, id_of("Ann"), name="Pat")
    undoing.undo_import(TEACHER, done.source.id)
    assert PlayerRow.objects.get().household_row == Guardian.objects.get().household


def cup(**choices):
    return load("place,name,rank,1\n1,Hazell,5k,2+\n2,Rival,5k,1-\n", "Cup 1.csv", **choices)


def entered():
    return set(EntryRow.objects.values_list("player__name", flat=True))


@pytest.mark.parametrize("keeps_own", [True, False])
def test_a_merge_does_not_mix_an_imported_entry_up_with_a_typed_one(keeps_own):
    done, own = cup(), add("Zed")
    events.enter(TEACHER, EventRow.objects.get().id, own, school="Elm")
    merged = merge(id_of("Hazell"), own) if keeps_own else merge(own, id_of("Hazell"))
    undoing.undo_import(TEACHER, done.source.id)
    assert entered() == {"Zed" if keeps_own else "Hazell"}
    undo(merged)
    assert list(EntryRow.objects.values_list("player__name", "school", "rank")) == [("Zed", "Elm", None)]


@pytest.mark.parametrize("system", [System.ROUND_ROBIN, System.KNOCKOUT])
def test_games_that_were_paired_during_a_merge_go_back_with_their_entry(system):
    hall = Hall(entrants(4), system=system)
    own = set(hall.now.tournament.entries)
    merges = [merge(player, add(f"Other {player}")) for player in own]
    hall.play()
    hall.play()
    closing.finish(TEACHER, hall.id)
    undo(*merges)
    assert set(hall.now.tournament.entries) == own


def test_a_substitute_keeps_their_game_when_a_merge_is_undone():
    hall = Hall(entrants(4))
    hall.play()
    game, other = GameRow.objects.first(), add("Other")
    games.correct_game(TEACHER, game.id, white=other)
    undo(merge(game.white_id, other))
    assert GameRow.objects.get(id=game.id).white_id == other


def test_an_entry_that_has_been_paired_here_outlasts_its_import():
    hall = Hall(entrants(4))
    done = cup(events={0: hall.id})
    hall.play()
    before = PairingRow.objects.count(), entered()
    undoing.undo_import(TEACHER, done.source.id)
    assert (PairingRow.objects.count(), entered()) == before
