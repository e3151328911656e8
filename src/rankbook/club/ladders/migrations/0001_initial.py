import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("book", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="LadderRow",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.SlugField(max_length=60, unique=True)),
                ("name", models.CharField(max_length=200)),
                ("sport", models.CharField(choices=[("go", "go"), ("chess", "chess")], max_length=10)),
                ("rules", models.TextField(editable=False)),
                (
                    "rating_list",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="ladders",
                        to="book.ratinglist",
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.CreateModel(
            name="ChallengeRow",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("issued", models.DateTimeField()),
                ("challenger_is_white", models.BooleanField()),
                ("terms", models.JSONField()),
                ("standard", models.BooleanField(default=False)),
                ("disputed", models.BooleanField(default=False)),
                ("ended", models.DateTimeField(null=True)),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[("win", "Win"), ("draw", "Draw"), ("forfeit", "Forfeit"), ("cancelled", "Cancelled")],
                        max_length=10,
                    ),
                ),
                (
                    "challenger",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="book.playerrow",
                    ),
                ),
                (
                    "defender",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="book.playerrow",
                    ),
                ),
                (
                    "game",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="book.gamerow"
                    ),
                ),
                (
                    "reporter",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="book.playerrow",
                    ),
                ),
                (
                    "winner",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="book.playerrow",
                    ),
                ),
                (
                    "ladder",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="challenges",
                        to="ladders.ladderrow",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LadderCache",
            fields=[
                (
                    "ladder",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="ladders.ladderrow",
                    ),
                ),
                ("version", models.CharField(max_length=40)),
                ("time", models.DateTimeField()),
                ("order", models.BinaryField()),
                ("ratings", models.BinaryField()),
            ],
            options={
                "db_table": "cache_ladder",
            },
        ),
        migrations.CreateModel(
            name="Fact",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("time", models.DateTimeField()),
                ("verb", models.CharField(max_length=12)),
                ("value", models.FloatField(null=True)),
                ("details", models.JSONField(null=True)),
                ("notable", models.BooleanField(default=False)),
                (
                    "challenge",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="facts",
                        to="ladders.challengerow",
                    ),
                ),
                (
                    "opponent",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="book.playerrow"
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="book.playerrow",
                    ),
                ),
                (
                    "ladder",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="facts", to="ladders.ladderrow"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="MoveRow",
            fields=[
                (
                    "fact",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        related_name="move",
                        serialize=False,
                        to="ladders.fact",
                    ),
                ),
                ("player", models.BigIntegerField()),
                ("before", models.IntegerField(null=True)),
                ("after", models.IntegerField(null=True)),
                ("swapped", models.BigIntegerField(null=True)),
                (
                    "cache",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="moves",
                        to="ladders.laddercache",
                    ),
                ),
            ],
            options={
                "db_table": "cache_ladder_move",
            },
        ),
        migrations.CreateModel(
            name="MemberRow",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("rating", models.FloatField(null=True)),
                ("subscriber", models.BooleanField()),
                ("on_holiday", models.BooleanField()),
                ("on_ladder", models.BooleanField()),
                ("last_online", models.DateTimeField(null=True)),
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
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="ladders.laddercache",
                    ),
                ),
            ],
            options={
                "db_table": "cache_ladder_member",
            },
        ),
        migrations.AddIndex(
            model_name="fact",
            index=models.Index(fields=["player", "ladder", "time"], name="facts_of_player"),
        ),
        migrations.AddIndex(
            model_name="fact",
            index=models.Index(condition=models.Q(("notable", True)), fields=["ladder", "id"], name="ladder_history"),
        ),
        migrations.AddIndex(
            model_name="challengerow",
            index=models.Index(fields=["challenger", "ended"], name="challenges_issued"),
        ),
        migrations.AddIndex(
            model_name="challengerow",
            index=models.Index(fields=["defender", "ended"], name="challenges_received"),
        ),
        migrations.AddIndex(
            model_name="challengerow",
            index=models.Index(
                condition=models.Q(("ended", None)), fields=["ladder", "issued"], name="unfinished_challenges"
            ),
        ),
        migrations.AddIndex(
            model_name="moverow",
            index=models.Index(fields=["cache", "fact"], name="moves_in_order"),
        ),
        migrations.AddIndex(
            model_name="memberrow",
            index=models.Index(fields=["cache", "last_online"], name="last_online"),
        ),
        migrations.AddConstraint(
            model_name="memberrow",
            constraint=models.UniqueConstraint(fields=("player", "cache"), name="one_member"),
        ),
    ]
