import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Webhook",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("url", models.CharField(max_length=500)),
                ("secret", models.CharField(max_length=100)),
                ("topics", models.JSONField(default=list)),
                ("active", models.BooleanField(default=True)),
            ],
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.UUIDField(default=uuid.uuid4)),
                ("address", models.CharField(blank=True, max_length=254)),
                ("subject", models.TextField()),
                ("body", models.TextField()),
                ("player", models.BigIntegerField(db_index=True, null=True)),
                ("opponent", models.BigIntegerField(db_index=True, null=True)),
                ("created", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("due", models.DateTimeField(default=django.utils.timezone.now, null=True)),
                ("attempts", models.IntegerField(default=0)),
                ("sent", models.DateTimeField(null=True)),
                ("stored_trouble", models.JSONField(null=True)),
                (
                    "resets",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "webhook",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="messages",
                        to="outbox.webhook",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(condition=models.Q(("due__isnull", False)), fields=["webhook", "due"], name="waiting")
                ],
            },
        ),
    ]
