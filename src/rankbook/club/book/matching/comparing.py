"""How one line and one player agree and conflict."""

from dataclasses import dataclass, replace
from enum import IntEnum, StrEnum

from rankbook.club.book.matching.directory import FEDERATION_NUMBERS, NUMBERS, Known, number_of, spellings
from rankbook.club.book.names import search_words
from rankbook.formats.near_names import near_pairs
from rankbook.formats.roster import words_key
from rankbook.model.players import Player, PlayerId

FAR_RANKS = 7
FAR_POINTS = 400
"""This far from everything that a player has started, held or entered at, a line may be somebody else's."""
_NO_SCHOOL = {"", "xxx", "xxxx", "none", "nocb", "noclub"}
"""What pairing programs write for a player without a club."""
_ANY_SCHOOL = {"the", "school", "ecole", "club"}


class Conflict(StrEnum):
    SCHOOL = "school"
    BORN = "born"
    NUMBER = "number"
    """A federation's."""
    STRENGTH = "strength"
    NAME = "name"
    """Only a number agrees."""


class Spelling(IntEnum):
    """How well two names agree, the best last."""

    OTHER = 0
    KIN = 1
    """They share a word, as brothers and sisters do."""
    NEAR = 2
    REORDERED = 3
    ALIAS = 4
    SAME = 5


@dataclass(frozen=True)
class Candidate:
    """A player whom a line may mean."""

    known: Known
    spelling: Spelling
    numbered: bool = False
    """The school's or a federation's number agrees."""
    agreements: int = 0
    """Among birth year, school, class and e-mail address."""
    conflicts: frozenset[Conflict] = frozenset()
    remembered: bool = False

    @property
    def id(self) -> PlayerId:
        return self.known.id

    @property
    def is_implausible(self) -> bool:
        """A child changes school or grows stronger, and a birth year is mistyped, but hardly both at once."""
        return Conflict.BORN in self.conflicts and bool(self.conflicts & {Conflict.SCHOOL, Conflict.STRENGTH})


def compare(line: Player, known: Known, sport: str) -> Candidate | None:
    """None for one whom the school gives another number."""
    records = (known.player, *known.former)
    spelling = max(_spelling(line, record) for record in records)
    agreed = {kind: _agree(line, records, kind) for kind in NUMBERS}
    if agreed["id"] is False:
        return None
    numbered = any(agreed.values())
    conflicts = set(conflicts_between(line, known.player))
    if agreed["id"] or not any(agreed[kind] is False for kind in FEDERATION_NUMBERS):
        conflicts.discard(Conflict.NUMBER)
    conflicts.discard(Conflict.STRENGTH)
    if _is_far_off(line, known, sport):
        conflicts.add(Conflict.STRENGTH)
    if numbered:  # but numbers alone prove little: one file's id column can be another's row numbers
        conflicts = conflicts & {Conflict.NUMBER} if spelling >= Spelling.NEAR else conflicts | {Conflict.NAME}
    player = known.player
    agreements = (
        bool(line.born and line.born[:4] == player.born[:4]),
        len(line.born) > 4 and line.born == player.born,
        same_school(line.club, player.club) is True,
        bool(line.club and line.club == player.club),
        bool(line.school_class and search_words(line.school_class) == search_words(player.school_class)),
        bool(line.email and line.email.casefold() == player.email.casefold()),
        line.id.startswith("#") and line.id in (player.id, f"#{known.id}"),
    )
    return Candidate(known, spelling, numbered, sum(agreements), frozenset(conflicts))


def as_answered(candidate: Candidate, *, same_strength: bool) -> Candidate:
    """A teacher has vouched for this spelling, school and year, but not for every rank that may come with them."""
    left = frozenset() if same_strength else candidate.conflicts & {Conflict.STRENGTH}
    agreements = candidate.agreements + bool(candidate.conflicts - left)
    return replace(candidate, spelling=Spelling.SAME, agreements=agreements, conflicts=left, remembered=True)


def conflicts_between(one: Player, other: Player) -> frozenset[Conflict]:
    ranks = one.rank and other.rank and abs(one.rank.level - other.rank.level) >= FAR_RANKS
    ratings = one.rating and other.rating and abs(one.rating - other.rating) >= FAR_POINTS
    found = {
        Conflict.SCHOOL: same_school(one.club, other.club) is False,
        Conflict.BORN: one.born and other.born and one.born[:4] != other.born[:4],
        Conflict.NUMBER: any(_agree(one, (other,), kind) is False for kind in FEDERATION_NUMBERS),
        Conflict.STRENGTH: ranks or ratings,
    }
    return frozenset(conflict for conflict, holds in found.items() if holds)


def same_school(one: str, other: str) -> bool | None:
    """None if either is not given. “Maple”, “The Maple School” and a file's four letters “Mapl” are one school."""
    ours, theirs = ([word for word in search_words(name) if word not in _ANY_SCHOOL] for name in (one, other))
    short, long = sorted(("".join(ours), "".join(theirs)), key=len)
    if short in _NO_SCHOOL or long in _NO_SCHOOL:
        return None
    if [word for word in ours if word.isdigit()] != [word for word in theirs if word.isdigit()]:
        return False
    return long.startswith(short) or sorted(ours) == sorted(theirs)


def _agree(line: Player, records: tuple[Player, ...], kind: str) -> bool | None:
    """None if either side has no such number."""
    if not (number := number_of(line, kind)):
        return None
    theirs = {number_of(record, kind) for record in records} - {""}
    return number in theirs if theirs else None


def _spelling(line: Player, player: Player) -> Spelling:
    ours, theirs = spellings(line), spellings(player)
    if not (ours and theirs):
        return Spelling.OTHER
    if ours[0] == theirs[0]:
        return Spelling.SAME
    if ours[0] in theirs or theirs[0] in ours:
        return Spelling.ALIAS
    if words_key(ours[0]) in map(words_key, theirs):
        return Spelling.REORDERED
    shorter, longer = sorted((set(search_words(line.name)), set(search_words(player.name))), key=len)
    if (len(shorter) > 1 and shorter <= longer) or any(near_pairs((ours[0], theirs[0]))):  # a middle name, or a slip
        return Spelling.NEAR
    return Spelling.KIN if shorter & longer else Spelling.OTHER


def _is_far_off(line: Player, known: Known, sport: str) -> bool:
    """In Go the ranks are compared, since a Go file's ratings are on any of several scales."""
    if (rank := line.rank or line.certificate) and sport != "chess":
        levels = [each.level for each in known.ranks]
        return bool(levels) and not min(levels) - FAR_RANKS < rank.level < max(levels) + FAR_RANKS
    if line.rating and known.ratings and sport != "go":
        return not min(known.ratings) - FAR_POINTS < line.rating < max(known.ratings) + FAR_POINTS
    return False
