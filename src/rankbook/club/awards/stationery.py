"""How the club's certificates look, and who signs them."""

from collections.abc import Mapping
from typing import TypedDict, Unpack

from rankbook.club.awards.models import PICTURES, Picture, Stationery
from rankbook.club.book.club import edit_club, the_club
from rankbook.club.book.fields import revise
from rankbook.club.book.operation import Actor, operation
from rankbook.documents import typesetting
from rankbook.documents.certificates import Design, Issuer, Paper, Signatory, Style
from rankbook.documents.images import Image
from rankbook.model.reasons import Reason, Refusal
from rankbook.wording.languages import LANGUAGES


def the_stationery() -> Stationery:
    return Stationery.objects.first() or Stationery(language=the_club().language)


class StationeryChanges(TypedDict, total=False):
    design: str
    paper: str
    language: str
    second_language: str
    signatory: str
    role: str
    partner: str
    second_signatory: str
    second_role: str


def edit_stationery(
    actor: Actor,
    *,
    pictures: Mapping[str, Image | None] | None = None,
    given_first: bool | None = None,
    **changes: Unpack[StationeryChanges],
) -> None:
    """A picture of None is removed, and one not mentioned stays."""
    with operation(actor) as op:
        row = the_stationery()
        revision = revise(row, changes)
        for name in ("language", "second_language"):
            if getattr(row, name) not in ("", *LANGUAGES):
                raise Refusal(Reason("book.value_wrong", field=name, value=getattr(row, name)))
        typesetting.refuse_unprintable(revision.after)
        for place, image in (pictures or {}).items():
            if place not in PICTURES:
                raise ValueError(place)
            Picture.objects.filter(place=place).delete()
            if image:
                Picture.objects.create(place=place, suffix=image.suffix, content=image.content)
            revision.after[place] = image and image.suffix
        if given_first is not None:
            edit_club(actor, given_first=given_first)
        if revision.after:
            row.save()
            op.log(Reason("awards.stationery_edited"), revision=revision)


def picture(place: str) -> Image | None:
    row = Picture.objects.filter(place=place).first()
    return Image(row.suffix, bytes(row.content)) if row else None


def issuer() -> Issuer:
    row = the_stationery()
    second = Signatory(row.second_signatory, row.second_role, picture("second_signature"))
    return Issuer(
        name=the_club().name,
        logo=picture("logo"),
        signatory=Signatory(row.signatory, row.role, picture("signature")),
        partner=row.partner,
        partner_logo=picture("partner_logo"),
        second_signatory=None if second == Signatory() else second,
    )


def style() -> Style:
    row = the_stationery()
    return Style(Paper(row.paper), Design(row.design), row.language, row.second_language or None)
