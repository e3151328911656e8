from rankbook.wording.messages import N_, Message

MESSAGES: dict[str, Message] = {
    "encoding_assumed": N_("Not UTF-8, so it was read as {encoding}. If names look wrong, give --encoding."),
    "encoding_wrong": N_("The file is not valid {encoding}. Save it as UTF-8, or name its encoding with --encoding."),
    "self_play": N_("{name} is on both sides of this game. Correct one name, or tell namesakes apart with ids."),
}
