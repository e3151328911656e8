"""Setting an event up, and its entries."""

from rankbook.wording.messages import N_, Message

MESSAGES: dict[str, Message] = {
    "handicap_same": N_("The handicap at table {table} is right for the new rank too."),
    "handicap_reset": N_(
        "Table {table} has changed. Tell its players: {black} has Black, handicap {stones}, komi {komi}."
    ),
    "handicap_kept": N_(
        "Table {table} plays on as it began. By the new rank {black} would have Black, handicap {stones}, komi {komi}."
    ),
    "played_handicaps_stay": N_("Games that have been played keep their handicaps."),
    "egf_class": N_("EGF class {name}: with its overtime, the clock counts as {minutes} minutes each."),
    "egf_too_fast": N_("Too fast for the EGF to rate: with its overtime, the clock counts as {minutes} minutes each."),
    "forfeit_open": N_("{name} lost round {round} by forfeit, and is paired again. Check that they are here."),
    "audit_settings": N_("Changed who is kept apart in {event}."),
    "audit_still_here": N_("Said that {player} is here for round {round} of {event}, after a forfeit."),
}
