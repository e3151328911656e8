"""What a round made or changed by hand goes against."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from rankbook.model.events import System
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.reasons import Reason, Refusal, sentences, some
from rankbook.rules.cga.settings import CgaSettings
from rankbook.tournament.draw import Fixed
from rankbook.tournament.pairing.history import History
from rankbook.tournament.pairing.plan import by_section, group_rules, later_fields, planned_rounds
from rankbook.tournament.pairing.readiness import impossible_seats
from rankbook.tournament.scores import mcmahon_scores, wins
from rankbook.tournament.tournament import Tournament

WEIGHTED = frozenset({System.GROUPS, System.MCMAHON, System.SWISS})


class Breach(NamedTuple):
    players: tuple[PlayerId, ...]
    """Whose tables to mark. Empty where it is about the round as a whole."""
    reason: Reason
    serious: bool
    """A promise is broken, as by a rematch, rather than a preference."""


def breaches(
    tournament: Tournament,
    round: int,
    games: Sequence[Fixed],
    rules: CgaSettings | None = None,
    due: Iterable[Fixed] | None = None,
) -> list[Breach]:
    """Judges a whole round, byes included. What a change by hand breaks is in its list and not in the draft's.

    `due` is the round as the Dutch rules pair it, for a caller that has it already.
    """
    present = tournament.expected(round)
    found = [Breach((player,), why, True) for player, why in impossible_seats(tournament, round, present, games)]
    seated = {player for game in games for player in game}
    if waiting := [player for player in tournament.present(round) if player not in seated]:
        names = some([tournament.name(player) for player in waiting])
        found.append(Breach(tuple(waiting), Reason("pairing.left_out", names=names), True))
    judge = Judge(History(tournament, round), group_rules(tournament, rules))
    if not found and tournament.system in WEIGHTED and _corners(tournament, judge.history, games, judge.rules):
        found.append(Breach((), Reason("pairing.corners"), True))
    if not found and tournament.system is System.DUTCH:
        found += _departures(tournament, games, _due(tournament, round, games) if due is None else due)
    return found + [breach for game in games for breach in judge.game(game)]


class Judge:
    def __init__(self, history: History, rules: CgaSettings | None) -> None:
        self.history, self.tournament, self.rules = history, history.tournament, rules

    def game(self, game: Fixed) -> list[Breach]:
        players = tuple(player for player in game if player != NOBODY)
        return [Breach(players, why, True) for why in self.broken_promises(game)] + [
            Breach(players, why, False) for why in (self._preferences(*game) if len(players) == 2 else ())
        ]

    def broken_promises(self, game: Fixed) -> Iterator[Reason]:
        names = tuple(self.tournament.name(player) for player in game if player != NOBODY)
        rounds = tuple(self.history.meetings(*game))
        allowed = self.tournament.setup.cycles if self.tournament.system is System.ROUND_ROBIN else 1
        if len(rounds) >= allowed and game.black == NOBODY:
            yield Reason("pairing.second_bye", name=names[0], rounds=rounds)
        elif len(rounds) >= allowed:
            yield Reason("pairing.rematch", names=names, rounds=rounds)
        if any(players.issuperset(game) for players in self.history.apart):
            yield Reason("pairing.kept_apart", names=names)
        if len({self.tournament.entries[player].section for player in game if player != NOBODY}) > 1:
            yield Reason("pairing.two_sections", names=names)

    def kinship(self, one: PlayerId, other: PlayerId) -> Reason | None:
        names = self.tournament.name(one), self.tournament.name(other)
        if self.history.household(one) == self.history.household(other) != "":
            return Reason("pairing.siblings", names=names)
        if self.history.club(one) == self.history.club(other) != "":
            return Reason("pairing.clubmates", names=names, club=self.tournament.entries[one].club)
        return None

    def _preferences(self, white: PlayerId, black: PlayerId) -> Iterator[Reason]:
        if self.tournament.system is System.ROUND_ROBIN:
            return
        names = self.tournament.name(white), self.tournament.name(black)
        if kinship := self.kinship(white, black):
            yield kinship
        ranks = self.tournament.rank(white), self.tournament.rank(black)
        if self.rules and len({self.rules.group(rank) for rank in ranks if rank}) > 1:
            yield Reason("pairing.two_groups", names=names)
        if (gap := abs(self._scores[white] - self._scores[black])) > self.tournament.setup.scoring.win:
            yield Reason("pairing.far_apart", names=names, gap=gap)
        if not self.rules and not self.tournament.setup.handicap.ceiling:
            for player, colour in ((white, 1), (black, -1)):
                if self.history.colours(player)[-2:] == [colour, colour]:
                    yield Reason("pairing.third_colour", name=self.tournament.name(player))

    @cached_property
    def _scores(self) -> dict[PlayerId, float]:
        return (mcmahon_scores if self.tournament.system is System.MCMAHON else wins)(self.tournament)


def _due(tournament: Tournament, round: int, games: Sequence[Fixed]) -> Iterator[Fixed]:
    """The Dutch rules give one pairing, with its colours. Where they give none, the organiser has a free hand."""
    from rankbook.tournament.dutch import pair_dutch

    for members in by_section(tournament, [p for game in games for p in game if p != NOBODY]).values():
        with suppress(Refusal):
            draw = pair_dutch(tournament, round, members)
            yield from (Fixed(table.white, table.black) for table in draw.tables)
            yield from (Fixed(bye.player) for bye in draw.byes)


def _departures(tournament: Tournament, games: Sequence[Fixed], due: Iterable[Fixed]) -> list[Breach]:
    moved = [player for game in due if game not in games for player in game if player != NOBODY]
    if not moved:
        return []
    rated, names = tournament.setup.fide_rated, some([tournament.name(player) for player in moved])
    why = sentences(Reason("dutch.departs", names=names), Reason("dutch.departs_rated") if rated else None)
    return [Breach(tuple(moved), why, rated)]


def _corners(tournament: Tournament, history: History, games: Sequence[Fixed], rules: CgaSettings | None) -> bool:
    from rankbook.tournament.pairing.lookahead import Outlook

    for section, members in by_section(tournament, [game.white for game in games]).items():
        nodes = [player for game in games if game.white in members for player in game]
        later = later_fields(tournament, history.round, section, planned_rounds(tournament, rules))
        pairs = [(node, node + 1) for node in range(0, len(nodes), 2)]
        if nodes.count(NOBODY) < 2 and Outlook.of(history, nodes, (), later).cornered_by(pairs):
            return True
    return False
