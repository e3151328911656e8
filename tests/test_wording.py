"""Every reason in the source has words, with the figures that they need, and no words are left over."""

import ast
import json
import re
from datetime import date, datetime
from importlib import import_module
from pathlib import Path
from string import Formatter

import rankbook
from rankbook import wording
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Note, Place, Reason, Refusal, sentences, some
from rankbook.wording import say, translate
from rankbook.wording.messages import Plural, WithRemedy

SOURCE = Path(rankbook.__file__).parent
CATALOGUE = {
    f"{subject.lower()}.{name}": message
    for path in (SOURCE / "wording" / "catalog").glob("[a-z]*.py")
    for subject, messages in vars(import_module(f"rankbook.wording.catalog.{path.stem}")).items()
    if subject.isupper() and isinstance(messages, dict)
    for name, message in messages.items()
}
NODES = [(path, node) for path in SOURCE.rglob("*.py") for node in ast.walk(ast.parse(path.read_text("utf-8")))]


def placeholders(message):
    if isinstance(message, WithRemedy):
        return set().union(*map(placeholders, message))
    texts = message[:2] if isinstance(message, Plural) else [message]
    names = {name for text in texts for _, name, _, _ in Formatter().parse(text) if name}
    return names | {message.figure} if isinstance(message, Plural) else names


def test_every_reason_has_words_and_the_figures_they_need():
    wrong = []
    for path, node in NODES:
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Reason":
            key, given = getattr(node.args[0], "value", None), {keyword.arg for keyword in node.keywords}
            if not isinstance(key, str):
                continue
            if key not in CATALOGUE:
                wrong.append(f"{path.name}:{node.lineno}: no words for {key}")
            elif None not in given and (missing := placeholders(CATALOGUE[key]) - given):
                wrong.append(f"{path.name}:{node.lineno}: {key} lacks {missing}")
    assert wrong == []


def test_no_words_are_left_over():
    written = {node.value for _, node in NODES if isinstance(node, ast.Constant)}
    assert sorted(CATALOGUE.keys() - written) == []


def test_no_page_sends_its_reader_to_the_command_line():
    for_whoever_runs_the_server = {"book.none", "book.unwritable", "book.damaged", "backup.would_overwrite"}
    raised_only_for_commands = {"accounts.nobody", "tournament.several_events"}
    shared = {
        node.value
        for path, node in NODES
        if isinstance(node, ast.Constant) and path.relative_to(SOURCE).parts[0] != "cli"
    }
    typed = re.compile(r"--[a-z]|rankbook [a-z]|[Cc]onvert to")
    on_pages = {key: (it.cause, it.page) if isinstance(it, WithRemedy) else it for key, it in CATALOGUE.items()}
    naming = {key for key, words in on_pages.items() if key in shared and typed.search(str(words))}
    assert naming == for_whoever_runs_the_server | raised_only_for_commands


def test_the_pages_words_reach_a_reason_inside_another():
    refusal = Refusal(Note(sentences(Reason("rating.won"), Reason("file.encoding_wrong", encoding="X")), Place("a")))
    assert say(refusal).endswith("with --encoding.")
    assert say(refusal, "en", on_page=True).endswith("The file is not valid X. Save it as UTF-8.")


def test_a_cause_is_said_alone_where_a_door_has_no_remedy():
    reason = Reason("sheet.players_not_held")
    for language, between in (("en", " "), ("fr", " "), ("zh_Hans", "")):
        cause, remedy = (translate(part, language) for part in CATALOGUE[reason.key][:2])
        assert (say(reason, language, on_page=True), say(reason, language)) == (cause, cause + between + remedy)


def test_every_subject_is_found_in_its_module():
    assert {key: wording.message(key) for key in CATALOGUE} == CATALOGUE


def test_no_article_depends_on_the_figure_after_it():
    """It would give "a 8k" and "a 11k"."""
    assert [key for key, words in CATALOGUE.items() if re.search(r"\b[Aa]n? \{", str(words))] == []


def test_a_refusal_gives_each_problem_with_its_place():
    problem = Reason("common.text", text="Wrong {braces}.")
    refusal = Refusal(Note(problem, Place("a.xlsx", 3, "Games")), Note(problem, Place("b.csv")), problem)
    assert say(refusal) == "a.xlsx, sheet Games, line 3: Wrong {braces}.\nb.csv: Wrong {braces}.\nWrong {braces}."


def test_figures_read_as_people_write_them():
    def shown(figure):
        return say(Reason("common.text", text=figure))

    assert [shown(x) for x in (2.0, 2.5, 1514.98231, -0.001)] == ["2", "2.5", "1514.98", "0"]
    assert shown(some(["Ann", "Bo", "Cy", "Di"], most=2)) == "Ann, Bo and 2 more"
    assert shown(datetime(2025, 1, 2, 3, 4)) == "2025-01-02 03:04"
    assert [say(Reason("cli.more_problems", count=n)) for n in (1, 2)] == [
        "And 1 more problem.",
        "And 2 more problems.",
    ]


def test_a_reason_survives_being_stored():
    figures = (Rank.parse("3d+"), date(2025, 1, 2), datetime(2025, 1, 2, 3), 1.5, "x")
    reason = sentences(Reason("common.text", text=figures), None, Reason("rating.won"))
    assert Reason.from_json(json.loads(json.dumps(reason.to_json()))) == reason


def test_chinese_puts_no_space_between_sentences():
    said = Reason("common.sentences", parts=(Reason("common.text", text="一。"), Reason("common.text", text="二。")))
    assert say(said, "zh_Hans") == "一。二。"
    assert say(said, "en") == "一。 二。"
