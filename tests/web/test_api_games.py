"""What real clients send as a game's time and its players."""

from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rankbook.club.book.club import edit_club, the_club
from rankbook.club.book.models import AuditEntry, GameRow, PlayerRow
from rankbook.club.events.models import RoundRow
from rankbook.club.ladders.models import Fact, MemberRow
from tests.club.book import TEACHER, wall_chart
from tests.ladders.club import ANYBODY, new_ladder
from tests.web.test_api import holder, post

pytestmark = pytest.mark.django_db
GAME = {"white": "Ann", "black": "Bo", "result": "1-0"}
TOKYO = ZoneInfo("Asia/Tokyo")
SPELLINGS = {
    "JavaScript toISOString": lambda it: it.astimezone(UTC).isoformat(timespec="milliseconds")[:-6] + "Z",
    "JavaScript toString": lambda it: it.strftime("%a %b %d %Y %H:%M:%S GMT%z (Some Standard Time)"),
    "JavaScript toUTCString": lambda it: it.astimezone(UTC).strftime("%a, %d %b %Y %H:%M:%S GMT"),
    "Python isoformat": datetime.isoformat,
    "Python str": str,
    "Python without a zone": lambda it: it.astimezone(TOKYO).replace(tzinfo=None).isoformat(),
    "Go RFC3339Nano": lambda it: it.strftime("%Y-%m-%dT%H:%M:%S.%f123") + it.isoformat()[-6:],
    "Java ZonedDateTime": lambda it: f"{it.isoformat()}[Europe/Paris]",
    "Ruby to_s": lambda it: it.strftime("%Y-%m-%d %H:%M:%S %z"),
    "PostgreSQL": lambda it: it.astimezone(UTC).strftime("%Y-%m-%d %H:%M:%S.%f+00"),
}
zones = st.sampled_from([timezone(timedelta(minutes=minutes)) for minutes in (-480, -210, 0, 60, 345, 780)])
moments = st.datetimes(datetime(2020, 1, 1), datetime(2025, 12, 31), timezones=zones)
seeded = settings(max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))


@pytest.fixture
def api():
    edit_club(TEACHER, time_zone=TOKYO.key)
    return holder()


@pytest.mark.parametrize("client", SPELLINGS)
@settings(seeded, max_examples=4)
@given(moment=moments)
def test_a_timestamp_is_kept_to_the_second_on_the_clubs_clock(api, client, moment):
    game = post(api, GAME | {"date": SPELLINGS[client](moment)}).json()
    assert f"{game['date']} {game['time']}" == moment.astimezone(TOKYO).strftime("%Y-%m-%d %H:%M:%S")


written = st.builds(lambda spell, moment: spell(moment), st.sampled_from(list(SPELLINGS.values())), moments)
odd = st.sampled_from(["", "null", "25:00", "24:00:00", "23:59:60", "1735054200", "14:30+25:99", "0001-01-01T00:00Z"])
cut = st.builds(lambda text, start, end: text[start:end], written, st.sampled_from([0, 11]), st.integers(10, 40))
numbers = st.sampled_from([None, 0, 1, -1, 6.5, 99_999, 10**9, "3", "x"])


@seeded
@given(
    cells=st.fixed_dictionaries(
        {}, optional={"date": written | cut | odd, "time": written | cut | odd, "table": numbers, "komi": numbers}
    ),
    batch=st.booleans(),
)
def test_a_game_is_saved_exactly_when_the_answer_says_so(api, cells, batch):
    with transaction.atomic():
        path, body = ("games/batch", {"games": [GAME | cells]}) if batch else ("games", GAME | cells)
        status = api.post(f"/api/v1/{path}", body, content_type="application/json").status_code
        assert (status, api.get("/api/v1/games").json()["total"]) in ((201, 1), (422, 0))
        transaction.set_rollback(True)


@pytest.mark.parametrize(
    ("time", "kept"),
    [
        ("14:30:00+01:00", "2025-03-01 22:30:00"),
        ("20:00Z", "2025-03-02 05:00:00"),
        ("14:30:00.123", "2025-03-01 14:30:00"),
    ],
)
def test_a_time_beside_the_date_is_read(api, time, kept):
    game = post(api, GAME | {"date": "2025-03-01", "time": time}).json()
    assert f"{game['date']} {game['time']}" == kept


@pytest.mark.parametrize("cells", [{"time": "25:00"}, {"time": "soon"}, {"date": "2025-03-01 09:00", "time": "10:00"}])
def test_a_time_is_never_dropped(api, cells):
    assert post(api, GAME | {"date": "2025-03-01"} | cells).json()["reason"] == "book.time_unread"


def test_a_game_with_no_date_follows_one_that_was_timed_earlier_today(api, monkeypatch):
    monkeypatch.setattr(type(the_club()), "now", lambda club: datetime(2025, 3, 1, 15, tzinfo=TOKYO))
    assert post(api, GAME).json()["time"] is None
    post(api, GAME | {"time": "09:00", "result": "0-1"})
    post(api, GAME | {"result": "1/2-1/2"})
    assert wall_chart() == "Ann-Bo 1-0, Ann-Bo 0-1, Ann-Bo 1/2-1/2"


@pytest.mark.parametrize("name", ["None", "bye", "N/A", "-", "absent"])
def test_an_account_is_somebody_whatever_it_is_called(api, name):
    post(api, GAME | {"black": name, "black_id": 7})
    post(api, {"white": name, "white_id": 7, "black": "null", "black_id": "null", "result": "0-1"})
    post(api, {"white": name, "white_id": 7, "result": "bye"})
    assert wall_chart() == f"Ann-{name} 1-0, {name}-null 0-1, {name} bye"
    assert PlayerRow.objects.get(number="7").name == name


def test_a_dummy_without_an_id_is_still_a_bye(api):
    post(api, GAME | {"black": "BYE"})
    assert GameRow.objects.values_list("black", "result").get() == (None, "bye")


@pytest.mark.parametrize("route", ["batch", "first round", "later round", "presence"])
@pytest.mark.parametrize("key", ["", "once"])
def test_a_route_that_locks_late_still_answers_before_it_commits(api, monkeypatch, route, key):
    def send(path, body, **headers):
        return api.post(f"/api/v1{path}", body, content_type="application/json", headers=headers)

    new_ladder("Ann Bo Cy Di", "ogs-ladder", **ANYBODY)
    MemberRow.objects.update(last_online=datetime.now(UTC) - timedelta(days=1))
    event = send("/events", {"name": "Open", "system": "swiss", "rounds": 3}).json()["id"]
    for player in (players := list(PlayerRow.objects.values_list("id", flat=True))):
        api.put(f"/api/v1/events/{event}/entries/{player}", {}, content_type="application/json")
    if route == "later round":
        for game in send(f"/events/{event}/rounds", {"round": 1}).json()["games"]:
            api.patch(f"/api/v1/games/{game['id']}", {"result": "1-0"}, content_type="application/json")
    path, body = {
        "batch": ("/games/batch", {"games": [GAME]}),
        "first round": (f"/events/{event}/rounds", {"round": 1}),
        "later round": (f"/events/{event}/rounds", {"round": 2}),
        "presence": ("/presence", {"players": players}),
    }[route]

    def written():
        return [model.objects.count() for model in (GameRow, AuditEntry, RoundRow, Fact)]

    before, api.raise_request_exception = written(), False
    with monkeypatch.context() as broken:
        broken.setattr("ninja.operation.Operation._result_to_response", lambda *_: 1 / 0)
        assert (send(path, body, **{"Idempotency-Key": key}).status_code, written()) == (500, before)
    assert send(path, body, **{"Idempotency-Key": key}).status_code in (201, 204) and written() != before


@pytest.mark.parametrize("key", ["", "once"])
def test_a_player_whom_a_program_adds_is_known_as_such_with_or_without_a_key(api, key):
    api.post("/api/v1/players", {"name": "tengen7"}, content_type="application/json", headers={"Idempotency-Key": key})
    assert PlayerRow.objects.get().named_by_program
