"""Standings as JSON, as sheets and on the screen."""

from collections.abc import Iterator, Sequence
from typing import Any

from rankbook.cli.report import Report
from rankbook.formats.tables import Cell, Table
from rankbook.model.reasons import Reason, sentences
from rankbook.tournament.standings.report import ClubRow, StandingsReport
from rankbook.tournament.standings.table import Division, Row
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
        as_json = {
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
        return Report(as_json, tables + clubs, [*screen, say(sentences(*standings.legend))])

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

        lines = list(map(line, division.rows))
        filled = [column for column in lines[0] if any(line[column] is not None for line in lines)]
        return _table(division.name, [{column: line[column] for column in filled} for line in lines])

    def _names(self, club: ClubRow) -> list[str]:
        return [self.tournament.name(row.player) for row in club.counted]

    def _club(self, club: ClubRow) -> Line:
        players, score = "; ".join(self._names(club)), _plain(club.score)
        return {"place": club.place, "club": club.club, "score": score, "players": players, "reason": say(club.reason)}


def _table(name: str, lines: Sequence[Line]) -> Table:
    return Table(name, list(lines[0]), [list(line.values()) for line in lines])


def _plain(value: float | None) -> float | None:
    """3 rather than 3.0."""
    return int(value) if value is not None and value == int(value) else value
