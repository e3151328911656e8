from rankbook.wording.messages import N_, Message, Plural, WithRemedy

MESSAGES: dict[str, Message] = {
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
