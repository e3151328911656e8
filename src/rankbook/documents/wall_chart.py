"""The standings on paper, with every player's rounds, and the tables of trophies, age groups and clubs."""

from collections.abc import Iterator, Sequence
from typing import Any

from rankbook.documents.certificates import Paper
from rankbook.documents.event_pages import Column, EventPages
from rankbook.model.reasons import Reason
from rankbook.tournament.standings.report import ClubRow, StandingsReport
from rankbook.tournament.standings.table import Division, Row, Standings, with_halves
from rankbook.tournament.tournament import Tournament

_ROUNDS_ACROSS = 11
_PLACE = Column(Reason("printout.place"), strong=True)
_SCORE = Column(Reason("printout.score"), strong=True)
_NAME = Column(Reason("printout.name"), wide=True, strong=True)


def wall_chart_pdf(report: StandingsReport, *, paper: Paper = Paper.A4, language: str = "en") -> bytes:
    tournament, standings = report.tournament, report.standings
    pages = EventPages(tournament, paper, language)
    chart = _Chart(tournament, standings, pages)
    parts = [part for division in standings.divisions for part in chart.cross_tables(division)]
    key = Reason("printout.chess_key" if standings.by_fide else "printout.go_key")
    parts[-1]["notes"] = pages.texts([*[key] * bool(standings.round), *standings.legend, *standings.notes])
    parts += [chart.prizes(Reason("printout.trophies", division=it.name), it.rows) for it in report.trophies]
    parts += [chart.prizes(Reason("common.text", text=it.name), it.rows) for it in report.age_groups]
    if report.clubs:
        parts.append(chart.clubs(report.clubs))
    return pages.pdf(parts)


class _Chart:
    def __init__(self, tournament: Tournament, standings: Standings, pages: EventPages) -> None:
        self._tournament, self._standings, self._pages = tournament, standings, pages
        self._has_clubs = any(entry.club for entry in tournament.entries.values())

    def cross_tables(self, division: Division) -> Iterator[dict[str, Any]]:
        """More than one where the rounds do not fit across a page."""
        standings = self._standings
        title = standings.title(division)
        for first in range(0, max(standings.round, 1), _ROUNDS_ACROSS):
            rounds = range(first, min(first + _ROUNDS_ACROSS, standings.round))
            columns = [
                _PLACE,
                Column(Reason("printout.number")),
                _NAME,
                *[Column(Reason("printout.club"), wide=True)] * self._has_clubs,
                *(Column(str(index + 1)) for index in rounds),
                _SCORE,
                *(Column(criterion.code) for criterion in standings.tiebreaks),
            ]
            yield self._pages.listing(title, columns, (self._line(row, rounds) for row in division.rows), kind="chart")

    def prizes(self, title: Reason, rows: Sequence[Row]) -> dict[str, Any]:
        lines = ((_place(row), self._pages.label(row.player), with_halves(row.score), row.reason) for row in rows)
        columns = [_PLACE, _NAME, _SCORE, Column(Reason("printout.why"), wide=True)]
        return self._pages.listing(title, columns, lines, kind="chart")

    def clubs(self, clubs: Sequence[ClubRow]) -> dict[str, Any]:
        def players(club: ClubRow) -> str:
            return ", ".join(f"{self._pages.name(row.player)} {with_halves(row.wins)}" for row in club.counted)

        columns = [
            _PLACE,
            Column(Reason("printout.club"), wide=True, strong=True),
            Column(Reason("printout.total"), strong=True),
            Column(Reason("printout.counted"), wide=True),
        ]
        lines = ([str(club.place), club.club, with_halves(club.score), players(club)] for club in clubs)
        return self._pages.listing(Reason("printout.clubs"), columns, lines, kind="chart")

    def _line(self, row: Row, rounds: range) -> list[Reason | str]:
        return [
            _place(row),
            str(row.number),
            self._pages.label(row.player),
            *[self._tournament.entries[row.player].club] * self._has_clubs,
            *(self._standings.cell_text(row.cells[index]) for index in rounds),
            with_halves(row.score),
            *("" if value is None else f"{value:.10g}" for value in row.tiebreaks.values()),
        ]


def _place(row: Row) -> str:
    return f"{row.place}=" if row.shared else str(row.place)
