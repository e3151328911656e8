"""Whether an action is allowed and what would make it possible, and replaying a log in which any may be refused."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from rankbook.model.ladder import Action, Verb
from rankbook.model.players import Player, PlayerId
from rankbook.model.reasons import Reason
from rankbook.rules.ladder.engine import Challenge, Ladder, Member, later
from rankbook.rules.ladder.settings import LadderSettings


class Denial(NamedTuple):
    code: str
    """For programs: `out-of-reach`."""
    reason: Reason
    until: datetime | None = None
    """When it ends, if time alone ends it."""


def decide(ladder: Ladder, action: Action, players: Mapping[PlayerId, Player]) -> Denial | None:
    """The first rule that stands against the action. `players` gives names, and a joiner's games and confidence."""
    match action.verb:
        case Verb.JOIN:
            return _against_joining(ladder, action.player, players[action.player])
        case Verb.WITHDRAW | Verb.REMOVE:
            return _absent(ladder, players, action.player)
        case Verb.CHALLENGE:
            challenge = Challenge(action.player, action.opponent)
            return _absent(ladder, players, *challenge) or _against_challenge(ladder, challenge, action.time, players)
        case Verb.WIN | Verb.DRAW | Verb.FORFEIT | Verb.CANCEL | Verb.REPORT:
            pair = (action.player, action.opponent)
            if not ladder.challenge_between(*pair) and not ladder.standard_games[frozenset(pair)]:
                name, opponent = (players[player].name for player in pair)
                return Denial("no-challenge", Reason("ladder.no_challenge", name=name, opponent=opponent))
    return None


def _against_joining(ladder: Ladder, player: PlayerId, row: Player) -> Denial | None:
    rules = ladder.settings.joining
    if ladder.members[player].on_ladder:
        return Denial("already-on-ladder", Reason("ladder.already_on", name=row.name, position=ladder.position(player)))
    confidence = row.confidence
    if confidence is None and row.deviation is not None:
        confidence = rules.confidence_of(row.deviation)

    def falls_short(figure: float | None, needed: float) -> bool:
        return (figure or 0) < needed and (figure is not None or not rules.blank_is_met)

    if falls_short(row.games, rules.games):
        reason = Reason("ladder.too_few_games", name=row.name, games=row.games or 0, needed=rules.games)
        return Denial("too-few-games", reason)
    if falls_short(confidence, rules.confidence):
        reason = Reason("ladder.low_confidence", name=row.name, confidence=confidence or 0, needed=rules.confidence)
        return Denial("low-confidence", reason)
    return None


def _absent(ladder: Ladder, players: Mapping[PlayerId, Player], *needed: PlayerId) -> Denial | None:
    absent = [players[player].name for player in needed if not ladder.members[player].on_ladder]
    return Denial("not-on-ladder", Reason("ladder.not_on", name=absent[0])) if absent else None


def _against_challenge(
    ladder: Ladder, challenge: Challenge, now: datetime, players: Mapping[PlayerId, Player]
) -> Denial | None:
    limits = ladder.settings.limits
    own, theirs = map(ladder.position, challenge)
    challenger, defender = (ladder.members[player] for player in challenge)
    name, opponent = (players[player].name for player in challenge)
    if theirs >= own:
        return Denial("not-above", Reason("ladder.not_above", name=name, opponent=opponent, own=own, theirs=theirs))
    if theirs < (reach := ladder.reach(challenge.challenger, own) or 1):
        reason = Reason("ladder.out_of_reach", name=name, opponent=opponent, reach=reach, theirs=theirs)
        return Denial("out-of-reach", reason)
    if ladder.challenge_between(*challenge) if limits.one_challenge_per == "pair" else challenge in ladder.challenges:
        return Denial("already-playing", Reason("ladder.already_playing", name=name, opponent=opponent))
    if (ended := ladder.last_games.get(frozenset(challenge))) and now < (free := later(ended, limits.rematch_days)):
        reason = Reason("ladder.too_soon", name=name, opponent=opponent, ended=ended, time=free)
        return Denial("too-soon", reason, free)
    if defender.on_holiday and limits.holiday_protects:
        return Denial("on-holiday", Reason("ladder.on_holiday", opponent=opponent))
    if len(challenger.outgoing) >= limits.outgoing and not challenger.subscriber:
        return Denial("outgoing-full", Reason("ladder.outgoing_full", name=name, count=len(challenger.outgoing)))
    if len(defender.incoming) >= limits.most_incoming(theirs):
        reason = Reason("ladder.incoming_full", opponent=opponent, count=len(defender.incoming), theirs=theirs)
        return Denial("incoming-full", reason)
    return None


class Replayed(NamedTuple):
    ladder: Ladder
    refused: list[tuple[Action, Denial]]
    overdue: list[Action]
    """The removals for absence and the ends of challenges that time brought."""

    def timed(self, verb: Verb) -> list[Action]:
        return [action for action in self.overdue if action.verb is verb]


def replay_log(
    settings: LadderSettings, players: Mapping[PlayerId, Player], log: Iterable[Action], as_of: datetime | None = None
) -> Replayed:
    """In time order, and equal times in the order given. What is overdue happens before each line, and at `as_of`."""
    ladder, refused = Ladder(settings), []
    ladder.members |= {player: Member(row.rating, row.subscriber) for player, row in players.items()}
    overdue: dict[Action, None] = {}

    def pass_time(now: datetime) -> None:
        for due in ladder.overdue(now):
            ladder.apply(due)
            overdue[due] = None

    for action in sorted(log, key=lambda action: action.time):
        if as_of and action.time > as_of:
            break
        pass_time(action.time)
        if (
            action.verb in (Verb.REMOVE, Verb.FORFEIT, Verb.CANCEL)
            and replace(action, line=None, value=None) in overdue
        ):
            continue  # a club's log notes these too
        if denial := decide(ladder, action, players):
            ladder.notice(action)
            refused.append((action, denial))
        else:
            ladder.apply(action)
    if as_of:
        pass_time(as_of)
    return Replayed(ladder, refused, list(overdue))
