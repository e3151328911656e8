"""Players' public pages: their ratings, certificates and latest games. More players take no more queries."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from rankbook.club.awards.models import Certificate
from rankbook.club.book.aliases import played_by
from rankbook.club.book.models import EventRow, RatingList
from rankbook.club.book.ratings import ListCareer, list_careers
from rankbook.club.book.records import counted_games, read_games
from rankbook.club.events.state import disputes_in
from rankbook.model.games import EventId, Game, Result
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.ranks import Rank
from rankbook.rules.igs.engine import Igs
from rankbook.web.players.views import outcome
from rankbook.web.public.drawing import Stencils, joined
from rankbook.web.public.people import People
from rankbook.web.shell import tags
from rankbook.web.shell.graph import Point, draw

MOST_GAMES = 100
_OPEN_GAMES = 5


class IssuedCells(NamedTuple):
    """What the public may know of a certificate."""

    serial: str
    player_id: PlayerId
    event_id: EventId
    rank: Rank | None
    title: str
    title_code: str
    date: dt.date | None
    revoked: dt.date | None
    issuer: str


def issued_cells(certificates: QuerySet[Certificate]) -> list[IssuedCells]:
    return list(map(IssuedCells._make, certificates.order_by("-date", "-id").values_list(*IssuedCells._fields)))


def earned(rank: Rank | None, title: str) -> str:
    return _("%(rank)s in Go") % {"rank": tags.in_full(rank)} if rank else title


class PlayerPages:
    """Reads all that these players' pages need. It draws them in the language that is active."""

    def __init__(self, players: list[PlayerId], lists: Sequence[RatingList], people: People, pen: Stencils) -> None:
        self._people, self._pen = people, pen
        self._lists = [(each, list_careers(each, players)) for each in lists]
        self._games: dict[PlayerId, list[Game]] = defaultdict(list)
        games = read_games(counted_games().filter(played_by(players)).exclude(result=Result.ABSENT))
        for game in games:
            self._games[game.white].append(game)
            self._games[game.black].append(game)
        self._certificates: dict[PlayerId, list[IssuedCells]] = defaultdict(list)
        for each in (issued := issued_cells(Certificate.objects.filter(player__in=players, revoked=None))):
            self._certificates[each.player_id].append(each)
        events = EventRow.objects.in_bulk({*games.column("event"), *(each.event_id for each in issued)})
        self._disputes = disputes_in([id for id, event in events.items() if event.paired_here])
        self._events = {id: str(people.screened(event)) for id, event in events.items()}
        self._outcome, self._earned, self._change = cache(_outcome), cache(earned), cache(tags.change)
        self._figure = cache(tags.figure)
        self._round = cache(lambda number: _("Round %(number)s") % {"number": number})

    def html(self, player: PlayerId) -> str:
        lists = [(each, careers[player]) for each, careers in self._lists if player in careers]
        lists.sort(key=lambda pair: not (pair[1].goals or pair[1].listing.titles))
        return self._pen.fill(
            "player",
            title=self._people[player].name,
            ratings=joined(self._rating(*pair) for pair in lists),
            certificates=joined(map(self._certificate, self._certificates[player])),
            outings=joined(self._outings(player, [rated for _list, rated in lists])),
        )

    def _rating(self, rating_list: RatingList, rated: ListCareer) -> SafeString:
        listing, system = rated.listing, rated.system
        code = listing.titles[-1] if listing.titles else ""
        points = [Point(*point) for point in rated.graph]
        graph = draw(points, steps=isinstance(system, Igs), label=self._figure, day=self._pen.day)
        return self._pen.fill(
            "rows/rating",
            name=str(rating_list),
            held=next((it.name for it in getattr(system.settings, "titles", ()) if it.code == code), code),
            rank=str(listing.rank or ""),
            is_provisional=listing.provisional,
            rating=tags.figure(listing.rating, system.decimals),
            graph=self._pen.render("graph", {"graph": graph, "rating": system}) if graph else "",
        )

    def _certificate(self, it: IssuedCells) -> SafeString:
        return self._pen.fill(
            "rows/certificate",
            medal=str(it.rank or it.title_code[:3] or "–"),
            earned=self._earned(it.rank, it.title),
            event=self._events[it.event_id],
            day=self._pen.day(it.date) if it.date else None,
        )

    def _outings(self, player: PlayerId, lists: list[ListCareer]) -> Iterator[SafeString]:
        """The latest games, event by event. Each has its change in the first of the lists that rates it."""
        changes = {it.game: (it, rated.system.decimals) for rated in reversed(lists) for it in rated.changes}
        pen, shown = self._pen, 0
        for (event, _month), run in groupby(reversed(self._games[player][-MOST_GAMES:]), _outing):
            games, rows = list(run)[::-1], []
            for game in games:
                stands, opponent, moved = game.id not in self._disputes, game.opponent(player), ""
                change, decimals = changes.get(game.id, (None, 0))
                if stands and change and change.rated and change.after != change.before:
                    step = tags.minus(change.after, change.before)
                    moved = self._change(step and round(step, decimals + 2), decimals)
                words, tone = self._outcome(game.result if stands else None, game.white == player)
                name = "" if opponent == NOBODY else self._people[opponent].name
                when = self._round(game.round) if game.round else pen.day(game.date)
                rows.append(pen.fill("rows/game", outcome=words, tone=tone, opponent=name, when=when, moved=moved))
            day, is_open = pen.day(games[-1].date), shown < _OPEN_GAMES
            yield pen.fill("rows/outing", event=self._events[event], day=day, is_open=is_open, games=joined(rows))
            shown += len(games)


def _outing(game: Game) -> tuple[EventId, dt.date | None]:
    """Games in no round, such as a year of club nights, go month by month, so that the latest are at the top."""
    return game.event, None if game.round else game.date.replace(day=1)


def _outcome(result: Result | None, is_white: bool) -> tuple[str, str]:
    return outcome(1 if is_white else 2, Game(1, 2, result)) if result else (_("Being checked"), "gold")
