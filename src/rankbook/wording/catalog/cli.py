from rankbook.wording.messages import N_, Message, Plural

MESSAGES: dict[str, Message] = {
    "note": N_("Note: {text}"),
    "more_problems": Plural("And {count} more problem.", "And {count} more problems."),
    "unwritable": N_(
        "This file cannot be written ({cause}). Check that its folder exists and that no other program has it open."
    ),
    "needs_output": N_("This is not text for the screen. Name a file for it with --output."),
}
