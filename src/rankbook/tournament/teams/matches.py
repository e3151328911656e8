"""A team event's matches, worked out from its games. Only what the games cannot show is stated by the event."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from statistics import fmean
from typing import NamedTuple

from rankbook.model.events import (
    Acceleration,
    Competitor,
    Entry,
    HandicapRule,
    Match,
    Pairing,
    Scoring,
    Sport,
    System,
    Team,
    TeamRules,
)
from rankbook.model.games import FORFEITS, POINTS, UNDATED, UNPAIRED, Game, Result
from rankbook.model.players import NOBODY, Player, PlayerId, name_key
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, Refusal, sentences, some
from rankbook.tournament.draw import Draw, bye
from rankbook.tournament.scores import game_points
from rankbook.tournament.systems import system_of
from rankbook.tournament.tournament import Tournament

MOST_BOARDS = 100
MOST_TEAMS = 999
MOST_ROUNDS = 200


class Board(NamedTuple):
    number: int
    players: tuple[PlayerId, PlayerId]
    """The first team's and the second's. NOBODY left the board empty."""
    points: tuple[float, float]
    game: Game


@dataclass(frozen=True, slots=True)
class ScoredMatch:
    """A match, or with NOBODY as the second team a round off. `result` has the first team as White."""

    round: int
    teams: tuple[Competitor, Competitor]
    result: Result
    match_points: tuple[float, float]
    game_points: tuple[float, float]
    boards: tuple[Board, ...] = ()
    requested: bool = False

    @property
    def is_bye(self) -> bool:
        return self.teams[1] == NOBODY

    def side(self, team: Competitor) -> int:
        return self.teams.index(team)

    def opponent(self, team: Competitor) -> Competitor:
        return self.teams[1 - self.side(team)]


class TeamEvent:
    """Raises Refusal where the games are not matches between the event's teams."""

    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament
        self.teams: Mapping[Competitor, Team] = dict(enumerate(tournament.event.teams, 1))
        rules = tournament.setup.teams or TeamRules()
        self._check(rules)
        self._meetings = {round: self._meetings_of(round) for round in tournament.rounds}
        self.system = rules.system or tournament.setup.system or self._usual_system()
        fullest = max((len(games) for round in self._meetings.values() for games in round.values()), default=0)
        boards = max(rules.boards, fullest) or min(len(team.players) for team in self.teams.values()) or 1
        self.rules = system_of(self.system).team_rules(replace(rules, boards=boards))
        stated: defaultdict[int, list[Match]] = defaultdict(list)
        for match in tournament.event.matches:
            stated[match.round].append(match)
        rounds = sorted({*tournament.rounds, *stated})
        self.matches = [match for round in rounds for match in self._round(round, stated[round])]

    def name(self, team: Competitor) -> str:
        return self.teams[team].name

    @cached_property
    def cards(self) -> Mapping[Competitor, Mapping[int, ScoredMatch]]:
        """Each team's match or round off, by round."""
        cards: dict[Competitor, dict[int, ScoredMatch]] = {team: {} for team in self.teams}
        for match in self.matches:
            for team in set(match.teams) - {NOBODY}:
                cards[team][match.round] = match
        return cards

    def totals(self, team: Competitor, after: int) -> tuple[float, float]:
        """Match points and game points."""
        counted = [(match, match.side(team)) for round, match in self.cards[team].items() if round <= after]
        return (
            round(sum(match.match_points[side] for match, side in counted), 6),
            round(sum(match.game_points[side] for match, side in counted), 6),
        )

    def lineup(self, match: ScoredMatch, team: Competitor) -> list[PlayerId]:
        """Who sat at each board of a match for a team, or NOBODY."""
        seats = {board.number: board.players[match.side(team)] for board in match.boards}
        return [seats.get(board, NOBODY) for board in range(1, max([self.rules.boards, *seats]) + 1)]

    def regulars(self, team: Competitor) -> list[Entry]:
        """The entries of those who make a team's strength: its first line-up, without the reserves."""
        squad = self.teams[team]
        players = squad.lineups.get(1) or squad.players[: self.rules.boards]
        return [self.tournament.entries[player] for player in players if player != NOBODY]

    def rating(self, team: Competitor) -> float | None:
        ratings = [entry.rating for entry in self.regulars(team) if entry.rating is not None]
        return fmean(ratings) if ratings else None

    @property
    def bye_points(self) -> tuple[float, float]:
        """What the pairing's bye scores: by default a drawn match."""
        rules, draw = self.rules, self.tournament.setup.scoring.draw
        if rules.bye_match_points is None:
            return rules.draw, rules.boards * draw
        return rules.bye_match_points, rules.bye_game_points

    @cached_property
    def competitors(self) -> Tournament:
        """The event with teams for players and matches for games, which any system can pair and score."""
        tournament, rules = self.tournament, self.rules
        # McMahon counts a match won as one point, like a rank.
        unit = rules.win if system_of(self.system).starts_by_rank and rules.win else 1
        win = rules.boards * tournament.setup.scoring.win if rules.by_game_points and unit == 1 else rules.win / unit
        own = tournament.setup.scoring
        scoring = Scoring(win, win / 2, bye=0, mcmahon_bye=0, mcmahon_absence=0, round_down=False)
        scoring = replace(scoring, bar=own.bar, floor=own.floor, zero=own.zero)
        rows = [self._as_game(match) for match in self.matches]
        # The systems score a game by its result alone. What a match is worth beyond that is added for the pairing.
        extra = [
            Acceleration(frozenset({team}), difference, match.round + 1, MOST_ROUNDS)
            for match, row in zip(self.matches, rows, strict=True)
            for team in row.players
            if (difference := self._primary(match, team, unit) - game_points(row, team, scoring))
        ]
        setup = replace(
            tournament.setup,
            system=self.system,
            tiebreaks=(),
            scoring=scoring,
            handicap=HandicapRule(),
            apart=rules.apart,
            acceleration=(*rules.acceleration, *extra),
            teams=rules,
        )
        event = replace(tournament.event, setup=setup, entries=dict(self._entries()), teams=(), matches=(), sections=())
        players = {number: Player(team.name) for number, team in self.teams.items()}
        return Tournament(players, event, tuple(rows), tournament.event_id, Sport.CHESS, self.system, team_event=self)

    def _primary(self, match: ScoredMatch, team: Competitor, unit: float) -> float:
        by_games = self.rules.by_game_points and unit == 1
        return (match.game_points if by_games else match.match_points)[match.side(team)] / unit

    def _entries(self) -> Iterator[tuple[Competitor, Entry]]:
        for number in self.teams:
            regulars = self.regulars(number)
            levels = [entry.rank.level for entry in regulars if entry.rank]
            rank = Rank.at(round(fmean(levels))) if levels else None
            sections = Counter(entry.section for entry in regulars)
            section = max(sections, key=sections.__getitem__, default="")
            yield number, Entry(number, rank, self.rating(number), section=section)

    def _as_game(self, match: ScoredMatch) -> Game:
        """In a Swiss whose file does not show its byes, the only team without a match has had one."""
        result, system = match.result, system_of(self.system)
        unsaid = self.rules.bye_match_points is None and system.seats_everybody and not system.all_play_all
        if unsaid and result is Result.ABSENT and not match.requested and self._rounds_off[match.round] == 1:
            result = Result.BYE
        day = next((board.game.date for board in match.boards), UNDATED)
        return Game(*match.teams, result, day, round=match.round, requested=match.requested)

    @cached_property
    def _rounds_off(self) -> Counter[int]:
        return Counter(match.round for match in self.matches if match.is_bye and not match.requested)

    def _check(self, rules: TeamRules) -> None:
        event = self.tournament.event
        rounds = [*self.tournament.rounds, *(match.round for match in event.matches)]
        if len(self.teams) > MOST_TEAMS or rules.boards > MOST_BOARDS or max(rounds, default=0) > MOST_ROUNDS:
            raise Refusal(Reason("teams.too_large", teams=MOST_TEAMS, boards=MOST_BOARDS, rounds=MOST_ROUNDS))
        named = {team for match in event.matches for team in (match.first, match.second)} - {NOBODY}
        squads = Counter(player for team in event.teams for player in set(team.players))
        if not any(team.lineups for team in event.teams) and (twice := [p for p, n in squads.items() if n > 1]):
            raise Refusal(Reason("teams.in_two_squads", names=some([self.tournament.name(p) for p in twice])))
        for match in event.matches:
            if match.first in (match.second, NOBODY) or match.awarded not in (
                None,
                *(UNPAIRED if match.second == NOBODY else FORFEITS),
            ):
                raise Refusal(Reason("teams.no_match", round=match.round))
        if unknown := sorted(named - self.teams.keys()):
            raise Refusal(Reason("teams.no_such_number", number=unknown[0]))

    def _usual_system(self) -> System:
        met, count = {two for round in self._meetings.values() for two in round}, len(self.teams)
        if count == 2 or (met and len(met) == count * (count - 1) // 2):
            return System.ROUND_ROBIN
        return System.DUTCH if self.tournament.sport is Sport.CHESS else System.SWISS

    def _members(self, round: int) -> dict[PlayerId, Competitor]:
        """Who can play for which team in a round. A line-up leaves the rest of its squad out."""
        members: dict[PlayerId, Competitor] = {}
        for number, team in sorted(self.teams.items(), key=lambda item: round in item[1].lineups):
            members |= dict.fromkeys(team.lineups.get(round, team.players), number)
        members.pop(NOBODY, None)
        return members

    def _meetings_of(self, round: int) -> dict[frozenset[Competitor], list[Game]]:
        members, meetings = self._members(round), defaultdict(list)
        for game in self.tournament.rounds[round]:
            if len(two := frozenset(members.get(player, NOBODY) for player in game.players) - {NOBODY}) == 2:
                meetings[two].append(game)
        return meetings

    def _round(self, round: int, stated: Sequence[Match]) -> Iterator[ScoredMatch]:
        members, alone = self._members(round), defaultdict(list)
        for game in self.tournament.rounds.get(round, ()):
            if game.result in UNPAIRED and game.result is not Result.ABSENT and game.white in members:
                alone[members[game.white]].append(game)
        matches = {frozenset((match.first, match.second)): match for match in stated if match.second != NOBODY}
        meetings: dict[frozenset[Competitor], list[Game]] = {two: [] for two in matches}
        meetings |= self._meetings.get(round, {})
        seats = Counter(team for two in meetings for team in two)
        if twice := [self.name(team) for team, count in seats.items() if count > 1]:
            raise Refusal(Reason("teams.two_opponents", round=round, names=some(twice)))
        for two, games in meetings.items():
            boards = self._boards(round, [*games, *(game for team in sorted(two) for game in alone[team])], members)
            yield self._scored(matches.get(two) or self._found(round, two, boards, members), boards, members)
        off = {match.first: match for match in stated if match.second == NOBODY}
        byes = [off.get(team) or self._bye(round, team, alone[team]) for team in self.teams if team not in seats]
        unsaid = self.rules.rounds_off_are_byes and not any(
            it.awarded is Result.BYE and not it.requested for it in byes
        )
        for rest in byes:
            if rest.awarded or meetings:
                yield self._round_off(rest if rest.awarded else replace(rest, awarded=Result.BYE if unsaid else None))

    def _boards(self, round: int, games: Sequence[Game], members: Mapping[PlayerId, Competitor]) -> dict[int, Game]:
        """By the line-ups that are stated, else by table, else in the order of the squads."""
        placed: dict[int, Game] = {}
        for game in games:
            lineups = ((player, self.teams[members[player]].lineups.get(round)) for player in game.players)
            if board := next((lineup.index(player) + 1 for player, lineup in lineups if lineup), None):
                placed.setdefault(board, game)
        turn: dict[PlayerId, int] = {}
        for team in {members[player] for game in games for player in game.players}:
            playing = {player for game in games for player in game.players if members[player] == team}
            order = dict.fromkeys([*self.teams[team].lineups.get(round, ()), *self.teams[team].players])
            turn |= {player: index for index, player in enumerate(p for p in order if p in playing)}
        by_table = all(game.table for game in games)
        left = [game for game in games if game not in placed.values()]
        left.sort(key=lambda game: (game.table or 0) if by_table else max(map(turn.__getitem__, game.players)))
        free = (board for board in range(1, 2 * len(games) + 1) if board not in placed)
        return dict(sorted([*placed.items(), *zip(free, left, strict=False)]))

    def _found(
        self, round: int, two: Iterable[Competitor], boards: Mapping[int, Game], members: Mapping[PlayerId, Competitor]
    ) -> Match:
        """The first team is the one whose colours follow the pattern, in a game where no handicap decided them."""
        games = [(board, game) for board, game in boards.items() if game.black != NOBODY]
        board, game = min(games, key=lambda it: bool(it[1].handicap) or it[1].komi == 0.5 or not it[1].colours_known)
        first = members[game.white if self.rules.first_is_white(board) else game.black]
        return Match(round, first, next(team for team in two if team != first))

    def _scored(self, match: Match, games: Mapping[int, Game], members: Mapping[PlayerId, Competitor]) -> ScoredMatch:
        scoring, rules, teams = self.tournament.setup.scoring, self.rules, (match.first, match.second)

        def board(number: int, game: Game) -> Board:
            one, other = (next((p for p in game.players if members[p] == team), NOBODY) for team in teams)
            # Whoever has no opponent has won by forfeit, whatever a bye is worth.
            own, theirs = (
                0 if p == NOBODY else game_points(game._replace(requested=True), p, scoring) for p in (one, other)
            )
            return Board(number, (one, other), (own, theirs), game)

        boards = tuple(board(number, game) for number, game in games.items())
        own, theirs = (round(sum(it.points[side] for it in boards), 6) for side in (0, 1))
        if not boards and match.awarded:
            own, theirs = (share * rules.boards * scoring.win for share in POINTS[match.awarded])
        played = any(it.game.was_played for it in boards) or bool(own and theirs)
        if any(it.game.result is Result.UNFINISHED for it in boards):
            return ScoredMatch(match.round, teams, Result.UNFINISHED, (0, 0), (own, theirs), boards)
        if match.awarded in FORFEITS:
            result = match.awarded
        elif own == theirs:
            result = Result.DRAW if played else Result.BOTH_LOSE
        elif own > theirs:
            result = Result.WHITE_WINS if played else Result.WHITE_BY_FORFEIT
        else:
            result = Result.BLACK_WINS if played else Result.BLACK_BY_FORFEIT
        shares = POINTS[result]
        if rules.needs_majority and boards:
            half = rules.boards * scoring.win / 2
            shares = ((own > half) + (own == half) / 2, (theirs > half) + (theirs == half) / 2)
        worth = {1: rules.win, 0.5: rules.draw, 0: rules.loss if played else 0}
        return ScoredMatch(match.round, teams, result, (worth[shares[0]], worth[shares[1]]), (own, theirs), boards)

    def _bye(self, round: int, team: Competitor, rows: Sequence[Game]) -> Match:
        """A team without a match has the bye that the pairing gave its players, or that most of a line-up asked for."""
        if round <= self.tournament.last_round and any(row.result is Result.BYE and not row.requested for row in rows):
            return Match(round, team, awarded=Result.BYE)
        if 2 * len(rows) <= min(self.rules.boards, len(self.teams[team].players)):
            return Match(round, team)
        return Match(round, team, awarded=rows[0].result, requested=rows[0].requested)

    def _round_off(self, match: Match) -> ScoredMatch:
        scoring, rules, result = self.tournament.setup.scoring, self.rules, match.awarded or Result.ABSENT
        requested = match.requested or match.awarded in (Result.HALF_BYE, Result.ABSENT)
        points: tuple[float, float] = 0, 0
        if result is Result.BYE:
            points = (rules.win, rules.boards * scoring.win) if requested else self.bye_points
        elif result is Result.HALF_BYE:
            points = rules.draw, rules.boards * scoring.draw
        return ScoredMatch(match.round, (match.first, NOBODY), result, (points[0], 0), (points[1], 0), (), requested)


def competitors_of(tournament: Tournament) -> Tournament:
    """What a system is asked about: the event itself or, if it has teams, the event between those."""
    return TeamEvent(tournament).competitors if tournament.event.teams else tournament


def teams_by_club(tournament: Tournament) -> tuple[Team, ...]:
    """Each club or school is a team. Teams, and the players of each, keep the order of the list."""
    squads: dict[str, list[PlayerId]] = {}
    for player in tournament.entrants:
        squads.setdefault(name_key(tournament.entries[player].club), []).append(player)
    if loose := squads.pop("", None):
        raise Refusal(Reason("teams.without_club", names=some([tournament.name(player) for player in loose])))
    return tuple(Team(tournament.entries[players[0]].club, tuple(players)) for players in squads.values())


# Who plays for each team in a round, and on which board.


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


def seated(
    event: TeamEvent,
    draw: Draw,
    lineups: Mapping[Competitor, Sequence[PlayerId]],
    with_terms: Callable[[list[Pairing]], list[Pairing]],
) -> Draw:
    """A draw between teams as one between players. Each match keeps a run of tables, with or without empty boards.

    `with_terms` gives tables their handicaps and komi.
    """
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
            tables = with_terms([it for it in own if not it.is_bye])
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
