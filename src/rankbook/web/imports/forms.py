from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from rankbook.club.book.importing.uploads import MOST_MEGABYTES
from rankbook.formats.exchange import is_exchange_file
from rankbook.web.shell.forms import described

_ENCODINGS = {
    "": _("Let Rankbook decide"),
    "cp1252": _("Western European"),
    "gb18030": _("Simplified Chinese"),
    "cp950": _("Traditional Chinese"),
    "cp932": _("Japanese"),
    "cp949": _("Korean"),
    "cp1250": _("Central European"),
    "cp1251": _("Cyrillic"),
    "cp1253": _("Greek"),
    "cp1254": _("Turkish"),
    "cp1255": _("Hebrew"),
    "cp1256": _("Arabic"),
    "cp1257": _("Baltic"),
    "cp1258": _("Vietnamese"),
    "cp874": _("Thai"),
    "mac_roman": _("Western European, from an old Mac"),
}


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = FilesInput

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        return [forms.FileField.clean(self, file) for file in data or ()]


_FORMATS = {
    "go": _("Excel, CSV, OpenGotha, Pairgoth, EGD, AGA, SGF or a zip of them. Up to 100 files at once."),
    "chess": _("Excel, CSV, TRF, PGN or a zip of them. Up to 100 files at once."),
}


class UploadForm(forms.Form):
    results = FilesField(
        label=_("Results or a list of players"),
        required=False,
        help_text=_(
            "Excel, CSV, OpenGotha, Pairgoth, EGD, AGA, SGF, TRF, PGN or a zip of them. Up to 100 files at once."
        ),
    )
    sheet = forms.FileField(
        label=_("Players sheet"),
        required=False,
        help_text=_("One row for each player: name, and any of club, rank, rating, certificate and titles."),
    )

    def offer(self, sport: str) -> None:
        """Names only the formats of a club's one game. The others are still read."""
        if sport in _FORMATS:
            self.fields["results"].help_text = _FORMATS[sport]

    def clean(self) -> None:
        sent = [*self.cleaned_data.get("results", ()), *filter(None, [self.cleaned_data.get("sheet")])]
        if not (sent or self.errors):
            raise forms.ValidationError(_("Choose at least one file."))
        if sum(file.size for file in sent) > MOST_MEGABYTES << 20:
            message = _("Together these are over %(most)s MB. Zip them, or import a few at a time.")
            raise forms.ValidationError(message % {"most": MOST_MEGABYTES})

    def has_signed_file(self) -> bool:
        """One from another school has its own page."""
        sent = [*self.cleaned_data["results"], *filter(None, [self.cleaned_data["sheet"]])]
        return any(is_exchange_file(next(file.chunks(), b"")) for file in sent)


class PairsField(forms.MultipleChoiceField):
    """Pairs of names. A tab parts the two, since no name has one."""

    widget = forms.CheckboxSelectMultiple

    def valid_value(self, value: str) -> bool:
        return len(names := value.split("\t")) == 2 and all(map(str.strip, names))

    def clean(self, value: Any) -> list[list[str]]:
        return [pair.split("\t") for pair in super().clean(value)]

    def prepare_value(self, value: Any) -> list[str]:
        return [pair if isinstance(pair, str) else "\t".join(pair) for pair in value or ()]


class QuestionsForm(forms.Form):
    """Its fields are those of `ReadOptions`."""

    dates = forms.ChoiceField(
        label=_("How are the dates written?"),
        required=False,
        widget=forms.RadioSelect,
        choices={
            "dmy": described(_("Day first"), _("03/04/2025 is 3 April")),
            "mdy": described(_("Month first"), _("03/04/2025 is March 4")),
        },
    )
    one_nil = forms.ChoiceField(
        label=_("Who won a game marked 1-0?"),
        required=False,
        widget=forms.RadioSelect,
        choices={
            "black": described(_("Black"), _("The player in the first column")),
            "white": described(_("White"), _("As in chess, wherever the column stands")),
        },
    )
    encoding = forms.ChoiceField(
        label=_("If the names look wrong, what language is the file in?"), required=False, choices=_ENCODINGS
    )
    same = PairsField(label=_("Tick the names that are one person"), required=False)

    def only(self, names: Collection[str], pairs: Iterable[Sequence[str]]) -> "QuestionsForm":
        """`pairs` are those to offer under `same`: a spelling, and the name that it may stand for."""
        same: Any = self.fields["same"]
        same.choices = {
            f"{written}\t{name}": _("“%(written)s” is %(name)s") % {"written": written, "name": name}
            for written, name in pairs
        }
        names = [*names, "same"] if same.choices else names
        self.fields = {name: field for name, field in self.fields.items() if name in names}
        return self
