"""Drawing the public pages quickly: a school has some twenty thousand, with a few hundred thousand rows in all."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from rankbook.club.awards.printing import picture
from rankbook.web.public.people import Person
from rankbook.web.shell import tags

# The stylesheet, script and logo that the public and family pages share.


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


# Drawing the public pages quickly: a school has some twenty thousand, with a few hundred thousand rows in all.


_HOLE = re.compile("\0([a-z_]+)\0")


class Stencils:
    """Renders a template of `public/` once with holes for its texts, and after that only fills the holes.

    Such a template may print each text and ask whether it is blank, but not filter or compare it. One instance serves
    one language and one folder.
    """

    def __init__(self, shared: Mapping[str, Any]) -> None:
        self.shared = shared
        self._forms: dict[tuple[object, ...], str] = {}
        self.day, self.points, self.person = cache(tags.day), cache(tags.points), cache(self._person)

    def fill(self, template: str, /, **texts: str | int | None) -> SafeString:
        key = template, *texts, *map(bool, texts.values())
        if (form := self._forms.get(key)) is None:
            holes = {name: f"\0{name}\0" if text else "" for name, text in texts.items()}
            drawn = self.render(template, holes).replace("{", "{{").replace("}", "}}")
            form = self._forms[key] = _HOLE.sub(r"{\1}", drawn)
        return SafeString(form.format_map({name: escape(it) if type(it) is str else it for name, it in texts.items()}))

    def render(self, template: str, context: Mapping[str, Any]) -> SafeString:
        """In the ordinary way."""
        return render_to_string(f"public/{template}.html", {**self.shared, **context})

    def names(self, people: Iterable[Person]) -> SafeString:
        return joined(self.fill("rows/name", name=each.name, person=self.person(each)) for each in people)

    def _person(self, person: Person) -> SafeString:
        return self.fill("rows/person", name=person.name, path=person.path, is_named=person.is_named)


def joined(parts: Iterable[SafeString]) -> SafeString:
    return SafeString("".join(parts))
