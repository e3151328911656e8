"""Taking a signed file, wholly or not at all."""

from collections.abc import Collection, Mapping
from datetime import date
from pathlib import PurePath
from typing import NamedTuple

from rankbook.club.book.matching.matcher import Answers, Asking, Ground, PlayerMatch
from rankbook.club.book.models import EntryRow, EventRow, GameRow, Import, PlayerRow
from rankbook.club.book.names import spelling_key
from rankbook.club.book.operation import Actor, Operation, find, operation
from rankbook.club.events.entries import add_entries, edit_entry
from rankbook.club.events.models import ManagedEvent
from rankbook.club.exchange import children, mirroring, sending
from rankbook.club.exchange.identity import Trust, admit, trust_in
from rankbook.club.exchange.models import KnownAs, Received
from rankbook.formats.exchange import Child, EntryList, Envelope, EventFile, Notice
from rankbook.model.games import EventId
from rankbook.model.players import Player
from rankbook.model.reasons import Reason, Refusal, some


class Replies(NamedTuple):
    """What the user has said about a file."""

    trust: bool = False
    """The sender's fingerprint has been checked."""
    answers: Answers | None = None
    """To the matcher's questions. None where there is nobody to ask."""
    others: Collection[str] = ()
    """Names that are not the book's players of those names, for where nobody is asked."""
    same_child: bool = False
    """Likewise: details that differ make no other child."""
    event: EventId | None = None
    """On which an entry list was dropped."""


class Taken(NamedTuple):
    notes: list[Reason]
    event: EventId | None = None


def nothing_new(letter: Envelope, event: EventId | None = None) -> Reason | None:
    """Why the file would change nothing, if so."""
    if trust_in(letter.sender) is Trust.OURSELVES:
        return Reason("exchange.our_own")
    had = _earlier(letter, event)
    if not (had and had.signed_at) or letter.signed_at > had.signed_at:
        return None
    if letter.signed_at == had.signed_at:
        return None if had.is_partial else Reason("exchange.had_already", sender=had.sender.name)
    return Reason("exchange.had_later", sender=had.sender.name, day=had.written or letter.written)


def receive(actor: Actor, letter: Envelope, file_name: str, replies: Replies | None = None) -> Taken:
    replies, content = replies or Replies(), letter.content
    with operation(actor) as op:
        if trust_in(letter.sender) is Trust.OURSELVES:
            return Taken([Reason("exchange.our_own")])
        sender = admit(op, letter.sender, trust=replies.trust)
        row = _earlier(letter, replies.event) or Received(sender=sender, kind=content.kind)
        if why := nothing_new(letter, replies.event):
            return Taken([why], row.event_id)
        is_restored = letter.revision <= row.revision and letter.signed_at != row.signed_at
        row.uid, row.revision, row.written, row.signed_at = letter.id, letter.revision, letter.written, letter.signed_at
        if isinstance(content, Notice):
            notes = sending.take(op, letter.sender, content, row)
        elif isinstance(content, EntryList):
            notes = _take_entries(op, letter, content, row, replies)
        else:
            notes = _take_event(op, letter, content, row, replies, file_name)
        row.save()
        if is_restored:
            notes.insert(0, Reason("exchange.restored", sender=sender.name))
        if sender.name != letter.sender.title and not sender.files.filter(signed_at__gt=letter.signed_at).exists():
            notes.append(Reason("exchange.renamed", sender=sender.name, name=letter.sender.title))
            sender.name = letter.sender.title
            sender.save()
        op.log(Reason("exchange.received", sender=sender.name, revision=letter.revision), row.id)
        return Taken(notes, row.event_id)


def _earlier(letter: Envelope, event: EventId | None) -> Received | None:
    """A host that has restored a backup from before its first file sends the same event under a new id."""
    file = letter.content
    rows = Received.objects.filter(sender__uid=letter.sender.id, kind=file.kind)
    row = (rows.filter(event=event) if isinstance(file, EntryList) else rows).filter(uid=letter.id).first()
    if row or not isinstance(file, EventFile):
        return row
    known = children.by_id(letter.sender, {number: child.ids for number, child in file.numbered.items()})
    same = mirroring.with_same_games(file, known)
    return rows.filter(event=same).first() if same and same.name == file.name else None


def _take_event(
    op: Operation, letter: Envelope, file: EventFile, row: Received, replies: Replies, file_name: str
) -> list[Reason]:
    if row.source is None:
        row.source = Import.objects.create(files=[PurePath(file_name).name.encode(errors="replace").decode()])
    source = op.source = row.source
    try:
        players, notes = _players(op, letter, file.numbered, replies, file.sport or "")
        event = row.event = row.event or mirroring.event_for(op, letter.sender, file, players)
        notes = mirroring.mirror(op, letter.sender, file, event, players) + notes
        own = children.own_children(op, players.values())
        visitors = [(child, players[n]) for n, child in file.numbered.items() if players[n].id not in own]
        if row.pk:
            notes += children.follow_names(op, visitors)
        first_day = file.start or min((game.date for game in file.games), default=letter.written)
        children.note_holdings(op, letter.sender, visitors, first_day)
    finally:
        op.source = None
    row.summary = {"fees": [total.model_dump() for total in file.fees]}
    source.players_added = PlayerRow.objects.filter(source=source).count()
    source.games_added = GameRow.objects.filter(source=source).count()
    source.save()
    if row.pk is None:
        op.log(Reason("audit.imported", count=source.games_added, players=source.players_added), source.id)
    return notes


def _take_entries(op: Operation, letter: Envelope, listed: EntryList, row: Received, replies: Replies) -> list[Reason]:
    if not ManagedEvent.objects.filter(pk=replies.event).exists():
        raise Refusal(Reason("exchange.needs_event"))
    event = row.event = find(EventRow, replies.event)
    players, notes = _players(op, letter, listed.numbered, replies, event.sport)
    coming = [(child, players[number]) for number, child in listed.numbered.items() if not players[number].erased]
    children.note_holdings(op, letter.sender, coming, min(letter.written, event.first_day or date.max))
    entered = {entry.player_id: entry for entry in EntryRow.objects.filter(event=event).select_related("player")}
    lines = {
        player.id: Player(child.name, rank=child.rank, rating=child.rating, club=letter.sender.name)
        for child, player in coming
        if player.id not in entered
    }
    notes = add_entries(op.actor, event.id, lines) + notes
    is_started = event.games.filter(void=False).exists()
    for child, player in coming:
        if (entry := entered.get(player.id)) and child.rank and entry.rank != child.rank.plain:
            if is_started:
                notes.append(Reason("exchange.rank_stays", name=player.name, rank=child.rank))
            else:
                notes.append(Reason("exchange.rank_changed", name=player.name, rank=child.rank))
                notes += edit_entry(op.actor, event.id, player.id, rank=child.rank.plain)
    theirs = set(KnownAs.objects.filter(sender=row.sender, player__in=entered).values_list("player", flat=True))
    if row.pk and (dropped := theirs - {player.id for player in players.values()}):
        notes.append(Reason("exchange.off_the_list", names=some(sorted(entered[id].player.name for id in dropped))))
    return notes


def _players(
    op: Operation, letter: Envelope, listed: Mapping[int, Child], replies: Replies, sport: str
) -> tuple[dict[int, PlayerRow], list[Reason]]:
    asked = replies.answers is not None
    asking = Asking.TEACHER if asked else Asking.SAME_CHILD if replies.same_child else Asking.NOBODY
    spelt = {number: spelling_key(child.name) for number, child in listed.items()}
    if unknown := [name for name in replies.others if spelling_key(name) not in spelt.values()]:
        raise Refusal(*(Reason("matching.nobody_called", name=name) for name in unknown))
    others = set(map(spelling_key, replies.others))
    answers = {**{number: None for number in listed if spelt[number] in others}, **(replies.answers or {})}
    matches = children.questions(letter.sender, listed, answers, asking)
    players = children.take_in(op, letter.sender, listed, matches, sport, asked=asked)
    notes = [Reason("matching.stays_erased", name=listed[n].name) for n, row in players.items() if row.erased]
    notes = [note for note in notes if note.figures["name"]]
    if new := sum(not match.player for match in matches.values()):
        notes.append(Reason("importing.players_added", count=new))
    return players, notes + ([] if asked else _assumed(matches.values()))


def _assumed(matches: Collection[PlayerMatch]) -> list[Reason]:
    by_name = sorted(match.written.name for match in matches if match.player and match.ground is not Ground.ERASED)
    return [Reason("exchange.known_by_name", names=some(by_name, 40))] if by_name else []
