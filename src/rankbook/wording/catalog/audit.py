from rankbook.wording.messages import N_, Message, Plural

MESSAGES: dict[str, Message] = {
    "club_edited": N_("Changed the club's settings."),
    "player_added": N_("Added {player}."),
    "player_edited": N_("Changed the details of {player}."),
    "player_merged": N_("Merged {opponent} into {player}."),
    "player_exported": N_("Exported everything held about {player}."),
    "player_erased": N_("Erased the personal details of {player}."),
    "event_created": N_("Created the event {event}."),
    "event_edited": N_("Changed the event {event}."),
    "event_deleted": N_("Deleted the event {name}."),
    "entered": N_("Saved the entry of {player} in {event}."),
    "entry_removed": N_("Took {player} off the entry list of {event}."),
    "game_recorded": N_("Recorded {player} – {opponent}, {result}, in {event}."),
    "game_corrected": N_("Corrected a game in {event} to {player} – {opponent}, {result}."),
    "game_decided": N_("Entered the result of {player} – {opponent}, {result}, in {event}."),
    "game_voided": N_("Voided {player} – {opponent}, {result}, in {event}."),
    "game_set_aside": N_("Set aside {player} – {opponent}, {result}, by unpairing its round of {event}."),
    "game_returned": N_("Brought back {player} – {opponent}, {result}, by releasing its round of {event} again."),
    "list_created": N_("Created the list {name}."),
    "list_edited": N_("Changed the list {name}."),
    "list_deleted": N_("Deleted the list {name}."),
    "rules_from": N_("Adopted the rulebook {name} from {start}."),
    "rules_replaced": N_("Adopted the rulebook {name} from the beginning."),
    "adjusted": N_("Set {player} to {to} on the list {name}."),
    "imported": Plural(
        "Imported {count} game (new players: {players}).", "Imported {count} games (new players: {players})."
    ),
    "undone": N_("Undid change {number}, which was made by {by}."),
    "nobody": N_("no opponent"),
    "removed": N_("(removed)"),
}
