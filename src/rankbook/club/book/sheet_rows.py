"""Reading a game that comes as a row of the games sheet, so that it means what it would in a file."""

import csv
import io
from collections.abc import Mapping

from rankbook.club.book.games import Submission
from rankbook.formats.reading import read_sources
from rankbook.formats.source import Source
from rankbook.model.games import UNPAIRED, Game
from rankbook.model.players import NOBODY, Player
from rankbook.model.reasons import Reason, Refusal
from rankbook.model.record import Record


def read_row(cells: Mapping[str, object], *, sport: str = "", key: str = "") -> Submission:
    """`cells` are by column name. It needs no write lock."""
    texts = {"white": "", "black": "", "result": ""} | {name: str(cell).strip() for name, cell in cells.items()}
    event = texts.pop("event", "")
    # A sheet's reader would guess at these, and leave a note that nobody is here to read.
    if missing := [Reason("book.value_missing", field=name) for name in ("white", "result") if not texts[name]]:
        raise Refusal(*missing)
    if not texts["black"] and texts["result"].lower() not in UNPAIRED:
        raise Refusal(Reason("book.needs_opponent", result=texts["result"]))
    record = _read(texts)
    game = record.games[0]
    white, black = record.players[game.white], Player("") if game.black == NOBODY else record.players[game.black]
    details = {
        name: value for name, default in Game._field_defaults.items() if (value := getattr(game, name)) != default
    }
    return Submission(white.name, black.name, game.result, details, event, white.id, black.id, sport, key)


def _read(texts: Mapping[str, str]) -> Record:
    sheet = io.StringIO()
    csv.writer(sheet, quoting=csv.QUOTE_ALL).writerows((texts, (" ".join(text.split()) for text in texts.values())))
    try:
        record = read_sources([Source.of(sheet.getvalue().encode(errors="replace"), "game.csv")])
    except Refusal as refusal:
        raise Refusal(*(problem.reason for problem in refusal.problems)) from None
    if len(record.games) != 1:
        raise Refusal(Reason("book.value_wrong", field="white", value=texts["white"][:40]))
    return record
