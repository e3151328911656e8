"""A tournament that is under way today, for the visitor to finish."""

from datetime import date
from random import Random

from rankbook.club.book.operation import Actor
from rankbook.club.book.players import present_players
from rankbook.club.demo import cast
from rankbook.club.demo.season import ROUNDS
from rankbook.club.events import drafts, entries, planning, rounds
from rankbook.club.events.pairings import released_pairings
from rankbook.club.events.results import Report, report_result
from rankbook.club.events.state import state_of
from rankbook.model.events import Setup, Sport, System
from rankbook.model.games import EventId, Result

_CLASSES = ("Cedars", "Herons")
_ROUNDS_BEGUN = 2
_TABLES_OPEN = 3


def begin_tournament(teacher: Actor, random: Random, today: date) -> None:
    setup = Setup(System.GROUPS, ROUNDS)
    event = planning.plan_event(
        teacher, "Heron Cup", sport=Sport.GO, start=today, end=today, size=19, komi=7.5, setup=setup
    ).pk
    children = present_players().filter(class_row__name__in=_CLASSES).exclude(name=cast.STUCK)
    entries.add_entries(teacher, event, dict.fromkeys(children.values_list("id", flat=True)))
    planning.edit_hall(teacher, event, announcement="Lunch is after round 3.")
    for round in range(1, _ROUNDS_BEGUN + 1):
        games = _release(teacher, event, round)
        for game in games[_TABLES_OPEN if round == _ROUNDS_BEGUN else 0 :]:
            result = random.choice((Result.WHITE_WINS, Result.BLACK_WINS))
            report_result(teacher, event, Report(game, result, Result.UNFINISHED, str(game), "demo"), decides=True)


def _release(teacher: Actor, event: EventId, round: int) -> list[int]:
    """The games to be played."""
    drafts.make_draft(teacher, event, round)
    draft = state_of(event).draft
    rounds.release(teacher, event, round, draft.version if draft else "")
    return [it.game for it in released_pairings(state_of(event), round) if it.game and not it.is_bye]
