"""Swiss-Manager's own files, which are binary and have no published layout."""

from rankbook.formats.source import Source

_MARK = b"\x93\xff\x89\x44"
_ENDINGS = (".tunx", ".turx", ".tumx", ".tutx")


def is_swiss_manager(source: Source) -> bool:
    start = source.data(256)
    return start.startswith(_MARK) or (source.name.lower().endswith(_ENDINGS) and b"\0" in start)
