"""What other editions of the rules would make of the club's real games."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from django.db.models import Max

from rankbook.club.awards.issuing import CertificateEffect, certificate_effects
from rankbook.club.awards.judging import Judged, go_events, judge
from rankbook.club.book.cache.replay import Replay
from rankbook.club.book.cache.scope import Scope
from rankbook.club.book.models import Edition, RatingList
from rankbook.club.book.preview import ListEffect, list_effect
from rankbook.club.book.ratings import listings
from rankbook.club.book.records import counted_games
from rankbook.club.database import snapshot
from rankbook.model.events import Sport
from rankbook.model.games import UNDATED, in_bulk
from rankbook.model.reasons import Note


class CertificateTrial(NamedTuple):
    changes: list[CertificateEffect]
    """The latest event first."""
    counts: tuple[int, int]
    """Of certificates: as it is, and as it would be."""
    fees: tuple[float, float]
    problems: list[Note]
    """What the rulebook says of events that the present one has no remark on."""


def try_on_certificates(editions: Sequence[Edition]) -> CertificateTrial:
    with snapshot():
        events = set(go_events().values_list("id", flat=True))
        old, new = (judge(None, noting=events, editions=each) for each in (None, editions))
        changes = certificate_effects(old.verdicts, new.verdicts)
    changes.sort(key=lambda change: (-(change.event.last_day or UNDATED).toordinal(), change.player.key))
    problems = [note for event, notes in new.notes.items() for note in notes if note not in old.notes.get(event, ())]
    return CertificateTrial(changes, (_count(old), _count(new)), (_fees(old), _fees(new)), problems)


def try_on_list(rating_list: RatingList, editions: Sequence[Edition]) -> ListEffect:
    with snapshot(), in_bulk():
        scope, present = Scope(rating_list), listings(rating_list)
        replay = Replay(scope, trying=editions)
        replay.play_until(scope.last_position())
        tried = replay.system.listings(player for player in present if player in scope.players)
        return list_effect(rating_list, replay.system.decimals, ((present[each.player], each) for each in tried))


def last_result(rating_list: RatingList | None) -> date | None:
    """The day of the latest game that a list's rules, or with no list the certificate rules, may have judged."""
    sport, games = rating_list.sport if rating_list else Sport.GO, counted_games()
    last: date | None = (games.filter(event__sport__in=(sport, "")) if sport else games).aggregate(day=Max("date"))[
        "day"
    ]
    return None if last == UNDATED else last


def _count(judged: Judged) -> int:
    return sum(verdict.certificate is not None for verdict in judged.verdicts)


def _fees(judged: Judged) -> float:
    return round(sum(verdict.fee for verdict in judged.verdicts), 2)
