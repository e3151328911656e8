"""Schools, classes, households and starting figures become rows, and each player gets a permanent id."""

import unicodedata
import uuid
from collections import Counter
from typing import Any

import django.db.models.deletion
from django.db import migrations, models

import rankbook.club.book.fields

FIGURES = (
    *("rank", "rating", "level", "certificate", "cga_rating", "cga_games", "as_of", "games", "last_played", "peak"),
    *("titles", "deviation", "volatility", "confidence", "anchor"),
)


def name_key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("’", "'").replace(",", ", ").split())


def make_rows(apps: Any, schema_editor: Any) -> None:
    Player, Figure, Club = (apps.get_model("book", name) for name in ("PlayerRow", "FigureRow", "Club"))
    players = list(Player.objects.order_by("id"))
    made: dict[object, Any] = {}
    printed_as_typed = Club.objects.filter(given_first=False).exists()
    spellings = Counter(name for row in players for name in (row.school, row.school_class, row.household))

    def group(model: str, name: str, **within: object) -> Any:
        if not (key := name_key(name)):
            return None
        if (row := made.get(place := (model, key, *within.values()))) is None:
            row = made[place] = apps.get_model("book", model).objects.create(name=name, key=key, **within)
        elif spellings[name] > spellings[row.name]:
            row.name = name
            row.save()
        return row

    for row in players:
        row.uid = uuid.uuid4()
        row.school_row = group("School", row.school)
        row.class_row = group("SchoolClass", row.school_class, school=row.school_row)
        row.household_row = group("Household", row.household)
        row.family_first = printed_as_typed and not (row.given_name and row.family_name)
    Household = apps.get_model("book", "Household")
    alone = [row for row in players if row.household_row is None and row.merged_into_id is None]
    homes = Household.objects.bulk_create([Household(name="", key="") for _ in alone], batch_size=500)
    for row, home in zip(alone, homes, strict=True):
        row.household_row = home
    columns = ("uid", "school_row", "class_row", "household_row", "family_first")
    Player.objects.bulk_update(players, columns, batch_size=100)

    blank, starts = Figure(), []
    for row in players:
        cells = {name: getattr(row, name) for name in FIGURES}
        if any(cell != getattr(blank, name) for name, cell in cells.items()):
            starts.append(Figure(player=row, sport=row.sport, kind="start", source_id=row.source_id, **cells))
    Figure.objects.bulk_create(starts, batch_size=500)
    if schema_editor.connection.vendor == "postgresql":  # it alters no table that has checks pending
        schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [
        ("book", "0005_matching"),
    ]

    operations = [
        migrations.CreateModel(
            name="Household",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.TextField(db_index=True, editable=False)),
                ("name", models.CharField(blank=True, max_length=200)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="School",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("key", models.TextField(db_index=True, editable=False)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="club",
            name="salt",
            field=models.UUIDField(default=uuid.uuid4, editable=False),
        ),
        migrations.AddField(
            model_name="playerrow",
            name="family_first",
            field=models.BooleanField(blank=True, default=False),
        ),
        migrations.AlterField(
            model_name="playerrow",
            name="born",
            field=models.CharField(blank=True, max_length=10, validators=[rankbook.club.book.fields.validate_born]),
        ),
        migrations.CreateModel(
            name="FigureRow",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "sport",
                    models.CharField(
                        blank=True, choices=[("go", "go"), ("chess", "chess")], editable=False, max_length=10
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("start", "Start"), ("raise", "Raise"), ("certificate", "Certificate")],
                        default="start",
                        editable=False,
                        max_length=20,
                    ),
                ),
                ("date", models.DateField(blank=True, null=True)),
                ("counts_from", models.DateField(editable=False, null=True)),
                ("why", models.CharField(blank=True, max_length=500)),
                ("issuer", models.CharField(blank=True, max_length=200)),
                ("rank", rankbook.club.book.fields.RankField(blank=True, null=True)),
                ("rating", models.FloatField(blank=True, null=True)),
                ("level", models.CharField(blank=True, max_length=100)),
                ("certificate", rankbook.club.book.fields.RankField(blank=True, null=True)),
                ("cga_rating", models.FloatField(blank=True, null=True)),
                ("cga_games", models.IntegerField(blank=True, null=True)),
                ("as_of", models.DateField(blank=True, null=True)),
                ("games", models.IntegerField(blank=True, null=True)),
                ("last_played", models.DateField(blank=True, null=True)),
                ("peak", models.FloatField(blank=True, null=True)),
                ("titles", models.JSONField(blank=True, default=list)),
                ("deviation", models.FloatField(blank=True, null=True)),
                ("volatility", models.FloatField(blank=True, null=True)),
                ("confidence", models.FloatField(blank=True, null=True)),
                ("anchor", models.BooleanField(default=False)),
                (
                    "player",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="figures",
                        to="book.playerrow",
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
        ),
        migrations.AddField(
            model_name="adjustmentrow",
            name="figure",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="adjustments",
                to="book.figurerow",
            ),
        ),
        migrations.CreateModel(
            name="Fingerprint",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(db_index=True, max_length=64)),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="book.playerrow"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Guardian",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(blank=True, max_length=200)),
                ("phone", models.CharField(blank=True, max_length=40)),
                ("email", models.EmailField(blank=True, max_length=254)),
                ("language", models.CharField(blank=True, max_length=20)),
                (
                    "household",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="guardians",
                        to="book.household",
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.AddField(
            model_name="playerrow",
            name="household_row",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="players",
                to="book.household",
            ),
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "status",
                    models.CharField(
                        choices=[("member", "Member"), ("guest", "Guest"), ("left", "Left")], max_length=10
                    ),
                ),
                ("start", models.DateField()),
                (
                    "player",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="book.playerrow",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Merge",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("moved", models.JSONField(default=list)),
                ("set_aside", models.JSONField(default=list)),
                (
                    "duplicate",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="merge", to="book.playerrow"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="playerrow",
            name="school_row",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="players",
                to="book.school",
            ),
        ),
        migrations.CreateModel(
            name="SchoolClass",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.TextField(db_index=True, editable=False)),
                ("name", models.CharField(max_length=100)),
                (
                    "school",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="classes",
                        to="book.school",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="playerrow",
            name="class_row",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="players",
                to="book.schoolclass",
            ),
        ),
        migrations.AddConstraint(
            model_name="figurerow",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind", "start")), fields=("player", "sport"), name="one_start"
            ),
        ),
        migrations.AddField("playerrow", "uid", models.UUIDField(null=True, editable=False)),
        migrations.RunPython(make_rows),
        migrations.AlterField("playerrow", "uid", models.UUIDField(default=uuid.uuid4, editable=False, unique=True)),
        *(migrations.RemoveField("playerrow", name) for name in (*FIGURES, "school", "school_class", "household")),
    ]
