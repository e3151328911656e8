from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from rankbook.club import backups
from rankbook.club.accounts.first_run import set_up
from rankbook.club.accounts.links import find_link
from rankbook.club.accounts.models import Link
from rankbook.club.accounts.rights import Right
from rankbook.club.book.club import edit_club
from rankbook.club.book.lists import rulebook_on
from rankbook.web.account.forms import JoinForm
from rankbook.web.account.sessions import begin_session
from rankbook.web.lists.editing import adoption_page
from rankbook.web.settings import is_own_computer
from rankbook.web.setup.forms import FirstClubForm, SettingsForm
from rankbook.web.shell.access import actor_of, needs, public
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import posted, refusals
from rankbook.web.shell.words import language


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
