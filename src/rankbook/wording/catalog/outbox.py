from rankbook.wording.messages import N_, Message, Plural

MESSAGES: dict[str, Message] = {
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
