"""The tests' own way to compare what was said must be able to fail."""

import pytest

from rankbook.model.reasons import Note, Place, Reason, Refusal, sentences
from rankbook.wording import say
from tests.said import Said, says

NEAR = Reason("common.no_player_but", name="Ann <Le>", near=("Ann Lee", "Ann Li"))


def test_key_and_figures_must_both_fit():
    refusal = Refusal(Note(NEAR, Place("a.csv", 3)))
    for what in (NEAR, refusal, say(refusal), say(refusal).replace("<", "&lt;").replace(" ", "\n", 6)):
        assert says(what, NEAR.key) and says(what, NEAR.key, name="Ann <Le>", near=("Ann Lee", "Ann Li"))
        assert not says(what, NEAR.key, name="Ann") and not says(what, "common.no_player")
    assert not says(Reason("common.more", count=12), "common.more", count=2)


def test_equality_allows_no_further_sentence():
    won, near = Said("rating.won"), Said(NEAR.key, name="Ann <Le>")
    assert sentences(NEAR, Reason("rating.won")) == near + won
    assert sentences(NEAR, Reason("rating.won")) not in (near, won, won + near)


def test_a_misspelt_key_or_figure_is_an_error_even_where_nothing_should_be_said():
    with pytest.raises(KeyError):
        says("", "common.no_such_key")
    with pytest.raises(AssertionError):
        says("", NEAR.key, nom="Ann")
