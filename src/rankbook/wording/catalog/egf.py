from rankbook.wording.messages import N_, Message, Plural, WithRemedy

MESSAGES: dict[str, Message] = {
    "game": N_(
        "{outcome} against a player rated {opponent:.0f}. The ratings at the start of the event, with any handicap, "
        "predicted {expected:.2f} of a point, so {con:.1f} × ({score} − {expected:.2f}) and a bonus of {bonus:.1f} "
        "give {change:+}."
    ),
    "weighted": N_("That is after the weight of {weight} for this class of event."),
    "reset": N_("Declaring {rank} reset the rating from {old:.0f} to {rating}."),
    "floor": N_("{outcome}. The event's games add up to {change:+}, but no rating falls below {floor}."),
    "unranked": N_("Not rated: one of the players has neither a rank nor a rating to start from."),
    "no_start": WithRemedy(
        N_("There is neither a rank nor a rating to start from for {names}."),
        command=N_("Give one in a players sheet (--players), or a rank in the white_rank and black_rank columns."),
        page=N_("Give one in their details."),
    ),
    "unknown_class": N_("it must be one of the classes, which are {classes}."),
    "small_board": Plural(
        "The EGF rates only games on the 19×19 board. {count} game on another size is rated here as if it were on "
        "that one, handicap stones included. Mark it as free to leave it out.",
        "The EGF rates only games on the 19×19 board. {count} games on other sizes are rated here as if they were on "
        "that one, handicap stones included. Mark them as free to leave them out.",
    ),
}
