from rankbook.wording.messages import N_, Message, Plural

MESSAGES: dict[str, Message] = {
    "go_heading": N_("Go Rank Certificate"),
    "chess_heading": N_("Chess Title Diploma"),
    "opening": N_("This certifies that"),
    "go_attained": N_("has attained the rank of"),
    "chess_attained": N_("has earned the title of"),
    # Translators: two forms, for languages that write "first" differently.
    "kyu": Plural("{number} kyu", "{number} kyu", "number"),
    "dan": Plural("{number} dan", "{number} dan", "number"),
    "go_scale": N_("on the North American and European scale"),
    "partner": N_("in partnership with {partner}"),
    "school_label": N_("School or club"),
    "date_label": N_("Date"),
    "signature_label": N_("Signature"),
    "serial": N_("No. {serial}"),
    "nothing_to_print": N_("Nobody has earned a certificate or a title, so there is nothing to print."),
    "name_unprintable": N_(
        "The name of {name} cannot be printed: Rankbook's fonts have no {characters}. "
        "Give another spelling under {column} on the players sheet."
    ),
    "text_unprintable": N_("“{text}” cannot be printed: Rankbook's fonts have no {characters}. Spell it another way."),
    "url_too_long": N_("The address {url} is too long for a QR code. Use one of at most {most} characters."),
    "image_unreadable": N_("The picture {file} cannot be opened. Check its name and folder."),
    "image_kind": N_("{file} is not a PNG, JPEG or SVG picture. Save it as one of those."),
    "image_damaged": N_("The picture {file} is damaged, or uses something that cannot be printed. Save it as a PNG."),
    "image_linked": N_("The picture {file} links to another file. Embed that file in it, or save it as a PNG."),
    "image_too_large": N_("The picture {file} is larger than {megabytes} MB. Save a copy about 1000 pixels wide."),
    "image_too_many_pixels": N_(
        "The picture {file} has more than {megapixels} million pixels. Save a copy about 1000 pixels wide."
    ),
    "school_unreadable": N_("The school file cannot be opened. Check its name and folder."),
    "school_syntax": N_('This is not valid TOML: {error}. Write each line as name = "My School", and paths with /.'),
    "school_key_misspelt": N_("A school file has no key “{name}”. Did you mean “{meant}”?"),
    "school_key_unknown": N_("A school file has no key “{name}”. Its keys are {known}."),
    "school_not_text": N_("“{name}” must be text in quotation marks."),
    "school_choice": N_("“{name}” cannot be “{value}”. The choices are {choices}."),
    "school_language": N_("“{name}” cannot be “{value}”. Give a language code such as en, fr or zh_CN."),
}
