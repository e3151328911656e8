"""The entry list, and each entry."""

from datetime import date
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext, gettext_lazy, pgettext_lazy
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.book.operation import operation
from rankbook.club.book.players import find_player
from rankbook.club.events import attendance, entries
from rankbook.club.events.entering import Question, questions
from rankbook.club.events.entries import kept_from, strengths
from rankbook.club.events.planning import findings_of
from rankbook.club.events.sections import section_names, unplaced
from rankbook.club.events.state import EventState
from rankbook.model.events import Sport
from rankbook.model.games import Result
from rankbook.model.players import PlayerId
from rankbook.tournament.sections import outside_limits
from rankbook.tournament.systems import Setting, system_of
from rankbook.web.events.entering import waiting_sign_ups
from rankbook.web.events.listed import lists_context
from rankbook.web.events.pages import found, page, people
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.forms import RankInput, note_scale, optional_text, posted, refusals
from rankbook.web.shell.words import refusals_told, tell

# An entry as the organiser edits it, and as a family asks for it.


QUESTIONS = {
    Question.GUARDIAN: gettext_lazy("A guardian's contact"),
    Question.BORN: gettext_lazy("Year of birth"),
    Question.CERTIFICATE: gettext_lazy("Certificate held"),
    Question.FEDERATION: gettext_lazy("Federation number"),
    Question.CONSENT: gettext_lazy("Consent to being named in public"),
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

    rank = RankInput(
        label=gettext_lazy("Entry rank"),
        required=False,
        help_text=gettext_lazy("On the North American and European scale, such as 15k."),
    )
    rating = forms.FloatField(
        label=gettext_lazy("Rating"),
        required=False,
        min_value=0,
        max_value=9999,
        widget=forms.NumberInput({"step": "any"}),
    )
    school = optional_text(gettext_lazy("School or club"), 200)

    def __init__(self, data: Any, state: EventState, **options: Any) -> None:
        super().__init__(data, **options)
        if state.tournament.sport is Sport.GO:
            self.fields["rank"].required = state.rules is not None
        del self.fields["rating" if state.tournament.sport is Sport.GO else "rank"]


class SignUpForm(StrengthForm):
    name = forms.CharField(label=gettext_lazy("The player's full name"), max_length=200)
    born = forms.IntegerField(label=gettext_lazy("Year of birth"), min_value=1900)
    certificate = RankInput(
        label=gettext_lazy("Certificate held"),
        required=False,
        help_text=gettext_lazy("The strongest, such as 17k. Blank for none."),
    )
    egf_pin = optional_text(gettext_lazy("EGF PIN"), 40)
    aga_id = optional_text(gettext_lazy("AGA number"), 40)
    fide_id = optional_text(gettext_lazy("FIDE ID"), 40)
    guardian_name = forms.CharField(label=gettext_lazy("A parent's or guardian's name"), max_length=200)
    guardian_phone = optional_text(gettext_lazy("Their phone"), 40, widget=forms.TextInput({"type": "tel"}))
    guardian_email = forms.EmailField(label=gettext_lazy("Their e-mail address"), required=False, max_length=254)
    may_be_named = forms.TypedChoiceField(
        label=gettext_lazy("May the club name the player on its public pages?"),
        choices=[("yes", gettext_lazy("Yes")), ("no", gettext_lazy("No"))],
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
            self.fields["rank"].label = gettext_lazy("Rank")
            self.fields["rank"].help_text = gettext_lazy(
                "Such as 15k, on the North American and European scale. A beginner writes 30k."
            )
        else:
            unasked |= {"egf_pin", "aga_id", "certificate"}
            self.fields["rating"].help_text = gettext_lazy("A beginner leaves this blank.")
        self.fields = {name: field for name, field in self.fields.items() if name not in unasked}

    def clean_born(self) -> str:
        if self.cleaned_data["born"] > self._year:
            raise forms.ValidationError(gettext_lazy("That year has not come yet."))
        return str(self.cleaned_data["born"])

    def clean(self) -> None:
        if (self.cleaned_data.get("guardian_phone"), self.cleaned_data.get("guardian_email")) == ("", ""):
            self.add_error("guardian_phone", gettext_lazy("Give a phone number or an e-mail address."))


class EntryForm(StrengthForm):
    section = forms.ChoiceField(label=gettext_lazy("Section"), required=False)
    correction = forms.IntegerField(
        label=gettext_lazy("McMahon correction"),
        required=False,
        min_value=-30,
        max_value=30,
        help_text=gettext_lazy("Added to the starting score."),
    )
    reset_handicap = forms.BooleanField(
        label=gettext_lazy("A new rank also changes the handicap of the game in this round"),
        required=False,
        initial=True,
        help_text=gettext_lazy("Untick this if the two have begun to play."),
    )
    apart = forms.TypedMultipleChoiceField(
        label=gettext_lazy("Not to be paired with"), required=False, coerce=int, widget=forms.CheckboxSelectMultiple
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
            (Result.ABSENT.value, gettext_lazy("Absent")),
            (Result.HALF_BYE.value, gettext_lazy("Half-point bye")),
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


# The entry list, and each entry.


@needs(Right.ORGANISE)
def index(request: HttpRequest, pk: int) -> HttpResponse:
    state = found(pk)
    tournament, waiting = state.tournament, waiting_sign_ups(state)
    if not (tournament.entries or waiting or state.managed.closed):
        return redirect("events:add", pk)
    by_strength = request.GET.get("by", "strength" if system_of(tournament).starts_by_rank else "name") == "strength"
    rows = _rows(state, by_strength=by_strength)
    sections, waiting_for_one = section_names(state), set(unplaced(state))
    named = dict.fromkeys([*sections, *(row["entry"].section for row in rows)])
    groups = [
        (name, [row for row in rows if row["entry"].section == name and row["person"].id not in waiting_for_one])
        for name in named
    ]
    return page(
        request,
        state,
        "entries",
        "players",
        rows=rows,
        groups=[(name, members) for name, members in groups if name or members],
        unplaced=[row for row in rows if row["person"].id in waiting_for_one],
        sections=sections if any(sections) and not state.managed.closed else [],
        by_strength=by_strength,
        sign_ups=waiting,
        findings=findings_of(state),
        **lists_context(tournament),
    )


def _rows(state: EventState, *, by_strength: bool) -> list[dict[str, Any]]:
    tournament, system, known = state.tournament, system_of(state.tournament), people(state)
    outside = outside_limits(tournament)
    starts = system.score(tournament, 0) if system.starts_by_rank else {}
    return [
        {
            "person": known[player],
            "entry": (entry := tournament.entries[player]),
            "born": tournament.players[player].birth_year,
            "start": starts.get(player),
            "group": state.rules.group(entry.rank).name if state.rules and entry.rank else "",
            "withdrawn": state.has_withdrawn(player),
            "away": sorted(entry.absent.intersection(state.rounds_left)),
            "problems": outside.get(player, ()),
        }
        for player in (system.start_order(tournament) if by_strength else known)
    ]


@needs(Right.ORGANISE)
def edit(request: HttpRequest, pk: int, player: int) -> HttpResponse:
    state = found(pk)
    if player not in state.tournament.entries:
        raise Http404
    form = EntryForm(posted(request), state, player)
    if form.is_valid():
        with refusals(form):
            with operation(actor_of(request)) as op:
                notes = entries.edit_entry(op.actor, pk, player, **form.changes())
                attendance.plan_rounds(op.actor, pk, player, form.plans())
                entries.keep_apart(op.actor, pk, player, form.cleaned_data["apart"])
            messages.success(request, _("Saved the entry of %(name)s.") % {"name": state.tournament.name(player)})
            tell(request, messages.WARNING, notes)
            note_scale(request, form)
            return redirect("events:entries", pk)
    held = strengths(state, [find_player(player)])[player].held
    details = {"person": people(state)[player], "held": held, "has_played": bool(state.tournament.cards[player])}
    more = {"withdrawn": state.has_withdrawn(player)}
    return page(request, state, "entry", "players", form=form, **details, **more)


@needs(Right.ORGANISE)
@require_POST
def withdraw(request: HttpRequest, pk: int, player: int) -> HttpResponse:
    with refusals_told(request):
        attendance.withdraw(actor_of(request), pk, player)
        messages.success(request, _("%(name)s will not be paired from now on.") % {"name": find_player(player).name})
    return redirect("events:entries", pk)
