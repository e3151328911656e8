from rankbook.wording.messages import N_, Message, Plural, WithRemedy

MESSAGES: dict[str, Message] = {
    "pair": N_('"{one}" / "{other}"'),
    "near": WithRemedy(
        Plural(
            "These names may be one person, but count as two: {pairs}.",
            "{count} pairs of names may each be one person, but count as two: {pairs}.",
        ),
        command=Plural(
            'To join them, give --same "WRITTEN=NAME", or use the aliases column of the players sheet.',
            'To join a pair, give --same "WRITTEN=NAME", or use the aliases column of the players sheet.',
        ),
    ),
    "taken_as": N_('"{written}" as "{name}"'),
    "respelt": N_("Matched to the players sheet in spite of word order or spelling: {pairs}."),
    "not_listed": Plural(
        "{names} is not on the players sheet, and counts as a newcomer.",
        "{count} players are not on the players sheet, and count as newcomers: {names}.",
    ),
    "which_namesake": N_(
        "Several players are called {name}, with the ids {ids}. Say who is meant in the white_id and black_id columns."
    ),
    "namesake_apart": N_("Several players are called {name}, and nothing says which this is, so it counts as another."),
    "have_met": N_("Two names are taken to be {name}, but they played each other. Correct the game or the alias."),
    "nobody": N_("Nobody in the files is called {name}. Check the spelling."),
}
