"""Certificates on paper: how the club's look, their pages, and the register."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta
from typing import TypedDict, Unpack

from django.db import DatabaseError, transaction
from django.db.models import Q
from django.utils import timezone

from rankbook.club.awards.holders import Held, holders, of_school
from rankbook.club.awards.models import PICTURES, Certificate, EventHost, Picture, Stationery
from rankbook.club.awards.status import State, event_awards
from rankbook.club.book.club import edit_club, the_club
from rankbook.club.book.fields import revise
from rankbook.club.book.households import outsiders, status_of
from rankbook.club.book.models import Club, PlayerRow, Status
from rankbook.club.book.operation import Actor, operation
from rankbook.club.publishing.site import the_site, verification_path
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
from rankbook.documents.images import Image
from rankbook.formats.tables import Table
from rankbook.model.games import EventId
from rankbook.model.reasons import Reason, Refusal, some
from rankbook.wording.languages import LANGUAGES

# How the club's certificates look, and who signs them.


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


def style() -> CertificateStyle:
    row = the_stationery()
    return CertificateStyle(Paper(row.paper), Design(row.design), row.language, row.second_language or None)


# Certificates as pages.


_REMINDED_FOR = timedelta(days=30)


def award_of(certificate: Certificate, player: PlayerRow, club: Club, address: str = "") -> Award:
    """It has a QR code only with the club's public address."""
    performance, serial = certificate.performance, certificate.serial
    return Award(
        AwardKind.GO_RANK if certificate.rank else AwardKind.CHESS_TITLE,
        player.printed_name(given_first=club.given_first),
        certificate.rank or certificate.title,
        certificate.event.name,
        certificate.date,
        player.native_name,
        "" if performance is None else Reason("sca.diploma_detail", performance=performance),
        serial,
        address + verification_path(serial) if address and serial else "",
    )


def printable(event: EventId, school: str | None = None) -> list[Held]:
    """The event's certificates that stand, school by school: all of them, or one school's."""
    of_strangers = ~Q(issuer="") & Q(player__in=outsiders(date.max))
    held = holders(Certificate.objects.filter(event=event, revoked=None).exclude(of_strangers))
    return of_school((each for each in held if not each.player.erased), school)


def event_pdf(event: EventId, school: str | None = None) -> bytes:
    """A page for each of `printable`. Refuses if there is none, and while one of the event's is flagged."""
    if flagged := event_awards(event).having(State.FLAGGED):
        raise Refusal(Reason("awards.settle_first", names=some([line.player.name for line in flagged], 5)))
    return club_pdf(printable(event, school))


def club_pdf(held: Sequence[Held]) -> bytes:
    """For the club to print, which takes them out of `unprinted`. A family's own download does not."""
    pdf = held_pdf(held)
    if first := [each.certificate.id for each in held if each.certificate.to_print]:
        with suppress(DatabaseError), transaction.atomic():  # a book that cannot be written can still be printed
            Certificate.objects.filter(id__in=first).update(to_print=False)
    return pdf


def unprinted() -> Counter[EventId]:
    """Those of the last month that stand, and of which the club has made no PDF. Some clubs leave that to families."""
    rows = Certificate.objects.filter(to_print=True, revoked=None, player__erased=False)
    return Counter(rows.filter(issued__gte=timezone.now() - _REMINDED_FOR).values_list("event", flat=True))


def held_pdf(held: Iterable[Held]) -> bytes:
    club, address, awards = the_club(), the_site().address, []
    issuers: dict[str, Certificate] = {}
    for certificate, player, _ in held:
        if certificate.revoked or player.erased:
            raise Refusal(Reason("awards.not_printed"))
        if certificate.issuer and status_of(player.id, date.max) == Status.GUEST:
            raise Refusal(Reason("awards.guests_own", name=player.name, issuer=certificate.issuer))
        awards.append(award_of(certificate, player, club, address))
        issuers[certificate.issuer] = certificate
    if len(issuers) > 1:
        raise Refusal(Reason("awards.several_issuers"))
    return certificates_pdf(awards, next(map(issuer_of, issuers.values()), None), style())


def issuer_of(certificate: Certificate) -> Issuer:
    """Another school's certificate is reprinted under its name, and without this club's logo or signatures."""
    if not certificate.issuer:
        return issuer()
    host = EventHost.objects.filter(event=certificate.event_id).first()
    return Issuer(certificate.issuer, partner=host.partner if host else "")


def preview_png(certificate: Certificate, player: PlayerRow, design: Design | None = None, *, ppi: int = 110) -> bytes:
    """Of one that is issued or only drafted, in the club's design or another."""
    award, usual = award_of(certificate, player, the_club(), the_site().address), style()
    return certificate_png(award, issuer_of(certificate), replace(usual, design=design or usual.design), ppi=ppi)


# The register of certificates, as a sheet.


_COLUMNS = ("serial", "name", "id", "club", "certificate", "date", "event", "issuer", "fee", "currency", "revoked")


def register() -> Table:
    """Every certificate and diploma, in order of issue. A revoked one is billed to nobody, so its fee is 0."""
    ours = the_club().name
    rows = [
        (
            *(row.serial, player.name, player.number, school, row.earned, row.date, row.event.name),
            *(row.issuer or ours, 0 if row.revoked else amount(row.fee), row.currency, "yes" if row.revoked else ""),
        )
        for row, player, school in holders(Certificate.objects.order_by("id"))
    ]
    return Table("certificates", _COLUMNS, rows)


def amount(hundredths: int) -> float:
    return hundredths / 100 if hundredths % 100 else hundredths // 100
