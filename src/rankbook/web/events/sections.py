"""Drawing an event's sections, and moving players between them."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.book.models.events import SECTION_COLUMNS
from rankbook.club.events import sections
from rankbook.model.events import Section, Sport
from rankbook.web.events.pages import found, page
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.asking import number
from rankbook.web.shell.forms import RankInput, optional_text, posted
from rankbook.web.shell.words import refusals_told, tell

_SPARE_ROWS = 2


class SectionForm(forms.Form):
    was = forms.CharField(required=False, widget=forms.HiddenInput)
    name = optional_text(pgettext_lazy("of a thing", "Name"), 100)
    under_age = forms.IntegerField(label=_("Age under"), required=False, min_value=2, max_value=99)
    weakest = RankInput(label=_("Weakest rank"), required=False)
    strongest = RankInput(label=_("Strongest rank"), required=False)
    min_rating = forms.IntegerField(label=_("Lowest rating"), required=False, min_value=0, max_value=9999)
    max_rating = forms.IntegerField(label=_("Highest rating"), required=False, min_value=0, max_value=9999)

    def __init__(self, *arguments: Any, sport: Sport, **options: Any) -> None:
        super().__init__(*arguments, **options)
        for name in ("min_rating", "max_rating") if sport is Sport.GO else ("weakest", "strongest"):
            if self.initial.get(name) is None:
                del self.fields[name]

    def shown(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if field.name != "DELETE"]

    def clean(self) -> None:
        if not (self.cleaned_data.get("name") or self.errors):
            self.add_error("name", _("Give the section a name."))

    def edit(self) -> sections.SectionEdit:
        """A new section with no limit typed has those that its name says."""
        given = self.cleaned_data
        section = Section(**{name: given[name] for name in SECTION_COLUMNS if name in given})
        named = section if given["was"] or section.has_limits else Section.from_name(section.name)
        return sections.SectionEdit(named, given["was"])


_Sections = forms.formset_factory(
    SectionForm, extra=_SPARE_ROWS, can_order=True, can_delete=True, can_delete_extra=False, max_num=100
)


@needs(Right.ORGANISE)
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    state = found(pk)
    initial = [
        {name: getattr(section, name) for name in SECTION_COLUMNS} | {"was": section.name}
        for section in sections.own_sections(state)
    ]
    rows: Any = _Sections(posted(request), initial=initial, form_kwargs={"sport": state.tournament.sport})
    if rows.is_valid():
        with refusals_told(request):
            notes = sections.set_sections(actor_of(request), pk, [form.edit() for form in rows.ordered_forms])
            messages.success(request, gettext("Saved."))
            tell(request, messages.INFO, notes)
            return redirect("events:entries" if notes else "events:sections", pk)
    return page(request, state, "sections", "settings", rows=rows, novices=sections.novices_section(state))


@needs(Right.ORGANISE)
@require_POST
def move(request: HttpRequest, pk: int) -> HttpResponse:
    """Each button names a section, except the one that goes by the limits."""
    players = [*map(number, request.POST.getlist("player"))]
    with refusals_told(request):
        if players:
            notes = sections.move_entries(actor_of(request), found(pk).id, players, request.POST.get("section"))
            tell(request, messages.SUCCESS, notes[:1])
            tell(request, messages.WARNING, notes[1:])
        else:
            messages.warning(request, gettext("Tick the players to move first."))
    return redirect("events:entries", pk)
