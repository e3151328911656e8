"""Fuzzes the readers of sheets, ladder logs, zips and Rankbook's JSON. Anything but a record or a refusal is a bug.

With atheris installed beside Rankbook: python fuzz/sheets.py -max_total_time=120 -timeout=10
"""

import gzip
import io
import sys
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["rankbook"]):
    from rankbook.formats import native
    from rankbook.formats.ladder_log import read_ladder_log
    from rankbook.formats.reading import read_sources
    from rankbook.formats.registry import convert
    from rankbook.formats.sheets import coded, delimited  # noqa: F401
    from rankbook.formats.source import Source
    from rankbook.model.reasons import Refusal
    from rankbook.wording import say

GAMES = (
    "date,time,event,round,table,white,black,result,handicap,komi,size,moves,kind,white_rank,black_rank,white_id\n"
    "13/01/2024,9:30 pm,Cup,R1,1,Ann Lee,Bo,W+3.5,H2,6.5,19x19,200,free,3 dan,15级,1\n"
    "2024-01-02T10:00+02:00,,Cup,2,2,BYE,Lee Ann,0-1,,,,,,,2k,\n"
    '8 Nov 2020,,,,,"Cy, Jr",Bo,Jan-00,,,,,,,,\n'
)
PLAYERS = (
    "family name;given name;id;aliases;born;rank;rating;as_of;games;titles;confidence;anchor\n"
    "Lee;Ann;1;Annie|An;03/04/2014;3k;1.500;2024年1月2日;1 200;CC CA;45%;yes\nLee;Anna;2;;2013;;987,5;44143;;;;\n"
)
LOG = "time,action,player,opponent,value\n2025-01-02 09:00,win,Ann,Bo,\n01/13/2025,rating,Bo,,1500\n"
FRENCH = "sep=;\nNoir;Blanc;Résultat\nAnn;Bo;B\n'=Cy;Bo;N\nAnn;;exempt\n"


def seeds() -> list[bytes]:
    texts = [text.encode() for text in (GAMES, PLAYERS, LOG, FRENCH)]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("games.csv", GAMES)
        archive.writestr("players.csv", PLAYERS)
    record = read_sources([Source.of(packed.getvalue())])
    return [*texts, packed.getvalue(), gzip.compress(texts[0]), native.write(record).data]


def read(data: bytes) -> None:
    delimited.BULK_BYTES = 0 if len(data) % 8 == 0 else 10**9
    with suppress(Refusal):
        read_ladder_log(Source.of(data))
    try:
        record = read_sources([Source.of(data)])
    except Refusal as refusal:
        say(refusal)
        return
    for note in record.notes:
        say(note)
    convert(record, "players")
    convert(record, "csv")
    convert(record, "json")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(seeds()):
            Path(corpus, str(number)).write_bytes(seed)
        atheris.Setup([*sys.argv, corpus], read)
        atheris.Fuzz()
