"""Fuzzes one reader of tournament files, and writes whatever it accepts in every federation's format.

    pip install atheris
    python fuzz/tournament_files.py chess.trf SAMPLES_FOLDER -max_total_time=120 -timeout=10

The reader is go.opengotha, go.pairgoth, go.egd, go.aga or chess.trf. Input may be refused; anything else that is
raised is a fault, and so is a written file that Rankbook will not read back.
"""

import sys
from importlib import import_module

import atheris

with atheris.instrument_imports(include=["rankbook"]):
    from rankbook.formats.registry import WRITERS
    from rankbook.formats.source import Source
    from rankbook.model.reasons import Refusal
    from rankbook.wording import say

    READER = import_module(f"rankbook.formats.{sys.argv.pop(1)}")
    PAIRS = [
        (import_module(f"rankbook.formats.{WRITERS[to].partition(':')[0]}"), import_module(f"rankbook.formats.{name}"))
        for to, name in {"opengotha": "go.opengotha", "h9": "go.egd", "aga": "go.aga", "trf": "chess.trf"}.items()
    ]


def try_one(data: bytes) -> None:
    writer, reader = PAIRS[len(data) % len(PAIRS)]
    try:
        source = Source.of(data)
        READER.recognises(source.head())
        record = READER.read(source)
        written = writer.write(record)
    except Refusal as refusal:
        say(refusal)
        return
    for note in (*record.notes, *written.notes):
        say(note)
    reader.read(Source.of(written.data))


if __name__ == "__main__":
    atheris.Setup(sys.argv, try_one)
    atheris.Fuzz()
