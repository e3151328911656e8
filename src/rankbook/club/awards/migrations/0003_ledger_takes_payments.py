from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("awards", "0002_pending_counts"),
        ("fees", "0002_ledger_from_payments"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="certificate",
            name="waived",
        ),
        migrations.DeleteModel(
            name="Payment",
        ),
        migrations.DeleteModel(
            name="Receipt",
        ),
    ]
