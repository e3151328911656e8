"""What has to be so before a round can be paired, and what a round made or changed by hand goes against."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from rankbook.model.events import Pairing, Scoring
from rankbook.model.games import Game, Result
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.reasons import Figure, Reason, Refusal, sentences, some
from rankbook.rules.cga.settings import CgaSettings
from rankbook.tournament.pairing.history import EarlierRounds
from rankbook.tournament.sections import by_section
from rankbook.tournament.systems import Field, system_of
from rankbook.tournament.tournament import Tournament

MOST_PLAYERS = 2000
"""In one section."""


def check_round(tournament: Tournament, round: int, planned: int | None) -> None:
    if not 1 <= round <= tournament.last_round + 1:
        raise Refusal(Reason("pairing.no_such_round", round=round, next=tournament.last_round + 1))
    if system_of(tournament).waits_for_results:
        check_results(tournament.before(round))
    if planned and round > max(planned, tournament.last_round):
        raise Refusal(Reason("pairing.all_played", count=planned, round=round))


def check_results(tournament: Tournament) -> None:
    if problems := [*seated_twice(tournament), *_missing_results(tournament)]:
        raise Refusal(*problems)


def check_field(
    tournament: Tournament, round: int, players: Sequence[PlayerId], fixed: Sequence[Pairing]
) -> list[Reason]:
    """Gives notes on a field that can be paired."""
    if len(players) < 2:
        raise Refusal(Reason("pairing.too_few", round=round))
    if (largest := max(Counter(tournament.entries[p].section for p in players).values())) > MOST_PLAYERS:
        raise Refusal(Reason("pairing.too_many", count=largest, most=MOST_PLAYERS))
    if problems := [reason for _, reason in _impossible_seats(tournament, round, players, fixed)]:
        raise Refusal(*problems)
    playing = {player for game in tournament.before(round).missing_results() for player in game.players}
    if not system_of(tournament).waits_for_results and (busy := playing & {p for it in fixed for p in it.players}):
        raise Refusal(Reason("lesson.still_playing", names=tuple(map(tournament.name, sorted(busy)))))
    notes = system_of(tournament).check(tournament, players)
    if unconfirmed := [tournament.name(player) for player in players if not tournament.entries[player].confirmed]:
        notes.append(Reason("pairing.unconfirmed", names=some(unconfirmed)))
    return notes


def _impossible_seats(
    tournament: Tournament, round: int, players: Sequence[PlayerId], games: Sequence[Pairing]
) -> Iterator[tuple[PlayerId, Reason]]:
    present = set(players)
    for player, seats in Counter(player for game in games for player in game.players).items():
        if player not in present:
            yield player, Reason("pairing.not_present", name=tournament.name(player), round=round)
        if seats > 1:
            yield player, Reason("pairing.fixed_twice", name=tournament.name(player))


def seated_twice(tournament: Tournament) -> Iterator[Reason]:
    for number, games in tournament.rounds.items():
        seats = Counter(player for game in games if game.result is not Result.ABSENT for player in game.players)
        if twice := [tournament.name(player) for player, count in seats.items() if count > 1]:
            yield Reason("pairing.played_twice", round=number, names=some(twice))


def _missing_results(tournament: Tournament) -> Iterator[Reason]:
    def label(game: Game, position: int) -> Figure:
        white, black = map(tournament.name, game.players)
        return Reason("pairing.table", table=game.table or position, white=white, black=black)

    open_rounds = {game.round for game in tournament.missing_results()}
    for number, games in tournament.rounds.items():
        if number in open_rounds:
            tables = sorted((game for game in games if game.black != NOBODY), key=lambda game: game.table or 0)
            missing = [label(game, n) for n, game in enumerate(tables, 1) if game.result is Result.UNFINISHED]
            yield Reason("pairing.results_missing", round=number, tables=some(missing, most=60))


def check_bar(scoring: Scoring) -> None:
    if scoring.bar and scoring.floor and scoring.bar.level < scoring.floor.level:
        raise Refusal(Reason("tournament.bar_below_floor", bar=scoring.bar, floor=scoring.floor))


class Breach(NamedTuple):
    players: tuple[PlayerId, ...]
    """Whose tables to mark. Empty where it is about the round as a whole."""
    reason: Reason
    serious: bool
    """A promise is broken, as by a rematch, rather than a preference."""


def breaches(
    tournament: Tournament,
    round: int,
    games: Sequence[Pairing],
    rules: CgaSettings | None = None,
    due: Iterable[Pairing] | None = None,
) -> list[Breach]:
    """Judges a whole round, byes included. What a change by hand breaks is in its list and not in the draft's.

    `due` is the round as a prescribed system pairs it, for a caller that has it already.
    """
    present = tournament.expected(round)
    found = [Breach((player,), why, True) for player, why in _impossible_seats(tournament, round, present, games)]
    seated = {player for game in games for player in game.players}
    system = system_of(tournament)
    if waiting := [player for player in tournament.present(round) if player not in seated and system.seats_everybody]:
        names = some([tournament.name(player) for player in waiting])
        found.append(Breach(tuple(waiting), Reason("pairing.left_out", names=names), True))
    judge = Judge(EarlierRounds(tournament, round), system.group_rules(rules))
    if not found and system.by_weight and _corners(tournament, judge.history, games, judge.rules):
        found.append(Breach((), Reason("pairing.corners"), True))
    if not found and system.prescribed:
        found += _departures(tournament, games, _due(tournament, judge.history, games) if due is None else due)
    return found + [breach for game in games for breach in judge.game(game)]


class Judge:
    def __init__(self, history: EarlierRounds, rules: CgaSettings | None) -> None:
        self.history, self.tournament, self.rules = history, history.tournament, rules
        self.system = system_of(self.tournament)

    def game(self, game: Pairing) -> list[Breach]:
        players = game.players
        return [Breach(players, why, True) for why in self.broken_promises(game)] + [
            Breach(players, why, False) for why in (self._preferences(*players) if len(players) == 2 else ())
        ]

    def broken_promises(self, game: Pairing) -> Iterator[Reason]:
        names = tuple(self.tournament.name(player) for player in game.players)
        rounds = tuple(self.history.meetings(*game.sides))
        if (wait := self.system.rematch_wait(self.tournament)) is not None:
            rounds = () if game.is_bye else tuple(it for it in rounds if it >= self.history.round - wait)
        allowed = self.tournament.setup.cycles if self.system.all_play_all else 1
        if len(rounds) >= allowed and game.black == NOBODY:
            yield Reason("pairing.second_bye", name=names[0], rounds=rounds)
        elif len(rounds) >= allowed:
            yield Reason("pairing.rematch", names=names, rounds=rounds)
        if any(players.issuperset(game.sides) for players in self.history.apart):
            yield Reason("pairing.kept_apart", names=names)
        if len({self.tournament.entries[player].section for player in game.players}) > 1:
            yield Reason("pairing.two_sections", names=names)

    def kinship(self, one: PlayerId, other: PlayerId) -> Reason | None:
        names = self.tournament.name(one), self.tournament.name(other)
        if self.history.household(one) == self.history.household(other) != "":
            return Reason("pairing.siblings", names=names)
        if self.history.club(one) == self.history.club(other) != "":
            return Reason("pairing.clubmates", names=names, club=self.tournament.entries[one].club)
        return None

    def _preferences(self, white: PlayerId, black: PlayerId) -> Iterator[Reason]:
        if self.system.all_play_all or self.system.rematch_wait(self.tournament) is not None:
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
        return self.system.score(self.tournament)


def _due(tournament: Tournament, history: EarlierRounds, games: Sequence[Pairing]) -> Iterator[Pairing]:
    """The one pairing that the rules give, with its colours. Where they give none, the organiser has a free hand."""
    for section, members in by_section(tournament, [p for game in games for p in game.players]).items():
        with suppress(Refusal):
            yield from system_of(tournament).pair(Field(tournament, history, section, members, (), None, {})).pairings


def _departures(tournament: Tournament, games: Sequence[Pairing], due: Iterable[Pairing]) -> list[Breach]:
    seated = {game.sides for game in games}
    moved = [player for game in due if game.sides not in seated for player in game.players]
    if not moved:
        return []
    rated, names = tournament.setup.fide_rated, some([tournament.name(player) for player in moved])
    why = sentences(Reason("dutch.departs", names=names), Reason("dutch.departs_rated") if rated else None)
    return [Breach(tuple(moved), why, rated)]


def _corners(
    tournament: Tournament, history: EarlierRounds, games: Sequence[Pairing], rules: CgaSettings | None
) -> bool:
    from rankbook.tournament.pairing.lookahead import Outlook, later_fields

    for section, members in by_section(tournament, [game.white for game in games]).items():
        nodes = [player for game in games if game.white in members for player in game.sides]
        later = later_fields(
            tournament, history.round, section, system_of(tournament).planned_rounds(tournament, rules)
        )
        pairs = [(node, node + 1) for node in range(0, len(nodes), 2)]
        if nodes.count(NOBODY) < 2 and Outlook.of(history, nodes, (), later).cornered_by(pairs):
            return True
    return False
