"""Who stands where, and why."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from rankbook.model.events import Sport, System
from rankbook.model.games import UNPAIRED, Result
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, Refusal, some
from rankbook.rules.cga.settings import CgaSettings
from rankbook.tournament.scores import round_points, wins
from rankbook.tournament.standings.confrontation import confront
from rankbook.tournament.standings.criteria import POINTS, criteria
from rankbook.tournament.standings.fide import fide_notes, fide_values
from rankbook.tournament.standings.go import go_values
from rankbook.tournament.standings.limits import outside_limits
from rankbook.tournament.standings.places import Placer, Placing
from rankbook.tournament.standings.table import Cell, Division, Row, Standings, Values, score_of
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

    `tiebreaks` replace the event's own, and `place_by` (`MMS` or `NBW`) its score. With `rules`, a `groups` event is
    placed within the rulebook's rank groups.
    """
    order = criteria(tournament, tiebreaks, place_by)
    by_fide = order[0] == POINTS
    last = _last_counted(tournament, after, by_fide=by_fide)
    counted = tournament.before(last + 1)
    _check(counted)
    if not by_fide:
        counted = replace(counted, sport=Sport.GO)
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
            cells=tuple(_cell(counted, placing.player, number, numbers) for number in range(1, last + 1)),
            **placing._asdict(),
        )

    divisions = tuple(replace(division, rows=tuple(map(row, each))) for division, each in placed.items())
    notes = fide_notes(counted, order) + [note for breaches in outside_limits(counted).values() for note in breaches]
    if missing := counted.missing_results():
        notes.insert(0, Reason("standings.provisional", count=len(missing)))
    return Standings(last, order, divisions, tuple(notes))


def _last_counted(tournament: Tournament, after: int | None, *, by_fide: bool) -> int:
    """Go counts a round once it is paired, chess once it has a result."""
    if after is not None and not 0 <= after <= tournament.last_round:
        raise Refusal(Reason("standings.no_such_round", round=after, last=tournament.last_round))
    last = tournament.last_round if after is None else after
    if last > MOST_ROUNDS:
        raise Refusal(Reason("standings.too_many_rounds", rounds=last, most=MOST_ROUNDS))
    if not by_fide:
        return last
    decided = (game for game in tournament.before(last + 1).games if game.result not in {*UNPAIRED, Result.UNFINISHED})
    return max((game.round or 0 for game in decided), default=0)


def _check(tournament: Tournament) -> None:
    if not tournament.entrants:
        raise Refusal(Reason("standings.nobody"))
    for number, games in tournament.rounds.items():
        seats = Counter(player for game in games for player in game.players)
        if twice := [tournament.name(player) for player, count in seats.items() if count > 1]:
            raise Refusal(Reason("standings.twice_in_round", names=some(twice), round=number))


def _listed(tournament: Tournament, *, by_fide: bool) -> Sequence[PlayerId]:
    """Once a Go event has begun, it lists only those who have had a game or a bye."""
    active = {player for game in tournament.games if game.result is not Result.ABSENT for player in game.players}
    return [player for player in tournament.entrants if by_fide or player in active or not tournament.last_round]


def _divide(
    tournament: Tournament, players: Sequence[PlayerId], rules: CgaSettings | None
) -> dict[Division, list[PlayerId]]:
    """Sections in the order of the entry list, and within each the rank groups, strongest first."""
    sections = list(dict.fromkeys(entry.section for entry in tournament.entries.values()))
    groups = rules.groups[::-1] if rules and tournament.system is System.GROUPS else ()
    found: dict[tuple[int, int], list[PlayerId]] = defaultdict(list)
    for player in players:
        rank = tournament.rank(player)
        index = groups.index(rules.group(rank)) if rules and groups and rank else len(groups)
        found[sections.index(tournament.entries[player].section), index].append(player)

    def division(section: str, index: int) -> Division:
        names = [section, groups[index].name if index < len(groups) else ""]
        return Division(" ".join(dict.fromkeys(filter(None, names))), (), section, bool(groups) and index == 0)

    return {division(sections[section], index): found[section, index] for section, index in sorted(found)}


def _cell(tournament: Tournament, player: PlayerId, round: int, numbers: dict[PlayerId, int]) -> Cell:
    game = tournament.cards[player].get(round)
    opponent = numbers.get(game.opponent(player)) if game else None
    return Cell(player, game, opponent, round_points(tournament, player, round))
