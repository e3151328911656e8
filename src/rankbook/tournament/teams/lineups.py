"""Who plays for each team in a round, and on which board."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest

from rankbook.model.events import Competitor, Pairing, Sport
from rankbook.model.games import FORFEITS, POINTS, Game
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.reasons import Reason, sentences
from rankbook.tournament.draw import Draw, bye
from rankbook.tournament.pairing.terms import with_terms
from rankbook.tournament.systems import system_of
from rankbook.tournament.teams.matches import TeamEvent

# The systems speak of players.
_FOR_TEAMS = {"pairing.odd_field": "teams.odd_field", "pairing.too_few": "teams.too_few"}


def lineup(event: TeamEvent, team: Competitor, round: int, present: Collection[PlayerId]) -> list[PlayerId]:
    """The line-up that was stated, if all of it is there. Otherwise the others move up, and reserves enter last."""
    squad = event.teams[team]
    stated = squad.lineups.get(round, ())
    if stated and all(player in present or player == NOBODY for player in stated):
        return list(stated)
    return [player for player in dict.fromkeys([*stated, *squad.players]) if player in present][: event.rules.boards]


def out_of_order(event: TeamEvent, team: Competitor, players: Sequence[PlayerId]) -> bool:
    listed = [player for player in event.teams[team].players if player in players]
    return listed != [player for player in players if player != NOBODY]


def seated(event: TeamEvent, draw: Draw, lineups: Mapping[Competitor, Sequence[PlayerId]]) -> Draw:
    """A draw between teams as one between players. Each match keeps a run of tables, with or without empty boards."""
    tournament, notes = event.tournament, list(draw.notes)
    pairings: list[Pairing] = []
    matches = []
    for match in draw.pairings:
        match = replace(match, reason=match.reason and about_teams(match.reason))
        if match.is_bye:
            own = [replace(match, white=player) for player in lineups[match.white] if player != NOBODY]
        else:
            own = list(_boards(event, draw.round, match, lineups))
        if tournament.sport is Sport.GO:
            tables = with_terms(tournament.before(draw.round), draw.round, [it for it in own if not it.is_bye], None)
            own = tables + [it for it in own if it.is_bye]
        pairings += own
        games: list[Game] = Draw.of(draw.round, own).games(tournament)
        matches.append(replace(match, games=() if match.is_bye else tuple(games)))
        for team in () if match.is_bye or match.result in FORFEITS else match.sides:
            if empty := event.rules.boards - len(set(lineups[team]) - {NOBODY}):
                notes.append(Reason("teams.short", team=event.name(team), count=empty))
            if out_of_order(event, team, lineups[team]):
                notes.append(Reason("teams.out_of_order", team=event.name(team)))
    return replace(Draw.of(draw.round, pairings, map(about_teams, notes)), matches=tuple(matches))


def _boards(
    event: TeamEvent, round: int, match: Pairing, lineups: Mapping[Competitor, Sequence[PlayerId]]
) -> Iterator[Pairing]:
    rules, names = event.rules, tuple(map(event.name, match.sides))
    # A team that forfeits is seated all the same, so that the games show whom it was due to meet.
    seats = {
        team: lineups[team] or event.teams[team].players[: rules.boards * (match.result in FORFEITS)]
        for team in match.sides
    }
    full = {team: [*players, *[NOBODY] * (rules.boards - len(players))] for team, players in seats.items()}
    first, second = (system_of(event.system).board_order(team, round, full[team]) for team in match.sides)
    for board, two in enumerate(zip_longest(first, second, fillvalue=NOBODY), 1):
        where = Reason("teams.board", board=board, first=names[0], second=names[1])
        if NOBODY not in two:
            table = ((match.table or 1) - 1) * rules.boards + board
            game = replace(match, white=two[0], black=two[1], reason=sentences(where, match.reason), table=table)
            yield game if rules.first_is_white(board) else game.reversed()
        elif max(two) != NOBODY and (match.result not in FORFEITS or POINTS[match.result][two[0] == NOBODY]):
            yield bye(max(two), sentences(where, Reason("teams.empty_board", team=names[two.index(NOBODY)])))


def about_teams(reason: Reason) -> Reason:
    if reason.key == "common.sentences" and isinstance(parts := reason.figures["parts"], tuple):
        return sentences(*(about_teams(part) for part in parts if isinstance(part, Reason)))
    return Reason(_FOR_TEAMS.get(reason.key, reason.key), **reason.figures)
