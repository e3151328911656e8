from rankbook.wording.messages import N_, Message

MESSAGES: dict[str, Message] = {
    "sentences": "{parts}",
    "text": "{text}",
    "more": N_("{count} more"),
    "no_player": N_('There is no player called "{name}". Check the spelling against the files.'),
    "no_player_but": N_('There is no player called "{name}". The nearest names are {near}.'),
    "namesakes": N_('More than one player is called "{name}". Say which: {choices}.'),
    "line": N_("{file}, line {line}"),
    "sheet": N_("{file}, sheet {sheet}"),
}
