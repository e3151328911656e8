from rankbook.wording.messages import N_, Message, Plural, WithRemedy

MESSAGES: dict[str, Message] = {
    "nobody": N_("There are no players to write. Give a file with games or a list of players."),
    "no_games": WithRemedy(
        N_("The {format} format reports games, and there are none for it."),
        command=N_("Convert to players or json instead."),
    ),
    "too_many_players": WithRemedy(
        N_("The {format} format holds {most} players, and there are {count}."),
        command=N_("Split the event, or convert to csv or json."),
    ),
    "too_many_rounds": WithRemedy(
        N_("The {format} format holds {most} rounds here, and these games take {count}."),
        command=N_("Split them into events, or convert to csv or json."),
    ),
    "other_sport": N_("The {format} format is meant for another game than this event's."),
    "rounds_numbered": N_(
        "Games that had no round, or a player twice in one, are put in rounds in their order of play."
    ),
    "score_alone": N_("The event's tie-breaks cannot be worked out, so the places go by the score alone."),
    "columns": WithRemedy(
        N_("The {format} format cannot hold {columns}."), command=N_("Convert to json to keep everything.")
    ),
    "family_first": WithRemedy(
        N_("The first word is written as the family name for {names}."),
        command=N_("If that is wrong, give family_name and given_name in a players sheet."),
        page=N_("Their details can say otherwise."),
    ),
    "respelt": N_("The {format} format cannot hold these names in full, so they are shortened or respelt: {names}."),
    "namesakes": N_("{format} needs distinct names, so a number is added to {names}."),
    "no_rank": N_("The {format} format needs a rank of 30k or stronger, so 30k is written for {names}."),
    "country": N_("The {format} format needs a country of two letters, so it is left out for {names}."),
    "club_cut": N_("The {format} format has four letters for a club, so it is cut short for {names}."),
    "too_wide": N_("A federation, an id or a rating does not fit its columns, and is left out, for {names}."),
    "renumbered": N_("Start numbers must run from 1 without a gap, so they change for {names}."),
    "never_played": N_("The {format} format lists only those who played, so it leaves out {names}."),
    "not_dutch": N_(
        "Round {round} is not paired as FIDE's Dutch rules of 2026 would pair it, so the file calls the event a "
        "Swiss of its own kind."
    ),
    "rounds_unplanned": N_("The planned number of rounds is not given, so the file says {count}."),
    "as_unplayed": Plural(
        "The {format} format rates every game that it lists, so {count} forfeit, free or unfinished game is written "
        "as not played.",
        "The {format} format rates every game that it lists, so {count} forfeits, free or unfinished games are "
        "written as not played.",
    ),
    "no_byes": Plural(
        "The {format} format has no place for byes, so {count} is left out.",
        "The {format} format has no place for byes, so {count} are left out.",
    ),
    "both_win": Plural(
        "The {format} format cannot give both players the win, so {count} game is written without a result.",
        "The {format} format cannot give both players the win, so {count} games are written without a result.",
    ),
    "several_byes": Plural(
        "OpenGotha keeps one bye in a round, and will drop the others in round {rounds}.",
        "OpenGotha keeps one bye in a round, and will drop the others in rounds {rounds}.",
        "rounds",
    ),
    "not_reported": Plural(
        "The {format} format has no place for byes, draws, forfeits or free games, so {count} is left out.",
        "The {format} format has no place for byes, draws, forfeits or free games, so {count} are left out.",
    ),
    "half_byes": Plural(
        "The {format} format has no half-point bye, so {count} is written as an absence.",
        "The {format} format has no half-point bye, so {count} are written as absences.",
    ),
    "as_forfeits": Plural(
        "{count} free or pair game is marked as a forfeit, so that it is not rated.",
        "{count} free or pair games are marked as forfeits, so that they are not rated.",
    ),
    "as_rated": Plural(
        "{format} cannot mark a game as free or pair, so {count} is written as an ordinary game.",
        "{format} cannot mark a game as free or pair, so {count} are written as ordinary games.",
    ),
    "stones": Plural(
        "The {format} format holds nine stones at most, so {count} handicap is written as nine.",
        "The {format} format holds nine stones at most, so {count} handicaps are written as nine.",
    ),
    "colours": Plural(
        "Pairing programs need colours, so {count} game whose colours are unknown is given some.",
        "Pairing programs need colours, so {count} games whose colours are unknown are given some.",
    ),
}
