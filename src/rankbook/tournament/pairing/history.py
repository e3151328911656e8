"""What the earlier rounds mean for the next one."""

import hashlib
from collections import defaultdict
from functools import cached_property

from rankbook.model.games import FORFEITS, Game, Result
from rankbook.model.players import NOBODY, PlayerId, name_key
from rankbook.tournament.systems import system_of
from rankbook.tournament.tournament import Tournament

_NO_CLUB = frozenset({"", "-", "?", "none", "n/a", "xx", "xxx", "xxxx", "nocb"})


class History:
    def __init__(self, tournament: Tournament, round: int) -> None:
        self.tournament = tournament.before(round)
        self.round = round
        self.met: dict[PlayerId, dict[PlayerId, list[int]]] = defaultdict(dict)
        """The rounds in which two players were paired. A bye is a meeting with NOBODY. By FIDE's Dutch rules, a
        forfeit is no meeting."""
        forfeits_count = system_of(tournament).forfeit_is_a_meeting
        for number, games in self.tournament.rounds.items():
            for game in games:
                if game.result in FORFEITS and not forfeits_count:
                    continue
                if game.black != NOBODY or (game.result is Result.BYE and not game.requested):
                    self.met[game.white].setdefault(game.black, []).append(number)
                    self.met[game.black].setdefault(game.white, []).append(number)

    def meetings(self, one: PlayerId, other: PlayerId) -> list[int]:
        return self.met[one].get(other, [])

    @cached_property
    def apart(self) -> list[frozenset[PlayerId]]:
        """Sets of players whom the organiser keeps apart in this round."""
        rules = self.tournament.setup.apart
        return [rule.players for rule in rules if rule.first_round <= self.round <= (rule.last_round or self.round)]

    def household(self, player: PlayerId) -> str:
        return name_key(self.tournament.players[player].household)

    def club(self, player: PlayerId) -> str:
        club = name_key(self.tournament.entries[player].club)
        return "" if club in _NO_CLUB else club

    def country(self, player: PlayerId) -> str:
        country = name_key(self.tournament.players[player].country)
        return "" if country in _NO_CLUB else country

    def colours(self, player: PlayerId) -> list[int]:
        """1 for White and -1 for Black, in each even game that was played."""
        games = self.tournament.cards[player].values()
        return [1 if game.white == player else -1 for game in games if _counts_for_colour(game)]

    def colour_due(self, player: PlayerId) -> int:
        """Above 0 for a player who is due White, below for Black: by the balance, then by the last colours."""
        colours = self.colours(player)
        return -4 * sum(colours) - sum(colours[-2:]) - sum(colours[-1:])

    def in_colour_order(self, one: PlayerId, other: PlayerId) -> tuple[PlayerId, PlayerId]:
        white, black = sorted((one, other), key=lambda player: (-self.colour_due(player), self.lot(player)))
        return white, black

    def sat_out(self, player: PlayerId) -> bool:
        """Missed the last round, or has won by forfeit: a bye on top of that would be hard, or unfair."""
        card = self.tournament.cards[player]
        away = self.round > 1 and (self.round - 1 not in card or self.tournament.is_absent(player, self.round - 1))
        return away or any(game.result in FORFEITS and game.points(player) for game in card.values())

    def due_a_bye(self, player: PlayerId) -> bool:
        return not self.meetings(player, NOBODY) and not self.sat_out(player)

    def lot(self, player: PlayerId) -> bytes:
        """A repeatable draw, different in each round."""
        return hashlib.sha256(f"{self.round} {name_key(self.tournament.name(player))}".encode()).digest()


def _counts_for_colour(game: Game) -> bool:
    even = not game.handicap and (game.komi is None or game.komi > 1)
    return game.was_played and game.colours_known and even
