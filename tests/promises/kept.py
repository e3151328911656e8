"""What is asked of a release's record book and rulebooks, both when they are frozen and ever after."""

import json
import urllib.request
import zipfile
from pathlib import Path

from click.testing import CliRunner

from rankbook.cli import rankbook as command_line
from tests.web.serving import visitor

RELEASES = Path(__file__).with_name("releases")
EXAMPLES = Path(__file__).parents[2] / "examples"
BOOK, RECORD, EXCHANGE_FILES = "rankbook.sqlite3.xz", "record.json.xz", "exchange-files.zip"
OWNER = {"username": "morgan", "password": "a made-up password"}

_CHESS = ["rate", EXAMPLES / "academy.csv", "--players", EXAMPLES / "students.csv"]
_CERTIFY = ["certify", EXAMPLES / "go-tournament.csv", "--players", EXAMPLES / "children.csv"]
_LADDER = ["ladder", EXAMPLES / "ladder.csv"]
_COMMANDS = {
    **dict.fromkeys(("cga", "cga-tables", "cga-finer"), _CERTIFY),
    **dict.fromkeys(("ogs-ladder", "club-ladder"), _LADDER),
    **dict.fromkeys(("sca", "fide", "elo"), _CHESS),
}
_FIGURES = ("name", "rating", "games", "rank", "titles", "certificate", "fee", "position")
_FITTED = "strength"
"""Its figures may improve, so only who is on its list has to stay."""


def _figures(rules, lines):
    keys = ("name", "games") if rules == _FITTED else _FIGURES
    return {line["name"]: {key: line[key] for key in keys if key in line} for line in lines}


def report(preset, rules):
    """The figures that a rulebook of this kind gives on the sample files."""
    command = [*_COMMANDS.get(preset, ["rate", EXAMPLES / "server.csv"]), "--rules", rules, "--format", "json"]
    done = CliRunner().invoke(command_line, list(map(str, command)), catch_exceptions=False)
    assert done.exit_code == 0, done.stderr
    answer = json.loads(done.stdout)
    return _figures(preset, answer.get("players") or answer["ladder"])


def answers(url, token):
    """Those of the API's answers that do not change with the calendar."""

    def rows(route, key):
        found = []
        while True:
            asking = urllib.request.Request(f"{url}/api/v1/{route}?limit=1000&offset={len(found)}")
            asking.add_header("Authorization", f"Bearer {token}")
            answer = json.load(visitor().open(asking))
            found += answer[key]
            if len(found) >= answer["total"]:
                return found

    facts = {route: rows(route, route) for route in ("players", "events", "games")}
    slugs = [head["slug"] for head in rows("lists", "lists")]
    return facts | {f"lists/{slug}": _figures(slug, rows(f"lists/{slug}", "players")) for slug in slugs}


def rows_in(backup):
    with zipfile.ZipFile(backup) as archive:
        return {name: table["rows"] for name, table in json.loads(archive.read("manifest.json"))["tables"].items()}
