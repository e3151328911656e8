"""Suggested ranks on an event's entry list."""

from rankbook.club.advice.advising import Suggestion, suggestions
from rankbook.club.book.operation import Actor
from rankbook.club.events.entries import edit_entry
from rankbook.club.events.state import EventState, state_of
from rankbook.model.games import EventId
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, Refusal


def offered(progress: EventState) -> dict[PlayerId, Suggestion]:
    """Those that would change an entry in a rating tournament, until its first round is out."""
    if not _is_open(progress):
        return {}
    entries = progress.tournament.entries
    return {player: each for player, each in suggestions(entries).items() if each.differs_from(entries[player].rank)}


def accept(actor: Actor, event: EventId, player: PlayerId, rank: Rank) -> None:
    """Takes the rank that the teacher saw, whatever the advice has become since."""
    if not _is_open(state_of(event)):
        raise Refusal(Reason("day.moved_on"))
    edit_entry(actor, event, player, rank=rank)


def _is_open(progress: EventState) -> bool:
    return progress.rules is not None and not progress.released and not progress.day.closed
