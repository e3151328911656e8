"""Pairing lists, result slips and wall charts."""

from rankbook.wording.messages import N_, Message, Plural

MESSAGES: dict[str, Message] = {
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
