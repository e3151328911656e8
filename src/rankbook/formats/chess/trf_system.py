"""A TRF's line 192, which claims a pairing system. FIDE's checkers hold the rounds to it, so they are tried first."""

from collections.abc import Sequence

from rankbook.model.games import UNPAIRED, Result
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.reasons import Reason
from rankbook.tournament import fide
from rankbook.tournament.systems import system_of
from rankbook.tournament.tournament import Tournament

_MOST_REPAIRED = 400
"""Players. Pairing a larger event again would take minutes, so its own word that it is FIDE-rated is taken."""


def system_code(tournament: Tournament, order: Sequence[PlayerId]) -> tuple[str, Reason | None]:
    """The code, and why it is not the one that the event's system would suggest. `order` is by start number."""
    setup, system = tournament.setup, system_of(tournament)
    if system.all_play_all:
        if setup.cycles > 2:
            return f"BERGER_ROUNDROBIN_G{setup.cycles}", None
        double = "DOUBLE" * (setup.cycles == 2)
        return f"BERGER_{double}ROUNDROBIN" if _follows_berger(tournament, order) else "CUSTOM_ROUNDROBIN", None
    if not system.prescribed or (len(order) > _MOST_REPAIRED and not setup.fide_rated):
        return "CUSTOM_SWISS", None
    for round in range(1, tournament.last_round + 1) if len(order) <= _MOST_REPAIRED else ():
        if not _is_dutch(tournament, round, order):
            return "CUSTOM_SWISS", Reason("export.not_dutch", round=round)
    return "FIDE_DUTCH_2026", None


def _is_dutch(tournament: Tournament, round: int, order: Sequence[PlayerId]) -> bool:
    games = [game for game in tournament.rounds.get(round, ()) if game.result not in UNPAIRED]
    if not games or tournament.before(round).missing_results():
        return False
    apart = [a.players for a in tournament.setup.apart if a.first_round <= round <= (a.last_round or round)]
    pairing = fide.pair(tournament, round, order, tournament.present(round), apart)
    byes = [game for game in tournament.rounds[round] if game.result is Result.BYE and not game.requested]
    played = {(game.white, game.black) for game in games} | {(game.white, NOBODY) for game in byes}
    return pairing is not None and {(pair.white, pair.black) for pair in pairing.pairs} == played


def _follows_berger(tournament: Tournament, order: Sequence[PlayerId]) -> bool:
    """Counted from 0, two players' numbers add up to the round's. The last of an even field meets whoever is left."""
    numbers, rounds = {player: number for number, player in enumerate(order)}, len(order) - 1 + len(order) % 2
    for game in (game for game in tournament.games if game.result not in UNPAIRED):
        low, high = sorted(numbers[player] for player in game.players)
        if (low + (low if high == rounds else high) - (game.round or 1) + 1) % rounds:
            return False
    return True
