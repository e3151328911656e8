"""The European Go Database's tournament table (`.h9`)."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.entrants import (
    RESULTS,
    Entrants,
    Fields,
    Half,
    HalfResult,
    check_size,
    join_halves,
    number_in,
    numbered_lines,
    rank_in,
)
from rankbook.formats.go.clocks import Clock, Overtime
from rankbook.formats.go.people import named, unless_placeholder
from rankbook.formats.source import Source
from rankbook.formats.spellings import Spellings
from rankbook.model.events import Entry, Event, HandicapRule, Scoring, Setup, Sport, System
from rankbook.model.games import Game, Kind, Result
from rankbook.model.players import NOBODY, Player, PlayerId
from rankbook.model.reasons import Reason
from rankbook.model.record import Record
from rankbook.tournament.scores import mcmahon_scores
from rankbook.tournament.tournament import Tournament

# The rows of an EGD table, and which of their last words are rounds.


CELL = re.compile(r"(?P<opponent>[0-9]{1,5})(?P<mark>[-+=?X])(?P<forfeit>!?)/?(?P<colour>[wbWB?]?)(?P<stones>[0-9]?)")
_HALF_SCORE = re.compile(r"[0-9]+[=?]")
_SCORE = re.compile(r"(-?[0-9]{1,3}(?:[.,][0-9]+)?)([=?½]?)")
_PLACE = re.compile(r"\(?[0-9]+[.)]?|[-=]")


class EgdRow(NamedTuple):
    player: Player
    words: list[str]
    """The scores, then the cells."""
    line: int

    @property
    def last_cells(self) -> list[str]:
        """The words at the end that look like cells, last first."""
        return list(takewhile(CELL.fullmatch, reversed(self.words)))

    def score(self, column: int) -> float | None:
        match = _SCORE.fullmatch(self.words[column]) if column < len(self.words) else None
        return (number_in(match[1]) or 0) + 0.5 * bool(match[2]) if match else None


def read_row(text: str, line: int) -> EgdRow | None:
    """None unless the text has a name and a rank."""
    listed, _, pin = text.partition("|")
    words = listed.split()
    if words and _PLACE.fullmatch(words[0]):
        del words[0]
    ranked = [at for at, word in enumerate(words[:8]) if at and word[0].isdecimal() and rank_in(word)]
    if not ranked:
        return None
    at = next((at for at in ranked if _is_country(words[at + 1 : at + 2])), ranked[0])
    rest = words[at + 1 :]
    country = rest.pop(0) if _is_country(rest[:1]) else ""
    club = list(takewhile(lambda word: not _SCORE.fullmatch(word) and not CELL.fullmatch(word), rest[:2]))
    if len(club) > 1 and len(" ".join(club)) > 4:
        del club[1:]
    player = replace(
        named(_spaced(words[:1]), _spaced(words[1:at])),
        rank=rank_in(words[at]),
        country=unless_placeholder(country).upper(),
        club=unless_placeholder(_spaced(club)),
        egf_pin=pin.strip(),
    )
    return EgdRow(player, rest[len(club) :], line)


def count_rounds(rows: Sequence[EgdRow]) -> int:
    """`21?` and `195=` are scores with a half, unless the rows that they name point back."""
    cells = [row.last_cells for row in rows]
    rounds = max((n for row in cells for n, cell in enumerate(row, 1) if not _HALF_SCORE.fullmatch(cell)), default=0)
    while cells and all(len(row) > rounds for row in cells):
        opponents = {number: int(row[rounds][:-1]) for number, row in enumerate(cells, 1)}
        if any(other and (other == number or opponents.get(other) != number) for number, other in opponents.items()):
            break
        rounds += 1
    return rounds


def _is_country(words: Sequence[str]) -> bool:
    return any(len(word) in (2, 3) and (word.isalpha() or not unless_placeholder(word)) for word in words)


def _spaced(words: Sequence[str]) -> str:
    return " ".join(" ".join(words).replace("_", " ").split())


# The European Go Database's tournament table (`.h9`).


MARKS = {
    HalfResult.WON: "+",
    HalfResult.DREW: "=",
    HalfResult.LOST: "-",
    HalfResult.WON_BY_FORFEIT: "+!",
    HalfResult.LOST_BY_FORFEIT: "-!",
    HalfResult.OPEN: "?",
}
MOST_STONES = 9
"""As a reduction, `h9`, it means that every game is even."""
_FEWEST_WORDS = 20
"""What a row costs, in cells, however short it is."""
_OUTCOMES = {mark: outcome for outcome, mark in MARKS.items()} | {"=!": HalfResult.DREW}
_RESULTS = RESULTS | {(HalfResult.WON, HalfResult.WON): Result.BOTH_WIN}
_HEADER = re.compile(r"[ \t]*;[ \t]*(EV|PC|DT|KM|TM|CL|HA|TC|CM)\[(.*)")
_LEGEND = re.compile(r"\s*;\s*Pl\s+Name\s+Rk\s+Co\s+Club(.*)")
_CRITERION = re.compile(r"CAT|MMS|NBW|(?:SO?SOS|SO?DOS|SOS)[MW]?(?:-[12])?")


def recognises(head: str) -> bool:
    lines = [text for text in head.split("\n")[:200] if text.strip()]
    if any(_HEADER.match(text) for text in lines[:20]):
        return True
    rows = [read_row(content, 0) for text in lines if (content := text.partition(";")[0].strip())][:2]
    return bool(rows) and all(row and row.last_cells for row in rows)


def read(source: Source) -> Record:
    builder = RecordBuilder(source)
    headers, rows = _read_lines(builder)
    entrants, rounds = Entrants(builder), count_rounds(rows)
    rule = re.fullmatch(r"[hH]?([0-9])", headers.text("HA")) or re.search(r"\.[hH]([0-9])$", source.name)
    reduction = int(rule[1]) if rule else MOST_STONES
    read_rounds(entrants, rows, rounds, reduction)
    if not rule and any(cell[-1] in "+-=" and cell[0] != "0" for row in rows for cell in row.words[-rounds:]):
        builder.note(Reason("go_file.egd_even"))
    handicap = HandicapRule(MOST_STONES, reduction) if reduction < MOST_STONES else HandicapRule()
    record = entrants.finish(_event(headers, Setup(rounds=rounds, handicap=handicap)))
    _take_scores(record, entrants, rows, _CRITERION.findall(headers.text("legend")) or _unnamed_columns(rows, rounds))
    return record


def declared_encoding(source: Source) -> str | None:
    """OpenGotha signs its tables, and always writes them in one encoding."""
    return "iso-8859-15" if "Generated by OpenGotha" in source.head() else None


def read_rounds(entrants: Entrants, rows: Sequence[EgdRow], rounds: int, reduction: int) -> None:
    """Lists the players, and adds the games of the last so many words of their rows."""
    builder = entrants.builder
    for row in rows:
        if (found := len(row.last_cells)) < rounds or not rounds:
            text = "".join(row.words[-found - 1 :][:1])
            builder.problem(Reason("go_file.egd_cells", name=row.player.name, text=text[:40]), row.line)
    builder.finish()
    for number, row in enumerate(rows, 1):
        absent = frozenset(round for round, cell in enumerate(row.words[-rounds:], 1) if cell.startswith("0="))
        entrants.add(number, row.player, Entry(rank=row.player.rank, club=row.player.club, absent=absent), row.line)
    for round in range(1, rounds + 1):
        _read_round(entrants, rows, round, rounds, reduction)


def _read_lines(builder: RecordBuilder) -> tuple[Fields, list[EgdRow]]:
    headers: dict[str, str] = {}
    rows, spellings = [], Spellings()
    for line, text in numbered_lines(builder, declared_encoding(builder.source)):
        spellings.take(text)
        if header := _HEADER.match(text):
            headers.setdefault(header[1], header[2].rpartition("]")[0] or header[2].rstrip("]"))
        elif legend := _LEGEND.match(text):
            headers["legend"] = legend[1]
        elif content := text.partition(";")[0].strip():
            if row := read_row(content, line):
                rows.append(row._replace(player=spellings.restored(row.player, " ")))
                check_size(builder, len(rows) * max(len(row.words), _FEWEST_WORDS), line)
            else:
                builder.problem(Reason("go_file.egd_row", text=content[:80]), line)
    if not rows and not builder.problems:
        builder.problem(Reason("go_file.no_players"))
    builder.finish()  # Without one row, every later row's number would be wrong.
    return Fields(builder, headers), rows


def _read_round(entrants: Entrants, rows: Sequence[EgdRow], round: int, rounds: int, reduction: int) -> None:
    cells = {n: cell for n, row in enumerate(rows, 1) if (cell := CELL.fullmatch(row.words[round - rounds - 1]))}
    halves = {}
    for number, cell in cells.items():
        if opponent := int(cell["opponent"]):
            mark, colour = cell["mark"] + cell["forfeit"], cell["colour"].lower().strip("?")
            half = Half(opponent, colour, _OUTCOMES.get(mark, HalfResult.OPEN), cell[0], rows[number - 1].line)
            half = half._replace(kind=Kind.FREE if mark == "=!" else Kind.NORMAL)
            halves[number] = _with_stones(half, cell["stones"], rows, number, reduction)
    for number, half in halves.items():
        if half.handicap is None and getattr(halves.get(half.opponent), "handicap", None) is None:
            halves[number] = half._replace(handicap=0)
    join_halves(entrants, round, halves, _RESULTS)
    for number, cell in cells.items():
        if number not in halves and cell["mark"] == "+":
            entrants.add_game(Game(entrants.ids[number], NOBODY, Result.BYE, round=round))


def _with_stones(half: Half, written: str, rows: Sequence[EgdRow], number: int, reduction: int) -> Half:
    """A cell without a colour leaves the handicap to the ranks, and the stronger player then has White."""
    if half.colour or reduction >= MOST_STONES or half.opponent > len(rows):
        return half._replace(handicap=int(written) if written else None)
    mine, theirs = (rank.level for n in (number, half.opponent) if (rank := rows[n - 1].player.rank))
    stones = int(written) if written else min(max(abs(mine - theirs) - reduction, 0), MOST_STONES)
    return half._replace(handicap=stones, colour="" if not stones or mine == theirs else "w" if mine > theirs else "b")


def _event(headers: Fields, setup: Setup) -> Event:
    country, comma, place = (part.strip() for part in headers.text("PC").partition(","))
    days: Mapping[str, str] = dict(zip(("start", "end"), headers.text("DT").split(","), strict=False))
    dates, minutes = Fields(headers.builder, days), number_in(headers.text("TM"))
    rating_class = headers.text("CL").upper()
    return Event(
        headers.text("EV"),
        Sport.GO,
        start=dates.day("start"),
        end=dates.day("end"),
        place=place if comma else country,
        country=unless_placeholder(country).upper() if comma else "",
        komi=headers.number("KM", None),
        time_control=str(Clock(Overtime.ADJUSTED, minutes)) if minutes else "",
        rating_class=rating_class if rating_class in ("A", "B", "C", "D") else "",
        setup=setup,
    )


def _unnamed_columns(rows: Sequence[EgdRow], rounds: int) -> list[str]:
    """A first score that orders the table, and is more than the rounds could earn, is a McMahon score."""
    scores = [score for row in rows if (score := row.score(0)) is not None]
    orders = len(scores) == len(rows) and scores == sorted(scores, reverse=True)
    return ["MMS", "SOS", "SOSOS"] if orders and scores[0] > rounds else []


def _take_scores(record: Record, entrants: Entrants, rows: Sequence[EgdRow], columns: Sequence[str]) -> None:
    """Where a comment names the score columns, they give the system."""
    main = next((column for column in columns if column != "CAT"), "")
    if main not in ("MMS", "NBW"):
        return
    event = record.events[0]
    system, suffix = (System.MCMAHON, "M") if main == "MMS" else (System.SWISS, "W")
    spelt = [re.sub(r"^S(?=SOS|DOS)", "SO", column) for column in columns if column != "CAT"]
    criteria = tuple(re.sub(r"(?<=OS)(?=-|$)", suffix, column) for column in spelt)
    setup = replace(event.setup, system=system, tiebreaks=criteria, scoring=Scoring(absence=0.5))
    record.events[0] = replace(event, setup=setup)
    if main == "MMS":
        shown = {entrants.ids[number]: row.score(columns.index(main)) for number, row in enumerate(rows, 1)}
        place_by_mcmahon(
            record, {n: score for n, score in shown.items() if n != NOBODY and score is not None}, criteria
        )


def place_by_mcmahon(record: Record, shown: Mapping[PlayerId, float], criteria: tuple[str, ...]) -> None:
    """A table has no bar, floor or top group, so each McMahon start is what leads to the score that it shows."""
    event = record.events[0]
    halves = any(score % 1 for score in shown.values())
    scoring = replace(event.setup.scoring, round_down=not halves)
    setup = replace(event.setup, system=System.MCMAHON, tiebreaks=criteria, scoring=scoring)
    record.events[0] = replace(event, sport=Sport.GO, setup=setup)
    scores = mcmahon_scores(Tournament.of(record), setup.rounds)
    for player, score in shown.items():
        event.entries[player] = replace(event.entries[player], correction=math.floor(score - scores[player]))
