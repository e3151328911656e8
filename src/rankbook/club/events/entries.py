"""Who plays: entering, checking in, missing a round and withdrawing."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from rankbook.club.book.events import edit_event, enter, remove_entry
from rankbook.club.book.games import correct_game, record_game, void_game
from rankbook.club.book.importing.applying import apply_import
from rankbook.club.book.importing.plan import Choices
from rankbook.club.book.operation import Actor, operation
from rankbook.club.book.players import find_player
from rankbook.club.events.rounds import playing_day
from rankbook.club.events.state import EventState, running, state_of
from rankbook.club.events.strengths import strengths
from rankbook.model.events import Apart, Entry, Sport
from rankbook.model.games import EventId, Result
from rankbook.model.players import Player, PlayerId, name_key
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, Refusal, some
from rankbook.model.record import Record
from rankbook.tournament.pairing.readiness import MOST_PLAYERS
from rankbook.tournament.pairing.sections import in_sections


def add_entries(actor: Actor, event: EventId, players: Mapping[PlayerId, Player | None]) -> list[Reason]:
    """Enters players of the club, each with what a list says of them, if anything. Returns what was done.

    A latecomer is absent from the rounds that have been released.
    """
    with running(actor, event) as (_, progress):
        written = {find_player(player).id: said or Player("") for player, said in players.items()}
        rows = [find_player(player) for player in written if player not in progress.tournament.entries]
        _check_size(len(rows) + len(progress.tournament.entries))
        usual, notes = strengths(progress, rows), [Reason("day.entered", count=len(rows))]
        for row in rows:
            said, (rank, rating, held) = written[row.id], usual[row.id]
            if progress.tournament.sport is Sport.CHESS:
                rating = said.rating if rating is None else rating
            elif said.rank and _is_too_low(progress, said.rank, held):
                notes.append(Reason("day.entered_as_held", name=row.name, rank=said.rank, held=held or ""))
                rank = held
            else:
                rank = said.rank.plain if said.rank else rank
            listed = (name for name in progress.day.event.sections if name_key(name) == name_key(said.section))
            section = next(listed, None) or section_for(progress, row.value(), Entry(rank=rank, rating=rating))
            missed = range(1, progress.coming)
            enter(actor, event, row.id, rank=rank, rating=rating, section=section, school=said.club, absent=[*missed])
        known = {player: said for player, said in written.items() if player in progress.tournament.entries}
        return notes + _enter_again(actor, event, progress, known)


def _enter_again(actor: Actor, event: EventId, progress: EventState, known: Mapping[PlayerId, Player]) -> list[Reason]:
    """A list gives its rank to an entry that has none, and changes nothing else."""
    tournament, ranked, left = progress.tournament, [], []
    for player, said in known.items():
        if said.rank and tournament.sport is Sport.GO and not tournament.entries[player].rank:
            edit_entry(actor, event, player, rank=said.rank.plain)
            ranked.append(tournament.name(player))
        else:
            left.append(tournament.name(player))
    notes = [Reason("day.ranks_filled", names=some(ranked))] if ranked else []
    return notes + ([Reason("day.entered_already", names=some(left))] if left else [])


def add_list(actor: Actor, event: EventId, record: Record, files: Sequence[str]) -> list[Reason]:
    """Enters everybody in a record, and adds to the club those whom it does not have. Games are left out."""
    _check_size(len(record.players))
    with running(actor, event) as (_, progress):
        people = Record(record.players, has_players_sheet=record.has_players_sheet)
        done = apply_import(actor, people, files, Choices(sport=progress.tournament.sport))
        notes = add_entries(actor, event, {done.players[key]: player for key, player in record.players.items()})
        alike = (match for match in done.plan.new_players if match.candidates)
        return notes + [
            Reason("day.near_name", name=match.written.name, other=find_player(match.candidates[0]).name)
            for match in alike
        ]


def section_for(progress: EventState, player: Player, entry: Entry) -> str:
    """The first section whose name takes the player, or failing that the last."""
    rules = progress.rules
    novices = rules.groups[0].name if rules and progress.day.novices_apart else None
    if rules and novices and entry.rank and rules.group(entry.rank).novice:
        return novices
    if not (sections := [name for name in progress.day.event.sections if name != novices]):
        return ""
    alone = replace(progress.tournament, players={0: player}, games=())
    alone = replace(alone, event=replace(alone.event, entries={0: entry}))
    try:
        return in_sections(alone, dict.fromkeys(sections, ())).entries[0].section
    except Refusal:
        return str(sections[-1])


def edit_entry(actor: Actor, event: EventId, player: PlayerId, **changes: Any) -> None:
    """`changes` are columns of `EntryRow`. A new rank is written on games already paired, and may move a section."""
    with running(actor, event) as (_, progress):
        tournament, entry = progress.tournament, _entry(progress, player)
        if (rank := changes.get("rank")) and rank != entry.rank:
            held = strengths(progress, [find_player(player)])[player].held
            if _is_too_low(progress, rank, held):
                raise Refusal(Reason("day.rank_too_low", name=tournament.name(player), held=held or ""))
            for game in tournament.cards[player].values():
                side: dict[str, Any] = {"white_rank" if game.white == player else "black_rank": rank}
                correct_game(actor, game.id or 0, **side)
            sections = [
                section_for(progress, tournament.players[player], it) for it in (entry, replace(entry, rank=rank))
            ]
            if not tournament.cards[player] and changes.get("section", entry.section) == entry.section == sections[0]:
                changes["section"] = sections[1]
        enter(actor, event, player, **changes)


def keep_apart(actor: Actor, event: EventId, player: PlayerId, others: Collection[PlayerId]) -> None:
    """Replaces the list of those whom this player is not to meet."""
    with running(actor, event) as (_, progress):
        if set(others) != kept_from(progress, player):
            setup = progress.tournament.setup
            rules = [rule for rule in setup.apart if not (player in rule.players and len(rule.players) == 2)]
            rules += [Apart(frozenset({player, other})) for other in others]
            edit_event(actor, event, setup=replace(setup, apart=tuple(rules)))


def kept_from(progress: EventState, player: PlayerId) -> set[PlayerId]:
    twos = (rule.players for rule in progress.tournament.setup.apart if len(rule.players) == 2)
    return {other for two in twos if player in two for other in two - {player}}


def plan_rounds(actor: Actor, event: EventId, player: PlayerId, plans: Mapping[int, Result | None]) -> None:
    """For rounds still to come: `absent`, a half-point bye, or None to play."""
    with running(actor, event) as (op, progress):
        absent = set(_entry(progress, player).absent)
        for round, plan in plans.items():
            if round not in progress.rounds_left:
                raise Refusal(Reason("day.moved_on"))
            absent = absent | {round} if plan is Result.ABSENT else absent - {round}
            ahead = progress.tournament.cards[player].get(round)
            if ahead and ahead.result is not plan:
                void_game(actor, ahead.id or 0)
            if plan is Result.HALF_BYE and not (ahead and ahead.result is plan):
                day, rank = playing_day(progress, op.club.today()), progress.tournament.rank(player)
                record_game(actor, player, None, plan, event=event, round=round, date=day, white_rank=rank)
        enter(actor, event, player, absent=absent)


def set_present(actor: Actor, event: EventId, player: PlayerId, round: int, *, present: bool) -> None:
    """Before round 1 this is the check-in: whoever has not come is left out of every round until they do."""
    with running(actor, event) as (_, progress):
        if round != progress.coming:
            raise Refusal(Reason("day.moved_on"))
        _entry(progress, player)
        if present:
            rounds = progress.rounds_left if progress.has_withdrawn(player) else [round]
            plan_rounds(actor, event, player, dict.fromkeys(rounds))
        elif round > 1:
            plan_rounds(actor, event, player, {round: Result.ABSENT})
        if present or round == 1:
            enter(actor, event, player, confirmed=present)


def check_in_all(actor: Actor, event: EventId, *, present: bool) -> None:
    """With `present` false, starts a check-in at the door. Planned absences stay as they are."""
    with running(actor, event) as (_, progress):
        if progress.released:
            raise Refusal(Reason("day.moved_on"))
        for player in progress.tournament.entries:
            enter(actor, event, player, confirmed=present)


def withdraw(actor: Actor, event: EventId, player: PlayerId) -> None:
    """From the rounds to come. Somebody who has not been paired yet is taken off the list."""
    with operation(actor):
        plan_rounds(actor, event, player, dict.fromkeys(state_of(event).rounds_left, Result.ABSENT))
        if not state_of(event).tournament.cards[player]:
            keep_apart(actor, event, player, ())
            remove_entry(actor, event, player)


def _entry(progress: EventState, player: PlayerId) -> Entry:
    if player not in progress.tournament.entries:
        raise Refusal(Reason("book.not_found"))
    return progress.tournament.entries[player]


def _is_too_low(progress: EventState, rank: Rank, held: Rank | None) -> bool:
    return bool(progress.rules and held and rank.level < held.level)


def _check_size(players: int) -> None:
    if players > MOST_PLAYERS:
        raise Refusal(Reason("day.too_many_entries", most=MOST_PLAYERS))
