"""What happens to a ladder though nobody acts: deadlines, warnings and removals fall due, and ratings move."""

from collections.abc import Collection
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Exists, F, FloatField, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from rankbook.club.book.aliases import aliases
from rankbook.club.book.cache.store import shown_lines
from rankbook.club.book.models import PlayerRow, RatingList
from rankbook.club.book.operation import Actor, Operation, operation
from rankbook.club.ladders import signals
from rankbook.club.ladders.endings import end_as_reported, end_game, is_next, tell_of_released
from rankbook.club.ladders.models import WARNING, ChallengeRow, Fact, LadderRow, MemberRow, Outcome
from rankbook.club.ladders.replay import ensure_caches
from rankbook.club.ladders.stored import AT_ONCE, TIMED, StoredLadder, aware, naive
from rankbook.club.prepared import prepared
from rankbook.model.ladder import Verb
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Refusal
from rankbook.rules.ladder.engine import Challenge

CLOCK = Actor("Rankbook")
LONG_LADDER = 1000
"""Members. With more, finding whose rating has moved takes longer than a request should."""
_NEVER = aware(datetime(1900, 1, 1))
_UNRATED = Value(-1e12, FloatField())


def tend_ladders() -> None:
    """A server calls this every few seconds. It takes the write lock only for a ladder that has work."""
    ensure_caches()
    for row in LadderRow.objects.select_related("rating_list"):
        tend(row)


def tend(row: LadderRow, *, quickly: bool = False) -> None:
    """In a hurry, a long ladder's ratings are left to the background, seconds later."""
    now = timezone.now()
    # Looked for before the lock, and not again under it, so that no writer waits for a pass over the whole ladder.
    drifted = {} if quickly and _is_long(row.id) else _drift(row)
    if _overdue(row, now) or _absent(row, now) or _unwarned(row, now) or drifted:
        with operation(CLOCK) as op:
            if current := LadderRow.objects.filter(id=row.id).first():
                pass_time(op, ladder := StoredLadder(current))
                follow_ratings(ladder, drifted)
                _warn(op, ladder)
                ladder.save()


def pass_time(op: Operation, ladder: StoredLadder) -> None:
    """Before anything is fetched. Each thing is dated when it fell due, and is the clock's doing, whoever is acting."""
    games, absent = _overdue(ladder.row, ladder.now), _absent(ladder.row, ladder.now)
    ladder.fetch({*absent, *(player for game in games for player in game.players)})
    actor, op.actor = op.actor, CLOCK
    try:
        waiting = (ladder.unfinished[game.id] for game in games)
        for due, id in sorted((game.deadline or game.counts_from or ladder.now, game.id) for game in waiting):
            _remove_absent(op, ladder, due - timedelta(microseconds=1))
            _end_overdue(op, ladder, ladder.unfinished[id])
        _remove_absent(op, ladder, ladder.now)
    finally:
        op.actor = actor


def _end_overdue(op: Operation, ladder: StoredLadder, game: ChallengeRow) -> None:
    """Unless a removal has changed it meanwhile. One that cannot end yet waits, and holds nothing else up."""
    if not is_next(ladder, game):
        return
    if game.counts_from:
        with suppress(Refusal):
            end_as_reported(op, ladder, game, game.counts_from)
    elif due := game.deadline:
        if ladder.engine.at_deadline(Challenge(*game.players), naive(due)).verb is Verb.FORFEIT:
            end_game(op, ladder, game, Outcome.FORFEIT, game.challenger_id, due=due)
        else:
            end_game(op, ladder, game, Outcome.CANCELLED, due=due)


def _remove_absent(op: Operation, ladder: StoredLadder, until: datetime) -> None:
    removed = []
    for due in ladder.engine.overdue(naive(until)):
        ladder.add(due, details=TIMED)
        removed.append(due.player)
    ladder.save()
    tell_of_released(op, ladder)
    for player in removed:
        signals.player_removed.send(None, operation=op, ladder=ladder.row, player=player, absent=True)


def follow_ratings(ladder: StoredLadder, only: Collection[PlayerId] | None = None) -> None:
    """Logs each rating and subscription that is no longer the club's: of these players, by default of all members."""
    truths = _drift(ladder.row) if only is None else _truths(ladder.row, only)
    ladder.fetch(truths)
    for player, (rating, subscriber) in sorted(truths.items()):
        member = ladder.engine.members[player]
        if rating is not None and rating != member.rating:
            ladder.add(ladder.action(Verb.RATING, player, value=rating))
        if subscriber != member.subscriber:
            ladder.add(ladder.action(Verb.SUBSCRIBE if subscriber else Verb.UNSUBSCRIBE, player))


def _drift(row: LadderRow) -> dict[PlayerId, tuple[float | None, bool]]:
    """The database finds the few members who may be out of date, so that ten thousand are not read."""
    members = _members(row.id).values_list("player", "rating", "subscriber")
    suspects = [*members.filter(~Q(subscriber=F("player__subscriber")) | Q(player__merged_into__gt=0))]
    if row.rating_list:  # apart, since PostgreSQL would look each member up by itself under an "or"
        listed = shown_lines(row.rating_list).filter(player=OuterRef("player"))
        own = Coalesce(OuterRef("rating"), _UNRATED, output_field=FloatField())
        suspects += members.filter(Exists(listed.filter(Q(rating__lt=own) | Q(rating__gt=own))))
    held = {player: (rating, flag) for player, rating, flag in suspects}
    return {
        player: (rating, subscriber)
        for player, (rating, subscriber) in _truths(row, held).items()
        if subscriber != held[player][1] or rating not in (None, held[player][0])
    }


def _truths(row: LadderRow, players: Collection[PlayerId]) -> dict[PlayerId, tuple[float | None, bool]]:
    if not players:
        return {}
    known = aliases()
    found: dict[PlayerId, tuple[float | None, bool]] = {}
    ids = sorted({known.get(player, player) for player in players})
    for start in range(0, len(ids), AT_ONCE):
        cells = _as_listed(row.rating_list_id, ids[start : start + AT_ONCE])
        found |= {id: (rating, subscriber) for id, rating, subscriber in cells}
    return {player: found[known.get(player, player)] for player in players}


@prepared
def _as_listed(rating_list: int | None, ids: list[PlayerId]) -> QuerySet[PlayerRow, tuple[Any, ...]]:
    """Each one's id, rating, and whether they subscribe."""
    listed: Subquery | Value = Value(None, FloatField())
    if rating_list:
        listed = Subquery(shown_lines(RatingList(id=rating_list)).filter(player=OuterRef("id")).values("rating"))
    return PlayerRow._base_manager.filter(id__in=ids).values_list("id", listed, "subscriber")


def _warn(op: Operation, ladder: StoredLadder) -> None:
    players = _unwarned(ladder.row, ladder.now)
    ladder.fetch(players)
    for player in players:
        removal = aware(ladder.engine.removal_time(player) or naive(ladder.now))
        ladder.note(Fact(time=ladder.now, verb=WARNING, player_id=player))
        signals.absence_warned.send(None, operation=op, ladder=ladder.row, player=player, removal=removal)


def _members(ladder: int) -> QuerySet[MemberRow]:
    return MemberRow.objects.filter(cache=ladder, on_ladder=True)


@prepared
def _is_long(ladder: int) -> QuerySet[MemberRow, tuple[int]]:
    return _members(ladder).values_list("id")[LONG_LADDER : LONG_LADDER + 1]


def _absent(row: LadderRow, now: datetime) -> list[PlayerId]:
    days = row.settings.leaving.absent_days
    return [player for (player,) in _away(row.id, now - timedelta(days), False)] if days else []


def _unwarned(row: LadderRow, now: datetime) -> list[PlayerId]:
    """Nobody is warned before half of their time has gone."""
    rules = row.settings.leaving
    if not (rules.absent_days and rules.warning_days):
        return []
    since = now - timedelta(max(rules.absent_days - rules.warning_days, rules.absent_days / 2))
    return [player for (player,) in _away(row.id, since, True)]


@prepared
def _away(ladder: int, since: datetime, unwarned: bool) -> QuerySet[MemberRow, tuple[PlayerId]]:
    away = _members(ladder).filter(on_holiday=False, last_online__lte=since)
    warned = Fact.objects.filter(player=OuterRef("player"), ladder=ladder, time__gt=OuterRef("last_online"))
    return (away.exclude(Exists(warned.filter(verb=WARNING))) if unwarned else away).values_list("player")


def _overdue(row: LadderRow, now: datetime) -> list[ChallengeRow]:
    """Past their deadline, or reported too long ago without an answer."""
    rules = row.settings.results
    started, reported = (
        now - timedelta(days) if days else _NEVER for days in (rules.deadline_days, rules.confirm_days)
    )
    return _waiting_since(row.id, started, reported)


@prepared
def _waiting_since(ladder: int, started: datetime, reported: datetime) -> QuerySet[ChallengeRow]:
    late = Q(standard=False, reporter=None, clock_started__lte=started) | Q(reply="", reported__lte=reported)
    return ChallengeRow.objects.filter(late, ladder=ladder, ended=None)
