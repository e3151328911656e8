"""Issuing, revoking and replacing certificates, and mending the names on them."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from django.dispatch import Signal
from django.utils import timezone

from rankbook.club.awards import champions
from rankbook.club.awards.judging import judge, order_of, players_at
from rankbook.club.awards.models import Certificate
from rankbook.club.awards.printing import award_of
from rankbook.club.awards.serials import new_serial
from rankbook.club.awards.status import AwardLine, Entitlement, State, event_awards, line_of
from rankbook.club.awards.titles import title_lists
from rankbook.club.book.cache.replay_worker import is_updating
from rankbook.club.book.events import close_event
from rankbook.club.book.fields import revise
from rankbook.club.book.importing.plan import ImportPlan
from rankbook.club.book.models import EventRow, GameRow, PlayerRow
from rankbook.club.book.operation import Actor, Operation, find, operation
from rankbook.club.book.players import edit_player, find_player
from rankbook.club.database import snapshot
from rankbook.documents.certificates import name_problems
from rankbook.model.games import EventId
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, Refusal
from rankbook.rules.cga.engine import Verdict

certificates_changed = Signal()
"""`operation`, `event`: one of its certificates was issued or revoked. The ledger's charges follow it."""


def issue_event(
    actor: Actor, event: EventId, *, final: bool = False, only: Collection[str] | None = None
) -> list[Certificate]:
    """Issues what is earned and not yet issued, all or none, and returns the new ones. Asking twice issues nothing.

    `final` says that missing results will not come, which closes the event.
    `only` has the `AwardLine.key`s of those to issue, and is the one way to issue a revoked certificate afresh, or one
    to somebody who played no game. A name that would not print is refused.
    """
    with operation(actor) as op:
        row = find(EventRow, event)
        if final and event_awards(row.id).having(State.WAITING):
            _close(op, row)
        awards, asked = event_awards(row.id), [] if only is None else [State.REVOKED, State.UNPLAYED]
        lines = awards.having(State.READY, *[State.WAITING] * final, *asked)
        return _issue(op, (line for line in lines if only is None or line.key in only))


def revoke(actor: Actor, certificate: int, why: str = "") -> None:
    """It stays on record, its page says that it is revoked, and its fee is no longer due."""
    with operation(actor) as op:
        if (row := find(Certificate, certificate)).revoked:
            return
        if row.issuer:
            raise Refusal(Reason("awards.not_ours", issuer=row.issuer))
        revise(row, {"why_revoked": why})
        row.revoked = timezone.now()
        row.save()
        op.log(Reason("awards.revoked", player=row.player_id, earned=row.earned, event=row.event_id), row.id, why=why)
        certificates_changed.send(None, operation=op, event=row.event_id)


def replace(actor: Actor, certificate: int) -> Certificate:
    """Revokes a flagged certificate, and issues what the results now earn. A waived fee stays waived."""
    with operation(actor) as op:
        line = _flagged(old := find(Certificate, certificate))
        if not line.can_be_replaced:
            raise Refusal(Reason("awards.nothing_instead"))
        revoke(actor, old.id)
        (new,) = _issue(op, [line])
        return new


def follow_results(actor: Actor, certificates: Collection[int]) -> tuple[int, int]:
    """Settles these flagged certificates as the results stand. Returns how many were replaced, and only revoked."""
    with operation(actor):
        replaced = revoked = 0
        for row in Certificate.objects.filter(id__in=certificates).order_by("date", "id"):
            if not ((line := line_of(row)) and line.flag):
                continue
            if line.can_be_replaced:
                replace(actor, row.id)
                replaced += 1
            else:
                revoke(actor, row.id)
                revoked += 1
        return replaced, revoked


def keep(actor: Actor, certificate: int) -> None:
    """Lets a flagged certificate stand. It is flagged again if what the results earn changes again."""
    with operation(actor) as op:
        row = find(Certificate, certificate)
        row.kept_despite = _flagged(row).earns_now
        row.save()
        op.log(Reason("awards.kept", player=row.player_id, earned=row.earned, event=row.event_id), row.id)


def mend_names(actor: Actor, names: Mapping[PlayerId, tuple[str, str]]) -> None:
    """Each player's name as it is to print, and their name in their own script. A blank name is the usual one."""
    with operation(actor) as op:
        for player, (printed, native) in names.items():
            row = find_player(player)
            row.print_name = ""
            usual = row.printed_name(given_first=op.club.given_first)
            edit_player(actor, player, print_name="" if printed == usual else printed, native_name=native)


def _close(op: Operation, event: EventRow) -> None:
    if not (event.closed or event.is_loose):
        close_event(op, event.id)
        event.closed = True
        op.log(Reason("day.audit_closed", event=event.id), event.id)


def _flagged(certificate: Certificate) -> AwardLine:
    line = line_of(certificate)
    if not (line and line.flag):
        raise Refusal(Reason("awards.not_flagged"))
    return line


def _issue(op: Operation, lines: Iterable[AwardLine]) -> list[Certificate]:
    due = [(line, line.entitlement) for line in lines if line.entitlement and line.entitlement.earned]
    due = [(line, entitlement) for line, entitlement in due if not line.player.erased]
    if any(entitlement.title for _, entitlement in due) and any(is_updating(each.id) for each, _ in title_lists()):
        raise Refusal(Reason("awards.updating"))
    rows = [drafted(entitlement) for _, entitlement in due]
    awards = [award_of(row, line.player, op.club) for row, (line, _) in zip(rows, due, strict=True)]
    if problems := name_problems(awards):
        raise Refusal(*problems)
    for row, (line, entitlement) in zip(rows, due, strict=True):
        row.serial, row.to_print = new_serial(), True
        row.save()
        if entitlement.champion:
            champions.pin_rating(line.player, entitlement.event)
        op.log(Reason("awards.issued", player=row.player_id, earned=row.earned, event=row.event_id), row.id)
    for event in {row.event_id for row in rows}:
        certificates_changed.send(None, operation=op, event=event)
    return rows


def drafted(entitlement: Entitlement) -> Certificate:
    """Not saved, and with no serial number."""
    same = ("date", "rank", "title_code", "title", "performance", "fee", "currency")
    cells = {name: getattr(entitlement, name) for name in same}
    return Certificate(player_id=entitlement.player, event_id=entitlement.event, **cells)


# What a change would do to certificates, before it is made.


class CertificateEffect(NamedTuple):
    player: PlayerRow
    event: EventRow
    before: Rank | None
    after: Rank | None


def certificate_effects(before: Iterable[Verdict], after: Iterable[Verdict]) -> list[CertificateEffect]:
    """Event by event, in order of name. Erased players are left out."""
    old, new = ({(v.player, v.event): v.certificate for v in verdicts} for verdicts in (before, after))
    differing = [key for key in old | new if old.get(key) != new.get(key)]
    players = PlayerRow.objects.filter(erased=False).in_bulk({player for player, _ in differing})
    events = EventRow.objects.in_bulk({event for _, event in differing})
    effects = [
        CertificateEffect(players[player], events[event], old.get((player, event)), new.get((player, event)))
        for player, event in differing
        if player in players
    ]
    return sorted(effects, key=lambda effect: (order_of(effect.event), effect.player.key))


def import_warnings(plan: ImportPlan) -> list[Reason]:
    """A warning for each event that gains games after its certificates were issued."""
    growing = {plan.events[event] for event in set(plan.new_games.column("event"))} - {None}
    names = Certificate.objects.filter(event__in=growing, revoked=None).values_list("event__name", flat=True)
    return [Reason("book.event_certified", name=name) for name in names.order_by("event__name").distinct()]


def correction_effects(changed: GameRow) -> list[CertificateEffect]:
    """Of a game that is amended and not yet saved."""
    with snapshot():
        saved = GameRow.objects.filter(id=changed.id).values("event")
        events = [changed.event, *EventRow.objects.filter(id__in=saved)]
        players = players_at({event.id for event in events}) | {changed.white_id, changed.black_id or NOBODY}
        since = min(map(order_of, events))
        old, new = (judge(players, since=since, changed=game).verdicts for game in (None, changed))
        return certificate_effects(old, new)
