"""A child's Go certificates as their family knows them: what the results earn, and what the teacher decided."""

from datetime import date
from typing import NamedTuple

from rankbook.club.awards.models import Certificate
from rankbook.club.book.aliases import all_ids
from rankbook.club.book.careers import Certificates
from rankbook.club.book.models import PlayerRow
from rankbook.model.games import UNDATED
from rankbook.model.ranks import Rank


class Holding(NamedTuple):
    rank: Rank
    event: str
    date: date | None


class Holdings(NamedTuple):
    gained: list[Holding]
    """Newest first. One that was revoked is left out, and one that was let stand is in."""
    held: Rank | None
    """The strongest, counting the one that they came with."""
    steps: list[tuple[int, Rank]]
    """The wins at the next event that would each earn a stronger one."""


def holdings_of(player: PlayerRow, earned: Certificates | None) -> Holdings:
    rows = Certificate.objects.filter(player__in=all_ids(player.id)).select_related("event")
    issued = [(row, row.rank) for row in rows if row.rank]
    gained = [Holding(rank, row.event.name, row.date) for row, rank in issued if not row.revoked]
    for verdict, event in earned.verdicts if earned else ():
        if (due := verdict.certificate) and not verdict.waiting:
            there = ((row, rank) for row, rank in issued if row.event_id == verdict.event)
            if not any(rank == due or (rank.level > due.level and not row.revoked) for row, rank in there):
                gained.append(Holding(due, event, None if verdict.date == UNDATED else verdict.date))
    gained.sort(key=lambda each: (each.date or UNDATED, each.rank.level), reverse=True)
    ranks = filter(None, (player.certificate, *(each.rank for each in gained)))
    held = max(ranks, key=lambda rank: rank.level, default=None)
    steps = [(wins, rank) for wins, rank in (earned.steps if earned else ()) if not held or rank.level > held.level]
    return Holdings(gained, held, steps)
