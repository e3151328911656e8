from rankbook.wording.messages import N_, Message, Plural

MESSAGES: dict[str, Message] = {
    "nameless": Plural(
        "The game on line {lines} does not name both players, and was skipped. Add the names to have it count.",
        "The games on lines {lines} do not name both players, and were skipped. Add the names to have them count.",
    ),
    "part_of_date": N_('The date "{text}" has no day, so it counts as {day}.'),
    "more_notes": Plural("There is {count} more note like these.", "There are {count} more notes like these."),
    "value_too_long": N_(
        "A value is longer than the limit of {most:,} characters. Shorten it, or add its closing bracket."
    ),
    "too_deep": N_("The variations are nested deeper than the limit of {most:,}. Save the main line alone."),
    "not_go": N_("This record is of another game than Go: it has GM[{text}]. Remove it from the input."),
    "cut_short": N_("The record ends in the middle of this game, so its number of moves is left out."),
    "not_closed": N_("This game lacks its closing bracket, so the games after it cannot be read. Add a ) at its end."),
    "sgf_result": N_(
        'The result "{text}" cannot be read, so the game counts as not finished. '
        "Write it like RE[B+R] or RE[W+2.5] to have it count."
    ),
    "left_out": N_('{property} is "{text}", which cannot be read and is left out.'),
    "pgn_result": N_('"{text}" is not a result. Write 1-0 if White won, 0-1 if Black won, 1/2-1/2, or * for none.'),
    "bad_tag": N_('This tag cannot be read: {text}. Write it on one line, like [White "Lee, Ann"].'),
    "open_comment": N_("A comment opens here and does not close. Add the closing brace, or remove the opening one."),
    "tags_in_comment": N_(
        "The comment that opens here holds a game's tags, which were not read. If it is a game, close the comment."
    ),
    "bye_worth_unknown": N_(
        "The file does not say what these byes were worth, so they score nothing: {byes}. "
        "Give each its result, 1-0 or 1/2-1/2, or use the event's TRF."
    ),
    "bye_in_round": N_("{name} in round {round}"),
    "namesakes": N_("{name} has two FIDE IDs, {first} and {second}, and counts as two players."),
    "two_results": N_(
        "The Result tag says {tag}, but the moves end in {moves}. The tag is taken: correct it if the moves are right."
    ),
    "unplayed_draw": N_("This draw was not played, so it counts for the points and is not rated."),
}
