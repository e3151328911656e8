from rankbook.wording.messages import N_, Message, Plural

MESSAGES: dict[str, Message] = {
    "open": Plural(
        "One event a year, with {percent}% of the games against adults",
        "{count} events a year, with {percent}% of the games against adults",
    ),
    "closed": Plural("One event a year in a closed group", "{count} events a year in a closed group"),
    "progress": N_("Simulating"),
    "method": N_(
        "Made-up children: {schools} × {children}, after {years} years, from seed {seed}. No teacher steps in."
    ),
    "in_ranks": N_("Error and inflation are in ranks, and far is {far} ranks or more from the truth."),
    "in_points": N_("Error and inflation are in points, and far is {far} points or more from the truth."),
    "rewarded": N_(
        "Rewarded: of the years in which a child improved, those that brought a certificate, rank or title."
    ),
    "plot_title": N_("How the rulebooks follow true strength"),
    "plot_note": N_("Simulated. Each dot is a child, and those in the grey band are within {far} of the truth."),
    "ranks": N_("{count} ranks"),
    "points": N_("{count} points"),
    "truth": N_("True strength"),
    "average": N_("The average child"),
    "years": N_("Years"),
    "strength": N_("Strength"),
    "at_the_end": N_("By the rulebook, at the end"),
}
