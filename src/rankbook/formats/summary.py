"""What was found in the files, for a person to check before relying on them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from rankbook.formats.source import Source
from rankbook.model.games import FORFEITS, UNDATED, UNPAIRED, EventId, Result
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.record import Record
from rankbook.wording import say


def summary_json(record: Record, sources: Iterable[Source]) -> dict[str, Any]:
    games = record.games
    results: dict[EventId, Counter[Result]] = defaultdict(Counter)
    for (event, result), count in Counter(zip(games.column("event"), games.column("result"), strict=True)).items():
        results[event][result] = count
    seated: dict[EventId, set[PlayerId]] = defaultdict(set)
    rounds: dict[EventId, int] = defaultdict(int)
    for event, white, black, number in zip(*map(games.column, ("event", "white", "black", "round")), strict=True):
        seated[event].update((white, black))
        rounds[event] = max(rounds[event], number or 0)
    events = [
        {
            "name": event.name,
            "start": None if event.start in (None, UNDATED) else str(event.start),
            "end": None if event.end in (None, UNDATED) else str(event.end),
            "players": len((seated[id] | event.entries.keys()) - {NOBODY}),
            "rounds": rounds[id] or None,
            **_counts(results[id]),
        }
        for id, event in record.events.items()
    ]
    return {
        "files": [{"name": one.name, "format": one.format, "encoding": one.encoding or None} for one in sources],
        "events": events,
        "players": len(record.players),
        **_counts(Counter(games.column("result"))),
        "notes": [{"reason": note.reason.key, "message": say(note)} for note in record.notes],
    }


def _counts(results: Counter[Result]) -> dict[str, int]:
    return {
        "games": sum(count for result, count in results.items() if result not in UNPAIRED),
        "forfeits": sum(results[result] for result in FORFEITS),
        "unfinished": results[Result.UNFINISHED],
        "byes": results[Result.BYE] + results[Result.HALF_BYE],
        "absences": results[Result.ABSENT],
    }
