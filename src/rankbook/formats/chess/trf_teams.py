"""The lines of a TRF that are about teams: squads, line-ups, byes, forfeited matches and the scoring of matches."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from rankbook.formats.chess.trf_rows import TrfRow
from rankbook.formats.chess.trf_settings import TrfHeader
from rankbook.formats.entrants import MOST_ROUNDS, Fields, check_size
from rankbook.formats.single_event import SingleEvent, ascii_line, one_line
from rankbook.formats.spellings import Spellings, spelling_comments
from rankbook.model.events import Acceleration, Apart, Competitor, Event, Match, System, Team, TeamRules
from rankbook.model.games import FORFEITS, Result
from rankbook.model.players import NOBODY, Player, PlayerId
from rankbook.model.reasons import Reason, Refusal
from rankbook.tournament import fide
from rankbook.tournament.scores import baku
from rankbook.tournament.systems import system_of
from rankbook.tournament.teams.matches import ScoredMatch, TeamEvent
from rankbook.tournament.teams.standings import TeamStandings, in_fides_codes, team_standings

_NAME_WIDTH = 32
_FORFEITS = {"+-": Result.WHITE_BY_FORFEIT, "-+": Result.BLACK_BY_FORFEIT, "--": Result.BOTH_LOSE}
_FORFEIT_SIGNS = str.maketrans("1W0LZ", "++---")
_BYES = {"F": Result.BYE, "H": Result.HALF_BYE, "Z": Result.ABSENT}
_SYSTEMS = {"SCHEVENINGEN": System.SCHEVENINGEN}


def with_teams(event: Event, header: TrfHeader, rows: Sequence[TrfRow], spellings: Spellings) -> Event:
    """The event that `header` describes, with its teams if it has any. They are renumbered from 1 without a gap."""
    reader = _TeamsReader(header, rows)
    if len(reader.squads) < 2:
        return event
    matches = tuple(reader.matches())
    teams = tuple(
        Team(spellings.restored(Player(name), ", ").name, players, reader.lineups[number])
        for number, (name, players) in enumerate(reader.squads, 1)
    )
    for _, line in header.lines["299"][:1]:
        header.builder.note(Reason("teams.adjustments_ignored"), line)
    return replace(event, teams=teams, matches=matches, setup=replace(event.setup, teams=reader.rules(event)))


class _TeamsReader:
    def __init__(self, header: TrfHeader, rows: Sequence[TrfRow]) -> None:
        self._lines, self._entrants, self._builder = header.lines, header.entrants, header.builder
        self._rows = {self._entrants.ids[row.number]: row for row in rows}
        listed = {
            self._whole(text[4:7], "team", line): (text[8:40], text[72:]) for text, line in self._lines["310"]
        } or {number: (text[4:36], text[36:]) for number, (text, _) in enumerate(self._lines["013"], 1)}
        self._numbers = {number: place for place, number in enumerate(sorted(listed), 1)}
        self.squads = [
            (name.strip() or f"#{number}", tuple(p for p in self._players(players) if p != NOBODY))
            for number, (name, players) in sorted(listed.items())
        ]
        self.lineups: dict[Competitor, dict[int, tuple[PlayerId, ...]]] = {team: {} for team in self._numbers.values()}

    def matches(self) -> Iterator[Match]:
        """Fills in `lineups` too."""
        stated: set[tuple[int, Competitor]] = set()
        for text, line in self._lines["330"]:
            signs = Fields(self._builder, {"result": text[4:6].translate(_FORFEIT_SIGNS)}, line)
            round, (first, second) = self._round(text[7:10], line), self._teams(f"{text[11:14]} {text[15:18]}", line, 2)
            stated |= {(round, first), (round, second)}
            if NOBODY not in (first, second) and first != second:
                yield Match(round, first, second, signs.choice("result", _FORFEITS, Result.BOTH_LOSE))
        for text, line in self._lines["300"]:
            round, (team, other) = self._round(text[4:7], line), self._teams(text[8:15], line, 2)
            if NOBODY in (team, other) or team == other:
                continue
            lineup = self.lineups[team][round] = self._players(text[15:])
            # Where no board had two players, nothing else shows that the teams met.
            met = any(self._rows[player].cell(round).opponent for player in lineup if player != NOBODY)
            if not met and (round, team) not in stated and any(row.cell(round).opponent for row in self._rows.values()):
                stated |= {(round, team), (round, other)}
                yield Match(round, team, other)
        for text, line in self._lines["320"][:1]:
            for round, start in enumerate(range(13, min(len(text), 4 * MOST_ROUNDS), 4), 1):
                byes = self._teams(text[start : start + 4], line)
                yield from (Match(round, team, awarded=Result.BYE) for team in byes)
        for text, line in self._lines["240"]:
            result, round = _BYES.get(text[4].upper(), Result.ABSENT), self._round(text[6:9], line)
            yield from (Match(round, team, awarded=result, requested=True) for team in self._teams(text[9:], line))

    def rules(self, event: Event) -> TeamRules:
        system, usual = self._text("192") or self._text("092"), TeamRules()
        worth = dict(re.findall(r"\bT?([WDL])[ =]{0,9}(\d{1,3}(?:\.\d{1,3})?)", self._text("362")))
        colours = "".join(re.findall("[WB]", self._text("352")))
        codes = (self._text("212") or self._text("202")).replace(",", " ").split()
        rules = TeamRules(
            boards=len(colours),
            system=next((found for word, found in _SYSTEMS.items() if word in system), None),
            colours=colours or usual.colours,
            win=float(worth.get("W", usual.win)),
            draw=float(worth.get("D", usual.draw)),
            loss=float(worth.get("L", usual.loss)),
            by_game_points=bool(re.search("(?<!_MP)_GP", system)) or self._text("212").startswith("GPTS"),
            tiebreaks=tuple(codes),
            colour_preferences="B" if "TYPEB" in system else "" if re.match("FIDE_TEAM_[MG]P", system) else "A",
            apart=tuple(self._apart()),
            acceleration=tuple(self._acceleration()),
        )
        if "BAKU" in system and not rules.acceleration and event.setup.rounds:
            rules = replace(rules, acceleration=baku(list(self._numbers.values()), event.setup.rounds, rules.win))
        for text, line in self._lines["320"][:1]:
            points = Fields(self._builder, {"match points": text[4:8], "game points": text[9:13]}, line)
            match_points, game_points = points.number("match points", None), points.number("game points", 0)
            rules = replace(rules, bye_match_points=match_points, bye_game_points=game_points)
        return rules

    def _apart(self) -> Iterator[Apart]:
        for text, line in self._lines["260"]:
            first = self._whole(text[4:7], "first round", line)
            last = self._whole(text[8:11], "last round", line) or first
            yield Apart(frozenset(self._teams(text[11:], line)), first or 1, last if 0 < last < MOST_ROUNDS else None)

    def _acceleration(self) -> Iterator[Acceleration]:
        for text, line in self._lines["250"]:
            check_size(self._builder, len(self._lines["250"]) * len(self._numbers), line)
            points = Fields(self._builder, {"points": text[4:8].strip() or text[9:13]}, line).number("points", 0)
            round, first = self._round(text[14:17], line), self._whole(text[22:26], "first team", line)
            last = self._whole(text[27:31], "last team", line) or first
            teams = frozenset(team for number, team in self._numbers.items() if first <= number <= last)
            yield Acceleration(teams, points, round, self._whole(text[18:21], "last round", line) or round)

    def _text(self, code: str) -> str:
        return next((text[3:].strip().upper() for text, _ in self._lines[code]), "")

    def _whole(self, text: str, name: str, line: int) -> int:
        return Fields(self._builder, {name: text}, line).whole(name, 0)

    def _round(self, text: str, line: int) -> int:
        return Fields(self._builder, {"round": text}, line).whole("round", 1, 1, MOST_ROUNDS)

    def _players(self, text: str) -> tuple[PlayerId, ...]:
        """0 is an empty board. So is a number that no player has: an unused reserve is often left off the list."""
        numbers = map(int, re.findall(r"[0-9]{1,9}", text))
        return tuple(self._entrants.ids.get(number, NOBODY) for number in numbers)

    def _teams(self, text: str, line: int, exactly: int | None = None) -> list[Competitor]:
        numbers = [number for number in map(int, re.findall(r"[0-9]{1,9}", text)) if number]
        for number in (number for number in numbers if number not in self._numbers):
            self._builder.problem(Reason("teams.no_such_number", number=number), line)
        teams = [self._numbers[number] for number in numbers if number in self._numbers]
        return teams if exactly is None else [*teams, *[NOBODY] * exactly][:exactly]


def team_lines(single: SingleEvent, numbers: Mapping[PlayerId, int]) -> list[str]:
    """They stand in for the lines 092, 192 and 202 of an event between players. Empty where there are no teams."""
    if not single.tournament.event.teams:
        return []
    try:
        event = TeamEvent(single.tournament)
    except Refusal as refusal:
        single.notes += [refusal.reason, Reason("teams.not_written")]
        return []
    rules, system = event.rules, system_of(event.system)
    codes = in_fides_codes(event)
    table = team_standings(event, codes)
    names = {team: ascii_line(event.name(team), most=_NAME_WIDTH) for team in event.teams}
    lines = [
        f"082 {len(event.teams)}",
        f"092 Team: {'Round-Robin' if system.all_play_all else 'Swiss-System'}",
        f"192 {_system_code(event, single)}",
        f"212 {','.join(criterion.code for criterion in table.criteria)}",
        f"352 {''.join('BW'[rules.first_is_white(board)] for board in range(1, rules.boards + 1))}",
        f"362 TW{rules.win:4.1f}   TD{rules.draw:4.1f}   TL{rules.loss:4.1f}",
        *(f"### {it}" for it in spelling_comments((names[team], one_line(event.name(team))) for team in names)),
    ]
    return [*lines, *_squads(event, table, names, numbers), *_rounds(event, numbers), *_constraints(rules)]


def _system_code(event: TeamEvent, single: SingleEvent) -> str:
    """FIDE's checker holds the rounds to the system that is claimed, so they are tried first."""
    teams, rules, system = event.competitors, event.rules, system_of(event.system)
    if named := [word for word, found in _SYSTEMS.items() if found is event.system]:
        return f"CUSTOM_{named[0]}"
    if system.all_play_all:
        return "CUSTOM_TEAM_ROUNDROBIN" if teams.setup.cycles == 1 else "BERGER_TEAM_DOUBLEROUNDROBIN"
    primary, secondary = ("GP", "MP") if rules.by_game_points else ("MP", "GP")
    if not system.prescribed or (rules.by_game_points and rules.acceleration):
        return f"CUSTOM_TEAM_SWISS_{primary}"
    planned = TeamEvent(event.tournament.with_setup(rounds=max(teams.setup.rounds or 1, teams.last_round)))
    for round in range(1, teams.last_round + 1):
        played = {it.teams for it in event.matches if it.round == round and (not it.is_bye or _is_pairing_bye(it))}
        present = {team for two in played for team in two} - {NOBODY}
        due = None if teams.before(round).missing_results() else fide.pair_teams(planned, round, present)
        if due is None or {(pair.white, pair.black) for pair in due.pairs} != played:
            single.notes.append(Reason("teams.not_fides", round=round))
            return f"CUSTOM_TEAM_SWISS_{primary}"
    preferences = f"TYPE{rules.colour_preferences}_" if rules.colour_preferences else ""
    return f"FIDE_TEAM_{preferences}{primary}_{secondary}"


def _is_pairing_bye(match: ScoredMatch) -> bool:
    return match.result is Result.BYE and not match.requested


def _squads(
    event: TeamEvent, table: TeamStandings, names: Mapping[Competitor, str], numbers: Mapping[PlayerId, int]
) -> Iterator[str]:
    for row in sorted(table.rows, key=lambda row: row.team):
        team, rating = event.teams[row.team], event.rating(row.team)
        squad = dict.fromkeys([*team.players, *(player for lineup in team.lineups.values() for player in lineup)])
        players = " ".join(f"{numbers[player]:4}" for player in squad if player != NOBODY)
        totals = f"{round(rating) if rating else '':>6} {row.match_points:6.1f} {row.game_points:6.1f}"
        yield f"310 {row.team:3} {names[row.team]:{_NAME_WIDTH}} {'':5} {totals} {row.place:3}  {players}"


def _rounds(event: TeamEvent, numbers: Mapping[PlayerId, int]) -> Iterator[str]:
    byes: dict[int, Competitor] = {}
    asked: dict[tuple[int, str], list[Competitor]] = {}
    for match in event.matches:
        if _is_pairing_bye(match):
            byes.setdefault(match.round, match.teams[0])
        elif match.is_bye and match.requested:
            letter = next(letter for letter, result in _BYES.items() if result is match.result)
            asked.setdefault((match.round, letter), []).append(match.teams[0])
        elif not match.is_bye:
            yield from _match(event, match, numbers)
    for (round, letter), teams in asked.items():
        yield f"240 {letter} {round:3} {' '.join(f'{team:4}' for team in teams)}"
    if byes or event.rules.bye_match_points is not None:
        listed = " ".join(f"{byes.get(round, 0):03}" for round in range(1, max(byes, default=0) + 1))
        match_points, game_points = event.bye_points
        yield f"320 {match_points:4.1f} {game_points:4.1f} {listed}".rstrip()


def _match(event: TeamEvent, match: ScoredMatch, numbers: Mapping[PlayerId, int]) -> Iterator[str]:
    """A line-up is written where a reader would guess another: the squad's order, with no empty board."""
    if match.result in FORFEITS:
        signs = next((signs for signs, result in _FORFEITS.items() if result is match.result), "--")
        yield f"330 {signs} {match.round:3} {match.teams[0]:3} {match.teams[1]:3}"
    for side, team in enumerate(match.teams if match.boards else ()):
        lineup = event.lineup(match, team)
        if lineup != [player for player in event.teams[team].players if player in lineup]:
            players = " ".join(f"{numbers.get(player, 0):04}" for player in lineup)
            yield f"300 {match.round:3} {team:3} {match.teams[1 - side]:3} {players}"


def _constraints(rules: TeamRules) -> Iterator[str]:
    for boost in rules.acceleration:
        rounds = f"{boost.first_round:3} {min(boost.last_round, MOST_ROUNDS):3}"
        for _, run in groupby(enumerate(sorted(boost.players)), lambda pair: pair[1] - pair[0]):
            teams = [team for _, team in run]
            yield f"250 {boost.points:4.1f}      {rounds} {teams[0]:4} {teams[-1]:4}"
    for apart in rules.apart:
        teams = sorted(apart.players)
        yield f"260 {apart.first_round:3} {apart.last_round or MOST_ROUNDS:3} {' '.join(f'{n:4}' for n in teams)}"
