"""Advice on ranks, and trials of rulebooks."""

from rankbook.wording.messages import N_, Message, Plural

ADVICE: dict[str, Message] = {
    "no_ranks": N_(
        "Advice is about Go ranks, and nobody here has one. Write ranks on the games, or give a players sheet with "
        "a rank column."
    ),
    "no_certificates": Plural(
        "{events} counts towards strength but earns no certificates: it is not a children's event of up to {games} "
        "games.",
        "{events} count towards strength but earn no certificates: they are not children's events of up to {games} "
        "games.",
        "events",
    ),
    "sheet_up_to_date": N_(
        "The certificates on the players sheet are those that these games earned, so they were taken as held after "
        "the games and not before."
    ),
    "no_anchors": N_(
        "Nobody is marked as an anchor, so the games can compare children and schools, but cannot tell anybody's true "
        "rank. Set anchor to yes for each player whose rank is known from outside the school."
    ),
    "anchors_unplayed": N_(
        "No child has played an anchor, so the games can compare children and schools, but cannot tell anybody's true "
        "rank."
    ),
    "anchor_without_rank": N_("An anchor needs a rank, so this mark was not used for {names}."),
    "anchor": N_("An anchor: this rank is known from outside, and fixes the scale."),
    "estimate": N_("Plays at about {estimate} ({low} to {high}), judging by {count} games."),
    "no_games": N_("No games yet, so there is nothing to judge by."),
    "few_games": Plural("One game is too few to tell the rank.", "{count} games are too few to tell the rank."),
    "unanchored": N_("The games cannot tell the rank: none of them leads to a player whose rank is known outside."),
    "loosely_anchored": N_(
        "The games cannot tell the rank: too few recent ones lead to players whose rank is known outside."
    ),
    "absent": N_("The games cannot tell today's rank: the last was on {last}."),
    "under_ranked": N_("About {ranks} ranks stronger than {rank}."),
    "inflated": N_("About {ranks} ranks weaker than {rank}."),
    "form": N_("Won {wins} of the last {games} games, where a true {rank} would have won about {expected}."),
    "stuck": Plural(
        "No new certificate in {months} months, with {count} game played in that time.",
        "No new certificate in {months} months, with {count} games played in that time.",
    ),
    "enter": N_("Enter at {rank}."),
    "enter_first": N_("Enter at {rank}, on the cautious side for a first certificate."),
    "enter_higher": N_("Enter at {rank} instead of {usual}."),
    "enter_inflated": N_("Stay at {rank}, and expect hard games against other schools."),
    "chance": N_("The chance of a certificate is about {percent}%."),
    "group_fared": Plural(
        "Won {wins} of {count} game outside, where their ranks promise about {expected}.",
        "Won {wins} of {count} games outside, where their ranks promise about {expected}.",
    ),
    "group_never_outside": N_("They have played only each other."),
    "group_unsure": N_("The games cannot tell whether their ranks are right."),
    "group_inflated": N_("On average they play {ranks} ranks below their ranks."),
    "group_under_ranked": N_("On average they play {ranks} ranks above their ranks."),
    "group_sound": N_("Nothing shows their ranks to be wrong as a whole."),
    "group_closed": N_("Ranks can rise together unseen in so closed a group: arrange games with outsiders."),
    "ranks_above": N_(
        "Their ranks stand about {ranks} above the others' (likely {low} to {high}): at the same rank, their "
        "children are weaker. It is {percent}% sure that they stand above."
    ),
    "ranks_below": N_(
        "Their ranks stand about {ranks} below the others' (likely {low} to {high}): at the same rank, their "
        "children are stronger. It is {percent}% sure that they stand below."
    ),
    "ranks_in_line": N_("Their ranks mean about the same as the others'."),
    "ranks_unsure": N_("It takes more games to tell whether their ranks mean the same as the others'."),
    "fared_across": N_("Won {wins} of {games} games against the others, where their ranks promise about {expected}."),
    "won_clearly": N_(
        "Won {wins} of {games} games as {rank} at {event}, where about {expected} was likely. That entry rank may "
        "have been too low."
    ),
    "lost_clearly": N_(
        "Won {wins} of {games} games as {rank} at {event}, where about {expected} was likely. That entry rank may "
        "have been too high."
    ),
    "child_across": Plural(
        "Against other schools, won {wins} of {games} game, where about {expected} was likely.",
        "Against other schools, won {wins} of {games} games, where about {expected} was likely.",
        "games",
    ),
    "nothing_to_say": N_("The games say nothing clear yet."),
    "no_such_school": N_("No child of {school} has played here. Choose a school from the list."),
    "no_group": N_("No school given"),
    "summary": N_("{flagged} of {count} flagged; the games cannot tell for {unsure}. Advice changes no rank."),
}

BACKTEST: dict[str, Message] = {
    "no_games": N_("There is no rated game to predict. A backtest needs games that were played out on the board."),
    "no_training": N_(
        "A backtest predicts the last fifth of the games from those of earlier dates, and here there are none: "
        "the first four fifths all fall on one day. Give the games their dates, or use a longer history."
    ),
    "later_figures": N_(
        "Some starting figures of {names} were left out, since they date from after games that they would predict."
    ),
    "incomplete": N_("The {rules} rules cannot rate all these games, so their figures understate them."),
    "summary": N_("{tested} of {games} games tested, from {first}. Lower log-loss is better; a coin scores 0.6931."),
    "unsettled_day": N_("a day that --dates would settle"),
    "progress": N_("Predicting"),
    "plot_title": N_("Calibration"),
    "plot_expected": N_("White's expected score"),
    "plot_actual": N_("White's actual score"),
    "plot_legend": N_("{rules}: log-loss {log_loss:.4f}"),
    "plot_point": N_("{rules}: {games} games, expected {expected:.3f}, scored {actual:.3f}"),
}

SIMULATION: dict[str, Message] = {
    "open": Plural(
        "One event a year, with {percent}% of the games against adults",
        "{count} events a year, with {percent}% of the games against adults",
    ),
    "closed": Plural("One event a year in a closed group", "{count} events a year in a closed group"),
    "progress": N_("Simulating"),
    "method": N_(
        "Made-up children: {schools} × {children}, after {years} years, from seed {seed}. No teacher steps in."
    ),
    "in_ranks": N_("Error and inflation are in ranks, and far is {far} ranks or more from the truth."),
    "in_points": N_("Error and inflation are in points, and far is {far} points or more from the truth."),
    "rewarded": N_(
        "Rewarded: of the years in which a child improved, those that brought a certificate, rank or title."
    ),
    "plot_title": N_("How the rulebooks follow true strength"),
    "plot_note": N_("Simulated. Each dot is a child, and those in the grey band are within {far} of the truth."),
    "ranks": N_("{count} ranks"),
    "points": N_("{count} points"),
    "truth": N_("True strength"),
    "average": N_("The average child"),
    "years": N_("Years"),
    "strength": N_("Strength"),
    "at_the_end": N_("By the rulebook, at the end"),
}
