"""Choosing an event, setting it up with flags, and keeping it in a spreadsheet."""

from rankbook.wording.messages import N_, Message, Plural

MESSAGES: dict[str, Message] = {
    "several_events": N_("There are several events here: {events}. Name the one you mean with --event."),
    "unknown_event": N_("There is no event called “{event}”. The events are {events}."),
    "bar_below_floor": N_("The bar ({bar}) is weaker than the floor ({floor}). The bar is the stronger of the two."),
    "flag_needs_system": N_("{flag} belongs to another system. Add --system {system}, or leave it out."),
    "flag_not_for_system": N_("{flag} has no effect in the {system} system. Leave it out, or choose another --system."),
    "system_assumed": N_("The files name no system, so {system} is used. Choose another with --system."),
    "joining": Plural(
        "{names} joins in round {round}, and counts as absent until then.",
        "{names} join in round {round}, and count as absent until then.",
        "names",
    ),
    "back": Plural(
        "{names} missed the last round and is paired again. For somebody who has left, use --withdraw.",
        "{names} missed the last round and are paired again. For somebody who has left, use --withdraw.",
        "names",
    ),
    "withdrawal_needs_rounds": N_(
        "The withdrawal is written for this round only. Give --rounds to have it written for the later ones too."
    ),
    "not_in_book": N_("The record book does not run the {system} system. Choose one of {systems}."),
    "round_title": N_("{event}, round {round}"),
}
