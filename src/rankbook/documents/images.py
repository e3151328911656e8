"""Logos and signatures: PNG, JPEG or SVG, known by their content and checked before they are printed."""

import struct
from base64 import b64encode
from dataclasses import dataclass, field
from functools import lru_cache
from io import BytesIO
from pathlib import Path

from rankbook.documents.typesetting import can_draw
from rankbook.model.reasons import Reason, Refusal

MOST_BYTES = 5_000_000
MOST_PIXELS = 25_000_000

_JPEG_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}


@dataclass(frozen=True, slots=True)
class Image:
    """A picture that is known to print. Get one from `read_image` or `check_image`."""

    suffix: str
    content: bytes = field(repr=False)

    @property
    def data_uri(self) -> str:
        kind = {"jpg": "jpeg", "svg": "svg+xml"}.get(self.suffix, self.suffix)
        return f"data:image/{kind};base64,{b64encode(self.content).decode()}"


def read_image(path: Path) -> Image:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except (OSError, ValueError):
        raise Refusal(Reason("document.image_unreadable", file=str(path))) from None
    return check_image(content, path.name)


def check_image(content: bytes, name: str) -> Image:
    """Refuses what would not print. `name` is only for the message."""
    if len(content) > MOST_BYTES:
        raise Refusal(Reason("document.image_too_large", file=name, megabytes=MOST_BYTES // 10**6))
    if content.startswith(b"\x89PNG\r\n\x1a\n"):
        suffix, pixels = "png", int.from_bytes(content[16:20]) * int.from_bytes(content[20:24])
    elif content.startswith(b"\xff\xd8\xff"):
        suffix, pixels = "jpg", _jpeg_pixels(content)
    else:
        _check_svg(content, name)
        suffix, pixels = "svg", 0
    if pixels > MOST_PIXELS:
        raise Refusal(Reason("document.image_too_many_pixels", file=name, megapixels=MOST_PIXELS // 10**6))
    if not can_draw(f"image.{suffix}", content):
        raise Refusal(Reason("document.image_damaged", file=name))
    return Image(suffix, content)


def _jpeg_pixels(content: bytes) -> int:
    at = 2
    while at + 9 <= len(content) and content[at] == 0xFF:
        marker, length, _, height, width = struct.unpack_from(">BHBHH", content, at + 1)
        if marker in _JPEG_FRAMES:
            return int(width * height)
        at += 1 if marker == 0xFF else 2 + length
    return 0


def _check_svg(content: bytes, name: str) -> None:
    from defusedxml import ElementTree

    try:
        root = ElementTree.fromstring(content)
    except (ElementTree.ParseError, ValueError, LookupError):
        key = "document.image_damaged" if b"<svg" in content else "document.image_kind"
        raise Refusal(Reason(key, file=name)) from None
    if root.tag.rpartition("}")[2] != "svg":
        raise Refusal(Reason("document.image_kind", file=name))
    for element in root.iter():
        links = (value for key, value in element.attrib.items() if key.rpartition("}")[2] == "href")
        if element.tag.lower().endswith("image") and not all(link.startswith(("data:", "#")) for link in links):
            raise Refusal(Reason("document.image_linked", file=name))


# Lifting a photographed or scanned signature off its paper, so that only the ink prints.


_LONGEST_SIDE = 1200
_PATCHES = 40
"""Across the picture. The paper's colour is read in each, since a photograph is lit unevenly."""
_PAPER, _INK = 0.86, 0.5
"""Shares of the paper's brightness: above the first nothing prints, and below the second the ink is solid."""


@lru_cache(maxsize=4)
def ink_only(image: Image) -> Image:
    """Cut to the ink, on no background. A drawing, or a picture that is transparent already, is left as it is."""
    if image.suffix == "svg":
        return image
    import numpy as np
    import PIL.Image
    from PIL import ImageFilter, ImageOps

    try:
        picture = ImageOps.exif_transpose(PIL.Image.open(BytesIO(image.content))).convert("RGBA")
    except (OSError, ValueError, SyntaxError):  # typst draws a few files that Pillow refuses
        return image
    if np.asarray(picture.getchannel("A")).min() < 128:
        return image
    picture = picture.convert("RGB")
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    patches = picture.reduce(max(max(picture.size) // _PATCHES, 1)).filter(ImageFilter.MaxFilter(5))
    paper = np.asarray(patches.resize(picture.size, PIL.Image.Resampling.BILINEAR), float)
    shade = np.clip(np.asarray(picture, float) / np.maximum(paper, 1), 0, 1)
    opacity = np.clip((_PAPER - shade.min(axis=2)) / (_PAPER - _INK), 0, 1)
    lifted = PIL.Image.fromarray((255 * np.dstack([shade, opacity])).round().astype(np.uint8))
    (lifted.crop(box) if (box := lifted.getchannel("A").getbbox()) else lifted).save(out := BytesIO(), "PNG")
    return Image("png", out.getvalue())
