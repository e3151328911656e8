import re
from pathlib import Path
from typing import Literal

import click

from rankbook.cli.inputs import Inputs, reads_files
from rankbook.cli.options import paper_option, pdf_option
from rankbook.cli.output import tell, write
from rankbook.cli.prize_options import PrizeOptions, gives_prizes
from rankbook.cli.report import emit, reports
from rankbook.cli.setup_options import SetupOptions, sets_up
from rankbook.cli.system_options import SystemOptions, shapes_system
from rankbook.cli.team_options import TeamOptions, has_teams
from rankbook.model.record import Record
from rankbook.wording import spoken

_EXAMPLES = """\b
Examples:
  rankbook standings results.xml --pdf wall-chart.pdf
  rankbook standings open.trf --tiebreaks BH/C1,BH,SB --why
  rankbook standings games.csv --players pupils.csv --ages 8,10,12 --clubs 4
  rankbook standings games.csv --players class.csv --only Champions
  rankbook standings league.trf --tiebreaks GPTS,EMGSB --board-prizes percentage"""


def _ages(ctx: click.Context, param: click.Parameter, value: str | None) -> list[int]:
    ages = [re.fullmatch(r"[Uu]?([1-9][0-9]?)", age) for age in re.findall(r"[^,;\s]+", value or "")]
    if not all(ages):
        raise click.BadParameter("Give ages with commas between them, such as 8,10,12.")
    return [int(age[1]) for age in ages if age]


@click.command("standings", epilog=_EXAMPLES)
@reads_files()
@click.option("--tiebreaks", metavar="A,B,…", help="What follows the score, or none. Default: the file's own.")
@click.option(
    "--place-by", type=click.Choice(["wins", "mcmahon"]), help="Go: the score that places. Default: the file's own."
)
@click.option("--round", type=int, metavar="N", help="The standings after this round. Default: the latest.")
@click.option("--ages", callback=_ages, metavar="8,10,…", help="Add a table for each age group: under 8, under 10.")
@click.option("--clubs", type=click.IntRange(min=1), metavar="N", help="Add a table of schools, by their best N.")
@click.option("--only", metavar="NAME", help="Show one section or rank group.")
@click.option("--why", is_flag=True, help="Show what decided each place, instead of the rounds.")
@click.option(
    "--board-prizes", type=click.Choice(["percentage", "performance"]), help="Teams: add each board's best players."
)
@click.option(
    "--least-games", type=click.IntRange(min=1), metavar="N", help="For a board prize. Default: half of the rounds."
)
@sets_up
@has_teams
@shapes_system
@gives_prizes
@pdf_option("Write the wall chart to this PDF.")
@paper_option
@reports
def command(
    inputs: Inputs,
    tiebreaks: str | None,
    place_by: str | None,
    round: int | None,
    ages: list[int],
    clubs: int | None,
    only: str | None,
    why: bool,
    board_prizes: Literal["percentage", "performance"] | None,
    least_games: int | None,
    setup: SetupOptions,
    teams: TeamOptions,
    variant: SystemOptions,
    prizes: PrizeOptions,
    pdf: Path | None,
    paper: str | None,
    format: str | None,
    output: Path | None,
) -> None:
    """Place the players or teams of an event, and say what decided each place."""
    from rankbook.cli.standings_report import shown
    from rankbook.tournament.standings.report import StandingsReport, standings_report

    def place(record: Record) -> StandingsReport:
        report = standings_report(
            variant.applied(teams.applied(setup.tournament(record))),
            tiebreaks=None if tiebreaks is None else re.split(r"[,;\s]+", tiebreaks),
            after=round,
            place_by={"wins": "NBW", "mcmahon": "MMS"}.get(place_by or ""),
            rules=setup.group_rules if setup.rules else None,
            only=only,
            ages=ages,
            clubs=clubs,
        )
        if board_prizes or least_games:
            report = report.with_board_prizes(board_prizes or "percentage", least_games)
        return report.with_prizes(prizes.prize, one_each=prizes.one_prize)

    report = place(inputs.read(None if pdf else lambda record: shown(place(record), why=why).json))
    tell(report.notes)
    if pdf:
        from rankbook.documents.certificates import Paper
        from rankbook.documents.wall_chart import wall_chart_pdf

        write(wall_chart_pdf(report, paper=Paper(paper or Paper.A4), language=spoken()), pdf)
    emit(shown(report, why=why), format, output)
