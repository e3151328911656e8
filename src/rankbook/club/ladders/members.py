"""Joining and leaving, being online, holidays and subscriptions."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from rankbook.club.book.aliases import all_ids, ids_of
from rankbook.club.book.fields import revise
from rankbook.club.book.operation import Actor, operation
from rankbook.club.book.players import find_player
from rankbook.club.ladders import signals
from rankbook.club.ladders.models import Holiday, LadderRow, MemberRow
from rankbook.club.ladders.turns import admit, as_joiner, named, turn
from rankbook.club.ladders.upkeep import CLOCK, follow_ratings
from rankbook.club.prepared import prepared
from rankbook.model.ladder import Verb
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, Refusal

_SEEN_EVERY = timedelta(hours=1)


def join(actor: Actor, ladder: int, player: PlayerId, *, at: datetime | None = None) -> int:
    """At the bottom. Returns the position. Here and elsewhere, `at` is by default now."""
    with turn(actor, ladder, at) as (op, stored):
        if (row := find_player(player)).erased:
            raise Refusal(Reason("book.player_erased"))
        seat, joiner = stored.seat(row.id), as_joiner(stored.row, row)
        admit(op, stored, joining := stored.action(Verb.JOIN, seat), {seat: joiner})
        follow_ratings(stored, [seat])
        stored.add(joining, details={"games": joiner.games, "confidence": joiner.confidence})
        return len(stored.engine.order)


def withdraw(actor: Actor, ladder: int, player: PlayerId, *, at: datetime | None = None) -> None:
    """Their open challenges become standard games."""
    with turn(actor, ladder, at) as (op, stored):
        seat = stored.seat(player)
        admit(op, stored, leaving := stored.action(Verb.WITHDRAW, seat), named(stored, seat))
        stored.add(leaving)


def remove(actor: Actor, ladder: int, player: PlayerId) -> None:
    """An organiser's doing. The rules may call their open challenges off, but never one that has been reported."""
    with turn(actor, ladder) as (op, stored):
        seat = stored.seat(player)
        admit(op, stored, leaving := stored.action(Verb.REMOVE, seat), named(stored, seat))
        stored.add(leaving)
        stored.save()
        op.log(Reason("ladders.audit_removed", player=seat, name=stored.row.name), ladder)
        signals.player_removed.send(None, operation=op, ladder=stored.row, player=seat, absent=False)


def set_holiday(actor: Actor, player: PlayerId, away: bool, *, at: datetime | None = None) -> None:
    """On every ladder of the club, whether or not the player is on it, and on those that open later."""
    with operation(actor):
        kept = find_player(player).id
        Holiday.objects.filter(player__in=all_ids(kept)).delete()
        if away:
            Holiday.objects.create(player_id=kept)
        for ladder in LadderRow.objects.values_list("id", flat=True):
            with turn(actor, ladder, at) as (_, stored):
                stored.add(stored.action(Verb.HOLIDAY if away else Verb.BACK, stored.seat(kept)))


def note_online(players: Collection[PlayerId], *, at: datetime | None = None) -> None:
    """On each of their ladders that removes absent players. It is noted at most hourly, to keep the logs short."""
    if not (due := unnoted(players, at=at)):
        return
    with operation(CLOCK):
        for ladder, seats in due.items():
            with turn(CLOCK, ladder, at) as (_, stored):
                stored.fetch(seats)
                for seat in sorted(seats):
                    stored.add(stored.action(Verb.SEEN, seat))


def unnoted(players: Collection[PlayerId], *, at: datetime | None = None) -> dict[int, list[PlayerId]]:
    """The seats that `note_online` would note, by ladder. It takes no lock."""
    now, due = at or timezone.now(), {}
    for row in _ladders():
        if (days := row.settings.leaving.absent_days) and Verb.SEEN in row.settings.leaving.online:
            since = now - min(_SEEN_EVERY, timedelta(days) / 100)
            if seats := [seat for (seat,) in _unseen(row.id, list(ids_of(players)), since)]:
                due[row.id] = seats
    return due


@prepared
def _ladders() -> QuerySet[LadderRow]:
    return LadderRow.objects.all()


@prepared
def _unseen(ladder: int, players: list[PlayerId], since: datetime) -> QuerySet[MemberRow, tuple[PlayerId]]:
    members = MemberRow.objects.filter(cache=ladder, player__in=players, on_ladder=True, last_online__lte=since)
    return members.values_list("player")


def mark_subscriber(actor: Actor, player: PlayerId, subscriber: bool) -> None:
    """The same as editing the player, but no rating rests on it, so no list is replayed."""
    with operation(actor) as op:
        row = find_player(player)
        if (revision := revise(row, {"subscriber": subscriber})).after:
            row.save()
            op.log(Reason("audit.player_edited", player=row.id), row.id, revision)
