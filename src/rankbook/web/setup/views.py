"""First run, and the club's settings."""

from functools import cache
from zoneinfo import available_timezones

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from rankbook.club import backups
from rankbook.club.accounts.first_run import WantedList, set_up
from rankbook.club.accounts.links import find_link
from rankbook.club.accounts.models import Link
from rankbook.club.accounts.rights import Right
from rankbook.club.book.club import edit_club
from rankbook.club.book.lists import rulebook_on
from rankbook.club.book.models import ClubKind
from rankbook.model.events import Sport
from rankbook.web.account.forms import JoinForm
from rankbook.web.account.sessions import begin_session
from rankbook.web.lists.presets import short_name
from rankbook.web.lists.views import adoption_page
from rankbook.web.settings import is_own_computer
from rankbook.web.shell.access import actor_of, needs, public
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import described, posted, refusals
from rankbook.web.shell.words import SPORTS, language
from rankbook.wording.languages import NAMES

KINDS = {
    ClubKind.GO_SCHOOL: (gettext_lazy("A Go school"), gettext_lazy("Children, rank certificates and family pages.")),
    ClubKind.CHESS_ACADEMY: (
        gettext_lazy("A chess academy"),
        gettext_lazy("Children, a live rating list, norms and titles."),
    ),
    ClubKind.ADULT_CLUB: (gettext_lazy("A club of adults"), gettext_lazy("Tournaments, a rating list and ladders.")),
    ClubKind.GAME_SERVER: (
        gettext_lazy("A game server"),
        gettext_lazy("Ranks and ladders for games that are played online."),
    ),
    ClubKind.ASSOCIATION: (
        gettext_lazy("An association"),
        gettext_lazy("It receives the events and certificates of several Go schools."),
    ),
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
        label=gettext_lazy("The club's name"),
        help_text=gettext_lazy("As pages and printouts should show it."),
        max_length=200,
    )
    kind = forms.ChoiceField(
        label=gettext_lazy("What it is"),
        choices=[("", "–"), *((kind, words[0]) for kind, words in KINDS.items())],
        required=False,
    )
    sports = forms.MultipleChoiceField(
        label=gettext_lazy("What it plays"),
        choices=list(SPORTS.items()),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": gettext_lazy("Choose Go, chess or both.")},
    )
    time_zone = forms.ChoiceField(
        label=gettext_lazy("Time zone"),
        help_text=gettext_lazy("It decides which day a game belongs to."),
        choices=_time_zones,
        initial="UTC",
    )


class SettingsForm(ClubForm):
    language = forms.ChoiceField(
        label=gettext_lazy("Language"),
        help_text=gettext_lazy("Of e-mail and published pages. Other pages follow each reader's browser."),
        choices=NAMES,
    )
    given_first = forms.BooleanField(label=gettext_lazy("Certificates print the given name first"), required=False)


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


@public
def first_run(request: HttpRequest, secret: str) -> HttpResponse:
    link = find_link(Link.Purpose.FIRST_RUN, secret)
    person, club = JoinForm(posted(request)), FirstClubForm(posted(request))
    if person.is_valid() and club.is_valid():
        with refusals(person):
            details = club.cleaned_data | {"language": language()}
            begin_session(request, set_up(link, person.cleaned_data, details, *club.wanted()))
            return redirect("home:index")
    context = {
        "title": _("Set up your club"),
        "person": person,
        "club_form": club,
        "secret": secret,
        "can_restore": is_own_computer(),
        "has_backups": bool(backups.in_folder()),
    }
    return render(request, "setup/first_run.html", context | {"form": person if person.errors else club})


@needs(Right.OWN)
def club_settings(request: HttpRequest) -> HttpResponse:
    club = club_of(request)
    form = SettingsForm(posted(request), initial={name: getattr(club, name) for name in SettingsForm.base_fields})
    if form.is_valid():
        with refusals(form):
            edit_club(actor_of(request), **form.cleaned_data)
            messages.success(request, _("Saved."))
            return redirect("setup:settings")
    context = {"title": _("Settings"), "form": form, "certificate_rules": rulebook_on(None, club.today())}
    return render(request, "setup/settings.html", context)


@needs(Right.OWN)
def certificate_rules(request: HttpRequest) -> HttpResponse:
    return adoption_page(request, None, _("Certificate rules"), reverse("setup:settings"))
