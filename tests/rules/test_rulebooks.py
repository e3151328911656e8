import re

import pytest

from rankbook.model.reasons import Refusal
from rankbook.model.record import Record
from rankbook.rulebooks import load_rulebook, parse_rulebook, preset_names, preset_text
from rankbook.rules.replay import replay
from rankbook.wording import say
from tests.rules.builders import busy_record, edited
from tests.said import Said, says


def refusal(function, *arguments):
    with pytest.raises(Refusal) as caught:
        function(*arguments)
    return say(caught.value)


@pytest.mark.parametrize(
    ("preset", "old", "new", "words"),
    [
        ("sca", "k = 40", "kk = 40", Said("rulebook.misspelt_key", key="established.kk", meant="k")),
        (
            "sca",
            "k = 40",
            'k = "forty"',
            Said("rulebook.wrong_value", key="established.k", value='"forty"', wanted=Said("rulebook.a_number")),
        ),
        (
            "sca",
            "k = 40",
            "k = -1",
            Said("rulebook.wrong_value", key="established.k", value="-1.0", wanted=Said("rulebook.above", bound=0)),
        ),
        ("sca", "k = 40", "k = nan", Said("rulebook.wrong_value", key="established.k", value="nan")),
        ("sca", "k = 20 }", "k = true }", Said("rulebook.wrong_value", key="established.k_steps[2].k", value="true")),
        (
            "sca",
            "performance = 1550",
            "performance = 1550.5",
            Said(
                "rulebook.wrong_value",
                key="titles[2].performance",
                value="1550.5",
                wanted=Said("rulebook.a_whole_number"),
            ),
        ),
        (
            "sca",
            'rated_after = "day"',
            'rated_after = "week"',
            Said("rulebook.wrong_value", wanted=Said("rulebook.one_of", choices=("day", "game"))),
        ),
        (
            "sca",
            "most = 1300",
            "most = 900",
            Said("rulebook.bad_setting", key="newcomers.most", cause=Said("sca.below_floor")),
        ),
        (
            "cga",
            'weakest = "10k"',
            'weakest = "ten"',
            Said("rulebook.wrong_value", key="groups[4].weakest", value='"ten"', wanted=Said("rulebook.a_rank")),
        ),
        (
            "cga",
            '"17k",    "15k"',
            '"17",     "15k"',
            Said("rulebook.bad_setting", key="certificates.19k", cause=Said("cga.bad_cell", cell="17")),
        ),
        ("cga", "12k-11k =", "13k-11k =", Said("cga.row_twice", rank="13k")),
        (
            "cga",
            "5k = 15",
            "5k = -15",
            Said("rulebook.wrong_value", key="fees.5k", value="-15.0", wanted=Said("rulebook.at_least", bound=0)),
        ),
        ("igs", 'zone = "Asia/Tokyo"', 'zone = "../Tokio"', Said("igs.unknown_zone", zone="../Tokio")),
        ("igs", "79, 72, 65, 58]", "79]", Said("igs.short_table", needed=7)),
        (
            "ogs-ladder",
            "percent = 40",
            "percent = 140",
            Said("rulebook.wrong_value", wanted=Said("rulebook.at_most", bound=100)),
        ),
    ],
)
def test_a_wrong_key_or_value_is_named_with_its_line(preset, old, new, words):
    text = preset_text(preset)
    at = re.search(rf"(?<![\w]){re.escape(old)}", text).start()
    said = refusal(parse_rulebook, text[:at] + new + text[at + len(old) :], "ours.toml")
    assert says(said, words)
    assert said.startswith(f"ours.toml, line {text.count(chr(10), 0, at) + 1}: ")


def test_all_problems_come_at_once():
    said = refusal(edited, "elo", ("k = 20", "colour = 3"), ("start = 1500", "start = []"))
    assert [part in said for part in ('no setting "colour"', '"k" is missing', '"start" is []')] == [True] * 3


def test_what_is_not_a_rulebook(tmp_path):
    assert "The presets are cga, cga-finer, cga-tables" in refusal(load_rulebook, "scaa")
    assert says(refusal(load_rulebook, tmp_path / "none.toml"), "rulebook.unreadable")
    assert "line 1" in refusal(parse_rulebook, "k = = 3", "ours.toml")
    assert says(refusal(parse_rulebook, "k = 3", "ours.toml"), "rulebook.no_engine")
    assert says(refusal(load_rulebook("cga").rating_system, Record()), "rulebook.no_ratings")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_rulebook_as_windows_saves_it(tmp_path, encoding):
    path = tmp_path / "ours.toml"
    path.write_bytes(preset_text("sca").replace("\n", "\r\n").encode(encoding, errors="replace"))
    assert load_rulebook(path).settings == load_rulebook("sca").settings


@pytest.mark.parametrize("preset", [name for name in preset_names() if name != "strength"])
def test_any_one_number_changed_is_refused_or_works(preset):
    text, record, refused = preset_text(preset), busy_record(0, 60, players=8), 0
    for number in re.finditer(r"(?m)(?<== )-?[\d.]+(?=[ ,\n])", text):
        for value in ("0", "-7", "999999999"):
            try:
                rulebook = parse_rulebook(text[: number.start()] + value + text[number.end() :], "ours.toml")
            except Refusal:
                refused += 1
                continue
            if rulebook.is_rating_system:
                assert len(replay(rulebook.rating_system(record), record)) == 8
    assert refused
