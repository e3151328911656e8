"""Handicaps in the rating tournament: smaller among weaker children, whose ranks are less sure."""

from rankbook.model.handicap import Handicap
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, sentences
from rankbook.rules.cga.settings import CgaSettings


def handicap(settings: CgaSettings, one: Rank, other: Rank) -> Handicap:
    """The weaker player is Black. Of two equals, the first is."""
    weaker, stronger = sorted((one, other), key=lambda rank: rank.level)
    count, why = _count(settings, weaker, stronger)
    rules = settings.handicap
    stones = min(count, rules.most_stones)
    if stones <= 0:
        terms = Reason("handicap.even", komi=rules.even_komi)
        return Handicap(weaker, stronger, 0, rules.even_komi, True, sentences(why, terms))
    if stones == 1:
        terms = Reason("handicap.no_komi", black=weaker, komi=rules.handicap_komi)
    else:
        terms = Reason("handicap.stones", black=weaker, stones=stones, komi=rules.handicap_komi)
    capped = Reason("handicap.most", stones=stones) if count > stones else None
    return Handicap(weaker, stronger, stones * (stones > 1), rules.handicap_komi, False, sentences(why, capped, terms))


def _count(settings: CgaSettings, weaker: Rank, stronger: Rank) -> tuple[int, Reason]:
    """0 or less for an even game, 1 for no komi, else stones."""
    low, high = settings.group(weaker), settings.group(stronger)
    gap = stronger.level - weaker.level
    if low.novice and high.novice:
        return min(gap, 1) * settings.handicap.between_novices, Reason("handicap.novices")
    if low.novice:
        return settings.handicap.novice_against_other, Reason("handicap.novice_up")
    if not gap:
        return 0, Reason("handicap.same_rank", rank=weaker)
    group = low if low.keeps_rule else high
    if group.reduction:
        return gap - group.reduction, Reason("handicap.reduced", gap=gap, group=group.name, reduction=group.reduction)
    return gap, Reason("handicap.full", gap=gap, group=group.name)
