"""A child's wins at one event, the rank that they earn and why, and the handicap between two ranks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from rankbook.model.games import FORFEITS, Game, Result
from rankbook.model.handicap import Handicap
from rankbook.model.players import PlayerId
from rankbook.model.ranks import STRONGEST_DAN, Grade, Rank
from rankbook.model.reasons import Reason, sentences
from rankbook.rules.cga.settings import CgaSettings, WinValues


@dataclass(frozen=True, slots=True)
class Score:
    points: float
    wins: int
    """The points, rounded."""
    games: int
    """Byes and games without a result included."""
    byes: int
    forfeits_won: int
    missing: int
    """Games that have no result yet."""


def score(values: WinValues, player: PlayerId, games: Sequence[Game]) -> Score:
    points = sum(_worth(values, player, game) for game in games)
    results = [game.result for game in games]
    return Score(
        points=points,
        wins=math.floor(points + 1e-9) if values.rounding == "down" else math.ceil(points - 1e-9),
        games=len(games),
        byes=results.count(Result.BYE) if values.bye == 1 else 0,
        forfeits_won=sum(game.result in FORFEITS and _worth(values, player, game) == 1 for game in games),
        missing=results.count(Result.UNFINISHED),
    )


def _worth(values: WinValues, player: PlayerId, game: Game) -> float:
    if game.result in FORFEITS:
        return values.forfeit * game.points(player)
    special = {Result.BYE: values.bye, Result.HALF_BYE: values.half_bye, Result.DRAW: values.draw}
    return special.get(game.result, game.points(player))


def table_rank(settings: CgaSettings, entry: Rank, wins: int, *, first_timer: bool) -> Rank | None:
    """The cell for this entry rank and score, before it is compared with the certificate held."""
    if wins < 1:
        return None
    level, column = max(entry.level, settings.groups[0].weakest.level), min(wins, settings.games) - 1
    tables = (settings.table, settings.first_timers_table) if first_timer else (settings.table,)
    return next((cell for table in tables if level in table and (cell := table[level][column])), None)


def by_wins(settings: CgaSettings, entry: Rank, wins: int, held: Rank | None) -> Rank | None:
    """The certificate that so many wins earn. The champions' group earns none by wins."""
    if settings.group(entry) is settings.champions:
        return None
    return _if_stronger(table_rank(settings, entry, wins, first_timer=held is None), held)


def next_step(settings: CgaSettings, entry: Rank, wins: int, held: Rank | None) -> tuple[int, Rank] | None:
    """The fewest wins that earn more than `wins` do, and what they earn."""
    so_far = by_wins(settings, entry, wins, held)
    for more in range(wins + 1, settings.games + 1):
        if better := _if_stronger(by_wins(settings, entry, more, held), so_far):
            return more, better
    return None


def by_rating(
    settings: CgaSettings, rating: float | None, games: int | None, held: Rank | None
) -> tuple[Rank | None, Reason]:
    """A dan player's certificate, which follows the association's rating; and what the next one takes."""
    dan = settings.dan
    if rating is None:
        return None, Reason("cga.dan_no_rating")
    newcomer = held is None or held.grade is not Grade.DAN
    if newcomer and (games or 0) < dan.newcomer_games:
        return None, Reason("cga.dan_few_games", needed=dan.newcomer_games, games=games or 0)
    strict = newcomer and dan.newcomer_must_exceed
    ranks = [Rank.at(level) for level in range(dan.lowest.level, STRONGEST_DAN)]
    reached = [rank for rank in ranks if rating > dan.line(rank) or (rating == dan.line(rank) and not strict)]
    earned = _if_stronger(reached[-1] if reached else None, held)
    if earned:
        verdict = Reason("cga.dan_earned", rating=rating, rank=earned, line=dan.line(earned))
    else:
        verdict = Reason("cga.dan_rating", rating=rating)
    goal = next((rank for rank in ranks if _if_stronger(rank, earned or held)), None)
    if goal is None:
        return earned, verdict
    if strict and not earned:
        return earned, sentences(verdict, Reason("cga.dan_needs_above", rank=goal, line=dan.line(goal)))
    return earned, sentences(verdict, Reason("cga.dan_needs", rank=goal, line=dan.line(goal)))


def _if_stronger(rank: Rank | None, held: Rank | None) -> Rank | None:
    return rank if rank and (held is None or rank.level > held.level) else None


_WINS_IN_WORDS = {
    1: Reason("cga.one_win"),
    2: Reason("cga.two_wins"),
    3: Reason("cga.three_wins"),
    4: Reason("cga.four_wins"),
    5: Reason("cga.five_wins"),
}


def what_was_played(entry: Rank, score: Score) -> Reason:
    return sentences(
        Reason("cga.entered", entry=entry, points=score.points, games=score.games),
        Reason("cga.byes", count=score.byes) if score.byes else None,
        Reason("cga.forfeits", count=score.forfeits_won) if score.forfeits_won else None,
        Reason("cga.rounded", points=score.points, wins=score.wins) if score.wins != score.points else None,
    )


def what_it_earns(settings: CgaSettings, entry: Rank, score: Score, held: Rank | None) -> Reason | None:
    earned = by_wins(settings, entry, score.wins, held)
    for_anybody = table_rank(settings, entry, score.wins, first_timer=False)
    if earned:
        return Reason("cga.earns", rank=earned) if for_anybody else Reason("cga.earns_first", rank=earned)
    if for_anybody and held:
        return Reason("cga.already_held", rank=for_anybody, held=held)
    return None


def what_more_would_earn(
    settings: CgaSettings, entry: Rank, score: Score, held: Rank | None, *, still_open: bool
) -> Reason | None:
    step = next_step(settings, entry, score.wins, held)
    if step is None:
        too_low = held and not table_rank(settings, entry, score.wins, first_timer=False)
        return Reason("cga.entered_too_low", held=held) if held and too_low else None
    wins, rank = _WINS_IN_WORDS.get(step[0], Reason("cga.many_wins", count=step[0])), step[1]
    if still_open and step[0] <= score.points + score.missing + settings.games - score.games:
        return Reason("cga.would_earn", wins=wins, rank=rank)
    return Reason("cga.would_have_earned", wins=wins, rank=rank)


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
