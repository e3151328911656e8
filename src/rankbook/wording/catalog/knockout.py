"""Knock-outs: their stages, why two meet, and how far each got."""

from rankbook.wording.messages import N_, Message, Plural

MESSAGES: dict[str, Message] = {
    "score": N_("matches won; the places go by how far each got"),
    "bracket": N_("Bracket"),
    "final": N_("Final"),
    "semi_final": N_("Semi-final"),
    "quarter_final": N_("Quarter-final"),
    "last": N_("Last {left}"),
    "third_place": N_("Match for third place"),
    "of_plate": N_("{stage} of the plate"),
    "stage": N_("{stage}."),
    "group": N_("Group {group}."),
    "seeds": N_("Seed {high} meets seed {low}."),
    "both_through": N_("They are the two who came through this part of the bracket."),
    "both_lost_first": N_("Both lost their first match."),
    "both_lost": N_("Both lost their semi-finals."),
    "bye": N_("{name} has a bye as seed {seed}: the bracket is not full, and the best seeds rest."),
    "game_of": N_("Game {game} of {games}."),
    "playoff": N_("The match was level, so this is game {game} of two at {clock}."),
    "armageddon": N_("The match is level, so this game decides: with a draw, {name} goes through as Black."),
    "decider": N_("The match is level, so this game decides, with a half point in the komi."),
    "replay": N_("The teams are level on every board, so they play again."),
    "absent": Plural("{names} is absent, and loses by forfeit.", "{names} are absent, and lose by forfeit.", "names"),
    "over": N_("The knock-out is over."),
    "section_over": N_("The knock-out of {section} is over."),
    "too_late": Plural(
        "{names} was not there for round 1, and so is not in the bracket.",
        "{names} were not there for round 1, and so are not in the bracket.",
        "names",
    ),
    # How far each got.
    "won": N_("{stage}: {name} won."),
    "lost": N_("{stage}: {name} lost to {winner}."),
    "both_out": N_("{stage}: {name} and the opponent both forfeited."),
    "is_in": N_("{stage}: {name} is still in."),
    "in_group": N_("{name} is number {place} in their group."),
    "alone": N_("{name} has no opponent."),
    "void": Plural(
        "{count} game, in round {round}, does not follow from the seeds and the results before it, and is not counted.",
        "{count} games, from round {round} on, do not follow from the seeds and the results before them, "
        "and are not counted.",
    ),
    # Refusals.
    "game_label": N_("{white} – {black} (round {round})"),
    "strays": N_(
        "The seeds and the earlier results do not lead to {games}. If a result was corrected, remove what was paired "
        "after it and pair again. Otherwise use the same list of players and settings as in round 1."
    ),
    "nothing_by_hand": N_("In a knock-out the bracket decides who meets. To change it, change the order of the seeds."),
    "groups_too_small": N_(
        "{count} entrants are too few for {groups} groups. Each group needs two, and as many as go through from it."
    ),
    "qualifiers_need_groups": N_("--qualifiers says how many go through from each group. Add --groups."),
}
