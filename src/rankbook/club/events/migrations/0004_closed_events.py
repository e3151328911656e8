"""An event is closed in the book itself, so that every door knows of it."""

from typing import Any

from django.db import migrations


def close_events(apps: Any, schema_editor: Any) -> None:
    events = apps.get_model("book", "EventRow").objects
    for managed in apps.get_model("day", "ManagedEvent").objects.all():
        is_paired = managed.event.games.filter(void=False, black__isnull=False).exists()
        events.filter(id=managed.pk).update(finished=managed.closed, closed=managed.closed, paired_here=is_paired)
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.connection.check_constraints()  # or no later migration could alter these tables


class Migration(migrations.Migration):
    dependencies = [("day", "0003_sign_up_questions"), ("book", "0004_finished"), ("awards", "0001_initial")]

    operations = [migrations.RunPython(close_events), migrations.RemoveField("managedevent", "closed")]
