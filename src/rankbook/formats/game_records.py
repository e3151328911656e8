"""What SGF and PGN share: files of single games, each of which names its own players, event and date."""

import re
from collections import defaultdict
from datetime import date

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.limits import MOST_GAMES
from rankbook.formats.sheets import cells
from rankbook.formats.sheets.date_column import DateColumn
from rankbook.formats.sheets.outcomes import is_date
from rankbook.model.events import Event, Sport
from rankbook.model.games import EventId, Game
from rankbook.model.players import name_key
from rankbook.model.reasons import Reason, some
from rankbook.model.record import Record

_PART_OF_DATE = re.compile(r"([12][0-9]{3})(?:[-./年] ?(?:(0?[1-9]|1[0-2])|\?\??|00)月?(?:[-./](?:\?\??|00))?)?年?")
_NO_DATE = re.compile(r"[-./?0 ]*|.*\?.*")
_MOST_NOTES = 20
"""Of one kind, in one file."""


def known(text: str) -> str:
    """With single spaces, and empty where the text only says that it is not known."""
    return "" if text.strip() in ("", "?", "??", "-") else cells.text(text)


class GameRecords:
    """Builds the record of such a file. Its events have no list of entrants, so they can go on in other files."""

    def __init__(self, builder: RecordBuilder, sport: Sport) -> None:
        self.builder = builder
        self._sport = sport
        self._events: dict[str, EventId] = {}
        self._full_dates: dict[str, str] = {}
        self._dates: list[str] = []
        self._lines: list[int] = []
        self._noted: defaultdict[str, int] = defaultdict(int)
        self._nameless: list[int] = []

    def check_count(self, mark: bytes) -> None:
        """Counting what every game has is much quicker than reading up to the limit."""
        source = self.builder.source
        if source.size() > MOST_GAMES * len(mark) and source.data().count(mark) > MOST_GAMES:
            raise self.builder.refusal(Reason("file.too_many_games", most=MOST_GAMES))

    def event(self, name: str, place: str) -> EventId:
        name = name or self.builder.source.stem
        if (key := name_key(name)) not in self._events:
            self._events[key] = self.builder.add_event(Event(name, self._sport, place=place))
        return self._events[key]

    def add(self, game: Game, written_date: str, line: int) -> None:
        count = len(self.builder.record.games)
        self.builder.add_game(game, line)
        if len(self.builder.record.games) > count:
            if written_date not in self._full_dates:
                self._full_dates[written_date] = self._full_date(written_date, line)
            self._dates.append(self._full_dates[written_date])
            self._lines.append(line)

    def skip_nameless(self, line: int) -> None:
        """A problem, a study or a review: not a game between two people."""
        self._nameless.append(line)

    def note(self, reason: Reason, line: int) -> None:
        """A fault that every game of a large file has is not told a thousand times."""
        self._noted[reason.key] += 1
        if self._noted[reason.key] <= _MOST_NOTES:
            self.builder.note(reason, line)

    def finish(self) -> Record:
        if self._nameless:
            reason = Reason("game_record.nameless", lines=some(self._nameless), count=len(self._nameless))
            # A folder of game records may well hold a problem or a review among them.
            (self.builder.note if self._lines or self.builder.source.packed else self.builder.problem)(reason)
        if untold := sum(max(count - _MOST_NOTES, 0) for count in self._noted.values()):
            self.builder.note(Reason("game_record.more_notes", count=untold))
        column, games = DateColumn(self.builder), self.builder.record.games
        games.set_column("date", column.settled(column.days(self._dates, self._lines)))
        if column.has_times:
            games.set_column("time", column.times(self._dates, self._lines))
        return self.builder.finish()

    def _full_date(self, text: str, line: int) -> str:
        """A year or a month stands for its first day, which keeps the game in its place in history."""
        if part := _PART_OF_DATE.fullmatch(text):
            first = date(int(part[1]), int(part[2] or 1), 1)
            self.note(Reason("game_record.part_of_date", text=text, day=first), line)
            return first.isoformat()
        if _NO_DATE.fullmatch(text[:80]):
            return ""
        if is_date(text):
            return text
        self.note(Reason("entrants.not_a_date", text=cells.shown(text)), line)
        return ""
