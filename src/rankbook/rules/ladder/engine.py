"""A ladder's state, and what each action does to it. Applying never refuses: that is for `decisions`."""

import math
from bisect import bisect_left, bisect_right, insort
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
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


class PositionChange(NamedTuple):
    """One player's change of position, from which everybody else's follows. None is off the ladder."""

    player: PlayerId
    before: int | None
    after: int | None
    swapped: PlayerId | None = None
    """Who took their old place, where those between stayed put."""

    def undone(self, player: PlayerId, position: int | None) -> int | None:
        """Where a player stood before this move, given where they stood after it."""
        if player == self.player:
            return self.before
        if self.swapped is not None:
            return self.after if player == self.swapped else position
        if position is None or self.before is None:
            return position
        if self.after is None:
            return position + (position >= self.before)
        return position - (self.after < position <= self.before)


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
        self.unplayed: OrderedDict[Challenge, None] = OrderedDict()
        """Those whose deadline is running, oldest first."""
        self.standard_games: Counter[frozenset[PlayerId]] = Counter()
        """Unfinished games that stopped being challenges when one player left."""
        self.last_games: dict[frozenset[PlayerId], datetime] = {}
        self.ratings: list[float] = []
        """Of those on the ladder, sorted."""
        self.likely_positions: dict[PlayerId, int] = {}
        """Tried before searching the order. They may be out of date."""
        self._sightings: list[tuple[datetime, PlayerId]] = []
        """A heap, so that finding the absent costs nothing while there are none."""

    def position(self, player: PlayerId) -> int:
        position = self.likely_positions.get(player, 1)
        if self.order[position - 1 : position] != [player]:
            position = self.likely_positions[player] = self.order.index(player) + 1
        return position

    def reach(self, player: PlayerId, position: int | None = None) -> int | None:
        """The highest position that a member may challenge; None at the top. `position` saves looking it up."""
        rules, place = self.settings.reach, position or self.position(player)
        if place == 1:
            return None
        ways = [place - rules.places, place - _ROUND[rules.rounding](round(rules.percent * (place - 1) / 100, 9))]
        if rules.by_rating and (rating := self.members[player].rating) is not None:
            if rules.equal_ratings == "best":
                by_rating = len(self.ratings) - bisect_right(self.ratings, rating) + 1
            else:
                by_rating = len(self.ratings) - bisect_left(self.ratings, rating)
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

    def overdue(self, now: datetime) -> Iterator[Action]:
        """The forfeits and removals that time has brought, in order. Apply each before asking for the next."""
        while due := [action for action in (self._next_forfeit(now), self._next_removal(now)) if action]:
            yield min(due, key=lambda action: action.time)

    def _next_forfeit(self, now: datetime) -> Action | None:
        if (days := self.settings.results.deadline_days) and (oldest := next(iter(self.unplayed), None)):
            due = later(self.challenges[oldest], days)
            return self.at_deadline(oldest, due) if due <= now else None
        return None

    def at_deadline(self, challenge: Challenge, time: datetime) -> Action:
        """The defender forfeits. Where a holiday protects them, the game is called off instead."""
        if self.settings.limits.holiday_protects and self.members[challenge.defender].on_holiday:
            return Action(time, Verb.CANCEL, *challenge)
        return Action(time, Verb.FORFEIT, challenge.defender, challenge.challenger)

    def _next_removal(self, now: datetime) -> Action | None:
        days = self.settings.leaving.absent_days
        while self._sightings and (due := later(self._sightings[0][0], days)) <= now:
            if self.removal_time(player := self._sightings[0][1]) == due:
                return Action(due, Verb.REMOVE, player)
            heappop(self._sightings)
        return None

    def recall(self, player: PlayerId, member: Member) -> None:
        """Takes a stored member, whom `order` and `ratings` include already."""
        known = self.members[player]
        self.members[player] = replace(member, outgoing=known.outgoing, incoming=known.incoming)
        heappush(self._sightings, (member.last_online, player))

    def open(self, challenge: Challenge, issued: datetime, *, played: bool = False) -> None:
        self.challenges[challenge] = issued
        self.members[challenge.challenger].outgoing.add(challenge.defender)
        self.members[challenge.defender].incoming.add(challenge.challenger)
        if not played:
            self.unplayed[challenge] = None

    def notice(self, action: Action) -> None:
        """Some actions show that their player is online, even when they are refused."""
        if action.verb in self.settings.leaving.online:
            self._seen(action)

    def apply(self, action: Action) -> PositionChange | None:
        self.notice(action)
        player, member = action.player, self.members[action.player]
        match action.verb:
            case Verb.JOIN if not member.on_ladder:
                self._seen(action)
                self.order.append(player)
                self._update(member, on_ladder=True, rating=member.rating)
                return PositionChange(player, None, len(self.order))
            case Verb.WITHDRAW:
                return self._leave(player, keep_games=True)
            case Verb.REMOVE:
                return self._leave(player, keep_games=self.settings.leaving.games_after_removal == "standard")
            case Verb.CHALLENGE if member.on_ladder and self.members[action.opponent].on_ladder:
                self.open(Challenge(player, action.opponent), action.time)
            case Verb.WIN | Verb.DRAW | Verb.FORFEIT | Verb.CANCEL:
                return self._finish(action)
            case Verb.REPORT if challenge := self.challenge_between(player, action.opponent):
                self.unplayed.pop(challenge, None)
            case Verb.HOLIDAY | Verb.BACK:
                member.on_holiday = action.verb is Verb.HOLIDAY
                heappush(self._sightings, (member.last_online, player))
            case Verb.RATING:
                self._update(member, on_ladder=member.on_ladder, rating=action.value)
            case Verb.SUBSCRIBE | Verb.UNSUBSCRIBE:
                member.subscriber = action.verb is Verb.SUBSCRIBE
        return None

    def _seen(self, action: Action) -> None:
        member = self.members[action.player]
        if action.time > member.last_online or not member.on_ladder:
            member.last_online = max(action.time, member.last_online)
            heappush(self._sightings, (member.last_online, action.player))

    def _update(self, member: Member, *, on_ladder: bool, rating: float | None) -> None:
        """Changes the two things that the sorted ratings depend on."""
        if member.on_ladder and member.rating is not None:
            del self.ratings[bisect_left(self.ratings, member.rating)]
        member.on_ladder, member.rating = on_ladder, rating
        if on_ladder and rating is not None:
            insort(self.ratings, rating)

    def _leave(self, player: PlayerId, *, keep_games: bool) -> PositionChange | None:
        member = self.members[player]
        if not member.on_ladder:
            return None
        position = self.position(player)
        del self.order[position - 1]
        self._update(member, on_ladder=False, rating=member.rating)
        issued = [Challenge(player, defender) for defender in member.outgoing]
        for challenge in {*issued, *(Challenge(challenger, player) for challenger in member.incoming)}:
            self.standard_games[frozenset(challenge)] += keep_games or challenge not in self.unplayed
            self._close(challenge)
        if not self.settings.leaving.flags_outlast:
            member.on_holiday = member.subscriber = False
        return PositionChange(player, position, None)

    def _close(self, challenge: Challenge) -> None:
        del self.challenges[challenge]
        self.unplayed.pop(challenge, None)
        self.members[challenge.challenger].outgoing.remove(challenge.defender)
        self.members[challenge.defender].incoming.remove(challenge.challenger)

    def _finish(self, action: Action) -> PositionChange | None:
        pair = frozenset((action.player, action.opponent))
        challenge = self.challenge_between(action.player, action.opponent)
        if action.verb is not Verb.CANCEL and (challenge or self.settings.limits.standard_games_delay_rematch):
            self.last_games[pair] = action.time
        if challenge is None:
            self.standard_games[pair] = max(self.standard_games[pair] - 1, 0)
            return None
        self._close(challenge)
        return None if action.verb is Verb.CANCEL else self._climb(challenge, action)

    def _climb(self, challenge: Challenge, result: Action) -> PositionChange | None:
        rules = self.settings.results
        upper, lower = sorted(map(self.order.index, challenge))
        holder, climber = self.order[upper], self.order[lower]
        if rules.positions_at == "challenge" and climber != challenge.challenger:
            return None
        winner = result.opponent if result.verb is Verb.FORFEIT else result.player
        effect = rules.draw if result.verb is Verb.DRAW else rules.win if climber == winner else "nothing"
        reached = upper + (effect == "close_up")
        if effect == "nothing" or reached >= lower:
            return None
        if effect == "swap":
            self.order[upper], self.order[lower] = climber, holder
        else:
            self.order.insert(reached, self.order.pop(lower))
        return PositionChange(climber, lower + 1, reached + 1, holder if effect == "swap" else None)


def later(time: datetime, days: float) -> datetime:
    """So many times 24 hours later, or the end of the calendar."""
    return time + min(timedelta(days), datetime.max - time)
