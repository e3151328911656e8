from typing import Any, ClassVar

from django import forms
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from rankbook.club.book.club import the_club
from rankbook.club.book.fields import validate_born
from rankbook.club.book.models import Edition, PlayerRow, RatingList, Status
from rankbook.club.book.names import search_words
from rankbook.club.usage import Usage
from rankbook.model.events import Sport
from rankbook.rules.sca.settings import ScaSettings
from rankbook.web.shell.forms import DateInput, EditForm, PlayerField, RankInput, described, optional_text
from rankbook.web.shell.words import SPORTS
from rankbook.wording.languages import LANGUAGES

_STRENGTH = _("Certificates, titles and starting strength"), "rank certificate rating level titles anchor"
_MOVING_IN = _("Moving in from another rating list"), "as_of games last_played peak cga_rating cga_games"
_NAMES = _("Other names"), "given_name family_name print_name native_name display_name aliases"
_CONTACT = _("Contact and federations"), "email country sex egf_pin aga_id ffg_licence fide_id fide_title"
_ONE_SPORT = {
    "go": {"rank", "certificate", "anchor", "cga_rating", "cga_games", "egf_pin", "aga_id", "ffg_licence"},
    "chess": {"fide_id", "fide_title"},
}


def _suggested(label: Any, name: str) -> forms.CharField:
    return optional_text(label, widget=forms.TextInput({"list": f"known-{name}", "autocomplete": "off"}))


class LinesField(forms.CharField):
    """A list of texts, one on each line."""

    widget = forms.Textarea({"rows": 2})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> Any:
        return [line.strip() for line in (super().to_python(value) or "").splitlines() if line.strip()]


class _PlayerForm(EditForm):
    """Its fields are a player's `Details`. Those of a game that is not played are left out, unless they are filled."""

    parts: tuple[tuple[Any, str], ...] = ()

    def __init__(self, data: Any, sports: list[str], details: dict[str, Any]) -> None:
        super().__init__(data, initial={name: details.get(name) for name in self.base_fields})
        played = [details["sport"]] if details.get("sport") and details.get("name") else sports or list(SPORTS)
        unused = {name for sport in _ONE_SPORT.keys() - played for name in _ONE_SPORT[sport] if not details.get(name)}
        for name in unused | ({"sport"} if len(sports) == 1 else set()):
            self.fields.pop(name, None)

    def changes(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.changed_data}

    def basics(self) -> list[forms.BoundField]:
        later = {name for _title, names in self.parts for name in names.split()}
        return [field for field in self.visible_fields() if field.name not in later]

    def sections(self) -> list[tuple[object, list[forms.BoundField], bool]]:
        """Each with its fields, and whether it starts open."""
        groups = [(title, [self[n] for n in names.split() if n in self.fields]) for title, names in self.parts]
        return [
            (title, fields, title is _STRENGTH[0] or any(field.value() or field.errors for field in fields))
            for title, fields in groups
        ]


class DetailsForm(_PlayerForm):
    parts: tuple[tuple[Any, str], ...] = (_NAMES, _CONTACT)

    name = forms.CharField(label=_("Name"), max_length=200)
    family_first = forms.TypedChoiceField(
        label=_("It is written"),
        choices={"False": _("Given name first"), "True": _("Family name first")},
        coerce="True".__eq__,
        required=False,
    )
    number = optional_text(_("Student number"), 100)
    school = _suggested(_("School"), "school")
    school_class = _suggested(_("Class"), "school_class")
    household = _suggested(_("Household"), "household")
    born = optional_text(_("Born"), 10, help_text=_("A year, or a date such as 2015-04-23."))
    sport = forms.ChoiceField(
        label=pgettext_lazy("which game", "Plays"), required=False, choices=[("", _("Go and chess")), *SPORTS.items()]
    )

    given_name = optional_text(_("Given name"))
    family_name = optional_text(_("Family name"))
    print_name = optional_text(_("Name on certificates"))
    native_name = optional_text(_("Name in its own script"))
    display_name = optional_text(_("Name on public pages"), help_text=_("By default the given name and an initial."))
    aliases = LinesField(label=_("Other spellings"), required=False, help_text=_("One on each line."))

    email = optional_text(_("E-mail address"), 254, widget=forms.TextInput({"inputmode": "email"}))
    country = optional_text(_("Country"), 100)
    sex = optional_text(_("Sex"), 20)
    egf_pin = optional_text(_("EGF PIN"), 40)
    aga_id = optional_text(_("AGA ID"), 40)
    ffg_licence = optional_text(_("FFG licence"), 40)
    fide_id = optional_text(_("FIDE ID"), 40)
    fide_title = optional_text(_("FIDE title"), 40)

    def __init__(self, data: Any, sports: list[str], details: dict[str, Any]) -> None:
        super().__init__(data, sports, details)
        self.initial["family_first"] = bool(details.get("family_first"))
        if details.get("given_name") and details.get("family_name"):  # they show the order
            del self.fields["family_first"]
        if not Usage(the_club()).children:
            self.fields["number"].label, self.fields["school"].label = _("Member number"), _("Club")
            if not details.get("school_class"):
                self.fields["school_class"].widget = forms.HiddenInput()

    def clean_born(self) -> str:
        born: str = self.cleaned_data["born"]
        try:
            validate_born(born or "2015")
        except forms.ValidationError:
            raise forms.ValidationError(_("Write a year, or a date such as 2015-04-23.")) from None
        return born


class StartForm(_PlayerForm):
    parts: tuple[tuple[Any, str], ...] = (_STRENGTH, _MOVING_IN)

    rank = RankInput(label=_("Go rank"), required=False, help_text=_("Before their first game here, such as 18k."))
    certificate = RankInput(label=_("Certificate held"), required=False, help_text=_("The best one on paper."))
    rating = forms.FloatField(label=_("Starting rating"), required=False)
    level = forms.ChoiceField(label=_("Level"), required=False, help_text=_("Where a student with no rating starts."))
    titles = forms.MultipleChoiceField(label=_("Titles held"), required=False, widget=forms.CheckboxSelectMultiple)
    anchor = forms.BooleanField(label=_("This rank is confirmed by games outside the club"), required=False)

    as_of = forms.DateField(
        label=_("Figures as of"), required=False, widget=DateInput, help_text=_("Games up to this day move nothing.")
    )
    games = forms.IntegerField(label=_("Rated games so far"), required=False, min_value=0)
    last_played = forms.DateField(label=_("Last played"), required=False, widget=DateInput)
    peak = forms.FloatField(label=_("Highest rating"), required=False)
    cga_rating = forms.FloatField(label=_("CGA rating"), required=False)
    cga_games = forms.IntegerField(label=_("CGA games"), required=False, min_value=0)

    def __init__(self, data: Any, sports: list[str], details: dict[str, Any]) -> None:
        super().__init__(data, sports, details)
        rules = [] if sports == [Sport.GO] else [each.rulebook.settings for each in Edition.objects.all()]
        academies = [settings for settings in rules if isinstance(settings, ScaSettings)]
        levels = [
            *(level for each in academies for level in each.starting.levels),
            *filter(None, [details.get("level")]),
        ]
        titles = {code: code for code in details.get("titles", ())}
        titles |= {title.code: title.name for each in academies for title in each.titles}
        fields: dict[str, Any] = self.fields
        fields["level"].choices = {"": "–"} | {level: level for level in levels}
        fields["titles"].choices = titles
        for name, used in (("level", levels), ("titles", titles)):
            if not used:
                del self.fields[name]

    def differences(self) -> list[tuple[object, object, object]]:
        """Each changed field's label, and what it was and would be."""

        def shown(cell: object) -> object:
            if isinstance(cell, bool | list):
                cell = ", ".join(cell) if isinstance(cell, list) else "✓" * cell
            return "–" if cell in (None, "") else cell

        return [(self[name].label, shown(self.initial[name]), shown(new)) for name, new in self.changes().items()]


class MembershipForm(forms.Form):
    LABELS: ClassVar[dict[str, Any]] = {
        Status.MEMBER: _("Member"),
        Status.GUEST: _("Guest"),
        Status.LEFT: _("Has left"),
    }

    status = forms.ChoiceField(
        label=_("Membership"),
        widget=forms.RadioSelect,
        choices={
            Status.MEMBER.value: described(LABELS[Status.MEMBER], _("On the roster and the club's lists.")),
            Status.GUEST.value: described(LABELS[Status.GUEST], _("Rated as an opponent, and kept off the lists.")),
            Status.LEFT.value: described(LABELS[Status.LEFT], _("Off the lists. Their games and certificates stay.")),
        },
    )
    day = forms.DateField(label=_("From"), widget=DateInput)


class NewPlayerForm(StartForm, DetailsForm):
    parts = (_STRENGTH, _MOVING_IN, _NAMES, _CONTACT)

    membership = forms.TypedChoiceField(
        label=_("Membership"),
        choices={status.value: MembershipForm.LABELS[status] for status in (Status.MEMBER, Status.GUEST)},
        required=False,
        empty_value=Status.MEMBER.value,
    )


class RaiseForm(forms.Form):
    rank = RankInput(label=_("New rank"), help_text=_("Such as 12k or 1d."))
    day = forms.DateField(label=_("From"), widget=DateInput)
    why = forms.CharField(label=_("Reason"), max_length=500, help_text=_("It is shown on the player's page."))


class CertificateForm(forms.Form):
    rank = RankInput(label=_("Certificate"), help_text=_("Such as 12k or 1d."))
    day = forms.DateField(label=_("Issued on"), widget=DateInput)
    issuer = forms.CharField(label=_("Issued by"), max_length=200, help_text=_("The school or the association."))


class HouseholdNameForm(forms.Form):
    name = optional_text(_("Name of the household"), help_text=_("A players sheet finds it by this name."))


class MoveForm(forms.Form):
    sibling = PlayerField(label=_("Join the household of"), help_text=_("A brother or a sister."))


class GuardianForm(EditForm):
    name = optional_text(_("Name"))
    phone = optional_text(_("Phone"), 40, widget=forms.TextInput({"type": "tel"}))
    email = forms.EmailField(label=_("E-mail address"), max_length=254, required=False)
    language = forms.ChoiceField(
        label=_("Language"),
        required=False,
        choices={"": _("The club's")} | {code: language.name for code, language in LANGUAGES.items()},
    )


class AdjustForm(forms.Form):
    rating_list = forms.ModelChoiceField(RatingList.objects.all(), label=_("Rating list"), empty_label=None)
    rating = forms.FloatField(label=_("New rating"), required=False)
    rank = RankInput(label=_("Or a new Go rank"), required=False, help_text=_("Such as 12k or 1d."))
    day = forms.DateField(label=_("From"), widget=DateInput, help_text=_("It applies before that day's games."))
    why = forms.CharField(label=_("Reason"), max_length=500, help_text=_("It is shown on the player's page."))


class DuplicateForm(forms.Form):
    other = PlayerField(label=_("The same person is also here as"))


class EraseForm(forms.Form):
    name = forms.CharField(
        label=_("Type the player's name to confirm"), widget=forms.TextInput({"autocomplete": "off"})
    )

    def __init__(self, data: Any, player: PlayerRow) -> None:
        super().__init__(data)
        self.player = player

    def clean_name(self) -> None:
        if search_words(self.cleaned_data["name"]) != search_words(self.player.name):
            raise forms.ValidationError(_("That is not this player's name. Nothing was erased."))
