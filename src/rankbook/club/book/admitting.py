"""What a game must be to enter the book, whichever door it comes by."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import date, timedelta

from django.db.models import Count, Max, Q

from rankbook.club.book import signals
from rankbook.club.book.events import YEAR, date_doubt, is_near
from rankbook.club.book.models import AuditEntry, EventRow, GameRow
from rankbook.club.book.players import find_player
from rankbook.model.games import UNPAIRED, EventId, Game, Games, Result
from rankbook.model.reasons import Reason, Refusal


def check_players(row: GameRow) -> None:
    if (row.black_id is None) != (row.result in UNPAIRED):
        raise Refusal(Reason("book.needs_opponent" if row.black_id is None else "book.no_opponent", result=row.result))
    if row.black_id == row.white_id and not row.void:
        raise Refusal(Reason("file.self_play", name=row.white.name))


def check_day(day: date, result: str, today: date) -> None:
    """A pairing or a bye may lie any time ahead, but not a result."""
    if day - today > YEAR and result != Result.UNFINISHED and result not in UNPAIRED:
        raise Refusal(Reason("book.played_far_ahead", day=day))


def check_days(games: Games, today: date) -> None:
    if games and max(games.column("date")) - today > YEAR:
        for day, result in sorted(set(zip(games.column("date"), games.column("result"), strict=True))):
            check_day(day, result, today)


def check_imported(games: Games, events: Iterable[EventRow], today: date) -> None:
    """A file's new games, with the book's ids."""
    check_days(games, today)
    for event in events:
        check_room(event)
        if event.paired_here:
            check_seats(event, [game for game in games if game.event == event.id])


def check_room(event: EventRow) -> None:
    if event.closed:
        raise Refusal(Reason("book.event_closed", name=event.name))


def check_seats(event: EventRow, games: Sequence[Game]) -> None:
    """In an event that is paired here, nobody has two games in a round. A game that is stored does not count twice."""
    if not (event.paired_here and games):
        return
    if not all(game.round for game in games):
        raise Refusal(Reason("book.no_table", name=event.name))
    stored = event.games.filter(void=False, round__in={game.round for game in games}).exclude(result=Result.ABSENT)
    own = {game.id for game in games}
    rows = stored.values_list("id", "round", "white", "black")
    taken = Counter((round, player) for id, round, *two in rows if id not in own for player in two)
    seats = [(game.round, player) for game in games if game.result is not Result.ABSENT for player in game.players]
    taken.update(seats)
    for round, player in seats:
        if taken[round, player] > 1:
            raise Refusal(Reason("book.seat_taken", name=find_player(player).name, round=round or 0, event=event.name))


def check_rounds(event: EventRow, games: Collection[GameRow]) -> None:
    """In an event that is paired here, a mistyped round must not begin the next one."""
    if not (event.paired_here and (rounds := {game.round or 0 for game in games if game.black_id})):
        return
    paired = event.games.filter(void=False, black__isnull=False)
    found = paired.aggregate(latest=Max("round"), open=Count("id", filter=Q(result=Result.UNFINISHED)))
    latest, planned = found["latest"] or 0, event.stored_setup.get("rounds")
    for due, round in enumerate(sorted(round for round in rounds if round > latest), latest + 1):
        if found["open"] or round != due or round > (planned or round):
            raise Refusal(Reason("book.round_not_due", round=round, name=event.name))
        signals.round_beginning.send(None, event=event, round=round)


def day_doubt(day: date, today: date, event: EventRow | None = None) -> Reason | None:
    """Why a game is unlikely to have been played that day. It is for somebody who can be asked."""
    if day > today + timedelta(days=1):  # tomorrow may be today where they are
        return date_doubt(day, today) or Reason("book.date_ahead", day=day)
    if event is None or event.is_loose or not event.first_day:
        return date_doubt(day, today)
    return None if is_near(event, day, day) else Reason("book.date_outside", day=day, name=event.name)


def new_game_doubts(day: date, today: date, event: EventRow | None, *, sure_of_day: bool = False) -> list[Reason]:
    """What to ask before a game is recorded. What would be refused anyway is refused here."""
    check_day(day, Result.DRAW, today)
    doubts = [None if sure_of_day else day_doubt(day, today, event)]
    if event:
        check_room(event)
        if event.finished or _has_had_its_rounds(event):
            doubts.append(Reason("book.event_complete", name=event.name))
    return [doubt for doubt in doubts if doubt]


def _has_had_its_rounds(event: EventRow) -> bool:
    """As one has that was reopened."""
    games = event.games.filter(void=False, round__isnull=False)
    if games.filter(result=Result.UNFINISHED).exists():
        return False
    if event.paired_here and (planned := event.stored_setup.get("rounds")):
        return games.filter(round=planned, black__isnull=False).exists()
    return AuditEntry.objects.filter(action="day.audit_reopened", subject=event.id).exists()


class Tables:
    """The stored games of rounds that new results might be for, read in one query."""

    def __init__(self, games: Collection[GameRow]) -> None:
        self._between: dict[tuple[EventId, frozenset[int | None]], list[GameRow]] = defaultdict(list)
        wanted = [game for game in games if game.event.paired_here or game.black_id]
        if events := {game.event_id: game.event for game in wanted if not game.event.is_loose}:
            players = {game.white_id for game in wanted}
            rows = GameRow.objects.filter(event__in=events, round__isnull=False, void=False)
            if not any(event.paired_here for event in events.values()):
                rows = rows.filter(result=Result.UNFINISHED)
            for row in rows.filter(Q(white__in=players) | Q(black__in=players)).order_by("round", "id"):
                row.event = events[row.event_id]
                self._between[row.event_id, frozenset((row.white_id, row.black_id))].append(row)

    def of(self, game: GameRow) -> GameRow | None:
        """The open table of its two players or, in an event that is paired here, the one that they have played."""
        met = self._between[game.event_id, frozenset((game.white_id, game.black_id))]
        met = [row for row in met if game.round in (None, row.round)]
        waiting = [row for row in met if row.result == Result.UNFINISHED]
        if game.event.paired_here:
            return waiting[0] if waiting else met[-1] if met else None
        same_way = [row for row in waiting if row.white_id == game.white_id]
        if game.result == Result.UNFINISHED:  # the two may be paired twice in a round, once with each colour
            return same_way[0] if same_way and game.round else None
        return next(iter(same_way or waiting), None)
