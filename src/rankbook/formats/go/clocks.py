"""Go's time systems, as the text that an event keeps."""

import re
from enum import StrEnum
from typing import NamedTuple


class Overtime(StrEnum):
    """Each value is how the clock is written."""

    INCREMENT = "{minutes}+{seconds}"
    BYO_YOMI = "{minutes} min, byo-yomi {seconds} s"
    CANADIAN = "{minutes} min, then {moves} moves in {seconds} s"
    ADJUSTED = "{minutes} min with overtime"
    """The EGF's single figure, which counts the overtime in."""


_EGF_CLASSES = (("A", 60, 45, 75), ("B", 40, 30, 50), ("C", 25, 20, 30))
"""Each with its least minutes: basic, basic with an increment, and adjusted."""


class Clock(NamedTuple):
    overtime: Overtime
    minutes: float
    seconds: float = 0
    moves: float = 1

    def __str__(self) -> str:
        return self.overtime.format(minutes=f"{self.minutes:g}", seconds=f"{self.seconds:g}", moves=f"{self.moves:g}")

    @staticmethod
    def parse(text: str) -> "Clock | None":
        for overtime in Overtime:
            pattern = re.sub(r"\{(\w+)\}", r"(?P<\1>\\d{1,6}(?:\\.\\d{1,6})?)", overtime.replace("+", r"\+"))
            if match := re.fullmatch(pattern, text):
                return Clock(overtime, **{name: float(figure) for name, figure in match.groupdict().items()})
        return None

    @property
    def adjusted_minutes(self) -> float:
        """The EGF adds the time for 45 moves of byo-yomi, 60 of Canadian overtime or 120 of increment."""
        counted = {Overtime.BYO_YOMI: 45, Overtime.CANADIAN: 60, Overtime.INCREMENT: 120}.get(self.overtime, 0)
        return self.minutes + counted * self.seconds / max(self.moves, 1) / 60

    def egf_class(self) -> str:
        """Blank where the games are too fast for the EGF to rate. Class D is for play online, whatever the clock."""
        for name, basic, fischer, adjusted in _EGF_CLASSES:
            least = fischer if self.overtime is Overtime.INCREMENT else basic
            if self.minutes >= least and self.adjusted_minutes >= adjusted:
                return name
        return ""
