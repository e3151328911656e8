"""Pairings in which everybody plays everybody."""

from rankbook.wording.messages import N_, Message, Plural, WithRemedy

MESSAGES: dict[str, Message] = {
    "by_table": N_(
        "Everybody plays everybody. In round {round} the Berger table gives No. {white} White against No. {black}."
    ),
    "return_game": N_("This is the return game, with the colours reversed."),
    "rest": N_(
        "The field is odd, and it is {name}'s turn to rest. Everybody rests equally often, so it earns no point."
    ),
    "opponent_absent": N_("{name} was due to play {other}, who is absent, and so has a bye."),
    "section_over": N_("{name} has no more games: this section is smaller, and has played all its rounds."),
    "game_left": N_("Everybody plays everybody, and these two still have a game to play."),
    "nobody_free": N_("{name} rests, for no point: nobody whom they still have to play is free."),
    "off_the_tables": N_(
        "After a late entry or games set by hand, no Berger table fits this event. "
        "The games still missing are paired instead, which can take extra rounds."
    ),
    "all_met": N_("The round robin is over: those present have all played one another."),
    "over": Plural(
        "The round robin is over: {players} players take {count} round.",
        "The round robin is over: {players} players take {count} rounds.",
    ),
    "play_again": WithRemedy(
        command=N_("For return games with the colours reversed, use --double."),
        page=N_("For return games with the colours reversed, make it a double round robin."),
    ),
    "too_many": WithRemedy(
        N_("A round robin is for up to {most} players, and this has {count}."),
        command=N_("Use sections, or another --system."),
        page=N_("Use sections."),
    ),
}
