"""A lesson: whoever has finished is paired again at once, with somebody as strong whom they have not met lately.

There are no fixed rounds. Each call pairs those who are free, and its games take the next round's number.
"""

from collections import Counter
from collections.abc import Iterable
from statistics import median

from rankbook.model.events import Competitor, HandicapRule, Pairing, Sport
from rankbook.model.games import Game
from rankbook.model.players import NOBODY
from rankbook.model.reasons import Reason, sentences, some
from rankbook.rules.cga.settings import CgaSettings
from rankbook.tournament.draw import Draw, set_by_hand
from rankbook.tournament.systems import Field, PairingSystem, Setting
from rankbook.tournament.tournament import Tournament

WEEKS_REMEMBERED = 4
_RATING_FOR_A_RANK = 100
# Costs, against 100 times the square of a gap in ranks.
_MET_TODAY = 10_000
_JUST_MET = 100_000
_MET_LATELY = 400
"""For each week that the game is still remembered: last week's weighs as much as a gap of four ranks."""
_SAME_COLOUR_DUE = 50
_WAITING = 1_000_000
"""For each game fewer than the busiest child has had."""
_NO_GAME = 100 * _WAITING
"""Two who have just met would both wait, which is worse than any one child waiting."""
_WIDEST_GAP = 40


class Lesson(PairingSystem):
    settings = frozenset({Setting.HANDICAP, Setting.APART})
    seats_everybody = waits_for_results = False
    scales_handicap = True
    usual_handicap = HandicapRule(ceiling=9)

    def acquaintance(self, games: Iterable[Game]) -> Counter[frozenset[Competitor]]:
        """A game counts for less with each week between it and the latest of them."""
        listed, weights = list(games), Counter[frozenset[Competitor]]()
        latest = max((game.date for game in listed), default=None)
        for game in listed if latest else ():
            weights[frozenset(game.players)] += max(WEEKS_REMEMBERED - ((latest or game.date) - game.date).days // 7, 0)
        return +weights

    def pair(self, field: Field) -> Draw:
        """Two who have just played each other wait for somebody else to finish, if anybody is still playing."""
        history, name = field.history, field.tournament.name
        unfinished = history.tournament.missing_results()
        busy = {player for game in unfinished for player in game.players}
        free = [player for player in field.free if player not in busy]
        others_will_finish = any(field.tournament.entries[player].section == field.section for player in busy)
        pairings = []
        for one, other in _Matcher(field, free, others_will_finish).pairs():
            apart = any(group.issuperset((one, other)) for group in history.apart)
            if other != NOBODY and not apart and not (others_will_finish and _just_met(field, one, other)):
                pairings.append(Pairing(*history.in_colour_order(one, other), _why(field, one, other)))
        seated = {player for pairing in pairings for player in pairing.players}
        waiting = [name(player) for player in free if player not in seated]
        notes = [Reason("lesson.waiting", names=some(waiting))] if waiting else []
        if not free and not field.fixed:
            notes.append(Reason("lesson.all_playing"))
        return Draw.of(field.round, pairings + set_by_hand(field.fixed), notes)

    def rematch_wait(self, tournament: Tournament) -> int:
        return 0

    def round_limit(self, tournament: Tournament, rules: CgaSettings | None = None) -> None:
        return None

    def is_finished(self, tournament: Tournament, rules: CgaSettings | None = None) -> bool:
        """It can end whenever no game is going on."""
        return bool(tournament.last_round) and not tournament.missing_results()


SYSTEM = Lesson()


class _Matcher:
    def __init__(self, field: Field, players: list[Competitor], others_will_finish: bool) -> None:
        self._rematch = _NO_GAME if others_will_finish else _JUST_MET
        self._field, self._players = field, players
        known = {player: it for player in field.players if (it := _strength(field.tournament, player)) is not None}
        usual = median(known.values()) if known else 0
        self._strengths = {player: known.get(player, usual) for player in players}
        self._due = {player: field.history.colour_due(player) for player in players}
        self._games = {player: sum(map(len, field.history.met[player].values())) for player in players}

    def pairs(self) -> list[tuple[Competitor, Competitor]]:
        """The strongest first. In an odd field, one of those who have played the most has NOBODY."""
        import numpy as np

        from rankbook.tournament.pairing.blossom import Costs, cheapest

        if not self._players:
            return []
        nodes = [
            *sorted(self._players, key=lambda player: -self._strengths[player]),
            *[NOBODY] * (len(self._players) % 2),
        ]
        faults, flaws = np.zeros((2, len(nodes), len(nodes)), dtype=np.int64)
        for a, b in zip(*np.triu_indices(len(nodes), 1), strict=True):
            flaws[a, b] = flaws[b, a] = self._cost(nodes[a], nodes[b])
            faults[a, b] = faults[b, a] = any(it.issuperset((nodes[a], nodes[b])) for it in self._field.history.apart)
        return [(nodes[a], nodes[b]) for a, b in cheapest(Costs(faults, flaws))]

    def _cost(self, one: Competitor, other: Competitor) -> int:
        if other == NOBODY:
            return _WAITING * (max(self._games.values()) - self._games[one])
        field, gap = self._field, min(abs(self._strengths[one] - self._strengths[other]), _WIDEST_GAP)
        return (
            round(100 * gap * gap)
            + _MET_TODAY * len(field.history.meetings(one, other))
            + self._rematch * _just_met(field, one, other)
            + _MET_LATELY * min(field.acquainted.get(frozenset((one, other)), 0), 3 * WEEKS_REMEMBERED)
            + _SAME_COLOUR_DUE * (self._due[one] * self._due[other] > 0)
        )


def _strength(tournament: Tournament, player: Competitor) -> float | None:
    """In ranks."""
    entry = tournament.entries[player]
    if tournament.sport is Sport.GO:
        return entry.rank.level if entry.rank else None
    return None if entry.rating is None else entry.rating / _RATING_FOR_A_RANK


def _just_met(field: Field, one: Competitor, other: Competitor) -> bool:
    """In the last game of both."""
    met = field.history.met
    latest = (max((rounds[-1] for rounds in met[player].values()), default=0) for player in (one, other))
    return bool(rounds := field.history.meetings(one, other)) and all(last == rounds[-1] for last in latest)


def _why(field: Field, one: Competitor, other: Competitor) -> Reason:
    high, low = map(field.tournament.strength, (one, other))
    near = Reason("lesson.strengths", high=high, low=low) if high and low else Reason("lesson.both_free")
    if field.history.meetings(one, other):
        return sentences(near, Reason("lesson.met_today"))
    return sentences(
        near, Reason("lesson.met_lately" if field.acquainted.get(frozenset((one, other))) else "lesson.not_met")
    )
