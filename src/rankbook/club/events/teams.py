"""A team event that is run here: its squads, and who sits at which board in each round."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from hashlib import sha256

from rankbook.club.book.fields import revise
from rankbook.club.book.models import GameRow, MatchRow, SquadRow, SquadSeat
from rankbook.club.book.operation import Actor
from rankbook.club.book.teams import new_seats
from rankbook.club.events.state import EventState, running
from rankbook.model.events import Competitor, Team, TeamRules
from rankbook.model.games import EventId
from rankbook.model.players import NOBODY, PlayerId, name_key
from rankbook.model.reasons import Reason, Refusal, some
from rankbook.tournament.systems import system_of
from rankbook.tournament.teams.matches import MOST_TEAMS, TeamEvent, lineup
from rankbook.tournament.tournament import Tournament


def with_usual_bye(rules: TeamRules) -> TeamRules:
    """A drawn match, said outright so that a federation's file carries it."""
    return replace(rules, bye_match_points=rules.draw, bye_game_points=rules.boards / 2)


def squads_version(state: EventState) -> str:
    """Changes with the squads, so that nobody replaces what they have not seen."""
    return sha256(repr([(it.name, it.players) for it in state.tournament.event.teams]).encode()).hexdigest()[:20]


def without_team(tournament: Tournament) -> list[PlayerId]:
    """Strongest first."""
    members = {player for team in tournament.event.teams for player in team.players}
    return [player for player in tournament.by_strength() if player not in members]


def with_schools(tournament: Tournament) -> list[Team]:
    """The teams, once each player who has none has joined that of their school."""
    teams = {name_key(team.name): team for team in tournament.event.teams}
    for player in without_team(tournament):
        if school := tournament.entries[player].club:
            team = teams.get(name_key(school), Team(school))
            teams[name_key(school)] = replace(team, players=(*team.players, player))
    return list(teams.values())


def set_teams(actor: Actor, event: EventId, teams: Sequence[Team], version: str | None = None) -> None:
    """Replaces the names and squads, in the order of the seeds. Rounds that are out keep their line-ups."""
    with running(actor, event) as (op, state):
        _check_squads(state, teams)
        if version not in (None, squads_version(state)):
            raise Refusal(Reason("squads.changed"))
        old, entries = state.tournament.event.teams, _entries(state)
        if [(it.name, it.players) for it in teams] == [(it.name, it.players) for it in old]:
            return
        if state.released:
            _keep_history(state)
        squads = list(SquadRow.objects.filter(event=event))
        for number, team in enumerate(teams, 1):
            squad = squads[number - 1] if number <= len(squads) else SquadRow(event_id=event, number=number)
            revise(squad, {"name": team.name})
            squad.save()
            if number > len(old) or team.players != old[number - 1].players:
                squad.seats.exclude(kind=SquadSeat.Kind.PLAYED, round__lte=state.released).delete()
                SquadSeat.objects.bulk_create(new_seats(squad, SquadSeat.Kind.SQUAD, 0, team.players, entries))
        SquadRow.objects.filter(event=event, number__gt=len(teams)).delete()
        op.log(Reason("squads.audit_changed", event=event), event)


def _check_squads(state: EventState, teams: Sequence[Team]) -> None:
    tournament, old = state.tournament, state.tournament.event.teams
    if not state.has_teams:
        raise Refusal(Reason("teams.none"))
    if len(teams) > MOST_TEAMS:
        raise Refusal(Reason("squads.too_many", most=MOST_TEAMS))
    names = Counter(name_key(team.name) for team in teams)
    if twice := next((team.name for team in teams if names[name_key(team.name)] > 1), None):
        raise Refusal(Reason("squads.name_twice", name=twice))
    members = Counter(player for team in teams for player in team.players)
    if not members.keys() <= tournament.entries.keys():
        raise Refusal(Reason("squads.not_entered"))
    before = Counter(player for team in old for player in team.players)
    if doubled := [tournament.name(player) for player, count in members.items() if count > max(before[player], 1)]:
        raise Refusal(Reason("teams.in_two_squads", names=some(doubled)))
    numbers = {name_key(team.name): number for number, team in enumerate(old)}
    moved = any(numbers.get(name_key(team.name), number) != number for number, team in enumerate(teams))
    if state.released and (len(teams) != len(old) or moved):
        raise Refusal(Reason("squads.list_fixed"))


def _keep_history(state: EventState) -> None:
    """Rounds that came from a file may have only the squads to say who played for whom."""
    if event := state.teams:
        squads, entries = {it.number: it for it in SquadRow.objects.filter(event=state.id)}, _entries(state)
        SquadSeat.objects.bulk_create(
            seat
            for team, card in event.cards.items()
            for round, match in card.items()
            if match.boards and round not in event.teams[team].lineups
            for seat in new_seats(squads[team], SquadSeat.Kind.PLAYED, round, event.lineup(match, team), entries)
        )


def coming_lineup(state: EventState, team: Competitor) -> list[PlayerId]:
    """Who would sit at each board if the round were paired now, or NOBODY."""
    event = TeamEvent(state.tournament)
    players = lineup(event, team, state.coming, set(state.present))
    return players + [NOBODY] * (event.rules.boards - len(players))


def set_lineup(actor: Actor, event: EventId, round: int, team: Competitor, players: Sequence[PlayerId] | None) -> None:
    """Board by board, with NOBODY for an empty one. None goes back to the order of the squad."""
    with running(actor, event) as (op, state):
        if round not in state.rounds_left:
            raise Refusal(Reason("squads.round_not_coming", round=round))
        if not (squad := SquadRow.objects.filter(event=event, number=team).first()):
            raise Refusal(Reason("book.not_found"))
        if players is not None:
            _check_lineup(state, round, team, players)
        squad.seats.filter(round=round).delete()
        SquadSeat.objects.bulk_create(new_seats(squad, SquadSeat.Kind.CHOSEN, round, players or (), _entries(state)))
        op.log(Reason("squads.audit_lineup", event=event, round=round, team=team), event)


def _check_lineup(state: EventState, round: int, team: Competitor, players: Sequence[PlayerId]) -> None:
    event, seated = TeamEvent(state.tournament), [player for player in players if player != NOBODY]
    if not seated or len(players) > event.rules.boards:
        raise Refusal(Reason("squads.lineup_size", most=event.rules.boards))
    if not set(seated) <= set(event.teams[team].players):
        raise Refusal(Reason("squads.not_in_squad", team=event.name(team)))
    if twice := next((player for player in seated if seated.count(player) > 1), None):
        raise Refusal(Reason("squads.two_boards", name=state.tournament.name(twice)))
    if away := next((player for player in seated if player not in state.to_pair.expected(round)), None):
        raise Refusal(Reason("pairing.not_present", name=state.tournament.name(away), round=round))


def check_teams(state: EventState) -> list[Reason]:
    """Before a round is paired. Returns a note on those who are there, and in no team."""
    if not state.has_teams:
        return []
    tournament, present = state.tournament, set(state.present)
    if len(tournament.event.teams) < 2:
        raise Refusal(Reason("squads.needs_two"))
    event = TeamEvent(tournament)
    seats = Counter(player for team in event.teams for player in lineup(event, team, state.coming, present))
    if twice := [tournament.name(player) for player, count in seats.items() if count > 1 and player != NOBODY]:
        raise Refusal(Reason("teams.in_two_squads", names=some(twice)))
    loose = [tournament.name(player) for player in without_team(tournament) if player in present]
    return [Reason("squads.no_team", names=some(loose))] if loose else []


def keep_lineups(state: EventState, seated: Collection[PlayerId]) -> None:
    """As the coming round is released with these players."""
    if not (event := state.teams):
        return
    round, boards, present, entries = state.coming, event.rules.boards, set(state.present), _entries(state)
    SquadSeat.objects.filter(squad__event=state.id, kind=SquadSeat.Kind.PLAYED, round=round).delete()
    seats = []
    for squad in SquadRow.objects.filter(event=state.id):
        due = lineup(event, squad.number, round, present) or event.teams[squad.number].players[:boards]
        sitting = [player if player in seated else NOBODY for player in due] + [NOBODY] * (boards - len(due))
        in_order = system_of(event.system).board_order(squad.number, round, sitting)
        seats += new_seats(squad, SquadSeat.Kind.PLAYED, round, in_order, entries)
    SquadSeat.objects.bulk_create(seats)


def free_lineups(event: EventId, round: int) -> None:
    """As a round is unpaired. A line-up that was chosen for it applies again."""
    SquadSeat.objects.filter(squad__event=event, kind=SquadSeat.Kind.PLAYED, round=round).delete()
    MatchRow.objects.filter(first__event=event, round=round).delete()


def follow_substitute(game: GameRow, was: Collection[PlayerId]) -> None:
    """Where a correction says that somebody else sat at a board, they take that seat of the line-up."""
    now = {game.white_id, game.black_id or NOBODY} - {NOBODY}
    gone, come = sorted(set(was) - now), sorted(now - set(was))
    seats = SquadSeat.objects.filter(squad__event=game.event_id)
    played = seats.filter(kind=SquadSeat.Kind.PLAYED, round=game.round or 0)
    for seat in played.filter(entry__player__in=gone):
        members = seats.filter(squad=seat.squad_id, kind=SquadSeat.Kind.SQUAD, entry__player__in=come)
        if come and not (member := members.first()):
            raise Refusal(Reason("squads.not_in_squad", team=seat.squad.name))
        if come and member:
            played.filter(entry=member.entry_id).update(entry=None)
            played.filter(id=seat.id).update(entry=member.entry_id)


def check_team_rules(before: EventState, after: EventState) -> None:
    """After a change to the settings: what has placed the boards of a round stays."""

    def frame(state: EventState) -> object:
        rules = state.teams and state.teams.rules
        return rules and (rules.boards, rules.colours, state.teams and state.teams.system)

    if before.released and before.teams and frame(before) != frame(after):
        raise Refusal(Reason("squads.rules_fixed"))


def _entries(state: EventState) -> dict[PlayerId, int]:
    return dict(state.managed.event.entries.values_list("player", "id"))
