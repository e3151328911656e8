"""Running an event in the record book."""

from rankbook.wording.messages import N_, Message, Plural

# Running an event in the hall.
DAY: dict[str, Message] = {
    "acceleration_fixed": N_(
        "That would change the acceleration of rounds that are paired. Leave it as it is, or unpair them first."
    ),
    "acceleration_needs_swiss": N_("Only a Swiss can be accelerated. Turn Baku acceleration off first."),
    "closed": N_("This event is closed. An organiser can reopen it on its Finish page."),
    "moved_on": N_("The event has moved on since this page was loaded. Nothing was changed: reload the page."),
    "rounds_played": Plural(
        "{count} round has been paired already. Plan at least that many.",
        "{count} rounds have been paired already. Plan at least that many.",
    ),
    "too_many_rounds": N_("The certificate rules are for {most} games. Plan no more rounds than that."),
    "no_certificates": N_(
        "The club has no certificate rules, so this event earns no certificates. The owner can choose them in Settings."
    ),
    "no_norm_list": N_(
        "The club has no rating list with norms and titles. Add an academy list under Ratings for those."
    ),
    "clock_rated": N_("Rated in {list}: {clock} gives the two players {minutes} minutes over {moves} moves."),
    "clock_unrated": N_(
        "Not rated in {list}: {clock} gives the two players {minutes} minutes over {moves} moves, and it takes {least}."
    ),
    "clock_unknown_rated": N_("Rated in {list}, unchecked. Write the time control as minutes + seconds, such as 8+2."),
    "clock_unknown_unrated": N_("Not rated in {list} without a time control. Write minutes + seconds, such as 8+2."),
    "norms_few_rounds": N_("Too short for norms, which take {least} rated games."),
    "norms_few_players": Plural(
        "Too small for norms, which take {least} players. There is {count}.",
        "Too small for norms, which take {least} players. There are {count}.",
    ),
    "norms_possible": N_("Large enough for norms: {players} players, of whom {least} must play a rated game."),
    "entered": Plural("Entered {count} player.", "Entered {count} players."),
    "ranks_filled": N_("On the list already, and now given a rank: {names}."),
    "entered_already": N_("On the list already, and left as they were: {names}."),
    "entered_as_held": N_("{name} holds the {held} certificate, and is entered at that instead of {rank}."),
    "rank_too_low": N_("{name} holds the {held} certificate. Enter them at {held} or stronger."),
    "too_many_entries": N_("An event takes up to {most} players. Divide it into several events."),
    "sign_up_closed": N_("Signing up for this event has ended. Ask the organiser."),
    "sign_up_full": N_("Too many sign-ups are waiting for the organiser. Try again later."),
    "network_gone": N_("This computer is no longer on that network. Join the hall's Wi-Fi, and try again."),
    "network_refused": N_("The system does not let Rankbook answer on that network ({cause}). Check its firewall."),
    "no_dutch_pairing": N_(
        "FIDE's rules allow no pairing of this round, so this is the nearest that Rankbook finds. You may also finish "
        "the event without it."
    ),
    "choose_two": N_("Choose two different players."),
    "terms_by_hand": N_("The organiser set the handicap."),
    "draft_changed": N_("The draft has changed since you opened it. Look it over again."),
    "draft_stale": N_("The attendance, a rank, a result or a setting has changed since this draft. Pair again."),
    "table_of_round": N_("table {table} of round {round}"),
    "disputes_open": N_("Two different results were entered for {tables}. Choose the right one first."),
    "unpair_latest": N_("Only the latest round can be unpaired. Unpair round {round} first."),
    "no_such_table": N_("That table is no longer in the round, so its result was not saved. Tell the organiser."),
    "games_open": N_("There is no result for {tables}. Enter it, or say that the game was not played."),
    "nothing_played": N_("No round has been played, so there is nothing to close."),
    "family_name_last": Plural(
        "For {count} player, the last word of the name is taken as the family name. Their details can say otherwise.",
        "For {count} players, the last word of the name is taken as the family name. Their details can say otherwise.",
    ),
    "norms_need": N_("Norms take a field of {least} players."),
    "reason_erased": N_("The reason was erased with a player's details."),
    "earned": N_("Has earned the {rank} certificate."),
    "earned_so_far": N_("Has earned the {rank} certificate so far."),
    "next_win": N_("The next win earns the {rank} certificate."),
    "more_wins": Plural(
        "{count} more win earns the {rank} certificate.", "{count} more wins earn the {rank} certificate."
    ),
    "no_certificate": N_("No new certificate at this event."),
    "win_rating": N_("A win in this game takes the rating from {before} to {after}."),
    "audit_taken_over": N_("Began to run {event} here."),
    "audit_hall": N_("Changed the announcement, the links or the screens of {event}."),
    "audit_declined": Plural("Declined {count} sign-up for {event}.", "Declined {count} sign-ups for {event}."),
    "audit_drafted": N_("Drafted round {round} of {event}."),
    "audit_changed": N_("Changed the draft of round {round} of {event} by hand."),
    "audit_released": N_("Released round {round} of {event}."),
    "audit_unpaired": N_("Unpaired round {round} of {event}."),
    "audit_seated": N_("Added a table for {player} and {opponent} to round {round} of {event}."),
    "audit_dated": Plural(
        "Changed the day of {count} round of {event}.", "Changed the days of {count} rounds of {event}."
    ),
    "audit_disputed": N_("Reported another result for table {table} in round {round} of {event}."),
    "audit_settled": N_("Settled the result of table {table} in round {round} of {event}."),
    "audit_closed": N_("Closed {event}."),
    "audit_reopened": N_("Reopened {event}."),
}

# Setting an event up, and its entries.
ENTRIES: dict[str, Message] = {
    "handicap_same": N_("The handicap at table {table} is right for the new rank too."),
    "handicap_reset": N_(
        "Table {table} has changed. Tell its players: {black} has Black, handicap {stones}, komi {komi}."
    ),
    "handicap_kept": N_(
        "Table {table} plays on as it began. By the new rank {black} would have Black, handicap {stones}, komi {komi}."
    ),
    "played_handicaps_stay": N_("Games that have been played keep their handicaps."),
    "egf_class": N_("EGF class {name}: with its overtime, the clock counts as {minutes} minutes each."),
    "egf_too_fast": N_("Too fast for the EGF to rate: with its overtime, the clock counts as {minutes} minutes each."),
    "forfeit_open": N_("{name} lost round {round} by forfeit, and is paired again. Check that they are here."),
    "audit_settings": N_("Changed who is kept apart in {event}."),
    "audit_still_here": N_("Said that {player} is here for round {round} of {event}, after a forfeit."),
}

PASTED: dict[str, Message] = {
    "unread": N_("“{line}” is not a name with a rank or rating. Write it like “Mei Lin 15k” or “Mei Lin 1250”."),
    "columns": N_(
        "“{line}” has more than a name and a school. Leave the rest out, or start the list with headings such as "
        "“name, school, class, rank”."
    ),
    "two_players": N_("“{line}” has two ranks, ratings or birth years. Put one player on each line."),
    "no_such_day": N_("There is no such day as {day}, in “{line}”. Correct it, or give only the year."),
    "nobody": N_("There is no player in this list. Write one on each line, like “Mei Lin 15k”."),
    "repeated": N_("{name} repeats line {line}, and counts once. For two children, add each one's school or class."),
    "title": N_("“{text}” was taken for a title, and skipped."),
    "section_heading": N_("The players below go into the section {text}."),
    "class_heading": N_("The players below are in {text}."),
    "school_heading": N_("The players below are from {text}."),
    "heading_guessed": N_("“{text}” was taken for the school of the players below. If it is not one, remove the line."),
    "school_guessed": N_("This was read as {name}, from {school}. If that is wrong, put a comma after the name."),
    "name_guessed": N_("“{name}” was read as one name. If part of it is a school, write it like “Mei Lin 15k, Maple”."),
    "school_doubted": N_("“{school}” was read as a school. If it is another player or a remark, change the line."),
    "year_guessed": N_("{number} was read as {meaning}. To be sure, write “born {number}” or “rating {number}”."),
    "odd_one": N_("“{name}” does not look like the other lines. If it is not a player, change the list."),
    "birth_year": N_("a birth year"),
    "rating": N_("a rating"),
}

# An event's sections, as an organiser draws and fills them.
SECTIONS: dict[str, Message] = {
    "unplaced": N_("The sections' limits do not say where these players belong: {names}. Choose under Players."),
    "limits_undecided": N_("The limits do not say where these players belong, so they were not moved: {names}."),
    "placed": Plural("Placed {count} player by the limits.", "Placed {count} players by the limits."),
    "moved": Plural("Moved {count} player.", "Moved {count} players."),
    "has_played": N_(
        "These players have been paired in their section: {names}. Unpair those rounds first, or move their "
        "opponents with them."
    ),
    "too_many": N_("An event has up to {most} sections."),
    "name_twice": N_("Two sections are called “{name}”. Give each a name of its own."),
    "backwards": N_("Nobody could play in {name}: its lower limit is above its upper one. Swap the two."),
    "in_play": N_("Games have been paired in {name}. Move all its players to another section before removing it."),
    "too_late": N_("Round 1 was paired with everybody together. Unpair it before dividing the event."),
    "file_for_each": N_("FIDE rates each section as a tournament of its own. Choose the file of one of: {sections}."),
    "no_games": N_("Nobody has played in {name}, so there is no file to send."),
    "novices_fixed": N_("Round 1 is out, so the novices stay where they play. Unpair it to change that."),
    "not_listed": N_("The event has no section “{section}”, which the list gives for {name}."),
    "followed": N_("{name} now plays in {section}."),
    "audit_changed": N_("Changed the sections of {event}."),
}

# Knock-outs in the record book.
CUPS: dict[str, Message] = {
    "would_undo": N_(
        "This would undo games that came after it: {games}. Nothing was changed. "
        "Correct it on the page of its round, which strikes them out with it, or strike them out first."
    ),
    "undoes_others": N_("The games that this undoes are not those that you were shown. Look at them again."),
    "rules_fixed": N_("The system, the groups and the games in a match cannot change once round 1 is out."),
    "rules_undo": N_("These games would no longer belong to the knock-out: {games}. Keep the setting, or unpair them."),
    "none": N_("This event is not a knock-out."),
    "plate": N_("Plate"),
    "group": N_("Group {group}"),
    "drawn": N_("The bracket is drawn, and has no room for a latecomer. Unpair round 1 to draw it again."),
}

# Teams in the record book: their squads and line-ups.
SQUADS: dict[str, Message] = {
    "audit_changed": N_("Changed the teams of {event}."),
    "audit_lineup": N_("Set the line-up of team {team} for round {round} of {event}."),
    "changed": N_("The teams have changed since you opened this page. Look at them, and try again."),
    "tiebreak_means": N_("It goes by {meaning}."),
    "nobody_picked": N_("Tick the players who are to join the team."),
    "too_many": N_("An event has up to {most} teams."),
    "name_twice": N_("There is a team called “{name}” already. Choose another name."),
    "not_entered": N_("Only those who are entered in the event can be in a squad. Enter them first."),
    "list_fixed": N_(
        "Once round 1 is out, teams cannot be added, removed or put in another order. Names and squads can change."
    ),
    "rules_fixed": N_("The system, the boards and the colours cannot change once round 1 is out. Unpair it first."),
    "needs_two": N_("A team event needs at least two teams. Put the players into teams first."),
    "no_team": Plural("{names} is in no team, and does not play.", "{names} are in no team, and do not play.", "names"),
    "round_not_coming": N_("Round {round} is not one of the rounds to come. To change one that is out, unpair it."),
    "lineup_size": N_("A line-up has at least one player and at most {most}. A team that is away needs none."),
    "not_in_squad": N_("Only a member of its squad can play for {team}. Add them to the squad first."),
    "two_boards": N_("{name} is at two boards. Choose somebody else for one of them."),
    "not_by_hand": N_("The boards follow from the line-ups. Change those, and pair the round again."),
    "no_knockout": N_("The record book runs knock-outs for players, and not for teams."),
}
