"""The American Go Association's results report, read and written."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.entrants import MOST_ROUNDS, Entrants, Fields, number_in, numbered_lines, rank_in
from rankbook.formats.go.listing import listed_names, listed_ranks
from rankbook.formats.go.people import named
from rankbook.formats.single_event import SingleEvent, one_line
from rankbook.formats.source import Source
from rankbook.formats.written import Written
from rankbook.model.events import Entry, Event, Setup, Sport
from rankbook.model.games import Game, Kind, Result
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, Refusal
from rankbook.model.record import Record

# The American Go Association's results report.


WINNERS = {"W": Result.WHITE_WINS, "B": Result.BLACK_WINS, "?": Result.UNFINISHED}
TEMPORARY_IDS = "temporary_ids"
"""A comment, `# temporary_ids=99998-99999`, marks the numbers that are no AGA ids."""
_TITLE = re.compile(r"(?:TOURNEY|TOURNAMENT)\b:? ?(.*)", re.IGNORECASE)
_SECTION = re.compile(r"(PLAYERS|GAMES|END)(?: ([0-9]{1,3}))?(?: ?\(.*\))?:?", re.IGNORECASE)
_ROUND = re.compile(r"#+ ?round ([0-9]{1,3})\b", re.IGNORECASE)
_SETTING = re.compile(r"#? ?(\w+) ?= ?(.*)")
_PLAYER = re.compile(r"([A-Za-z]{0,4}[0-9]{1,12}) (.+) (\S+)")


def recognises(head: str) -> bool:
    starts = (r"(TOURNEY|TOURNAMENT)\b", r"PLAYERS[ \t]*(\(.*|#.*|:)?$")
    return all(re.search(rf"^[ \t]*{start}", head, re.IGNORECASE | re.MULTILINE) for start in starts)


def read(source: Source) -> Record:
    report = _Report(RecordBuilder(source))
    for line, text in numbered_lines(report.builder):
        report.take(" ".join(text.split()), line)
    return report.finish()


class _Report:
    def __init__(self, builder: RecordBuilder) -> None:
        self.builder = builder
        self.entrants = Entrants(builder)
        self.section = ""
        self.title = ""
        self.settings: dict[str, str] = {}
        self.round: int | None = None

    def take(self, text: str, line: int) -> None:
        content = text.partition("#")[0].strip()
        if title := _TITLE.fullmatch(text) if self.section in ("", "END") else None:
            if self.section:
                raise self.builder.refusal(Reason("go_file.second_report"), line)
            self.section, self.title = "TOURNEY", title[1]
        elif self.section in ("", "END"):
            return  # Reports are sent in the body of an e-mail.
        elif section := _SECTION.fullmatch(content):
            self.section, self.round = section[1].upper(), int(section[2] or 0) or None
        elif self.section == "TOURNEY":
            if setting := _SETTING.fullmatch(text):
                self.settings[setting[1].lower()] = setting[2].strip("'\"")
            elif not self.title:
                self.title = content
        elif round := _ROUND.match(text):
            self.round = int(round[1]) or None
        elif content:
            (self._player if self.section == "PLAYERS" else self._game)(content, line)

    def finish(self) -> Record:
        if not self.entrants.ids and not self.builder.problems:
            raise self.builder.refusal(Reason("go_file.no_players"))
        settings = Fields(self.builder, self.settings)
        event = Event(
            self.title,
            Sport.GO,
            start=settings.day("start", "mdy"),
            end=settings.day("finish", "mdy"),
            place=settings.text("location"),
            director=settings.text("td"),
            setup=Setup(rounds=max(filter(None, self.builder.record.games.column("round")), default=None)),
        )
        return self.entrants.finish(event)

    def _player(self, text: str, line: int) -> None:
        match = _PLAYER.fullmatch(re.sub(r""" \w+=("[^"]*"|\S*)""", "", text))
        if not match or not (rank := rank_of_strength(match[3])):
            self.builder.problem(Reason("go_file.aga_player", text=text[:80]), line)
            return
        id = _id(match[1])
        first, _, last = self.settings.get(TEMPORARY_IDS, "").partition("-")
        is_temporary = not id.isdecimal() or (number_in(first) or math.inf) <= int(id) <= (number_in(last) or 0)
        family, comma, given = (part.strip() for part in match[2].partition(","))
        player = named(family, given) if comma else replace(named(family, ""), family_name="")
        self.entrants.add(id, replace(player, aga_id="" if is_temporary else id, rank=rank), Entry(rank=rank), line)

    def _game(self, text: str, line: int) -> None:
        words = text.split()
        if len(words) < 5:
            self.builder.problem(Reason("go_file.aga_game", text=text[:80]), line)
            return
        white, black = (self.entrants.find(_id(word), line) for word in words[:2])
        fields = Fields(self.builder, dict(zip(("winner", "handicap", "komi"), words[2:], strict=False)), line)
        result, handicap = fields.choice("winner", WINNERS, Result.UNFINISHED), fields.whole("handicap", 0, most=99)
        komi = fields.number("komi", 0.0)
        if komi.is_integer():
            komi += math.copysign(0.5, komi)  # The report drops the half point.
        if white is not None and black is not None:
            self.entrants.add_game(Game(white, black, result, round=self.round, handicap=handicap, komi=komi), line)


def _id(written: str) -> str:
    return written.upper().removeprefix("USA").lstrip("0") or "0"


def rank_of_strength(text: str) -> Rank | None:
    """A rank, perhaps with decimals (`3.4d`), or an AGA rating: 3.4 is 3d and -12.7 is 12k."""
    if (rating := number_in(text)) is not None:
        return rank_in(f"{max(int(abs(rating)), 1)}{'k' if rating < 0 else 'd'}")
    return rank_in(re.sub(r"\.\d+", "", text))


# Writes the American Go Association's results report.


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
