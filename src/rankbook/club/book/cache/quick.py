"""Packs plain Elo's changes without making their reasons. `verify` plays game by game, and holds the two equal."""

from collections import defaultdict

from rankbook.club.book.cache.packing import Packed, pack
from rankbook.model.games import WHITE_SCORE, Games
from rankbook.model.players import PlayerId
from rankbook.rules.elo import Elo, exchange_points
from rankbook.rules.system import never_rated


def play_and_pack(system: Elo, games: Games, history: defaultdict[PlayerId, list[Packed]]) -> None:
    """What `play_all` and then `pack` do, for a system that watches everybody and has no changes waiting."""
    k, working = system.settings.k, list[tuple[float, float, float, float]]()
    plain = {id: own for id, own in system.states.items() if id in system.players and not system.players[id].as_of}
    unrated = games.distinct(("result", "kind"), never_rated)
    rows = zip(*map(games.column, ("id", "white", "black", "result", "date")), unrated, strict=True)
    for row, (id, white, black, result, date, is_unrated) in enumerate(rows):
        if is_unrated or white not in plain or black not in plain:
            system.play(game := games[row])
            pack(system.changes, history)
            system.changes.clear()
            for player in game.players:
                if player in system.states and not system.players[player].as_of:
                    plain[player] = system.states[player]
            continue
        one, other, day, score = plain[white], plain[black], date.toordinal(), WHITE_SCORE[result]
        ratings = [one.rating, other.rating]
        exchange_points(system.settings, ratings, ((0, 1, score),), working)
        (one.rating, other.rating), (own, theirs, expected, gain) = ratings, working.pop()
        history[white].append((id, day, own, one.rating, True, (score, theirs, expected, k, gain)))
        history[black].append((id, day, theirs, other.rating, True, (1 - score, own, 1 - expected, k, -gain)))
        one.games += 1
        other.games += 1
        one.last_played = other.last_played = date
