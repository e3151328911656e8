"""Proving that everything derived and stored equals a fresh replay."""

import json
import math
from collections.abc import Iterator
from datetime import date

from rankbook.club.book import positions, signals
from rankbook.club.book.cache import replay_worker, store
from rankbook.club.book.cache.packing import Packed, from_bytes, pack
from rankbook.club.book.cache.rebuild import start_afresh
from rankbook.club.book.cache.replay import Replay
from rankbook.club.book.cache.scope import Scope
from rankbook.club.book.lock import write_lock
from rankbook.club.book.models import Cache, History, PlayerRow, RatingList
from rankbook.club.database import refuse_damage, snapshot
from rankbook.model.games import in_bulk
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, some
from rankbook.rules.system import Everybody

FIT_TOLERANCE = 0.5
"""In rating points."""
_ATTEMPTS = 5


def verify() -> list[Reason]:
    """What differs; nothing if all is well. Work that a crash left undone is finished first."""
    refuse_damage()
    problems = [found for id in list(RatingList.objects.values_list("id", flat=True)) for found in _verify_list(id)]
    signals.verifying.send(None, problems=problems)
    return problems


def repair() -> None:
    """Throws away everything derived, and replays it."""
    with write_lock():
        for rating_list in RatingList.objects.all():
            start_afresh(rating_list)
    replay_worker.catch_up()
    signals.repairing.send(None)


def _verify_list(rating_list: int) -> list[Reason]:
    for _ in range(_ATTEMPTS):
        replay_worker.catch_up()
        with snapshot(), in_bulk():
            if (cache := Cache.objects.filter(pk=rating_list).first()) is None:
                return []
            if not (cache.rough or replay_worker.is_updating(rating_list)):
                return [
                    Reason("verify.in_list", name=cache.rating_list.name, what=what) for what in _differences(cache)
                ]
    return [Reason("verify.never_still", name=RatingList.objects.get(id=rating_list).name)]


def _differences(cache: Cache) -> Iterator[Reason]:
    scope = Scope(cache.rating_list)
    replay, last = Replay(scope, Everybody()), scope.last_position()
    if not replay.system.exact:
        replay = Replay(scope)
        replay.play_until(last)
    else:
        if (day := _first_wrong_history(cache, replay, last)) is not None:
            yield Reason("verify.history", day=day) if day > date.min else Reason("verify.early_history")
        replay.play_until(last)
        if (cache.position, cache.period) != (last, store.as_text(replay.system.period)):
            yield Reason("verify.period")
    fresh = store.lines_of(replay, scope.players)
    stored = store.read_lines(store.shown_lines(cache.rating_list))
    same = _are_equal if replay.system.exact else _are_close
    if wrong := [id for id in fresh | stored if id not in fresh or id not in stored or not same(fresh[id], stored[id])]:
        names = dict(PlayerRow.objects.values_list("id", "name"))
        yield Reason("verify.lines", names=some([names.get(id, f"#{id}") for id in wrong]))


def _first_wrong_history(cache: Cache, replay: Replay, last: positions.PlayOrder) -> date | None:
    """Replays from one checkpoint to the next, comparing each, and each player's changes and reasons between."""
    checkpoints = list(cache.checkpoints.filter(shown=True).defer("state").order_by("position", "id"))
    if not checkpoints or checkpoints[-1].id != cache.checkpoint:
        return date.min
    for checkpoint, end in zip(checkpoints, [*(each.position for each in checkpoints[1:]), last], strict=True):
        fresh_state = store.checkpoint_of(cache, 0, replay).state
        stored_state = cache.checkpoints.values_list("state", flat=True).get(id=checkpoint.id)
        fresh: dict[PlayerId, list[Packed]] = {}
        for stretch in replay.stretches(end):
            replay.play(stretch)
            pack(replay.take_changes(), fresh)
        if _memory(stored_state) != _memory(fresh_state) or _history(checkpoint.id) != fresh:
            return positions.day_of(checkpoint.position)
    return None


def _memory(state: str) -> object:
    try:
        memory = json.loads(state)
        return dict(memory["standings"]), memory["period"]
    except (ValueError, KeyError, TypeError):
        return None


def _history(checkpoint: int) -> dict[PlayerId, list[Packed]] | None:
    stored: dict[PlayerId, list[Packed]] = {}
    rows = History.objects.filter(checkpoint=checkpoint).values_list("id", "player", "changes")
    try:
        for _, player, changes in sorted(rows):
            stored.setdefault(player, []).extend(from_bytes(changes))
    except (ValueError, EOFError, TypeError):
        return None
    return stored


def _are_equal(fresh: store.LineColumns, stored: store.LineColumns) -> bool:
    pending = [line.pending is not None and from_bytes(line.pending) for line in (fresh, stored)]
    return fresh._replace(pending=None) == stored._replace(pending=None) and pending[0] == pending[1]


def _are_close(fresh: store.LineColumns, stored: store.LineColumns) -> bool:
    ours, theirs = store.listing_of(fresh.listing), store.listing_of(stored.listing)
    near = (
        math.isclose(ours.rating or 0, rating or 0, abs_tol=FIT_TOLERANCE) for rating in (theirs.rating, stored.rating)
    )
    return ours.games == theirs.games and all(near)
