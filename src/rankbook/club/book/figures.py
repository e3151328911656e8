"""What is known of a player's strength other than by results: reading it, and where they start in each game."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from math import inf
from typing import Any

from django.db.models import F, QuerySet

from rankbook.club.book.fields import Revision, revise
from rankbook.club.book.models import FigureKind, FigureRow, Import, PlayerRow
from rankbook.club.book.models.players import FIGURES, ONLY_IN_GO, start_among
from rankbook.club.prepared import prepared
from rankbook.model.events import Sport
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Rank


@dataclass
class Figures:
    """One player's.

    Where a method takes `judging`, set it if the day is the first of an event that has games. What was recorded after
    the player had played that event is then left out, so that it rewrites nothing.
    """

    plays: str = ""
    starts: dict[str, FigureRow] = field(default_factory=dict)
    raises: list[FigureRow] = field(default_factory=list)
    """Oldest first, as are `certificates`, which are those from elsewhere."""
    certificates: list[FigureRow] = field(default_factory=list)

    def start(self, sport: str = "") -> FigureRow:
        """By default in their main game. A blank one if they have none."""
        return start_among(self.starts, self.plays, sport) or FigureRow(sport=sport or self.plays)

    def sheet(self, sport: str = "") -> dict[str, Any]:
        """Their line of a players sheet for one game. By default it is their main one, with any Go rank besides."""
        go = self.starts[Sport.GO].cells() if Sport.GO in self.starts and not sport else {}
        return self.start(sport).cells() | {name: go[name] for name in ONLY_IN_GO if go}

    def raise_on(self, day: date, *, judging: bool = False) -> FigureRow | None:
        """The strongest raise. A merge or a corrected start may have outdone one, and a raise lowers nobody."""
        best, level = None, start.level if (start := self._go_start().rank) else -inf
        for row in _by(self.raises, day, judging):
            if row.rank and row.rank.level > level:
                best, level = row, row.rank.level
        return best

    def rank_on(self, day: date, *, judging: bool = False) -> Rank | None:
        """The Go rank that a teacher last gave them."""
        return (self.raise_on(day, judging=judging) or self._go_start()).rank

    def certificate_on(self, day: date, *, judging: bool = False) -> Rank | None:
        """The strongest that they came with, or got elsewhere."""
        rows = (self._go_start(), *_by(self.certificates, day, judging))
        return strongest(row.certificate for row in rows)

    def _go_start(self) -> FigureRow:
        """A Go rank is one, even where it was written among chess figures."""
        return start if (start := self.start(Sport.GO)).pk else self.start()

    def add(self, row: FigureRow) -> None:
        if row.kind == FigureKind.START:
            self.starts[row.sport] = row
        else:
            (self.raises if row.kind == FigureKind.RAISE else self.certificates).append(row)


def figures_of(players: Iterable[PlayerId] | None = None) -> defaultdict[PlayerId, Figures]:
    """Of these players, by default of all, in one query."""
    rows = FigureRow.objects.all() if players is None else FigureRow.objects.filter(player__in=list(players))
    found: defaultdict[PlayerId, Figures] = defaultdict(Figures)
    for row in rows.annotate(plays=F("player__sport")).order_by("date", "id"):
        found[row.player_id].plays = row.plays
        found[row.player_id].add(row)
    return found


def own_figures(player: PlayerRow) -> Figures:
    """With the main game as the row has it, saved or not. It takes no query where `figures` are prefetched."""
    found = Figures(player.sport)
    for row in sorted(player.figures.all(), key=lambda row: (row.date or date.min, row.id)):
        found.add(row)
    return found


def starting_cells(players: QuerySet[Any] | Iterable[PlayerId]) -> dict[PlayerId, dict[str, dict[str, Any]]]:
    """Each player's starts as `start_among` takes them, without the cost of making rows."""
    found: dict[PlayerId, dict[str, dict[str, Any]]] = defaultdict(dict)
    for player, sport, *cells in _starts(players if isinstance(players, QuerySet) else list(players)):
        found[player][sport] = dict(zip(FIGURES, cells, strict=True))
    return found


@prepared
def _starts(players: QuerySet[Any] | list[PlayerId]) -> QuerySet[FigureRow, tuple[Any, ...]]:
    rows = FigureRow.objects.filter(kind=FigureKind.START, player__in=players).order_by("id")
    return rows.values_list("player", "sport", *FIGURES)


def change_start(player: PlayerRow, sport: str, changes: Mapping[str, Any], source: Import | None = None) -> Revision:
    """Saves figures for one game, by default their main one, and leaves the other game's alone."""
    figures = own_figures(player)
    shown = figures.start(sport)
    sport = sport or player.sport or shown.sport
    row = figures.starts.pop(sport, None) or FigureRow(player=player, sport=sport, source=source, **shown.cells())
    if not (revision := revise(row, changes)).after:
        return revision
    otherwise = figures.start(sport) if sport else FigureRow()
    if row.cells() != otherwise.cells():
        row.save()
    elif row.pk:
        row.delete()
    named = {"figures_for": sport}
    return Revision(revision.before | named, revision.after | named)


def strongest(ranks: Iterable[Rank | None]) -> Rank | None:
    return max(filter(None, ranks), key=lambda rank: rank.level, default=None)


def _by(rows: list[FigureRow], day: date, judging: bool) -> list[FigureRow]:
    return [row for row in rows if ((row.counts_from if judging else row.date) or date.min) <= day]
