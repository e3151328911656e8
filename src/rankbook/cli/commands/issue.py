from pathlib import Path
from typing import TYPE_CHECKING

import click

from rankbook.cli.book import data_option, named_event, use_book
from rankbook.cli.output import tell, write
from rankbook.cli.report import Report, emit, reports, table_of
from rankbook.formats.tables import Table
from rankbook.model.reasons import Note, Reason, some
from rankbook.rulebooks import Rulebook, load_rulebook
from rankbook.wording import say

if TYPE_CHECKING:
    from rankbook.club.awards.status import Awards
    from rankbook.club.book.models import EventRow

_EXAMPLES = """\b
Examples:
  rankbook issue "Spring Cup"
  rankbook issue 12 --final --pdf certificates.pdf"""
_USUAL_RULES = "cga"
_COLUMNS = ("serial", "name", "certificate", "fee")


@click.command("issue", epilog=_EXAMPLES)
@click.argument("event")
@click.option("--final", is_flag=True, help="The event is over: issue even where results are missing.")
@click.option(
    "--pdf",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="OUT.pdf",
    help="Also print all of the event's certificates to this file.",
)
@reports
@data_option
def command(event: str, final: bool, pdf: Path | None, format: str | None, output: Path | None, data: Path) -> None:
    """Issue what an event has earned and nobody has issued.

    EVENT is its name or its id. Asking twice issues nothing more.
    """
    use_book(data)
    from rankbook.club.awards import issuing, printing
    from rankbook.club.awards.register import amount
    from rankbook.club.awards.status import event_awards
    from rankbook.club.book.lists import adopt_rulebook, editions_of
    from rankbook.club.book.operation import COMMAND_LINE, operation

    with operation(COMMAND_LINE):
        row, notes = named_event(event), []
        usual = load_rulebook(_USUAL_RULES)
        if not editions_of(None) and _would_judge(usual, row):
            adopt_rulebook(COMMAND_LINE, None, usual)
            notes.append(Reason("awards.rules_adopted", name=_USUAL_RULES))
        new = issuing.issue_event(COMMAND_LINE, row.id, final=final)
    awards = event_awards(row.id)
    names = {line.certificate: line.player.name for line in awards.lines}
    lines = [{"serial": it.serial, "name": names[it], "certificate": it.earned, "fee": amount(it.fee)} for it in new]
    tell([*notes, *_left_over(awards)])
    total = say(Reason("awards.issued_count", count=len(new), name=row.name))
    screen: list[Table | str] = [table_of("issued", lines, _COLUMNS), total] if new else [total]
    emit(Report({"event": row.name, "issued": lines}, [table_of("issued", lines, _COLUMNS)], screen), format, output)
    if pdf:
        write(printing.event_pdf(row.id), pdf)


def _would_judge(rulebook: Rulebook, event: "EventRow") -> bool:
    """A chess event, or one without ranks, is no reason to take up rules for Go certificates."""
    from rankbook.club.awards.judging import judge, players_at
    from rankbook.club.book.models import Edition

    judged = judge(players_at([event.id]), editions=[Edition(name=rulebook.name, text=rulebook.text)])
    return any(verdict.event == event.id for verdict in judged.verdicts)


def _left_over(awards: "Awards") -> list[Note | Reason]:
    from rankbook.club.awards.status import State

    waiting, unplayed, flagged = (
        [line.player.name for line in awards.having(state)] for state in (State.WAITING, State.UNPLAYED, State.FLAGGED)
    )
    return [
        *awards.notes,
        *([Reason("awards.left_waiting", names=some(waiting))] if waiting else ()),
        *([Reason("awards.left_unplayed", names=some(unplayed))] if unplayed else ()),
        *([Reason("awards.left_flagged", names=some(flagged))] if flagged else ()),
    ]
