from pathlib import Path

import click

from rankbook.cli.options import rules_option, typed_ranks
from rankbook.cli.report import Report, emit, reports, table_of
from rankbook.formats.reports import handicap_json
from rankbook.rulebooks import load_rulebook

_EXAMPLES = """\b
Examples:
  rankbook handicap 20k 16k --rules cga
  rankbook handicap 3d 4d+ --rules igs"""


@click.command("handicap", epilog=_EXAMPLES)
@click.argument("ranks", nargs=2, metavar="RANK RANK")
@rules_option("cga, igs, or the path of a rulebook.", default="cga")
@reports
def command(ranks: tuple[str, str], rules: str, format: str | None, output: Path | None) -> None:
    """Give the colours, stones and komi for two Go ranks."""
    answer = handicap_json(load_rulebook(rules).handicap(*typed_ranks(*ranks)))
    on_screen = table_of("handicap", [answer], ("black", "white", "handicap", "komi"))
    emit(Report(answer, [table_of("handicap", [answer], list(answer))], [on_screen, answer["reason"]]), format, output)
