from functools import cache, partial
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from rankbook.club.accounts.first_run import WantedList
from rankbook.model.events import Sport
from rankbook.web.lists.presets import engine_choices, rating_choices, short_name
from rankbook.web.shell.forms import described
from rankbook.web.shell.labels import SPORTS
from rankbook.wording.languages import NAMES


@cache
def _time_zones() -> list[tuple[str, str]]:
    return [(zone, zone.replace("_", " ")) for zone in sorted(available_timezones() - {"localtime", "Factory"})]


def _certificate_choices() -> list[tuple[str, Any]]:
    return [*engine_choices("cga"), ("", described(_("None"), _("You can add them later.")))]


class ClubForm(forms.Form):
    name = forms.CharField(label=_("The club's name"), help_text=_("As families should see it."), max_length=200)
    sports = forms.MultipleChoiceField(
        label=_("What it plays"),
        choices=list(SPORTS.items()),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": _("Choose Go, chess or both.")},
    )
    time_zone = forms.ChoiceField(
        label=_("Time zone"), help_text=_("It decides which day a game belongs to."), choices=_time_zones, initial="UTC"
    )


class SettingsForm(ClubForm):
    language = forms.ChoiceField(
        label=_("Language"),
        help_text=_("Of e-mail and published pages. Other pages follow each reader's browser."),
        choices=NAMES,
    )
    given_first = forms.BooleanField(label=_("Certificates print the given name first"), required=False)


class RulesForm(forms.Form):
    go = forms.MultipleChoiceField(
        label=_("Rating lists for Go"),
        choices=partial(rating_choices, Sport.GO),
        initial=["strength"],
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    server = forms.BooleanField(
        label=_("This is a new Go server"),
        help_text=_(
            "Adds ladders for 19×19, 13×13 and 9×9, and server ranks in which newcomers establish one another."
        ),
        required=False,
    )
    certificates = forms.ChoiceField(
        label=_("Go certificates for children"),
        choices=_certificate_choices,
        initial="cga",
        required=False,
        widget=forms.RadioSelect,
    )
    chess = forms.MultipleChoiceField(
        label=_("Rating lists for chess"),
        choices=partial(rating_choices, Sport.CHESS),
        initial=["sca"],
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    def wanted(self, sports: list[str]) -> tuple[list[WantedList], str, str]:
        """The lists, the certificate rules and the name of a new server's ranks, for these games alone."""
        chosen = [(Sport(sport), preset) for sport in sports for preset in self.cleaned_data[sport]]
        presets = [preset for _sport, preset in chosen]
        lists = []
        for sport, preset in chosen:
            name = short_name(preset)
            if presets.count(preset) > 1:
                name = gettext("%(list)s (%(game)s)") % {"list": name, "game": SPORTS[sport]}
            lists.append(WantedList(name, preset, sport))
        if Sport.GO not in sports:
            return lists, "", ""
        return lists, self.cleaned_data["certificates"], short_name("igs") if self.cleaned_data["server"] else ""
