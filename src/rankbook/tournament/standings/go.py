"""Go's tie-breaks, as OpenGotha computes them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from rankbook.model.games import WHITE_SCORE, Game
from rankbook.model.players import NOBODY, PlayerId
from rankbook.tournament.scores import mcmahon_scores, start_score, wins
from rankbook.tournament.standings.criteria import Criterion
from rankbook.tournament.standings.table import Values
from rankbook.tournament.tournament import Tournament

Beaten = Mapping[PlayerId, set[PlayerId]]


def go_values(tournament: Tournament, after: int, criteria: Sequence[Criterion]) -> Values:
    """DC and SDC stay 0: they depend on who is level, which `confront` works out for each division."""
    scales = {"M": _Scale(tournament, after, mcmahon=True), "W": _Scale(tournament, after, mcmahon=False)}
    categories = tournament.setup.scoring.categories

    def value(code: str, player: PlayerId) -> float | None:
        rank = tournament.rank(player)
        match code:
            case "MMS" | "NBW":
                return scales["M" if code == "MMS" else "W"].scores[player]
            case "CAT":
                return 1 + sum(rank is None or rank.level < weakest.level for weakest in categories)
            case "RANK":
                return rank.level if rank else None
            case "RATING":
                return tournament.entries[player].rating
            case "DC" | "SDC":
                return 0
            case "EXT" | "EXR":
                return scales["W"].exploits(player, won_only=code == "EXR")
        name, _, dropped = code.partition("-")
        scale = scales[name[-1]]
        sums: dict[str, Callable[[PlayerId], float]] = {"SOSOS": scale.sosos, "SODOS": scale.sodos, "CUSS": scale.cuss}
        return sums[name[:-1]](player) if name[:-1] in sums else scale.sos(player, int(dropped or 0))

    return {player: {c.code: value(c.code, player) for c in criteria} for player in tournament.entrants}


class _Scale:
    """Sums of opponents' McMahon scores, or of their wins. Forfeited and unfinished games have an opponent."""

    def __init__(self, tournament: Tournament, after: int, *, mcmahon: bool) -> None:
        self._tournament, self._after, self._mcmahon = tournament, after, mcmahon
        self._score_after = mcmahon_scores if mcmahon else wins
        self.scores = self._score_after(tournament, after)
        self._terms = {p: [self._term(p, game) for game in self._games(p)] for p in tournament.entrants}
        self._running: list[dict[PlayerId, float]] = []

    def sos(self, player: PlayerId, dropped: int = 0) -> float:
        return sum(sorted(self._terms[player])[dropped:])

    def sosos(self, player: PlayerId) -> float:
        idle = self._start(player) * self._after
        return sum(self.sos(game.opponent(player)) if game else idle for game in self._games(player))

    def sodos(self, player: PlayerId) -> float:
        return sum(self._term(player, game) * game.points(player) for game in self._games(player) if game)

    def cuss(self, player: PlayerId) -> float:
        self._running = self._running or [self._score_after(self._tournament, r + 1) for r in range(self._after)]
        return sum(scores[player] for scores in self._running)

    def exploits(self, player: PlayerId, *, won_only: bool) -> float:
        """Each opponent's wins, once for a fair game, twice if they were a stone too strong, and thrice for more."""

        def weight(game: Game) -> int:
            own, other = (
                rank.level if (rank := self._tournament.rank(p)) else 0 for p in (player, game.opponent(player))
            )
            uphill = (game.handicap or 0) * (1 if player == game.white else -1) + other - own
            return min(max(uphill + 1, 0), 3)

        games = (game for game in self._games(player) if game and (game.points(player) == 1 or not won_only))
        return sum(self.scores[game.opponent(player)] * weight(game) for game in games)

    def _games(self, player: PlayerId) -> Iterator[Game | None]:
        """None for each round without an opponent."""
        card = self._tournament.cards[player]
        games = (card.get(round) for round in range(1, self._after + 1) if round in card or self._tournament.has_rounds)
        return (game if game and game.black != NOBODY else None for game in games)

    def _start(self, player: PlayerId) -> float:
        return start_score(self._tournament, player) if self._mcmahon else 0

    def _term(self, player: PlayerId, game: Game | None) -> float:
        if game is None:
            return self._start(player)
        stones = (game.handicap or 0) if self._mcmahon else 0
        return self.scores[game.opponent(player)] + (stones if player == game.white else -stones)


def beaten(tournament: Tournament) -> Beaten:
    """Whom each player beat on the board more often than they lost to them."""
    lead: Counter[tuple[PlayerId, PlayerId]] = Counter()
    for game in tournament.games:
        if game.was_played:
            margin = int(2 * WHITE_SCORE[game.result]) - 1
            lead[game.white, game.black] += margin
            lead[game.black, game.white] -= margin
    found: dict[PlayerId, set[PlayerId]] = {player: set() for player in tournament.entrants}
    for winner, loser in +lead:
        found[winner].add(loser)
    return found


def confront(
    tournament: Tournament, players: Sequence[PlayerId], criteria: Sequence[Criterion], values: Values
) -> None:
    """Fills in DC and SDC for the players of one division."""

    def merits(player: PlayerId, among: Sequence[Criterion]) -> tuple[float, ...]:
        return tuple(criterion.merit(values[player][criterion.code]) for criterion in among)

    for index, criterion in enumerate(criteria):
        if criterion.code not in ("DC", "SDC"):
            continue
        victims = beaten(tournament)
        ties: dict[tuple[float, ...], set[PlayerId]] = defaultdict(set)
        for player in players:
            ties[merits(player, criteria[:index])].add(player)
        for level in ties.values():
            within = {player: victims[player] & level for player in level}
            later = {player: merits(player, criteria[index + 1 :]) for player in level}
            for player, value in (_ordered(within, later) if criterion.code == "DC" else _counted(within)).items():
                values[player][criterion.code] = value


def _counted(victims: Beaten) -> dict[PlayerId, int]:
    """SDC: wins over the others, where every two of them have a winner."""
    complete = 2 * sum(map(len, victims.values())) == len(victims) * (len(victims) - 1)
    return {player: len(victims[player]) * complete for player in victims}


def _ordered(victims: Beaten, later: Mapping[PlayerId, tuple[float, ...]]) -> dict[PlayerId, int]:
    """DC: 0 for the last. Nobody is below someone they beat, except round a circle; `later` settles the rest."""
    reach = {player: _reachable(player, victims) for player in victims}
    above = {player: {other for other in reach[player] if player not in reach[other]} for player in victims}
    left, placed = set(victims), dict[PlayerId, int]()
    while left:
        free = [player for player in left if above[player].isdisjoint(left)]
        worst = min(later[player] for player in free)
        last = [player for player in free if later[player] == worst]
        placed |= dict.fromkeys(last, len(placed) + len(last))
        left.difference_update(last)
    lowest = min(placed.values())
    return {player: value - lowest for player, value in placed.items()}


def _reachable(start: PlayerId, victims: Beaten) -> set[PlayerId]:
    found, waiting = {start}, [start]
    for player in waiting:
        waiting.extend(victims[player] - found)
        found |= victims[player]
    return found
