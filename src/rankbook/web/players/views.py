from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.html import format_html_join

from rankbook.club.accounts.rights import Right
from rankbook.club.awards.holdings import career_of
from rankbook.club.book import careers
from rankbook.club.book.declaring import may_declare
from rankbook.club.book.leaders import is_still_open, place_of
from rankbook.club.book.membership import status_of
from rankbook.club.book.models import PlayerRow, RatingList, Status
from rankbook.club.book.players import search_players
from rankbook.club.book.ratings import player_rating
from rankbook.club.federations.ratings import latest_ratings
from rankbook.web.players import showing
from rankbook.web.players.forms import MembershipForm
from rankbook.web.shell.access import needs, own_player
from rankbook.web.shell.asking import player_or_404
from rankbook.web.shell.club import club_of
from rankbook.web.shell.paging import fetched_page
from rankbook.web.shell.pickers import MOST_SUGGESTIONS, picker_labels

_GAMES_ON_A_PAGE = 20


@needs(Right.READ)
def show(request: HttpRequest, pk: int) -> HttpResponse:
    player = player_or_404(pk)
    if player.id != pk:
        return redirect("players:show", player.id)
    lists = [each for each, _listing in careers.lists_of(player.id)]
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
        context["list_gives_rank"] = chosen and showing.gives_rank(chosen)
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
        "rows": [showing.game_row(player.id, change) for change in rating.changes],
        "graph": showing.graph(rating_list, rating),
        "plays_like": showing.plays_like(rating) if rating_list.sport != "chess" else None,
        "bar": showing.promotion_bar(rating),
        "titles": showing.titles(rating),
        "norms": showing.norms(rating),
    }
