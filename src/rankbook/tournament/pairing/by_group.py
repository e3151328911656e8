"""The children's rating tournament: within rank groups, by wins and then by closeness of rank."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, sentences
from rankbook.rules.cga.settings import CgaSettings, RankGroup
from rankbook.tournament.pairing.blossom import Matrix
from rankbook.tournament.pairing.history import EarlierRounds
from rankbook.tournament.pairing.weighted import Method, Seating, gaps, numbered
from rankbook.tournament.scores import wins

_WIN = 10**6
"""A gap of one win inside a group. Gaps in wins and ranks count by their squares."""
_GROUP = 1000 * _WIN
_RANK_ACROSS = 2 * _WIN
_ACROSS_AGAIN = 3 * _WIN
_HOST_RANK = 20 * _WIN
"""For each rank by which the opponent of a child who is paired up is not the nearest of their group."""
_TURNS_AS_HOST = 2
_HOST_AGAIN = 90 * _WIN
_SIBLINGS = 100 * _WIN
_RANK = 100
_SCHOOL = 10 * _RANK
_COLOUR = 10
_BYE_PER_WIN = 3 * _GROUP // 5
_BYE_SPOILS_GROUP = 10 * _GROUP
_HALF_WINS_FOR_SITTING_OUT = 3
_BYE_PER_GROUP = 100 * _WIN
_BYE_PER_RANK = 5 * _WIN


class ByGroup(Method):
    acquaintance_cost = _COLOUR // 2
    bands_keep_to_themselves = True

    def __init__(self, history: EarlierRounds, players: Sequence[PlayerId], rules: CgaSettings, rounds: int) -> None:
        self.history, self.rules, self.rounds = history, rules, rounds
        self.wins = wins(history.tournament, history.round - 1)
        self.ranks = {player: entry.rank for player, entry in history.tournament.entries.items() if entry.rank}
        self.groups = {player: rules.group(rank) for player, rank in self.ranks.items()}
        self.players = sorted(players, key=lambda p: (-self.groups[p].weakest.level, -self.wins[p], -self._level(p)))
        self.bands = numbered(self.groups[player] for player in self.players)
        self.sizes = Counter(self.bands)

    def _level(self, player: PlayerId) -> int:
        return self.ranks[player].level

    def _group(self, player: int) -> RankGroup:
        return self.groups[self.players[player]]

    def _games_across(self, player: PlayerId) -> int:
        return sum(self.groups[other] != self.groups[player] for other in self.history.met[player].keys() & self.groups)

    def _above_nearest(self) -> Matrix:
        """How many ranks each player stands above the weakest of their group."""
        level, bands = self.column(self._level), np.array(self.bands)
        above: Matrix = level - np.array([level[bands == band].min() for band in range(len(self.sizes))])[bands]
        return above

    def game_costs(self) -> Matrix:
        """Children take turns to be paired up. They meet the nearest rank above, who is spared a third such game."""
        steps, ranks = gaps(self.bands), gaps(self.column(self._level))
        half_wins = gaps(self.column(lambda player: 2 * self.wins[player]))
        again = self.column(self._games_across)
        across = _GROUP * steps * steps + _RANK_ACROSS * ranks + _ACROSS_AGAIN * (again[:, None] + again)
        as_host = _HOST_RANK * self._above_nearest() + _HOST_AGAIN * (again >= _TURNS_AS_HOST)
        downwards = np.triu(np.broadcast_to(as_host[:, None], steps.shape), 1)
        # A group too small for the rounds has to mix, and should go whichever way the ranks are nearer.
        large = np.bincount(self.bands)[self.bands] >= self.rounds
        across += (downwards + downwards.T) * (large[:, None] & large)
        costs: Matrix = (steps > 0) * across + _WIN * half_wins * half_wins // 4 + _RANK * ranks * ranks
        costs += _SIBLINGS * self.sharing(self.history.household) + _SCHOOL * self.sharing(self.history.club)
        return costs + _COLOUR * self.colour_clashes()

    def bye_costs(self) -> Matrix:
        """In a group that is odd anyway, to a child with few wins. A bye is a win, so it is kept from the champions,
        and from a small group, where it would come round to everybody."""
        half_wins, level = self.column(lambda player: 2 * self.wins[player]), self.column(self._level)
        bands = np.array(self.bands)
        sat_out = self.column(self.history.sat_out)
        standing = half_wins + _HALF_WINS_FOR_SITTING_OUT * sat_out
        fewest = np.array([standing[bands == band].min() for band in range(len(self.sizes))])[bands]
        champion = self.column(lambda player: self.groups[player] == self.rules.champions) > 0
        small = np.bincount(bands)[bands] <= self.rounds
        spoils = (champion | small) & (bands < bands.max())
        costs: Matrix = _BYE_SPOILS_GROUP * spoils + _BYE_PER_WIN * (standing - fewest) // 2
        costs += _BYE_PER_GROUP * (bands.max() - bands) + _BYE_PER_GROUP * sat_out
        costs += _BYE_PER_RANK * (level - level.min())
        return costs

    def _wins(self, player: int) -> Reason:
        return Reason("pairing.wins", count=self.wins[self.players[player]])

    def why_game(self, upper: int, lower: int, seating: Seating) -> Reason:
        if self.bands[upper] != self.bands[lower]:
            return sentences(self._why_across(upper, lower, seating), self._why_host(upper))
        group = self._group(upper).name
        if self.history.round == 1:
            return Reason("pairing.same_group", group=group)
        if self._wins(upper) == self._wins(lower):
            return Reason("pairing.same_group_and_wins", group=group, score=self._wins(upper))
        high, low = self.name(upper), self.name(lower)
        return sentences(
            Reason("pairing.same_group", group=group),
            Reason(
                "pairing.two_scores",
                upper=high,
                upper_score=self._wins(upper),
                lower=low,
                lower_score=self._wins(lower),
            ),
            self._why_uneven(upper, lower, seating),
        )

    def _why_uneven(self, upper: int, lower: int, seating: Seating) -> Reason:
        inside = [(a, b) for a, b in seating.pairs if self.bands[a] == self.bands[b] == self.bands[upper]]
        by_wins = Seating(numbered((self.groups[player], self.wins[player]) for player in self.players), inside)
        if by_wins.only_way(upper, lower):
            return Reason("pairing.wins_odd", score=self._wins(upper))
        return Reason("pairing.no_closer")

    def _why_host(self, host: int) -> Reason:
        if self._above_nearest()[host]:
            return Reason("pairing.host_next", group=self._group(host).name)
        return Reason("pairing.host_nearest", name=self.name(host), group=self._group(host).name)

    def _entered(self, player: int) -> int:
        """The size of the player's group in their section, with those who are away or seated by hand."""
        entries, group = self.history.tournament.entries, self._group(player)
        section = entries[self.players[player]].section
        return sum(own == group and entries[other].section == section for other, own in self.groups.items())

    def _why_across(self, upper: int, lower: int, seating: Seating) -> Reason:
        name = self.name(lower)
        if seating.only_way(upper, lower):
            for player in (lower, upper):
                if (size := self.sizes[self.bands[player]]) == 1:
                    return Reason("pairing.up_alone", name=name, group=self._group(player).name)
                if size % 2 and size == seating.sizes[self.bands[player]]:
                    return Reason("pairing.up_odd", name=name, group=self._group(player).name)
            return Reason("pairing.up_left_over", name=name, group=self._group(lower).name)
        smaller = min(lower, upper, key=self._entered)
        if self._entered(smaller) <= self.rounds:
            return Reason("pairing.up_small", name=name, group=self._group(smaller).name, count=self.rounds)
        return Reason("pairing.up_no_repeat", name=name)

    def why_bye(self, player: int) -> Reason:
        me, name, group = self.players[player], self.name(player), self._group(player)
        waiting = [p for p in self.players if self.groups[p] == group and self.history.due_a_bye(p)]
        if self.history.round == 1 and all(self._level(other) >= self._level(me) for other in waiting):
            return Reason("pairing.bye_group_rank", name=name, group=group.name)
        fewer = {p for p in self.players if self.groups[p] == group and self.wins[p] < self.wins[me]}
        if self.history.round > 1 and not fewer:
            return Reason("pairing.bye_group_fewest", name=name, group=group.name)
        if fewer and fewer.isdisjoint(waiting):
            return Reason("pairing.bye_group_wins", name=name, group=group.name)
        return Reason("pairing.bye_needed", name=name)
