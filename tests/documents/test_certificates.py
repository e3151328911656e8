import re
from dataclasses import replace
from datetime import date
from io import BytesIO
from pathlib import Path

import numpy as np
import PIL.Image
import pytest
from PIL import ImageDraw
from pypdf import PdfReader

from rankbook.documents import typesetting
from rankbook.documents.certificates import (
    Award,
    AwardKind,
    CertificateStyle,
    Design,
    Issuer,
    Paper,
    Signatory,
    certificate_png,
    certificates_pdf,
)
from rankbook.documents.images import check_image, ink_only
from rankbook.documents.issuer import read_school
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Refusal
from rankbook.wording import say

SCHOOL = read_school(Path(__file__).parents[2] / "examples" / "school.toml").issuer
GO = Award(AwardKind.GO_RANK, "Ann Example", Rank.parse("15k"), "Spring Cup", date(2026, 4, 18), detail="Won 4 of 5")
CHESS = Award(AwardKind.CHESS_TITLE, "Bo Example", "Chess Conqueror")


def pages(awards, issuer=None, style=None):
    return PdfReader(BytesIO(certificates_pdf(awards, issuer, style))).pages


def says(page, words):
    """Extraction invents and loses spaces, and headings are in capitals."""
    return "".join(words.lower().split()) in "".join(page.extract_text().lower().split())


def refusal(awards, issuer=None, printer=certificates_pdf):
    with pytest.raises(Refusal) as caught:
        printer(awards, issuer)
    return say(caught.value)


@pytest.mark.parametrize("design", Design)
def test_each_award_has_its_page_and_its_words(design):
    go, chess = pages([GO, CHESS], SCHOOL, CertificateStyle(design=design))
    for words in ("Ann Example", "15 kyu", "Spring Cup", "18 April 2026", "Won 4 of 5", "North American and European"):
        assert says(go, words) and not says(chess, words)
    for words in ("Bo Example", "Chess Conqueror", "Diploma", SCHOOL.name, "Alex Sample", "Head Teacher"):
        assert says(chess, words)


def test_pages_can_be_counted_in_the_bytes():
    assert len(re.findall(rb"/Type\s*/Page\b", certificates_pdf([GO] * 7, SCHOOL))) == 7


@pytest.mark.parametrize(("paper", "points"), [(Paper.A4, (842, 595)), (Paper.LETTER, (792, 612))])
def test_paper(paper, points):
    (page,) = pages([GO], style=CertificateStyle(paper))
    assert (round(page.mediabox.width), round(page.mediabox.height)) == points


def test_names_print_in_their_own_script_and_markup_stays_text():
    names = ["Nguyễn Thị Phương", "Łukasz Żółć", "Анна Пример", "王小明", "山田さくら", "김민준"]
    names += ['#panic("x")', "*A* _b_ $c$ <d> @e", "]#pagebreak()[", 'a\\ "b" // c -- d']
    printed = pages([replace(GO, name=name) for name in names])
    assert [name for name, page in zip(names, printed, strict=True) if not says(page, name)] == []


@pytest.mark.parametrize("design", Design)
@pytest.mark.parametrize(
    "long", ["Wolfeschlegel de la Example " * 8, "W" * 200, "围棋" * 60], ids=["words", "word", "han"]
)
def test_long_text_stays_whole_and_on_the_page(design, long):
    person = Signatory(long, long, SCHOOL.logo)
    issuer = Issuer(long, SCHOOL.logo, person, long, SCHOOL.logo, person)
    award = Award(AwardKind.GO_RANK, long + "Z", long, long, GO.date, long, long, long, "https://example.org/v/1")
    (page,) = pages([award], issuer, CertificateStyle(Paper.LETTER, design))
    starts = []

    def note_start(text, matrix, text_matrix, *_):
        if text.strip():
            starts.append([matrix[n] * text_matrix[4] + matrix[n + 2] * text_matrix[5] + matrix[n + 4] for n in (0, 1)])

    page.extract_text(visitor_text=note_start)
    assert says(page, long + "Z")
    # Lines are centred, so one that starts inside the border ends inside it.
    assert starts and all(55 < x < 792 - 55 and 40 < y < 612 - 45 for x, y in starts)


def test_a_partner_and_second_signatory_appear_only_where_given():
    partnered = replace(SCHOOL, partner="Example League", second_signatory=Signatory("Robin Placeholder", "President"))
    (alone,), (both,) = pages([GO], SCHOOL), pages([GO], partnered)
    for words in ("in partnership with", "Example League", "Robin Placeholder"):
        assert says(both, words) and not says(alone, words)
    assert says(both, "18 April 2026")


def test_without_a_school_there_are_lines_to_fill_in():
    (page,) = pages([CHESS])
    assert all(says(page, label) for label in ("School or club", "Date", "Signature"))


def test_a_second_language_is_added_where_it_differs():
    (page,) = pages([GO], style=CertificateStyle(second_language="zh_CN"))
    assert all(says(page, words) for words in ("15 kyu", "15级", "18 April 2026", "2026年4月18日"))
    assert page.extract_text().count("Spring Cup") == 1


@pytest.mark.parametrize("design", Design)
def test_serial_and_qr_code(design):
    numbered, style = replace(GO, serial="7K3M-9QXA"), CertificateStyle(design=design)
    assert says(pages([numbered], style=style)[0], "No. 7K3M-9QXA")
    awards = [replace(numbered, verify_url=url) for url in ("", "https://example.org/1", "https://example.org/2")]
    assert len({certificate_png(award, style=style, ppi=40) for award in awards}) == 3


def test_previews():
    png = certificate_png(GO, SCHOOL, CertificateStyle(Paper.LETTER), ppi=20)
    assert (png[1:4], int.from_bytes(png[16:20])) == (b"PNG", 220)


def test_a_png_logo_is_printed():
    logo = check_image(certificate_png(GO, ppi=10), "logo.png")
    assert len(pages([GO], Issuer(logo=logo))[0].images) == 1


def test_every_unprintable_name_is_refused_with_its_remedy():
    first, second = refusal([GO, replace(GO, name="Cy 🐼"), replace(GO, name="Di", native_name="ส")]).splitlines()
    assert all(words in first for words in ("Cy", "U+1F43C", "print_name"))
    assert all(words in second for words in ("Di", "U+0E2A", "native_name"))


def test_other_unprintable_text_is_refused_in_a_preview_too():
    assert "“Panda 🐼 Club” cannot be printed" in refusal(GO, Issuer("Panda 🐼 Club"), certificate_png)


def test_no_awards_and_overlong_addresses_are_refused():
    assert "nothing to print" in refusal([])
    assert "too long for a QR code" in refusal([replace(GO, verify_url="https://example.org/" + "x" * 300)])


@pytest.mark.parametrize(
    ("words", "language", "tagged"),
    [
        ("Zoé", "fr", ("fr", None)),
        ("张伟", "en", ("zh", "CN")),
        ("陳偉", "en", ("zh", "TW")),
        ("渡辺", "en", ("ja", None)),
        ("山田さくら", "zh_CN", ("ja", None)),
        ("山田", "ja", ("ja", None)),
        ("林", "zh_Hant", ("zh", "TW")),
        ("김민준", "en", ("ko", None)),
    ],
)
def test_each_name_gets_its_language(words, language, tagged):
    text = typesetting.text(words, language)
    assert (text["lang"], text["region"]) == tagged


def test_pasted_text_is_tidied():
    assert typesetting.text("\ufeff Zoe\u0301\n\tExample\x00")["text"] == "Zoé Example"


def photographed(format):
    """A blue stroke on cream paper, with a shadow across it."""
    light = np.linspace(1, 0.6, 600)[None, :, None]
    grain = np.random.default_rng(1).normal(0, 2, (200, 600, 1))
    paper = PIL.Image.fromarray((light * [236, 226, 200] + grain).astype(np.uint8))
    ImageDraw.Draw(paper).line([(60, 150), (200, 50), (350, 150), (540, 60)], fill=(20, 30, 110), width=7)
    paper.save(out := BytesIO(), format)
    return check_image(out.getvalue(), "signature")


@pytest.mark.parametrize("format", ["JPEG", "PNG"])
def test_a_photographed_signature_prints_as_ink_and_no_box(format):
    def drawn(signature):
        issuer = Issuer("Maple School", signatory=Signatory("Olive Owner", "Head", signature))
        return np.asarray(PIL.Image.open(BytesIO(certificate_png(GO, issuer, CertificateStyle()))).convert("RGB"), int)

    signed = drawn(photographed(format))
    changed = np.abs(signed - drawn(None)).max(axis=2) > 6
    rows, columns = np.nonzero(changed)
    assert 0.03 < changed[rows.min() : rows.max(), columns.min() : columns.max()].mean() < 0.25
    red, _, blue = signed[changed].mean(axis=0)
    assert blue > red + 20


def test_a_signature_that_is_transparent_already_is_left_alone():
    PIL.Image.new("RGBA", (9, 9), (200, 200, 200, 40)).save(out := BytesIO(), "PNG")
    image = check_image(out.getvalue(), "signature")
    assert ink_only(image) == image
