"""The names and ranks under which the Go formats list an event's players."""

from rankbook.formats.go.people import NO_GIVEN_NAME
from rankbook.formats.single_event import SingleEvent, one_line
from rankbook.model.players import Player, PlayerId
from rankbook.model.ranks import Grade, Rank

WEAKEST = Rank.parse("30k")


def listed_names(event: SingleEvent, without: str = "") -> dict[PlayerId, tuple[str, str]]:
    """Family and given names, neither of them empty."""
    players = event.tournament.players
    parts = {number: _parts(player) for number, player in players.items()}
    names = {
        number: (one_line(family, without) or "?", one_line(given, without) or NO_GIVEN_NAME)
        for number, (family, given) in parts.items()
    }
    guessed = (n for n, player in players.items() if parts[n][1] and not player.family_name and "," not in player.name)
    event.note_players("export.family_first", guessed)
    event.note_players("export.respelt", (n for n in names if names[n] != (parts[n][0], parts[n][1] or NO_GIVEN_NAME)))
    return names


def listed_ranks(event: SingleEvent, *, declared: bool) -> dict[PlayerId, Rank]:
    """A plain rank from 30k up for everybody: the one that they declared, or the one that they were paired at."""
    ranks = {n: (entry.grade if declared else None) or entry.rank for n, entry in event.tournament.entries.items()}
    held = {
        number: rank.plain
        for number, rank in ranks.items()
        if rank and rank.grade is not Grade.BEGINNER and rank.level >= WEAKEST.level
    }
    event.note_players("export.no_rank", (number for number in ranks if number not in held))
    return {number: held.get(number, WEAKEST) for number in ranks}


def _parts(player: Player) -> tuple[str, str]:
    if player.family_name:
        return player.family_name, player.given_name
    family, _, given = player.name.strip().partition("," if "," in player.name else " ")
    return family.strip(), given.strip()


def listed_country(player: Player) -> str:
    """Two letters, or nothing."""
    code = player.country
    return code.upper() if len(code) == 2 and code.isascii() and code.isalpha() else ""
