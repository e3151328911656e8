"""Keizer: a club's season of evenings, with whoever turns up. A win is worth as much as the opponent's place."""

from collections.abc import Callable, Sequence
from itertools import combinations, groupby
from typing import NamedTuple

from rankbook.model.events import Competitor, KeizerRules, Pairing
from rankbook.model.games import Result
from rankbook.model.players import NOBODY
from rankbook.model.reasons import Reason, Refusal, sentences
from rankbook.tournament.draw import Draw, bye, set_by_hand
from rankbook.tournament.pairing.history import EarlierRounds
from rankbook.tournament.sections import by_section
from rankbook.tournament.systems import Field, PairingSystem, Placed, Setting
from rankbook.tournament.tournament import Tournament

MOST_PLAYERS = 200
Allowed = Callable[[Competitor, Competitor], bool]


class KeizerTally(NamedTuple):
    value: float
    """Of the player's own place before the last round."""
    games: float
    credits: float

    @property
    def score(self) -> float:
        return round(self.value + self.games + self.credits, 6)


class Keizer(PairingSystem):
    settings = frozenset({Setting.ROUNDS, Setting.HANDICAP, Setting.APART, Setting.KEIZER})
    own_score = Reason("keizer.score")

    def check(self, tournament: Tournament, players: Sequence[Competitor]) -> list[Reason]:
        if len(players) > MOST_PLAYERS:
            raise Refusal(Reason("pairing.too_many", count=len(players), most=MOST_PLAYERS))
        return []

    def pair(self, field: Field) -> Draw:
        """From the top, each with the next who is allowed, unless that would leave the rest without a pairing."""
        history, name = field.history, field.tournament.name
        ranking = list(tallies(history.tournament, field.section, field.round - 1))
        place = {player: number for number, player in enumerate(ranking, 1)}
        free = sorted(field.free, key=place.__getitem__)
        wait, notes = self.rematch_wait(field.tournament), []
        byes = [] if len(free) % 2 == 0 else sorted(free, key=lambda p: (len(history.meetings(p, NOBODY)), -place[p]))
        allowed, resting, waited = _least_strict(history, free, byes, wait)
        if waited < min(wait, field.round - 1):
            notes.append(Reason("keizer.rematch_sooner", count=wait))
        pairings, left = [], [player for player in free if player != resting]
        while left:
            top, *left = left
            other = next(it for it in left if allowed(top, it) and _can_pair([p for p in left if p != it], allowed))
            passed = None if other == left[0] else Reason("keizer.passed_over", name=name(left[0]))
            left.remove(other)
            white, black, colours = _colours(history, top, other)
            why = Reason("keizer.neighbours", high=place[top], low=place[other])
            pairings.append(Pairing(white, black, sentences(why, passed, colours)))
        if resting != NOBODY:
            key = "keizer.bye" if resting == byes[0] else "pairing.bye_needed"
            pairings.append(bye(resting, sentences(Reason("pairing.odd_field"), Reason(key, name=name(resting)))))
        return Draw.of(field.round, pairings + set_by_hand(field.fixed), notes)

    def rematch_wait(self, tournament: Tournament) -> int:
        return (tournament.setup.keizer or KeizerRules()).rematch_after

    def start_order(self, tournament: Tournament) -> list[Competitor]:
        return tournament.by_strength()

    def score(self, tournament: Tournament, after: int | None = None) -> dict[Competitor, float]:
        return {
            it.player: it.score for it in self.places(tournament, tournament.last_round if after is None else after)
        }

    def places(self, tournament: Tournament, after: int) -> list[Placed]:
        """Those on equal scores share a place, and are listed by strength."""
        placed: list[Placed] = []
        for section in by_section(tournament, tournament.entrants):
            start = len(placed)
            for score, level in groupby(tallies(tournament, section, after).items(), key=lambda it: it[1].score):
                tie, place = list(level), len(placed) - start + 1
                for player, it in tie:
                    name = tournament.name(player)
                    why = Reason(
                        "keizer.tally", name=name, score=score, value=it.value, games=it.games, credits=it.credits
                    )
                    placed.append(Placed(player, place, len(tie) > 1, score, why))
        return placed


SYSTEM = Keizer()


def tallies(tournament: Tournament, section: str, after: int) -> dict[Competitor, KeizerTally]:
    """Best first. After each round, all rounds are scored once with the values from before it.

    Scoring again until nothing moves could go round for ever.
    """
    rules = tournament.setup.keizer or KeizerRules()
    seeds = [player for player in tournament.by_strength() if tournament.entries[player].section == section]
    top = rules.top_value or max(len(seeds), (3 * (len(seeds) - 1) + 1) // 2)

    def tally(player: Competitor, values: dict[Competitor, int], last: int) -> KeizerTally:
        games = credit = 0.0
        absences = 0
        for game in map(tournament.cards[player].get, range(1, last + 1)):
            if game is None or game.result is Result.ABSENT:
                absences += 1
                credit += rules.absent * (rules.most_absences is None or absences <= rules.most_absences)
            elif game.black == NOBODY:
                credit += rules.duty if game.requested or game.result is Result.HALF_BYE else rules.bye
            else:  # a guest from another section is worth as much as the player
                games += game.points(player) * values.get(game.opponent(player), values[player])
        return KeizerTally(values[player], games, round(credit * values[player], 6))

    ranking, found = seeds, {}
    for last in range(min(after, 1), after + 1):
        values = {player: max(top - place, 1) for place, player in enumerate(ranking)}
        found = {player: tally(player, values, last) for player in seeds}
        ranking = sorted(seeds, key=lambda player: -found[player].score)
    return {player: found[player] for player in ranking}


def _least_strict(
    history: EarlierRounds, players: Sequence[Competitor], byes: Sequence[Competitor], wait: int
) -> tuple[Allowed, Competitor, int]:
    """Who may meet, who rests, and how long rematches wait: as long as any pairing allows."""
    for apart in (history.apart, []):
        for waited in range(max(min(wait, history.round - 1), 0), -1, -1):
            barred = {two for group in apart for two in map(frozenset, combinations(group, 2))}
            for player in players:
                recent = (
                    other for other, rounds in history.met[player].items() if rounds[-1] >= history.round - waited
                )
                barred.update(frozenset((player, other)) for other in recent)

            def allowed(one: Competitor, other: Competitor, barred: set[frozenset[Competitor]] = barred) -> bool:
                return frozenset((one, other)) not in barred

            for resting in byes or [NOBODY]:
                if _can_pair([player for player in players if player != resting], allowed):
                    return allowed, resting, waited
    raise AssertionError("with nothing barred, any even number can be paired")


def _can_pair(players: Sequence[Competitor], allowed: Allowed) -> bool:
    left = list(players)
    while left and (other := next((it for it in left[1:] if allowed(left[0], it)), None)) is not None:
        left = [player for player in left[1:] if player != other]
    if not left:
        return True
    import rustworkx

    graph: rustworkx.PyGraph[Competitor, None] = rustworkx.PyGraph()
    nodes = graph.add_nodes_from(players)
    graph.add_edges_from_no_data([(a, b) for a, b in combinations(nodes, 2) if allowed(players[a], players[b])])
    return 2 * len(rustworkx.max_weight_matching(graph, max_cardinality=True)) == len(players)


def _colours(history: EarlierRounds, high: Competitor, low: Competitor) -> tuple[Competitor, Competitor, Reason | None]:
    """White goes to whoever has had it less, else to who had Black in their last game, else to the lower placed."""
    whites = {player: history.colours(player).count(1) for player in (high, low)}
    if whites[high] != whites[low]:
        white, black = sorted(whites, key=whites.__getitem__)
        return white, black, None
    if rounds := history.meetings(high, low):
        last = history.tournament.cards[high][rounds[-1]]
        return last.black, last.white, Reason("keizer.met_before", round=rounds[-1])
    return low, high, None
