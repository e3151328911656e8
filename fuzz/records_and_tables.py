"""Fuzzes the reader of SGF, of PGN, or of cross tables.

    pip install atheris
    python fuzz/records_and_tables.py go.sgf SAMPLES_FOLDER -max_total_time=120 -timeout=10

The reader is go.sgf, chess.pgn or crosstables. Input may be refused; anything else that is raised is a fault.
"""

import sys
from importlib import import_module

import atheris

with atheris.instrument_imports(include=["rankbook"]):
    from rankbook.formats.reading import read_sources
    from rankbook.formats.source import Source
    from rankbook.model.reasons import Refusal
    from rankbook.wording import say

    READER = import_module(f"rankbook.formats.{sys.argv.pop(1)}")


def try_one(data: bytes) -> None:
    # Alone a reader meets what it would not recognise, and among the others a cross table meets the sheets.
    for read in (READER.read, lambda source: read_sources([source])):
        try:
            for note in read(Source.of(data)).notes:
                say(note)
        except Refusal as refusal:
            say(refusal)


if __name__ == "__main__":
    atheris.Setup(sys.argv, try_one)
    atheris.Fuzz()
