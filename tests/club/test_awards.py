import re
from io import BytesIO

import pytest
from pypdf import PdfReader

from rankbook.club.awards import champions, holders, issuing, printing
from rankbook.club.awards.champions import Rated
from rankbook.club.awards.holdings import holding
from rankbook.club.awards.models import Certificate
from rankbook.club.awards.pending import pending
from rankbook.club.awards.serials import new_serial, tidy_serial
from rankbook.club.book import events, merging, players, privacy, undoing
from rankbook.club.book.club import the_club
from rankbook.club.book.models import Import, PlayerRow
from rankbook.club.fees import accounts
from rankbook.club.publishing.site import edit_site, the_site
from rankbook.model.reasons import Refusal
from rankbook.wording import say
from tests.club.awards import SPRING, certificate_of, chess_open, correct, spring_cup, states
from tests.club.book import TEACHER, id_of, load, read
from tests.said import Said, says

pytestmark = pytest.mark.django_db


def pages(pdf):
    return [" ".join(page.extract_text().split()) for page in PdfReader(BytesIO(pdf)).pages]


def flags():
    return {line.player.name: say(line.flag) for line in pending().flagged}


def refusal(act, *arguments):
    with pytest.raises(Refusal) as caught:
        act(*arguments)
    return say(caught.value)


@pytest.fixture
def issued():
    event = spring_cup()
    issuing.issue_event(TEACHER, event)
    return event


def test_an_event_is_issued_once_with_a_serial_number_and_a_line_in_the_log_each():
    event = spring_cup()
    assert states(event) == {"Ann Ash": "ready 15k", "Cy Cole": "ready 18k", "Bo Ash": "ready 20k"}
    issuing.issue_event(TEACHER, event, only=[f"{id_of('Cy Cole')}:"])
    assert [each.earned for each in issuing.issue_event(TEACHER, event)] == ["15k", "20k"]
    assert issuing.issue_event(TEACHER, event) == []
    assert len({each.serial for each in Certificate.objects.all()}) == 3
    assert say(undoing.described(undoing.entries()[:1])[0][1]) == "Issued 20k to Bo Ash for Spring Cup."


def test_a_serial_number_is_found_however_it_is_typed():
    assert re.fullmatch(r"(\w{4}-){2}\w{4}", new_serial())
    assert tidy_serial("No. abcd efgh-oil2 ") == tidy_serial("ＡＢＣＤＥＦＧＨ０１１２") == "ABCD-EFGH-0112"


def test_a_child_with_a_result_missing_waits_until_the_event_is_declared_over():
    event = spring_cup(SPRING + "2025-03-01,Spring Cup,4,Ann Ash,Bo Ash,*\n")
    assert [each.earned for each in issuing.issue_event(TEACHER, event)] == ["18k"]
    assert [each.earned for each in issuing.issue_event(TEACHER, event, final=True)] == ["15k", "20k"]
    assert flags() == {}


def test_a_name_that_would_not_print_stops_everything_until_it_is_mended():
    event = spring_cup()
    players.edit_player(TEACHER, id_of("Bo Ash"), print_name="Bo \U00013000")
    assert "U+13000" in refusal(issuing.issue_event, TEACHER, event)
    assert not Certificate.objects.exists()
    issuing.mend_names(TEACHER, {id_of("Bo Ash"): ("Robert Ash", "艾博"), id_of("Ann Ash"): ("Ann Ash", "")})
    issuing.issue_event(TEACHER, event)
    assert "Robert Ash" in pages(printing.event_pdf(event))[2]
    assert PlayerRow.objects.get(name="Ann Ash").print_name == ""


def test_certificates_split_by_school(issued):
    everybody = pages(printing.event_pdf(issued))
    assert [name in page for name, page in zip(("Cy Cole", "Ann Ash", "Bo Ash"), everybody, strict=True)] == [True] * 3
    (birch,) = pages(printing.event_pdf(issued, "birch  school"))
    assert certificate_of("Cy Cole").serial in birch


def test_a_qr_code_needs_the_public_address(issued):
    def address():
        ann = certificate_of("Ann Ash")
        return printing.award_of(ann, ann.player, the_club(), the_site().address).verify_url

    without = printing.event_pdf(issued)
    assert address() == ""
    edit_site(TEACHER, address="example.org/go/index.html")
    assert address() == f"https://example.org/go/verify/{certificate_of('Ann Ash').serial}.html"
    assert len(printing.event_pdf(issued)) > len(without) + 1000


def test_a_correction_flags_and_removes_nothing_and_undoing_it_clears_the_flag(issued):
    correct("Bo Ash", "Di Dunn", "0-1")
    assert says(flags()["Bo Ash"], "awards.flag_nothing", issued="20k")
    assert states(issued)["Di Dunn"] == "ready 20k"
    assert len(printing.printable(issued)) == 3
    correct("Bo Ash", "Di Dunn", "1-0")
    assert flags() == {}


def test_a_certificate_that_is_let_stand_is_flagged_again_when_the_results_change_again(issued):
    correct("Ann Ash", "Di Dunn", "0-1")
    issuing.keep(TEACHER, certificate_of("Ann Ash").id)
    assert flags() == {}
    correct("Ann Ash", "Bo Ash", "0-1")
    assert "now earn 20k" in flags()["Ann Ash"]


def test_a_revoked_certificate_is_not_printed_nor_issued_again_unasked(issued):
    bo = certificate_of("Bo Ash")
    issuing.revoke(TEACHER, bo.id, "Entered under the wrong rank")
    assert issuing.issue_event(TEACHER, issued) == []
    assert len(printing.printable(issued)) == 2
    assert "revoked" in refusal(printing.held_pdf, holders.holders(Certificate.objects.filter(id=bo.id)))
    (again,) = issuing.issue_event(TEACHER, issued, only=[f"{bo.player_id}:"])
    assert (again.earned, again.serial != bo.serial) == ("20k", True)


def test_a_title_is_issued_as_a_diploma_and_flagged_when_it_is_lost():
    event = chess_open()
    issuing.issue_event(TEACHER, event)
    (page,) = pages(printing.event_pdf(event))
    assert ("Chess Conqueror" in page, "1417" in page, accounts.fees()) == (True, True, [])
    correct("Star Pupil", "Pawn A", "0-1")
    assert flags() == {"Star Pupil": Said("awards.flag_no_title")}


def test_dan_certificates_follow_the_rating_after_each_event(issued):
    sheet = read("", roster="name,rating,games\nEng Ed,226,12\nFlo Fay,140,4\nSome Stranger,500,90\n")
    assert champions.import_ratings(TEACHER, issued, sheet) == []
    needs = {line.player.name: say(line.entitlement.reason) for line in champions.champions_of(issued)}
    assert says(needs["Flo Fay"], "cga.dan_few_games", needed=10, games=4)
    assert [(each.earned, each.fee) for each in issuing.issue_event(TEACHER, issued)] == [("3d", 2000)]
    load("date,event,white,black,result\n2025-09-01,Autumn Cup,Ed Eng,Flo Fay,1-0\n", "autumn.csv", sport="go")
    autumn = issued + 1
    champions.enter_ratings(TEACHER, autumn, {id_of("Ed Eng"): Rated(330, 17)})
    assert (states(autumn), flags()) == ({"Ed Eng": "ready 4d"}, {})
    assert says(holding(PlayerRow.objects.get(name="Ed Eng")).dan, "cga.dan_needs", rank="5d", line=425)


def test_a_number_in_the_associations_sheet_gives_no_champion_a_strangers_rating(issued):
    players.edit_player(TEACHER, id_of("Ed Eng"), number="2")
    sheet = read("", roster="id,name,rating,games\n1,Ed Eng,226,12\n2,Some Stranger,500,90\n")
    champions.import_ratings(TEACHER, issued, sheet)
    assert champions.entered_ratings(issued) == {id_of("Ed Eng"): Rated(226, 12)}


def test_one_row_of_ratings_is_not_given_to_two_champions_of_one_name(issued):
    players.edit_player(TEACHER, id_of("Flo Fay"), name="Ed Eng")
    with pytest.raises(Refusal) as caught:
        champions.import_ratings(TEACHER, issued, read("", roster="name,rating,games\nEd Eng,226,12\n"))
    assert caught.value.reason.key == "awards.rating_for_whom"


def test_a_newer_players_sheet_does_not_flag_a_dan_certificate(issued):
    players.edit_player(TEACHER, id_of("Ed Eng"), cga_rating=230, cga_games=20)
    issuing.issue_event(TEACHER, issued)
    players.edit_player(TEACHER, id_of("Ed Eng"), cga_rating=180)
    assert (states(issued)["Ed Eng"], flags()) == ("issued 3d", {})


def test_a_merged_players_certificate_and_fee_follow_them(issued):
    kept = players.add_player(TEACHER, "Cyrus Cole")
    merging.merge_players(TEACHER, id_of("Cy Cole"), kept.id)
    assert (states(issued)["Cyrus Cole"], flags()) == ("issued 18k", {})
    assert accounts.totals(accounts.fees(players=[kept.id])).due == "$10"


def test_undoing_the_import_keeps_the_certificates_and_their_event(issued):
    undoing.undo_import(TEACHER, Import.objects.get().id)
    assert len(flags()) == 3
    assert says(refusal(events.delete_event, TEACHER, issued), "awards.event_has_certificates")


def test_export_has_a_players_certificates_and_erasure_clears_the_words_about_them(issued):
    ann = certificate_of("Ann Ash")
    issuing.revoke(TEACHER, ann.id, "Ann moved away")
    data = privacy.export_player(TEACHER, ann.player_id)
    assert data["certificates"][0]["serial"] == ann.serial
    privacy.erase_player(TEACHER, ann.player_id)
    stored = str([*Certificate.objects.values(), *undoing.entries().values()])
    assert "Ann" not in stored


def test_stationery_refuses_words_that_would_not_print():
    with pytest.raises(Refusal):
        printing.edit_stationery(TEACHER, signatory="\U00013000")
    printing.edit_stationery(TEACHER, signatory="Olive Owner", paper="letter", second_language="fr")
    assert (printing.issuer().signatory.name, printing.style().paper) == ("Olive Owner", "letter")
