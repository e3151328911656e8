"""The French Go federation's results table (`.tou`). Its cells are the EGD's, and its rows have a licence number."""

import re
from dataclasses import replace

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.entrants import Entrants
from rankbook.formats.fields import Fields, check_size, number_in, numbered_lines, rank_in
from rankbook.formats.go.clocks import Clock, Overtime
from rankbook.formats.go.egd import MOST_STONES, declared_encoding, read_rounds
from rankbook.formats.go.egd_rows import CELL, Row
from rankbook.formats.go.people import named, unless_placeholder
from rankbook.formats.source import Source
from rankbook.formats.spellings import Spellings
from rankbook.model.events import Event, Setup, Sport
from rankbook.model.reasons import Reason
from rankbook.model.record import Record

_HEADER = re.compile(r"[ \t]*;[ \t]*(name|date|vill|comm|prog|size|time|ta|komi)[ \t]*=(.*)", re.IGNORECASE)
_LEGEND = re.compile(r"^\s*;\s*Num\s+Nom\s+Pr.{1,2}nom\s+Niv", re.IGNORECASE | re.MULTILINE)
_ROW = re.compile(r"(?:[0-9]+\s+)?(?P<name>\S.{0,200}?)\s*(?<![0-9])(?P<rank>[0-9]{1,2}[KDP])\s+(?P<rest>.*)", re.I)
_LONGEST_CLUB = 4
_FEWEST_WORDS = 20


def recognises(head: str) -> bool:
    headers = {header[1].lower() for line in head.split("\n")[:40] if (header := _HEADER.match(line))}
    return len(headers) > 1 or bool(_LEGEND.search(head))


def read(source: Source) -> Record:
    builder, spellings = RecordBuilder(source), Spellings()
    headers: dict[str, str] = {}
    rows: list[Row] = []
    for line, text in numbered_lines(builder, declared_encoding(source)):
        spellings.take(text)
        if header := _HEADER.match(text):
            headers.setdefault(header[1].lower(), header[2])
        elif content := text.partition(";")[0].strip():
            if row := _row(content, line):
                rows.append(row._replace(player=spellings.restored(row.player, " ")))
                check_size(builder, len(rows) * max(len(row.words), _FEWEST_WORDS), line)
            else:
                builder.problem(Reason("go_file.tou_row", text=content[:80]), line)
    if not rows and not builder.problems:
        builder.problem(Reason("go_file.no_players"))
    builder.finish()  # Without one row, every later row's number would be wrong.
    entrants, rounds = Entrants(builder), max(len(row.words) for row in rows)
    read_rounds(entrants, rows, rounds, MOST_STONES)
    return entrants.finish(_event(Fields(builder, headers), rounds))


def _row(text: str, line: int) -> Row | None:
    if not (match := _ROW.fullmatch(text)) or not (rank := rank_in(match["rank"])):
        return None
    words = match["rest"].split()
    first_cell = next((at for at, word in enumerate(words) if CELL.fullmatch(word)), len(words))
    details = words[:first_cell]
    licence = details.pop(0) if details and len(details[0]) > _LONGEST_CLUB else ""
    family, _, given = (part.replace("_", " ").strip() for part in " ".join(match["name"].split()).partition(" "))
    club = unless_placeholder(" ".join(details).replace("_", " ").strip())
    player = replace(named(family, given), rank=rank, club=club, ffg_licence=licence if licence.strip("-0") else "")
    return Row(player, words[first_cell:], line)


def _event(headers: Fields, rounds: int) -> Event:
    """`name` is a short code where `comm` has the event's name in full."""
    main, adjusted = number_in(headers.text("time")), number_in(headers.text("ta"))
    clock = headers.text("time")
    if main and adjusted in (None, main):
        clock = str(Clock(Overtime.INCREMENT, main))
    elif adjusted:
        clock = str(Clock(Overtime.ADJUSTED, adjusted))
    return Event(
        headers.text("comm") or headers.text("name"),
        Sport.GO,
        start=headers.day("date", "dmy"),
        place=headers.text("vill"),
        size=headers.whole("size", None, most=99) or None,
        komi=headers.number("komi", None),
        time_control=clock,
        setup=Setup(rounds=rounds),
    )
