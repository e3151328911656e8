"""What pages and the API show of a ladder as it stands. None of these takes more queries for more rows."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q, QuerySet

from rankbook.club.book.aliases import aliases, all_ids
from rankbook.club.book.club import the_club
from rankbook.club.book.models import PlayerRow
from rankbook.club.book.players import search_players
from rankbook.club.database import snapshot
from rankbook.club.ladders.models import ChallengeRow, LadderRow
from rankbook.club.ladders.replay import ensure_caches
from rankbook.club.ladders.stored import StoredLadder, aware
from rankbook.club.ladders.turns import Denied, as_joiner, on_clock_of, rows_of
from rankbook.club.ladders.upkeep import tend
from rankbook.club.prepared import prepared
from rankbook.model.ladder import Verb
from rankbook.model.players import NOBODY, Player, PlayerId
from rankbook.rules.ladder.decisions import decide


class MemberView(NamedTuple):
    position: int | None
    """None for a player who is not on the ladder."""
    player: PlayerRow
    rating: float | None
    reach: int | None
    on_holiday: bool
    outgoing: int
    incoming: int
    removal: datetime | None
    """When they go, unless they come online."""
    denied: Denied | None
    """Why the viewer cannot challenge them. On the viewer's own rung, why they cannot join."""


@dataclass(frozen=True)
class LadderPage:
    rungs: list[MemberView]
    total: int
    """Of those that fit the search, on all pages."""
    members: int
    offset: int
    own: MemberView | None


class AnswerView(NamedTuple):
    player: PlayerRow
    answer: str
    winner: PlayerRow | None


class ChallengeView(NamedTuple):
    """A challenge, with who its players now are."""

    row: ChallengeRow
    challenger: PlayerRow
    defender: PlayerRow
    white: PlayerRow
    black: PlayerRow
    reporter: PlayerRow | None
    winner: PlayerRow | None
    """As reported, until the game has ended."""

    @property
    def answers(self) -> list[AnswerView]:
        """The report, and then a reply that differs."""
        sides = {self.row.challenger_id: self.challenger, self.row.defender_id: self.defender}
        if not (reporter := self.row.reporter_id):
            return []
        given = ((reporter, self.row.report), (self.row.other(reporter), self.row.reply))
        return [AnswerView(sides[side], said, sides.get(self.row.winner_by(said) or 0)) for side, said in given if said]


def up_to_date(row: LadderRow) -> LadderRow:
    """Call before reading, so that nothing overdue is shown."""
    ensure_caches()
    tend(row, quickly=True)
    return row


def ladder_page(
    row: LadderRow, viewer: PlayerId | None = None, *, search: str = "", offset: int | None = 0, limit: int = 50
) -> LadderPage:
    """From the top. With no `offset`, the page on which the viewer can challenge the player just above them."""
    with snapshot():
        stored = StoredLadder(row)
        order, seat = stored.engine.order, stored.seat(viewer) if viewer else None
        own = stored.engine.position(seat) if seat and stored.engine.members[seat].on_ladder else None
        positions: range | list[int] = range(1, len(order) + 1)
        if search.strip():
            found = set(search_players(search).order_by().values_list("id", flat=True))
            positions = [at for at, player in enumerate(order, 1) if stored.aliases.get(player, player) in found]
        if offset is None:
            offset = (own - 2) // limit * limit if own and own > 1 and not search.strip() else 0
        shown = {order[position - 1]: position for position in positions[offset : offset + limit]}
        stored.fetch(shown)
        stored.engine.likely_positions |= shown
        rows, club = rows_of(stored.aliases, {*shown, *([seat] if seat else [])}), the_club()
        players = {player: Player(found.name) for player, found in rows.items()}

        def against(verb: Verb, player: PlayerId, opponent: PlayerId = NOBODY) -> Denied | None:
            denial = decide(stored.engine, stored.action(verb, player, opponent), players)
            return denial and on_clock_of(club, denial)

        rungs = [
            _rung(stored, player, position, rows[player], against(Verb.CHALLENGE, seat, player) if seat else None)
            for player, position in shown.items()
        ]
        if not seat:
            return LadderPage(rungs, len(positions), len(order), offset, None)
        if not own:
            players[seat] = as_joiner(row, rows[seat])
        own_rung = _rung(stored, seat, own, rows[seat], None if own else against(Verb.JOIN, seat))
        return LadderPage(rungs, len(positions), len(order), offset, own_rung)


def _rung(
    stored: StoredLadder, seat: PlayerId, position: int | None, row: PlayerRow, denied: Denied | None
) -> MemberView:
    member, removal = stored.engine.members[seat], stored.engine.removal_time(seat)
    return MemberView(
        position=position,
        player=row,
        rating=member.rating,
        reach=position and stored.engine.reach(seat, position),
        on_holiday=member.on_holiday,
        outgoing=len(member.outgoing),
        incoming=len(member.incoming),
        removal=removal and aware(removal),
        denied=denied,
    )


def challenges_of(row: LadderRow, player: PlayerId | None = None) -> QuerySet[ChallengeRow]:
    """Newest first."""
    found = row.challenges.order_by("-id")
    return found.filter(Q(challenger__in=(ids := all_ids(player))) | Q(defender__in=ids)) if player else found


def open_games(row: LadderRow, player: PlayerId) -> list[ChallengeRow]:
    """Newest first."""
    games = _unfinished_of(row.id, all_ids(player))
    for game in games:
        game.ladder = row
    return games


@prepared
def _unfinished_of(ladder: int, ids: list[PlayerId]) -> QuerySet[ChallengeRow]:
    theirs = Q(challenger__in=ids, ended=None) | Q(defender__in=ids, ended=None)
    return ChallengeRow.objects.filter(theirs, ladder=ladder).order_by("-id")


def disputes() -> QuerySet[ChallengeRow]:
    """On all ladders, oldest first."""
    return ChallengeRow.objects.filter(ended=None).exclude(reply="").select_related("ladder").order_by("id")


def bouts(challenges: Iterable[ChallengeRow]) -> list[ChallengeView]:
    if not (listed := list(challenges)):
        return []
    rows = rows_of(aliases(), {player for row in listed for player in row.players})
    return [
        ChallengeView(
            row,
            rows[row.challenger_id],
            rows[row.defender_id],
            rows[row.white_id],
            rows[row.black_id],
            rows.get(row.reporter_id or 0),
            rows.get((row.winner_id if row.ended else row.winner_by(row.report)) or 0),
        )
        for row in listed
    ]
