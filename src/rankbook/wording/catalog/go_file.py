from rankbook.wording.messages import N_, Message

MESSAGES: dict[str, Message] = {
    "xml_too_deep": N_(
        "The XML is nested more than {most:,} deep, which is the limit. Check that it is the right file."
    ),
    "value_too_long": N_("A value here is longer than the limit of {most:,} characters. Shorten it."),
    "xml_entities": N_("XML entities are never expanded, and this file declares some. Remove its DOCTYPE."),
    "xml_broken": N_("The XML is damaged or cut short here ({cause}). Save it again from the pairing program."),
    "not_opengotha": N_("This XML has neither OpenGotha's players nor its settings. Give the file that it saved."),
    "macmahon": N_("This is the MacMahon program's own file. Export the results for the EGF from it, and give that."),
    "json_broken": N_("The file is damaged or cut short here. Export the tournament from Pairgoth again."),
    "tour_too_large": N_("A Pairgoth file is read up to {megabytes} MB. Check that this is the right file."),
    "not_pairgoth": N_("The players or games are not laid out as Pairgoth's are. Export the tournament again."),
    "pair_go": N_("This is a pair Go or rengo event, whose games are not between two players. It cannot be read."),
    "no_players": N_("The file lists no players. Check that it is complete."),
    "second_report": N_("A second report starts here. Save each tournament in a file of its own."),
    "aga_player": N_('"{text}" is not an id, a name and a rank. Write it like "12345 Family, Given 3k".'),
    "aga_game": N_('"{text}" is not two ids, the winner, the handicap and the komi. Write it like "123 456 W 0 7".'),
    "egd_row": N_(
        '"{text}" has no name followed by a rank. Write a player like "1 Family Given 3k FR 75Pa 2+/w0", '
        'and start any other line with ";".'
    ),
    "egd_cells": N_(
        'The row of {name} lacks a round, or "{text}" is not a result. Give every round a cell like 7+/b2, '
        "or 0= where the player was absent."
    ),
    "egd_even": N_("Some games show no handicap, and no HA line gives a rule. They are read as even games."),
    "tou_row": N_(
        '"{text}" has no name followed by a rank. Write a player like "1 Family Given 3K 9900001 75Pa 2+w0", '
        'and start any other line with ";".'
    ),
}
