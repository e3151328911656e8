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
}
