"""Keeping siblings and schoolmates apart, for which the Dutch system has only one tool: forbidding a game outright."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TypeAlias

from rankbook.model.players import NOBODY, PlayerId, name_key
from rankbook.model.reasons import Reason
from rankbook.tournament.dutch.engine import Pairing
from rankbook.tournament.tournament import Tournament

Circle: TypeAlias = frozenset[PlayerId]
Attempt: TypeAlias = Callable[[Sequence[Collection[PlayerId]]], Pairing | None]

_MOST_RETRIES = 8  # each is a whole pairing


def keep_apart(tournament: Tournament, pairing: Pairing, attempt: Attempt) -> tuple[Pairing, list[Reason]]:
    """Parts siblings wherever a pairing exists, then schoolmates wherever that widens no gap in scores overall."""
    if tournament.setup.fide_rated:
        return pairing, []
    present = pairing.scores
    homes = _circles({player: tournament.players[player].household for player in present})
    clubs = _circles({player: tournament.entries[player].club for player in present})
    best, forbidden = _part(homes, pairing, attempt, [], lambda _: True)
    siblings, gaps = _clashes(best, homes), _gaps(best)
    forbidden += [] if siblings else list(set(homes.values()))

    def acceptable(found: Pairing) -> bool:
        return _gaps(found) <= gaps and len(_clashes(found, homes)) <= len(siblings)

    best, _ = _part(clubs, best, attempt, forbidden, acceptable)
    notes = [Reason("dutch.siblings_meet", names=tuple(map(tournament.name, two))) for two in _clashes(best, homes)]
    return best, notes if best is pairing else [Reason("dutch.kept_apart"), *notes]


def _part(
    circles: Mapping[PlayerId, Circle],
    best: Pairing,
    attempt: Attempt,
    forbidden: list[Circle],
    acceptable: Callable[[Pairing], bool],
) -> tuple[Pairing, list[Circle]]:
    """Forbids every circle at once or, failing that, the part of one circle at a time that has a game within it."""
    trial, tried = list(set(circles.values())), set[Circle]()
    for _ in range(_MOST_RETRIES):
        clashes = _clashes(best, circles)
        if not clashes or not trial:
            break
        found = attempt([*forbidden, *trial])
        if found and acceptable(found) and len(_clashes(found, circles)) < len(clashes):
            best, forbidden = found, [*forbidden, *trial]
        tried.update(trial if len(trial) == 1 else ())
        parts = (_level_with(two, circles[two[0]], best) for two in _clashes(best, circles))
        trial = [part for part in parts if part not in tried][:1]
    return best, forbidden


def _level_with(two: tuple[PlayerId, PlayerId], circle: Circle, pairing: Pairing) -> Circle:
    scores = {pairing.scores[player] for player in two}
    return frozenset(player for player in circle if pairing.scores[player] in scores)


def _circles(labels: Mapping[PlayerId, str]) -> dict[PlayerId, Circle]:
    members: dict[str, set[PlayerId]] = defaultdict(set)
    for player, label in labels.items():
        members[name_key(label)].add(player)
    circles = [frozenset(circle) for label, circle in members.items() if label and 1 < len(circle) < len(labels)]
    return {player: circle for circle in circles for player in circle}


def _clashes(pairing: Pairing, circles: Mapping[PlayerId, Circle]) -> list[tuple[PlayerId, PlayerId]]:
    return [(pair.white, pair.black) for pair in pairing.pairs if pair.black in circles.get(pair.white, ())]


def _gaps(pairing: Pairing) -> float:
    """The bye counts as a game against the lowest score."""
    scores = {**pairing.scores, NOBODY: min(pairing.scores.values(), default=0)}
    return round(sum(abs(scores[pair.white] - scores[pair.black]) for pair in pairing.pairs), 6)
