"""What an association does with the schools' files: add them up, submit the dan games, and send the ratings back."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

from rankbook.club.awards.models import Certificate, DanRating
from rankbook.club.book.models import EntryRow, EventRow, PlayerRow
from rankbook.club.book.operation import Actor, operation
from rankbook.club.book.records import counted_games
from rankbook.club.exchange.children import cga_numbers
from rankbook.club.exchange.models import Received
from rankbook.club.exchange.sending import RATINGS, NewRatings, RatingAfter, send_back
from rankbook.club.fees.accounts import written
from rankbook.formats.tables import Cell, Table
from rankbook.model.games import UNDATED, WHITE_SCORE, EventId, Result
from rankbook.model.players import PlayerId, name_key
from rankbook.model.ranks import Grade, Rank
from rankbook.model.reasons import Reason, Refusal

_SIDE = ("", "_cga_number", "_school", "_rank")
_COLUMNS = (
    *("event", "host", "date", "round"),
    *(side + part for side in ("white", "black") for part in _SIDE),
    *("handicap", "komi", "result", "winner"),
)


class HostedEvent(NamedTuple):
    event: EventRow
    revision: int
    children: int
    certificates: int
    to_pass_on: str


class SchoolTotals(NamedTuple):
    name: str
    events: list[HostedEvent]
    """Those that it held, the latest first."""
    certificates: int
    charged: str
    passed_on: str
    to_pass_on: str


class DanPlayer(NamedTuple):
    player: PlayerRow
    school: str
    rank: Rank
    number: str


def schools() -> list[SchoolTotals]:
    """The fees are as each school's latest files give them."""
    files = _event_files()
    children = Counter(EntryRow.objects.filter(event__in=files).values_list("event", flat=True))
    issued = Counter(Certificate.objects.filter(event__in=files, revoked=None).values_list("event", flat=True))
    hosted = defaultdict(list)
    for row in files.values():
        hosted[row.sender].append(row)
    totals = []
    for sender, rows in hosted.items():
        events = [
            HostedEvent(row.event, row.revision, children[row.event.id], issued[row.event.id], _sum([row], 1, -1))
            for row in rows
            if row.event
        ]
        sums = _sum(rows, 1, 0), _sum(rows, 0, 1), _sum(rows, 1, -1)
        totals.append(SchoolTotals(sender.name, events, sum(each.certificates for each in events), *sums))
    return sorted(totals, key=lambda school: name_key(school.name))


def dan_players(events: Collection[EventId]) -> dict[EventId, list[DanPlayer]]:
    """Those who entered at a dan rank, the strongest first."""
    entries = EntryRow.objects.filter(event__in=events, rank__isnull=False, player__erased=False)
    dans = [row for row in entries.select_related("player__school_row") if row.rank and is_dan(row.rank)]
    numbers, found = cga_numbers({row.player_id for row in dans}), defaultdict(list)
    for row in dans:
        assert row.rank
        school = row.school or row.player.school
        found[row.event_id].append(DanPlayer(row.player, school, row.rank, numbers[row.player_id]))
    return {event: sorted(each, key=lambda it: (-it.rank.level, it.player.search)) for event, each in found.items()}


def dan_results(events: Collection[EventId]) -> Table:
    """The games that were played out with a dan player on either side."""
    dans = {(event, each.player.id) for event, listed in dan_players(events).items() for each in listed}
    hosts = {event: row.sender.name for event, row in _event_files().items()}
    entries = {(row.event_id, row.player_id): row for row in EntryRow.objects.filter(event__in=events)}
    numbers = cga_numbers({player for _, player in entries})
    games = counted_games().filter(event__in=events, result__in=WHITE_SCORE).order_by("position")

    def side(event: EventId, player: PlayerRow, rank: Rank | None) -> tuple[Cell, ...]:
        entry = entries.get((event, player.id)) or EntryRow()
        return player.name, numbers[player.id], entry.school or player.school, str(rank or entry.rank or "")

    rows: list[tuple[Cell, ...]] = []
    for game in games.select_related("event", "white__school_row", "black__school_row"):
        event, white, black = game.event_id, game.white, game.black
        if black and dans & {(event, white.id), (event, black.id)}:
            winner = {Result.WHITE_WINS: white.name, Result.BLACK_WINS: black.name}.get(Result(game.result), "")
            where = game.event.name, hosts.get(event, ""), None if game.date == UNDATED else game.date, game.round
            sides = *side(event, white, game.white_rank), *side(event, black, game.black_rank)
            rows.append((*where, *sides, game.handicap, game.komi, game.result, winner))
    return Table("dan results", _COLUMNS, rows)


def ratings_by_school() -> dict[str, dict[PlayerId, NewRatings]]:
    """A rating goes to the child's own school, and to the event's host, which issues any certificate that it earns."""
    files = _event_files()
    entered = EntryRow.objects.filter(event__in=files).exclude(school="").values_list("event", "player", "school")
    under = {(event, player): school for event, player, school in entered}
    names: dict[str, str] = {}
    found: dict[str, dict[PlayerId, NewRatings]] = defaultdict(lambda: defaultdict(lambda: NewRatings(ratings=[])))
    rated = DanRating.objects.filter(event__in=files, player__erased=False).select_related("player__school_row")
    for row in rated.order_by("id"):
        file, own = files[row.event_id], under.get((row.event_id, row.player_id)) or row.player.school
        for school in {names.setdefault(name_key(name), name) for name in (file.sender.name, own) if name}:
            found[school][row.player_id].ratings.append(RatingAfter(event=file.uid, rating=row.rating, games=row.games))
    return dict(sorted(found.items()))


def send_ratings(actor: Actor, school: str) -> bytes:
    with operation(actor):
        if not (ratings := ratings_by_school().get(school)):
            raise Refusal(Reason("exchange.no_ratings", school=school))
        return send_back(actor, school, RATINGS, {id: each.model_dump(mode="json") for id, each in ratings.items()})


def _event_files() -> dict[EventId, Received]:
    rows = Received.objects.filter(kind="event").select_related("sender", "event").order_by("-event__last_day", "-id")
    return {row.event_id: row for row in rows if row.event_id}


def is_dan(rank: Rank) -> bool:
    return rank.grade not in (Grade.KYU, Grade.BEGINNER)


def _sum(files: Collection[Received], charged: int, passed_on: int) -> str:
    totals = [total for row in files for total in row.summary["fees"]]
    return written([(it["currency"], charged * it["charged"] + passed_on * it["passed_on"]) for it in totals])
