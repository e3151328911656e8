import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_registration"),
        ("outbox", "0002_webhook_lists"),
    ]

    operations = [
        migrations.AddField(
            model_name="message",
            name="confirms",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="accounts.registration"
            ),
        ),
    ]
