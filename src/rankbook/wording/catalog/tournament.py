"""Choosing an event."""

from rankbook.wording.messages import N_, Message

MESSAGES: dict[str, Message] = {
    "several_events": N_("There are several events here: {events}. Name the one you mean with --event."),
    "unknown_event": N_("There is no event called “{event}”. The events are {events}."),
}
