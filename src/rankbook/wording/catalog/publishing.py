from rankbook.wording.messages import N_, Message, Plural

MESSAGES: dict[str, Message] = {
    "address_wrong": N_("That is not a web address. Write it like https://example.org/ratings/, with no ? or #."),
    "address_long": N_("A QR code has room for an address of {most} characters. Use a shorter one."),
    "families_need_address": N_("Family pages need the public address, since each family's link starts with it."),
    "nothing_public": N_("No page is public yet. The owner turns each on in the browser, under Public pages."),
    "not_ours": N_(
        "Rankbook did not write this file, and will not replace it. Publish into an empty folder, or move the file."
    ),
    "families_served": N_(
        "Families already open their pages on this record book. Tick Family pages only for a separate web space."
    ),
    "no_web_space": N_("No web space is set up. Name a folder, or set one up in the browser, under Public pages."),
    "server_wrong": N_("Give the server's name, such as example.org, and the user name that your web host gave you."),
    "needs_password": N_("Enter the password for {server}, under Public pages. It is in no backup."),
    "unreachable": N_(
        "{server} does not answer {way} on port {port} ({cause}). Check the name, the port and your connection."
    ),
    "cut": N_("The connection to {server} keeps breaking. Publishing again goes on from where it stopped."),
    "wrong_password": N_("{server} does not accept this password for {user}. Check both at your web host."),
    "no_passwords": N_("{server} takes only SSH keys. Allow passwords there, or use FTPS or a folder."),
    "host_key_new": N_(
        "This is the first connection to {server}. Check that its fingerprint is the one that your web host gives: "
        "{fingerprint}"
    ),
    "host_key_changed": N_(
        "{server} has another host key than the one that you trusted, so the password was not sent. Somebody may be "
        "posing as it. Trust it again only if your web host confirms this fingerprint: {fingerprint}"
    ),
    "no_tls": N_("{server} offers only plain FTP, which would give the password away. Try SFTP."),
    "bad_certificate": N_(
        "The certificate of {server} cannot be trusted, so the password was not sent: {cause} "
        "Web hosts often want their own server's name here, and not your site's."
    ),
    "wrong_folder": N_("The server has no folder {folder} that you may open. You start in {home}, which has: {names}"),
    "no_folder": N_("There is no folder {folder}. Give its full path, and plug its drive in."),
    "own_folder": N_("The record book's own data would be on the web. Choose a folder apart from it."),
    "host_refused": N_("This could not be read or written ({cause}). Check the folder's permissions and free space."),
    "another_book": N_(
        "Another record book publishes to this folder. Choose another folder, or to take this one over, delete {file}."
    ),
    "failed": N_("Publishing stopped on a fault in Rankbook. Its log has the details."),
    "working": N_("Publishing"),
    "sent": Plural("Sent {count} file to {place}.", "Sent {count} files to {place}."),
    "taken_down": Plural(
        "Removed {count} page that is no longer public.", "Removed {count} pages that are no longer public."
    ),
    "written": Plural("Wrote {count} page to {folder}.", "Wrote {count} pages to {folder}."),
    "removed": Plural(
        "Removed {count} page that is no longer public. Remove it from your web host too.",
        "Removed {count} pages that are no longer public. Remove them from your web host too.",
    ),
    # The audit log
    "site_edited": N_("Changed what is public."),
    "web_space_set": N_("Set up publishing to {place}."),
    "web_space_forgotten": N_("Stopped publishing to the web space."),
    "unlisted": N_("Took {player} off the public pages."),
    "listed": N_("Put {player} back on the public pages."),
    "link_made": N_("Made a link for the family of {player}."),
    "link_withdrawn": N_("Withdrew the link of the family of {player}."),
}
