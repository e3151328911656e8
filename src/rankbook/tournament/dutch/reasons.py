"""Why the Dutch system gave each game and the bye. Every sentence is checked against the pairing before it is said."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from rankbook.model.games import Result
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.reasons import Reason, sentences
from rankbook.tournament.dutch.engine import Pair, Pairing
from rankbook.tournament.scores import wins
from rankbook.tournament.tournament import Tournament


class Explainer:
    def __init__(self, tournament: Tournament, round: int, order: Sequence[PlayerId], pairing: Pairing) -> None:
        self._tournament = tournament.before(round)
        self._round = round
        self._pairing = pairing
        self._points = wins(tournament, round - 1)
        self._groups: dict[float, list[PlayerId]] = defaultdict(list)
        for player in order:
            if player in pairing.scores:
                self._groups[pairing.scores[player]].append(player)
        self._leaving = Counter(
            score
            for two in pairing.pairs
            for score in self._groups
            if (pairing.scores[two.white] >= score) != (pairing.scores.get(two.black, -math.inf) >= score)
        )
        """For each score, how many of those on it or above have a lower opponent or the bye."""

    def game(self, pair: Pair) -> Reason:
        scores = self._pairing.scores
        higher, lower = sorted((pair.white, pair.black), key=lambda player: -scores[player])
        why = self._level(higher, lower) if scores[higher] == scores[lower] else self._floated(higher, lower)
        return sentences(why, self._boost(higher), self._boost(lower), self._colours(pair))

    def bye(self, player: PlayerId) -> Reason:
        scores, name = self._pairing.scores, self._tournament.name(player)
        below = [other for other in scores if scores[other] < scores[player]]
        if not below:
            why = Reason("dutch.bye_lowest", name=name)
        elif all(map(self._had_free_point, below)):
            why = Reason("dutch.bye_lowest_without", name=name)
        else:
            why = Reason("dutch.bye_lowest_possible", name=name)
        return sentences(Reason("dutch.bye_odd"), why)

    def _level(self, one: PlayerId, other: PlayerId) -> Reason:
        score = self._pairing.scores[one]
        group = self._groups[score]
        top, bottom = sorted((one, other), key=group.index)
        halves = None
        if len(group) > 3 and group.index(top) < len(group) // 2 <= group.index(bottom):
            halves = Reason("dutch.halves", top=self._tournament.name(top), bottom=self._tournament.name(bottom))
        start = self._round == 1 and not score
        return sentences(Reason("dutch.first_round") if start else Reason("dutch.level", count=score), halves)

    def _floated(self, higher: PlayerId, lower: PlayerId) -> Reason:
        scores, name = self._pairing.scores, self._tournament.name(higher)
        others = set(self._groups[scores[higher]]) - {higher}
        met = {game.opponent(higher) for game in self._tournament.cards[higher].values() if game.was_played}
        if not others:
            cause = Reason("dutch.down_alone", name=name)
        elif others <= met:
            cause = Reason("dutch.down_met_all", name=name)
        elif self._leaving[scores[higher]] == 1:
            cause = Reason("dutch.down_odd", name=name)
        else:
            cause = Reason("dutch.down_by_rules", name=name)
        other = self._tournament.name(lower)
        return sentences(
            Reason("dutch.unequal", name=name, count=scores[higher], other=other, other_score=scores[lower]), cause
        )

    def _boost(self, player: PlayerId) -> Reason | None:
        extra = round(self._pairing.scores[player] - self._points[player], 6)
        return Reason("dutch.accelerated", name=self._tournament.name(player), count=extra) if extra else None

    def _colours(self, pair: Pair) -> Reason:
        due, name = self._pairing.due, self._tournament.name
        if pair.colour_rule == "E.5":
            return Reason("dutch.colours_by_number")
        if due[pair.white] == "w" and due[pair.black] == "b":
            return Reason("dutch.colours_both")
        served, colour = (pair.white, "dutch.white") if due[pair.white] == "w" else (pair.black, "dutch.black")
        key = {
            "E.1": "dutch.colour_due",
            "E.2": "dutch.colour_needed",
            "E.3": "dutch.colour_alternated",
            "E.4": "dutch.colour_higher",
        }[pair.colour_rule]
        return Reason(key, name=name(served), colour=Reason(colour))

    def _had_free_point(self, player: PlayerId) -> bool:
        return any(
            game.result is Result.BYE or (game.black != NOBODY and not game.was_played and game.points(player) == 1)
            for game in self._tournament.cards[player].values()
        )
