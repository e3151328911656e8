from rankbook.wording.messages import N_, Message

MESSAGES: dict[str, Message] = {
    "bad_url": N_(
        "RANKBOOK_URL is “{value}”. Give the address of the club's home page with no path, such as "
        "https://club.example.org."
    ),
    "bad_rate_limit": N_("RANKBOOK_RATE_LIMIT is “{value}”. Give a number of requests a minute, such as 6000."),
}
