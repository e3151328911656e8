"""Who may play in a section, and who has been entered outside that."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from rankbook.model.players import PlayerId
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason
from rankbook.tournament.tournament import Tournament

_UNDER = re.compile(r"\b(?:u|under)[ -]?([0-9]{1,2}|[0-9]{3,4})\b", re.IGNORECASE)
_RATINGS = re.compile(r"\b([0-9]{3,4}) ?[-–] ?([0-9]{2,3}9)\b")  # ending in 9, so that 2025-2026 is no range
_RANKS = re.compile(r"\b([0-9]{1,2}[kd]) ?[-–] ?([0-9]{1,2}[kd])\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Limits:
    under_age: int | None = None
    ratings: range | None = None
    ranks: tuple[Rank, Rank] | None = None
    """The weakest and the strongest."""

    @staticmethod
    def from_name(section: str) -> "Limits":
        """What a name such as `U12`, `Under 1400`, `1200-1599` or `20k-11k` says."""
        limits = Limits()
        for number in map(int, _UNDER.findall(section)):
            limits = replace(limits, under_age=number) if number < 100 else replace(limits, ratings=range(number))
        if ratings := _RATINGS.search(section):
            limits = replace(limits, ratings=range(int(ratings[1]), int(ratings[2]) + 1))
        if ranks := _RANKS.search(section):
            with suppress(ValueError):
                weakest, strongest = sorted(map(Rank.parse, ranks.groups()), key=lambda rank: rank.level)
                limits = replace(limits, ranks=(weakest, strongest))
        return limits


def is_under(age: int, born: int, year: int) -> bool:
    """As FIDE counts: not yet of that age when the year of the event began."""
    return born >= year - age


def outside_limits(tournament: Tournament, limits: Mapping[str, Limits] | None = None) -> dict[PlayerId, list[Reason]]:
    """The entrants who break a limit of their section. A section not in `limits` has those that its name says."""
    sections = {entry.section for entry in tournament.entries.values()}
    rules = {section: Limits.from_name(section) for section in sections} | dict(limits or {})
    found = {p: list(_breaches(tournament, p, rules[entry.section])) for p, entry in tournament.entries.items()}
    return {player: breaches for player, breaches in found.items() if breaches}


def _breaches(tournament: Tournament, player: PlayerId, limits: Limits) -> Iterator[Reason]:
    entry, born, day = tournament.entries[player], tournament.players[player].birth_year, tournament.first_day
    name, section = tournament.name(player), entry.section
    if limits.under_age and born and day and not is_under(limits.under_age, born, day.year):
        yield Reason("standings.too_old", name=name, section=section, year=day.year - limits.under_age)
    if limits.ratings and entry.rating and round(entry.rating) not in limits.ratings:
        yield Reason("standings.rating_outside", name=name, section=section, rating=entry.rating)
    if limits.ranks and entry.rank and not limits.ranks[0].level <= entry.rank.level <= limits.ranks[1].level:
        yield Reason("standings.rank_outside", name=name, section=section, rank=entry.rank)
