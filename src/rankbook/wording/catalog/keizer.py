"""A Keizer season's pairings and scores."""

from rankbook.wording.messages import N_, Message, Plural

MESSAGES: dict[str, Message] = {
    "score": N_("the value of the player's place, those of the opponents beaten, and credits for rounds off"),
    "neighbours": N_("They are number {high} and number {low} in the table."),
    "passed_over": N_(
        "{name} is nearer, but has met one of them lately, is kept apart, or is needed for another game."
    ),
    "met_before": N_("They reverse the colours of round {round}."),
    "bye": N_("{name} has the bye as the lowest of those who have had the fewest."),
    "rematch_sooner": Plural(
        "With those who are present, not every rematch can wait for {count} round.",
        "With those who are present, not every rematch can wait for {count} rounds.",
    ),
    "tally": N_("{name} has {score}: {value} for the place, {games} from games and {credits} for rounds off."),
}
