from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

import click

from rankbook.cli.inputs import Inputs, reads_files
from rankbook.cli.options import Moment, rules_option
from rankbook.cli.output import tell
from rankbook.cli.printing import Printing, prints
from rankbook.cli.report import Report, emit, reports, table_of
from rankbook.formats.reports import Json, explanation_json, rating_list_json
from rankbook.formats.tables import Table
from rankbook.model.bulk import in_bulk
from rankbook.model.lookup import player_meant
from rankbook.model.reasons import Reason, Refusal
from rankbook.model.record import Record
from rankbook.rulebooks import load_rulebook
from rankbook.rules.replay import last_day, notes_on_day, replay

_EXAMPLES = """\b
Examples:
  rankbook rate open.trf --rules sca --pdf diplomas.pdf
  rankbook rate games.csv --rules igs --players members.csv
  rankbook rate games.csv --rules sca --explain "Mei Lin"
  rankbook rate season/ --rules elo --as-of 2025-06-30 --output list.xlsx"""

_LIST_COLUMNS = ("name", "id", "rating", "deviation", "rank", "games", "provisional", "titles", "active")
_ALWAYS = ("name", "rating", "games", "provisional")
_CHANGE_COLUMNS = ("date", "event", "round", "opponent", "before", "after", "rated", "reason")


@click.command("rate", epilog=_EXAMPLES)
@reads_files(prints_names=True)
@rules_option("A preset (see: rankbook rules), or the path of a rulebook.", required=True)
@click.option("--as-of", type=Moment(), help="Leave out later days. Default: the last date in the files.")
@click.option("--explain", metavar="NAME", help="Show what each game did to this player's rating, and why.")
@prints("diplomas of titles earned")
@reports
@in_bulk()
def command(
    inputs: Inputs,
    rules: str,
    as_of: datetime | None,
    explain: str | None,
    printing: Printing,
    format: str | None,
    output: Path | None,
) -> None:
    """Work out ratings, ranks and titles from games."""
    rulebook = load_rulebook(rules)
    rulebook.rating_system(Record())  # the wrong kind of rulebook is refused before a long read
    if printing.pdf and not rulebook.gives_titles:
        raise Refusal(Reason("rulebook.no_titles", name=rulebook.name))
    day = as_of.date() if as_of else None

    def rating_list(record: Record) -> Json:
        system = rulebook.rating_system(record)
        return rating_list_json(system, replay(system, record, day), day or last_day(record))

    record = inputs.read(None if explain or printing.pdf else rating_list)
    watched = [] if explain is None else [player_meant(record.players, explain)]
    system = rulebook.rating_system(record, watched)
    listings = replay(system, record, day)
    tell([*notes_on_day(record, day), *system.notes()])
    if printing.pdf:
        from rankbook.documents.awards import title_diplomas

        earners = [listing for listing in listings if not watched or listing.player in watched]
        printing.print(title_diplomas(record, rulebook.settings, earners, given_first=not printing.family_name_first))
    if watched:
        return emit(_explanation(explanation_json(system, watched[0]), system.decimals), format, output)
    answer = rating_list_json(system, listings, day or last_day(record))
    return emit(_rating_list(answer, system.decimals), format, output)


def _rating_list(answer: Json, decimals: int) -> Report:
    lines = answer["players"]
    columns = [column for column in _LIST_COLUMNS if column in _ALWAYS or any(column in line for line in lines)]
    norms = [{"name": line["name"], **norm} for line in lines for norm in line.get("norms", ())]
    norm_tables = [table_of("norms", norms, ("name", "title", "event", "performance"))] if norms else []
    shown = [column for column in columns if column != "provisional" or any(line[column] for line in lines)]
    numbered = (
        {"#": place, **_rounded(line, ("rating", "deviation"), decimals)} for place, line in enumerate(lines, 1)
    )
    screen: list[Table | str] = [table_of("ratings", numbered, ["#", *shown])]
    screen += ["Norms", *norm_tables] if norms else []
    return Report(answer, [table_of("ratings", lines, columns), *norm_tables], screen)


def _explanation(answer: Json, decimals: int) -> Report:
    rounded = (_rounded(change, ("before", "after"), decimals) for change in answer["changes"])
    on_screen = table_of("changes", rounded, ("date", "opponent", "before", "after", "reason"))
    return Report(
        answer,
        [table_of("changes", answer["changes"], _CHANGE_COLUMNS)],
        [answer["name"], on_screen, " ".join(answer["goals"])],
    )


def _rounded(line: Json, keys: Sequence[str], decimals: int) -> Json:
    return line | {key: f"{line[key]:.{decimals}f}" for key in keys if line.get(key) is not None}
