"""The scores and tie-breaks that Rankbook knows, and which of them place an event."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from rankbook.model.events import Sport, System
from rankbook.model.reasons import Reason, Refusal, sentences
from rankbook.tournament.systems import system_of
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
    "EXT": Reason("tiebreak.exploits_tried"),
    "EXR": Reason("tiebreak.exploits_won"),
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
_ORDERS = frozenset({"DE", "EDE", "EDET", "EDEB", "EDEBT", "EDEBB", "TBR", "BBE"})
_LOWER_FIRST = _ORDERS | {"CAT", "TPN", "BC"}
_NEW_EDITION_FROM = date(2026, 3, 1)
# By sport, and whether everybody plays everybody.
_USUAL = {
    (Sport.GO, False): ["SOS", "SOSOS", "DC"],
    (Sport.GO, True): ["DC", "SODOS"],
    (Sport.CHESS, False): ["BH/C1", "BH", "SB"],
    (Sport.CHESS, True): ["DE", "WIN", "SB", "KS"],
}


class TieBreak(NamedTuple):
    """One that an organiser can pick from a list."""

    code: str
    name: Reason
    explanation: Reason


_DIRECT = Reason("tiebreak.direct_name"), Reason("tiebreak.direct_about")
_RUNNING = Reason("tiebreak.running_name"), Reason("tiebreak.running_about")
_RATING = Reason("tiebreak.rating_name"), Reason("tiebreak.rating_about")
_OFFERED = {
    Sport.GO: (
        TieBreak("SOS", Reason("tiebreak.sos_name"), Reason("tiebreak.sos_about")),
        TieBreak("SOS-1", Reason("tiebreak.sos_cut_name", count=1), Reason("tiebreak.cut_about", count=1)),
        TieBreak("SOS-2", Reason("tiebreak.sos_cut_name", count=2), Reason("tiebreak.cut_about", count=2)),
        TieBreak("SOSOS", Reason("tiebreak.sosos_name"), Reason("tiebreak.sosos_about")),
        TieBreak("DC", *_DIRECT),
        TieBreak("SODOS", Reason("tiebreak.sodos_name"), Reason("tiebreak.sodos_about")),
        TieBreak("CUSS", *_RUNNING),
        TieBreak("NBW", Reason("tiebreak.wins_name"), Reason("tiebreak.nbw_about")),
        TieBreak("RANK", Reason("tiebreak.rank_name"), Reason("tiebreak.rank_about")),
        TieBreak("RATING", *_RATING),
    ),
    Sport.CHESS: (
        TieBreak("BH/C1", Reason("tiebreak.bh_cut_name"), Reason("tiebreak.cut_about", count=1)),
        TieBreak("BH", Reason("tiebreak.bh_name"), Reason("tiebreak.sos_about")),
        TieBreak("BH/M1", Reason("tiebreak.bh_median_name"), Reason("tiebreak.median_about")),
        TieBreak("SB", Reason("tiebreak.sb_name"), Reason("tiebreak.sodos_about")),
        TieBreak("DE", *_DIRECT),
        TieBreak("WIN", Reason("tiebreak.wins_name"), Reason("tiebreak.win_about")),
        TieBreak("PS", *_RUNNING),
        TieBreak("KS", Reason("tiebreak.ks_name"), Reason("tiebreak.ks_about")),
        TieBreak("BWG", Reason("tiebreak.bwg_name"), Reason("tiebreak.bwg_about")),
        TieBreak("ARO", Reason("tiebreak.aro_name"), Reason("tiebreak.aro_about")),
        TieBreak("TPR", Reason("tiebreak.tpr_name"), Reason("tiebreak.tpr_about")),
        TieBreak("RTNG", *_RATING),
    ),
}
_BY_OPPOSITION = ("SOS", "BH", "ARO", "TPR", "CUSS", "PS")
"""These say nothing where everybody has the same opponents."""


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

    @property
    def is_an_order(self) -> bool:
        """Its values only number those who were level before it."""
        return self.name in _ORDERS

    def merit(self, value: float | None) -> float:
        """Higher is better. No value, such as a performance without a game, comes last."""
        return float("-inf") if value is None else -value if self.name in _LOWER_FIRST else value

    def modifier(self, letter: str) -> str | None:
        return next((part[1:] for part in self.code.split("/")[1:] if part[0] == letter), None)


POINTS = Criterion("PTS", Reason("tiebreak.points"))
OWN_SCORE = "SCORE"
"""The code of a score that is a system's own, such as Keizer's."""
SCORES = ("MMS", "NBW", "PTS", "MPTS", "GPTS", OWN_SCORE)


def criteria(tournament: Tournament, tiebreaks: Sequence[str] | None, place_by: str | None) -> tuple[Criterion, ...]:
    """Everything that orders the players, in order. Only `CAT` can come before the score."""
    own = tidy(tournament.setup.tiebreaks)
    by_rank, all_play_all = system_of(tournament).starts_by_rank, is_round_robin(tournament)
    if _main(own) == "MMS" and tournament.setup.system and not by_rank:
        own = []  # they went with the McMahon system that the organiser has replaced
    asked = own if tiebreaks is None else tidy(tiebreaks)
    # A plain sheet does not say which game was played, so Go's codes settle it.
    guessed = tournament.event.sport is None and bool(asked) and all(_spell(code, "NBW") in _GO for code in asked)
    if tournament.sport is Sport.GO or guessed or place_by:
        score = place_by or _main(own)
        if score not in ("MMS", "NBW"):
            score = "MMS" if by_rank else "NBW"
        if tiebreaks is None and (place_by or not own):
            asked = _USUAL[Sport.GO, all_play_all]
        lead = ["CAT"] if "CAT" in own[:1] + asked[:1] else []
        return tuple(_go(code) for code in dict.fromkeys([*lead, score, *(_spell(code, score) for code in asked)]))
    if tiebreaks is None and not own:
        asked = _USUAL[Sport.CHESS, all_play_all]
    edition = edition_of(tournament)
    return (POINTS, *(fide_criterion(code, edition) for code in dict.fromkeys(asked) if code != POINTS.code))


def edition_of(tournament: Tournament) -> int:
    start = tournament.first_day
    return 2024 if start and start < _NEW_EDITION_FROM else 2026


def unknown_tiebreaks(tournament: Tournament) -> list[str]:
    """Those of the event's own that Rankbook cannot compute. Other programs have a few more."""

    def is_known(code: str) -> bool:
        try:
            return bool(criteria(tournament, [code], None))
        except Refusal:
            return False

    return [code for code in tournament.setup.tiebreaks if not is_known(code)]


def offered_tiebreaks(sport: Sport, system: System) -> list[TieBreak]:
    """Those that make sense in a system, with their codes as the standings head them."""
    pairing = system_of(system)
    if pairing.own_score:
        return []
    score = "MMS" if pairing.starts_by_rank else "NBW"
    idle = _BY_OPPOSITION if pairing.all_play_all else ("KS",)
    useful = (it for it in _OFFERED[sport] if it.code != score and not it.code.startswith(idle))
    return [it._replace(code=_spell(it.code, score)) for it in useful]


def usual_tiebreaks(sport: Sport, system: System) -> list[str]:
    """Those of an event that names none."""
    pairing = system_of(system)
    if pairing.own_score:
        return []
    return [_spell(code, "MMS" if pairing.starts_by_rank else "NBW") for code in _USUAL[sport, pairing.all_play_all]]


def is_round_robin(tournament: Tournament) -> bool:
    """By its setup, or because everybody has met everybody: a TRF often does not say."""
    return system_of(tournament).all_play_all or system_of(tournament.usual_system).all_play_all


def _main(codes: Sequence[str]) -> str:
    return next((code for code in codes if code != "CAT"), "")


def tidy(codes: Sequence[str]) -> list[str]:
    return [plain for code in codes if (plain := "".join(code.upper().split())) not in ("", "NULL", "NONE")]


def _spell(code: str, score: str) -> str:
    """`SOS` is `SOSM` where the score is McMahon's, and `SOSW` where it is the wins."""
    letter = "M" if score == "MMS" else "W"
    return re.sub(r"^(SOS|SOSOS|SODOS|CUSS)(-[12])?$", rf"\1{letter}\2", code)


def _go(code: str) -> Criterion:
    if code not in _GO:
        raise Refusal(Reason("standings.unknown_tiebreak", code=code, known=tuple(_GO)))
    return Criterion(code, _GO[code])


def fide_criterion(code: str, edition: int, known: Mapping[str, tuple[Reason, str]] = _FIDE) -> Criterion:
    name, *modifiers = code.split("/")
    if name not in known:
        unknown = Reason("standings.unknown_tiebreak", code=code, known=tuple(known))
        raise Refusal(sentences(unknown, Reason("standings.modifiers")))
    meaning, allowed = known[name]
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
