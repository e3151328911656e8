"""Writes the European Go Database's tournament table."""

import re
from collections.abc import Iterator, Mapping

from rankbook.formats.go.clocks import Clock
from rankbook.formats.go.egd import MARKS, MOST_STONES
from rankbook.formats.go.listing import listed_country, listed_names, listed_ranks
from rankbook.formats.halves import OUTCOMES
from rankbook.formats.single_event import SingleEvent, one_line
from rankbook.formats.written import Written
from rankbook.model.events import Sport
from rankbook.model.games import Game, Kind, Result
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.reasons import Reason, Refusal
from rankbook.model.record import Record
from rankbook.tournament.standings import MOST_ROUNDS
from rankbook.tournament.systems import system_of
from rankbook.tournament.tournament import Tournament

_CLUB_WIDTH = 4
_NAME_WIDTH = 30
_HOLDS = ("club", "country", "egf_pin", "rank", "handicap", "event.date", "event.komi", "event.time_control")


def write(record: Record) -> Written:
    single = SingleEvent(record, "EGD", Sport.GO, most_players=9999, most_rounds=MOST_ROUNDS)
    tournament = single.tournament
    if not tournament.last_round:
        raise Refusal(Reason("export.no_games", format=single.format))
    table = single.standings()
    numbers = {row.player: row.number for row in table.rows}
    names, ranks = listed_names(single, without=";|_"), listed_ranks(single, declared=True)
    clubs = {player: _club(tournament.entries[player].club) for player in numbers}
    _note_losses(single, numbers, clubs)
    criteria = [table.score.code, *(criterion.code for criterion in table.tiebreaks[:3])]
    lines = [f"; {code}[{value}]" for code, value in _headers(tournament) if value]
    lines += [";", f"; Pl {'Name':{_NAME_WIDTH}}  Rk Co Club {' '.join(f'{code:>6}' for code in criteria)}"]
    for row in table.rows:
        player = tournament.players[row.player]
        name = " ".join(part.replace(" ", "_") for part in names[row.player])
        scores = [row.score, *(row.tiebreaks[code] or 0 for code in criteria[1:])]
        cells = [_cell(tournament, row.player, round, numbers) for round in range(1, tournament.last_round + 1)]
        pin = one_line(player.egf_pin, ";|")
        lines.append(
            f"{row.number:4} {name:{_NAME_WIDTH}} {ranks[row.player]!s:>3} {listed_country(player) or 'XX'} "
            f"{clubs[row.player]:{_CLUB_WIDTH}} {' '.join(f'{score:6g}' for score in scores)} "
            f"{' '.join(f'{cell:>8}' for cell in cells)}{f' |{pin}' if pin else ''}"
        )
    return single.written("\n".join([*lines, ""]), holds=_HOLDS)


def _note_losses(single: SingleEvent, listed: Mapping[PlayerId, int], clubs: Mapping[PlayerId, str]) -> None:
    tournament = single.tournament
    entries, players, games = tournament.entries, tournament.players, tournament.games
    if not tournament.event.start:
        single.notes.append(Reason("export.no_date", format=single.format))
    single.note_players("export.never_played", (player for player in entries if player not in listed))
    cut = (p for p in listed if entries[p].club not in ("", clubs[p].replace("_", " ").strip()))
    single.note_players("export.club_cut", cut)
    single.note_players("export.country", (p for p in listed if players[p].country and not listed_country(players[p])))
    single.note_games("export.half_byes", (game for game in games if game.result is Result.HALF_BYE))
    single.note_games("export.as_forfeits", filter(_is_unrated, games))
    single.note_games("export.stones", (game for game in games if (game.handicap or 0) > MOST_STONES))


def _headers(tournament: Tournament) -> Iterator[tuple[str, str]]:
    event, rule = tournament.event, tournament.setup.handicap
    clock = Clock.parse(event.time_control)
    # The rule gives the handicap of a cell without a colour, and only even games are written so.
    by_rule = rule.ceiling and all(game.colours_known or game.handicap for game in tournament.games)
    country, place = one_line(event.country, "[],"), one_line(event.place, "[]")
    yield "CL", one_line(event.rating_class, "[]")
    yield "EV", one_line(event.name, "[]")
    yield "PC", f"{country},{place}" if country or place else ""
    yield "DT", f"{event.start},{event.end}" if event.start else ""
    yield "HA", f"h{min(max(rule.reduction, 0), MOST_STONES) if by_rule else MOST_STONES}"
    yield "KM", "" if event.komi is None else f"{event.komi:.1f}"
    yield "TM", f"{clock.adjusted_minutes:g}" if clock else ""
    yield "CM", one_line(event.time_control, "[]")


def _club(club: str) -> str:
    """One word of at most four characters, which cannot be taken for a score."""
    word = re.sub(r"[^\w.'&]", "_", one_line(club, most=_CLUB_WIDTH))
    return word.ljust(_CLUB_WIDTH, "_") if word[:1].isdecimal() else word or "xxxx"


def _is_unrated(game: Game) -> bool:
    return game.was_played and game.kind in (Kind.FREE, Kind.PAIR)


def _cell(tournament: Tournament, player: PlayerId, round: int, numbers: Mapping[PlayerId, int]) -> str:
    game = tournament.cards[player].get(round)
    if game and game.black != NOBODY:
        mark = MARKS[OUTCOMES[game.result][player != game.white]] + "!" * _is_unrated(game)
        if not game.colours_known and not game.handicap:
            return f"{numbers[game.opponent(player)]}{mark}"
        colour = "w" if player == game.white else "b"
        no_komi = game.komi in (0, 0.5) and (tournament.event.komi or 0) >= 1  # the EGD's handicap 1
        stones = min(game.handicap or int(no_komi), MOST_STONES)
        return f"{numbers[game.opponent(player)]}{mark}{'' if '!' in mark else '/'}{colour}{stones}"
    if game and game.result is not Result.ABSENT:
        return "0+" if game.result is Result.BYE else "0="
    scoring = tournament.setup.scoring
    worth = scoring.mcmahon_absence if system_of(tournament).starts_by_rank else scoring.absence
    return "0=" if worth and tournament.is_absent(player, round) else "0-"
