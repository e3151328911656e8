"""A round has a day, and its pairings are rows instead of JSON."""

from statistics import mode
from typing import Any

import django.db.models.deletion
from django.db import migrations, models

CASCADE = django.db.models.deletion.CASCADE


def make_rows(apps: Any, schema_editor: Any) -> None:
    pairings, links = apps.get_model("day", "PairingRow").objects, apps.get_model("day", "PairedGame").objects
    entries, players = apps.get_model("book", "EntryRow").objects, apps.get_model("book", "PlayerRow").objects

    def entry(event: int, player: int) -> Any:
        """The player may have been merged into another, or taken off the list."""
        while not (found := entries.filter(event=event, player=player).first()):
            if not (kept := players.filter(id=player).values_list("merged_into", flat=True).first()):
                break
            player = kept
        return found

    for round in apps.get_model("day", "RoundRow").objects.order_by("id"):
        games = round.day.event.games.filter(round=round.number).in_bulk()
        for seat in round.seats:
            is_bye, game = seat["result"] in ("bye", "half-bye", "absent"), games.get(seat["game"])
            white, black = entry(round.day_id, seat["white"]), None if is_bye else entry(round.day_id, seat["black"])
            if not (white and (black or is_bye)):
                round.basis = ""  # a draft must be paired again, and a released game stands without its reason
                continue
            cells = {name: seat[name] for name in ("table", "handicap", "komi", "size", "reason", "by_hand")}
            cells |= {"round": round, "white": white, "black": black, "bye": seat["result"] if is_bye else ""}
            if not round.released:
                pairings.create(**cells)
            if game and not links.filter(game=game).exists():
                links.create(game=game, pairing=pairings.create(**cells, set_aside=not round.released))
        days = [game.date for game in games.values() if not game.void]
        round.date = mode(days) if round.released and days else None
        round.status = "released" if round.released else "draft"
        round.save()
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.connection.check_constraints()  # or these tables could not be altered in this transaction


class Migration(migrations.Migration):
    dependencies = [("day", "0004_closed_events")]

    operations = [
        migrations.AlterModelTable("round", "day_round"),
        migrations.RenameModel("Round", "RoundRow"),
        migrations.AddField("roundrow", "date", models.DateField(blank=True, null=True)),
        migrations.AddField("roundrow", "last_entry", models.BigIntegerField(null=True)),
        migrations.AddField(
            "roundrow",
            "status",
            models.CharField(
                choices=[("planned", "Planned"), ("draft", "Draft"), ("released", "Released")],
                default="planned",
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            "PairingRow",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("round", models.ForeignKey("day.roundrow", CASCADE, related_name="pairings")),
                ("white", models.ForeignKey("book.entryrow", CASCADE, related_name="+")),
                ("black", models.ForeignKey("book.entryrow", CASCADE, null=True, related_name="+")),
                ("table", models.IntegerField(null=True)),
                ("handicap", models.PositiveIntegerField(default=0)),
                ("komi", models.FloatField(null=True)),
                ("size", models.PositiveIntegerField(null=True)),
                ("bye", models.CharField(blank=True, max_length=10)),
                ("reason", models.JSONField(null=True)),
                ("by_hand", models.BooleanField(default=False)),
                ("set_aside", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            "PairedGame",
            [
                (
                    "game",
                    models.OneToOneField("book.gamerow", CASCADE, primary_key=True, related_name="+", serialize=False),
                ),
                ("pairing", models.ForeignKey("day.pairingrow", CASCADE, related_name="games")),
                ("number", models.PositiveIntegerField(default=1)),
            ],
        ),
        migrations.RunPython(make_rows),
        migrations.RemoveField("roundrow", "seats"),
        migrations.RemoveField("roundrow", "released"),
    ]
