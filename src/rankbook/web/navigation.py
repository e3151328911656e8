"""The menu: at most eight entries, each with its pages. People see what their role may open and their club uses."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from django.http import HttpRequest
from django.urls import resolve, reverse
from django.utils.translation import gettext_lazy as _

from rankbook.club.accounts.rights import Right
from rankbook.club.usage import Usage
from rankbook.web.shell.access import Access, access_of, rights_of
from rankbook.web.shell.club import usage_of

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class MenuPage(NamedTuple):
    label: "StrOrPromise"
    route: str
    is_used: Callable[[Usage], bool] = lambda uses: True


class MenuEntry(NamedTuple):
    label: "StrOrPromise"
    icon: str
    pages: list[MenuPage]
    """The entry leads to the first that may be opened."""


ENTRIES = [
    MenuEntry(_("Home"), "home", [MenuPage(_("Home"), "home:index")]),
    MenuEntry(
        _("Events"),
        "trophy",
        [
            MenuPage(_("Events"), "events:index"),
            MenuPage(_("Lessons"), "lessons:index", lambda uses: uses.classes),
            MenuPage(_("Seasons"), "seasons:index", lambda uses: uses.seasons),
            MenuPage(_("Results"), "results:index"),
            MenuPage(_("Import"), "imports:index"),
        ],
    ),
    MenuEntry(
        _("Players"),
        "players",
        [
            MenuPage(_("Players"), "players:index"),
            MenuPage(_("Family links"), "family:index", lambda uses: uses.family_links),
            MenuPage(_("Advice"), "advice:index", lambda uses: uses.go_certificates),
        ],
    ),
    MenuEntry(
        _("Ratings"),
        "graph",
        [
            MenuPage(_("Ratings"), "lists:index"),
            MenuPage(_("Calculator"), "calculator:index"),
        ],
    ),
    MenuEntry(_("Ladders"), "ladder", [MenuPage(_("Ladders"), "ladders:index", lambda uses: uses.ladders)]),
    MenuEntry(_("Certificates"), "award", [MenuPage(_("Certificates"), "awards:index", lambda uses: uses.awards)]),
    MenuEntry(_("Fees"), "coins", [MenuPage(_("Fees"), "fees:index", lambda uses: uses.fees)]),
    MenuEntry(
        _("Settings"),
        "settings",
        [
            MenuPage(_("Club"), "setup:settings"),
            MenuPage(_("Backups"), "setup:backups"),
            MenuPage(_("People"), "users:index"),
            MenuPage(_("Public pages"), "public:settings"),
            MenuPage(_("Rulebooks"), "rulebooks:index"),
            MenuPage(_("Other schools"), "exchange:index", lambda uses: uses.other_schools),
            MenuPage(_("Federations"), "federations:index"),
            MenuPage(_("Ladders"), "ladders:index", lambda uses: not uses.ladders),
            MenuPage(_("E-mail"), "outbox:mail"),
            MenuPage(_("API tokens"), "tokens:index"),
            MenuPage(_("Webhooks"), "outbox:webhooks"),
            MenuPage(_("Audit log"), "results:log"),
        ],
    ),
]


class MenuLink(NamedTuple):
    label: "StrOrPromise"
    url: str
    current: bool
    icon: str = ""


class Menu(NamedTuple):
    entries: list[MenuLink]
    pages: list[MenuLink]
    """Those of the present entry, where it has several and this is one of them."""


@cache
def _page(route: str) -> tuple[str, Access | None]:
    """Its address, and what it needs."""
    return (url := reverse(route)), access_of(resolve(url).func)


def menu(request: HttpRequest) -> Menu:
    rights, uses = rights_of(request), usage_of(request)

    def offered(entry: MenuEntry) -> "dict[str, StrOrPromise]":
        if entry is ENTRIES[-1] and Right.ORGANISE not in rights:
            return {}
        return {_page(it.route)[0]: it.label for it in entry.pages if _page(it.route)[1] in rights and it.is_used(uses)}

    shown = [(entry, pages) for entry in ENTRIES if (pages := offered(entry))]
    above = (url for _entry, pages in shown for url in pages if url != "/" and request.path.startswith(url))
    here = max(above, key=len, default=request.path)
    beside = next((pages for _entry, pages in shown if request.path in pages and len(pages) > 1), {})
    return Menu(
        [MenuLink(entry.label, next(iter(pages)), here in pages, entry.icon) for entry, pages in shown],
        [MenuLink(label, url, url == here) for url, label in beside.items()],
    )
