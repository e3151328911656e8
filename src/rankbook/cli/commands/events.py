"""The commands that pair and place an event from files."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

from rankbook.cli.event_options import (
    PRIZE_COLUMNS,
    PrizeOptions,
    SetupOptions,
    SystemOptions,
    TeamOptions,
    figures,
    gives_prizes,
    has_teams,
    prizes_json,
    sets_up,
    shapes_system,
)
from rankbook.cli.inputs import Inputs, reads_files
from rankbook.cli.options import for_pdf, paper_option, pdf_option
from rankbook.cli.output import tell, write
from rankbook.cli.paired_round import RoundOptions, shapes_round
from rankbook.cli.report import Report, chosen_format, emit, reports, table_of
from rankbook.formats.tables import Cell, Table
from rankbook.model.reasons import Reason, Refusal, sentences
from rankbook.model.record import Record
from rankbook.wording import say, spoken

_PAIR_EXAMPLES = """\b
Examples:
  rankbook pair --players class.csv --output round1.csv --pdf round1.pdf
  rankbook pair round1.csv --players class.csv --absent "Mei Lin" --output round2.csv
  rankbook pair games.xlsx --system mcmahon --bar 2d --handicap minus-1
  rankbook pair open.trf --round 4 --fix "Ann Lee" "Bo Park"
  rankbook pair --players squads.csv --boards 4 --output round1.csv
  rankbook pair --players class.csv --system knockout --plate --output round1.csv

A sheet does not keep the flags: give the same ones for every round."""


@click.command("pair", epilog=_PAIR_EXAMPLES)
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
def pair_command(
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
        from rankbook.documents.event_sheets import USUAL_SHEETS, PrintOut, round_pdf

        wanted = list(map(PrintOut, pages)) or USUAL_SHEETS
        write(round_pdf(paired.tournament, paired.draw, wanted, paper=Paper(paper or Paper.A4), language=spoken()), pdf)
    emit(paired.report(), format, output)


_STANDINGS_EXAMPLES = """\b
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


@click.command("standings", epilog=_STANDINGS_EXAMPLES)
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
def standings_command(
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


if TYPE_CHECKING:
    from rankbook.tournament.season import SeasonRow
    from rankbook.tournament.standings.report import StandingsReport

_SEASON_EXAMPLES = """\b
Examples:
  rankbook season autumn.trf winter.trf spring.trf --points 10,8,6,5,4,3,2,1 --best 2
  rankbook season games.csv --players pupils.csv --prize Open=3 --prize "Girls U12" --one-prize"""


@click.command("season", epilog=_SEASON_EXAMPLES)
@reads_files()
@click.option(
    "--points",
    callback=figures("10,8,6", any_number=True),
    metavar="A,B,…",
    help="For first place, second and so on. Default: each event's own score.",
)
@click.option("--best", type=click.IntRange(min=1), metavar="N", help="Count each player's best N. Default: all.")
@click.option("--event", "names", multiple=True, metavar="NAME", help="Give one for each that counts. Default: all.")
@gives_prizes
@reports
def season_command(
    inputs: Inputs,
    points: tuple[float, ...],
    best: int | None,
    names: tuple[str, ...],
    prizes: PrizeOptions,
    format: str | None,
    output: Path | None,
) -> None:
    """Add events up to a season's table, with its prizes."""
    from rankbook.tournament.prizes import award_prizes
    from rankbook.tournament.season import season_table

    record = inputs.read()
    events = _events(record, names)
    rows = season_table(events, points, best)
    day = min(filter(None, (it.tournament.first_day for it in events)), default=None)
    winners, notes = award_prizes([row.contender for row in rows], prizes.prize, day, one_each=prizes.one_prize)
    unfinished = (it.tournament for it in events if it.tournament.missing_results())
    tell([*(Reason("season.unfinished", event=it.event.name) for it in unfinished), *notes])
    titles = [it.tournament.event.name for it in events]
    won = prizes_json(winners, lambda player: record.players[player].name)
    answer = {"events": titles, "players": [_player(row, titles) for row in rows], "prizes": won}
    numbers = [str(number) for number in range(1, len(titles) + 1)]
    table = Table("season", ["place", "name", *titles, "total", "reason"], [_line(it, len(titles)) for it in rows])
    shown = Table("season", ["place", "name", *numbers, "total"], [_line(it, len(titles))[:-1] for it in rows])
    key = (Reason("season.event", number=number, event=title) for number, title in enumerate(titles, 1))
    columns = [column for column in PRIZE_COLUMNS if any(line[column] for line in won)]
    listed = [table_of("prizes", won, columns)] if won else []
    emit(Report(answer, [table, *listed], [shown, say(sentences(*key, Reason("season.key"))), *listed]), format, output)


def _events(record: Record, names: tuple[str, ...]) -> list["StandingsReport"]:
    """In the order of their dates. Every event of a name counts, as a monthly one's do."""
    from rankbook.model.players import name_key
    from rankbook.tournament.standings.report import standings_report
    from rankbook.tournament.tournament import Tournament

    known = {name_key(event.name): event.name for event in record.events.values()}
    if unknown := [name for name in names if name_key(name) not in known]:
        raise Refusal(Reason("tournament.unknown_event", event=unknown[0], events=tuple(known.values())[:20]))
    wanted, found = set(map(name_key, names)) or set(known), []
    for id in dict.fromkeys(record.games.column("event")):
        if name_key(name := record.events[id].name) in wanted:
            try:
                found.append(standings_report(Tournament.of(record, id)))
            except Refusal as refusal:
                raise Refusal(Reason("season.cannot_place", event=name), *refusal.problems) from None
    return found


def _player(row: "SeasonRow", titles: list[str]) -> dict[str, Any]:
    results = [
        {"event": titles[it.event], "place": it.place, "points": it.points, "counted": it.counted} for it in row.results
    ]
    who = {"place": row.contender.place, "name": row.contender.person.name}
    return who | {"total": row.total, "results": results, "reason": say(row.reason)}


def _line(row: "SeasonRow", events: int) -> list[Cell]:
    cells: list[Cell] = [None] * events
    for result in row.results:
        cells[result.event] = round(result.points, 2) if result.counted else f"({result.points:.4g})"
    return [row.contender.place, row.contender.person.name, *cells, round(row.total, 2), say(row.reason)]
