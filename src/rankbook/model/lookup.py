"""Finding the player whom somebody means."""

from collections.abc import Mapping

from rankbook.model.players import Player, PlayerId, name_key
from rankbook.model.reasons import Reason, Refusal


def player_meant(players: Mapping[PlayerId, Player], typed: str) -> PlayerId:
    """By name, else by id, alias or the name's words in another order. Refuses with the nearest names."""
    key, words = name_key(typed), _words(typed)
    found = (
        [number for number, player in players.items() if name_key(player.name) == key]
        or [number for number, player in players.items() if player.id and player.id == typed.strip()]
        or [number for number, player in players.items() if words in map(_words, (player.name, *player.aliases))]
    )
    if len(found) == 1:
        return found[0]
    if found:
        choices = tuple(players[number].id or players[number].name for number in found)
        raise Refusal(Reason("common.namesakes", name=typed, choices=choices))
    from difflib import get_close_matches

    names = {name_key(player.name): player.name for player in players.values()}
    near = [known for known in names if key and key in known][:5] or get_close_matches(key, names)
    if near:
        raise Refusal(Reason("common.no_player_but", name=typed, near=tuple(names[known] for known in near)))
    raise Refusal(Reason("common.no_player", name=typed))


def _words(name: str) -> list[str]:
    return sorted(name_key(name).replace(",", " ").split())
