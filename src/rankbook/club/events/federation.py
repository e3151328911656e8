"""An event and its federation: players matched with its list, and the files that are sent to it."""

import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from rankbook.club.book.club import the_club
from rankbook.club.book.events import edit_event
from rankbook.club.book.matching.answers import refuse_doubts, remember
from rankbook.club.book.matching.matcher import Answers, MatchVerdict, PlayerMatch, match_players
from rankbook.club.book.models import EventRow, PlayerRow, Status
from rankbook.club.book.operation import Actor, find, operation
from rankbook.club.book.players import add_player
from rankbook.club.book.teams import members_of
from rankbook.club.events.entries import add_entries, edit_entry, reseed
from rankbook.club.events.models import ManagedEvent
from rankbook.club.events.state import EventState, running, state_of
from rankbook.club.federations.ratings import KEEPS, numbers_in, take_listed
from rankbook.club.federations.store import StoredList, name_words
from rankbook.formats.federation_lists import ListedPlayer
from rankbook.formats.needs import Gap, gaps
from rankbook.formats.registry import convert
from rankbook.formats.written import Written
from rankbook.model.events import OfficialScale, Sport
from rankbook.model.games import EventId, Games
from rankbook.model.players import Player, PlayerId
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, Refusal, some
from rankbook.model.record import Record
from rankbook.rules.cga.settings import CgaSettings
from rankbook.tournament.sections import section_record
from rankbook.tournament.systems.groups import champions_record
from rankbook.tournament.tournament import Tournament

# An event's players and a federation's list: entering one from it, and matching or refreshing them all.


class Lookup(NamedTuple):
    """What a list has for one of an event's players."""

    player: PlayerRow
    number: str
    """As the club has it."""
    listed: ListedPlayer | None
    """Whom that number names, if the name bears it out."""
    candidates: tuple[ListedPlayer, ...] = ()
    """Otherwise those who may be meant, the likeliest first."""
    likely: ListedPlayer | None = None
    """The only one of this name against whom nothing speaks."""


def listed_player(stored: StoredList, number: str) -> ListedPlayer:
    if not (listed := stored.numbered(number)):
        raise Refusal(Reason("federation.not_listed", federation=stored.federation.name, number=number[:40]))
    return listed


def match_listed(stored: StoredList, listed: ListedPlayer, answers: Answers | None = None) -> PlayerMatch:
    """Who of the club it is. The rating is left out, being on another scale than the club's."""
    keeps, parts = KEEPS[stored.federation], [listed.given_name, listed.family_name]
    numbers = {"fide_id": listed.fide_id} | ({keeps.number: listed.number} if keeps.number else {})
    line = Player(
        " ".join(parts if the_club().given_first else parts[::-1]).strip(),
        club=listed.club,
        born=listed.born,
        rank=Rank.parse(listed.rank) if listed.rank else None,
        fide_id=numbers["fide_id"],
        egf_pin=numbers.get("egf_pin", ""),
        aga_id=numbers.get("aga_id", ""),
    )
    return match_players({0: line}, answers, sport=keeps.sport, only_a_list=True)[0]


def enter_listed(
    actor: Actor,
    event: EventId,
    stored: StoredList,
    number: str,
    answers: Answers | None = None,
    *,
    guest: bool = False,
) -> list[Reason]:
    """Enters the list's player, adding them to the club if need be. Returns what was done, if anything.

    `answers` is a teacher's to `match_listed`, as its line 0.
    """
    listed, sport = listed_player(stored, number), KEEPS[stored.federation].sport
    with running(actor, event) as (op, state):
        match = match_listed(stored, listed, answers)
        refuse_doubts([match], asked=True)
        if match.verdict is MatchVerdict.LEFT_OUT:
            return []
        line, player = match.written, match.player
        if player is None:
            membership = Status.GUEST if guest else Status.MEMBER
            player = add_player(
                actor, line.name, namesake=True, membership=membership, sport=sport, school=line.club, rank=line.rank
            ).id
        remember(op, {0: match}, {0: player})
        take_listed(op, player, stored, listed)
        if player in state.tournament.entries:
            return [Reason("federation.entered_already", name=state.tournament.name(player))]
        # Rank groups go by the club's own certificates. Elsewhere the listed rating serves whoever has no other.
        rank = None if state.rules and match.player else line.rank
        rating = None if state.tournament.setup.seeded_by else listed.rating
        _, *notes = add_entries(actor, event, {player: Player("", club=line.club, rank=rank, rating=rating)})
        after = state_of(event).tournament
        name, strength = after.name(player), after.strength(player) or Reason("federation.unrated")
        key = "federation.entered_known" if match.player else "federation.entered_new"
        return [Reason(key, name=name, strength=strength), *notes]


def look_up(tournament: Tournament, stored: StoredList) -> list[Lookup]:
    """For each entrant, in order of name. It writes nothing."""
    rows = list(PlayerRow.objects.filter(id__in=tournament.entries, erased=False).order_by("search", "id"))
    numbers, lookups = numbers_in(stored.federation, rows), []
    for row in rows:
        names, number = [row.name, *row.aliases[:5]], numbers.get(row.id, "")
        numbered = stored.numbered(number) if number else None
        words = {word for name in names for word in name_words(name)}
        if numbered and not words.isdisjoint(name_words(f"{numbered.family_name} {numbered.given_name}")):
            lookups.append(Lookup(row, number, numbered))
            continue
        named = list(dict.fromkeys(one for name in names for one in stored.named(name)))
        fitting = [one for one in named if not _speaks_against(row, one)]
        others = [*named, *([] if named else stored.search(row.name, row.country)), *filter(None, [numbered])]
        likely = fitting[0] if len(fitting) == 1 and not number else None
        lookups.append(Lookup(row, number, None, tuple(dict.fromkeys([*fitting, *others])), likely))
    taken = Counter(one.number for it in lookups if (one := it.listed or it.likely))
    return [it._replace(likely=None) if it.likely and taken[it.likely.number] > 1 else it for it in lookups]


def _speaks_against(row: PlayerRow, listed: ListedPlayer) -> bool:
    other_year = row.born and listed.born and row.born[:4] != listed.born
    return bool(other_year or (len(row.country) == len(listed.country) and row.country.upper() != listed.country))


def can_reseed(event: EventRow) -> EventState | None:
    """The state of an event whose entries may still follow a list: one that is run here, before its first round."""
    state = state_of(event.id) if ManagedEvent.objects.filter(pk=event.id).exists() and not event.closed else None
    return state if state and not state.released and not state.rules else None


def take_list(
    actor: Actor, event: EventId, stored: StoredList, numbers: Mapping[PlayerId, str], seeded_by: OfficialScale | None
) -> list[Reason]:
    """Each player is the list's one of that number. Returns what was done.

    Until the first round is paired, the event is then seeded by this scale, or by the club's own rating.
    """
    if twice := [number for number, count in Counter(numbers.values()).items() if count > 1]:
        raise Refusal(Reason("federation.number_twice", numbers=some(twice)))
    listed = {player: listed_player(stored, number) for player, number in numbers.items()}
    with operation(actor) as op:
        for player, one in listed.items():
            take_listed(op, player, stored, one)
        notes = [Reason("federation.matched", count=len(listed), federation=stored.federation.name)]
        if not (state := can_reseed(find(EventRow, event))):
            return notes
        tournament = state.tournament
        for player, one in listed.items():
            # The European files want the federation's own short name for a club.
            if one.club and tournament.sport is Sport.GO and tournament.entries[player].club != one.club:
                edit_entry(actor, event, player, school=one.club)
        if seeded_by != tournament.setup.seeded_by:
            edit_event(actor, event, setup=replace(tournament.setup, seeded_by=seeded_by))
            return notes + reseed(actor, event, tournament.entries)
        return notes + (reseed(actor, event, listed) if seeded_by in KEEPS[stored.federation].scales else [])


# The files that an event sends to its federation, whether it was run here or imported.


class Format(NamedTuple):
    title: str
    ending: str
    whole: bool = True
    """Whether one file may hold several sections."""


FILES = {
    Sport.GO: {
        "h9": Format("EGD (h9)", "h9"),
        "aga": Format("AGA", "txt"),
        "tou": Format("FFG (TOU)", "tou"),
        "opengotha": Format("OpenGotha", "xml"),
        "csv": Format("CSV", "csv"),
    },
    Sport.CHESS: {
        "trf": Format("FIDE (TRF)", "trf", whole=False),
        "pgn": Format("PGN", "pgn"),
        "csv": Format("CSV", "csv"),
    },
}
"""The formats that suit each game."""


def played_sections(tournament: Tournament) -> list[str]:
    """In the organiser's order. Blank stands for those who are in no section."""
    played = {tournament.entries[player].section for game in tournament.games for player in game.players}
    listed = [section.name for section in tournament.event.sections if section.name in played]
    return [*listed, *sorted(played.difference(listed))]


def parts(tournament: Tournament, format: str) -> list[str | None]:
    """What there is a file of: sections by name, and None for the whole event."""
    if len(sections := played_sections(tournament)) < 2:
        return [None]
    return [None, *sections] if FILES[tournament.sport][format].whole else [*sections]


def has_champions(tournament: Tournament, rules: CgaSettings | None) -> bool:
    entries = tournament.entries.values()
    return rules is not None and any(entry.rank and rules.group(entry.rank) is rules.champions for entry in entries)


def lacks(tournament: Tournament, format: str) -> list[Gap]:
    """What the federation needs and the event does not have, in any section."""
    return gaps(_played(tournament), format) if tournament.games else []


def federation_file(
    tournament: Tournament, format: str, *, section: str | None = None, champions_by: CgaSettings | None = None
) -> Written:
    """The whole event, one section, or the games of the champions' group of these rules.

    Those who never played are left out.
    """
    parted = {key: named for key, it in tournament.players.items() if format != "csv" and (named := _parted(it))}
    parted = parted if the_club().given_first else {}
    tournament = replace(tournament, players={**tournament.players, **parted})
    if champions_by:
        record = champions_record(tournament, champions_by)
    elif section is not None:
        if section not in played_sections(tournament):
            raise Refusal(Reason("sections.no_games", name=section[:100]))
        record = section_record(Tournament.of(_played(tournament)), section)
    elif None in parts(tournament, format):
        record = _played(tournament)
    else:
        raise Refusal(Reason("sections.file_for_each", sections=tuple(filter(None, played_sections(tournament)))))
    data, notes = convert(record, format)
    count = sum(player in parted.values() for player in record.players.values())
    return Written(data, (*[Reason("day.family_name_last", count=count)] * bool(count), *notes))


def _parted(player: Player) -> Player | None:
    """A name that was typed whole, as in a pasted list, with its last word as the family name."""
    given, _, family = player.name.rpartition(" ")
    if player.family_name or "," in player.name or not given or unicodedata.east_asian_width(given[0]) == "W":
        return None
    return replace(player, given_name=given, family_name=family)


def _played(tournament: Tournament) -> Record:
    members = members_of(tournament.event)
    entries = {p: entry for p, entry in tournament.entries.items() if tournament.cards[p] or p in members}
    apart = tuple(rule for rule in tournament.setup.apart if rule.players <= entries.keys())
    event = replace(tournament.with_setup(apart=apart).event, entries=entries)
    players = {player: tournament.players[player] for player in entries}
    return Record(players, {tournament.event_id: event}, Games(tournament.games))
