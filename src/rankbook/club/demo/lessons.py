"""A class with a lesson under way and one before it, and the chess academy's season."""

from datetime import date, timedelta
from random import Random

from rankbook.club.book.events import LOOSE_GAMES, edit_event
from rankbook.club.book.models import EventRow
from rankbook.club.book.operation import Actor, operation
from rankbook.club.events.results import Report
from rankbook.club.events.state import state_of
from rankbook.club.lessons import teaching
from rankbook.club.lessons.classes import TaughtClass
from rankbook.club.seasons.planning import create_season, set_prizes
from rankbook.model.events import Sport
from rankbook.model.games import EventId, Result
from rankbook.tournament.prizes import Prize

_CLASS = TaughtClass("Acorns")
_AWAY = 2


def teach(teacher: Actor, random: Random, today: date) -> None:
    pupils = [row.id for row in _CLASS.pupils(today)]

    def start(day: date) -> EventId:
        came, name = random.sample(pupils, len(pupils) - _AWAY), f"{_CLASS} lesson {day}"
        event = teaching.start_lesson(teacher, _CLASS, name, came, sport=Sport.GO, size=9)
        edit_event(teacher, event, start=day, end=day)
        return event

    def finish(event: EventId, count: int) -> None:
        for game in state_of(event).tournament.missing_results()[:count]:
            result = random.choice((Result.WHITE_WINS, Result.BLACK_WINS))
            report = Report(game.id or 0, result, Result.UNFINISHED, str(game.id), "demo")
            teaching.take_result(teacher, event, report, decides=True)

    with operation(teacher):
        finish(start(today - timedelta(days=7)), len(pupils))
        finish(start(today), 2)


def add_up_season(teacher: Actor) -> None:
    events = EventRow.objects.filter(sport=Sport.CHESS, finished=True).exclude(name=LOOSE_GAMES)
    ids = sorted(events.values_list("id", flat=True))
    points: list[float] = [10, 8, 6, 5, 4, 3, 2, 1]
    season = create_season(teacher, name="Academy Grand Prix", event_ids=ids, points=points, best=3, one_prize=True)
    set_prizes(teacher, season.id, [Prize.from_name("Open", 3), Prize.from_name("Under 1400")])
