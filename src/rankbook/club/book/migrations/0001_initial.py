import datetime

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import rankbook.club.book.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="RatingList",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.SlugField(max_length=60, unique=True)),
                ("name", models.CharField(max_length=200)),
                ("sport", models.CharField(blank=True, choices=[("go", "go"), ("chess", "chess")], max_length=10)),
                ("section", models.CharField(blank=True, max_length=100)),
                ("school_class", models.CharField(blank=True, max_length=100)),
                ("size", models.PositiveIntegerField(blank=True, null=True)),
                ("chosen", models.BooleanField(default=True)),
            ],
            options={
                "ordering": ("-chosen", "id"),
            },
        ),
        migrations.CreateModel(
            name="Club",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(blank=True, max_length=200)),
                ("sports", models.JSONField(blank=True, default=list)),
                ("time_zone", models.CharField(default="UTC", max_length=64)),
                ("language", models.CharField(default="en", max_length=20)),
                ("given_first", models.BooleanField(default=True)),
                ("last_game", models.BigIntegerField(default=0, editable=False)),
            ],
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("files", models.JSONField(default=list)),
                ("time", models.DateTimeField(default=django.utils.timezone.now)),
                ("players_added", models.IntegerField(default=0)),
                ("games_added", models.IntegerField(default=0)),
                ("undone", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Cache",
            fields=[
                (
                    "rating_list",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="cache",
                        serialize=False,
                        to="book.ratinglist",
                    ),
                ),
                ("version", models.CharField(max_length=40)),
                ("generation", models.IntegerField(default=0)),
                ("position", models.CharField(default="", max_length=40)),
                ("period", models.TextField(default="null")),
                ("checkpoint", models.BigIntegerField(null=True)),
                ("games_to_checkpoint", models.IntegerField(default=0)),
                ("rough", models.BooleanField(default=False)),
                ("claims", models.IntegerField(default=0)),
                ("building", models.IntegerField(null=True)),
                ("claimed_until", models.DateTimeField(null=True)),
            ],
            options={
                "db_table": "cache_list",
            },
        ),
        migrations.CreateModel(
            name="Edition",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("start", models.DateField(default=datetime.date(1, 1, 1))),
                ("name", models.TextField()),
                ("text", models.TextField()),
                (
                    "rating_list",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="editions",
                        to="book.ratinglist",
                    ),
                ),
            ],
            options={
                "ordering": ("start",),
            },
        ),
        migrations.CreateModel(
            name="EventRow",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=300)),
                ("sport", models.CharField(blank=True, choices=[("go", "go"), ("chess", "chess")], max_length=10)),
                ("start", models.DateField(blank=True, null=True)),
                ("end", models.DateField(blank=True, null=True)),
                ("place", models.CharField(blank=True, max_length=300)),
                ("country", models.CharField(blank=True, max_length=100)),
                ("director", models.CharField(blank=True, max_length=300)),
                ("size", models.PositiveIntegerField(blank=True, null=True)),
                ("komi", models.FloatField(blank=True, null=True)),
                ("time_control", models.CharField(blank=True, max_length=300)),
                ("rating_class", models.CharField(blank=True, max_length=20)),
                ("stored_setup", models.JSONField(blank=True, default=dict)),
                ("sections", models.JSONField(blank=True, default=list)),
                ("key", models.TextField(db_index=True, editable=False)),
                ("first_day", models.DateField(editable=False, null=True)),
                ("last_day", models.DateField(db_index=True, editable=False, null=True)),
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
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("time", models.DateTimeField(default=django.utils.timezone.now)),
                ("actor", models.CharField(max_length=200)),
                ("user", models.BigIntegerField(null=True)),
                ("action", models.CharField(max_length=100)),
                ("figures", models.JSONField(default=dict)),
                ("why", models.TextField(blank=True)),
                ("before", models.JSONField(default=dict)),
                ("after", models.JSONField(default=dict)),
                ("undone", models.BooleanField(default=False)),
                ("player", models.BigIntegerField(db_index=True, null=True)),
                ("opponent", models.BigIntegerField(db_index=True, null=True)),
                ("subject", models.BigIntegerField(db_index=True, null=True)),
                (
                    "source",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="book.import"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PlayerRow",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("number", models.CharField(blank=True, db_index=True, max_length=100)),
                ("family_name", models.CharField(blank=True, max_length=200)),
                ("given_name", models.CharField(blank=True, max_length=200)),
                ("print_name", models.CharField(blank=True, max_length=200)),
                ("native_name", models.CharField(blank=True, max_length=200)),
                ("display_name", models.CharField(blank=True, max_length=200)),
                ("aliases", models.JSONField(blank=True, default=list)),
                ("school", models.CharField(blank=True, max_length=200)),
                ("school_class", models.CharField(blank=True, max_length=100)),
                ("household", models.CharField(blank=True, max_length=200)),
                ("country", models.CharField(blank=True, max_length=100)),
                ("sex", models.CharField(blank=True, max_length=20)),
                (
                    "born",
                    models.CharField(
                        blank=True,
                        max_length=10,
                        validators=[django.core.validators.RegexValidator("^\\d{4}(-\\d\\d){0,2}$")],
                    ),
                ),
                ("email", models.CharField(blank=True, max_length=254)),
                ("egf_pin", models.CharField(blank=True, max_length=40)),
                ("aga_id", models.CharField(blank=True, max_length=40)),
                ("ffg_licence", models.CharField(blank=True, max_length=40)),
                ("fide_id", models.CharField(blank=True, max_length=40)),
                ("fide_title", models.CharField(blank=True, max_length=40)),
                ("sport", models.CharField(blank=True, choices=[("go", "go"), ("chess", "chess")], max_length=10)),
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
                ("subscriber", models.BooleanField(default=False)),
                ("anchor", models.BooleanField(default=False)),
                ("key", models.TextField(db_index=True, editable=False)),
                ("search", models.TextField(editable=False)),
                ("erased", models.BooleanField(default=False, editable=False)),
                (
                    "merged_into",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="duplicates",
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
        migrations.CreateModel(
            name="AdjustmentRow",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("date", models.DateField()),
                ("rating", models.FloatField(blank=True, null=True)),
                ("rank", rankbook.club.book.fields.RankField(blank=True, null=True)),
                ("why", models.CharField(max_length=500)),
                ("position", models.CharField(editable=False, max_length=40)),
                (
                    "rating_list",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="adjustments",
                        to="book.ratinglist",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="adjustments",
                        to="book.playerrow",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Mark",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.CharField(max_length=40)),
                ("player", models.BigIntegerField(null=True)),
                ("news", models.BooleanField(default=False)),
                (
                    "cache",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="marks", to="book.cache"
                    ),
                ),
            ],
            options={
                "db_table": "cache_mark",
            },
        ),
        migrations.CreateModel(
            name="Checkpoint",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("generation", models.IntegerField()),
                ("shown", models.BooleanField(default=False)),
                ("position", models.CharField(max_length=40)),
                ("state", models.TextField()),
                (
                    "cache",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="checkpoints", to="book.cache"
                    ),
                ),
            ],
            options={
                "db_table": "cache_checkpoint",
            },
        ),
        migrations.CreateModel(
            name="History",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("player", models.BigIntegerField()),
                ("changes", models.BinaryField()),
                (
                    "checkpoint",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="book.checkpoint",
                    ),
                ),
            ],
            options={
                "db_table": "cache_history",
                "indexes": [models.Index(fields=["checkpoint", "player"], name="history_of_player")],
            },
        ),
        migrations.CreateModel(
            name="GameRow",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                (
                    "result",
                    models.CharField(
                        choices=[
                            ("1-0", "1-0"),
                            ("0-1", "0-1"),
                            ("1/2-1/2", "1/2-1/2"),
                            ("+/-", "+/-"),
                            ("-/+", "-/+"),
                            ("-/-", "-/-"),
                            ("+/+", "+/+"),
                            ("*", "*"),
                            ("bye", "bye"),
                            ("half-bye", "half-bye"),
                            ("absent", "absent"),
                        ],
                        max_length=10,
                    ),
                ),
                ("date", models.DateField()),
                ("time", models.TimeField(blank=True, null=True)),
                (
                    "round",
                    models.PositiveIntegerField(
                        blank=True, null=True, validators=[django.core.validators.MaxValueValidator(99999)]
                    ),
                ),
                ("table", models.IntegerField(blank=True, null=True)),
                ("handicap", models.PositiveIntegerField(blank=True, null=True)),
                ("komi", models.FloatField(blank=True, null=True)),
                ("size", models.PositiveIntegerField(blank=True, null=True)),
                ("moves", models.PositiveIntegerField(blank=True, null=True)),
                ("time_control", models.CharField(blank=True, max_length=300)),
                (
                    "kind",
                    models.CharField(
                        blank=True,
                        choices=[("", ""), ("free", "free"), ("pair", "pair"), ("ladder", "ladder")],
                        max_length=10,
                    ),
                ),
                ("white_rank", rankbook.club.book.fields.RankField(blank=True, null=True)),
                ("black_rank", rankbook.club.book.fields.RankField(blank=True, null=True)),
                ("colours_known", models.BooleanField(default=True)),
                ("requested", models.BooleanField(default=False)),
                ("void", models.BooleanField(default=False)),
                ("position", models.CharField(editable=False, max_length=40)),
                ("original", models.JSONField(editable=False, null=True)),
                ("key", models.CharField(editable=False, max_length=64, null=True)),
                ("request", models.CharField(editable=False, max_length=64, null=True)),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="games", to="book.eventrow"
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
                    "black",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="book.playerrow",
                    ),
                ),
                (
                    "white",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="book.playerrow"
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["position"], name="play_order")],
                "constraints": [
                    models.UniqueConstraint(condition=models.Q(("key__isnull", False)), fields=("key",), name="one_key")
                ],
            },
        ),
        migrations.CreateModel(
            name="EntryRow",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.IntegerField(blank=True, null=True)),
                ("rank", rankbook.club.book.fields.RankField(blank=True, null=True)),
                ("grade", rankbook.club.book.fields.RankField(blank=True, null=True)),
                ("rating", models.FloatField(blank=True, null=True)),
                ("school", models.CharField(blank=True, max_length=200)),
                ("section", models.CharField(blank=True, max_length=100)),
                ("correction", models.IntegerField(blank=True, default=0)),
                ("absent", models.JSONField(blank=True, default=list)),
                ("confirmed", models.BooleanField(default=True)),
                (
                    "event",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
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
                (
                    "player",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to="book.playerrow",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("event", "player"), name="one_entry")],
            },
        ),
        migrations.CreateModel(
            name="StoredLine",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("generation", models.IntegerField()),
                ("state", models.TextField(null=True)),
                ("listing", models.TextField()),
                ("pending", models.BinaryField(null=True)),
                ("rating", models.FloatField(null=True)),
                ("active_until", models.DateField(null=True)),
                (
                    "player",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="book.playerrow",
                    ),
                ),
                (
                    "cache",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="book.cache"
                    ),
                ),
            ],
            options={
                "db_table": "cache_line",
                "indexes": [
                    models.Index(
                        condition=models.Q(("pending__isnull", False)),
                        fields=["cache", "generation"],
                        name="open_period",
                    )
                ],
                "constraints": [models.UniqueConstraint(fields=("cache", "generation", "player"), name="one_line")],
            },
        ),
        migrations.AddIndex(
            model_name="checkpoint",
            index=models.Index(fields=["cache", "shown", "position"], name="shown_checkpoints"),
        ),
    ]
