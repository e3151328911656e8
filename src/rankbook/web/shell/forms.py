"""Forms in the shell's markup, and refusals as their errors."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from zlib import crc32

from django import forms
from django.contrib import messages
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, QueryDict
from django.urls import reverse
from django.utils.functional import lazy
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from rankbook.club.book.models import PlayerRow, RatingList
from rankbook.club.book.players import present_players, search_players
from rankbook.club.book.ratings import shown_lists
from rankbook.model.players import PlayerId, name_key
from rankbook.model.ranks import Rank, looks_chinese
from rankbook.model.reasons import Reason, Refusal
from rankbook.web.shell.words import say

_MOST_PROBLEMS = 50


class Renderer(TemplatesSetting):
    form_template_name = "shell/forms/form.html"
    field_template_name = "shell/forms/field.html"


class EditForm(forms.Form):
    """Never silently writes old values over what somebody else saved while the page was open."""

    def seen(self) -> SafeString:
        """A hidden input, which `shell/forms/errors.html` draws."""
        return format_html('<input type="hidden" name="seen" value="{}">', " ".join(map(self._stamp, self.fields)))

    def clean(self) -> None:
        seen = self.data.get("seen", "").split()
        for name in self.changed_data if seen else ():
            if self._stamp(name) not in seen:
                text = _("Somebody changed this to “%(now)s” while you had the page open. Check it, then go on.")
                self.add_error(name, text % {"now": self._present(name)})

    def _stamp(self, name: str) -> str:
        return f"{crc32(repr((name, self.initial.get(name))).encode()):x}"

    def _present(self, name: str) -> str:
        field, now = self.fields[name], self.initial.get(name)
        labels = {str(value): label for value, label in getattr(field, "choices", ())}
        parts = now if isinstance(now, list) else [] if now is None else [field.prepare_value(now)]
        return ", ".join(str(labels.get(str(part), part)) for part in parts)


class DateInput(forms.DateInput):
    """The browser's own date picker."""

    input_type = "date"

    def __init__(self, attrs: dict[str, Any] | None = None) -> None:
        super().__init__(attrs, format="%Y-%m-%d")


class RankInput(forms.Field):
    """A Go rank as people type it, cleaned to a `Rank`."""

    def to_python(self, value: Any) -> Rank | None:
        try:
            return Rank.parse(text) if (text := str(value or "").strip()[:40]) else None
        except ValueError:
            raise forms.ValidationError(say(Reason("handicap.not_a_rank", text=text))) from None


def note_scale(request: HttpRequest, form: forms.BaseForm) -> None:
    """Says which scale is meant, where a rank in the form was typed as Chinese ones are."""
    if any(looks_chinese(field.data or "") for field in form if isinstance(field.field, RankInput)):
        messages.info(request, say(Reason("handicap.chinese_scale")))


def offer_shown_lists(field: forms.BoundField) -> None:
    """A rating list that the club has not chosen is offered only if the field holds it already."""
    choice = field.field
    assert isinstance(choice, forms.ModelChoiceField)
    held = value if isinstance(value := field.value(), list) else [value]
    offered = {str(key) for key in (*held, *map(choice.prepare_value, shown_lists()))}
    lists = ((choice.prepare_value(each), str(each)) for each in RatingList.objects.all())
    choice.widget.choices = [(key, name) for key, name in lists if str(key) in offered]


def described(label: object, description: object) -> Any:
    """A radio button's or a tick box's label with a line under it. Both are translated when they are shown."""
    return lazy(format_html, SafeString)("<span><b>{}</b><small>{}</small></span>", label, description)


def posted(request: HttpRequest) -> QueryDict | None:
    """What to bind a form to. A POST is bound even when empty, as it is with every box unticked."""
    return request.POST if request.method == "POST" else None


@contextmanager
def refusals(form: forms.BaseForm, field: str | None = None) -> Iterator[None]:
    """Turns a refusal into the form's errors, so that the page is shown again with all that was typed."""
    try:
        yield
    except Refusal as refusal:
        for problem in refusal.problems[:_MOST_PROBLEMS]:
            form.add_error(field, say(problem))


def optional_text(label: Any, most: int = 200, **options: Any) -> forms.CharField:
    return forms.CharField(label=label, max_length=most, required=False, **options)


# Choosing one player among thousands, by typing a name.


MOST_SUGGESTIONS = 12
_TAGGED = re.compile(r".* #(\d{1,15})")


def picker_labels(players: list[PlayerRow]) -> list[str]:
    """Each player's name. A namesake's is followed by their key, which `PlayerField` reads back."""
    keys = list(present_players().filter(key__in={player.key for player in players}).values_list("key", flat=True))
    return [f"{player.name} #{player.id}" if keys.count(player.key) > 1 else player.name for player in players]


class PlayerInput(forms.TextInput):
    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        options = f"{(attrs or {}).get('id', name)}-options"
        suggesting = {
            "list": options,
            "autocomplete": "off",
            "hx-get": f"{reverse('players:suggest')}?{urlencode({'field': name})}",
            "hx-trigger": "input changed delay:150ms, focus once",
            "hx-target": f"#{options}",
            "hx-swap": "innerHTML",
            "hx-select": "option",
            "hx-sync": "this:replace",
        }
        field = super().render(name, value, suggesting | (attrs or {}), renderer)
        return format_html('{}<datalist id="{}"></datalist>', field, options)


class PlayerField(forms.Field):
    """Cleans to a player's id, and takes one as its initial value. A part of a name will do if only one has it."""

    widget = PlayerInput

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, int):
            return "".join(picker_labels(list(PlayerRow.objects.filter(id=value))))
        return value

    def to_python(self, value: Any) -> PlayerId | None:
        if not (text := " ".join(str(value or "").replace("\0", " ").split())[:250]):
            return None
        found = list(present_players().filter(key=name_key(text))[:MOST_SUGGESTIONS])
        if not found and (tagged := _TAGGED.fullmatch(text)):
            found = list(present_players().filter(id=tagged[1]))
        found = found or list(search_players(text)[:MOST_SUGGESTIONS])
        if not found:
            raise forms.ValidationError(_("No player is called “%(text)s”. Check the spelling.") % {"text": text})
        if len(found) > 1:
            names = ", ".join(picker_labels(found))
            raise forms.ValidationError(_("Several players fit. Choose one of them: %(names)s.") % {"names": names})
        return found[0].id
