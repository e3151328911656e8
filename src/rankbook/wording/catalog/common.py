from rankbook.wording.messages import N_, Message, Plural

MESSAGES: dict[str, Message] = {
    "sentences": "{parts}",
    "text": "{text}",
    "term": "{text}",
    "long_date": "{day}",
    "more": N_("{count} more"),
    "no_player": N_('There is no player called "{name}". Check the spelling against the files.'),
    "no_player_but": Plural(
        'There is no player called "{name}". The nearest name is {near}.',
        'There is no player called "{name}". The nearest names are {near}.',
        "near",
    ),
    "namesakes": N_('More than one player is called "{name}". Give the id or the exact name: they are {choices}.'),
    "line": N_("{file}, line {line}"),
    "sheet": N_("{file}, sheet {sheet}"),
}
