"""Why a child earned a certificate or did not, as a teacher would tell a parent."""

from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, sentences
from rankbook.rules.cga.promotion import by_wins, next_step, table_rank
from rankbook.rules.cga.scores import Score
from rankbook.rules.cga.settings import CgaSettings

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
