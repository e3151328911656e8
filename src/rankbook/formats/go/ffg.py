"""The French Go federation's results table (`.tou`), read and written."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.entrants import OUTCOMES, Entrants, Fields, check_size, number_in, numbered_lines, rank_in
from rankbook.formats.go.clocks import Clock, Overtime
from rankbook.formats.go.egd import CELL, MARKS, MOST_STONES, EgdRow, declared_encoding, read_rounds
from rankbook.formats.go.listing import listed_club, listed_handicap, listed_names, listed_ranks, listed_spellings
from rankbook.formats.go.people import named, unless_placeholder
from rankbook.formats.single_event import SingleEvent, ascii_line
from rankbook.formats.source import Source
from rankbook.formats.spellings import Spellings, with_latin_names
from rankbook.formats.written import Written
from rankbook.model.events import Event, Setup, Sport
from rankbook.model.games import UNPAIRED, Game, Kind
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, Refusal
from rankbook.model.record import Record
from rankbook.tournament.standings import MOST_ROUNDS
from rankbook.tournament.tournament import Tournament

# The French Go federation's results table (`.tou`). Its cells are the EGD's, and its rows have a licence number.


_HEADER = re.compile(r"[ \t]*;[ \t]*(name|date|vill|comm|prog|size|time|ta|komi)[ \t]*=(.*)", re.IGNORECASE)
_LEGEND = re.compile(r"^\s*;\s*Num\s+Nom\s+Pr.{1,2}nom\s+Niv", re.IGNORECASE | re.MULTILINE)
_ROW = re.compile(r"(?:[0-9]+\s+)?(?P<name>\S.{0,200}?)\s*(?<![0-9])(?P<rank>[0-9]{1,2}[KDP])\s+(?P<rest>.*)", re.I)
_LONGEST_CLUB = 4
_FEWEST_WORDS = 20


def recognises(head: str) -> bool:
    headers = {header[1].lower() for line in head.split("\n")[:40] if (header := _HEADER.match(line))}
    return len(headers) > 1 or bool(_LEGEND.search(head))


def read(source: Source) -> Record:
    builder, spellings = RecordBuilder(source), Spellings()
    headers: dict[str, str] = {}
    rows: list[EgdRow] = []
    for line, text in numbered_lines(builder, declared_encoding(source)):
        spellings.take(text)
        if header := _HEADER.match(text):
            headers.setdefault(header[1].lower(), header[2])
        elif content := text.partition(";")[0].strip():
            if row := _row(content, line):
                rows.append(row._replace(player=spellings.restored(row.player, " ")))
                check_size(builder, len(rows) * max(len(row.words), _FEWEST_WORDS), line)
            else:
                builder.problem(Reason("go_file.tou_row", text=content[:80]), line)
    if not rows and not builder.problems:
        builder.problem(Reason("go_file.no_players"))
    builder.finish()  # Without one row, every later row's number would be wrong.
    entrants, rounds = Entrants(builder), max(len(row.words) for row in rows)
    read_rounds(entrants, rows, rounds, MOST_STONES)
    return entrants.finish(_event(Fields(builder, headers), rounds))


def _row(text: str, line: int) -> EgdRow | None:
    if not (match := _ROW.fullmatch(text)) or not (rank := rank_in(match["rank"])):
        return None
    words = match["rest"].split()
    first_cell = next((at for at, word in enumerate(words) if CELL.fullmatch(word)), len(words))
    details = words[:first_cell]
    licence = details.pop(0) if details and len(details[0]) > _LONGEST_CLUB else ""
    family, _, given = (part.replace("_", " ").strip() for part in " ".join(match["name"].split()).partition(" "))
    club = unless_placeholder(" ".join(details).replace("_", " ").strip())
    player = replace(named(family, given), rank=rank, club=club, ffg_licence=licence if licence.strip("-0") else "")
    return EgdRow(player, words[first_cell:], line)


def _event(headers: Fields, rounds: int) -> Event:
    """`name` is a short code where `comm` has the event's name in full."""
    main, adjusted = number_in(headers.text("time")), number_in(headers.text("ta"))
    clock = headers.text("time")
    if main and adjusted in (None, main):
        clock = str(Clock(Overtime.INCREMENT, main))
    elif adjusted:
        clock = str(Clock(Overtime.ADJUSTED, adjusted))
    return Event(
        headers.text("comm") or headers.text("name"),
        Sport.GO,
        start=headers.day("date", "dmy"),
        place=headers.text("vill"),
        size=headers.whole("size", None, most=99) or None,
        komi=headers.number("komi", None),
        time_control=clock,
        setup=Setup(rounds=rounds),
    )


# Writes the French Go federation's results table (`.tou`), in the columns that OpenGotha and Pairgoth use.


_NAME_WIDTH = 24
_LICENCE_WIDTH = 7
_HOLDS = ("club", "ffg_licence", "rank", "handicap", "event.date", "event.komi", "event.size", "event.time_control")


def write(record: Record) -> Written:
    single = SingleEvent(with_latin_names(record), "FFG", Sport.GO, most_players=9999, most_rounds=MOST_ROUNDS)
    tournament = single.tournament
    if not tournament.last_round:
        raise Refusal(Reason("export.no_games", format=single.format))
    numbers = {row.player: row.number for row in single.standings().rows}
    whole, ranks = listed_names(single, ";|_", ascii_line), listed_ranks(single, declared=False)
    names = {player: _fitted(*whole[player]) for player in numbers}
    lines = [f";{name}={value}" for name, value in _headers(tournament.event) if value]
    lines += [*listed_spellings(single, names), ";Num Nom Prenom               Niv Licence Club"]
    for player, number in numbers.items():
        name = " ".join(part.replace(" ", "_") for part in names[player])
        licence = tournament.players[player].ffg_licence
        fits = len(licence) == _LICENCE_WIDTH and licence.isascii() and licence.isalnum()
        cells = (_cell(tournament, player, round, numbers) for round in range(1, tournament.last_round + 1))
        lines.append(
            f"{number:4} {name:{_NAME_WIDTH}} {str(ranks[player]).upper():>3} {licence if fits else '-' * 7} "
            f"{listed_club(tournament.entries[player].club):4}{''.join(f'{cell:>8}' for cell in cells)}"
        )
    games = [game for game in tournament.games if game.result not in UNPAIRED]
    single.note_players("export.respelt", (player for player in names if names[player] != whole[player]))
    single.note_players("export.never_played", (player for player in tournament.entries if player not in numbers))
    single.note_games("export.as_unplayed", (game for game in games if not _is_rated(game)))
    single.note_games("export.stones", (game for game in games if (game.handicap or 0) > MOST_STONES))
    return single.written("\n".join([*lines, ""]), holds=_HOLDS)


def _fitted(family: str, given: str) -> tuple[str, str]:
    """The given name gives way first, down to its initial."""
    family = family[: _NAME_WIDTH - 2].strip()
    return family, given[: _NAME_WIDTH - 1 - len(family)].strip()


def _headers(event: Event) -> Iterator[tuple[str, str]]:
    clock, name = Clock.parse(event.time_control), ascii_line(event.name)
    yield "name", "".join(filter(str.isalnum, name))[:30] or "tournoi"
    yield "date", f"{event.start:%d/%m/%Y}" if event.start else ""
    yield "vill", ascii_line(event.place)
    yield "comm", name
    yield "prog", "Rankbook"
    yield "size", str(event.size or 19)
    if clock and clock.overtime is not Overtime.ADJUSTED:
        yield "time", f"{round(clock.minutes)}{'+b' if clock.seconds else ''}"
    yield "ta", str(int(clock.adjusted_minutes)) if clock else ""
    yield "komi", "" if event.komi is None else f"{event.komi:.1f}"


def _is_rated(game: Game) -> bool:
    return game.was_played and game.kind not in (Kind.FREE, Kind.PAIR)


def _cell(tournament: Tournament, player: PlayerId, round: int, numbers: Mapping[PlayerId, int]) -> str:
    game = tournament.cards[player].get(round)
    if game is None or not _is_rated(game):
        return "0+" if game and game.points(player) == 1 else "0="
    mark, stones = MARKS[OUTCOMES[game.result][player != game.white]], listed_handicap(game, tournament.event)
    terms = f"{'w' if player == game.white else 'b'}{stones}" if game.colours_known or stones else ""
    return f"{numbers[game.opponent(player)]}{mark}{terms}"
