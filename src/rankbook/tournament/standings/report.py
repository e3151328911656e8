"""The one report of an event's standings, which the command line, the API, the pages and the PDFs all show."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from rankbook.model.players import name_key
from rankbook.model.reasons import Reason, Refusal, sentences, some
from rankbook.rules.cga.settings import CgaSettings
from rankbook.tournament.bracket import BracketMatch
from rankbook.tournament.prizes import Contender, Prize, PrizeWinner, award_prizes
from rankbook.tournament.sections import is_under
from rankbook.tournament.standings import standings as placed
from rankbook.tournament.standings.criteria import OWN_SCORE, tidy
from rankbook.tournament.standings.places import Placer, Placing
from rankbook.tournament.standings.table import Division, Row, Standings, Values
from rankbook.tournament.systems import system_of
from rankbook.tournament.teams.matches import TeamEvent, competitors_of
from rankbook.tournament.teams.standings import BoardPrize, TeamStandings, board_prizes, is_team_code, team_standings
from rankbook.tournament.tournament import Tournament


@dataclass(frozen=True, slots=True)
class ClubRow:
    place: int
    club: str
    score: float
    counted: tuple[Row, ...]
    """Best first."""
    reason: Reason


@dataclass(frozen=True, slots=True)
class StandingsReport:
    tournament: Tournament
    standings: Standings
    ages: Standings | None = None
    clubs: Sequence[ClubRow] = ()
    teams: TeamStandings | None = None
    boards: Sequence[BoardPrize] = ()
    prizes: Sequence[PrizeWinner] = ()
    remarks: tuple[Reason, ...] = ()
    """The notes of the report's own."""

    @property
    def trophies(self) -> list[Division]:
        return [Division(it.name, it.trophies) for it in self.standings.divisions if it.trophies]

    @property
    def age_groups(self) -> Sequence[Division]:
        return self.ages.divisions if self.ages else ()

    @property
    def competitors(self) -> Tournament:
        """Whom the bracket names: the players, or the teams."""
        return competitors_of(self.tournament) if self.teams else self.tournament

    @property
    def bracket(self) -> Sequence[BracketMatch]:
        counted = self.competitors.before((self.teams or self.standings).round + 1)
        return system_of(counted).bracket(counted)

    @property
    def notes(self) -> tuple[Reason, ...]:
        parts = (self.teams, self.standings, self.ages)
        return (*self.remarks, *(note for part in parts if part for note in part.notes))

    def with_ages(self, ages: Sequence[int]) -> "StandingsReport":
        return replace(self, ages=age_groups(self.tournament, self.standings, ages)) if ages else self

    def with_board_prizes(self, by: Literal["percentage", "performance"], least_games: int | None) -> "StandingsReport":
        if not self.teams:
            raise Refusal(Reason("teams.none"))
        return replace(self, boards=board_prizes(TeamEvent(self.tournament), self.teams.round, by, least_games))

    def with_prizes(self, prizes: Sequence[Prize], *, one_each: bool) -> "StandingsReport":
        """Each division has them all."""
        tournament, winners, notes = self.tournament, list[PrizeWinner](), list[Reason]()
        for division in self.standings.divisions if prizes else ():
            table = [
                Contender(it.player, tournament.players[it.player], tournament.entries[it.player], it.place)
                for it in division.rows
            ]
            won, unknown = award_prizes(table, prizes, tournament.first_day, one_each=one_each, division=division.name)
            winners, notes = winners + won, notes + unknown
        return replace(self, prizes=winners, remarks=(*self.remarks, *notes))

    def with_clubs(self, best: int | None) -> "StandingsReport":
        return replace(self, clubs=club_table(self.tournament, self.standings, best)) if best else self


def standings_report(
    tournament: Tournament,
    *,
    tiebreaks: Sequence[str] | None = None,
    after: int | None = None,
    place_by: str | None = None,
    rules: CgaSettings | None = None,
    only: str | None = None,
    ages: Sequence[int] = (),
    clubs: int | None = None,
) -> StandingsReport:
    """As `standings`. `only` keeps one division, `ages` adds age groups, and `clubs` a table of each club's best.

    In a team event, the teams' codes among `tiebreaks` apply to the teams, and the others to the players.
    """
    teams, remarks = None, list[Reason]()
    if tournament.event.teams:
        asked = [code for code in tiebreaks or () if is_team_code(code)]
        others = [code for code in tiebreaks or () if code not in asked]
        try:
            event = TeamEvent(tournament)
        except Refusal as refusal:
            if asked:
                raise
            remarks.append(sentences(refusal.reason, Reason("teams.left_out")))
        else:
            teams = team_standings(event, asked or (None if tiebreaks is None or tidy(others) else ()), after)
        tiebreaks = (others or None) if asked else tiebreaks
    table = placed(tournament, tiebreaks, after=after, place_by=place_by, rules=rules)
    report = StandingsReport(tournament, table.only(only) if only else table, teams=teams, remarks=tuple(remarks))
    return report.with_ages(ages).with_clubs(clubs)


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
            members = [row for row in division.rows if group[row.player] == age]
            placings = (
                _in_order(members) if standings.score.code == OWN_SCORE else placer.place(it.player for it in members)
            )
            if lines := tuple(replace(rows[placing.player], **placing._asdict()) for placing in placings):
                divisions.append(Division(f"{division.name} U{age}".strip(), lines, division.section))
    unknown = [tournament.name(player) for player, it in born.items() if not it]
    notes = (Reason("standings.ages_unknown", names=some(unknown)),) if unknown else ()
    return replace(standings, divisions=tuple(divisions), notes=notes)


def _in_order(rows: Sequence[Row]) -> list[Placing]:
    """Some of a division's rows, numbered among themselves."""
    places = [row.place for row in rows]
    return [Placing(it.player, places.index(it.place) + 1, places.count(it.place) > 1, it.reason, None) for it in rows]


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
