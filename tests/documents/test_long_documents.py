"""Whatever grows with the club is set in batches, and reads as one document."""

import re
from dataclasses import replace
from io import BytesIO

import pytest
from pypdf import PdfReader

from benchmarks.certificates import ISSUER, awards, event
from rankbook.documents import certificates, typesetting
from rankbook.documents.certificates import CertificateStyle, certificates_in_pieces, certificates_pdf
from rankbook.documents.event_sheets import PrintOut, round_pdf
from rankbook.documents.fees import FeeRow, Item, SchoolFees, fee_list_pdf
from rankbook.model.reasons import Refusal
from rankbook.tournament.pairing import pair


def read(pdf):
    return PdfReader(BytesIO(pdf), strict=True)


def texts(pdf):
    return [page.extract_text() for page in read(pdf).pages]


@pytest.fixture
def batches(monkeypatch):
    given, to_pdf = [], typesetting.to_pdf
    monkeypatch.setattr(typesetting, "to_pdf", lambda *it: given.append(it[1]) or to_pdf(*it))
    return given


def test_certificates_in_batches_are_the_same_pages_with_fonts_and_one_colour_profile(monkeypatch, batches):
    five = awards(5, "林", qr=True)
    at_once = certificates_pdf(five, ISSUER)
    monkeypatch.setattr(certificates, "_BATCH", 2)
    joined = certificates_pdf(five, ISSUER)
    assert [len(data["pages"]) for data in batches] == [5, 2, 2, 1]
    assert texts(joined) == texts(at_once)
    one, other = read(joined), read(at_once)
    assert one.metadata.title == other.metadata.title
    assert one.root_object.keys() == other.root_object.keys() and one.trailer.keys() == other.trailer.keys()
    assert re.findall(rb"<(?:pdfaid:\w+|xmpTPg:NPages)>(\w+)", joined) == [b"2", b"B", b"5"]
    assert len({page["/Resources"]["/ColorSpace"].raw_get("/c0").idnum for page in one.pages}) == 1
    fonts = [font.get_object() for page in one.pages for font in page["/Resources"]["/Font"].values()]
    assert all(font["/DescendantFonts"][0]["/FontDescriptor"]["/FontFile3"].get_data() for font in fonts)
    offsets = re.findall(rb"(\d{10}) 00000 n \n", joined)
    assert len(offsets) + 1 == one.trailer["/Size"]
    assert all(joined.startswith(b"%d 0 obj" % number, int(at)) for number, at in enumerate(offsets, 1))


def test_later_batches_wait_until_the_earlier_ones_are_written(monkeypatch, batches):
    monkeypatch.setattr(certificates, "_BATCH", 1)
    next(certificates_in_pieces(awards(5, "", qr=False)))
    assert len(batches) == 1


@pytest.mark.parametrize("fault", [{"name": "\U0001f600"}, {"event": "\U0001f600"}, {"verify_url": "x" * 201}])
def test_a_fault_on_the_last_page_is_refused_before_anything_is_written(monkeypatch, fault):
    monkeypatch.setattr(certificates, "_BATCH", 1)
    *good, last = awards(3, "", qr=False)
    with pytest.raises(Refusal):
        certificates_in_pieces([*good, replace(last, **fault)])


def test_long_lists_keep_every_row_and_count_their_pages_on(monkeypatch, batches):
    monkeypatch.setattr(typesetting, "_MOST_CELLS", 40)
    tournament = event(20, 0)
    pages = texts(round_pdf(tournament, pair(tournament), [PrintOut.NAMES, PrintOut.SLIPS]))
    assert len(batches) == 5
    assert [page.split()[-1] for page in pages[:3]] == ["1", "2", "3"]
    for sheet, times in ((pages[:3], 2), (pages[3:], 1)):
        assert sorted(map(int, re.findall(r"Child (\d+)", " ".join(sheet)))) == sorted([*range(20)] * times)


def test_a_long_fee_list_has_its_total_once_at_the_end(monkeypatch):
    monkeypatch.setattr(typesetting, "_MOST_CELLS", 24)
    rows = [FeeRow(Item(f"Child {number}", "Entry", ""), ["7"]) for number in range(11)]
    pages = texts(fee_list_pdf("Cup", [SchoolFees("", rows, ["77"])], ["77"], ISSUER, CertificateStyle()))
    assert [(page.count("Child"), "77" in page) for page in pages] == [(8, False), (3, True)]
