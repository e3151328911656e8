from rankbook.wording.messages import N_, Message

MESSAGES: dict[str, Message] = {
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
