"""What every reader fills: one file's players, events and games, with its notes and problems."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rankbook.formats.limits import LONGEST_CELL, MOST_GAMES, MOST_PLAYERS, MOST_PROBLEMS
from rankbook.formats.source import Source
from rankbook.model.events import Event
from rankbook.model.games import EventId, Game
from rankbook.model.players import Player, PlayerId, name_key
from rankbook.model.ranks import looks_chinese
from rankbook.model.reasons import Note, Place, Reason, Refusal
from rankbook.model.record import Record

# The names that organisers give to an opponent who stands for the bye.


_DUMMIES = frozenset(
    {
        *("bye", "byebye", "byeplayer", "playerbye", "dummy", "dummyplayer", "playerdummy", "noopponent"),
        *("spielfrei", "freilos", "exempt", "descansa", "descanso", "riposo", "pauza", "oneven"),
        *("轮空", "輪空", "空轮", "不戦勝", "부전승"),
    }
)
_NOT_LETTERS = re.compile(r"[\W_]+")


def is_dummy(name: str) -> bool:
    """Whole names only, in any case and spacing: "Bye Player" and "-BYE-" are dummies, "Bye, Anna" is a person."""
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFKC", name).casefold()) in _DUMMIES


# What every reader fills: one file's players, events and games, with its notes and problems.


class RecordBuilder:
    """Games stay in file order. Joining files, matching the players sheet and play order come afterwards."""

    def __init__(self, source: Source, sheet: str = "") -> None:
        self.source = source
        self.sheet = sheet
        self.record = Record()
        self.problems: list[Note] = []
        self._ids: dict[tuple[str, str], PlayerId] = {}
        self._scale_noted = False

    def player(self, name: str, id: str = "") -> PlayerId:
        """The player of this name, who is added on first mention."""
        if (key := (name_key(name), id)) not in self._ids:
            self._ids[key] = self._append(Player(" ".join(name.split()), id))
        return self._ids[key]

    def add_player(self, player: Player) -> PlayerId:
        """A row of the file's own list of players: always one more player, even if a namesake is listed."""
        number = self._append(player)
        self._ids.setdefault((name_key(player.name), player.id), number)
        return number

    def _append(self, player: Player) -> PlayerId:
        number = len(self.record.players)
        self.check_players(number + 1)
        if len(player.name) > LONGEST_CELL:
            raise self.refusal(Reason("sheet.cell_too_long", most=LONGEST_CELL))
        self.record.players[number] = player
        return number

    def check_players(self, count: int) -> None:
        if count > MOST_PLAYERS:
            raise self.refusal(Reason("file.too_many_players", most=MOST_PLAYERS))

    def add_event(self, event: Event) -> EventId:
        number = len(self.record.events)
        self.record.events[number] = event
        return number

    def add_game(self, game: Game, line: int | None = None) -> None:
        if game.white == game.black:
            self.problem(Reason("file.self_play", name=self.record.players[game.white].name), line)
        else:
            self.record.games.append(game)
            self._check_count(line)

    def add_games(self, columns: Mapping[str, Sequence[Any]]) -> None:
        """Many at once, as columns that the caller has checked."""
        self.record.games.extend_columns(columns)
        self._check_count(None)

    def _check_count(self, line: int | None) -> None:
        if len(self.record.games) > MOST_GAMES:
            raise self.refusal(Reason("file.too_many_games", most=MOST_GAMES), line)

    def note(self, reason: Reason, line: int | None = None) -> None:
        """Something assumed or skipped. The file is still read."""
        self.record.notes.append(Note(reason, Place(self.source.name, line, self.sheet)))

    def note_scale(self, ranks: Iterable[str], line: int | None = None) -> None:
        """Of ranks as they were written. One note serves the whole file."""
        if not self._scale_noted and (
            typed := next((it for it in ranks if looks_chinese(it) and "无" not in it), None)
        ):
            self._scale_noted = True
            self.note(Reason("file.chinese_rank", text=typed.strip()[:40]), line)

    def problem(self, reason: Reason, line: int | None = None) -> None:
        """Something wrong. Read on: `finish` refuses the file with every problem at once."""
        self.problems.append(Note(reason, Place(self.source.name, line, self.sheet)))
        if len(self.problems) >= MOST_PROBLEMS:
            raise Refusal(*self.problems)

    def refusal(self, reason: Reason, line: int | None = None) -> Refusal:
        """To raise where reading cannot go on."""
        self.problem(reason, line)
        return Refusal(*self.problems)

    def finish(self) -> Record:
        if self.problems:
            raise Refusal(*self.problems)
        return self.record
