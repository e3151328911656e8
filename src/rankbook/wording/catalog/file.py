from rankbook.wording.messages import N_, Message, Plural, WithRemedy

MESSAGES: dict[str, Message] = {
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
