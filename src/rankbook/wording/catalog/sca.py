from rankbook.wording.messages import N_, Message, Plural

MESSAGES: dict[str, Message] = {
    "trial_game": N_("{outcome} against a player rated {opponent}."),
    "trial": N_("A new student keeps the starting rating: this was game {games} of the {needed} needed."),
    "day_not_over": N_("The first rating comes at the end of the day."),
    "performance": N_("{score} out of {games} as a new student is a performance of {performance}."),
    "no_score": N_("There were no points in {games} games as a new student."),
    "first_rating": N_("That is now the rating."),
    "first_rating_capped": N_("A first rating stops at {rating}."),
    "start_again": N_("A rating takes a performance of {floor}, so the student starts afresh at {rating}."),
    "fell": N_("That is below {floor}, so the student is new again, at {rating}."),
    "too_fast": N_("Not rated: {text} gives the two players {minutes} minutes in all, and a rated game takes {least}."),
    "unknown_time": N_("Not rated: the time control is not known."),
    "goal_games": Plural(
        "One more rated game brings a first rating.", "{count} more rated games bring a first rating."
    ),
    "goal_title": Plural(
        "The title of {title} takes a performance of {performance} over at least {games} rated games "
        "in an event of {participants} players or more.",
        "The title of {title} takes a performance of {performance} over at least {games} rated games "
        "in each of {count} events of {participants} players or more.",
    ),
    "diploma_detail": N_("with a tournament performance of {performance}"),
    "rated_anyway": N_("Such games are rated."),
    "left_unrated": N_("Such games are not rated."),
    "no_time_control": Plural(
        "{count} game has no time control. {verdict}", "{count} games have no time control. {verdict}"
    ),
    "odd_time_control": Plural(
        'The time control "{text}" of {count} game is not of the form 8+2 (minutes + seconds a move). {verdict}',
        'The time control "{text}" of {count} games is not of the form 8+2 (minutes + seconds a move). {verdict}',
    ),
    "fast_games": Plural(
        "{count} game at {text} is not rated: it gives the two players less than {least} minutes in all.",
        "{count} games at {text} are not rated: they give the two players less than {least} minutes in all.",
    ),
    "odd_levels": N_(
        "The rulebook knows the levels {known}, and not {levels}. New students of those start at {rating}."
    ),
    "odd_titles": N_("The rulebook knows the titles {known}, so these do not count: {titles}."),
    # Rulebook
    "title_twice": N_("two titles have the same code. Give each its own."),
    "below_floor": N_("it must be at least the floor of {floor}."),
}
