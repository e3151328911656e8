"""What the columns of a sheet are called, and which row names them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple


class Content(StrEnum):
    GAMES = "games"
    LADDER_LOG = "ladder log"
    PLAYERS = "players"


class Header(NamedTuple):
    content: Content
    line: int
    cells: Sequence[str]
    columns: Mapping[str, int]
    """Where each known column stands."""
    repeated: Sequence[str]
    """Headings that stand twice, so that it is not clear which column is meant."""


@lru_cache(maxsize=4096)
def heading_key(text: str) -> str:
    """Without case, accents, spacing or punctuation."""
    plain = unicodedata.normalize("NFKD", text[:80].casefold().replace("'s", "").replace("’s", ""))
    return "".join(filter(str.isalnum, plain))


def _headings(**columns: str) -> dict[str, tuple[str, int]]:
    """Each heading's column, and its place among that column's headings: the earlier wins where a sheet has two."""
    return {
        heading_key(heading): (column, place)
        for column, others in columns.items()
        for place, heading in enumerate([column, *others.split()])
    }


def _sides(column: str, words: str) -> dict[str, str]:
    """`White rank`, `rank (white)`, `白方段位` and the like, for both colours."""
    colours = {"white": "white w blanc blancs 白方 白棋 白", "black": "black b noir noirs 黑方 黑棋 黑"}
    return {
        side + column: " ".join(f"{colour}{word} {word}{colour}" for colour in names.split() for word in words.split())
        for side, names in colours.items()
    }


_NAMED = _sides("", "player name playername joueur nom 姓名 棋手 选手 選手")
_GAMES = _headings(
    white=f"blanc blancs 白方 白棋 白 执白 執白 白番 백 weiss blancas pw {_NAMED['white']}",
    black=f"noir noirs 黑方 黑棋 黑 执黑 執黑 黒 黒番 흑 schwarz negras pb {_NAMED['black']}",
    first="player1 playera joueur1 甲方 选手1",
    second="player2 playerb joueur2 乙方 选手2",
    result="results résultat résultats 结果 結果 比赛结果 对局结果 赛果 胜负 勝負 勝敗 결과 ergebnis resultado "
    "game_result outcome res score 比分 成绩",
    winner="won_by winning_player vainqueur gagnant 胜者 胜方 获胜者 获胜方 勝者 勝方",
    loser="perdant 负者 负方 败者 敗者",
    date="game_date date_played played_on played date_time timestamp 日期 比赛日期 对局日期 日付 날짜 datum fecha "
    "when day jour",
    time="start_time heure 时间 時間",
    event="event_name tournament tournament_name competition tournoi événement 比赛 赛事 比赛名称 赛事名称 比賽 大会",
    round="round_no round_number rd rnd ronde tour 轮次 轮 輪次 回合 runde ronda",
    table="table_no table_number board board_no échiquier 台号 台次 桌号",
    handicap="handicaps handicap_stones stones hcp hc hd ha 让子 让子数 讓子 置石",
    komi="贴目 貼目 贴子 コミ",
    size="board_size taille goban 棋盘 棋盘大小 路数",
    moves="move_count number_of_moves coups 手数 步数",
    time_control="tc cadence 用时 时限",
    kind="",
    colours="colors",
    requested="",
    **_sides("_rank", "rank r grade rang niveau 段位 级别 段级位 等级 棋力"),
    **_sides("_id", "id playerid 编号"),
)
_PLAYERS = _headings(
    name="full_name player_name student_name player student pupil child names players nom_complet nom_prénom "
    "nom_et_prénom joueur élève 姓名 名字 棋手 选手 学生 学员 氏名 名前 이름",
    family_name="last_name surname nom_de_famille nom 姓 姓氏",
    given_name="first_name forename given_names prénom 名",
    id="player_id student_id member_id identifiant 编号 学号",
    print_name="printed_name certificate_name name_on_certificate",
    native_name="chinese_name 中文名 中文姓名",
    aliases="alias also_known_as aka other_names 别名",
    club="school école 俱乐部 学校 单位",
    school_class="class class_name classe 班级 班級",
    household="family famille foyer 家庭",
    section="division 组别 組別",
    country="federation fed pays 国家",
    sex="gender sexe 性别",
    born="birth_date date_of_birth dob birthday birth_year year_of_birth naissance date_de_naissance 出生日期 出生年份",
    email="email_address mail courriel 邮箱 电子邮件 parent_email parents_email guardian_email contact_email 家长邮箱",
    egf_pin="egd_pin",
    aga_id="aga_number",
    ffg_licence="ffg_license",
    fide_id="fide_number",
    fide_title="",
    rank="entry_rank go_rank current_rank starting_rank kyu kyu_dan go_level rang 段位 级别 段级位 棋力",
    rating="elo rtg current_rating starting_rating initial_rating classement 等级分 积分",
    level="current_level niveau 水平",
    certificate="certificate_held current_certificate held certificat 证书",
    cga_rating="",
    cga_games="",
    as_of="",
    games="games_played rated_games parties 对局数",
    last_played="last_game",
    peak="peak_rating",
    titles="title titles_held title_held titres 称号",
    deviation="rd rating_deviation",
    volatility="",
    confidence="confiance",
    subscriber="abonné",
    anchor="",
)
_LADDER_LOG = _headings(
    time="date_time timestamp when heure 时间",
    date="day 日期",
    action="操作 动作",
    player="name player_name joueur 棋手 选手 姓名",
    opponent="adversaire 对手",
    value="valeur 数值 值",
)
_KINDS = (
    (
        Content.GAMES,
        _GAMES,
        ("white black result", "white black winner", "first second result", "first second winner", "winner loser"),
    ),
    (Content.LADDER_LOG, _LADDER_LOG, ("action player time", "action player date")),
    (Content.PLAYERS, _PLAYERS, ("name", "family_name")),
)
_ASIDE = re.compile(r"[(\[（].*")


def find_header(rows: Iterable[tuple[int, Sequence[str]]]) -> Header | None:
    """The first row that names the columns of games or of a log, else the one that names most of a player's."""
    best = None
    for line, cells in rows:
        for content, headings, needs in _KINDS:
            columns, repeated = _columns(cells, headings)
            if any(columns.keys() >= set(needed.split()) for needed in needs):
                columns = _beside_sides(cells, columns) | columns
                header = Header(content, line, cells, columns, repeated)
                if content is not Content.PLAYERS:
                    return header
                # A title such as "Players" gives way to a "Name" below it.
                if best is None or len(columns) > len(best.columns) or _is_title(best, header):
                    best = header
    return best


def _beside_sides(cells: Sequence[str], columns: Mapping[str, int]) -> dict[str, int]:
    """In `White, Rank, Black, Rank` a heading belongs to the side that it follows, or else that it precedes."""
    if "white" not in columns or "black" not in columns:
        return {}
    found: dict[str, int] = {}
    keys = dict(enumerate(map(heading_key, cells)))
    for step in (-1, 1, 2):
        key = keys.get(columns["white"] + step, "")
        column = _GAMES.get(f"white{key}", ("",))[0].removeprefix("white")
        if column and key == keys.get(columns["black"] + step) and list(keys.values()).count(key) == 2:
            found |= {side + column: columns[side] + step for side in ("white", "black")}
    return found


def _is_title(upper: Header, lower: Header) -> bool:
    return len(upper.columns) == 1 and heading_key(lower.cells[min(lower.columns.values())]) == "name"


def missing_game_columns(rows: Iterable[tuple[int, Sequence[str]]]) -> tuple[int, list[str]] | None:
    """The line that looks most like the header of a games sheet, and the columns that it lacks."""
    for line, cells in rows:
        columns, _ = _columns(cells, _GAMES)
        missing = [name for name in ("white", "black", "result") if name not in columns]
        if len(missing) == 1 or (missing and "opponent" in _columns(cells, _LADDER_LOG)[0]):
            return line, missing
    return None


def nameless_players_header(rows: Iterable[tuple[int, Sequence[str]]]) -> int | None:
    """The line that has headings of a players sheet, in a sheet where none is for the names."""
    return next((line for line, cells in rows if len(cells) > 1 and _columns(cells, _PLAYERS)[0]), None)


def _columns(cells: Sequence[str], headings: Mapping[str, tuple[str, int]]) -> tuple[dict[str, int], list[str]]:
    found: dict[str, list[tuple[int, int]]] = {}
    for index, cell in enumerate(cells):
        if cell and (known := _known(cell, headings)):
            found.setdefault(known[0], []).append((known[1], index))
    ranked = {column: sorted(places) for column, places in found.items()}
    repeated = [cells[places[0][1]] for places in ranked.values() if len(places) > 1 and places[0][0] == places[1][0]]
    return {column: places[0][1] for column, places in ranked.items()}, repeated


def _known(cell: str, headings: Mapping[str, tuple[str, int]]) -> tuple[str, int] | None:
    """A heading with an aside, such as `Confidence (%)`, ranks after every exact one."""
    if exact := headings.get(heading_key(cell)):
        return exact
    loose = headings.get(heading_key(_ASIDE.sub("", cell[:80])))
    return loose and (loose[0], loose[1] + len(headings))
