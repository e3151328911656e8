"""The manual's links lead somewhere, a command after `$` runs, and any other command is one that Rankbook takes."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

from rankbook.cli import rankbook

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text("utf-8") for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])}
BLOCK = re.compile(r"(?ms)^ *```(\w*)\n(.*?)^ *```$")
CONTEXT = click.Context(rankbook)
COMMANDS = {name: rankbook.get_command(CONTEXT, name) for name in rankbook.list_commands(CONTEXT)}
OF_OTHER_PROGRAMS = {"--children", "--never-issued", "--seeds", "--deploy", "--first-seed", "--verify", "--short"}


def pages(fits):
    return pytest.mark.parametrize("page", [page for page in PAGES if fits(PAGES[page])], ids=lambda page: page.name)


def prose(text):
    return BLOCK.sub("", text)


def anchors(text):
    """As GitHub makes them."""
    return {
        re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", prose(text))
    }


def to_run(text):
    return [shlex.split(line, comments=True) for line in re.findall(r"(?m)^ *\$ (?:rankbook|\./run) (.*)", text)]


def in_blocks(text):
    """Also behind a path, or inside a shell's `$(…)`."""
    lines = "\n".join(code for kind, code in BLOCK.findall(text) if kind in ("", "sh", "ini", "console"))
    found = re.findall(r"(?m)(?:^ *|\$ |\$\(|bin/)(?:rankbook|\./run) (?!test\b)((?:\(.*?\)|[^()\n])*)", lines)
    return [shlex.split(re.sub(r"\$\(.*?\)", "X", line), comments=True) for line in found]


def has_option(command, flag):
    return any(flag in (*param.opts, *param.secondary_opts) for param in command.get_params(CONTEXT))


@pytest.fixture
def examples(cli):
    shutil.copytree(ROOT / "examples", cli.folder / "examples")


@pages(lambda text: "](" in text)
def test_links_lead_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r'(?:\]\(|src=")(?!https?:)([^)#"]*)#?([^)"]*)', prose(PAGES[page])):
        target = (page.parent / path).resolve() if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(PAGES[target]), f"{path}#{anchor}"


def test_help_can_show_every_picture_and_none_is_unused():
    """It takes no HTML, so a picture in the manual is written in Markdown."""
    assert [page.name for page in PAGES if page.parent != ROOT and "<img" in prose(PAGES[page])] == []
    used = {name for text in PAGES.values() for name in re.findall(r"images/([\w.-]+)", text)}
    assert used == {picture.name for picture in (ROOT / "docs/images").iterdir()}


@pages(to_run)
def test_the_commands_run(cli, examples, page):
    for words in to_run(PAGES[page]):
        if has_option(COMMANDS[words[0]], "--data"):  # a process can open only one book
            command = [sys.executable, "-m", "rankbook", words[0], "--data", "club", *words[1:]]
            on_sqlite = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
            done = subprocess.run(command, env=on_sqlite, capture_output=True, encoding="utf-8")
            assert done.returncode == 0, f"{words}: {done.stderr}"
        else:
            cli.ok(*words)


@pages(in_blocks)
def test_the_command_line_takes_every_example(page):
    for name, *arguments in in_blocks(PAGES[page]):
        COMMANDS[name].make_context(name, arguments, parent=CONTEXT).close()


@pages(lambda text: re.search("`(rankbook |--)", text))
def test_the_text_names_only_commands_and_flags_that_exist(page):
    for span in re.findall(r"`([^`]+)`", prose(PAGES[page])):
        first = span.removeprefix("rankbook").strip().replace("\n", " ").partition(" ")[0]
        if re.match(r"rankbook\s", span) or first in COMMANDS:
            commands = [COMMANDS[first]]
        elif first.startswith("--"):
            commands = [rankbook, *COMMANDS.values()]
        else:
            continue
        for flag in set(re.findall(r"--[a-z][a-z-]*", span)) - OF_OTHER_PROGRAMS:
            assert any(has_option(command, flag) for command in commands), span


def test_the_python_example_runs(examples, capsys):
    (code,) = re.findall(r"(?s)```python\n(.*?)```", PAGES[ROOT / "docs/scripting.md"])
    exec(code)
    assert capsys.readouterr().out.startswith("Noor Demoson 1475")
