"""Running an event in the hall."""

from rankbook.wording.messages import N_, Message, Plural

MESSAGES: dict[str, Message] = {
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
