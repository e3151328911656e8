"""Everybody plays everybody, once or twice, by Berger tables."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations, count

from rankbook.model.events import Competitor, Pairing
from rankbook.model.games import Game, Result
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.reasons import Reason, Refusal, sentences
from rankbook.rules.cga.settings import CgaSettings
from rankbook.tournament.draw import Draw, bye, rest, set_by_hand
from rankbook.tournament.systems import Field, PairingSystem, Setting
from rankbook.tournament.tournament import Tournament

MOST_PLAYERS = 100
_MOST_TRIES = 20_000


class RoundRobin(PairingSystem):
    settings = frozenset({Setting.CYCLES, Setting.HANDICAP, Setting.TEAMS})
    all_play_all = True

    def pair(self, field: Field) -> Draw:
        if field.tournament.team_event and len(field.tournament.entries) == 2 and not field.fixed:
            return _single_match(field.tournament, field.round)
        return pair_round_robin(field.tournament, field.round, field.players, field.fixed)

    def start_order(self, tournament: Tournament) -> list[Competitor]:
        """The numbers in the Berger table, where the entries have none of their own."""
        field = tournament.entrants
        if len(field) > MOST_PLAYERS or all(entry.number for entry in tournament.entries.values()):
            return list(field)
        numbers = find_numbers(field, tournament.games)
        return sorted(field, key=numbers.__getitem__) if numbers else list(field)

    def planned_rounds(self, tournament: Tournament, rules: CgaSettings | None = None) -> int:
        return max(table_rounds(tournament), tournament.setup.cycles)


SYSTEM = RoundRobin()


def pair_round_robin(
    tournament: Tournament, round: int, players: Sequence[PlayerId], fixed: Sequence[Pairing] = ()
) -> Draw:
    """Pairs the section of `players`. Its absent entrants keep their seats, so nobody else's games move."""
    sections = {tournament.entries[player].section for player in players}
    field = [player for player in tournament.entrants if tournament.entries[player].section in sections]
    if len(field) > MOST_PLAYERS:
        raise Refusal(Reason("round_robin.too_many", count=len(field), most=MOST_PLAYERS))
    members = set(field)
    earlier = [game for game in tournament.before(round).games if {game.white, game.black} <= members]
    free = set(players) - {player for game in fixed for player in game.players}
    set_games = [Game(*it.sides, Result.UNFINISHED, round=round) for it in fixed if members.issuperset(it.sides)]
    numbers = find_numbers(field, earlier + set_games)
    if numbers and len(set_games) == len(fixed):
        return Draw.of(round, _by_tables(tournament, round, numbers, free) + set_by_hand(fixed))
    pairings = _by_games_left(tournament, [player for player in field if player in free], earlier)
    others_go_on = len(field) < len(tournament.entries) and round <= table_rounds(tournament)
    if all(it.is_bye for it in pairings) and not fixed and not others_go_on:
        raise Refusal(Reason("round_robin.all_met"))
    return Draw.of(round, pairings + set_by_hand(fixed), [Reason("round_robin.off_the_tables")])


def _single_match(teams: Tournament, round: int) -> Draw:
    if round > teams.setup.cycles:
        again = Reason("round_robin.play_again") if teams.setup.cycles == 1 else None
        raise Refusal(sentences(Reason("teams.match_over"), again))
    if earlier := [game for game in teams.before(round).games if game.black != NOBODY]:
        return Draw.of(round, [Pairing(earlier[-1].black, earlier[-1].white, Reason("teams.return_match"))])
    first, second = teams.entrants
    return Draw.of(round, [Pairing(first, second, Reason("teams.single_match"))])


def table_rounds(tournament: Tournament) -> int:
    """How many rounds the largest section takes by the tables."""
    largest = max(Counter(entry.section for entry in tournament.entries.values()).values(), default=0)
    return (largest + largest % 2 - 1) * tournament.setup.cycles


def _by_tables(
    tournament: Tournament, round: int, numbers: dict[PlayerId, int], present: Collection[PlayerId]
) -> list[Pairing]:
    seats, name = len(numbers) + len(numbers) % 2, tournament.name
    if round > (last := (seats - 1) * tournament.setup.cycles):
        if round <= table_rounds(tournament):
            return [rest(p, Reason("round_robin.section_over", name=name(p))) for p in numbers if p in present]
        again = Reason("round_robin.play_again") if tournament.setup.cycles == 1 else None
        raise Refusal(sentences(Reason("round_robin.over", players=len(numbers), count=last), again))
    seated = {number: player for player, number in numbers.items()}
    pairings = []
    for white_number, black_number in berger_round(seats, round):
        two = white, black = seated.get(white_number, NOBODY), seated.get(black_number, NOBODY)
        here = [player for player in two if player in present]
        if len(here) == 2:
            reason = sentences(
                Reason("round_robin.by_table", round=round, white=white_number, black=black_number),
                Reason("round_robin.return_game") if round >= seats else None,
            )
            pairings.append(Pairing(white, black, reason))
        elif here and NOBODY in two:
            pairings.append(rest(here[0], Reason("round_robin.rest", name=name(here[0]))))
        elif here and tournament.team_event:  # a team's bye is worth less than the match that it came for
            result = Result.WHITE_BY_FORFEIT if white in here else Result.BLACK_BY_FORFEIT
            why = Reason("knockout.absent", names=(name(black if white in here else white),))
            pairings.append(Pairing(white, black, why, result=result))
        elif here:
            missing = black if white in here else white
            why = Reason("round_robin.opponent_absent", name=name(here[0]), other=name(missing))
            pairings.append(bye(here[0], why))
    return pairings


def _by_games_left(tournament: Tournament, players: Sequence[PlayerId], earlier: Sequence[Game]) -> list[Pairing]:
    """As many of the missing games as fit in a round, first for those who have the most still to play."""
    import rustworkx

    whites = Counter((game.white, game.black) for game in earlier)
    left = {(a, b): tournament.setup.cycles - whites[a, b] - whites[b, a] for a, b in combinations(players, 2)}
    to_play = Counter(player for two, games in left.items() for player in two * games)
    balance = Counter(game.white for game in earlier)
    balance.subtract(game.black for game in earlier)
    graph: rustworkx.PyGraph[PlayerId, int] = rustworkx.PyGraph()
    node = dict(zip(players, graph.add_nodes_from(players), strict=True))
    graph.add_edges_from([(node[a], node[b], to_play[a] + to_play[b] + n) for (a, b), n in left.items() if n > 0])
    games = []
    for ends in sorted(map(sorted, rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int))):
        a, b = (players[end] for end in ends)
        white, black = (a, b) if (whites[a, b], balance[a]) <= (whites[b, a], balance[b]) else (b, a)
        games.append(Pairing(white, black, Reason("round_robin.game_left")))
    seated = {player for game in games for player in game.players}
    resting = (player for player in players if player not in seated)
    return games + [rest(p, Reason("round_robin.nobody_free", name=tournament.name(p))) for p in resting]


@cache
def berger_round(seats: int, round: int) -> tuple[tuple[int, int], ...]:
    """White's and Black's numbers at each table, for an even number of seats. Each new cycle reverses the colours."""
    cycle, within = divmod(round - 1, seats - 1)

    def number(step: int) -> int:
        return (within * seats // 2 + step) % (seats - 1) + 1

    first = (seats, number(0)) if within % 2 else (number(0), seats)
    tables = (first, *((number(step), number(-step)) for step in range(1, seats // 2)))
    return tuple((black, white) for white, black in tables) if cycle % 2 else tables


def find_numbers(field: Sequence[PlayerId], games: Iterable[Game]) -> dict[PlayerId, int] | None:
    """Numbers under which every game so far is the tables' own: the order of `field` where that fits.

    A spreadsheet keeps no start numbers, and its rows get sorted, so the games themselves are the only record of
    the draw. None where no numbers fit. In an odd field the last seat stays empty.
    """
    real = [game for game in games if game.black != NOBODY]
    in_order = {player: number for number, player in enumerate(field, 1)}
    for colours in (True, False):
        search = _Search(field, real, colours=colours)
        if all(search.partner(game, game.white, in_order[game.white]) == in_order[game.black] for game in real):
            return in_order
        if found := search.complete({}):
            return found
    return None


class _Search:
    """One player's number settles that of everybody who is linked to them by games."""

    def __init__(self, field: Sequence[PlayerId], games: Sequence[Game], *, colours: bool) -> None:
        self._games = {player: [game for game in games if player in game.players] for player in field}
        # Those without a game yet fit anywhere, so they come last.
        self._field = sorted(field, key=lambda player: not self._games[player])
        self._seats = len(field) + len(field) % 2
        self._colours = colours
        self._tries = count()

    def partner(self, game: Game, player: PlayerId, number: int) -> int | None:
        """The number that the opponent must have, if `player` can have played this game with this number."""
        white, black = next(table for table in berger_round(self._seats, game.round or 1) if number in table)
        if self._colours and game.colours_known and (number == white) != (player == game.white):
            return None
        other = white + black - number
        return other if other <= len(self._field) else None

    def complete(self, numbers: dict[PlayerId, int]) -> dict[PlayerId, int] | None:
        player = next((player for player in self._field if player not in numbers), None)
        if player is None:
            return numbers
        return next(filter(None, map(self.complete, self._choices(numbers, player))), None)

    def _choices(self, numbers: dict[PlayerId, int], player: PlayerId) -> Iterator[dict[PlayerId, int]]:
        for number in sorted(set(range(1, len(self._field) + 1)) - set(numbers.values())):
            if next(self._tries) > _MOST_TRIES:
                return
            if extended := self._spread({**numbers, player: number}, player):
                yield extended

    def _spread(self, numbers: dict[PlayerId, int], first: PlayerId) -> dict[PlayerId, int] | None:
        taken, waiting = set(numbers.values()), [first]
        for player in waiting:
            for game in self._games[player]:
                opponent, number = game.opponent(player), self.partner(game, player, numbers[player])
                if number is None or (numbers[opponent] != number if opponent in numbers else number in taken):
                    return None
                if opponent not in numbers:
                    numbers[opponent] = number
                    taken.add(number)
                    waiting.append(opponent)
        return numbers
