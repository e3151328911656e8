"""What was issued, set beside what the results earn today. A flag is worked out, so no correction can miss it."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from enum import StrEnum

from rankbook.club.awards.entitlements import Entitlement, go_entitlements, title_entitlements
from rankbook.club.awards.holders import Schools
from rankbook.club.awards.models import Certificate
from rankbook.club.book.aliases import aliases
from rankbook.club.book.models import EventRow, PlayerRow
from rankbook.club.book.records import counted_games
from rankbook.club.database import snapshot
from rankbook.model.games import EventId, Result
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Note, Reason, sentences
from rankbook.rules.sca.settings import Title
from rankbook.rules.sca.titles import is_held


class State(StrEnum):
    NOTHING = "nothing"
    """Nothing is earned, and nothing was issued."""
    WAITING = "waiting"
    READY = "ready"
    ISSUED = "issued"
    FLAGGED = "flagged"
    REVOKED = "revoked"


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

    @property
    def state(self) -> State:
        earned = self.entitlement.earned if self.entitlement else ""
        if self.certificate and not self.certificate.revoked:
            return State.FLAGGED if self.flag else State.ISSUED
        if self.certificate and (not earned or earned == self.certificate.earned):
            return State.REVOKED
        if not (self.entitlement and earned) or self.player.erased:
            return State.NOTHING
        return State.WAITING if self.entitlement.waiting else State.READY

    @property
    def key(self) -> str:
        """Names the line within its event, in a form."""
        about = self.entitlement or self.certificate
        return f"{self.player.id}:{about.title_code if about else ''}"

    @property
    def earns_now(self) -> str:
        """What a teacher has seen when they let a flagged certificate stand."""
        return f"{self.entitlement.earned} at {self.entitlement.event}" if self.entitlement else "nothing"


@dataclass
class Awards:
    lines: list[AwardLine] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    def having(self, *states: State) -> list[AwardLine]:
        return [line for line in self.lines if line.state in states]


def event_awards(event: EventId) -> Awards:
    """A line for every child whom the event judged, and for each title earned or issued at it."""
    everything = all_awards()
    name = EventRow.objects.filter(id=event).values_list("name", flat=True).first()
    notes = [note for note in everything.notes if note.reason.figures.get("event") == name]
    return Awards([line for line in everything.lines if line.event.id == event], notes)


def flagged() -> list[AwardLine]:
    return all_awards().having(State.FLAGGED) if Certificate.objects.filter(revoked=None).exists() else []


def line_of(certificate: Certificate) -> AwardLine | None:
    """None for a revoked one that another has followed."""
    return next((line for line in all_awards().lines if line.certificate == certificate), None)


def all_awards() -> Awards:
    with snapshot():
        (go, notes), known = go_entitlements(), aliases()
        due = {_slot(each.player, each.event, each.title_code): each for each in (*go, *_titles())}
        issued: dict[tuple[PlayerId, EventId | str], list[Certificate]] = defaultdict(list)
        for each in Certificate.objects.order_by("id"):
            issued[_slot(known.get(each.player_id, each.player_id), each.event_id, each.title_code)].append(each)
        players = PlayerRow.objects.in_bulk({player for player, _ in (*due, *issued)})
        events, schools, lines = EventRow.objects.in_bulk(), Schools(), []
    for slot in due | issued:
        player, entitlement = players[slot[0]], due.get(slot)
        shown = [each for each in issued[slot] if not each.revoked] or issued[slot][-1:]
        for order, certificate in enumerate(shown):
            event = entitlement.event if certificate.revoked and entitlement else certificate.event_id
            line = AwardLine(
                player, events[event], schools.of(player, event), entitlement, certificate, repeats=order > 0
            )
            line.flag = _flag(line, certificate, events)
            lines.append(line)
        if entitlement and not shown and not _brought(player, entitlement):
            lines.append(
                AwardLine(player, events[entitlement.event], schools.of(player, entitlement.event), entitlement)
            )
    # That note speaks of the command line. Each line says for itself that it is waiting.
    return Awards(lines, [note for note in notes if note.reason.key != "cga.results_missing"])


def _slot(player: PlayerId, event: EventId, title_code: str) -> tuple[PlayerId, EventId | str]:
    """A player has one certificate for an event, and one diploma for a title."""
    return player, title_code or event


def _titles() -> list[Entitlement]:
    if not (titles := title_entitlements()):
        return []
    known, unfinished = aliases(), counted_games().filter(result=Result.UNFINISHED)
    playing = {
        (event, known.get(player, player))
        for event, *players in unfinished.values_list("event", "white", "black")
        for player in players
    }
    return [replace(title, waiting=(title.event, title.player) in playing) for title in titles]


def _brought(player: PlayerRow, entitlement: Entitlement) -> bool:
    """A title that a student moved in with is on paper already."""
    return bool(entitlement.title) and is_held(Title(entitlement.title_code, entitlement.title, 0, 1), player.titles)


def _flag(line: AwardLine, certificate: Certificate, events: dict[int, EventRow]) -> Reason | None:
    now = line.entitlement
    if certificate.revoked or line.player.erased or certificate.kept_despite == line.earns_now:
        return None
    if line.repeats:
        return Reason("awards.flag_twice")
    if now is None:
        return Reason("awards.flag_no_title" if certificate.title else "awards.flag_no_games")
    if certificate.title:
        moved = now.event != certificate.event_id
        return Reason("awards.flag_other_event", name=events[now.event].name) if moved else None
    if now.rank == certificate.rank:
        return None
    if now.rank is None:
        return sentences(Reason("awards.flag_nothing", issued=certificate.earned), now.reason)
    return sentences(Reason("awards.flag_other_rank", issued=certificate.earned, earned=now.rank), now.reason)
