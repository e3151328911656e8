"""A list of entrants as a teacher types or pastes it: `Mei Lin 15k`, `Omar Aziz, 1250, Maple School`."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import replace

from rankbook.formats.reading import read_sources
from rankbook.formats.sheets.headers import find_header
from rankbook.formats.source import Source
from rankbook.model.players import Player, name_key
from rankbook.model.ranks import Rank, looks_chinese
from rankbook.model.reasons import Note, Place, Reason, Refusal
from rankbook.model.record import Record

_BULLET = re.compile(r"^(?:\d{1,4}[.)、]\s*|\d{1,4}\s+|[-*•]\s+)")
_STRENGTH = re.compile(
    r"(?<!\d)(?:(?P<rating>\d{3,4})\b|\d{1,2} ?[^\W\d]+[+?]?|(?<=[\s,;(])[初一二三四五六七八九十]{1,3}[级級段])"
)
_NO_STRENGTH = re.compile(r"(?i)(?<=[\s,;(])(beginner|novice|unranked|unrated|d[ée]butante?|初学者?|无级别)\b")
_AROUND = " \t,;:()-–、"


def read_pasted(text: str, name: str) -> Record:
    """With a line of headings it is a players sheet. Otherwise a rank or rating parts each name from its school."""
    lines = [
        (number, line) for number, line in enumerate(unicodedata.normalize("NFC", text).splitlines(), 1) if line.strip()
    ]
    if lines and find_header([(1, re.split(r"[\t,;]", lines[0][1]))]):
        return read_sources([], Source.of(text, name))
    record, problems, seen = Record(), [], dict[str, int]()
    for number, line in lines:
        try:
            player = _player(_BULLET.sub("", line.translate(_NARROW).strip()))
        except Refusal as refusal:
            problems.append(Note(refusal.reason, Place(name, number)))
            continue
        if (earlier := seen.setdefault(name_key(player.name), number)) == number:
            record.players[number] = player
        elif record.players[earlier] != replace(player, name=record.players[earlier].name):
            problems.append(Note(Reason("sheet.player_twice", name=player.name, line=earlier), Place(name, number)))
    if problems:
        raise Refusal(*problems)
    if looks_chinese(text):
        record.notes.append(Note(Reason("handicap.chinese_scale")))
    return record


_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | {0x3000: 0x20, 0xA0: 0x20}
"""What a Chinese or Japanese keyboard types for digits, letters and commas."""


def _player(line: str) -> Player:
    name, school, rank, rating = line, "", None, None
    if found := _STRENGTH.search(line):
        with suppress(ValueError):
            rank, rating = (None, float(found["rating"])) if found["rating"] else (Rank.parse(found[0]), None)
            name, school = line[: found.start()], line[found.end() :]
    elif found := _NO_STRENGTH.search(line):
        name, school = line[: found.start()], line[found.end() :]
    name = name.strip(_AROUND)
    if not name or re.search(r"\d", name):
        raise Refusal(Reason("day.line_unread", line=line[:80]))
    family, *rest = re.split(r"[\t,;]+", name)
    if rest and (len(rest) > 1 or "," not in name or " " in family.strip()):
        raise Refusal(Reason("day.line_columns", line=line[:80].replace("\t", " | ")))
    return Player(" ".join(name.split()), rank=rank, rating=rating, club=" ".join(school.strip(_AROUND).split()))
