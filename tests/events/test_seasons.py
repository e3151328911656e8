import pytest
from django.urls import reverse

from rankbook.club.book.events import create_event, delete_event
from rankbook.club.book.games import correct_game
from rankbook.club.book.models import AuditEntry, EventRow
from rankbook.club.book.players import edit_player
from rankbook.club.book.undoing import undo
from rankbook.club.seasons import planning
from rankbook.club.seasons.planning import season_standings
from rankbook.model.events import System
from rankbook.model.games import Result
from tests.club.book import TEACHER
from tests.events.hall import Hall
from tests.events.test_pages import texts
from tests.web.people import client_of

pytestmark = pytest.mark.django_db


def match(day):
    return Hall("Ada Fern, 1500; Bo Reed, 1400", System.DUTCH, sport="chess", day=day, rounds=1)


@pytest.fixture
def halls():
    """Ada wins the first two, and Bo the third."""
    halls = [match(day) for day in (1, 2, 3)]
    ada, bo = halls[0].now.tournament.by_strength()
    for hall, winner in zip(halls, (ada, ada, bo), strict=True):
        hall.play(winner)
    return halls


def totals():
    return [(row.contender.person.name, row.total) for row in season_standings(planning.seasons().get()).rows]


def test_the_table_follows_a_correction_a_change_and_its_undo(halls):
    teacher, events = client_of("organiser"), [hall.id for hall in (*halls, match(4))]
    typed = {"name": "Grand Prix", "event_ids": events, "points": "10, 6", "best": 2}
    for wrong in ("6, 10", "ten", "nan"):
        assert "points" in teacher.post(reverse("seasons:create"), typed | {"points": wrong}).context["form"].errors
    table = teacher.post(reverse("seasons:create"), typed).url
    assert totals() == [("Ada Fern", 20), ("Bo Reed", 16)]
    assert client_of("player").get(table).context["standings"].notes[-1].key == "season.not_begun"
    assert "Ada Fern 10 10 (6) 20" in texts(teacher.get(table + "table.pdf"))
    correct_game(TEACHER, halls[0].seats()[0].game, result=Result.DRAW)
    assert totals() == [("Ada Fern", 18), ("Bo Reed", 18)]
    season = planning.seasons().get().id
    teacher.post(reverse("seasons:edit", args=[season]), typed | {"points": "", "best": ""})
    assert totals() == [("Ada Fern", 1.5), ("Bo Reed", 1.5)]
    teacher.post(reverse("seasons:remove", args=[season]))
    assert teacher.get(table).status_code == 404
    for action in ("season.audit_removed", "season.audit_edited"):
        undo(TEACHER, AuditEntry.objects.get(action=action).id)
    assert totals() == [("Ada Fern", 18), ("Bo Reed", 18)]
    assert teacher.get(reverse("results:log")).status_code == 200


def test_one_prize_to_a_player_goes_by_the_order_of_the_list(halls):
    ada, bo = halls[0].now.tournament.by_strength()
    for player in (ada, bo):
        edit_player(TEACHER, player, sex="f", born=str(halls[0].now.tournament.first_day.year - 9))
    season = planning.create_season(TEACHER, name="Cup", event_ids=[hall.id for hall in halls], one_prize=True).id
    teacher, page = client_of("organiser"), reverse("seasons:prizes", args=[season])
    for prize in (
        {"name": "Open"},
        {"name": "Open"},
        {"name": "Girls", "sex": "f", "under_age": 12, "max_rating": 1600},
    ):
        teacher.post(page, {"count": 1} | prize)

    def winners():
        return [
            (it.prize, it.player) for it, _ in teacher.get(reverse("seasons:show", args=[season])).context["winners"]
        ]

    assert winners() == [("Open", ada), ("Girls", bo)]
    version = teacher.get(page).context["version"]
    for _ in range(2):
        teacher.post(page, {"version": version, "up": 1})
    assert winners() == [("Girls", ada), ("Open", bo)]
    assert "Girls 1 Ada Fern" in texts(teacher.get(reverse("seasons:sheet", args=[season])))


def test_a_club_without_classes_or_seasons_is_offered_neither():
    teacher = client_of("organiser")
    for page in ("home:index", "events:index"):
        text = teacher.get(reverse(page)).content.decode()
        assert reverse("lessons:index") not in text
        assert reverse("seasons:index") not in text
    planning.create_season(TEACHER, name="Cup")
    assert reverse("seasons:index") in teacher.get(reverse("events:index")).content.decode()


def test_a_deleted_event_leaves_its_season():
    """After a restore, its id may be given to another event."""
    event = create_event(TEACHER, "Called off").id
    season = planning.create_season(TEACHER, name="Grand Prix", event_ids=[event])
    delete_event(TEACHER, event)
    EventRow.objects.create(id=event, name="Nothing to do with it")
    assert planning.seasons().get(id=season.id).events() == []
