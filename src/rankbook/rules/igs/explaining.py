"""Why a game moved a player's points or did not, and what their next rank takes."""

from rankbook.model.games import Game
from rankbook.model.ranks import Grade, Rank
from rankbook.model.reasons import Reason, sentences
from rankbook.rules.igs.ranks import IgsStanding, bar
from rankbook.rules.igs.settings import IgsSettings, Rated
from rankbook.rules.system import never_rated, outcome


def why_unrated(rated: Rated, game: Game) -> Reason | None:
    """Why a game counts for nobody, not even as a beginner's win."""
    too_short = game.moves is not None and game.moves < rated.least_moves
    return never_rated(game) or (Reason("igs.too_short", least=rated.least_moves) if too_short else None)


def game_reason(
    score: float, opponent: Rank, edge: int, base: float, recent: int, multiplier: float, change: int
) -> Reason:
    """`edge` is the mismatch in the player's favour, in half levels."""
    if edge > 0:
        game = Reason("igs.favourite", outcome=outcome(score), opponent=opponent, levels=edge / 2, points=float(base))
    elif edge < 0:
        game = Reason("igs.underdog", outcome=outcome(score), opponent=opponent, levels=-edge / 2, points=float(base))
    else:
        game = Reason("igs.proper", outcome=outcome(score), opponent=opponent, points=float(base))
    faster = Reason("igs.multiplied", count=recent, multiplier=multiplier, change=change) if multiplier != 1 else None
    return sentences(game, faster)


def rank_change(before: Rank, after: Rank) -> Reason | None:
    if after.level > before.level:
        return Reason("igs.promoted", rank=after)
    if after.level < before.level:
        return Reason("igs.demoted", rank=after)
    return Reason("igs.established", rank=after) if before.mark == "?" != after.mark else None


def goals(settings: IgsSettings, standing: IgsStanding) -> list[Reason]:
    scale, marks = settings.scale, bar(settings.scale, standing)
    if marks is None:
        to_win = settings.beginners.wins - standing.beginner_wins
        is_beginner = standing.outside is not None and standing.outside.grade is Grade.BEGINNER
        return [Reason("igs.goal_wins", count=to_win, rank=scale.weakest)] if is_beginner else []
    found = []
    if not standing.established:
        found.append(Reason("igs.goal_valid", count=max(settings.entering.valid_games - standing.valid_games, 1)))
    if marks.promotion is not None:
        rank = scale.rank(standing.step + 1)
        found.append(Reason("igs.goal_up", count=marks.promotion - marks.points, rank=rank, points=marks.promotion))
    if marks.demotion is not None:
        found.append(Reason("igs.goal_down", rank=scale.rank(standing.step), points=marks.demotion))
    return found
