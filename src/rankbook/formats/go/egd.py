"""The European Go Database's tournament table (`.h9`)."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.entrants import Entrants
from rankbook.formats.fields import Fields, check_size, number_in, numbered_lines
from rankbook.formats.go.clocks import Clock, Overtime
from rankbook.formats.go.egd_rows import CELL, Row, count_rounds, read_row
from rankbook.formats.go.people import unless_placeholder
from rankbook.formats.halves import RESULTS, Half, Outcome, join_halves
from rankbook.formats.source import Source
from rankbook.model.events import Entry, Event, HandicapRule, Scoring, Setup, Sport, System
from rankbook.model.games import Game, Kind, Result
from rankbook.model.players import NOBODY
from rankbook.model.reasons import Reason
from rankbook.model.record import Record
from rankbook.tournament.scores import mcmahon_scores
from rankbook.tournament.tournament import Tournament

MARKS = {
    Outcome.WON: "+",
    Outcome.DREW: "=",
    Outcome.LOST: "-",
    Outcome.WON_BY_FORFEIT: "+!",
    Outcome.LOST_BY_FORFEIT: "-!",
    Outcome.OPEN: "?",
}
MOST_STONES = 9
"""As a reduction, `h9`, it means that every game is even."""
_FEWEST_WORDS = 20
"""What a row costs, in cells, however short it is."""
_OUTCOMES = {mark: outcome for outcome, mark in MARKS.items()} | {"=!": Outcome.DREW}
_RESULTS = RESULTS | {(Outcome.WON, Outcome.WON): Result.BOTH_WIN}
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
    rounds = count_rounds(rows)
    for row in rows:
        if (found := len(row.last_cells)) < rounds or not rounds:
            text = "".join(row.words[-found - 1 :][:1])
            builder.problem(Reason("go_file.egd_cells", name=row.player.name, text=text[:40]), row.line)
    builder.finish()
    entrants = Entrants(builder)
    for number, row in enumerate(rows, 1):
        absent = frozenset(round for round, cell in enumerate(row.words[-rounds:], 1) if cell.startswith("0="))
        entrants.add(number, row.player, Entry(rank=row.player.rank, club=row.player.club, absent=absent), row.line)
    rule = re.fullmatch(r"[hH]?([0-9])", headers.text("HA")) or re.search(r"\.[hH]([0-9])$", source.name)
    reduction = int(rule[1]) if rule else MOST_STONES
    if not rule and any(cell[-1] in "+-=" and cell[0] != "0" for row in rows for cell in row.words[-rounds:]):
        builder.note(Reason("go_file.egd_even"))
    for round in range(1, rounds + 1):
        _read_round(entrants, rows, round, rounds, reduction)
    handicap = HandicapRule(MOST_STONES, reduction) if reduction < MOST_STONES else HandicapRule()
    record = entrants.finish(_event(headers, Setup(rounds=rounds, handicap=handicap)))
    _take_scores(record, entrants, rows, _CRITERION.findall(headers.text("legend")) or _unnamed_columns(rows, rounds))
    return record


def _read_lines(builder: RecordBuilder) -> tuple[Fields, list[Row]]:
    headers: dict[str, str] = {}
    rows = []
    for line, text in numbered_lines(builder, "iso-8859-15"):
        if header := _HEADER.match(text):
            headers.setdefault(header[1], header[2].rpartition("]")[0] or header[2].rstrip("]"))
        elif legend := _LEGEND.match(text):
            headers["legend"] = legend[1]
        elif content := text.partition(";")[0].strip():
            if row := read_row(content, line):
                rows.append(row)
                check_size(builder, len(rows) * max(len(row.words), _FEWEST_WORDS), line)
            else:
                builder.problem(Reason("go_file.egd_row", text=content[:80]), line)
    if not rows and not builder.problems:
        builder.problem(Reason("go_file.no_players"))
    builder.finish()  # Without one row, every later row's number would be wrong.
    return Fields(builder, headers), rows


def _read_round(entrants: Entrants, rows: Sequence[Row], round: int, rounds: int, reduction: int) -> None:
    cells = {n: cell for n, row in enumerate(rows, 1) if (cell := CELL.fullmatch(row.words[round - rounds - 1]))}
    halves = {}
    for number, cell in cells.items():
        if opponent := int(cell["opponent"]):
            mark, colour = cell["mark"] + cell["forfeit"], cell["colour"].lower().strip("?")
            half = Half(opponent, colour, _OUTCOMES.get(mark, Outcome.OPEN), cell[0], rows[number - 1].line)
            half = half._replace(kind=Kind.FREE if mark == "=!" else Kind.NORMAL)
            halves[number] = _with_stones(half, cell["stones"], rows, number, reduction)
    for number, half in halves.items():
        if half.handicap is None and getattr(halves.get(half.opponent), "handicap", None) is None:
            halves[number] = half._replace(handicap=0)
    join_halves(entrants, round, halves, _RESULTS)
    for number, cell in cells.items():
        if number not in halves and cell["mark"] == "+":
            entrants.add_game(Game(entrants.ids[number], NOBODY, Result.BYE, round=round))


def _with_stones(half: Half, written: str, rows: Sequence[Row], number: int, reduction: int) -> Half:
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


def _unnamed_columns(rows: Sequence[Row], rounds: int) -> list[str]:
    """A first score that orders the table, and is more than the rounds could earn, is a McMahon score."""
    scores = [score for row in rows if (score := row.score(0)) is not None]
    orders = len(scores) == len(rows) and scores == sorted(scores, reverse=True)
    return ["MMS", "SOS", "SOSOS"] if orders and scores[0] > rounds else []


def _take_scores(record: Record, entrants: Entrants, rows: Sequence[Row], columns: Sequence[str]) -> None:
    """Where a comment names the score columns, they give the system. The table has no bar, floor or top group, so each
    McMahon start is what leads to the score that it shows."""
    main = next((column for column in columns if column != "CAT"), "")
    if main not in ("MMS", "NBW"):
        return
    event = record.events[0]
    system, suffix = (System.MCMAHON, "M") if main == "MMS" else (System.SWISS, "W")
    spelt = [re.sub(r"^S(?=SOS|DOS)", "SO", column) for column in columns if column != "CAT"]
    criteria = tuple(re.sub(r"(?<=OS)(?=-|$)", suffix, column) for column in spelt)
    setup = replace(event.setup, system=system, tiebreaks=criteria, scoring=Scoring(absence=0.5))
    record.events[0] = replace(event, setup=setup)
    if system is System.MCMAHON:
        scores, column = mcmahon_scores(Tournament.of(record), event.setup.rounds), columns.index(main)
        for number, row in enumerate(rows, 1):
            if (player := entrants.ids[number]) != NOBODY and (shown := row.score(column)) is not None:
                event.entries[player] = replace(event.entries[player], correction=math.floor(shown - scores[player]))
