"""Accounts, the API, the server, and what it sends out."""

from rankbook.wording.messages import N_, Message, Plural

ACCOUNTS: dict[str, Message] = {
    "wrong_password": N_("That username and password do not match. Check both, or ask the club's owner for a reset."),
    "throttled": Plural(
        "Too many wrong passwords. Try again in {count} minute, or ask the club's owner for a reset.",
        "Too many wrong passwords. Try again in {count} minutes, or ask the club's owner for a reset.",
    ),
    "dead_link": N_("This link has been used already, or has expired. Ask for a new one."),
    "reset_needs_owner": N_(
        "This club requires a second factor of you, and you have none yet, so a mailed link is not enough. "
        "Ask an owner for a reset link."
    ),
    "username_taken": N_("Somebody already signs in as “{username}”. Choose another username."),
    "unknown": N_("Nobody signs in as “{username}”. The usernames are {known}."),
    "nobody": N_("This club has no accounts yet. Run “rankbook serve”, which prints a link to create the owner."),
    "new_password": N_("Sign in as “{username}” with this password, then change it under “Your account”:"),
    "last_owner": N_("{name} is the club's only owner. Make somebody else an owner first."),
    "player_taken": N_("{name} already signs in as that player. Choose another player, or change that account first."),
    "person_joined": N_("{name} joined, with the role {role}."),
    "person_role": N_("Gave {name} the role {role}."),
    "person_left": N_("Took away the access of {name}."),
    "person_reset": N_("Created a password reset link for {name}."),
    "person_let_back_in": N_("Chose a new password for {name}, at the computer that has the record book."),
    "token_created": N_("Created the API token “{name}”."),
    "token_revoked": N_("Revoked the API token “{name}”."),
    "token_name": N_("Give the token a name of 1 to {most} characters that says which program uses it."),
    "token_scopes": N_("Give the token one or more of the scopes {scopes}."),
    "token_until": N_("Give the token a last day from today on, or none."),
    "invited_already": N_(
        "{name} has an invitation that still works. Withdraw it under “People” to make another. For a namesake, add "
        "something that tells the two apart."
    ),
    "wrong_code": N_("That code is not right. Type the one that your app shows now, and check your phone's clock."),
    "used_code": N_("That code has been used. Wait until your app shows the next one."),
    "codes_throttled": Plural(
        "Too many wrong codes. Use a recovery code, or try again in {count} minute.",
        "Too many wrong codes. Use a recovery code, or try again in {count} minutes.",
    ),
    "own_factor_first": N_("Set up your own second factor first, under “Your account”."),
    "factor_stays": N_("The club requires a second factor of owners and organisers. You can move it to a new phone."),
    "factor_required": N_("Required a second factor of owners and organisers."),
    "factor_optional": N_("Stopped requiring a second factor."),
    "person_factor_on": N_("{name} set up a second factor."),
    "person_factor_off": N_("Removed the second factor of {name}."),
    "person_codes_guessed": N_("Somebody with the password of {name} gave {wrong} wrong codes in a row."),
    "set_up_subject": N_("A second factor was set up for “{username}”"),
    "set_up_own": N_(
        "A second factor was set up for your account “{username}”. If that was not you, somebody has your password: "
        "ask the club's owner at once to remove it, and to give you a reset link."
    ),
    "set_up_other": N_(
        "A second factor was set up for “{username}”. Ask them whether they did it. If not, somebody has their "
        "password: take the account's access away until they have a new one, and remove the second factor."
    ),
    "guessed_subject": N_("Wrong codes for “{username}”"),
    "guessed_own": N_(
        "Somebody gave the right password for your account “{username}”, and then several wrong codes. If that was "
        "not you, change your password now. A recovery code signs you in without waiting."
    ),
    "guessed_other": N_(
        "Somebody gave the right password for “{username}”, and then several wrong codes. Ask them whether they did "
        "it. If not, they need a new password."
    ),
    "needs_mail": N_("Confirming an address takes a mail server and RANKBOOK_URL. Choose approval, or set those up."),
    "not_registering": N_("Nobody can register by this link now. Ask the club for its present link."),
    "dead_confirmation": N_("This link has been used already, or has expired. Sign in, or register again."),
    "not_registered_password": N_("That is not the password with which this address was registered. Type it again."),
    "registering_throttled": Plural(
        "Too many attempts to register. Try again in {count} minute.",
        "Too many attempts to register. Try again in {count} minutes.",
    ),
    "email_busy": N_("Several registrations with this address are not finished. Finish one of them first."),
    "too_many_waiting": N_("Too many people are waiting to be let in. Try again tomorrow, or tell the club's owner."),
    "awaits_owner": N_("You are registered. You can sign in once the club's owner has let you in."),
    "awaits_confirming": N_(
        "Open the link that was sent to {address} to finish registering. If that address is wrong, register again "
        "with the same username and password."
    ),
    "registration_opened": N_("Let players register themselves."),
    "registration_closed": N_("Stopped players from registering themselves."),
    "registration_renewed": N_("Replaced the link by which players register."),
}

API: dict[str, Message] = {
    "no_token": N_("Send a valid token in the header “Authorization: Bearer TOKEN”."),
    "no_scope": N_("This token lacks the scope “{scope}”."),
    "too_large": N_("The request is larger than {most} bytes. Send it in smaller parts."),
    "too_fast": N_("This token has made its {most} requests for this minute. Wait {seconds} s, and send it again."),
    "not_json": N_("The body is not a JSON object in UTF-8 ({cause})."),
    "long_key": N_("The Idempotency-Key is longer than {most} characters. Shorten it."),
    "key_reused": N_("This idempotency key was used for another request. Give each request a key of its own."),
    "answer_erased": N_("This request was carried out already. Its answer named a player who has since been erased."),
    "not_found": N_("The club has nothing with that id or slug."),
    "no_list": N_("There is no list “{slug}”. The lists are: {known}."),
    "not_listed": N_("{name} is not on the list “{slug}”."),
    "no_standings": N_("“{name}” has no standings: nobody has entered it, or it is a run of games and no tournament."),
    "in_batch": N_("Game {number} of the batch: {problem}"),
}

SERVE: dict[str, Message] = {
    "running": N_("Rankbook is running at {url}"),
    "network": N_("Phones on the same network open {url}"),
    "folder": N_("The record book is in {folder}"),
    "first_run": N_("To set up the club, open this link. It works once, and makes whoever uses it the owner:"),
    "stop": N_("Keep this window open. Press Ctrl+C to stop."),
    "worker_ended": N_("A worker ended with the status {status}, and is started again."),
    "workers_on_sqlite": N_("Several workers need PostgreSQL. Set DATABASE_URL, or leave out --workers."),
    "not_started": N_("Rankbook could not start"),
    "never_started": N_("Rankbook was started already, but does not answer. Restart the computer, and try again."),
    "damaged": N_(
        "The record book is damaged, and cannot be opened. Start Rankbook again, and choose Restore a backup. "
        "The damaged book is kept as {file}."
    ),
    "fault": N_(
        "Rankbook ran into a fault of its own ({kind}). The record book is safe. Install Rankbook again, and if that "
        "does not help, send the file {log} to its makers."
    ),
    "filling": N_("Making up a season…"),
    "demo": N_("The demo is running at {url}. Its data is thrown away when it stops."),
    "demo_sign_in": N_("Sign in as “{username}” with the password “{password}”."),
    "port_in_use": N_(
        "Port {port} is in use. If Rankbook is running already, open {url}. Otherwise choose another with --port."
    ),
    "port_forbidden": N_("The system does not let Rankbook use port {port}. Choose one above 1024 with --port."),
    "bad_host": N_(
        "“{host}” is not an address of this computer. Leave out --host, or use --host 0.0.0.0 to let phones on the "
        "same network in."
    ),
}

HOSTING: dict[str, Message] = {
    "bad_url": N_(
        "RANKBOOK_URL is “{value}”. Give the address of the club's home page with no path, such as "
        "https://club.example.org."
    ),
    "bad_networks": N_("RANKBOOK_WEBHOOK_NETWORKS is “{value}”. Give addresses or networks, such as 10.1.0.0/16."),
    "bad_smtp_url": N_(
        "RANKBOOK_SMTP_URL cannot be read. Write it as smtp://USER:PASSWORD@HOST:587, or start it with smtps:// or "
        "smtp+plain://. Percent-encode any @ : / ? # in the user or password."
    ),
    "bad_sender": N_("Set RANKBOOK_MAIL_FROM to the address that mail comes from, such as club@example.org."),
    "unsafe": N_("Django's deployment check says: {text}"),
    "bad_rate_limit": N_("RANKBOOK_RATE_LIMIT is “{value}”. Give a number of requests a minute, such as 6000."),
}

MAIL: dict[str, Message] = {
    "subject": N_("{club}: {subject}"),
    "challenge_subject": N_("{name} challenges you"),
    "challenge": N_("{name} has challenged you on the ladder “{ladder}”. Its page has your colour and the settings."),
    "deadline": N_("Play by {time}, or you lose by forfeit."),
    "reported_subject": N_("{name} has reported your game"),
    "reported": N_("{name} has reported the result of your game on the ladder “{ladder}”. Confirm it, or dispute it."),
    "warning_subject": N_("Your place on “{ladder}” is at risk"),
    "warning": N_(
        "You have been away for a while, and will be taken off the ladder “{ladder}” at {time}. To keep your place, "
        "come back or set your holiday flag before then."
    ),
    "removed_subject": N_("You are no longer on “{ladder}”"),
    "removed_absent": N_("You were away for too long, and have been taken off the ladder “{ladder}”."),
    "removed": N_("An organiser has taken you off the ladder “{ladder}”."),
    "reset_subject": N_("Choose a new password"),
    "reset": N_(
        "Somebody asked for a new password for the username “{username}”. If it was not you, ignore this mail: your "
        "password stays as it is. This link works once, within a day:"
    ),
    "test_subject": N_("Test"),
    "test": N_("Rankbook can send mail to this address."),
    "counts_from": N_("If you do not answer, it counts from {time}."),
    "dispute_subject": N_("A result on “{ladder}” is disputed"),
    "dispute": N_("The two players disagree. Unless they agree first, it waits for an organiser to settle it."),
    "disputed_subject": N_("{name} disputes your report"),
    "disputed": N_(
        "{name} has given another answer about your game on the ladder “{ladder}”. If they are right, accept it. "
        "Otherwise an organiser will settle it."
    ),
    "open_again_subject": N_("Your game is open again"),
    "open_again": N_("The report of your game on the ladder “{ladder}” has been taken back."),
    "released_subject": N_("{name} has left the ladder"),
    "released": N_("{name} has left the ladder “{ladder}”. Your game is now a standard game, which moves nobody."),
    "ended_subject": N_("Your ladder game has ended"),
    "somebody_gone": N_("a player who has left the club"),
    "called_off": N_("Your game with {name} on the ladder “{ladder}” has been called off."),
    "drawn": N_("Your game with {name} on the ladder “{ladder}” counts as a draw."),
    "won": N_("Your game with {name} on the ladder “{ladder}” counts as your win."),
    "lost": N_("Your game with {name} on the ladder “{ladder}” counts as your loss."),
    "won_by_forfeit": N_("You have won your game with {name} on the ladder “{ladder}” by forfeit."),
    "lost_by_forfeit": N_("You have lost your game with {name} on the ladder “{ladder}” by forfeit."),
    "confirm_subject": N_("Confirm your address"),
    "confirm": N_(
        "Somebody has registered with this address. If it was not you, ignore this mail. If it was, open this link "
        "within a day:"
    ),
    "waiting_subject": N_("Somebody has registered"),
    "waiting": N_("A player has registered, and waits for an owner to let them in."),
    "approved_subject": N_("Your account is ready"),
    "approved": N_("You can now sign in as “{username}”, with the password that you chose."),
}

LETTERS: dict[str, Message] = {
    "changed": N_("Something has changed since the preview, so nothing was sent. Read it again, and then send."),
    "withdrawn": N_("This letter has nothing left to tell."),
    "restored": N_("It was waiting when the restored backup was made, so it may have gone already."),
    "not_published": N_("It waits until the family's page has been published."),
    # What families read
    "certificate_subject": N_("A new certificate"),
    "link_subject": N_("Your family's page"),
    "fees_subject": N_("Fees due"),
    "dear": N_("Dear {name},"),
    "hello": N_("Hello,"),
    "rank": N_("{name} has earned the certificate for {rank} at {event}."),
    "title": N_("{name} has earned the title {title} at {event}."),
    "attached": N_("The certificate is attached."),
    "once_paid": N_("You can have the certificate once its fee is paid."),
    "due": N_("Fees of {due} are due. Please pay at the school."),
    "entry_fee": N_("- {name}, entry to {event}: {due}"),
    "certificate_fee": N_("- {name}, certificate from {event}: {due}"),
    "refund": N_("The school also owes you a refund of {refund}. Ask it to set one against the other."),
    "link": N_("Your family's page shows the games and certificates of {names}:"),
    "link_to_come": N_("[The link is made when you send.]"),
    "keep_link": N_("Anybody with this link can read the page, so keep it in the family."),
    "stop_by_reply": N_("If you would rather not get these letters, reply to say so."),
    "stop_by_link": N_("If you would rather not get these letters, reply to say so, or open this link:"),
}

OUTBOX: dict[str, Message] = {
    "bad_url": N_(
        "Give an address that starts with https:// or http://, has no password in it, and has at most {most} "
        "characters."
    ),
    "unknown_host": N_("The name {host} could not be looked up ({cause}). Check its spelling."),
    "private_address": N_(
        "{host} leads to a private address or to this computer. If that is meant, whoever runs the server can allow "
        "its network with RANKBOOK_WEBHOOK_NETWORKS."
    ),
    "no_answer": N_("{host} did not take the message ({cause})."),
    "gone": N_("The receiver answered 410 Gone, so this webhook was switched off."),
    "redirected": N_("The receiver answered {status}. Redirects are not followed: give the webhook its final address."),
    "not_taken": N_("The receiver answered {status}."),
    "switched_off": N_("This webhook is switched off. Switch it on first."),
    "no_mail": N_("No mail server is set. The owner sets one up under Settings → E-mail."),
    "no_account": N_("This person may no longer sign in."),
    "mail_refused": N_("The mail server refused this address ({status} {cause})."),
    "bad_address": N_("“{address}” is not an e-mail address that Rankbook can write to. Correct it."),
    "webhook_added": N_("Added a webhook to {host}."),
    "webhook_edited": N_("Changed the webhook to {host}."),
    "webhook_removed": N_("Removed the webhook to {host}."),
    "webhook_stopped": N_("Switched off the webhook to {host}, since somebody who set it up is no longer an owner."),
    "timed_out": N_("{host} did not answer in time."),
    "not_listening": N_("{host} refused the connection. Check the port, and that its program is running."),
    "bad_certificate": N_("The certificate of {host} is not trusted ({cause})."),
    "no_tls": N_("No encrypted connection could be made with {host}. Check the port, and the kind of encryption."),
    "broke_off": N_("The connection to {host} ended without a proper answer."),
    "text_refused": N_("The mail server refused this message ({status} {cause})."),
    "sign_in_refused": N_("The mail server refused the user and password in RANKBOOK_SMTP_URL ({status} {cause})."),
    "not_offered": N_(
        "{host} does not offer the encryption (STARTTLS) or the sign-in. Check the port and the encryption."
    ),
    "wrong_password": N_(
        "The mail server refused the user name and password ({status} {cause}). Many mail services want an “app "
        "password”, made in the account's security settings, and not the usual one."
    ),
    "needs_password": N_("This computer has no password for {host}. Type it under Settings → E-mail."),
    "needs_user": N_("Give the user name that goes with the password. It is often the e-mail address."),
    "not_ascii": N_(
        "The mail server's user name and password can have only unaccented Latin letters, digits and signs."
    ),
    "password_in_clear": N_(
        "Without encryption, others could read the password. Choose STARTTLS or TLS, or leave the user name and "
        "password blank."
    ),
    "sender_refused": N_(
        "The mail server will not send from this address ({status} {cause}). Use the account's own address, and give "
        "its user name and password."
    ),
    "bad_host": N_("Give only the mail server's name, such as smtp.example.org."),
    "operators_mail": N_(
        "Whoever runs the server has set the mail server with RANKBOOK_SMTP_URL, and changes it there."
    ),
    "mail_set_up": N_("Set up mail through {host}."),
    "mail_forgotten": N_("Removed the mail server."),
    "letters_written": Plural("Wrote {count} letter to families.", "Wrote {count} letters to families."),
    "letters_called_back": Plural(
        "Called back {count} letter to families.", "Called back {count} letters to families."
    ),
    "letters_stopped": N_("Stopped letters to an address of the family of {player}."),
    "letters_resumed": N_("Allowed letters again to an address of the family of {player}."),
}

PUBLISHING: dict[str, Message] = {
    "address_wrong": N_("That is not a web address. Write it like https://example.org/ratings/, with no ? or #."),
    "address_long": N_("A QR code has room for an address of {most} characters. Use a shorter one."),
    "families_need_address": N_("Family pages need the public address, since each family's link starts with it."),
    "nothing_public": N_("No page is public yet. The owner turns each on in the browser, under Public pages."),
    "not_ours": N_(
        "Rankbook did not write this file, and will not replace it. Publish into an empty folder, or move the file."
    ),
    "has_home_page": N_(
        "This folder has a home page of its own, {file}, which Rankbook's would hide. Choose an empty folder inside it."
    ),
    "site_is_ahead": N_(
        "The site has changes that this record book lacks: a backup was restored here, or another computer publishes "
        "there too. Publishing this copy could bring back an erased player or a replaced link. If it is the right "
        "copy, make those changes again, and choose “Publish this copy anyway” under Public pages."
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
