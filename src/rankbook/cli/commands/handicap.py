from pathlib import Path

import click

from rankbook.cli.output import tell
from rankbook.cli.report import Report, emit, reports, table_of
from rankbook.formats.reports import handicap_json
from rankbook.model.ranks import Rank, looks_chinese
from rankbook.model.reasons import Reason, Refusal
from rankbook.rulebooks import load_rulebook

_EXAMPLES = """\b
Examples:
  rankbook handicap 20k 16k --rules cga
  rankbook handicap 3d 4d+ --rules igs"""


@click.command("handicap", epilog=_EXAMPLES)
@click.argument("ranks", nargs=2, metavar="RANK RANK")
@click.option("--rules", default="cga", show_default=True, help="cga, igs, or the path of a rulebook.")
@reports
def command(ranks: tuple[str, str], rules: str, format: str | None, output: Path | None) -> None:
    """Give the colours, stones and komi for two Go ranks."""
    answer = handicap_json(load_rulebook(rules).handicap(*map(_rank, ranks)))
    tell([Reason("handicap.chinese_scale")] if any(map(looks_chinese, ranks)) else [])
    on_screen = table_of("handicap", [answer], ("black", "white", "handicap", "komi"))
    emit(Report(answer, [table_of("handicap", [answer], list(answer))], [on_screen, answer["reason"]]), format, output)


def _rank(text: str) -> Rank:
    try:
        return Rank.parse(text)
    except ValueError:
        raise Refusal(Reason("handicap.not_a_rank", text=text)) from None
