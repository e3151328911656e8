from rankbook.wording.messages import N_, Message, WithRemedy

MESSAGES: dict[str, Message] = {
    "not_a_number": N_('The {field} is "{text}", which is not a number. Correct it.'),
    "not_whole": N_('The {field} is "{text}". Correct it to a whole number from {least} to {most}.'),
    "not_a_rank": N_('"{text}" is not a rank. Write it like 15k or 3d.'),
    "not_a_choice": N_('The {field} is "{text}". Correct it to one of {choices}.'),
    "not_a_date": N_('The date "{text}" cannot be read, so it is left out. Write it like 2025-03-31.'),
    "day_first": WithRemedy(
        N_("The date {text} was read day-first, as {day}."), command=N_("If it is month-first, give --dates mdy.")
    ),
    "listed_twice": N_('Two players are listed as "{key}", so their games cannot be told apart. Change one of them.'),
    "not_listed": N_('Player "{key}" is not in the list of players. Add the player, or correct this mention.'),
    "line_too_long": N_("This line is longer than the limit of {most:,} characters. Check that it is the right file."),
    "too_large": N_("The event is past the limit of {most:,} players times rounds. Split it into several files."),
    "dummy": N_('"{name}" stands for the bye and is no player. Games against it are read as byes.'),
    "nameless": N_('A player has no name, and is called "{name}".'),
    "namesakes": N_("{count} players are called {name}. They are kept apart by their numbers."),
    "one_sided": N_(
        "In round {round} {name} meets {opponent}, whose own row does not show that game. Correct one of the two rows."
    ),
    "disagree": N_(
        'The two sides of a game in round {round} disagree: {name} has "{cell}" and {opponent} has "{other_cell}". '
        "Correct one of them."
    ),
}
