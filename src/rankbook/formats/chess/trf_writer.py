"""Writes FIDE's Tournament Report File: TRF16, with the lines of TRF26 and of JaVaFo that pairing programs read."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from itertools import groupby

from rankbook.formats.chess.trf import CODES, UNRATED_CODES
from rankbook.formats.chess.trf_rows import CELL_WIDTH, FIRST_CELL, MOST_PLAYERS, NAME_WIDTH
from rankbook.formats.chess.trf_settings import SCORE_CODES, system_code
from rankbook.formats.chess.trf_teams import team_lines
from rankbook.formats.entrants import MOST_ROUNDS, OUTCOMES, HalfResult
from rankbook.formats.single_event import SingleEvent, ascii_line, one_line
from rankbook.formats.spellings import spelling_comments, with_latin_names
from rankbook.formats.written import Written
from rankbook.model.events import Scoring, Sport
from rankbook.model.games import UNDATED, Game, Kind, Result
from rankbook.model.players import NOBODY, Player, PlayerId
from rankbook.model.reasons import Reason
from rankbook.model.record import Record
from rankbook.model.time_control import time_control
from rankbook.tournament.scores import game_points
from rankbook.tournament.standings.criteria import Criterion
from rankbook.tournament.standings.fide import STAND_IN_RATING
from rankbook.tournament.systems import system_of
from rankbook.tournament.tournament import Tournament

_ROUNDS = 99
"""A total has four columns, so it ends at 99.5."""
_ID_WIDTH = 11
_BYES = {Result.BYE: "U", Result.HALF_BYE: "H", Result.ABSENT: "Z"}
_HOLDS = ("sex", "fide_title", "rating", "country", "fide_id", "born", "event.time_control")


def write(record: Record) -> Written:
    single = SingleEvent(with_latin_names(record), "TRF", Sport.CHESS, most_players=MOST_PLAYERS, most_rounds=_ROUNDS)
    tournament = single.tournament
    order = system_of(tournament).start_order(tournament)
    numbers = {player: number for number, player in enumerate(order, 1)}
    table = single.standings()
    places = {row.player: row.place for row in table.rows}
    days = {round: {game.date for game in games} - {UNDATED} for round, games in tournament.rounds.items()}
    teams = team_lines(single, numbers)
    lines = [f"{code} {text}".rstrip() for code, text in _details(tournament) if text and not (teams and code == "092")]
    if any(days.values()):
        written = (f"{min(days[n]):%y/%m/%d}" if days.get(n) else "" for n in range(1, single.rounds + 1))
        lines.append(("132".ljust(FIRST_CELL) + "".join(day.ljust(CELL_WIDTH) for day in written)).rstrip())
    lines += _rules(single)
    lines += [] if teams else _system(single, numbers, table.tiebreaks)
    spellings = ((_written_name(player), one_line(listed_name(player))) for player in tournament.players.values())
    lines += [f"### {comment}" for comment in spelling_comments(spellings)]
    lines += [_row(tournament, player, numbers, places.get(player, 0)) for player in numbers]
    lines += teams or _constraints(tournament, numbers)
    _note_losses(single, numbers)
    one_day_a_round = all(len(found) <= 1 for found in days.values())
    return single.written("\r\n".join([*lines, ""]), holds=(*_HOLDS, "date") if one_day_a_round else _HOLDS)


def _details(tournament: Tournament) -> Iterator[tuple[str, str]]:
    event = tournament.event
    all_play_all = system_of(tournament).all_play_all
    yield "012", ascii_line(event.name) or "Tournament"
    yield "022", ascii_line(event.place)
    yield "032", ascii_line(event.country).upper()
    yield "042", _day(event.start)
    yield "052", _day(event.end)
    yield "062", str(len(tournament.entries))
    yield "072", str(sum(bool(_rating(entry.rating)) for entry in tournament.entries.values()))
    double = "Double " * (tournament.setup.cycles == 2)
    yield "092", f"Individual: {double}Round-Robin" if all_play_all else "Individual: Swiss-System"
    yield "102", ascii_line(event.director)
    if clock := re.fullmatch(r"([0-9]{1,5}(?:\.[0-9]+)?)\+([0-9]{1,5})", time_control(event.time_control)):
        yield "122", f"{clock[1]} minutes + {clock[2]} seconds per move"
        yield "222", f"{round(60 * float(clock[1]))}+{clock[2]}".removesuffix("+0")
    else:
        yield "122", ascii_line(event.time_control)


def _day(day: date | None) -> str:
    return day.isoformat().replace("-", "/") if day else ""


def _rules(single: SingleEvent) -> Iterator[str]:
    tournament = single.tournament
    setup, scoring = tournament.setup, tournament.setup.scoring
    rounds = max(setup.rounds or 1, tournament.last_round)
    if not setup.rounds:
        single.notes.append(Reason("export.rounds_unplanned", count=rounds))
    yield from (f"{code} {rounds}" for code in ("142", "XXR"))
    yield from ("152 W", "XXC white1") if setup.top_seed_white else ("152 B", "XXC black1")
    worths = SCORE_CODES | ({"X": "unfinished"} if scoring.unfinished else {})
    if any(getattr(scoring, name) != getattr(Scoring(), name) for name in worths.values()):
        yield "162  " + "    ".join(f"{code}{_points(getattr(scoring, name))}" for code, name in worths.items())
    yield "182 Rankbook"


def _system(single: SingleEvent, numbers: Mapping[PlayerId, int], tiebreaks: Sequence[Criterion]) -> Iterator[str]:
    tournament = single.tournament
    rounds = max(tournament.setup.rounds or 1, tournament.last_round)
    code, remark = system_code(tournament.with_setup(rounds=rounds), list(numbers))
    single.notes += [remark] if remark else []
    yield f"192 {code}"
    # A checker leaves a tie-break by ratings empty unless it is told what the unrated count as.
    unrated = any(not entry.rating for entry in tournament.entries.values())
    codes = [f"{one.code}/U{STAND_IN_RATING}" if unrated and _needs_stand_in(one) else one.code for one in tiebreaks]
    yield f"202 {','.join(codes)}" if codes else "212 PTS"


def _needs_stand_in(criterion: Criterion) -> bool:
    return criterion.name in ("ARO", "TPR", "PTP", "APRO", "APPO", "RTNG") and not criterion.modifier("U")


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
    if tournament.event.teams:  # a player without an opponent has won their board, whatever a bye is worth
        card = {round: game._replace(requested=True) for round, game in card.items()}
    total = sum(game_points(game, id, tournament.setup.scoring) for game in card.values())
    cells = (_cell(card[n], id, numbers, tournament) if n in card else "" for n in range(1, max(card, default=0) + 1))
    sex = {"m": "m", "f": "w", "w": "w"}.get(player.sex[:1].lower(), " ")
    return (
        f"001 {numbers[id]:4} {sex}{ascii_line(player.fide_title, most=3):>3} "
        f"{_written_name(player):{NAME_WIDTH}} {_rating(entry.rating):>4} "
        f"{_fitting(player.country, 3).upper():3} {_fitting(player.fide_id, _ID_WIDTH):>{_ID_WIDTH}} "
        f"{_fitting(player.born, 10).replace('-', '/'):10} {_points(total)} {place:4}  "
        f"{''.join(cell.ljust(CELL_WIDTH) for cell in cells)}"
    ).removesuffix("  ")


def _cell(game: Game, player: PlayerId, numbers: Mapping[PlayerId, int], tournament: Tournament) -> str:
    if game.result is Result.BYE and tournament.event.teams:
        return "0000 - +"
    if game.black == NOBODY:
        return f"0000 - {'F' if game.result is Result.BYE and game.requested else _BYES[game.result]}"
    outcome = OUTCOMES[game.result][player != game.white]
    codes = CODES | UNRATED_CODES if game.kind in (Kind.FREE, Kind.PAIR) else CODES
    codes = codes | {HalfResult.OPEN: "?"} if tournament.setup.scoring.unfinished else codes
    return f"{numbers[game.opponent(player)]:4} {'w' if player == game.white else 'b'} {codes[outcome]}"


def listed_name(player: Player) -> str:
    has_both = player.family_name and player.given_name and "," not in player.name
    return f"{player.family_name}, {player.given_name}" if has_both else player.name


def _written_name(player: Player) -> str:
    """FIDE's checkers count columns in bytes and bbpPairings in letters, so only ASCII suits them both."""
    return ascii_line(listed_name(player), most=NAME_WIDTH)


def _rating(rating: float | None) -> str:
    return str(round(rating)) if rating and 1 <= round(rating) <= 9999 else ""


def _fitting(text: str, width: int) -> str:
    """Half an id or a federation would be somebody else's."""
    return ascii_line(text) if len(ascii_line(text)) <= width else ""


def _points(points: float) -> str:
    return f"{points:4.1f}" if round(points, 1) == round(points, 2) and points < 100 else f"{points:4g}"[:4]


def _note_losses(single: SingleEvent, numbers: Mapping[PlayerId, int]) -> None:
    tournament = single.tournament
    players, entries = tournament.players, tournament.entries
    single.note_players("export.respelt", (id for id, one in players.items() if _written_name(one) != listed_name(one)))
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
