"""OpenGotha's parameter sets, read into an event. What a file leaves out has OpenGotha's own default."""

from collections.abc import Sequence

from rankbook.formats.fields import MOST_ROUNDS, Fields
from rankbook.formats.go.clocks import Clock, Overtime
from rankbook.model.events import Event, Floater, HandicapRule, Scoring, Seeding, Setup, Sport, System
from rankbook.model.ranks import Rank

SEEDINGS = {"SPLITANDFOLD": Seeding.FOLD, "SPLITANDSLIP": Seeding.SLIP, "SPLITANDRANDOM": Seeding.RANDOM}
FLOATERS = {"TOP": Floater.TOP, "MID": Floater.MIDDLE, "BOT": Floater.BOTTOM}


def read_event(settings: Fields, criteria: Sequence[str], categories: Sequence[Rank]) -> Event:
    """`settings` has the attributes of the general, handicap and pairing sets together."""
    main = next((criterion for criterion in criteria if criterion != "CAT"), "MMS")
    by_origin = settings.number("paiSeAvoidSameGeo", 1) > 0
    setup = Setup(
        system=System.MCMAHON if main == "MMS" else System.SWISS,
        rounds=settings.whole("numberOfRounds", None, most=MOST_ROUNDS) or None,
        tiebreaks=tuple(criteria),
        scoring=_scoring(settings, categories),
        handicap=HandicapRule(
            ceiling=settings.whole("hdCeiling", 9, most=99),
            reduction=settings.whole("hdCorrection", 1, -99, 99),
            none_above=settings.rank("hdNoHdRankThreshold", Rank.parse("1d")),
            by_score=settings.flag("hdBasedOnMMS", True),
        ),
        early_seeding=settings.choice("paiMaSeedSystem1", SEEDINGS, Seeding.RANDOM),
        late_seeding=settings.choice("paiMaSeedSystem2", SEEDINGS, Seeding.FOLD),
        last_early_round=settings.whole("paiMaLastRoundForSeedSystem1", 2),
        draw_down=settings.choice("paiMaDUDDUpperMode", FLOATERS, Floater.MIDDLE),
        draw_up=settings.choice("paiMaDUDDLowerMode", FLOATERS, Floater.MIDDLE),
        keep_categories=bool(categories) and settings.number("paiMaAvoidMixingCategories", 1) > 0,
        club_gap=settings.whole("paiSePreferMMSDiffRatherThanSameClub", 3) * by_origin,
        country_gap=settings.whole("paiSePreferMMSDiffRatherThanSameCountry", 1) * by_origin,
    )
    return Event(
        settings.text("name"),
        Sport.GO,
        start=settings.day("beginDate"),
        end=settings.day("endDate"),
        place=settings.text("location"),
        director=settings.text("director"),
        size=settings.whole("size", None, most=99) or None,
        komi=settings.number("komi", None),
        time_control=str(_clock(settings) or ""),
        setup=setup,
    )


def _scoring(settings: Fields, categories: Sequence[Rank]) -> Scoring:
    return Scoring(
        bye=settings.number("genNBW2ValueBye", 2) / 2,
        absence=settings.number("genNBW2ValueAbsent", 0) / 2,
        mcmahon_bye=settings.number("genMMS2ValueBye", 2) / 2,
        mcmahon_absence=settings.number("genMMS2ValueAbsent", 1) / 2,
        round_down=settings.flag("genRoundDownNBWMMS", True),
        bar=settings.rank("genMMBar", Rank.parse("4d")),
        floor=settings.rank("genMMFloor", Rank.parse("20k")),
        zero=settings.rank("genMMZero", Rank.parse("30k")),
        categories=tuple(categories),
    )


def _clock(settings: Fields) -> Clock | None:
    if not (minutes := settings.number("basicTime", None) or settings.number("time", None)):
        return None
    match settings.text("complementaryTimeSystem"):
        case "STDBYOYOMI":
            return Clock(Overtime.BYO_YOMI, minutes, settings.number("stdByoYomiTime", 30))
        case "CANBYOYOMI":
            moves = settings.number("nbMovesCanTime", 15)
            return Clock(Overtime.CANADIAN, minutes, settings.number("canByoYomiTime", 300), moves)
        case "FISCHER":
            return Clock(Overtime.INCREMENT, minutes, settings.number("fischerTime", 10))
    return Clock(Overtime.INCREMENT, minutes)
