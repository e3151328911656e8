from rankbook.wording.messages import N_, Message, Plural

MESSAGES: dict[str, Message] = {
    "unknown_list": N_(
        "This is not a list of players from FIDE, the EGD, the AGA or the Chess Federation of Canada. Choose the file "
        "just as the federation gives it."
    ),
    "damaged_list": N_("The list is empty, damaged or cut short, so it was not loaded. Fetch it again."),
    "too_many": N_("A list is read up to {most:,} players, and this has more. Check that it is the right file."),
    "too_large": N_("A list is read up to {megabytes:,} MB, and this is larger. Check that it is the right file."),
    "not_the_list": N_(
        "{address} answered with something other than the list. Open that address in a browser, save the list, and "
        "load the file here."
    ),
    "unreachable": N_(
        "{address} could not be reached ({cause}). Try again when this computer is online, or load a file."
    ),
    "cut_short": N_("The download broke off before its end. Try again."),
    "unwritable": N_("The list could not be saved ({cause}). FIDE's needs about 400 MB of free room."),
    "interrupted": N_("Loading stopped before it was finished. Start it again."),
    "busy": N_("Another list is being loaded. Wait until it is finished."),
    "loaded": N_("The {federation} list is loaded."),
    "scale_club": N_("The club's own rating"),
    "scale_fide": N_("FIDE standard rating"),
    "scale_fide_rapid": N_("FIDE rapid rating"),
    "scale_fide_blitz": N_("FIDE blitz rating"),
    "scale_cfc": N_("Canadian regular rating"),
    "scale_cfc_quick": N_("Canadian quick rating"),
    "scale_egd": N_("EGD rank and rating"),
    "scale_aga": N_("AGA rank and rating"),
    "audit_chosen": N_("Chose the club's federation."),
    "audit_rating": N_("Recorded the {federation} rating of {player} as of {day}."),
    "not_listed": N_("The {federation} list has nobody with the number {number}. Search for the player again."),
    "unrated": N_("unrated"),
    "entered_new": N_("{name} ({strength}) is entered, and added to the club."),
    "entered_known": N_("{name} ({strength}), whom the club has already, is entered."),
    "entered_already": N_("{name} was entered already, and now has the list's number and official rating."),
    "number_twice": N_("Two players cannot both be number {numbers} in the list. Correct one of them."),
    "matched": Plural(
        "{count} player has their number and rating from the {federation} list.",
        "{count} players have their numbers and ratings from the {federation} list.",
    ),
    "reseeded": Plural(
        "The rank or rating of {count} entry has changed.", "The ranks or ratings of {count} entries have changed."
    ),
    "now_unrated": N_(
        "No such rating is known for {names}, so they are seeded as unrated. Their entries can be given one."
    ),
    "entries_stay": N_("A round has been paired, so those who are entered keep the ranks and ratings that they have."),
    "not_fides_ratings": N_("The event was not seeded by FIDE's ratings, so the ratings in the file are not FIDE's."),
    "ratings_kept": N_("No such rating is known for {names}, who keep the one that they were entered with. Check it."),
}
