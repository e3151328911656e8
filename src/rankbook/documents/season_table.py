"""A season's table and its prizes, on paper."""

from collections.abc import Iterator, Sequence
from typing import Any

from rankbook.documents.certificates import Paper
from rankbook.documents.event_pages import Column, HeadedPages
from rankbook.model.reasons import Reason
from rankbook.tournament.prizes import PrizeWinner
from rankbook.tournament.season import SeasonResult, SeasonRow
from rankbook.tournament.standings.table import with_halves

_EVENTS_ACROSS = 12
_PLACE = Column(Reason("printout.place"), strong=True)
_NAME = Column(Reason("printout.name"), wide=True, strong=True)


def season_pdf(
    name: str,
    events: Sequence[str],
    rows: Sequence[SeasonRow],
    winners: Sequence[PrizeWinner],
    notes: Sequence[Reason],
    *,
    paper: Paper = Paper.A4,
    language: str = "en",
) -> bytes:
    """`events` are the names of those that the rows' results number."""
    pages = HeadedPages(name, {row.contender.player: row.contender.person for row in rows}, paper, language)
    parts = list(_tables(pages, len(events), rows))
    key = [Reason("season.event", number=number, event=event) for number, event in enumerate(events, 1)]
    key += [Reason("season.key")] * any(not it.counted for row in rows for it in row.results)
    parts[-1]["notes"] = pages.texts([*key, *notes])
    if winners:
        columns = [Column("", wide=True), _PLACE, _NAME, Column(Reason("printout.why"), wide=True)]
        lines = (
            (", ".join(filter(None, (it.prize, it.school))), str(it.number), pages.name(it.player), it.reason)
            for it in winners
        )
        parts.append(pages.listing(Reason("season.prizes"), columns, lines, kind="chart"))
    return pages.pdf(parts)


def _tables(pages: HeadedPages, events: int, rows: Sequence[SeasonRow]) -> Iterator[dict[str, Any]]:
    """More than one where the events do not fit across a page."""
    has_schools = any(row.contender.entry.club for row in rows)
    for first in range(0, max(events, 1), _EVENTS_ACROSS):
        shown = range(first, min(first + _EVENTS_ACROSS, events))
        columns = [
            _PLACE,
            _NAME,
            *[Column(Reason("printout.club"), wide=True)] * has_schools,
            *(Column(str(event + 1)) for event in shown),
            Column(Reason("printout.total"), strong=True),
        ]
        lines = (
            [
                f"{row.contender.place}{'=' * row.shared}",
                pages.name(row.contender.player),
                *[row.contender.entry.club] * has_schools,
                *map(_cell, map({it.event: it for it in row.results}.get, shown)),
                _points(row.total),
            ]
            for row in rows
        )
        yield pages.listing(Reason("season.table"), columns, lines, kind="chart")


def _cell(result: SeasonResult | None) -> str:
    if result is None:
        return "–"
    return _points(result.points) if result.counted else f"({_points(result.points)})"


def _points(points: float) -> str:
    """A place that three share can earn thirds."""
    return with_halves(round(points, 2))
