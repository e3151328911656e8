"""What was issued, set beside what the results earn today. A flag is worked out, so no correction can miss it."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from typing import TypeAlias

from django.db.models import QuerySet

from rankbook.club.awards.holders import Schools
from rankbook.club.awards.judging import Judgement, go_events, judge, order_of, players_at
from rankbook.club.awards.models import Certificate, EventHost
from rankbook.club.awards.titles import EarnedTitle, earned_titles
from rankbook.club.book.households import outsiders
from rankbook.club.book.models import EntryRow, EventRow, PlayerRow
from rankbook.club.book.records import counted_games, read_players
from rankbook.club.database import snapshot
from rankbook.model.events import Sport
from rankbook.model.games import UNDATED, EventId, Result
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Note, Reason, sentences
from rankbook.rules.sca.performance import is_held

_Slot: TypeAlias = tuple[PlayerId, EventId | str]


class State(StrEnum):
    NOTHING = "nothing"
    """Nothing is earned, and nothing was issued."""
    WAITING = "waiting"
    UNPLAYED = "unplayed"
    """It is earned without a game played, so it is issued only if the teacher says so."""
    READY = "ready"
    ISSUED = "issued"
    FLAGGED = "flagged"
    REVOKED = "revoked"


@dataclass(frozen=True, slots=True)
class Entitlement:
    """A child's outcome at a Go event, which may be no certificate; or a title."""

    player: PlayerId
    event: EventId
    date: date | None
    reason: Reason
    rank: Rank | None = None
    title_code: str = ""
    title: str = ""
    performance: int | None = None
    fee: int = 0
    currency: str = ""
    waiting: bool = False
    """A result of theirs is missing."""
    played: bool = True
    champion: bool = False
    first_timer: bool = False
    brought: bool = False
    """A title that the student moved in with, which is on paper already; or a guest's, at another school."""

    @property
    def earned(self) -> str:
        return str(self.rank or self.title)


@dataclass
class AwardLine:
    """A player's rank certificate at one event, or one title of theirs."""

    player: PlayerRow
    event: EventRow
    school: str
    entitlement: Entitlement | None
    certificate: Certificate | None = None
    flag: Reason | None = None
    repeats: bool = False
    """An earlier certificate stands for the same thing, as after a merge."""
    misdated: bool = False
    """The event's games have been moved, and none is left on the certificate's date."""

    @property
    def state(self) -> State:
        earned = self.entitlement.earned if self.entitlement else ""
        if self.certificate and not self.certificate.revoked:
            return State.FLAGGED if self.flag else State.ISSUED
        if self.certificate and (not earned or earned == self.certificate.earned):
            return State.REVOKED
        if not (self.entitlement and earned) or self.player.erased:
            return State.NOTHING
        if self.entitlement.waiting:
            return State.WAITING
        return State.READY if self.entitlement.played else State.UNPLAYED

    @property
    def award(self) -> Certificate | Entitlement | None:
        """The one to name beside the player: what is on paper, else what is earned."""
        return self.certificate if self.state in (State.ISSUED, State.FLAGGED, State.REVOKED) else self.entitlement

    @property
    def can_be_replaced(self) -> bool:
        now = self.entitlement
        return bool(self.flag and now and now.earned and not now.waiting and not self.repeats)

    @property
    def key(self) -> str:
        """Names the line within its event, in a form."""
        about = self.entitlement or self.certificate
        return f"{self.player.id}:{about.title_code if about else ''}"

    @property
    def earns_now(self) -> str:
        """What a teacher has seen when they let a flagged certificate stand."""
        if (now := self.entitlement) is None:
            return "nothing"
        return f"{now.earned} at {now.event}" + (f" on {now.date}" if self.misdated else "")


@dataclass
class Awards:
    lines: list[AwardLine] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    def having(self, *states: State) -> list[AwardLine]:
        return [line for line in self.lines if line.state in states]


def event_awards(event: EventId) -> Awards:
    """A line for every child whom the event judged, and for each title earned or issued at it."""
    with snapshot():
        ranks, titles = rank_awards([event], noting=True), title_awards(players_at([event]))
        if host := EventHost.objects.filter(event=event).first():
            ranks.notes = [Note(Reason("awards.hosted_by", host=host.name))]
    return Awards([*ranks.lines, *(line for line in titles if line.event.id == event)], ranks.notes)


def line_of(certificate: Certificate) -> AwardLine | None:
    """None for a revoked one that another has followed."""
    lines = rank_awards([certificate.event_id]).lines if certificate.rank else title_awards([certificate.player_id])
    return next((line for line in lines if line.certificate == certificate), None)


def rank_awards(events: Collection[EventId], *, noting: bool = False) -> Awards:
    """Event by event, from the strongest entry down."""
    with snapshot():
        outcomes: list[Judgement] = []
        notes: list[Note] = []
        if orders := sorted(map(order_of, go_events().filter(id__in=events))):
            after_last = orders[-1][0], orders[-1][1] + 1
            judged = judge(players_at(events), since=orders[0], before=after_last, noting=events if noting else ())
            outcomes = [it for each in judged.histories.values() for it in each.outcomes if it.event.id in events]
            names = {player: history.name for player, history in judged.histories.items()}
            outcomes.sort(key=lambda it: names[it.verdict.player])
            outcomes.sort(key=lambda it: (order_of(it.event), -it.verdict.entry_rank.level, -it.verdict.wins))
            notes = [note for each in judged.notes.values() for note in each]
        issued = Certificate.objects.filter(event__in=events, rank__isnull=False)
        return Awards(_lines(map(_for_rank, outcomes), issued), notes)


def title_awards(players: Collection[PlayerId] | None) -> list[AwardLine]:
    """Of these players, or with None of all."""
    with snapshot():
        issued = Certificate.objects.filter(rank=None)
        issued = issued if players is None else issued.filter(player__in=players)
        return _lines(_for_titles(earned_titles(players)), issued)


def _for_rank(outcome: Judgement) -> Entitlement:
    verdict, rules = outcome.verdict, outcome.rules
    return Entitlement(
        verdict.player,
        verdict.event,
        _day(verdict.date),
        outcome.reason if outcome.host else verdict.reason,
        outcome.certificate if outcome.host else verdict.certificate,
        fee=round(verdict.fee * 100),
        currency=rules.currency,
        waiting=verdict.waiting,
        played=outcome.played,
        champion=rules.group(verdict.entry_rank) is rules.champions,
        first_timer=verdict.held is None,
    )


def _for_titles(titles: list[EarnedTitle]) -> list[Entitlement]:
    if not titles:
        return []
    unfinished = counted_games().filter(result=Result.UNFINISHED, event__in={each.norm.event for each in titles})
    unfinished = unfinished.filter(event__finished=False)
    playing = {
        (event, player) for event, *players in unfinished.values_list("event", "white", "black") for player in players
    }
    sheets = read_players(PlayerRow.objects.filter(id__in={each.player for each in titles}), Sport.CHESS)
    hosted = EventHost.objects.filter(event__in={each.norm.event for each in titles}).values("event")
    visiting = EntryRow.objects.filter(event__in=hosted, player__in=outsiders(date.max))
    theirs = set(visiting.values_list("event", "player"))
    return [
        Entitlement(
            player,
            norm.event,
            _day(norm.date),
            Reason("awards.title_earned", performance=norm.performance, needed=title.performance),
            title_code=title.code,
            title=title.name,
            performance=norm.performance,
            waiting=(norm.event, player) in playing,
            brought=is_held(title, sheets[player].titles) or (norm.event, player) in theirs,
        )
        for player, title, norm in titles
    ]


def _day(day: date) -> date | None:
    return None if day == UNDATED else day


def _lines(entitlements: Iterable[Entitlement], certificates: QuerySet[Certificate]) -> list[AwardLine]:
    due, rows = (
        {_slot(it.player, it.event, it.title_code): it for it in entitlements},
        list(certificates.order_by("id")),
    )
    if not (due or rows):
        return []
    lines = []
    issued: dict[_Slot, list[Certificate]] = defaultdict(list)
    for each in rows:
        issued[_slot(each.player_id, each.event_id, each.title_code)].append(each)
    players = PlayerRow.objects.in_bulk({player for player, _ in (*due, *issued)})
    events = EventRow.objects.in_bulk({*(it.event for it in due.values()), *(it.event_id for it in rows)})
    schools, misdated = Schools(events), _misdated(rows, due)
    for slot in due | issued:
        player, entitlement = players[slot[0]], due.get(slot)
        shown = [each for each in issued[slot] if not each.revoked] or issued[slot][-1:]
        for order, certificate in enumerate(shown):
            event = entitlement.event if certificate.revoked and entitlement else certificate.event_id
            line = AwardLine(
                player, events[event], schools.of(player, event), entitlement, certificate, repeats=order > 0
            )
            line.misdated = certificate.id in misdated
            line.flag = _flag(line, certificate, events)
            lines.append(line)
        if entitlement and not shown and not entitlement.brought:
            lines.append(
                AwardLine(player, events[entitlement.event], schools.of(player, entitlement.event), entitlement)
            )
    return lines


def _slot(player: PlayerId, event: EventId, title_code: str) -> _Slot:
    """A player has one certificate for an event, and one diploma for a title."""
    return player, title_code or event


def _misdated(certificates: Iterable[Certificate], due: dict[_Slot, Entitlement]) -> set[int]:
    """One that was issued on an earlier day of its event is still true."""
    differing = [
        each
        for each in certificates
        if (now := due.get(_slot(each.player_id, each.event_id, each.title_code)))
        and now.event == each.event_id
        and each.date
        and now.date not in (None, each.date)
    ]
    games = counted_games().filter(event__in={each.event_id for each in differing})
    days = set(games.order_by().values_list("event", "date").distinct())
    return {each.id for each in differing if (each.event_id, each.date) not in days}


def _flag(line: AwardLine, certificate: Certificate, events: dict[int, EventRow]) -> Reason | None:
    now = line.entitlement
    if certificate.revoked or certificate.issuer or line.player.erased or certificate.kept_despite == line.earns_now:
        return None
    if line.repeats:
        return Reason("awards.flag_twice")
    if now is None:
        return Reason("awards.flag_no_title" if certificate.title else "awards.flag_no_games")
    if certificate.title and now.event != certificate.event_id:
        return Reason("awards.flag_other_event", name=events[now.event].name)
    if now.rank == certificate.rank:
        if line.misdated and certificate.date and now.date:
            return Reason("awards.flag_other_date", issued=certificate.date, day=now.date)
        return None
    if now.rank is None:
        return sentences(Reason("awards.flag_nothing", issued=certificate.earned), now.reason)
    return sentences(Reason("awards.flag_other_rank", issued=certificate.earned, earned=now.rank), now.reason)
