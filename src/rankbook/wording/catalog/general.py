"""What any part may say, and the command line."""

from rankbook.wording.messages import N_, Message, Plural, WithRemedy

COMMON: dict[str, Message] = {
    "sentences": "{parts}",
    "text": "{text}",
    "term": "{text}",
    "long_date": "{day}",
    "more": N_("{count} more"),
    "no_player": N_('There is no player called "{name}". Check the spelling against the files.'),
    "no_player_but": Plural(
        'There is no player called "{name}". The nearest name is {near}.',
        'There is no player called "{name}". The nearest names are {near}.',
        "near",
    ),
    "namesakes": N_('More than one player is called "{name}". Give the id or the exact name: they are {choices}.'),
    "line": N_("{file}, line {line}"),
    "sheet": N_("{file}, sheet {sheet}"),
}

CLI: dict[str, Message] = {
    "note": N_("Note: {text}"),
    "more_problems": Plural("And {count} more problem.", "And {count} more problems."),
    "unwritable": N_(
        "This file cannot be written ({cause}). Check that its folder exists and that no other program has it open."
    ),
    "pdf_needs_file": N_("The PDF cannot share the screen with the report. Give --pdf the name of a file."),
    "needs_pdf": N_("{flag} does nothing without --pdf, which names the file to print."),
    "no_games": N_("There are no games in {files}. Give a file of results; a players sheet goes after --players."),
    "would_overwrite": N_("This file is being read, and writing to it would replace all of it. Write to a new file."),
    "written_twice": N_("Two options would write this one file. Give each its own."),
    "printed": Plural("Wrote {count} page to {file}.", "Wrote {count} pages to {file}."),
    "nothing_printed": N_("There is nothing to print, so {file} was not written."),
    "odd_names": N_('Printed with digits in the name: {names}. To change that, add --print-name "NAME=Printed Name".'),
    "no_school": N_("The school's name is left as a line to fill in. --school prints it."),
    "needs_output": N_("This is not text for the screen. Name a file for it with --output."),
}

RULEBOOK: dict[str, Message] = {
    "unknown": N_('There is no rulebook "{name}". The presets are {presets}; or give the path of a TOML file.'),
    "unreadable": N_("The rulebook cannot be opened ({cause}). Check the path, or give a preset's name."),
    "too_large": N_("A rulebook or a school file is at most 1 MB. Check that this is the right file."),
    "not_toml": WithRemedy(
        N_("This is not valid TOML: {cause}."),
        command=N_("Compare that line with the preset's (rankbook rules NAME)."),
        page=N_("Compare that line with the preset's, under Rulebooks."),
    ),
    "no_engine": N_('The key "engine" is missing or unknown. Set it to one of {engines}.'),
    "no_titles": N_('The rulebook "{name}" has no titles, so there are no diplomas to print. Leave out --pdf.'),
    "no_ratings": WithRemedy(
        N_('The rulebook "{name}" keeps no ratings.'),
        command=N_('"rankbook rules" lists each rulebook with its job.'),
        page=N_("Choose another."),
    ),
    "wrong_job": N_('The rulebook "{name}" is for another job. These presets fit here: {fitting}.'),
    "misspelt_key": N_('There is no setting "{key}". Did you mean "{meant}"?'),
    "unknown_key": N_('There is no setting "{key}". The settings there are {keys}.'),
    "missing_key": WithRemedy(
        N_('The setting "{key}" is missing.'),
        command=N_("Copy it from the preset (rankbook rules NAME)."),
        page=N_("Copy it from the preset, under Rulebooks."),
    ),
    "wrong_value": N_('The setting "{key}" is {value}, but must be {wanted}.'),
    "bad_setting": N_('The setting "{key}" does not fit: {cause}'),
    "a_bool": N_("true or false"),
    "a_whole_number": N_("a whole number, without quotes and within a billion"),
    "a_number": N_("a number, without quotes and within a billion"),
    "a_text": N_("text in quotes"),
    "a_rank": N_('a rank in quotes, such as "15k" or "1d"'),
    "a_date": N_("a date, such as 2025-10-01"),
    "a_time": N_('a time of day, such as "05:30"'),
    "a_list": N_("a list in square brackets"),
    "a_table": N_("a table of settings"),
    "one_of": N_("one of {choices}"),
    "above": N_("more than {bound}"),
    "at_least": N_("at least {bound}"),
    "at_most": N_("at most {bound}"),
    # What a new edition changes
    "changed": N_("{what}: {before} → {after}"),
    "with_changes": N_("{name} ({changes})"),
    "within": "{whole} › {part}",
    "k_under": N_("K under {rating}"),
    "k_from": N_("K from {rating}"),
    "wins": Plural("{count} win", "{count} wins"),
    "no_value": "–",
    "on": N_("yes"),
    "off": N_("no"),
}

EDITOR: dict[str, Message] = {
    "row_unnamed": N_("A row of {key} has nothing in its first cell. Fill it in, or remove the row."),
    "row_twice": N_("{key} has two rows for {row}. Remove one of them."),
}
