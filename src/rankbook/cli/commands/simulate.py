import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rankbook.cli.options import OUTPUT_FILE, rules_option
from rankbook.cli.output import write
from rankbook.cli.report import Report, emit, reports, table_of
from rankbook.formats.tables import Table
from rankbook.model.reasons import Reason, sentences
from rankbook.model.record import Record
from rankbook.rulebooks import load_rulebook
from rankbook.wording import say, spoken

if TYPE_CHECKING:
    from rankbook.analysis.simulation.outcome import Comparison, Outcome

_EXAMPLES = """\b
Examples:
  rankbook simulate --rules cga
  rankbook simulate --rules cga --rules cga-finer --plot promotion.svg
  rankbook simulate --rules sca --rules elo --events 12 --outside 0"""

_FIGURES = ("error", "inflation", "far_below", "far_above", "rewarded")
_COLUMNS = ("rules", "events_a_year", "outside", "unit", *_FIGURES)
_DANGERS = ((1, 0.2), (6, 0.0))
"""Events a year and the share of games outside: too few events, and too many among themselves."""
_USUAL_EVENTS, _USUAL_OUTSIDE = 2, 0.2
_MOST_SCHOOLS = 100


@click.command("simulate", epilog=_EXAMPLES)
@rules_option("A preset, or the path of a rulebook. Repeat it to compare.", required=True, multiple=True)
@click.option("--seed", type=click.IntRange(0), default=1, show_default=True, help="The same seed, the same children.")
@click.option("--events", type=click.IntRange(1, 12), help="Events a year. Default: one, and six in a closed group.")
@click.option("--outside", type=click.IntRange(0, 80), help="The percentage of games played against adults.")
@click.option("--years", type=click.IntRange(1, 10), default=3, show_default=True, help="How long to follow them.")
@click.option("--children", type=click.IntRange(12, 200), default=30, show_default=True, help="In each school.")
@click.option("--schools", type=click.IntRange(1, _MOST_SCHOOLS), default=3, show_default=True, help="To average over.")
@click.option("--plot", type=OUTPUT_FILE, help="Draw the outcome in this SVG file.")
@reports
def command(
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
    from rankbook.analysis.simulation.ledgers import ledger_of
    from rankbook.analysis.simulation.outcome import FAR, Comparison, simulate
    from rankbook.analysis.simulation.plot import simulation_plot
    from rankbook.analysis.simulation.school import Scenario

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
        [table_of("simulation", lines, _COLUMNS)],
        [*screen, say(method), say(sentences(unit, Reason("simulation.rewarded")))],
    )
    emit(report, format, output)


def _result(comparison: "Comparison", outcome: "Outcome") -> dict[str, Any]:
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
