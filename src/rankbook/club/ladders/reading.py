"""What pages and the API show of a ladder as it stands. None of these takes more queries for more rows."""

from collections import Counter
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
from rankbook.club.ladders.models import RULES, WARNING, ChallengeRow, Fact, LadderRow
from rankbook.club.ladders.replay import ensure_caches
from rankbook.club.ladders.stored import TIMED, StoredLadder, aware
from rankbook.club.ladders.turns import Denied, as_joiner, on_clock_of, rows_of
from rankbook.club.ladders.upkeep import tend
from rankbook.club.prepared import prepared
from rankbook.formats.tables import Table
from rankbook.model.ladder import Verb
from rankbook.model.players import NOBODY, Player, PlayerId, name_key
from rankbook.model.reasons import Reason, sentences
from rankbook.rules.ladder.decisions import decide
from rankbook.rules.ladder.engine import PositionChange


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
        order, member_id = stored.engine.order, stored.member_id(viewer) if viewer else None
        own = stored.engine.position(member_id) if member_id and stored.engine.members[member_id].on_ladder else None
        positions: range | list[int] = range(1, len(order) + 1)
        if search.strip():
            found = set(search_players(search).order_by().values_list("id", flat=True))
            positions = [at for at, player in enumerate(order, 1) if stored.aliases.get(player, player) in found]
        if offset is None:
            offset = (own - 2) // limit * limit if own and own > 1 and not search.strip() else 0
        shown = {order[position - 1]: position for position in positions[offset : offset + limit]}
        stored.fetch(shown)
        stored.engine.likely_positions |= shown
        rows, club = rows_of(stored.aliases, {*shown, *([member_id] if member_id else [])}), the_club()
        players = {player: Player(found.name) for player, found in rows.items()}

        def against(verb: Verb, player: PlayerId, opponent: PlayerId = NOBODY) -> Denied | None:
            denial = decide(stored.engine, stored.action(verb, player, opponent), players)
            return denial and on_clock_of(club, denial)

        rungs = [
            _rung(
                stored,
                player,
                position,
                rows[player],
                against(Verb.CHALLENGE, member_id, player) if member_id else None,
            )
            for player, position in shown.items()
        ]
        if not member_id:
            return LadderPage(rungs, len(positions), len(order), offset, None)
        if not own:
            players[member_id] = as_joiner(row, rows[member_id])
        own_rung = _rung(stored, member_id, own, rows[member_id], None if own else against(Verb.JOIN, member_id))
        return LadderPage(rungs, len(positions), len(order), offset, own_rung)


def _rung(
    stored: StoredLadder, member_id: PlayerId, position: int | None, row: PlayerRow, denied: Denied | None
) -> MemberView:
    member, removal = stored.engine.members[member_id], stored.engine.removal_time(member_id)
    return MemberView(
        position=position,
        player=row,
        rating=member.rating,
        reach=position and stored.engine.reach(member_id, position),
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


# A ladder's past: what happened, where one player has stood, and the log that `rankbook ladder` reads.


_MOST_MOVES = 20_000
_RESULTS = (Verb.WIN, Verb.DRAW)


class Happening(NamedTuple):
    fact: Fact
    player: PlayerRow | None
    opponent: PlayerRow | None
    climbed: bool
    reason: Reason


def notable_facts(row: LadderRow, player: PlayerId | None = None) -> QuerySet[Fact]:
    """Newest first."""
    facts = row.facts.filter(notable=True).select_related("move", "challenge").order_by("-id")
    return facts.filter(Q(player__in=(ids := all_ids(player))) | Q(opponent__in=ids)) if player else facts


def happenings(facts: Iterable[Fact]) -> list[Happening]:
    listed, known = list(facts), aliases()
    rows = rows_of(known, {id for fact in listed for id in (fact.player_id, fact.opponent_id) if id})
    told = []
    for fact in listed:
        player, opponent = rows.get(fact.player_id or 0), rows.get(fact.opponent_id or 0)
        move, climb = getattr(fact, "move", None), None
        if move and move.before and move.after:
            climb = Reason("ladders.climbed", name=rows[move.player].name, before=move.before, after=move.after)
            if fact.verb == Verb.WIN:
                climb = Reason("ladders.and_climbed", opponent=str(opponent), **climb.figures)
        what = None if climb and fact.verb == Verb.WIN else _what(fact, str(player), str(opponent))
        unanswered = Reason("ladders.unanswered") if fact.verb in _RESULTS and _by_clock(fact) else None
        told.append(Happening(fact, player, opponent, climb is not None, sentences(what, climb, unanswered)))
    return told


def _by_clock(fact: Fact) -> bool:
    """Whether time ended a game in this way. A report that counted unanswered may have been corrected since."""
    if fact.details != TIMED or not (game := fact.challenge) or not game.game_id:
        return bool(fact.details == TIMED)
    return fact.verb in _RESULTS and game.winner_id == game.winner_by(game.report)


def _what(fact: Fact, name: str, opponent: str) -> Reason:
    keys: dict[str, str] = {
        RULES: "ladders.rules_changed",
        Verb.JOIN: "ladders.joined",
        Verb.WITHDRAW: "ladders.withdrew",
        Verb.REMOVE: "ladders.absent" if fact.details == TIMED else "ladders.removed",
        Verb.CHALLENGE: "ladders.challenged",
        Verb.WIN: "ladders.beat",
        Verb.DRAW: "ladders.drew",
        Verb.FORFEIT: "ladders.overdue" if _by_clock(fact) else "ladders.forfeited",
        Verb.CANCEL: "ladders.lapsed" if _by_clock(fact) else "ladders.cancelled",
    }
    return Reason(keys[fact.verb], name=name, opponent=opponent)


def positions_of(row: LadderRow, player: PlayerId) -> list[tuple[datetime, int | None]]:
    """Each change of a player's position, oldest first, with None for leaving. It walks the latest moves backwards."""
    with snapshot():
        stored = StoredLadder(row)
        member_id = stored.member_id(player)
        position = stored.engine.position(member_id) if stored.engine.members[member_id].on_ladder else None
        joined = row.facts.filter(player=member_id, verb=Verb.JOIN).order_by("id").values_list("id", flat=True).first()
        if joined is None:
            return []
        moves, changes = stored.cache.moves.filter(fact__gte=joined).order_by("-fact_id"), {}
        for fact, *cells in moves.values_list("fact", *PositionChange._fields)[:_MOST_MOVES]:
            if (before := PositionChange(*cells).undone(member_id, position)) != position:
                changes[fact], position = position, before
        facts = Fact.objects.only("time").in_bulk(changes)
    return [(facts[id].time, position) for id, position in reversed(changes.items())]


def log_of(row: LadderRow) -> Table:
    """Times are in UTC. Namesakes are told apart by their ids."""
    with snapshot():
        facts = row.facts.exclude(verb__in=(RULES, WARNING)).order_by("id")
        lines = list(facts.values_list("time", "verb", "player", "opponent", "value"))
        rows = rows_of(aliases(), {id for line in lines for id in line[2:4] if id})
    bearers = Counter(name_key(each.name) for each in rows.values())
    names = {id: each.name + (f" #{id}" if bearers[name_key(each.name)] > 1 else "") for id, each in rows.items()}
    cells = [
        (f"{time:%Y-%m-%dT%H:%M:%SZ}", verb, names[player], names.get(opponent, ""), value)
        for time, verb, player, opponent, value in lines
    ]
    return Table("log", ("time", "action", "player", "opponent", "value"), cells)
