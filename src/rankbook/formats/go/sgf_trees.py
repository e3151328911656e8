"""SGF's grammar: each game's own properties and the length of its main line, found without building its tree."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.limits import DEEPEST_NESTING, LONGEST_CELL
from rankbook.model.reasons import Reason

START = re.compile(r"\((?=\s{0,99}(?:;\s{0,99}){0,9}[A-Z][A-Za-z]{0,30}\s{0,9}\[)")
_TOKEN = re.compile(
    r"(?P<moves>(?:;[BW]\[[a-z]{0,2}\]\s{0,9}){1,500})"
    r"|(?P<name>[A-Za-z]{1,30})\s{0,9}\[(?P<value>[^\]]*)\]"
    r"|\[[^\]]*\]|(?P<cut>\[)|(?P<open>\()|(?P<close>\))"
)
_LOWER_CASE = dict.fromkeys(range(ord("a"), ord("z") + 1))
_BACKSLASH, _BRACKET = "\x01", "\x02"
"""Stand for the escaped characters, so that every bracket that is left ends a value."""
_UNESCAPED = str.maketrans({_BACKSLASH: "\\", _BRACKET: "]", "\\": None})
_ALSO_MARK_MOVES = frozenset({"TE", "KO"})
"""The Nihon Ki-in's event and komi, but after the first move the standard's tesuji and illegal move."""


@dataclass(slots=True)
class Tree:
    line: int
    properties: dict[str, str] = field(default_factory=dict)
    """The first value that each has on the main line."""
    moves: int = 0
    complete: bool = False
    """The main line comes to its end."""


def trees(text: str, wanted: Container[str], builder: RecordBuilder) -> Iterator[Tree]:
    """Any text between the games, such as the headers of a mail, is passed over."""
    text = text.replace("\\\\", _BACKSLASH).replace("\\]", _BRACKET)
    line, counted, position = 1, 0, 0
    while start := START.search(text, position):
        line += text.count("\n", counted, start.start())
        tree, counted = Tree(line), start.start()
        position = _scan(text, start.end(), tree, wanted, builder)
        yield tree
        if builder.source.progress:
            builder.source.progress(position / len(text))


def _scan(text: str, position: int, tree: Tree, wanted: Container[str], builder: RecordBuilder) -> int:
    """Fills the tree, and gives the position after it. The main line is all that precedes the first `)`."""
    depth, more_games = 1, False
    for token in _TOKEN.finditer(text, position):
        kind = token.lastgroup
        if kind == "open":
            depth += 1
            if depth > DEEPEST_NESTING:
                raise builder.refusal(Reason("game_record.too_deep", most=DEEPEST_NESTING), tree.line)
        elif kind == "close":
            depth, tree.complete = depth - 1, True
            if not depth:
                return token.end()
        elif kind == "cut":
            break
        elif kind == "value":
            name = token["name"].translate(_LOWER_CASE)
            more_games |= name == "PB" and depth > 1 and "PB" in tree.properties
            if not tree.complete:
                _take(tree, name, token["value"], wanted, builder)
        elif kind == "moves" and not tree.complete:
            tree.moves += token[0].count(";")
    if more_games:
        builder.problem(Reason("game_record.not_closed"), tree.line)
    return len(text)


def _take(tree: Tree, name: str, value: str, wanted: Container[str], builder: RecordBuilder) -> None:
    if name in ("B", "W"):
        tree.moves += 1
    elif name in wanted and not tree.properties.get(name) and not (tree.moves and name in _ALSO_MARK_MOVES):
        if len(value) > LONGEST_CELL:
            raise builder.refusal(Reason("game_record.value_too_long", most=LONGEST_CELL), tree.line)
        tree.properties[name] = " ".join(value.replace("\\\n", "").translate(_UNESCAPED).split())
