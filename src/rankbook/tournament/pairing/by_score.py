"""McMahon and Swiss: equal scores meet, with OpenGotha's criteria in OpenGotha's order."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby

import numpy as np

from rankbook.model.events import Floater, Seeding, Sport
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.reasons import Reason, sentences
from rankbook.tournament.pairing.blossom import Matrix
from rankbook.tournament.pairing.history import EarlierRounds
from rankbook.tournament.pairing.weighted import Method, Seating, gaps, numbered
from rankbook.tournament.systems import system_of
from rankbook.tournament.tournament import Tournament

_BYE = 10**14
_CATEGORY = 10**13
_HALF_POINT = 10**10
_HALF_POINT_SQUARED = 10**8
_SIBLINGS, _CLUB, _COUNTRY = 6 * 10**7, 2 * 10**7, 10**7
_FLOAT = 10**5
_SEEDING = 10**4
_COLOUR = {Sport.GO: (0, 0, 2000, 4000), Sport.CHESS: (0, 3000, 20_000, 10**6)}
_WIDEST_GAP = 200
_BYE_CANDIDATES = 100
_MCMAHON_CLUB_GAP = 3
_OPENING_ROUNDS = 2


def pairing_scores(tournament: Tournament, round: int) -> dict[PlayerId, float]:
    """The scores by which a round is paired."""
    scores = system_of(tournament).score(tournament, round - 1)
    for extra in tournament.setup.acceleration:
        if extra.first_round <= round <= extra.last_round:
            scores |= {player: scores[player] + extra.points for player in extra.players & scores.keys()}
    return scores


class ByScore(Method):
    acquaintance_cost = _SEEDING // 20

    def __init__(self, history: EarlierRounds, players: Sequence[PlayerId]) -> None:
        self.history, self.setup, self.teams = history, history.tournament.setup, history.tournament.team_event
        self.mcmahon = system_of(history.tournament).starts_by_rank
        self.scores = pairing_scores(history.tournament, history.round)
        self.players = sorted(players, key=self._standing, reverse=True)
        self.bands = numbered(self.scores[player] for player in self.players)
        self.seeding = self.setup.late_seeding
        if history.round <= self.setup.last_early_round:
            self.seeding = self.setup.early_seeding

    def _standing(self, player: PlayerId) -> tuple[float, ...]:
        entry, score = self.history.tournament.entries[player], self.scores[player]
        faced = [self.scores[other] for other in self.history.met[player] if other != NOBODY]
        opposition = sum(faced) / len(faced) if faced else score
        return score, opposition, entry.rank.level if entry.rank else -99, entry.rating or 0

    def game_costs(self) -> Matrix:
        win = self.setup.scoring.win or 1
        gap = np.minimum(gaps(self.column(lambda player: round(2 * self.scores[player] / win))), _WIDEST_GAP)
        same_band = gaps(self.bands) == 0
        costs = _gap_cost(gap) + np.where(same_band, self._seeding_costs(), self._float_costs()) + self._kinship_costs()
        costs += np.array(_COLOUR[self.history.tournament.sport])[self.colour_clashes()]
        if self.setup.keep_categories:
            costs += _CATEGORY * gaps(self.column(self._category))
        return costs

    def _category(self, player: PlayerId) -> int:
        rank = self.history.tournament.rank(player)
        return sum(rank is None or rank.level < weakest.level for weakest in self.setup.scoring.categories)

    def _kinship_costs(self) -> Matrix:
        """Worth a gap in score, except for a leader after the opening rounds, who must meet the nearest rival."""
        club_gap = _MCMAHON_CLUB_GAP * self.mcmahon if self.setup.club_gap is None else self.setup.club_gap
        leads = (np.array(self.bands) == 0) & (self.history.round > _OPENING_ROUNDS)
        may_widen = ~(leads[:, None] | leads)
        costs = np.zeros(may_widen.shape, dtype=np.int64)
        for label, points, weight in (
            (self.history.country, self.setup.country_gap, _COUNTRY),
            (self.history.club, club_gap, _CLUB),
            (self.history.household, max(club_gap, self.setup.country_gap) + 2, _SIBLINGS),
        ):
            worth = _gap_cost(np.array(min(2 * points, _WIDEST_GAP)))
            costs = np.maximum(costs, self.sharing(label) * (weight + may_widen * worth))
        return costs

    def _places(self) -> tuple[Matrix, Matrix]:
        """Each player's place in their score group, from 0, and the size of that group."""
        bands = np.array(self.bands)
        return np.arange(len(bands)) - np.searchsorted(bands, bands), np.bincount(bands)[bands]

    def _seeding_costs(self) -> Matrix:
        place, size = self._places()
        if self.seeding is Seeding.RANDOM:
            for _, band in groupby(range(len(place)), key=self.bands.__getitem__):
                lower = [player for player in band if 2 * place[player] >= size[player]]
                place[sorted(lower, key=lambda player: self.history.lot(self.players[player]))] = place[lower]
        fold = self.seeding is Seeding.FOLD
        off = abs(place[:, None] + place + 1 - size) if fold else abs(2 * gaps(place) - size)
        costs: Matrix = _SEEDING * off * off // (size * size) + off
        return costs

    def _float_costs(self) -> Matrix:
        """Nobody is drawn the same way twice, an earlier draw is repaid, and the set part of the group goes first."""
        ups, downs = self._floats()
        up, down = self.column(ups.__getitem__), self.column(downs.__getitem__)
        place, size = self._places()
        away = {Floater.TOP: place, Floater.MIDDLE: abs(2 * place + 1 - size), Floater.BOTTOM: size - 1 - place}
        going_down = _FLOAT * (4 * down + 2 * (up <= down)) + _FLOAT * away[self.setup.draw_down] // size
        going_up = _FLOAT * (4 * up + 2 * (down <= up)) + _FLOAT * away[self.setup.draw_up] // size
        downwards = np.triu(going_down[:, None] + going_up, 1)
        costs: Matrix = downwards + downwards.T
        return costs

    def _floats(self) -> tuple[Mapping[PlayerId, int], Mapping[PlayerId, int]]:
        ups, downs = Counter[PlayerId](), Counter[PlayerId]()
        for number, games in self.history.tournament.rounds.items():
            scores = pairing_scores(self.history.tournament, number)
            for game in games:
                if game.black != NOBODY and scores[game.white] != scores[game.black]:
                    lower, upper = sorted(game.players, key=scores.__getitem__)
                    ups[lower] += 1
                    downs[upper] += 1
        return ups, downs

    def bye_costs(self) -> Matrix:
        """The lowest placed on the lowest score. Having sat out counts as a little over a win."""
        count, spared = len(self.players), 1.25 * self.setup.scoring.win
        keys = [(self.scores[p] + spared * self.history.sat_out(p), -i) for i, p in enumerate(self.players)]
        turn = np.argsort(sorted(range(count), key=keys.__getitem__))
        costs: Matrix = _BYE * np.minimum(turn, _BYE_CANDIDATES) + turn * _HALF_POINT
        return costs

    def _score(self, player: int) -> Reason:
        score = self.scores[self.players[player]]
        if self.mcmahon:
            return Reason("pairing.mcmahon_score", score=score)
        if self.teams:
            return Reason("teams.game_points" if self.teams.rules.by_game_points else "teams.match_points", count=score)
        if self.history.tournament.sport is Sport.GO:
            return Reason("pairing.wins", count=score)
        return Reason("pairing.points", count=score)

    def why_game(self, upper: int, lower: int, seating: Seating) -> Reason:
        return sentences(self._why_game(upper, lower, seating), self._boost(upper), self._boost(lower))

    def _boost(self, player: int) -> Reason | None:
        boosts = (self.teams.rules if self.teams else self.setup).acceleration
        own = (it for it in boosts if self.players[player] in it.players)
        extra = sum(it.points for it in own if it.first_round <= self.history.round <= it.last_round)
        return Reason("dutch.accelerated", name=self.name(player), count=extra) if extra else None

    def _why_game(self, upper: int, lower: int, seating: Seating) -> Reason:
        if self.bands[upper] == self.bands[lower]:
            if self.history.round == 1 and not self.mcmahon and upper < len(self.players) // 2 <= lower:
                return Reason("pairing.first_round")
            return Reason("pairing.same_score", score=self._score(upper))
        high, low, score = self.name(upper), self.name(lower), self._score(upper)
        facts = Reason("pairing.two_scores", upper=high, upper_score=score, lower=low, lower_score=self._score(lower))
        if not seating.only_way(upper, lower):
            return sentences(facts, Reason("pairing.no_closer"))
        if seating.sizes[self.bands[upper]] == 1:
            return sentences(facts, Reason("pairing.alone_on_score", score=score, lower=low))
        return sentences(facts, Reason("pairing.odd_scores", score=score, lower=low))

    def why_bye(self, player: int) -> Reason:
        lower = [other for other, band in zip(self.players, self.bands, strict=True) if band > self.bands[player]]
        name, score = self.name(player), self._score(player)
        if self.history.round == 1 and player == len(self.players) - 1:
            return Reason("pairing.bye_last", name=name)
        if not lower:
            return Reason("pairing.bye_lowest", name=name)
        if not any(map(self.history.due_a_bye, lower)):
            return Reason("pairing.bye_next_lowest", name=name, score=score)
        return Reason("pairing.bye_needed", name=name)


def _gap_cost(half_points: Matrix) -> Matrix:
    """Nearly in proportion, but two gaps of 1 beat one of 2."""
    return half_points * _HALF_POINT + half_points * half_points * _HALF_POINT_SQUARED
