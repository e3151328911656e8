import io
import os
from datetime import date
from zipfile import ZipFile, ZipInfo

import pytest

from rankbook.club.federations import loading, store
from rankbook.formats import federation_lists
from rankbook.formats.federation_lists import Federation, ListedPlayer, ListReader
from rankbook.formats.source import Source
from rankbook.model.reasons import Refusal
from tests.federations.lists import FIDE_HEADER, TODAY, egd, fide, load, serving

ADA = (990000011, "Quill, Ada", "NED", 1712, 2012)
LISTED_ADA = ListedPlayer("990000011", "Quill", "Ada", "NED", 1712, 1650, None, "WFM", "f", "2012")


def listed(data, name="list.txt"):
    return list(ListReader(Source.of(data, name)))


def zipped(data):
    with ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr(ZipInfo("players_list_foa.txt", (2026, 11, 1, 0, 0, 0)), data)
    return out.getvalue()


def test_fides_columns_are_where_the_header_has_them():
    assert listed(fide(ADA, (990000022, "Ravi K", "IND", 0, "0000"))) == [
        LISTED_ADA,
        LISTED_ADA._replace(
            number="990000022", family_name="Ravi K", given_name="", country="IND", rating=None, born=""
        ),
    ]
    at = FIDE_HEADER.index("FOA")
    assert listed(b"\n".join(line[:at] + line[at + 4 :] for line in fide(ADA).split(b"\r\n"))) == [LISTED_ADA]


def test_a_fide_list_of_one_kind_of_rating():
    text = "ID Number Name       Fed Sex NOV26 Gms\n990000011 Quill, Ada NED F   1712  4"
    assert [listed(text, name)[0][4:7] for name in ("standard.txt", "blitz.txt")] == [
        (1712, None, None),
        (None, None, 1712),
    ]


def test_fides_xml():
    xml = (
        "<playerslist>\n<player>\n<fideid>990000011</fideid><name>O&apos;Quill, Zoé</name><country>NED</country>"
        "<rating>0</rating><rapid_rating>1650</rapid_rating><birthday></birthday></player>\n</playerslist>"
    )
    assert listed(xml) == [ListedPlayer("990000011", "O'Quill", "Zoé", "NED", rapid=1650)]
    with pytest.raises(Refusal):
        listed(xml.removesuffix("</playerslist>"))


def test_the_egds():
    data = egd(
        (99000011, "Van_Quill Zoé", "NL", "Gron", "6k", 1484),
        (99000022, "Tern Bo", "XX", "xxxx", "28k", -712),
        (99000033, "(undefined)", "XX", "xxxx", "28k", 100),
    )
    assert listed(data) == [
        ListedPlayer("99000011", "Van Quill", "Zoé", "NL", 1484, club="Gron", rank="6k"),
        ListedPlayer("99000022", "Tern", "Bo", "", -712, rank="28k"),
    ]
    assert ListReader(Source.of(data)).day == date(2026, 11, 2)


def test_the_agas():
    text = (
        "Quill, Ada\t49011\tYouth\t-6.41250\t7/2/2027\tNOVA\tVA\t0.87\t8/1/2024\nTern, Bo\t49022\tFull\t\t\t\tCA\t\t\n"
    )
    assert listed(text) == [
        ListedPlayer("49011", "Quill", "Ada", "", -6.41, club="NOVA", town="VA", rank="6k", expires="2027-07-02"),
        ListedPlayer("49022", "Tern", "Bo", town="CA"),
    ]


def test_canadas():
    text = """"CFC#","Expiry","Last","First","Prov","City","Rating","High","Active Rtg","High","FIDE Number","FIDE"
990011,2027-03-18,"Quill, Jr","Zoé","ON",Ottawa",1712,1750,1650,1688,990000011,1712
990022,02/08/2026," Tern","Bo","FO",Lyon, France",0,0,0,0,,0
990033,,"---","---","",",0,0,0,0,,0"""
    first = ListedPlayer("990011", "Quill, Jr", "Zoé", "", 1712, 1650, town="Ottawa, ON", fide_id="990000011")
    assert listed(text.encode("latin-1")) == [
        first._replace(expires="2027-03-18"),
        ListedPlayer("990022", "Tern", "Bo", town="Lyon, France, FO", expires="2026-08-02"),
    ]


@pytest.fixture
def fides():
    names = ["Ash, Quinn", "Quill, Ada", "Quill, Bo", "Li, Na", "Li, Wei", "O'Neil-Ray, Zoe"]
    load(zipped(fide(*((n, name, "CAN" if "Bo" in name else "NED", 1500, 2012) for n, name in enumerate(names, 1)))))
    return store.stored_list(Federation.FIDE)


@pytest.mark.parametrize(
    ("typed", "country", "found"),
    [
        *(("qui", "", "231"), ("qui", "CAN", "321"), ("ada QUI", "", "2"), ("Quill, b", "", "3"), ("li n", "", "4")),
        *(("na li", "", "4"), ("zoé o’neil", "", "6"), ("ray", "", "6"), ("05", "", "5")),
        *(("qu", "", ""), ("ned", "", ""), ('qui" OR *', "", ""), ("a b c", "", "")),
    ],
)
def test_search(fides, typed, country, found):
    assert "".join(player.number for player in fides.search(typed, country)) == found


def test_a_whole_name_is_found_in_any_order(fides):
    assert [[one.number for one in fides.named(name)] for name in ("Zoé O'Neil Ray", "Quill", "")] == [["6"], [], []]


def test_a_list_is_dated_by_its_zip_and_counts_what_it_could_not_read(fides):
    assert (fides.day, fides.players, fides.unread) == (date(2026, 11, 1), 6, 0)
    load(fide(ADA, ADA) + b"stray words\r\n")
    assert [(one.day, one.players, one.unread) for one in store.stored_lists()] == [(TODAY, 2, 1)]


@pytest.mark.parametrize(
    ("data", "key"),
    [
        (b"name,rating\nAda,1500", "unknown_list"),
        (b"", "unknown_list"),
        (fide(), "damaged_list"),
        (fide(ADA) + b"x" * 6000, "damaged_list"),
        (zipped(fide(ADA)).replace(b"Quill", b"Quilt"), "damaged_list"),
        (fide(*[ADA] * 8), "too_many"),
    ],
    ids=range(6),
)
def test_a_refused_list_leaves_the_earlier_one(fides, monkeypatch, data, key):
    monkeypatch.setattr(federation_lists, "MOST_LISTED", 7)
    assert (load(data), store.stored_lists()) == (f"federation.{key}", [fides])
    assert not list(store.folder().glob("*.part"))


@pytest.mark.parametrize(
    ("answer", "key"),
    [
        ({"data": zipped(fide(ADA))}, "loaded"),
        ({"data": b"<html>Are you human?</html>"}, "not_the_list"),
        ({"data": egd((99000011, "Tern Bo", "NL", "Gron", "6k", 1484))}, "not_the_list"),
        ({"data": b"", "status": 404}, "unreachable"),
        ({"data": fide(ADA), "length": 9999}, "cut_short"),
        ({"data": b"", "length": 1 << 30}, "too_large"),
    ],
    ids=range(6),
)
def test_download(monkeypatch, answer, key):
    with serving(**answer) as address:
        monkeypatch.setenv("RANKBOOK_LIST_FIDE", address)
        loading.start_download(Federation.FIDE, TODAY).join()
    assert (loading.loading().outcome.key, len(store.stored_lists())) == (f"federation.{key}", key == "loaded")


def test_one_list_loads_at_a_time_unless_it_was_abandoned():
    def slowly():
        yield fide(ADA)
        with pytest.raises(Refusal):
            load(b"")
        os.utime(store.folder() / "loading.json", (0, 0))
        assert loading.loading().outcome.key == "federation.interrupted"

    loading.start_loading("list.txt", slowly(), TODAY).join()
    assert loading.loading().step == "done"


def test_a_damaged_store_counts_as_no_list(fides):
    fides.path.write_bytes(b"x" * 5000)
    assert store.stored_lists() == []


def test_endless_empty_lines_are_no_list(monkeypatch):
    monkeypatch.setattr(federation_lists, "MOST_LISTED", 100)
    assert load(fide(ADA) + b"\n" * 2000) == "federation.damaged_list"
