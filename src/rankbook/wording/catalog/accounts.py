from rankbook.wording.messages import N_, Message, Plural

MESSAGES: dict[str, Message] = {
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
