"""The manual's links lead somewhere, and its examples on the sample files run."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for path in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
}
COMMANDS = {
    page: commands
    for page, text in sorted(PAGES.items())
    if (commands := re.findall(r"(?m)^\$ (?:rankbook|\./run) (.*)", text)) and "examples/" in " ".join(commands)
}


@pytest.fixture
def examples(cli):
    shutil.copytree(ROOT / "examples", cli.folder / "examples")


def test_links_lead_somewhere():
    links = [(page, link) for page, text in PAGES.items() for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", text)]
    assert links
    assert [(page, link) for page, link in links if not ((ROOT / page).parent / link).exists()] == []


@pytest.mark.parametrize("page", COMMANDS)
def test_the_commands_run(cli, examples, page):
    for command in COMMANDS[page]:
        done = cli.run(*shlex.split(command, comments=True))
        assert done.exit_code == 0, f"{command}: {done.stderr}"


def test_the_python_example_runs(examples, capsys):
    (code,) = re.findall(r"(?s)```python\n(.*?)```", PAGES["docs/scripting.md"])
    exec(code)
    assert capsys.readouterr().out.startswith("Noor Demoson 1475")
