"""Writing an entry list and an event file. Each can be looked at before it is signed."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import date
from typing import Any, NamedTuple
from uuid import UUID

from pydantic import BaseModel, ValidationError

from rankbook.club.awards.champions import Rated, enter_ratings
from rankbook.club.awards.holdings import Holding, holdings, main_list
from rankbook.club.awards.models import Certificate, EventHost
from rankbook.club.awards.printing import the_stationery
from rankbook.club.book.aliases import renumbered_setup
from rankbook.club.book.club import the_club
from rankbook.club.book.households import outsiders
from rankbook.club.book.models import EntryRow, EventRow, GameRow, PlayerRow
from rankbook.club.book.operation import Actor, Operation, find, operation
from rankbook.club.book.players import living_player
from rankbook.club.book.ratings import listings
from rankbook.club.database import snapshot
from rankbook.club.exchange.children import by_id, cga_numbers, ids_of
from rankbook.club.exchange.identity import digest_of, is_association, sign
from rankbook.club.exchange.models import KnownAs, NoticeLine, Received, Sent
from rankbook.club.fees.accounts import fees
from rankbook.club.fees.models import Remittance
from rankbook.formats import exchange
from rankbook.formats.exchange import (
    AboutChild,
    Child,
    EntryList,
    EventFile,
    FeeTotal,
    HeldCertificate,
    IssuedCertificate,
    Notice,
    SentGame,
    Signer,
)
from rankbook.model.events import Sport
from rankbook.model.games import EventId
from rankbook.model.players import PlayerId, name_key
from rankbook.model.reasons import Reason, Refusal

EVENT_CELLS = ("name", "start", "end", "place", "country", "size", "komi", "time_control")
ENTRY_CELLS = ("rank", "rating", "number", "section", "correction", "absent")
GAME_CELLS = tuple(name for name in SentGame.model_fields if name not in ("white", "black"))
CERTIFICATE_CELLS = tuple(name for name in IssuedCertificate.model_fields if name != "child")


def entry_list(event: str, players: Collection[PlayerId]) -> EntryList:
    """For the event of this name at another school. Each child enters at the rank that they would here."""
    if not players:
        raise Refusal(Reason("exchange.nobody_ticked"))
    if len(players) > exchange.MOST_CHILDREN:
        raise Refusal(exchange.too_large())
    with snapshot():
        rows = sorted({living_player(player) for player in players}, key=lambda row: (row.search, row.id))
        held, chess = holdings(rows), main_list(Sport.CHESS)
        rated = listings(chess, [row.id for row in rows]) if chess and Sport.CHESS in the_club().sports else {}
        entries: dict[PlayerId, dict[str, Any]] = {id: {"rank": each.entry or each.listed} for id, each in held.items()}
        for player, line in rated.items():
            entries[player]["rating"] = round(line.rating) if line.rating and not entries[player]["rank"] else None
        return EntryList(kind="entries", event=event, children=_children(rows, entries, held, with_coming=True))


def send_entry_list(actor: Actor, event: str, players: Collection[PlayerId]) -> bytes:
    with operation(actor) as op:
        content = entry_list(event, players)
        op.log(Reason("exchange.entries_sent", count=len(content.children)))
        return sign(op, content, name_key(event))


def event_file(event: EventId) -> EventFile:
    with snapshot():
        row = find(EventRow, event)
        if host := EventHost.objects.filter(event=row).first():
            raise Refusal(Reason("exchange.not_ours", name=row.name, host=host.name))
        played = GameRow.objects.filter(event=row, void=False).order_by("position")
        if row.is_loose or not (played.exists() or Sent.objects.filter(event=row).exists()):
            raise Refusal(Reason("exchange.nothing_to_send"))
        games = list(played[: exchange.MOST_GAMES + 1])
        issued = list(Certificate.objects.filter(event=row).order_by("id"))
        entries = {entry.player_id: entry for entry in EntryRow.objects.filter(event=row)}
        sides = (side for game in games for side in (game.white_id, game.black_id) if side)
        ids = {*entries, *sides, *(each.player_id for each in issued)}
        if len(games) > exchange.MOST_GAMES or len(ids) > exchange.MOST_CHILDREN:
            raise Refusal(exchange.too_large())
        players = list(PlayerRow.objects.filter(id__in=ids).order_by("id"))
        numbers = {player.id: number for number, player in enumerate(players, 1)}
        entered = {id: _cells(entry, (*ENTRY_CELLS, "school")) for id, entry in entries.items()}
        held = holdings(players, before=row)
        written = {side: it.value().rank(side) for it in reversed(games) for side in (it.white_id, it.black_id) if side}
        for id in numbers if row.sport != Sport.CHESS else ():  # an event from a sheet may have no entries
            cells = entered.setdefault(id, {})
            cells["rank"] = cells.get("rank") or written.get(id) or held[id].entry
        return EventFile(
            kind="event",
            **_cells(row, (*EVENT_CELLS, "finished")),
            sport=Sport(row.sport) if row.sport else None,
            partner=the_stationery().partner,
            fees=_fee_totals(event),
            children=_children(players, entered, held, with_coming=False),
            certificates=[
                IssuedCertificate(child=numbers[each.player_id], **_cells(each, CERTIFICATE_CELLS)) for each in issued
            ],
            games=[
                SentGame(white=numbers[it.white_id], black=numbers.get(it.black_id or 0), **_cells(it, GAME_CELLS))
                for it in games
            ],
            sections=[section.value() for section in row.section_rows.all()],
            setup=renumbered_setup(replace(row.setup, apart=(), acceleration=()), numbers),
        )


def send_event(actor: Actor, event: EventId) -> bytes:
    with operation(actor) as op:
        content = event_file(event)
        op.log(Reason("exchange.event_sent", event=event), event)
        return sign(op, content, str(event), find(EventRow, event))


def is_outdated(sent: Sent, content: EventFile) -> bool:
    return sent.digest != digest_of(content)


def _cells(row: object, names: Collection[str]) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names}


def _children(
    rows: Collection[PlayerRow],
    entries: Mapping[PlayerId, Mapping[str, Any]],
    held: Mapping[PlayerId, Holding],
    *,
    with_coming: bool,
) -> list[Child]:
    """`with_coming` counts a certificate that is earned and only waits to be issued."""
    club, players = the_club(), [row.id for row in rows]
    ids, numbers = ids_of(players), cga_numbers(players)
    strangers = set(outsiders(club.today()).values_list("player", flat=True))
    sources = _sources(players, club.name)
    children = []
    for row in rows:
        cells, holding = dict(entries.get(row.id, {})), held[row.id]
        school = cells.pop("school", "") or row.school
        if not row.erased:
            cells |= _cells(row, ("name", "given_name", "family_name", "print_name", "native_name"))
            cells |= {"school": school, "born": row.born[:4], "cga_number": numbers[row.id]}
            cells["member"] = row.id not in strangers
            if rank := holding.counted if with_coming else holding.held:
                gained = next(each for each in holding.gained if each.rank == rank)
                unnumbered = gained.where if gained.elsewhere else club.name, None
                issuer, serial = sources.get((row.id, str(rank)), unnumbered)
                cells["holds"] = HeldCertificate(rank=rank, issuer=issuer, date=gained.date, serial=serial)
        children.append(Child(ids=ids[row.id], **cells))
    return children


def _sources(players: Collection[PlayerId], ours: str) -> dict[tuple[PlayerId, str], tuple[str, str | None]]:
    """By child and rank, a certificate's issuer and serial number."""
    heard = KnownAs.objects.filter(player__in=players, held__isnull=False).exclude(serial="")
    standing = Certificate.objects.filter(player__in=players, revoked=None, rank__isnull=False).order_by("id")
    rows = [
        *heard.values_list("player", "held__certificate", "held__issuer", "serial"),
        *standing.values_list("player", "rank", "issuer", "serial"),
    ]
    return {(player, str(rank)): (issuer or ours, serial) for player, rank, issuer, serial in rows}


def _fee_totals(event: EventId) -> list[FeeTotal]:
    charged, passed_on = Counter[str](), Counter[str]()
    for fee in fees(event=event):
        if not fee.is_entry:
            charged[fee.currency] += fee.charged
    for row in Remittance.objects.filter(event=event, reverses=None, reversal=None):
        passed_on[row.currency] += row.amount
    currencies = sorted({*charged, *passed_on})
    return [FeeTotal(currency=each, charged=charged[each], passed_on=passed_on[each]) for each in currencies]


# What an association sends back to one school: new CGA ratings, or its children's part of the advice.


RATINGS = "ratings"


class RatingAfter(BaseModel):
    event: UUID
    rating: float
    games: int | None


class NewRatings(BaseModel):
    """A child's figures in a notice of `RATINGS`."""

    ratings: list[RatingAfter]


class ReceivedNotice(NamedTuple):
    sender: str
    written: date
    summary: dict[str, Any]
    children: dict[PlayerId, dict[str, Any]]


def send_back(
    actor: Actor,
    school: str,
    topic: str,
    children: Mapping[PlayerId, Mapping[str, Any]],
    summary: Mapping[str, Any] | None = None,
) -> bytes:
    """A signed file, which replaces the last on this topic for this school. Give JSON values, and no child's name."""
    with operation(actor) as op:
        if not is_association():
            raise Refusal(Reason("exchange.only_associations"))
        if len(children) > exchange.MOST_CHILDREN:
            raise Refusal(exchange.too_large())
        ids = ids_of(list(PlayerRow.objects.filter(id__in=children, erased=False).values_list("id", flat=True)))
        lines = [AboutChild(ids=ids[player], figures=dict(children[player])) for player in sorted(ids)]
        notice = Notice(kind="notice", school=school, topic=topic, summary=dict(summary or {}), children=lines)
        op.log(Reason("exchange.notice_sent", school=school))
        return sign(op, notice, f"{topic} {name_key(school)}")


def received_notices(topic: str) -> list[ReceivedNotice]:
    """The newest first. Their figures are as the sender wrote them, so check them as you read."""
    rows = Received.objects.filter(kind="notice", topic=topic).select_related("sender").prefetch_related("lines")
    return [
        ReceivedNotice(
            row.sender.name, row.written or date.min, row.summary, {it.player_id: it.figures for it in row.lines.all()}
        )
        for row in rows.order_by("-written", "-id")
    ]


def take(op: Operation, signer: Signer, notice: Notice, row: Received) -> list[Reason]:
    """A notice adds nobody, and says nothing of a child who was erased."""
    if not row.sender.is_association:
        raise Refusal(Reason("exchange.only_associations"))
    known = by_id(signer, {number: line.ids for number, line in enumerate(notice.children)})
    erased = set(PlayerRow.objects.filter(id__in=known.values(), erased=True).values_list("id", flat=True))
    said = {player: notice.children[number].figures for number, player in known.items() if player not in erased}
    row.topic, row.summary = notice.topic, notice.summary
    row.save()
    before = {line.player_id: line.figures for line in row.lines.all()}
    row.lines.all().delete()
    NoticeLine.objects.bulk_create(NoticeLine(notice=row, player_id=id, figures=it) for id, it in said.items())
    missed = len(notice.children) - len(known)
    if notice.topic == RATINGS:
        ratings, unplaced = _ratings(said)
        for event, earlier in _ratings(before)[0].items():
            ratings[event] = dict.fromkeys(earlier, Rated(None, None)) | ratings[event]
        for event, rated in ratings.items():
            enter_ratings(op.actor, event, rated)
        missed += unplaced
    row.is_partial = bool(missed)
    taken = Reason("exchange.notice_taken", count=len(said), sender=signer.title, school=notice.school)
    return [taken, *[Reason("exchange.notice_missed", count=missed)] * bool(missed)]


def _ratings(said: Mapping[PlayerId, Any]) -> tuple[dict[EventId, dict[PlayerId, Rated]], int]:
    """By event; and how many are for events that the book lacks."""
    events = dict(Received.objects.filter(kind="event").values_list("uid", "event"))
    events |= Sent.objects.filter(event__isnull=False).values_list("uid", "event")
    found: dict[EventId, dict[PlayerId, Rated]] = defaultdict(dict)
    unplaced = 0
    for player, figures in said.items():
        try:
            ratings = NewRatings.model_validate(figures).ratings
        except ValidationError:
            raise Refusal(Reason("exchange.wrong", part=RATINGS)) from None
        for each in ratings:
            if event := events.get(each.event):
                found[event][player] = Rated(each.rating, each.games)
            else:
                unplaced += 1
    return found, unplaced
