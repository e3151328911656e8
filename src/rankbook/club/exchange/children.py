"""Who a file's children are in this book, and taking in those who are new."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any
from uuid import UUID

from rankbook.club.awards.models import Certificate
from rankbook.club.book.aliases import aliases
from rankbook.club.book.fields import revise
from rankbook.club.book.figures import own_figures
from rankbook.club.book.households import outsiders
from rankbook.club.book.matching.answers import refuse_doubts
from rankbook.club.book.matching.matcher import Answers, Asking, Ground, MatchVerdict, PlayerMatch, match_players
from rankbook.club.book.models import AuditEntry, PlayerRow, Status
from rankbook.club.book.operation import Actor, Operation, operation
from rankbook.club.book.players import add_players, edit_player, living_player
from rankbook.club.book.raising import hold_certificate
from rankbook.club.book.undoing import undo
from rankbook.club.exchange.identity import is_association
from rankbook.club.exchange.models import CgaNumber, KnownAs, Sender
from rankbook.club.publishing.models import Unlisted
from rankbook.formats.exchange import MOST_IDS, Child, Signer
from rankbook.model.players import Player, PlayerId, name_key
from rankbook.model.reasons import Reason, some

_NOT_GIVEN = "–"
_NAMES = ("name", "given_name", "family_name", "print_name", "native_name")


def ids_of(players: Collection[PlayerId]) -> dict[PlayerId, list[UUID]]:
    """Each one's own id first, and then every other by which some book knows them."""
    found = {id: [uid] for id, uid in PlayerRow.objects.filter(id__in=players).values_list("id", "uid")}
    merged = {duplicate: kept for duplicate, kept in aliases().items() if kept in found}
    for duplicate, uid in PlayerRow.objects.filter(id__in=merged).order_by("id").values_list("id", "uid"):
        found[merged[duplicate]].append(uid)
    for player, uid in KnownAs.objects.filter(player__in=players).order_by("id").values_list("player", "uid"):
        found[player].append(uid)
    return {player: list(dict.fromkeys(ids))[:MOST_IDS] for player, ids in found.items()}


def by_id(signer: Signer, ids: Mapping[int, Sequence[UUID]]) -> dict[int, PlayerId]:
    """Those whom the book knows by one of their ids. What was settled about this sender's children comes first."""
    wanted, merged = {uid for each in ids.values() for uid in each}, aliases()
    links = KnownAs.objects.filter(uid__in=wanted).order_by("-id")
    settled = dict(links.filter(sender__uid=signer.id).values_list("uid", "player"))
    rows = PlayerRow.objects.filter(uid__in=wanted).values_list("uid", "id")
    others = dict(links.values_list("uid", "player")) | {uid: merged.get(id, id) for uid, id in rows}
    found = {number: settled[each[0]] for number, each in ids.items() if each[0] in settled}
    taken = set(found.values())
    for number, each in ids.items():
        fitting = (known[uid] for known in (settled, others) for uid in each if uid in known)
        if number not in found and (player := next((id for id in fitting if id not in taken), None)):
            found[number] = player
            taken.add(player)
    return found


def questions(
    signer: Signer, children: Mapping[int, Child], answers: Answers | None = None, asking: Asking = Asking.TEACHER
) -> dict[int, PlayerMatch]:
    """What the matcher makes of those whom no id identifies. It writes nothing."""
    known = by_id(signer, {number: child.ids for number, child in children.items()})
    lines = {number: _line(child) for number, child in children.items() if child.name}
    given = {**(answers or {}), **known}
    matches = match_players(lines, {number: given[number] for number in given.keys() & lines}, asking=asking)
    # A player whom this sender knows under another id is, by the sender's word, somebody else.
    spoken_for = {*known.values(), *KnownAs.objects.filter(sender__uid=signer.id).values_list("player", flat=True)}
    for number, match in matches.items():
        if number not in given and match.player in spoken_for and match.ground is not Ground.ERASED:
            verdict = MatchVerdict.ASK if asking is Asking.TEACHER else MatchVerdict.NEW
            matches[number] = replace(match, verdict=verdict, ground=Ground.SEVERAL, player=None)
    return {number: match for number, match in matches.items() if number not in known}


def take_in(
    op: Operation,
    signer: Signer,
    children: Mapping[int, Child],
    matches: Mapping[int, PlayerMatch],
    sport: str,
    *,
    asked: bool,
) -> dict[int, PlayerRow]:
    """Adds those who are new, and notes who is who, so that this sender's children are asked about only once."""
    refuse_doubts(matches.values(), asked=asked)
    sender = Sender.objects.get(uid=signer.id)
    ids = by_id(signer, {number: child.ids for number, child in children.items()})
    ids |= {number: match.player for number, match in matches.items() if match.player}
    new = {number: child for number, child in children.items() if number not in ids}
    ids |= dict(zip(new, _add(op, signer, list(new.values()), sport), strict=True))
    links = (KnownAs(sender=sender, uid=children[n].ids[0], player_id=id, source=op.source) for n, id in ids.items())
    KnownAs.objects.bulk_create(links, ignore_conflicts=True)
    rows = PlayerRow.objects.in_bulk(ids.values())
    numbers = ((rows[id], children[number].cga_number) for number, id in ids.items())
    CgaNumber.objects.bulk_create(
        (CgaNumber(player=row, number=number) for row, number in numbers if number and not row.erased),
        ignore_conflicts=True,
    )
    return {number: rows[ids[number]] for number in children}


def school_of(signer: Signer, child: Child) -> str:
    return child.school or (signer.name if child.member else "")


def own_children(op: Operation, players: Iterable[PlayerRow]) -> set[PlayerId]:
    """Those of whom this book's own record is the best one. An association has none."""
    if is_association():
        return set()
    ids = {row.id for row in players}
    return ids - set(outsiders(op.club.today()).filter(player__in=ids).values_list("player", flat=True))


def follow_names(op: Operation, children: Iterable[tuple[Child, PlayerRow]]) -> list[Reason]:
    """A corrected file mends the names of those whom it brought, unless somebody here has edited them."""
    brought = [(child, row) for child, row in children if row.source_id and child.name and not row.erased]
    brought = [(child, row) for child, row in brought if op.source and row.source_id == op.source.id]
    edits = AuditEntry.objects.filter(action="audit.player_edited", source=None, undone=False)
    edited = set(edits.filter(subject__in=[row.id for _, row in brought]).values_list("subject", flat=True))
    mended = []
    for child, row in brought:
        names: Any = {name: getattr(child, name) for name in _NAMES}
        differs = any(getattr(row, name) != said for name, said in names.items())
        if differs and row.id not in edited and edit_player(op.actor, row.id, **names):
            mended.append(child.name)
    return [Reason("exchange.names_corrected", names=some(sorted(mended)))] if mended else []


def note_holdings(op: Operation, signer: Signer, children: Iterable[tuple[Child, PlayerRow]], day: date) -> None:
    """What they hold on a day, by the sender's word. That replaces what the same sender said before."""
    listed = [(child, row) for child, row in children if not row.erased]
    rows = KnownAs.objects.filter(sender__uid=signer.id, uid__in=[child.ids[0] for child, _ in listed])
    links = {link.uid: link for link in rows.select_related("held")}
    serials = [child.holds.serial for child, _ in listed if child.holds]
    on_file = set(Certificate.objects.filter(serial__in=serials).values_list("serial", flat=True))
    day, told = min(day, op.club.today()), []
    for child, row in listed:
        link, holds = links[child.ids[0]], child.holds if child.holds and child.holds.serial not in on_file else None
        if link.as_of and link.as_of > day:
            continue
        if link.held and link.held.certificate != (holds and holds.rank):
            _withdraw(op, link)
        if holds and all(each.certificate != holds.rank.plain for each in own_figures(row).certificates):
            since = min(holds.date or day, day)
            entry = hold_certificate(op.actor, row.id, holds.rank, issuer=holds.issuer or _NOT_GIVEN, day=since)
            link.held_id = entry.subject
        link.serial, link.as_of = (holds and holds.serial) or "", day
        told.append(link)
    KnownAs.objects.bulk_update(told, ("held", "serial", "as_of"), batch_size=200)


def withdraw_hearsay(op: Operation, serials: Collection[str]) -> None:
    """The book now has these certificates themselves, and will learn if they are revoked."""
    for link in KnownAs.objects.filter(serial__in=serials, held__isnull=False):
        _withdraw(op, link)


def cga_numbers(players: Collection[PlayerId]) -> dict[PlayerId, str]:
    rows = CgaNumber.objects.filter(player__in=players).values_list("player", "number")
    return defaultdict(str, rows)


def set_cga_numbers(actor: Actor, numbers: Mapping[PlayerId, str]) -> None:
    """A blank one is removed."""
    with operation(actor) as op:
        known = cga_numbers(numbers)
        for player, number in numbers.items():
            if number != known[player]:
                row = CgaNumber(player=living_player(player))
                CgaNumber.objects.filter(player=row.player).delete()
                if number:
                    revise(row, {"number": number})
                    row.save()
                op.log(Reason("exchange.cga_number", player=row.player_id), row.player_id)


def _withdraw(op: Operation, link: KnownAs) -> None:
    for entry in AuditEntry.objects.filter(action="people.certificate_held", subject=link.held_id, undone=False):
        undo(op.actor, entry.id)
    link.held = None


def _line(child: Child) -> Player:
    return Player(
        child.name,
        native_name=child.native_name,
        club=child.school,
        born=child.born,
        rank=child.rank,
        rating=None if child.rank else child.rating,
    )


def _add(op: Operation, signer: Signer, children: Sequence[Child], sport: str) -> list[PlayerId]:
    """Another school's children are guests, and off the public pages. An association's are its members."""
    takes_all, ours = is_association(), name_key(op.club.name)
    are_guests = [not (takes_all or (ours and name_key(child.school) == ours)) for child in children]
    details = (
        {name: getattr(child, name) for name in (*_NAMES, "born")}
        | {"name": child.name or _NOT_GIVEN, "school": school_of(signer, child), "sport": sport}
        | ({"rank": child.rank} if child.rank else {"rating": child.rating} if child.rating else {})
        | {"membership": Status.GUEST if is_guest else Status.MEMBER}
        for child, is_guest in zip(children, are_guests, strict=True)
    )
    rows = add_players(op, details)
    in_use = set(PlayerRow.objects.filter(uid__in=[child.ids[0] for child in children]).values_list("uid", flat=True))
    for row, child in zip(rows, children, strict=True):
        row.uid = row.uid if child.ids[0] in in_use else child.ids[0]
        if not child.name:
            row.name = row.display_name = f"Erased player {row.id}"
            row.erased = True
            row.save()
    PlayerRow.objects.bulk_update(rows, ("uid",), batch_size=200)
    Unlisted.objects.bulk_create(Unlisted(player=row) for row, guest in zip(rows, are_guests, strict=True) if guest)
    return [row.id for row in rows]
