"""Every public page by its path. Links are relative, so the pages work in any folder of any host."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Any, TypeAlias

from django.db.models import F
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from rankbook.club.awards.holders import Held, holders
from rankbook.club.awards.models import Certificate
from rankbook.club.awards.titles import highest_dans, highest_titles, title_lists
from rankbook.club.book import careers
from rankbook.club.book.club import the_club
from rankbook.club.book.events import LOOSE_GAMES
from rankbook.club.book.models import EventRow, RatingList
from rankbook.club.book.names import search_words
from rankbook.club.book.ratings import list_page
from rankbook.club.book.records import counted_games
from rankbook.club.events.standings import event_report
from rankbook.club.publishing.site import public_lists, the_site, verification_path
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Refusal
from rankbook.tournament.standings.table import Row, Standings
from rankbook.tournament.tournament import Tournament
from rankbook.web.events import cross_table
from rankbook.web.public import assets
from rankbook.web.public.careers import outings_of, ratings_of
from rankbook.web.public.people import People, Person

Page: TypeAlias = tuple[str, dict[str, Any]]
"""A template and its context."""
Pages: TypeAlias = dict[str, Callable[[], Page]]

EMBEDDED = "embed"
FOLDERS = ("", "lists", EMBEDDED, "events", "players", "verify")
_LINES_ON_A_PAGE = 1000


class PublicSite:
    def __init__(self, *, served: bool = False) -> None:
        """A page that is `served`, and not written to a file, offers the other languages."""
        self._served = served
        self.club, self.site, self.lists = the_club(), the_site(), list(public_lists())

    @property
    def is_open(self) -> bool:
        return bool(self._menu)

    def html(self, path: str) -> str | None:
        """None where there is no such page, or it is not public."""
        folder = path.rpartition("/")[0]
        if folder == "verify":
            serial = re.sub("[^0-9A-Z-]", "", path.removesuffix(".html"))
            page = self._verification(serial).get(path)
        else:
            page = self._folder(folder).get(path)
        return self.render(path, *page()) if page else None

    def every_page(self) -> Iterator[tuple[str, str]]:
        for folder in FOLDERS:
            for path, page in self._folder(folder).items():
                yield path, self.render(path, *page())

    def render(self, path: str, template: str, context: dict[str, Any]) -> str:
        root = "../" * path.count("/")
        shared: dict[str, Any] = {"root": root, "assets": f"{root}{assets.FOLDER}/", "logo": self._logo}
        here = path.partition("/")[0] if path.startswith(("events/", "players/", "verify/")) else path
        menu = [(label, target, target.startswith(here)) for label, target in self._menu]
        shared |= {"club": self.club.name, "today": self.club.today(), "menu": menu, "served": self._served}
        return render_to_string(f"public/{template}.html", shared | context)

    def _folder(self, name: str) -> Pages:
        folders: dict[str, Callable[[], Pages]] = {
            "": self._top,
            "lists": partial(self._lists, "lists"),
            EMBEDDED: partial(self._lists, EMBEDDED),
            "events": self._events,
            "players": self._players,
            "verify": self._verification,
        }
        return folders[name]() if name in folders and self.is_open else {}

    @cached_property
    def _menu(self) -> list[tuple[str, str]]:
        others = (
            (self.site.titles, _("Title holders"), "titles.html"),
            (self.site.events, _("Results"), "events/index.html"),
            (self.site.players, _("Players"), "players/index.html"),
            (self.site.verification, _("Check a certificate"), "verify/index.html"),
        )
        lists = [(each.name, list_path("lists", each)) for each in self.lists]
        return lists + [(label, path) for is_public, label, path in others if is_public]

    @cached_property
    def _people(self) -> People:
        return People(with_pages=self.site.players)

    @cached_property
    def _logo(self) -> str:
        return next(iter(assets.logo()), "")

    def _top(self) -> Pages:
        return {"index.html": self._home} | ({"titles.html": self._titles} if self.site.titles else {})

    def _home(self) -> Page:
        lists = [(each.name, list_path("lists", each), self._lines(each, 0, 5)) for each in self.lists]
        lists = [(name, path, shown) for name, path, shown in lists if shown["lines"]]
        context = {"lists": lists, "events": self._public_events()[:5], "verification": self.site.verification}
        return "home", context | {"title": _("Ratings and results"), "indexed": True}

    def _lists(self, folder: str) -> Pages:
        pages: Pages = {}
        for each in self.lists:
            starts = range(0, list_page(each, active=True, limit=0).total or 1, _LINES_ON_A_PAGE)
            paths = [list_path(folder, each, number) for number in range(len(starts))]
            pages |= {
                path: partial(self._list, each, start, path, paths) for path, start in zip(paths, starts, strict=True)
            }
        return pages

    def _list(self, rating_list: RatingList, start: int, path: str, paths: list[str]) -> Page:
        context: dict[str, Any] = {
            "title": rating_list.name,
            "path": path,
            "paths": paths,
            "embedded": path.startswith(EMBEDDED),
        }
        context["titles"] = next((rules.titles for each, rules in title_lists() if each == rating_list), ())
        return "list", context | self._lines(rating_list, start, _LINES_ON_A_PAGE) | {"indexed": True}

    def _lines(self, rating_list: RatingList, start: int, most: int) -> dict[str, Any]:
        shown = list_page(rating_list, active=True, offset=start, limit=most)
        lines = [(line.place, self._people[line.player.id], line.listing) for line in shown.lines]
        return {
            "lines": [line for line in lines if line[2].rating is not None],
            "decimals": shown.decimals,
            "has_ranks": any(line.listing.rank for line in shown.lines),
            "has_provisional": any(line.listing.provisional for line in shown.lines),
        }

    def _titles(self) -> Page:
        """Everybody under their highest title, and the holders of dan certificates."""
        dans = ((id, (it.level, _("%(number)d dan") % {"number": it.number})) for id, it in highest_dans().items())
        best = [*highest_titles().items(), *dans]
        groups: dict[str, list[Person]] = {}
        for player, (_height, title) in sorted(best, key=lambda pair: pair[1], reverse=True):
            if player in self._people:
                groups.setdefault(title, []).append(self._people[player])
        groups = {title: _by_name(people) for title, people in groups.items()}
        return "titles", {"title": _("Title holders"), "groups": list(groups.items()), "indexed": True}

    def _public_events(self) -> list[EventRow]:
        events = EventRow.objects.filter(id__in=counted_games().values("event")).exclude(name=LOOSE_GAMES)
        events = events.filter(lesson=None)  # it would say where a child is every week
        latest_first = events.order_by(F("last_day").desc(nulls_last=True), "-id")
        return list(map(self._people.screened, latest_first)) if self.site.events else []

    def _events(self) -> Pages:
        events = self._public_events()
        index: Pages = {"events/index.html": lambda: ("events", {"title": _("Results"), "events": events})}
        return index | {f"events/{it.id}.html": partial(self._event, it) for it in events} if self.site.events else {}

    def _event(self, event: EventRow) -> Page:
        try:
            placed = event_report(event)
        except Refusal:  # its words name the players
            placed = None
        context: dict[str, Any] = {"title": event.name, "event": event}
        if placed:
            tournament, table = placed.tournament, placed.standings
            context["rounds"] = range(1, table.round + 1)
            context["has_head_starts"] = any(row.score != sum(it.points for it in row.cells) for row in table.rows)
            context["divisions"] = [
                (division.name, [self._standing(tournament, table, row) for row in division.rows])
                for division in table.divisions
            ]
        return "event", context

    def _standing(self, tournament: Tournament, table: Standings, row: Row) -> tuple[object, ...]:
        marks = [mark._replace(words="") for mark in cross_table.line(tournament, table, row)["marks"]]
        return row, self._people[row.player], tournament.entries[row.player].rank, marks

    def _players(self) -> Pages:
        if not self.site.players:
            return {}
        people = {id: person for id, person in self._people.items() if person.path}
        index = {"title": _("Players"), "people": _by_name(list(people.values()))}
        pages: Pages = {person.path: partial(self._player, id) for id, person in people.items()}
        return pages | {"players/index.html": lambda: ("players", index)}

    def _player(self, player: PlayerId) -> Page:
        ratings = ratings_of(
            player, (each for each, _listing in careers.lists_of(player, hidden=True) if each in self.lists)
        )
        issued = Certificate.objects.filter(player=player, revoked=None).select_related("event")
        certificates = list(issued.order_by("-date", "-id"))
        outings = outings_of(player, ratings, lambda opponent: self._people[opponent].name)
        for event in [*(each.event for each in certificates), *(each.event for each in outings)]:
            self._people.screened(event)
        context = {"ratings": ratings, "certificates": certificates, "outings": outings}
        return "player", context | {"title": self._people[player].name}

    def _verification(self, serial: str | None = None) -> Pages:
        """No page leads to a certificate's page: only its serial number does."""
        if not self.site.verification:
            return {}
        held = holders(Certificate.objects.all() if serial is None else Certificate.objects.filter(serial=serial))
        pages: Pages = {
            verification_path(each.certificate.serial): partial(self._certificate, each)
            for each in held
            if not each.player.erased
        }
        return pages | {"verify/index.html": lambda: ("verify", {"title": _("Check a certificate")})}

    def _certificate(self, held: Held) -> Page:
        self._people.screened(held.certificate.event)
        person = self._people[held.player.id]
        person = person._replace(name=held.player.verified_name) if person.is_named else person
        context = {"certificate": held.certificate, "person": person}
        return "certificate", context | {"title": _("Check a certificate")}


def list_path(folder: str, rating_list: RatingList, page: int = 0) -> str:
    return f"{folder}/{rating_list.slug}{f'.{page + 1}' if page else ''}.html"


def _by_name(people: list[Person]) -> list[Person]:
    """By the name shown, as the order of the full names would give those away."""
    return sorted(people, key=lambda person: search_words(person.name))
