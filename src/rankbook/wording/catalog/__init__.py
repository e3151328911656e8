"""The English words for every reason: the key `cga.earns` is `CGA["earns"]` in `ratings.py`."""

from functools import cache
from importlib import import_module

from rankbook.wording.messages import Message

_SUBJECTS_IN = {
    "general": "common cli rulebook editor",
    "ratings": "rating cga sca igs egf fide glicko2 strength handicap",
    "advice": "advice backtest simulation",
    "reading": "file sheet crosstable game_record go_file trf entrants",
    "writing": "export needs document printout",
    "pairing": "tournament pairing dutch round_robin keizer knockout lesson",
    "standings": "standings tiebreak teams season",
    "events": "day entries pasted sections cups squads",
    "book": "book people names matching importing audit verify backup",
    "awards": "awards fees exchange federation",
    "ladders": "ladder ladders",
    "serving": "accounts api serve hosting mail letters outbox publishing",
}
MODULES = {subject: module for module, subjects in _SUBJECTS_IN.items() for subject in subjects.split()}
"""By subject, which is the part of a key before its dot."""


@cache
def messages_of(subject: str) -> dict[str, Message]:
    """Its module is imported on first use, so that a small command loads few words."""
    found: dict[str, Message] = getattr(import_module(f"{__name__}.{MODULES[subject]}"), subject.upper())
    return found
