"""Choosing one player among thousands, by typing a name."""

import re
from typing import Any

from django import forms
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from rankbook.club.book.models import PlayerRow
from rankbook.club.book.players import present_players, search_players
from rankbook.model.players import PlayerId, name_key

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
