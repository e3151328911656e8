"""Who plays, and where each starts."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import TypeAlias

from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, Refusal

PlayerId: TypeAlias = int
NOBODY: PlayerId = -1
"""Stands for Black in a bye or an absence."""


@dataclass(frozen=True, slots=True)
class Player:
    """One row of the players sheet. Empty text and None mean "not given"."""

    name: str
    id: str = ""
    """The school's own number, which tells namesakes apart."""
    family_name: str = ""
    given_name: str = ""
    print_name: str = ""
    native_name: str = ""
    aliases: tuple[str, ...] = ()
    """Other names under which this player appears in results."""
    club: str = ""
    school_class: str = ""
    household: str = ""
    section: str = ""
    """In the event for which the sheet is the list of entrants."""
    country: str = ""
    sex: str = ""
    born: str = ""
    """`2014` or `2014-05-31`."""
    email: str = ""

    egf_pin: str = ""
    aga_id: str = ""
    ffg_licence: str = ""
    fide_id: str = ""
    fide_title: str = ""

    rank: Rank | None = None
    rating: float | None = None
    level: str = ""
    certificate: Rank | None = None
    cga_rating: float | None = None
    cga_games: int | None = None

    as_of: date | None = None
    """The player stood as described on this day: their games up to it are history that moves nothing."""
    games: int | None = None
    last_played: date | None = None
    peak: float | None = None
    titles: tuple[str, ...] = ()
    deviation: float | None = None
    volatility: float | None = None

    confidence: float | None = None
    """Per cent."""
    subscriber: bool = False
    anchor: bool = False

    @property
    def birth_year(self) -> int | None:
        return int(self.born[:4]) if self.born else None

    def printed_name(self, *, given_first: bool = True) -> str:
        """The name for a certificate."""
        if self.print_name:
            return self.print_name
        if not (self.given_name and self.family_name):
            return self.name
        usual = f"{self.given_name} {self.family_name}"
        if given_first:
            return usual
        return f"{self.family_name} {self.given_name}" if name_key(self.name) == name_key(usual) else self.name


def name_key(name: str) -> str:
    """Equal for names that differ only in case, spacing or Unicode normalisation, which are one player."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("’", "'").replace(",", ", ").split())


# Finding the player whom somebody means.


def player_meant(players: Mapping[PlayerId, Player], typed: str) -> PlayerId:
    """By name, else by id, alias or the name's words in another order. Refuses with the nearest names."""
    key, words = name_key(typed), _words(typed)
    found = (
        [number for number, player in players.items() if name_key(player.name) == key]
        or [number for number, player in players.items() if player.id and player.id == typed.strip()]
        or [number for number, player in players.items() if words in map(_words, (player.name, *player.aliases))]
    )
    if len(found) == 1:
        return found[0]
    if found:
        choices = tuple(players[number].id or players[number].name for number in found)
        raise Refusal(Reason("common.namesakes", name=typed, choices=choices))
    from difflib import get_close_matches

    names = {name_key(player.name): player.name for player in players.values()}
    near = [known for known in names if key and key in known][:5] or get_close_matches(key, names)
    if near:
        raise Refusal(Reason("common.no_player_but", name=typed, near=tuple(names[known] for known in near)))
    raise Refusal(Reason("common.no_player", name=typed))


def _words(name: str) -> list[str]:
    return sorted(name_key(name).replace(",", " ").split())
