"""Putting one division in order, and saying what decided each place."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from rankbook.model.players import PlayerId, name_key
from rankbook.model.reasons import Reason, sentences, some
from rankbook.tournament.standings.criteria import Criterion
from rankbook.tournament.standings.go import beaten
from rankbook.tournament.standings.table import Values, score_of
from rankbook.tournament.tournament import Tournament

_DIRECT = frozenset({"DC", "SDC", "DE"})
_SCORE_WORDS = {
    "MMS": "standings.has_mcmahon",
    "NBW": "standings.has_wins",
    "PTS": "standings.has_points",
    "MPTS": "teams.has_match_points",
    "GPTS": "teams.has_game_points",
}


class Placing(NamedTuple):
    player: PlayerId
    place: int
    shared: bool
    reason: Reason
    decided_by: str | None


class Placer:
    def __init__(self, tournament: Tournament, criteria: tuple[Criterion, ...], values: Values) -> None:
        self._tournament, self._criteria, self._values = tournament, criteria, values
        self._score = score_of(criteria)
        self._first_tiebreak = criteria.index(self._score) + 1
        self._beaten = beaten(tournament)

    def place(self, players: Iterable[PlayerId]) -> list[Placing]:
        """Best first. Those who are equal on everything share a place, and are listed by name."""
        by_name = sorted(players, key=lambda player: name_key(self._tournament.name(player)))
        ordered = sorted(by_name, key=self._merits, reverse=True)
        placings: list[Placing] = []
        for _, level in groupby(ordered, key=lambda player: self._merits(player)[: self._first_tiebreak]):
            ties = [list(tie) for _, tie in groupby(level, key=self._merits)]
            for index, tie in enumerate(ties):
                above = ties[index - 1][-1] if index else None
                below = ties[index + 1][0] if index + 1 < len(ties) else None
                place = len(placings) + 1
                placings += [self._placing(player, place, tie, above, below) for player in tie]
        return placings

    def _merits(self, player: PlayerId) -> tuple[float, ...]:
        return tuple(criterion.merit(self._values[player][criterion.code]) for criterion in self._criteria)

    def _placing(
        self, player: PlayerId, place: int, tie: Sequence[PlayerId], above: PlayerId | None, below: PlayerId | None
    ) -> Placing:
        name, values = self._tournament.name, self._values[player]
        parts = [Reason(_SCORE_WORDS[self._score.code], name=name(player), count=values[self._score.code] or 0)]
        if self._criteria[0].code == "CAT":
            parts.append(Reason("standings.in_category", category=values["CAT"] or 0))
        deciders = []
        if above is not None:
            deciders.append(self._decider(above, player))
            parts.append(self._compared(player, above, deciders[-1], ahead=False))
        if below is not None:
            deciders.append(self._decider(player, below))
            parts.append(self._compared(player, below, deciders[-1], ahead=True))
        if len(tie) > 1:
            others = some([name(other) for other in tie if other != player], most=3)
            key = "standings.shared" if self._criteria[self._first_tiebreak :] else "standings.shared_on_score"
            parts.append(Reason(key, others=others))
        elif not deciders:
            parts.append(Reason("standings.alone"))
        decider = max(deciders, key=self._criteria.index, default=None)
        return Placing(player, place, len(tie) > 1, sentences(*parts), decider.code if decider else None)

    def _decider(self, better: PlayerId, worse: PlayerId) -> Criterion:
        differences = zip(self._criteria, self._merits(better), self._merits(worse), strict=True)
        (first, _), *later = [(criterion, own > other) for criterion, own, other in differences if own != other]
        # DC orders even those who never met, by the tie-breaks after it. Then those are the true cause.
        if first.code == "DC" and worse not in self._beaten[better] and later and later[0][1]:
            return later[0][0]
        return first

    def _compared(self, player: PlayerId, other: PlayerId, criterion: Criterion, *, ahead: bool) -> Reason:
        own, theirs = (self._values[who][criterion.code] for who in (player, other))
        better, worse = (player, other) if ahead else (other, player)
        if criterion.name in _DIRECT and worse in self._beaten[better]:
            why = Reason("standings.by_their_game", winner=self._tournament.name(better))
        elif (
            criterion.name in _DIRECT
            or criterion.is_an_order
            or criterion.code == "RANK"
            or own is None
            or theirs is None
        ):
            why = Reason("standings.by", meaning=criterion.meaning, code=criterion.code)
        else:
            why = Reason("standings.by_value", meaning=criterion.meaning, code=criterion.code, own=own, other=theirs)
        return Reason("standings.ahead" if ahead else "standings.behind", other=self._tournament.name(other), why=why)
