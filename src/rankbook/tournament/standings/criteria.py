"""The scores and tie-breaks that Rankbook knows, and which of them place an event."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from rankbook.model.events import Sport, System
from rankbook.model.reasons import Reason, Refusal, sentences
from rankbook.tournament.tournament import Tournament

_GO = {
    "MMS": Reason("tiebreak.mms"),
    "NBW": Reason("tiebreak.nbw"),
    "SOSM": Reason("tiebreak.sosm"),
    "SOSW": Reason("tiebreak.sosw"),
    "SOSM-1": Reason("tiebreak.without_lowest", tiebreak=Reason("tiebreak.sosm"), count=1),
    "SOSW-1": Reason("tiebreak.without_lowest", tiebreak=Reason("tiebreak.sosw"), count=1),
    "SOSM-2": Reason("tiebreak.without_lowest", tiebreak=Reason("tiebreak.sosm"), count=2),
    "SOSW-2": Reason("tiebreak.without_lowest", tiebreak=Reason("tiebreak.sosw"), count=2),
    "SOSOSM": Reason("tiebreak.sosos"),
    "SOSOSW": Reason("tiebreak.sosos"),
    "SODOSM": Reason("tiebreak.sodos"),
    "SODOSW": Reason("tiebreak.sodos"),
    "CUSSM": Reason("tiebreak.running"),
    "CUSSW": Reason("tiebreak.running"),
    "DC": Reason("tiebreak.direct"),
    "SDC": Reason("tiebreak.direct_wins"),
    "CAT": Reason("tiebreak.category"),
    "RANK": Reason("tiebreak.rank"),
    "RATING": Reason("tiebreak.rating"),
}
# Each with the letters of the modifiers that it takes, besides the edition's V.
_FIDE: Mapping[str, tuple[Reason, str]] = {
    "BH": (Reason("tiebreak.bh"), "CMPF"),
    "SB": (Reason("tiebreak.sb"), "CMP"),
    "FB": (Reason("tiebreak.fb"), "CMP"),
    "AOB": (Reason("tiebreak.aob"), "F"),
    "DE": (Reason("tiebreak.direct"), "P"),
    "PS": (Reason("tiebreak.running"), "C"),
    "WIN": (Reason("tiebreak.win"), ""),
    "WON": (Reason("tiebreak.won"), ""),
    "BPG": (Reason("tiebreak.bpg"), ""),
    "BWG": (Reason("tiebreak.bwg"), ""),
    "REP": (Reason("tiebreak.rep"), ""),
    "GE": (Reason("tiebreak.rep"), ""),
    "STD": (Reason("tiebreak.std"), ""),
    "KS": (Reason("tiebreak.ks"), "L"),
    "ARO": (Reason("tiebreak.aro"), "CMU"),
    "TPR": (Reason("tiebreak.tpr"), "U"),
    "PTP": (Reason("tiebreak.ptp"), "U"),
    "APRO": (Reason("tiebreak.apro"), "U"),
    "APPO": (Reason("tiebreak.appo"), "U"),
    "RTNG": (Reason("tiebreak.rating"), "U"),
    "TPN": (Reason("tiebreak.number"), ""),
}
_MODIFIER = re.compile(r"[CM][1-9]|[PF]|L[+-]?[0-9]{1,3}|U[0-9]{1,4}|V2024|V2026")
_LOWER_FIRST = frozenset({"CAT", "DE", "TPN"})
_NEW_EDITION_FROM = date(2026, 3, 1)


@dataclass(frozen=True, slots=True)
class Criterion:
    code: str
    """As it heads its column: `SOSM-1`, `BH/C1`."""
    meaning: Reason
    edition: int | None = None
    """The year of FIDE's rules, for FIDE's tie-breaks."""

    @property
    def name(self) -> str:
        """The code without its modifiers."""
        return self.code.split("/")[0]

    def merit(self, value: float | None) -> float:
        """Higher is better. No value, such as a performance without a game, comes last."""
        return float("-inf") if value is None else -value if self.name in _LOWER_FIRST else value

    def modifier(self, letter: str) -> str | None:
        return next((part[1:] for part in self.code.split("/")[1:] if part[0] == letter), None)


POINTS = Criterion("PTS", Reason("tiebreak.points"))
SCORES = ("MMS", "NBW", "PTS")


def criteria(tournament: Tournament, tiebreaks: Sequence[str] | None, place_by: str | None) -> tuple[Criterion, ...]:
    """Everything that orders the players, in order. Only `CAT` can come before the score."""
    own = _tidy(tournament.setup.tiebreaks)
    if _main(own) == "MMS" and tournament.setup.system not in (None, System.MCMAHON):
        own = []  # they went with the McMahon system that the organiser has replaced
    asked = own if tiebreaks is None else _tidy(tiebreaks)
    # A plain sheet does not say which game was played, so Go's codes settle it.
    guessed = tournament.event.sport is None and bool(asked) and all(_spell(code, "NBW") in _GO for code in asked)
    if tournament.sport is Sport.GO or guessed or place_by:
        score = place_by or _main(own)
        if score not in ("MMS", "NBW"):
            score = "MMS" if tournament.system is System.MCMAHON else "NBW"
        if tiebreaks is None and (place_by or not own):
            asked = ["DC", "SODOS"] if is_round_robin(tournament) else ["SOS", "SOSOS", "DC"]
        lead = ["CAT"] if "CAT" in own[:1] + asked[:1] else []
        return tuple(_go(code) for code in dict.fromkeys([*lead, score, *(_spell(code, score) for code in asked)]))
    if tiebreaks is None and not own:
        asked = ["DE", "WIN", "SB", "KS"] if is_round_robin(tournament) else ["BH/C1", "BH", "SB"]
    start = tournament.first_day
    edition = 2024 if start and start < _NEW_EDITION_FROM else 2026
    return (POINTS, *(_fide(code, edition) for code in dict.fromkeys(asked) if code != POINTS.code))


def is_round_robin(tournament: Tournament) -> bool:
    """By its setup, or because everybody has met everybody: a TRF often does not say."""
    return System.ROUND_ROBIN in (tournament.system, tournament.usual_system)


def _main(codes: Sequence[str]) -> str:
    return next((code for code in codes if code != "CAT"), "")


def _tidy(codes: Sequence[str]) -> list[str]:
    return [tidy for code in codes if (tidy := "".join(code.upper().split())) not in ("", "NULL", "NONE")]


def _spell(code: str, score: str) -> str:
    """`SOS` is `SOSM` where the score is McMahon's, and `SOSW` where it is the wins."""
    letter = "M" if score == "MMS" else "W"
    return re.sub(r"^(SOS|SOSOS|SODOS|CUSS)(-[12])?$", rf"\1{letter}\2", code)


def _go(code: str) -> Criterion:
    if code not in _GO:
        raise Refusal(Reason("standings.unknown_tiebreak", code=code, known=tuple(_GO)))
    return Criterion(code, _GO[code])


def _fide(code: str, edition: int) -> Criterion:
    name, *modifiers = code.split("/")
    if name not in _FIDE:
        unknown = Reason("standings.unknown_tiebreak", code=code, known=tuple(_FIDE))
        raise Refusal(sentences(unknown, Reason("standings.modifiers")))
    meaning, allowed = _FIDE[name]
    letters = [modifier[:1].replace("M", "C") for modifier in modifiers]
    for modifier, letter in zip(modifiers, letters, strict=True):
        if not _MODIFIER.fullmatch(modifier) or modifier[0] not in allowed + "V" or letters.count(letter) > 1:
            takes = tuple(f"/{example}" for example in ("C1", "M1", "P", "F", "L60", "U1000") if example[0] in allowed)
            raise Refusal(
                Reason("standings.bad_modifier", code=code, modifier=modifier, known=(*takes, "/V2024", "/V2026"))
            )
        if modifier[0] == "V":
            edition = int(modifier[1:])
        elif modifier[0] in "CM":
            key = "tiebreak.without_lowest" if modifier[0] == "C" else "tiebreak.without_ends"
            meaning = Reason(key, tiebreak=meaning, count=int(modifier[1:]))
    return Criterion(code, meaning, edition)
