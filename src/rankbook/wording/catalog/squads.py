"""Teams in the record book: their squads and line-ups."""

from rankbook.wording.messages import N_, Message, Plural

MESSAGES: dict[str, Message] = {
    "audit_changed": N_("Changed the teams of {event}."),
    "audit_lineup": N_("Set the line-up of team {team} for round {round} of {event}."),
    "changed": N_("The teams have changed since you opened this page. Look at them, and try again."),
    "tiebreak_means": N_("It goes by {meaning}."),
    "nobody_picked": N_("Tick the players who are to join the team."),
    "too_many": N_("An event has up to {most} teams."),
    "name_twice": N_("There is a team called “{name}” already. Choose another name."),
    "not_entered": N_("Only those who are entered in the event can be in a squad. Enter them first."),
    "list_fixed": N_(
        "Once round 1 is out, teams cannot be added, removed or put in another order. Names and squads can change."
    ),
    "rules_fixed": N_("The system, the boards and the colours cannot change once round 1 is out. Unpair it first."),
    "needs_two": N_("A team event needs at least two teams. Put the players into teams first."),
    "no_team": Plural("{names} is in no team, and does not play.", "{names} are in no team, and do not play.", "names"),
    "round_not_coming": N_("Round {round} is not one of the rounds to come. To change one that is out, unpair it."),
    "lineup_size": N_("A line-up has at least one player and at most {most}. A team that is away needs none."),
    "not_in_squad": N_("Only a member of its squad can play for {team}. Add them to the squad first."),
    "two_boards": N_("{name} is at two boards. Choose somebody else for one of them."),
    "not_by_hand": N_("The boards follow from the line-ups. Change those, and pair the round again."),
    "no_knockout": N_("The record book runs knock-outs for players, and not for teams."),
}
