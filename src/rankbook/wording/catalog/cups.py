"""Knock-outs in the record book."""

from rankbook.wording.messages import N_, Message

MESSAGES: dict[str, Message] = {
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
