from rankbook.wording.messages import N_, Message

MESSAGES: dict[str, Message] = {
    "xml_too_deep": N_(
        "The XML is nested more than {most:,} deep, which is the limit. Check that it is the right file."
    ),
    "value_too_long": N_("A value here is longer than the limit of {most:,} characters. Shorten it."),
    "xml_entities": N_("XML entities are never expanded, and this file has a DOCTYPE for them. Remove the DOCTYPE."),
    "xml_broken": N_("The XML is damaged or cut short here ({cause}). Save it again from the pairing program."),
    "not_opengotha": N_("This XML has neither OpenGotha's players nor its settings. Give the file that it saved."),
}
