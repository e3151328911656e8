import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from rankbook.club.awards.champions import Rated, enter_ratings, entered_ratings
from rankbook.club.awards.printing import the_stationery
from rankbook.club.book.models import EntryRow, EventRow
from rankbook.club.exchange.children import cga_numbers
from rankbook.club.exchange.models import Sender
from rankbook.club.publishing.site import edit_site
from tests.club.awards import certificate_of
from tests.club.book import TEACHER, id_of
from tests.exchange.books import BIRCH, MAPLE, UNION, event_id, take
from tests.exchange.test_files import open_event
from tests.web.people import client_of


@pytest.fixture
def visit(books):
    def signed_in(name):
        books.open(name)
        return client_of("owner")

    return signed_in


def dropped(client, *files, on=None):
    sent = [SimpleUploadedFile(f"{number}.json", file) for number, file in enumerate(files)]
    return client.post(on or reverse("imports:index"), {"file" if on else "results": sent}).url


def downloaded(response):
    return b"".join(response.streaming_content)


def test_files_are_taken_in_turn_and_only_once_the_fingerprint_is_ticked(books, visit):
    file = books.spring_cup()
    birch = visit(BIRCH)
    page = dropped(birch, file.replace(b"15k", b"14k"), file)
    assert birch.get(page, follow=True).context["place"] == 1
    birch.post(page, {"place": 0, "trust": "on"})
    assert birch.post(page, {"place": 1}).context["form"].errors.keys() == {"trust"}
    assert not (EventRow.objects.exists() or Sender.objects.exists())
    assert birch.post(page, {"place": 1, "trust": "on"}).url == reverse("awards:event", args=[event_id()])
    assert birch.post(page, {"place": 1, "trust": "on"}).url == reverse("imports:index")
    assert birch.get(reverse("exchange:event", args=[event_id()])).status_code == 302
    finish = birch.get(reverse("events:files", args=[event_id()])).text
    assert [name for name in ("exchange:event", "fees:event") if reverse(name, args=[event_id()]) in finish] == []


def test_an_entry_list_is_seen_sent_and_dropped_on_an_event(books, visit):
    take(books.spring_cup())
    birch, ticked = visit(BIRCH), {"event": "Autumn Cup", "player": [id_of("Cy Cole")]}
    url = reverse("exchange:entry-list")
    assert len(birch.get(url).context["members"]) == 3
    ((child, _),) = birch.post(url, ticked).context["children"]
    assert (child.name, str(child.holds.rank), child.holds.issuer) == ("Cy Cole", "18k", MAPLE)
    file = downloaded(birch.post(url, ticked | {"download": ""}))
    maple = visit(MAPLE)
    event = open_event()
    assert [row.id for row in maple.get(dropped(maple, file)).context["hosting"]] == [event]
    page = dropped(maple, file, on=reverse("events:add", args=[event]))
    assert maple.post(page, {"place": 0, "trust": "on"}).url == reverse("events:entries", args=[event])
    entry = EntryRow.objects.get(event=event)
    assert (entry.player_id, str(entry.rank)) == (id_of("Cy Cole"), "18k")


def test_an_association_verifies_any_serial_and_sends_ratings_and_its_name(books, visit):
    take(books.spring_cup())
    maple = visit(MAPLE)
    file = downloaded(maple.post(reverse("exchange:event", args=[event_id()]), {f"cga-{id_of('Ed Eng')}": "4711"}))
    union = visit(UNION)
    take(file)
    assert cga_numbers([id_of("Ed Eng")]) == {id_of("Ed Eng"): "4711"}
    assert [school.name for school in union.get("/", follow=True).context["schools"]] == [MAPLE]
    edit_site(TEACHER, verification=True)
    verified = union.get(f"{reverse('public:home')}verify/{certificate_of('Cy Cole').serial}.html")
    assert f"<dd>{MAPLE}</dd>" in verified.content.decode()
    enter_ratings(TEACHER, event_id(), {id_of("Ed Eng"): Rated(260, 12)})
    assert union.get(reverse("exchange:dans")).context["rated"] == [(BIRCH, 1), (MAPLE, 1)]
    assert downloaded(union.get(reverse("exchange:dan-results"), {"event": event_id()})).startswith(b"PK")
    ratings = downloaded(union.post(reverse("exchange:ratings"), {"school": BIRCH}))
    birch = visit(BIRCH)
    page = dropped(birch, ratings)
    assert birch.get(page).status_code == 200
    birch.post(page, {"place": 0, "trust": "on"})
    assert entered_ratings(event_id()) == {id_of("Ed Eng"): Rated(260, 12)}
    birch.post(reverse("exchange:partner", args=[Sender.objects.get(is_association=True).id]), follow=True)
    assert the_stationery().partner == UNION
