"""Two players who disagree, and what else can come between a challenge and its result."""

import re
from datetime import timedelta

import pytest

from rankbook.club.accounts.models import User
from rankbook.club.accounts.people import add_user
from rankbook.club.book import ratings
from rankbook.club.book.aliases import played_by
from rankbook.club.book.games import correct_game
from rankbook.club.book.lists import create_list
from rankbook.club.book.merging import merge_players
from rankbook.club.book.models import AuditEntry, GameRow, RatingList
from rankbook.club.book.players import add_player, edit_player
from rankbook.club.book.privacy import erase_player
from rankbook.club.book.undoing import undo
from rankbook.club.ladders import challenges, managing, reading
from rankbook.club.ladders.models import LadderRow, Outcome
from rankbook.club.ladders.reading import up_to_date
from rankbook.club.outbox.models import Message, Topic, Webhook
from rankbook.formats.tables import csv_bytes
from rankbook.model.games import Result
from rankbook.model.reasons import Refusal
from rankbook.rulebooks import load_rulebook
from tests.club.book import TEACHER, id_of, play
from tests.ladders.club import ANYBODY, beats, challenge, new_ladder, order
from tests.ladders.test_operations import denial
from tests.ladders.test_pages import phone_of
from tests.web.people import client_of, person
from tests.web.test_api import holder

pytestmark = pytest.mark.usefixtures("clock")


@pytest.fixture
def game():
    """Bo has challenged Ann."""
    return challenge(new_ladder("Ann Bo Cy"), "Bo", "Ann")


@pytest.fixture
def outbox(monkeypatch, game):
    """Gives the webhooks' topics and the mail's addresses since it was last asked. Nothing is sent."""
    monkeypatch.setenv("RANKBOOK_SMTP_URL", "smtp+plain://127.0.0.1:1")
    monkeypatch.setenv("RANKBOOK_MAIL_FROM", "club@example.org")
    Webhook.objects.create(url="https://games.example.org", topics=[Topic.CHALLENGE_CHANGED, Topic.CHALLENGE_ENDED])
    for name in ("Ann", "Bo"):
        edit_player(TEACHER, id_of(name), email=f"{name}@example.org")
    seen = set()

    def news():
        fresh = list(Message.objects.exclude(id__in=seen))
        seen.update(message.id for message in fresh)
        return sorted(message.address.partition("@")[0] or message.subject for message in fresh)

    return news


def says(game, name, winner):
    return challenges.report(TEACHER, game.id, id_of(name), winner and id_of(winner))


def now_of(game):
    up_to_date(game.ladder)
    return game.ladder.challenges.get(id=game.id)


def replayed_by_the_command(cli, ladder):
    log, rules = cli.file("log.csv", csv_bytes(reading.log_of(ladder))), cli.file("rules.toml", ladder.rules)
    report = cli.json("ladder", log, "--rules", rules)
    return " ".join(line["name"] for line in report["ladder"]), report["refused"]


def test_both_players_and_the_organiser_read_both_answers_and_nobody_else(game):
    says(game, "Bo", "Bo")
    says(game, "Ann", None)
    url, organiser = f"/ladders/club/games/{game.id}/", client_of("organiser")
    readers = (phone_of("Ann"), phone_of("Bo"), organiser, phone_of("Cy"))
    pages = [reader.get(url).text for reader in readers]
    assert [re.findall(r"<p><b>(.*?)\s*</b>", page, re.S) for page in pages] == [
        ["Bo reports having won.", "You say that it was a draw."],
        ["You say that you won.", "Ann reports a draw."],
        ["Bo reports having won.", "Ann reports a draw."],
        [],
    ]
    assert "Confirm the result" not in pages[0] and "They are right: I lost" in pages[0]
    assert [url in reader.get("/").text for reader in (organiser, readers[3])] == [True, False]


@pytest.mark.parametrize(("name", "winner", "after"), [("Ann", "Bo", "Bo Ann Cy"), ("Bo", "Ann", "Ann Bo Cy")])
def test_a_dispute_ends_when_either_comes_round(game, outbox, name, winner, after):
    User.objects.filter(pk=person("organiser").pk).update(email="olga@example.org")
    says(game, "Bo", "Bo")
    assert outbox() == ["Ann", "challenge.changed"]
    says(game, "Ann", "Ann")
    says(game, "Ann", "Ann")
    assert outbox() == ["Bo", "challenge.changed", "olga"]
    assert (says(game, name, winner).winner_id, order(game.ladder)) == (id_of(winner), after)
    assert outbox() == ["challenge.ended"]


def test_changing_a_report_again_and_again_floods_nobody(game, outbox):
    for winner in ["Ann", "Bo"] * 8:
        says(game, "Bo", winner)
    assert outbox().count("Ann") == 10


def test_a_third_answer_keeps_the_dispute_and_the_organisers_ruling_is_mailed(game, outbox):
    says(game, "Bo", "Bo")
    says(game, "Ann", "Ann")
    assert says(game, "Bo", None).disputed and outbox()
    challenges.settle(TEACHER, game.id, Outcome.DRAW)
    assert outbox() == ["Ann", "Bo", "challenge.ended"]


@pytest.mark.parametrize("meanwhile", ["draw", "back"])
def test_confirm_on_a_page_that_is_out_of_date_files_nothing(game, meanwhile):
    ann, url = phone_of("Ann"), f"/ladders/club/games/{game.id}/"
    says(game, "Bo", "Ann")
    (seen,) = re.findall(r'name="confirm" value="(\w+)"', ann.get(url).text)
    phone_of("Bo").post(f"{url}report/", {"winner": meanwhile})
    assert "changed their answer" in ann.post(f"{url}report/", {"confirm": seen}, follow=True).text
    assert (now_of(game).ended, now_of(game).reply, now_of(game).reporter_id == id_of("Ann")) == (None, "", False)


def test_a_report_that_is_taken_back_gives_back_the_time_that_was_left(game, clock, outbox, cli):
    clock.wait(days=12)
    says(game, "Bo", "Bo")
    clock.wait(days=1)
    assert challenges.deny_played(TEACHER, game.id, id_of("Ann")).disputed
    clock.wait(days=20)
    outbox()
    assert challenges.take_back(TEACHER, game.id, id_of("Bo")).deadline == clock.now + timedelta(days=2)
    assert outbox() == ["Ann", "challenge.changed"]
    assert denial(challenges.take_back, TEACHER, game.id, id_of("Ann")).code == "nothing-reported"
    clock.wait(days=2, seconds=-1)
    assert not now_of(game).ended
    clock.wait(seconds=1)
    assert (now_of(game).outcome, replayed_by_the_command(cli, game.ladder)) == ("forfeit", ("Bo Ann Cy", []))


@pytest.mark.parametrize(("name", "left"), [("Ann", "Bo"), ("Bo", "Ann")])
def test_the_answer_that_is_left_gets_its_full_time(game, clock, name, left):
    says(game, "Bo", "Bo")
    says(game, "Ann", "Ann")
    clock.wait(days=30)
    row = challenges.take_back(TEACHER, game.id, id_of(name))
    assert (row.reporter_id, row.winner_by(row.report)) == (id_of(left), id_of(left))
    assert row.counts_from == clock.now + timedelta(days=7)


def test_a_report_that_nobody_answers_counts_after_a_week_as_the_clocks_doing(game, clock, outbox, cli):
    due = says(game, "Bo", "Bo").counts_from
    clock.wait(days=7, seconds=-1)
    assert not now_of(game).ended and outbox()
    clock.wait(days=3)
    managing.withdraw(TEACHER, game.ladder_id, id_of("Cy"))
    assert (now_of(game).ended, now_of(game).game.date) == (due, due.date())
    assert AuditEntry.objects.get(action="audit.game_recorded").actor == "Rankbook"
    assert (outbox(), replayed_by_the_command(cli, game.ladder)) == (["Ann", "Bo", "challenge.ended"], ("Bo Ann", []))


@pytest.mark.parametrize(
    ("change", "key"),
    [({"void": True}, "ladders.cancelled"), ({"result": Result.DRAW}, "ladders.drew"), (None, "ladders.forfeited")],
)
def test_a_corrected_result_is_no_longer_called_the_clocks_doing(game, clock, change, key):
    def told():
        return repr(reading.happenings(reading.notable_facts(game.ladder))[0].reason)

    says(game, "Bo", "Bo")
    clock.wait(days=8)
    forfeit = Result.WHITE_BY_FORFEIT if game.challenger_is_white else Result.BLACK_BY_FORFEIT
    correct_game(TEACHER, now_of(game).game_id, **change or {"result": forfeit})
    assert key in told() and "ladders.unanswered" not in told()
    undo(TEACHER, AuditEntry.objects.latest("id").id)
    assert "ladders.unanswered" in told()


def test_a_server_passes_on_not_played_and_taking_back(game):
    server, url = holder(), f"/api/v1/ladders/club/challenges/{game.id}/reports"
    ann, bo = id_of("Ann"), id_of("Bo")
    for said in ({"player": bo, "winner": bo}, {"player": ann, "winner": None, "played": False}):
        answer = server.post(url, said, content_type="application/json").json()
    assert [(each["player"]["id"], each["outcome"]) for each in answer["answers"]] == [(bo, "win"), (ann, "not-played")]
    assert (answer["state"], answer["winner"]["id"]) == ("disputed", bo)
    assert server.delete(f"{url}/{bo}").json()["state"] == "open"


def test_a_holiday_holds_on_a_ladder_that_opens_later(clock):
    first = new_ladder("Ann Bo")
    managing.set_holiday(TEACHER, id_of("Ann"), True)
    managing.delete_ladder(TEACHER, first.id)
    later = new_ladder("", "ogs-ladder", **ANYBODY)
    for name in ("Ann", "Bo"):
        managing.join(TEACHER, later.id, id_of(name))
    clock.wait(days=16)
    assert order(up_to_date(later)) == "Ann"


def test_a_defender_on_holiday_keeps_their_place_at_the_deadline(game, clock, cli):
    managing.set_holiday(TEACHER, id_of("Ann"), True)
    clock.wait(days=15)
    assert (now_of(game).outcome, replayed_by_the_command(cli, game.ladder)) == ("cancelled", ("Ann Bo Cy", []))


def test_a_removal_keeps_a_reported_game_and_says_so_first(game, outbox, cli):
    unplayed = challenge(game.ladder, "Cy", "Bo")
    says(game, "Ann", "Ann")
    page = client_of("organiser").get(f"/ladders/club/players/{id_of('Bo')}/").text
    assert "1 unplayed game is called off. 1 game stays open" in page and outbox()
    managing.remove(TEACHER, game.ladder_id, id_of("Bo"))
    assert outbox() == ["Ann", "Bo", "Bo", "challenge.changed", "challenge.ended"]
    assert (now_of(unplayed).outcome, says(game, "Bo", "Ann").game) == ("cancelled", GameRow.objects.get())
    assert replayed_by_the_command(cli, game.ladder) == ("Ann Cy", [])


def test_a_withdrawal_and_a_deleted_ladder_are_told(game, outbox):
    managing.withdraw(TEACHER, game.ladder_id, id_of("Bo"))
    assert outbox() == ["Ann", "challenge.changed"] and Message.objects.get(address="").data["standard"]
    managing.delete_ladder(TEACHER, game.ladder_id)
    assert outbox() == ["Ann", "Bo", "challenge.ended"]


def test_an_erasure_is_told_without_the_name(game, outbox):
    says(game, "Bo", "Bo")
    erase_player(TEACHER, id_of("Bo"))
    assert outbox() == ["Ann", "challenge.ended"]
    assert "Bo" not in str(list(Message.objects.values_list("subject", "body")))


def test_a_clock_that_was_once_a_year_ahead_dates_nothing_later(clock, cli):
    ladder = new_ladder("Ann Bo Cy Di")
    clock.wait(days=365)
    ahead, waiting = beats(ladder, "Bo", "Ann"), challenge(ladder, "Di", "Cy")
    clock.wait(days=-358)
    assert beats(ladder, "Ann", "Bo").game.date == clock.now.date()
    organiser = client_of("organiser")
    assert "mend the dates" in organiser.get("/ladders/club/").text
    assert "mend the dates" not in organiser.post("/ladders/club/dates/", follow=True).text
    assert (now_of(ahead).game.date, now_of(waiting).deadline) == (clock.now.date(), clock.now + timedelta(days=14))
    assert order(ladder) == "Ann Bo Cy Di" and not ladder.facts.filter(time__gt=clock.now)


def test_a_new_go_server_has_one_rank_and_a_webhook_chooses_its_lists():
    managing.set_up_server(TEACHER, "Ranks")
    ranks, consulted = RatingList.objects.get(slug="igs"), LadderRow.objects.first().rating_list
    other = create_list(TEACHER, "Other", load_rulebook("glicko2"))
    hooks = [
        Webhook.objects.create(url="https://games.example.org", topics=[Topic.RANK_CHANGED], lists=lists)
        for lists in ([], [other.id], [ranks.id, consulted.id])
    ]
    play("Ann-Bo 1-0, Ann-Bo 0-1, Ann-Bo 0-1")
    assert (ratings.listings(consulted)[id_of("Ann")].rank, consulted.chosen) == (None, False)
    assert [other.slug in {each.data["list"] for each in hook.messages.all()} for hook in hooks] == [True, True, False]
    assert not any(each.data["list"] == consulted.slug for each in Message.objects.all())
    assert [each for each, _ in ratings.lists_of(id_of("Ann"))] == [other]  # she has declared no rank yet


def test_a_range_of_0_is_refused_and_a_club_ladder_has_no_subscribers(game):
    with pytest.raises(Refusal, match="no_range"):
        new_ladder(reach__places=0)
    organiser = client_of("organiser")
    for path in ("rules/", f"players/{id_of('Ann')}/"):
        assert "ubscriber" not in organiser.get(f"/ladders/club/{path}").text


def test_erasure_reaches_the_undoing_of_a_result_that_a_player_confirmed(game):
    bo = add_user(name="Bo Quillfeather", username="bo", password="", role="player", player=id_of("Bo"))
    says(game, "Ann", "Ann")
    challenges.report(bo.actor, game.id, bo.player_id, id_of("Ann"))
    undo(TEACHER, AuditEntry.objects.get(action="audit.game_recorded").id)
    erase_player(TEACHER, bo.player_id)
    assert "Quillfeather" not in str(list(AuditEntry.objects.values()))


def test_a_result_from_the_time_of_an_undone_merge_can_be_corrected(game):
    merged = merge_players(TEACHER, id_of("Bo"), add_player(TEACHER, "Bob").id)
    played = challenges.settle(TEACHER, game.id, Outcome.WIN, id_of("Bob")).game_id
    undo(TEACHER, merged.id)
    correct_game(TEACHER, played, moves=80)
    assert order(game.ladder) == "Bo Ann Cy" and GameRow.objects.filter(played_by([id_of("Bo")])).exists()
