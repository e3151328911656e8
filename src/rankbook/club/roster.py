"""The players as they stand today, and moving many of them at once."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from django.db.models import Max

from rankbook.club.awards.holdings import holdings, main_list
from rankbook.club.book.club import the_club
from rankbook.club.book.figures import figures_of
from rankbook.club.book.households import outsiders, set_membership, with_status
from rankbook.club.book.models import PlayerRow, RatingList
from rankbook.club.book.operation import Actor, operation
from rankbook.club.book.players import Changes, edit_player, present_players
from rankbook.club.book.ratings import listings
from rankbook.club.book.records import counted_games
from rankbook.club.database import snapshot
from rankbook.formats.tables import Cell, Table
from rankbook.model.events import Sport
from rankbook.model.games import UNDATED, WHITE_SCORE
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Rank

_AT_ONCE = 2000
_PLAYED = list(WHITE_SCORE)


@dataclass(frozen=True)
class RosterLine:
    player: PlayerRow
    status: str
    rank: Rank | None
    certificate: Rank | None
    ratings: list[int | None]
    """On each of `rating_lists`. None for one who has neither played on it nor brought a rating."""
    last_game: date | None


def rating_lists() -> list[RatingList]:
    """The main list of each game that the club plays."""
    played = [Sport(sport) for sport in the_club().sports] or list(Sport)
    return list(dict.fromkeys(filter(None, map(main_list, played))))


def roster(players: Iterable[PlayerRow], lists: Sequence[RatingList]) -> list[RosterLine]:
    """In the order given. More players take no more queries, up to some thousands."""
    with snapshot():
        rows = list(players)
        return [line for at in range(0, len(rows), _AT_ONCE) for line in _lines(rows[at : at + _AT_ONCE], lists)]


def _lines(rows: list[PlayerRow], lists: Sequence[RatingList]) -> Iterable[RosterLine]:
    ids, today = [row.id for row in rows], the_club().today()
    held, figures, last_games = holdings(rows), figures_of(ids), _last_games(ids)
    statuses = dict(with_status(PlayerRow.objects.filter(id__in=ids), today).values_list("id", "status"))
    listed = [(rating_list.sport, listings(rating_list, ids)) for rating_list in lists]
    for row in rows:
        lines = [(found.get(row.id), figures[row.id].start(sport)) for sport, found in listed]
        ratings = [
            round(line.rating) if line and line.rating is not None and (line.games or start.rating) else None
            for line, start in lines
        ]
        holding = held[row.id]
        yield RosterLine(row, statuses[row.id], holding.rank, holding.held, ratings, last_games.get(row.id))


def _last_games(ids: list[PlayerId]) -> dict[PlayerId, date]:
    last: dict[PlayerId, date] = {}
    games = counted_games().filter(result__in=_PLAYED, date__gt=UNDATED).order_by()
    for side in ("white", "black"):
        for player, day in games.filter(**{f"{side}__in": ids}).values_list(side).annotate(last=Max("date")):
            last[player] = max(day, last.get(player, day))
    return last


def roster_table(lines: Iterable[RosterLine], lists: Sequence[RatingList]) -> Table:
    """`id` is the school's own number, as on a players sheet."""

    def cells(line: RosterLine) -> list[Cell]:
        row, ranks = line.player, (str(rank or "") for rank in (line.rank, line.certificate))
        who = (row.name, row.number, row.school, row.school_class, row.born, line.status)
        return [*who, *ranks, *line.ratings, line.last_game, str(row.uid)]

    who = ("name", "id", "club", "class", "born", "membership", "rank", "certificate")
    return Table("roster", [*who, *(f"rating_{it.slug}" for it in lists), "last_game", "uid"], map(cells, lines))


def whole_roster(*, everybody: bool = False) -> Table:
    """Of today's members, or with guests and those who have left."""
    with snapshot():
        rows, lists = present_players(), rating_lists()
        return roster_table(
            roster(rows if everybody else rows.exclude(id__in=outsiders(the_club().today())), lists), lists
        )


def move_players(
    actor: Actor,
    players: Collection[PlayerId],
    *,
    school: str | None = None,
    school_class: str | None = None,
    status: str | None = None,
    day: date | None = None,
) -> int:
    """All or none. None leaves a detail as it is, and `day` is that of the new `status`. Returns how many changed."""
    changes: Changes = {}
    if school is not None:
        changes["school"] = school
    if school_class is not None:
        changes["school_class"] = school_class
    with operation(actor):
        entries = [edit_player(actor, player, **changes) for player in players] if changes else []
        entries += set_membership(actor, players, status, day) if status else []
        return len({entry.player for entry in entries if entry})
