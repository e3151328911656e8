"""One player across the book: their lists, their graph, their titles and their certificates."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple
from zoneinfo import ZoneInfo

from rankbook.club.book.aliases import aliases, all_ids, played_by
from rankbook.club.book.cache.store import listing_of
from rankbook.club.book.certifying import dan_ratings, earned_certificates
from rankbook.club.book.club import the_club
from rankbook.club.book.events import LOOSE_GAMES
from rankbook.club.book.lists import rulebook_on
from rankbook.club.book.models import EventRow, GameRow, PlayerRow, RatingList, StoredLine
from rankbook.club.book.ratings import PlayerRating, stored_changes
from rankbook.club.book.records import counted_games, read_events, read_games, read_players
from rankbook.club.database import snapshot
from rankbook.model.events import Sport
from rankbook.model.games import UNDATED
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, sentences
from rankbook.model.record import Record
from rankbook.rules.cga.engine import Cga, Verdict
from rankbook.rules.cga.promotion import by_rating, next_step
from rankbook.rules.igs.engine import Igs
from rankbook.rules.igs.graph import daily_graph
from rankbook.rules.system import Listing


class Certificates(NamedTuple):
    held: Rank | None
    verdicts: list[tuple[Verdict, str]]
    """Newest first, each with its event's name."""
    entry_rank: Rank | None
    """At the next event, unless a teacher raises it."""
    steps: list[tuple[int, Rank]]
    """The wins at that event that would each earn a better certificate."""
    dan: Reason | None
    """For a champion, whose certificates follow a rating instead."""


def lists_of(player: PlayerId) -> list[tuple[RatingList, Listing]]:
    """The lists in which they have played. For a newcomer, those that show them already. The club's choice first."""
    lists = {(each.id, each.cache.generation): each for each in RatingList.objects.select_related("cache")}
    # Naming the lists and generations lets the database use its index of lines.
    rows = StoredLine.objects.filter(
        cache__in={key[0] for key in lists}, generation__in={key[1] for key in lists}, player=player
    )
    lines = {
        (cache, generation): text for cache, generation, text in rows.values_list("cache", "generation", "listing")
    }
    found = [(each, listing_of(lines[key])) for key, each in lists.items() if key in lines]
    played = {each.sport for each, listing in found if each.chosen and (listing.games or listing.last_played)}
    found = [(each, listing) for each, listing in found if not (played and each.chosen) or each.sport in played]
    return sorted(found, key=lambda pair: (not pair[0].chosen, not pair[1].games))


def count_games(player: PlayerId) -> int:
    return counted_games().filter(played_by(all_ids(player))).count()


def rating_graph(rating_list: RatingList, rating: PlayerRating) -> list[tuple[date, float, float]]:
    """Each point's day, rating and deviation (or 0). A career of a single day has a point for each game."""
    player, system = rating.listing.player, rating.system
    changes = [
        (change, change.after)
        for change in stored_changes(rating_list, player)
        if change.after is not None and change.date != UNDATED and (change.rated or change.before != change.after)
    ]
    if not changes:
        return []
    if isinstance(system, Igs):
        times = dict(GameRow.objects.filter(played_by(all_ids(player)), time__isnull=False).values_list("id", "time"))
        played = ((change.date, times.get(change.game or 0), after) for change, after in changes)
        daily = daily_graph(system.settings.graph, played, ZoneInfo(the_club().time_zone))
        return [(day, after, 0.0) for day, after in daily]
    last_of_day = list({change.day: (change, after) for change, after in changes}.values())
    deviation, points = 0.0, []
    for change, after in last_of_day if len(last_of_day) > 1 else changes:
        if rating.listing.deviation is not None:
            deviation = next(_deviations(change.reason), deviation)
        points.append((change.date, after, deviation))
    return points


def certificates_of(player: PlayerRow) -> Certificates | None:
    """None where the club gives no certificates, or the player has no Go rank to start from."""
    if (rulebook := rulebook_on(None, the_club().today())) is None:
        return None
    record, settings = _own_go_events(player.id), rulebook.settings
    verdicts = [verdict for verdict in earned_certificates(record).verdicts if verdict.player == player.id]
    earned = [verdict.certificate for verdict in verdicts if verdict.certificate and not verdict.waiting]
    held = earned[-1] if earned else player.certificate
    entry = Cga(settings).default_entry_rank(player.value(), held) or (verdicts[-1].entry_rank if verdicts else None)
    if entry is None:
        return None
    steps, wins = [], 0
    while step := next_step(settings, entry, wins, held):
        steps.append(step)
        wins = step[0]
    champion = settings.group(entry) is settings.champions
    entered = dan_ratings()
    ratings = [
        (player.cga_rating, player.cga_games),
        *filter(None, (entered[v.event].get(player.id) for v in verdicts)),
    ]
    by_the_rating = by_rating(settings, *ratings[-1], held)[1]
    dan = sentences(Reason("cga.champion"), by_the_rating) if champion else None
    return Certificates(
        held, [(each, record.events[each.event].name) for each in reversed(verdicts)], entry, steps, dan
    )


def _own_go_events(player: PlayerId) -> Record:
    with snapshot():
        known = aliases()
        events = EventRow.objects.filter(id__in=GameRow.objects.filter(played_by(all_ids(player))).values("event"))
        events = events.exclude(sport=Sport.CHESS).exclude(name=LOOSE_GAMES)
        games = read_games(counted_games().filter(event__in=events), known)
        players = read_players(
            PlayerRow.objects.filter(id__in={player, *games.column("white"), *games.column("black")})
        )
        return Record(players, read_events(events, known), games)


def _deviations(figure: object) -> Iterator[float]:
    """A change keeps its deviation only among the figures of its reason."""
    if isinstance(figure, Reason):
        if isinstance(deviation := figure.figures.get("deviation"), int | float):
            yield deviation
        figure = tuple(figure.figures.values())
    if isinstance(figure, tuple):
        for part in figure:
            yield from _deviations(part)
