"""What a change would do to certificates, before it is made."""

from collections.abc import Iterable
from typing import NamedTuple

from rankbook.club.awards.judging import judge, order_of, players_at
from rankbook.club.book.models import EventRow, GameRow, PlayerRow
from rankbook.club.database import snapshot
from rankbook.model.players import NOBODY
from rankbook.model.ranks import Rank
from rankbook.rules.cga.engine import Verdict


class CertificateEffect(NamedTuple):
    player: PlayerRow
    event: EventRow
    before: Rank | None
    after: Rank | None


def certificate_effects(before: Iterable[Verdict], after: Iterable[Verdict]) -> list[CertificateEffect]:
    """Event by event, in order of name. Erased players are left out."""
    old, new = ({(v.player, v.event): v.certificate for v in verdicts} for verdicts in (before, after))
    differing = [key for key in old | new if old.get(key) != new.get(key)]
    players = PlayerRow.objects.filter(erased=False).in_bulk({player for player, _ in differing})
    events = EventRow.objects.in_bulk({event for _, event in differing})
    effects = [
        CertificateEffect(players[player], events[event], old.get((player, event)), new.get((player, event)))
        for player, event in differing
        if player in players
    ]
    return sorted(effects, key=lambda effect: (order_of(effect.event), effect.player.key))


def correction_effects(changed: GameRow) -> list[CertificateEffect]:
    """Of a game that is amended and not yet saved."""
    with snapshot():
        saved = GameRow.objects.filter(id=changed.id).values("event")
        events = [changed.event, *EventRow.objects.filter(id__in=saved)]
        players = players_at({event.id for event in events}) | {changed.white_id, changed.black_id or NOBODY}
        since = min(map(order_of, events))
        old, new = (judge(players, since=since, changed=game).verdicts for game in (None, changed))
        return certificate_effects(old, new)
