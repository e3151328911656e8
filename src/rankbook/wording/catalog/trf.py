from rankbook.wording.messages import N_, Message

MESSAGES: dict[str, Message] = {
    "out_of_columns": N_(
        "This player's line is out of its columns: the start number belongs in 5-8, the name in 15-47, the rating in "
        "49-52 and round 1 in 92-99. Line it up with spaces, or export the file again."
    ),
    "bad_cell": N_(
        'Round {round} has "{text}", which is not an opponent, a colour and a result in their columns. '
        'Write it like "  12 w 1" or "0000 - U".'
    ),
    "bye_with_opponent": N_(
        'Round {round} has "{text}": a bye or an absence, but with an opponent. Write the opponent as 0000, or '
        "correct the result."
    ),
    "round_dates": N_("The round dates do not fit the event's dates or are out of order, so they are left out."),
    "totals": N_(
        "The total differs from the rounds for {names}. The rounds are used. If a bye is missing, write it in its "
        'round as "0000 - U", or as "0000 - H" for half a point.'
    ),
}
