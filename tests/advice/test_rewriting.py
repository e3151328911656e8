import re

import pytest

from rankbook.model.ranks import Rank
from rankbook.model.reasons import Refusal
from rankbook.rulebooks import load_rulebook, parse_rulebook, preset_names
from rankbook.rulebooks.outline import outline, rewritten
from tests.said import Said, says


class Draft:
    def __init__(self, preset):
        self.base = load_rulebook(preset)
        self.sections = outline(self.base)
        self.parts = {".".join(part.path): part for each in self.sections for part in (*each.settings, *each.grids)}

    @property
    def text(self):
        return rewritten(self.base.text, self.sections)

    @property
    def settings(self):
        return parse_rulebook(self.text, "draft").settings


def comments(text):
    return re.findall("#.*", text)


@pytest.mark.parametrize("preset", preset_names())
def test_an_untouched_form_changes_not_a_character(preset):
    draft = Draft(preset)
    assert draft.text == draft.base.text


def test_a_changed_number_changes_one_line_and_keeps_its_comment():
    draft = Draft("cga")
    draft.parts["handicap.even_komi"].typed = " 6,5"
    assert draft.text == draft.base.text.replace("even_komi = 7.5", "even_komi = 6.5")
    assert draft.parts["dan.newcomer_games"].comment == "for a player who holds no dan certificate"


def test_rows_are_split_added_and_removed_with_every_comment_in_its_place():
    draft = Draft("cga")
    table, groups = draft.parts["certificates"].rows, draft.parts["groups"].rows
    table[8:9] = [["15k", "", "", "up 1", "up 2", "up 3"], ["", "", "", "", "", ""], ["14k-13k", *table[8][1:]]]
    groups.insert(1, ["Improvers", "25k", "3", "", "true"])
    del draft.parts["fees"].rows[1]
    settings = draft.settings
    assert list(map(str, settings.table[-15][2:])) == ["14k", "13k", "12k"]
    assert settings.groups[2:] == draft.base.settings.groups[1:]
    assert (settings.groups[1].name, settings.groups[1].keeps_rule) == ("Improvers", True)
    assert settings.fee(Rank.parse("3k")) == 10
    assert comments(draft.text) == comments(draft.base.text)
    assert "gives nothing.\n[first_timers]" in draft.text
    assert re.search(r'by rating.\s+\[\[groups]]\nname = "Champions"', draft.text)


def test_lists_and_inline_tables_are_edited():
    draft = Draft("sca")
    draft.parts["established.k_steps"].rows.append(["1800", "10"])
    draft.parts["starting.levels"].rows[0] = ['New "kids"', "900"]
    draft.parts["titles"].rows.clear()
    draft.parts["rated_time.unknown_is_rated"].typed = ""
    settings = draft.settings
    assert [step.k for step in settings.established.k_steps] == [30, 20, 10]
    assert settings.starting.levels == {'New "kids"': 900, "Intermediate": 1100, "Advanced": 1200}
    assert (settings.titles, settings.rated_time.unknown_is_rated) == ((), False)


@pytest.mark.parametrize(
    ("key", "message"), [("23k", Said("editor.row_twice", row="23k")), (" ", Said("editor.row_unnamed"))]
)
def test_a_row_is_never_silently_lost(key, message):
    draft = Draft("cga")
    draft.parts["certificates"].rows[0][0] = key
    with pytest.raises(Refusal) as refused:
        rewritten(draft.base.text, draft.sections)
    assert says(refused.value, message)
