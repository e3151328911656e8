from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from rankbook.club.accounts.rights import Right
from rankbook.club.book import players
from rankbook.web.shell.access import needs, rights_of
from rankbook.web.shell.asking import search_in
from rankbook.web.shell.paging import page_of


@needs(Right.READ)
def index(request: HttpRequest) -> HttpResponse:
    everybody = {"school": _("Every school"), "school_class": _("Every class")}
    if Right.ORGANISE in rights_of(request):
        everybody["household"] = _("Every household")
    chosen = {name: value for name in everybody if (value := request.GET.get(name, "").replace("\0", ""))}
    search = search_in(request)
    context = {
        "title": _("Players"),
        "page": page_of(request, players.search_players(search).filter(**chosen)),
        "narrowed": bool(search or chosen),
        "filters": [(name, label, _known(name), chosen.get(name)) for name, label in everybody.items()],
    }
    return render(request, "players/index.html", context)


def _known(column: str) -> list[str]:
    named = players.present_players().exclude(**{column: ""})
    return list(named.order_by(column).values_list(column, flat=True).distinct())
