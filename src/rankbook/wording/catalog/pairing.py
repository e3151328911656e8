"""Why each game and bye was given, what a change by hand breaks, and why a round cannot be paired."""

from rankbook.wording.messages import N_, Message, Plural, WithRemedy

MESSAGES: dict[str, Message] = {
    "wins": Plural("{count} win", "{count} wins"),
    "points": Plural("{count} point", "{count} points"),
    "mcmahon_score": N_("a McMahon score of {score}"),
    "first_round": N_("In round 1 the upper half of the list meets the lower half."),
    "same_score": N_("Both have {score}."),
    "two_scores": N_("{upper} has {upper_score} and {lower} has {lower_score}."),
    "alone_on_score": N_("{lower} is paired up because nobody else with {score} is left to pair."),
    "odd_scores": N_("{lower} is paired up because an odd number of those to be paired have {score} or more."),
    "no_closer": N_("Closer games would have led to a rematch, or brought together players who are kept apart."),
    "same_group": N_("Both are in the {group} group."),
    "same_group_and_wins": N_("Both are in the {group} group and have {score}."),
    "wins_odd": N_("An odd number of those who play within the group have {score} or more."),
    "up_alone": N_("{name} is paired up because the {group} group has only one player to pair."),
    "up_odd": N_("{name} is paired up because the {group} group has an odd number of players to pair."),
    "up_left_over": N_("{name} is paired up because one player was left over in the {group} group."),
    "up_small": Plural(
        "{name} is paired up because the {group} group is too small for {count} round on its own.",
        "{name} is paired up because the {group} group is too small for {count} rounds on its own.",
    ),
    "up_no_repeat": N_("{name} is paired up because games within the groups would not go round without a repeat."),
    "host_nearest": N_("{name} has the nearest rank in the {group} group."),
    "host_next": N_("The nearer ranks of the {group} group have had their turn, or are needed for other games."),
    "working": N_("Pairing round {round}"),
    "interrupted": N_("The pairing was interrupted before it was finished. Nothing has changed: pair the round again."),
    "looked_ahead": N_("This was chosen so that the later rounds need no rematch."),
    "siblings_meet": N_("They are of one family, but no near opponent was left to keep them apart."),
    "by_hand": N_("The organiser set this game."),
    "even_game": N_("{white} against {black} is an even game."),
    "rank_gap": Plural("{count} rank", "{count} ranks"),
    "score_gap": Plural("{count} McMahon point", "{count} McMahon points"),
    "stones": N_("For a gap of {gap}, {name} takes Black with {stones} stones."),
    "no_komi": N_("For a gap of {gap}, {name} takes Black without komi."),
    "odd_field": N_("The number of players is odd."),
    "bye_last": N_("{name} has the bye as the last in the list."),
    "bye_lowest": N_("{name} has the bye because nobody has a lower score."),
    "bye_next_lowest": N_("{name} has the bye with {score}, because everybody lower has had one or has missed a game."),
    "bye_group_rank": N_("{name} has the bye because nobody in the {group} group has a lower rank."),
    "bye_group_wins": N_(
        "{name} has the bye because everybody with fewer wins in the {group} group has had one or has missed a game."
    ),
    "bye_group_fewest": N_("{name} has the bye because nobody in the {group} group has fewer wins."),
    "bye_needed": N_("{name} has the bye because that leaves the best games for the others."),
    "bye_by_hand": N_("The organiser gave this bye."),
    # What a round goes against.
    "rematch": Plural("{names} already met in round {rounds}.", "{names} already met in rounds {rounds}.", "rounds"),
    "second_bye": Plural(
        "{name} already had the bye in round {rounds}.", "{name} already had the bye in rounds {rounds}.", "rounds"
    ),
    "kept_apart": N_("{names} were to be kept apart."),
    "two_sections": N_("{names} are in different sections."),
    "two_groups": N_("{names} are in different rank groups."),
    "siblings": N_("{names} are of one family."),
    "clubmates": N_("{names} are both from {club}."),
    "far_apart": N_("The scores of {names} are {gap} apart."),
    "third_colour": N_("{name} has the same colour for the third time running."),
    "left_out": Plural("{names} has neither a game nor a bye.", "{names} have neither a game nor a bye.", "names"),
    "corners": N_("After these games, the remaining rounds cannot all be played without a rematch or a second bye."),
    "unavoidable": N_("{breach} No other pairing of this round does better."),
    "no_fresh_pairing": N_(
        "Round {round} cannot be paired without a rematch or a second bye, so it has as few as possible. "
        "To have none, add players or end the event before this round."
    ),
    "no_fresh_pairing_left": N_(
        "With the games and byes set by hand, round {round} cannot be paired without a rematch or a second bye. "
        "Setting fewer by hand may avoid that."
    ),
    "fixed_anyway": N_("{breach} It stands because it was set by hand."),
    "start_at_floor": Plural(
        "{names} has no rank, and starts on the lowest McMahon score.",
        "{names} have no rank, and start on the lowest McMahon score.",
        "names",
    ),
    "unconfirmed": Plural(
        "{names} is paired, but has not confirmed the entry.",
        "{names} are paired, but have not confirmed their entries.",
        "names",
    ),
    # Refusals.
    "ages_need_date": WithRemedy(
        N_("The section {section} has an age limit, and the event has no date."),
        command=N_("Give one with --date."),
        page=N_("Give it one."),
    ),
    "no_section": Plural(
        "{names} fits no section. Fill in their rank or year of birth, or add a last section such as Open.",
        "{names} fit no section. Fill in their ranks or years of birth, or add a last section such as Open.",
        "names",
    ),
    "sections_alike": N_(
        "Nothing says who belongs in {sections}, so {names} cannot be placed. "
        "Fill in the “section” column of the players sheet, or list a section's players after its name and an = sign."
    ),
    "baku_needs_rounds": N_("Baku acceleration lasts for half of the rounds, so say how many are planned."),
    "no_champions": N_("Nobody of {rank} or stronger has played a game here, so there is nothing to export."),
    "no_such_round": N_("Round {round} cannot be paired: the next round is {next}."),
    "all_played": WithRemedy(
        Plural("The {count} planned round has been paired.", "All {count} planned rounds have been paired."),
        command=N_("To play round {round}, raise the number of rounds (--rounds)."),
        page=N_("To play round {round}, raise the number of rounds."),
    ),
    "table": N_("table {table} ({white} – {black})"),
    "results_missing": Plural(
        "Round {round} has no result at {tables}. Enter it, then pair again.",
        "Round {round} has no results at {tables}. Enter them, then pair again.",
        "tables",
    ),
    "played_twice": Plural(
        "{names} appears twice in round {round}. Remove the extra row, or correct its round.",
        "{names} appear twice in round {round}. Remove the extra rows, or correct their round.",
        "names",
    ),
    "too_few": N_("Round {round} needs at least two players who are present."),
    "too_many": N_("{count} players are more than the {most} that one section can hold. Split them into sections."),
    "not_present": N_("{name} is not among the players of round {round}. Mark them present, or drop their game."),
    "fixed_twice": N_("{name} is seated twice. A player has one game or bye in a round."),
    "groups_need_ranks": WithRemedy(
        Plural("{names} has no rank.", "{names} have no rank.", "names"),
        command=Plural(
            "Rank groups need one for every player: add it to the players sheet.",
            "Rank groups need one for every player: add them to the players sheet.",
            "names",
        ),
        page=Plural(
            "Rank groups need one for every player: give it under Players.",
            "Rank groups need one for every player: give them under Players.",
            "names",
        ),
    ),
    "mcmahon_needs_ranks": WithRemedy(
        N_("A McMahon needs ranks, and nobody has one."),
        command=N_("Add them to the players sheet, or play a Swiss."),
        page=N_("Give them under Players."),
    ),
}
