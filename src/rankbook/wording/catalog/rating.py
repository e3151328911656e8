from rankbook.wording.messages import N_, Message

MESSAGES: dict[str, Message] = {
    "won": N_("Won"),
    "drew": N_("Drew"),
    "lost": N_("Lost"),
    "elo": N_(
        "{outcome} against a player rated {opponent:.0f}. The ratings predicted {expected:.2f} of a point, "
        "so {k} × ({score} − {expected:.2f}) gives {change:+}."
    ),
    "bye": N_("Not rated: a bye is no game."),
    "absent": N_("Not rated: absent from this round."),
    "forfeit": N_("Not rated: the game was not decided on the board."),
    "unfinished": N_("Not rated: the game has no result yet."),
    "free": N_("Not rated: this was a free game."),
    "pair": N_("Not rated: this was a pair game."),
    "history": N_("Already counted in the rating that was brought in as of {as_of}."),
    "before_games": N_("No game counts, because the first was played on {first}, after the day asked for."),
    "adjusted": N_("Set by a teacher: {why}"),
}
