"""What an event's print-outs share: its heading, its players' names, and lists that run over pages."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from rankbook.documents import typesetting
from rankbook.documents.certificates import Paper
from rankbook.model.players import Player, PlayerId
from rankbook.model.reasons import Reason, Refusal
from rankbook.tournament.tournament import Tournament
from rankbook.wording import say

_UPRIGHT_BREADTH = 16


class Column(NamedTuple):
    heading: Reason | str
    wide: bool = False
    """Shares the width that the other columns leave, and wraps."""
    strong: bool = False


class HeadedPages:
    def __init__(self, heading: str, players: Mapping[PlayerId, Player], paper: Paper, language: str) -> None:
        self._heading, self._players, self._paper, self._language = heading, players, paper, language
        self._text = cache(lambda what: typesetting.text(self.say(what), language))
        missing = typesetting.unprintable(player.name for player in players.values())
        self._names = {
            key: player.name if missing.isdisjoint(player.name) else player.print_name or player.name
            for key, player in players.items()
        }
        self._printed: set[PlayerId] = set()

    def say(self, what: Reason | str) -> str:
        return what if isinstance(what, str) else say(what, self._language)

    def name(self, player: PlayerId) -> str:
        """As entered or, where the fonts lack its script, as it is to be printed."""
        self._printed.add(player)
        return self._names[player]

    def worded(self, **texts: Reason | str) -> dict[str, Any]:
        return {name: self._text(what) for name, what in texts.items()}

    def texts(self, texts: Iterable[Reason | str]) -> list[typesetting.Text]:
        return list(map(self._text, texts))

    def listing(
        self,
        title: Reason,
        columns: Sequence[Column],
        rows: Iterable[Sequence[Reason | str]],
        *,
        kind: str = "list",
    ) -> dict[str, Any]:
        """A `list` has pages of its own. A `chart` is smaller, and follows the one before it."""
        return {
            "kind": kind,
            "title": self._text(title),
            "columns": [column._asdict() | self.worded(heading=column.heading) for column in columns],
            "rows": list(map(self.texts, rows)),
            "notes": [],
        }

    def pdf(self, parts: Sequence[dict[str, Any]]) -> bytes:
        names = ((self._players[player].name, self._names[player]) for player in sorted(self._printed))
        if problems := typesetting.check_names(names):
            raise Refusal(*problems)
        # A wide column needs the room of four narrow ones.
        parts = [it | {"breadth": sum(4 if column["wide"] else 1 for column in it.get("columns", ()))} for it in parts]
        sideways = any(part["kind"] == "chart" and part["breadth"] > _UPRIGHT_BREADTH for part in parts)
        data = {"paper": self._paper.in_typst, "sideways": sideways, "parts": parts, **self.worded(event=self._heading)}
        return typesetting.parts_pdf("event", data, last_only={"notes": []})


class EventPages(HeadedPages):
    def __init__(self, tournament: Tournament, paper: Paper, language: str) -> None:
        super().__init__(tournament.event.name, tournament.players, paper, language)
        self._tournament = tournament

    def label(self, player: PlayerId) -> str:
        strength = self._tournament.strength(player)
        return f"{self.name(player)} ({strength})" if strength else self.name(player)
