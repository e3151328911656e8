from rankbook.wording.messages import N_, Message

MESSAGES: dict[str, Message] = {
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
