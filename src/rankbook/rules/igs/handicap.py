"""The proper handicap for two ranks, and what the handicap of a game was worth."""

import math
from dataclasses import replace

from rankbook.model.handicap import Handicap
from rankbook.model.ranks import Grade, Rank
from rankbook.model.reasons import Reason, sentences
from rankbook.rules.igs.ranks import entering, half_levels, shown_rank
from rankbook.rules.igs.settings import Handicaps, IgsSettings


def handicap(settings: IgsSettings, one: Rank, other: Rank) -> Handicap:
    """The weaker player is Black. Of two equals, the first is."""
    (low, black), (high, white) = sorted((_placed(settings, one), _placed(settings, other)), key=lambda pair: pair[0])
    gap, proper = high - low, settings.handicap.proper
    terms = proper[min(gap, len(proper) - 1)]
    if not gap:
        why = Reason("handicap.same_rank", rank=black) if black == white else None
        given = Reason("handicap.even", komi=terms.komi)
    else:
        why = Reason("handicap.levels", gap=gap / 2)
        given = Reason("handicap.no_komi", black=black, komi=terms.komi)
    if terms.stones:
        given = Reason("handicap.stones", black=black, stones=terms.stones, komi=terms.komi)
    warning = Reason("handicap.too_far", most=(len(proper) - 1) / 2) if gap >= len(proper) else None
    if outside := [rank for rank in (black, white) if rank.grade in (Grade.BEGINNER, Grade.PRO)]:
        warning = Reason("handicap.no_points", rank=outside[0])
    return Handicap(black, white, terms.stones, terms.komi, not gap, sentences(why, given, warning))


def worth(rules: Handicaps, stones: int | None, komi: float | None) -> int:
    """In half levels, to the nearest; a tie goes up."""
    if komi is None:
        komi = rules.blank_komi_with_stones if stones else rules.even_komi
    return math.floor(2 * (max(stones or 0, 1) - 1 + (rules.even_komi - komi) / rules.komi_per_level) + 0.5 + 1e-9)


def _placed(settings: IgsSettings, rank: Rank) -> tuple[int, Rank]:
    """A rank's half levels, and how it shows. Beginners stand just below the scale, professionals just above."""
    standing = entering(settings, rank)
    if standing.outside:
        return (2 * settings.scale.top + 2 if rank.grade is Grade.PRO else -2), standing.outside
    standing = replace(standing, established=rank.mark != "?")
    return half_levels(settings.scale, standing), shown_rank(settings.scale, standing)
