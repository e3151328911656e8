"""A Go server as 0.1.0 left it, with what that version kept in other ways."""

import json
import subprocess
import sys

from tests.web.serving import environment
from tests.web.test_hosting import database  # noqa: F401 (a fixture)

UPGRADE = """
import json, pathlib, sys
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from rankbook import __version__
from rankbook.club import opening, schema
from rankbook.rulebooks import preset_text

with opening.connected(pathlib.Path(sys.argv[1]), create=True):
    old = [key for key in MigrationLoader(None).disk_migrations if key[1] == "0001_initial" and key[0] in APPS]
    old += [key for key in MigrationLoader(None).disk_migrations if key[0] in ("auth", "contenttypes")]
    with schema.changing():
        schema.migrate(old)
    add = {model.__name__: model.objects.create for model in schema.models_at(old)}
    now, club = timezone.now().replace(microsecond=0), add["Club"]()
    for slug in ("glicko2", "igs"):
        consulted = add["RatingList"](slug=slug, name=slug, sport="go")
        add["Edition"](rating_list=consulted, name=slug, text=preset_text(slug))
        add["Cache"](rating_list=consulted, version=__version__, generation=7)
    rules = preset_text("club-ladder").replace("confirm_days", "#")
    first, later = (add["LadderRow"](slug=slug, sport="go", rules=rules, rating_list_id=1) for slug in "ab")
    ann, bo = (add["PlayerRow"](name=name, key=name.lower()) for name in ("Ann", "Bo"))
    game = add["ChallengeRow"](
        ladder=first, challenger=bo, defender=ann, issued=now, challenger_is_white=True, terms={},
        reporter=bo, winner=ann, disputed=True,
    )
    for ladder, verb, player, opponent in [
        (first, "join", ann, None), (first, "join", bo, None),
        (first, "challenge", bo, ann), (first, "report", bo, ann),
        (first, "holiday", bo, None), (first, "back", bo, None), (first, "holiday", ann, None),
        (later, "join", ann, None), (later, "join", bo, None),
    ]:
        add["Fact"](ladder=ladder, time=now, verb=verb, player=player, opponent=opponent)
    for name, active in (("stays", True), ("left", False)):
        user, token = add["User"](username=name, role="owner", is_active=active), add["Token"](name=name, digest=name)
        add["AuditEntry"](action="accounts.token_created", user=user.id, subject=token.id)
        webhook = add["Webhook"](url=f"https://{name}.example.org")
        add["AuditEntry"](action="outbox.webhook_added", user=user.id, subject=webhook.id)
    opening.upgrade()

from rankbook.club.accounts.models import Token
from rankbook.club.book.models import Cache, RatingList
from rankbook.club.ladders import reading, replay
from rankbook.club.ladders.models import LadderRow
from rankbook.club.outbox.models import Webhook

(game,) = reading.bouts(reading.disputes())
print(json.dumps({
    "answers": [[each.player.name, each.answer] for each in game.answers],
    "away": [rung.on_holiday for rung in reading.ladder_page(reading.up_to_date(LadderRow.objects.last())).rungs],
    "tokens": [[token.maker.username, token.works] for token in Token.objects.order_by("id")],
    "webhooks": [each.active for each in Webhook.objects.order_by("id")],
    "lists": [each.slug for each in RatingList.objects.all()],
    "old caches": Cache.objects.filter(generation=7).count(),
    "problems": len(replay.verify()),
}))
"""
APPS = ("sessions", "book", "accounts", "awards", "day", "idempotency", "ladders", "outbox", "publishing")


def test_its_dispute_holiday_tokens_and_leading_list_are_carried_over(tmp_path, database):  # noqa: F811
    command = [sys.executable, "-c", f"APPS = {APPS}{UPGRADE}", tmp_path]
    assert json.loads(subprocess.check_output(command, env=environment(**database))) == {
        "answers": [["Bo", "defender"], ["Ann", "other"]],
        "away": [True, False],
        "tokens": [["stays", True], ["left", False]],
        "webhooks": [True, False],
        "lists": ["igs", "glicko2"],
        "old caches": 0,
        "problems": 0,
    }
