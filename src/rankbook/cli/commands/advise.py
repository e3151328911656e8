from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rankbook.cli.inputs import Inputs, reads_files
from rankbook.cli.options import Moment, rules_option
from rankbook.cli.output import tell
from rankbook.cli.report import Report, emit, reports, table_of
from rankbook.model.reasons import Reason
from rankbook.model.record import Record
from rankbook.rulebooks import load_rulebook
from rankbook.rules.cga.settings import CgaSettings
from rankbook.rules.replay import games_until, last_day
from rankbook.wording import say

if TYPE_CHECKING:
    from rankbook.analysis.advice.children import ChildAdvice
    from rankbook.analysis.advice.comparison import GroupComparison
    from rankbook.analysis.advice.groups import GroupAdvice

_EXAMPLES = """\b
Examples:
  rankbook advise games.csv --players children.csv
  rankbook advise 2025.xlsx 2026.xlsx --players children.csv --as-of 2026-09-01 --output advice.xlsx"""

_COLUMNS = ("name", "held", "estimate", "low", "high", "entry_rank", "chance", "flags", "games", "sure", "reason")
_ON_SCREEN = ("name", "held", "estimate", "range", "entry_rank", "flags", "reason")
_SCHOOL_COLUMNS = ("name", "players", "games", "outside_games", "outside_wins", "expected_wins", "flags", "reason")
_COMPARED = ("name", "finding", "difference", "low", "high", "sureness", "games", "wins", "expected_wins", "reason")
_COMPARED_ON_SCREEN = ("school", "difference", "reason")
_SCHOOLS_ON_SCREEN = ("school", "players", "outside", "flags", "reason")


@click.command("advise", epilog=_EXAMPLES)
@reads_files()
@rules_option("cga, cga-tables, or the path of a rulebook.", default="cga")
@click.option("--as-of", type=Moment(), help="Advise as on this day. Default: the last date in the files.")
@reports
def command(inputs: Inputs, rules: str, as_of: datetime | None, format: str | None, output: Path | None) -> None:
    """Find Go children who are stuck or over-promoted, and suggest entry ranks."""
    from rankbook.analysis.advice.advising import advise

    settings = load_rulebook(rules).settings_as(CgaSettings)
    record = inputs.read()
    today = as_of.date() if as_of else last_day(record)
    advice = advise(replace(record, games=games_until(record.games, today)), settings, today)
    tell(advice.notes)
    players, schools = [_child(record, child) for child in advice.children], list(map(_school, advice.schools))
    children = [
        line | {"range": f"{line['low']}–{line['high']}", "estimate": line["estimate"] if line["sure"] else "unsure"}
        for line in players
        if not line["anchor"]
    ]
    shown_schools = [
        line | {"school": line["name"] or say(Reason("advice.no_group")), "outside": f"{line['outside_share']:.0%}"}
        for line in schools
    ]
    flagged, unsure = sum(bool(line["flags"]) for line in children), sum(not line["sure"] for line in children)
    screen = [table_of("players", children, _ON_SCREEN), table_of("schools", shown_schools, _SCHOOLS_ON_SCREEN)]
    sheets = [table_of("players", players, _COLUMNS), table_of("schools", schools, _SCHOOL_COLUMNS)]
    if compared := list(map(_compared, advice.comparison)):
        named = [line | {"school": line["name"] or say(Reason("advice.no_group"))} for line in compared]
        screen.append(table_of("comparison", named, _COMPARED_ON_SCREEN))
        sheets.append(table_of("comparison", compared, _COMPARED))
    report = Report(
        {"players": players, "schools": schools, "comparison": compared},
        sheets,
        [*screen, say(Reason("advice.summary", flagged=flagged, count=len(children), unsure=unsure))],
    )
    emit(report, format, output)


def _child(record: Record, child: "ChildAdvice") -> dict[str, Any]:
    return {
        "name": record.players[child.player].name,
        "held": str(child.held) if child.held else None,
        "estimate": str(child.estimate),
        "low": str(child.low),
        "high": str(child.high),
        "entry_rank": str(child.entry_rank),
        "chance": None if child.chance is None else round(child.chance, 2),
        "flags": list(map(str, child.flags)),
        "games": child.games,
        "sure": not child.doubt,
        "anchor": child.anchor,
        "entry_check": None if not child.check else "too-low" if child.check.won else "too-high",
        "reason": say(child.reason),
    }


def _school(school: "GroupAdvice") -> dict[str, Any]:
    return {
        "name": school.name,
        "players": len(school.members),
        "games": school.games,
        "outside_games": school.outside.games,
        "outside_share": round(school.outside_share, 3),
        "outside_wins": school.outside.wins,
        "expected_wins": round(school.outside.expected, 1),
        "gap": None if school.gap is None else round(school.gap, 1),
        "flags": [str(school.flag)] if school.flag else [],
        "reason": say(school.reason),
    }


def _compared(school: "GroupComparison") -> dict[str, Any]:
    return {
        "name": school.name,
        "finding": str(school.finding),
        "difference": round(school.difference, 1),
        "low": round(school.low, 1),
        "high": round(school.high, 1),
        "sureness": min(round(school.sureness, 3), 0.999),
        "games": school.games,
        "wins": school.wins,
        "expected_wins": round(school.expected, 1),
        "reason": say(school.reason),
    }
