from rankbook.wording.messages import N_, Message

MESSAGES: dict[str, Message] = {
    "game": N_("{outcome} against a player rated {opponent:.0f} ± {doubt:.0f}."),
    "handicap": N_("At this handicap and komi they count as {rating:.0f}."),
    "moved": N_(
        "The ratings predicted {expected:.2f} of a point. The less sure a rating is, the further it moves: "
        "at ± {old:.0f} this one moves by {change:+.1f}, and is now ± {new:.0f}."
    ),
    "out_of_range": N_("it must lie between least and most."),
    "too_volatile": N_("it must be at most 0.5."),
}
