"""An event's teams, between their rows and the values that systems and writers take."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from django.db.models import Q

from rankbook.club.book.fields import revise
from rankbook.club.book.models import EntryRow, EventRow, Import, MatchRow, SquadRow, SquadSeat
from rankbook.model.events import Event, Match, Team
from rankbook.model.games import EventId, Result
from rankbook.model.players import NOBODY, PlayerId, name_key

_Seats = dict[tuple[str, int], dict[int, PlayerId]]
"""By kind and round, who has each board."""


def with_teams(events: Mapping[EventId, Event], *, whole_book: bool) -> dict[EventId, Event]:
    """Only an event that has rules for teams can have any, so the others cost no query."""
    if not (ids := [id for id, event in events.items() if event.setup.teams]):
        return dict(events)
    squads = SquadRow.objects.filter(Q() if whole_book else Q(event__in=ids))
    seats: dict[int, _Seats] = defaultdict(lambda: defaultdict(dict))
    rows = SquadSeat.objects.filter(squad__in=squads).order_by("board", "id")
    for squad, kind, round, board, player in rows.values_list("squad", "kind", "round", "board", "entry__player"):
        seats[squad][kind, round][board] = player or NOBODY
    teams: dict[EventId, tuple[Team, ...]] = defaultdict(tuple)
    for row in squads:
        teams[row.event_id] += (_team(row.name, seats[row.id]),)
    matches: dict[EventId, tuple[Match, ...]] = defaultdict(tuple)
    stated = MatchRow.objects.filter(first__in=squads).order_by("round", "id")
    columns = "first__event", "round", "first__number", "second__number", "awarded", "requested"
    for event, round, first, second, awarded, requested in stated.values_list(*columns):
        matches[event] += (Match(round, first, second or NOBODY, Result(awarded) if awarded else None, requested),)
    return {**events, **{id: replace(events[id], teams=teams[id], matches=matches[id]) for id in ids}}


def _team(name: str, seats: _Seats) -> Team:
    lineups = {
        round: tuple(boards.get(board, NOBODY) for board in range(1, max(boards) + 1))
        for wanted in (SquadSeat.Kind.CHOSEN, SquadSeat.Kind.PLAYED)
        for (kind, round), boards in seats.items()
        if kind == wanted
    }
    return Team(name, tuple(seats[SquadSeat.Kind.SQUAD, 0].values()), lineups)


def new_seats(
    squad: SquadRow, kind: str, round: int, players: Iterable[PlayerId], entries: Mapping[PlayerId, int]
) -> list[SquadSeat]:
    """Not yet saved. `entries` has the id of each player's entry. Nobody gets a second seat."""
    seats, taken = [], set[PlayerId]()
    for board, player in enumerate(players, 1):
        if player == NOBODY or player not in taken:
            seats.append(SquadSeat(squad=squad, kind=kind, round=round, board=board, entry_id=entries.get(player)))
        taken.add(player)
    return seats


def import_teams(row: EventRow, event: Event, source: Import | None) -> None:
    """Adds the teams, reserves, line-ups and matches that the book lacks. `event` has the book's ids."""
    entries = dict(row.entries.values_list("player", "id"))
    for player in sorted(members_of(event) - entries.keys()):
        entries[player] = EntryRow.objects.create(event=row, player_id=player, source=source).id
    known = list(row.squads.all())
    squads, seats, count = {}, [], len(known)
    for number, team in enumerate(event.teams, 1):
        if squad := next((it for it in known if name_key(it.name) == name_key(team.name or str(number))), None):
            known.remove(squad)
        else:
            squad = SquadRow(event=row, number=(count := count + 1), source=source)
            revise(squad, {"name": team.name or str(number)})
            squad.save()
        squads[number], stored = squad, list(squad.seats.all())
        listed = {it.entry_id: it.board for it in stored if it.kind == SquadSeat.Kind.SQUAD}
        added = (player for player in team.players if entries.get(player) not in listed)
        for seat in new_seats(squad, SquadSeat.Kind.SQUAD, 0, added, entries):
            seat.board += max(listed.values(), default=0)
            seats.append(seat)
        for round in team.lineups.keys() - {it.round for it in stored}:
            seats += new_seats(squad, SquadSeat.Kind.PLAYED, round, team.lineups[round], entries)
    for seat in seats:
        seat.source = source
    SquadSeat.objects.bulk_create(seats)
    stated = MatchRow.objects.filter(first__event=row).values_list("round", "first", "second")
    said = {(round, squad) for round, *two in stated for squad in two}
    MatchRow.objects.bulk_create(
        MatchRow(
            round=it.round,
            first=squads[it.first],
            second=squads.get(it.second),
            awarded=it.awarded or "",
            requested=it.requested,
            source=source,
        )
        for it in event.matches
        if squads.keys() >= {it.first, it.second} - {NOBODY} and (it.round, squads[it.first].id) not in said
    )


def remove_teams(source: Import) -> None:
    """What an import added. A squad that another has added to stays, so that the numbers have no gap."""
    MatchRow.objects.filter(source=source).delete()
    SquadSeat.objects.filter(source=source).delete()
    for squad in SquadRow.objects.filter(source=source).order_by("-number"):
        if not (squad.seats.exists() or squad.event.squads.filter(number__gt=squad.number).exists()):
            squad.delete()


def members_of(event: Event) -> set[PlayerId]:
    return {player for it in event.teams for seats in (it.players, *it.lineups.values()) for player in seats} - {NOBODY}
