"""What an association sends back to one school: new CGA ratings, or its children's part of the advice."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import date
from typing import Any, NamedTuple
from uuid import UUID

from pydantic import BaseModel, ValidationError

from rankbook.club.awards.champions import Rated, enter_ratings
from rankbook.club.book.models import PlayerRow
from rankbook.club.book.operation import Actor, Operation, operation
from rankbook.club.exchange.children import by_id, ids_of
from rankbook.club.exchange.identity import is_association, sign
from rankbook.club.exchange.models import NoticeLine, Received, Sent
from rankbook.formats import exchange
from rankbook.formats.exchange import AboutChild, Notice, Signer
from rankbook.model.games import EventId
from rankbook.model.players import PlayerId, name_key
from rankbook.model.reasons import Reason, Refusal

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
