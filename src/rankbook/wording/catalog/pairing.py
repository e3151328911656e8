"""Why two players meet, under each system."""

from rankbook.wording.messages import N_, Message, Plural, WithRemedy

# Choosing an event, setting it up with flags, and keeping it in a spreadsheet.
TOURNAMENT: dict[str, Message] = {
    "several_events": N_("There are several events here: {events}. Name the one you mean with --event."),
    "unknown_event": N_("There is no event called “{event}”. The events are {events}."),
    "bar_below_floor": N_("The bar ({bar}) is weaker than the floor ({floor}). The bar is the stronger of the two."),
    "flag_needs_system": N_("{flag} belongs to another system. Add --system {system}, or leave it out."),
    "flag_not_for_system": N_("{flag} has no effect in the {system} system. Leave it out, or choose another --system."),
    "system_assumed": N_("The files name no system, so {system} is used. Choose another with --system."),
    "joining": Plural(
        "{names} joins in round {round}, and counts as absent until then.",
        "{names} join in round {round}, and count as absent until then.",
        "names",
    ),
    "back": Plural(
        "{names} missed the last round and is paired again. For somebody who has left, use --withdraw.",
        "{names} missed the last round and are paired again. For somebody who has left, use --withdraw.",
        "names",
    ),
    "withdrawal_needs_rounds": N_(
        "The withdrawal is written for this round only. Give --rounds to have it written for the later ones too."
    ),
    "not_in_book": N_("The record book does not run the {system} system. Choose one of {systems}."),
    "round_title": N_("{event}, round {round}"),
}

# Why each game and bye was given, what a change by hand breaks, and why a round cannot be paired.
PAIRING: dict[str, Message] = {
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

# Pairings by FIDE's Dutch system.
DUTCH: dict[str, Message] = {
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

# Pairings in which everybody plays everybody.
ROUND_ROBIN: dict[str, Message] = {
    "by_table": N_(
        "Everybody plays everybody. In round {round} the Berger table gives No. {white} White against No. {black}."
    ),
    "return_game": N_("This is the return game, with the colours reversed."),
    "rest": N_(
        "The field is odd, and it is {name}'s turn to rest. Everybody rests equally often, so it earns no point."
    ),
    "opponent_absent": N_("{name} was due to play {other}, who is absent, and so has a bye."),
    "section_over": N_("{name} has no more games: this section is smaller, and has played all its rounds."),
    "game_left": N_("Everybody plays everybody, and these two still have a game to play."),
    "nobody_free": N_("{name} rests, for no point: nobody whom they still have to play is free."),
    "off_the_tables": N_(
        "After a late entry or games set by hand, no Berger table fits this event. "
        "The games still missing are paired instead, which can take extra rounds."
    ),
    "all_met": N_("The round robin is over: those present have all played one another."),
    "over": Plural(
        "The round robin is over: {players} players take {count} round.",
        "The round robin is over: {players} players take {count} rounds.",
    ),
    "play_again": WithRemedy(
        command=N_("For return games with the colours reversed, use --double."),
        page=N_("For return games with the colours reversed, make it a double round robin."),
    ),
    "too_many": WithRemedy(
        N_("A round robin is for up to {most} players, and this has {count}."),
        command=N_("Use sections, or another --system."),
        page=N_("Use sections."),
    ),
}

# A Keizer season's pairings and scores.
KEIZER: dict[str, Message] = {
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

# Knock-outs: their stages, why two meet, and how far each got.
KNOCKOUT: dict[str, Message] = {
    "score": N_("matches won; the places go by how far each got"),
    "bracket": N_("Bracket"),
    "final": N_("Final"),
    "semi_final": N_("Semi-final"),
    "quarter_final": N_("Quarter-final"),
    "last": N_("Last {left}"),
    "third_place": N_("Match for third place"),
    "of_plate": N_("{stage} of the plate"),
    "stage": N_("{stage}."),
    "group": N_("Group {group}."),
    "seeds": N_("Seed {high} meets seed {low}."),
    "both_through": N_("They are the two who came through this part of the bracket."),
    "both_lost_first": N_("Both lost their first match."),
    "both_lost": N_("Both lost their semi-finals."),
    "bye": N_("{name} has a bye as seed {seed}: the bracket is not full, and the best seeds rest."),
    "game_of": N_("Game {game} of {games}."),
    "playoff": N_("The match was level, so this is game {game} of two at {clock}."),
    "armageddon": N_("The match is level, so this game decides: with a draw, {name} goes through as Black."),
    "decider": N_("The match is level, so this game decides, with a half point in the komi."),
    "replay": N_("The teams are level on every board, so they play again."),
    "absent": Plural("{names} is absent, and loses by forfeit.", "{names} are absent, and lose by forfeit.", "names"),
    "over": N_("The knock-out is over."),
    "section_over": N_("The knock-out of {section} is over."),
    "too_late": Plural(
        "{names} was not there for round 1, and so is not in the bracket.",
        "{names} were not there for round 1, and so are not in the bracket.",
        "names",
    ),
    # How far each got.
    "won": N_("{stage}: {name} won."),
    "lost": N_("{stage}: {name} lost to {winner}."),
    "both_out": N_("{stage}: {name} and the opponent both forfeited."),
    "is_in": N_("{stage}: {name} is still in."),
    "in_group": N_("{name} is number {place} in their group."),
    "alone": N_("{name} has no opponent."),
    "void": Plural(
        "{count} game, in round {round}, does not follow from the seeds and the results before it, and is not counted.",
        "{count} games, from round {round} on, do not follow from the seeds and the results before them, "
        "and are not counted.",
    ),
    # Refusals.
    "game_label": N_("{white} – {black} (round {round})"),
    "strays": N_(
        "The seeds and the earlier results do not lead to {games}. If a result was corrected, remove what was paired "
        "after it and pair again. Otherwise use the same list of players and settings as in round 1."
    ),
    "nothing_by_hand": N_("In a knock-out the bracket decides who meets. To change it, change the order of the seeds."),
    "groups_too_small": N_(
        "{count} entrants are too few for {groups} groups. Each group needs two, and as many as go through from it."
    ),
    "qualifiers_need_groups": N_("--qualifiers says how many go through from each group. Add --groups."),
}

# Pairings in a lesson.
LESSON: dict[str, Message] = {
    "strengths": N_("Both are free, at {high} and {low}."),
    "both_free": N_("Both are free."),
    "not_met": N_("They have not met lately."),
    "met_lately": N_("They have met lately, but other games would have been less even or less new."),
    "met_today": N_("They have met today, but nobody else who is free suits them better."),
    "waiting": Plural("{names} waits for the next who is free.", "{names} wait for the next who are free.", "names"),
    "nobody_came": N_("Nobody is ticked. Tick those who came."),
    "not_playing": N_("That game has a result by now, or was cancelled already."),
    "no_awards": N_("A lesson gives no norm and no certificate."),
    "no_such_class": N_("There is no class {name}. It may have been renamed: pick it again under Lessons."),
    "stays": N_("A lesson that has games cannot become a tournament. Start a new event."),
    "small_board": N_("On {size}×{size}, a stone stands for {ranks} ranks."),
    "name_blank": N_("Give the class a name."),
    "name_taken": N_("There is a class {name} already. Rename that one first, or choose another name."),
    "by_table": N_("Who plays at each table"),
    "audit_renamed": N_("Renamed the class {old} to {new}."),
    "audit_paused": N_("Stopped the new games at {event}."),
    "audit_resumed": N_("Went on pairing at {event}."),
    "all_playing": N_("Everybody is still playing. Enter a result, then pair again."),
    "still_playing": Plural(
        "{names} is still playing. Enter that result first.",
        "{names} are still playing. Enter their results first.",
        "names",
    ),
}
