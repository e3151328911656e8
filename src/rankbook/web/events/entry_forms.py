"""An entry as the organiser edits it, and as a family asks for it."""

from datetime import date
from typing import Any

from django import forms
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from rankbook.club.events.entries import kept_from
from rankbook.club.events.sections import section_names
from rankbook.club.events.sign_ups import Question, questions
from rankbook.club.events.state import EventState
from rankbook.model.events import Sport
from rankbook.model.games import Result
from rankbook.model.players import PlayerId
from rankbook.tournament.systems import Setting, system_of
from rankbook.web.events.pages import people
from rankbook.web.shell.forms import RankField, optional_text

QUESTIONS = {
    Question.GUARDIAN: _("A guardian's contact"),
    Question.BORN: _("Year of birth"),
    Question.CERTIFICATE: _("Certificate held"),
    Question.FEDERATION: _("Federation number"),
    Question.CONSENT: _("Consent to being named in public"),
}
_FIELDS = {
    Question.GUARDIAN: ("guardian_name", "guardian_phone", "guardian_email"),
    Question.BORN: ("born",),
    Question.CERTIFICATE: ("certificate",),
    Question.FEDERATION: ("egf_pin", "aga_id", "fide_id"),
    Question.CONSENT: ("may_be_named",),
}


class StrengthForm(forms.Form):
    """Asks for a rank in Go, and a rating in chess."""

    rank = RankField(
        label=_("Entry rank"), required=False, help_text=_("On the North American and European scale, such as 15k.")
    )
    rating = forms.FloatField(
        label=_("Rating"), required=False, min_value=0, max_value=9999, widget=forms.NumberInput({"step": "any"})
    )
    school = optional_text(_("School or club"), 200)

    def __init__(self, data: Any, state: EventState, **options: Any) -> None:
        super().__init__(data, **options)
        if state.tournament.sport is Sport.GO:
            self.fields["rank"].required = state.rules is not None
        del self.fields["rating" if state.tournament.sport is Sport.GO else "rank"]


class SignUpForm(StrengthForm):
    name = forms.CharField(label=_("The player's full name"), max_length=200)
    born = forms.IntegerField(label=_("Year of birth"), min_value=1900)
    certificate = RankField(
        label=_("Certificate held"), required=False, help_text=_("The strongest, such as 17k. Blank for none.")
    )
    egf_pin = optional_text(_("EGF PIN"), 40)
    aga_id = optional_text(_("AGA number"), 40)
    fide_id = optional_text(_("FIDE ID"), 40)
    guardian_name = forms.CharField(label=_("A parent's or guardian's name"), max_length=200)
    guardian_phone = optional_text(_("Their phone"), 40, widget=forms.TextInput({"type": "tel"}))
    guardian_email = forms.EmailField(label=_("Their e-mail address"), required=False, max_length=254)
    may_be_named = forms.TypedChoiceField(
        label=_("May the club name the player on its public pages?"),
        choices=[("yes", _("Yes")), ("no", _("No"))],
        coerce="yes".__eq__,
        widget=forms.RadioSelect,
    )
    field_order = ("name",)

    def __init__(self, data: Any, state: EventState, today: date) -> None:
        super().__init__(data, state)
        asked, self._year = questions(state), today.year
        unasked = {name for question in Question if question not in asked for name in _FIELDS[question]}
        if state.tournament.sport is Sport.GO:
            unasked.add("fide_id")
            self.fields["rank"].label = _("Rank")
            self.fields["rank"].help_text = _(
                "Such as 15k, on the North American and European scale. A beginner writes 30k."
            )
        else:
            unasked |= {"egf_pin", "aga_id", "certificate"}
            self.fields["rating"].help_text = _("A beginner leaves this blank.")
        self.fields = {name: field for name, field in self.fields.items() if name not in unasked}

    def clean_born(self) -> str:
        if self.cleaned_data["born"] > self._year:
            raise forms.ValidationError(_("That year has not come yet."))
        return str(self.cleaned_data["born"])

    def clean(self) -> None:
        if (self.cleaned_data.get("guardian_phone"), self.cleaned_data.get("guardian_email")) == ("", ""):
            self.add_error("guardian_phone", _("Give a phone number or an e-mail address."))


class EntryForm(StrengthForm):
    section = forms.ChoiceField(label=_("Section"), required=False)
    correction = forms.IntegerField(
        label=_("McMahon correction"),
        required=False,
        min_value=-30,
        max_value=30,
        help_text=_("Added to the starting score."),
    )
    reset_handicap = forms.BooleanField(
        label=_("A new rank also changes the handicap of the game in this round"),
        required=False,
        initial=True,
        help_text=_("Untick this if the two have begun to play."),
    )
    apart = forms.TypedMultipleChoiceField(
        label=_("Not to be paired with"), required=False, coerce=int, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, data: Any, state: EventState, player: PlayerId) -> None:
        tournament = state.tournament
        entry, card = tournament.entries[player], tournament.cards[player]
        initial = {name: getattr(entry, name) for name in ("rank", "section", "correction")}
        initial |= {"rating": entry.rating and round(entry.rating), "school": entry.club}
        super().__init__(data, state, initial=initial | {"apart": list(kept_from(state, player))})
        fields: dict[str, Any] = self.fields
        fields["apart"].choices = [(it.id, str(it)) for it in people(state).values() if it.id != player]
        sections = dict.fromkeys([entry.section, *section_names(state)])
        fields["section"].choices = [(name, name or "–") for name in sections]
        if not any(sections):
            del fields["section"]
        if not system_of(tournament).takes(Setting.BAR):
            del fields["correction"]
        if "rank" not in fields or not any(game.result is Result.UNFINISHED for game in card.values()):
            del fields["reset_handicap"]
        self._columns = [name for name in fields if name not in ("apart", "reset_handicap")]
        self._rounds = state.rounds_left
        plans = [
            ("", pgettext_lazy("in a round", "Plays")),
            (Result.ABSENT.value, _("Absent")),
            (Result.HALF_BYE.value, _("Half-point bye")),
        ]
        for n in self._rounds:
            plan = card[n].result.value if n in card else Result.ABSENT.value if n in entry.absent else ""
            label = gettext("Round %(round)s") % {"round": n}
            fields[f"round{n}"] = forms.ChoiceField(label=label, choices=plans, initial=plan, required=False)

    def details(self) -> list[forms.BoundField]:
        return [self[name] for name in self._columns]

    def changes(self) -> dict[str, Any]:
        """For `edit_entry`."""
        return {name: self.cleaned_data[name] for name in (*self._columns, "reset_handicap") if name in self.fields}

    def rounds(self) -> list[forms.BoundField]:
        return [self[f"round{round}"] for round in self._rounds]

    def plans(self) -> dict[int, Result | None]:
        given = {round: self.cleaned_data[f"round{round}"] for round in self._rounds}
        return {n: Result(plan) if plan else None for n, plan in given.items() if f"round{n}" in self.changed_data}
