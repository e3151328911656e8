"""What happens to a ladder though nobody acts: deadlines, warnings and removals fall due, and ratings move."""

from collections.abc import Collection
from contextlib import suppress
from datetime import datetime, timedelta

from django.db.models import Exists, F, FloatField, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from rankbook.club.book.aliases import aliases
from rankbook.club.book.cache.store import shown_lines
from rankbook.club.book.models import PlayerRow
from rankbook.club.book.operation import Actor, Operation, operation
from rankbook.club.ladders import signals
from rankbook.club.ladders.endings import end_as_reported, end_game, is_next, tell_of_released
from rankbook.club.ladders.models import WARNING, ChallengeRow, Fact, LadderRow, MemberRow, Outcome
from rankbook.club.ladders.replay import ensure_caches
from rankbook.club.ladders.stored import TIMED, StoredLadder, aware, naive
from rankbook.model.ladder import Verb
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Refusal
from rankbook.rules.ladder.engine import Challenge

CLOCK = Actor("Rankbook")
_LONG_LADDER = 1000
_UNRATED = Value(-1e12, FloatField())


def tend_ladders() -> None:
    """A server calls this every few seconds. It takes the write lock only for a ladder that has work."""
    ensure_caches()
    for row in LadderRow.objects.select_related("rating_list"):
        tend(row)


def tend(row: LadderRow, *, defer_replay: bool = False) -> None:
    """In a hurry, a long ladder's ratings are left to the next challenge or the background, seconds later."""
    now = timezone.now()
    due = _overdue(row, now).exists() or _absent(row, now).exists() or _unwarned(row, now).exists()
    if due or (not (defer_replay and _members(row)[_LONG_LADDER:].exists()) and _drift(row)):
        with operation(CLOCK) as op:
            if current := LadderRow.objects.filter(id=row.id).first():
                pass_time(op, ladder := StoredLadder(current))
                follow_ratings(ladder)
                _warn(op, ladder)
                ladder.save()


def pass_time(op: Operation, ladder: StoredLadder) -> None:
    """Before anything is fetched. Each thing is dated when it fell due, and is the clock's doing, whoever is acting."""
    games = list(_overdue(ladder.row, ladder.now))
    absent = _absent(ladder.row, ladder.now).values_list("player", flat=True)
    ladder.fetch({*absent, *(player for game in games for player in game.players)})
    actor, op.actor = op.actor, CLOCK
    try:
        for due, id in sorted((game.deadline or game.counts_from or ladder.now, game.id) for game in games):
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
    members = _members(row).values_list("player", "rating", "subscriber")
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
    rows = PlayerRow.objects.annotate(listed=_rating(row)).only("subscriber")
    found = rows.in_bulk({known.get(player, player) for player in players})
    return {player: (kept.listed, kept.subscriber) for player in players if (kept := found[known.get(player, player)])}


def _rating(row: LadderRow) -> Subquery | Value:
    if not row.rating_list:
        return Value(None, FloatField())
    return Subquery(shown_lines(row.rating_list).filter(player=OuterRef("id")).values("rating"))


def _warn(op: Operation, ladder: StoredLadder) -> None:
    players = list(_unwarned(ladder.row, ladder.now).values_list("player", flat=True))
    ladder.fetch(players)
    for player in players:
        removal = aware(ladder.engine.removal_time(player) or naive(ladder.now))
        ladder.note(Fact(time=ladder.now, verb=WARNING, player_id=player))
        signals.absence_warned.send(None, operation=op, ladder=ladder.row, player=player, removal=removal)


def _members(row: LadderRow) -> QuerySet[MemberRow]:
    return MemberRow.objects.filter(cache=row.id, on_ladder=True)


def _absent(row: LadderRow, now: datetime) -> QuerySet[MemberRow]:
    days = row.settings.leaving.absent_days
    away = _members(row).filter(on_holiday=False, last_online__lte=now - timedelta(days))
    return away if days else away.none()


def _unwarned(row: LadderRow, now: datetime) -> QuerySet[MemberRow]:
    """Nobody is warned before half of their time has gone."""
    rules = row.settings.leaving
    warned = Fact.objects.filter(player=OuterRef("player"), ladder=row, time__gt=OuterRef("last_online"), verb=WARNING)
    near = _absent(row, now + timedelta(min(rules.warning_days, rules.absent_days / 2))).exclude(Exists(warned))
    return near if rules.warning_days else near.none()


def _overdue(row: LadderRow, now: datetime) -> QuerySet[ChallengeRow]:
    """Past their deadline, or reported too long ago without an answer."""
    rules, late = row.settings.results, Q(pk__in=())
    if rules.deadline_days:
        late |= Q(standard=False, reporter=None, clock_started__lte=now - timedelta(rules.deadline_days))
    if rules.confirm_days:
        late |= Q(reply="", reported__lte=now - timedelta(rules.confirm_days))
    return row.challenges.filter(late, ended=None)
