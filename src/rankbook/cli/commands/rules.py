from pathlib import Path

import click

from rankbook.cli.output import write
from rankbook.cli.report import Report, emit, reports
from rankbook.formats.tables import Table
from rankbook.rulebooks import load_rulebook, preset_names, preset_text

_EXAMPLES = """\b
Examples:
  rankbook rules
  rankbook rules sca --output ours.toml
  rankbook rate games.csv --rules ours.toml"""


@click.command("rules", epilog=_EXAMPLES)
@click.argument("name", required=False)
@reports
def command(name: str | None, format: str | None, output: Path | None) -> None:
    """List the preset rulebooks, or print one to edit."""
    if name:
        return write(preset_text(name.lower()).encode(), output)
    columns = ("name", "title", "command")
    rulebooks = map(load_rulebook, preset_names())
    commands = {"cga": "certify", "ladder": "ladder"}
    rows = [(book.name, book.title, commands.get(book.engine, "rate")) for book in rulebooks]
    as_json = {"rulebooks": [dict(zip(columns, row, strict=True)) for row in rows]}
    return emit(Report(as_json, [Table("rulebooks", columns, rows)]), format, output)
