from rankbook.wording.messages import N_, Message, Plural

MESSAGES: dict[str, Message] = {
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
