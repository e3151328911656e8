from rankbook.wording.messages import N_, Message, Plural, WithRemedy

MESSAGES: dict[str, Message] = {
    "proper": N_("{outcome} against a player ranked {opponent} at the proper handicap: {points:+}."),
    "favourite": Plural(
        "{outcome} against a player ranked {opponent}, as favourite by {levels} level at this handicap: {points:+}.",
        "{outcome} against a player ranked {opponent}, as favourite by {levels} levels at this handicap: {points:+}.",
        "levels",
    ),
    "underdog": Plural(
        "{outcome} against a player ranked {opponent} who was favoured by {levels} level at this handicap: {points:+}.",
        "{outcome} against a player ranked {opponent} who was favoured by {levels} levels "
        "at this handicap: {points:+}.",
        "levels",
    ),
    "multiplied": Plural(
        "With {count} recent valid game the rating moves {multiplier} times as fast: {change:+}.",
        "With {count} recent valid games the rating moves {multiplier} times as fast: {change:+}.",
    ),
    "end_of_scale": N_("The scale ends at {points}."),
    "not_valid": N_("Both ranks were provisional, so the game does not help to establish either."),
    "promoted": N_("Promoted: the rank is {rank} now."),
    "demoted": N_("Demoted: the rank is {rank} now."),
    "established": N_("The rank of {rank} is now established."),
    "beginner": N_("In the beginners' class only wins count: {wins} of {needed} so far."),
    "graduated": N_("That makes {wins} wins: out of the beginners' class, to {rank} with {points} points."),
    "too_short": N_("Not rated: the game had fewer than {least} moves."),
    "board": N_("Not rated: the board was {size}×{size}, and only {rated}×{rated} counts."),
    "outside": N_("Not rated: a player ranked {rank} has no rating points."),
    "provisional_opponent": N_("Not rated: the opponent's rank is still provisional."),
    "past_the_table": N_("Not rated: the players are {gap} levels apart, and past {most} no handicap is proper."),
    "wide_gap": N_(
        "Not rated: the players are {gap} levels apart. Past {most} the handicap must be the proper one, "
        "and this was off by {mismatch}."
    ),
    "wrong_handicap": N_("Not rated: the handicap was off by {mismatch} levels, and the limit is {most}."),
    "goal_wins": Plural("One more win earns the rank of {rank}.", "{count} more wins earn the rank of {rank}."),
    "goal_valid": Plural("One more valid game establishes the rank.", "{count} more valid games establish the rank."),
    "goal_up": Plural(
        "{rank} starts at {points}: {count} point to go.", "{rank} starts at {points}: {count} points to go."
    ),
    "goal_down": N_("{rank} is kept down to {points} points."),
    "no_rank": WithRemedy(
        N_("No rank was given for {names}, so they enter as {rank}."),
        command=N_("Give ranks in a players sheet (--players), or in the white_rank and black_rank columns."),
        page=N_("Give a Go rank in their details."),
    ),
    "blank_komi": Plural(
        "{count} game has no komi written, and is not rated with the assumed komi. Fill in the komi column.",
        "{count} games have no komi written, and are not rated with the assumed komi. Fill in the komi column.",
    ),
    # Rulebook
    "scale_order": N_("it must be a stronger rank than the weakest."),
    "within_rank": N_("it must be less than the {points} points of one rank."),
    "empty_table": N_("it needs at least the row for an even game."),
    "short_table": N_("it needs {needed} numbers, one for each half level up to worst_mismatch."),
    "unknown_zone": N_('"{zone}" is no time zone. Write one like "Asia/Tokyo".'),
}
