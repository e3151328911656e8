"""What an import did, in sentences."""

from collections.abc import Iterator, Mapping
from typing import Any

from rankbook.club.book.importing.plan import ImportPlan
from rankbook.club.book.matching import answers
from rankbook.club.book.matching.matcher import Ground, Verdict
from rankbook.club.book.models import EventRow, PlayerRow
from rankbook.club.book.terms import column, event_title
from rankbook.model.players import NOBODY
from rankbook.model.reasons import Figure, Reason, some


def summary(plan: ImportPlan, *, take_changes: bool) -> Iterator[Reason]:
    yield Reason("importing.games_added", count=len(plan.new_games))
    if plan.new_players:
        yield Reason("importing.players_added", count=len(plan.new_players))
    if plan.added_details:
        yield Reason("importing.details_added", count=len(plan.added_details))
    if plan.known_games:
        yield Reason("importing.games_known", count=plan.known_games)
    if plan.missing_games:
        yield Reason("importing.missing", count=len(plan.missing_games))
    yield from who_was_who(plan)
    yield from plan.notes
    taken, left = list[Reason](), list[Reason]()
    for difference, completes in differences(plan):
        (taken if take_changes or completes else left).append(difference)
    for heading, reasons in ((Reason("importing.changes_taken"), taken), (Reason("importing.changes_left"), left)):
        yield from (heading, *reasons) if reasons else ()


def who_was_who(plan: ImportPlan) -> Iterator[Reason]:
    """Whatever was taken for granted about a player, or left out."""
    for match in plan.players.values():
        name, found = match.written.name, match.candidate
        if match.ground is Ground.REORDERED and found:
            yield Reason("importing.reordered", written=name, name=found.known.player.name)
        elif match.ground is Ground.CONFLICT and found:
            yield Reason("matching.taken_as_same", name=name, differences=answers.differences(match, found))
        elif match.ground is Ground.NEAR:
            yield Reason("importing.near", written=name, names=some([it.known.player.name for it in match.candidates]))
        elif match.ground is Ground.ERASED and match.erased and match.player:
            yield Reason("matching.stays_erased", name=name)
    if left_out := [match.written.name for match in plan.players.values() if match.verdict is Verdict.LEFT_OUT]:
        yield Reason("matching.left_out", names=some(left_out))


def differences(plan: ImportPlan) -> Iterator[tuple[Reason, bool]]:
    """Each way in which the file and the book differ, and whether it only gives a result that was missing."""
    stored = [changed.stored for changed in plan.changed_games]
    ids = {*plan.changed_details, *(player for game in stored for player in game.players)}
    ids.update(changed.changes.get(side, NOBODY) for changed in plan.changed_games for side in ("white", "black"))
    names: dict[int, Figure] = {NOBODY: Reason("audit.nobody")}
    names.update(PlayerRow.objects.filter(id__in=ids).values_list("id", "name"))
    events = dict(EventRow.objects.filter(id__in={game.event for game in stored}).values_list("id", "name"))
    for changed in plan.changed_games:
        old, new = changed.stored._asdict(), changed.changes
        for cells in (old, new):
            for side in cells.keys() & {"white", "black"}:
                cells[side] = names.get(cells[side], Reason("importing.new_player"))
        where = {"white": old["white"], "black": old["black"], "event": event_title(events[old["event"]])}
        yield Reason("importing.game_differs", **where, differences=_differences(old, new)), changed.completes
    for player, details in plan.changed_details.items():
        listed = [(name, cell) for name, cell in details.items() if name != "figures_for"]
        given = tuple(Reason("importing.given", field=column(name), new=_shown(cell)) for name, cell in listed)
        yield Reason("importing.player_differs", name=names[player], differences=given), False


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
