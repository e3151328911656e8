from rankbook.wording.messages import N_, Message, Plural, WithRemedy

MESSAGES: dict[str, Message] = {
    "about": N_("{name}: {what}"),
    "have_met": N_("{names} would be on both sides of a game. Match the two names to different players."),
    "which_player": N_(
        "The record book cannot tell which {name} this is. Give the player's id in the file, "
        "or import it in the browser and choose."
    ),
    "games_added": Plural("Added {count} game.", "Added {count} games."),
    "players_added": Plural("Added {count} player.", "Added {count} players."),
    "games_known": Plural(
        "{count} game was in the record book already.", "{count} games were in the record book already."
    ),
    "details_added": Plural("Filled in details of {count} player.", "Filled in details of {count} players."),
    "game_differs": N_("{white} – {black} in {event}: {differences}."),
    "player_differs": N_("{name}: {differences}."),
    "differs": N_("{field} was {old}, and the file has {new}"),
    "new_player": N_("a new player"),
    "blank": N_("blank"),
    "changes_taken": N_("These were changed to what the file says:"),
    "changes_left": WithRemedy(
        N_("These differ from the record book, and were left as they are."),
        command=N_("To take them, add --take-changes:"),
    ),
    "missing": Plural(
        "{count} game that the record book has in the same event is not in the file. It stays until you void it.",
        "{count} games that the record book has in the same events are not in the file. They stay until you void them.",
    ),
    "reordered": N_("{written} was taken to be {name}."),
    "near": N_("{written} is new, though {names} is already here. If they are one person, merge them in the browser."),
    "given": N_("the file has {new} as the {field}"),
}
