from rankbook.wording.messages import N_, Message, Plural

MESSAGES: dict[str, Message] = {
    "wrong_password": N_("That username and password do not match. Check both, or ask the club's owner for a reset."),
    "throttled": Plural(
        "Too many wrong passwords. Try again in {count} minute, or ask the club's owner for a reset.",
        "Too many wrong passwords. Try again in {count} minutes, or ask the club's owner for a reset.",
    ),
    "dead_link": N_("This link has been used already, or has expired. Ask for a new one."),
    "username_taken": N_("Somebody already signs in as “{username}”. Choose another username."),
    "unknown": N_("Nobody signs in as “{username}”. The usernames are {known}."),
    "nobody": N_("This club has no accounts yet. Run “rankbook serve”, which prints a link to create the owner."),
    "last_owner": N_("{name} is the club's only owner. Make somebody else an owner first."),
    "token_name": N_("Give the token a name of 1 to {most} characters that says which program uses it."),
    "token_scopes": N_("Give the token one or more of the scopes {scopes}."),
}
