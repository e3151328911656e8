from rankbook.wording.messages import N_, Message, Plural

MESSAGES: dict[str, Message] = {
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
