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
    "new_password": N_("Sign in as “{username}” with this password, then change it under “Your account”:"),
    "last_owner": N_("{name} is the club's only owner. Make somebody else an owner first."),
    "player_taken": N_("{name} already signs in as that player. Choose another player, or change that account first."),
    "person_joined": N_("{name} joined, with the role {role}."),
    "person_role": N_("Gave {name} the role {role}."),
    "person_left": N_("Took away the access of {name}."),
    "person_reset": N_("Created a password reset link for {name}."),
    "token_created": N_("Created the API token “{name}”."),
    "token_revoked": N_("Revoked the API token “{name}”."),
    "token_name": N_("Give the token a name of 1 to {most} characters that says which program uses it."),
    "token_scopes": N_("Give the token one or more of the scopes {scopes}."),
}
