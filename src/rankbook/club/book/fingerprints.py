"""Recognising an erased player's name when it is offered again, without keeping it in a form that can be read."""

import hmac
from collections import defaultdict
from collections.abc import Iterable, Mapping

from rankbook.club.book.models import Club, Fingerprint
from rankbook.club.book.names import search_words
from rankbook.model.players import Player, PlayerId

_AT_ONCE = 500


def keep_fingerprints(club: Club, player: PlayerId, names: Iterable[str]) -> None:
    Fingerprint.objects.bulk_create(Fingerprint(player_id=player, digest=each) for each in _digests(club, names))


def erased_matches(players: Mapping[int, Player]) -> dict[int, list[PlayerId]]:
    """For each of these who bears one of an erased player's names, in any order of words: the erased players."""
    if not Fingerprint.objects.exists():
        return {}
    club, bearers = Club.objects.get(), defaultdict(list)
    for number, player in players.items():
        for digest in _digests(club, (player.name, player.native_name, *player.aliases)):
            bearers[digest].append(number)
    found: dict[int, set[PlayerId]] = defaultdict(set)
    digests = list(bearers)
    for first in range(0, len(digests), _AT_ONCE):
        rows = Fingerprint.objects.filter(digest__in=digests[first : first + _AT_ONCE])
        for digest, erased in rows.values_list("digest", "player"):
            for number in bearers[digest]:
                found[number].add(erased)
    return {number: sorted(erased) for number, erased in found.items()}


def _digests(club: Club, names: Iterable[str]) -> set[str]:
    """Keyed by the book, so that no table of names' digests fits it, and no two books can be compared."""
    words = filter(None, map(search_words, names))
    texts = {text for each in words for text in (" ".join(sorted(each)), "".join(each))}
    return {hmac.new(club.salt.bytes, text.encode(errors="replace"), "sha256").hexdigest() for text in texts}
