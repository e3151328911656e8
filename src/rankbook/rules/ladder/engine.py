"""A ladder's state, and what each action does to it. Applying never refuses: that is for `decisions`."""

import math
from bisect import bisect_left, bisect_right, insort
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from heapq import heappop, heappush
from typing import NamedTuple

from rankbook.model.ladder import Action, Verb
from rankbook.model.numbers import round_half_away
from rankbook.model.players import PlayerId
from rankbook.rules.ladder.settings import LadderSettings

_ROUND: dict[str, Callable[[float], int]] = {"nearest": round_half_away, "down": math.floor, "up": math.ceil}


class Challenge(NamedTuple):
    challenger: PlayerId
    defender: PlayerId


@dataclass(slots=True)
class Member:
    """What a ladder knows of a player, on it or off it."""

    rating: float | None = None
    subscriber: bool = False
    on_holiday: bool = False
    on_ladder: bool = False
    last_online: datetime = datetime.min
    outgoing: set[PlayerId] = field(default_factory=set)
    incoming: set[PlayerId] = field(default_factory=set)


class Ladder:
    settings_type = LadderSettings

    def __init__(self, settings: LadderSettings) -> None:
        self.settings = settings
        self.order: list[PlayerId] = []
        """From the top."""
        self.members: defaultdict[PlayerId, Member] = defaultdict(Member)
        self.challenges: dict[Challenge, datetime] = {}
        """Those open, with when each was issued."""
        self.standard_games: Counter[frozenset[PlayerId]] = Counter()
        """Unfinished games that stopped being challenges when one player left."""
        self.last_games: dict[frozenset[PlayerId], datetime] = {}
        self._ratings: list[float] = []
        """Of those on the ladder, sorted."""
        self._sightings: list[tuple[datetime, PlayerId]] = []
        """A heap, so that finding the absent costs nothing while there are none."""

    def position(self, player: PlayerId) -> int:
        return self.order.index(player) + 1

    def reach(self, player: PlayerId, position: int | None = None) -> int | None:
        """The highest position that a member may challenge; None at the top. `position` saves looking it up."""
        rules, place = self.settings.reach, position or self.position(player)
        if place == 1:
            return None
        ways = [place - rules.places, place - _ROUND[rules.rounding](round(rules.percent * (place - 1) / 100, 9))]
        if rules.by_rating and (rating := self.members[player].rating) is not None:
            if rules.equal_ratings == "best":
                by_rating = len(self._ratings) - bisect_right(self._ratings, rating) + 1
            else:
                by_rating = len(self._ratings) - bisect_left(self._ratings, rating)
            ways.append(by_rating + rules.rating_offset)
        return max(1, min(ways))

    def challenge_between(self, one: PlayerId, other: PlayerId) -> Challenge | None:
        """The older, if the rulebook lets each challenge the other."""
        found = [each for each in (Challenge(one, other), Challenge(other, one)) if each in self.challenges]
        return min(found, key=self.challenges.__getitem__, default=None)

    def removal_time(self, player: PlayerId) -> datetime | None:
        """When a member will be removed unless they come online."""
        member, days = self.members[player], self.settings.leaving.absent_days
        if not member.on_ladder or member.on_holiday or not days:
            return None
        return later(member.last_online, days)

    def remove_absent(self, now: datetime) -> list[tuple[datetime, PlayerId]]:
        """Removes those who have been away too long, and says when each fell due."""
        removed, days = [], self.settings.leaving.absent_days
        while self._sightings and later(self._sightings[0][0], days) <= now:
            _, player = heappop(self._sightings)
            if (due := self.removal_time(player)) and due <= now:
                self.remove(player)
                removed.append((due, player))
        return removed

    def remove(self, player: PlayerId) -> None:
        self._leave(player, keep_games=self.settings.leaving.games_after_removal == "standard")

    def notice(self, action: Action) -> None:
        """Some actions show that their player is online, even when they are refused."""
        if action.verb in self.settings.leaving.online:
            self._seen(action)

    def apply(self, action: Action) -> None:
        self.notice(action)
        player, member = action.player, self.members[action.player]
        match action.verb:
            case Verb.JOIN if not member.on_ladder:
                self._seen(action)
                self.order.append(player)
                self._update(member, on_ladder=True, rating=member.rating)
            case Verb.WITHDRAW:
                self._leave(player, keep_games=True)
            case Verb.CHALLENGE if member.on_ladder and self.members[action.opponent].on_ladder:
                self.challenges[Challenge(player, action.opponent)] = action.time
                member.outgoing.add(action.opponent)
                self.members[action.opponent].incoming.add(player)
            case Verb.WIN | Verb.DRAW:
                self._finish(action)
            case Verb.HOLIDAY | Verb.BACK:
                member.on_holiday = action.verb is Verb.HOLIDAY
                heappush(self._sightings, (member.last_online, player))
            case Verb.RATING:
                self._update(member, on_ladder=member.on_ladder, rating=action.value)
            case Verb.SUBSCRIBE | Verb.UNSUBSCRIBE:
                member.subscriber = action.verb is Verb.SUBSCRIBE

    def _seen(self, action: Action) -> None:
        member = self.members[action.player]
        if action.time > member.last_online or not member.on_ladder:
            member.last_online = max(action.time, member.last_online)
            heappush(self._sightings, (member.last_online, action.player))

    def _update(self, member: Member, *, on_ladder: bool, rating: float | None) -> None:
        """Changes the two things that the sorted ratings depend on."""
        if member.on_ladder and member.rating is not None:
            del self._ratings[bisect_left(self._ratings, member.rating)]
        member.on_ladder, member.rating = on_ladder, rating
        if on_ladder and rating is not None:
            insort(self._ratings, rating)

    def _leave(self, player: PlayerId, *, keep_games: bool) -> None:
        member = self.members[player]
        if not member.on_ladder:
            return
        self.order.remove(player)
        self._update(member, on_ladder=False, rating=member.rating)
        issued = [Challenge(player, defender) for defender in member.outgoing]
        for challenge in {*issued, *(Challenge(challenger, player) for challenger in member.incoming)}:
            self._close(challenge)
            self.standard_games[frozenset(challenge)] += keep_games
        if not self.settings.leaving.flags_outlast:
            member.on_holiday = member.subscriber = False

    def _close(self, challenge: Challenge) -> None:
        del self.challenges[challenge]
        self.members[challenge.challenger].outgoing.remove(challenge.defender)
        self.members[challenge.defender].incoming.remove(challenge.challenger)

    def _finish(self, action: Action) -> None:
        pair, rules = frozenset((action.player, action.opponent)), self.settings.results
        challenge = self.challenge_between(action.player, action.opponent)
        if challenge or self.settings.limits.standard_games_delay_rematch:
            self.last_games[pair] = action.time
        if challenge is None:
            self.standard_games[pair] = max(self.standard_games[pair] - 1, 0)
            return
        self._close(challenge)
        upper, lower = sorted(map(self.order.index, challenge))
        climber = self.order[lower]
        if rules.positions_at == "challenge" and climber != challenge.challenger:
            return
        effect = rules.draw if action.verb is Verb.DRAW else rules.win if climber == action.player else "nothing"
        if effect == "swap":
            self.order[upper], self.order[lower] = climber, self.order[upper]
        elif effect != "nothing":
            self.order.insert(upper + (effect == "close_up"), self.order.pop(lower))


def later(time: datetime, days: float) -> datetime:
    """So many times 24 hours later, or the end of the calendar."""
    return time + min(timedelta(days), datetime.max - time)
