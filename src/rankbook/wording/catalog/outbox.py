from rankbook.wording.messages import N_, Message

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
    "no_mail": N_("No mail server is set. Whoever runs the server sets RANKBOOK_SMTP_URL and RANKBOOK_MAIL_FROM."),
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
    "no_tls": N_("No encrypted connection could be made with {host}. Check the port, and how its address begins."),
    "broke_off": N_("The connection to {host} ended without a proper answer."),
    "text_refused": N_("The mail server refused this message ({status} {cause})."),
    "sign_in_refused": N_("The mail server refused the user and password in RANKBOOK_SMTP_URL ({status} {cause})."),
    "not_offered": N_(
        "{host} does not offer the encryption (STARTTLS) or the sign-in that RANKBOOK_SMTP_URL asks for."
    ),
}
