"""Carrying an import out, wholly or not at all."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import repeat
from pathlib import PurePath
from typing import Any

from rankbook.club.book import positions
from rankbook.club.book.admitting import check_imported
from rankbook.club.book.aliases import renumbered_setup
from rankbook.club.book.events import check_open, edit_event, refresh_events
from rankbook.club.book.fields import revise
from rankbook.club.book.games import correct_game, take_game_ids
from rankbook.club.book.households import take_households
from rankbook.club.book.importing.plan import (
    Choices,
    ImportPlan,
    entry_cells,
    event_cells,
    plan_import,
    renumbered,
    sport_of,
)
from rankbook.club.book.importing.players import given_details
from rankbook.club.book.matching import answers
from rankbook.club.book.matching.answers import refuse_doubts, remember
from rankbook.club.book.matching.matcher import Ground, MatchVerdict
from rankbook.club.book.models import (
    AuditEntry,
    EntryRow,
    EventRow,
    GameRow,
    Import,
    MatchRow,
    PlayerRow,
    RememberedAnswer,
    SquadRow,
    SquadSeat,
    Status,
)
from rankbook.club.book.models.events import setup_json
from rankbook.club.book.models.games import GAME_COLUMNS
from rankbook.club.book.models.players import FIGURES
from rankbook.club.book.operation import Actor, Operation, find, operation
from rankbook.club.book.players import add_players, edit_player
from rankbook.club.book.raising import starts_corrected, take_figures
from rankbook.club.book.sections import add_sections
from rankbook.club.book.teams import import_teams
from rankbook.club.book.terms import column, event_title
from rankbook.club.database import insert
from rankbook.model.events import Event, TeamRules
from rankbook.model.games import EventId, Game, Games, in_bulk
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.reasons import Figure, Reason, some
from rankbook.model.record import Record

# What an import did, in sentences.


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
    if left_out := [match.written.name for match in plan.players.values() if match.verdict is MatchVerdict.LEFT_OUT]:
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


# Carrying an import out, wholly or not at all.


_PARTS = (GameRow, PlayerRow, EventRow, EntryRow, AuditEntry, SquadRow, SquadSeat, MatchRow)
_AS_TEXT = ("result", "date", "time", "kind", "white_rank", "black_rank")


@dataclass(frozen=True)
class Imported:
    plan: ImportPlan
    source: Import | None
    """What `undo_import` takes back. None if the book had everything already."""
    players: dict[PlayerId, PlayerId]
    """The book's id for each of the record's; `events` likewise."""
    events: dict[EventId, EventId]
    notes: Sequence[Reason] = ()
    """On the ranks and certificates that count only from today, or not at all, so that past events stand,
    and on the starts that were corrected."""


def apply_import(actor: Actor, record: Record, files: Sequence[str], choices: Choices | None = None) -> Imported:
    """Does what `plan_import` says for the same arguments, as the book stands at this moment."""
    choices = choices or Choices()
    with in_bulk(), operation(actor) as op:
        return apply_plan(op, record, files, choices, plan_import(record, files, choices))


def apply_plan(op: Operation, record: Record, files: Sequence[str], choices: Choices, plan: ImportPlan) -> Imported:
    """For a caller who knows that the book has not changed since the plan was made."""
    with in_bulk():
        refuse_doubts(plan.ambiguous, asked=choices.asked)
        source = op.source = Import.objects.create(
            files=[PurePath(file).name.encode(errors="replace").decode() for file in files],
            players_added=len(plan.new_players),
            games_added=len(plan.new_games),
        )
        try:
            work = _Work(op, record, plan, choices)
            work.add_players()
            remember(op, plan.players, work.players, plan.context)
            work.add_events()
            work.add_games()
            notes = work.change_what_differs()
        finally:
            op.source = None
        if not any(model.objects.filter(source=source).exists() for model in _PARTS):
            RememberedAnswer.objects.filter(source=source).update(source=None)
            source.delete()
            return Imported(plan, None, work.players, work.events, notes)
        op.log(Reason("audit.imported", count=source.games_added, players=source.players_added), source.id)
        return Imported(plan, source, work.players, work.events, notes)


class _Work:
    def __init__(self, op: Operation, record: Record, plan: ImportPlan, choices: Choices) -> None:
        self.op, self.record, self.plan, self.choices = op, record, plan, choices
        self.sport = choices.sport or op.club.only_sport
        self.players = {number: match.player for number, match in plan.players.items() if match.player}
        self.events: dict[EventId, EventId] = {}

    def add_players(self) -> None:
        shared = {"sport": sport_of(self.record, self.sport), "school_class": self.choices.school_class}
        shared |= {"membership": Status.GUEST} if self.choices.guests else {}
        new = [number for number, match in self.plan.players.items() if match.verdict is MatchVerdict.NEW]
        rows = add_players(self.op, (shared | given_details(self.record.players[number]) for number in new))
        self.players |= {number: row.id for number, row in zip(new, rows, strict=True)}

    def add_events(self) -> None:
        for number, event in sorted(self.record.events.items()):
            if known := self.plan.events[number]:
                row = find(EventRow, known)
                if row.end and event.end and event.end > row.end:
                    edit_event(self.op.actor, row.id, end=event.end)
            else:
                row = EventRow(source=self.op.source)
                own = replace(event.setup, teams=event.setup.teams or TeamRules()) if event.teams else event.setup
                setup = setup_json(renumbered_setup(own, self.players))
                revise(row, event_cells(event) | {"sport": event.sport or self.sport, "stored_setup": setup})
                row.save()
            self.events[number] = row.id
            named = [name for name in dict.fromkeys(entry.section for entry in event.entries.values()) if name]
            if event.sections or named:
                add_sections(row, [*event.sections, *named])
            if event.entries and self._add_entries(number, row) and known:
                self.op.stale.event(row.id)
            if event.teams and not row.closed:
                self._add_teams(event, row)

    def _add_teams(self, event: Event, row: EventRow) -> None:
        if row.paired_here and not row.setup.teams:
            return
        if not row.setup.teams:
            edit_event(self.op.actor, row.id, setup=replace(row.setup, teams=event.setup.teams or TeamRules()))
        import_teams(row, event.renumbered(self.players), self.op.source)

    def _add_entries(self, number: EventId, row: EventRow) -> bool:
        entered = set(row.entries.values_list("player", flat=True))
        rows = []
        for player, entry in self.record.events[number].entries.items():
            if (id := self.players[player]) not in entered:
                entered.add(id)
                rows.append(EntryRow(event=row, player_id=id, source=self.op.source))
                erased = {"school": ""} if self.plan.players[player].ground is Ground.ERASED else {}
                revise(rows[-1], entry_cells(entry) | erased)
        if rows:
            check_open(row)
        return bool(EntryRow.objects.bulk_create(rows))

    def add_games(self) -> None:
        if not (games := renumbered(self.plan.new_games, self.players)):
            return
        games.set_column("event", list(map(self.events.__getitem__, games.column("event"))))
        events = EventRow.objects.in_bulk(set(games.column("event")))
        check_imported(games, events.values(), self.op.club.today())
        first = take_game_ids(self.op, len(games))
        games.set_column("id", list(range(first, first + len(games))))
        rounds = map(lru_cache(1024)(positions.of_round), *map(games.column, ("date", "time", "event", "round")))
        places = list(map(positions.within, rounds, games.column("id")))
        source = self.op.source.id if self.op.source else None
        given = [name for name in GAME_COLUMNS if games.has(name) or Game._field_defaults[name] is not None]
        columns = [*(_stored(games, name) for name in given), places, repeat(0), repeat(source)]
        names = [*(GAME_COLUMNS[name] for name in given), "position", "void", "source_id"]
        insert(GameRow, names, zip(*columns, strict=False))
        self.op.stale.since(min(places))
        refresh_events(self.op, events)

    def change_what_differs(self) -> list[Reason]:
        actor, take = self.op.actor, self.choices.take_changes
        for changed in self.plan.changed_games:
            if take or changed.completes:
                correct_game(actor, changed.stored.id or 0, **changed.changes)
        replaced = self.plan.changed_details if take else {}
        homes = {player: cells["household"] for player, cells in replaced.items() if "household" in cells}
        notes = take_households(actor, homes) if homes else []
        for player in self.plan.added_details | replaced:
            cells = self.plan.added_details.get(player, {}) | replaced.get(player, {})
            sport, figures = cells.pop("figures_for", ""), {name: cells.pop(name) for name in FIGURES if name in cells}
            edit_player(actor, player, **cells)
            notes += take_figures(self.op, find(PlayerRow, player), sport, figures) if figures else []
        if self.plan.added_details or replaced:
            notes += starts_corrected(AuditEntry.objects.filter(source=self.op.source))
        return notes


def _stored(games: Games, name: str) -> Iterable[Any]:
    """A column as the database takes it. SQLite's driver is several times quicker with plain numbers and text."""

    @cache
    def cell(value: Any) -> Any:
        if value is None or (name == "black" and value == NOBODY):
            return None
        if name == "time":
            return value.isoformat("seconds")
        return str(value) if name in _AS_TEXT else int(value) if isinstance(value, bool) else value

    if not games.has(name):
        return repeat(cell(Game._field_defaults[name]))
    return map(cell, games.column(name)) if name == "black" or name in _AS_TEXT else games.column(name)
