"""FIDE's Dutch system for Swiss tournaments, by the rules in force since February 2026."""

from collections.abc import Collection, Sequence

from rankbook.model.players import NOBODY, PlayerId, name_key
from rankbook.model.reasons import Reason, Refusal, some
from rankbook.tournament.draw import Bye, Draw, Fixed, Table, with_fixed
from rankbook.tournament.dutch import engine
from rankbook.tournament.dutch.companions import keep_apart
from rankbook.tournament.dutch.reasons import Explainer
from rankbook.tournament.tournament import Tournament

_TITLES = ("GM", "IM", "WGM", "FM", "WIM", "CM", "WFM", "WCM")


def pair_dutch(tournament: Tournament, round: int, players: Sequence[PlayerId], fixed: Sequence[Fixed] = ()) -> Draw:
    """Pairs `players` from the finished rounds before `round`. Games fixed by hand take the last tables."""
    free = set(players) - {player for game in fixed for player in game}
    order = start_order(tournament)
    forbidden = [a.players for a in tournament.setup.apart if a.first_round <= round <= (a.last_round or round)]

    def attempt(apart: Sequence[Collection[PlayerId]]) -> engine.Pairing | None:
        return engine.pair(tournament, round, order, free, [*forbidden, *apart])

    pairing = attempt([]) if free else engine.Pairing([], {}, {})
    if pairing is None:
        raise _no_pairing(tournament, round, free, restricted=bool(forbidden or fixed))
    pairing, notes = keep_apart(tournament, pairing, attempt)
    if any(game.was_played and not game.colours_known for game in tournament.before(round).games):
        notes.append(Reason("dutch.colours_unknown"))
    explain = Explainer(tournament, round, order, pairing)
    games = [(pair.white, pair.black, explain.game(pair)) for pair in pairing.pairs if pair.black != NOBODY]
    byes = [Bye(pair.white, explain.bye(pair.white)) for pair in pairing.pairs if pair.black == NOBODY]
    tables = tuple(Table(number, *game) for number, game in enumerate(games, 1))
    return with_fixed(Draw(round, tables, tuple(byes), tuple(notes)), fixed)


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
