"""What the earlier rounds mean for the next one, and the terms of its games."""

import hashlib
from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from math import ceil

from rankbook.model.events import Pairing
from rankbook.model.games import FORFEITS, Game, Result
from rankbook.model.players import NOBODY, PlayerId, name_key
from rankbook.model.reasons import Reason, sentences
from rankbook.rules.cga.ranks import handicap
from rankbook.rules.cga.settings import CgaSettings
from rankbook.tournament.scores import mcmahon_scores
from rankbook.tournament.systems import system_of
from rankbook.tournament.tournament import Tournament

# What the earlier rounds mean for the next one.


_NO_CLUB = frozenset({"", "-", "?", "none", "n/a", "xx", "xxx", "xxxx", "nocb"})


class EarlierRounds:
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


# The handicap, komi and board of a Go game.


_USUAL_SIZE = 19
_USUAL_KOMI = 6.5
_HANDICAP_KOMI = 0.5
_RANKS_A_STONE = {9: 6, 13: 3}
"""In a lesson, by the size of the board. It is the clubs' rule of thumb, and no federation's."""


def with_terms(tournament: Tournament, round: int, tables: list[Pairing], rules: CgaSettings | None) -> list[Pairing]:
    """The stronger player of a handicap game takes White. `rules` are those of rank groups, in that system."""
    tables = [replace(table, size=tournament.event.size or _USUAL_SIZE) for table in tables]
    if rules:
        return [_by_rulebook(tournament, table, rules) for table in tables]
    levels = _levels(tournament, round)
    return [_by_gap(tournament, table, levels) for table in tables]


def _by_rulebook(tournament: Tournament, table: Pairing, rules: CgaSettings) -> Pairing:
    white, black = tournament.rank(table.white), tournament.rank(table.black)
    assert white and black, "rank groups are refused without ranks"
    if rules.group(white).novice and rules.group(black).novice:
        table = replace(table, size=tournament.setup.novice_size or table.size)
    terms = handicap(rules, white, black)
    if terms.even:
        why = Reason("pairing.even_game", white=white, black=black) if white.level != black.level else None
        return replace(table, komi=terms.komi, reason=sentences(table.reason, why))
    if white.level < black.level:
        table = table.reversed()
    return replace(table, handicap=terms.stones, komi=terms.komi, reason=sentences(table.reason, terms.reason))


def _levels(tournament: Tournament, round: int) -> dict[PlayerId, int]:
    rule = tournament.setup.handicap
    if rule.by_score and not system_of(tournament).all_play_all:
        zero = tournament.setup.scoring.zero.level
        levels = {player: int(score // 1) + zero for player, score in mcmahon_scores(tournament, round - 1).items()}
    else:
        levels = {player: entry.rank.level for player, entry in tournament.entries.items() if entry.rank}
    return {p: min(level, rule.none_above.level) for p, level in levels.items()} if rule.none_above else levels


def _by_gap(tournament: Tournament, table: Pairing, levels: dict[PlayerId, int]) -> Pairing:
    rule = tournament.setup.handicap
    ranked = tournament.rank(table.white) and tournament.rank(table.black)
    lead = levels[table.white] - levels[table.black] if ranked else 0
    worth = _RANKS_A_STONE.get(table.size or _USUAL_SIZE, 1) if system_of(tournament).scales_handicap else 1
    stones = min(ceil((abs(lead) - rule.reduction) / worth), rule.ceiling) if lead else 0
    if stones <= 0:
        return replace(
            table, komi=next(it for it in (table.komi, tournament.event.komi, _USUAL_KOMI) if it is not None)
        )
    name = tournament.name(table.black if lead > 0 else table.white)
    gap = Reason("pairing.score_gap", count=abs(lead)) if rule.by_score else Reason("pairing.rank_gap", count=abs(lead))
    why = Reason("pairing.stones", name=name, gap=gap, stones=stones)
    if stones == 1:
        why, stones = Reason("pairing.no_komi", name=name, gap=gap), 0
    scale = Reason("lesson.small_board", size=table.size or 0, ranks=worth) if worth > 1 else None
    reason = sentences(table.reason, why, scale)
    return replace(table if lead > 0 else table.reversed(), handicap=stones, komi=_HANDICAP_KOMI, reason=reason)
