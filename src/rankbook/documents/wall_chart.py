"""The standings on paper, with every player's rounds, and the tables of trophies, age groups and clubs."""

from collections.abc import Iterator, Sequence
from typing import Any

from rankbook.documents.certificates import Paper
from rankbook.documents.event_sheets import Column, EventPages, bracket_parts
from rankbook.model.reasons import Reason
from rankbook.tournament.prizes import PrizeWinner
from rankbook.tournament.standings.report import ClubRow, StandingsReport
from rankbook.tournament.standings.table import Division, Row, Standings, with_halves
from rankbook.tournament.teams.standings import BoardPrize, TeamRow, TeamStandings
from rankbook.tournament.tournament import Tournament

_ROUNDS_ACROSS = 11
_PRIZES_A_BOARD = 3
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
    if report.teams:
        parts[:0] = [*chart.teams(report.teams), *([chart.boards(report.boards)] if report.boards else [])]
    parts += [chart.prizes(Reason("printout.trophies", division=it.name), it.rows) for it in report.trophies]
    parts += [chart.prizes(Reason("common.text", text=it.name), it.rows) for it in report.age_groups]
    if matches := report.bracket:
        parts[:0] = bracket_parts(report.competitors, matches, pages)
    if report.prizes:
        parts.append(chart.winners(report.prizes))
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

    def teams(self, teams: TeamStandings) -> list[dict[str, Any]]:
        parts = []
        for section in dict.fromkeys(row.section for row in teams.rows):
            title = Reason("standings.of_division", title=teams.title, division=section) if section else teams.title
            for first in range(0, max(teams.round, 1), _ROUNDS_ACROSS):
                rounds = range(first, min(first + _ROUNDS_ACROSS, teams.round))
                columns = [
                    _PLACE,
                    Column(Reason("printout.number")),
                    Column(Reason("teams.team"), wide=True, strong=True),
                    *(Column(str(index + 1)) for index in rounds),
                    Column(Reason("teams.match_points_heading"), strong=True),
                    Column(Reason("teams.game_points_heading"), strong=True),
                    *(Column(criterion.code) for criterion in teams.columns),
                ]
                lines = (
                    [
                        *(_place(row), str(row.number), row.name, *row.rounds[first : rounds.stop]),
                        *map(with_halves, (row.match_points, row.game_points)),
                        *(_figure(row.tiebreaks[criterion.code]) for criterion in teams.columns),
                    ]
                    for row in teams.rows
                    if row.section == section
                )
                parts.append(self._pages.listing(title, columns, lines, kind="chart"))
        parts[-1]["notes"] = self._pages.texts([*teams.legend, *teams.notes])
        return parts

    def boards(self, prizes: Sequence[BoardPrize]) -> dict[str, Any]:
        columns = [Column(Reason("teams.board_heading")), _PLACE, _NAME, Column(Reason("teams.team"), wide=True)]
        columns += [
            Column(Reason("teams.games_heading")),
            _SCORE,
            Column("%" if prizes[0].by == "percentage" else "TPR"),
        ]
        lines = (
            [
                str(it.board),
                str(it.place),
                self._pages.label(it.player),
                it.team,
                str(it.games),
                with_halves(it.points),
                _figure(it.value),
            ]
            for it in prizes
            if it.place <= _PRIZES_A_BOARD
        )
        return self._pages.listing(Reason("teams.board_prizes"), columns, lines, kind="chart")

    def winners(self, winners: Sequence[PrizeWinner]) -> dict[str, Any]:
        columns = [Column("", wide=True), _PLACE, _NAME, Column(Reason("printout.why"), wide=True)]
        lines = (
            (
                ", ".join(filter(None, (it.division, it.prize, it.school))),
                str(it.number),
                self._pages.label(it.player),
                it.reason,
            )
            for it in winners
        )
        return self._pages.listing(Reason("season.prizes"), columns, lines, kind="chart")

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
            *map(_figure, row.tiebreaks.values()),
        ]


def _figure(value: float | None) -> str:
    return "" if value is None else f"{value:.10g}"


def _place(row: Row | TeamRow) -> str:
    return f"{row.place}=" if row.shared else str(row.place)
