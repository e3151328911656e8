from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("outbox", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="webhook",
            name="lists",
            field=models.JSONField(default=list),
        ),
    ]
