from rankbook.wording.messages import N_, Message, WithRemedy

MESSAGES: dict[str, Message] = {
    "other_name": N_("the name {written} instead of {known}"),
    "other_school": N_("the school {written} instead of {known}"),
    "other_year": N_("the birth year {written} instead of {known}"),
    "other_number": N_("the federation number {written} instead of {known}"),
    "other_rank": N_("the rank {written} instead of {known}"),
    "other_rating": N_("the rating {written} instead of {known}"),
    "another_child": WithRemedy(
        N_("{name} is in the record book, but this one has {differences}."),
        command=N_(
            'For another child, add --another "{name}". For the same child, add --take-changes. Or import it in '
            "the browser and choose."
        ),
    ),
    "taken_as_same": N_("{name} was taken to be the record book's, in spite of {differences}."),
    "stays_erased": WithRemedy(
        command=N_(
            '{name} has the name of an erased player, and stays erased. For another child, add --another "{name}".'
        ),
        page=N_("{name} stays erased, and nothing about them was kept."),
    ),
    "line_has": N_("This one has {differences}."),
    "unanswered": N_("It is not yet clear who {name} is. Look at the list again, and answer the question."),
    "rating_unused": N_(
        "{name} is entered with the rating {used}, and not the list's {written}. To change it, edit their entry."
    ),
    "certificate_unused": N_(
        "The list gives {name} the {written} certificate, and the club's record has {held}, which stands. "
        "If they got it elsewhere, record that on their page."
    ),
    "none": N_("none"),
    "details_unused": N_("The list has another {fields} for {name}. The club's record stands."),
    "ratings_in_go": N_("Go events go by rank, so the ratings were not used for {names}."),
    "ranks_in_chess": N_("Chess events go by rating, so the Go ranks were not used for {names}."),
    "left_out": N_("Left out: {names}."),
    "nobody_called": WithRemedy(
        N_("Nobody in the files is called {name}."), command=N_("Check the spelling after --another.")
    ),
}
