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
    "being_served": N_("Another Rankbook is serving this record book, so nothing was changed. Stop it, and try again."),
    "operator_restores": N_("On a public server, a backup is restored by whoever runs the server."),
    "gone": N_("That backup is no longer here. Choose it again."),
    "no_folder": N_("There is no folder “{folder}”. Plug the stick in or make the folder, and paste its whole path."),
    "own_folder": N_("That is inside the record book's own folder, and would be lost with it. Choose another."),
    "not_copied": N_("The backup was not copied to {folder} ({cause}). Plug it in, or choose another folder."),
    "passphrase": N_("Passphrase"),
    "short_passphrase": N_("A passphrase needs at least {least} characters. A few words will do."),
    "needs_passphrase": N_("This backup is locked. Give the passphrase that was set when it was made."),
    "wrong_passphrase": N_(
        "That passphrase does not open this backup, or the file is damaged. Try an earlier passphrase, or another copy."
    ),
    "adjustments_left_out": N_("An export leaves out teachers' adjustments, accounts and the log. A backup has them."),
}
