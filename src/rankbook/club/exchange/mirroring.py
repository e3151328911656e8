"""Making the book's copy of another school's event what its file says, whichever revisions came before."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Mapping
from typing import Any

from django.utils import timezone

from rankbook.club.awards.models import Certificate, EventHost
from rankbook.club.book.admitting import check_day, check_players
from rankbook.club.book.aliases import renumbered_setup
from rankbook.club.book.events import change_event, refresh_events
from rankbook.club.book.fields import revise
from rankbook.club.book.games import change_games, take_game_ids
from rankbook.club.book.models import EntryRow, EventRow, GameRow, PlayerRow
from rankbook.club.book.operation import Operation
from rankbook.club.book.sections import add_sections
from rankbook.club.exchange.children import withdraw_hearsay
from rankbook.club.exchange.models import Sent
from rankbook.club.exchange.sending import CERTIFICATE_CELLS, ENTRY_CELLS, EVENT_CELLS, GAME_CELLS
from rankbook.formats.exchange import EventFile, Signer
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, Refusal

Players = Mapping[int, PlayerRow]
"""By their places in the file."""
_CONVINCING = 5


def event_for(op: Operation, signer: Signer, file: EventFile, players: Players) -> EventRow:
    """For a first file: a new event, unless the school has imported the same games from a tournament file."""
    if same := with_same_games(file, {number: player.id for number, player in players.items()}):
        _check_free(same, signer)
        return same
    row = EventRow(source=op.source)
    revise(row, {"name": file.name})
    row.save()
    return row


def with_same_games(file: EventFile, ids: Mapping[int, PlayerId]) -> EventRow | None:
    """The event most of whose games are in the file. `ids` has those of its children whom the book knows."""
    meetings = {
        _meeting(it.date, it.round, ids.get(it.white, 0), it.black and ids.get(it.black, 0)) for it in file.games
    }
    nearby = GameRow.objects.filter(date__in={game.date for game in file.games}, white__in=ids.values(), void=False)
    rows = nearby.values_list("event", "date", "round", "white", "black")
    shared = Counter(event for event, *meeting in rows if _meeting(*meeting) in meetings)
    for event, count in shared.most_common(1):
        row = EventRow.objects.get(id=event)
        is_most = 2 * count > row.games.filter(void=False).count()
        if is_most and count >= min(_CONVINCING, len(meetings)) and not row.is_loose:
            return row
    return None


def mirror(op: Operation, signer: Signer, file: EventFile, event: EventRow, players: Players) -> list[Reason]:
    """Returns what changed. The event is left closed, since only its host adds to it."""
    event.closed = False
    event.save(update_fields=("closed",))
    setup = renumbered_setup(file.setup, {number: row.id for number, row in players.items()})
    change_event(op, event, {name: getattr(file, name) for name in (*EVENT_CELLS, "sport")} | {"setup": setup})
    EventHost.objects.update_or_create(event=event, defaults={"name": signer.title, "partner": file.partner})
    add_sections(event, [*file.sections, *{child.section: None for child in file.children if child.section}])
    _entries(op, file, event, players)
    notes = [*_games(op, file, event, players), *_certificates(op, signer, file, event, players)]
    EventRow.objects.filter(id=event.id).update(closed=True, finished=file.finished)
    refresh_events(op, [event.id])
    op.stale.event(event.id)
    return notes


def _check_free(event: EventRow, signer: Signer) -> None:
    if host := EventHost.objects.filter(event=event).first():
        raise Refusal(Reason("exchange.from_another", name=event.name, host=host.name, sender=signer.title))
    if event.paired_here or Sent.objects.filter(event=event).exists():
        raise Refusal(Reason("exchange.held_here", name=event.name, sender=signer.title))
    if count := Certificate.objects.filter(event=event, revoked=None).count():
        raise Refusal(Reason("exchange.issued_here", name=event.name, sender=signer.title, count=count))


def _entries(op: Operation, file: EventFile, event: EventRow, players: Players) -> None:
    stored = {row.player_id: row for row in event.entries.all()}
    wanted = {players[number].id: (players[number], child) for number, child in file.numbered.items()}
    event.entries.exclude(player__in=wanted).delete()
    new: list[EntryRow] = []
    for player, child in wanted.values():
        row = stored.get(player.id) or EntryRow(event=event, player=player, source=op.source)
        school = "" if player.erased else child.school
        revision = revise(row, {name: getattr(child, name) for name in ENTRY_CELLS} | {"school": school})
        if row.pk is None:
            new.append(row)
        elif revision.after:
            row.save()
    EntryRow.objects.bulk_create(new)


def _games(op: Operation, file: EventFile, event: EventRow, players: Players) -> list[Reason]:
    """A game is known by its round and its players, or without rounds by its day. One that has gone is struck out."""
    stored: dict[Hashable, list[GameRow]] = defaultdict(list)
    for row in event.games.select_related("white", "black", "event").order_by("-void", "-position"):
        stored[_meeting(None if row.round else row.date, row.round, row.white_id, row.black_id)].append(row)
    changes: list[tuple[GameRow, Mapping[str, Any]]] = []
    new: list[GameRow] = []
    for game in file.games:
        white, black = _sides(game.white, game.black, players)
        cells = {name: getattr(game, name) for name in GAME_CELLS}
        if twins := stored[_meeting(None if game.round else game.date, game.round, white, black)]:
            row = twins.pop()
            sides = {} if row.white_id == white else {"white": white, "black": black}
            changes.append((row, cells | sides | {"void": False}))
        else:
            row = GameRow(event=event, white=players[game.white], black=players.get(game.black or 0), source=op.source)
            revise(row, cells)
            check_players(row)
            check_day(row.date, row.result, op.club.today())
            new.append(row)
    changes += [(row, {"void": True}) for rows in stored.values() for row in rows]
    corrected = sum(bool(revision.after) for revision in change_games(op, changes))
    for id, row in enumerate(new, take_game_ids(op, len(new))):
        row.id = id
        row.place()
        op.stale.since(row.position)
    GameRow.objects.bulk_create(new, batch_size=500)
    added = Reason("importing.games_added", count=len(new))
    return [added, *[Reason("exchange.games_corrected", count=corrected)] * bool(corrected)]


def _certificates(op: Operation, signer: Signer, file: EventFile, event: EventRow, players: Players) -> list[Reason]:
    serials: Collection[str] = [each.serial for each in file.certificates]
    stored = Certificate.objects.in_bulk(serials, field_name="serial")
    arrived, revoked = 0, []
    for each in file.certificates:
        row = stored.get(each.serial) or Certificate(event=event, issuer=signer.title)
        if row.event_id != event.id or not row.issuer:
            raise Refusal(Reason("exchange.serial_taken", serial=each.serial, sender=signer.title))
        row.player, row.issuer = players[each.child], signer.title
        arrived += not (row.pk or each.revoked)
        if row.pk and each.revoked and not row.revoked:
            revoked.append(row)
        for name in CERTIFICATE_CELLS:
            setattr(row, name, getattr(each, name))
        row.save()
    unlisted = Certificate.objects.filter(event=event, revoked=None).exclude(issuer="").exclude(serial__in=serials)
    lost = list(unlisted.select_related("player"))  # the host's book has gone back to before it issued them
    unlisted.update(revoked=timezone.now())
    withdraw_hearsay(op, serials)
    return [
        *[Reason("exchange.certificates_arrived", count=arrived, sender=signer.title)] * bool(arrived),
        *(Reason("exchange.revoked", sender=signer.title, earned=it.earned, name=it.player.name) for it in revoked),
        *(Reason("exchange.lost", sender=signer.title, serial=it.serial, name=it.player.name) for it in lost),
    ]


def _sides(white: int, black: int | None, players: Players) -> tuple[int, int | None]:
    return players[white].id, players[black].id if black else None


def _meeting(*details: Any) -> Hashable:
    *when, white, black = details
    return *when, frozenset((white, black))
