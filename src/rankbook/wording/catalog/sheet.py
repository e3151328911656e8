from rankbook.wording.messages import N_, Message, Plural, WithRemedy

MESSAGES: dict[str, Message] = {
    "dates_ambiguous": WithRemedy(
        N_("The date {text} is ambiguous: day-first it is {dmy}, and month-first {mdy}."),
        command=N_("Give --dates dmy or --dates mdy."),
    ),
    "dates_mixed": N_(
        "The date {text} is ambiguous, because {dmy} is day-first and {mdy} is month-first. "
        "Write the dates one way, best as 2020-11-08."
    ),
    "dates_immaterial": N_("The dates could be day-first or month-first. The answer is the same either way."),
    "birth_years_only": WithRemedy(
        N_("The dates of birth could be day-first or month-first, so only their years were kept."),
        command=N_("Give --dates dmy or --dates mdy to keep the days."),
    ),
    "one_nil_ambiguous": WithRemedy(
        N_("Black's column stands before White's, so {text} is ambiguous."),
        command=N_("Give --one-nil white if 1-0 means that White won, or --one-nil black if it means that Black won."),
    ),
    "b_ambiguous": N_("{text} is ambiguous under French headings: Blanc or Black. Write Blanc or Noir instead."),
    "result_or_name": N_("{text} is both a result and a player's name here. Write 1-0 or 0-1 instead."),
    "result_is_date": N_(
        "A spreadsheet has turned this result into the date {text}, and it cannot be told what was typed. "
        "Format the column as text and type the results again, or write W and B."
    ),
    "result_was_date": Plural(
        "A spreadsheet turned a result into the date {text}. It was read as 1-0.",
        "A spreadsheet turned {count} results into the date {text}. They were read as 1-0.",
    ),
    "unknown_result": N_(
        '"{text}" is not a result. Write 1-0 if White won, 0-1 if Black won, 1/2-1/2, or the winner\'s name. '
        "For a game won by default write +/- or -/+, and for one still to be played *."
    ),
    "unknown_rank": N_('"{text}" is not a rank. Write it like 15k or 3d, or leave the cell empty.'),
    "unknown_date": N_('"{text}" is not a date. Write it like 2020-11-08.'),
    "unknown_kind": N_('"{text}" is not a kind of game. Write free, pair or ladder, or leave the cell empty.'),
    "unknown_action": N_('"{text}" is not an action. The actions are {actions}.'),
    "not_a_number": N_('"{text}" in the {column} column is not a number. Correct it, or leave the cell empty.'),
    "not_whole": N_('"{text}" in the {column} column is not a whole number. Correct it, or leave the cell empty.'),
    "out_of_range": N_('"{text}" in the {column} column is not between {low} and {high}. Correct it.'),
    "not_yes_or_no": N_('"{text}" in the {column} column is neither yes nor no. Write one of the two.'),
    "bye_with_opponent": N_(
        "The result is {text}, but the row has both {white} and {black}. Remove one, or write +/- or -/+ for a forfeit."
    ),
    "no_players": N_("This row has a result but no players. Fill in their names, or delete the row."),
    "opponent_missing": N_("{name} has no opponent and no result. Fill them in, or write bye as the result."),
    "name_missing": N_("This row has no name. Fill it in, or delete the row."),
    "player_twice": N_(
        "{name} is also on line {line}, with other details. Delete one row or, for two children, give each a school, "
        "class or birth year in a column of its own."
    ),
    "player_repeated": N_("{name} is also on line {line}, and counts once."),
    "action_lacks": N_("This {action} has no {column}. Fill it in."),
    "column_missing": N_("The header has no {column} column. A sheet of games needs white, black and result."),
    "column_twice": N_('Two columns are called "{heading}". Rename or delete one.'),
    "too_many_cells": N_(
        "This row has {cells} cells, and the header {columns}. Put quotes round any cell that has the separator in it."
    ),
    "unclosed_quote": N_("A quotation mark opens here and does not close. Remove it, or add the closing one."),
    "cell_too_long": N_(
        "A cell is longer than the limit of {most:,} characters. Shorten it, or close its quotation marks."
    ),
    "too_many_columns": N_("There are more columns than the limit of {most:,}. Delete those that are not needed."),
    "too_many_lines": N_("There are more rows than the limit of {most:,}. Read them in smaller parts."),
    "is_ladder_log": WithRemedy(
        command=N_('This is the log of a ladder. Read it with "rankbook ladder".'),
        page=N_("This is the log of a ladder, which cannot be imported. Choose a file of results."),
    ),
    "no_ladder_log": N_("This is not a ladder's log, which needs a header row with time, action and player."),
    "several_logs": N_("A ladder has one log. Give one file, with one sheet of actions."),
    "columns_unread": Plural(
        "The column {headings} was not read, because Rankbook does not know its heading or has another like it.",
        "The columns {headings} were not read, because Rankbook does not know their headings or has others like them.",
    ),
    "no_round": Plural(
        "{count} game has no round, and comes before its day's rounds. If it belongs to the round above, fill it in.",
        "{count} games have no round, and come before their day's rounds. If they belong to the round above them, "
        "fill it in.",
    ),
    "no_event": N_(
        'The games with an empty event cell are an event of their own, "{name}". If they belong to the event above '
        "them, fill it in."
    ),
    "pairing": N_("{white} against {black} in round {round}"),
    "game_twice": N_("Some games stand twice, and count twice: {games}. Delete any row that is a copy."),
    "winner_differs": N_("The result is {text}, but the winner is {winner}. Correct one of them."),
    "error_value": N_("This cell shows the spreadsheet's error {text}. Mend its formula, or empty it."),
    "error_as_name": N_("{text} is a spreadsheet's error, and no name. Correct the formula, or type the name."),
    "levels_are_ranks": N_("The Go ranks in the level column were read as the players' ranks."),
    "confidence_shares": N_("The confidence column was read as percentages: 0.45 is 45%."),
    "result_as_name": N_(
        '"{text}" is a result, and stands in a player\'s column. The row may be a cell short: look for a missing comma.'
    ),
    "no_name_column": N_(
        'This looks like a list of players, but no column is headed "name". Give that heading to the column of names, '
        'or "family name" and "given name" to two.'
    ),
    "unheaded_unread": Plural(
        "Column {columns} has no heading, and was not read.",
        "Columns {columns} have no heading, and were not read.",
        "columns",
    ),
    "no_game_read": N_("No row under this header holds a game. Each needs both players, and the result in its column."),
    "rounds_unread": N_(
        "This has a column for each round, but its cells do not name the opponents, so no games can be read. Write "
        "them like 12+ or 5w1. If it is only a list of players, delete the rounds' columns."
    ),
    "hidden": N_("This sheet is hidden, and was skipped."),
    "entities": N_("This workbook declares XML entities, which are never expanded. Save it again from a spreadsheet."),
    "workbook_too_large": N_(
        "A sheet is over the limit of cells that can be held in memory. Delete any stray cell far to the right or "
        "far below, or save the sheet as CSV."
    ),
    "skipped": N_("This is not a sheet of games or a list of players, and was skipped."),
    "rows_skipped": Plural(
        "Line {lines} holds no game, and was skipped.", "Lines {lines} hold no game, and were skipped."
    ),
    "no_result": Plural(
        "The game on line {lines} has no result, and counts as not finished.",
        "The games on lines {lines} have no result, and count as not finished.",
    ),
    "no_opponent": Plural(
        "Line {lines} has one player, and counts as a bye or an absence.",
        "Lines {lines} have one player, and count as byes or absences.",
    ),
    "setup_not_held": WithRemedy(
        N_("A sheet does not hold the event's pairing system, scoring and tie-breaks."), command=N_("JSON does.")
    ),
    "players_not_held": WithRemedy(
        N_("The games sheet does not hold the players' details."), command=N_("Write them with --to players.")
    ),
}
