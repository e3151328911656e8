"""Advice for a whole record: what each child has earned, and the rank to enter them at."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from statistics import NormalDist, fmean

from rankbook.analysis.advice.comparison import GroupComparison, compare_groups
from rankbook.analysis.advice.evidence import Evidence
from rankbook.analysis.advice.flags import (
    FEWEST_GAMES,
    EntryCheck,
    Flag,
    GroupAdvice,
    advise_groups,
    doubt,
    entry_check,
    flags_of,
    is_absent,
)
from rankbook.model.games import EventId, Game
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Note, Reason, Refusal, sentences, some
from rankbook.model.record import Record
from rankbook.rules.cga.engine import Certification, Cga
from rankbook.rules.cga.ranks import next_step
from rankbook.rules.cga.settings import CgaSettings

# The certificates that a mixed history has earned: rating events, club nights and adults' tournaments together.


_FEWEST_PROMOTED, _EXPLAINED_SHARE = 5, 0.6


def judge_mixed_history(record: Record, settings: CgaSettings) -> Certification:
    """As `certify` judges, but games that are no rating event's are passed over, where it would refuse them."""
    cga = Cga(replace(settings, fewer_games="judge"))
    by_event: dict[EventId, list[Game]] = defaultdict(list)
    for game in record.games:
        by_event[game.event].append(game)
    sittings = [part for games in by_event.values() for part in _rating_events(record, games, settings.games)]
    held = {number: player.certificate for number, player in record.players.items()}
    whole = Certification()
    for games in sorted(sittings, key=lambda games: games[0].date):
        event = record.events[games[0].event]
        ranked = {player for game in games for player in game.players if game.rank(player)}
        ranked |= {player for player, entry in event.entries.items() if entry.rank}
        # A guest with no rank earns nothing, but must not keep the others from being judged.
        guests = {p for game in games for p in game.players if not (p in ranked or held[p] or record.players[p].rank)}
        stand_ins = dict.fromkeys(guests, settings.groups[0].weakest)
        verdicts = cga.judge(record, games[0].event, games, held | stand_ins, final=True).verdicts
        verdicts = [verdict for verdict in verdicts if verdict.player not in guests]
        whole.verdicts += verdicts
        held |= {verdict.player: verdict.certificate for verdict in verdicts if verdict.certificate}
    if passed_over := by_event.keys() - {games[0].event for games in sittings}:
        names = [record.events[event].name for event in sorted(passed_over)]
        whole.notes.append(Note(Reason("advice.no_certificates", events=some(names, 5), games=settings.games)))
    return whole


def rewound(record: Record, settings: CgaSettings) -> Record | None:
    """The record with an up-to-date players sheet taken back to the start. None if the sheet is not of that kind.

    A sheet should give the certificates held before the games. One that gives those held after them would have each
    promotion counted twice. It shows itself in that the games, played from the sheet's ranks, end at its certificates.
    """
    promoted = {
        number: row.certificate
        for number, row in record.players.items()
        if row.certificate and row.rank and row.certificate.level > row.rank.level and not row.as_of
    }
    if len(promoted) < _FEWEST_PROMOTED:
        return None
    blank = {number: replace(record.players[number], certificate=None) for number in promoted}
    verdicts = judge_mixed_history(replace(record, players=record.players | blank), settings).verdicts
    ends = {verdict.player: verdict.certificate for verdict in verdicts if verdict.certificate}
    explained = {number for number, certificate in promoted.items() if ends.get(number) == certificate}
    if len(explained) < _EXPLAINED_SHARE * len(promoted):
        return None
    rows = {
        number: blank[number] if number in explained else replace(record.players[number], as_of=record.games[-1].date)
        for number in promoted
    }
    return replace(record, players=record.players | rows)


def _rating_events(record: Record, games: Sequence[Game], rounds: int) -> Iterator[Sequence[Game]]:
    """An event that is too long, such as a whole season's sheet, may still hold days that are rating events."""

    def anchors(game: Game) -> int:
        return sum(record.players[player].anchor for player in game.players)

    if _most_games(games) <= rounds:
        counts = Counter(map(anchors, games))
        if counts[1] <= counts[0]:  # otherwise the children were visitors among adults
            yield games
        return
    days = defaultdict(list)
    for game in games:
        days[game.date].append(game)
    for day in days.values():
        among_children = [game for game in day if not anchors(game)]
        if _most_games(day) == rounds and 2 * len(among_children) > len(day):
            yield day
        elif _most_games(among_children) == rounds:
            yield among_children


def _most_games(games: Sequence[Game]) -> int:
    played: Counter[PlayerId] = Counter(player for game in games for player in game.players)
    return max(played.values(), default=0)


# The rank to enter a child at, and their chance of a certificate there.


# In deviations below the estimate.
_CAUTION, _FIRST_TIMERS_CAUTION = 0.4, 0.8
_MOST_UNSURE_CAUTION = 2
"""Ranks below the declared one, for a first-timer whom the games cannot place."""
_NEIGHBOURS = 4
"""Ranks either side, within which a child finds their opponents."""
_WIDEST_DEVIATION = 2.5
"""Doubt past this is shared with the opponents, and so changes no result."""
_SWISS_DAMPING = 0.75
"""Winners meet winners, so a lead counts for less over an event than in one game."""
_SPREAD = [NormalDist().inv_cdf((step + 0.5) / 9) for step in range(9)]


def entry_rank(
    evidence: Evidence, settings: CgaSettings, player: PlayerId, flags: Mapping[Flag, Reason], *, sure: bool
) -> tuple[Rank, Reason]:
    """Never below the certificate held, where a child could earn nothing."""
    held, estimate = evidence.held(player), evidence.estimate(player)
    usual = Cga(settings).default_entry_rank(evidence.players[player], held) or evidence.rank(player)
    weakest = settings.groups[0].weakest.level
    if raised := evidence.raised.get(player):
        usual, weakest = _stronger(raised, usual), max(weakest, raised.level)
    if player in evidence.anchors:
        rank = _stronger(evidence.declared[player], held)
        return rank, Reason("advice.enter", rank=rank)
    if held is None and not (usual and settings.group(usual) is settings.champions):
        level = round(estimate.level - _FIRST_TIMERS_CAUTION * estimate.deviation)
        if not sure and (declared := evidence.rank(player)):
            level = min(max(level, declared.level - _MOST_UNSURE_CAUTION), declared.level)
        rank = Rank.at(max(level, weakest))
        return rank, Reason("advice.enter_first", rank=rank)
    usual, cautious = (
        _stronger(usual or evidence.declared[player], held),
        Rank.at(round(estimate.level - _CAUTION * estimate.deviation)),
    )
    if Flag.INFLATED in flags and held and not raised:
        return held, Reason("advice.enter_inflated", rank=held)
    if Flag.UNDER_RANKED in flags and cautious.level > usual.level:
        return cautious, Reason("advice.enter_higher", rank=cautious, usual=usual)
    return usual, Reason("advice.enter", rank=usual)


def certificate_chances(
    evidence: Evidence, settings: CgaSettings, entries: Mapping[PlayerId, Rank]
) -> dict[PlayerId, float]:
    """At an event that everybody enters as suggested. There is none for a champion, or on too few games."""
    leads = {player: evidence.estimate(player).level - rank.level for player, rank in entries.items()}
    by_level = defaultdict(list)
    for player, games in evidence.games.items():
        if games and player not in evidence.anchors and not is_absent(evidence, player):
            by_level[entries[player].level].append(leads[player])
    field = {}
    for level in {rank.level for rank in entries.values()}:
        near = [lead for other in range(level - _NEIGHBOURS, level + _NEIGHBOURS + 1) for lead in by_level[other]]
        field[level] = sum(near) / (len(near) + 1)
    chances = {}
    for player, rank in entries.items():
        is_known = len(evidence.games[player]) >= FEWEST_GAMES and not is_absent(evidence, player)
        if not is_known or settings.group(rank) is settings.champions:
            continue
        step = next_step(settings, rank, 0, evidence.held(player))
        lead, deviation = leads[player] - field[rank.level], min(evidence.estimate(player).deviation, _WIDEST_DEVIATION)
        each_game = (evidence.chance(_SWISS_DAMPING * (lead + z * deviation)) for z in _SPREAD)
        chances[player] = fmean(_at_least(step[0], settings.games, chance) for chance in each_game) if step else 0.0
    return chances


def _at_least(wins: int, games: int, chance: float) -> float:
    return sum(math.comb(games, won) * chance**won * (1 - chance) ** (games - won) for won in range(wins, games + 1))


def _stronger(rank: Rank, other: Rank | None) -> Rank:
    return other if other and other.level > rank.level else rank


# The advice for each child.


_RANGE = NormalDist().inv_cdf(0.9)


@dataclass(frozen=True, slots=True)
class ChildAdvice:
    player: PlayerId
    games: int
    anchor: bool
    held: Rank | None
    estimate: Rank
    low: Rank
    high: Rank
    """From `low`, the weaker end, to here is an 80% range."""
    doubt: Reason | None
    """Why the games cannot tell. There are then no flags, and the estimate is little more than the declared rank."""
    flags: Mapping[Flag, Reason]
    entry_rank: Rank
    entering: Reason
    chance: float | None
    """Of a certificate at the entry rank."""
    check: EntryCheck | None
    """What the last event alone says. Only a child with a `doubt` has one."""

    @property
    def reason(self) -> Reason:
        if self.anchor:
            return Reason("advice.anchor")
        placed = Reason("advice.estimate", estimate=self.estimate, low=self.low, high=self.high, count=self.games)
        chance = None if self.chance is None else Reason("advice.chance", percent=self.percent or 0)
        checked = self.check.reason if self.check else None
        return sentences(self.doubt or placed, checked, *self.flags.values(), self.entering, chance)

    @property
    def percent(self) -> int | None:
        """The chance, no more exactly than it is known, and never a promise."""
        if not self.chance:
            return None if self.chance is None else 0
        return min(max(5 * round(20 * self.chance), 5), 95)


def advise_children(evidence: Evidence, settings: CgaSettings) -> list[ChildAdvice]:
    """The flagged first, then those to look at, and the anchors last, each from the strongest down."""
    doubts = {player: doubt(evidence, player) for player in evidence.players}
    flags = {player: flags_of(evidence, player) for player in evidence.players}
    entries = {p: entry_rank(evidence, settings, p, flags[p], sure=not doubts[p]) for p in evidence.players}
    chances = certificate_chances(evidence, settings, {player: rank for player, (rank, _) in entries.items()})

    def advice(player: PlayerId) -> ChildAdvice:
        level, deviation = evidence.estimate(player)
        estimate, low, high = (Rank.at(round(level + side * _RANGE * deviation)) for side in (0, -1, 1))
        about = (player, len(evidence.games[player]), player in evidence.anchors, evidence.held(player))
        check = entry_check(evidence, player) if doubts[player] else None
        return ChildAdvice(
            *about, estimate, low, high, doubts[player], flags[player], *entries[player], chances.get(player), check
        )

    return sorted(
        map(advice, evidence.players),
        key=lambda child: (
            not child.flags,
            not child.check,
            child.anchor,
            -child.estimate.level,
            evidence.players[child.player].name,
        ),
    )


# A whole record's advice.


@dataclass(frozen=True)
class Advice:
    children: Sequence[ChildAdvice]
    schools: Sequence[GroupAdvice]
    notes: Sequence[Note]
    comparison: Sequence[GroupComparison]


def advise(record: Record, settings: CgaSettings, today: date) -> Advice:
    """From files, whose certificates have first to be worked out."""
    earlier = rewound(record, settings)
    record = earlier or record
    certification = judge_mixed_history(record, settings)
    if earlier:
        certification.notes.append(Note(Reason("advice.sheet_up_to_date")))
    schools = {player: entry.club for event in record.events.values() for player, entry in event.entries.items()}
    schools = {player: row.club or schools.get(player, "") for player, row in record.players.items()}
    evidence = Evidence(record, certification.verdicts, today, schools)
    if not evidence.declared:
        raise Refusal(Reason("advice.no_ranks"))
    notes = [*certification.notes, *map(Note, anchor_notes(evidence))]
    children = advise_children(evidence, settings)
    return Advice(children, advise_groups(evidence, schools), notes, compare_groups(evidence, schools))


def anchor_notes(evidence: Evidence) -> list[Reason]:
    """What keeps the scale from being fixed."""
    notes = []
    if unranked := [row.name for key, row in evidence.players.items() if row.anchor and key not in evidence.anchors]:
        notes.append(Reason("advice.anchor_without_rank", names=some(unranked)))
    if evidence.anchored == evidence.anchors:
        notes.append(Reason("advice.anchors_unplayed") if evidence.anchors else Reason("advice.no_anchors"))
    return notes
