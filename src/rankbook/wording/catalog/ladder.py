from rankbook.wording.messages import N_, Message, Plural

MESSAGES: dict[str, Message] = {
    "already_on": N_("{name} is on the ladder already, at position {position}."),
    "too_few_games": Plural(
        "Joining takes {needed} completed rated game, and {name} has {games}.",
        "Joining takes {needed} completed rated games, and {name} has {games}.",
        "needed",
    ),
    "low_confidence": N_(
        "Joining takes a rating confidence of {needed}%, and {name} has {confidence}%. More rated games raise it."
    ),
    "not_on": N_("{name} is not on the ladder, and would have to join it first."),
    "not_above": N_("{name}, at position {own}, can only challenge upwards, and {opponent} is at position {theirs}."),
    "out_of_reach": N_(
        "{name} can challenge up to position {reach}, and {opponent} is at position {theirs}. "
        "A win against somebody within reach brings them closer."
    ),
    "already_playing": N_("{name} and {opponent} have an open challenge already, which has to finish first."),
    "too_soon": N_("{name} and {opponent} finished a game on {ended}, and can play again from {time}."),
    "on_holiday": N_("{opponent} is on holiday, and can be challenged once they are back."),
    "outgoing_full": Plural(
        "{name} has {count} open challenge, the most allowed. It has to finish first.",
        "{name} has {count} open challenges, the most for a non-subscriber. One has to finish first.",
    ),
    "incoming_full": Plural(
        "{opponent} is defending {count} challenge, the most at position {theirs}. It has to finish first.",
        "{opponent} is defending {count} challenges, the most at position {theirs}. One has to finish first.",
    ),
    "no_challenge": N_("{name} and {opponent} have no open challenge. A result counts only after a challenge."),
    "no_top_band": N_("one entry needs from_position = 1."),
}
