"""Which certificate a score earns, or for a dan player a rating."""

from rankbook.model.ranks import STRONGEST_DAN, Grade, Rank
from rankbook.model.reasons import Reason, sentences
from rankbook.rules.cga.settings import CgaSettings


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
