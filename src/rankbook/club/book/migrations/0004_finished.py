"""Stores whether an event is finished, and mends what 0.1.0 left: spans, fractions of a second, false corrections."""

from datetime import date
from typing import Any

from django.db import migrations, models
from django.db.models import Count, Max, Min, Q


def derive_events(apps: Any, schema_editor: Any) -> None:
    events, games = apps.get_model("book", "EventRow"), apps.get_model("book", "GameRow")
    dated = ~Q(date=date.min)
    for_each = (
        games.objects.filter(void=False)
        .order_by()
        .values("event")
        .annotate(
            first=Min("date", filter=dated),
            last=Max("date", filter=dated),
            rounds=Max("round"),
            loose=Count("id", filter=Q(round=None) | Q(result="*")),
        )
    )
    facts = {found["event"]: found for found in for_each}
    for event in events.objects.all():
        found = facts.get(event.id, {})
        days = [day for day in (event.start, event.end, found.get("first"), found.get("last")) if day]
        event.first_day, event.last_day = min(days, default=None), max(days, default=None)
        if found and not found["loose"] and event.name != "Club games":
            planned = event.stored_setup.get("rounds")
            event.finished = found["rounds"] >= planned if planned else not (event.end and event.end > date.today())
        event.save(update_fields=["first_day", "last_day", "finished"])


def mend_games(apps: Any, schema_editor: Any) -> None:
    games, log = apps.get_model("book", "GameRow").objects, apps.get_model("book", "AuditEntry").objects
    times = games.exclude(time=None).values_list("id", "time")
    for id, time in [(id, time) for id, time in times.iterator() if time.microsecond]:
        games.filter(id=id).update(time=time.replace(microsecond=0))
    corrections = log.filter(action="audit.game_corrected", undone=False).order_by("-id")
    first_results = {
        game: before["result"]
        for game, before in corrections.values_list("subject", "before")
        if before.get("result", "*") != "*"
    }
    for game in games.exclude(original=None):
        first = dict(game.original or {})
        if first.get("result") == "*":
            first["result"] = first_results.get(game.id, game.result)
        differing = {name: cell for name, cell in first.items() if str(cell) != str(game.serializable_value(name))}
        games.filter(id=game.id).update(original=differing or None)
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.connection.check_constraints()  # or no later migration could alter these tables


class Migration(migrations.Migration):
    dependencies = [("book", "0003_sections")]

    operations = [
        migrations.AddField("eventrow", "finished", models.BooleanField(default=False, editable=False)),
        migrations.AddField("eventrow", "closed", models.BooleanField(default=False, editable=False)),
        migrations.AddField("eventrow", "paired_here", models.BooleanField(default=False, editable=False)),
        migrations.AddIndex(
            "gamerow", models.Index(condition=Q(round__isnull=False), fields=["event", "round"], name="by_round")
        ),
        migrations.RunPython(derive_events),
        migrations.RunPython(mend_games),
    ]
