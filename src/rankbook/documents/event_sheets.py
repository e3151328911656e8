"""What is printed for a round: pairings by table and by name, result slips and name cards."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Any
from unicodedata import combining, normalize

from rankbook.documents.certificates import Paper
from rankbook.documents.event_pages import Column, EventPages
from rankbook.model.events import Pairing, Sport
from rankbook.model.games import Result
from rankbook.model.players import PlayerId, name_key
from rankbook.model.reasons import Reason
from rankbook.tournament.draw import Draw, conditions
from rankbook.tournament.tournament import Tournament


class Sheet(StrEnum):
    TABLES = "tables"
    NAMES = "names"
    SLIPS = "slips"
    CARDS = "cards"


USUAL_SHEETS = (Sheet.TABLES, Sheet.NAMES, Sheet.SLIPS)
_WRITTEN = {Result.DRAW: "½-½", Result.UNFINISHED: ""}


def round_pdf(
    tournament: Tournament,
    draw: Draw,
    sheets: Iterable[Sheet] = USUAL_SHEETS,
    *,
    paper: Paper = Paper.A4,
    language: str = "en",
) -> bytes:
    """Each sheet starts a page. Results that the tournament already has for these games are filled in."""
    pages = EventPages(tournament, paper, language)
    round = _Round(tournament, draw, pages)
    makers = {
        Sheet.TABLES: round.by_table,
        Sheet.NAMES: round.by_name,
        Sheet.SLIPS: round.slips,
        Sheet.CARDS: round.cards,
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
