"""A child's progress report, put into words once for both the page and the PDF. It is for families: no advice."""

from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from rankbook.club.advice.advising import Play, play_of
from rankbook.club.awards.holdings import Holding, holding
from rankbook.club.book import ratings
from rankbook.club.book.models import Club, PlayerRow, RatingList
from rankbook.club.book.ratings import PlayerRating, player_rating
from rankbook.documents.progress_report import Chart, ProgressReport, ReportPart
from rankbook.model.games import UNDATED
from rankbook.model.ranks import Rank
from rankbook.rules.system import outcome
from rankbook.web.players import views
from rankbook.web.shell.graph import Graph, Point, draw
from rankbook.web.shell.tags import day, figure
from rankbook.web.shell.words import say

_MOST_AWARDS = 6


def progress_report(club: Club, player: PlayerRow) -> ProgressReport[Graph]:
    """A fit is left out, since its estimate would say what the advice says."""
    play, go = play_of(player.id), holding(player)
    certificates = bool(go.rules and go.entry)
    lists = (each for each, _listing in ratings.lists_of(player.id) if each.chosen or not go.counted)
    lines = ((each, player_rating(each, player.id, limit=1)) for each in lists)
    rating_list, rating = next((pair for pair in lines if pair[1] and pair[1].system.exact), (None, None))
    wins = sum(game.points(player.id) == 1 for game in play.this_year)
    figures = [(_("Games in a year"), str(len(play.this_year))), (pgettext("number of games", "Won"), str(wins))]
    charts = []
    if go.counted:
        figures.insert(0, (_("Certificate"), str(go.counted)))
        if graph := _certificate_graph(club, go, play):
            charts.append(Chart(_("Certificate over time"), graph, steps=True))
    if go.raised and go.rules:
        figures.insert(0, (_("Rank"), str(go.raised)))
    if rating_list and rating and (graph := views.graph(rating_list, rating)):
        charts.append(Chart(str(rating_list), graph, steps=False))
    if rating and rating.listing.rank and rating.listing.rank != go.rank and go.rank:
        rating = None  # a list's rank beside the child's own would be two answers to one question
    if rating_list and rating:
        figures.append((str(rating_list), str(rating.listing.rank or figure(rating.listing.rating, rating.decimals))))
    games = [
        (day(game.date), opponent.public_name, str(event), say(outcome(game.points(player.id))))
        for game, opponent, event in play.latest
    ]
    awards = list(_awards(go, rating))[:_MOST_AWARDS]
    goals = [(goal,) for goal in _goals(go, rating_list, rating)]
    return ProgressReport(
        title=_("Progress report"),
        name=player.printed_name(given_first=club.given_first),
        about=" · ".join(filter(None, (player.school, player.school_class))),
        issued=" · ".join(filter(None, (club.name, day(club.today())))),
        figures=figures,
        charts=charts,
        goals=ReportPart(_("Next goal"), goals, _("Keep playing!")),
        awards=ReportPart(_("Certificates") if certificates else _("Titles"), awards, _("The first is still to come.")),
        games=ReportPart(_("Latest games"), games, _("No games yet.")),
        footnote=_about_ranks() if certificates else "",
    )


def _about_ranks() -> str:
    counting = _(
        "Beginners start at about 30 kyu, written 30k, and count down as they improve. After 1 kyu come the dan ranks, "
        "written 1d and up, which are like a black belt."
    )
    return " ".join((counting, _("Ranks are North American and European ones: a 15k here is about 4k in China.")))


def _certificate_graph(club: Club, go: Holding, play: Play) -> Graph | None:
    first = next((game.date for game in play.games if game.date != UNDATED), None)
    points = [Point(when, each.rank.level) for each in reversed(go.gained) if (when := each.date or first)]
    points.sort(key=lambda point: point.day)
    if points and points[-1].day < club.today():
        points.append(Point(club.today(), points[-1].value))
    return draw(points, steps=True, label=lambda level: str(Rank.at(round(level))))


def _awards(go: Holding, rating: PlayerRating | None) -> Iterator[tuple[str, ...]]:
    """The latest first: what, where and when."""
    for code, name in views.titles(rating) if rating else ():
        yield code, name, ""
    for each in go.gained:
        yield str(each.rank), each.where or _("Held already"), day(each.date)


def _goals(go: Holding, rating_list: RatingList | None, rating: PlayerRating | None) -> Iterator[str]:
    if go.dan:
        yield say(go.dan)
    for wins, rank in go.steps[:1]:
        yield ngettext(
            "Entering the next rating tournament as %(entry)s, %(wins)d win earns the %(rank)s certificate.",
            "Entering the next rating tournament as %(entry)s, %(wins)d wins earn the %(rank)s certificate.",
            wins,
        ) % {"entry": go.entry, "wins": wins, "rank": rank}
    for goal in rating.goals[:1] if rating else ():
        yield _("%(list)s: %(goal)s") % {"list": rating_list, "goal": say(goal)}
