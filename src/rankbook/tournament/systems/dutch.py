"""FIDE's Dutch system for Swiss tournaments, by the rules in force since February 2026."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import count
from typing import TypeAlias

from rankbook.model.events import Competitor, Pairing, System
from rankbook.model.games import Result
from rankbook.model.players import NOBODY, PlayerId, name_key
from rankbook.model.reasons import Reason, Refusal, sentences, some
from rankbook.tournament import fide
from rankbook.tournament.draw import Draw, bye, set_by_hand
from rankbook.tournament.fide import DutchRound, FidePair
from rankbook.tournament.scores import wins
from rankbook.tournament.systems import Field, PairingSystem, Progress, Setting, part_of
from rankbook.tournament.teams.matches import TeamEvent
from rankbook.tournament.tournament import Tournament

Circle: TypeAlias = frozenset[PlayerId]
Attempt: TypeAlias = Callable[[Sequence[Collection[PlayerId]]], DutchRound | None]

_TITLES = ("GM", "IM", "WGM", "FM", "WIM", "CM", "WFM", "WCM")
_MOST_RETRIES = 8  # each is a whole pairing


class Dutch(PairingSystem):
    settings = frozenset(
        {
            Setting.ROUNDS,
            Setting.HANDICAP,
            Setting.BYE,
            Setting.APART,
            Setting.FIDE_RATED,
            Setting.ACCELERATION,
            Setting.TEAMS,
        }
    )
    prescribed = True
    forfeit_is_a_meeting = False
    fallback, no_pairing = System.SWISS, "dutch.impossible"

    def pair(self, field: Field) -> Draw:
        if event := field.tournament.team_event:
            return _pair_teams(field, event)
        return pair_dutch(field.tournament, field.round, field.players, field.fixed, field.progress)

    def start_order(self, tournament: Tournament) -> list[Competitor]:
        return start_order(tournament)


SYSTEM = Dutch()


def pair_dutch(
    tournament: Tournament,
    round: int,
    players: Sequence[PlayerId],
    fixed: Sequence[Pairing] = (),
    progress: Progress | None = None,
) -> Draw:
    """Pairs one section from the finished rounds before `round`. Games fixed by hand take the last tables.

    The section is numbered on its own, as in its report to FIDE: the colours of round 1 go by those numbers.
    """
    free = set(players) - {player for game in fixed for player in game.players}
    sections = {tournament.entries[player].section for player in players}
    linked = tournament.linked(player for player, entry in tournament.entries.items() if entry.section in sections)
    order = start_order(tournament.among(linked))
    forbidden = [a.players for a in tournament.setup.apart if a.first_round <= round <= (a.last_round or round)]

    # Nobody knows how many attempts it will take to keep people apart, so each stands for half of what is left.
    left = (0.5**number for number in count())
    labels = (tournament.players[player].household or tournament.entries[player].club for player in free)
    once = tournament.setup.fide_rated or not any(labels)

    def attempt(apart: Sequence[Collection[PlayerId]]) -> DutchRound | None:
        rest = next(left)
        step = progress if once else part_of(progress, 1 - rest, 1 - rest / 2)
        return fide.pair(tournament, round, order, free, [*forbidden, *apart], step)

    pairing = attempt([]) if free else DutchRound([], {}, {})
    if pairing is None:
        raise _no_pairing(tournament, round, free, restricted=bool(forbidden or fixed))
    pairing, notes = _keep_apart(tournament, pairing, attempt)
    if any(game.was_played and not game.colours_known for game in tournament.before(round).games):
        notes.append(Reason("dutch.colours_unknown"))
    explain = _Explainer(tournament, round, order, pairing)
    paired = (
        bye(it.white, explain.bye(it.white)) if it.black == NOBODY else Pairing(it.white, it.black, explain.game(it))
        for it in pairing.pairs
    )
    return Draw.of(round, [*paired, *set_by_hand(fixed)], notes)


def _pair_teams(field: Field, event: TeamEvent) -> Draw:
    """FIDE's Swiss for teams (C.04.6)."""
    if event.rules.by_game_points and event.rules.acceleration:
        raise Refusal(Reason("teams.no_acceleration"))
    paired = fide.pair_teams(event, field.round, field.free, field.progress) if field.free else DutchRound([], {}, {})
    if paired is None:
        raise Refusal(Reason("teams.impossible", round=field.round, count=len(field.free)))
    scores, name = paired.scores, event.name

    def score(team: Competitor) -> Reason:
        key = "teams.game_points" if event.rules.by_game_points else "teams.match_points"
        return Reason(key, count=scores[team])

    def boost(team: Competitor) -> Reason | None:
        extra = round(scores[team] - event.totals(team, field.round - 1)[event.rules.by_game_points], 6)
        return Reason("dutch.accelerated", name=name(team), count=extra) if extra else None

    def explained(it: FidePair) -> Pairing:
        if it.black == NOBODY:
            lowest = scores[it.white] == min(scores.values())
            key = "pairing.bye_lowest" if lowest else "teams.bye_lowest_possible"
            return bye(it.white, sentences(Reason("teams.odd_field"), Reason(key, name=name(it.white))))
        high, low = sorted((it.white, it.black), key=lambda team: -scores[team])
        if scores[high] != scores[low]:
            why = Reason(
                "teams.paired_up", upper=name(high), upper_score=score(high), lower=name(low), lower_score=score(low)
            )
        elif field.round == 1 and not scores[high]:
            why = Reason("teams.first_round")
        else:
            why = Reason("pairing.same_score", score=score(high))
        colours = Reason("teams.colours_by_number" if it.colour_rule == "4.3.1" else "teams.colours_by_history")
        return Pairing(it.white, it.black, sentences(why, boost(high), boost(low), colours))

    return Draw.of(field.round, [*map(explained, paired.pairs), *set_by_hand(field.fixed)])


def start_order(tournament: Tournament) -> list[PlayerId]:
    """By start number. Whoever has none goes in by rating, then title, then name, as FIDE ranks late entries."""

    def strength(player: PlayerId) -> tuple[float, int, str, str]:
        person = tournament.players[player]
        title = _TITLES.index(person.fide_title) if person.fide_title in _TITLES else len(_TITLES)
        return -(tournament.entries[player].rating or 0), title, name_key(person.name), person.id

    numbered = [player for player in tournament.entrants if tournament.entries[player].number]
    waiting = sorted((p for p in tournament.entrants if not tournament.entries[p].number), key=strength)[::-1]
    order: list[PlayerId] = []
    for player in numbered:
        while waiting and strength(waiting[-1])[0] < strength(player)[0]:
            order.append(waiting.pop())
        order.append(player)
    return order + waiting[::-1]


def _no_pairing(tournament: Tournament, round: int, players: set[PlayerId], *, restricted: bool) -> Refusal:
    def has_met_all(player: PlayerId) -> bool:
        card = tournament.cards[player]
        return players - {player} <= {g.opponent(player) for r, g in card.items() if r < round and g.was_played}

    problems = [Reason("dutch.impossible", round=round, count=len(players))]
    if stuck := [tournament.name(p) for p in tournament.entrants if p in players and has_met_all(p)]:
        problems.append(Reason("dutch.met_everybody", names=some(stuck)))
    if restricted:
        problems.append(Reason("dutch.try_fewer_restrictions"))
    if tournament.setup.rounds is None and not stuck:
        problems.append(Reason("dutch.try_last_round", round=round))
    return Refusal(*problems, Reason("dutch.try_round_robin"))


def _keep_apart(tournament: Tournament, pairing: DutchRound, attempt: Attempt) -> tuple[DutchRound, list[Reason]]:
    """Parts siblings wherever a pairing exists, then schoolmates wherever that widens no gap in scores overall.

    The Dutch system has only one tool for that: forbidding a game outright.
    """
    if tournament.setup.fide_rated:
        return pairing, []
    present = pairing.scores
    homes = _circles({player: tournament.players[player].household for player in present})
    clubs = _circles({player: tournament.entries[player].club for player in present})
    best, forbidden = _part(homes, pairing, attempt, [], lambda _: True)
    siblings, gaps = _clashes(best, homes), _gaps(best)
    forbidden += [] if siblings else list(set(homes.values()))

    def acceptable(found: DutchRound) -> bool:
        return _gaps(found) <= gaps and len(_clashes(found, homes)) <= len(siblings)

    best, _ = _part(clubs, best, attempt, forbidden, acceptable)
    notes = [Reason("dutch.siblings_meet", names=tuple(map(tournament.name, two))) for two in _clashes(best, homes)]
    return best, notes if best is pairing else [Reason("dutch.kept_apart"), *notes]


def _part(
    circles: Mapping[PlayerId, Circle],
    best: DutchRound,
    attempt: Attempt,
    forbidden: list[Circle],
    acceptable: Callable[[DutchRound], bool],
) -> tuple[DutchRound, list[Circle]]:
    """Forbids every circle at once or, failing that, the part of one circle at a time that has a game within it."""
    trial, tried = list(set(circles.values())), set[Circle]()
    for _ in range(_MOST_RETRIES):
        clashes = _clashes(best, circles)
        if not clashes or not trial:
            break
        found = attempt([*forbidden, *trial])
        if found and acceptable(found) and len(_clashes(found, circles)) < len(clashes):
            best, forbidden = found, [*forbidden, *trial]
        tried.update(trial if len(trial) == 1 else ())
        parts = (_level_with(two, circles[two[0]], best) for two in _clashes(best, circles))
        trial = [part for part in parts if part not in tried][:1]
    return best, forbidden


def _level_with(two: tuple[PlayerId, PlayerId], circle: Circle, pairing: DutchRound) -> Circle:
    scores = {pairing.scores[player] for player in two}
    return frozenset(player for player in circle if pairing.scores[player] in scores)


def _circles(labels: Mapping[PlayerId, str]) -> dict[PlayerId, Circle]:
    members: dict[str, set[PlayerId]] = defaultdict(set)
    for player, label in labels.items():
        members[name_key(label)].add(player)
    circles = [frozenset(circle) for label, circle in members.items() if label and 1 < len(circle) < len(labels)]
    return {player: circle for circle in circles for player in circle}


def _clashes(pairing: DutchRound, circles: Mapping[PlayerId, Circle]) -> list[tuple[PlayerId, PlayerId]]:
    return [(pair.white, pair.black) for pair in pairing.pairs if pair.black in circles.get(pair.white, ())]


def _gaps(pairing: DutchRound) -> float:
    """The bye counts as a game against the lowest score."""
    scores = {**pairing.scores, NOBODY: min(pairing.scores.values(), default=0)}
    return round(sum(abs(scores[pair.white] - scores[pair.black]) for pair in pairing.pairs), 6)


class _Explainer:
    """Why each game and the bye was given. Every sentence is checked against the pairing before it is said."""

    def __init__(self, tournament: Tournament, round: int, order: Sequence[PlayerId], pairing: DutchRound) -> None:
        self._tournament = tournament.before(round)
        self._round = round
        self._pairing = pairing
        self._points = wins(tournament, round - 1)
        self._groups: dict[float, list[PlayerId]] = defaultdict(list)
        for player in order:
            if player in pairing.scores:
                self._groups[pairing.scores[player]].append(player)
        self._leaving = Counter(
            score
            for two in pairing.pairs
            for score in self._groups
            if (pairing.scores[two.white] >= score) != (pairing.scores.get(two.black, -math.inf) >= score)
        )
        """For each score, how many of those on it or above have a lower opponent or the bye."""

    def game(self, pair: FidePair) -> Reason:
        scores = self._pairing.scores
        higher, lower = sorted((pair.white, pair.black), key=lambda player: -scores[player])
        why = self._level(higher, lower) if scores[higher] == scores[lower] else self._floated(higher, lower)
        return sentences(why, self._boost(higher), self._boost(lower), self._colours(pair))

    def bye(self, player: PlayerId) -> Reason:
        scores, name = self._pairing.scores, self._tournament.name(player)
        below = [other for other in scores if scores[other] < scores[player]]
        if not below:
            why = Reason("dutch.bye_lowest", name=name)
        elif all(map(self._had_free_point, below)):
            why = Reason("dutch.bye_lowest_without", name=name)
        else:
            why = Reason("dutch.bye_lowest_possible", name=name)
        return sentences(Reason("dutch.bye_odd"), why)

    def _level(self, one: PlayerId, other: PlayerId) -> Reason:
        score = self._pairing.scores[one]
        group = self._groups[score]
        top, bottom = sorted((one, other), key=group.index)
        halves = None
        if len(group) > 3 and group.index(top) < len(group) // 2 <= group.index(bottom):
            halves = Reason("dutch.halves", top=self._tournament.name(top), bottom=self._tournament.name(bottom))
        start = self._round == 1 and not score
        return sentences(Reason("dutch.first_round") if start else Reason("dutch.level", count=score), halves)

    def _floated(self, higher: PlayerId, lower: PlayerId) -> Reason:
        scores, name = self._pairing.scores, self._tournament.name(higher)
        others = set(self._groups[scores[higher]]) - {higher}
        met = {game.opponent(higher) for game in self._tournament.cards[higher].values() if game.was_played}
        if not others:
            cause = Reason("dutch.down_alone", name=name)
        elif others <= met:
            cause = Reason("dutch.down_met_all", name=name)
        elif self._leaving[scores[higher]] == 1:
            cause = Reason("dutch.down_odd", name=name)
        else:
            cause = Reason("dutch.down_by_rules", name=name)
        other = self._tournament.name(lower)
        return sentences(
            Reason("dutch.unequal", name=name, count=scores[higher], other=other, other_score=scores[lower]), cause
        )

    def _boost(self, player: PlayerId) -> Reason | None:
        extra = round(self._pairing.scores[player] - self._points[player], 6)
        return Reason("dutch.accelerated", name=self._tournament.name(player), count=extra) if extra else None

    def _colours(self, pair: FidePair) -> Reason:
        due, name = self._pairing.due, self._tournament.name
        if pair.colour_rule == "E.5":
            return Reason("dutch.colours_by_number")
        if due[pair.white] == "w" and due[pair.black] == "b":
            return Reason("dutch.colours_both")
        served, colour = (pair.white, "dutch.white") if due[pair.white] == "w" else (pair.black, "dutch.black")
        key = {
            "E.1": "dutch.colour_due",
            "E.2": "dutch.colour_needed",
            "E.3": "dutch.colour_alternated",
            "E.4": "dutch.colour_higher",
        }[pair.colour_rule]
        return Reason(key, name=name(served), colour=Reason(colour))

    def _had_free_point(self, player: PlayerId) -> bool:
        return any(
            game.result is Result.BYE or (game.black != NOBODY and not game.was_played and game.points(player) == 1)
            for game in self._tournament.cards[player].values()
        )
