from rankbook.wording.messages import N_, Message, Plural, WithRemedy

MESSAGES: dict[str, Message] = {
    "game": N_("{outcome} against a player rated {opponent}, where {expected:.2f} was expected: {surplus:+.2f}."),
    "unrated_game": N_("{outcome} against a player rated {opponent}."),
    "waits": N_("It counts on the next monthly list."),
    "month": Plural(
        "The month's one game comes to {surplus:+.2f}, which times K = {k} gives {change:+} on the next list.",
        "The month's {count} games come to {surplus:+.2f}, which times K = {k} gives {change:+} on the next list.",
    ),
    "k_master": N_("K is {k} for anybody ever listed at {rating}."),
    "k_junior": N_("K is {k} for juniors."),
    "k_newcomer": N_("K is {k} for the first {games} games."),
    "k_reduced": N_("K is reduced so that K times the games stays within {most}."),
    "below_floor": N_("That is below {floor}, so the player is unrated again."),
    "first_event_ignored": N_("A first event with no points is left out."),
    "pooled": N_("A first rating takes {needed} games against rated opponents, and the count is {games}."),
    "first_rating": N_("{score} out of {games}, with {draws} draws against {against} added, is worth {rating}."),
    "not_published": N_("A rating is published only from {floor}, so the games are kept for a later month."),
    "capped": N_("A first rating stops at {most}."),
    "unrated_opponent": N_("Not rated: the opponent had no rating when the event began."),
    "goal": Plural(
        "A first rating takes one more game against a rated opponent.",
        "A first rating takes {count} more games against rated opponents.",
    ),
    "low_ratings": N_("A rating below {floor} counts as none, so these start unrated: {names}."),
    "nobody_rated": WithRemedy(
        N_("Nobody starts with a rating, and only games against rated players earn one."),
        command=N_("Give ratings in a players sheet (--players), or choose other rules."),
        page=N_("Give starting ratings in the players' details, or choose other rules."),
    ),
    "bad_table": N_("it needs {length} numbers, from the smallest up."),
}
