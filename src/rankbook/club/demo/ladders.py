"""Two months of the demo's ladders: the older children's on 9×9, and the chess academy's."""

from contextlib import suppress
from datetime import datetime, timedelta
from random import Random

from django.utils import timezone

from rankbook.club.accounts.people import DEMO_PLAYER_SIGN_IN, add_user
from rankbook.club.accounts.rights import Role
from rankbook.club.book.models import PlayerRow
from rankbook.club.book.operation import Actor, operation
from rankbook.club.demo import cast
from rankbook.club.ladders import challenges, managing, members
from rankbook.club.ladders.models import ChallengeRow, LadderRow, Outcome
from rankbook.club.ladders.reading import ladder_page
from rankbook.club.ladders.turns import Denied
from rankbook.model.events import Sport
from rankbook.model.players import PlayerId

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
        members.set_holiday(teacher, others[-1], True)
    add_user(name=child.name, role=Role.PLAYER, player=child.id, **DEMO_PLAYER_SIGN_IN)


def _season(
    teacher: Actor, chance: Random, name: str, sport: Sport, players: list[PlayerId], now: datetime
) -> LadderRow:
    start, rulebook = now - timedelta(weeks=_WEEKS + 1), managing.preset_for("club-ladder", sport, 9)
    ladder = managing.create_ladder(teacher, name, rulebook, sport, at=start)
    for minutes, player in enumerate(players):
        members.join(teacher, ladder.id, player, at=start + timedelta(minutes=minutes))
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
