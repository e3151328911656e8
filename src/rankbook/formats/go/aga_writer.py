"""Writes the American Go Association's results report."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import count

from rankbook.formats.fields import MOST_ROUNDS
from rankbook.formats.go.aga import TEMPORARY_IDS, WINNERS
from rankbook.formats.go.listing import listed_names, listed_ranks
from rankbook.formats.single_event import SingleEvent, one_line
from rankbook.formats.written import Written
from rankbook.model.events import Event, Sport
from rankbook.model.games import Game, Kind, Result
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, Refusal
from rankbook.model.record import Record

_CODES = {result: code for code, result in WINNERS.items()}
_LAST_ID = 99_999
_USUAL_KOMI = 7.5
_HOLDS = ("aga_id", "rank", "handicap", "komi", "event.date")


def write(record: Record) -> Written:
    single = SingleEvent(record, "AGA", Sport.GO, most_players=9999, most_rounds=MOST_ROUNDS)
    tournament = single.tournament
    if not any(map(_is_reported, tournament.games)):
        raise Refusal(Reason("export.no_games", format=single.format))
    left_out = (game for game in tournament.games if not _is_reported(game) and game.result is not Result.ABSENT)
    single.note_games("export.not_reported", left_out)
    names, ranks = listed_names(single, without=",#="), listed_ranks(single, declared=True)
    ids, temporary = _ids(single)
    lines = [*_heading(tournament.event, temporary), "", "PLAYERS"]
    lines += [f"{ids[p]}\t{', '.join(names[p])}\t{Rank.at(ranks[p].level)}" for p in tournament.entrants]
    for round, games in tournament.rounds.items():
        if reported := list(filter(_is_reported, games)):
            lines += ["", f"GAMES {round}"]
            lines += [f"{ids[g.white]}\t{ids[g.black]}\t{_outcome(g, tournament.event)}" for g in reported]
    return single.written("\n".join([*lines, "", "END", ""]), holds=_HOLDS)


def _is_reported(game: Game) -> bool:
    """The AGA rates whatever is listed with a winner."""
    return game.result in _CODES and game.kind not in (Kind.FREE, Kind.PAIR)


def _ids(single: SingleEvent) -> tuple[dict[PlayerId, int], list[int]]:
    """Everybody's number, and those that are temporary: a run down from 99999 that no real id interrupts."""
    players = single.tournament.players
    given = {n: int(p.aga_id) for n, p in players.items() if p.aga_id.isdecimal() and len(p.aga_id) < 10}
    uses = Counter(given.values())
    ids = {number: id for number, id in given.items() if id and uses[id] == 1}
    missing = [number for number in players if number not in ids]
    last = _LAST_ID
    for taken in sorted(uses, reverse=True):
        if last - len(missing) < taken <= last:
            last = taken - 1
    if last < len(missing):
        last = max(uses) + len(missing)
    temporary = dict(zip(missing, count(last, -1)))
    return ids | temporary, sorted(temporary.values())


def _heading(event: Event, temporary: list[int]) -> Iterator[str]:
    yield f"TOURNEY {one_line(event.name) or 'Tournament'}"
    settings = {"start": event.start, "finish": event.end, "location": one_line(event.place)}
    yield from (f"\t{name}={value}" for name, value in settings.items() if value)
    if director := one_line(event.director):
        yield f"# td={director}"
    if temporary:
        yield "# NOT READY TO SEND: the numbers on the next line are made up, and are not AGA ids."
        yield f"# {TEMPORARY_IDS}={temporary[0]}-{temporary[-1]}"


def _outcome(game: Game, event: Event) -> str:
    usual = 0 if game.handicap else _USUAL_KOMI if event.komi is None else event.komi
    return f"{_CODES[game.result]}\t{game.handicap or 0}\t{math.trunc(usual if game.komi is None else game.komi)}"
