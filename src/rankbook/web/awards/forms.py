from collections.abc import Sequence
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from rankbook.club.awards.champions import Rated
from rankbook.club.awards.models import PICTURES
from rankbook.club.book.models import Club, PlayerRow
from rankbook.documents.certificates import Design, Paper
from rankbook.documents.images import MOST_BYTES, Image, check_image
from rankbook.documents.typesetting import check_names
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, Refusal
from rankbook.web.shell.words import say
from rankbook.wording.languages import NAMES

DESIGNS = {Design.CLASSIC: _("Classic"), Design.LAUREL: _("Laurel"), Design.BOARD: _("Board")}
_LARGEST_SHEET = 10_000_000


class PictureField(forms.FileField):
    def __init__(self, label: Any) -> None:
        widget = forms.FileInput({"accept": "image/png,image/jpeg,image/svg+xml"})
        super().__init__(label=label, required=False, widget=widget)

    def clean(self, data: Any, initial: Any = None) -> Image | None:
        file = super().clean(data, initial)
        try:
            return check_image(file.read(MOST_BYTES + 1), file.name) if file else None
        except Refusal as refusal:
            raise forms.ValidationError(say(refusal)) from None


class DesignForm(forms.Form):
    design = forms.ChoiceField(label=_("Design"), choices=DESIGNS, widget=forms.RadioSelect)
    paper = forms.ChoiceField(label=_("Paper"), choices={Paper.A4: _("A4"), Paper.LETTER: _("US Letter")})
    given_first = forms.TypedChoiceField(
        label=_("Order of names"),
        choices={"True": _("Given name first"), "False": _("Family name first")},
        coerce="True".__eq__,
    )
    language = forms.ChoiceField(label=_("Language"), choices=NAMES)
    second_language = forms.ChoiceField(label=_("Second language"), choices={"": _("None"), **NAMES}, required=False)
    logo = PictureField(_("The school's logo"))
    signatory = forms.CharField(label=_("Signed by"), max_length=100, required=False)
    role = forms.CharField(label=_("Their role"), max_length=100, required=False)
    signature = PictureField(_("Their signature"))
    partner = forms.CharField(label=_("Partner organisation"), max_length=200, required=False)
    partner_logo = PictureField(_("The partner's logo"))
    second_signatory = forms.CharField(label=_("Also signed by"), max_length=100, required=False)
    second_role = forms.CharField(label=_("The second signer's role"), max_length=100, required=False)
    second_signature = PictureField(_("The second signature"))
    remove = forms.MultipleChoiceField(choices=[(place, place) for place in PICTURES], required=False)

    def changes(self) -> dict[str, Any]:
        """As `edit_stationery` takes them."""
        changes = dict(self.cleaned_data)
        uploaded = {place: image for place in PICTURES if (image := changes.pop(place))}
        return {"pictures": dict.fromkeys(changes.pop("remove")) | uploaded, **changes}


class RowsForm(forms.Form):
    """A row of fields for each player. Only the rows that were changed on the page are saved."""

    def __init__(self, data: QueryDict | None) -> None:
        super().__init__(data)
        self._rows: dict[PlayerId, list[str]] = {}

    def add_row(self, player: PlayerRow, **fields: forms.Field) -> None:
        self._rows[player.id] = [f"{name}-{player.id}" for name in fields]
        for name, field in zip(self._rows[player.id], fields.values(), strict=True):
            field.required = False
            field.widget.attrs["aria-label"] = f"{field.label}: {player.name}"
            self.fields[name] = field

    def row(self, player: PlayerRow) -> list[forms.BoundField]:
        return [self[name] for name in self._rows[player.id]]

    def changed_rows(self) -> dict[PlayerId, tuple[Any, ...]]:
        changed = {name for name in self.changed_data if name in self.data}
        return {
            player: tuple(self.cleaned_data[name] for name in names)
            for player, names in self._rows.items()
            if changed.intersection(names)
        }


def names_form(data: QueryDict | None, players: Sequence[PlayerRow], club: Club) -> RowsForm:
    form = RowsForm(data)
    for player in players:
        printed = player.printed_name(given_first=club.given_first)
        form.add_row(
            player,
            printed=_PrintedName(label=_("Prints as"), initial=printed, max_length=200),
            native=_PrintedName(label=_("In their own script"), initial=player.native_name, max_length=200),
        )
    return form


class _PrintedName(forms.CharField):
    def validate(self, value: str) -> None:
        if value != self.initial and (problems := check_names([(value, value)])):
            characters = problems[0].figures["characters"]
            raise forms.ValidationError(say(Reason("awards.cannot_print", characters=characters)))


class _RatingsForm(RowsForm):
    def clean(self) -> None:
        """Emptying a rating takes it back, but games typed beside none would be lost."""
        for rating, games in self._rows.values():
            typed = games in self.changed_data and self.cleaned_data.get(games) is not None
            if typed and rating not in self.errors and self.cleaned_data[rating] is None:
                self.add_error(rating, _("Enter the rating too."))


def ratings_form(data: QueryDict | None, ratings: Sequence[tuple[PlayerRow, Rated]]) -> RowsForm:
    form = _RatingsForm(data)
    for player, (rating, games) in ratings:
        shown = None if rating is None else f"{rating:g}"
        form.add_row(
            player,
            rating=forms.FloatField(label=_("CGA rating"), initial=shown, min_value=-5000, max_value=999),
            games=forms.IntegerField(label=_("CGA games"), initial=games, min_value=0, max_value=100_000),
        )
    return form


class SheetForm(forms.Form):
    sheet = forms.FileField(
        label=_("A sheet of ratings"),
        help_text=_("Excel or CSV, with the columns name, cga_rating and cga_games. Other players in it are skipped."),
    )

    def clean_sheet(self) -> UploadedFile:
        sheet: UploadedFile = self.cleaned_data["sheet"]
        if (sheet.size or 0) > _LARGEST_SHEET:
            raise forms.ValidationError(_("That is over 10 MB. Save only the dan players' rows, and try again."))
        return sheet


class RevokeForm(forms.Form):
    why = forms.CharField(label=_("Why"), max_length=500, required=False, help_text=_("Only organisers see this."))
