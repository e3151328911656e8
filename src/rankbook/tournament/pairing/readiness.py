"""What has to be so before a round can be paired."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rankbook.model.events import Scoring, System
from rankbook.model.games import Game, Result
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.reasons import Figure, Reason, Refusal, some
from rankbook.tournament.draw import Fixed
from rankbook.tournament.tournament import Tournament

MOST_PLAYERS = 2000
"""In one section."""


def check_round(tournament: Tournament, round: int, planned: int | None) -> None:
    if not 1 <= round <= tournament.last_round + 1:
        raise Refusal(Reason("pairing.no_such_round", round=round, next=tournament.last_round + 1))
    earlier = tournament.before(round)
    if problems := [*seated_twice(earlier), *_missing_results(earlier)]:
        raise Refusal(*problems)
    if planned and round > max(planned, tournament.last_round):
        raise Refusal(Reason("pairing.all_played", count=planned, round=round))


def check_field(tournament: Tournament, round: int, players: Sequence[PlayerId], fixed: Sequence[Fixed]) -> None:
    if len(players) < 2:
        raise Refusal(Reason("pairing.too_few", round=round))
    if (largest := max(Counter(tournament.entries[p].section for p in players).values())) > MOST_PLAYERS:
        raise Refusal(Reason("pairing.too_many", count=largest, most=MOST_PLAYERS))
    if problems := [reason for _, reason in impossible_seats(tournament, round, players, fixed)]:
        raise Refusal(*problems)
    unranked = [tournament.name(player) for player in players if not tournament.rank(player)]
    if unranked and tournament.system is System.GROUPS:
        raise Refusal(Reason("pairing.groups_need_ranks", names=some(unranked)))
    if len(unranked) == len(players) and tournament.system is System.MCMAHON:
        raise Refusal(Reason("pairing.mcmahon_needs_ranks"))


def impossible_seats(
    tournament: Tournament, round: int, players: Sequence[PlayerId], games: Sequence[Fixed]
) -> Iterator[tuple[PlayerId, Reason]]:
    present = set(players)
    for player, seats in Counter(player for game in games for player in game if player != NOBODY).items():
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
