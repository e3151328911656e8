"""Every public page by its path. Links are relative, so the pages work in any folder of any host."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property, partial
from typing import Any, NamedTuple, TypeAlias

from django.db.models import F
from django.utils.translation import gettext as _

from rankbook.club.awards.models import Certificate
from rankbook.club.awards.titles import highest_dans, highest_titles, title_lists
from rankbook.club.book.club import the_club
from rankbook.club.book.events import LOOSE_GAMES
from rankbook.club.book.models import EventRow, RatingList
from rankbook.club.book.names import search_words
from rankbook.club.book.ratings import list_page
from rankbook.club.book.records import counted_games
from rankbook.club.ladders.models import LadderRow
from rankbook.club.publishing.site import public_lists, the_site, verification_path
from rankbook.club.seasons.models import SeasonPlan
from rankbook.model.games import EventId
from rankbook.model.players import PlayerId
from rankbook.web.public import drawing, tables
from rankbook.web.public.careers import IssuedCells, PlayerPages, earned, issued_cells
from rankbook.web.public.drawing import Stencils, joined
from rankbook.web.public.people import People, Person, shared_people
from rankbook.web.public.stamps import PageStamps, digest
from rankbook.web.shell import tags

EMBEDDED = "embed"
FOLDERS = ("", "lists", EMBEDDED, "events", "players", "verify", "now", "ladders", "seasons")
SWITCHES = ("under_way", "titles", "events", "seasons", "ladders", "players", "verification")
_LINES_ON_A_PAGE = 1000


class PublicPage(NamedTuple):
    draw: Callable[[Stencils], str]
    stamp: Callable[[PageStamps], str] | None = None
    """A page without one is drawn at every publishing, and says on which day."""


Pages: TypeAlias = dict[str, PublicPage]


class PublicSite:
    def __init__(self, *, served: bool = False) -> None:
        """A page that is `served`, and not written to a file, offers the other languages."""
        self._served = served
        self.club, self.site, self.lists = the_club(), the_site(), list(public_lists())
        self._pens, self._list_page, self._earned = cache(self._pen), cache(list_page), cache(earned)
        self._prepared: dict[PlayerId, PlayerPages] = {}

    @property
    def is_open(self) -> bool:
        return bool(self.lists) or any(getattr(self.site, name) for name in SWITCHES)

    @cached_property
    def people(self) -> People:
        return (shared_people if self._served else People)(with_pages=self.site.players)

    def html(self, path: str) -> str | None:
        """None where there is no such page, or it is not public."""
        folder = path.rpartition("/")[0]
        if folder == "verify":
            page = self._verification(re.sub("[^0-9A-Z-]", "", path.removesuffix(".html"))).get(path)
        else:
            page = self._folder(folder).get(path)
        return self.drawn(path, page) if page else None

    def every_page(self) -> Pages:
        return {path: page for folder in FOLDERS for path, page in self._folder(folder).items()}

    def prepare(self, paths: Iterable[str]) -> None:
        """Reads at once what these pages would each read for themselves."""
        wanted = set(paths)
        if players := [id for id, person in self.people.items() if person.path in wanted]:
            pages = PlayerPages(players, self.lists, self.people, self._pens("../", "players/", False))
            self._prepared = dict.fromkeys(players, pages)

    def drawn(self, path: str, page: PublicPage) -> str:
        folder = path.rpartition("/")[0]
        here = f"{folder}/" if folder not in ("", "lists") else path
        return page.draw(self._pens("../" * path.count("/"), here, page.stamp is None))

    def _pen(self, root: str, here: str, is_dated: bool) -> Stencils:
        return Stencils(
            {
                "root": root,
                "assets": f"{root}{drawing.FOLDER}/",
                "logo": self._logo,
                "club": self.club.name,
                "today": self.club.today() if is_dated else None,
                "menu": [(label, target, target.startswith(here)) for label, target in self._menu],
                "served": self._served,
                "embedded": here == f"{EMBEDDED}/",
            }
        )

    def _folder(self, name: str) -> Pages:
        folders: dict[str, Callable[[], Pages]] = {
            "": self._top,
            "lists": partial(self._lists, "lists"),
            EMBEDDED: partial(self._lists, EMBEDDED),
            "events": self._events,
            "players": self._players,
            "verify": self._verification,
            "now": self._now,
            "ladders": self._ladders,
            "seasons": self._seasons,
        }
        return folders[name]() if name in folders and self.is_open else {}

    @cached_property
    def _menu(self) -> list[tuple[str, str]]:
        """It depends on the owner's choices alone, or each new event or ladder would change every page."""
        lists = [(str(each), list_path("lists", each)) for each in self.lists]
        others = (
            (self.site.under_way, _("Under way"), "now/index.html"),
            (self.site.titles, _("Title holders"), "titles.html"),
            (self.site.events, _("Results"), "events/index.html"),
            (self.site.seasons, _("Seasons"), "seasons/index.html"),
            (self.site.ladders, _("Ladders"), "ladders/index.html"),
            (self.site.players, _("Players"), "players/index.html"),
            (self.site.verification, _("Check a certificate"), "verify/index.html"),
        )
        return lists + [(label, path) for is_public, label, path in others if is_public]

    @cached_property
    def _logo(self) -> str:
        return next(iter(drawing.logo()), "")

    def _top(self) -> Pages:
        return {"index.html": PublicPage(self._home)} | (
            {"titles.html": PublicPage(self._titles)} if self.site.titles else {}
        )

    def _home(self, pen: Stencils) -> str:
        lists = [(str(each), list_path("lists", each), self._lines(pen, each, 0, 5, brief=True)) for each in self.lists]
        context = {
            "lists": [(name, path, shown) for name, path, shown in lists if shown["lines"]],
            "under_way": [event for event in self._under_way if not event.finished],
            "events": self._public_events[:5],
            "verification": self.site.verification,
        }
        return pen.render("home", context | {"title": _("Ratings and results"), "indexed": True})

    def _lists(self, folder: str) -> Pages:
        pages: Pages = {}
        for each in self.lists:
            starts = range(0, self._list_page(each, active=True, limit=0).total or 1, _LINES_ON_A_PAGE)
            paths = [list_path(folder, each, number) for number in range(len(starts))]
            for start, path in zip(starts, paths, strict=True):
                pages[path] = PublicPage(partial(self._list, each, start, path, paths))
        return pages

    def _list(self, rating_list: RatingList, start: int, path: str, paths: list[str], pen: Stencils) -> str:
        titles = next((rules.titles for each, rules in title_lists() if each == rating_list), ())
        context = {"title": str(rating_list), "path": path, "paths": paths, "titles": titles, "indexed": True}
        return pen.render("list", context | self._lines(pen, rating_list, start, _LINES_ON_A_PAGE))

    def _lines(
        self, pen: Stencils, rating_list: RatingList, start: int, most: int, *, brief: bool = False
    ) -> dict[str, Any]:
        shown = self._list_page(rating_list, active=True, offset=start, limit=most)
        has_ranks = any(line.listing.rank for line in shown.lines)
        lines = joined(
            pen.fill(
                "rows/line",
                name=self.people[player.id].name,
                person=pen.person(self.people[player.id]),
                place=place,
                is_top=place <= 3,
                held=listing.titles[-1] if listing.titles else "",
                has_ranks=has_ranks,
                rank=str(listing.rank or ""),
                games="" if brief else str(listing.games),
                rating=tags.figure(listing.rating, shown.decimals),
                is_provisional=listing.provisional,
            )
            for place, player, listing, *_rest in shown.lines
            if listing.rating is not None
        )
        has_provisional = any(line.listing.provisional for line in shown.lines)
        return {"lines": lines, "has_ranks": has_ranks, "has_provisional": has_provisional}

    def _titles(self, pen: Stencils) -> str:
        """Everybody under their highest title, and the holders of dan certificates."""
        dans = ((id, (it.level, _("%(number)d dan") % {"number": it.number})) for id, it in highest_dans().items())
        best = [*highest_titles().items(), *dans]
        groups: dict[str, list[Person]] = {}
        for player, (_height, title) in sorted(best, key=lambda pair: pair[1], reverse=True):
            if player in self.people and player not in self.people.outsiders:
                groups.setdefault(title, []).append(self.people[player])
        named = [(title, pen.names(_by_name(people))) for title, people in groups.items()]
        return pen.render("titles", {"title": _("Title holders"), "groups": named, "indexed": True})

    @cached_property
    def _public_events(self) -> list[EventRow]:
        events = EventRow.objects.filter(id__in=counted_games().values("event")).exclude(name=LOOSE_GAMES)
        events = events.filter(lesson=None)  # it would say where a child is every week
        latest_first = events.order_by(F("last_day").desc(nulls_last=True), "-id")
        return list(map(self.people.screened, latest_first)) if self.site.events else []

    def _events(self) -> Pages:
        if not self.site.events:
            return {}
        pages = {
            f"events/{it.id}.html": PublicPage(
                partial(tables.event_page, it, self.people), partial(PageStamps.event, event=it.id)
            )
            for it in self._public_events
        }
        return pages | {"events/index.html": _plain("events", title=_("Results"), events=self._public_events)}

    @cached_property
    def _under_way(self) -> list[EventRow]:
        events = tables.events_under_way(self.club.today()) if self.site.under_way else ()
        return [self.people.screened(event) for event in events]

    def _now(self) -> Pages:
        pages = {f"now/{it.id}.html": (str(it), partial(tables.under_way_page, it)) for it in self._under_way}
        return self._section("now", _("Under way"), _("No event is under way."), pages) if self.site.under_way else {}

    def _ladders(self) -> Pages:
        ladders = LadderRow.objects.all()
        pages = {f"ladders/{it.id}.html": (it.name, partial(tables.ladder_html, it)) for it in ladders}
        return self._section("ladders", _("Ladders"), _("No ladder yet"), pages) if self.site.ladders else {}

    def _seasons(self) -> Pages:
        if not self.site.seasons:
            return {}
        seasons = list(SeasonPlan.objects.filter(removed=False).order_by("-id"))
        pages = {f"seasons/{it.id}.html": (it.name, partial(tables.season_html, it)) for it in seasons}
        stamps = {f"seasons/{it.id}.html": partial(_season_stamp, it) for it in seasons}
        found = self._section("seasons", _("Seasons"), _("No season yet"), pages)
        return {path: page._replace(stamp=stamps.get(path)) for path, page in found.items()}

    def _section(
        self, folder: str, title: str, empty: str, pages: Mapping[str, tuple[str, Callable[[People, Stencils], str]]]
    ) -> Pages:
        """Each page has a name and a way to draw it. The folder's index lists them, or shows the only one."""
        found = {path: PublicPage(partial(draw, self.people)) for path, (_name, draw) in pages.items()}
        index = _plain("choice", title=title, empty=empty, pages=[(path, name) for path, (name, _it) in pages.items()])
        return found | {f"{folder}/index.html": next(iter(found.values())) if len(found) == 1 else index}

    def _players(self) -> Pages:
        if not self.site.players:
            return {}
        people = {id: person for id, person in self.people.items() if person.path}
        pages = {
            it.path: PublicPage(partial(self._player, id), partial(PageStamps.player, player=id))
            for id, it in people.items()
        }

        def index(pen: Stencils) -> str:
            return pen.render("players", {"title": _("Players"), "names": pen.names(_by_name(list(people.values())))})

        return pages | {"players/index.html": PublicPage(index)}

    def _player(self, player: PlayerId, pen: Stencils) -> str:
        return (self._prepared.get(player) or PlayerPages([player], self.lists, self.people, pen)).html(player)

    def _verification(self, serial: str | None = None) -> Pages:
        """No page leads to a certificate's page: only its serial number does."""
        if not self.site.verification:
            return {}
        rows = Certificate.objects.filter(player__erased=False)
        issued = issued_cells(rows if serial is None else rows.filter(serial=serial))
        named = EventRow.objects.filter(id__in={each.event_id for each in issued})
        events: dict[EventId, str] = {event.id: str(self.people.screened(event)) for event in named}
        pages = {}
        for each in issued:
            person = self.people[each.player_id]
            name = self.people.verified.get(each.player_id, person.name) if person.is_named else ""
            shown = each, name, events[each.event_id]
            pages[verification_path(each.serial)] = PublicPage(
                partial(self._certificate, *shown), partial(_stamp, shown)
            )
        return pages | {"verify/index.html": _plain("verify", title=_("Check a certificate"))}

    def _certificate(self, it: IssuedCells, name: str, event: str, pen: Stencils) -> str:
        return pen.fill(
            "certificate",
            name=name,
            is_rank=bool(it.rank),
            earned=self._earned(it.rank, it.title),
            event=event,
            day=pen.day(it.date) if it.date else None,
            revoked=pen.day(it.revoked) if it.revoked else None,
            issuer=it.issuer or self.club.name,
            serial=it.serial,
            title=self._checking,
        )

    @cached_property
    def _checking(self) -> str:
        return _("Check a certificate")

    def unknown_serial(self, path: str) -> str:
        return self.drawn(path, _plain("verify", title=self._checking, unknown=True))


def _plain(template: str, **context: object) -> PublicPage:
    return PublicPage(lambda pen: pen.render(template, context))


def _stamp(shown: object, stamps: PageStamps) -> str:
    return digest(stamps.book, shown)


def _season_stamp(season: SeasonPlan, stamps: PageStamps) -> str:
    return digest(stamps.book, season.name, season.points, season.best, list(map(stamps.event, season.event_ids)))


def list_path(folder: str, rating_list: RatingList, page: int = 0) -> str:
    return f"{folder}/{rating_list.slug}{f'.{page + 1}' if page else ''}.html"


def _by_name(people: list[Person]) -> list[Person]:
    """By the name shown, as the order of the full names would give those away."""
    return sorted(people, key=lambda person: search_words(person.name))
