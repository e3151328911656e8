"""What the pages and the API say instead, where the catalogue's remedy is a flag, a command or a file's column."""

from rankbook.wording.messages import N_, Message, Plural

ON_PAGES: dict[str, Message] = {
    "cga.differences": N_("The association's prose and tables disagree in places. Under “{rules}”: {children}."),
    "exchange.untrusted": N_("{sender} is not trusted yet. Check that their fingerprint is {fingerprint}."),
    "cga.first_timers": N_("No certificates already held were given, so everybody counts as a first-timer."),
    "cga.no_entry_rank": N_("{event}: there is no entry rank for {names}. Give a Go rank in their details."),
    "cga.results_missing": N_(
        "{event}: results are still missing for {names}. They are judged on the wins so far, and their certificates "
        "wait until the results are in or the event is over."
    ),
    "dutch.kept_apart": N_(
        "To keep siblings or schoolmates apart, this round differs from FIDE's own pairing. "
        "A FIDE-rated event does not allow that."
    ),
    "dutch.try_last_round": N_(
        "If this is the last round, set the number of rounds to {round}: its colour rules are looser."
    ),
    "dutch.try_round_robin": N_("A round robin suits a small field."),
    "egf.no_start": N_("There is neither a rank nor a rating to start from for {names}. Give one in their details."),
    "entrants.day_first": N_("The date {text} was read day-first, as {day}."),
    "export.columns": N_("The {format} format cannot hold {columns}."),
    "export.family_first": N_(
        "The first word is written as the family name for {names}. Their details can say otherwise."
    ),
    "export.no_games": N_("The {format} format reports games, and there are none for it."),
    "export.too_many_players": N_("The {format} format holds {most} players, and there are {count}."),
    "export.too_many_rounds": N_("The {format} format holds {most} rounds here, and these games take {count}."),
    "fide.nobody_rated": N_(
        "Nobody starts with a rating, and only games against rated players earn one. "
        "Give starting ratings in the players' details, or choose other rules."
    ),
    "file.encoding_assumed": N_("Not UTF-8, so it was read as {encoding}."),
    "file.encoding_wrong": N_("The file is not valid {encoding}. Save it as UTF-8."),
    "file.unknown_format": N_(
        "This is not a kind of file that Rankbook reads. A sheet of games needs a header row with white, black and "
        "result, and a sheet of players one with name."
    ),
    "igs.no_rank": N_("No rank was given for {names}, so they enter as {rank}. Give a Go rank in their details."),
    "importing.changes_left": N_("These differ from the record book, and were left as they are."),
    "matching.another_child": N_("{name} is in the record book, but this one has {differences}."),
    "matching.nobody_called": N_("Nobody in the files is called {name}."),
    "matching.stays_erased": N_("{name} stays erased, and nothing about them was kept."),
    "names.near": Plural(
        "These names may be one person, but count as two: {pairs}.",
        "{count} pairs of names may each be one person, but count as two: {pairs}.",
    ),
    "pairing.ages_need_date": N_("The section {section} has an age limit, and the event has no date. Give it one."),
    "pairing.all_played": Plural(
        "The {count} planned round has been paired. To play round {round}, raise the number of rounds.",
        "All {count} planned rounds have been paired. To play round {round}, raise the number of rounds.",
    ),
    "pairing.groups_need_ranks": Plural(
        "{names} has no rank. Rank groups need one for every player: give it under Players.",
        "{names} have no rank. Rank groups need one for every player: give them under Players.",
        "names",
    ),
    "pairing.mcmahon_needs_ranks": N_("A McMahon needs ranks, and nobody has one. Give them under Players."),
    "round_robin.play_again": N_("For return games with the colours reversed, make it a double round robin."),
    "round_robin.too_many": N_("A round robin is for up to {most} players, and this has {count}. Use sections."),
    "rulebook.missing_key": N_('The setting "{key}" is missing. Copy it from the preset, under Rulebooks.'),
    "rulebook.no_ratings": N_('The rulebook "{name}" keeps no ratings. Choose another.'),
    "rulebook.not_toml": N_("This is not valid TOML: {cause}. Compare that line with the preset's, under Rulebooks."),
    "sheet.birth_years_only": N_(
        "The dates of birth could be day-first or month-first, so only their years were kept."
    ),
    "sheet.dates_ambiguous": N_("The date {text} is ambiguous: day-first it is {dmy}, and month-first {mdy}."),
    "sheet.is_ladder_log": N_("This is the log of a ladder, which cannot be imported. Choose a file of results."),
    "sheet.one_nil_ambiguous": N_("Black's column stands before White's, so {text} is ambiguous."),
    "sheet.players_not_held": N_("The games sheet does not hold the players' details."),
    "sheet.setup_not_held": N_("A sheet does not hold the event's pairing system, scoring and tie-breaks."),
    "standings.ages_need_births": N_("Age groups need years of birth. Give them in the players' details."),
    "standings.ages_need_date": N_("Age groups depend on the year of the event. Give the event a date."),
    "standings.groups_assumed": N_("The players are placed within their rank groups."),
    "standings.no_clubs": N_("Nobody has a school or club. Give them in the players' details."),
    "standings.no_divisions": N_("This event has no sections or rank groups."),
    "standings.too_many_rounds": N_(
        "These games run to round {rounds}, and standings are for events of up to {most} rounds."
    ),
    "standings.unknown_tiebreak": N_("“{code}” is not a tie-break for this event. Choose among {known}."),
}
