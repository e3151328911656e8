import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("book", "0008_handles"),
    ]

    operations = [
        migrations.CreateModel(
            name="SquadRow",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField(editable=False)),
                ("name", models.CharField(max_length=200)),
                (
                    "event",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="squads",
                        to="book.eventrow",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="book.import",
                    ),
                ),
            ],
            options={
                "ordering": ("number",),
            },
        ),
        migrations.CreateModel(
            name="MatchRow",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("round", models.PositiveIntegerField()),
                ("awarded", models.CharField(blank=True, max_length=10)),
                ("requested", models.BooleanField(default=False)),
                (
                    "source",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="book.import",
                    ),
                ),
                (
                    "first",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="book.squadrow"
                    ),
                ),
                (
                    "second",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="book.squadrow"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SquadSeat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[("squad", "Squad"), ("chosen", "Chosen"), ("played", "Played")], max_length=10
                    ),
                ),
                ("round", models.PositiveIntegerField(default=0)),
                ("board", models.PositiveIntegerField()),
                (
                    "entry",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="book.entryrow"
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="book.import",
                    ),
                ),
                (
                    "squad",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="seats", to="book.squadrow"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="squadrow",
            constraint=models.UniqueConstraint(fields=("event", "number"), name="one_squad"),
        ),
        migrations.AddConstraint(
            model_name="squadseat",
            constraint=models.UniqueConstraint(fields=("squad", "kind", "round", "entry"), name="one_squad_seat"),
        ),
    ]
