from rankbook.wording.messages import N_, Message

MESSAGES: dict[str, Message] = {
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
}
