"""Why something happened, as data. `rankbook.wording` puts it into words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, TypeAlias

from rankbook.model.ranks import Rank

Figure: TypeAlias = "str | int | float | date | Rank | Reason | tuple[Figure, ...]"


@dataclass(frozen=True, slots=True, init=False)
class Reason:
    """A key into the wording catalogue, and the figures that fill its sentence. A figure may be another reason."""

    key: str
    figures: Mapping[str, Figure]

    def __init__(self, key: str, /, **figures: Figure) -> None:
        object.__setattr__(self, "key", key)
        object.__setattr__(self, "figures", figures)

    def __hash__(self) -> int:
        return hash((self.key, frozenset(self.figures.items())))

    def to_json(self) -> dict[str, Any]:
        """Plain values from which `from_json` gives the same reason back."""
        return {"key": self.key, "figures": {name: _to_json(figure) for name, figure in self.figures.items()}}

    @staticmethod
    def from_json(stored: Mapping[str, Any]) -> "Reason":
        return Reason(stored["key"], **{name: _from_json(figure) for name, figure in stored["figures"].items()})


def sentences(*reasons: Reason | None) -> Reason:
    """Several reasons said one after another. None is left out."""
    parts = tuple(reason for reason in reasons if reason)
    return parts[0] if len(parts) == 1 else Reason("common.sentences", parts=parts)


def some(figures: Sequence[Figure], most: int = 20) -> Figure:
    """A list to name in a sentence, cut short with "and 12 more" where it is long."""
    if len(figures) <= most:
        return tuple(figures)
    return (*figures[:most], Reason("common.more", count=len(figures) - most))


def long_date(day: date) -> Reason:
    """Worded as a printed document spells it: "18 April 2026"."""
    return Reason("common.long_date", day=day)


@dataclass(frozen=True, slots=True)
class Place:
    """Where in the input something stands."""

    file: str
    line: int | None = None
    sheet: str = ""


@dataclass(frozen=True, slots=True)
class Note:
    """Something assumed, skipped or wrong, and where."""

    reason: Reason
    place: Place | None = None


class Refusal(Exception):
    """What was asked cannot be done as given. It is not a bug: each problem says what the user can do about it."""

    def __init__(self, *problems: Reason | Note) -> None:
        super().__init__(*problems)
        self.problems = tuple(Note(problem) if isinstance(problem, Reason) else problem for problem in problems)

    @property
    def reason(self) -> Reason:
        """The first problem."""
        return self.problems[0].reason


def _to_json(figure: Figure) -> Any:
    if isinstance(figure, str | int | float):
        return figure
    if isinstance(figure, tuple):
        return [_to_json(part) for part in figure]
    if isinstance(figure, Reason):
        return figure.to_json()
    if isinstance(figure, Rank):
        return {"rank": str(figure)}
    return {"time" if isinstance(figure, datetime) else "date": figure.isoformat()}


def _from_json(stored: Any) -> Figure:
    match stored:
        case list():
            return tuple(_from_json(part) for part in stored)
        case {"rank": text}:
            return Rank.parse(text)
        case {"date": text}:
            return date.fromisoformat(text)
        case {"time": text}:
            return datetime.fromisoformat(text)
        case dict():
            return Reason.from_json(stored)
    figure: Figure = stored
    return figure
