"""Writes the European Go Database's tournament table."""

from collections.abc import Iterator, Mapping

from rankbook.formats.entrants import OUTCOMES
from rankbook.formats.go.clocks import Clock
from rankbook.formats.go.egd import MARKS, MOST_STONES
from rankbook.formats.go.listing import (
    listed_club,
    listed_country,
    listed_handicap,
    listed_names,
    listed_ranks,
    listed_spellings,
)
from rankbook.formats.single_event import SingleEvent, ascii_line
from rankbook.formats.spellings import with_latin_names
from rankbook.formats.written import Written
from rankbook.model.events import Sport
from rankbook.model.games import Game, Kind, Result
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.reasons import Reason, Refusal
from rankbook.model.record import Record
from rankbook.tournament.standings import MOST_ROUNDS
from rankbook.tournament.systems import system_of
from rankbook.tournament.tournament import Tournament

_NAME_WIDTH = 30
_HOLDS = ("club", "country", "egf_pin", "rank", "handicap", "event.date", "event.komi", "event.time_control")


def write(record: Record) -> Written:
    single = SingleEvent(with_latin_names(record), "EGD", Sport.GO, most_players=9999, most_rounds=MOST_ROUNDS)
    tournament = single.tournament
    if not tournament.last_round:
        raise Refusal(Reason("export.no_games", format=single.format))
    table = single.standings()
    numbers = {row.player: row.number for row in table.rows}
    names, ranks = listed_names(single, ";|_", ascii_line), listed_ranks(single, declared=True)
    clubs = {player: listed_club(tournament.entries[player].club) for player in numbers}
    _note_losses(single, numbers, clubs)
    criteria = [table.score.code, *(criterion.code for criterion in table.tiebreaks[:3])]
    lines = [f"; {code}[{value}]" for code, value in _headers(tournament) if value]
    lines += listed_spellings(single, {player: names[player] for player in numbers})
    lines += [";", f"; Pl {'Name':{_NAME_WIDTH}}  Rk Co Club {' '.join(f'{code:>6}' for code in criteria)}"]
    for row in table.rows:
        player = tournament.players[row.player]
        name = " ".join(part.replace(" ", "_") for part in names[row.player])
        scores = [row.score, *(row.tiebreaks[code] or 0 for code in criteria[1:])]
        cells = [_cell(tournament, row.player, round, numbers) for round in range(1, tournament.last_round + 1)]
        pin = ascii_line(player.egf_pin, ";|")
        lines.append(
            f"{row.number:4} {name:{_NAME_WIDTH}} {ranks[row.player]!s:>3} {listed_country(player) or 'XX'} "
            f"{clubs[row.player]:4} {' '.join(f'{score:6g}' for score in scores)} "
            f"{' '.join(f'{cell:>8}' for cell in cells)}{f' |{pin}' if pin else ''}"
        )
    return single.written("\n".join([*lines, ""]), holds=_HOLDS)


def _note_losses(single: SingleEvent, listed: Mapping[PlayerId, int], clubs: Mapping[PlayerId, str]) -> None:
    tournament = single.tournament
    entries, games = tournament.entries, tournament.games
    single.note_players("export.never_played", (player for player in entries if player not in listed))
    cut = (p for p in listed if entries[p].club not in ("", clubs[p].replace("_", " ").strip()))
    single.note_players("export.club_cut", cut)
    single.note_games("export.half_byes", (game for game in games if game.result is Result.HALF_BYE))
    single.note_games("export.as_forfeits", filter(_is_unrated, games))
    single.note_games("export.stones", (game for game in games if (game.handicap or 0) > MOST_STONES))


def _headers(tournament: Tournament) -> Iterator[tuple[str, str]]:
    event, rule = tournament.event, tournament.setup.handicap
    clock = Clock.parse(event.time_control)
    # The rule gives the handicap of a cell without a colour, and only even games are written so.
    by_rule = rule.ceiling and all(game.colours_known or game.handicap for game in tournament.games)
    country, place = ascii_line(event.country, "[],").upper(), ascii_line(event.place, "[]")
    yield "CL", ascii_line(event.rating_class, "[]") or (clock.egf_class() if clock else "")
    yield "EV", ascii_line(event.name, "[]")
    yield "PC", f"{country},{place}" if country or place else ""
    yield "DT", f"{event.start},{event.end}" if event.start else ""
    yield "HA", f"h{min(max(rule.reduction, 0), MOST_STONES) if by_rule else MOST_STONES}"
    yield "KM", "" if event.komi is None else f"{event.komi:.1f}"
    yield "TM", f"{round(clock.adjusted_minutes, 1):g}" if clock else ""
    yield "CM", ascii_line(event.time_control, "[]")


def _is_unrated(game: Game) -> bool:
    return game.was_played and game.kind in (Kind.FREE, Kind.PAIR)


def _cell(tournament: Tournament, player: PlayerId, round: int, numbers: Mapping[PlayerId, int]) -> str:
    game = tournament.cards[player].get(round)
    if game and game.black != NOBODY:
        mark = MARKS[OUTCOMES[game.result][player != game.white]] + "!" * _is_unrated(game)
        if not game.colours_known and not game.handicap:
            return f"{numbers[game.opponent(player)]}{mark}"
        colour = "w" if player == game.white else "b"
        stones = listed_handicap(game, tournament.event)
        return f"{numbers[game.opponent(player)]}{mark}{'' if '!' in mark else '/'}{colour}{stones}"
    if game and game.result is not Result.ABSENT:
        return "0+" if game.result is Result.BYE else "0="
    scoring = tournament.setup.scoring
    worth = scoring.mcmahon_absence if system_of(tournament).starts_by_rank else scoring.absence
    return "0=" if worth and tournament.is_absent(player, round) else "0-"
