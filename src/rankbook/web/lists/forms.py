from typing import Any

from django import forms
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from rankbook.club.book.models import RatingList
from rankbook.rulebooks import Rulebook, parse_rulebook
from rankbook.web.lists.presets import presets
from rankbook.web.shell.forms import DateInput, described
from rankbook.web.shell.labels import SPORTS

OWN = "own"
FILTERS = ("sport", "section", "school_class", "size")


class RulebookForm(forms.Form):
    rules = forms.ChoiceField(label=_("Rulebook"), widget=forms.RadioSelect)
    text = forms.CharField(
        label=_("Your rulebook"),
        help_text=_("In TOML. A list that starts from a preset shows that preset's text here, ready to change."),
        required=False,
        max_length=200_000,
        widget=forms.Textarea({"class": "code", "rows": 18, "spellcheck": "false"}),
    )

    def __init__(self, data: Any, choices: list[tuple[str, Any]], **options: Any) -> None:
        super().__init__(data, **options)
        own = (OWN, described(_("Our own"), _("A preset with its numbers changed.")))
        self.fields["rules"].initial = choices[0][0]
        self.fields["rules"].choices = [*choices, own]  # type: ignore[attr-defined]

    def rulebook(self) -> Rulebook:
        if (chosen := self.cleaned_data["rules"]) != OWN:
            return presets()[chosen]
        return parse_rulebook(self.cleaned_data["text"].replace("\r\n", "\n") + "\n", gettext("Our own"))


class AdoptionForm(RulebookForm):
    start = forms.DateField(
        label=_("In force from"),
        help_text=_("Earlier games keep the rules they had. Leave it empty to work out the whole history again."),
        required=False,
        widget=DateInput(),
    )


class ListForm(forms.Form):
    name = forms.CharField(label=pgettext_lazy("of a thing", "Name"), max_length=200)
    sport = forms.ChoiceField(label=_("Game"), choices=[("", _("Any")), *SPORTS.items()], required=False)
    section = forms.CharField(label=_("Section"), help_text=_("Of events, such as “Under 10”."), required=False)
    school_class = forms.CharField(label=_("Class"), help_text=_("Only games between its members."), required=False)
    size = forms.IntegerField(
        label=_("Board size"), help_text=_("In Go: 9, 13 or 19."), required=False, min_value=2, max_value=99
    )

    @staticmethod
    def values_of(rating_list: RatingList) -> dict[str, Any]:
        return {name: getattr(rating_list, name) for name in ("name", "slug", *FILTERS)}


class EditListForm(ListForm):
    slug = forms.SlugField(
        label=_("Name in addresses"), help_text=_("Changing it breaks links to the list, and programs that read it.")
    )
