"""Places, tie-breaks, teams and seasons."""

from rankbook.wording.messages import N_, Message, Plural, WithRemedy

# Places, and what decided them.
STANDINGS: dict[str, Message] = {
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

# What each score and tie-break measures, as a phrase that can follow "on" or a code and a colon.
TIEBREAK: dict[str, Message] = {
    "points": N_("points"),
    "mms": N_("McMahon score"),
    "nbw": N_("number of wins"),
    "sosm": N_("the sum of the opponents' McMahon scores"),
    "sosw": N_("the sum of the opponents' wins"),
    "sosos": N_("the sum of the scores of the opponents' opponents"),
    "sodos": N_("the sum of the scores of the opponents beaten"),
    "running": N_("the sum of the scores after each round"),
    "direct": N_("the games between the level players"),
    "direct_wins": N_("wins over the level players, where all have met"),
    "exploits_tried": N_("the opponents' wins, counting more for opponents who were stronger than the handicap"),
    "exploits_won": N_("the wins of the opponents beaten, counting more for those stronger than the handicap"),
    "category": N_("rank category"),
    "rank": N_("rank"),
    "rating": N_("rating"),
    "number": N_("start number"),
    "bh": N_("the sum of the opponents' points"),
    "sb": N_("the points of the opponents beaten, plus half those of the opponents drawn with"),
    "fb": N_("the sum of the opponents' points, taking the last round as drawn"),
    "aob": N_("the opponents' average Buchholz"),
    "win": N_("wins, counting byes and forfeits"),
    "won": N_("games won at the board"),
    "bpg": N_("games played with Black"),
    "bwg": N_("games won with Black"),
    "rep": N_("rounds in which the player was ready to play"),
    "std": N_("points at 1 for a win and ½ for a draw"),
    "ks": N_("points against the opponents who scored well"),
    "aro": N_("the opponents' average rating"),
    "tpr": N_("performance rating"),
    "ptp": N_("exact performance rating"),
    "apro": N_("the opponents' average performance rating"),
    "appo": N_("the opponents' average exact performance rating"),
    "without_lowest": Plural("{tiebreak}, leaving out the lowest", "{tiebreak}, leaving out the lowest {count}"),
    "without_ends": Plural(
        "{tiebreak}, leaving out the lowest and the highest",
        "{tiebreak}, leaving out the lowest {count} and the highest {count}",
    ),
    # For a list to pick from: a name, and what it rewards.
    "sos_name": N_("Opponents' scores (SOS)"),
    "sos_about": N_("Adds up the scores of a player's opponents. It favours whoever had the harder games."),
    "sos_cut_name": N_("Opponents' scores, less the lowest {count} (SOS-{count})"),
    "cut_about": Plural(
        "Adds up the opponents' scores without the lowest, so that one weak opponent does no harm.",
        "Adds up the opponents' scores without the lowest {count}, so that a few weak opponents do no harm.",
    ),
    "sosos_name": N_("Opponents' SOS (SOSOS)"),
    "sosos_about": N_("Adds up the opponents' own SOS. It parts most of those who are still level after SOS."),
    "sodos_name": N_("Beaten opponents' scores (SODOS)"),
    "sodos_about": N_("Adds up the scores of the opponents beaten, and half for a draw. It rewards the better wins."),
    "direct_name": N_("Direct encounter"),
    "direct_about": N_("Whoever won the games between the level players comes first. They may not have met."),
    "running_name": N_("Running score"),
    "running_about": N_("Adds up the player's own score after each round. It rewards early wins."),
    "wins_name": N_("Number of wins"),
    "nbw_about": N_("Counts the wins without the head start. It favours whoever started lower."),
    "win_about": N_("Counts wins, byes and forfeits too. A win and a loss come before two draws."),
    "rank_name": N_("Rank at entry"),
    "rank_about": N_("The stronger rank comes first, whatever happened in the event. Use it last."),
    "rating_name": N_("Rating at entry"),
    "rating_about": N_("The higher rating comes first, whatever happened in the event. Use it last."),
    "bh_name": N_("Buchholz"),
    "bh_cut_name": N_("Buchholz, less the lowest"),
    "bh_median_name": N_("Median Buchholz"),
    "median_about": N_("Adds up the opponents' scores without the lowest and the highest."),
    "sb_name": N_("Sonneborn-Berger"),
    "ks_name": N_("Koya"),
    "ks_about": N_("Counts the points won against those who scored at least half."),
    "bwg_name": N_("Wins with Black"),
    "bwg_about": N_("Counts the games won with Black, which is the harder colour."),
    "aro_name": N_("Opponents' average rating"),
    "aro_about": N_("It favours whoever met higher-rated players. Avoid it where many are unrated."),
    "tpr_name": N_("Performance rating"),
    "tpr_about": N_("The rating that the results were worth. Avoid it where many are unrated."),
    # For teams.
    "match_points": N_("match points"),
    "game_points": N_("game points"),
    "other_score": N_("game points, or match points where game points come first"),
    "sost": N_("the sum of the opponents' match points"),
    "bh_games": N_("the sum of the opponents' game points"),
    "esb": N_("the sum of each opponent's {theirs} times the {own} scored against them"),
    "top_boards": Plural("game points on the top board", "game points on the top {count} boards"),
    "mean_rating": N_("the team's average rating"),
    "direct_matches": N_("the matches between the level teams"),
    "direct_boards": N_("the matches between the level teams, then their boards"),
    "board_count": N_("the sum of each board's number times its points, where lower is better"),
    "top_board": N_("points on board 1, then on board 2, and so on"),
    "bottom_boards": N_("points without the last board, then without the last two, and so on"),
    "sssc": N_("the second score, plus a share of the opponents' first score"),
}

# Team events: why teams meet, who is lined up, and where they stand.
TEAMS: dict[str, Message] = {
    "match_points": Plural("{count} match point", "{count} match points"),
    "game_points": Plural("{count} game point", "{count} game points"),
    "board": N_("Board {board} of {first} – {second}."),
    "empty_board": N_("{team} has nobody for it, so it is won by forfeit."),
    "single_match": N_("The teams meet board against board."),
    "return_match": N_("This is the return match, with the colours reversed."),
    "scheveningen": N_("Everybody meets every player of the other team, and in this round {team} has White."),
    "first_round": N_("In round 1 the teams are paired by their numbers, the upper half against the lower."),
    "paired_up": N_(
        "{upper} has {upper_score} and {lower} has {lower_score}: by FIDE's rules, "
        "the teams on the higher score could not all meet one another."
    ),
    "colours_by_number": N_("The colours go by the teams' numbers."),
    "colours_by_history": N_("The colours go by those of the teams' earlier matches."),
    "odd_field": N_("The number of teams is odd."),
    "bye_lowest_possible": N_(
        "{name} has the bye: every lower team has had a free win, or is needed for the others to be paired."
    ),
    "short": Plural("{team} leaves {count} board empty.", "{team} leaves {count} boards empty."),
    "out_of_order": N_("The line-up of {team} is not in the order of its squad. Check that your rules allow it."),
    # Standings.
    "has_match_points": Plural("{name} has {count} match point.", "{name} has {count} match points."),
    "has_game_points": Plural("{name} has {count} game point.", "{name} has {count} game points."),
    "placed_by": N_("Teams are placed by {meaning}."),
    "title": N_("Teams after round {round}"),
    "start_list": N_("Teams"),
    "board_prizes": N_("Board prizes"),
    "provisional": Plural(
        "{count} match is not over, and has no match points yet.",
        "{count} matches are not over, and have no match points yet.",
    ),
    "rounds_off": N_("The file does not say what a team's round off scores, so it scores nothing."),
    "bye_drawn": N_("The file does not say what a team's bye scores, so it counts as a drawn match."),
    "left_out": N_("The teams are not placed."),
    # Refusals.
    "none": N_("This event has no teams."),
    "too_few": N_("Round {round} needs at least two teams that have a player present."),
    "too_large": N_("A team event has up to {teams} teams, {boards} boards and {rounds} rounds."),
    "no_such_number": N_("A match or bye is given for team {number}, which is not in the list of teams."),
    "two_opponents": Plural(
        "In round {round}, the players of {names} meet more than one team. Check the squads and that round's games.",
        "In round {round}, the players of {names} meet more than one team. Check the squads and that round's games.",
        "names",
    ),
    "without_club": Plural(
        "{names} is in no team. Write the team's name in the “club” column of the players sheet.",
        "{names} are in no team. Write each team's name in the “club” column of the players sheet.",
        "names",
    ),
    "not_for_teams": N_("The {system} system does not pair teams. Choose a round robin, a Swiss or a knock-out."),
    "match_over": N_("The match is over."),
    "scheveningen_needs_two": N_("A Scheveningen is played by exactly two teams. For more, play a round robin."),
    "scheveningen_over": Plural(
        "The Scheveningen is over after {count} round.", "The Scheveningen is over after {count} rounds."
    ),
    "no_acceleration": N_("FIDE's rules allow no acceleration where game points come first."),
    "impossible": N_(
        "FIDE's rules allow no pairing of round {round} for these {count} teams, as too many have met already. "
        "End the event before this round, or pair it as an ordinary Swiss, which allows a rematch."
    ),
    "mixed_tiebreaks": N_(
        "The tie-break {code} is FIDE's, and cannot follow a McMahon score or one of Go's team tie-breaks. "
        "Leave it out, or use FIDE's codes before it."
    ),
    "flags_need_teams": N_("These flags are for teams, and there are none. To make each club a team, add --boards."),
    "try_players": N_("To pair the players one by one instead, add --no-teams."),
    "team": N_("Team"),
    "board_heading": N_("Board"),
    "match_points_heading": N_("MP"),
    "game_points_heading": N_("GP"),
    "games_heading": N_("Games"),
    "key": N_(
        "MP are match points, and GP game points. 3w2½ is 2½ game points against team no. 3, as the first-named team "
        "(b for the second), with + or - for a forfeit and * for a match that is not over. "
        "-2 is 2 game points for a round off."
    ),
    # Files.
    "adjustments_ignored": N_("The points that line 299 adds or takes away are not counted."),
    "not_written": N_("The file is written without its teams."),
    "not_fides": N_(
        "Round {round} is not the pairing of FIDE's team Swiss, so the file calls its system a custom one."
    ),
    "byes_unscored": N_("OpenGotha gives a team nothing for its bye, so its table will differ from Rankbook's."),
    "in_two_squads": Plural(
        "{names} is in more than one squad. Take them out of all but one.",
        "{names} are in more than one squad. Take each out of all but one.",
        "names",
    ),
    "no_match": N_(
        "A match of round {round} is neither between two teams nor a team's round off. Mend it in the file."
    ),
}

# A season's table, and prizes.
SEASON: dict[str, Message] = {
    "total": Plural("{name} has {total} from {count} event.", "{name} has {total} from {count} events."),
    "dropped": Plural("The weakest result is not counted.", "The {count} weakest results are not counted."),
    "by_best_result": N_("Among those on that total, the best result decides, then the next."),
    "shared": N_("The place is shared: every result is equal too."),
    "event": N_("{number}: {event}."),
    "key": N_("A result in brackets is not counted."),
    "unfinished": N_("{event} has games without a result, so the season's places can still change."),
    "cannot_place": N_("{event} has no standings. Mend it, or choose the events that count with --event."),
    "left_out": N_("{event} is left out: its games do not make standings. Its own page says why."),
    "not_begun": N_("{event} has no result yet."),
    "not_over": N_("{event} is not over, so the season's places can still change."),
    "too_large": N_("A season has up to {events} events and {prizes} prizes. Leave some out."),
    "audit_created": N_("Started the season {name}."),
    "audit_edited": N_("Changed the season {name}."),
    "audit_removed": N_("Removed the season {name}."),
    "table": N_("The season's table"),
    "prizes": N_("Prizes"),
    "prize": N_("{name} is in place {place} of the table."),
    "have_prizes": Plural("{names} has another prize.", "{names} have other prizes.", "names"),
    "prize_shared": N_("The place is shared, and so is the prize."),
    "cannot_tell": Plural(
        "{names} is left out of “{prize}”: the year of birth, sex, rank or rating that it goes by is not known.",
        "{names} are left out of “{prize}”: the year of birth, sex, rank or rating that it goes by is not known.",
        "names",
    ),
}
