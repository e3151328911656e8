"""The certificates that the book's games earn, worked out on demand under the club's rules of each event's day."""

from collections import defaultdict
from dataclasses import replace
from typing import TypeAlias

from rankbook.club.book import signals
from rankbook.club.book.events import LOOSE_GAMES
from rankbook.club.book.lists import editions_of
from rankbook.club.book.models import Edition
from rankbook.club.book.records import book_record
from rankbook.model.events import Sport
from rankbook.model.games import EventId, Game
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Refusal
from rankbook.model.record import Record
from rankbook.rules.cga.engine import Certification, Cga

DanRatings: TypeAlias = defaultdict[EventId, dict[PlayerId, tuple[float, int | None]]]


def dan_ratings() -> DanRatings:
    """Each stands from its event on, in place of the players sheet's."""
    ratings: DanRatings = defaultdict(dict)
    signals.dan_ratings_wanted.send(None, ratings=ratings)
    return ratings


def earned_certificates(record: Record | None = None, trying: Edition | None = None) -> Certification:
    """A verdict for each child at each Go event of the book, or of a changed copy of it.

    There are none until the club adopts certificate rules. An event that they cannot judge gets a note instead.
    `trying` stands in for the club's own rules.
    """
    whole = Certification()
    if not (editions := [trying] if trying else editions_of(None)):
        return whole
    record = book_record() if record is None else record
    by_event: dict[EventId, list[Game]] = defaultdict(list)
    for game in record.games:
        by_event[game.event].append(game)
    held = {number: player.certificate for number, player in record.players.items()}
    record, entered = replace(record, players=dict(record.players)), dan_ratings()
    for event, games in by_event.items():
        for number in entered[event].keys() & record.players.keys():
            rating, count = entered[event][number]
            record.players[number] = replace(record.players[number], cga_rating=rating, cga_games=count)
        in_force = [edition for edition in editions if edition.start <= games[0].date]
        if not in_force or record.events[event].sport is Sport.CHESS or record.events[event].name == LOOSE_GAMES:
            continue
        try:
            judged = Cga(in_force[-1].rulebook.settings).judge(record, event, games, held)
        except Refusal as refusal:
            whole.notes += refusal.problems
            continue
        whole.verdicts += judged.verdicts
        whole.notes += judged.notes
        held |= {verdict.player: verdict.certificate for verdict in judged.verdicts if verdict.certificate}
    return whole
