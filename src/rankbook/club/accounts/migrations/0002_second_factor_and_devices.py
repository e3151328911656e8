from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


def find_makers(apps: Any, schema_editor: Any) -> None:
    """The audit log knows who made each token. Those of former owners end, as they do from now on."""
    tokens, users = apps.get_model("accounts", "Token").objects, apps.get_model("accounts", "User").objects
    made = apps.get_model("book", "AuditEntry").objects.filter(action="accounts.token_created")
    for token, maker in made.filter(user__in=users.values("id")).values_list("subject", "user"):
        tokens.filter(id=token).update(maker=maker)
    former = users.exclude(role="owner", is_active=True)
    tokens.filter(maker__in=former, revoked=None).update(revoked=django.utils.timezone.now())
    if schema_editor.connection.vendor == "postgresql":  # which alters no table while checks are pending on it
        schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
        ("book", "0001_initial"),
        ("sessions", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="AccessPolicy",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("staff_need_second_factor", models.BooleanField(default=False)),
            ],
        ),
        migrations.AddField(
            model_name="token",
            name="expires",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="token",
            name="maker",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="tokens",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="recovery_digests",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="user",
            name="totp_secret",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AddField(
            model_name="user",
            name="totp_step",
            field=models.BigIntegerField(default=0),
        ),
        migrations.CreateModel(
            name="Device",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("agent", models.CharField(blank=True, max_length=500)),
                ("address", models.CharField(blank=True, max_length=64)),
                ("last_used", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "session",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="device", to="sessions.session"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="devices", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.RunPython(find_makers),
    ]
