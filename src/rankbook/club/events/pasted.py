"""A list of entrants as a teacher types or pastes it: `Mei Lin 15k`, `Omar Aziz, Maple School, 2015, 1250`."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from rankbook.club.book.names import EAST_ASIAN, search_words
from rankbook.formats.reading import read_sources
from rankbook.formats.sheets.headers import find_header
from rankbook.formats.source import Source
from rankbook.model.players import Player, name_key
from rankbook.model.ranks import Rank, looks_chinese
from rankbook.model.reasons import Note, Place, Reason, Refusal
from rankbook.model.record import Record
from rankbook.tournament.pairing.checks import MOST_PLAYERS

GUESSES = frozenset(
    {"pasted.school_guessed", "pasted.name_guessed", "pasted.year_guessed", "pasted.heading_guessed"}
    | {"pasted.school_doubted", "pasted.odd_one"}
)
"""The keys of the notes about a line that could be read in two ways. Somebody should look before it is saved."""

_LONGEST_LINE = 400
_TITLE_LINES = 10
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | {0x3000: 0x20, 0xA0: 0x20, 0x202F: 0x20}
_NARROW |= dict.fromkeys((0, 0x200B, 0x200E, 0x200F, 0x2060, 0xFEFF), 0x20) | {0x3010: 0x28, 0x3011: 0x29}
"""What a Chinese or Japanese keyboard types for digits, letters and commas, and what cannot be seen."""
_BULLET = re.compile(r"^(?:\d{1,4}[.)、](?!\d)\s*|\d{1,4}[\s,;]+(?!(?i:kyu|dan|k|d)\b)|[-*•·]\s+)")
_CELL = re.compile(r'\s*"((?:[^"]|"")*)"\s*(?=[\t,;|]|$)|((?:(?! [-–—/] |   )[^\t,;|、():])+)')
_CERTIFICATE = r"(?P<held>(?:holds|held|cert(?:ificate?)?\.?|证书) ?)?"
_IN_DIGITS = r"(?<!\d)\d{1,2}(?:st|nd|rd|th|er|ème|e)?[ -]?(?:[级級段]|[^\W\d]+)[+?]?"
_RANK = rf"(?P<rank>{_IN_DIGITS}|(?<!\S)[初一二三四五六七八九十]{{1,3}}[级級段])"
_WITH_RANK = re.compile(rf"(?i){_CERTIFICATE}{_RANK}")
_NUMBER = re.compile(
    r"(?i)(?:\b(?P<word>born|b\.|née?|elo|rating|rated|no\.?|ps) ?|(?P<sign>#))?"
    r"(?<!\d)(?<!\d\.)(?P<n>\d{3,4})(?:\.0+)?年?(?!\w|\.\d)"
)
_BIRTHDAY = re.compile(r"(?<!\d)(?:(?P<iso>\d{4})[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?P<year>\d{4}))(?!\d)")
_EMAIL = re.compile(r"[^\s@]+@[^\s@]+\.[^\s@]+")
_CLASS = re.compile(
    r"(?i)(?<!\w)(?:gr\.?|grade|class|classe|year) ?\d{1,2}[a-z]?(?!\w)|[\d一二三四五六七八九]年级(?:\w班)?"
)
_SHORT_CLASS = re.compile(r"\d{1,2}[A-Za-z]")
_SCHOOL_WORD = re.compile(
    r"(?i)\b(?:school|academy|club|college|collège|elementary|primary|secondary|institute|cent(?:er|re)|dojo"
    r"|(?P<first>[ée]cole|lyc[ée]e|acad[ée]mie))\b|学校|學校|小学|小學|中学|中學|学院|棋院|棋社|棋校|道场|俱乐部|학교"
)
_LEVELS = {
    **dict.fromkeys(("beginner", "novice", "débutant", "débutante", "debutant", "初学者", "初学", "初级"), "Beginner"),
    **dict.fromkeys(("intermediate", "intermédiaire", "中级"), "Intermediate"),
    **dict.fromkeys(("advanced", "avancé", "avancée", "高级"), "Advanced"),
    **dict.fromkeys(("unranked", "unrated", "无级别"), ""),
}
_SEXES = dict.fromkeys(("m", "male", "boy", "男"), "M") | dict.fromkeys(("f", "female", "girl", "女"), "F")
_ANYBODY = re.compile(
    r"(?i)(players?|entr(y|ies|ants)|names?|students?|pupils|children|list|participants|joueurs|名单)"
)
_NO_PLAYER = re.compile(r"(?i)```|sep=|# ?[^\W\d]|(?:grand |sub)?totals?\b|合计|总计")
_NOT_IN_A_NAME = re.compile(r"[\d<>=&#`]")
_BLANK_CELL = re.compile(r"(?i)#?n/a|none|null|nan")
_NATIVE = re.compile(f"{EAST_ASIAN}+")
_AROUND = " \t,;:-–—、\"'*"
_YOUNGEST, _OLDEST_CHILD, _OLDEST = 3, 20, 100


@dataclass(frozen=True)
class Hints:
    """What the club knows, which settles where a name ends and what a number or a heading means."""

    sport: str = ""
    schools: Collection[str] = ()
    sections: Collection[str] = ()
    levels: Collection[str] = ()
    year: int = field(default_factory=lambda: date.today().year)


def read_pasted(text: str, name: str, hints: Hints | None = None) -> Record:
    """With a line of headings it is a players sheet. Otherwise the players are numbered by their lines."""
    text = unicodedata.normalize("NFC", text)
    lines = [(n, line) for n, line in enumerate(text.splitlines(), 1) if any(map(str.isalnum, line))]
    if len(lines) > 2 * MOST_PLAYERS:  # with room for headings
        raise Refusal(Reason("day.too_many_entries", most=MOST_PLAYERS))
    if any(_is_header(re.split(r"[\t,;|]", line.translate(_NARROW))) for _, line in lines[:_TITLE_LINES]):
        return read_sources([], Source.of(text.translate(_NARROW), name))
    reader, record, problems = _PasteReader(hints or Hints(), [line for _, line in lines]), Record(), []
    first: dict[Player, int] = {}
    for number, line in lines:
        try:
            player, notes = reader.read(line)
        except Refusal as refusal:
            problems.append(Note(refusal.reason, Place(name, number)))
            continue
        if player and (earlier := first.setdefault(replace(player, name=name_key(player.name)), number)) != number:
            notes = [Reason("pasted.repeated", name=player.name, line=earlier)]
        elif player:
            record.players[number] = player
        record.notes += [Note(note, Place(name, number)) for note in notes]
    record.notes += [
        Note(Reason("pasted.odd_one", name=it.name), Place(name, n)) for n, it in _odd_ones(record.players)
    ]
    if problems or not record.players:
        raise Refusal(*problems or [Note(Reason("pasted.nobody"), Place(name))])
    if looks_chinese("".join(found["rank"] for found in _WITH_RANK.finditer(text) if "年" not in found["rank"])):
        record.notes.append(Note(Reason("handicap.chinese_scale")))
    return record


def _odd_ones(players: Mapping[int, Player]) -> list[tuple[int, Player]]:
    """A line or two without a rank or rating, above or below many that have one, may be a title or a signature."""
    strong = [number for number, it in players.items() if it.rank or it.rating or it.level or it.certificate]
    outside = [(n, it) for n, it in players.items() if strong and not strong[0] <= n <= strong[-1]]
    return outside if len(outside) < len(strong) == len(players) - len(outside) else []


def _is_header(cells: list[str]) -> bool:
    """One heading over lines such as “Mei Lin 15k” names no column."""
    header = find_header([(1, [cell.strip(' "') for cell in cells])])
    return header is not None and sum(bool(cell.strip()) for cell in cells) > 1


def _is_title(text: str) -> bool:
    """“Players”, or headings with only spaces between them."""
    header = find_header([(1, text.split())])
    return bool(_ANYBODY.fullmatch(text) or (header and len(header.columns) == len(header.cells)))


def _key(text: str) -> str:
    return " ".join(search_words(text))


class _PasteReader:
    def __init__(self, hints: Hints, lines: list[str]) -> None:
        self.hints = hints
        self.levels = _LEVELS | {level.casefold(): level for level in hints.levels}
        words = "|".join(map(re.escape, sorted(self.levels, key=len, reverse=True)))
        self.level = re.compile(rf"(?i)(?<!\S)({words})\s*$")
        self.sections = {_key(section): section for section in hints.sections}
        self.schools = {_key(school) for school in hints.schools}
        self.above: dict[str, Any] = {}
        """What the last heading says of the lines below it."""
        self.endings = Counter[str]()
        self.after_names = Counter[str]()
        self.length = len(lines)
        for line in lines:
            with suppress(Refusal):
                name, *others = self._take_apart(line, {}, []) or [""]
                plain = [text for text in others if " " in name and not _NATIVE.search(text)]
                self.schools.update(map(_key, [*plain, *filter(_SCHOOL_WORD.search, others)]))
                self.after_names.update(map(_key, others))
                self.endings.update(_key(name).split()[2:][-1:])

    def read(self, line: str) -> tuple[Player | None, list[Reason]]:
        """No player for a title or a heading."""
        found: dict[str, Any] = {}
        notes: list[Reason] = []
        written = _BULLET.sub("", line.translate(_NARROW).strip()).strip()
        if _NO_PLAYER.match(written):
            return None, [Reason("pasted.title", text=_shown(written))]
        texts = self._take_apart(line, found, notes)
        if heading := self._heading(written, texts, found):
            return None, [heading]
        if texts[1:] and self._leads_with_school(written, texts[0]):
            texts = [*texts[1:], texts[0]]
        name, others = self._name(written, texts, line, notes)
        for text in others:
            self._place(text, name, found, line)
        if "club" not in found:
            name = self._without_school(name, found, notes)
        elif self._may_be_no_school(found):
            notes.append(Reason("pasted.school_doubted", school=found["club"]))
        if not name or _NOT_IN_A_NAME.search(name):
            raise Refusal(Reason("pasted.unread", line=_shown(line)))
        if _SCHOOL_WORD.search(name) and not notes:
            notes.append(Reason("pasted.odd_one", name=name))
        natives = _NATIVE.findall(name)
        if natives and "native_name" not in found and " " in (latin := " ".join(_NATIVE.sub(" ", name).split())):
            name, found["native_name"] = latin, "".join(natives)
        return Player(name, **self.above | found), notes

    def _take_apart(self, line: str, found: dict[str, Any], notes: list[Reason]) -> list[str]:
        """Puts ranks, numbers and the like into `found`, and gives the words that stood between them."""
        if len(line) > _LONGEST_LINE:
            raise Refusal(Reason("pasted.unread", line=_shown(line)))
        texts: list[str] = []
        numbers: list[int] = []
        for quoted, plain in _CELL.findall(_BULLET.sub("", line.translate(_NARROW).strip())):
            cell = " ".join((quoted.replace('""', '"') or plain).split())
            if texts and cell.casefold() in _SEXES:
                found["sex"] = _SEXES[cell.casefold()]
                continue
            pieces = (piece.strip(_AROUND) for piece in self._without_figures(cell, found, numbers, line))
            texts += [piece for piece in pieces if any(map(str.isalnum, piece)) and not _BLANK_CELL.fullmatch(piece)]
        self._settle_numbers(numbers, found, line, notes)
        return texts

    def _without_figures(self, cell: str, found: dict[str, Any], numbers: list[int], line: str) -> Iterator[str]:
        def keep(name: str, value: object) -> str:
            if name in found:
                raise Refusal(Reason("pasted.two_players", line=_shown(line)))
            found[name] = value
            return "\t"

        def rank(match: re.Match[str]) -> str:
            try:
                return keep("certificate" if match["held"] else "rank", Rank.parse(match["rank"]))
            except ValueError:
                return match[0]

        def number(match: re.Match[str]) -> str:
            word, before = (match["word"] or "").casefold(), match.string[: match.start()].rpartition("\t")[2]
            in_a_name = len(match["n"]) == 3 and _SCHOOL_WORD.search(before) and ("rank" in found or numbers)
            if match["sign"] or word.rstrip(".") in ("no", "ps") or in_a_name:
                return match[0]
            if word:
                return keep("rating", float(match["n"])) if word[0] in "er" else keep("born", match["n"])
            numbers.append(int(match["n"]))
            return "\t"

        cell = re.sub(r"(?<= )[男女](?!\S)", lambda match: keep("sex", _SEXES[match[0]]), cell)
        cell = _EMAIL.sub(lambda match: keep("email", match[0].strip("<>")), cell)
        cell = _BIRTHDAY.sub(lambda match: keep("born", _birthday(match, line)), cell)
        cell = _CLASS.sub(lambda match: keep("school_class", match[0]), cell)
        for piece in _NUMBER.sub(number, _WITH_RANK.sub(rank, cell)).split("\t"):
            yield self.level.sub(lambda match: keep("level", self.levels[match[1].casefold()]), piece)

    def _settle_numbers(self, numbers: list[int], found: dict[str, Any], line: str, notes: list[Reason]) -> None:
        """2015 is a birth year beside a rank or a rating, and in Go. Alone in chess it may be either."""
        ages = {number: self.hints.year - number for number in numbers}
        years = [number for number in numbers if _YOUNGEST <= ages[number] <= _OLDEST and "born" not in found]
        childs = [year for year in years if ages[year] <= _OLDEST_CHILD]
        has_strength = len(numbers) > 1 or found.keys() & {"rank", "rating", "level"} or self.hints.sport == "go"
        if years and has_strength:
            year = (childs or years)[0]
            found["born"] = str(year)
            numbers.remove(year)
            if len(childs) != 1:
                notes.append(Reason("pasted.year_guessed", number=str(year), meaning=Reason("pasted.birth_year")))
        elif childs:
            notes.append(Reason("pasted.year_guessed", number=str(childs[0]), meaning=Reason("pasted.rating")))
        if len(numbers) + ("rating" in found) > 1:
            raise Refusal(Reason("pasted.two_players", line=_shown(line)))
        if numbers:
            found["rating"] = float(numbers[0])

    def _heading(self, written: str, texts: list[str], found: Mapping[str, Any]) -> Reason | None:
        text = written.strip(_AROUND)
        if _is_title(text):
            return Reason("pasted.title", text=text)
        if section := self.sections.get(_key(text)):
            self.above["section"] = section
            return Reason("pasted.section_heading", text=section)
        is_school = not found and len(texts) == 1 and self._is_school(text) and not self._split(text)
        if not (is_school or written.rstrip(' \t,;"').endswith(":")):
            return None
        if found.keys() == {"school_class"} and not texts:
            self.above["school_class"] = found["school_class"]
            return Reason("pasted.class_heading", text=text)
        if found or text.casefold().removesuffix("s") in self.levels:
            return Reason("pasted.title", text=text)
        self.above = {name: it for name, it in self.above.items() if name == "section"} | {"club": text}
        return Reason("pasted.school_heading" if is_school else "pasted.heading_guessed", text=text)

    def _name(self, written: str, texts: list[str], line: str, notes: list[Reason]) -> tuple[str, list[str]]:
        """The first words of the line. “Lin, Mei” is one name, unless the second word is plainly something else."""
        if not texts:
            raise Refusal(Reason("pasted.unread", line=_shown(line)))
        first, second = [*texts, ""][:2]
        joined = re.match(rf"{re.escape(first)} ?, ?{re.escape(second)}(?P<comma> ?,)?", written)
        is_other = self._is_school(second) or _key(second) in self.sections or re.search(r"\d", second)
        if second and not is_other and self._is_in_two_columns(written, first, second):
            notes.append(Reason("pasted.name_guessed", name=f"{first} {second}"))
            return f"{first} {second}", texts[2:]
        if not (second and joined) or is_other or " " in first or _NATIVE.search(first + second) or "，" in line:
            return first, texts[1:]
        if joined["comma"] and not texts[2:]:
            notes.append(Reason("pasted.name_guessed", name=f"{first}, {second}"))
        return f"{first}, {second}", texts[2:]

    def _is_in_two_columns(self, written: str, first: str, second: str) -> bool:
        """As a spreadsheet keeps given and family names. What most lines have in the second is a school."""
        is_usual = self.after_names[_key(second)] > max(2, self.length / 2)
        in_cells = re.match(rf"{re.escape(first)} *[\t;|] *{re.escape(second)}", written)
        return bool(in_cells) and not (is_usual or " " in first or _NATIVE.search(first + second))

    def _may_be_no_school(self, found: Mapping[str, Any]) -> bool:
        """A school that nobody else has may be a remark such as “paid”, or the next child of a list on one line."""
        school = found["club"]
        if self.after_names[_key(school)] > 1 or _SCHOOL_WORD.search(school):
            return False
        is_a_name = found.keys() == {"club"} and (" " in school or _NATIVE.fullmatch(school))
        return bool(school.islower() or is_a_name) and _key(school) not in map(_key, self.hints.schools)

    def _place(self, text: str, name: str, found: dict[str, Any], line: str) -> None:
        """Words after the name."""
        is_native = _NATIVE.fullmatch(text) and len(text) <= 4 and not _NATIVE.search(name)
        if _key(text) in self.sections and "section" not in found:
            found["section"] = self.sections[_key(text)]
        elif _SHORT_CLASS.fullmatch(text) and "school_class" not in found:
            found["school_class"] = text
        elif is_native and not self._is_school(text) and "native_name" not in found:
            found["native_name"] = text
        elif not re.search(r"[^\W\d]", text) or re.fullmatch(r"\d+ ?\w{1,3}", text):
            raise Refusal(Reason("pasted.unread", line=_shown(line)))
        elif found.setdefault("club", text) != text:
            raise Refusal(Reason("pasted.columns", line=_shown(line)))

    def _without_school(self, name: str, found: dict[str, Any], notes: list[Reason]) -> str:
        """In `Mei Lin Maple School 15k` nothing but the words shows where the name ends."""
        words = name.split()
        if split := self._split(name):
            at, is_sure = split
            name, found["club"] = " ".join(words[:at]), " ".join(words[at:])
            notes += [] if is_sure else [Reason("pasted.school_guessed", name=name, school=found["club"])]
        elif self._may_end_in_a_school(words) and "club" not in self.above:
            notes.append(Reason("pasted.name_guessed", name=name))
        return name

    def _split(self, text: str) -> tuple[int, bool] | None:
        """The word at which a school starts, and whether that is certain."""
        words = text.split()
        if not words or _key(text) in self.schools:
            return None
        if known := [at for at in range(1, len(words)) if _key(" ".join(words[at:])) in self.schools]:
            at = known[0]
            is_native = bool(_NATIVE.fullmatch(words[0]))
            return (at, True) if at > 1 or is_native or _SCHOOL_WORD.search(text) else None
        marks = [(at, found) for at, word in enumerate(words) if (found := _SCHOOL_WORD.search(word))]
        if words[1:] and len(words[0]) > 1 and all(map(_NATIVE.match, words)) and (marks or len(words[0]) > 2):
            return len(words) - 1, bool(marks)
        if marks and (marks[0][1]["first"] or _NATIVE.match(words[marks[0][0]])):
            return (marks[0][0], True) if marks[0][0] else None
        return (min(2, marks[0][0] - 1), marks[0][0] == 3) if marks and marks[0][0] > 1 else None

    def _may_end_in_a_school(self, words: list[str]) -> bool:
        if len(words) == 2 and all(map(_NATIVE.fullmatch, words)):
            return min(map(len, words)) > 1
        latin = [word for word in words if not _NATIVE.fullmatch(word) and not word.islower()]
        return len(latin) > 3 or (len(words) > 2 and self.endings[_key(" ".join(words)).split()[-1]] > 1)

    def _leads_with_school(self, written: str, first: str) -> bool:
        is_marked = written.startswith(f"{first}:") or _SCHOOL_WORD.search(first)
        return bool(is_marked) and self._is_school(first) and not self._split(first)

    def _is_school(self, text: str) -> bool:
        return _key(text) in self.schools or bool(_SCHOOL_WORD.search(text))


def _birthday(match: re.Match[str], line: str) -> str:
    """Only the year of a date that could be day-first or month-first."""
    if match["year"]:
        return match["year"]
    try:
        return date(*map(int, re.split(r"[-/.]", match[0]))).isoformat()
    except ValueError as error:
        raise Refusal(Reason("pasted.no_such_day", line=_shown(line), day=match[0])) from error


def _shown(line: str) -> str:
    return line.strip()[:80].replace("\t", " | ")
