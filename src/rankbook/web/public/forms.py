from django import forms
from django.utils.translation import gettext_lazy as _

from rankbook.club.book.club import the_club
from rankbook.club.book.models import RatingList
from rankbook.club.ladders.models import LadderRow
from rankbook.club.seasons.models import SeasonPlan
from rankbook.web.shell.forms import described

PAGES = {
    "under_way": described(
        _("The event under way"),
        _("Its pairings, standings, bracket and teams. This tells where a player is that day."),
    ),
    "titles": described(_("Title holders"), _("Who holds each chess title, and each dan certificate.")),
    "events": described(_("Event results"), _("The standings of every event, round by round.")),
    "seasons": described(_("Seasons"), _("Each season's table.")),
    "ladders": described(_("Ladders"), _("Who stands where on each ladder.")),
    "players": described(_("Players"), _("A page each, with their graph, certificates and latest games.")),
    "verification": described(_("Check a certificate"), _("For somebody who has its serial number or QR code.")),
    "families": described(
        _("Family pages"), _("Each is encrypted, and opens only with that family's link. The site needs HTTPS.")
    ),
}
_TITLES_IN = {
    "go": described(_("Title holders"), _("Who holds each dan certificate.")),
    "chess": described(_("Title holders"), _("Who holds each title.")),
}


class SiteForm(forms.Form):
    lists = forms.ModelMultipleChoiceField(
        RatingList.objects.all(), label=_("Live lists"), required=False, widget=forms.CheckboxSelectMultiple
    )
    pages = forms.MultipleChoiceField(
        label=_("Other pages"), choices=PAGES, required=False, widget=forms.CheckboxSelectMultiple
    )
    address = forms.CharField(
        label=_("Public address"),
        required=False,
        widget=forms.TextInput({"inputmode": "url", "placeholder": "https://example.org/ratings/"}),
        help_text=_(
            "Where these pages will be on the web. Once it is set, certificates carry a QR code that leads there, "
            "so choose an address that will last."
        ),
    )

    def offer(self, chosen: list[str]) -> None:
        """Only the pages that this club could have, and those that are on."""
        has = {
            "seasons": SeasonPlan.objects.filter(removed=False).exists(),
            "ladders": LadderRow.objects.exists(),
            "families": the_club().has_families,
        }
        labels = PAGES | ({"titles": _TITLES_IN[sport]} if (sport := the_club().only_sport) else {})
        field = self.fields["pages"]
        assert isinstance(field, forms.MultipleChoiceField)
        field.choices = [(name, label) for name, label in labels.items() if has.get(name, True) or name in chosen]
