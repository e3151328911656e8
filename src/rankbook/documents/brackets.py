"""A knock-out's bracket, drawn on paper."""

from collections.abc import Iterator, Sequence
from typing import Any

from rankbook.documents.event_pages import EventPages
from rankbook.model.players import NOBODY
from rankbook.model.reasons import Reason
from rankbook.tournament.bracket import BracketMatch, Part, Side, Tree, trees
from rankbook.tournament.standings.table import with_halves
from rankbook.tournament.tournament import Tournament

_STAGES_A_PAGE = 5
_MATCHES_DOWN = 2 ** (_STAGES_A_PAGE - 1)


def bracket_parts(competitors: Tournament, matches: Sequence[BracketMatch], pages: EventPages) -> list[dict[str, Any]]:
    """Places that are not yet known are left blank, to be filled in by hand."""

    def name(side: Side) -> Reason | str:
        if side is None or side == NOBODY:
            return "" if side is None else Reason("printout.bye")
        return competitors.name(side) if competitors.team_event else pages.name(side)

    def box(match: BracketMatch) -> list[dict[str, Any]]:
        return [
            pages.worded(name=name(side))
            | {"seed": str(seed or ""), "points": with_halves(points) if match.has_a_result else ""}
            | {"won": side not in (None, NOBODY) and side == match.winner}
            for side, seed, points in zip(match.sides, match.seeds, match.points, strict=True)
        ]

    parts: list[dict[str, Any]] = []
    for tree in trees(matches):
        for stages in _pages_of(tree):
            drawn = [pages.worded(title=it[0].title) | {"matches": list(map(box, it))} for it in stages]
            if stages[0][0].part is Part.THIRD:
                parts[-1]["third"] = drawn[0]
            else:
                parts.append({"kind": "bracket", **pages.worded(title=tree.title), "stages": drawn, "third": None})
    return parts


def _pages_of(tree: Tree) -> Iterator[list[Sequence[BracketMatch]]]:
    """A bracket of over 32 is cut into parts of 32, and their winners' matches follow."""
    for first in range(0, len(tree.stages), _STAGES_A_PAGE):
        stages = tree.stages[first : first + _STAGES_A_PAGE]
        for top in range(0, len(stages[0]), _MATCHES_DOWN):
            yield [stage[top >> n : (top + _MATCHES_DOWN) >> n] for n, stage in enumerate(stages)]
