"""The one function that says who a written person is: the same as a player of the book, new, or to be asked about."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, IntEnum, StrEnum, auto
from typing import TypeAlias

from rankbook.club.book.fingerprints import erased_matches
from rankbook.club.book.matching.directory import (
    FEDERATION_NUMBERS,
    NUMBERS,
    Directory,
    Known,
    digest,
    number_of,
    spellings,
)
from rankbook.club.book.names import search_words, spelling_key
from rankbook.formats.roster import words_key
from rankbook.formats.summary import near_pairs
from rankbook.model.players import NOBODY, Player, PlayerId
from rankbook.model.reasons import Reason, Refusal

# How one line and one player agree and conflict.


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


# The one function that says who a written person is: the same as a player of the book, new, or to be asked about.


Answers: TypeAlias = Mapping[int, PlayerId | None]
"""By line: a player of the book, None for "somebody new", or `LEAVE_OUT`."""
LEAVE_OUT: PlayerId = NOBODY
_Fit: TypeAlias = Callable[[Player, Candidate], tuple[int, ...]]
_FEW_KNOWN = 0.25
_MOST_COMPARED = 50
"""Of a list's own earlier namesakes."""


class MatchVerdict(StrEnum):
    SAME = "same"
    NEW = "new"
    ASK = "ask"
    LEFT_OUT = "left_out"
    """Only ever a teacher's answer."""


class Ground(StrEnum):
    """What a verdict rests on."""

    NAME = "name"
    NUMBER = "number"
    REORDERED = "reordered"
    """The same words in another order."""
    REMEMBERED = "remembered"
    CHOSEN = "chosen"
    UNKNOWN = "unknown"
    NEAR = "near"
    """New, though the candidates have nearly this name."""
    CONFLICT = "conflict"
    """To be asked about; or the same all the same, where nobody can be asked."""
    SEVERAL = "several"
    TWICE = "twice"
    """An earlier line may be the same person."""
    AMONG_STRANGERS = "among_strangers"
    """Only the name agrees, in a file of results whose other players are nearly all unknown."""
    ERASED = "erased"
    """Where the verdict is `SAME`, the player is an erased one, and stays so."""


class Asking(Enum):
    """What becomes of a doubt."""

    TEACHER = auto()
    NOBODY = auto()
    """A command or the API: the likeliest player is taken, unless several fit or one person is implausible."""
    SAME_CHILD = auto()
    """Likewise, and the caller has said that details which differ are changes."""


@dataclass(frozen=True)
class PlayerMatch:
    written: Player
    verdict: MatchVerdict
    ground: Ground
    player: PlayerId | None = None
    """In the book, where the verdict is `SAME`."""
    candidates: tuple[Candidate, ...] = ()
    """Whom the line may mean, the likeliest first."""
    erased: PlayerId | None = None
    """An erased player who had this name."""

    @property
    def candidate(self) -> Candidate | None:
        """How the line compares with `player`."""
        return next((candidate for candidate in self.candidates if candidate.id == self.player), None)


def match_player(written: Player, *, sport: str = "", asking: Asking = Asking.TEACHER) -> PlayerMatch:
    return match_players({0: written}, sport=sport, asking=asking)[0]


def match_players(
    lines: Mapping[int, Player],
    answers: Answers | None = None,
    *,
    sport: str = "",
    asking: Asking = Asking.TEACHER,
    context: str = "",
    only_a_list: bool = False,
) -> dict[int, PlayerMatch]:
    """Writes nothing. Two lines are two people, so no player is found for two namesakes.

    `context` names the file or sender: what a teacher answered about it settles even a bare name with several bearers.
    With `only_a_list` no game depends on a line, so one that may repeat another is asked about.
    """
    answers = answers or {}
    book = Directory(list(lines.values()), sport, filter(None, answers.values()))
    erased = {number: ids[-1] for number, ids in erased_matches(lines).items()}
    matches: dict[int, PlayerMatch] = {}
    namesakes: dict[str, list[int]] = defaultdict(list)
    for number, line in lines.items():
        candidates = _candidates(line, book, sport, asking)
        matches[number] = match = PlayerMatch(
            line, MatchVerdict.ASK, Ground.SEVERAL, None, candidates, erased.get(number)
        )
        if number in answers:
            matches[number] = _as_chosen(match, answers[number], book, sport)
        namesakes[words_key(spelling_key(line.name))].append(number)
    asked_about = digest(context)
    for group in namesakes.values():
        if context:
            _recall(matches, group, book, asked_about)
        _share_out(matches, group, asking)
        for place, number in enumerate(group):
            if matches[number].verdict is MatchVerdict.ASK:
                matches[number] = _left_over(matches[number], book, sport, asking)
            if only_a_list and asking is Asking.TEACHER and _repeats(matches, number, group[:place][:_MOST_COMPARED]):
                matches[number] = replace(matches[number], verdict=MatchVerdict.ASK, ground=Ground.TWICE)
    return matches | (_among_strangers(matches) if asking is Asking.TEACHER and not only_a_list else {})


def strength_of(line: Player) -> str:
    return str(line.rank or line.certificate or line.rating or "")


def _candidates(line: Player, book: Directory, sport: str, asking: Asking) -> tuple[Candidate, ...]:
    found = {known.id: it for known in book.alike(line) if (it := compare(line, known, sport))}
    found = {id: it for id, it in found.items() if _is_worth_a_thought(line, it, asking)}
    for answer in book.answers(line):
        if known := book.find(answer.player_id):
            candidate = found.get(known.id) or compare(line, known, sport) or Candidate(known, Spelling.OTHER)
            found[known.id] = as_answered(candidate, same_strength=answer.strength == strength_of(line))
    return tuple(sorted(found.values(), key=lambda it: _fit(line, it), reverse=True))


def _is_worth_a_thought(line: Player, candidate: Candidate, asking: Asking) -> bool:
    if asking is not Asking.TEACHER and Conflict.NUMBER in candidate.conflicts:
        return False
    if candidate.spelling >= Spelling.REORDERED or (candidate.numbered and candidate.spelling >= Spelling.KIN):
        return True
    numbers = ((number_of(line, kind), number_of(candidate.known.player, kind)) for kind in FEDERATION_NUMBERS)
    return asking is Asking.TEACHER and any(ours and ours == theirs for ours, theirs in numbers)


def _fit(line: Player, candidate: Candidate) -> tuple[int, ...]:
    return not candidate.conflicts, candidate.numbered, candidate.spelling, candidate.agreements


def _likelihood(line: Player, candidate: Candidate) -> tuple[int, ...]:
    """Where nobody can be asked, a number outweighs a name, and an equal rank or rating breaks a tie."""
    known = candidate.known
    as_strong = line.rank in known.ranks if line.rank else line.rating in known.ratings
    return not candidate.is_implausible, candidate.numbered, *_fit(line, candidate), as_strong


def _as_chosen(match: PlayerMatch, answer: PlayerId | None, book: Directory, sport: str) -> PlayerMatch:
    if answer is None or answer == LEAVE_OUT:
        return replace(
            match, verdict=MatchVerdict.NEW if answer is None else MatchVerdict.LEFT_OUT, ground=Ground.CHOSEN
        )
    if answer in book.erased:
        return replace(match, verdict=MatchVerdict.SAME, ground=Ground.ERASED, player=answer)
    if not (known := book.find(answer)):
        raise Refusal(Reason("book.not_found"))
    chosen = compare(match.written, known, sport) or Candidate(known, Spelling.OTHER)
    others = (candidate for candidate in match.candidates if candidate.id != known.id)
    return replace(
        match, verdict=MatchVerdict.SAME, ground=Ground.CHOSEN, player=known.id, candidates=(chosen, *others)
    )


def _recall(matches: dict[int, PlayerMatch], group: Sequence[int], book: Directory, context: int) -> None:
    for number in group:
        match = matches[number]
        given = [answer for answer in book.answers(match.written) if answer.context == context]
        if len(group) > 1:
            given = [answer for answer in given if answer.strength == strength_of(match.written)]
        found = {known.id for answer in given if (known := book.find(answer.player_id))}
        if match.verdict is MatchVerdict.ASK and len(found) == 1 and found.isdisjoint(matches[n].player for n in group):
            matches[number] = replace(match, verdict=MatchVerdict.SAME, ground=Ground.REMEMBERED, player=found.pop())


def _share_out(matches: dict[int, PlayerMatch], group: Sequence[int], asking: Asking) -> None:
    """Among lines of one name, a line gets a player when each fits the other better than any rival does."""
    fit: _Fit = _fit if asking is Asking.TEACHER else _likelihood
    while True:
        taken = {matches[number].player for number in group}
        waiting = {number: matches[number] for number in group if matches[number].verdict is MatchVerdict.ASK}
        by_line: dict[int, dict[int, tuple[int, ...]]] = defaultdict(dict)
        by_player: dict[int, dict[int, tuple[int, ...]]] = defaultdict(dict)
        for number, match in waiting.items():
            free = tuple(candidate for candidate in match.candidates if candidate.id not in taken)
            matches[number] = replace(match, candidates=free)
            for candidate in free:
                by_line[number][candidate.id] = by_player[candidate.id][number] = fit(match.written, candidate)
        wanted = {player: _best(rivals) for player, rivals in by_player.items()}
        pairs = [(n, player) for n, fits in by_line.items() if (player := _best(fits)) and wanted[player] == n]
        if not pairs and asking is not Asking.TEACHER and 1 < len(by_line) == len(by_player):
            in_order = zip(by_line, sorted(by_player), strict=True)  # the same list of namesakes again
            pairs = [(number, player) for number, player in in_order if player in by_line[number]]
        settled = {number: same for number, player in pairs if (same := _as_same(matches[number], player, asking))}
        if not settled:
            return
        matches.update(settled)


def _best(fits: Mapping[int, tuple[int, ...]]) -> int | None:
    most = max(fits.values())
    first, *rivals = (key for key, fit in fits.items() if fit == most)
    return None if rivals else first


def _as_same(match: PlayerMatch, player: PlayerId, asking: Asking) -> PlayerMatch | None:
    """None where it is too doubtful."""
    same = replace(match, verdict=MatchVerdict.SAME, player=player)
    candidate = next(candidate for candidate in match.candidates if candidate.id == player)
    if candidate.conflicts:
        doubtful = asking is Asking.TEACHER or (asking is Asking.NOBODY and candidate.is_implausible)
        return None if doubtful or match.erased else replace(same, ground=Ground.CONFLICT)
    if candidate.remembered:
        return replace(same, ground=Ground.REMEMBERED)
    if candidate.numbered:
        return replace(same, ground=Ground.NUMBER)
    if match.erased and asking is Asking.TEACHER:
        return None
    return replace(same, ground=Ground.REORDERED if candidate.spelling is Spelling.REORDERED else Ground.NAME)


def _left_over(match: PlayerMatch, book: Directory, sport: str, asking: Asking) -> PlayerMatch:
    fitting = [candidate for candidate in match.candidates if not candidate.conflicts]
    if match.erased and asking is Asking.TEACHER:
        return replace(match, ground=Ground.ERASED)
    if match.erased and not fitting:
        return replace(match, verdict=MatchVerdict.SAME, ground=Ground.ERASED, player=match.erased)
    if match.candidates:
        return replace(match, ground=Ground.SEVERAL if fitting else Ground.CONFLICT)
    compared = (compare(match.written, known, sport) for known in book.near(match.written))
    near = tuple(it for it in compared if it and it.spelling is Spelling.NEAR and Conflict.NUMBER not in it.conflicts)
    return replace(match, verdict=MatchVerdict.NEW, ground=Ground.NEAR if near else Ground.UNKNOWN, candidates=near)


def _among_strangers(matches: Mapping[int, PlayerMatch]) -> dict[int, PlayerMatch]:
    """Another school's tournament file seldom gives the school or birth year that would have conflicted."""
    if sum(bool(match.player or match.candidates) for match in matches.values()) > _FEW_KNOWN * len(matches):
        return {}
    return {
        number: replace(match, verdict=MatchVerdict.ASK, ground=Ground.AMONG_STRANGERS, player=None)
        for number, match in matches.items()
        if match.ground in (Ground.NAME, Ground.REORDERED) and match.candidate and not match.candidate.agreements
    }


def _repeats(matches: Mapping[int, PlayerMatch], number: int, earlier: Sequence[int]) -> bool:
    """Whether nothing tells a new line from an earlier one, as when a family signs up again with another rank."""
    match = matches[number]
    if match.verdict is not MatchVerdict.NEW or match.ground is Ground.CHOSEN:
        return False
    others = (matches[other].written for other in earlier if matches[other].verdict is not MatchVerdict.LEFT_OUT)
    return any(other.id == match.written.id and not conflicts_between(match.written, other) for other in others)
