"""Players, games and challenges as other programs get them: the same in the API's answers and in webhooks.

These keys are public. They can be added to, and never renamed or taken away.
"""

from collections.abc import Iterable
from typing import Any, TypeAlias

from django.db.models import Model

from rankbook.club.book.fields import as_json
from rankbook.club.book.models import EventRow, GameRow, PlayerRow
from rankbook.club.book.players import kept_player
from rankbook.club.ladders.models import Answer
from rankbook.club.ladders.reading import ChallengeView

Json: TypeAlias = dict[str, Any]
_GAME_CELLS = (
    *("id", "result", "date", "time", "round", "table", "handicap", "komi", "size", "moves", "time_control"),
    *("kind", "white_rank", "black_rank", "void"),
)
_ANSWERS: dict[str, str | None] = {Answer.CHALLENGER_WON: "win", Answer.DEFENDER_WON: "win", Answer.OTHER: None}


def cells_of(row: Model, columns: Iterable[str]) -> Json:
    """With null for whatever is blank."""
    return {name: None if (cell := getattr(row, name)) == "" else as_json(cell) for name in columns}


def player_json(row: PlayerRow | None) -> Json | None:
    """A ladder may still name a duplicate that has been merged away."""
    return cells_of(kept_player(row), ("id", "name", "number")) if row else None


def event_json(row: EventRow | None) -> Json | None:
    return {"id": row.id, "name": row.name} if row else None


def game_json(row: GameRow) -> Json:
    named = {"white": player_json(row.white), "black": player_json(row.black), "event": event_json(row.event)}
    return cells_of(row, _GAME_CELLS) | named


def challenge_json(bout: ChallengeView) -> Json:
    row = bout.row
    return {
        **{name: getattr(row, name) for name in ("id", "issued", "deadline", "counts_from", "standard", "ended")},
        **{side: player_json(getattr(bout, side)) for side in ChallengeView._fields[1:]},
        "ladder": row.ladder.slug,
        "state": "ended" if row.ended else "disputed" if row.disputed else "reported" if row.reporter_id else "open",
        "terms": row.terms | {"gamepoints": row.gamepoints},
        "answers": [
            {"player": player_json(player), "outcome": _ANSWERS.get(answer, answer), "winner": player_json(winner)}
            for player, answer, winner in bout.answers
        ],
        "outcome": row.outcome or None,
        "game": row.game_id,
    }
