from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rankbook.cli.inputs import Inputs, reads_files
from rankbook.cli.output import tell
from rankbook.cli.prize_options import PRIZE_COLUMNS, PrizeOptions, gives_prizes, prizes_json
from rankbook.cli.report import Report, emit, reports, table_of
from rankbook.cli.team_options import figures
from rankbook.formats.tables import Cell, Table
from rankbook.model.reasons import Reason, Refusal, sentences
from rankbook.model.record import Record
from rankbook.wording import say

if TYPE_CHECKING:
    from rankbook.tournament.season import SeasonRow
    from rankbook.tournament.standings.report import StandingsReport

_EXAMPLES = """\b
Examples:
  rankbook season autumn.trf winter.trf spring.trf --points 10,8,6,5,4,3,2,1 --best 2
  rankbook season games.csv --players pupils.csv --prize Open=3 --prize "Girls U12" --one-prize"""


@click.command("season", epilog=_EXAMPLES)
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
def command(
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
