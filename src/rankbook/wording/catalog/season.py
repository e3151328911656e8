"""A season's table, and prizes."""

from rankbook.wording.messages import N_, Message, Plural

MESSAGES: dict[str, Message] = {
    "total": Plural("{name} has {total} from {count} event.", "{name} has {total} from {count} events."),
    "dropped": Plural("The weakest result is not counted.", "The {count} weakest results are not counted."),
    "by_best_result": N_("Among those on that total, the best result decides, then the next."),
    "shared": N_("The place is shared: every result is equal too."),
    "event": N_("{number}: {event}."),
    "key": N_("A result in brackets is not counted."),
    "unfinished": N_("{event} has games without a result, so the season's places can still change."),
    "cannot_place": N_("{event} has no standings. Mend it, or choose the events that count with --event."),
    "left_out": N_("{event} is left out: its games do not make standings. Its own page says why."),
    "not_begun": N_("{event} has no result yet."),
    "not_over": N_("{event} is not over, so the season's places can still change."),
    "too_large": N_("A season has up to {events} events and {prizes} prizes. Leave some out."),
    "audit_created": N_("Started the season {name}."),
    "audit_edited": N_("Changed the season {name}."),
    "audit_removed": N_("Removed the season {name}."),
    "table": N_("The season's table"),
    "prizes": N_("Prizes"),
    "prize": N_("{name} is in place {place} of the table."),
    "have_prizes": Plural("{names} has another prize.", "{names} have other prizes.", "names"),
    "prize_shared": N_("The place is shared, and so is the prize."),
    "cannot_tell": Plural(
        "{names} is left out of “{prize}”: the year of birth, sex, rank or rating that it goes by is not known.",
        "{names} are left out of “{prize}”: the year of birth, sex, rank or rating that it goes by is not known.",
        "names",
    ),
}
