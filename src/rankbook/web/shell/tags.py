"""The filters and tags that every template has without `{% load %}`."""

from collections.abc import Iterable
from datetime import date, datetime
from typing import Any

from django import template
from django.core.paginator import Page
from django.templatetags.static import static
from django.utils import timezone
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.utils.translation import to_language

from rankbook.documents.certificates import rank_in_full
from rankbook.model.games import UNDATED
from rankbook.model.numbers import round_half_away
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Note, Reason, Refusal
from rankbook.web.shell import words
from rankbook.wording.languages import NAMES, write_date, write_list, write_moment, write_number, write_part

register = template.Library()
NOTHING = "–"


@register.filter
def say(what: Reason | Note | Refusal | dict[str, Any] | None) -> str:
    """A reason, live or as it is stored, in the reader's language."""
    if not what:
        return ""
    return words.say(Reason.from_json(what) if isinstance(what, dict) else what)


@register.filter
def day(value: date | None) -> str:
    if isinstance(value, datetime):
        value = (timezone.localtime(value) if timezone.is_aware(value) else value).date()
    return write_date(value, words.language()) if value and value != UNDATED else NOTHING


@register.filter
def date_part(value: date | None, skeleton: str) -> str:
    """The skeleton "MMM" gives Mar, and "MMMd" 5 Mar."""
    return write_part(value, skeleton, words.language()) if value else NOTHING


@register.filter(expects_localtime=True)
def moment(value: datetime | None) -> str:
    return write_moment(value, words.language()) if value else NOTHING


@register.filter
def listed(parts: Iterable[object]) -> str:
    """Ann, Bo and Cy."""
    return write_list([str(part) for part in parts], words.language())


@register.filter
def grouped(count: int) -> str:
    """12,500."""
    return write_number(count, ",", words.language())


@register.filter
def figure(value: float | None, decimals: int = 0) -> str:
    """A rating or another number, with no thousands separator and a true minus sign."""
    if not isinstance(value, int | float):
        return NOTHING
    rounded = round_half_away(value * 10**decimals) / 10**decimals
    return write_number(rounded, f".{decimals}f", words.language()).replace("-", "−")


@register.filter
def points(value: float | None) -> str:
    """A score as a wall chart has it: 3, 3½, ½."""
    if not isinstance(value, int | float):
        return NOTHING
    if value > 0 and value % 1 == 0.5:
        return f"{int(value) or ''}½"
    return figure(value, next(places for places in (0, 1, 2) if places == 2 or round(value, places) == value))


@register.filter
def initials(name: object) -> str:
    parts = [part for part in str(name).replace(",", " ").split() if part[0].isalnum()]
    return "".join(part[0] for part in parts[:1] + parts[1:][-1:]).upper()


@register.simple_tag
def change(value: float | None, decimals: int = 0) -> str:
    """A gain or a loss, told apart by its sign as well as its colour."""
    if not isinstance(value, int | float):
        return NOTHING
    steps = round_half_away(value * 10**decimals)
    kind, sign = ("up", "+") if steps > 0 else ("down", "") if steps < 0 else ("level", "")
    return format_html('<span class="change {}">{}{}</span>', kind, sign, figure(value, decimals))


@register.simple_tag
def icon(name: str) -> str:
    """A symbol of shell/icons.svg. It is decoration: put words beside it."""
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("shell/icons.svg"), name
    )


@register.inclusion_tag("shell/paging.html", takes_context=True)
def paging(context: template.Context, page: Page[Any]) -> dict[str, Any]:
    numbers = page.paginator.get_elided_page_range(page.number, on_each_side=1, on_ends=1)
    return {"page": page, "numbers": numbers, "query": context["request"].GET, "request": context["request"]}


@register.inclusion_tag("shell/languages.html", takes_context=True)
def language_switcher(context: template.Context) -> dict[str, Any]:
    """Links to this same page in each language."""
    query = dict(context["request"].GET.lists()) if "request" in context else {}
    links = [
        (to_language(code), name, "?" + urlencode(query | {"language": code}, doseq=True), code == words.language())
        for code, name in NAMES.items()
    ]
    return {"links": links}


@register.simple_block_tag
def empty_state(content: str, symbol: str, title: str) -> str:
    """Says what will be here, and holds the words and the button that lead to it."""
    return format_html('<div class="empty">{}<h2>{}</h2>{}</div>', icon(symbol), title, content)


@register.simple_tag
def qr_code(url: str) -> str:
    import segno

    picture = segno.make(url, error="m", micro=False).svg_data_uri(scale=5, light="#fff")
    return format_html('<img class="qr" src="{}" alt="{}">', picture, _("QR code of the link"))


@register.filter
def minus(value: float | None, other: float | None) -> float | None:
    return None if value is None or other is None else value - other


@register.filter
def in_full(rank: Rank) -> str:
    """15 kyu, for 15k."""
    spelt = rank_in_full(rank)
    return spelt if isinstance(spelt, str) else words.say(spelt)


@register.filter
def say_in_full(reason: Reason) -> str:
    """With every rank in it spelt out, for a reader who has never played."""

    def spelt(part: Any) -> Any:
        if isinstance(part, Reason):
            return Reason(part.key, **{name: spelt(inner) for name, inner in part.figures.items()})
        if isinstance(part, tuple):
            return tuple(map(spelt, part))
        return rank_in_full(part) if isinstance(part, Rank) else part

    return words.say(spelt(reason))
