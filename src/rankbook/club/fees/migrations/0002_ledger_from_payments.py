"""Writes what certificates, their waivers and their payments said as lines, with every balance as it was."""

from collections import defaultdict
from typing import Any
from zoneinfo import ZoneInfo

from django.core.management.color import no_style
from django.db import migrations


def write_ledger(apps: Any, editor: Any) -> None:
    certificate_model, receipt_model = apps.get_model("awards", "Certificate"), apps.get_model("fees", "Receipt")
    line_model, club = apps.get_model("fees", "LedgerLine"), apps.get_model("book", "Club").objects.first()
    zone, lines = ZoneInfo(club.time_zone if club else "UTC"), []
    log = apps.get_model("book", "AuditEntry").objects.filter(action__in=("awards.waived", "awards.receipt_cancelled"))
    logged = {(entry.action, entry.subject): entry.time.astimezone(zone).date() for entry in log.order_by("id")}
    merged = dict(
        apps.get_model("book", "PlayerRow").objects.exclude(merged_into=None).values_list("id", "merged_into")
    )

    def kept(player: int) -> int:
        return kept(merged[player]) if player in merged else player

    def write(certificate: Any, day: Any, kind: str, amount: int, **more: Any) -> None:
        about = {"player_id": certificate.player_id, "event_id": certificate.event_id, "certificate": certificate}
        lines.append(line_model(date=day, kind=kind, amount=amount, currency=certificate.currency, **about, **more))

    fees = defaultdict(list)
    for row in certificate_model.objects.filter(fee__gt=0).order_by("id"):
        fees[kept(row.player_id), row.event_id, row.currency].append(row)
    for certificates in fees.values():
        standing = [row for row in certificates if not row.revoked]
        for row in certificates:
            issued = row.issued.astimezone(zone).date()
            write(row, issued, "charge", row.fee)
            # The waiver of a certificate that another has followed counted for nothing.
            is_waived = row.waived and row in (standing or certificates[-1:])
            if is_waived:
                write(row, logged.get(("awards.waived", row.id), issued), "waiver", row.fee)
            if row.revoked:
                write(row, row.revoked.astimezone(zone).date(), "charge", -row.fee)
                if is_waived:
                    write(row, row.revoked.astimezone(zone).date(), "waiver", -row.fee, follows_charge=True)

    receipts = apps.get_model("awards", "Receipt").objects.order_by("id")
    receipt_model.objects.bulk_create(
        receipt_model(**cells) for cells in receipts.values("id", "date", "payer", "method")
    )
    for payment in apps.get_model("awards", "Payment").objects.select_related("receipt", "certificate").order_by("id"):
        receipt, kind = payment.receipt, "payment" if payment.amount > 0 else "refund"
        write(payment.certificate, receipt.date, kind, abs(payment.amount), receipt_id=receipt.id)
        if receipt.cancelled:
            day = logged.get(("awards.receipt_cancelled", receipt.id), receipt.date)
            write(payment.certificate, day, kind, -abs(payment.amount), receipt_id=receipt.id)
    line_model.objects.bulk_create(lines, batch_size=500)
    with editor.connection.cursor() as cursor:
        for statement in editor.connection.ops.sequence_reset_sql(no_style(), [receipt_model]):
            cursor.execute(statement)
    editor.connection.check_constraints()  # PostgreSQL alters no table while a check on it is pending


class Migration(migrations.Migration):
    dependencies = [("fees", "0001_initial")]

    operations = [migrations.RunPython(write_ledger)]
