"""The one place that calls gacrux (www.gacrux.no), FIDE's engine for Swiss pairings and for tie-breaks.

gacrux misreads real TRF files and trusts what it is given. So it gets no file: it gets the structure that its own
TRF reader would build, with numbers for names, a colour and a score for each side of every game, the first colour
and the number of rounds always stated, and no round beyond those that count.
"""

import gc
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from typing import Any, NamedTuple

from rankbook.model.events import MIRRORED, Competitor
from rankbook.model.games import Game, Result
from rankbook.model.players import NOBODY, PlayerId
from rankbook.tournament.scores import game_points, round_points
from rankbook.tournament.systems import Progress, system_of
from rankbook.tournament.teams.matches import ScoredMatch, TeamEvent
from rankbook.tournament.tournament import Tournament

# White's and Black's result as gacrux spells them, and whether it takes the game as played.
_RESULTS: Mapping[Result, tuple[str, str, bool]] = {
    Result.WHITE_WINS: ("W", "L", True),
    Result.BLACK_WINS: ("L", "W", True),
    Result.DRAW: ("D", "D", True),
    Result.WHITE_BY_FORFEIT: ("W", "Z", False),
    Result.BLACK_BY_FORFEIT: ("Z", "W", False),
    Result.BOTH_LOSE: ("Z", "Z", False),
    Result.BOTH_WIN: ("W", "W", False),
    Result.UNFINISHED: ("U", "U", True),
    Result.BYE: ("P", "", True),
    Result.HALF_BYE: ("D", "", False),
    Result.ABSENT: ("Z", "", False),
}
_REQUESTED_BYE = ("W", "", False)


class FidePair(NamedTuple):
    white: PlayerId
    black: PlayerId
    """NOBODY for the bye."""
    colour_rule: str
    """The step of FIDE's colour allocation that decided, `E.1` to `E.5`."""


class DutchRound(NamedTuple):
    pairs: Sequence[FidePair]
    """In the order of the tables, the bye last."""
    scores: Mapping[PlayerId, float]
    """What each player was paired by: their points and any acceleration."""
    due: Mapping[PlayerId, str]
    """The colour that each is due: `w`, `b`, or `n` before their first game."""


def pair(
    tournament: Tournament,
    round: int,
    order: Sequence[PlayerId],
    players: Collection[PlayerId],
    apart: Iterable[Collection[PlayerId]],
    progress: Progress | None = None,
) -> DutchRound | None:
    """Pairs `players`, or gives None where the rules allow no pairing.

    `order` is everybody by start number, and no two of a set in `apart` meet. Earlier rounds must be finished.
    """
    from gacrux.pairingdutch import pairing_dutch

    if round < 1 or tournament.before(round).missing_results():
        raise ValueError(f"gacrux would pair round {round} as if nothing were wrong")
    numbers = _numbers(order)
    # Without a plan this is not the last round, whose colour rules are looser.
    event = _event(tournament, numbers, round - 1, max(tournament.setup.rounds or round + 1, round))
    return _paired(_reporting(pairing_dutch, progress), event, round, order, players, apart)


def pair_teams(
    event: TeamEvent, round: int, teams: Collection[Competitor], progress: Progress | None = None
) -> DutchRound | None:
    """As `pair`, by FIDE's Swiss for teams. The first team of each match stands as White."""
    from gacrux.pairingfideteam import pairing_fideteam

    # Without a plan this is not one of the last two rounds, whose rules are looser.
    given = _team_event(event, round - 1, max(event.tournament.setup.rounds or round + 2, round))
    apart = [it.players for it in event.rules.apart if it.first_round <= round <= (it.last_round or round)]
    return _paired(_reporting(pairing_fideteam, progress), given, round, list(event.teams), teams, apart)


def _reporting(rules: Any, progress: Progress | None) -> Any:
    """The same engine, which says how far it is as it enters each stage. The shares are those of a large field."""
    if progress is None:
        return rules
    report = progress

    class Reporting(rules):  # type: ignore[misc]
        def list_edges(self, opponents: Any) -> Any:
            report(0.4)
            return super().list_edges(opponents)

        def compute_hamilton(self, nodes: Any, edges: Any) -> Any:
            report(0.5)
            return super().compute_hamilton(nodes, edges)

        def pair_bracket(self, level: int, nodes: Any, edges: Any, test_bye: bool) -> Any:
            report(1 - 0.35 * len(nodes) / len(self.competitors))
            return super().pair_bracket(level, nodes, edges, test_bye)

    return Reporting


@contextmanager
def _collector_paused() -> Iterator[None]:
    """gacrux keeps a dictionary for every possible game, which Python would search for garbage again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_collector_paused()
def _paired(
    rules: Any,
    event: dict[str, Any],
    round: int,
    order: Sequence[Competitor],
    players: Collection[Competitor],
    apart: Iterable[Collection[Competitor]],
) -> DutchRound | None:
    from gacrux.gacruxexeptions import GacruxNoLegalPairing

    numbers = _numbers(order)
    for player, competitor in zip(order, event["competitors"], strict=True):
        competitor["present"] = player in players
    event["prohibited"] = [
        {"firstRound": round, "lastRound": round, "competitors": [numbers[p] for p in group if p in numbers]}
        for group in apart
    ]
    engine = rules(event, round, {"experimental": [], "verbose": 0})
    try:
        brackets = engine.compute_pairing(False)
    except GacruxNoLegalPairing:
        return None
    by_number = [NOBODY, *order]
    found = sorted(
        (game for bracket in brackets if bracket for game in bracket["pairs"]), key=lambda game: game["board"]
    )
    pairs = [FidePair(by_number[game["w"]], by_number[game["b"]], game["colorrule"]) for game in found]
    if sorted(p for two in pairs for p in two[:2] if p != NOBODY) != sorted(players):
        return None
    states = {player: engine.competitors[numbers[player]] for player in players}
    return DutchRound(
        pairs, {p: float(state["acc"]) for p, state in states.items()}, {p: s["cop"][0] for p, s in states.items()}
    )


def tiebreaks(
    tournament: Tournament, after: int, players: Sequence[PlayerId], codes: Sequence[str], *, round_robin: bool
) -> dict[PlayerId, list[float | None]]:
    """Each player's value of each code. `players` must include all their opponents.

    gacrux gives 0 for a code that it does not know, and guesses the edition where none is named: codes come from
    `standings.criteria`, which has checked and completed them.
    """
    from gacrux.tiebreak import tiebreak

    event = _event(tournament, _numbers(players), after, max(tournament.setup.rounds or 1, after))
    options = {"tiebreak": ["PTS", *codes], "check": False, "swiss": not round_robin, "pre_determined": round_robin}
    competitors = tiebreak(event, after, options).compute_tiebreaks(event, options)["competitors"]
    return {
        player: [None if value is None else float(value) for value in competitor["tiebreakScore"][1:]]
        for player, competitor in zip(players, competitors, strict=True)
    }


def team_tiebreaks(event: TeamEvent, after: int, codes: Sequence[str]) -> dict[Competitor, list[float | None]]:
    """As `tiebreaks`. SSSC has no value in the first rounds, while its divisor is 0."""
    from gacrux.tiebreak import tiebreak

    rules, round_robin = event.rules, system_of(event.system).all_play_all
    given = _team_event(event, after, max(event.tournament.setup.rounds or 1, after))
    boards = given["teamSize"]
    first, second = (rules.win, boards * event.tournament.setup.scoring.win)[:: -1 if rules.by_game_points else 1]
    asked = [code for code in codes if not code.startswith("SSSC") or 0 < second <= first * after]
    options = {"tiebreak": ["PTS", *asked], "check": False, "swiss": not round_robin, "pre_determined": round_robin}
    engine = tiebreak(given, after, options)
    # gacrux fails on a board at which a team has never had a game.
    engine.maxboard = boards
    for team in engine.cmps.values():
        team["tbval"]["gpoints_bp"] = dict.fromkeys(range(1, boards + 1), Decimal(0)) | team["tbval"]["gpoints_bp"]
    found = {}
    for competitor in engine.compute_tiebreaks(given, options)["competitors"]:
        values = dict(zip(asked, competitor["tiebreakScore"][1:], strict=True))
        found[competitor["cid"]] = [None if values.get(code) is None else float(values[code]) for code in codes]
    return found


def _numbers(order: Sequence[PlayerId]) -> dict[PlayerId, int]:
    """gacrux needs 1 to n without a gap, and takes 0 for the bye."""
    return {player: number for number, player in enumerate(order, 1)}


def _exact(points: float) -> Decimal:
    return Decimal(str(points))


def _event(tournament: Tournament, numbers: Mapping[PlayerId, int], after: int, planned: int) -> dict[str, Any]:
    setup, scoring = tournament.setup, tournament.setup.scoring
    worth = {"W": scoring.win, "D": scoring.draw, "L": scoring.loss, "P": scoring.bye, "Z": 0, "U": 0}
    boosts = [
        {
            "gamePoints": _exact(boost.points),
            "firstRound": boost.first_round,
            "lastRound": boost.last_round,
            "firstCompetitor": numbers[player],
            "lastCompetitor": numbers[player],
        }
        for boost in setup.acceleration
        for player in boost.players & numbers.keys()
    ]
    return {
        "tournamentType": "",
        "teamTournament": False,
        "numRounds": planned,
        "currentRound": after,
        "topColor": "w" if setup.top_seed_white else "b",
        "scoreSystem": {"game": {letter: _exact(points) for letter, points in worth.items()}},
        "competitors": [_competitor(number, tournament.entries[player].rating) for player, number in numbers.items()],
        "gameList": list(_games(tournament, numbers, after)),
        "accelerated": {"values": boosts},
    }


def _competitor(number: int, rating: float | None) -> dict[str, Any]:
    # gacrux draws from the global random generator for a competitor who has no "random".
    return {"cid": number, "rank": number, "random": number, "rating": {"rating": round(rating)} if rating else None}


def _games(tournament: Tournament, numbers: Mapping[PlayerId, int], after: int) -> Iterator[dict[str, Any]]:
    whites: Counter[PlayerId] = Counter()
    for round in range(1, after + 1):
        for player in numbers:
            game = tournament.cards[player].get(round)
            if game is None:
                side = _side(numbers[player], "Z", round_points(tournament, player, round))
                yield {"round": round, "white": side, "black": None, "played": False}
            elif player == game.white:
                yield _game(tournament, game, numbers, whites)


def _game(
    tournament: Tournament, game: Game, numbers: Mapping[PlayerId, int], whites: Counter[PlayerId]
) -> dict[str, Any]:
    *letters, played = _REQUESTED_BYE if game.requested and game.result is Result.BYE else _RESULTS[game.result]
    white, black, *_ = [
        *(
            _side(numbers[player], letter, game_points(game, player, tournament.setup.scoring))
            for player, letter in zip(game.players, letters, strict=False)
        ),
        None,
    ]
    if game.was_played:
        # Where the file has no colours, its arbitrary ones would pile up and forbid games. Assume that they were fair.
        swapped = not game.colours_known and whites[game.white] > whites[game.black]
        if swapped:
            white, black = black, white
        whites[game.white] += -1 if swapped else 1
        whites[game.black] -= -1 if swapped else 1
    return {"round": game.round, "white": white, "black": black, "played": played}


def _side(number: int, result: str, points: float) -> dict[str, Any]:
    return {"cid": number, "result": result, "score": _exact(points)}


def _team_event(event: TeamEvent, after: int, planned: int) -> dict[str, Any]:
    """Whoever sits at a team's board is one player to gacrux, which asks only whose team they are in."""
    rules, scoring = event.rules, event.tournament.setup.scoring
    seats = max([rules.boards, *(board.number for match in event.matches for board in match.boards)])
    games: list[dict[str, Any]] = []

    def as_match(match: ScoredMatch) -> dict[str, Any]:
        first = len(games) + 1
        for board in match.boards:
            *letters, played = _RESULTS[_as_played(board.game, board.players)]
            white, black = (
                _side(team * seats + board.number, letter, points)
                for team, letter, points in zip(match.teams, letters, board.points, strict=True)
            )
            games.append({"id": len(games) + 1, "round": match.round, "board": board.number})
            games[-1] |= {"white": white, "black": black, "played": played}
        *letters, played = _REQUESTED_BYE if match.requested and match.result is Result.BYE else _RESULTS[match.result]
        sides = [
            None if it[0] == NOBODY else _side(*it) for it in zip(match.teams, letters, match.match_points, strict=True)
        ]
        ids = list(range(first, len(games) + 1))
        return {"round": match.round, "white": sides[0], "black": sides[1], "played": played, "games": ids}

    match_points, game_points = event.bye_points
    by_match = {"W": rules.win, "D": rules.draw, "L": rules.loss, "Z": 0, "U": 0, "P": match_points, "PG": game_points}
    by_match |= {"FG": rules.boards * scoring.win, "HG": rules.boards * scoring.draw, "ZG": 0, "UG": 0}
    scores = ("game", "match") if rules.by_game_points else ("match", "game")
    given = _event(event.tournament, {}, after, planned)
    given["scoreSystem"] |= {"match": {letter: _exact(points) for letter, points in by_match.items()}}
    given["scoreSystem"] |= dict(zip(("primary", "secondary"), scores, strict=True))
    boosts = [
        {
            **dict.fromkeys(("matchPoints", "gamePoints"), _exact(boost.points)),
            **dict.fromkeys(("firstCompetitor", "lastCompetitor"), team),
            "firstRound": boost.first_round,
            "lastRound": boost.last_round,
        }
        for boost in rules.acceleration
        for team in boost.players
    ]
    return given | {
        "teamTournament": True,
        "teamSize": seats,
        "topColorExplicit": True,
        "pairingSystem": [
            "fideteam",
            {"A": "typea", "B": "typeb"}.get(rules.colour_preferences, "nocolor"),
            "gp+mp" if rules.by_game_points else "mp+gp",
        ],
        "competitors": [
            _competitor(team, None)
            | {"teamId": team, "cplayers": [{"cid": team * seats + n, "teamId": team} for n in range(1, seats + 1)]}
            for team in event.teams
        ],
        "matchList": [as_match(match) for match in event.matches if match.round <= after],
        "gameList": games,
        "accelerated": {"values": boosts},
    }


def _as_played(game: Game, players: tuple[PlayerId, PlayerId]) -> Result:
    """A board's result with the first team's player as White."""
    if NOBODY in players:
        return Result.WHITE_BY_FORFEIT if players[1] == NOBODY else Result.BLACK_BY_FORFEIT
    return game.result if players[0] == game.white else MIRRORED.get(game.result, game.result)
