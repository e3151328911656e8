from pathlib import Path

import click

from rankbook.cli.inputs import Inputs, reads_files
from rankbook.cli.options import rules_option
from rankbook.cli.output import tell
from rankbook.cli.printing import Printing, prints
from rankbook.cli.report import Report, emit, reports, table_of
from rankbook.formats.reports import certification_json
from rankbook.model.numbers import money
from rankbook.model.reasons import Reason
from rankbook.rulebooks import load_rulebook
from rankbook.rulebooks.certifying import certify
from rankbook.rules.cga.settings import CgaSettings
from rankbook.wording import say

_EXAMPLES = """\b
Examples:
  rankbook certify results.xml --pdf certificates.pdf --school "Maple Go School"
  rankbook certify spring.csv autumn.csv --players children.csv
  rankbook certify results.xml --rules cga-tables --output fees.xlsx"""

_COLUMNS = ("name", "event", "entry_rank", "held", "wins", "certificate", "fee", "waiting", "reason")
_ON_SCREEN = ("name", "certificate", "fee", "reason")


@click.command("certify", epilog=_EXAMPLES)
@reads_files(prints_names=True)
@rules_option("cga, cga-tables, or the path of a rulebook.", default="cga")
@click.option("--final", is_flag=True, help="The event is over: print certificates even where results are missing.")
@prints("certificates")
@reports
def command(
    inputs: Inputs, rules: str, final: bool, printing: Printing, format: str | None, output: Path | None
) -> None:
    """Say who earned which Go certificate, why, and what it costs."""
    settings = load_rulebook(rules).settings_as(CgaSettings)
    record = inputs.read(None if printing.pdf else lambda read: certification_json(read, certify(settings, read)))
    certification = certify(settings, record, final=final)
    tell(certification.notes)
    if printing.pdf:
        from rankbook.documents.awards import rank_certificates

        printing.print(rank_certificates(record, certification.verdicts, given_first=not printing.family_name_first))
    answer = certification_json(record, certification)
    by_event: dict[str, list[dict[str, object]]] = {}
    for line in answer["players"]:
        fee = money(settings.currency, line["fee"]) if line["certificate"] else None
        by_event.setdefault(line["event"], []).append(line | {"fee": fee})
    count = sum(verdict.certificate is not None for verdict in certification.verdicts)
    total = say(Reason("cga.total", count=count, fees=money(settings.currency, certification.fees_total)))
    screen = [part for event, lines in by_event.items() for part in (event, table_of(event, lines, _ON_SCREEN))]
    emit(Report(answer, [table_of("certificates", answer["players"], _COLUMNS)], [*screen, total]), format, output)
