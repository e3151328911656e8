"""An event's and a season's print-outs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from functools import cache
from typing import Any, NamedTuple
from unicodedata import combining, normalize

from rankbook.documents import typesetting
from rankbook.documents.certificates import Paper
from rankbook.model.events import Pairing, Sport
from rankbook.model.games import Result
from rankbook.model.players import NOBODY, Player, PlayerId, name_key
from rankbook.model.reasons import Reason, Refusal
from rankbook.tournament.bracket import BracketMatch, Part, Side, Tree, trees
from rankbook.tournament.draw import Draw, conditions
from rankbook.tournament.prizes import PrizeWinner
from rankbook.tournament.season import SeasonResult, SeasonRow
from rankbook.tournament.standings.table import with_halves
from rankbook.tournament.tournament import Tournament
from rankbook.wording import say

# What an event's print-outs share: its heading, its players' names, and lists that run over pages.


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


# What is printed for a round: pairings by table and by name, result slips and name cards.


class PrintOut(StrEnum):
    TABLES = "tables"
    NAMES = "names"
    SLIPS = "slips"
    CARDS = "cards"


USUAL_SHEETS = (PrintOut.TABLES, PrintOut.NAMES, PrintOut.SLIPS)
_WRITTEN = {Result.DRAW: "½-½", Result.UNFINISHED: ""}


def round_pdf(
    tournament: Tournament,
    draw: Draw,
    sheets: Iterable[PrintOut] = USUAL_SHEETS,
    *,
    paper: Paper = Paper.A4,
    language: str = "en",
) -> bytes:
    """Each sheet starts a page. Results that the tournament already has for these games are filled in."""
    pages = EventPages(tournament, paper, language)
    round = _Round(tournament, draw, pages)
    makers = {
        PrintOut.TABLES: round.by_table,
        PrintOut.NAMES: round.by_name,
        PrintOut.SLIPS: round.slips,
        PrintOut.CARDS: round.cards,
    }
    return pages.pdf([makers[sheet]() for sheet in sheets])


def name_cards_pdf(tournament: Tournament, *, paper: Paper = Paper.A4, language: str = "en") -> bytes:
    """A card for every entrant, in order of name, two to a page. Each folds to stand on the table."""
    pages = EventPages(tournament, paper, language)
    return pages.pdf([_cards(tournament, pages, tournament.entrants)])


def _by_name(pages: EventPages, players: Iterable[PlayerId]) -> list[PlayerId]:
    def alphabetical(player: PlayerId) -> str:
        """É goes with E."""
        return "".join(c for c in normalize("NFD", name_key(pages.name(player))) if not combining(c))

    return sorted(players, key=alphabetical)


def _cards(tournament: Tournament, pages: EventPages, players: Iterable[PlayerId]) -> dict[str, Any]:
    def card(player: PlayerId) -> dict[str, Any]:
        entry, native = tournament.entries[player], tournament.players[player].native_name
        details = " · ".join(filter(None, (tournament.strength(player), entry.club, entry.section)))
        return pages.worded(name=pages.name(player), native=native, details=details)

    return {"kind": "cards", "cards": [card(player) for player in _by_name(pages, players)]}


class _Round:
    def __init__(self, tournament: Tournament, draw: Draw, pages: EventPages) -> None:
        self._tournament, self._draw, self._pages = tournament, draw, pages
        self._handicaps = any(map(self._conditions, draw.tables))
        self._teams = tournament.event.teams_of_players(draw.round)
        self._seats = {player: pairing for pairing in draw.pairings for player in pairing.players}

    def by_table(self) -> dict[str, Any]:
        label = self._label
        columns = [
            Column(Reason("printout.table"), strong=True),
            Column(Reason("printout.white"), wide=True),
            Column(Reason("printout.result")),
            Column(Reason("printout.black"), wide=True),
        ]
        rows: list[list[Reason | str]] = [
            [str(table.table), label(table.white), result, label(table.black), self._conditions(table)]
            for table, result in zip(self._draw.tables, self._results(), strict=True)
        ]
        rows += [["", label(bye.white), _bye(bye), "", ""] for bye in self._draw.byes]
        title = Reason("printout.by_table", round=self._draw.round)
        return self._list(Reason("lesson.by_table") if self._tournament.event.is_lesson else title, columns, rows)

    def by_name(self) -> dict[str, Any]:
        def row(player: PlayerId) -> list[Reason | str]:
            seat, name = self._seats[player], self._pages.name(player)
            if seat.is_bye:
                return [name, "", _bye(seat), "", ""]
            colour, other = ("printout.white", seat.black) if player == seat.white else ("printout.black", seat.white)
            return [name, str(seat.table), Reason(colour), self._label(other), self._conditions(seat)]

        columns = [
            Column(Reason("printout.name"), wide=True, strong=True),
            Column(Reason("printout.table"), strong=True),
            Column(Reason("printout.plays")),
            Column(Reason("printout.opponent"), wide=True),
        ]
        rows = [row(player) for player in _by_name(self._pages, self._seats)]
        return self._list(Reason("printout.by_name", round=self._draw.round), columns, rows)

    def cards(self) -> dict[str, Any]:
        return _cards(self._tournament, self._pages, self._seats)

    def slips(self) -> dict[str, Any]:
        pages, is_go = self._pages, self._tournament.sport is Sport.GO
        return {
            "kind": "slips",
            "labels": pages.worded(
                round=Reason("printout.round", round=self._draw.round),
                white=Reason("printout.white"),
                black=Reason("printout.black"),
                won=Reason("printout.won"),
                draw=Reason("printout.jigo" if is_go else "printout.draw"),
                signature=Reason("printout.signature"),
            ),
            "slips": [
                pages.worded(
                    table=Reason("printout.table_number", table=table.table or 0),
                    white=self._label(table.white),
                    black=self._label(table.black),
                    conditions=self._conditions(table),
                )
                for table in self._draw.tables
            ],
        }

    def _list(self, title: Reason, columns: list[Column], rows: Sequence[Sequence[Reason | str]]) -> dict[str, Any]:
        """The last cell of each row is the handicap or a play-off's speed, and has a column only if a table has one."""
        columns += [Column(Reason("printout.handicap") if self._tournament.sport is Sport.GO else "")] * self._handicaps
        return self._pages.listing(title, columns, [row[: len(columns)] for row in rows])

    def _results(self) -> list[str]:
        """Blank unless the draw is the round that was played: a round paired afresh has no results."""
        recorded = {game.players: game.result for game in self._tournament.rounds.get(self._draw.round, ())}
        results = [recorded.get((table.white, table.black)) for table in self._draw.tables]
        played = all(results)
        return [_WRITTEN.get(result, result.value) if result and played else "" for result in results]

    def _conditions(self, table: Pairing) -> Reason | str:
        parts = (*conditions(table.handicap, table.komi, table.size), table.time_control)
        return " · ".join(map(self._pages.say, filter(None, parts)))

    def _label(self, player: PlayerId) -> str:
        return ", ".join(filter(None, (self._pages.label(player), self._teams.get(player))))


def _bye(bye: Pairing) -> Reason:
    return Reason("printout.bye" if bye.result is Result.BYE else "printout.rest")


# A knock-out's bracket, drawn on paper.


_STAGES_A_PAGE = 5
_MATCHES_DOWN = 2 ** (_STAGES_A_PAGE - 1)


def bracket_parts(competitors: Tournament, matches: Sequence[BracketMatch], pages: EventPages) -> list[dict[str, Any]]:
    """Places that are not yet known are left blank, to be filled in by hand."""

    def name(side: Side) -> Reason | str:
        if side is None or side == NOBODY:
            return "" if side is None else Reason("printout.bye")
        return competitors.name(side) if competitors.team_event else pages.name(side)

    def box(match: BracketMatch) -> list[dict[str, Any]]:
        return [
            pages.worded(name=name(side))
            | {"seed": str(seed or ""), "points": with_halves(points) if match.has_a_result else ""}
            | {"won": side not in (None, NOBODY) and side == match.winner}
            for side, seed, points in zip(match.sides, match.seeds, match.points, strict=True)
        ]

    parts: list[dict[str, Any]] = []
    for tree in trees(matches):
        for stages in _pages_of(tree):
            drawn = [pages.worded(title=it[0].title) | {"matches": list(map(box, it))} for it in stages]
            if stages[0][0].part is Part.THIRD:
                parts[-1]["third"] = drawn[0]
            else:
                parts.append({"kind": "bracket", **pages.worded(title=tree.title), "stages": drawn, "third": None})
    return parts


def _pages_of(tree: Tree) -> Iterator[list[Sequence[BracketMatch]]]:
    """A bracket of over 32 is cut into parts of 32, and their winners' matches follow."""
    for first in range(0, len(tree.stages), _STAGES_A_PAGE):
        stages = tree.stages[first : first + _STAGES_A_PAGE]
        for top in range(0, len(stages[0]), _MATCHES_DOWN):
            yield [stage[top >> n : (top + _MATCHES_DOWN) >> n] for n, stage in enumerate(stages)]


# A season's table and its prizes, on paper.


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
