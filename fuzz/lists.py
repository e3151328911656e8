"""Fuzzes the reader of federations' lists, of pasted entry lists, or of Rankbook's JSON.

    pip install atheris
    python fuzz/lists.py federations -max_total_time=120 -timeout=10
    python fuzz/lists.py pasted -max_total_time=120 -timeout=10
    python fuzz/lists.py json SAMPLE.json... -max_total_time=120 -timeout=10

Input may be refused; anything else that is raised is a fault, and so is JSON that is not written back the same.
"""

import json
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris
from mutating import mutated

with atheris.instrument_imports(include=["rankbook"]):
    from rankbook.club.events.pasted import Hints, read_pasted
    from rankbook.formats import native
    from rankbook.formats.federation_lists import ListReader
    from rankbook.formats.reading import read_sources
    from rankbook.formats.registry import WRITERS, convert
    from rankbook.formats.source import Source
    from rankbook.model.ranks import Rank
    from rankbook.model.reasons import Refusal
    from rankbook.wording import say

LISTS = [
    f"{'ID Number':15}{'Name':20}Fed Sex Tit  SRtng RRtng BRtng B-day\n"
    + f"{990000011:<15}{'Eng, Ed':20}NED M   FM   1712  1650  0     2012\n" * 2,
    "<playerslist><player><fideid>990000011</fideid><name>Eng, &#69;d</name><country>NED</country>"
    "<rating>1712</rating><birthday>2012</birthday></player></playerslist>",
    "All players (2 Nov 2026)\n" + f" 19900011  {'Eng Ed':37} NL  Amst    5k   --   1612    12  T240529C\n" * 2,
    "Eng, Ed\t99011\tFull\t-5.25\t3/1/2027\tnone\tWA\nFay, Flo\t99012\tYouth\t2.5\t\tMAPL\t\n",
    'CFC#,Expiry,Last,First,Prov,City,Rating,High,Active,High,FIDE,FIDE Rtg\n990011,01/03/2027,"Eng","Ed","ON",Maple",'
    "1712,1800,1650,20,990000011,0\n",
]
PASTED = [
    "Spring Cup\nMaple School:\n1. Mei Lin 15k, 2015\n2) Aziz, Omar holds 3 dan\tgr. 4\n林小竹 女 十级 枫叶小学\n",
    'Juniors\n- Ann Ash elo 1250 born 2014-05-17 a@home.example\n"Bo ""B"" Birch";M;beginner;3A\nCy Cole 1/2/2013\n',
    "name\trank\tschool\nMei Lin\t15k\tMaple School\n",
]


def federations(data: bytes) -> None:
    for player in ListReader(Source.of(data)):
        assert player.number and (not player.rank or Rank.parse(player.rank))


def pasted(data: bytes) -> None:
    hints = Hints(("go", "chess")[len(data) % 2], ["Maple School"], ["Juniors"])
    record = read_pasted(data.decode(errors="replace"), "list", hints)
    assert all(player.name.strip() for player in record.players.values())
    for note in record.notes:
        say(note)


def rankbooks_json(data: bytes) -> None:
    choices = atheris.FuzzedDataProvider(data)
    target = choices.PickValueInList(list(WRITERS))
    source = Source.of(json.dumps(mutated(choices.PickValueInList(SAMPLES), choices)))
    written = native.write(native.read(source)).data
    with suppress(Refusal):
        convert(read_sources([source]), target)
    try:
        assert native.write(native.read(Source.of(written))).data == written
    except Refusal as refusal:
        raise AssertionError(say(refusal)) from None


def try_one(data: bytes) -> None:
    try:
        READ(data)
    except Refusal as refusal:
        say(refusal)


if __name__ == "__main__":
    READ, seeds = {"federations": (federations, LISTS), "pasted": (pasted, PASTED), "json": (rankbooks_json, [])}[
        sys.argv.pop(1)
    ]
    SAMPLES = [Path(name).read_bytes() for name in sys.argv[1:] if not name.startswith("-")]
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(seeds):
            Path(corpus, str(number)).write_text(seed, "utf-8")
        atheris.Setup([sys.argv[0], *(it for it in sys.argv if it.startswith("-")), corpus], try_one)
        atheris.Fuzz()
