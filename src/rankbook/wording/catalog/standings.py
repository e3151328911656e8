"""Places, and what decided them."""

from rankbook.wording.messages import N_, Message, Plural, WithRemedy

MESSAGES: dict[str, Message] = {
    "after_round": N_("Standings after round {round}"),
    "start_list": N_("Before round 1"),
    "of_division": N_("{title}: {division}"),
    "has_points": Plural("{name} has {count} point.", "{name} has {count} points."),
    "has_wins": Plural("{name} has {count} win.", "{name} has {count} wins."),
    "has_mcmahon": N_("{name} has a McMahon score of {count}."),
    "in_category": N_("Placed within rank category {category}."),
    "alone": N_("No tie-break was needed."),
    "ahead": N_("Level with {other}, but ahead {why}."),
    "behind": N_("Level with {other}, but behind {why}."),
    "by": N_("on {meaning} ({code})"),
    "by_value": N_("on {meaning} ({code} {own} against {other})"),
    "by_their_game": N_("on the games between the level players: {winner} won theirs"),
    "shared": N_("Shares the place with {others}: every tie-break is equal too."),
    "shared_on_score": N_("Shares the place with {others}, on the same score."),
    "legend": N_("{code}: {meaning}."),
    "edition": Plural(
        "Tie-breaks follow FIDE's rules of {years}.", "Tie-breaks follow FIDE's rules of {years}, as marked.", "years"
    ),
    "groups_assumed": WithRemedy(
        N_("The players are placed within their rank groups."), command=N_("For one list, use --system swiss.")
    ),
    "provisional": Plural(
        "{count} game has no result yet and counts as no points, so the places can still change.",
        "{count} games have no result yet and count as no points, so the places can still change.",
    ),
    "adjourned": Plural(
        "{count} game is adjourned and counts as {points} for each player, so the places can still change.",
        "{count} games are adjourned and count as {points} for each player, so the places can still change.",
    ),
    "tiebreaks_left_out": Plural(
        "The event's tie-break {codes} is not one that Rankbook computes, so it is left out.",
        "The event's tie-breaks {codes} are not ones that Rankbook computes, so they are left out.",
        "codes",
    ),
    "no_rounds": N_("The games have no rounds. They are shown in their order, and nobody counts as having missed one."),
    "stand_in_rating": Plural(
        "{count} unrated player counts as {rating} in {codes}. For another rating, add it to the code: ARO/U1400.",
        "{count} unrated players count as {rating} in {codes}. For another rating, add it to the code: ARO/U1400.",
    ),
    "colours_unknown": N_("The file does not say who had Black, so {codes} cannot be trusted. Use other tie-breaks."),
    "too_old": N_("{name} is too old for {section}, which is for those born in {year} or later."),
    "rating_outside": N_("{name} is rated {rating}, which is outside the limits of {section}."),
    "rank_outside": N_("{name} is {rank}, which is outside the limits of {section}."),
    "ages_unknown": Plural(
        "{names} has no year of birth, and so is in no age group.",
        "{names} have no year of birth, and so are in no age group.",
        "names",
    ),
    "club_total": Plural("One player scored {total}.", "The best {count} players scored {total} together."),
    "club_short": N_("Up to {best} could have counted."),
    "club_by_places": N_("Among clubs on that total, the best-placed player decides, then the next."),
    "club_shared": N_("The place is shared: the players' places are equal too."),
    "unknown_tiebreak": WithRemedy(
        N_("“{code}” is not a tie-break for this event."),
        command=N_("Name some of these with --tiebreaks: {known}."),
        page=N_("Choose among {known}."),
    ),
    "no_tiebreaks": N_("The {system} system places the players in its own way, and takes no tie-breaks."),
    "modifiers": N_("Modifiers follow a slash, as in BH/C1."),
    "bad_modifier": N_("The tie-break “{code}” cannot take “/{modifier}”. It takes at most one each of {known}."),
    "no_such_round": N_("There are no standings after round {round}: the last round paired is {last}."),
    "too_many_rounds": WithRemedy(
        N_("These games run to round {rounds}, and standings are for events of up to {most} rounds."),
        command=N_("Check the round column, or use “rankbook rate” for a season's games."),
    ),
    "nobody": N_("There are no players to place. Give a file with games, or a players sheet."),
    "ages_need_date": WithRemedy(
        command=N_("Age groups depend on the year of the event, and the games have no date. Give one with --date."),
        page=N_("Age groups depend on the year of the event. Give the event a date."),
    ),
    "ages_need_births": WithRemedy(
        N_("Age groups need years of birth."),
        command=N_("Give a players sheet with a “born” column (--players)."),
        page=N_("Give them in the players' details."),
    ),
    "no_clubs": WithRemedy(
        N_("Nobody has a school or club."),
        command=N_("Give a players sheet with a “club” column (--players)."),
        page=N_("Give them in the players' details."),
    ),
    "unknown_division": N_("There is no section or group called “{name}”. They are {names}."),
    "no_divisions": WithRemedy(
        N_("This event has no sections or rank groups."), command=N_("Leave out --only, or make some with --section.")
    ),
}
