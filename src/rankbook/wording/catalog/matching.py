from rankbook.wording.messages import N_, Message

MESSAGES: dict[str, Message] = {
    "other_name": N_("the name {written} instead of {known}"),
    "other_school": N_("the school {written} instead of {known}"),
    "other_year": N_("the birth year {written} instead of {known}"),
    "other_number": N_("the federation number {written} instead of {known}"),
    "other_rank": N_("the rank {written} instead of {known}"),
    "other_rating": N_("the rating {written} instead of {known}"),
    "another_child": N_(
        "The record book has a {name}, but this one has {differences}. For another child, add "
        '--another "{name}". For the same child, add --take-changes. Or import it in the browser and choose.'
    ),
    "taken_as_same": N_("{name} was taken to be the record book's, in spite of {differences}."),
    "stays_erased": N_(
        '{name} has the name of an erased player, and stays erased. For another child, add --another "{name}".'
    ),
    "left_out": N_("Left out: {names}."),
    "nobody_called": N_("Nobody in the files is called {name}. Check the spelling after --another."),
}
