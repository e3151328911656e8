"""The commands that apply a rulebook to files."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

import click

from rankbook.cli.inputs import Inputs, reads_files
from rankbook.cli.options import MomentType, rules_option, typed_ranks
from rankbook.cli.output import tell, write
from rankbook.cli.printing import Printing, prints
from rankbook.cli.report import Report, emit, reports, table_of
from rankbook.formats.reports import (
    Json,
    certification_json,
    explanation_json,
    handicap_json,
    ladder_json,
    rating_list_json,
)
from rankbook.formats.tables import Table
from rankbook.model.games import in_bulk
from rankbook.model.ladder import Action
from rankbook.model.numbers import money
from rankbook.model.players import player_meant
from rankbook.model.reasons import Reason, Refusal
from rankbook.model.record import Record
from rankbook.rulebooks import load_rulebook, preset_names, preset_text
from rankbook.rulebooks.certifying import certify
from rankbook.rules.cga.settings import CgaSettings
from rankbook.rules.ladder.decisions import replay_log
from rankbook.rules.ladder.settings import LadderSettings
from rankbook.rules.replay import last_day, notes_on_day, replay
from rankbook.wording import say

_RATE_EXAMPLES = """\b
Examples:
  rankbook rate open.trf --rules sca --pdf diplomas.pdf
  rankbook rate games.csv --rules igs --players members.csv
  rankbook rate games.csv --rules sca --explain "Mei Lin"
  rankbook rate season/ --rules elo --as-of 2025-06-30 --output list.xlsx"""

_LIST_COLUMNS = ("name", "id", "rating", "deviation", "rank", "games", "provisional", "titles", "active")
_ALWAYS = ("name", "rating", "games", "provisional")
_CHANGE_COLUMNS = ("date", "event", "round", "opponent", "before", "after", "rated", "reason")


@click.command("rate", epilog=_RATE_EXAMPLES)
@reads_files(prints_names=True)
@rules_option("A preset (see: rankbook rules), or the path of a rulebook.", required=True)
@click.option("--as-of", type=MomentType(), help="Leave out later days. Default: the last date in the files.")
@click.option("--explain", metavar="NAME", help="Show what each game did to this player's rating, and why.")
@prints("diplomas of titles earned")
@reports
@in_bulk()
def rate_command(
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
        from rankbook.documents.certificates import title_diplomas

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


_CERTIFY_EXAMPLES = """\b
Examples:
  rankbook certify results.xml --pdf certificates.pdf --school "Maple Go School"
  rankbook certify spring.csv autumn.csv --players children.csv
  rankbook certify results.xml --rules cga-tables --output fees.xlsx"""

_COLUMNS = ("name", "event", "entry_rank", "held", "wins", "certificate", "fee", "waiting", "reason")
_ON_SCREEN = ("name", "certificate", "fee", "reason")


@click.command("certify", epilog=_CERTIFY_EXAMPLES)
@reads_files(prints_names=True)
@rules_option("cga, cga-tables, or the path of a rulebook.", default="cga")
@click.option("--final", is_flag=True, help="The event is over: print certificates even where results are missing.")
@prints("certificates")
@reports
def certify_command(
    inputs: Inputs, rules: str, final: bool, printing: Printing, format: str | None, output: Path | None
) -> None:
    """Say who earned which Go certificate, why, and what it costs."""
    settings = load_rulebook(rules).settings_as(CgaSettings)
    record = inputs.read(None if printing.pdf else lambda read: certification_json(read, certify(settings, read)))
    certification = certify(settings, record, final=final)
    tell(certification.notes)
    if printing.pdf:
        from rankbook.documents.certificates import rank_certificates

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


_HANDICAP_EXAMPLES = """\b
Examples:
  rankbook handicap 20k 16k --rules cga
  rankbook handicap 3d 4d+ --rules igs"""


@click.command("handicap", epilog=_HANDICAP_EXAMPLES)
@click.argument("ranks", nargs=2, metavar="RANK RANK")
@rules_option("cga, igs, or the path of a rulebook.", default="cga")
@reports
def handicap_command(ranks: tuple[str, str], rules: str, format: str | None, output: Path | None) -> None:
    """Give the colours, stones and komi for two Go ranks."""
    answer = handicap_json(load_rulebook(rules).handicap(*typed_ranks(*ranks)))
    on_screen = table_of("handicap", [answer], ("black", "white", "handicap", "komi"))
    emit(Report(answer, [table_of("handicap", [answer], list(answer))], [on_screen, answer["reason"]]), format, output)


_RULES_EXAMPLES = """\b
Examples:
  rankbook rules
  rankbook rules sca --output ours.toml
  rankbook rate games.csv --rules ours.toml"""


@click.command("rules", epilog=_RULES_EXAMPLES)
@click.argument("name", required=False)
@reports
def rules_command(name: str | None, format: str | None, output: Path | None) -> None:
    """List the preset rulebooks, or print one to edit."""
    if name:
        return write(preset_text(name.lower()).encode(), output)
    columns = ("name", "title", "command")
    rulebooks = map(load_rulebook, preset_names())
    commands = {"cga": "certify", "ladder": "ladder"}
    rows = [(book.name, book.title, commands.get(book.engine, "rate")) for book in rulebooks]
    as_json = {"rulebooks": [dict(zip(columns, row, strict=True)) for row in rows]}
    return emit(Report(as_json, [Table("rulebooks", columns, rows)]), format, output)


_LADDER_EXAMPLES = """\b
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


@click.command("ladder", epilog=_LADDER_EXAMPLES)
@reads_files(metavar="LOG")
@rules_option("ogs-ladder, club-ladder, or the path of a rulebook.", default="ogs-ladder")
@click.option("--as-of", type=MomentType(), metavar="TIME", help="Stop here. Default: the last line of the log.")
@reports
def ladder_command(inputs: Inputs, rules: str, as_of: datetime | None, format: str | None, output: Path | None) -> None:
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
