"""Standings as JSON, as sheets and on the screen."""

from collections.abc import Iterator, Sequence
from typing import Any

from rankbook.cli.event_options import prizes_json
from rankbook.cli.report import Report
from rankbook.formats.tables import Cell, Table
from rankbook.model.players import NOBODY
from rankbook.model.reasons import Reason, sentences
from rankbook.tournament.bracket import Side
from rankbook.tournament.standings.report import ClubRow, StandingsReport
from rankbook.tournament.standings.table import Division, Row, with_halves
from rankbook.tournament.teams.standings import BoardPrize, TeamRow, TeamStandings
from rankbook.wording import say

Line = dict[str, Cell]


def shown(report: StandingsReport, *, why: bool) -> Report:
    return _Layout(report).whole(why=why)


class _Layout:
    def __init__(self, report: StandingsReport) -> None:
        self.report, self.tournament, self.standings = report, report.tournament, report.standings

    def whole(self, *, why: bool) -> Report:
        report, standings = self.report, self.standings
        by_age, trophies = report.age_groups, report.trophies
        as_json: dict[str, Any] = {
            "event": self.tournament.event.name,
            "round": standings.round,
            "score": standings.score.code,
            "tiebreaks": [criterion.code for criterion in standings.tiebreaks],
            "editions": standings.editions,
            "players": self._players(standings.divisions),
            "trophies": self._players(trophies),
            "age_groups": self._players(by_age),
            "clubs": [self._club(club) | {"players": self._names(club)} for club in report.clubs],
        }
        clubs = [_table("clubs", [self._club(club) for club in report.clubs])] if report.clubs else []
        sheets = {"standings": standings.divisions, "trophies": trophies, "age groups": by_age}
        tables = [_table(name, self._lines(divisions)) for name, divisions in sheets.items() if divisions]
        screen: list[Table | str] = [self.tournament.event.name]
        for division in standings.divisions:
            screen += [say(standings.title(division)), self._shown(division, why=why)]
        for division in trophies:
            screen += [say(Reason("printout.trophies", division=division.name)), self._shown(division, why=True)]
        for division in by_age:
            screen += [division.name, self._shown(division, why=why)]
        screen += [say(Reason("printout.clubs")), *clubs] if clubs else []
        screen.append(say(sentences(*standings.legend)))
        further = {"bracket": self._bracket(), "prizes": prizes_json(report.prizes, self.tournament.name)}
        for (name, lines), title in zip(further.items(), ("knockout.bracket", "season.prizes"), strict=True):
            if lines:
                as_json[name] = lines
                clubs.append(_filled(name, lines))
                screen += [say(Reason(title)), clubs[-1]]
        if not (teams := report.teams):
            return Report(as_json, tables + clubs, screen)
        boards = [self._board(prize) for prize in report.boards]
        as_json |= {"teams": [_team(row) for row in teams.rows], "board_prizes": boards}
        prizes = [_table("board prizes", boards)] if boards else []
        rows = [_team_line(teams, row, "round_") | {"reason": say(row.reason)} for row in teams.rows]
        screen[1:1] = [
            say(teams.title),
            _filled("teams", [_team_why(row) if why else _team_line(teams, row, "") for row in teams.rows]),
            say(sentences(*teams.legend)),
            *(say(Reason("teams.board_prizes")) for _ in prizes),
            *prizes,
        ]
        # A CSV holds only the first table, and scripts expect the players there.
        return Report(as_json, [*tables, _table("teams", rows), *prizes, *clubs], screen)

    def _bracket(self) -> list[Line]:
        competitors = self.report.competitors

        def name(side: Side) -> str | None:
            return None if side is None or side == NOBODY else competitors.name(side)

        return [
            {
                "section": match.section or None,
                "part": str(match.part),
                "stage": say(match.title),
                "first": name(match.sides[0]),
                "second": name(match.sides[1]),
                "score": "-".join(map(with_halves, match.points)) if match.games else "bye" if match.is_bye else None,
                "winner": name(match.winner),
            }
            for match in self.report.bracket
        ]

    def _board(self, prize: BoardPrize) -> Line:
        who: Line = {"board": prize.board, "place": prize.place, "name": self.tournament.name(prize.player)}
        return who | {
            "team": prize.team,
            "games": prize.games,
            "points": _plain(prize.points),
            prize.by: _plain(prize.value),
        }

    def _players(self, divisions: Sequence[Division]) -> list[dict[str, Any]]:
        return [
            {
                **self._person(division, row),
                "score": _plain(row.score),
                "tiebreaks": {code: _plain(value) for code, value in row.tiebreaks.items()},
                "rounds": list(map(self.standings.cell_text, row.cells)),
                "decided_by": row.decided_by,
                "reason": say(row.reason),
            }
            for division in divisions
            for row in division.rows
        ]

    def _person(self, division: Division, row: Row) -> Line:
        entry = self.tournament.entries[row.player]
        return {
            "division": division.name or None,
            "place": row.place,
            "number": row.number,
            "name": self.tournament.name(row.player),
            "rank": str(entry.rank) if entry.rank else None,
            "rating": _plain(entry.rating),
            "club": entry.club or None,
        }

    def _lines(self, divisions: Sequence[Division]) -> list[Line]:
        return [
            self._person(division, row) | dict(self._results(row, "round_")) | {"reason": say(row.reason)}
            for division in divisions
            for row in division.rows
        ]

    def _results(self, row: Row, prefix: str) -> Iterator[tuple[str, Cell]]:
        yield from ((f"{prefix}{n}", self.standings.cell_text(cell)) for n, cell in enumerate(row.cells, 1))
        yield "score", _plain(row.score)
        yield from ((code, _plain(value)) for code, value in row.tiebreaks.items())

    def _shown(self, division: Division, *, why: bool) -> Table:
        def line(row: Row) -> Line:
            person = self._person(division, row)
            if why:
                return {"place": row.place, "name": person["name"], "score": row.score, "reason": say(row.reason)}
            strength = "rating" if self.standings.by_fide else "rank"
            who = {"place": row.place, "no.": row.number, "name": person["name"], strength: person[strength]}
            return who | dict(self._results(row, "")) | {"decided_by": row.decided_by}

        return _filled(division.name, list(map(line, division.rows)))

    def _names(self, club: ClubRow) -> list[str]:
        return [self.tournament.name(row.player) for row in club.counted]

    def _club(self, club: ClubRow) -> Line:
        players, score = "; ".join(self._names(club)), _plain(club.score)
        return {"place": club.place, "club": club.club, "score": score, "players": players, "reason": say(club.reason)}


def _team(row: TeamRow) -> dict[str, Any]:
    return {
        "division": row.section or None,
        "place": row.place,
        "number": row.number,
        "name": row.name,
        "match_points": _plain(row.match_points),
        "game_points": _plain(row.game_points),
        "tiebreaks": {code: _plain(value) for code, value in row.tiebreaks.items()},
        "rounds": list(row.rounds),
        "decided_by": row.decided_by,
        "reason": say(row.reason),
    }


def _team_line(teams: TeamStandings, row: TeamRow, prefix: str) -> Line:
    line: Line = {"division": row.section or None, "place": row.place, "no.": row.number, "team": row.name}
    line |= {f"{prefix}{number}": cell for number, cell in enumerate(row.rounds, 1)}
    line |= {"MP": _plain(row.match_points), "GP": _plain(row.game_points)}
    return line | {it.code: _plain(row.tiebreaks[it.code]) for it in teams.columns} | {"decided_by": row.decided_by}


def _team_why(row: TeamRow) -> Line:
    return {"division": row.section or None, "place": row.place, "team": row.name, "reason": say(row.reason)}


def _filled(name: str, lines: Sequence[Line]) -> Table:
    """Without the columns that are empty."""
    filled = [column for column in lines[0] if any(line[column] is not None for line in lines)]
    return _table(name, [{column: line[column] for column in filled} for line in lines])


def _table(name: str, lines: Sequence[Line]) -> Table:
    return Table(name, list(lines[0]), [list(line.values()) for line in lines])


def _plain(value: float | None) -> float | None:
    """3 rather than 3.0."""
    return int(value) if value is not None and value == int(value) else value
