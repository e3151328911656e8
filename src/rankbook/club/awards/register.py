"""The register of certificates, as a sheet."""

from rankbook.club.awards.holders import holders
from rankbook.club.awards.models import Certificate
from rankbook.club.book.club import the_club
from rankbook.formats.tables import Table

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
