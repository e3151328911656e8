"""An XML file's elements, handed over one at a time. No tree is built, and no entity is ever expanded."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from rankbook.formats.builder import RecordBuilder
from rankbook.formats.fields import Fields
from rankbook.formats.limits import DEEPEST_NESTING, LONGEST_CELL, LONGEST_LINE
from rankbook.formats.source import Source
from rankbook.model.reasons import Reason

_PIECE = 250_000


def each_element(builder: RecordBuilder, visit: Callable[[Sequence[str], Fields], None]) -> None:
    """Calls `visit` with the tags from the root down to each element, and that element's attributes."""
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import DefusedXMLParser, ParseError

    path: list[str] = []
    since_element = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal since_element
        since_element = 0
        path.append(tag)
        line = expat.CurrentLineNumber
        if len(path) > DEEPEST_NESTING:
            raise builder.refusal(Reason("go_file.xml_too_deep", most=DEEPEST_NESTING), line)
        if attributes and max(map(len, attributes.values())) > LONGEST_CELL:
            raise builder.refusal(Reason("go_file.value_too_long", most=LONGEST_CELL), line)
        visit(path, Fields(builder, attributes, line))

    # A DOCTYPE may name a DTD, which is never opened.
    parser: Any = DefusedXMLParser(target=object(), forbid_dtd=False)
    expat = parser.parser
    expat.ordered_attributes = False
    expat.DefaultHandlerExpand = None
    expat.StartElementHandler, expat.EndElementHandler = start, lambda tag: path.pop()
    try:
        for number, piece in enumerate(_small_pieces(builder.source)):
            since_element += len(piece)
            parser.feed(piece if number else piece.lstrip())
            if since_element > LONGEST_LINE:  # Expat reads an unfinished value again with every piece.
                raise builder.refusal(Reason("go_file.value_too_long", most=LONGEST_CELL), expat.CurrentLineNumber)
        parser.close()
    except DefusedXmlException:
        raise builder.refusal(Reason("go_file.xml_entities"), expat.CurrentLineNumber) from None
    except ParseError as error:
        raise builder.refusal(Reason("go_file.xml_broken", cause=str(error).split(":")[0]), error.position[0]) from None


def _small_pieces(source: Source) -> Iterator[str]:
    """A whole file may be one line."""
    for piece in source.pieces(_declared_encoding(source.head())):
        yield from (piece[start : start + _PIECE] for start in range(0, len(piece), _PIECE))


def _declared_encoding(head: str) -> str | None:
    declared = re.match(r"""\s*<\?xml[^>]*encoding=["']([\w-]+)""", head, re.ASCII)
    return declared[1] if declared else None
