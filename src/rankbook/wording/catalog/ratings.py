"""Why a rating or a rank moved, under each rule set."""

from rankbook.wording.messages import N_, Message, Plural, WithRemedy

RATING: dict[str, Message] = {
    "won": N_("Won"),
    "drew": N_("Drew"),
    "lost": N_("Lost"),
    "elo": N_(
        "{outcome} against a player rated {opponent:.0f}. The ratings predicted {expected:.2f} of a point, "
        "so {k} × ({score} − {expected:.2f}) gives {change:+}."
    ),
    "bye": N_("Not rated: a bye is no game."),
    "absent": N_("Not rated: absent from this round."),
    "forfeit": N_("Not rated: the game was not decided on the board."),
    "unfinished": N_("Not rated: the game has no result yet."),
    "free": N_("Not rated: this was a free game."),
    "pair": N_("Not rated: this was a pair game."),
    "history": N_("Already counted in the rating that was brought in as of {as_of}."),
    "before_games": N_("No game counts, because the first was played on {first}, after the day asked for."),
    "adjusted": N_("Set by a teacher: {why}"),
}

CGA: dict[str, Message] = {
    "entered": N_("Entered at {entry} and won {points} of {games}."),
    "byes": Plural("The bye counts as a win.", "The {count} byes count as wins."),
    "forfeits": Plural("One win was by forfeit.", "{count} wins were by forfeit."),
    "rounded": N_("The score of {points} counts as {wins}."),
    "earns": N_("That earns {rank}."),
    "earns_first": N_("That earns {rank} as a first certificate."),
    "already_held": N_("That is worth {rank}, which is no higher than the {held} certificate already held."),
    "entered_too_low": N_("No score at this entry rank earns more than the {held} certificate already held."),
    "one_win": N_("One win"),
    "two_wins": N_("Two wins"),
    "three_wins": N_("Three wins"),
    "four_wins": N_("Four wins"),
    "five_wins": N_("Five wins"),
    "many_wins": N_("{count} wins"),
    "would_have_earned": N_("{wins} would have earned {rank}."),
    "would_earn": N_("{wins} would earn {rank}."),
    "waiting": Plural("One result is still missing.", "{count} results are still missing."),
    "history": N_("This event is already counted in the certificate that was brought in as of {as_of}."),
    "champion": N_("Dan players play for trophies, and their certificates follow the CGA rating."),
    "dan_no_rating": N_("No CGA rating has been entered yet."),
    "dan_few_games": N_("A first dan certificate takes {needed} CGA-rated games, and the count so far is {games}."),
    "dan_earned": N_("The rating of {rating} earns {rank}, whose line is {line}."),
    "dan_rating": N_("The rating is {rating}."),
    "dan_needs": N_("{rank} takes a rating of {line}."),
    "dan_needs_above": N_("{rank} takes a rating above {line}."),
    # Refusals and notes
    "too_many_games": Plural(
        "{event}: {names} has more than {most} games, byes included, and the table is for {most}. Remove any game "
        "entered twice, give each event its own name in the event column, or give namesakes an id.",
        "{event}: {names} have more than {most} games, byes included, and the table is for {most}. Remove any game "
        "entered twice, give each event its own name in the event column, or give namesakes an id.",
        "names",
    ),
    "too_few_games": N_("{event} has {played} of the {games} rounds that the rulebook asks for. Add the rest."),
    "no_entry_rank": WithRemedy(
        N_("{event}: there is no entry rank for {names}."),
        command=N_(
            "Write it in the white_rank and black_rank columns, or in the rank column of a players sheet (--players)."
        ),
        page=N_("Give a Go rank in their details."),
    ),
    "short_event": N_("{event} has {played} of the table's {games} rounds, and is judged on the wins so far."),
    "results_missing": WithRemedy(
        N_("{event}: results are still missing for {names}."),
        command=N_(
            "They are judged on the wins so far, and their certificates are not printed until the results are in "
            "or the event is declared over (--final)."
        ),
        page=N_(
            "They are judged on the wins so far, and their certificates wait until the results are in or the event "
            "is over."
        ),
    ),
    "two_ranks": N_("{event}: {name} is written as {ranks}. The first, {first}, is taken as the entry rank."),
    "first_timers": WithRemedy(
        N_("No certificates already held were given, so everybody counts as a first-timer."),
        command=N_("Add them in the certificate column of a players sheet (--players)."),
    ),
    "differences": WithRemedy(
        N_("The association's prose and tables disagree in places."),
        command=N_("Under --rules {rules}: {children}."),
        page=N_("Under “{rules}”: {children}."),
    ),
    "differs": N_("{name} gets {theirs} instead of {ours}"),
    "nothing": N_("nothing"),
    "total": Plural("{count} certificate. Fees: {fees}.", "{count} certificates. Fees: {fees}."),
    # Rulebook
    "groups_in_order": N_("list at least two groups, from the weakest to the champions."),
    "no_fees": N_('give at least one fee, such as "25k" = 0.'),
    "rows_missing": N_("it has no row for {ranks}. Add one, with empty cells if nothing is to be earned."),
    "row_length": N_('it has {cells} cells, but needs one for each of the {games} wins. "" is an empty cell.'),
    "row_twice": N_("{rank} is in another row too. Give each rank one row."),
    "bad_row": N_('name a row by a rank or a range of them, such as "20k" or "15k-13k".'),
    "bad_cell": N_('"{cell}" is no cell. Write a rank, "up 2", "down 2", "entry" or "".'),
}

SCA: dict[str, Message] = {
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

IGS: dict[str, Message] = {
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

EGF: dict[str, Message] = {
    "game": N_(
        "{outcome} against a player rated {opponent:.0f}. The ratings at the start of the event, with any handicap, "
        "predicted {expected:.2f} of a point, so {con:.1f} × ({score} − {expected:.2f}) and a bonus of {bonus:.1f} "
        "give {change:+}."
    ),
    "weighted": N_("That is after the weight of {weight} for this class of event."),
    "reset": N_("Declaring {rank} reset the rating from {old:.0f} to {rating}."),
    "floor": N_("{outcome}. The event's games add up to {change:+}, but no rating falls below {floor}."),
    "unranked": N_("Not rated: one of the players has neither a rank nor a rating to start from."),
    "no_start": WithRemedy(
        N_("There is neither a rank nor a rating to start from for {names}."),
        command=N_("Give one in a players sheet (--players), or a rank in the white_rank and black_rank columns."),
        page=N_("Give one in their details."),
    ),
    "unknown_class": N_("it must be one of the classes, which are {classes}."),
    "small_board": Plural(
        "The EGF rates only games on the 19×19 board. {count} game on another size is rated here as if it were on "
        "that one, handicap stones included. Mark it as free to leave it out.",
        "The EGF rates only games on the 19×19 board. {count} games on other sizes are rated here as if they were on "
        "that one, handicap stones included. Mark them as free to leave them out.",
    ),
}

FIDE: dict[str, Message] = {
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

GLICKO2: dict[str, Message] = {
    "game": N_("{outcome} against a player rated {opponent:.0f} ± {doubt:.0f}."),
    "handicap": N_("At this handicap and komi they count as {rating:.0f}."),
    "moved": N_(
        "The ratings predicted {expected:.2f} of a point. The less sure a rating is, the further it moves: "
        "at ± {old:.0f} this one moves by {change:+.1f}, and is now ± {new:.0f}."
    ),
    "out_of_range": N_("it must lie between least and most."),
    "too_volatile": N_("it must be at most 0.5."),
}

STRENGTH: dict[str, Message] = {
    "moved": N_("Time, experience and any change of rank since the last game are worth {moved:+.0f}."),
    "game": N_("{outcome} against a player estimated at {opponent:.0f}, with {expected:.2f} of a point expected."),
    "advantage": N_("That allows {advantage:+.0f} for colour and any handicap."),
    "change": N_("The result gives {change:+.0f}, and leaves the estimate uncertain by ±{deviation:.0f}."),
    "unsettled": N_(
        "The strength estimates were still moving when the fit stopped, so read them as rough. "
        "Look for a starting rating, rank or handicap that was mistyped."
    ),
}

HANDICAP: dict[str, Message] = {
    "novices": N_("Both are novices."),
    "novice_up": N_("A novice always gets the same handicap against a player of a higher group."),
    "same_rank": N_("Both are {rank}."),
    "reduced": Plural(
        "They are {gap} rank apart, and the {group} group plays the difference less {reduction}.",
        "They are {gap} ranks apart, and the {group} group plays the difference less {reduction}.",
        "gap",
    ),
    "full": Plural(
        "They are {gap} rank apart, and the {group} group plays the full difference.",
        "They are {gap} ranks apart, and the {group} group plays the full difference.",
        "gap",
    ),
    "most": N_("No game has more than {stones} stones."),
    "even": N_("The game is even, with komi {komi}: either may take Black."),
    "no_komi": N_("The {black} takes Black with no stones, and komi is {komi}."),
    "stones": N_("The {black} takes Black with {stones} stones, and komi is {komi}."),
    "levels": Plural("They are {gap} level apart.", "They are {gap} levels apart.", "gap"),
    "too_far": N_("No handicap is enough past {most} levels, so the game will not be rated."),
    "no_points": N_("A player ranked {rank} has no rating points, so the game will not be rated."),
    "chinese_scale": N_("Ranks are taken on the North American and European scale, where 15k is about 4级 in China."),
    "not_a_rank": N_('"{text}" is not a rank. Write it like 15k or 3d.'),
    "no_table": N_('The rulebook "{name}" has no handicaps. Use cga or igs, or an edited copy of one.'),
}
