"""Lifting a photographed or scanned signature off its paper, so that only the ink prints."""

from functools import lru_cache
from io import BytesIO

from rankbook.documents.images import Image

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
