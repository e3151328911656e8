"""A season: several events added up to one table."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from statistics import fmean

from rankbook.model.games import Result
from rankbook.model.players import PlayerId, name_key
from rankbook.model.reasons import Reason, sentences
from rankbook.tournament.prizes import Contender
from rankbook.tournament.standings.report import StandingsReport


@dataclass(frozen=True, slots=True)
class SeasonResult:
    event: int
    """Its position among the season's events, from 0."""
    place: int
    points: float
    counted: bool = True


@dataclass(frozen=True, slots=True)
class SeasonRow:
    contender: Contender
    """With the place in the season, and the entry at the player's first event of it."""
    shared: bool
    total: float
    results: tuple[SeasonResult, ...]
    reason: Reason


def season_table(
    events: Sequence[StandingsReport], points: Sequence[float] = (), best: int | None = None
) -> list[SeasonRow]:
    """Adds up each player's `best` results. The events name their players by the same ids.

    `points` are those for first place, second and so on in each section or rank group. Without any, a result is the
    score without McMahon's head start. Between equal totals the best result decides, then the next, dropped ones too.
    """
    results: dict[PlayerId, list[SeasonResult]] = defaultdict(list)
    contenders: dict[PlayerId, Contender] = {}
    for number, report in enumerate(events):
        for player, place, earned in _earned(report, points):
            results[player].append(SeasonResult(number, place, earned))
            tournament = report.tournament
            contenders.setdefault(player, Contender(player, tournament.players[player], tournament.entries[player], 0))
    ranked = {player: sorted(own, key=lambda it: -it.points) for player, own in results.items()}
    totals = {player: round(sum(it.points for it in own[:best]), 6) for player, own in ranked.items()}
    level = Counter(totals.values())

    def merit(player: PlayerId) -> tuple[float, list[float]]:
        return totals[player], [it.points for it in ranked[player] if it.points]

    by_name = sorted(results, key=lambda player: name_key(contenders[player].person.name))
    rows: list[SeasonRow] = []
    for _, equal in groupby(sorted(by_name, key=merit, reverse=True), key=merit):
        tie, place = list(equal), len(rows) + 1
        for player in tie:
            counted, name = ranked[player][:best], contenders[player].person.name
            own = tuple(replace(it, counted=it in counted) for it in results[player])
            reason = sentences(
                Reason("season.total", name=name, total=totals[player], count=len(counted)),
                Reason("season.dropped", count=len(own) - len(counted)) if len(own) > len(counted) else None,
                Reason("season.by_best_result") if level[totals[player]] > len(tie) else None,
                Reason("season.shared") if len(tie) > 1 else None,
            )
            rows.append(SeasonRow(contenders[player]._replace(place=place), len(tie) > 1, totals[player], own, reason))
    return rows


def _earned(report: StandingsReport, points: Sequence[float]) -> Iterator[tuple[PlayerId, int, float]]:
    """For those who took part. Those who share a place share the points of all the places that they fill."""
    for division in report.standings.divisions:
        rows = [it for it in division.rows if any(c.game and c.game.result is not Result.ABSENT for c in it.cells)]
        ahead = 0
        for _, level in groupby(rows, key=lambda row: row.place):
            tie = list(level)
            share = fmean(points[index] if index < len(points) else 0 for index in range(ahead, ahead + len(tie)))
            yield from ((row.player, ahead + 1, round(share, 6) if points else row.wins) for row in tie)
            ahead += len(tie)
