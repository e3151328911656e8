"""Traditional Chinese, derived from the Simplified with OpenCC: Taiwan's characters and words."""

import re

from babel.messages import Catalog
from opencc import OpenCC

_MENDED = {
    # OpenCC takes these for a programmer's words.
    "迴圈": "循環",
    "釋出": "發布",
    "專案": "項目",
    "稽核": "審核",
    "型別": "類型",
    "程式碼": "代碼",
    "檢視": "查看",
    "許可權": "權限",
    "資料資料夾": "資料存放夾",
    # It divides these wrongly: 棋手表 is a players sheet, and 手錶 a wristwatch.
    "手錶": "手表",
    "摺合": "折合",
    "換髮": "換發",
    "回復": "回覆",
    "匯總": "彙總",
    "併產生": "並產生",
    "併發": "並發",
    # It leaves these as the mainland writes them.
    "發佈": "發布",
    "宣佈": "宣布",
    "公佈": "公布",
    "賬": "帳",
    "郵箱": "信箱",
    "二維碼": "QR碼",
    "聯網": "連網",
    "訪問": "存取",
    "只能通過": "只能透過",
    "國際象棋": "西洋棋",
    "“": "「",
    "”": "」",
    "‘": "『",
    "’": "』",
}
_WRONG = re.compile(f"一併|{'|'.join(_MENDED)}")  # 一併 is right, whatever follows
_CONVERTER = OpenCC("s2twp")


def in_traditional(text: str) -> str:
    return _WRONG.sub(lambda found: _MENDED.get(found[0], found[0]), _CONVERTER.convert(text))


def convert(catalogue: Catalog) -> None:
    for message in catalogue:
        if message.id and (words := message.string):
            message.string = in_traditional(words) if isinstance(words, str) else tuple(map(in_traditional, words))
