from rankbook.wording.messages import N_, Message, Plural

MESSAGES: dict[str, Message] = {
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
