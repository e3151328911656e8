"""Recording a game that comes as a row of the games sheet, so that it means what it would in a file."""

import csv
import io
from collections.abc import Callable, Mapping
from functools import partial

from rankbook.club.book.games import Recorded, record_game
from rankbook.club.book.operation import Actor
from rankbook.formats.reading import read_sources
from rankbook.formats.source import Source
from rankbook.model.games import UNPAIRED, Game
from rankbook.model.players import NOBODY, Player
from rankbook.model.reasons import Reason, Refusal
from rankbook.model.record import Record


def read_row(actor: Actor, cells: Mapping[str, object], *, sport: str = "", key: str = "") -> Callable[[], Recorded]:
    """Gives what records the game, so that only that needs the write lock.

    `cells` are by column name. `sport` and `key` are those of `record_game`.
    """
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
    details |= {"event": event, "white_id": white.id, "black_id": black.id, "sport": sport, "key": key}
    return partial(record_game, actor, white.name, black.name, game.result, **details)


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
