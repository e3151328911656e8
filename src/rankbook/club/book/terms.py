"""The book's own words that reach a sentence as figures, to be translated with it."""

from functools import cache

from rankbook.model.reasons import Figure, Reason
from rankbook.wording import translate
from rankbook.wording.languages import LANGUAGES
from rankbook.wording.messages import N_

LOOSE_GAMES = N_("Club games")
"""The event of games that name none. It is stored in English."""

PRESET_LISTS = {
    "sca": N_("Academy ratings"),
    "strength": N_("Strength"),
    "igs": N_("Server ranks"),
    "elo": N_("Elo"),
    "egf": N_("European ratings"),
    "fide": N_("FIDE-style ratings"),
    "glicko2": N_("Glicko-2"),
}
"""What a list of each preset is called until the club renames it."""

_COLUMNS = {
    "name": N_("name"),
    "number": N_("student number"),
    "family_name": N_("family name"),
    "given_name": N_("given name"),
    "print_name": N_("name on certificates"),
    "native_name": N_("native name"),
    "display_name": N_("public name"),
    "aliases": N_("other names"),
    "school": N_("school"),
    "school_class": N_("class"),
    "household": N_("household"),
    "phone": N_("phone number"),
    "why": N_("reason"),
    "issuer": N_("issuer"),
    "country": N_("country"),
    "sex": N_("sex"),
    "born": N_("date of birth"),
    "email": N_("e-mail address"),
    "egf_pin": N_("EGF PIN"),
    "aga_id": N_("AGA number"),
    "ffg_licence": N_("FFG licence"),
    "fide_id": N_("FIDE ID"),
    "fide_title": N_("FIDE title"),
    "rank": N_("rank"),
    "rating": N_("rating"),
    "level": N_("level"),
    "certificate": N_("certificate"),
    "cga_rating": N_("CGA rating"),
    "cga_games": N_("number of CGA games"),
    "as_of": N_("date of the starting figures"),
    "games": N_("number of games"),
    "last_played": N_("date of the last game"),
    "peak": N_("highest rating"),
    "titles": N_("titles"),
    "deviation": N_("deviation"),
    "volatility": N_("volatility"),
    "confidence": N_("confidence"),
    "subscriber": N_("subscriber mark"),
    "anchor": N_("anchor mark"),
    "white": N_("White"),
    "black": N_("Black"),
    "result": N_("result"),
    "date": N_("date"),
    "time": N_("time"),
    "round": N_("round"),
    "table": N_("table"),
    "handicap": N_("handicap"),
    "komi": N_("komi"),
    "size": N_("board size"),
    "moves": N_("number of moves"),
    "time_control": N_("time control"),
    "kind": N_("kind of game"),
    "white_rank": N_("rank of White"),
    "black_rank": N_("rank of Black"),
}


def column(name: str) -> Figure:
    """A column as a teacher calls it."""
    return Reason("common.term", text=_COLUMNS[name]) if name in _COLUMNS else name.replace("_", " ")


def event_title(name: str) -> Figure:
    return Reason("common.term", text=name) if name == LOOSE_GAMES else name


def list_title(name: str) -> Reason | str:
    """A preset's name is stored in the language of whoever set the club up. Any other is the club's own."""
    english = _preset_lists_by_translation().get(name)
    return Reason("common.term", text=english) if english else name


@cache
def _preset_lists_by_translation() -> dict[str, str]:
    return {translate(name, language): name for language in LANGUAGES for name in PRESET_LISTS.values()}
