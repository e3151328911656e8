from rankbook.wording.messages import N_, Message, Plural, WithRemedy

MESSAGES: dict[str, Message] = {
    # Refusals of a file
    "altered": N_(
        "The file was changed or damaged after it was signed, so nothing was taken from it. Ask for it again."
    ),
    "newer": N_(
        "The file is in format {version}, and this Rankbook reads up to format {known}. Update Rankbook, and try again."
    ),
    "wrong": N_("The file is signed, but its “{part}” is not as Rankbook writes it. Ask for it again."),
    "too_large": N_(
        "A file between schools holds at most {children:,} children, {games:,} games and {megabytes} MB. "
        "Divide the event or the list."
    ),
    "untrusted": WithRemedy(
        command=N_(
            "The file is from {sender}, whom this record book does not trust yet. Ask them to read you their "
            "fingerprint, which must be {fingerprint}. Then import the file with --trust."
        ),
        page=N_("{sender} is not trusted yet. Check that their fingerprint is {fingerprint}."),
    ),
    "namesake": N_(
        "You already trust another record book called {sender}. Unless they have started a new one, this file is not "
        "theirs."
    ),
    "key_changed": N_(
        "The file says that it is from {sender}, but their key has changed: its fingerprint is {fingerprint}. If they "
        "confirm that, stop trusting them under Other schools, and import the file again."
    ),
    "needs_event": N_("This is an entry list. Open the event that you host, and add the file to its players."),
    "from_another": N_(
        "These games are those of {name}, which came from {host}. An event has one host. If that is {sender}, undo "
        "the earlier import first."
    ),
    "held_here": N_(
        "These games are those of {name}, which this club held or has sent out itself. An event has one host, so the "
        "copy from {sender} is not taken."
    ),
    "issued_here": Plural(
        "This club has issued {count} certificate for {name} itself. Revoke it, and then take the file from {sender}.",
        "This club has issued {count} certificates for {name} itself. Revoke them, and then take the file from "
        "{sender}.",
    ),
    "serial_taken": N_("The serial number {serial} belongs to another certificate here. Ask {sender} about it."),
    "only_associations": N_("Only an association's record book sends ratings and advice back to schools."),
    "other_file": N_("{name} is not a signed file from another school, and was left out. Import it on its own."),
    "list_alone": N_("This is a signed file from another school. Send it with the box empty, and you will see it all."),
    "mixed_files": N_("Import the signed files from other schools on their own, and then the rest."),
    # Refusals to write one
    "not_ours": N_("{host} held {name}, so its file must come from them."),
    "hosts_fees": N_("{host} held this event, so only they charge for it."),
    "nothing_to_send": N_("Only an event with a name and at least one game can be sent."),
    "nobody_ticked": N_("Tick the children who will play."),
    "no_ratings": N_("No new rating has been entered for {school}."),
    # What was done
    "our_own": N_("This record book wrote the file itself, so nothing has changed."),
    "had_already": N_("You have this file from {sender} already, so nothing has changed."),
    "had_later": N_("You have a later file from {sender}, written on {day}, so nothing has changed."),
    "restored": N_(
        "{sender} seems to have restored a backup. This file was written after the one that you had, and replaces it."
    ),
    "lost": N_(
        "{sender} no longer has the certificate {serial} of {name}, so it counts as revoked here. Ask them about it."
    ),
    "games_corrected": Plural("{count} game was corrected.", "{count} games were corrected."),
    "certificates_arrived": Plural(
        "{count} certificate arrived, as issued by {sender}.", "{count} certificates arrived, as issued by {sender}."
    ),
    "revoked": N_("{sender} has revoked the {earned} certificate of {name}."),
    "known_by_name": N_("Taken to be this club's players of the same names: {names}."),
    "names_corrected": N_("These names were corrected: {names}."),
    "rank_changed": N_("{name} now enters at {rank}."),
    "rank_stays": N_("The list has {name} at {rank}. Play has begun, so change the entry yourself if you agree."),
    "off_the_list": N_("No longer on the list, but still entered: {names}. Remove them if they are not coming."),
    "renamed": N_("{sender} is now called {name}."),
    "notice_taken": Plural(
        "{sender} wrote to {school} about {count} child.", "{sender} wrote to {school} about {count} children."
    ),
    "notice_missed": Plural(
        "{count} line is about a child or an event that is not here. Import the event's file, and then this one again.",
        "{count} lines are about children or events that are not here. Import the events' files, and then this one "
        "again.",
    ),
    "written": N_(
        "Wrote {file}. Children: {children}. Games: {games}. Certificates: {certificates}. It has names, schools, "
        "birth years, ranks and the total of the fees, and no contact details. Your fingerprint is {fingerprint}."
    ),
    # The audit log
    "trusted": N_("Trusted {sender}, whose fingerprint is {fingerprint}."),
    "distrusted": N_("Stopped trusting {sender}."),
    "received": N_("Took revision {revision} of a file from {sender}."),
    "event_sent": N_("Wrote the file of {event} for other schools."),
    "entries_sent": Plural("Wrote an entry list of {count} child.", "Wrote an entry list of {count} children."),
    "notice_sent": N_("Wrote a file for {school}."),
    "cga_number": N_("Changed the CGA number of {player}."),
}
