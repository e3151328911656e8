"""What the matcher makes of a file's players, and what the file adds to those whom the book has."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

from rankbook.club.book import signals
from rankbook.club.book.aliases import played_by
from rankbook.club.book.matching.matcher import Answers, Asking, Ground, MatchVerdict, PlayerMatch, match_players
from rankbook.club.book.models import EntryRow, GameRow, PlayerRow
from rankbook.club.book.models.players import COLUMNS, CONTACT_DETAILS, FIGURES, GROUPS
from rankbook.club.book.names import spelling_key
from rankbook.club.book.records import counted_games, read_games, read_players
from rankbook.formats.roster import words_key
from rankbook.model.games import EventId
from rankbook.model.players import Player, PlayerId, name_key
from rankbook.model.reasons import Reason, Refusal
from rankbook.model.record import Record

Matches: TypeAlias = Mapping[PlayerId, PlayerMatch]
_BLANK = Player("")


class PlayerEdits(NamedTuple):
    """By id in the book, as `edit_player` takes them."""

    added: dict[PlayerId, dict[str, Any]]
    changed: dict[PlayerId, dict[str, Any]]
    notes: list[Reason]
    """On those that are in neither, and why."""


def given_details(player: Player) -> dict[str, Any]:
    """What the file says of a player, by the book's names. An id such as `#3` is only a row of the file."""
    player = replace(player, id="") if player.id.startswith("#") else player
    return {
        column: value for name, column in COLUMNS.items() if (value := getattr(player, name)) != getattr(_BLANK, name)
    }


def is_only_a_list(record: Record) -> bool:
    return not (record.games or record.events)


def context_of(record: Record) -> str:
    """The same when this file comes again, or a longer version of it, and not for next week's."""
    if record.games:
        first = record.games[0]
        return repr((first.date, first.round, [record.players[player].name for player in first.players]))
    return repr(sorted(name_key(player.name) for player in record.players.values()))


def match_file(
    record: Record, answers: Answers, others: Collection[str], sport: str, asking: Asking, context: str
) -> dict[PlayerId, PlayerMatch]:
    """`others` are names that the user has said are not the book's players of those names."""

    def match(answers: Answers) -> dict[PlayerId, PlayerMatch]:
        listed = is_only_a_list(record)
        return match_players(record.players, answers, sport=sport, asking=asking, context=context, only_a_list=listed)

    matches = match(answers)
    if wanted := {spelling_key(name): name for name in others}:
        named = {number: key for number, it in record.players.items() if (key := spelling_key(it.name)) in wanted}
        if unknown := wanted.keys() - named.values():
            raise Refusal(*(Reason("matching.nobody_called", name=wanted[key]) for key in sorted(unknown)))
        matches = match({**answers, **{n: None for n in named if matches[n].ground is not Ground.REMEMBERED}})
    return matches | _erased_by_games(matches, record)


def _erased_by_games(matches: Matches, record: Record) -> dict[PlayerId, PlayerMatch]:
    """Those whose games are an erased player's. An old spreadsheet must not bring them back, and needs no question."""
    unknown = {
        number: match
        for number, match in matches.items()
        if match.ground is Ground.ERASED or (match.verdict is MatchVerdict.NEW and match.ground is not Ground.CHOSEN)
    }
    erased = PlayerRow.objects.filter(erased=True).values("id")
    if not (unknown and record.games and (ids := {row["id"] for row in erased})):
        return {}
    seats = {
        (game.date, game.round, game.result, game.white == player, game.opponent(player)): player
        for game in read_games(GameRow.objects.filter(played_by(erased)))
        for player in ids.intersection(game.players)
    }
    votes: Counter[tuple[PlayerId, PlayerId]] = Counter()
    for game in record.games:
        for player in unknown.keys() & game.players:
            opponent = matches[other].player if (other := game.opponent(player)) in matches else None
            if known := seats.get((game.date, game.round, game.result, game.white == player, opponent or 0)):
                votes[player, known] += 1
    played = Counter([*record.games.column("white"), *record.games.column("black")])
    stored, found = Counter(seats.values()), dict[PlayerId, PlayerMatch]()
    for (player, known), count in votes.most_common():
        if (2 * count > played[player] or count == stored[known] > 1) and known in ids and player not in found:
            found[player] = PlayerMatch(unknown[player].written, MatchVerdict.SAME, Ground.ERASED, known)
            ids.remove(known)
    return found


def compare_details(matches: Matches, sport: str, *, from_sheet: bool, entering: EventId | None) -> PlayerEdits:
    """Only a players sheet says where somebody starts: a later event's rating must not rewrite their past.

    An entry list changes nothing about those who are entered already, nor the start of anybody who has played.
    """
    rows = PlayerRow.objects.filter(erased=False, id__in={match.player for match in matches.values() if match.player})
    entered, played = set[PlayerId](), set[PlayerId]()
    if entering:
        entered.update(EntryRow.objects.filter(event=entering).values_list("player", flat=True))
        for side in ("white", "black"):
            games = counted_games().filter(**{f"{side}__in": rows.values("id")})
            played.update(games.order_by().values_list(side, flat=True).distinct())
    stored, details = read_players(rows, sport), PlayerEdits({}, {}, [])
    for match in matches.values():
        if not match.player or match.player not in stored:
            continue
        known, given = given_details(stored[match.player]), given_details(match.written)
        if spellings := _new_spellings(match, stored[match.player]):
            added = details.added.setdefault(match.player, {})
            added["aliases"] = [*added.get("aliases", known.get("aliases", ())), *spellings]
        is_respelt = words_key(name_key(given["name"])) != words_key(name_key(known["name"]))
        for column in given.keys() - {"name", "aliases", *(("given_name", "family_name") if is_respelt else ())}:
            if not _differs(column, known.get(column), given[column]):
                continue
            may_fill = (from_sheet or column in CONTACT_DETAILS or column == "born") and match.player not in entered
            if _is_blank(column, known, given) and may_fill and not (column in FIGURES and match.player in played):
                details.added.setdefault(match.player, {})[column] = given[column]
            elif from_sheet:
                details.changed.setdefault(match.player, {})[column] = given[column]
    _leave_out_own_games(details)
    signals.sheet_compared.send(None, **details._asdict())
    for found in (details.added, details.changed):
        for player in [player for player, cells in found.items() if not cells]:
            del found[player]
        for player, cells in found.items():
            figures_for = {"figures_for": sport} if sport and cells.keys() & FIGURES else {}
            found[player] = {column: cells[column] for column in COLUMNS.values() if column in cells} | figures_for
    return details


def _leave_out_own_games(details: PlayerEdits) -> None:
    """The day of a last game is a starting figure only if that game is not one of the book's."""
    for found in (details.added, details.changed):
        if days := {player: cells["last_played"] for player, cells in found.items() if "last_played" in cells}:
            games = counted_games().filter(played_by(list(days)), date__in=set(days.values())).order_by()
            for day, *players in games.values_list("date", "white", "black"):
                for player in players:
                    if days.get(player) == day:
                        found[player].pop("last_played", None)


def _new_spellings(match: PlayerMatch, known: Player) -> list[str]:
    spellings = (*match.written.aliases, *([match.written.name] if match.ground is Ground.CHOSEN else []))
    return [name for name in spellings if name_key(name) not in map(name_key, (known.name, *known.aliases))]


def _is_blank(column: str, known: Mapping[str, Any], given: Mapping[str, Any]) -> bool:
    """A birthday completes its year."""
    return column not in known or (column == "born" and given[column].startswith(known[column]))


def _differs(column: str, known: Any, given: Any) -> bool:
    if column == "born" and known:
        return not known.startswith(given)
    return name_key(known or "") != name_key(given) if column in GROUPS else bool(known != given)
