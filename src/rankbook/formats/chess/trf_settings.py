"""The lines of a TRF that describe the event, in the codes of TRF16, JaVaFo's TRF(x) and TRF26."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

from rankbook.formats.chess.trf_rows import CELL_WIDTH, FIRST_CELL
from rankbook.formats.entrants import MOST_ROUNDS, Entrants, Fields, check_size, number_in
from rankbook.formats.limits import MOST_PROBLEMS
from rankbook.model.events import Acceleration, Apart, Event, Scoring, Setup, Sport, System
from rankbook.model.games import UNPAIRED, Result
from rankbook.model.players import NOBODY, PlayerId
from rankbook.model.reasons import Reason
from rankbook.model.time_control import time_control
from rankbook.tournament import fide
from rankbook.tournament.scores import baku
from rankbook.tournament.systems import system_of
from rankbook.tournament.tournament import Tournament

SCORE_CODES = {"W": "win", "D": "draw", "L": "loss", "A": "absence", "P": "bye"}
_CODE = re.compile(r"[0-3][0-9][0-9]|XX[A-Z]|BB[A-Z]", re.IGNORECASE)
_SCORES = SCORE_CODES | {
    "WW": "win",
    "BW": "win",
    "WD": "draw",
    "BD": "draw",
    "WL": "loss",
    "BL": "loss",
    "Z": "absence",
    "X": "unfinished",
    "ZPB": "absence",
    "PAB": "bye",
    "BBW": "win",
    "BBD": "draw",
    "BBL": "loss",
    "BBZ": "absence",
    "BBU": "bye",
}


class TrfHeader:
    """Every line but the players', by its code."""

    def __init__(self, entrants: Entrants) -> None:
        self.entrants = entrants
        self.builder = entrants.builder
        self.lines: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
        self.unread: list[int] = []
        """The lines that have no code, and are no comments."""
        self.has_adjourned = False
        """A blank result is a game still being played, which counts for nothing."""
        self._cells = 0

    def add(self, text: str, line: int) -> None:
        if _CODE.match(text) and text[3:].strip():
            self._cells += len(text) // CELL_WIDTH + 1
            check_size(self.builder, self._cells, line)
            self.lines[text[:3].upper()].append((text, line))
        elif not _CODE.match(text) and not re.match(r"#|[A-Z]{3} |80[12] ", text) and len(self.unread) < MOST_PROBLEMS:
            self.unread.append(line)

    def event(self, rounds_paired: int) -> Event:
        encoded = self._text("222")
        return Event(
            self._text("012"),
            Sport.CHESS,
            start=self._day("042"),
            end=self._day("052"),
            place=self._text("022"),
            country=self._text("032"),
            director=self._text("102"),
            time_control=time_control(encoded, in_seconds=True) or time_control(self._text("122")),
            setup=self._setup(rounds_paired),
        )

    def round_days(self, event: Event) -> dict[int, date]:
        """`YY/MM/DD`, unless only another order keeps the rounds in sequence and within the event."""
        for text, line in self.lines["132"][:1]:
            found = list(re.finditer(r"(?<!\d)(\d{1,4})[-./](\d\d?)[-./](\d{1,4})", text))
            in_columns = bool(found) and found[0].start() > FIRST_CELL - CELL_WIDTH / 2
            rounds = [
                round((match.start() - FIRST_CELL) / CELL_WIDTH) + 1 if in_columns else count
                for count, match in enumerate(found, 1)
            ]
            orders = ((1, 2, 3), (1, 3, 2), (3, 2, 1), (3, 1, 2))
            readings = [_days([match.group(*order) for match in found], event.start) for order in orders]
            for slack in (timedelta(0), timedelta(31)):
                for days in filter(None, readings):
                    early = event.start and event.start - days[0] > slack
                    late = event.end and days[-1] - event.end > slack
                    if not early and not late and days == sorted(days):
                        return dict(zip(rounds, days, strict=True))
            if found:
                self.builder.note(Reason("trf.round_dates"), line)
        return {}

    def announced(self, next_round: int) -> dict[tuple[int, int], str]:
        """The code of each bye or absence asked for outside the cells, by start number and round."""
        codes = {(number, next_round): "Z" for text, _ in self.lines["XXZ"] for number in _numbers(text[3:])}
        if not self._has_teams():
            for text, _ in self.lines["240"]:
                round, *numbers = _numbers(text[5:]) or [0]
                code = text[4].upper() if text[4] in "FHfh" else "Z"
                codes |= {(number, round): code for number in numbers if 0 < round <= MOST_ROUNDS}
        return codes

    def _has_teams(self) -> bool:
        """Byes, acceleration and forbidden pairings then number the teams, not the players."""
        return bool(self.lines["013"] or self.lines["310"])

    def _field(self, *codes: str) -> Fields:
        """The first line with one of these codes, as a field named after the first code."""
        text, line = next((found for code in codes for found in self.lines[code]), ("", None))
        return Fields(self.builder, {f"line {codes[0]}": text[3:]}, line)

    def _text(self, *codes: str) -> str:
        return self._field(*codes).text(f"line {codes[0]}")

    def _day(self, code: str) -> date | None:
        """A date with a short year starts with it, as in the round dates, unless the user says otherwise."""
        short = re.fullmatch(r"(\d\d)[-./](\d\d?)[-./](\d\d?)", self._text(code))
        if short and not self.builder.source.options.dates and (days := _days([short.groups()], None)):
            return days[0]
        return self._field(code).day(f"line {code}")

    def _setup(self, rounds_paired: int) -> Setup:
        system = re.sub(r"[\W_]", "", self._text("192", "092")).upper()
        all_play_all = any(word in system for word in ("ROBIN", "BERGER", "ALLPLAYALL"))
        cycles = re.search(r"ROBING([1-9])$", system)
        rounds = self._field("142", "XXR").whole("line 142", None, most=MOST_ROUNDS) or None
        configured = " ".join(text for text, _ in self.lines["XXC"]).lower()
        codes = self._text("212", "202").upper().replace(",", " ").split()
        scoring = self._scoring()
        individual = not self._has_teams()
        acceleration = tuple(self._acceleration()) if individual else ()
        if "BAKU" in system and individual and not acceleration:
            entries = self.entrants.entries
            seeded = sorted(entries, key=lambda player: entries[player].number or 0)
            acceleration = baku(seeded, rounds or rounds_paired, scoring.win)
        return Setup(
            system=System.ROUND_ROBIN if all_play_all else System.DUTCH if system else None,
            rounds=rounds,
            cycles=int(cycles[1])
            if cycles
            else 2
            if all_play_all and "DOUBLE" in system + self._text("092").upper()
            else 1,
            tiebreaks=tuple(code for code in codes if code != "PTS" and individual),
            scoring=scoring,
            top_seed_white=self._text("152")[:1].upper() != "B" if self.lines["152"] else "black1" not in configured,
            apart=tuple(self._apart()) if individual else (),
            acceleration=acceleration,
        )

    def _scoring(self) -> Scoring:
        lines = [text for code in ("BBW", "BBD", "BBL", "BBZ", "BBU", "XXS", "162") for text, _ in self.lines[code]]
        pairs = re.findall(r"\b([A-Z]{1,3})[ =]{0,9}(\d{1,3}(?:\.\d{1,3})?)", " ".join(lines).upper())
        worth = {_SCORES[code]: float(points) for code, points in pairs if code in _SCORES}
        usual = Scoring()
        win = worth.get("win", usual.win)
        return replace(
            usual,
            win=win,
            draw=worth.get("draw", usual.draw),
            loss=worth.get("loss", usual.loss),
            bye=worth.get("bye", win),
            absence=worth.get("absence", usual.absence),
            unfinished=worth.get("unfinished", worth.get("draw", usual.draw)) if self.has_adjourned else 0,
        )

    def _players(self, numbers: range | list[int], line: int) -> frozenset[PlayerId]:
        self._cells += len(numbers)
        check_size(self.builder, self._cells, line)
        return frozenset(self.entrants.ids.get(number, NOBODY) for number in numbers) - {NOBODY}

    def _apart(self) -> Iterator[Apart]:
        for text, line in self.lines["XXP"]:
            yield Apart(self._players(_numbers(text[3:]), line))
        for text, line in self.lines["260"]:
            fields = Fields(self.builder, {"first round": text[4:7], "last round": text[8:11]}, line)
            first = fields.whole("first round", 0)
            last = fields.whole("last round", 0) or first
            yield Apart(self._players(_numbers(text[11:]), line), first or 1, last if 0 < last < MOST_ROUNDS else None)

    def _acceleration(self) -> Iterator[Acceleration]:
        for text, line in self.lines["250"]:
            columns = {"points": text[9:13].strip() or text[4:8], "first round": text[14:17], "last round": text[18:21]}
            fields = Fields(self.builder, columns | {"first player": text[22:26], "last player": text[27:31]}, line)
            round, number = fields.whole("first round", 1), fields.whole("first player", 1)
            players = self._players(range(number, (fields.whole("last player", 0) or number) + 1), line)
            yield Acceleration(players, fields.number("points", 0), round, fields.whole("last round", 0) or round)
        if self.lines["250"]:
            return
        given: defaultdict[tuple[int, float], list[int]] = defaultdict(list)
        for text, _ in self.lines["XXA"]:
            for round, start in enumerate(range(9, len(text), 5), 1):
                if points := number_in(text[start : start + 4].strip()):
                    given[round, points] += _numbers(text[4:8])
        for (round, points), numbers in sorted(given.items()):
            yield Acceleration(self._players(numbers, self.lines["XXA"][0][1]), points, round, round)


def _numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"[0-9]{1,9}", text)]


def _days(written: list[tuple[str, ...]], start: date | None) -> list[date]:
    """Empty unless every (year, month, day) is a date. A short year is the one nearest to the event's."""
    near = start.year if start else 2020
    with suppress(ValueError):
        return [
            date(int(year) if len(year) > 2 else near + (int(year) - near + 50) % 100 - 50, int(month), int(day))
            for year, month, day in written
        ]
    return []


# A TRF's line 192, which claims a pairing system. FIDE's checkers hold the rounds to it, so they are tried first.


_MOST_REPAIRED = 400
"""Players. Pairing a larger event again would take minutes, so its own word that it is FIDE-rated is taken."""


def system_code(tournament: Tournament, order: Sequence[PlayerId]) -> tuple[str, Reason | None]:
    """The code, and why it is not the one that the event's system would suggest. `order` is by start number."""
    setup, system = tournament.setup, system_of(tournament)
    if system.all_play_all:
        if setup.cycles > 2:
            return f"BERGER_ROUNDROBIN_G{setup.cycles}", None
        double = "DOUBLE" * (setup.cycles == 2)
        return f"BERGER_{double}ROUNDROBIN" if _follows_berger(tournament, order) else "CUSTOM_ROUNDROBIN", None
    if not system.prescribed or (len(order) > _MOST_REPAIRED and not setup.fide_rated):
        return "CUSTOM_SWISS", None
    for round in range(1, tournament.last_round + 1) if len(order) <= _MOST_REPAIRED else ():
        if not _is_dutch(tournament, round, order):
            return "CUSTOM_SWISS", Reason("export.not_dutch", round=round)
    return "FIDE_DUTCH_2026", None


def _is_dutch(tournament: Tournament, round: int, order: Sequence[PlayerId]) -> bool:
    games = [game for game in tournament.rounds.get(round, ()) if game.result not in UNPAIRED]
    if not games or tournament.before(round).missing_results():
        return False
    apart = [a.players for a in tournament.setup.apart if a.first_round <= round <= (a.last_round or round)]
    pairing = fide.pair(tournament, round, order, tournament.present(round), apart)
    byes = [game for game in tournament.rounds[round] if game.result is Result.BYE and not game.requested]
    played = {(game.white, game.black) for game in games} | {(game.white, NOBODY) for game in byes}
    return pairing is not None and {(pair.white, pair.black) for pair in pairing.pairs} == played


def _follows_berger(tournament: Tournament, order: Sequence[PlayerId]) -> bool:
    """Counted from 0, two players' numbers add up to the round's. The last of an even field meets whoever is left."""
    numbers, rounds = {player: number for number, player in enumerate(order)}, len(order) - 1 + len(order) % 2
    for game in (game for game in tournament.games if game.result not in UNPAIRED):
        low, high = sorted(numbers[player] for player in game.players)
        if (low + (low if high == rounds else high) - (game.round or 1) + 1) % rounds:
            return False
    return True
