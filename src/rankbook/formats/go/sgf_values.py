"""The values of SGF's game properties, as servers and editors really write them. None is one that cannot be read."""

import re
from collections.abc import Mapping

from rankbook.formats.fields import number_in, rank_in
from rankbook.formats.go.clocks import Clock, Overtime
from rankbook.formats.sheets import cells
from rankbook.formats.sheets.results import OTHER_WAY, Style, typed_result
from rankbook.model.games import Result
from rankbook.model.ranks import Rank

_WINNER = re.compile(
    r"(?:(?P<white>w|white)|b|black) ?(?:\+|(?:wins|won)\b)(?P<how>.*)"
    r"|(?:(?P<east_white>[白백])|[黑黒흑])(?P<east_how>[^白백黑黒흑负負败敗패]*[胜勝승][^白백黑黒흑]*)"
)
_MOVES_FIRST = re.compile(r"^[共全]?\d+ ?[手수](?:完|以下略|끝)?[ ,、]*")
_FORFEIT = re.compile(r"^ ?(?:by )?(?:f|forfeit|default)\b|不[战戦戰]|부전|기권|弃权")
_NO_WINNER = {
    Result.DRAW: re.compile(r"0$|(?:draw|jigo)\b|ジゴ|持碁|和[棋局]|빅"),
    Result.BOTH_LOSE: re.compile(r"both los[et]|両負"),
    Result.UNFINISHED: re.compile(r"$|(?:void|unknown|(?:left )?unfinished|no result)\b|[无無]胜?勝?[负負]|打ち?掛"),
}
_KOMI_IN_POINTS = re.compile(r"[黒黑]?(\d{1,3})目(半)?(?:コミ出し)?")
_KOMI_IN_STONES = re.compile(r"(?:黑贴)?(\d)又([13])/4子")
_FOX_KOMI = 200
"""From here up a komi is in hundredths, whoever wrote it."""
_MOST_KOMI_STONES = 4
"""A komi in hundredths from 200 up to this counts stones. A larger one, such as 650, counts points."""
_FIRST_DATE = re.compile(r"[12]\d{3}[-./]\d\d?[-./]\d\d?(?:[ T]\d\d?:\d\d(?::\d\d)?)?|^[12]\d{3}(?:-\d\d)?(?=[,~]|$)")
_SIZE = re.compile(r"(\d\d?)(?: ?[:x] ?\1)?路?")
_OVERTIMES = {
    Overtime.BYO_YOMI: re.compile(r"\d{1,3} ?x ?(?P<seconds>\d{1,6})s? byo-?yomi"),
    Overtime.CANADIAN: re.compile(r"(?P<moves>\d{1,3})/(?P<seconds>\d{1,6}) canadian"),
    Overtime.INCREMENT: re.compile(r"(?P<seconds>\d{1,6}) fischer|fischer (?P<after>\d{1,6})"),
}


def result(text: str) -> Result | None:
    plain = _MOVES_FIRST.sub("", cells.plain(text[:200]))
    if won := _WINNER.fullmatch(plain):
        black = Result.BLACK_BY_FORFEIT if _FORFEIT.search(won["how"] or won["east_how"] or "") else Result.BLACK_WINS
        return OTHER_WAY[black] if won["white"] or won["east_white"] else black
    for outcome, words in _NO_WINNER.items():
        if words.match(plain):
            return outcome
    typed = typed_result(plain)
    # In Go, `1-0` may well put Black first.
    if typed and (typed.style in (Style.COLOUR, Style.B) or typed.result in (Result.DRAW, Result.UNFINISHED)):
        return typed.result
    return None


def komi(text: str, *, fox: bool) -> float | None:
    """Fox counts in hundredths, and Chinese rules in stones, which are two points each: 375 is 3¾ stones, or 7.5."""
    plain = cells.plain(text)
    if points := _KOMI_IN_POINTS.fullmatch(plain):
        return int(points[1]) + 0.5 * bool(points[2])
    if stones := _KOMI_IN_STONES.fullmatch(plain):
        return 2 * int(stones[1]) + int(stones[2]) / 2
    if (number := number_in(plain)) is None:
        return None
    if abs(number) >= _FOX_KOMI or (fox and number and number % 25 == 0):
        number /= 100
        if 2 <= number <= _MOST_KOMI_STONES:
            return 2 * number
    if abs(number) >= _FOX_KOMI:
        return None
    return 2 * number if number % 0.5 == 0.25 else number


def stones(text: str) -> int | None:
    number = number_in(text.removesuffix("子"))
    return int(number) if number is not None and number.is_integer() and 0 <= number < 100 else None


def size(text: str) -> int | None:
    """Of a square board."""
    match = _SIZE.fullmatch(text)
    return int(match[1]) or None if match else None


def rank(text: str) -> Rank | None:
    """The rank among titles and remarks: `9p, Meijin`, `6d ama`, and Fox's professional `P9段`."""
    plain = re.sub(r"^(?:p|职业)(.{1,2})段", r"\1p", cells.plain(text[:40]))
    return rank_in(re.sub(r"业余|アマ|아마|\bama(?:teur)?\b|[,(].*", "", plain))


def first_date(text: str) -> str:
    """Of a game that went on for several days."""
    found = _FIRST_DATE.search(text[:200])
    return found[0] if found else text


def time_control(properties: Mapping[str, str]) -> str:
    main, overtime = properties.get("TM", ""), properties.get("OT", "")
    if (seconds := number_in(main)) is None or "LT" in properties:
        return " ".join(filter(None, (main, overtime, properties.get("LT"))))
    minutes = round(seconds / 60, 2)
    if period := number_in(properties.get("TT", "")):
        return str(Clock(Overtime.BYO_YOMI, minutes, period))
    for kind, pattern in _OVERTIMES.items():
        if match := pattern.fullmatch(overtime.lower()):
            figures = match.groupdict()
            return str(Clock(kind, minutes, int(figures["seconds"] or figures["after"]), int(figures.get("moves", 1))))
    if overtime and overtime.lower() not in ("none", "absolute"):
        return f"{minutes:g} min, {overtime}"
    return str(Clock(Overtime.INCREMENT, minutes)) if minutes > 0 else ""
