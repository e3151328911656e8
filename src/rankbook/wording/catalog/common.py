from rankbook.wording.messages import N_, Message

MESSAGES: dict[str, Message] = {
    "sentences": "{parts}",
    "text": "{text}",
    "more": N_("{count} more"),
    "line": N_("{file}, line {line}"),
    "sheet": N_("{file}, sheet {sheet}"),
}
