import io
import os
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from rankbook.club.book import players, privacy
from rankbook.club.book.models import GameRow, Import, PlayerRow
from tests.club.book import TEACHER, id_of, load, play, wall_chart
from tests.web.people import client_of
from tests.web.queries import queries

pytestmark = pytest.mark.django_db
HEAD = "date,white,black,result\n"
GAMES = f"{HEAD}2025-03-01,Ann,Bo,1-0\n"


@pytest.fixture(autouse=True)
def waiting(settings, tmp_path):
    settings.DATA_FOLDER = tmp_path
    return lambda: list(tmp_path.glob("uploads/*"))


def file(data, name="results.csv"):
    return SimpleUploadedFile(name, data.encode() if isinstance(data, str) else data)


def upload(client, data):
    return client.post("/imports/", {"results": file(data)}).url


def confirm(client, url, **answers):
    return client.post(f"{url}match/", {"confirm": "", "sport": "chess", **answers}, follow=True)


def test_files_a_zip_and_a_players_sheet_are_imported_together_and_undone(organiser, waiting):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("april.csv", f"{HEAD}2025-04-01,Bo,Cy,0-1\n")
    sent = {"results": [file(GAMES), file(packed.getvalue(), "more.zip")], "sheet": file("name,certificate\nAnn,15k\n")}
    url = organiser.post("/imports/", sent).url
    shown = organiser.get(url)
    assert [player.name for player in shown.context["players"]] == ["Ann", "Bo", "Cy"] and wall_chart() == ""
    assert "holds 15k" in shown.text
    assert "Added 2 games." in confirm(organiser, url, school_class="Acorns").text
    ann = PlayerRow.objects.get(name="Ann")
    assert (wall_chart(), str(ann.figures.get().certificate), ann.school_class) == (
        "Ann-Bo 1-0, Bo-Cy 0-1",
        "15k",
        "Acorns",
    )
    assert waiting() == []
    organiser.post(f"/imports/{Import.objects.get().id}/undo/")
    assert not PlayerRow.objects.exists()


def test_the_same_file_again_adds_nothing(organiser):
    load(GAMES)
    assert "nothing new" in confirm(organiser, upload(organiser, GAMES)).text
    assert wall_chart() == "Ann-Bo 1-0"


def test_ambiguities_are_asked_in_plain_words(organiser):
    url = upload(organiser, "date,black,white,result\n03/04/2025,Ann,Bo,1-0\n")
    asked = organiser.get(url)
    assert list(asked.context["form"].fields) == ["dates", "one_nil"] and "--dates" not in asked.text
    assert organiser.get(f"{url}match/").url == url
    organiser.post(url, {"dates": "mdy", "one_nil": "black"})
    confirm(organiser, url)
    assert (wall_chart(), str(GameRow.objects.get().date)) == ("Bo-Ann 0-1", "2025-03-04")


def test_garbled_names_are_mended_by_naming_the_language(organiser):
    url = upload(organiser, f"{HEAD}2025-03-01,Мила,Лев,1-0\n".encode("cp1251"))
    assert "encoding" in organiser.get(url).context["form"].fields
    shown = organiser.post(url, {"encoding": "cp1251"}, follow=True).context["players"]
    assert [player.name for player in shown] == ["Мила", "Лев"]


def test_names_are_matched_as_the_user_says(organiser):
    play("Hazell-Robert 1-0")
    twins = [players.add_player(TEACHER, "Cy", number=number) for number in "12"]
    url = upload(organiser, f"{HEAD}2025-04-01,Hazelle,Bob,1-0\n2025-04-02,Cy,Bob,1-0\n")
    assert "who-2" in confirm(organiser, url, **{"who-0": "new"}).context["form"].errors
    confirm(organiser, url, **{"who-0": id_of("Hazell"), "also-1": "robert", "who-2": twins[1].id})
    assert wall_chart() == "Hazell-Robert 1-0, Hazell-Robert 1-0, Cy-Robert 1-0"
    assert GameRow.objects.latest("id").white == twins[1]


@pytest.mark.parametrize(("answers", "chart"), [({}, "Ann-Bo 1-0"), ({"take_changes": "on"}, "Ann-Bo 0-1")])
def test_a_changed_result_is_shown_and_taken_only_if_asked(organiser, answers, chart):
    load(GAMES)
    url = upload(organiser, GAMES.replace("1-0", "0-1"))
    assert "the file has 0-1" in organiser.get(f"{url}match/").text
    assert "--take" not in confirm(organiser, url, **answers).text
    assert wall_chart() == chart


def test_an_unlikely_year_is_pointed_out(organiser):
    pages = [organiser.get(upload(organiser, GAMES.replace("2025", year)) + "match/") for year in ("1925", "2005")]
    assert [page.context["doubt"] and page.context["doubt"].key for page in pages] == ["book.date_long_ago", None]


def test_a_bad_file_names_its_line(organiser):
    shown = organiser.get(upload(organiser, f"{GAMES}2025-03-02,Ann,Bo,maybe\n")).text
    assert "line 3" in shown and "maybe" in shown and "Continue" not in shown


def test_too_much_or_nothing_is_refused_and_not_kept(organiser, waiting, monkeypatch):
    monkeypatch.setattr("rankbook.web.imports.wizard.MOST_MEGABYTES", 1)
    assert "over 1 MB" in organiser.post("/imports/", {"results": file("x" * (2**20 + 1))}).text
    assert "Choose at least one file" in organiser.post("/imports/").text
    assert waiting() == []


def test_an_upload_is_its_senders_alone(organiser):
    assert client_of("owner").get(upload(organiser, GAMES)).url == "/imports/"


def test_uploads_go_when_cancelled_stale_or_too_many(organiser, waiting):
    urls = [upload(organiser, GAMES) for _ in range(7)]
    organiser.post(f"{urls[-1]}cancel/")
    assert len(waiting()) == 4
    os.utime(waiting()[0], (0, 0))
    organiser.get("/imports/")
    assert len(waiting()) == 3


def test_an_erasure_clears_waiting_uploads(organiser, waiting, django_capture_on_commit_callbacks, monkeypatch):
    monkeypatch.setattr(privacy, "forget_deleted", lambda: None)  # it cannot run inside a test's transaction
    play("Ann-Bo 1-0")
    upload(organiser, GAMES)
    with django_capture_on_commit_callbacks(execute=True):
        privacy.erase_player(TEACHER, id_of("Ann"))
    assert waiting() == []


def test_queries_do_not_grow_with_the_rows(organiser):
    def counts(size):
        rows = "".join(f"2025-03-{size:02},Ann{size} No{n},Bo{size} No{n},1-0\n" for n in range(size))
        source = load(HEAD + rows, f"{size}.csv").source
        url = upload(organiser, HEAD + rows + rows.replace("Bo", "Cyril"))
        return [queries(organiser, page) for page in ("/imports/", f"/imports/{source.id}/", url, f"{url}match/")]

    assert counts(2) == counts(12)


def test_continuing_with_another_answer_shows_the_new_reading_first(organiser):
    url = upload(organiser, f"{HEAD}03/04/2025,Ann,Bo,1-0\n")
    organiser.post(url, {"dates": "dmy"})
    assert [organiser.post(url, {"dates": "mdy", "onward": ""}).url for _ in range(2)] == [url, f"{url}match/"]


def test_a_list_with_ratings_must_say_whose_game_they_are(organiser):
    url = upload(organiser, "name,rating\nAnn,1450\n")
    assert "sport" in confirm(organiser, url, sport="").context["form"].errors
    page = confirm(organiser, url, sport="both")
    assert (PlayerRow.objects.get().sport, "Added 1 player." in page.text, "Added 0" in page.text) == ("", True, False)


def test_a_refused_workbook_is_not_asked_its_encoding(organiser):
    def asked(name):
        url = organiser.post("/imports/", {"results": file("name,rank\nAnn,good\n", name)}).url
        return list(organiser.get(url).context["form"].fields)

    assert (asked("list.csv"), asked("List.XLSX")) == (["encoding"], [])


def test_two_spellings_within_a_file_are_joined_by_a_tick(organiser):
    url = upload(organiser, f"{HEAD}2025-03-01,Jonathan Vale,Bo,1-0\n2025-03-02,Bo,Jonathon Vale,1-0\n")
    [(pair, label)] = organiser.get(url).context["form"].fields["same"].choices
    assert label == "“Jonathon Vale” is Jonathan Vale"
    assert organiser.post(url, {"same": "no pair"}).status_code == 200
    again = organiser.post(url, {"same": pair, "onward": ""}, follow=True)
    assert len(again.context["players"]) == 2 and again.context["form"]["same"].value() == [pair]
    assert organiser.post(url, {"same": pair, "onward": ""}).url == f"{url}match/"
    confirm(organiser, url)
    assert wall_chart() == "Jonathan Vale-Bo 1-0, Bo-Jonathan Vale 1-0"
