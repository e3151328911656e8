"""Reading a game that comes as a row of the games sheet, so that it means what it would in a file."""

import csv
import datetime as dt
import io
import re
from collections.abc import Mapping
from contextlib import suppress

from rankbook.club.book.club import the_club
from rankbook.club.book.games import Submission
from rankbook.formats.dates import parse_moment
from rankbook.formats.reading import read_sources
from rankbook.formats.sheets.cells import identifier, is_blank
from rankbook.formats.source import Source
from rankbook.model.games import UNPAIRED, Game
from rankbook.model.players import NOBODY, Player
from rankbook.model.reasons import Reason, Refusal
from rankbook.model.record import Record

_SIDES = ("white", "black")
_ZONE = re.compile(r"\d[:h]\d\d\S* ?([ap]m)? ?(z|utc|gmt|(utc|gmt)?[+-]\d\d?:?(\d\d)?)$", re.IGNORECASE)
_ZONE_NAME = re.compile(r" ?(\[[\w/+-]+\]|\([\w .+:-]{3,}\))$")
"""As Java and JavaScript write it after the offset."""


def read_row(cells: Mapping[str, object], *, sport: str = "", key: str = "") -> Submission:
    """`cells` are by column name. It needs no write lock."""
    texts = {"white": "", "black": "", "result": ""} | {name: str(cell).strip() for name, cell in cells.items()}
    event = texts.pop("event", "")
    # A sheet's reader would guess at these, and leave a note that nobody is here to read.
    if missing := [Reason("book.value_missing", field=name) for name in ("white", "result") if not texts[name]]:
        raise Refusal(*missing)
    if not texts["black"] and texts["result"].lower() not in UNPAIRED:
        raise Refusal(Reason("book.needs_opponent", result=texts["result"]))
    when = _when(texts.pop("date", ""), texts.pop("time", ""))
    game, white, black = _game(texts)
    details = {
        name: value for name, default in Game._field_defaults.items() if (value := getattr(game, name)) != default
    }
    return Submission(white.name, black.name, game.result, details | when, event, white.id, black.id, sport, key)


def _game(texts: dict[str, str]) -> tuple[Game, Player, Player]:
    """A side that comes with its id is somebody, even if a sheet would take the name for nobody."""
    sides = ("white",) if texts["result"].lower() in UNPAIRED else _SIDES
    accounts = {side: account for side in sides if (account := _account(texts[side], texts.get(f"{side}_id", "")))}
    with suppress(Refusal):
        game, white, black = _read(texts)
        if {account.id for account in accounts.values()} <= {white.id, black.id}:
            return game, white, black
    if len({account.id for account in accounts.values()}) < len(accounts):
        raise Refusal(Reason("file.self_play", name=texts["white"]))
    stand_ins = {side: f"{account.name} {side} player" for side, account in accounts.items()}
    winner = next((name for side, name in stand_ins.items() if texts["result"] == texts[side]), texts["result"])
    game, white, black = _read(texts | stand_ins | {"result": winner})
    real = {name: accounts[side] for side, name in stand_ins.items()}
    return game, real.get(white.name, white), real.get(black.name, black)


def _account(name: str, id: str) -> Player | None:
    number = identifier(id) or (id if id.casefold() == name.casefold() else "")
    return Player(" ".join(name.split()), id=number) if name and number else None


def _read(texts: Mapping[str, str]) -> tuple[Game, Player, Player]:
    record = _record(texts)
    if len(record.games) != 1:
        raise Refusal(Reason("book.value_wrong", field="white", value=texts["white"][:40]))
    game = record.games[0]
    return game, record.players[game.white], Player("") if game.black == NOBODY else record.players[game.black]


def _record(texts: Mapping[str, str]) -> Record:
    sheet = io.StringIO()
    csv.writer(sheet, quoting=csv.QUOTE_ALL).writerows((texts, (" ".join(text.split()) for text in texts.values())))
    try:
        return read_sources([Source.of(sheet.getvalue().encode(errors="replace"), "game.csv")])
    except Refusal as refusal:
        raise Refusal(*(problem.reason for problem in refusal.problems)) from None


def _when(day: str, clock: str) -> dict[str, dt.date | dt.time]:
    """Those of `date` and `time` that are given, to the second, on the club's clock."""
    day, clock = ("" if is_blank(text) else _ZONE_NAME.sub("", text) for text in (day, clock))
    when = _moment(day, Reason("book.date_unread", value=day[:40])) if day else {}
    if not clock:
        return when
    unread = Reason("book.time_unread", value=clock[:40])
    with suppress(Refusal):  # the time may bring its day
        if "time" in (whole := _moment(clock, unread)) and when.items() <= whole.items():
            return whole
    on = when.get("date") or the_club().today()
    timed = _moment(f"{on} {clock}", unread)
    if "time" not in timed or when.get("time", timed["time"]) != timed["time"]:
        raise Refusal(unread)
    return when if "time" in when else timed if day else {"time": timed["time"]}


def _moment(text: str, unread: Reason) -> dict[str, dt.date | dt.time]:
    try:
        day, clock = parse_moment(text)
    except ValueError:
        raise Refusal(unread) from None
    if clock is None:
        return {"date": day}
    moment = dt.datetime.combine(day, clock.replace(microsecond=0))
    if _ZONE.search(text):
        moment = moment.replace(tzinfo=dt.UTC).astimezone(the_club().now().tzinfo)
    return {"date": moment.date(), "time": moment.time()}
