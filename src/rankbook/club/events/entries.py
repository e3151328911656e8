"""Who plays, at what strength, and whom they are not to meet."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from datetime import date
from typing import Any, NamedTuple, TypedDict, Unpack

from rankbook.club.awards.holdings import holdings, main_list
from rankbook.club.book.events import EntryDetails, edit_event, enter, enter_all
from rankbook.club.book.figures import Figures, figures_of
from rankbook.club.book.games import correct_game
from rankbook.club.book.models import EventRow, PlayerRow
from rankbook.club.book.operation import Actor, find, operation
from rankbook.club.book.players import find_player, find_players
from rankbook.club.book.ratings import listings
from rankbook.club.book.sections import add_sections
from rankbook.club.events.models import ManagedEvent
from rankbook.club.events.sections import has_met_anybody, left_to_place, move_entries, section_for, section_names
from rankbook.club.events.state import EventState, running, state_of
from rankbook.club.federations.ratings import official_ratings, record_typed
from rankbook.model.events import Apart, Entry, Sport
from rankbook.model.games import EventId, Game, Result
from rankbook.model.players import Player, PlayerId, name_key
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, Refusal, some
from rankbook.rules.system import Listing
from rankbook.tournament.pairing import by_hand
from rankbook.tournament.pairing.checks import MOST_PLAYERS

# The rank and rating with which a player enters, unless a teacher says otherwise.


class Strength(NamedTuple):
    rank: Rank | None = None
    rating: float | None = None
    held: Rank | None = None
    """The certificate held before this event."""
    is_official: bool = False


def strengths(state: EventState, players: Iterable[PlayerRow]) -> dict[PlayerId, Strength]:
    """Under a federation's ratings, the club's own is never used: the two scales do not compare."""
    tournament, own = state.tournament, _in_the_club(state, list(players))
    if not (scale := tournament.setup.seeded_by):
        return own
    official = official_ratings(own, scale, tournament.first_day or date.max)
    return {
        id: Strength(row.rank or it.rank, row.rating, it.held, True)
        if (row := official.get(id))
        else it._replace(rating=None)
        for id, it in own.items()
    }


def rated_here(state: EventState, players: Collection[PlayerId]) -> set[PlayerId]:
    """Those whose rating in the club rests on games."""
    rating_list = main_list(state.tournament.sport)
    lines = listings(rating_list, list(players)) if rating_list else {}
    return {player for player, line in lines.items() if line.games}


def _in_the_club(state: EventState, players: Collection[PlayerRow]) -> dict[PlayerId, Strength]:
    tournament = state.tournament
    rating_list = main_list(tournament.sport)
    lines = listings(rating_list, [row.id for row in players]) if rating_list else {}
    if tournament.sport is Sport.CHESS:
        figures = figures_of(row.id for row in players)
        return {row.id: Strength(rating=_rating(figures[row.id], lines.get(row.id))) for row in players}

    held = holdings(players, before=EventRow.objects.get(id=state.id))

    def strength(row: PlayerRow) -> Strength:
        holding, line = held[row.id], lines.get(row.id)
        by_results = line.rank.plain if line and line.rank and line.games and not line.provisional else None
        ranks = (holding.entry, by_results) if state.rules else (by_results, holding.entry)
        return Strength(next(filter(None, ranks), None), held=holding.counted)

    return {row.id: strength(row) for row in players}


def _rating(figures: Figures, line: Listing | None) -> float | None:
    return round(line.rating) if line and line.rating is not None else figures.start(Sport.CHESS).rating


# Who plays, at what strength, and whom they are not to meet.


class EntryChanges(TypedDict, total=False):
    rank: Rank | None
    rating: float | None
    school: str
    section: str
    correction: int


def add_entries(
    actor: Actor,
    event: EventId,
    players: Mapping[PlayerId, Player | None],
    usual: Mapping[PlayerId, Strength] | None = None,
) -> list[Reason]:
    """Enters players of the club, each with what a list says of them, if anything. Returns what was done.

    A latecomer is absent from the rounds that have been released. `usual` has any `strengths` that are at hand.
    """
    with running(actor, event) as (op, state):
        scale, is_go = state.tournament.setup.seeded_by, state.tournament.sport is Sport.GO
        found, entered = find_players(players), dict[PlayerId, EntryDetails]()
        written = {found[player].id: said or Player("") for player, said in players.items()}
        rows = list({row.id: row for row in found.values() if row.id not in state.tournament.entries}.values())
        if rows and state.is_cup and state.released:
            raise Refusal(Reason("cups.drawn"))
        _check_size(len(rows) + len(state.tournament.entries))
        usual = {**(usual or {}), **strengths(state, [row for row in rows if row.id not in (usual or ())])}
        notes = [Reason("day.entered", count=len(rows))]
        sections = {name_key(name): name for name in section_names(state) if name}
        for row in rows:
            said, (rank, rating, held, _) = written[row.id], usual[row.id]
            if scale and said.rating and (said.rank or not is_go):
                rating = said.rating
                record_typed(op, row.id, scale, rating, min(op.club.today(), state.tournament.first_day or date.max))
            elif not is_go:
                rating = said.rating if rating is None else rating
            if is_go and said.rank and _is_too_low(state, said.rank, held):
                notes.append(Reason("day.entered_as_held", name=row.name, rank=said.rank, held=held or ""))
                rank = held
            elif is_go and said.rank:
                rank = said.rank.plain
            section = sections.get(name_key(said.section))
            if said.section and sections and not section:
                notes.append(Reason("sections.not_listed", name=row.name, section=said.section))
            section = section or section_for(state, row.value(), Entry(rank=rank, rating=rating))
            missed = [*range(1, state.coming)]
            entered[row.id] = EntryDetails(rank=rank, rating=rating, section=section, school=said.club, absent=missed)
        enter_all(actor, event, entered)
        known = {player: said for player, said in written.items() if player in state.tournament.entries}
        notes += _enter_again(actor, event, state, known)
        return notes + (left_to_place(state_of(event)) if state.tournament.event.sections else [])


def _enter_again(actor: Actor, event: EventId, state: EventState, known: Mapping[PlayerId, Player]) -> list[Reason]:
    """A list gives its rank to an entry that has none, and changes nothing else."""
    tournament, ranked, left = state.tournament, [], []
    for player, said in known.items():
        if said.rank and tournament.sport is Sport.GO and not tournament.entries[player].rank:
            edit_entry(actor, event, player, rank=said.rank.plain)
            ranked.append(tournament.name(player))
        else:
            left.append(tournament.name(player))
    notes = [Reason("day.ranks_filled", names=some(ranked))] if ranked else []
    return notes + ([Reason("day.entered_already", names=some(left))] if left else [])


def reseed(actor: Actor, event: EventId, players: Collection[PlayerId]) -> list[Reason]:
    """Gives these entries the rank and rating that the event is now seeded by. Returns what came of it.

    Whoever has no official one keeps their rank. They keep a rating too if it was typed, and not earned in the club.
    """
    with running(actor, event) as (_, state):
        if state.released:
            return [Reason("federation.entries_stay")]
        tournament, changed, unrated, kept, notes = state.tournament, 0, [], [], []
        earned = rated_here(state, players)
        for player, usual in strengths(state, PlayerRow.objects.filter(id__in=list(players))).items():
            entry, rank = tournament.entries[player], usual.rank if usual.is_official else None
            if tournament.setup.seeded_by and entry.rating and not usual.is_official and player not in earned:
                kept.append(tournament.name(player))
            elif (rank or entry.rank, usual.rating) != (entry.rank, entry.rating):
                changes = EntryChanges(rating=usual.rating, rank=rank) if rank else EntryChanges(rating=usual.rating)
                notes += edit_entry(actor, event, player, **changes)
                changed += 1
                unrated += [tournament.name(player)] if usual.rating is None and tournament.sport is Sport.CHESS else []
        said = (
            changed and Reason("federation.reseeded", count=changed),
            unrated and Reason("federation.now_unrated", names=some(unrated)),
            kept and Reason("federation.ratings_kept", names=some(kept)),
        )
        return [*(reason for reason in said if isinstance(reason, Reason)), *notes]


def put_entry(actor: Actor, event: EventId, player: PlayerId, **changes: Unpack[EntryChanges]) -> list[Reason]:
    """Enters a player in any event, or changes their entry. One that is run here has its checks, as in the pages."""
    with operation(actor):
        player = find_player(player).id
        if not ManagedEvent.objects.filter(pk=event).exists():
            enter(actor, event, player, **changes)
            return []
        if section := changes.get("section"):
            add_sections(find(EventRow, event), [section])
        if player not in state_of(event).tournament.entries:
            add_entries(actor, event, {player: Player("", rank=changes.get("rank"), section=section or "")})
        return edit_entry(actor, event, player, **changes)


def edit_entry(
    actor: Actor, event: EventId, player: PlayerId, *, reset_handicap: bool = True, **changes: Unpack[EntryChanges]
) -> list[Reason]:
    """Returns what else came of it.

    A new rank is written on the games already paired, and gives one that has no result its proper handicap unless told
    not to. Somebody whom the limits placed follows them to another section.
    """
    with running(actor, event) as (_, state):
        tournament, before = state.tournament, entry_of(state, player)
        person, chosen = tournament.players[player], changes.pop("section", before.section)
        row = enter(actor, event, player, **changes)
        after = replace(before, rank=row.rank or before.rank, rating=row.rating)
        notes = _rerank(actor, state, player, after.rank, reset_handicap) if after.rank != before.rank else []
        if chosen != before.section:
            return notes + move_entries(actor, event, [player], chosen)[1:]
        was, now = (section_for(state, person, entry) for entry in (before, after))
        if was == before.section != now and not has_met_anybody(state, player):
            enter(actor, event, player, section=now)
            moved = Reason("sections.followed", name=person.name, section=now)
            notes += [moved] if now else left_to_place(state_of(event))
        return notes


def _rerank(actor: Actor, state: EventState, player: PlayerId, rank: Rank | None, reset_handicap: bool) -> list[Reason]:
    name, games = state.tournament.name(player), state.tournament.cards[player].values()
    held = strengths(state, [find_player(player)])[player].held
    if rank and _is_too_low(state, rank, held):
        raise Refusal(Reason("day.rank_too_low", name=name, held=held or ""))
    notes, reranked = [], state_of(state.id)
    for game in games:
        side: dict[str, Any] = {"white_rank" if game.white == player else "black_rank": rank}
        correct_game(actor, game.id or 0, **side)
        if game.result is Result.UNFINISHED and state.tournament.sport is Sport.GO:
            notes += _follow_rank(actor, reranked, game, reset_handicap)
    if any(game.was_played for game in games):
        notes.append(Reason("entries.played_handicaps_stay"))
    return notes


def _follow_rank(actor: Actor, state: EventState, game: Game, reset_handicap: bool) -> list[Reason]:
    tournament, round, table = state.tournament, game.round or 0, game.table or 0
    proper = by_hand(tournament, round, game.white, game.black, table, state.rules)
    if (proper.white, proper.handicap, proper.komi) == (game.white, game.handicap or 0, game.komi):
        return [Reason("entries.handicap_same", table=table)]
    if reset_handicap:
        ranks = {"white_rank": tournament.rank(proper.white), "black_rank": tournament.rank(proper.black)}
        terms: dict[str, Any] = {name: getattr(proper, name) for name in ("white", "black", "handicap", "komi")}
        terms |= ranks
        correct_game(actor, game.id or 0, **terms)
    key = "entries.handicap_reset" if reset_handicap else "entries.handicap_kept"
    stones, black = proper.handicap, tournament.name(proper.black)
    return [Reason(key, table=table, black=black, stones=stones, komi=proper.komi or 0)]


def keep_apart(actor: Actor, event: EventId, player: PlayerId, others: Collection[PlayerId]) -> None:
    """Replaces the list of those whom this player is not to meet."""
    with running(actor, event) as (_, state):
        if set(others) != kept_from(state, player):
            setup = state.tournament.setup
            rules = [rule for rule in setup.apart if not (player in rule.players and len(rule.players) == 2)]
            rules += [Apart(frozenset({player, other})) for other in others]
            edit_event(actor, event, setup=replace(setup, apart=tuple(rules)))


def kept_from(state: EventState, player: PlayerId) -> set[PlayerId]:
    twos = (rule.players for rule in state.tournament.setup.apart if len(rule.players) == 2)
    return {other for two in twos if player in two for other in two - {player}}


def entry_of(state: EventState, player: PlayerId) -> Entry:
    if player not in state.tournament.entries:
        raise Refusal(Reason("book.not_found"))
    return state.tournament.entries[player]


def _is_too_low(state: EventState, rank: Rank, held: Rank | None) -> bool:
    return bool(state.rules and held and rank.level < held.level)


def _check_size(players: int) -> None:
    if players > MOST_PLAYERS:
        raise Refusal(Reason("day.too_many_entries", most=MOST_PLAYERS))
