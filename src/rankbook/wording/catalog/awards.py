"""Certificates, fees, and what is exchanged with other schools and federations."""

from rankbook.wording.messages import N_, Message, Plural, WithRemedy

AWARDS: dict[str, Message] = {
    "title_earned": N_("A performance of {performance}, where the title takes {needed}."),
    "was_issued": N_("The school issued the certificate for {rank}."),
    "hosted_by": N_("{host} held this event, and alone issues, corrects and bills its certificates."),
    "host_issued": N_("{host} issued the certificate for {rank}."),
    "host_issued_none": N_("{host} has issued no certificate for this."),
    "not_ours": N_("{issuer} issued this certificate. Ask them to revoke it, and to send the event's file again."),
    "guests_own": N_("{name} is a guest here. {issuer} or the child's own school can reprint the certificate."),
    "several_issuers": N_("These were issued by different schools. Print each from its own page."),
    "was_revoked": N_("The school has withdrawn this event's certificate."),
    "under_way": Plural(
        "The event is under way, with {count} win so far.", "The event is under way, with {count} wins so far."
    ),
    "no_game_played": N_("No game was played, so there is no certificate unless the school decides otherwise."),
    "verify_counts": N_("The stored counts of certificates to issue, or flagged, differ from what the results give."),
    "sheet_revoked": N_(
        "The {rank} certificate of {name} was revoked, so the sheet's {rank} is left out. "
        "Issue it afresh, or give the rank on their page."
    ),
    # Flags
    "flag_nothing": N_("It was issued for {issued}, but the results now earn no certificate."),
    "flag_other_rank": N_("It was issued for {issued}, but the results now earn {earned}."),
    "flag_no_games": N_("The event no longer has games of this player's that the certificate rules can judge."),
    "flag_no_title": N_("The results no longer earn this title."),
    "flag_other_event": N_("The title is still held, but it is now earned at {name}."),
    "flag_other_date": N_("It is dated {issued}, but the event's games now end on {day}."),
    "flag_twice": N_("The player has an earlier certificate for the same thing."),
    # Refusals
    "settle_first": N_(
        "The record has changed since the certificates of {names} were issued. Decide on them first, and then print."
    ),
    "nothing_instead": N_("The results earn nothing to issue in its place. Revoke it, or let it stand."),
    "cannot_print": N_("Rankbook's fonts have no {characters}. Spell the name another way."),
    "not_flagged": N_("That certificate is no longer flagged, so nothing was changed."),
    "not_printed": N_("A revoked certificate is not printed, nor that of an erased player."),
    "updating": N_("The ratings are being brought up to date, which may change the titles. Try again in a moment."),
    "event_has_certificates": N_("Certificates were issued for {name}, so it stays on record."),
    "rating_twice": N_("The sheet has more than one row for {name}. Remove the other, or type that rating in."),
    "rating_for_whom": N_(
        "Two champions are called {name}, and the sheet has one row for them. Remove it, and type both ratings in."
    ),
    "no_ratings": N_(
        "The sheet has no rating for {names}. It needs the columns name, cga_rating and cga_games, "
        "with the names spelt as they are here."
    ),
    "no_such_event": N_('There is no event called "{name}". Give its name or its id: the latest are {events}.'),
    "no_events": N_("The record book has no events. Import one first."),
    "event_twice": N_('More than one event is called "{name}". Give its id: they are {events}.'),
    "event_choice": "{name} ({id})",
    "event_dated": N_("{id} on {day}"),
    # The command
    "issued_count": Plural("Issued {count} certificate for {name}.", "Issued {count} certificates for {name}."),
    "rules_adopted": N_(
        "The club had no rules for Go certificates, so it now follows {name}. Change them under Rulebooks."
    ),
    "left_waiting": N_("Results are missing for {names}. If they will not come, issue again with --final."),
    "left_unplayed": N_("No game was played by {names}. To issue theirs anyway, use the event's Certificates tab."),
    "left_flagged": N_(
        "The record has changed since the certificates of {names} were issued. Decide under Certificates."
    ),
    # The audit log
    "issued": N_("Issued {earned} to {player} for {event}."),
    "revoked": N_("Revoked the {earned} certificate of {player} for {event}."),
    "kept": N_("Let the {earned} certificate of {player} for {event} stand."),
    "rating_entered": N_("Changed the CGA rating of {player} after {event}."),
    "stationery_edited": N_("Changed how certificates look."),
    "paid": N_("Recorded {amount} for {player} on receipt {number}."),
    "receipt_cancelled": N_("Cancelled receipt {number}."),
    # No longer written, but a book's log may hold them
    "waived": N_("Waived the fee of {player} for {earned} at {event}."),
    "charged": N_("Charged {player} again for {earned} at {event}."),
}

FEES: dict[str, Message] = {
    # Refusals
    "none": N_("There are no fees to list. Issue the certificates, or set an entry fee."),
    "nothing_due": N_("Nothing is due on those fees. They may just have been paid or waived."),
    "nothing_waived": N_("None of those fees is waived. Tick the waived fee that you want to charge again."),
    "changed_meanwhile": N_(
        "Something was recorded here after you opened the page, so this was not. Check the figures, then go on."
    ),
    "bad_amount": N_("The amount must be between {least} and {most:,}."),
    "too_much": N_("{amount} is more than the {most} that is open on the ticked fees. Give {most} or less."),
    "several_currencies": N_("The ticked fees are in different currencies. Tick those of one currency at a time."),
    "day_to_come": N_("{day} is still to come. Give the day on which the money changed hands."),
    "cancelled_already": N_("Receipt no. {number} is cancelled already."),
    "refunded_since": Plural(
        "Money from receipt no. {number} has since been refunded on no. {refunds}. Cancel that one first.",
        "Money from receipt no. {number} has since been refunded on nos. {refunds}. Cancel those first.",
    ),
    "settled_as_one": N_(
        "Receipt no. {number} refunded money of both while they were one player. "
        "Cancel it, undo the merge, and then record each refund."
    ),
    "event_has_receipts": N_("Money has changed hands for {name}, so it stays on record."),
    # The audit log
    "entry_fee_set": N_("Set the entry fee of {event} to {amount}."),
    "entry_fee_dropped": N_("Made the entry to {event} free."),
    "refunded": N_("Refunded {amount} for {player} on receipt {number}."),
    "waiver_given": N_("Waived {amount} for {player} at {event}."),
    "waiver_taken_back": N_("Charged {player} the waived {amount} for {event} again."),
    "passed_on": N_("Passed {amount} on to the association."),
    "passing_cancelled": N_("Cancelled the record of {amount} passed on to the association."),
    # A household's ledger
    "line_charged": N_("Charged"),
    "line_charge_dropped": N_("Charge taken back"),
    "line_waiver_dropped": N_("Waiver taken back"),
    "line_payment_cancelled": N_("Payment cancelled"),
    "line_refund_cancelled": N_("Refund cancelled"),
    # On paper
    "list": N_("Fee list"),
    "refund": N_("Refund no. {number}"),
    "refund_cancelled": N_("Refund no. {number}: cancelled"),
    "receipt": N_("Receipt no. {number}"),
    "receipt_cancelled": N_("Receipt no. {number}: cancelled"),
    "event": N_("Event"),
    "school": N_("School"),
    "no_school": N_("No school given"),
    "name": N_("Name"),
    "for": N_("Fee for"),
    "count": N_("How many"),
    "entry": N_("Entry fee"),
    "entry_dropped": N_("Entry fee (no longer charged)"),
    "in_part": N_("{what} ({left} left to pay)"),
    "set_off": N_("{what}, set against the rest"),
    "revoked": N_("{earned} (revoked)"),
    "fee": N_("Fee"),
    "paid": N_("Paid"),
    "waived": N_("Waived"),
    "due": N_("Due"),
    "to_refund": N_("To refund"),
    "refunded_column": N_("Refunded"),
    "total": N_("Total"),
    "date": N_("Date"),
    "payer": N_("Received from"),
    "payee": N_("Paid to"),
    "method": N_("Method"),
    "thanks": N_("With thanks."),
}

EXCHANGE: dict[str, Message] = {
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

FEDERATION: dict[str, Message] = {
    "unknown_list": N_(
        "This is not a list of players from FIDE, the EGD, the AGA or the Chess Federation of Canada. Choose the file "
        "just as the federation gives it."
    ),
    "damaged_list": N_("The list is empty, damaged or cut short, so it was not loaded. Fetch it again."),
    "too_many": N_("A list is read up to {most:,} players, and this has more. Check that it is the right file."),
    "too_large": N_("A list is read up to {megabytes:,} MB, and this is larger. Check that it is the right file."),
    "not_the_list": N_(
        "{address} answered with something other than the list. Open that address in a browser, save the list, and "
        "load the file here."
    ),
    "unreachable": N_(
        "{address} could not be reached ({cause}). Try again when this computer is online, or load a file."
    ),
    "cut_short": N_("The download broke off before its end. Try again."),
    "unwritable": N_("The list could not be saved ({cause}). FIDE's needs about 400 MB of free room."),
    "interrupted": N_("Loading stopped before it was finished. Start it again."),
    "busy": N_("Another list is being loaded. Wait until it is finished."),
    "loaded": N_("The {federation} list is loaded."),
    "scale_club": N_("The club's own rating"),
    "scale_fide": N_("FIDE standard rating"),
    "scale_fide_rapid": N_("FIDE rapid rating"),
    "scale_fide_blitz": N_("FIDE blitz rating"),
    "scale_cfc": N_("Canadian regular rating"),
    "scale_cfc_quick": N_("Canadian quick rating"),
    "scale_egd": N_("EGD rank and rating"),
    "scale_aga": N_("AGA rank and rating"),
    "audit_chosen": N_("Chose the club's federation."),
    "audit_rating": N_("Recorded the {federation} rating of {player} as of {day}."),
    "not_listed": N_("The {federation} list has nobody with the number {number}. Search for the player again."),
    "unrated": N_("unrated"),
    "entered_new": N_("{name} ({strength}) is entered, and added to the club."),
    "entered_known": N_("{name} ({strength}), whom the club has already, is entered."),
    "entered_already": N_("{name} was entered already, and now has the list's number and official rating."),
    "number_twice": N_("Two players cannot both be number {numbers} in the list. Correct one of them."),
    "matched": Plural(
        "{count} player has their number and rating from the {federation} list.",
        "{count} players have their numbers and ratings from the {federation} list.",
    ),
    "reseeded": Plural(
        "The rank or rating of {count} entry has changed.", "The ranks or ratings of {count} entries have changed."
    ),
    "now_unrated": N_(
        "No such rating is known for {names}, so they are seeded as unrated. Their entries can be given one."
    ),
    "entries_stay": N_("A round has been paired, so those who are entered keep the ranks and ratings that they have."),
    "not_fides_ratings": N_("The event was not seeded by FIDE's ratings, so the ratings in the file are not FIDE's."),
    "ratings_kept": N_("No such rating is known for {names}, who keep the one that they were entered with. Check it."),
}
