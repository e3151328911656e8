"""Ladders: their rules, and keeping one in the record book."""

from rankbook.wording.messages import N_, Message, Plural

LADDER: dict[str, Message] = {
    "already_on": N_("{name} is on the ladder already, at position {position}."),
    "too_few_games": Plural(
        "Joining takes {needed} completed rated game, and {name} has {games}.",
        "Joining takes {needed} completed rated games, and {name} has {games}.",
        "needed",
    ),
    "low_confidence": N_(
        "Joining takes a rating confidence of {needed}%, and {name} has {confidence}%. More rated games raise it."
    ),
    "not_on": N_("{name} is not on the ladder, and would have to join it first."),
    "not_above": N_("{name}, at position {own}, can only challenge upwards, and {opponent} is at position {theirs}."),
    "out_of_reach": N_(
        "{name} can challenge up to position {reach}, and {opponent} is at position {theirs}. "
        "A win against somebody within reach brings them closer."
    ),
    "already_playing": N_("{name} and {opponent} have an open challenge already, which has to finish first."),
    "too_soon": N_("{name} and {opponent} finished a game on {ended}, and can play again from {time}."),
    "on_holiday": N_("{opponent} is on holiday, and can be challenged once they are back."),
    "outgoing_full": Plural(
        "{name} has {count} open challenge, the most allowed. It has to finish first.",
        "{name} has {count} open challenges, the most for a non-subscriber. One has to finish first.",
    ),
    "incoming_full": Plural(
        "{opponent} is defending {count} challenge, the most at position {theirs}. It has to finish first.",
        "{opponent} is defending {count} challenges, the most at position {theirs}. One has to finish first.",
    ),
    "no_challenge": N_("{name} and {opponent} have no open challenge. A result counts only after a challenge."),
    "no_top_band": N_("one entry needs from_position = 1."),
}

LADDERS: dict[str, Message] = {
    "joined": N_("{name} joined."),
    "withdrew": N_("{name} withdrew."),
    "removed": N_("{name} was removed by an organiser."),
    "absent": N_("{name} was removed for being away too long."),
    "challenged": N_("{name} challenged {opponent}."),
    "beat": N_("{name} beat {opponent}."),
    "drew": N_("{name} drew with {opponent}."),
    "forfeited": N_("{name} forfeited to {opponent}."),
    "overdue": N_("{name} forfeited to {opponent} at the deadline."),
    "cancelled": N_("The game of {name} and {opponent} was called off."),
    "climbed": N_("{name} climbed from {before} to {after}."),
    "and_climbed": N_("{name} beat {opponent}, and climbed from {before} to {after}."),
    "no_player": N_("Your account is not linked to a player. Ask the club's owner to link it."),
    "rules_changed": N_("The rules were changed."),
    "ended": N_("This game has ended already. If its result is wrong, an organiser can correct it."),
    "not_their_game": N_("This game is between {name} and {opponent}. Name one of them."),
    "wrong_winner": N_("A win or a forfeit needs its winner, and a draw or a cancelled game has none."),
    "older_game_first": N_("These two have an older challenge open. Give its result first."),
    "list_in_use": N_("The ladder {ladder} takes its ratings from the list {name}. Delete the ladder first."),
    "merge_both": N_(
        "Both have a place on the ladder {ladder}, or an unfinished game there against each other. "
        "Remove one from it and call off any such game, and then merge them."
    ),
    "audit_created": N_("Created the ladder {name}."),
    "audit_edited": N_("Changed the ladder {name}."),
    "audit_deleted": N_("Deleted the ladder {name}."),
    "audit_removed": N_("Removed {player} from the ladder {name}."),
    "audit_settled": N_("Settled the game of {player} and {opponent} on the ladder {name}."),
    "verify": N_("On the ladder {name}, {what}"),
    "verify_positions": N_("the stored positions differ from a fresh replay."),
    "verify_members": N_("what is stored about {names} differs from a fresh replay."),
    "verify_moves": N_("the stored history of positions differs from a fresh replay."),
    "verify_challenges": N_("the open challenges differ from those in its log."),
    "lapsed": N_("The game of {name} and {opponent} was called off at the deadline, as {opponent} was on holiday."),
    "unanswered": N_("The report got no answer, and so it counts."),
    "report_changed": N_("The other player has changed their answer, so nothing was confirmed. Read it again."),
    "nothing_reported": N_("This player has given no answer that could be taken back."),
    "no_range": N_("With a range of 0 nobody could challenge the top. Give “reach.places” 1 or more."),
    "audit_dates": N_("Brought the dates of the ladder {name} back from the future."),
}
