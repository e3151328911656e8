from rankbook.wording.messages import N_, Message

MESSAGES: dict[str, Message] = {
    "row_unnamed": N_("A row of {key} has nothing in its first cell. Fill it in, or remove the row."),
    "row_twice": N_("{key} has two rows for {row}. Remove one of them."),
}
