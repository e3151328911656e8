from rankbook.wording.messages import N_, Message

MESSAGES: dict[str, Message] = {
    "bad_cell": N_(
        'Round {round} has "{text}", which is not an opponent\'s number and a result. '
        "Write it like 12+, 7-/w or 5w1, or write bye, or leave it empty for an absence."
    ),
    "bad_grid_cell": N_('"{text}" is not a result. Write 1, ½ or 0, or leave it empty for a game not yet played.'),
    "grid_disagrees": N_(
        'The two sides of a game disagree: {name} has "{cell}" and {opponent} has "{other_cell}". Correct one of them.'
    ),
    "totals": N_("The total differs from the results for {names}. The results are used."),
    "second_table": N_("A second cross table begins here. Put each table on a sheet or in a file of its own."),
    "unclear": N_(
        "This begins as a cross table, but its columns cannot be told apart. Separate them with tabs, or use a sheet."
    ),
    "swiss_manager": N_(
        "This is Swiss-Manager's own file, which only Swiss-Manager can read. "
        "Export the tournament from there as a FIDE report (TRF), and give that file."
    ),
    "short_header": N_(
        "The header has {headings} cells and the rows have {cells}, so the rounds cannot be told from the other "
        "columns. Give every column a heading."
    ),
    "mcmahon": N_("Column {column} is taken as the McMahon score, so the players are placed by it and not by wins."),
    "other_order": N_(
        "The table's places do not follow the points of its games, and no column says what they follow. Rankbook "
        "places by the points."
    ),
}
