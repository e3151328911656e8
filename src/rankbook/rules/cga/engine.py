"""Judges each event in turn. A certificate earned at one is held at the next."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import TypeAlias

from rankbook.model.games import UNDATED, EventId, Game, Result
from rankbook.model.players import Player, PlayerId
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Note, Reason, Refusal, sentences, some
from rankbook.model.record import Record
from rankbook.rules.cga.ranks import by_rating, by_wins, score, what_it_earns, what_more_would_earn, what_was_played
from rankbook.rules.cga.settings import CgaSettings

Seats: TypeAlias = Mapping[PlayerId, list[Game]]
"""Each child's games and byes at one event, without the rounds that they missed."""


@dataclass(frozen=True, slots=True)
class Verdict:
    """What one child earned at one event."""

    player: PlayerId
    event: EventId
    date: date
    """The event's last day."""
    entry_rank: Rank
    held: Rank | None
    wins: int
    games: int
    certificate: Rank | None
    fee: float
    reason: Reason
    waiting: bool
    """A result of theirs is missing, so the certificate is not to be printed or issued yet."""


@dataclass(slots=True)
class Certification:
    verdicts: list[Verdict] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    @property
    def fees_total(self) -> float:
        return round(sum(verdict.fee for verdict in self.verdicts), 2)


class Cga:
    settings_type = CgaSettings

    def __init__(self, settings: CgaSettings) -> None:
        self.settings = settings

    def certify(self, record: Record, *, final: bool = False) -> Certification:
        """Every event of the record. `final` says that results still missing will not come."""
        by_event: dict[EventId, list[Game]] = defaultdict(list)
        for game in record.games:
            by_event[game.event].append(game)
        held = {number: player.certificate for number, player in record.players.items()}
        whole, problems = Certification(), list[Note]()
        for event, games in by_event.items():
            try:
                judged = self.judge(record, event, games, held, final=final)
            except Refusal as refusal:
                problems += refusal.problems
                continue
            whole.verdicts += judged.verdicts
            whole.notes += judged.notes
            held |= {verdict.player: verdict.certificate for verdict in judged.verdicts if verdict.certificate}
        if problems:
            raise Refusal(*problems)
        return whole

    def judge(
        self,
        record: Record,
        event: EventId,
        games: Sequence[Game],
        held: Mapping[PlayerId, Rank | None],
        *,
        final: bool = False,
    ) -> Certification:
        """One event, given the certificates held before it. Verdicts run from the strongest entry down."""
        if record.events[event].is_lesson:
            return Certification([], [Note(Reason("lesson.no_awards"))])
        seats = seats_of(games)
        entries = self._entry_ranks(record, event, games, held)
        names = {player: record.players[player].name for player in seats}
        problems = self.length_problems(record.events[event].name, seats, names)
        if unranked := [names[player] for player, own in seats.items() if own and player not in entries]:
            problems.append(Reason("cga.no_entry_rank", event=record.events[event].name, names=some(unranked)))
        if problems:
            raise Refusal(*problems)
        last_day = max((game.date for game in games), default=UNDATED)
        verdicts = [
            self.verdict(record.players[player], player, event, last_day, seats[player], entry, held.get(player), final)
            for player, entry in entries.items()
        ]
        verdicts.sort(key=lambda v: (-v.entry_rank.level, -v.wins, record.players[v.player].name))
        waiting = [verdict.player for verdict in verdicts if verdict.waiting]
        remarks = self.remarks(record.events[event].name, seats, names, waiting)
        return Certification(verdicts, [Note(reason) for reason in remarks])

    def default_entry_rank(self, player: Player, held: Rank | None) -> Rank | None:
        """The entry rank where the event gives none."""
        ranks = [rank.plain for rank in (player.rank, held) if rank]
        if not ranks or self.settings.entry_rank == "stronger":
            return max(ranks, key=lambda rank: rank.level, default=None)
        return ranks[0] if self.settings.entry_rank == "sheet" else ranks[-1]

    def _entry_ranks(
        self, record: Record, event: EventId, games: Sequence[Game], held: Mapping[PlayerId, Rank | None]
    ) -> dict[PlayerId, Rank]:
        """The first rank written on a child's games, else that of their entry, else the default."""
        written = {player: entry.rank for player, entry in record.events[event].entries.items() if entry.rank}
        written |= {player: rank for game in reversed(games) for player in game.players if (rank := game.rank(player))}
        return {
            player: rank.plain
            for player in dict.fromkeys(player for game in games for player in game.players)
            if (rank := written.get(player) or self.default_entry_rank(record.players[player], held.get(player)))
        }

    def length_problems(self, event: str, seats: Seats, names: Mapping[PlayerId, str]) -> list[Reason]:
        """Why an event is too long or too short for these rules to judge."""
        most, problems = self.settings.games, []
        if overworked := self.overworked(seats):
            who = some([names[player] for player in overworked])
            problems.append(Reason("cga.too_many_games", event=event, names=who, most=most))
        if self.is_too_short(seats):
            problems.append(Reason("cga.too_few_games", event=event, played=_rounds(seats), games=most))
        return problems

    def overworked(self, seats: Seats) -> list[PlayerId]:
        refuses = self.settings.more_games == "refuse"
        return [player for player, games in seats.items() if refuses and len(games) > self.settings.games]

    def is_too_short(self, seats: Seats) -> bool:
        return self.settings.fewer_games == "refuse" and _rounds(seats) < self.settings.games

    def verdict(
        self,
        row: Player,
        player: PlayerId,
        event: EventId,
        day: date,
        games: list[Game],
        entry: Rank,
        held: Rank | None,
        final: bool,
    ) -> Verdict:
        settings = self.settings
        scored = score(settings.wins, player, games[: settings.games])
        waiting = scored.missing > 0 and not final
        if row.as_of and UNDATED < day <= row.as_of:
            earned, why = None, Reason("cga.history", as_of=row.as_of)
        elif settings.group(entry) is settings.champions:
            earned, by_the_rating = by_rating(settings, row.cga_rating, row.cga_games, held)
            why = sentences(Reason("cga.champion"), by_the_rating)
        else:
            earned = by_wins(settings, entry, scored.wins, held)
            why = sentences(
                what_it_earns(settings, entry, scored, held),
                what_more_would_earn(settings, entry, scored, held, still_open=waiting),
            )
        reason = sentences(
            what_was_played(entry, scored),
            why,
            Reason("cga.waiting", count=scored.missing) if waiting else None,
        )
        fee = settings.fee(earned if settings.fee_for == "certificate" else entry) if earned else 0
        return Verdict(player, event, day, entry, held, scored.wins, scored.games, earned, fee, reason, waiting)

    def remarks(
        self, event: str, seats: Seats, names: Mapping[PlayerId, str], waiting: Sequence[PlayerId] = ()
    ) -> list[Reason]:
        remarks = []
        if (played := _rounds(seats)) < self.settings.games:
            remarks.append(Reason("cga.short_event", event=event, played=played, games=self.settings.games))
        if waiting:
            remarks.append(Reason("cga.results_missing", event=event, names=some([names[each] for each in waiting])))
        for player, games in seats.items():
            ranks = tuple(dict.fromkeys(rank.plain for game in games if (rank := game.rank(player))))
            if len(ranks) > 1:
                remarks.append(Reason("cga.two_ranks", event=event, name=names[player], ranks=ranks, first=ranks[0]))
        return remarks


def seats_of(games: Iterable[Game]) -> Seats:
    seats: dict[PlayerId, list[Game]] = defaultdict(list)
    for game in games:
        for player in game.players:
            seats[player] += [game] if game.result is not Result.ABSENT else []
    return dict(seats)


def _rounds(seats: Seats) -> int:
    return max(map(len, seats.values()), default=0)


def differences(record: Record, ours: Certification, theirs: Certification, their_name: str) -> list[Note]:
    """A note on the children to whom another rulebook gives another certificate."""
    other = {(verdict.player, verdict.event): verdict.certificate for verdict in theirs.verdicts}
    nothing = Reason("cga.nothing")
    children = [
        Reason("cga.differs", name=record.players[v.player].name, ours=v.certificate or nothing, theirs=rank or nothing)
        for v in ours.verdicts
        if (rank := other.get((v.player, v.event), v.certificate)) != v.certificate
    ]
    return [Note(Reason("cga.differences", rules=their_name, children=some(children, 50)))] if children else []
