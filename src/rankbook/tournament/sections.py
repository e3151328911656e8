"""Sections: who fits which, and each as an event of its own."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date

from rankbook.model.events import Entry, Section
from rankbook.model.players import Player, PlayerId, name_key
from rankbook.model.reasons import Reason, Refusal, some
from rankbook.model.record import Record
from rankbook.tournament.tournament import Tournament


def is_under(age: int, born: int, year: int) -> bool:
    """As FIDE counts: not yet of that age when the year of the event began."""
    return born >= year - age


def misfits(section: Section, player: Player, entry: Entry, day: date | None) -> list[Reason]:
    """The limits that a player is known to break."""
    found, name, born = [], player.name, player.birth_year
    if section.under_age and born and day and not is_under(section.under_age, born, day.year):
        found.append(Reason("standings.too_old", name=name, section=section.name, year=day.year - section.under_age))
    if entry.rating and not _between(section.min_rating, round(entry.rating), section.max_rating):
        found.append(Reason("standings.rating_outside", name=name, section=section.name, rating=entry.rating))
    weakest, strongest = (rank.level if rank else None for rank in (section.weakest, section.strongest))
    if entry.rank and not _between(weakest, entry.rank.level, strongest):
        found.append(Reason("standings.rank_outside", name=name, section=section.name, rank=entry.rank))
    return found


def _between(least: int | None, value: int, most: int | None) -> bool:
    return (least is None or least <= value) and (most is None or value <= most)


def cannot_tell(section: Section, player: Player, entry: Entry, day: date | None) -> bool:
    """An unrated player is under any rating."""
    no_age = section.under_age and not (player.born and day)
    no_rank = (section.weakest or section.strongest) and not entry.rank
    return bool(no_age or no_rank or (section.min_rating and not entry.rating))


def fitting_section(sections: Sequence[Section], player: Player, entry: Entry, day: date | None) -> Section | None:
    """The first section that takes a player. None where somebody has to be asked.

    That is so if none takes them, if it depends on an age, rank or rating that is not known, or if nothing but their
    names tells two sections apart, as with `Juniors` and `Seniors`.
    """
    for section in sections:
        if not misfits(section, player, entry, day):
            alike = sum(replace(other, name=section.name) == section for other in sections)
            return None if alike > 1 or cannot_tell(section, player, entry, day) else section
    return None


def outside_limits(tournament: Tournament) -> dict[PlayerId, list[Reason]]:
    """The entrants who break a limit of their section."""
    sections, day = {section.name: section for section in sections_of(tournament)}, tournament.first_day
    entries = tournament.entries.items()
    found = {p: misfits(sections[entry.section], tournament.players[p], entry, day) for p, entry in entries}
    return {player: broken for player, broken in found.items() if broken}


def sections_of(tournament: Tournament) -> list[Section]:
    """Those of the event, then any other that an entry names. One without a name holds whoever is in none."""
    listed = {section.name: section for section in tournament.event.sections}
    named = dict.fromkeys(entry.section for entry in tournament.entries.values())
    return [*listed.values(), *(Section.from_name(name) for name in named if name not in listed)]


def by_section(tournament: Tournament, players: Iterable[PlayerId]) -> dict[str, list[PlayerId]]:
    """Strongest section first."""

    def strength(section: tuple[str, list[PlayerId]]) -> tuple[int, float]:
        entries = [tournament.entries[player] for player in section[1]]
        return max((e.rank.level if e.rank else -99, e.rating or 0) for e in entries)

    sections: dict[str, list[PlayerId]] = {}
    for player in players:
        sections.setdefault(tournament.entries[player].section, []).append(player)
    return dict(sorted(sections.items(), key=strength, reverse=True))


def in_sections(tournament: Tournament, lists: Mapping[str, Collection[PlayerId]]) -> Tournament:
    """Everybody goes to the section that lists them, or else to the first without a list whose name takes them.

    Whoever lacks the age or rank that a section goes by passes on to the next. Where every section has a
    least rating, the unrated go to the lowest.
    """
    placed = {player: name for name, players in lists.items() for player in players}
    sections, day = [Section.from_name(name) for name, players in lists.items() if not players], tournament.first_day
    if not day and (by_age := [section.name for section in sections if section.under_age]):
        raise Refusal(Reason("pairing.ages_need_date", section=by_age[0]))
    if len(alike := [section.name for section in sections if not section.has_limits]) > 1:
        written = {name_key(name): name for name in alike}
        own = {
            p: written[key] for p, entry in tournament.entries.items() if (key := name_key(entry.section)) in written
        }
        placed = own | placed
    for player, entry in tournament.entries.items():
        person = tournament.players[player]
        known = [section for section in sections if not cannot_tell(section, person, entry, day)]
        lowest = min(sections, key=lambda section: section.min_rating or 0, default=None)
        if lowest and lowest.min_rating and not entry.rating:
            known = [replace(lowest, min_rating=None)]
        if section := fitting_section(known, person, entry, day):
            placed.setdefault(player, section.name)
    if left := [tournament.name(player) for player in tournament.entrants if player not in placed]:
        if len(alike) > 1:
            raise Refusal(Reason("pairing.sections_alike", sections=tuple(alike), names=some(left)))
        raise Refusal(Reason("pairing.no_section", names=some(left)))
    return moved(tournament, placed)


def moved(tournament: Tournament, sections: Mapping[PlayerId, str]) -> Tournament:
    return tournament.with_entries({p: replace(tournament.entries[p], section=name) for p, name in sections.items()})


def section_record(tournament: Tournament, name: str) -> Record:
    """One section as an event of its own, for a federation's file. It keeps its games against anybody who moved out."""
    members = {player for player, entry in tournament.entries.items() if entry.section == name}
    games = tuple(game for game in tournament.games if members.intersection(game.players))
    part = replace(tournament, games=games).among(members.union(*(game.players for game in games)))
    part = moved(part, dict.fromkeys(part.entries, ""))
    title = f"{tournament.event.name}, {name}" if name else tournament.event.name
    return replace(part, event=replace(part.event, name=title, sections=())).record()
