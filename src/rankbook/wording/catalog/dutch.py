"""Pairings by FIDE's Dutch system."""

from rankbook.wording.messages import N_, Message, Plural, WithRemedy

MESSAGES: dict[str, Message] = {
    "first_round": N_("Nobody has points yet."),
    "level": Plural("Both have {count} point.", "Both have {count} points."),
    "halves": N_("{top} is in the upper half of that score group, and {bottom} in the lower."),
    "unequal": Plural(
        "{name} has {count} point and {other} has {other_score}.",
        "{name} has {count} points and {other} has {other_score}.",
    ),
    "down_alone": N_("{name} is paired down because nobody else to be paired has that score."),
    "down_met_all": N_("{name} is paired down, having already played everybody else on that score."),
    "down_odd": N_("{name} is paired down because an odd number of players have that score or more."),
    "down_by_rules": N_(
        "{name} is paired down because rematches, colours or games to be avoided do not let everybody be paired "
        "closer to their own score."
    ),
    "accelerated": Plural(
        "{name}'s score includes {count} point that counts for the pairing alone.",
        "{name}'s score includes {count} points that count for the pairing alone.",
    ),
    "white": N_("White"),
    "black": N_("Black"),
    "colours_by_number": N_("Neither has played a game, so the start numbers decide the colours."),
    "colours_both": N_("Each gets the colour that is due."),
    "colour_due": N_("{name} is due {colour}."),
    "colour_needed": N_("Both are due {colour}, and {name} needs it more."),
    "colour_alternated": N_("Both are due {colour}, and {name} did not have it the last time their colours differed."),
    "colour_higher": N_("Both are due {colour} equally, so it goes to {name}, who stands higher."),
    "bye_odd": N_("An odd number of players are to be paired."),
    "bye_lowest": N_("{name} has the lowest score, and no free win yet."),
    "bye_lowest_without": N_("{name} has the lowest score of those who have had no free win."),
    "bye_lowest_possible": N_("{name} has the lowest score at which a bye lets all the others be paired."),
    "kept_apart": WithRemedy(
        N_("To keep siblings or schoolmates apart, this round differs from FIDE's own pairing."),
        command=N_("A FIDE-rated event does not allow that: use --fide-rated."),
        page=N_("A FIDE-rated event does not allow that."),
    ),
    "departs": N_("The Dutch rules give other opponents or colours to {names}."),
    "departs_rated": N_("A FIDE-rated event has to follow them."),
    "siblings_meet": N_("{names} share a household, but no pairing was found that keeps them apart."),
    "colours_unknown": N_("The file does not give the colours of earlier games, so they were taken to be balanced."),
    "impossible": N_(
        "Round {round} cannot be paired by FIDE's rules: every pairing of the players left ({count}) needs a rematch, "
        "a second free win, or one colour too often."
    ),
    "met_everybody": Plural(
        "{names} has played everybody who is present.", "{names} have played everybody who is present.", "names"
    ),
    "try_fewer_restrictions": N_("It may become possible with fewer games forbidden or fixed by hand."),
    "try_last_round": WithRemedy(
        command=N_("If this is the last round, say so with --rounds {round}: its colour rules are looser."),
        page=N_("If this is the last round, set the number of rounds to {round}: its colour rules are looser."),
    ),
    "try_round_robin": WithRemedy(
        command=N_(
            "Fix the games by hand, or go on with --system swiss or --system round-robin, which suit a small field."
        ),
        page=N_("A round robin suits a small field."),
    ),
}
