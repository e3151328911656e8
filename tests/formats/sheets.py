"""Small sheets, and what they read as."""

import io
import zipfile
from xml.sax.saxutils import escape

import pytest

from rankbook.formats.reading import read_sources
from rankbook.formats.source import ReadOptions, Source
from rankbook.formats.tables import Table, xlsx_bytes
from rankbook.model.players import NOBODY
from rankbook.model.reasons import Refusal

HEADER = "white,black,result\n"


def read(*files, players=None, **options):
    options = ReadOptions(**options)
    sources = [Source.of(file, f"file{number}.csv", options) for number, file in enumerate(files, 1)]
    return read_sources(sources, players and Source.of(players, "players.csv", options))


def chart(record):
    """`Ann-Bo 1-0` for each game, and `Cy bye`."""
    name = {number: player.name for number, player in record.players.items()}
    return [
        f"{name[game.white]}{'' if game.black == NOBODY else '-' + name[game.black]} {game.result}"
        for game in record.games
    ]


def names(record):
    return [player.name for player in record.players.values()]


def problems(*files, **options):
    """The line and key of each problem in files that must be refused."""
    with pytest.raises(Refusal) as refused:
        read(*files, **options)
    return [(problem.place and problem.place.line, problem.reason.key) for problem in refused.value.problems]


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def xlsx(**sheets):
    return xlsx_bytes([Table(name, rows[0], rows[1:]) for name, rows in sheets.items()])


def ods(rows):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(f"<table:table-row>{''.join(cell.format(escape(c)) for c in row)}</table:table-row>" for row in rows)
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    content = (
        f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="Games">{body}'
        "</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})
