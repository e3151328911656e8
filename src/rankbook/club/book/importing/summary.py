"""What an import did, in sentences."""

from collections.abc import Iterator, Mapping
from typing import Any

from rankbook.club.book.importing.plan import ImportPlan
from rankbook.club.book.importing.players import Match
from rankbook.club.book.models import EventRow, PlayerRow
from rankbook.club.book.terms import column, event_title
from rankbook.model.players import NOBODY
from rankbook.model.reasons import Figure, Reason, some


def summary(plan: ImportPlan, *, take_changes: bool) -> Iterator[Reason]:
    names = _names()
    yield Reason("importing.games_added", count=len(plan.new_games))
    if plan.new_players:
        yield Reason("importing.players_added", count=len(plan.new_players))
    if plan.added_details:
        yield Reason("importing.details_added", count=len(plan.added_details))
    if plan.known_games:
        yield Reason("importing.games_known", count=plan.known_games)
    if plan.missing_games:
        yield Reason("importing.missing", count=len(plan.missing_games))
    for match in plan.players.values():
        if match.how is Match.REORDERED and match.player:
            yield Reason("importing.reordered", written=match.written.name, name=names[match.player])
        elif match.how is Match.NEW and match.candidates:
            yield Reason("importing.near", written=match.written.name, names=some([names[c] for c in match.candidates]))
    taken, left = list[Reason](), list[Reason]()
    for difference, completes in differences(plan):
        (taken if take_changes or completes else left).append(difference)
    for heading, reasons in ((Reason("importing.changes_taken"), taken), (Reason("importing.changes_left"), left)):
        yield from (heading, *reasons) if reasons else ()


def differences(plan: ImportPlan) -> Iterator[tuple[Reason, bool]]:
    """Each way in which the file and the book differ, and whether it only gives a result that was missing."""
    names, events = _names(), dict(EventRow.objects.values_list("id", "name"))
    for changed in plan.changed_games:
        old, new = changed.stored._asdict(), changed.changes
        for cells in (old, new):
            for side in cells.keys() & {"white", "black"}:
                cells[side] = names.get(cells[side], Reason("importing.new_player"))
        where = {"white": old["white"], "black": old["black"], "event": event_title(events[old["event"]])}
        yield Reason("importing.game_differs", **where, differences=_differences(old, new)), changed.completes
    for player, details in plan.changed_details.items():
        given = tuple(Reason("importing.given", field=column(name), new=_shown(cell)) for name, cell in details.items())
        yield Reason("importing.player_differs", name=names[player], differences=given), False


def _names() -> dict[int, Figure]:
    return {NOBODY: Reason("audit.nobody"), **dict(PlayerRow.objects.values_list("id", "name"))}


def _differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> Figure:
    return tuple(
        Reason("importing.differs", field=column(name), old=_shown(old[name]), new=_shown(new[name])) for name in new
    )


def _shown(cell: Any) -> Figure:
    return (
        Reason("importing.blank")
        if cell in (None, "")
        else cell
        if isinstance(cell, Reason | tuple | float)
        else str(cell)
    )
