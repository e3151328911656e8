from typing import Any
from urllib.parse import urlsplit

from django.db import migrations


def stop_webhooks(apps: Any, schema_editor: Any) -> None:
    """Those that a former owner was the last to add or change are switched off, as they are from now on."""
    users, log = apps.get_model("accounts", "User").objects, apps.get_model("book", "AuditEntry").objects
    former = set(users.exclude(role="owner", is_active=True).values_list("id", flat=True))
    changes = log.filter(action__in=("outbox.webhook_added", "outbox.webhook_edited")).order_by("id")
    for webhook in apps.get_model("outbox", "Webhook").objects.filter(active=True).order_by("id"):
        if changes.filter(subject=webhook.id).values_list("user", flat=True).last() in former:
            webhook.active = False
            webhook.save(update_fields=["active"])
            figures = {"host": urlsplit(webhook.url).hostname}
            log.create(actor="Rankbook", action="outbox.webhook_stopped", figures=figures, subject=webhook.id)
    if schema_editor.connection.vendor == "postgresql":  # which alters no table while checks are pending on it
        schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [
        ("book", "0001_initial"),
        ("outbox", "0003_registration"),
    ]

    operations = [migrations.RunPython(stop_webhooks)]
