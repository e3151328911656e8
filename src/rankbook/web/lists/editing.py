from datetime import date

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.book import lists
from rankbook.club.book.models import RatingList
from rankbook.web.lists.forms import OWN, AdoptionForm, EditListForm, ListForm, RulebookForm
from rankbook.web.lists.presets import engine_choices, presets, rating_choices
from rankbook.web.rulebooks import adopting
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import posted, refusals


@needs(Right.ORGANISE)
def create(request: HttpRequest) -> HttpResponse:
    sport = club_of(request).only_sport
    form = ListForm(posted(request), initial={"sport": sport})
    if not club_of(request).plays_go:
        del form.fields["size"]
    rules = RulebookForm(posted(request), rating_choices(sport))
    if form.is_valid() and rules.is_valid():
        with refusals(form):
            given = {name: value for name, value in form.cleaned_data.items() if value}
            created = lists.create_list(actor_of(request), rulebook=rules.rulebook(), **given)
            messages.success(request, _("The list is ready, and takes the games that you have already."))
            return redirect("lists:show", created.slug)
    page = {"title": _("New rating list"), "submit": _("Create the list"), "cancel": reverse("lists:index")}
    return render(request, "lists/form.html", {"form": form, "rules": rules, **page})


@needs(Right.ORGANISE)
def edit(request: HttpRequest, slug: str) -> HttpResponse:
    rating_list = get_object_or_404(RatingList, slug=slug)
    form = EditListForm(posted(request), initial=ListForm.values_of(rating_list))
    if not (club_of(request).plays_go or rating_list.size):
        del form.fields["size"]
    if form.is_valid():
        with refusals(form):
            lists.edit_list(actor_of(request), rating_list.id, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return redirect("lists:show", form.cleaned_data["slug"])
    page = {"title": _("Edit the list"), "cancel": reverse("lists:show", args=[slug])}
    return render(request, "lists/form.html", {"form": form, "list": rating_list, **page})


@needs(Right.ORGANISE)
def rules(request: HttpRequest, slug: str) -> HttpResponse:
    rating_list = get_object_or_404(RatingList, slug=slug)
    return adoption_page(request, rating_list, _("Change the rulebook"), reverse("lists:show", args=[slug]))


@needs(Right.ORGANISE)
@require_POST
def delete(request: HttpRequest, slug: str) -> HttpResponse:
    rating_list = get_object_or_404(RatingList, slug=slug)
    lists.delete_list(actor_of(request), rating_list.id)
    messages.success(request, _("“%(name)s” is deleted. Its games are still here.") % {"name": rating_list})
    return redirect("lists:index")


def adoption_page(request: HttpRequest, rating_list: RatingList | None, title: str, back: str) -> HttpResponse:
    """Adopts a rulebook for a list or, with none, for the club's certificates. A change is confirmed first."""
    list_id = rating_list.id if rating_list else None
    editions = lists.editions_of(list_id)
    latest = editions[-1].rulebook if editions else presets()["cga"]
    chosen = next((name for name, book in presets().items() if book.text == latest.text), OWN)
    initial = {"rules": chosen, "text": latest.text, "start": club_of(request).today() if editions else None}
    form = AdoptionForm(posted(request), engine_choices(latest.engine), initial=initial)
    if form.is_valid():
        with refusals(form):
            rulebook, start = form.rulebook(), form.cleaned_data["start"] or date.min
            if editions and rulebook.engine == latest.engine:
                return adopting.review(request, rating_list, rulebook, start)
            lists.adopt_rulebook(actor_of(request), list_id, rulebook, start)
            messages.success(request, _("The rulebook is adopted."))
            return redirect(back)
    page = {"title": title, "submit": _("See what changes") if editions else _("Adopt the rulebook"), "cancel": back}
    context = {"form": form, "list": rating_list, "editions": adopting.history(editions)}
    return render(request, "lists/rules.html", context | page)
