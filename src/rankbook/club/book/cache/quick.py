"""A bare loop that packs plain Elo's changes as it goes. `verify` plays game by game, and so holds the two equal."""

from collections import defaultdict

from rankbook.club.book.cache.packing import Packed, pack
from rankbook.model.games import WHITE_SCORE, Games
from rankbook.model.players import PlayerId
from rankbook.rules.elo import Elo, expected_score
from rankbook.rules.system import never_rated


def play_and_pack(system: Elo, games: Games, history: defaultdict[PlayerId, list[Packed]]) -> None:
    """What `play_all` and then `pack` do, for a system that watches everybody and has no changes waiting."""
    k, scale = system.settings.k, system.settings.scale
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
        own, theirs = one.rating, other.rating
        expected = expected_score(own, theirs, scale)
        gain = k * (score - expected)
        one.rating, other.rating = own + gain, theirs - gain
        history[white].append((id, day, own, one.rating, True, (score, theirs, expected, k, gain)))
        history[black].append((id, day, theirs, other.rating, True, (1 - score, own, 1 - expected, k, -gain)))
        one.games += 1
        other.games += 1
        one.last_played = other.last_played = date
