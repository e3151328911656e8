"""Who stands where, and why."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from rankbook.model.events import Sport
from rankbook.model.games import UNPAIRED, Result
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, Refusal, some
from rankbook.rules.cga.settings import CgaSettings
from rankbook.tournament.pairing.checks import seated_twice
from rankbook.tournament.scores import round_points, wins
from rankbook.tournament.sections import by_section, outside_limits
from rankbook.tournament.standings.criteria import OWN_SCORE, POINTS, Criterion, criteria, tidy, unknown_tiebreaks
from rankbook.tournament.standings.fide import fide_notes, fide_values
from rankbook.tournament.standings.go import confront, go_values
from rankbook.tournament.standings.places import Placer, Placing
from rankbook.tournament.standings.table import Cell, Division, Row, Standings, Values, score_of
from rankbook.tournament.systems import system_of
from rankbook.tournament.tournament import Tournament

MOST_ROUNDS = 200


def standings(
    tournament: Tournament,
    tiebreaks: Sequence[str] | None = None,
    *,
    after: int | None = None,
    place_by: str | None = None,
    rules: CgaSettings | None = None,
) -> Standings:
    """The standings after a round, by default the latest.

    `tiebreaks` replace the event's own, and `place_by` (`MMS` or `NBW`) its score. A `groups` event is placed
    within the rank groups of `rules`, by default `cga`.
    """
    if tournament.event.teams and system_of(tournament).own_score:  # that is the teams' score
        tournament = tournament.with_setup(system=None)
    system = system_of(tournament)
    if system.own_score:
        if tidy(tiebreaks or ()) or place_by:
            raise Refusal(Reason("standings.no_tiebreaks", system=str(tournament.system)))
        return _by_the_system(tournament, after, Criterion(OWN_SCORE, system.own_score))
    if not system.waits_for_results:
        tournament = tournament.without_rounds()
    if unknown := unknown_tiebreaks(tournament) if tiebreaks is None else []:
        tournament = tournament.with_setup(tiebreaks=tuple(c for c in tournament.setup.tiebreaks if c not in unknown))
    order = criteria(tournament, tiebreaks, place_by)
    by_fide = order[0] == POINTS
    last = _last_counted(tournament, after, by_fide=by_fide)
    counted = tournament.before(last + 1)
    _check(counted)
    if not by_fide:
        counted = replace(counted, sport=Sport.GO)
    # Rank groups are what a teacher's sheet is paired in by default. A federation's file without a system is one list.
    assumed = tournament.setup.system is None
    rules = None if assumed and (tournament.event.sport or tournament.event.teams) else system.group_rules(rules)
    members = _divide(counted, _listed(counted, by_fide=by_fide), rules)
    values: Values = {} if by_fide else go_values(counted, last, order)
    for players in members.values():
        if by_fide:
            values |= fide_values(counted, last, order, players)
        else:
            confront(counted, players, order, values)
    placer, score, won = Placer(counted, order, values), score_of(order).code, wins(counted, last)
    placed = {division: placer.place(players) for division, players in members.items()}
    numbers = {placing.player: n for n, placing in enumerate((p for each in placed.values() for p in each), 1)}

    def row(placing: Placing) -> Row:
        own = dict(values[placing.player])
        return Row(
            number=numbers[placing.player],
            score=own.pop(score) or 0,
            wins=won[placing.player],
            tiebreaks=own,
            cells=tuple(_cell(counted, placing.player, number, numbers, score) for number in range(1, last + 1)),
            **placing._asdict(),
        )

    divisions = tuple(replace(division, rows=tuple(map(row, each))) for division, each in placed.items())
    notes = fide_notes(counted, order) + [note for breaches in outside_limits(counted).values() for note in breaches]
    if assumed and rules and len(members) > 1:
        notes.append(Reason("standings.groups_assumed"))
    if unknown:
        notes.append(Reason("standings.tiebreaks_left_out", codes=some(unknown)))
    if not tournament.has_rounds:
        notes.append(Reason("standings.no_rounds"))
    if (missing := len(counted.missing_results())) and (worth := tournament.setup.scoring.unfinished):
        notes.insert(0, Reason("standings.adjourned", count=missing, points=worth))
    elif missing:
        notes.insert(0, Reason("standings.provisional", count=missing))
    return Standings(last, order, divisions, tuple(notes))


def _by_the_system(tournament: Tournament, after: int | None, score: Criterion) -> Standings:
    """For a system that has its own way of placing, and no tie-breaks."""
    last, system = _last_counted(tournament, after, by_fide=True), system_of(tournament)
    counted = tournament.before(last + 1)
    _check(counted)
    placed, won = system.places(counted, last), wins(counted, last)
    numbers = {it.player: number for number, it in enumerate(placed, 1)}
    rows: dict[str, list[Row]] = defaultdict(list)
    for it in placed:
        cells = tuple(_cell(counted, it.player, number, numbers, score.code) for number in range(1, last + 1))
        row = Row(
            it.player, numbers[it.player], it.place, it.shared, it.score, won[it.player], {}, cells, it.reason, None
        )
        rows[tournament.entries[it.player].section].append(row)
    notes = [note for breaches in outside_limits(counted).values() for note in breaches]
    if missing := counted.missing_results():
        notes.insert(0, Reason("standings.provisional", count=len(missing)))
    if void := system.void_games(counted):
        notes.insert(0, Reason("knockout.void", count=len(void), round=void[0].round or 0))
    divisions = tuple(Division(section, tuple(own), section) for section, own in rows.items())
    return Standings(last, (score,), divisions, tuple(notes), tournament.sport is Sport.CHESS, system.seats_everybody)


def _last_counted(tournament: Tournament, after: int | None, *, by_fide: bool) -> int:
    """Go counts a round once it is paired, chess once it has a result or only byes."""
    if after is not None and not 0 <= after <= tournament.last_round:
        raise Refusal(Reason("standings.no_such_round", round=after, last=tournament.last_round))
    last = tournament.last_round if after is None else after
    if last > MOST_ROUNDS:
        raise Refusal(Reason("standings.too_many_rounds", rounds=last, most=MOST_ROUNDS))
    if not by_fide or tournament.setup.scoring.unfinished:
        return last
    rounds = tournament.before(last + 1).rounds
    results = {number: {game.result for game in games} - UNPAIRED for number, games in rounds.items()}
    return max((number for number, found in results.items() if found != {Result.UNFINISHED}), default=0)


def _check(tournament: Tournament) -> None:
    if not tournament.entrants:
        raise Refusal(Reason("standings.nobody"))
    if problems := list(seated_twice(tournament)):
        raise Refusal(*problems)


def _listed(tournament: Tournament, *, by_fide: bool) -> Sequence[PlayerId]:
    """Once a Go event has begun, it lists only those who have had a game or a bye."""
    active = {player for game in tournament.games if game.result is not Result.ABSENT for player in game.players}
    return [player for player in tournament.entrants if by_fide or player in active or not tournament.last_round]


def _divide(
    tournament: Tournament, players: Sequence[PlayerId], rules: CgaSettings | None
) -> dict[Division, list[PlayerId]]:
    """Sections, and within each the rank groups, strongest first. Those without a rank come last."""
    found: dict[Division, list[PlayerId]] = defaultdict(list)
    for section, members in by_section(tournament, players).items():
        ranks = {player: rank for player in members if (rank := tournament.rank(player))}
        for player in sorted(members, key=lambda player: -ranks[player].level if player in ranks else math.inf):
            group = rules.group(ranks[player]) if rules and player in ranks else None
            name = " ".join(dict.fromkeys(filter(None, (section, group.name if group else ""))))
            found[Division(name, (), section, rules is not None and group == rules.champions)].append(player)
    return found


def _cell(tournament: Tournament, player: PlayerId, round: int, numbers: dict[PlayerId, int], score: str) -> Cell:
    game = tournament.cards[player].get(round)
    opponent = numbers.get(game.opponent(player)) if game else None
    return Cell(player, game, opponent, round_points(tournament, player, round, mcmahon=score == "MMS"))
