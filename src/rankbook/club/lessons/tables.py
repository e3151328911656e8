"""A lesson's tables, whose games belong to many rounds at once."""

from rankbook.club.events.models import PairedGame
from rankbook.club.events.pairings import PairingView, released_pairings
from rankbook.club.events.state import EventState
from rankbook.model.players import NOBODY
from rankbook.model.reasons import Reason


def lesson_pairings(state: EventState) -> tuple[list[PairingView], list[PairingView]]:
    """What is at the tables now, by table, and the games before those, the latest first."""
    reasons = dict(PairedGame.objects.filter(game__event=state.id).values_list("game", "pairing__reason"))
    now, earlier, tables = list[PairingView](), list[PairingView](), set[int | None]()
    games = [game for game in state.tournament.games if game.black != NOBODY]
    for game in sorted(games, key=lambda game: game.round or 0, reverse=True):
        why = reasons.get(game.id or 0)
        pairing = PairingView(game.white, reason=why and Reason.from_json(why)).as_played([game])
        (now if game.table not in tables or game in state.unsettled else earlier).append(pairing)
        tables.add(game.table)
    return sorted(now, key=lambda it: it.table or 0), earlier


def current_pairings(state: EventState) -> list[PairingView]:
    """What the hall is shown: a lesson's games that are going on, or any other event's latest round."""
    if state.is_lesson:
        return [it for it in lesson_pairings(state)[0] if not it.is_decided]
    return released_pairings(state, state.released)
