"""An event's sections, and who plays in which."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from rankbook.club.book.events import EntryDetails, enter_all
from rankbook.club.book.fields import revise
from rankbook.club.book.models import EntryRow, SectionRow
from rankbook.club.book.models.events import SECTION_COLUMNS
from rankbook.club.book.operation import Actor, Operation
from rankbook.club.database import update
from rankbook.club.events.state import EventState, running, state_of
from rankbook.model.events import Entry, Section
from rankbook.model.games import EventId
from rankbook.model.players import Player, PlayerId, name_key
from rankbook.model.reasons import Reason, Refusal, some
from rankbook.tournament.sections import by_section, fitting_section, misfits
from rankbook.tournament.systems import system_of

MOST_SECTIONS = 30


class SectionEdit(NamedTuple):
    section: Section
    was: str = ""
    """The name that it has had so far. Blank for a new one."""


def novices_section(state: EventState) -> str | None:
    """Where novices play apart, the certificate rules say who they are, and name their section."""
    return state.rules.groups[0].name if state.rules and state.managed.novices_apart else None


def own_sections(state: EventState) -> list[Section]:
    """Those that the organiser has drawn."""
    return [section for section in state.tournament.event.sections if section.name != novices_section(state)]


def section_names(state: EventState) -> list[str]:
    """Where a player may be put. Blank is the main field, in an event that has one beside its sections."""
    tournament, names = state.tournament, [section.name for section in own_sections(state)]
    outside = any(not entry.section and has_met_anybody(state, player) for player, entry in tournament.entries.items())
    novices = novices_section(state)
    return [*names, *([novices] if novices else []), *([""] if outside or not names else [])]


def section_for(state: EventState, player: Player, entry: Entry) -> str:
    """The section whose limits take the player. Blank where they do not settle it, which the organiser is asked."""
    if (novices := novices_section(state)) and state.rules and entry.rank and state.rules.group(entry.rank).novice:
        return novices
    fitting = fitting_section(own_sections(state), player, entry, state.tournament.first_day)
    return fitting.name if fitting else ""


def unplaced(state: EventState) -> list[PlayerId]:
    """Those who wait for the organiser to choose their section."""
    if "" in section_names(state):
        return []
    return [player for player, entry in state.tournament.entries.items() if not entry.section]


def check_placed(state: EventState) -> None:
    """Or they would be paired among themselves."""
    present = set(state.present)
    if waiting := [state.tournament.name(player) for player in unplaced(state) if player in present]:
        raise Refusal(Reason("sections.unplaced", names=some(waiting)))


def has_met_anybody(state: EventState, player: PlayerId) -> bool:
    return any(len(game.players) == 2 for game in state.tournament.cards[player].values())


def set_sections(actor: Actor, event: EventId, edits: Sequence[SectionEdit]) -> list[Reason]:
    """Replaces the organiser's sections with these, in this order. Returns who moved, and who is left to place."""
    with running(actor, event) as (op, before):
        _check(before, edits)
        old = own_sections(before)
        if list(edits) == [SectionEdit(section, section.name) for section in old]:
            return []
        rows = [SectionRow(event_id=event) for _ in edits]
        for order, (row, edit) in enumerate(zip(rows, edits, strict=True)):
            revise(row, {column: getattr(edit.section, column) for column in SECTION_COLUMNS} | {"order": order})
        SectionRow.objects.filter(event=event, name__in=[section.name for section in old]).delete()
        SectionRow.objects.bulk_create(rows)

        renamed = dict.fromkeys((section.name for section in old), "")
        renamed |= {edit.was: row.name for edit, row in zip(edits, rows, strict=True) if edit.was}
        entries = list(EntryRow.objects.filter(event=event, section__in=renamed))
        for entry in entries:
            entry.section = renamed[entry.section]
        EntryRow.objects.bulk_update(entries, ["section"])
        op.stale.event(event)
        op.log(Reason("sections.audit_changed", event=event), event)
        return follow_limits(actor, before)


def follow_limits(actor: Actor, before: EventState) -> list[Reason]:
    """After a change to the limits. Whoever was placed by hand, or has been paired, stays."""
    after, moved, to = state_of(before.id), [], {}
    names = section_names(after)
    for player, entry in after.tournament.entries.items():
        person, was = after.tournament.players[player], before.tournament.entries[player]
        by_hand = entry.section and entry.section in names and was.section != section_for(before, person, was)
        if not (by_hand or has_met_anybody(after, player)):
            section = section_for(after, person, entry)
            if section != entry.section:
                to[player] = EntryDetails(section=section)
                moved += [person.name] if section else []
    enter_all(actor, after.id, to)
    return [*([Reason("sections.placed", count=len(moved))] if moved else []), *left_to_place(state_of(before.id))]


def left_to_place(state: EventState) -> list[Reason]:
    waiting = [state.tournament.name(player) for player in unplaced(state)]
    return [Reason("sections.unplaced", names=some(waiting))] if waiting else []


def move_entries(actor: Actor, event: EventId, players: Collection[PlayerId], section: str | None) -> list[Reason]:
    """To one section, or with None each to where the limits say. Returns what was done, then the limits broken.

    Somebody who has been paired moves only together with their opponents, so that no game spans two sections.
    """
    with running(actor, event) as (_, state):
        tournament, entries = state.tournament, state.tournament.entries
        if not set(players) <= entries.keys() or section not in (None, *section_names(state)):
            raise Refusal(Reason("day.moved_on"))
        if section is None:
            to = {p: name for p in players if (name := section_for(state, tournament.players[p], entries[p]))}
        else:
            to = dict.fromkeys(players, section)
        notes = []
        if unsettled := [tournament.name(player) for player in players if player not in to]:
            notes.append(Reason("sections.limits_undecided", names=some(unsettled)))
        to = {player: name for player, name in to.items() if name != entries[player].section}

        def leaves_an_opponent(player: PlayerId) -> bool:
            met = (other for game in tournament.cards[player].values() for other in game.players)
            return any(to.get(other, entries[other].section) != to[player] for other in met)

        if stuck := [tournament.name(player) for player in to if leaves_an_opponent(player)]:
            raise Refusal(Reason("sections.has_played", names=some(stuck)))
        limits = {it.name: it for it in tournament.event.sections}
        enter_all(actor, event, {player: EntryDetails(section=name) for player, name in to.items()})
        for player, name in to.items():
            if name in limits:
                entry = replace(entries[player], section=name)
                notes += misfits(limits[name], tournament.players[player], entry, tournament.first_day)
        return [Reason("sections.moved", count=len(to)), *notes]


def fix_start_numbers(op: Operation, state: EventState) -> None:
    """As a round is released, in a system that pairs by them. Each section counts from 1.

    A rating or a name that is corrected later then cannot make the federation's file contradict the pairing.
    """
    tournament, system, present = state.tournament, system_of(state.tournament), set(state.present)
    if state.is_cup and not state.released:  # its seeds
        present = set(tournament.entries)
    elif not system.prescribed:
        return
    numbers: dict[PlayerId, int] = {}
    for members in by_section(tournament, tournament.entries).values():
        order = system.start_order(tournament.among(members))
        begun = (player for player in order if player in present or tournament.entries[player].number)
        numbers |= {player: number for number, player in enumerate(begun, 1)}
    rows = [row for row in EntryRow.objects.filter(event=state.id) if row.number != numbers.get(row.player_id)]
    for row in rows:
        row.number = numbers.get(row.player_id)
    if rows:
        update(rows, ["number"])
        op.stale.event(state.id)


def free_start_numbers(state: EventState) -> None:
    """As round 1 is unpaired. Those that came with a file stay."""
    EntryRow.objects.filter(event=state.id, source=None).update(number=None)


def _check(state: EventState, edits: Sequence[SectionEdit]) -> None:
    if len(edits) > MOST_SECTIONS:
        raise Refusal(Reason("sections.too_many", most=MOST_SECTIONS))
    old, kept = {section.name for section in own_sections(state)}, [edit.was for edit in edits if edit.was]
    if not old.issuperset(kept) or len(set(kept)) < len(kept):
        raise Refusal(Reason("day.moved_on"))
    taken = {name_key(novices)} if (novices := novices_section(state)) else set()
    for section, _ in edits:
        if name_key(section.name) in taken:
            raise Refusal(Reason("sections.name_twice", name=section.name))
        taken.add(name_key(section.name))
        ranks = section.weakest and section.strongest and section.weakest.level > section.strongest.level
        if ranks or (section.max_rating is not None and (section.min_rating or 0) > section.max_rating):
            raise Refusal(Reason("sections.backwards", name=section.name))
    in_play = {entry.section for player, entry in state.tournament.entries.items() if has_met_anybody(state, player)}
    if gone := sorted(in_play & old.difference(kept)):
        raise Refusal(Reason("sections.in_play", name=gone[0]))
    if edits and not old and "" in in_play:
        raise Refusal(Reason("sections.too_late"))
