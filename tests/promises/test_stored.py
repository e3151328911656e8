"""Data keeps opening: each release's record book, backup, JSON and rulebooks. Never edit what is under `releases`."""

import json
import lzma
import re
import zipfile

import pytest

from tests.promises.kept import BOOK, OWNER, RECORD, RELEASES, answers, report, rows_in
from tests.web.serving import Served, rankbook, submit, visitor

releases = pytest.mark.parametrize("release", sorted(RELEASES.iterdir()), ids=lambda release: release.name)

MOVED = {"day_day": "day_managedevent", "day_tap": "day_resultreport", "awards_receipt": "fees_receipt"}
"""Where a released table's rows are now."""


def expected(release):
    return json.loads(lzma.decompress((release / "expected.json.xz").read_bytes()))


def differences(old, new, place=""):
    """Where the new answer lacks something of the old. It may have gained keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [found for key in old for found in differences(old[key], new.get(key, "gone"), f"{place}/{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return differences(dict(enumerate(old)), dict(enumerate(new)), place)
    same = new == (pytest.approx(old) if isinstance(old, float) else old)
    return [] if same else [f"{place}: {old!r:.80} became {new!r:.80}"]


def test_an_answer_may_gain_keys_but_not_lose_or_change_any():
    assert differences({"a": [{"b": 1.5}]}, {"a": [{"b": 1.5, "c": 2}], "d": 3}) == []
    assert len(differences({"a": [{"b": 1.5, "c": None}], "d": [1]}, {"a": [{"b": 1.6}], "d": [1, 2]})) == 3


@releases
@pytest.mark.parametrize("kept_as", ["book", "backup"])
def test_a_club_opens_whole(release, kept_as, tmp_path):
    kept, data = expected(release), ("--data", tmp_path)
    if kept_as == "book":
        (tmp_path / BOOK.removesuffix(".xz")).write_bytes(lzma.decompress((release / BOOK).read_bytes()))
    else:
        assert rankbook("restore", release / "club.backup", *data).returncode == 0
    assert rankbook("backup", tmp_path / "again.backup", *data).returncode == 0
    rows = {MOVED.get(table, table): count for table, count in kept["rows"].items()}
    rows.pop("awards_payment", None)  # now lines of the ledger, which test_ledger_upgrade.py adds up
    assert differences(rows, rows_in(tmp_path / "again.backup")) == []
    verified = rankbook("verify", *data)
    assert verified.returncode == 0, verified.stdout + verified.stderr

    with Served("serve", *data) as served:
        assert differences(kept["answers"], answers(served.url, kept["token"])) == []
        browser = visitor()
        for path in kept["shared_pages"]:
            assert browser.open(served.url + path).status == 200
        menu = set(re.findall(r'href="(/[\w/-]*/)"', submit(f"{served.url}/account/sign-in/", OWNER, browser)))
        for path in list(menu):
            menu.update(re.findall(r'class="subpage" href="(.*?)"', browser.open(served.url + path).read().decode()))
        assert "/results/log/" in menu
        for path in sorted(menu):
            assert browser.open(served.url + path).status == 200


@releases
def test_rulebooks_give_what_they_gave(release, tmp_path):
    with zipfile.ZipFile(release / "rulebooks.zip") as archive:
        archive.extractall(tmp_path)
    kept = expected(release)["reports"]
    assert differences(kept, {preset: report(preset, tmp_path / f"{preset}.toml") for preset in kept}) == []


@releases
def test_a_json_record_is_read_whole(release, tmp_path):
    (old := tmp_path / "old.json").write_bytes(lzma.decompress((release / RECORD).read_bytes()))
    assert rankbook("convert", old, "--to", "json", "--output", new := tmp_path / "new.json").returncode == 0
    assert differences(json.loads(old.read_bytes()), json.loads(new.read_bytes())) == []
