"""The preset rulebooks, as a teacher chooses among them."""

from functools import cache
from typing import Any

from django.utils.translation import gettext_lazy as _

from rankbook.club.book.terms import PRESET_LISTS
from rankbook.model.record import Record
from rankbook.rulebooks import Rulebook, load_rulebook, preset_names
from rankbook.web.shell.forms import described

_WORDS = {
    "sca": (_(PRESET_LISTS["sca"]), _("A live list, with norms and titles.")),
    "strength": (_(PRESET_LISTS["strength"]), _("The best estimate from all games, with its margin.")),
    "igs": (_(PRESET_LISTS["igs"]), _("Points, ranks and handicaps for 19×19, as on IGS.")),
    "elo": (_(PRESET_LISTS["elo"]), _("Simple enough to check by hand.")),
    "egf": (_(PRESET_LISTS["egf"]), _("By the rules of the European Go Federation.")),
    "fide": (_(PRESET_LISTS["fide"]), _("Monthly, by the rules of FIDE.")),
    "glicko2": (_(PRESET_LISTS["glicko2"]), _("As on game servers. Ladders use it.")),
    "cga": (_("CGA certificates"), _("By the Canadian Go Association's written rules.")),
    "cga-tables": (_("CGA certificates, by the tables"), _("By its promotion tables, where the two differ.")),
    "cga-finer": (_("Certificates in finer steps"), _("Slower from 20k to 10k, for a school with many events.")),
}


@cache
def presets() -> dict[str, Rulebook]:
    """The most useful first."""
    return {name: load_rulebook(name) for name in dict.fromkeys((*_WORDS, *preset_names()))}


def short_name(preset: str) -> str:
    return str(_WORDS[preset][0]) if preset in _WORDS else presets()[preset].title


def rating_choices(sport: str = "") -> list[tuple[str, Any]]:
    rating = (book for book in presets().values() if book.is_rating_system)
    return [_choice(book) for book in rating if not sport or book.rating_system(Record()).sport in (None, sport)]


def engine_choices(engine: str) -> list[tuple[str, Any]]:
    return [_choice(book) for book in presets().values() if book.engine == engine]


def _choice(book: Rulebook) -> tuple[str, Any]:
    return book.name, described(*_WORDS[book.name]) if book.name in _WORDS else book.title
