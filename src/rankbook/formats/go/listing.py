"""The names and ranks under which the Go formats list an event's players."""

import re
from collections.abc import Callable, Iterator, Mapping

from rankbook.formats.go.egd import MOST_STONES
from rankbook.formats.go.people import NO_GIVEN_NAME, named
from rankbook.formats.single_event import SingleEvent, ascii_line, one_line
from rankbook.formats.spellings import spelling_comments
from rankbook.model.events import Event
from rankbook.model.games import Game
from rankbook.model.players import Player, PlayerId
from rankbook.model.ranks import Grade, Rank

_CLUB_WIDTH = 4
Line = Callable[[str, str], str]
WEAKEST = Rank.parse("30k")


def listed_names(event: SingleEvent, without: str = "", line: Line = one_line) -> dict[PlayerId, tuple[str, str]]:
    """Family and given names, neither of them empty."""
    players = event.tournament.players
    parts = {number: _parts(player) for number, player in players.items()}
    names = {
        number: (line(family, without) or "?", line(given, without) or NO_GIVEN_NAME)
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
    event.note_players("export.no_rank", (number for number, rank in ranks.items() if rank and number not in held))
    return {number: held.get(number, WEAKEST) for number in ranks}


def listed_spellings(event: SingleEvent, written: Mapping[PlayerId, tuple[str, str]]) -> Iterator[str]:
    """The comment lines that keep the names which had to be respelt."""
    own = {n: [one_line(part, ",") for part in _parts(event.tournament.players[n])] for n in written}
    pairs = ((named(*written[n]).name, ", ".join(own[n])) for n in written)
    return (f"; {comment}" for comment in spelling_comments(pairs))


def listed_handicap(game: Game, event: Event) -> int:
    """To OpenGotha and the European federations, Black's first move without komi is a handicap of one."""
    no_komi = game.komi is not None and game.komi < 1 <= (event.komi or 0)
    return min(game.handicap or int(no_komi), MOST_STONES)


def _parts(player: Player) -> tuple[str, str]:
    if player.family_name:
        return player.family_name, player.given_name
    family, _, given = player.name.strip().partition("," if "," in player.name else " ")
    return family.strip(), given.strip()


def listed_country(player: Player) -> str:
    """Two letters, or nothing."""
    code = player.country
    return code.upper() if len(code) == 2 and code.isascii() and code.isalpha() else ""


def listed_club(club: str) -> str:
    """One word of at most four characters, which cannot be taken for a score."""
    word = re.sub(r"[^\w.'&]", "_", ascii_line(club, most=_CLUB_WIDTH))
    return word.ljust(_CLUB_WIDTH, "_") if word[:1].isdecimal() else word or "xxxx"
