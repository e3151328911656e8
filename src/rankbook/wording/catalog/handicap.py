from rankbook.wording.messages import N_, Message, Plural

MESSAGES: dict[str, Message] = {
    "novices": N_("Both are novices."),
    "novice_up": N_("A novice always gets the same handicap against a player of a higher group."),
    "same_rank": N_("Both are {rank}."),
    "reduced": Plural(
        "They are {gap} rank apart, and the {group} group plays the difference less {reduction}.",
        "They are {gap} ranks apart, and the {group} group plays the difference less {reduction}.",
        "gap",
    ),
    "full": Plural(
        "They are {gap} rank apart, and the {group} group plays the full difference.",
        "They are {gap} ranks apart, and the {group} group plays the full difference.",
        "gap",
    ),
    "most": N_("No game has more than {stones} stones."),
    "even": N_("The game is even, with komi {komi}: either may take Black."),
    "no_komi": N_("The {black} takes Black with no stones, and komi is {komi}."),
    "stones": N_("The {black} takes Black with {stones} stones, and komi is {komi}."),
    "levels": Plural("They are {gap} level apart.", "They are {gap} levels apart.", "gap"),
    "too_far": N_("No handicap is enough past {most} levels, so the game will not be rated."),
    "no_points": N_("A player ranked {rank} has no rating points, so the game will not be rated."),
    "chinese_scale": N_("Ranks are taken on the North American and European scale, where 15k is about 4级 in China."),
    "not_a_rank": N_('"{text}" is not a rank. Write it like 15k or 3d.'),
    "no_table": N_('The rulebook "{name}" has no handicaps. Use cga or igs, or an edited copy of one.'),
}
