from rankbook.wording.messages import N_, Message

MESSAGES: dict[str, Message] = {
    "none": N_(
        "There is no record book in {folder}. Name its folder with --data, or start one with rankbook serve or import."
    ),
    "bad_database_url": N_("DATABASE_URL should look like postgresql://user:password@host:5432/database."),
    "no_driver": N_(
        "DATABASE_URL is set, but the PostgreSQL driver is missing. "
        'In the folder of the source code, run: pip install ".[postgres]"'
    ),
    "unreachable": N_("The database did not answer ({cause}). Check that it is running, and check DATABASE_URL."),
    "unwritable": N_(
        "Cannot write to {folder} ({cause}). Check that the disk has room and that you may write there, "
        "or choose another folder with --data."
    ),
    "damaged": N_(
        "The record book {file} is damaged ({cause}). Put back your latest backup with rankbook restore --overwrite."
    ),
    "busy": N_("The record book is busy with a long job, such as a large import. Nothing was changed: try again."),
    "newer": N_("This record book was written by a newer Rankbook, and was left as it is. Upgrade Rankbook."),
    "upgraded": N_("The record book was upgraded. A backup of it as it was is in {backup}."),
    "not_found": N_("That is no longer in the record book. Reload the page to see how things stand."),
    "value_missing": N_("The {field} is missing. Fill it in."),
    "value_too_long": N_('The {field} "{value}…" is longer than {most} characters. Shorten it.'),
    "value_wrong": N_('"{value}" cannot be the {field}. Correct it.'),
    "rank_settled": N_("You can give your own rank only as a newcomer, before your first game. Ask an organiser."),
    "professional_declared": N_("Only an organiser can enter a professional rank."),
    "player_erased": N_("This player's details have been erased, and can no longer be changed."),
    "which_player": N_("{count} players are called {name}. Give the id of the one you mean."),
    "number_taken": N_("The id {number} is already {name}'s. Choose another."),
    "name_taken": N_("There is already a player called {name}. If this is somebody else, give them an id."),
    "merge_same": N_("Both of these are {name} already. Choose two different players."),
    "merge_met": N_(
        "{name} and {other} played each other in {event}, so they cannot be one person. "
        "If that game is a mistake, correct or void it first."
    ),
    "merge_same_round": N_(
        "{name} and {other} each have a game or a bye in round {round} of {event}, and one person cannot have two. "
        "If one of them is a mistake, void it first."
    ),
    "event_has_games": N_("{name} has games, so it cannot be deleted. Undo its import, or void the games instead."),
    "event_backwards": N_("The event would end on {end}, before it starts on {start}. Correct one of the dates."),
    "event_closed": N_(
        "{name} is finished, and one more game could change its places and certificates. "
        "Choose another event, or have an organiser reopen it first."
    ),
    "no_table": N_(
        "{name} is paired here, and has no table for this game. Check the names, or give the round of an extra game."
    ),
    "seat_taken": N_(
        "{name} already has a game or a bye in round {round} of {event}. Check the round, or void that game first."
    ),
    "round_not_due": N_("Round {round} of {name} is not due. Check the round, or enter the missing results first."),
    "round_in_draft": N_("Round {round} of {name} is still a draft. Have an organiser release it first."),
    "table_decided": N_(
        "The game of {white} in round {round} already has the result {result}. To change it, correct game {game}."
    ),
    "handicap_turned": N_(
        "{white} has White in round {round}, and gives a handicap. Name the colours that way round, or give the "
        "handicap that was played."
    ),
    "played_far_ahead": N_("A game cannot have been played on {day}, which is over a year from now. Correct the date."),
    "date_far_ahead": N_("{day} is over a year from now."),
    "date_long_ago": N_("{day} is over a year ago."),
    "date_ahead": N_("{day} is still to come."),
    "date_outside": N_("{day} is far from the days of {name}."),
    "event_complete": N_("{name} has had all its rounds. One more game may change its places and its certificates."),
    "event_certified": N_(
        "Certificates have been issued for {name}. These new games may change what was earned, and flag them."
    ),
    "date_unread": N_('"{value}" is no date, or could be two. Write it like 2025-03-01 or 2025-03-01T14:30:00Z.'),
    "time_unread": N_('"{value}" is no time of day, or not that of the date. Write it like 14:30 or 14:30:00+01:00.'),
    "being_checked": N_("Being checked, and not counted yet: {tables}."),
    "key_reused": N_("This idempotency key was used for another game. Give each game a key of its own."),
    "needs_opponent": N_("The result {result} needs two players. Name Black, or make it a bye."),
    "no_opponent": N_("The result {result} is for one player alone. Leave Black empty, or change the result."),
    "other_engine": N_(
        '{name} is another kind of rulebook: here it must have engine = "{engine}". Make a new list for it instead.'
    ),
    "slug_taken": N_("Another list has the address {slug}. Choose a different one."),
    "adjust_nothing": N_("Give the new rating or the new rank."),
    "adjust_no_ranks": N_("The list {name} keeps ratings, not ranks. Give the new rating, or raise the child's rank."),
    "changed_since": N_("This has been changed again since. Undo the later change first."),
    "undone_already": N_("This has already been undone."),
    "cannot_undo": N_("This cannot be undone."),
}
