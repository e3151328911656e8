"""What is under way in the demo, for the visitor to carry on."""

from contextlib import suppress
from datetime import date, datetime, timedelta
from random import Random

from django.utils import timezone

from rankbook.club.accounts.people import DEMO_PLAYER_SIGN_IN, add_user
from rankbook.club.accounts.rights import Role
from rankbook.club.book.events import LOOSE_GAMES, edit_event
from rankbook.club.book.games import correct_game
from rankbook.club.book.models import EventRow, PlayerRow
from rankbook.club.book.operation import Actor, operation
from rankbook.club.book.players import present_players
from rankbook.club.demo import cast
from rankbook.club.demo.cast import ROUNDS
from rankbook.club.events import closing, drafts, entries, planning, rounds, teams
from rankbook.club.events.pairings import released_pairings
from rankbook.club.events.results import ReportedResult, report_result
from rankbook.club.events.state import state_of
from rankbook.club.ladders import challenges, managing
from rankbook.club.ladders.models import ChallengeRow, LadderRow, Outcome
from rankbook.club.ladders.reading import ladder_page
from rankbook.club.ladders.turns import Denied
from rankbook.club.lessons import teaching
from rankbook.club.lessons.classes import TaughtClass
from rankbook.club.seasons.planning import create_season, set_prizes
from rankbook.model.events import KnockoutRules, Setup, Sport, System, Team, TeamRules
from rankbook.model.games import EventId, Result
from rankbook.model.players import PlayerId
from rankbook.tournament.prizes import Prize

# A tournament that is under way today, for the visitor to finish.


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
            report_result(
                teacher, event, ReportedResult(game, result, Result.UNFINISHED, str(game), "demo"), decides=True
            )


def _release(teacher: Actor, event: EventId, round: int) -> list[int]:
    """The games to be played."""
    drafts.make_draft(teacher, event, round)
    draft = state_of(event).draft
    rounds.release(teacher, event, round, draft.version if draft else "")
    return [it.game for it in released_pairings(state_of(event), round) if it.game and not it.is_bye]


# A class with a lesson under way and one before it, and the chess academy's season.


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
            report = ReportedResult(game.id or 0, result, Result.UNFINISHED, str(game.id), "demo")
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


# A team match that is over, and a cup that waits for its final.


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


# Two months of the demo's ladders: the older children's on 9×9, and the chess academy's.


_WEEKS = 8
_GAMES_A_WEEK = 3
_PLAYER = "Aiko Moonbridge"


def open_ladders(teacher: Actor, chance: Random) -> None:
    """They end with games to play, one to confirm and one in dispute. One child gets an account."""
    now = timezone.now()
    go = list(PlayerRow.objects.filter(class_row__name="Dragons").exclude(name=_PLAYER).order_by("key"))
    chess = list(PlayerRow.objects.filter(class_row__name="Intermediate").exclude(name=cast.INACTIVE).order_by("key"))
    child = PlayerRow.objects.get(name=_PLAYER)
    with operation(teacher):
        _season(teacher, chance, "Chess club ladder", Sport.CHESS, [row.id for row in chess], now)
        ladder = _season(teacher, chance, "Dragons' 9×9", Sport.GO, [row.id for row in (*go, child)], now)
        order = [rung.player.id for rung in ladder_page(ladder).rungs]
        own, yesterday = order.index(child.id), now - timedelta(days=1)
        if game := _challenge(teacher, ladder, order[own + 1 :], [child.id], yesterday):
            challenges.report(teacher, game.id, game.challenger_id, child.id, at=yesterday)
        others = [player for player in order if player != child.id]
        if game := _challenge(teacher, ladder, others[::-1], others, yesterday):
            for player in game.players:
                challenges.report(teacher, game.id, player, player, at=yesterday)
        _challenge(teacher, ladder, others[1:], others, now)
        managing.set_holiday(teacher, others[-1], True)
    add_user(name=child.name, role=Role.PLAYER, player=child.id, **DEMO_PLAYER_SIGN_IN)


def _season(
    teacher: Actor, chance: Random, name: str, sport: Sport, players: list[PlayerId], now: datetime
) -> LadderRow:
    start, rulebook = now - timedelta(weeks=_WEEKS + 1), managing.preset_for("club-ladder", sport, 9)
    ladder = managing.create_ladder(teacher, name, rulebook, sport, at=start)
    for minutes, player in enumerate(players):
        managing.join(teacher, ladder.id, player, at=start + timedelta(minutes=minutes))
    for week in range(1, _WEEKS + 1):
        for number in range(_GAMES_A_WEEK):
            time = start + timedelta(weeks=week, hours=number - _GAMES_A_WEEK)
            climber = [players[-1]] if number == 0 and week % 2 else []
            keen = [*climber, *chance.sample(players, len(players))]
            if game := _challenge(teacher, ladder, keen, chance.sample(players, len(players)), time):
                winner = game.challenger_id if chance.random() < 0.7 else game.defender_id
                challenges.settle(teacher, game.id, Outcome.WIN, winner, at=time + timedelta(minutes=40))
    return ladder


def _challenge(
    teacher: Actor, ladder: LadderRow, challengers: list[PlayerId], defenders: list[PlayerId], time: datetime
) -> ChallengeRow | None:
    """The first that the rules allow."""
    for challenger in challengers:
        rungs = ladder_page(ladder, challenger).rungs
        within = {rung.player.id for rung in rungs if not rung.denied}
        for defender in (player for player in defenders if player in within):
            with suppress(Denied):  # the page was of today, and a rematch may have been too soon then
                return challenges.challenge(teacher, ladder.id, challenger, defender, at=time)
    return None
