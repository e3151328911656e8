"""Automatic backups, their copies, and the Restore button."""

import os
import re
from datetime import UTC, datetime, timedelta
from urllib.request import Request

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from rankbook.club import backups, safekeeping
from rankbook.club.accounts.links import first_run_link
from rankbook.club.book import players
from rankbook.club.book.club import edit_club
from rankbook.club.book.models import AuditEntry, Club
from rankbook.club.book.operation import operation
from rankbook.model.reasons import Reason, Refusal
from tests.club.book import TEACHER
from tests.promises.kept import OWNER, RELEASES
from tests.web.serving import Served, rankbook, submit, visitor

PHRASE = "four made-up wörds"
disk_of = safekeeping._disk_of


@pytest.fixture
def laptop(db, settings, tmp_path, monkeypatch):
    """Returns what lets so many hours pass, and then has Rankbook look at its backups."""
    settings.DATA_FOLDER, settings.BOUND = tmp_path / "book", ("127.0.0.1", 8361)
    for name in ("book", "stick"):
        (tmp_path / name).mkdir()
    monkeypatch.setattr(safekeeping, "_disk_of", lambda folder: folder.name == "stick" or disk_of(folder))
    clock = [timezone.now()]
    monkeypatch.setattr(timezone, "now", lambda: clock[0])

    def later(hours):
        clock[0] += timedelta(hours=hours)
        safekeeping.tend()
        return len(backups.in_folder())

    return later


def test_a_backup_is_made_daily_if_anything_changed_and_at_once_when_an_event_closes(laptop):
    assert laptop(1) == 0
    players.add_player(TEACHER, "Ann Ash")
    assert laptop(1) == 1
    players.add_player(TEACHER, "Bo Ash")
    assert [laptop(1), laptop(23), laptop(48)] == [1, 2, 2]
    for count in (3, 4):
        with operation(TEACHER) as op:
            op.log(Reason("day.audit_closed", event=1))
        assert laptop(0.1) == count


def test_older_backups_thin_out():
    made = [datetime(2025, 1, 1, tzinfo=UTC) + timedelta(hours=6 * n) for n in range(4 * 730)]
    ages = sorted((made[-1] - each).days for each in safekeeping.worth_keeping(made))
    assert ages == [0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 11, 18, 25, 31, 61, 92, 122, 153, 184, 214, 245, 275, 306, 334]


def players_in(folder):
    def count(path):
        with backups.opened_backup(path) as backup:
            return backup.contents().players

    return sorted(map(count, folder.glob("*.backup")))


def test_backups_dated_by_a_wrong_clock_neither_thin_out_nor_stand_in_for_later_work(laptop, tmp_path):
    safekeeping.arrange(str(tmp_path / "stick"))
    laptop(24 * 3650)
    for name in "ABCDEFGHIJKLM":
        players.add_player(TEACHER, f"{name} Ash")
        laptop(24 * 32)
    laptop(-24 * 4000)
    for name in ("Bo Birch", "Cy Birch"):
        players.add_player(TEACHER, name)
        laptop(25)
    assert players_in(backups.folder())[-2:] == players_in(tmp_path / "stick")[-2:] == [14, 15]


@pytest.mark.parametrize("restored", [True, False])
def test_the_next_book_in_a_folder_is_backed_up_and_never_thins_out_the_one_before(laptop, tmp_path, restored):
    for name in ("Ann Ash", "Bo Ash"):
        players.add_player(TEACHER, name)
    safekeeping.arrange(str(tmp_path / "stick"))
    (before,) = (tmp_path / "stick").iterdir()
    if restored:
        safekeeping.forget_progress()
    else:
        AuditEntry.objects.order_by("id").last().delete()
    assert laptop(0.001) == 2
    for _ in range(6):
        laptop(0.001)
        safekeeping.back_up_now()
    assert before.exists()


def test_the_days_work_is_copied_on_quitting_and_a_stick_that_is_out_is_told(laptop, tmp_path):
    players.add_player(TEACHER, "Ann Ash")
    safekeeping.arrange(str(tmp_path / "stick"))
    players.add_player(TEACHER, "Bo Ash")
    for _ in range(2):
        laptop(1)
        assert (safekeeping.back_up_changes(), players_in(tmp_path / "stick")) == (None, [1, 2])
    (tmp_path / "stick").rename(tmp_path / "pocket")
    assert safekeeping.back_up_changes().key == "backup.not_copied"


def test_home_asks_for_a_first_copy_until_there_is_one(laptop, owner):
    assert owner.get("/").context["needs_first_copy"]
    owner.post("/setup/backup/")
    assert not owner.get("/").context["needs_first_copy"]


def test_a_folder_on_the_books_own_disk_is_a_copy_elsewhere_only_while_the_owner_says_it_is_synced(
    laptop, owner, tmp_path
):
    players.add_player(TEACHER, "Ann Ash")
    AuditEntry.objects.update(time=timezone.now() - timedelta(days=8))
    (tmp_path / "documents").mkdir()
    for name, ticked, is_safe in (
        ("documents", {}, False),
        ("documents", {"is_synced": "on"}, True),
        ("documents", {}, False),
        ("stick", {}, True),
    ):
        page = owner.post("/setup/backups/", {"second_folder": tmp_path / name} | ticked, follow=True).context
        laptop(1)
        home = owner.get("/").context
        assert {page["now"].stays_on_this_disk, home["lacks_copy"], home["needs_first_copy"]} == {not is_safe}
        assert players_in(tmp_path / name)


@pytest.mark.skipif(os.name != "nt", reason="needs drive letters")
def test_a_stick_is_named_by_its_letter_alone(laptop, tmp_path):
    assert str(safekeeping._second_folder(tmp_path.drive)) == tmp_path.anchor


def test_backups_that_were_deleted_are_made_again(laptop):
    players.add_player(TEACHER, "Ann Ash")
    assert laptop(1) == 1
    backups.in_folder()[0].unlink()
    assert laptop(1) == 1


def test_a_stick_that_was_out_gets_its_copy_later_and_keeps_what_is_not_ours(laptop, owner, tmp_path):
    players.add_player(TEACHER, "Ann Ash")
    (others := tmp_path / "stick" / "rankbook-2020-01-01-000000-abcdef.backup").touch()
    for typed in ("stick", tmp_path / "nowhere", tmp_path / "book"):
        assert owner.post("/setup/backups/", {"second_folder": typed}).context["form"].errors
    owner.post("/setup/backups/", {"second_folder": f'"{tmp_path / "stick"}"'})
    (tmp_path / "stick").rename(tmp_path / "pocket")
    players.add_player(TEACHER, "Bo Ash")
    laptop(25)
    assert (safekeeping.arrangement().trouble["key"], (tmp_path / "stick").exists()) == ("backup.not_copied", False)
    AuditEntry.objects.update(time=timezone.now() - timedelta(days=8))
    assert "on this computer alone" in owner.get("/").text
    (tmp_path / "pocket").rename(tmp_path / "stick")
    laptop(1)
    assert "on this computer alone" not in owner.get("/").text
    for number in range(9):
        laptop(0.01)
        safekeeping.back_up_now()
        players.add_player(TEACHER, f"Pupil {'ABCDEFGHI'[number]}")
    assert others.exists()
    assert len(list((tmp_path / "stick").iterdir())) <= 1 + 5 + 2


def test_a_passphrase_locks_copies_and_downloads_and_is_stored_nowhere(laptop, owner, tmp_path):
    players.add_player(TEACHER, "Ann Ash")
    owner.post("/setup/backups/", {"second_folder": tmp_path / "stick", "passphrase": PHRASE, "again": PHRASE})
    (copy,) = (tmp_path / "stick").iterdir()
    download = b"".join(owner.post("/setup/backup/").streaming_content)
    assert download.startswith(backups.HEADING)
    assert not any(b"made-up w" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    with backups.opened_backup(copy, lambda: PHRASE.replace("ö", "o\u0308")) as backup:
        assert backup.contents() == backups.present_contents()
    for content, typed, key in (
        (download, "", "needs"),
        (download, "a guess", "wrong"),
        (download[:60], PHRASE, "wrong"),
    ):
        with pytest.raises(Refusal) as caught:
            backups.take_upload(content, "club.backup", typed)
        assert caught.value.reason.key == f"backup.{key}_passphrase"
    assert (
        "file"
        in owner.post("/setup/restore/", {"file": SimpleUploadedFile("club.backup", download)}).context["form"].errors
    )


def test_a_public_server_lets_no_page_name_a_folder_or_restore(laptop, owner, settings, tmp_path):
    settings.BOUND = None
    owner.post("/setup/backups/", {"second_folder": tmp_path / "stick"})
    assert (safekeeping.arrangement().second_folder, owner.get("/setup/restore/").status_code) == ("", 400)


def test_only_a_backup_in_the_books_own_folder_is_restored_by_name(laptop, owner, tmp_path):
    backups.write_backup(tmp_path / "elsewhere.backup")
    assert "holds" not in owner.get("/setup/restore/", {"chosen": "../../elsewhere.backup"}).context


def test_a_new_laptop_tells_a_backups_last_change_by_its_own_clubs_clock(laptop, client):
    edit_club(TEACHER, time_zone="Asia/Shanghai")
    AuditEntry.objects.update(time=datetime(2026, 3, 1, 2, 17, tzinfo=UTC))
    backups.write_backup(backups.folder() / "club.backup")
    Club.objects.update(time_zone="UTC")
    assert "10:17" in client.get(f"/setup/first-run/{first_run_link()}/restore/", {"chosen": "club.backup"}).text


def upload(browser, url, content):
    token = re.search(r'csrfmiddlewaretoken" value="(\w+)', browser.open(url).read().decode())[1]
    body = (
        b'--x\r\nContent-Disposition: form-data; name="file"; filename="club.backup"\r\n\r\n%b\r\n--x--\r\n' % content
    )
    return browser.open(Request(url, body, {"X-CSRFToken": token, "Content-Type": "multipart/form-data; boundary=x"}))


def restore(browser, url):
    return submit(url, {"chosen": url.rpartition("=")[2]}, browser)


def test_a_new_laptop_restores_an_older_releases_backup_and_a_restore_can_be_taken_back(tmp_path):
    frozen, browser = RELEASES / "0.1.0" / "club.backup", visitor()
    with Served("serve", "--data", tmp_path) as served:
        refused = rankbook("restore", frozen, "--overwrite", "--data", tmp_path)
        assert (refused.returncode, "is serving" in refused.stderr) == (2, True)
        assert "damaged" in upload(browser, f"{served.first_run_link}restore/", b"a photo").read().decode()
        seen = upload(browser, f"{served.first_run_link}restore/", frozen.read_bytes())
        assert "Maple Hill" in seen.read().decode()
        assert 'href="/setup/backups/"' in restore(browser, seen.url)  # among what the new laptop still needs

        def is_there():
            submit(f"{served.url}/account/sign-in/", OWNER, browser)
            return "Zed Zephyr" in browser.open(f"{served.url}/players/?q=zephyr").read().decode()

        assert not is_there()
        assert "more than a week ago" not in browser.open(served.url).read().decode()
        submit(f"{served.url}/players/new/", {"name": "Zed Zephyr"}, browser)
        restore(browser, upload(browser, f"{served.url}/setup/restore/", frozen.read_bytes()).url)
        assert not is_there()
        (replaced,) = (tmp_path / "backups").glob("*-before-restore.backup")
        restore(browser, f"{served.url}/setup/restore/?chosen={replaced.name}")
        assert is_there()
    assert rankbook("verify", "--data", tmp_path).returncode == 0
