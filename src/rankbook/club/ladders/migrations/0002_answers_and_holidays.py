from typing import Any

from django.db import migrations, models
from django.db.models import F, Max
from django.utils import timezone

ANSWERS = [
    ("challenger", "Challenger Won"),
    ("defender", "Defender Won"),
    ("draw", "Draw"),
    ("not-played", "Not Played"),
    ("other", "Other"),
]


def fill(apps: Any, schema_editor: Any) -> None:
    _keep_answers(apps)
    _spread_holidays(apps)
    _put_ladders_list_last(apps)
    if schema_editor.connection.vendor == "postgresql":  # which alters no table while checks are pending on it
        schema_editor.connection.check_constraints()


def _keep_answers(apps: Any) -> None:
    """The time to answer a report begins now, so that none counts unawares."""
    games, now = apps.get_model("ladders", "ChallengeRow").objects, timezone.now().replace(microsecond=0)
    games.update(clock_started=F("issued"))
    reported = games.filter(reporter__isnull=False, ended=None)
    reported.update(report="draw", reported=now, clock_stopped=F("issued"))
    reported.filter(winner=F("challenger")).update(report="challenger")
    reported.filter(winner=F("defender")).update(report="defender")
    reported.filter(disputed=True).update(reply="other")
    reported.update(winner=None)


def _spread_holidays(apps: Any) -> None:
    """A player's latest word holds on the ladders that opened after it."""
    facts, holidays = apps.get_model("ladders", "Fact").objects, apps.get_model("ladders", "Holiday").objects
    words = facts.filter(verb__in=("holiday", "back"))
    latest = words.values("player").annotate(last=Max("id")).values("last")
    away = list(words.filter(id__in=latest, verb="holiday", player__erased=False).values_list("player", flat=True))
    for player in away:
        holidays.create(player_id=player)
    for ladder in apps.get_model("ladders", "LadderRow").objects.values_list("id", flat=True):
        if missed := sorted(set(away) - set(words.filter(ladder=ladder).values_list("player", flat=True))):
            time = facts.filter(ladder=ladder).latest("id").time
            for player in missed:
                facts.create(ladder_id=ladder, time=time, verb="holiday", player_id=player)
            apps.get_model("ladders", "LadderCache").objects.filter(ladder=ladder).update(version="")


def _put_ladders_list_last(apps: Any) -> None:
    """On a Go server, the ranks are those of its `igs` list."""
    lists = apps.get_model("book", "RatingList").objects
    if lists.filter(editions__name="igs", chosen=True).exists():
        lists.filter(ladders__sport="go").update(chosen=False)


class Migration(migrations.Migration):
    dependencies = [("ladders", "0001_initial")]

    operations = [
        migrations.AddField("challengerow", "clock_started", models.DateTimeField(null=True)),
        migrations.AddField("challengerow", "clock_stopped", models.DateTimeField(null=True)),
        migrations.AddField("challengerow", "reported", models.DateTimeField(null=True)),
        migrations.AddField("challengerow", "report", models.CharField(blank=True, choices=ANSWERS, max_length=10)),
        migrations.AddField("challengerow", "reply", models.CharField(blank=True, choices=ANSWERS, max_length=10)),
        migrations.CreateModel(
            name="Holiday",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("player", models.OneToOneField(on_delete=models.CASCADE, related_name="+", to="book.playerrow")),
            ],
        ),
        migrations.RunPython(fill),
        migrations.AlterField("challengerow", "clock_started", models.DateTimeField()),
        migrations.RemoveField("challengerow", "disputed"),
    ]
