from rankbook.wording.messages import N_, Message

MESSAGES: dict[str, Message] = {
    "none": N_(
        "There is no record book in {folder}. Name its folder with --data, or start one with rankbook serve or import."
    ),
    "bad_database_url": N_("DATABASE_URL should look like postgresql://user:password@host:5432/database."),
    "no_driver": N_('DATABASE_URL is set, but the PostgreSQL driver is missing: pip install "rankbook[postgresql]".'),
    "unreachable": N_("The database did not answer ({cause}). Check that it is running, and check DATABASE_URL."),
    "unwritable": N_(
        "Cannot write to {folder} ({cause}). Check that the disk has room and that you may write there, "
        "or choose another folder with --data."
    ),
    "damaged": N_(
        "The record book {file} is damaged ({cause}). Put back your latest backup with rankbook restore --overwrite."
    ),
    "busy": N_("The record book is busy with a long job, such as a large import. Nothing was changed: try again."),
    "newer": N_("This record book was written by a newer Rankbook, and was left as it is. Upgrade Rankbook."),
    "upgraded": N_("The record book was upgraded. A backup of it as it was is in {backup}."),
}
