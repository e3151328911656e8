"""A cross table's columns that hold neither a player's details nor the games: places, scores, and the unknown."""

import re
from collections.abc import Mapping

from rankbook.formats.crosstables.layout import TITLE, Layout
from rankbook.formats.crosstables.notation import compact
from rankbook.formats.crosstables.people import DETAILS
from rankbook.formats.entrants import Entrants
from rankbook.formats.fields import number_in
from rankbook.formats.go.egd import place_by_mcmahon
from rankbook.formats.sheets import cells
from rankbook.formats.sheets.headers import heading_key
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.reasons import Reason, some

_WORKED_OUT = re.compile(
    r"(?:tb|wtg|des|dep|доп)\d*|s+o?[sd]?os+[mw]?\d?|cuss[mw]?|dc|sb|bh\w{0,3}|m?buch\w*|berg\w*|sonn\w*|koya|prog\w*|perf\w*"
    r"|tpr|rp|aro|score|sc|mms?|pts?|points|total|wins|nbw|对手分|小分|бухгольц"
)
"""Headings of what Rankbook works out for itself."""
_MCMAHON = re.compile(r"mms?|mmscore|ma?cmahon(?:score)?")
_PLACES = frozenset({"place", "pl", "pos", "position", "platz", "名次", "место", "місце"})
_HIGHEST_SCORE = 99


def note_unread(layout: Layout, entrants: Entrants, score: int | None) -> None:
    """`score` is the column of McMahon scores, which was read."""
    builder, rounds = entrants.builder, layout.results.values()
    read = {score, *rounds, *(at for name, at in layout.columns.items() if name in DETAILS or name == "points")}
    read |= set(range(min(rounds), max(rounds) + 2)) if layout.is_grid else set()
    headings, unheaded = [], []
    for at in sorted(set(range(max((len(row.cells) for row in layout.rows), default=0))) - read):
        filled = [text for row in layout.rows if any(map(str.isalnum, text := cells.text(row.at(at))))]
        figures = [figure for figure in map(_figure, filled) if figure is not None]
        # Places, start numbers and tie-breaks are small figures. A rating is not, and is worth a note.
        is_small = len(figures) == len(filled) and all(one <= max(len(layout.rows), _HIGHEST_SCORE) for one in figures)
        heading = layout.header.at(at)
        if is_small or _WORKED_OUT.fullmatch(heading_key(heading)) or all(map(TITLE.fullmatch, filled)):
            continue
        if heading.strip():
            headings.append(f'"{cells.shown(heading)}"')
        elif len(figures) < len(filled) or at < min(rounds):
            unheaded.append(at + 1)
    if headings:
        builder.note(Reason("sheet.columns_unread", headings=some(headings), count=len(headings)), layout.header.line)
    if unheaded:
        builder.note(Reason("sheet.unheaded_unread", columns=some(unheaded)))
    if layout.skipped:
        builder.note(Reason("file.lines_unread", lines=some(layout.skipped), count=len(layout.skipped)))


def follow_scores(layout: Layout, entrants: Entrants, points: Mapping[PlayerId, float]) -> int | None:
    """Makes a McMahon of an event whose table is in the order of such a score, and gives that score's column."""
    players = [entrants.ids[number] for number in layout.numbers]
    won = [points.get(player, 0) for player in players if player != NOBODY]
    by_wins = won == sorted(won, reverse=True)
    taken = {*layout.results.values(), *(at for name, at in layout.columns.items() if name != "points")}
    for at in sorted(set(range(max((len(row.cells) for row in layout.rows), default=0))) - taken):
        heading = heading_key(layout.header.at(at))
        found = {player: _figure(row.at(at)) for player, row in zip(players, layout.rows, strict=True)}
        shown = {player: score for player, score in found.items() if player != NOBODY and score is not None}
        scores = list(shown.values())
        if len(scores) < max(len(won), 1) or scores == won or max(scores) > _HIGHEST_SCORE:
            continue
        orders = scores == sorted(scores, reverse=True) and len(set(scores)) > 1
        head_start = heading == "score" and scores[0] > 3 * len(layout.results)
        if _MCMAHON.fullmatch(heading) or ("rank" in layout.columns and orders and (head_start or not by_wins)):
            place_by_mcmahon(entrants.builder.record, shown, ("MMS", "SOSM", "SOSOSM"))
            entrants.builder.note(Reason("crosstable.mcmahon", column=at + 1), layout.header.line or None)
            return at
    if not by_wins and any(heading_key(heading) in _PLACES for heading in layout.header.cells):
        entrants.builder.note(Reason("crosstable.other_order"), layout.header.line)
    return None


def _figure(cell: str) -> float | None:
    """Also a place such as `3.` or `=3`, and a score whose half is written ½ or =."""
    return number_in(re.sub(r"(?<=\d)=$|½", ".5", compact(cell)).strip("(=#).") if compact(cell) != "½" else "0.5")
