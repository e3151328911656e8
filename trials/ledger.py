"""What the book must hold, kept apart from Rankbook."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from trials.club import Club, expect

_GAMES = """SELECT game."table", white.name, black.name, result, moves FROM book_gamerow game
    JOIN book_playerrow white ON white.id = white_id JOIN book_playerrow black ON black.id = black_id"""


class Game(NamedTuple):
    table: int
    """No two games share one."""
    white: str
    black: str
    result: str
    moves: int
    """Each correction gives it a new value."""


@dataclass(eq=False)
class Change:
    """It must happen wholly or not at all."""

    action: str
    """Of its one line in the audit log."""
    games: list[Game]
    confirmed: bool = False


class Ledger:
    def __init__(self) -> None:
        self.games: dict[int, Game] = {}
        self._logged = Counter[str]()
        self._asked: list[Change] = []

    def ask(self, action: str, games: list[Game]) -> Change:
        self._asked.append(change := Change(action, games))
        return change

    def settle(self, club: Club) -> list[bool]:
        """Checks the book. Returns, for each change that got no answer, whether it happened."""
        club.start("verify").succeeds()
        stored = {game.table: game for game in map(Game._make, club.rows(_GAMES))}
        unanswered = []
        for change in self._asked:
            found = sum(stored.get(game.table) == game for game in change.games)
            expect(found in (0, len(change.games)), f"{change.action} is half applied: {found} of {len(change.games)}")
            expect(found or not change.confirmed, f"{change.action} was confirmed, and is lost: {change.games[0]}")
            if found:
                self.games |= {game.table: game for game in change.games}
                self._logged[change.action] += 1
            if not change.confirmed:
                unanswered.append(bool(found))
        self._asked.clear()
        self._compare(club)
        return unanswered

    def restores(self, club: Club, backup: Path) -> bool:
        """A file must either be refused as damaged, or give the whole book."""
        spare = club.spare()
        if (restore := spare.start("restore", backup)).status():
            expect("damaged" in restore.said, f"Restoring failed unclearly: {restore.said}")
            return False
        self._compare(spare)
        return True

    def _compare(self, club: Club) -> None:
        stored, games = sorted(club.rows(_GAMES)), sorted(self.games.values())
        expect(stored == games, f"{len(stored)} games, not {len(games)}, with {sorted({*stored} ^ {*games})[:4]}")
        players = sorted(name for (name,) in club.rows("SELECT name FROM book_playerrow"))
        named = {name for game in games for name in (game.white, game.black)}
        expect(players == sorted(named), f"Players were left without their games: {set(players) - named}")
        logged = dict(club.rows("SELECT action, count(*) FROM book_auditentry GROUP BY action"))
        for action in ("audit.game_recorded", "audit.game_corrected", "audit.imported"):
            expect(logged.get(action, 0) == self._logged[action], f"The log has {logged}, not {self._logged}")
        imports = len(club.rows("SELECT id FROM book_import"))
        expect(imports == self._logged["audit.imported"], f"{imports} imports are listed, not {self._logged}")
