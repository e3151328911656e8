"""The certificates that a mixed history has earned: rating events, club nights and adults' tournaments together."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rankbook.model.games import EventId, Game
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Note, Reason, some
from rankbook.model.record import Record
from rankbook.rules.cga.engine import Certification, Cga
from rankbook.rules.cga.settings import CgaSettings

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
