"""The champions' group, whose certificates follow the CGA ratings that are published after the event."""

from collections.abc import Iterator, Mapping
from datetime import date
from typing import NamedTuple

from rankbook.club.awards.judging import LAST, judge, order_of
from rankbook.club.awards.models import DanRating
from rankbook.club.awards.status import AwardLine, event_awards
from rankbook.club.book.fields import Revision, revise
from rankbook.club.book.models import EventRow, PlayerRow
from rankbook.club.book.names import search_words
from rankbook.club.book.operation import Actor, find, operation
from rankbook.club.book.players import find_player
from rankbook.model.games import EventId
from rankbook.model.players import Player, PlayerId
from rankbook.model.reasons import Figure, Reason, Refusal, sentences, some
from rankbook.model.record import Record


class Rated(NamedTuple):
    rating: float | None
    games: int | None


def champions_of(event: EventId) -> list[AwardLine]:
    lines = event_awards(event).lines
    return [line for line in lines if line.entitlement and line.entitlement.champion and not line.repeats]


def entered_ratings(event: EventId) -> dict[PlayerId, Rated]:
    rows = DanRating.objects.filter(event=event).order_by("id")
    return {row.player_id: Rated(row.rating, row.games) for row in rows}


def by_the_rating(line: AwardLine) -> Reason:
    """What the rating earns and what the next certificate takes, without the games at the event."""

    def parts(reason: Figure) -> Iterator[Reason]:
        if isinstance(reason, Reason) and isinstance(inner := reason.figures.get("parts"), tuple):
            for part in inner:
                yield from parts(part)
        elif isinstance(reason, Reason) and reason.key.startswith(("cga.dan_", "cga.history")):
            yield reason

    return sentences(*parts(line.entitlement.reason if line.entitlement else ""))


def enter_ratings(actor: Actor, event: EventId, ratings: Mapping[PlayerId, Rated]) -> None:
    """A rating of None takes back the one entered."""
    with operation(actor) as op:
        held = find(EventRow, event)
        for player, (rating, games) in ratings.items():
            kept = find_player(player)
            rows = DanRating.objects.filter(event=held, player=kept.id)
            row = rows.order_by("id").last() or DanRating(event=held, player=kept)
            if rating is None:
                revision = Revision({"rating": row.rating}, {"rating": None}) if rows.delete()[0] else Revision({}, {})
            elif (revision := revise(row, {"rating": rating, "games": games})).after:
                row.save()
            if revision.after:
                op.log(Reason("awards.rating_entered", player=kept.id, event=held.id), held.id, revision)


def import_ratings(actor: Actor, event: EventId, sheet: Record) -> list[PlayerRow]:
    """From a players sheet, such as the association's whole list. Returns the champions who are not in it.

    Its `cga_rating` and `cga_games` are read or, where it has no `cga_rating`, its `rating` and `games`.
    """
    listed = list(sheet.players.values())
    is_marked = any(row.cga_rating is not None for row in listed)
    ratings, missing, used = {}, [], list[Player]()
    with operation(actor):
        for champion in (line.player for line in champions_of(event)):
            rows = _rows_of(champion, listed)
            if len(rows) > 1:
                raise Refusal(Reason("awards.rating_twice", name=champion.name))
            if rows and rows[0] in used:
                raise Refusal(Reason("awards.rating_for_whom", name=champion.name))
            used += rows
            rated = [
                Rated(row.cga_rating, row.cga_games) if is_marked else Rated(row.rating, row.games) for row in rows
            ]
            if rated and rated[0].rating is not None:
                ratings[champion.id] = rated[0]
            else:
                missing.append(champion)
        if not ratings:
            raise Refusal(Reason("awards.no_ratings", names=some([row.name for row in missing], 5)))
        enter_ratings(actor, event, ratings)
    return missing


def pin_rating(player: PlayerRow, event: EventId) -> None:
    """Keeps the rating with the certificate that it earned, so that a newer sheet flags nothing."""
    entered = DanRating.objects.filter(event=event, player=player.id)
    if not entered.exists() and (rated := _rating_at(player.id, find(EventRow, event))).rating is not None:
        DanRating.objects.create(event_id=event, player=player, rating=rated.rating, games=rated.games)


def _rating_at(player: PlayerId, event: EventRow) -> Rated:
    (history,) = judge([player], since=LAST, editions=()).histories.values()
    sheet = history.start(event.first_day or date.min, order_of(event)).player
    return Rated(sheet.cga_rating, sheet.cga_games)


def _rows_of(champion: PlayerRow, listed: list[Player]) -> list[Player]:
    """By name, with its words in any order. A number only helps, since an association's are not the school's."""
    names = [sorted(search_words(name)) for name in (champion.name, champion.native_name, *champion.aliases) if name]
    named = [row for row in listed if sorted(search_words(row.name)) in names]
    words = {word for name in names for word in name}
    numbered = [row for row in named or listed if row.id and row.id == champion.number]
    return [row for row in numbered if not words.isdisjoint(search_words(row.name))] or named
