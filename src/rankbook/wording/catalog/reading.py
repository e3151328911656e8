"""What is assumed, skipped or wrong in a file that is read."""

from rankbook.wording.messages import N_, Message, Plural, WithRemedy

FILE: dict[str, Message] = {
    "encoding_assumed": WithRemedy(
        N_("Not UTF-8, so it was read as {encoding}."), command=N_("If names look wrong, give --encoding.")
    ),
    "encoding_wrong": WithRemedy(
        N_("The file is not valid {encoding}."),
        command=N_("Save it as UTF-8, or name its encoding with --encoding."),
        page=N_("Save it as UTF-8."),
    ),
    "self_play": N_("{name} is on both sides of this game. Correct one name, or tell namesakes apart with ids."),
    "encoding_unknown": N_("{encoding} is not an encoding that Rankbook knows. Try gb18030, shift-jis or euc-kr."),
    "reading": N_("Reading"),
    "missing": N_("There is no such file. Check its name and folder."),
    "unreadable": N_("This file cannot be read ({cause}). Close any program that has it open, and try again."),
    "empty": N_("This file is empty. Check that it was saved."),
    "unknown_format": WithRemedy(
        N_(
            "This is not a kind of file that Rankbook reads. A sheet of games needs a header row with white, black "
            "and result, and a sheet of players one with name."
        ),
        command=N_("If the headings are not in Latin letters, give --encoding."),
    ),
    "none_known": N_("No results or players were found in {files}. Check that this is the right folder."),
    "skipped": Plural(
        "{files} was skipped, because it holds no results or players that Rankbook knows.",
        "{count} files were skipped, because they hold no results or players that Rankbook knows: {files}.",
    ),
    "nothing_inside": N_("There are no files in here. Check that it is the right folder or zip."),
    "repeated": N_("This is the same file as {original}, so it counts once."),
    "damaged": N_("This file is damaged or cut short ({cause}). Save or download it again."),
    "locked": N_("This file has a password. Save a copy without one."),
    "zip_method": N_("This zip is packed in a way that Rankbook does not read. Unpack it, and give the folder."),
    "too_large": N_("The input is over the limit of {megabytes} MB unpacked. Read it in smaller parts."),
    "too_many_games": N_("There are more games than the limit of {most:,}. Read them in smaller parts."),
    "too_many_players": N_("There are more players than the limit of {most:,}. Read them in smaller parts."),
    "too_many_files": N_("There are more files than the limit of {most:,}. Read them in smaller parts."),
    "packed_too_deep": N_("This is packed more than the limit of {most} deep. Unpack it, and give the folder."),
    "too_many_rows": N_("A sheet of a workbook holds at most {most:,} rows. Write a CSV instead."),
    "json_version": N_("This file is of version {version}, and this Rankbook reads version {known}. Upgrade Rankbook."),
    "json_value": N_("{value} cannot stand in {where}. Correct it, or write the file again with Rankbook."),
    "summary": N_("Events: {events}. Players: {players}. Games: {games}. Byes: {byes}."),
    "event_repeated": N_("{name} is also in {original}, with every result that is here, so it counts once."),
    "event_twice": N_(
        "{name} is also in {other}, with other results, so both count. If it is one event, leave out the wrong file."
    ),
    "chinese_rank": N_(
        "{text} was read on the North American and European scale, on which 15k is about 4k in China. "
        "If the ranks are Chinese ones, convert them first."
    ),
    "undated_events": N_("The games of {events} have no date, so they count as played on the last day, {day}."),
    "undated_games": Plural(
        "{count} game has no date, and takes its event's first day.",
        "{count} games have no date, and take their event's first day.",
    ),
    "lines_unread": Plural(
        "Line {lines} was not understood, and was not read.", "Lines {lines} were not understood, and were not read."
    ),
}

SHEET: dict[str, Message] = {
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

CROSSTABLE: dict[str, Message] = {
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

GAME_RECORD: dict[str, Message] = {
    "nameless": Plural(
        "The game on line {lines} does not name both players, and was skipped. Add the names to have it count.",
        "The games on lines {lines} do not name both players, and were skipped. Add the names to have them count.",
    ),
    "part_of_date": N_('The date "{text}" has no day, so it counts as {day}.'),
    "more_notes": Plural("There is {count} more note like these.", "There are {count} more notes like these."),
    "value_too_long": N_(
        "A value is longer than the limit of {most:,} characters. Shorten it, or add its closing bracket."
    ),
    "too_deep": N_("The variations are nested deeper than the limit of {most:,}. Save the main line alone."),
    "not_go": N_("This record is of another game than Go: it has GM[{text}]. Remove it from the input."),
    "cut_short": N_("The record ends in the middle of this game, so its number of moves is left out."),
    "not_closed": N_("This game lacks its closing bracket, so the games after it cannot be read. Add a ) at its end."),
    "sgf_result": N_(
        'The result "{text}" cannot be read, so the game counts as not finished. '
        "Write it like RE[B+R] or RE[W+2.5] to have it count."
    ),
    "left_out": N_('{property} is "{text}", which cannot be read and is left out.'),
    "pgn_result": N_('"{text}" is not a result. Write 1-0 if White won, 0-1 if Black won, 1/2-1/2, or * for none.'),
    "bad_tag": N_('This tag cannot be read: {text}. Write it on one line, like [White "Lee, Ann"].'),
    "open_comment": N_("A comment opens here and does not close. Add the closing brace, or remove the opening one."),
    "tags_in_comment": N_(
        "The comment that opens here holds a game's tags, which were not read. If it is a game, close the comment."
    ),
    "bye_worth_unknown": N_(
        "The file does not say what these byes were worth, so they score nothing: {byes}. "
        "Give each its result, 1-0 or 1/2-1/2, or use the event's TRF."
    ),
    "bye_in_round": N_("{name} in round {round}"),
    "namesakes": N_("{name} has two FIDE IDs, {first} and {second}, and counts as two players."),
    "two_results": N_(
        "The Result tag says {tag}, but the moves end in {moves}. The tag is taken: correct it if the moves are right."
    ),
    "unplayed_draw": N_("This draw was not played, so it counts for the points and is not rated."),
}

GO_FILE: dict[str, Message] = {
    "xml_too_deep": N_(
        "The XML is nested more than {most:,} deep, which is the limit. Check that it is the right file."
    ),
    "value_too_long": N_("A value here is longer than the limit of {most:,} characters. Shorten it."),
    "xml_entities": N_("XML entities are never expanded, and this file declares some. Remove its DOCTYPE."),
    "xml_broken": N_("The XML is damaged or cut short here ({cause}). Save it again from the pairing program."),
    "not_opengotha": N_("This XML has neither OpenGotha's players nor its settings. Give the file that it saved."),
    "macmahon": N_("This is the MacMahon program's own file. Export the results for the EGF from it, and give that."),
    "json_broken": N_("The file is damaged or cut short here. Export the tournament from Pairgoth again."),
    "tour_too_large": N_("A Pairgoth file is read up to {megabytes} MB. Check that this is the right file."),
    "not_pairgoth": N_("The players or games are not laid out as Pairgoth's are. Export the tournament again."),
    "pair_go": N_("This is a pair Go or rengo event, whose games are not between two players. It cannot be read."),
    "no_players": N_("The file lists no players. Check that it is complete."),
    "second_report": N_("A second report starts here. Save each tournament in a file of its own."),
    "aga_player": N_('"{text}" is not an id, a name and a rank. Write it like "12345 Family, Given 3k".'),
    "aga_game": N_('"{text}" is not two ids, the winner, the handicap and the komi. Write it like "123 456 W 0 7".'),
    "egd_row": N_(
        '"{text}" has no name followed by a rank. Write a player like "1 Family Given 3k FR 75Pa 2+/w0", '
        'and start any other line with ";".'
    ),
    "egd_cells": N_(
        'The row of {name} lacks a round, or "{text}" is not a result. Give every round a cell like 7+/b2, '
        "or 0= where the player was absent."
    ),
    "egd_even": N_("Some games show no handicap, and no HA line gives a rule. They are read as even games."),
    "tou_row": N_(
        '"{text}" has no name followed by a rank. Write a player like "1 Family Given 3K 9900001 75Pa 2+w0", '
        'and start any other line with ";".'
    ),
}

TRF: dict[str, Message] = {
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

ENTRANTS: dict[str, Message] = {
    "not_a_number": N_('The {field} is "{text}", which is not a number. Correct it.'),
    "not_whole": N_('The {field} is "{text}". Correct it to a whole number from {least} to {most}.'),
    "not_a_rank": N_('"{text}" is not a rank. Write it like 15k or 3d.'),
    "not_a_choice": N_('The {field} is "{text}". Correct it to one of {choices}.'),
    "not_a_date": N_('The date "{text}" cannot be read, so it is left out. Write it like 2025-03-31.'),
    "day_first": WithRemedy(
        N_("The date {text} was read day-first, as {day}."), command=N_("If it is month-first, give --dates mdy.")
    ),
    "listed_twice": N_('Two players are listed as "{key}", so their games cannot be told apart. Change one of them.'),
    "not_listed": N_('Player "{key}" is not in the list of players. Add the player, or correct this mention.'),
    "line_too_long": N_("This line is longer than the limit of {most:,} characters. Check that it is the right file."),
    "too_large": N_("The event is past the limit of {most:,} players times rounds. Split it into several files."),
    "dummy": N_('"{name}" stands for the bye and is no player. Games against it are read as byes.'),
    "nameless": N_('A player has no name, and is called "{name}".'),
    "namesakes": N_("{count} players are called {name}. They are kept apart by their numbers."),
    "one_sided": N_(
        "In round {round} {name} meets {opponent}, whose own row does not show that game. Correct one of the two rows."
    ),
    "disagree": N_(
        'The two sides of a game in round {round} disagree: {name} has "{cell}" and {opponent} has "{other_cell}". '
        "Correct one of them."
    ),
}
