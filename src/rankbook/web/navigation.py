"""The menu. Each person sees the entries whose pages their role may open."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from django.http import HttpRequest
from django.urls import resolve, reverse
from django.utils.translation import gettext_lazy as _

from rankbook.web.shell.access import access_of, rights_of

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Entry(NamedTuple):
    label: "StrOrPromise"
    route: str
    icon: str


GROUPS: "dict[StrOrPromise, list[Entry]]" = {
    "": [
        Entry(_("Home"), "home:index", "home"),
        Entry(_("Tournament day"), "day:index", "flag"),
        Entry(_("Ratings"), "lists:index", "graph"),
        Entry(_("Players"), "roster:index", "players"),
        Entry(_("Events"), "events:index", "trophy"),
        Entry(_("Results"), "results:index", "stones"),
        Entry(_("Ladders"), "ladders:index", "ladder"),
    ],
    _("Families"): [
        Entry(_("Certificates"), "awards:index", "award"),
        Entry(_("Fees"), "awards:fees", "coins"),
        Entry(_("Family links"), "family:index", "link"),
        Entry(_("Public pages"), "public:settings", "globe"),
    ],
    _("Tools"): [
        Entry(_("Record a result"), "results:record", "plus"),
        Entry(_("Import"), "imports:index", "upload"),
        Entry(_("Advice"), "advice:index", "bulb"),
        Entry(_("Calculator"), "calculator:index", "scales"),
    ],
    _("Club"): [
        Entry(_("Rulebooks"), "rulebooks:index", "book"),
        Entry(_("Audit log"), "results:log", "history"),
        Entry(_("People"), "people:index", "shield"),
        Entry(_("API tokens"), "tokens:index", "key"),
        Entry(_("Webhooks"), "outbox:webhooks", "link"),
        Entry(_("E-mail"), "outbox:mail", "globe"),
        Entry(_("Settings"), "setup:settings", "settings"),
    ],
}


@dataclass
class Link:
    entry: Entry
    url: str
    current: bool = False


def menu(request: HttpRequest) -> "list[tuple[StrOrPromise, list[Link]]]":
    rights, groups = rights_of(request), []
    for title, entries in GROUPS.items():
        links = [Link(entry, reverse(entry.route)) for entry in entries]
        if allowed := [link for link in links if access_of(resolve(link.url).func) in rights]:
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
