"""Official ratings: recording them, and which one holds on a day."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import NamedTuple

from rankbook.club.book.models import AuditEntry, PlayerRow
from rankbook.club.book.operation import Actor, Operation, operation
from rankbook.club.book.players import change_player, living_player
from rankbook.club.federations import store
from rankbook.club.federations.models import Affiliation, OfficialRating
from rankbook.formats.federation_lists import Federation, ListedPlayer
from rankbook.formats.spellings import is_latin
from rankbook.model.events import OfficialScale, Sport
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, Refusal
from rankbook.model.time_control import parse_time_control


class Keeps(NamedTuple):
    sport: Sport
    number: str
    """The player's detail that holds its number. Canada's is kept only with the rating."""
    scales: Mapping[OfficialScale, str]
    """Each with its field of `ListedPlayer`, the main one first."""


KEEPS = {
    Federation.FIDE: Keeps(
        Sport.CHESS,
        "fide_id",
        {OfficialScale.FIDE: "rating", OfficialScale.FIDE_RAPID: "rapid", OfficialScale.FIDE_BLITZ: "blitz"},
    ),
    Federation.CFC: Keeps(Sport.CHESS, "", {OfficialScale.CFC: "rating", OfficialScale.CFC_QUICK: "rapid"}),
    Federation.EGD: Keeps(Sport.GO, "egf_pin", {OfficialScale.EGD: "rating"}),
    Federation.AGA: Keeps(Sport.GO, "aga_id", {OfficialScale.AGA: "rating"}),
}
FILE_FOR = {Sport.GO: {"egd": "h9", "aga": "aga", "ffg": "tou"}, Sport.CHESS: {"fide": "trf", "cfc": "trf"}}
"""The federations that a club can choose, and the format that each is sent."""
_FEDERATION = {scale: federation for federation, keeps in KEEPS.items() for scale in keeps.scales}


def chosen_federations() -> dict[str, str]:
    """By game."""
    return dict(Affiliation.objects.values_list("sport", "federation"))


def choose_federation(actor: Actor, sport: Sport, federation: str) -> None:
    """Blank for none."""
    if federation and federation not in FILE_FOR[sport]:
        raise Refusal(Reason("book.not_found"))
    with operation(actor) as op:
        if chosen_federations().get(sport, "") != federation:
            Affiliation.objects.filter(sport=sport).delete()
            if federation:
                Affiliation.objects.create(sport=sport, federation=federation)
            op.log(Reason("federation.audit_chosen"))


def lists_for(sport: Sport, scale: OfficialScale | None = None) -> list[store.StoredList]:
    """Those that are loaded. That of the scale comes first, and then that of the club's own federation."""
    found = [stored for stored in store.stored_lists() if KEEPS[stored.federation].sport is sport]
    chosen = chosen_federations().get(sport) if len(found) > 1 else None
    return sorted(found, key=lambda it: (scale not in KEEPS[it.federation].scales, it.federation != chosen))


def fide_scale(time_control: str) -> OfficialScale:
    """By the time for sixty moves: ten minutes or less is blitz, and less than an hour rapid."""
    minutes = clock.minutes_over(60) if (clock := parse_time_control(time_control)) else 60
    return (
        OfficialScale.FIDE_BLITZ if minutes <= 10 else OfficialScale.FIDE_RAPID if minutes < 60 else OfficialScale.FIDE
    )


def official_ratings(players: Iterable[PlayerId], scale: OfficialScale, day: date) -> dict[PlayerId, OfficialRating]:
    """The latest by that day or, where all are later, the first. FIDE's standard one stands in for a faster."""
    found: dict[str, dict[PlayerId, OfficialRating]] = {scale: {}, OfficialScale.FIDE: {}}
    for row in _still_theirs(players, found):
        if row.date <= day or found[row.scale].get(row.player_id, row).date == row.date:
            found[row.scale][row.player_id] = row
    if _FEDERATION[scale] is not Federation.FIDE:
        return found[scale]
    return found[scale] | found[OfficialScale.FIDE] | {id: row for id, row in found[scale].items() if row.rating}


def latest_ratings(player: PlayerRow) -> list[OfficialRating]:
    """One on each scale on which they have a rating or a rank."""
    latest = {row.scale: row for row in _still_theirs([player.id], OfficialScale)}
    return [row for row in latest.values() if row.rating is not None or row.rank]


def numbers_in(federation: Federation, players: Iterable[PlayerRow]) -> dict[PlayerId, str]:
    keeps = KEEPS[federation]
    if keeps.number:
        return {row.id: number for row in players if (number := getattr(row, keeps.number))}
    rows = OfficialRating.objects.filter(player__in=[row.id for row in players], scale__in=keeps.scales)
    return dict(rows.exclude(number="").order_by("id").values_list("player", "number"))


def take_listed(op: Operation, player: PlayerId, stored: store.StoredList, listed: ListedPlayer) -> None:
    """Says that the player is this one of a list: they get its number and ratings, and the details that they lack."""
    row, keeps = living_player(player), KEEPS[stored.federation]
    if (revision := change_player(op, row, _news(row, keeps, listed))).after:
        op.log(Reason("audit.player_edited", player=row.id), row.id, revision)
    rank = Rank.parse(listed.rank) if listed.rank else None
    ratings = {scale: getattr(listed, field) for scale, field in keeps.scales.items()}
    _record(op, row.id, stored.day, ratings, rank, listed.number)


def record_typed(op: Operation, player: PlayerId, scale: OfficialScale, rating: float, day: date) -> None:
    """One that an entry sheet gives, unless it is known already."""
    known = official_ratings([player], scale, day).get(player)
    if not known or known.rating != rating:
        _record(op, player, day, {scale: rating}, None, "")


def undo_rating(op: Operation, entry: AuditEntry) -> None:
    rows = OfficialRating.objects.filter(id__in=entry.figures["rows"])
    if not rows.delete()[0]:
        raise Refusal(Reason("book.changed_since"))


def _record(
    op: Operation,
    player: PlayerId,
    day: date,
    ratings: Mapping[OfficialScale, float | None],
    rank: Rank | None,
    number: str,
) -> None:
    same_day = (row for row in _still_theirs([player], ratings) if row.date == day)
    known = {row.scale: (row.rating, row.rank, row.number) for row in same_day}
    if known == {scale: (rating, rank, number) for scale, rating in ratings.items()}:
        return
    rows = OfficialRating.objects.bulk_create(
        OfficialRating(player_id=player, scale=scale, date=day, rating=rating, rank=rank, number=number)
        for scale, rating in ratings.items()
    )
    federation, ids = _FEDERATION[next(iter(ratings))].name, tuple(row.id for row in rows)
    op.log(Reason("federation.audit_rating", player=player, federation=federation, day=day, rows=ids), player)


def _news(row: PlayerRow, keeps: Keeps, listed: ListedPlayer) -> dict[str, str | list[str]]:
    lacking = {"sex": listed.sex, "born": listed.born, "fide_id": listed.fide_id}
    news: dict[str, str | list[str]] = {name: it for name, it in lacking.items() if it and not getattr(row, name)}
    # The federation's own word holds for these.
    its_own = {keeps.number: listed.number, "country": listed.country, "fide_title": listed.title}
    news |= {name: it for name, it in its_own.items() if name and it}
    parts = f"{listed.family_name} {listed.given_name}"
    if listed.given_name and not row.family_name and sorted(row.name.split()) == sorted(parts.split()):
        news |= {"family_name": listed.family_name, "given_name": listed.given_name}
    elif not any(map(is_latin, (row.name, *row.aliases))):
        news["aliases"] = [*row.aliases, f"{listed.family_name}, {listed.given_name}".strip(", ")]
    return news


def _still_theirs(players: Iterable[PlayerId], scales: Iterable[str]) -> list[OfficialRating]:
    """The oldest first, without those under a number that has since been corrected to another."""
    found = OfficialRating.objects.filter(player__in=list(players), scale__in=list(scales))
    rows = list(found.select_related("player").order_by("id"))
    last_taken = {(row.player_id, row.scale): row.number for row in rows if row.number}

    def is_theirs(row: OfficialRating) -> bool:
        detail = KEEPS[_FEDERATION[OfficialScale(row.scale)]].number
        number: str = getattr(row.player, detail) if detail else last_taken[row.player_id, row.scale]
        return number.lstrip("0") == row.number.lstrip("0")

    return sorted((row for row in rows if not row.number or is_theirs(row)), key=lambda row: row.date)
