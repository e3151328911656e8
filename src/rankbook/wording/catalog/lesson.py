"""Pairings in a lesson."""

from rankbook.wording.messages import N_, Message, Plural

MESSAGES: dict[str, Message] = {
    "strengths": N_("Both are free, at {high} and {low}."),
    "both_free": N_("Both are free."),
    "not_met": N_("They have not met lately."),
    "met_lately": N_("They have met lately, but other games would have been less even or less new."),
    "met_today": N_("They have met today, but nobody else who is free suits them better."),
    "waiting": Plural("{names} waits for the next who is free.", "{names} wait for the next who are free.", "names"),
    "nobody_came": N_("Nobody is ticked. Tick those who came."),
    "not_playing": N_("That game has a result by now, or was cancelled already."),
    "no_awards": N_("A lesson gives no norm and no certificate."),
    "no_such_class": N_("There is no class {name}. It may have been renamed: pick it again under Lessons."),
    "stays": N_("A lesson that has games cannot become a tournament. Start a new event."),
    "small_board": N_("On {size}×{size}, a stone stands for {ranks} ranks."),
    "name_blank": N_("Give the class a name."),
    "name_taken": N_("There is a class {name} already. Rename that one first, or choose another name."),
    "by_table": N_("Who plays at each table"),
    "audit_renamed": N_("Renamed the class {old} to {new}."),
    "audit_paused": N_("Stopped the new games at {event}."),
    "audit_resumed": N_("Went on pairing at {event}."),
    "all_playing": N_("Everybody is still playing. Enter a result, then pair again."),
    "still_playing": Plural(
        "{names} is still playing. Enter that result first.",
        "{names} are still playing. Enter their results first.",
        "names",
    ),
}
