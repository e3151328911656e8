from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from rankbook.club.book.models import Edition, PlayerRow, RatingList
from rankbook.club.book.names import search_words
from rankbook.rules.sca.settings import ScaSettings
from rankbook.web.shell.forms import DateInput, EditForm, RankField, optional_text
from rankbook.web.shell.labels import SPORTS
from rankbook.web.shell.pickers import PlayerField

_SECTIONS = (
    (_("Certificates, titles and starting strength"), "rank certificate rating level titles anchor"),
    (_("Moving in from another rating list"), "as_of games last_played peak cga_rating cga_games"),
    (_("Other names"), "given_name family_name print_name native_name display_name aliases"),
    (_("Contact and federations"), "email country sex egf_pin aga_id ffg_licence fide_id fide_title"),
)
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


class PlayerForm(EditForm):
    """Its fields are columns of `PlayerRow`."""

    name = forms.CharField(label=_("Name"), max_length=200)
    number = optional_text(_("Student number"), 100, help_text=_("Tells apart two players with one name."))
    school = _suggested(_("School"), "school")
    school_class = _suggested(_("Class"), "school_class")
    household = _suggested(_("Household"), "household")
    born = forms.RegexField(
        r"^\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01]))?)?$",
        label=_("Born"),
        required=False,
        strip=True,
        help_text=_("A year, or a date such as 2015-04-23."),
        error_messages={"invalid": _("Write a year, or a date such as 2015-04-23.")},
    )
    sport = forms.ChoiceField(
        label=pgettext_lazy("which game", "Plays"), required=False, choices=[("", _("Go and chess")), *SPORTS.items()]
    )

    rank = RankField(label=_("Go rank"), required=False, help_text=_("Before their first game here, such as 18k."))
    certificate = RankField(label=_("Certificate held"), required=False, help_text=_("The best one on paper."))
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

    def __init__(self, data: Any, sports: list[str], player: PlayerRow) -> None:
        super().__init__(data, initial={name: getattr(player, name) for name in self.base_fields})
        rules = [each.rulebook.settings for each in Edition.objects.all()]
        academies = [settings for settings in rules if isinstance(settings, ScaSettings)]
        levels = [*(level for each in academies for level in each.starting.levels), *filter(None, [player.level])]
        titles = {code: code for code in player.titles} | {t.code: t.name for each in academies for t in each.titles}
        fields: dict[str, Any] = self.fields
        fields["level"].choices = {"": "–"} | {level: level for level in levels}
        fields["titles"].choices = titles
        played = [player.sport] if player.pk and player.sport else sports or list(SPORTS)
        unused = {name for sport in _ONE_SPORT.keys() - played for name in _ONE_SPORT[sport] if not self.initial[name]}
        unused |= {
            name for name, used in (("level", levels), ("titles", titles), ("sport", len(sports) != 1)) if not used
        }
        for name in unused:
            del self.fields[name]

    def basics(self) -> list[forms.BoundField]:
        later = {name for _title, names in _SECTIONS for name in names.split()}
        return [field for field in self if field.name not in later]

    def sections(self) -> list[tuple[object, list[forms.BoundField], bool]]:
        """Each with its fields, and whether it starts open."""
        groups = [(title, [self[n] for n in names.split() if n in self.fields]) for title, names in _SECTIONS]
        return [(title, fields, any(field.value() or field.errors for field in fields)) for title, fields in groups]


class AdjustForm(forms.Form):
    rating_list = forms.ModelChoiceField(RatingList.objects.all(), label=_("Rating list"), empty_label=None)
    rating = forms.FloatField(label=_("New rating"), required=False)
    rank = RankField(label=_("Or a new Go rank"), required=False, help_text=_("Such as 12k or 1d."))
    day = forms.DateField(label=_("From"), widget=DateInput, help_text=_("It applies before that day's games."))
    why = forms.CharField(label=_("Reason"), max_length=500, help_text=_("It is shown on the player's page."))


class DuplicateForm(forms.Form):
    other = PlayerField(label=_("The same person is also here as"))


class KeepForm(forms.Form):
    keep = forms.TypedChoiceField(label=_("Which name stays?"), coerce=int, widget=forms.RadioSelect)

    def __init__(self, data: Any, players: list[PlayerRow]) -> None:
        super().__init__(data, initial={"keep": players[0].id})
        field: Any = self.fields["keep"]
        field.choices = {player.id: player.name for player in players}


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
