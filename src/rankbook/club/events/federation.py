"""The files that an event sends to its federation, whether it was run here or imported."""

import unicodedata
from dataclasses import replace
from typing import NamedTuple

from rankbook.club.book.club import the_club
from rankbook.club.book.teams import members_of
from rankbook.formats.needs import Gap, gaps
from rankbook.formats.registry import convert
from rankbook.formats.written import Written
from rankbook.model.events import Sport
from rankbook.model.games import Games
from rankbook.model.players import Player
from rankbook.model.reasons import Reason, Refusal
from rankbook.model.record import Record
from rankbook.rules.cga.settings import CgaSettings
from rankbook.tournament.sections import section_record
from rankbook.tournament.systems.groups import champions_record
from rankbook.tournament.tournament import Tournament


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
