"""Rankbook's own JSON, which holds everything in a record. Players and events go by their place in their list."""

import json
import re
from collections.abc import Iterable
from typing import Any

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.limits import MOST_GAMES, MOST_PLAYERS
from rankbook.formats.native_values import BadValue, decoder, encode
from rankbook.formats.source import Source
from rankbook.formats.written import Written
from rankbook.model.events import Event
from rankbook.model.games import UNPAIRED, Game
from rankbook.model.players import NOBODY, Player
from rankbook.model.reasons import Reason
from rankbook.model.record import Record

VERSION = 1
_MARK = re.compile(r'"format"\s*:\s*"rankbook"')
_BORN = re.compile(r"(\d{4}(-\d\d-\d\d)?)?", re.ASCII)
_MOST_OTHER_VALUES = 20 * MOST_PLAYERS
_BATCH = 2000
_dumps = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def recognises(head: str) -> bool:
    return head.lstrip().startswith("{") and bool(_MARK.search(head))


def write(record: Record) -> Written:
    """One line for each player, event and game, so that two files can be compared."""
    players = {NOBODY: NOBODY} | {number: place for place, number in enumerate(record.players)}
    events = {number: place for place, number in enumerate(record.events)}
    games = (
        game._replace(white=players[game.white], black=players[game.black], event=events[game.event])
        for game in record.games
    )
    parts = [
        f'"format":"rankbook","version":{VERSION},"has_players_sheet":{_dumps(record.has_players_sheet)}',
        _listed("players", record.players.values()),
        _listed("events", (event.renumbered(players) for event in record.events.values())),
        _listed("games", games),
    ]
    return Written(("{" + ",\n".join(parts) + "}\n").encode(errors="replace"))


def _listed(name: str, values: Iterable[object]) -> str:
    return f'"{name}":[\n' + ",\n".join(map(_dumps, map(encode, values))) + "\n]"


def read(source: Source) -> Record:
    builder = RecordBuilder(source)
    try:
        root = _parse(builder)
        builder.record.has_players_sheet = decoder(bool)(root.get("has_players_sheet", False))
        for player in decoder(tuple[Player, ...])(root.get("players", [])):
            if not player.name.strip() or not _BORN.fullmatch(player.born):
                raise BadValue(player.born if player.name.strip() else player.name, "players")
            builder.add_player(player)
        for event in decoder(tuple[Event, ...])(root.get("events", [])):
            builder.add_event(event)
        _check_numbers(builder.record)
    except BadValue as bad:
        raise builder.refusal(Reason("file.json_value", where=bad.where or "?", value=bad.shown)) from None
    return builder.finish()


def _parse(builder: RecordBuilder) -> dict[str, Any]:
    """Games go into the record as the parser meets them, so that no list of a million objects is ever built."""
    text = builder.source.text()
    version = re.search(r'"version"\s*:\s*(\d{1,9})', text)
    if version is None or int(version[1]) != VERSION:
        raise builder.refusal(Reason("file.json_version", version=version[1] if version else "?", known=VERSION))
    games = text.count('"result"')
    if games > MOST_GAMES:
        raise builder.refusal(Reason("file.too_many_games", most=MOST_GAMES))
    others = 4 * (text.count("[") + text.count("{") - games) + text.count(",") - games * len(Game._fields)
    if max(others, 4 * text.count("[")) > _MOST_OTHER_VALUES:
        raise builder.refusal(Reason("file.too_many_players", most=MOST_PLAYERS))
    batch: list[Game] = []
    as_game = decoder(Game)

    def flush() -> None:
        columns = zip(Game._fields, zip(*batch, strict=True), strict=False)
        defaults = Game._field_defaults
        builder.add_games({n: cells for n, cells in columns if n not in defaults or set(cells) != {defaults[n]}})
        batch.clear()

    def take(stored: dict[str, Any]) -> dict[str, Any] | None:
        if "result" not in stored:
            return stored
        batch.append(as_game(stored))
        if len(batch) == _BATCH:
            flush()
        return None

    try:
        root = json.loads(text, object_hook=take)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "JSON")
        raise builder.refusal(Reason("file.damaged", cause=cause), getattr(error, "lineno", None)) from None
    if batch:
        flush()
    if not isinstance(root, dict) or root.get("games", []) != [None] * len(builder.record.games):
        raise BadValue("…", "games")
    return root


def _check_numbers(record: Record) -> None:
    """Every number stands for a player or an event of the file."""
    known = {number: number for number in record.players}
    for event in record.events.values():
        try:
            event.renumbered(known)
        except KeyError as error:
            raise BadValue(error.args[0], "events") from None
    games = record.games
    for white, black, result, event in zip(*map(games.column, ("white", "black", "result", "event")), strict=True):
        seated = black == NOBODY if result in UNPAIRED else black in known and black != white
        if not (seated and white in known and event in record.events):
            raise BadValue({"white": white, "black": black, "result": result, "event": event}, "games")
