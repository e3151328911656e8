"""An event's sections, as an organiser draws and fills them."""

from rankbook.wording.messages import N_, Message, Plural

MESSAGES: dict[str, Message] = {
    "unplaced": N_("The sections' limits do not say where these players belong: {names}. Choose under Players."),
    "limits_undecided": N_("The limits do not say where these players belong, so they were not moved: {names}."),
    "placed": Plural("Placed {count} player by the limits.", "Placed {count} players by the limits."),
    "moved": Plural("Moved {count} player.", "Moved {count} players."),
    "has_played": N_(
        "These players have been paired in their section: {names}. Unpair those rounds first, or move their "
        "opponents with them."
    ),
    "too_many": N_("An event has up to {most} sections."),
    "name_twice": N_("Two sections are called “{name}”. Give each a name of its own."),
    "backwards": N_("Nobody could play in {name}: its lower limit is above its upper one. Swap the two."),
    "in_play": N_("Games have been paired in {name}. Move all its players to another section before removing it."),
    "too_late": N_("Round 1 was paired with everybody together. Unpair it before dividing the event."),
    "file_for_each": N_("FIDE rates each section as a tournament of its own. Choose the file of one of: {sections}."),
    "no_games": N_("Nobody has played in {name}, so there is no file to send."),
    "novices_fixed": N_("Round 1 is out, so the novices stay where they play. Unpair it to change that."),
    "not_listed": N_("The event has no section “{section}”, which the list gives for {name}."),
    "followed": N_("{name} now plays in {section}."),
    "audit_changed": N_("Changed the sections of {event}."),
}
