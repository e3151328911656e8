"""A player's figures, in the shapes that their page draws."""

from statistics import NormalDist
from typing import NamedTuple

from django.utils.translation import gettext as _

from rankbook.club.awards.holdings import main_list
from rankbook.club.book.careers import rating_graph
from rankbook.club.book.models import EventRow, RatingList
from rankbook.club.book.ratings import PlayerChange, PlayerRating
from rankbook.model.events import Sport
from rankbook.model.games import FORFEITS, Game, Result
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Rank
from rankbook.rules.igs.engine import Igs
from rankbook.rules.igs.ranks import bar
from rankbook.rules.strength.engine import WholeHistory
from rankbook.rules.system import Norm
from rankbook.web.shell.graph import Graph, Point, draw

_RANGE = NormalDist().inv_cdf(0.9)


class ChangeLine(NamedTuple):
    change: PlayerChange
    outcome: str
    tone: str
    """A badge's class."""
    colour: str
    moved: float | None


class BarMark(NamedTuple):
    at: str
    """Per cent of the bar."""
    points: int
    label: str = ""


class PromotionBar(NamedTuple):
    low: BarMark
    start: BarMark
    plus: BarMark
    high: BarMark
    now: BarMark


def game_row(player: PlayerId, change: PlayerChange) -> ChangeLine:
    game = change.game
    moved = None if change.before is None or change.after is None else change.after - change.before
    colour = ("white" if game.white == player else "black") if game and game.colours_known and change.opponent else ""
    return ChangeLine(change, *outcome(player, game), colour, moved if moved or change.rated else None)


def outcome(player: PlayerId, game: Game | None) -> tuple[str, str]:
    if game is None:
        return _("Adjusted"), "info"
    if game.was_played:
        return {1.0: (_("Won"), "good"), 0.5: (_("Drew"), ""), 0.0: (_("Lost"), "bad")}[game.points(player)]
    if game.result in FORFEITS:
        return _("Forfeit"), ""
    return {Result.ABSENT: _("Absent"), Result.UNFINISHED: _("Unfinished")}.get(game.result, _("Bye")), ""


def graph(rating_list: RatingList, rating: PlayerRating) -> Graph | None:
    return draw([Point(*point) for point in rating_graph(rating_list, rating)], steps=isinstance(rating.system, Igs))


def gives_rank(rating_list: RatingList) -> bool:
    """A list that the club did not choose, such as a ladder's own, shows no rank beside that of one that it did."""
    return rating_list.chosen or main_list(Sport.GO) == rating_list


def plays_like(rating: PlayerRating) -> tuple[Rank, Rank, Rank] | None:
    """A fitted rating as a Go rank, with the weaker and the stronger end of its 80% range."""
    system, listing = rating.system, rating.listing
    if not (isinstance(system, WholeHistory) and listing.games and listing.rating is not None):
        return None
    margin = _RANGE * (listing.deviation or 0)
    rank, low, high = (system.rank_at(rating.standing, listing.rating + side * margin) for side in (0, -1, 1))
    return (rank, low, high) if rank and low and high else None


def promotion_bar(rating: PlayerRating) -> PromotionBar | None:
    """From the fewest points that keep the rank to those that reach the next."""
    if not isinstance(rating.system, Igs) or not (marks := bar(scale := rating.system.settings.scale, rating.standing)):
        return None
    rank = scale.rank(rating.standing.step)
    low = marks.start if marks.demotion is None else marks.demotion
    high = marks.start + scale.per_rank if marks.promotion is None else marks.promotion

    def mark(points: int, label: object = "") -> BarMark:
        return BarMark(f"{100 * min(max((points - low) / (high - low), 0), 1):.2f}", points, str(label))

    return PromotionBar(
        mark(low, "" if marks.demotion is None else Rank.at(rank.level - 1)),
        mark(marks.start, rank),
        mark(marks.plus, f"{rank}+"),
        mark(high, "" if marks.promotion is None else Rank.at(rank.level + 1)),
        mark(marks.points),
    )


def titles(rating: PlayerRating) -> list[tuple[str, str]]:
    """The code and name of each, the highest first."""
    return [(code, _title_name(rating, code)) for code in reversed(rating.listing.titles or ())]


def norms(rating: PlayerRating) -> list[tuple[Norm, str, EventRow | None]]:
    """The highest of each event, which counts for the lower titles too, with its title's name. The latest first."""
    highest = {norm.event: norm for norm in rating.listing.norms or ()}
    scored = sorted(highest.values(), key=lambda norm: norm.date, reverse=True)
    events = EventRow.objects.in_bulk({norm.event for norm in scored})
    return [(norm, _title_name(rating, norm.title), events.get(norm.event)) for norm in scored]


def _title_name(rating: PlayerRating, code: str) -> str:
    return next((title.name for title in getattr(rating.system.settings, "titles", ()) if title.code == code), code)
