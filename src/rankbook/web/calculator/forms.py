from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from rankbook.club.book.leaders import rulebooks_in_force
from rankbook.club.book.models import RatingList
from rankbook.rulebooks import Rulebook
from rankbook.web.lists.presets import presets
from rankbook.web.shell.forms import RankField
from rankbook.web.shell.pickers import PlayerField


class PlayersForm(forms.Form):
    one = PlayerField(label=_("Player"))
    other = PlayerField(label=_("Opponent"))
    list = forms.ModelChoiceField(RatingList.objects.all(), label=_("List"), to_field_name="slug", empty_label=None)
    handicap = forms.IntegerField(label=_("Stones"), required=False, min_value=0, max_value=99)
    komi = forms.FloatField(label=_("Komi"), required=False, min_value=-999, max_value=999)


class RanksForm(forms.Form):
    one = RankField(label=_("Rank"), help_text=_("Such as 15k or 2d."))
    other = RankField(label=_("Opponent's rank"))
    rules = forms.ChoiceField(label=_("Rulebook"))

    def __init__(self, data: Any) -> None:
        """Offers the club's own rulebooks, then the presets."""
        super().__init__(data)
        books = {book.text: book for book in (*rulebooks_in_force(), *presets().values()) if book.gives_handicaps}
        self._books = {str(number): book for number, book in enumerate(books.values(), 1)}
        self.fields["rules"].choices = [(key, _(book.title)) for key, book in self._books.items()]  # type: ignore[attr-defined]

    def rulebook(self) -> Rulebook:
        return self._books[self.cleaned_data["rules"]]
