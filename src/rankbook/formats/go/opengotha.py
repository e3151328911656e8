"""OpenGotha's XML, which Pairgoth also writes."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.entrants import MOST_ROUNDS, Entrants, Fields, check_size, rank_in
from rankbook.formats.go.clocks import Clock, Overtime
from rankbook.formats.go.people import named, nominal_rating, unless_placeholder
from rankbook.formats.go.teams import OpenGothaTeams
from rankbook.formats.limits import DEEPEST_NESTING, LONGEST_CELL, LONGEST_LINE
from rankbook.formats.source import Source
from rankbook.model.events import Entry, Event, Floater, HandicapRule, Scoring, Seeding, Setup, Sport, System
from rankbook.model.games import Game, Kind, Result
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason
from rankbook.model.record import Record

# An XML file's elements, handed over one at a time. No tree is built, and no entity is ever expanded.


_PIECE = 250_000


def each_element(builder: RecordBuilder, visit: Callable[[Sequence[str], Fields], None]) -> None:
    """Calls `visit` with the tags from the root down to each element, and that element's attributes."""
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import DefusedXMLParser, ParseError

    path: list[str] = []
    since_element = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal since_element
        since_element = 0
        path.append(tag)
        line = expat.CurrentLineNumber
        if len(path) > DEEPEST_NESTING:
            raise builder.refusal(Reason("go_file.xml_too_deep", most=DEEPEST_NESTING), line)
        if attributes and max(map(len, attributes.values())) > LONGEST_CELL:
            raise builder.refusal(Reason("go_file.value_too_long", most=LONGEST_CELL), line)
        visit(path, Fields(builder, attributes, line))

    # A DOCTYPE may name a DTD, which is never opened.
    parser: Any = DefusedXMLParser(target=object(), forbid_dtd=False)
    expat = parser.parser
    expat.ordered_attributes = False
    expat.DefaultHandlerExpand = None
    expat.StartElementHandler, expat.EndElementHandler = start, lambda tag: path.pop()
    try:
        for number, piece in enumerate(_small_pieces(builder.source)):
            since_element += len(piece)
            parser.feed(piece if number else piece.lstrip())
            if since_element > LONGEST_LINE:  # Expat reads an unfinished value again with every piece.
                raise builder.refusal(Reason("go_file.value_too_long", most=LONGEST_CELL), expat.CurrentLineNumber)
        parser.close()
    except DefusedXmlException:
        raise builder.refusal(Reason("go_file.xml_entities"), expat.CurrentLineNumber) from None
    except ParseError as error:
        raise builder.refusal(Reason("go_file.xml_broken", cause=str(error).split(":")[0]), error.position[0]) from None


def _small_pieces(source: Source) -> Iterator[str]:
    """A whole file may be one line."""
    for piece in source.pieces(_declared_encoding(source.head())):
        yield from (piece[start : start + _PIECE] for start in range(0, len(piece), _PIECE))


def _declared_encoding(head: str) -> str | None:
    declared = re.match(r"""\s*<\?xml[^>]*encoding=["']([\w-]+)""", head, re.ASCII)
    return declared[1] if declared else None


# OpenGotha's parameter sets, read into an event. What a file leaves out has OpenGotha's own default.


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


# OpenGotha's XML, which Pairgoth also writes.


RESULT_CODES = {
    Result.WHITE_WINS: "RESULT_WHITEWINS",
    Result.BLACK_WINS: "RESULT_BLACKWINS",
    Result.DRAW: "RESULT_EQUAL",
    Result.WHITE_BY_FORFEIT: "RESULT_WHITEWINS_BYDEF",
    Result.BLACK_BY_FORFEIT: "RESULT_BLACKWINS_BYDEF",
    Result.BOTH_LOSE: "RESULT_BOTHLOSE",
    Result.BOTH_WIN: "RESULT_BOTHWIN",
    Result.UNFINISHED: "RESULT_UNKNOWN",
}
DATA_VERSION = 201
"""Before this version, ratings were stored less `_OLD_RATING_OFFSET`."""
_OLD_RATING_OFFSET = 2050
_NO_RANK = "99K"
_MOST_LISTED = 100
_DRAW_BY_DEFAULT = "RESULT_EQUAL_BYDEF"
_RESULTS = {code: result for result, code in RESULT_CODES.items()} | {
    "RESULT_BOTHLOSE_BYDEF": Result.BOTH_LOSE,
    "RESULT_BOTHWIN_BYDEF": Result.BOTH_WIN,
    "RESULT_UNKNOWN_BYDEF": Result.UNFINISHED,
    _DRAW_BY_DEFAULT: Result.DRAW,
}


def recognises(head: str) -> bool:
    return head.lstrip().startswith("<") and re.search(r"<Tournament[\s>]|<!DOCTYPE\s+Tournament\b", head) is not None


def read(source: Source) -> Record:
    reader = _Reader(RecordBuilder(source))
    each_element(reader.builder, reader.visit)
    return reader.finish()


def player_key(name: str) -> str:
    """How games name a player: family and given name together."""
    return "".join(name.split()).upper()


def _unaccented(key: str) -> str:
    letters = unicodedata.normalize("NFKD", key.replace("Ø", "O"))
    return "".join(letter for letter in letters if letter.isalnum())


class _Reader:
    def __init__(self, builder: RecordBuilder) -> None:
        self.builder = builder
        self.entrants = Entrants(builder)
        self.unaccented: defaultdict[str, list[str]] = defaultdict(list)
        self.teams = OpenGothaTeams()
        self.absences = 0
        self.version: int | None = None
        self.settings: dict[str, object] = {}
        self.settings_line: int | None = None
        self.criteria: list[Fields] = []
        self.categories: list[Fields] = []
        self.early: list[Fields] = []
        """Games that stand before the list of players."""

    def visit(self, path: Sequence[str], element: Fields) -> None:
        self.teams.visit(path, element)
        match path[-1]:
            case "Tournament" if "typeversion" in element.values:
                raise self.builder.refusal(Reason("go_file.macmahon"))
            case "Tournament":
                self.version = element.whole("dataVersion", None)
            case "Player":
                self._player(element)
            case "Game" | "ByePlayer" if element.values:
                check_size(self.builder, len(self.early), element.line)
                (self._game if self.entrants.ids else self.early.append)(element)
            case "GeneralParameterSet" | "HandicapParameterSet" | "PairingParameterSet":
                self.settings |= element.values
                self.settings_line = self.settings_line or element.line
            case "PlacementCriterion" if "PlacementParameterSet" in path[-3:] and len(self.criteria) < _MOST_LISTED:
                self.criteria.append(element)
            case "Category" if len(self.categories) < _MOST_LISTED:
                self.categories.append(element)

    def finish(self) -> Record:
        if not self.entrants.ids and not self.settings:
            raise self.builder.refusal(Reason("go_file.not_opengotha"))
        for element in self.early:
            self._game(element)
        self._update_old_ratings()
        for elements in (self.criteria, self.categories):
            elements.sort(key=lambda element: element.whole("number", 0))
        criteria = [name for element in self.criteria if (name := element.text("name").upper()) not in ("", "NULL")]
        categories = [rank for element in self.categories if (rank := element.rank("lowerLimit", None))]
        settings = Fields(self.builder, self.settings, self.settings_line)
        return self.entrants.finish(self.teams.added_to(read_event(settings, criteria, categories), self._member))

    def _player(self, element: Fields) -> None:
        rank = None if element.text("rank") == _NO_RANK else element.rank("rank", None)
        # OpenGotha only displays the grade, and lets it be any text.
        grade = rank_in(re.sub(r"\.\d", "", element.text("grade"))) or rank
        family, given = element.text("name"), element.text("firstName")
        player = replace(
            named(family, given),
            club=unless_placeholder(element.text("club")),
            country=unless_placeholder(element.text("country")),
            egf_pin=element.text("egfPin"),
            aga_id=element.text("agaId"),
            ffg_licence=element.text("ffgLicence"),
            rank=grade,
            rating=element.number("rating", None),
        )
        flags = element.text("participating")[:MOST_ROUNDS]
        self.absences += flags.count("0")
        check_size(self.builder, self.absences, element.line)
        entry = Entry(
            rank=rank or grade,
            grade=grade if rank and grade != rank else None,
            rating=player.rating,
            club=player.club,
            correction=element.whole("smmsCorrection", 0, -99, 99),
            absent=frozenset(round for round, flag in enumerate(flags, 1) if flag == "0"),
            confirmed=element.text("registeringStatus").upper() != "PRE",
        )
        self.entrants.add(key := player_key(family + given), player, entry, element.line)
        self.unaccented[_unaccented(key)].append(key)

    def _key(self, written: str) -> str:
        """Old versions drop the accents from keys, and a Turkish computer puts a dot on each I."""
        key = player_key(written)
        if key not in self.entrants.ids and len(alike := self.unaccented[_unaccented(key)]) == 1:
            key = alike[0]
        return key

    def _member(self, written: str) -> PlayerId:
        """OpenGotha leaves a board empty where its player is not listed."""
        return self.entrants.ids.get(self._key(written), NOBODY)

    def _game(self, element: Fields) -> None:
        round = element.whole("roundNumber", 1, 1, MOST_ROUNDS)
        sides = ["player"] if "player" in element.values else ["whitePlayer", "blackPlayer"]
        found = [self.entrants.find(self._key(element.text(side)), element.line) for side in sides]
        match found:
            case [int(player)]:
                self.entrants.add_game(Game(player, NOBODY, Result.BYE, round=round))
            case [int(white), int(black)]:
                game = Game(
                    white,
                    black,
                    element.choice("result", _RESULTS, Result.UNFINISHED),
                    round=round,
                    table=element.whole("tableNumber", None) or None,
                    handicap=element.whole("handicap", 0, most=99),
                    kind=Kind.FREE if element.text("result") == _DRAW_BY_DEFAULT else Kind.NORMAL,
                    colours_known=element.flag("knownColor", True),
                )
                self.entrants.add_game(game, element.line)

    def _update_old_ratings(self) -> None:
        """Pairgoth leaves the version out of files with today's ratings, so without one the ranks decide."""
        players, entries = self.builder.record.players, self.entrants.entries
        gaps = [nominal_rating(e.rank) - e.rating for e in entries.values() if e.rank and e.rating is not None]
        looks_old = sum(gaps) > len(gaps) * _OLD_RATING_OFFSET * 0.75
        if looks_old if self.version is None else self.version < DATA_VERSION:
            for number, entry in entries.items():
                if entry.rating is not None:
                    entries[number] = replace(entry, rating=entry.rating + _OLD_RATING_OFFSET)
                    players[number] = replace(players[number], rating=entries[number].rating)
