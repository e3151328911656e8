"""Files for other programs, and printed documents."""

from rankbook.wording.messages import N_, Message, Plural, WithRemedy

EXPORT: dict[str, Message] = {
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

NEEDS: dict[str, Message] = {
    "date": N_("{receiver} needs the date of the event, and it has no date."),
    "place": N_("{receiver} needs the town where the event was played."),
    "country": N_("{receiver} needs the country where the event was played, in two letters such as FR."),
    "fide_country": N_("{receiver} needs the federation that hosts the event, in three letters such as NED."),
    "arbiter": N_("{receiver} needs the name of the chief arbiter."),
    "chess_clock": N_("{receiver} needs the time control, such as 90+30."),
    "go_clock": N_("{receiver} needs the time control, such as 45 min + 3x30s byo-yomi. It decides the event's class."),
    "go_clock_unclear": N_(
        "{receiver} needs the main time and the overtime, which “{text}” does not give plainly. Write it like "
        "45 min + 3x30s byo-yomi, 30+10, or 60 min + 15 moves in 5 min."
    ),
    "too_fast": N_(
        "“{text}” is too fast for the EGD's lowest class, which needs 25 minutes of main time (20 with an increment) "
        "and 30 with the overtime."
    ),
    "komi": N_("{receiver} needs the komi of an even game."),
    "size": N_("The EGD rates games on the 19×19 board, and this event's is {size}×{size}."),
    "rank": N_("{receiver} needs every player's rank. There is none for {names}, so 30k is written."),
    "fide_id": N_("{receiver} needs every player's FIDE ID. It is missing, mistyped or shared for {names}."),
    "egf_pin": N_("The EGD PIN is mistyped or shared for {names}. Only a newcomer to {receiver} may have none."),
    "aga_id": N_(
        "{receiver} needs every player's AGA number. It is missing, mistyped or shared for {names}, so the file has "
        "made-up numbers for them. Do not send it as it is: those games would be refused, or rated for somebody else."
    ),
    "ffg_licence": N_(
        "{receiver} needs the licence number of every player from France. It is missing, mistyped or shared for "
        "{names}."
    ),
    "federations": N_("{receiver} needs every player's federation, in three letters such as NED. Give it for {names}."),
    "countries": N_("{receiver} needs every player's country, in two letters such as FR. Give it for {names}."),
    "latin_name": N_("{receiver} needs names in Latin letters, and the file's spelling is only a guess for {names}."),
    "results": Plural("{count} game has no result yet.", "{count} games have no result yet."),
}

DOCUMENT: dict[str, Message] = {
    "go_heading": N_("Go Rank Certificate"),
    "chess_heading": N_("Chess Title Diploma"),
    "opening": N_("This certifies that"),
    "go_attained": N_("has attained the rank of"),
    "chess_attained": N_("has earned the title of"),
    # Translators: two forms, for languages that write "first" differently.
    "kyu": Plural("{number} kyu", "{number} kyu", "number"),
    "dan": Plural("{number} dan", "{number} dan", "number"),
    "go_scale": N_("on the North American and European scale"),
    "partner": N_("in partnership with {partner}"),
    "school_label": N_("School or club"),
    "date_label": N_("Date"),
    "signature_label": N_("Signature"),
    "serial": N_("No. {serial}"),
    "nothing_to_print": N_("Nobody has earned a certificate or a title, so there is nothing to print."),
    "name_unprintable": N_(
        "The name of {name} cannot be printed: Rankbook's fonts have no {characters}. "
        "Give another spelling under {column} on the players sheet."
    ),
    "text_unprintable": N_("“{text}” cannot be printed: Rankbook's fonts have no {characters}. Spell it another way."),
    "url_too_long": N_("The address {url} is too long for a QR code. Use one of at most {most} characters."),
    "image_unreadable": N_("The picture {file} cannot be opened. Check its name and folder."),
    "image_kind": N_("{file} is not a PNG, JPEG or SVG picture. Save it as one of those."),
    "image_damaged": N_("The picture {file} is damaged, or uses something that cannot be printed. Save it as a PNG."),
    "image_linked": N_("The picture {file} links to another file. Embed that file in it, or save it as a PNG."),
    "image_too_large": N_("The picture {file} is larger than {megabytes} MB. Save a copy about 1000 pixels wide."),
    "image_too_many_pixels": N_(
        "The picture {file} has more than {megapixels} million pixels. Save a copy about 1000 pixels wide."
    ),
    "school_unreadable": N_("The school file cannot be opened. Check its name and folder."),
    "school_syntax": N_('This is not valid TOML: {error}. Write each line as name = "My School", and paths with /.'),
    "school_key_misspelt": N_("A school file has no key “{name}”. Did you mean “{meant}”?"),
    "school_key_unknown": N_("A school file has no key “{name}”. Its keys are {known}."),
    "school_not_text": N_("“{name}” must be text in quotation marks."),
    "school_choice": N_("“{name}” cannot be “{value}”. The choices are {choices}."),
    "school_language": N_("“{name}” cannot be “{value}”. Give a language code such as en, fr or zh_CN."),
}

# Pairing lists, result slips and wall charts.
PRINTOUT: dict[str, Message] = {
    "by_table": N_("Round {round}: pairings by table"),
    "by_name": N_("Round {round}: pairings by name"),
    "round": N_("Round {round}"),
    "table_number": N_("Table {table}"),
    "table": N_("Table"),
    "white": N_("White"),
    "black": N_("Black"),
    "result": N_("Result"),
    "name": N_("Name"),
    "plays": N_("Plays"),
    "opponent": N_("Opponent"),
    "handicap": N_("Handicap"),
    "stones": Plural("{count} stone", "{count} stones"),
    "komi": N_("komi {komi}"),
    "bye": N_("Bye"),
    "rest": N_("Rests"),
    "won": N_("Won"),
    "draw": N_("Draw"),
    "jigo": N_("Jigo"),
    "signature": N_("Signature"),
    "place": N_("Place"),
    "number": N_("No."),
    "club": N_("School or club"),
    "clubs": N_("Schools and clubs"),
    "score": N_("Score"),
    "total": N_("Total"),
    "counted": N_("Players who count"),
    "why": N_("What decided it"),
    "trophies": N_("Trophies: {division}"),
    "go_key": N_(
        "7+/b2: beat No. 7 as Black, with handicap 2. - lost, = jigo, ? no result yet, ! forfeit. "
        "0+, 0= and 0-: 1, ½ and 0 points without a game."
    ),
    "chess_key": N_(
        "7w½: drew with No. 7 as White. + and - forfeits, * no result yet. -1, -½ and -0: points without a game."
    ),
}
