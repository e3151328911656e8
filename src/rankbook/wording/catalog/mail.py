from rankbook.wording.messages import N_, Message

MESSAGES: dict[str, Message] = {
    "subject": N_("{club}: {subject}"),
    "challenge_subject": N_("{name} challenges you"),
    "challenge": N_("{name} has challenged you on the ladder “{ladder}”. Its page has your colour and the settings."),
    "deadline": N_("Play by {time}, or you lose by forfeit."),
    "reported_subject": N_("{name} has reported your game"),
    "reported": N_("{name} has reported the result of your game on the ladder “{ladder}”. Confirm it, or dispute it."),
    "warning_subject": N_("Your place on “{ladder}” is at risk"),
    "warning": N_(
        "You have been away for a while, and will be taken off the ladder “{ladder}” at {time}. To keep your place, "
        "come back or set your holiday flag before then."
    ),
    "removed_subject": N_("You are no longer on “{ladder}”"),
    "removed_absent": N_("You were away for too long, and have been taken off the ladder “{ladder}”."),
    "removed": N_("An organiser has taken you off the ladder “{ladder}”."),
    "reset_subject": N_("Choose a new password"),
    "reset": N_(
        "Somebody asked for a new password for the username “{username}”. If it was not you, ignore this mail: your "
        "password stays as it is. This link works once, within a day:"
    ),
    "test_subject": N_("Test"),
    "test": N_("Rankbook can send mail to this address."),
    "counts_from": N_("If you do not answer, it counts from {time}."),
    "dispute_subject": N_("A result on “{ladder}” is disputed"),
    "dispute": N_("The two players disagree. Unless they agree first, it waits for an organiser to settle it."),
    "disputed_subject": N_("{name} disputes your report"),
    "disputed": N_(
        "{name} has given another answer about your game on the ladder “{ladder}”. If they are right, accept it. "
        "Otherwise an organiser will settle it."
    ),
    "open_again_subject": N_("Your game is open again"),
    "open_again": N_("The report of your game on the ladder “{ladder}” has been taken back."),
    "released_subject": N_("{name} has left the ladder"),
    "released": N_("{name} has left the ladder “{ladder}”. Your game is now a standard game, which moves nobody."),
    "ended_subject": N_("Your ladder game has ended"),
    "somebody_gone": N_("a player who has left the club"),
    "called_off": N_("Your game with {name} on the ladder “{ladder}” has been called off."),
    "drawn": N_("Your game with {name} on the ladder “{ladder}” counts as a draw."),
    "won": N_("Your game with {name} on the ladder “{ladder}” counts as your win."),
    "lost": N_("Your game with {name} on the ladder “{ladder}” counts as your loss."),
    "won_by_forfeit": N_("You have won your game with {name} on the ladder “{ladder}” by forfeit."),
    "lost_by_forfeit": N_("You have lost your game with {name} on the ladder “{ladder}” by forfeit."),
    "confirm_subject": N_("Confirm your address"),
    "confirm": N_(
        "Somebody has registered with this address. If it was not you, ignore this mail. If it was, open this link "
        "within a day:"
    ),
    "waiting_subject": N_("Somebody has registered"),
    "waiting": N_("A player has registered, and waits for an owner to let them in."),
    "approved_subject": N_("Your account is ready"),
    "approved": N_("You can now sign in as “{username}”, with the password that you chose."),
}
