from functools import cache
from zoneinfo import available_timezones

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from rankbook.club.accounts.first_run import WantedList
from rankbook.club.book.models import ClubKind
from rankbook.model.events import Sport
from rankbook.web.lists.presets import short_name
from rankbook.web.shell.forms import described
from rankbook.web.shell.labels import SPORTS
from rankbook.wording.languages import NAMES

KINDS = {
    ClubKind.GO_SCHOOL: (_("A Go school"), _("Children, rank certificates and family pages.")),
    ClubKind.CHESS_ACADEMY: (_("A chess academy"), _("Children, a live rating list, norms and titles.")),
    ClubKind.ADULT_CLUB: (_("A club of adults"), _("Tournaments, a rating list and ladders.")),
    ClubKind.GAME_SERVER: (_("A game server"), _("Ranks and ladders for games that are played online.")),
    ClubKind.ASSOCIATION: (_("An association"), _("It receives the events and certificates of several Go schools.")),
}
_OWN_GAME = {ClubKind.GO_SCHOOL: Sport.GO, ClubKind.CHESS_ACADEMY: Sport.CHESS, ClubKind.ASSOCIATION: Sport.GO}
_OTHER_LISTS = {
    ClubKind.ADULT_CLUB: {Sport.CHESS: "elo"},
    ClubKind.GAME_SERVER: {Sport.GO: "igs", Sport.CHESS: "glicko2"},
}


@cache
def _time_zones() -> list[tuple[str, str]]:
    return [(zone, zone.replace("_", " ")) for zone in sorted(available_timezones() - {"localtime", "Factory"})]


class ClubForm(forms.Form):
    name = forms.CharField(
        label=_("The club's name"), help_text=_("As pages and printouts should show it."), max_length=200
    )
    kind = forms.ChoiceField(
        label=_("What it is"), choices=[("", "–"), *((kind, words[0]) for kind, words in KINDS.items())], required=False
    )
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


class FirstClubForm(ClubForm):
    def __init__(self, data: QueryDict | None) -> None:
        super().__init__(data, prefix="club", initial={"kind": ClubKind.GO_SCHOOL, "sports": [Sport.GO]})
        self.fields["kind"].widget = forms.RadioSelect(
            choices=[(kind, described(*words)) for kind, words in KINDS.items()]
        )
        self.fields["sports"].required = False

    def clean(self) -> None:
        """A school's own game needs no tick."""
        said = self.cleaned_data
        ticked = {*said.get("sports", ()), _OWN_GAME.get(said.get("kind", ""))}
        said["sports"] = [str(sport) for sport in Sport if sport in ticked]
        if not said["sports"]:
            self.add_error("sports", self.fields["sports"].error_messages["required"])

    def wanted(self) -> tuple[list[WantedList], str, str]:
        """A list for each game, the certificate rules, and the name of a Go server's ranks."""
        kind, sports = self.cleaned_data["kind"], self.cleaned_data["sports"]
        presets = {Sport.GO: "strength", Sport.CHESS: "sca"} | _OTHER_LISTS.get(kind, {})
        lists = [WantedList(short_name(presets[sport]), presets[sport], sport) for sport in sports]
        if Sport.GO not in sports or kind == ClubKind.ADULT_CLUB:
            return lists, "", ""
        return (lists, "", short_name("igs")) if kind == ClubKind.GAME_SERVER else (lists, "cga", "")
