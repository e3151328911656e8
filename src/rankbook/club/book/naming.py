"""A player's one name, its parts, and how each follows when another is corrected."""

from typing import NamedTuple
from unicodedata import east_asian_width

from rankbook.model.players import name_key


class Name(NamedTuple):
    full: str
    given: str = ""
    family: str = ""
    family_first: bool = False

    @property
    def is_parted(self) -> bool:
        return bool(self.given and self.family)

    @property
    def starts_with_family(self) -> bool:
        if self.is_parted:
            return _words(self.full)[: len(_words(self.family))] == _words(self.family)
        return self.family_first or "," in self.full

    def parts(self) -> tuple[str, str]:
        """The given and the family name. Both are blank where the name does not show them."""
        if self.is_parted:
            return self.given, self.family
        if "," in self.full:
            family, _, given = (part.strip() for part in self.full.partition(","))
        elif self.family_first:
            family, _, given = self.full.partition(" ")
        else:
            given, _, family = self.full.rpartition(" ")
        is_plain = given and family and not _is_unspaced(self.full) and "(" not in self.full
        return (given, family) if is_plain else ("", "")

    def in_order(self, *, given_first: bool) -> str:
        """A Chinese, Japanese or Korean name is never turned round."""
        given, family = self.parts()
        if not given or _is_unspaced(given):
            return self.full
        if given_first:
            return f"{given} {family}" if self.is_parted or self.family_first else self.full
        return self.full if self.starts_with_family else f"{family} {given}"

    def respelled(self, full: str) -> "Name":
        """The parts follow a new full name."""
        if not self.is_parted or {*_words(self.given), *_words(self.family)} == set(_words(full)):
            return self._replace(full=full)
        if rest := _without(full, self.family):
            return self._replace(full=full, given=rest)
        if rest := _without(full, self.given):
            return self._replace(full=full, family=rest)
        unparted = Name(full, family_first=self.starts_with_family)
        return Name(full, *unparted.parts(), unparted.family_first)

    def reparted(self, given: str, family: str) -> "Name":
        """The full name follows new parts, unless it has them already."""
        parted = self._replace(given=given, family=family)
        if not parted.is_parted or all(word in name_key(self.full) for word in _words(f"{given} {family}")):
            return parted
        if _is_unspaced(given):
            return parted._replace(full=family + given) if _is_unspaced(self.full[0]) else parted
        return parted._replace(full=f"{family} {given}" if self.starts_with_family else f"{given} {family}")


def carried_over(chosen: str, old: str, new: str) -> str:
    """A name that was set by hand, with the words put right that were corrected in the full name."""
    wrong = [word for word in old.split() if word not in new.split()]
    right = [word for word in new.split() if word not in old.split()]
    mended = dict(zip(wrong, right, strict=True)) if len(wrong) == len(right) else {}
    return " ".join(mended.get(word, word) for word in chosen.split())


def _words(name: str) -> list[str]:
    return name_key(name).replace(",", " ").split()


def _is_unspaced(text: str) -> bool:
    return any(east_asian_width(letter) == "W" for letter in text)


def _without(full: str, part: str) -> str:
    """The rest of a name that starts or ends with this part."""
    spaces = ("",) if _is_unspaced(part) else (", ", " ")
    rests = (rest for gap in spaces for rest in (full.removeprefix(part + gap), full.removesuffix(gap + part)))
    return next((rest.strip() for rest in rests if rest != full), "")
