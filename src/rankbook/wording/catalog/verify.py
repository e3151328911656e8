from rankbook.wording.messages import N_, Message

MESSAGES: dict[str, Message] = {
    "sound": N_("Every stored rating equals a fresh replay of the games."),
    "in_list": N_("In the list {name}, {what}"),
    "lines": N_("the stored ratings of {names} differ from a fresh replay."),
    "history": N_("the stored changes from {day} on differ from a fresh replay."),
    "early_history": N_("the earliest stored changes differ from a fresh replay."),
    "period": N_("the latest games are not stored as a fresh replay has them."),
    "never_still": N_("The list {name} kept changing while it was being checked. Try again at a quieter time."),
    "remedy": N_("The games themselves are safe. Work the ratings out again with rankbook verify --repair."),
}
