"""Team events: why teams meet, who is lined up, and where they stand."""

from rankbook.wording.messages import N_, Message, Plural

MESSAGES: dict[str, Message] = {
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
