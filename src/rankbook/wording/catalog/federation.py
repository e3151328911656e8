from rankbook.wording.messages import N_, Message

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
}
