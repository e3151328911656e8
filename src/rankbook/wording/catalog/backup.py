from rankbook.wording.messages import N_, Message

MESSAGES: dict[str, Message] = {
    "written": N_("Backed up to {file}. It holds private details, so keep it somewhere safe."),
    "restored": N_("Restored from {file}."),
    "own_file": N_("That is one of the record book's own files. Give the backup another name."),
    "unreadable": N_("Cannot read this backup ({cause}). Check its name and folder."),
    "damaged": N_("This is not a Rankbook backup, or it is damaged. Nothing was changed: try another copy."),
    "no_room": N_("The backup was not written ({cause}). Check that the disk has room, or name a file on another."),
    "would_overwrite": N_(
        "There is a record book here already. Add --overwrite to replace it, or name an empty folder with --data."
    ),
    "set_aside": N_("The record book that was here is kept as {file}."),
    "adjustments_left_out": N_("An export leaves out teachers' adjustments, accounts and the log. A backup has them."),
}
