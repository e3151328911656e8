"""The menu. Each person sees the entries whose pages their role may open."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from django.http import HttpRequest
from django.urls import resolve, reverse
from django.utils.translation import gettext_lazy as _

from rankbook.web.shell.access import Access, access_of, rights_of

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Item(NamedTuple):
    label: "StrOrPromise"
    route: str
    icon: str


GROUPS: "dict[StrOrPromise, list[Item]]" = {
    "": [
        Item(_("Home"), "home:index", "home"),
        Item(_("Events"), "events:index", "trophy"),
        Item(_("Ratings"), "lists:index", "graph"),
        Item(_("Players"), "players:index", "players"),
        Item(_("Results"), "results:index", "stones"),
        Item(_("Ladders"), "ladders:index", "ladder"),
    ],
    _("Families"): [
        Item(_("Certificates"), "awards:index", "award"),
        Item(_("Fees"), "fees:index", "coins"),
        Item(_("Family links"), "family:index", "link"),
        Item(_("Public pages"), "public:settings", "globe"),
    ],
    _("Tools"): [
        Item(_("Record a result"), "results:record", "plus"),
        Item(_("Import"), "imports:index", "upload"),
        Item(_("Federations"), "federations:index", "flag"),
        Item(_("Advice"), "advice:index", "bulb"),
        Item(_("Calculator"), "calculator:index", "scales"),
    ],
    _("Club"): [
        Item(_("Rulebooks"), "rulebooks:index", "book"),
        Item(_("Audit log"), "results:log", "history"),
        Item(_("People"), "users:index", "shield"),
        Item(_("API tokens"), "tokens:index", "key"),
        Item(_("Webhooks"), "outbox:webhooks", "link"),
        Item(_("E-mail"), "outbox:mail", "globe"),
        Item(_("Settings"), "setup:settings", "settings"),
    ],
}


@dataclass
class ItemLink:
    entry: Item
    url: str
    current: bool = False


@cache
def _page(route: str) -> tuple[str, Access | None]:
    """Its address, and what it needs."""
    return (url := reverse(route)), access_of(resolve(url).func)


def menu(request: HttpRequest) -> "list[tuple[StrOrPromise, list[ItemLink]]]":
    rights, groups = rights_of(request), []
    for title, entries in GROUPS.items():
        if allowed := [ItemLink(entry, _page(entry.route)[0]) for entry in entries if _page(entry.route)[1] in rights]:
            groups.append((title, allowed))
    above = [
        link
        for _title, links in groups
        for link in links
        if request.path == link.url or (link.url != "/" and request.path.startswith(link.url))
    ]
    if above:
        max(above, key=lambda link: len(link.url)).current = True
    return groups
