"""The names that organisers give to an opponent who stands for the bye."""

import re
import unicodedata

_DUMMIES = frozenset(
    {
        *("bye", "byebye", "byeplayer", "playerbye", "dummy", "dummyplayer", "playerdummy", "noopponent"),
        *("spielfrei", "freilos", "exempt", "descansa", "descanso", "riposo", "pauza", "oneven"),
        *("轮空", "輪空", "空轮", "不戦勝", "부전승"),
    }
)
_NOT_LETTERS = re.compile(r"[\W_]+")


def is_dummy(name: str) -> bool:
    """Whole names only, in any case and spacing: "Bye Player" and "-BYE-" are dummies, "Bye, Anna" is a person."""
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFKC", name).casefold()) in _DUMMIES
