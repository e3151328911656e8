"""The record book: its players, imports, log and backups."""

from rankbook.wording.messages import N_, Message, Plural, WithRemedy

BOOK: dict[str, Message] = {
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

PEOPLE: dict[str, Message] = {
    "which_household": N_(
        "{count} households are called {name}. On the child's Household page, choose a brother or sister instead."
    ),
    "guardian_blank": N_("Give the guardian's name, phone number or e-mail address."),
    "guardians_left": N_(
        "This would leave guardians in a household with no child. On the child's Household page, remove them first."
    ),
    "raise_why": N_("Give the reason for the raise."),
    "not_a_raise": N_("{name} is {present} already, so {rank} is no raise. Give a stronger rank."),
    "needs_rank": N_("Give a rank, such as 12k or 1d."),
    "future_day": N_("{day} has not come yet. Choose today or an earlier day."),
    "certificate_issuer": N_("Say who issued the certificate."),
    "certificate_known": N_("The record book has this {rank} certificate of {name} already."),
    "raised_from_today": N_("{name} is raised to {rank} from today. Events that they have played stay as they were."),
    "held_from_today": N_("{name} holds {rank} from today. Events that they have played stay as they were."),
    "stays": N_("{name} stays {present}, not {rank}. To correct the past, change their starting figures."),
    "starts_corrected": N_(
        "This corrects the starting figures of {names}, so the games already played are rated and judged again. "
        "Past ratings, also their opponents', and what events earned may have changed. The audit log can undo it."
    ),
    "moved_out": N_("Now in another household: {names}. The old one keeps its family link, guardians and account."),
    "rating_out_of_range": N_(
        "The list {name} cannot hold a rating of {rating}. The nearest that it can is {nearest}."
    ),
    "raised": N_("Raised {player} to {rank} from {day}."),
    "certificate_held": N_("Noted the {rank} certificate that {player} got elsewhere on {day}."),
    "made_member": N_("Made {player} a member from {day}."),
    "made_guest": N_("Made {player} a guest from {day}."),
    "left": N_("Noted that {player} left on {day}."),
    "household_renamed": N_("Renamed the household of {player}."),
    "guardian_added": N_("Added a guardian of {player}."),
    "guardian_edited": N_("Changed a guardian of {player}."),
    "guardian_removed": N_("Removed a guardian of {player}."),
}

NAMES: dict[str, Message] = {
    "pair": N_('"{one}" / "{other}"'),
    "near": WithRemedy(
        Plural(
            "These names may be one person, but count as two: {pairs}.",
            "{count} pairs of names may each be one person, but count as two: {pairs}.",
        ),
        command=Plural(
            'To join them, give --same "WRITTEN=NAME", or use the aliases column of the players sheet.',
            'To join a pair, give --same "WRITTEN=NAME", or use the aliases column of the players sheet.',
        ),
    ),
    "taken_as": N_('"{written}" as "{name}"'),
    "respelt": N_("Matched to the players sheet in spite of word order or spelling: {pairs}."),
    "not_listed": Plural(
        "{names} is not on the players sheet, and counts as a newcomer.",
        "{count} players are not on the players sheet, and count as newcomers: {names}.",
    ),
    "which_namesake": N_(
        "Several players are called {name}, with the ids {ids}. Say who is meant in the white_id and black_id columns."
    ),
    "namesake_apart": N_("Several players are called {name}, and nothing says which this is, so it counts as another."),
    "have_met": N_("Two names are taken to be {name}, but they played each other. Correct the game or the alias."),
    "nobody": N_("Nobody in the files is called {name}. Check the spelling."),
}

MATCHING: dict[str, Message] = {
    "other_name": N_("the name {written} instead of {known}"),
    "other_school": N_("the school {written} instead of {known}"),
    "other_year": N_("the birth year {written} instead of {known}"),
    "other_number": N_("the federation number {written} instead of {known}"),
    "other_rank": N_("the rank {written} instead of {known}"),
    "other_rating": N_("the rating {written} instead of {known}"),
    "another_child": WithRemedy(
        N_("{name} is in the record book, but this one has {differences}."),
        command=N_(
            'For another child, add --another "{name}". For the same child, add --take-changes. Or import it in '
            "the browser and choose."
        ),
    ),
    "taken_as_same": N_("{name} was taken to be the record book's, in spite of {differences}."),
    "stays_erased": WithRemedy(
        command=N_(
            '{name} has the name of an erased player, and stays erased. For another child, add --another "{name}".'
        ),
        page=N_("{name} stays erased, and nothing about them was kept."),
    ),
    "line_has": N_("This one has {differences}."),
    "unanswered": N_("It is not yet clear who {name} is. Look at the list again, and answer the question."),
    "rating_unused": N_(
        "{name} is entered with the rating {used}, and not the list's {written}. To change it, edit their entry."
    ),
    "certificate_unused": N_(
        "The list gives {name} the {written} certificate, and the club's record has {held}, which stands. "
        "If they got it elsewhere, record that on their page."
    ),
    "none": N_("none"),
    "details_unused": N_("The list has another {fields} for {name}. The club's record stands."),
    "ratings_in_go": N_("Go events go by rank, so the ratings were not used for {names}."),
    "ranks_in_chess": N_("Chess events go by rating, so the Go ranks were not used for {names}."),
    "left_out": N_("Left out: {names}."),
    "nobody_called": WithRemedy(
        N_("Nobody in the files is called {name}."), command=N_("Check the spelling after --another.")
    ),
}

IMPORTING: dict[str, Message] = {
    "about": N_("{name}: {what}"),
    "have_met": N_("{names} would be on both sides of a game. Match the two names to different players."),
    "which_player": N_(
        "The record book cannot tell which {name} this is. Give the player's id in the file, "
        "or import it in the browser and choose."
    ),
    "games_added": Plural("Added {count} game.", "Added {count} games."),
    "players_added": Plural("Added {count} player.", "Added {count} players."),
    "games_known": Plural(
        "{count} game was in the record book already.", "{count} games were in the record book already."
    ),
    "details_added": Plural("Filled in details of {count} player.", "Filled in details of {count} players."),
    "game_differs": N_("{white} – {black} in {event}: {differences}."),
    "player_differs": N_("{name}: {differences}."),
    "differs": N_("{field} was {old}, and the file has {new}"),
    "new_player": N_("a new player"),
    "blank": N_("blank"),
    "changes_taken": N_("These were changed to what the file says:"),
    "changes_left": WithRemedy(
        N_("These differ from the record book, and were left as they are."),
        command=N_("To take them, add --take-changes:"),
    ),
    "missing": Plural(
        "{count} game that the record book has in the same event is not in the file. It stays until you void it.",
        "{count} games that the record book has in the same events are not in the file. They stay until you void them.",
    ),
    "reordered": N_("{written} was taken to be {name}."),
    "near": N_("{written} is new, though {names} is already here. If they are one person, merge them in the browser."),
    "given": N_("the file has {new} as the {field}"),
}

AUDIT: dict[str, Message] = {
    "club_edited": N_("Changed the club's settings."),
    "player_added": N_("Added {player}."),
    "player_edited": N_("Changed the details of {player}."),
    "player_merged": N_("Merged {opponent} into {player}."),
    "player_exported": N_("Exported everything held about {player}."),
    "player_erased": N_("Erased the personal details of {player}."),
    "event_created": N_("Created the event {event}."),
    "event_edited": N_("Changed the event {event}."),
    "event_deleted": N_("Deleted the event {name}."),
    "entered": N_("Saved the entry of {player} in {event}."),
    "entry_removed": N_("Took {player} off the entry list of {event}."),
    "game_recorded": N_("Recorded {player} – {opponent}, {result}, in {event}."),
    "game_corrected": N_("Corrected a game in {event} to {player} – {opponent}, {result}."),
    "game_decided": N_("Entered the result of {player} – {opponent}, {result}, in {event}."),
    "game_voided": N_("Voided {player} – {opponent}, {result}, in {event}."),
    "game_set_aside": N_("Set aside {player} – {opponent}, {result}, by unpairing its round of {event}."),
    "game_returned": N_("Brought back {player} – {opponent}, {result}, by releasing its round of {event} again."),
    "list_created": N_("Created the list {name}."),
    "list_edited": N_("Changed the list {name}."),
    "list_deleted": N_("Deleted the list {name}."),
    "rules_from": N_("Adopted the rulebook {name} from {start}."),
    "rules_replaced": N_("Adopted the rulebook {name} from the beginning."),
    "adjusted": N_("Set {player} to {to} on the list {name}."),
    "imported": Plural(
        "Imported {count} game (new players: {players}).", "Imported {count} games (new players: {players})."
    ),
    "undone": N_("Undid change {number}, which was made by {by}."),
    "nobody": N_("no opponent"),
    "removed": N_("(removed)"),
}

VERIFY: dict[str, Message] = {
    "sound": N_("Every stored rating equals a fresh replay of the games."),
    "in_list": N_("In the list {name}, {what}"),
    "lines": N_("the stored ratings of {names} differ from a fresh replay."),
    "history": N_("the stored changes from {day} on differ from a fresh replay."),
    "early_history": N_("the earliest stored changes differ from a fresh replay."),
    "period": N_("the latest games are not stored as a fresh replay has them."),
    "never_still": N_("The list {name} kept changing while it was being checked. Try again at a quieter time."),
    "remedy": N_("The games themselves are safe. Work the ratings out again with rankbook verify --repair."),
}

BACKUP: dict[str, Message] = {
    "written": N_("Backed up to {file}. It holds private details, so keep it somewhere safe."),
    "restored": N_("Restored from {file}."),
    "own_file": N_("That is one of the record book's own files. Give the backup another name."),
    "unreadable": N_("Cannot read this backup ({cause}). Check its name and folder."),
    "damaged": N_("This is not a Rankbook backup, or it is damaged. Nothing was changed: try another copy."),
    "no_room": N_("The backup was not written ({cause}). Check that the disk has room, or name a file on another."),
    "would_overwrite": N_(
        "There is a record book here already. Add --overwrite to replace it, or name an empty folder with --data."
    ),
    "set_aside": N_("The record book that was here is kept as {file}."),
    "being_served": N_("Another Rankbook is serving this record book, so nothing was changed. Stop it, and try again."),
    "operator_restores": N_("On a public server, a backup is restored by whoever runs the server."),
    "gone": N_("That backup is no longer here. Choose it again."),
    "no_folder": N_("There is no folder “{folder}”. Plug the stick in or make the folder, and paste its whole path."),
    "own_folder": N_("That is inside the record book's own folder, and would be lost with it. Choose another."),
    "not_copied": N_("The backup was not copied to {folder} ({cause}). Plug it in, or choose another folder."),
    "passphrase": N_("Passphrase"),
    "short_passphrase": N_("A passphrase needs at least {least} characters. A few words will do."),
    "needs_passphrase": N_("This backup is locked. Give the passphrase that was set when it was made."),
    "wrong_passphrase": N_(
        "That passphrase does not open this backup, or the file is damaged. Try an earlier passphrase, or another copy."
    ),
    "adjustments_left_out": N_("An export leaves out teachers' adjustments, accounts and the log. A backup has them."),
}
