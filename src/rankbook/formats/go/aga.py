"""The American Go Association's results report."""

import math
import re
from dataclasses import replace

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.entrants import Entrants
from rankbook.formats.fields import Fields, number_in, numbered_lines, rank_in
from rankbook.formats.go.people import named
from rankbook.formats.source import Source
from rankbook.model.events import Entry, Event, Setup, Sport
from rankbook.model.games import Game, Result
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason
from rankbook.model.record import Record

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
