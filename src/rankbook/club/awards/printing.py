"""Certificates as pages."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

from django.db import DatabaseError, transaction
from django.db.models import Q
from django.utils import timezone

from rankbook.club.awards import stationery
from rankbook.club.awards.holders import Held, holders, of_school
from rankbook.club.awards.models import Certificate, EventHost
from rankbook.club.awards.status import State, event_awards
from rankbook.club.book.club import the_club
from rankbook.club.book.membership import outsiders, status_of
from rankbook.club.book.models import Club, PlayerRow, Status
from rankbook.club.publishing.site import the_site, verification_path
from rankbook.documents.certificates import Award, Design, Issuer, Kind, certificate_png, certificates_pdf
from rankbook.model.games import EventId
from rankbook.model.reasons import Reason, Refusal, some

_REMINDED_FOR = timedelta(days=30)


def award_of(certificate: Certificate, player: PlayerRow, club: Club, address: str = "") -> Award:
    """It has a QR code only with the club's public address."""
    performance, serial = certificate.performance, certificate.serial
    return Award(
        Kind.GO_RANK if certificate.rank else Kind.CHESS_TITLE,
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
    return certificates_pdf(awards, next(map(issuer_of, issuers.values()), None), stationery.style())


def issuer_of(certificate: Certificate) -> Issuer:
    """Another school's certificate is reprinted under its name, and without this club's logo or signatures."""
    if not certificate.issuer:
        return stationery.issuer()
    host = EventHost.objects.filter(event=certificate.event_id).first()
    return Issuer(certificate.issuer, partner=host.partner if host else "")


def preview_png(certificate: Certificate, player: PlayerRow, design: Design | None = None, *, ppi: int = 110) -> bytes:
    """Of one that is issued or only drafted, in the club's design or another."""
    award, style = award_of(certificate, player, the_club(), the_site().address), stationery.style()
    return certificate_png(award, issuer_of(certificate), replace(style, design=design or style.design), ppi=ppi)
