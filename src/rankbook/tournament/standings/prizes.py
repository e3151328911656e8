"""Further tables drawn from the standings: age groups, and schools or clubs."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby

from rankbook.model.players import name_key
from rankbook.model.reasons import Reason, Refusal, sentences, some
from rankbook.tournament.standings.limits import is_under
from rankbook.tournament.standings.places import Placer
from rankbook.tournament.standings.table import Division, Row, Standings, Values
from rankbook.tournament.tournament import Tournament


def age_groups(tournament: Tournament, standings: Standings, ages: Iterable[int]) -> Standings:
    """Each division split into U8, U10 and so on. A child is in the youngest group that takes them."""
    if tournament.first_day is None:
        raise Refusal(Reason("standings.ages_need_date"))
    year, limits = tournament.first_day.year, sorted(set(ages))
    born = {row.player: tournament.players[row.player].birth_year for row in standings.rows}
    if not any(born.values()):
        raise Refusal(Reason("standings.ages_need_births"))
    group = {p: next((age for age in limits if it and is_under(age, it, year)), None) for p, it in born.items()}
    rows = {row.player: row for row in standings.rows}
    values: Values = {player: {standings.score.code: row.score, **row.tiebreaks} for player, row in rows.items()}
    placer = Placer(tournament.before(standings.round + 1), standings.criteria, values)
    divisions = []
    for division in standings.divisions:
        for age in limits:
            placings = placer.place(row.player for row in division.rows if group[row.player] == age)
            if placed := tuple(replace(rows[placing.player], **placing._asdict()) for placing in placings):
                divisions.append(Division(f"{division.name} U{age}".strip(), placed, division.section))
    unknown = [tournament.name(player) for player, it in born.items() if not it]
    notes = (Reason("standings.ages_unknown", names=some(unknown)),) if unknown else ()
    return replace(standings, divisions=tuple(divisions), notes=notes)


@dataclass(frozen=True, slots=True)
class ClubRow:
    place: int
    club: str
    score: float
    counted: tuple[Row, ...]
    """Best first."""
    reason: Reason


def club_table(tournament: Tournament, standings: Standings, best: int) -> tuple[ClubRow, ...]:
    """Clubs by the wins or points of their `best` players, then by those players' places, the best one first."""
    members: dict[str, list[Row]] = defaultdict(list)
    for row in sorted(standings.rows, key=lambda row: (-row.wins, row.place)):
        members[name_key(tournament.entries[row.player].club)].append(row)
    teams = [rows[:best] for club, rows in sorted(members.items()) if club]
    if not teams:
        raise Refusal(Reason("standings.no_clubs"))

    def total(team: list[Row]) -> float:
        return round(sum(row.wins for row in team), 6)

    def order(team: list[Row]) -> tuple[float, list[float]]:
        return -total(team), [*sorted(row.place for row in team), float("inf")]

    table: list[ClubRow] = []
    for _, equal in groupby(sorted(teams, key=order), key=order):
        tie, place = list(equal), len(table) + 1
        for team in tie:
            level = sum(total(other) == total(team) for other in teams)
            reason = sentences(
                Reason("standings.club_total", count=len(team), total=total(team)),
                Reason("standings.club_short", best=best) if len(team) < best else None,
                Reason("standings.club_by_places") if level > len(tie) else None,
                Reason("standings.club_shared") if len(tie) > 1 else None,
            )
            table.append(ClubRow(place, tournament.entries[team[0].player].club, total(team), tuple(team), reason))
    return tuple(table)
