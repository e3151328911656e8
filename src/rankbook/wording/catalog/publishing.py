from rankbook.wording.messages import N_, Message, Plural

MESSAGES: dict[str, Message] = {
    "address_wrong": N_("That is not a web address. Write it like https://example.org/ratings/, with no ? or #."),
    "address_long": N_("A QR code has room for an address of {most} characters. Use a shorter one."),
    "families_need_address": N_("Family pages need the public address, since each family's link starts with it."),
    "nothing_public": N_("No page is public yet. The owner turns each on in the browser, under Public pages."),
    "not_ours": N_(
        "Rankbook did not write this file, and will not replace it. Publish into an empty folder, or move the file."
    ),
    "written": Plural("Wrote {count} page to {folder}.", "Wrote {count} pages to {folder}."),
    "removed": Plural(
        "Removed {count} page that is no longer public. Remove it from your web host too.",
        "Removed {count} pages that are no longer public. Remove them from your web host too.",
    ),
    # The audit log
    "site_edited": N_("Changed what is public."),
    "unlisted": N_("Took {player} off the public pages."),
    "listed": N_("Put {player} back on the public pages."),
    "link_made": N_("Made a link for the family of {player}."),
    "link_withdrawn": N_("Withdrew the link of the family of {player}."),
}
