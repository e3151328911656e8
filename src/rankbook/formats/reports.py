"""Answers as plain JSON values. The command line, the Python API and the HTTP API all give these shapes."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from datetime import date
from typing import TYPE_CHECKING, Any, TypeAlias

from rankbook.model.events import Event, Pairing
from rankbook.model.games import UNDATED, EventId, Result
from rankbook.model.handicap import Handicap
from rankbook.model.ladder import Verb
from rankbook.model.players import NOBODY, Player, PlayerId
from rankbook.model.ranks import Rank
from rankbook.model.record import Record
from rankbook.rules.replay import final_changes
from rankbook.rules.system import Listing, RatingSystem
from rankbook.wording import say

if TYPE_CHECKING:
    from rankbook.rules.cga.engine import Certification
    from rankbook.rules.ladder.decisions import Replayed
    from rankbook.tournament.draw import Draw
    from rankbook.tournament.tournament import Tournament

Json: TypeAlias = dict[str, Any]


def listing_json(listing: Listing, player: Player, events: Mapping[EventId, Event], active: bool | None) -> Json:
    """One line of a rating list, with the keys of what its system keeps."""
    line: Json = {
        "name": player.name,
        "rating": _number(listing.rating),
        "games": listing.games,
        "provisional": listing.provisional,
    }
    norms = listing.norms and [
        {"title": norm.title, "event": events[norm.event].name, "performance": norm.performance}
        for norm in listing.norms
    ]
    optional = {
        "id": player.id or None,
        "rank": _rank(listing.rank),
        "deviation": _number(listing.deviation),
        "titles": None if listing.titles is None else list(listing.titles),
        "norms": None if norms is None else list(norms),
        "active": active,
    }
    return line | {key: value for key, value in optional.items() if value is not None}


def rating_list_json(system: RatingSystem[Any, Any], listings: Iterable[Listing], today: date) -> Json:
    players = [
        listing_json(listing, system.players[listing.player], system.events, system.is_active(listing, today))
        for listing in listings
    ]
    return {"players": players}


def explanation_json(system: RatingSystem[Any, Any], player: PlayerId) -> Json:
    """The changes of the one player whom a finished replay watched, and what their next step takes."""
    entries = []
    for change in final_changes(system.changes):
        game = change.game
        opponent = game.opponent(change.player) if game else NOBODY
        entries.append(
            {
                "date": _day(change.date),
                "event": system.events[game.event].name if game else None,
                "round": game.round if game else None,
                "opponent": None if opponent == NOBODY else system.players[opponent].name,
                "before": _number(change.before),
                "after": _number(change.after),
                "rated": change.rated,
                "reason": say(change.reason),
            }
        )
    goals = [say(goal) for goal in system.goals(player, system.peek(player))]
    return {"name": system.players[player].name, "changes": entries, "goals": goals}


def certification_json(record: Record, certification: "Certification") -> Json:
    players = [
        {
            "name": record.players[verdict.player].name,
            "event": record.events[verdict.event].name,
            "entry_rank": _rank(verdict.entry_rank),
            "held": _rank(verdict.held),
            "wins": verdict.wins,
            "certificate": _rank(verdict.certificate),
            "fee": _number(verdict.fee),
            "waiting": verdict.waiting,
            "reason": say(verdict.reason),
        }
        for verdict in certification.verdicts
    ]
    return {"players": players, "fees_total": _number(certification.fees_total)}


def handicap_json(handicap: Handicap) -> Json:
    return {
        "black": _rank(handicap.black),
        "white": _rank(handicap.white),
        "handicap": handicap.stones,
        "komi": handicap.komi,
        "reason": say(handicap.reason),
    }


def ladder_json(record: Record, replayed: "Replayed") -> Json:
    ladder, names = replayed.ladder, {number: player.name for number, player in record.players.items()}
    return {
        "ladder": [
            {"position": position, "name": names[player], "reach": ladder.reach(player, position)}
            for position, player in enumerate(ladder.order, 1)
        ],
        "open": [{"challenger": names[one], "defender": names[other]} for one, other in ladder.challenges],
        "refused": [
            {"line": action.line, "reason": denial.code, "message": say(denial.reason)}
            for action, denial in replayed.refused
        ],
        "removed": [{"time": due.time.isoformat(), "name": names[due.player]} for due in replayed.timed(Verb.REMOVE)],
        "forfeited": [
            {"time": due.time.isoformat(), "challenger": names[due.opponent], "defender": names[due.player]}
            for due in replayed.timed(Verb.FORFEIT)
        ],
        "game": asdict(ladder.settings.game),
    }


def draw_json(tournament: "Tournament", draw: "Draw") -> Json:
    name = tournament.name
    games = [
        {
            "table": table.table,
            "white": name(table.white),
            "black": name(table.black),
            "handicap": table.handicap,
            "komi": table.komi,
            "size": table.size,
            "section": tournament.entries[table.white].section or None,
            "reason": _why(table),
        }
        | ({"time_control": table.time_control} if table.time_control else {})
        | ({} if table.result is Result.UNFINISHED else {"result": str(table.result)})
        for table in draw.tables
    ]
    byes = [{"name": name(bye.white), "result": str(bye.result), "reason": _why(bye)} for bye in draw.byes]
    bye = byes[0]["name"] if byes else None
    answer = {"round": draw.round, "system": str(tournament.system), "games": games, "bye": bye, "byes": byes}
    return answer | _matches_json(tournament, draw) if draw.matches else answer


def _matches_json(tournament: "Tournament", draw: "Draw") -> Json:
    """In a team event, `bye` names a team."""
    from rankbook.tournament.teams.matches import competitors_of

    teams = competitors_of(tournament)
    matches = [
        {
            "first": teams.name(match.white),
            "second": teams.name(match.black),
            "tables": [game.table for game in match.games if game.table],
            "reason": _why(match),
        }
        for match in draw.matches
        if not match.is_bye
    ]
    bye = next((teams.name(match.white) for match in draw.matches if match.is_bye), None)
    return {"system": str(teams.system), "matches": matches, "bye": bye}


def _why(pairing: Pairing) -> str:
    return say(pairing.reason) if pairing.reason else ""


def _number(value: float | None) -> float | None:
    return None if value is None else int(value) if value == int(value) else round(value, 4)


def _day(day: date | None) -> str | None:
    return None if day is None or day == UNDATED else day.isoformat()


def _rank(rank: Rank | None) -> str | None:
    return None if rank is None else str(rank)
