from rankbook.wording.messages import N_, Message

MESSAGES: dict[str, Message] = {
    "which_household": N_(
        "{count} households are called {name}. On the child's Household page, choose a brother or sister instead."
    ),
    "guardian_blank": N_("Give the guardian's name, phone number or e-mail address."),
    "raise_why": N_("Give the reason for the raise."),
    "not_a_raise": N_("{name} is {present} already, so {rank} is no raise. Give a stronger rank."),
    "needs_rank": N_("Give a rank, such as 12k or 1d."),
    "future_day": N_("{day} has not come yet. Choose today or an earlier day."),
    "certificate_issuer": N_("Say who issued the certificate."),
    "certificate_known": N_("The record book has this {rank} certificate of {name} already."),
    "raised_from_today": N_("{name} is raised to {rank} from today. Events that they have played stay as they were."),
    "held_from_today": N_("{name} holds {rank} from today. Events that they have played stay as they were."),
    "stays": N_("{name} stays {present}, not {rank}. To correct the past, change their starting figures."),
    "moved_out": N_("Now in another household: {names}. The old one keeps its family link, guardians and account."),
    "rating_out_of_range": N_(
        "The list {name} cannot hold a rating of {rating}. The nearest that it can is {nearest}."
    ),
    "raised": N_("Raised {player} to {rank} from {day}."),
    "certificate_held": N_("Noted the {rank} certificate that {player} got elsewhere on {day}."),
    "made_member": N_("Made {player} a member from {day}."),
    "made_guest": N_("Made {player} a guest from {day}."),
    "left": N_("Noted that {player} left on {day}."),
    "household_renamed": N_("Renamed the household of {player}."),
    "guardian_added": N_("Added a guardian of {player}."),
    "guardian_edited": N_("Changed a guardian of {player}."),
    "guardian_removed": N_("Removed a guardian of {player}."),
}
