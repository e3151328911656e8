"""Closes month after month for all players at once, by the formulas of `month`."""

from collections.abc import Mapping, Sequence
from datetime import date

import numpy as np

from rankbook.rules.bulk import ARRAYS, Array, GameArrays, both, numbers, runs
from rankbook.rules.fide.month import (
    LISTS_KEPT,
    Encounter,
    FideStanding,
    earned_rating,
    k_class,
    month_change,
    month_of,
)
from rankbook.rules.fide.settings import FideSettings

_UNRATED = -(2**40)


class Lists:
    """`FideStanding`'s fields as arrays by place, from standings that have had no game yet.

    Encounters are the columns of a matrix, whose rows are the player, their rating, the opponent's, the score and the
    game's row.
    """

    def __init__(
        self,
        settings: FideSettings,
        arrays: GameArrays,
        standings: Mapping[int, FideStanding],
        born: Sequence[int | None],
    ) -> None:
        self.settings, self.arrays, self.standings, self.size = settings, arrays, standings, len(arrays.players)
        figures = np.zeros((6, self.size), np.int64)
        figures[:4, list(standings)] = np.transpose(
            [
                (_UNRATED if own.rating is None else own.rating, own.highest, own.experience, year or 0)
                for own, year in zip(standings.values(), born, strict=True)
            ]
        )
        self.rating, self.highest, self.experience, self.born, self.games, self.last_day = figures
        self.has_started, self.pool = np.zeros(self.size, bool), np.zeros((5, 0), np.int64)
        self.months_closed = np.zeros(self.size, np.intp)
        self.earlier = np.zeros((2, self.size, LISTS_KEPT), np.int64)
        """Each player's months and former ratings, in a ring."""
        self.former: dict[int, Array] = {}
        """The latest lists, each under the last month in which it was in force."""
        games = arrays.games
        self.event = numbers(games, ["event"], lambda game: game.event, np.int64)
        self.month = numbers(games, ["date"], lambda game: month_of(game.date), np.intc)
        self.may_be_uncapped = numbers(games, ["date"], lambda game: settings.gap.may_be_uncapped(game.date), bool)

    def close(self, rows: Array, listed: Array, rated_in: Array) -> None:
        """Rates these games, given for every game the month of its list and the month in which it is rated."""
        rows = rows[np.argsort(rated_in[rows], kind="stable")]
        for part in runs(rated_in[rows]):
            month = int(rated_in[rows[part.start]])
            self.former = {until: old for until, old in self.former.items() if until >= month - LISTS_KEPT}
            self.former[month] = self.rating.copy()
            self._close_month(month, self._encounters(rows[part], listed[rows[part]]))

    def write_back(self) -> dict[int, date]:
        """Brings the standings up to date. Returns the last day of each who has played."""
        last_days = {}
        figures = (self.rating, self.highest, self.experience, self.has_started, self.games, self.months_closed)
        for place, (rating, *plain, closed) in enumerate(zip(*(each.tolist() for each in figures), strict=True)):
            if closed:
                own, ring = self.standings[place], closed % LISTS_KEPT
                own.rating, (own.highest, own.experience, own.has_started, own.games) = _rating(rating), plain
                months, ratings = self.earlier[:, place, :closed].tolist()
                earlier = tuple(zip(months, map(_rating, ratings), strict=True))
                own.earlier = earlier[ring:] + earlier[:ring]
                own.last_played = last_days[place] = date.fromordinal(self.last_day[place])
        days, pool = self.arrays.games.column("date"), self.pool[:, np.argsort(self.pool[0], kind="stable")]
        for part in runs(pool[0]):
            self.standings[pool[0, part.start]].pool = tuple(
                Encounter(_rating(own), opponent, score, int(self.event[row]), days[row])
                for own, opponent, score, row in pool[1:, part].T.tolist()
            )
        return last_days

    def _encounters(self, rows: Array, listed: Array) -> Array:
        white, black, score = self.arrays.white[rows], self.arrays.black[rows], 100 * self.arrays.score[rows]
        lists = np.searchsorted(list(self.former), listed)
        in_force = np.array(list(self.former.values())[lists.min() :])
        of_white, of_black = (in_force[lists - lists.min(), side] for side in (white, black))
        seats = both(white, black), both(of_white, of_black), both(of_black, of_white), both(score, 100 - score)
        return np.array([*seats, rows.repeat(2)], np.int64).compress(seats[2] != _UNRATED, axis=1)

    def _close_month(self, month: int, encounters: Array) -> None:
        counts = self._sums(encounters)
        players = counts.nonzero()[0]
        self.games += counts
        np.maximum.at(self.last_day, encounters[0], self.arrays.day[encounters[4]].astype(np.int64))
        ring = self.months_closed[players] % LISTS_KEPT
        self.earlier[0, players, ring], self.earlier[1, players, ring] = month, self.rating[players]
        self.months_closed[players] += 1
        is_rated = self.rating[encounters[0]] != _UNRATED
        self._rated_month(month, encounters.compress(is_rated, axis=1))
        self._towards_first_rating(month, encounters.compress(~is_rated, axis=1))
        np.maximum(self.highest, self.rating, out=self.highest)

    def _rated_month(self, month: int, encounters: Array) -> None:
        (seated, own, opponent, score, rows), counts = encounters, self._sums(encounters)
        own = np.where((own == _UNRATED) | (own == 0), self.rating[seated], own)
        expected = self.settings.expected(ARRAYS, own, opponent, self.may_be_uncapped[rows])
        players = counts.nonzero()[0]
        games, surplus = counts[players], self._sums(encounters, score - expected)[players]
        kind = k_class(
            ARRAYS, self.settings, self.highest[players], self.experience[players], self.born[players], month
        )
        self.rating[players] += month_change(ARRAYS, self.settings, kind, games, surplus)[2]
        self.experience[players] += games
        fallen = players[self.rating[players] < self.settings.floor]
        self.rating[fallen], self.experience[fallen], self.has_started[fallen] = _UNRATED, 0, False

    def _towards_first_rating(self, month: int, encounters: Array) -> None:
        rules, seated, events = self.settings.first_rating, encounters[0], self.event[encounters[4]]
        players, firsts, whose = np.unique(seated, return_index=True, return_inverse=True)
        in_first_event = events == events[firsts][whose]
        counts_first_event = self.has_started | (self._sums(encounters, encounters[3] * in_first_event) > 0)
        pool = np.hstack((self.pool, encounters.compress(counts_first_event[seated] | ~in_first_event, axis=1)))
        has_played = self._sums(encounters) > 0
        pool = pool.compress(~has_played[pool[0]] | (month - self.month[pool[4]] < rules.months), axis=1)
        self.has_started[players] = True
        counts = self._sums(pool)
        due = players[counts[players] >= rules.games]
        score, opponents = self._sums(pool, pool[3])[due], self._sums(pool, pool[2])[due]
        earned = earned_rating(ARRAYS, self.settings, counts[due], score, opponents)
        due, earned = due[earned >= self.settings.floor], earned[earned >= self.settings.floor]
        self.rating[due], self.experience[due] = np.minimum(earned, rules.most), counts[due]
        self.pool = pool.compress(self.rating[pool[0]] == _UNRATED, axis=1)

    def _sums(self, encounters: Array, figures: Array | None = None) -> Array:
        """For each place, the sum of these figures, or else the number of its encounters."""
        return np.bincount(encounters[0], figures, self.size)


def _rating(figure: int) -> int | None:
    return None if figure == _UNRATED else figure
