from datetime import datetime
from pathlib import Path

import click

from rankbook.cli.inputs import Inputs, reads_files
from rankbook.cli.options import Moment, rules_option
from rankbook.cli.report import Report, emit, reports, table_of
from rankbook.formats.reports import Json, ladder_json
from rankbook.formats.tables import Table
from rankbook.model.ladder import Action
from rankbook.model.record import Record
from rankbook.rulebooks import load_rulebook
from rankbook.rules.ladder.decisions import replay_log
from rankbook.rules.ladder.settings import LadderSettings

_EXAMPLES = """\b
The log is a sheet with the columns time, action, player, opponent and value.

\b
Examples:
  rankbook ladder log.csv --players members.csv
  rankbook ladder log.csv --rules club-ladder
  rankbook ladder log.csv --as-of "2025-03-16 09:00" --format json"""

_SECTIONS = (
    ("ladder", "Ladder", ("position", "name", "reach")),
    ("open", "Open challenges", ("challenger", "defender")),
    ("refused", "Refused", ("line", "reason", "message")),
    ("removed", "Removed for absence", ("time", "name")),
    ("forfeited", "Forfeited at the deadline", ("time", "challenger", "defender")),
)


@click.command("ladder", epilog=_EXAMPLES)
@reads_files(metavar="LOG")
@rules_option("ogs-ladder, club-ladder, or the path of a rulebook.", default="ogs-ladder")
@click.option("--as-of", type=Moment(), metavar="TIME", help="Stop here. Default: the last line of the log.")
@reports
def command(inputs: Inputs, rules: str, as_of: datetime | None, format: str | None, output: Path | None) -> None:
    """Replay a challenge ladder's log: positions, open challenges and refusals."""
    settings = load_rulebook(rules).settings_as(LadderSettings)

    def replayed(record: Record, log: list[Action]) -> Json:
        return ladder_json(record, replay_log(settings, record.players, log, as_of))

    answer = replayed(*inputs.read_ladder_log(replayed))
    tables = [table_of(key, answer[key], columns) for key, _, columns in _SECTIONS]
    screen: list[Table | str] = []
    for (key, heading, _), table in zip(_SECTIONS, tables, strict=True):
        screen += [heading, table] if answer[key] or key == "ladder" else []
    emit(Report(answer, tables, screen), format, output)
