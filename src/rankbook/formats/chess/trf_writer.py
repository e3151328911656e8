"""Writes FIDE's Tournament Report File: TRF16, with the lines of TRF26 and of JaVaFo that pairing programs read."""

import re
from collections.abc import Iterator, Mapping
from datetime import date
from itertools import groupby

from rankbook.formats.chess.trf import CODES, UNRATED_CODES
from rankbook.formats.chess.trf_rows import CELL_WIDTH, FIRST_CELL, MOST_PLAYERS, NAME_WIDTH
from rankbook.formats.chess.trf_settings import SCORE_CODES
from rankbook.formats.fields import MOST_ROUNDS
from rankbook.formats.halves import OUTCOMES
from rankbook.formats.single_event import SingleEvent, one_line
from rankbook.formats.written import Written
from rankbook.model.events import Scoring, Sport
from rankbook.model.games import UNDATED, Game, Kind, Result
from rankbook.model.players import NOBODY, Player, PlayerId
from rankbook.model.record import Record
from rankbook.tournament.scores import game_points
from rankbook.tournament.systems import system_of
from rankbook.tournament.tournament import Tournament

_ROUNDS = 99
"""A total has four columns, so it ends at 99.5."""
_ID_WIDTH = 11
_BYES = {Result.BYE: "U", Result.HALF_BYE: "H", Result.ABSENT: "Z"}
_HOLDS = ("sex", "fide_title", "rating", "country", "fide_id", "born", "event.time_control")


def write(record: Record) -> Written:
    single = SingleEvent(record, "TRF", Sport.CHESS, most_players=MOST_PLAYERS, most_rounds=_ROUNDS)
    tournament = single.tournament
    numbers = {player: number for number, player in enumerate(system_of(tournament).start_order(tournament), 1)}
    places = {row.player: row.place for row in single.standings().rows}
    days = {round: {game.date for game in games} - {UNDATED} for round, games in tournament.rounds.items()}
    lines = [f"{code} {text}".rstrip() for code, text in _details(tournament) if text]
    if any(days.values()):
        written = (f"{min(days[n]):%y/%m/%d}" if days.get(n) else "" for n in range(1, single.rounds + 1))
        lines.append(("132".ljust(FIRST_CELL) + "".join(day.ljust(CELL_WIDTH) for day in written)).rstrip())
    lines += _rules(tournament)
    lines += [_row(tournament, player, numbers, places.get(player, 0)) for player in numbers]
    lines += _constraints(tournament, numbers)
    _note_losses(single, numbers)
    one_day_a_round = all(len(found) <= 1 for found in days.values())
    return single.written("\r\n".join([*lines, ""]), holds=(*_HOLDS, "date") if one_day_a_round else _HOLDS)


def _details(tournament: Tournament) -> Iterator[tuple[str, str]]:
    event = tournament.event
    all_play_all = system_of(tournament).all_play_all
    yield "012", one_line(event.name) or "Tournament"
    yield "022", one_line(event.place)
    yield "032", one_line(event.country)
    yield "042", _day(event.start)
    yield "052", _day(event.end)
    yield "062", str(len(tournament.entries))
    yield "072", str(sum(bool(_rating(entry.rating)) for entry in tournament.entries.values()))
    double = "Double " * (tournament.setup.cycles == 2)
    yield "092", f"Individual: {double}Round-Robin" if all_play_all else "Individual: Swiss-System"
    yield "102", one_line(event.director)
    if clock := re.fullmatch(r"([0-9]{1,5}(?:\.[0-9]+)?)\+([0-9]{1,5})", event.time_control):
        yield "122", f"{clock[1]} minutes + {clock[2]} seconds per move"
        yield "222", f"{round(60 * float(clock[1]))}+{clock[2]}".removesuffix("+0")
    else:
        yield "122", one_line(event.time_control)


def _day(day: date | None) -> str:
    return day.isoformat().replace("-", "/") if day else ""


def _rules(tournament: Tournament) -> Iterator[str]:
    setup, scoring = tournament.setup, tournament.setup.scoring
    if setup.rounds:
        yield from (f"{code} {max(setup.rounds, tournament.last_round)}" for code in ("142", "XXR"))
    yield from ("152 W", "XXC white1") if setup.top_seed_white else ("152 B", "XXC black1")
    if any(getattr(scoring, name) != getattr(Scoring(), name) for name in SCORE_CODES.values()):
        yield "162  " + "    ".join(f"{code}{_points(getattr(scoring, name))}" for code, name in SCORE_CODES.items())
    if system_of(tournament).all_play_all and setup.cycles > 2:
        yield f"192 BERGER_ROUNDROBIN_G{setup.cycles}"
    if setup.tiebreaks:
        yield f"202 {one_line(','.join(setup.tiebreaks))}"


def _constraints(tournament: Tournament, numbers: Mapping[PlayerId, int]) -> Iterator[str]:
    for boost in tournament.setup.acceleration:
        rounds = f"{min(boost.first_round, MOST_ROUNDS):3} {min(boost.last_round, MOST_ROUNDS):3}"
        listed = sorted(numbers[player] for player in boost.players & numbers.keys())
        for _, run in groupby(enumerate(listed), lambda pair: pair[1] - pair[0]):
            members = [number for _, number in run]
            yield f"250      {_points(boost.points)} {rounds} {members[0]:4} {members[-1]:4}"
    for apart in tournament.setup.apart:
        listed = sorted(numbers[player] for player in apart.players & numbers.keys())
        if len(listed) > 1:
            yield f"260 {apart.first_round:3} {apart.last_round or MOST_ROUNDS:3} {' '.join(f'{n:4}' for n in listed)}"


def _row(tournament: Tournament, id: PlayerId, numbers: Mapping[PlayerId, int], place: int) -> str:
    player, entry = tournament.players[id], tournament.entries[id]
    ahead = tournament.last_round + 1
    missed = Game(id, NOBODY, Result.ABSENT)
    card = dict.fromkeys([*range(1, ahead), *(entry.absent & {ahead})], missed) | dict(tournament.cards[id])
    total = sum(game_points(game, id, tournament.setup.scoring) for game in card.values())
    cells = (_cell(card[n], id, numbers) if n in card else "" for n in range(1, max(card, default=0) + 1))
    sex = {"m": "m", "f": "w", "w": "w"}.get(player.sex[:1].lower(), " ")
    return (
        f"001 {numbers[id]:4} {sex}{one_line(player.fide_title, most=3):>3} "
        f"{one_line(_name(player), most=NAME_WIDTH):{NAME_WIDTH}} {_rating(entry.rating):>4} "
        f"{_fitting(player.country, 3):3} {_fitting(player.fide_id, _ID_WIDTH):>{_ID_WIDTH}} "
        f"{_fitting(player.born, 10).replace('-', '/'):10} {_points(total)} {place:4}  "
        f"{''.join(cell.ljust(CELL_WIDTH) for cell in cells)}"
    ).removesuffix("  ")


def _cell(game: Game, player: PlayerId, numbers: Mapping[PlayerId, int]) -> str:
    if game.black == NOBODY:
        return f"0000 - {'F' if game.result is Result.BYE and game.requested else _BYES[game.result]}"
    outcome = OUTCOMES[game.result][player != game.white]
    codes = CODES | UNRATED_CODES if game.kind in (Kind.FREE, Kind.PAIR) else CODES
    return f"{numbers[game.opponent(player)]:4} {'w' if player == game.white else 'b'} {codes[outcome]}"


def _name(player: Player) -> str:
    has_both = player.family_name and player.given_name and "," not in player.name
    return f"{player.family_name}, {player.given_name}" if has_both else player.name


def _rating(rating: float | None) -> str:
    return str(round(rating)) if rating and 1 <= round(rating) <= 9999 else ""


def _fitting(text: str, width: int) -> str:
    """Half an id or a federation would be somebody else's."""
    return one_line(text) if len(one_line(text)) <= width else ""


def _points(points: float) -> str:
    return f"{points:4.1f}" if round(points, 1) == round(points, 2) and points < 100 else f"{points:4g}"[:4]


def _note_losses(single: SingleEvent, numbers: Mapping[PlayerId, int]) -> None:
    tournament = single.tournament
    players, entries = tournament.players, tournament.entries
    names = {id: _name(player) for id, player in players.items()}
    single.note_players("export.respelt", (id for id in names if one_line(names[id], most=NAME_WIDTH) != names[id]))
    unfit = (
        id
        for id, player in players.items()
        if len(player.country) > 3
        or len(player.fide_id) > _ID_WIDTH
        or (entries[id].rating and not _rating(entries[id].rating))
    )
    single.note_players("export.too_wide", unfit)
    single.note_players("export.renumbered", (id for id in numbers if entries[id].number not in (None, numbers[id])))
    single.note_games("export.colours", (game for game in tournament.games if not game.colours_known))
