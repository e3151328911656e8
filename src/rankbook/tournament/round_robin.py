"""Everybody plays everybody, once or twice, by Berger tables."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import combinations

from rankbook.model.games import Game, Result
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.reasons import Reason, Refusal, sentences
from rankbook.tournament.berger import berger_round, find_numbers
from rankbook.tournament.draw import Bye, Draw, Fixed, Table, with_fixed
from rankbook.tournament.tournament import Tournament

MOST_PLAYERS = 100


def pair_round_robin(
    tournament: Tournament, round: int, players: Sequence[PlayerId], fixed: Sequence[Fixed] = ()
) -> Draw:
    """Pairs the section of `players`. Its absent entrants keep their seats, so nobody else's games move."""
    sections = {tournament.entries[player].section for player in players}
    field = [player for player in tournament.entrants if tournament.entries[player].section in sections]
    if len(field) > MOST_PLAYERS:
        raise Refusal(Reason("round_robin.too_many", count=len(field), most=MOST_PLAYERS))
    members = set(field)
    earlier = [game for game in tournament.before(round).games if {game.white, game.black} <= members]
    free = set(players) - {player for game in fixed for player in game}
    set_games = [Game(*game, Result.UNFINISHED, round=round) for game in fixed if game.black != NOBODY]
    numbers = find_numbers(field, earlier + [game for game in set_games if {game.white, game.black} <= members])
    if numbers and all(game.black != NOBODY and {*game} <= members for game in fixed):
        games, byes = _by_tables(tournament, round, numbers, free)
        notes = []
    else:
        games, byes = _by_games_left(tournament, [player for player in field if player in free], earlier)
        notes = [Reason("round_robin.off_the_tables")]
        if not games and not fixed:
            raise Refusal(Reason("round_robin.all_met"))
    tables = tuple(Table(number, *game) for number, game in enumerate(games, 1))
    return with_fixed(Draw(round, tables, tuple(byes), tuple(notes)), fixed)


def table_rounds(tournament: Tournament) -> int:
    """How many rounds the largest section takes by the tables."""
    largest = max(Counter(entry.section for entry in tournament.entries.values()).values(), default=0)
    return (largest + largest % 2 - 1) * tournament.setup.cycles


def _by_tables(
    tournament: Tournament, round: int, numbers: dict[PlayerId, int], present: Collection[PlayerId]
) -> tuple[list[tuple[PlayerId, PlayerId, Reason]], list[Bye]]:
    seats, name = len(numbers) + len(numbers) % 2, tournament.name
    if round > (last := (seats - 1) * tournament.setup.cycles):
        again = Reason("round_robin.play_again") if tournament.setup.cycles == 1 else None
        raise Refusal(sentences(Reason("round_robin.over", players=len(numbers), count=last), again))
    seated = {number: player for player, number in numbers.items()}
    games, byes = [], []
    for white_number, black_number in berger_round(seats, round):
        two = white, black = seated.get(white_number, NOBODY), seated.get(black_number, NOBODY)
        here = [player for player in two if player in present]
        if len(here) == 2:
            reason = sentences(
                Reason("round_robin.by_table", round=round, white=white_number, black=black_number),
                Reason("round_robin.return_game") if round >= seats else None,
            )
            games.append((white, black, reason))
        elif here and NOBODY in two:
            byes.append(Bye(here[0], Reason("round_robin.rest", name=name(here[0])), Result.ABSENT))
        elif here:
            missing = black if white in here else white
            byes.append(Bye(here[0], Reason("round_robin.opponent_absent", name=name(here[0]), other=name(missing))))
    return games, byes


def _by_games_left(
    tournament: Tournament, players: Sequence[PlayerId], earlier: Sequence[Game]
) -> tuple[list[tuple[PlayerId, PlayerId, Reason]], list[Bye]]:
    """As many of the missing games as fit in a round, first for those who have the most still to play."""
    import rustworkx

    whites = Counter((game.white, game.black) for game in earlier)
    left = {(a, b): tournament.setup.cycles - whites[a, b] - whites[b, a] for a, b in combinations(players, 2)}
    to_play = Counter(player for two, count in left.items() for player in two * count)
    balance = Counter(game.white for game in earlier)
    balance.subtract(game.black for game in earlier)
    graph: rustworkx.PyGraph[PlayerId, int] = rustworkx.PyGraph()
    node = dict(zip(players, graph.add_nodes_from(players), strict=True))
    graph.add_edges_from([(node[a], node[b], to_play[a] + to_play[b] + n) for (a, b), n in left.items() if n > 0])
    games = []
    for ends in sorted(map(sorted, rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int))):
        a, b = (players[end] for end in ends)
        white, black = (a, b) if (whites[a, b], balance[a]) <= (whites[b, a], balance[b]) else (b, a)
        games.append((white, black, Reason("round_robin.game_left")))
    seated = {player for game in games for player in game[:2]}
    resting = (player for player in players if player not in seated)
    return games, [Bye(p, Reason("round_robin.nobody_free", name=tournament.name(p)), Result.ABSENT) for p in resting]
