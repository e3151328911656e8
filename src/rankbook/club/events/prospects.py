"""What a player has earned so far, and what the next win would bring."""

import threading
from collections.abc import Collection, Hashable
from datetime import date
from uuid import UUID

from django.db.models import Q

from rankbook.club.awards.holdings import holdings, main_list
from rankbook.club.awards.judging import Judgement, judge, order_of
from rankbook.club.book.lists import rulebook_on
from rankbook.club.book.models import Cache, PlayerRow
from rankbook.club.book.preview import Stake, stakes_of_wins
from rankbook.club.database import snapshot
from rankbook.club.events.state import EventState
from rankbook.model.games import Game, Result
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason
from rankbook.rules.cga.ranks import by_wins, next_step, score


class Prospects:
    """Reads the book once for the whole field, and serves for as long as only the event's rounds and results change."""

    def __init__(self, state: EventState) -> None:
        self._turn = threading.Lock()
        self._certifies = bool(state.rules and rulebook_on(None, state.tournament.first_day or date.max))
        self._list = None if state.rules else main_list(state.tournament.sport)
        self._outcomes: dict[PlayerId, Judgement] = {}
        self._held: dict[PlayerId, Rank | None] = {}
        self._wins: dict[PlayerId, Stake] = {}
        self._rest_on: Hashable = None
        self.behind_at: UUID | None = None
        """The book's stamp when the list was last seen to be catching up, if the wins were worked out meanwhile."""

    def of(self, state: EventState, player: PlayerId, stamp: UUID, earlier: int = 0) -> list[Reason]:
        """They name nobody. `earlier` is another number whenever a result of an earlier round is another."""
        with self._turn:
            if self._rest_on != (state.released, earlier):
                self._rest_on, self._wins, self.behind_at = (state.released, earlier), {}, None
            return self._certificates(state, player) if state.rules else self._rating(state, player, stamp)

    def _certificates(self, state: EventState, player: PlayerId) -> list[Reason]:
        tournament, rules = state.tournament, state.rules
        entry = tournament.rank(player)
        if not (rules and entry and self._certifies):
            return []
        if rules.group(entry) is rules.champions:
            return [Reason("cga.champion")]
        if not self._held:
            self._read_certificates(state)
        here = self._outcomes.get(player)
        if here and here.certificate:
            return [Reason("day.earned", rank=here.certificate)]
        if here and here.issued and not state.managed.closed:  # whether it counts as revoked depends on the results
            here = _outcomes(state, [player]).get(player)
        if here and (here.is_revoked or (state.managed.closed and here.verdict.certificate and not here.played)):
            return [here.reason]
        held, card = self._held.get(player), tournament.cards[player]
        scored = score(rules.wins, player, [game for game in card.values() if game.result is not Result.ABSENT])
        later = [n for n in state.rounds_left if n not in card and n not in tournament.entries[player].absent]
        to_play = 0 if state.managed.closed else scored.missing + len(later)
        said = []
        if earned := by_wins(rules, entry, scored.wins, held):
            said.append(Reason("day.earned_so_far" if to_play else "day.earned", rank=earned))
        if (step := next_step(rules, entry, scored.wins, held)) and (more := step[0] - scored.wins) <= to_play:
            rank = step[1]
            said.append(
                Reason("day.next_win", rank=rank) if more == 1 else Reason("day.more_wins", count=more, rank=rank)
            )
        return said or [Reason("day.no_certificate")]

    def _read_certificates(self, state: EventState) -> None:
        with snapshot():
            self._outcomes = _outcomes(state, players := state.tournament.entries.keys())
            others = PlayerRow.objects.filter(id__in=players - self._outcomes.keys())
            came = holdings(others, before=state.managed.event)
        self._held = {player: it.verdict.held for player, it in self._outcomes.items()}
        self._held |= {player: it.counted for player, it in came.items()}

    def _rating(self, state: EventState, player: PlayerId, stamp: UUID) -> list[Reason]:
        if not (self._list and _open_game(state, player)):
            return []
        if self.behind_at not in (None, stamp):
            self.behind_at = stamp if self._is_behind() else None
            self._wins = self._wins if self.behind_at else {}
        if player not in self._wins:
            games = {_open_game(state, other) for other in state.tournament.entries.keys() - self._wins.keys()}
            with snapshot():
                self._wins |= stakes_of_wins(self._list, sorted(filter(None, games), key=lambda game: game.id or 0))
                self.behind_at = stamp if self.behind_at or self._is_behind() else None
        before, after, _ = self._wins[player]
        if before.rating is None or after.rating is None or round(before.rating) == round(after.rating):
            return []
        return [Reason("day.win_rating", before=round(before.rating), after=round(after.rating))]

    def _is_behind(self) -> bool:
        return Cache.objects.filter(Q(marks__isnull=False) | Q(rough=True), rating_list=self._list).exists()


def _outcomes(state: EventState, players: Collection[PlayerId]) -> dict[PlayerId, Judgement]:
    day, event = order_of(state.managed.event)
    histories = judge(list(players), since=(day, event), before=(day, event + 1)).histories
    return {player: it for player, history in histories.items() for it in history.outcomes if it.event.id == event}


def _open_game(state: EventState, player: PlayerId) -> Game | None:
    card = state.tournament.cards[player]
    game = card.get(max(card, default=0) if state.is_lesson else state.released)
    return game if game and game.result is Result.UNFINISHED else None
