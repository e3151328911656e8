from rankbook.wording.messages import N_, Message

MESSAGES: dict[str, Message] = {
    "moved": N_("Time, experience and any change of rank since the last game are worth {moved:+.0f}."),
    "game": N_("{outcome} against a player estimated at {opponent:.0f}, with {expected:.2f} of a point expected."),
    "advantage": N_("That allows {advantage:+.0f} for colour and any handicap."),
    "change": N_("The result gives {change:+.0f}, and leaves the estimate uncertain by ±{deviation:.0f}."),
    "unsettled": N_(
        "The strength estimates were still moving when the fit stopped, so read them as rough. "
        "Look for a starting rating, rank or handicap that was mistyped."
    ),
}
