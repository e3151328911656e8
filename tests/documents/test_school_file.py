import struct

import pytest

from rankbook.documents.certificates import CertificateStyle, Design, Issuer, Paper, Signatory
from rankbook.documents.images import MOST_BYTES, check_image
from rankbook.documents.issuer import SchoolFile, read_school
from rankbook.model.reasons import Refusal
from rankbook.wording import say

SVG = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">%s</svg>'
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"


def jpeg(side=8):
    """One grey block, whatever size the header claims."""

    def segment(marker, body):
        return struct.pack(">BBH", 0xFF, marker, len(body) + 2) + body

    tables = b"".join(segment(0xC4, bytes([kind, 1, *[0] * 16])) for kind in (0, 16))
    frame = segment(0xC0, struct.pack(">BHH", 8, side, side) + b"\1\1\x11\0")
    scan = segment(0xDA, b"\1\1\0\0\x3f\0") + b"\x3f"
    return b"\xff\xd8" + segment(0xDB, b"\0" + b"\1" * 64) + frame + tables + scan + b"\xff\xd9"


def school(folder, text, encoding="utf-8"):
    (folder / "school.toml").write_text(text, encoding=encoding)
    return read_school(folder / "school.toml")


def test_a_file_from_notepad_with_a_picture_beside_it(tmp_path):
    (tmp_path / "logo.png").write_bytes(jpeg())
    text = 'name = "École"\nlogo = "logo.png"\npaper = "Letter"\ndesign = "board"\nsecond_signatory = "Robin"'
    read = school(tmp_path, text + '\nsecond_language = "zh-CN"', "utf-8-sig")
    assert (read.issuer.name, read.issuer.logo.suffix) == ("École", "jpg")
    assert read.issuer.second_signatory == Signatory("Robin")
    assert read.style == CertificateStyle(Paper.LETTER, Design.BOARD, "en", "zh_CN")


def test_every_key_is_optional(tmp_path):
    assert school(tmp_path, "") == SchoolFile(Issuer(), CertificateStyle())


def test_every_mistake_is_named_with_its_line(tmp_path):
    with pytest.raises(Refusal) as caught:
        school(tmp_path, 'signatroy = "A"\npaper = "a3"\nname = 3\nlogo = "gone.png"\nxyz = ""\nlanguage = "French"')
    named = ["“signatroy”. Did you mean “signatory”", "a4 and letter", "“name”", "gone.png", "“xyz”", "“French”"]
    for number, (line, words) in enumerate(zip(say(caught.value).splitlines(), named, strict=True), 1):
        assert f"line {number}: " in line and words in line


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "school.toml").write_bytes('name = "École"\r\n'.encode(encoding))
    assert read_school(tmp_path / "school.toml").issuer.name == "École"


def test_a_file_that_is_not_toml(tmp_path):
    with pytest.raises(Refusal) as caught:
        school(tmp_path, "name = Owl")
    assert "line 1" in say(caught.value)


BAD_PICTURES = {
    "gif": (b"GIF89a", "not a PNG, JPEG or SVG"),
    "empty": (b"", "not a PNG, JPEG or SVG"),
    "html": (b"<html/>", "not a PNG, JPEG or SVG"),
    "cut png": (PNG + struct.pack(">II", 9, 9), "damaged"),
    "cut jpeg": (jpeg()[:30], "damaged"),
    "cut svg": (SVG[:-4], "damaged"),
    "linked": (SVG % b'<image href="other.png"/>', "links to another file"),
    "heavy": (PNG + bytes(MOST_BYTES), "larger than 5 MB"),
    "vast png": (PNG + struct.pack(">II", 9000, 9000), "million pixels"),
    "vast jpeg": (jpeg(9000), "million pixels"),
}


@pytest.mark.parametrize("case", BAD_PICTURES)
def test_a_bad_logo_is_refused_by_name(case):
    content, words = BAD_PICTURES[case]
    with pytest.raises(Refusal) as caught:
        check_image(content, "crest.png")
    assert "crest.png" in say(caught.value) and words in say(caught.value)


def test_a_logo_may_ask_for_a_font_that_is_not_bundled():
    assert check_image(SVG % b'<text y="8" font-family="Arial">Go</text>', "logo.svg").suffix == "svg"
