"""The teams of OpenGotha's and Pairgoth's files."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element, SubElement

from rankbook.formats.entrants import MOST_ROUNDS, Entrants, Fields, check_size
from rankbook.formats.single_event import SingleEvent, one_line
from rankbook.model.events import Event, Match, System, Team, TeamRules
from rankbook.model.games import Result
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.reasons import Reason, Refusal
from rankbook.tournament.teams.matches import MOST_BOARDS, TeamEvent, lineup
from rankbook.tournament.teams.standings import in_gos_codes

_EVERY_ROUND = 0


class OpenGothaTeams:
    """Takes a file's elements as they come. The players whom they name may be listed later."""

    def __init__(self) -> None:
        self._teams: list[tuple[Fields, list[Fields]]] = []
        self._criteria: list[Fields] = []
        self._boards = self._seen = 0

    def visit(self, path: Sequence[str], element: Fields) -> None:
        if not any(tag.startswith("Team") for tag in path[:4]):  # no deeper, or a long path would cost its square
            return
        self._seen += 1
        check_size(element.builder, self._seen, element.line)
        match path[-1]:
            case "Team":
                self._teams.append((element, []))
            case "Board" if self._teams:
                self._teams[-1][1].append(element)
            case "TeamGeneralParameterSet":
                self._boards = element.whole("teamSize", 0, most=MOST_BOARDS)
            case "PlacementCriterion":
                self._criteria.append(element)

    def added_to(self, event: Event, find: Callable[[str], PlayerId]) -> Event:
        """OpenGotha pairs and places teams by their match points, whatever places the players."""
        listed = sorted(self._teams, key=lambda team: team[0].whole("teamNumber", 0))
        teams = tuple(team for head, boards in listed if (team := self._team(head, boards, find)).players)
        if len(teams) < 2:
            return event
        names = (it.text("name").upper() for it in sorted(self._criteria, key=lambda it: it.whole("number", 0)))
        codes = tuple(name for name in names if name not in ("", "NULL"))
        rules = TeamRules(
            self._boards, System.SWISS, needs_majority=True, by_game_points=codes[:1] == ("BDW",), tiebreaks=codes
        )
        return replace(event, teams=teams, setup=replace(event.setup, teams=rules))

    def _team(self, head: Fields, boards: Iterable[Fields], find: Callable[[str], PlayerId]) -> Team:
        """The squad is the first line-up, and then the reserves as they come in."""
        rounds: dict[int, dict[int, PlayerId]] = {}
        for board in boards:
            seats = rounds.setdefault(board.whole("roundNumber", _EVERY_ROUND, most=MOST_ROUNDS), {})
            seats[board.whole("boardNumber", 1, 1, MOST_BOARDS)] = find(board.text("player"))
        lineups = {
            round: tuple(seats.get(board, NOBODY) for board in range(1, max(seats) + 1))
            for round, seats in sorted(rounds.items())
        }
        squad = dict.fromkeys(player for seats in lineups.values() for player in seats if player != NOBODY)
        stated = {round: seats for round, seats in lineups.items() if round != _EVERY_ROUND and set(seats) != {NOBODY}}
        return Team(head.text("teamName") or f"#{head.text('teamNumber')}", tuple(squad), stated)


def add_opengotha_teams(root: Element, single: SingleEvent, keys: Mapping[PlayerId, str], rounds: int) -> None:
    """OpenGotha wants a line-up for every round, played or not."""
    if not single.tournament.event.teams:
        return
    try:
        event = TeamEvent(single.tournament)
    except Refusal as refusal:
        single.notes += [refusal.reason, Reason("teams.not_written")]
        return
    listed = SubElement(root, "Teams")
    for number, team in event.teams.items():
        element = SubElement(listed, "Team", teamNumber=str(number), teamName=one_line(team.name))
        for round in range(1, rounds + 1):
            match = event.cards[number].get(round)
            seats = event.lineup(match, number) if match and match.boards else lineup(event, number, round, keys)
            for board, player in enumerate(seats, 1):
                if player != NOBODY:
                    SubElement(element, "Board", roundNumber=str(round), boardNumber=str(board), player=keys[player])
    settings = SubElement(root, "TeamTournamentParameterSet")
    SubElement(settings, "TeamGeneralParameterSet", teamSize=str(event.rules.boards))
    criteria = SubElement(SubElement(settings, "TeamPlacementParameterSet"), "PlacementCriteria")
    for number, code in enumerate(in_gos_codes(event), 1):
        SubElement(criteria, "PlacementCriterion", number=str(number), name=code)
    if any(match.is_bye and any(match.match_points) for match in event.matches):
        single.notes.append(Reason("teams.byes_unscored"))


def with_pairgoth_teams(
    event: Event, entrants: Entrants, boards: int, teams: Sequence[Fields], rounds: Sequence[Sequence[Fields]]
) -> Event:
    """Boards go by rating. Pairgoth's own results of matches count wins by colour, so only its byes are taken."""

    def listed(team: Fields, name: str) -> list[Fields]:
        values = team.values.get(name)
        return [Fields(team.builder, {name: value}) for value in values] if isinstance(values, list) else []

    squads, matches, numbers = [], [], {team.text("id"): number for number, team in enumerate(teams, 1)}
    for number, team in enumerate(teams, 1):
        found = (entrants.find(player.text("players")) for player in listed(team, "players"))
        players = [player for player in found if player is not None and player != NOBODY]
        players.sort(key=lambda player: -(entrants.entries[player].rating or 0))
        squads.append(Team(team.text("name") or f"#{number}", tuple(players)))
        skipped = (round.whole("skip", 0, most=MOST_ROUNDS) for round in listed(team, "skip"))
        matches += [Match(round, number, awarded=Result.ABSENT, requested=True) for round in skipped if round]
    for round, pairings in enumerate(rounds, 1):
        for sides in ({pairing.text("w"), pairing.text("b")} for pairing in pairings):
            if "0" in sides:
                matches += [Match(round, numbers[side], awarded=Result.BYE) for side in sides & numbers.keys()]
    if len(squads) < 2:
        return event
    return replace(
        event, teams=tuple(squads), matches=tuple(matches), setup=replace(event.setup, teams=TeamRules(boards))
    )
