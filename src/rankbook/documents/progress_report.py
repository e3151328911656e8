"""A child's progress report on one page."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from rankbook.documents import typesetting
from rankbook.documents.certificates import Paper


class Drawn(Protocol):
    """A graph whose places are in per cent, from the top left."""

    @property
    def corners(self) -> Sequence[tuple[float, float]]: ...
    @property
    def levels(self) -> Sequence[tuple[str, str, str]]:
        """The label, x and y of each line across."""

    @property
    def days(self) -> Sequence[tuple[str, str, str]]: ...


DrawnT = TypeVar("DrawnT", bound=Drawn)


class Chart(NamedTuple, Generic[DrawnT]):
    title: str
    graph: DrawnT
    steps: bool


class ReportPart(NamedTuple):
    title: str
    rows: Sequence[Sequence[str]]
    empty: str
    """What to say where there are no rows."""


@dataclass(frozen=True)
class ProgressReport(Generic[DrawnT]):
    """Already in the reader's language."""

    title: str
    name: str
    about: str
    issued: str
    figures: Sequence[tuple[str, str]]
    charts: Sequence[Chart[DrawnT]]
    goals: ReportPart
    awards: ReportPart
    """What, where and when."""
    games: ReportPart
    """When, against whom, where, and the result."""
    footnote: str


def progress_pdf(report: ProgressReport[Any], paper: Paper, language: str = "en") -> bytes:
    """Another child's name, or an event's, that no font can print loses those characters: the report is not theirs."""
    missing = typesetting.unprintable(cell for row in (*report.games.rows, *report.awards.rows) for cell in row)

    def text(words: str) -> typesetting.Text:
        return typesetting.text(words, language)

    def part(title: str, rows: Sequence[Sequence[str]], empty: str) -> dict[str, Any]:
        cells = [[text("".join("?" if each in missing else each for each in cell)) for cell in row] for row in rows]
        return {"title": text(title), "rows": cells, "empty": text(empty)}

    charts = [
        {
            "title": text(title),
            "steps": steps,
            "corners": graph.corners,
            "levels": [(text(label), float(y)) for label, _, y in graph.levels],
            "days": [text(label) for label, _, _ in graph.days],
        }
        for title, graph, steps in report.charts
    ]
    data = {
        "paper": paper.in_typst,
        **{name: text(getattr(report, name)) for name in ("title", "name", "about", "issued", "footnote")},
        **{name: part(*getattr(report, name)) for name in ("goals", "awards", "games")},
        "figures": [list(map(text, figure)) for figure in report.figures],
        "charts": charts,
    }
    return typesetting.to_pdf("progress", data)
