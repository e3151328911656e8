"""The commands that judge ranks and rulebooks."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rankbook.analysis.backtest import Backtest, Trial, backtest, calibration, calibration_plot, trial
from rankbook.cli.inputs import DATES_IMMATERIAL, Inputs, reads_files
from rankbook.cli.options import OUTPUT_FILE, MomentType, rules_option
from rankbook.cli.output import tell, write
from rankbook.cli.report import Report, emit, reports, table_of
from rankbook.formats.tables import Table
from rankbook.model.reasons import Reason, sentences
from rankbook.model.record import Record
from rankbook.rulebooks import load_rulebook
from rankbook.rules.cga.settings import CgaSettings
from rankbook.rules.replay import games_until, last_day
from rankbook.wording import say, spoken

if TYPE_CHECKING:
    from rankbook.analysis.advice.advising import ChildAdvice
    from rankbook.analysis.advice.comparison import GroupComparison
    from rankbook.analysis.advice.flags import GroupAdvice

_ADVISE_EXAMPLES = """\b
Examples:
  rankbook advise games.csv --players children.csv
  rankbook advise 2025.xlsx 2026.xlsx --players children.csv --as-of 2026-09-01 --output advice.xlsx"""

_ADVICE_COLUMNS = (
    "name",
    "held",
    "estimate",
    "low",
    "high",
    "entry_rank",
    "chance",
    "flags",
    "games",
    "sure",
    "reason",
)
_ON_SCREEN = ("name", "held", "estimate", "range", "entry_rank", "flags", "reason")
_SCHOOL_COLUMNS = ("name", "players", "games", "outside_games", "outside_wins", "expected_wins", "flags", "reason")
_COMPARED = ("name", "finding", "difference", "low", "high", "sureness", "games", "wins", "expected_wins", "reason")
_COMPARED_ON_SCREEN = ("school", "difference", "reason")
_SCHOOLS_ON_SCREEN = ("school", "players", "outside", "flags", "reason")


@click.command("advise", epilog=_ADVISE_EXAMPLES)
@reads_files()
@rules_option("cga, cga-tables, or the path of a rulebook.", default="cga")
@click.option("--as-of", type=MomentType(), help="Advise as on this day. Default: the last date in the files.")
@reports
def advise_command(inputs: Inputs, rules: str, as_of: datetime | None, format: str | None, output: Path | None) -> None:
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
    sheets = [table_of("players", players, _ADVICE_COLUMNS), table_of("schools", schools, _SCHOOL_COLUMNS)]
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


_BACKTEST_EXAMPLES = """\b
Examples:
  rankbook backtest games.csv --rules strength
  rankbook backtest games.csv --rules elo --rules glicko2 --rules strength --plot calibration.svg
  rankbook backtest games.csv --rules ours.toml --predictions predictions.csv"""

_BACKTEST_COLUMNS = ("rules", "games", "tested", "log_loss", "accuracy")


@click.command("backtest", epilog=_BACKTEST_EXAMPLES)
@reads_files()
@rules_option("A preset, or the path of a rulebook. Repeat it to compare.", required=True, multiple=True)
@click.option("--predictions", type=OUTPUT_FILE, help="Write White's expected score in each test game to this CSV.")
@click.option("--plot", type=OUTPUT_FILE, help="Draw expected against actual scores in this SVG file.")
@reports
def backtest_command(
    inputs: Inputs,
    rules: tuple[str, ...],
    predictions: Path | None,
    plot: Path | None,
    format: str | None,
    output: Path | None,
) -> None:
    """Measure how well rating systems predict the last fifth of the games."""
    rulebooks = [load_rulebook(name) for name in dict.fromkeys(rules)]
    for rulebook in rulebooks:
        rulebook.rating_system(Record())  # the wrong kind of rulebook is refused before a long read

    def figures(record: Record) -> object:
        cut = trial(record)
        return _report(cut, [backtest(cut, rulebook, lambda _: None) for rulebook in rulebooks], None).json

    record = inputs.read(None if predictions else figures)
    cut = trial(record)
    tell(cut.notes)
    length, label = len(cut.tested) * len(rulebooks), say(Reason("backtest.progress"))
    with click.progressbar(length=length, label=label, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        tests = [backtest(cut, rulebook, bar.update) for rulebook in rulebooks]
    tell(note for test in tests for note in test.notes)
    if predictions:
        emit(Report({}, [_predictions(cut, tests)]), "csv", predictions)
    if plot:
        write(calibration_plot(tests, spoken()).encode(), plot)
    emit(_report(cut, tests, None if DATES_IMMATERIAL in record.notes else cut.first_day), format, output)


def _report(cut: Trial, tests: Sequence[Backtest], first_day: date | None) -> Report:
    """The first system's figures stand at the top of the JSON, and everybody's under `systems`."""
    lines = [
        dict(
            zip(_BACKTEST_COLUMNS, (test.rules, cut.games, len(cut.tested), test.log_loss, test.accuracy), strict=True)
        )
        for test in tests
    ]
    bands = [[band._asdict() for band in calibration(test)] for test in tests]
    systems = [line | {"calibration": own} for line, own in zip(lines, bands, strict=True)]
    all_bands = [{"rules": test.rules, **band} for test, own in zip(tests, bands, strict=True) for band in own]
    shown = [
        (test.rules, f"{test.log_loss:.4f}", None if test.accuracy is None else f"{test.accuracy:.3f}")
        for test in tests
    ]
    summary = Reason(
        "backtest.summary", tested=len(cut.tested), games=cut.games, first=first_day or Reason("backtest.unsettled_day")
    )
    return Report(
        lines[0] | {"first_test_date": first_day, "systems": systems},
        [
            table_of("backtest", lines, _BACKTEST_COLUMNS),
            table_of("calibration", all_bands, ("rules", "games", "expected", "actual")),
        ],
        [Table("backtest", ("rules", "log-loss", "accuracy"), shown), say(summary)],
    )


def _predictions(cut: Trial, tests: Sequence[Backtest]) -> Table:
    """`expected` is the first system's, and each further one has a column named after it."""
    players = cut.record.players
    columns = ("date", "white", "black", "result", "expected", *(f"expected_{test.rules}" for test in tests[1:]))
    rows = (
        (game.date, players[game.white].name, players[game.black].name, game.result.value, *expected)
        for game, *expected in zip(cut.tested, *(test.expected for test in tests), strict=True)
    )
    return Table("predictions", columns, rows)


if TYPE_CHECKING:
    from rankbook.analysis.simulation.outcome import Accuracy, Comparison

_SIMULATE_EXAMPLES = """\b
Examples:
  rankbook simulate --rules cga
  rankbook simulate --rules cga --rules cga-finer --plot promotion.svg
  rankbook simulate --rules sca --rules elo --events 12 --outside 0"""

_FIGURES = ("error", "inflation", "far_below", "far_above", "rewarded")
_SIMULATION_COLUMNS = ("rules", "events_a_year", "outside", "unit", *_FIGURES)
_DANGERS = ((1, 0.2), (6, 0.0))
"""Events a year and the share of games outside: too few events, and too many among themselves."""
_USUAL_EVENTS, _USUAL_OUTSIDE = 2, 0.2
_MOST_SCHOOLS = 100


@click.command("simulate", epilog=_SIMULATE_EXAMPLES)
@rules_option("A preset, or the path of a rulebook. Repeat it to compare.", required=True, multiple=True)
@click.option("--seed", type=click.IntRange(0), default=1, show_default=True, help="The same seed, the same children.")
@click.option("--events", type=click.IntRange(1, 12), help="Events a year. Default: one, and six in a closed group.")
@click.option("--outside", type=click.IntRange(0, 80), help="The percentage of games played against adults.")
@click.option("--years", type=click.IntRange(1, 10), default=3, show_default=True, help="How long to follow them.")
@click.option("--children", type=click.IntRange(12, 200), default=30, show_default=True, help="In each school.")
@click.option("--schools", type=click.IntRange(1, _MOST_SCHOOLS), default=3, show_default=True, help="To average over.")
@click.option("--plot", type=OUTPUT_FILE, help="Draw the outcome in this SVG file.")
@reports
def simulate_command(
    rules: tuple[str, ...],
    seed: int,
    events: int | None,
    outside: int | None,
    years: int,
    children: int,
    schools: int,
    plot: Path | None,
    format: str | None,
    output: Path | None,
) -> None:
    """Try rulebooks on made-up children whose true strength is known."""
    from rankbook.analysis.simulation.outcome import FAR, Comparison, simulate, simulation_plot
    from rankbook.analysis.simulation.school import Scenario, ledger_of

    rulebooks = [load_rulebook(name) for name in dict.fromkeys(rules)]
    for rulebook in rulebooks:
        ledger_of(rulebook, Record())  # the wrong kind of rulebook is refused before a long run
    own = (events or _USUAL_EVENTS, _USUAL_OUTSIDE if outside is None else outside / 100)
    scenarios = [Scenario(*each, years, children) for each in (_DANGERS if events is outside is None else [own])]
    seeds = range(seed * _MOST_SCHOOLS, seed * _MOST_SCHOOLS + schools)
    length, label = len(scenarios) * len(rulebooks) * schools, say(Reason("simulation.progress"))
    with click.progressbar(length=length, label=label, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        comparisons = [
            Comparison(scenario, [simulate(rulebook, scenario, seeds, bar.update) for rulebook in rulebooks])
            for scenario in scenarios
        ]
    if plot:
        write(simulation_plot(comparisons, spoken()).encode(), plot)
    gauge = comparisons[0].gauge
    far = round(FAR * gauge.per_rank)
    unit = Reason("simulation.in_ranks", far=far) if gauge.has_ranks else Reason("simulation.in_points", far=far)
    method = Reason("simulation.method", schools=schools, children=children, years=years, seed=seed)
    results = [[_result(each, outcome) for outcome in each.outcomes] for each in comparisons]
    screen = [part for each, own in zip(comparisons, results, strict=True) for part in (say(each.title), _shown(own))]
    lines = [line for own in results for line in own]
    report = Report(
        {"seed": seed, "years": years, "children": children, "schools": schools, "results": lines},
        [table_of("simulation", lines, _SIMULATION_COLUMNS)],
        [*screen, say(method), say(sentences(unit, Reason("simulation.rewarded")))],
    )
    emit(report, format, output)


def _result(comparison: "Comparison", outcome: "Accuracy") -> dict[str, Any]:
    gauge = comparison.gauge
    return {
        "rules": outcome.rules,
        "events_a_year": comparison.scenario.events_a_year,
        "outside": comparison.scenario.outside,
        "unit": "ranks" if gauge.has_ranks else "points",
        "error": round(outcome.error * gauge.per_rank, 2),
        "inflation": round(outcome.inflation * gauge.per_rank, 2),
        "far_below": round(outcome.far_below, 3),
        "far_above": round(outcome.far_above, 3),
        "rewarded": outcome.rewarded and round(outcome.rewarded, 3),
        "course": [
            {"month": month, "true": round(gauge.rating(true), 2), "shown": round(gauge.rating(shown), 2)}
            for month, true, shown in outcome.course
        ],
    }


def _shown(results: Sequence[dict[str, Any]]) -> Table:
    def cells(line: dict[str, Any]) -> list[str | None]:
        decimals = int(line["unit"] == "ranks")
        shares = (None if line[name] is None else f"{line[name]:.0%}" for name in _FIGURES[2:])
        return [line["rules"], f"{line['error']:.{decimals}f}", f"{line['inflation']:+.{decimals}f}", *shares]

    return Table("simulation", ("rules", *_FIGURES), list(map(cells, results)))
