import sys
from collections.abc import Sequence
from datetime import date
from pathlib import Path

import click

from rankbook.analysis.backtest import Backtest, Trial, backtest, trial
from rankbook.analysis.calibration import calibration, calibration_plot
from rankbook.cli.inputs import DATES_IMMATERIAL, Inputs, reads_files
from rankbook.cli.options import OUTPUT_FILE, rules_option
from rankbook.cli.output import tell, write
from rankbook.cli.report import Report, emit, reports, table_of
from rankbook.formats.tables import Table
from rankbook.model.reasons import Reason
from rankbook.model.record import Record
from rankbook.rulebooks import load_rulebook
from rankbook.wording import say, spoken

_EXAMPLES = """\b
Examples:
  rankbook backtest games.csv --rules strength
  rankbook backtest games.csv --rules elo --rules glicko2 --rules strength --plot calibration.svg
  rankbook backtest games.csv --rules ours.toml --predictions predictions.csv"""

_COLUMNS = ("rules", "games", "tested", "log_loss", "accuracy")


@click.command("backtest", epilog=_EXAMPLES)
@reads_files()
@rules_option("A preset, or the path of a rulebook. Repeat it to compare.", required=True, multiple=True)
@click.option("--predictions", type=OUTPUT_FILE, help="Write White's expected score in each test game to this CSV.")
@click.option("--plot", type=OUTPUT_FILE, help="Draw expected against actual scores in this SVG file.")
@reports
def command(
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
        dict(zip(_COLUMNS, (test.rules, cut.games, len(cut.tested), test.log_loss, test.accuracy), strict=True))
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
            table_of("backtest", lines, _COLUMNS),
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
