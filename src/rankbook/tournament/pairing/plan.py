"""The frame of a round: the rules in force, the sections, and who is expected later."""

from collections.abc import Sequence
from functools import cache

from rankbook.model.events import System
from rankbook.model.players import PlayerId
from rankbook.rulebooks import load_rulebook
from rankbook.rules.cga.settings import CgaSettings
from rankbook.tournament.tournament import Tournament

_USUAL_ROUNDS = 5
"""How many rounds to leave room for, where the organiser has not said."""
_FURTHEST_LOOK = 40


def group_rules(tournament: Tournament, rules: CgaSettings | None) -> CgaSettings | None:
    """The rulebook of an event in rank groups, by default `cga`. None in any other system."""
    return (rules or usual_rules()) if tournament.system is System.GROUPS else None


@cache
def usual_rules() -> CgaSettings:
    return load_rulebook("cga").settings_as(CgaSettings)


def planned_rounds(tournament: Tournament, rules: CgaSettings | None = None) -> int | None:
    groups = group_rules(tournament, rules)
    return tournament.setup.rounds or (groups.games if groups else None)


def by_section(tournament: Tournament, players: Sequence[PlayerId]) -> dict[str, list[PlayerId]]:
    """Strongest section first."""

    def strength(section: tuple[str, list[PlayerId]]) -> tuple[int, float]:
        entries = [tournament.entries[player] for player in section[1]]
        return max((e.rank.level if e.rank else -99, e.rating or 0) for e in entries)

    sections: dict[str, list[PlayerId]] = {}
    for player in players:
        sections.setdefault(tournament.entries[player].section, []).append(player)
    return dict(sorted(sections.items(), key=strength, reverse=True))


def later_fields(tournament: Tournament, round: int, section: str, planned: int | None) -> list[list[PlayerId]]:
    """Who of a section is expected in each round that is still to come."""
    last = min(planned or _USUAL_ROUNDS, round + _FURTHEST_LOOK)
    fields = map(tournament.expected, range(round + 1, last + 1))
    return [[player for player in field if tournament.entries[player].section == section] for field in fields]
