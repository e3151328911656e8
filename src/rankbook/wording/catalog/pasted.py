from rankbook.wording.messages import N_, Message

MESSAGES: dict[str, Message] = {
    "unread": N_("“{line}” is not a name with a rank or rating. Write it like “Mei Lin 15k” or “Mei Lin 1250”."),
    "columns": N_(
        "“{line}” has more than a name and a school. Leave the rest out, or start the list with headings such as "
        "“name, school, class, rank”."
    ),
    "two_players": N_("“{line}” has two ranks, ratings or birth years. Put one player on each line."),
    "no_such_day": N_("There is no such day as {day}, in “{line}”. Correct it, or give only the year."),
    "nobody": N_("There is no player in this list. Write one on each line, like “Mei Lin 15k”."),
    "repeated": N_("{name} repeats line {line}, and counts once. For two children, add each one's school or class."),
    "title": N_("“{text}” was taken for a title, and skipped."),
    "section_heading": N_("The players below go into the section {text}."),
    "class_heading": N_("The players below are in {text}."),
    "school_heading": N_("The players below are from {text}."),
    "heading_guessed": N_("“{text}” was taken for the school of the players below. If it is not one, remove the line."),
    "school_guessed": N_("This was read as {name}, from {school}. If that is wrong, put a comma after the name."),
    "name_guessed": N_("“{name}” was read as one name. If part of it is a school, write it like “Mei Lin 15k, Maple”."),
    "school_doubted": N_("“{school}” was read as a school. If it is another player or a remark, change the line."),
    "year_guessed": N_("{number} was read as {meaning}. To be sure, write “born {number}” or “rating {number}”."),
    "odd_one": N_("“{name}” does not look like the other lines. If it is not a player, change the list."),
    "birth_year": N_("a birth year"),
    "rating": N_("a rating"),
}
