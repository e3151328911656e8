"""FIDE's Tournament Report File, in all its editions."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.chess.trf_rows import TrfRow, read_row
from rankbook.formats.chess.trf_settings import TrfHeader
from rankbook.formats.chess.trf_teams import with_teams
from rankbook.formats.entrants import Entrants, Half, HalfResult, check_size, join_halves, numbered_lines
from rankbook.formats.source import Source
from rankbook.formats.spellings import Spellings
from rankbook.model.events import Entry, Scoring
from rankbook.model.games import Game, Kind, Result
from rankbook.model.players import NOBODY
from rankbook.model.reasons import Reason, some
from rankbook.model.record import Record
from rankbook.tournament.scores import game_points

CODES = {
    HalfResult.WON: "1",
    HalfResult.DREW: "=",
    HalfResult.LOST: "0",
    HalfResult.WON_BY_FORFEIT: "+",
    HalfResult.LOST_BY_FORFEIT: "-",
    HalfResult.OPEN: " ",
}
UNRATED_CODES = {HalfResult.WON: "W", HalfResult.DREW: "D", HalfResult.LOST: "L"}
_OUTCOMES = {code.strip(): outcome for codes in (CODES, UNRATED_CODES) for outcome, code in codes.items()}
_OUTCOMES |= dict.fromkeys("?*X", HalfResult.OPEN)
_WITHOUT_OPPONENT = dict.fromkeys("1W+UF", Result.BYE) | dict.fromkeys("=DH", Result.HALF_BYE)


def recognises(head: str) -> bool:
    player = re.search(r"^001 [ \d]{4} .{5}.{20}", head, re.MULTILINE)
    codes = set(re.findall(r"^(0[1-9]2|1[0-9]2|XXR)(?: |$)", head, re.MULTILINE))
    return bool(player) or ("012" in codes and len(codes) > 1)


def read(source: Source) -> Record:
    builder = RecordBuilder(source)
    entrants = Entrants(builder)
    header = TrfHeader(entrants)
    spellings = Spellings()
    rows = _read_lines(entrants, header, spellings)
    paired = _rounds_paired(rows)
    header.has_adjourned = any(cell.opponent and cell.code in ("?", "X") for row in rows for cell in row.cells)
    announced = header.announced(paired + 1)
    last = max([0, *(len(row.cells) for row in rows), *(round for _, round in announced)])
    check_size(builder, len(rows) * last)
    for round in range(1, last + 1):
        _read_round(entrants, rows, round, announced, is_paired=round <= paired)
    event = with_teams(header.event(paired), header, rows, spellings)
    _check_totals(entrants, rows, event.setup.scoring, paired)
    return entrants.finish(event, header.round_days(event))


def _rounds_paired(rows: Sequence[TrfRow]) -> int:
    """A round with no game is paired once everybody has a cell in it. Until then its bye is one given in advance."""
    paired = max((n for row in rows for n, cell in enumerate(row.cells, 1) if cell.opponent), default=0)
    while all(codes := [row.cell(paired + 1).code for row in rows]) and "U" in codes:
        paired += 1
    return paired


def _read_lines(entrants: Entrants, header: TrfHeader, spellings: Spellings) -> list[TrfRow]:
    builder, rows = entrants.builder, []
    for line, text in numbered_lines(builder):
        if not text.lstrip().startswith("001"):
            header.add(text, line)
            spellings.take(text)
        elif row := read_row(builder, text.lstrip(), line):
            entrants.add(
                row.number, spellings.restored(row.player, ", "), Entry(row.number, rating=row.player.rating), line
            )
            rows.append(row)
            check_size(builder, len(rows) * len(row.cells), line)
    if header.unread:
        builder.note(Reason("file.lines_unread", lines=some(header.unread), count=len(header.unread)))
    builder.finish()  # A faulty line would only be blamed again by each of its opponents.
    return rows


def _read_round(
    entrants: Entrants, rows: Sequence[TrfRow], round: int, announced: Mapping[tuple[int, int], str], *, is_paired: bool
) -> None:
    halves, unpaired = {}, []
    for row in rows:
        cell = row.cell(round)
        if cell.opponent and cell.code in _OUTCOMES:
            kind = Kind.FREE if cell.code in UNRATED_CODES.values() else Kind.NORMAL
            halves[row.number] = Half(
                cell.opponent, cell.colour, _OUTCOMES[cell.code], cell.written, row.line, None, kind
            )
        elif cell.opponent and entrants.ids.get(cell.opponent) != NOBODY:
            entrants.builder.problem(Reason("trf.bye_with_opponent", round=round, text=cell.written), row.line)
        elif (code := cell.code or announced.get((row.number, round), "")) or is_paired:
            result = _WITHOUT_OPPONENT.get(code, Result.ABSENT)
            unpaired.append(Game(entrants.ids[row.number], NOBODY, result, round=round, requested=code == "F"))
    join_halves(entrants, round, halves)
    for game in unpaired:
        entrants.add_game(game)


def _check_totals(entrants: Entrants, rows: Sequence[TrfRow], scoring: Scoring, paired: int) -> None:
    """A total may or may not count the byes announced for rounds to come."""
    so_far, to_come = Counter[int](), Counter[int]()
    for game in entrants.builder.record.games:
        for player in game.players:
            (to_come if (game.round or 0) > paired else so_far)[player] += round(
                100 * game_points(game, player, scoring)
            )
    wrong = [
        row
        for row in rows
        if row.points is not None
        and (player := entrants.ids[row.number]) != NOBODY
        and round(100 * row.points) - so_far[player] not in (0, to_come[player])
    ]
    if wrong:
        entrants.builder.note(Reason("trf.totals", names=some([row.player.name for row in wrong])), wrong[0].line)
