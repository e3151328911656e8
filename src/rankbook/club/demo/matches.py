"""A team match that is over, and a cup that waits for its final."""

from datetime import date
from random import Random

from rankbook.club.book.games import correct_game
from rankbook.club.book.operation import Actor
from rankbook.club.book.players import present_players
from rankbook.club.demo import cast
from rankbook.club.events import closing, entries, planning, rounds, teams
from rankbook.club.events.state import state_of
from rankbook.model.events import KnockoutRules, Setup, Sport, System, Team, TeamRules
from rankbook.model.games import EventId, Result
from rankbook.model.players import PlayerId

_BOARDS = 4
_ROUNDS_TO_THE_FINAL = 3


def play_match(teacher: Actor, random: Random, today: date) -> None:
    setup = Setup(System.ROUND_ROBIN, cycles=2, teams=teams.with_usual_bye(TeamRules(_BOARDS)))
    event = planning.plan_event(
        teacher, "Rooks against Knights", sport=Sport.CHESS, start=today, end=today, time_control="10+5", setup=setup
    ).pk
    entries.add_entries(teacher, event, dict.fromkeys(_children("Intermediate")))
    squad = state_of(event).tournament.by_strength()
    teams.set_teams(teacher, event, [Team("Rooks", tuple(squad[::2])), Team("Knights", tuple(squad[1::2]))])
    _play(teacher, event, 2, random, [Result.WHITE_WINS, Result.BLACK_WINS, Result.DRAW])
    closing.close(teacher, event)


def begin_cup(teacher: Actor, random: Random, today: date) -> None:
    setup = Setup(System.KNOCKOUT, knockout=KnockoutRules(third_place=True, plate=True))
    event = planning.plan_event(
        teacher, "Dragon Knock-out", sport=Sport.GO, start=today, end=today, size=19, komi=6.5, setup=setup
    ).pk
    entries.add_entries(teacher, event, dict.fromkeys(_children("Dragons")))
    _play(teacher, event, _ROUNDS_TO_THE_FINAL, random, [Result.WHITE_WINS, Result.BLACK_WINS])


def _children(school_class: str) -> list[PlayerId]:
    children = present_players().filter(class_row__name=school_class).exclude(name=cast.INACTIVE)
    return list(children.order_by("id").values_list("id", flat=True))


def _play(teacher: Actor, event: EventId, count: int, random: Random, results: list[Result]) -> None:
    for round in range(1, count + 1):
        rounds.pair_and_release(teacher, event, round)
        for game in state_of(event).tournament.missing_results():
            correct_game(teacher, game.id or 0, result=random.choice(results))
