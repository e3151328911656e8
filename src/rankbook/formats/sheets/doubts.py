"""What a games sheet may say, but is more often a slip."""

from collections import Counter

from rankbook.model.games import UNPAIRED
from rankbook.model.reasons import Reason, some
from rankbook.model.record import Record

_MOST_GAMES = 100_000
"""A longer sheet was not typed by hand."""


def doubts(record: Record) -> list[Reason]:
    games = record.games
    if not games.has("round") or len(games) > _MOST_GAMES:
        return []
    found = []
    columns = [games.column(name) for name in ("event", "round", "date", "white", "black", "result")]
    rounds = Counter(zip(*columns[:2], strict=True))
    numbered = {event for event, round in rounds if round is not None}
    if count := sum(rounds[event, None] for event in numbered):
        found.append(Reason("sheet.no_round", count=count))
    twice = [
        Reason("sheet.pairing", white=record.players[white].name, black=record.players[black].name, round=round)
        for (_, round, _, white, black, result), count in Counter(zip(*columns, strict=True)).items()
        if count > 1 and round is not None and result not in UNPAIRED
    ]
    return [*found, Reason("sheet.game_twice", games=some(twice))] if twice else found
