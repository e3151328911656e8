"""Go's time systems, as the text that an event keeps."""

import re
from enum import StrEnum
from typing import NamedTuple

from rankbook.model.time_control import parse_time_control

_FIGURE = r"\d{1,4}(?:\.\d{1,2})?"
_PERIOD = rf"(?P<period>{_FIGURE}) ?(?:(?P<in_minutes>min[a-z]*|mn|m\b|['′](?!')|分钟?)|sec[a-z]*|s\b|''|[\"″秒])?"
_STONES = r"(?:moves?|stones?|coups?|pierres?)"
_BYO_YOMI = r"(?:japanese )?(?:byo[- ]?yomi|读秒|秒読み)"
_TYPED_OVERTIMES = (
    rf"(?P<moves>[1-9]\d?) ?{_STONES} ?(?:in|en|/|per) ?{_PERIOD}",
    rf"{_PERIOD} ?(?:for|pour|/|per) ?(?P<moves>[1-9]\d?) ?{_STONES}",
    rf"(?P<moves>[1-9]\d?) ?/ ?{_PERIOD}",
    rf"\d\d? ?(?:[x×*]|periods? of) ?{_PERIOD}",
    rf"{_PERIOD} ?[x×*] ?\d\b",
    rf"{_BYO_YOMI}(?: of|:)? ?{_PERIOD}",
    rf"{_PERIOD} ?(?={_BYO_YOMI})",
)
_FILLER = re.compile(
    rf"{_BYO_YOMI}|canadi[ae]n|japanese|overtime|sudden death|absolute|(?:main|basic)(?: time)?"
    r"|\b(?:then|plus|with|and)\b"
)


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
        return _typed(" ".join(text[:200].lower().split()))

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


def _typed(text: str) -> Clock | None:
    """The overtime is found first, and what is left must be the main time and nothing else."""
    for pattern in _TYPED_OVERTIMES:
        if not (match := re.search(rf"(?<![\d.]){pattern}", text)):
            continue
        rest = _FILLER.sub(" ", f"{text[: match.start()]} {text[match.end() :]}")
        main = parse_time_control(re.sub(r"(?<=\dh)(\d\d)\b", r" \1 min", rest).strip(" +,;()"))
        if not main or main.increment:
            return None
        period, moves = float(match["period"]), int(match.groupdict().get("moves") or 0)
        # 15/5 is five minutes for fifteen moves, and 25/600 ten.
        in_minutes = match["in_minutes"] or (moves and period <= 30 and not match[0].endswith(("s", "sec", '"')))
        seconds = period * 60 if in_minutes else period
        return Clock(Overtime.CANADIAN if moves else Overtime.BYO_YOMI, main.minutes, seconds, moves or 1)
    plain = None if re.search(f"{_BYO_YOMI}|canadi|overtime", text) else parse_time_control(_FILLER.sub(" ", text))
    return plain and Clock(Overtime.INCREMENT, *plain)
