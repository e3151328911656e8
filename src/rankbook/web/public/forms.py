from django import forms
from django.utils.translation import gettext_lazy as _

from rankbook.club.book.models import RatingList
from rankbook.web.shell.forms import described

PAGES = {
    "titles": described(_("Title holders"), _("Who holds each chess title, and each dan certificate.")),
    "events": described(_("Event results"), _("The standings of every event, round by round.")),
    "players": described(_("Players"), _("A page each, with their graph, certificates and latest games.")),
    "verification": described(_("Check a certificate"), _("For somebody who has its serial number or QR code.")),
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
