"""The stylesheet, script and logo that the public and family pages share."""

from functools import cache
from pathlib import Path

from rankbook.club.awards.stationery import picture

FOLDER = "rankbook-assets"
_WEB = Path(__file__).parent.parent
_SOURCES = {
    "site.css": (
        *(f"shell/static/shell/{name}.css" for name in ("base", "layout", "controls", "components")),
        "events/static/events/events.css",
        "public/static/public/site.css",
        "family/static/family/page.css",
    ),
    "site.js": ("public/static/public/site.js",),
    "icon.svg": ("shell/static/shell/logo.svg",),
}


@cache
def fixed() -> dict[str, bytes]:
    """By path. They are the same for every club."""
    return {
        f"{FOLDER}/{name}": b"\n".join((_WEB / source).read_bytes() for source in sources)
        for name, sources in _SOURCES.items()
    }


def logo() -> dict[str, bytes]:
    """The club's, by its path, if it has one."""
    if (image := picture("logo")) is None:
        return {}
    if image.suffix != "svg":
        return {f"{FOLDER}/logo.{image.suffix}": image.content}
    # An uploaded SVG may hold a script, which would run on the club's domain. As a picture inside another it cannot.
    frame = f'<image width="100%" height="100%" href="{image.data_uri}"/>'
    return {f"{FOLDER}/logo.svg": f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1">{frame}</svg>'.encode()}
