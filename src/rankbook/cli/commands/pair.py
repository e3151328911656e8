from pathlib import Path

import click

from rankbook.cli.inputs import Inputs, reads_files
from rankbook.cli.options import for_pdf, paper_option, pdf_option
from rankbook.cli.output import tell, write
from rankbook.cli.report import chosen_format, emit, reports
from rankbook.cli.round_options import RoundOptions, shapes_round
from rankbook.cli.setup_options import SetupOptions, sets_up
from rankbook.cli.system_options import SystemOptions, shapes_system
from rankbook.cli.team_options import TeamOptions, has_teams
from rankbook.wording import spoken

_EXAMPLES = """\b
Examples:
  rankbook pair --players class.csv --output round1.csv --pdf round1.pdf
  rankbook pair round1.csv --players class.csv --absent "Mei Lin" --output round2.csv
  rankbook pair games.xlsx --system mcmahon --bar 2d --handicap minus-1
  rankbook pair open.trf --round 4 --fix "Ann Lee" "Bo Park"
  rankbook pair --players squads.csv --boards 4 --output round1.csv
  rankbook pair --players class.csv --system knockout --plate --output round1.csv

A sheet does not keep the flags: give the same ones for every round."""


@click.command("pair", epilog=_EXAMPLES)
@reads_files(required=False)
@click.option("--round", type=int, metavar="N", help="Default: the next.")
@sets_up
@has_teams
@shapes_system
@shapes_round
@pdf_option("Write the pairings and result slips to this PDF.")
@for_pdf(
    "--pages",
    multiple=True,
    type=click.Choice(["tables", "names", "slips", "cards"]),
    help="What the PDF holds. Default: pairings by table and by name, and result slips.",
)
@paper_option
@reports
def command(
    inputs: Inputs,
    round: int | None,
    setup: SetupOptions,
    teams: TeamOptions,
    variant: SystemOptions,
    options: RoundOptions,
    pdf: Path | None,
    pages: tuple[str, ...],
    paper: str | None,
    format: str | None,
    output: Path | None,
) -> None:
    """Pair a round, with a reason for every game.

    As csv or xlsx the round is rows of the games sheet, with * where each result goes.
    """
    from rankbook.cli.paired_round import pair_round

    shows_dates = pdf or chosen_format(format, output) in ("csv", "xlsx")
    answer = None if shows_dates else lambda read: pair_round(read, round, setup, teams, variant, options).report().json
    record = inputs.read(answer, needs_games=False)
    paired = pair_round(record, round, setup, teams, variant, options)
    tell(paired.notes)
    if pdf:
        from rankbook.documents.certificates import Paper
        from rankbook.documents.event_sheets import USUAL_SHEETS, Sheet, round_pdf

        wanted = list(map(Sheet, pages)) or USUAL_SHEETS
        write(round_pdf(paired.tournament, paired.draw, wanted, paper=Paper(paper or Paper.A4), language=spoken()), pdf)
    emit(paired.report(), format, output)
