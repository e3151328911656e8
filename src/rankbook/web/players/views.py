"""A player's page, their household, and their data."""

from statistics import NormalDist
from typing import Any, NamedTuple

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.html import format_html_join
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.awards.holdings import career_of, main_list
from rankbook.club.book import households, ratings
from rankbook.club.book.households import status_of
from rankbook.club.book.models import EventRow, Guardian, PlayerRow, RatingList, Status
from rankbook.club.book.players import search_players
from rankbook.club.book.privacy import erase_player, export_player
from rankbook.club.book.raising import may_declare
from rankbook.club.book.ratings import PlayerChange, PlayerRating, is_still_open, place_of, player_rating, rating_graph
from rankbook.club.federations.ratings import latest_ratings
from rankbook.club.publishing.families import family_of
from rankbook.model.events import Sport
from rankbook.model.games import FORFEITS, Game, Result
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Rank
from rankbook.rules.igs.engine import Igs
from rankbook.rules.igs.ranks import bar
from rankbook.rules.strength.engine import WholeHistory
from rankbook.rules.system import Norm
from rankbook.web.players.forms import EraseForm, GuardianForm, HouseholdNameForm, MembershipForm, MoveForm
from rankbook.web.shell.access import actor_of, needs, own_player
from rankbook.web.shell.asking import fetched_page, player_or_404
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import MOST_SUGGESTIONS, picker_labels, posted, refusals
from rankbook.web.shell.graph import Graph, Point, draw
from rankbook.web.shell.words import language
from rankbook.wording.languages import LANGUAGES

# A player's figures, in the shapes that their page draws.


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


_GAMES_ON_A_PAGE = 20


@needs(Right.READ)
def show(request: HttpRequest, pk: int) -> HttpResponse:
    player = player_or_404(pk)
    if player.id != pk:
        return redirect("players:show", player.id)
    lists = [each for each, _listing in ratings.lists_of(player.id)]
    chosen = RatingList.objects.filter(slug=request.GET.get("list", "").replace("\0", "")).first()
    chosen = chosen or next(iter(lists), None)
    context: dict[str, Any] = {"title": player.name, "player": player, "list": chosen}
    context["lists"] = [*lists, chosen] if chosen and chosen not in lists else lists
    context["official_ratings"] = latest_ratings(player)
    context["may_declare"] = own_player(request) == player.id and may_declare(player)
    if (status := status_of(player.id, club_of(request).today())) != Status.MEMBER:
        context["membership"] = MembershipForm.LABELS[status]
    if not chosen or chosen.sport != "chess":
        context["holding"], context["outcomes"] = career_of(player)
        context["list_gives_rank"] = chosen and gives_rank(chosen)
    return render(request, "players/show.html", context | (_in_list(request, player, chosen) if chosen else {}))


@needs(Right.READ)
def suggest(request: HttpRequest) -> HttpResponse:
    """The options of a `PlayerField`, whose name is `field`."""
    found = search_players(request.GET.get(request.GET.get("field", ""), "")[:100])[:MOST_SUGGESTIONS]
    options = zip(picker_labels(list(found)), found, strict=True)
    rows = (
        (label, ", ".join(filter(None, (player.school, player.school_class))) or label) for label, player in options
    )
    return HttpResponse(format_html_join("", '<option value="{}">{}</option>', rows))


def _in_list(request: HttpRequest, player: PlayerRow, rating_list: RatingList) -> dict[str, Any]:
    rating, page = fetched_page(
        request,
        lambda **part: player_rating(rating_list, player.id, **part),
        lambda found: found.total_changes if found else 0,
        _GAMES_ON_A_PAGE,
    )
    if rating is None:
        return {}
    figure = rating.listing.rating
    is_placed = rating.active is not False and not player.erased
    return {
        "rating": rating,
        "listing": rating.listing,
        "page": page,
        "pending": rating.pending and is_still_open(rating_list),
        "place": place_of(rating_list, player, figure) if is_placed and figure is not None else None,
        "rows": [game_row(player.id, change) for change in rating.changes],
        "graph": graph(rating_list, rating),
        "plays_like": plays_like(rating) if rating_list.sport != "chess" else None,
        "bar": promotion_bar(rating),
        "titles": titles(rating),
        "norms": norms(rating),
    }


# A child's household: who is in it, and whom to contact.


@needs(Right.ORGANISE)
def show_household(request: HttpRequest, pk: int) -> HttpResponse:
    player, act = player_or_404(pk), request.POST.get("act")
    naming = HouseholdNameForm(request.POST if act == "rename" else None, initial={"name": player.household})
    moving = MoveForm(request.POST if act == "join" else None)
    if naming.is_valid():
        with refusals(naming):
            renamed = households.rename_household(actor_of(request), player.id, naming.cleaned_data["name"])
            messages.success(request, _("Saved.") if renamed else _("Nothing was changed."))
            return redirect("players:household", player.id)
    if act == "part" or moving.is_valid():
        sibling = moving.cleaned_data["sibling"] if moving.is_bound else None
        moved = households.move_to_household(actor_of(request), player.id, sibling)
        done = _("Moved. The link of their old household no longer shows them.")
        messages.success(request, done if moved else _("Nothing was changed."))
        return redirect("players:household", player.id)
    guardians = player.household_row.guardians.all() if player.household_row else ()
    context = {
        "title": _("Household"),
        "player": player,
        "children": family_of(player.id).children,
        "guardians": [(each, LANGUAGES.get(each.language)) for each in guardians],
        "naming": naming,
        "moving": moving,
    }
    return render(request, "players/household.html", context)


@needs(Right.ORGANISE)
def guardian(request: HttpRequest, pk: int, guardian: int | None = None) -> HttpResponse:
    player, actor = player_or_404(pk), actor_of(request)
    row = None if guardian is None else get_object_or_404(Guardian, pk=guardian, household__players=player)
    if row and "remove" in request.POST:
        households.remove_guardian(actor, player.id, row.id)
        messages.success(request, _("Removed %(name)s.") % {"name": row})
        return redirect("players:household", player.id)
    form = GuardianForm(posted(request), initial=vars(row) if row else None)
    if form.is_valid():
        with refusals(form):
            if row:
                households.edit_guardian(actor, player.id, row.id, **form.cleaned_data)
            else:
                households.add_guardian(actor, player.id, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return redirect("players:household", player.id)
    title = _("Edit a guardian") if row else _("Add a guardian")
    return render(request, "players/guardian.html", {"title": title, "player": player, "form": form, "guardian": row})


@needs(Right.ORGANISE)
@require_POST
def export(request: HttpRequest, pk: int) -> HttpResponse:
    player = player_or_404(pk)
    return JsonResponse(
        export_player(actor_of(request), player.id, language()),
        json_dumps_params={"ensure_ascii": False, "indent": 2},
        headers={"Content-Disposition": f'attachment; filename="player-{player.id}.json"'},
    )


@needs(Right.ORGANISE)
def erase(request: HttpRequest, pk: int) -> HttpResponse:
    player = player_or_404(pk)
    form = EraseForm(posted(request), player)
    if form.is_valid():
        with refusals(form):
            erase_player(actor_of(request), player.id)
            messages.success(request, _("The player's personal details are erased."))
            return redirect("players:index")
    return render(request, "players/privacy.html", {"title": _("Export or erase"), "player": player, "form": form})
