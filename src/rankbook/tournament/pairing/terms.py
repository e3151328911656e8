"""The handicap, komi and board of a Go game."""

from dataclasses import replace
from math import ceil

from rankbook.model.events import Pairing
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, sentences
from rankbook.rules.cga.ranks import handicap
from rankbook.rules.cga.settings import CgaSettings
from rankbook.tournament.scores import mcmahon_scores
from rankbook.tournament.systems import system_of
from rankbook.tournament.tournament import Tournament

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
