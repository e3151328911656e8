import csv
import json
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path

import pytest
from django.utils import timezone

from rankbook.club.awards import issuing, printing
from rankbook.club.awards.champions import Rated, enter_ratings, entered_ratings
from rankbook.club.awards.holdings import holding
from rankbook.club.awards.models import Certificate
from rankbook.club.awards.pending import pending
from rankbook.club.awards.printing import edit_stationery
from rankbook.club.book import games, households, players
from rankbook.club.book.households import outsiders
from rankbook.club.book.merging import merge_players
from rankbook.club.book.models import EntryRow, EventRow, GameRow, Import, PlayerRow
from rankbook.club.book.privacy import erase_player, export_player
from rankbook.club.book.raising import raise_rank
from rankbook.club.book.undoing import undo_import
from rankbook.club.events.planning import plan_event
from rankbook.club.exchange import association, identity
from rankbook.club.exchange.children import cga_numbers, questions, set_cga_numbers
from rankbook.club.exchange.models import Sender
from rankbook.club.exchange.sending import send_entry_list, send_event
from rankbook.club.fees.models import LedgerLine
from rankbook.club.fees.payments import pass_on, set_entry_fee
from rankbook.club.publishing.site import unlisted_players
from rankbook.formats import exchange
from rankbook.model.events import Setup, System
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Refusal
from tests.club.awards import CHILDREN, SPRING, certificate_of, correct, states
from tests.club.book import TEACHER, id_of, load
from tests.club.test_book_commands import rankbook
from tests.exchange.books import BIRCH, MAPLE, UNION, event_id, tables, take


def holds(name):
    found = holding(PlayerRow.objects.get(id=id_of(name)))
    return str(found.counted or ""), str(found.entry)


def refused(call, *arguments, **options):
    """The keys of a refusal that has changed nothing."""
    before = tables()
    with pytest.raises(Refusal) as refusal:
        call(*arguments, **options)
    assert tables() == before
    return [problem.reason.key for problem in refusal.value.problems]


def resigned(file, change, secret=None):
    body, secret = json.loads(file), secret or exchange.new_secret()
    del body["signature"]
    body["sender"]["key"] = exchange.public_key(secret)
    change(body)
    return exchange.signed(body, secret)


def open_event(name="Autumn Cup"):
    return plan_event(TEACHER, name, sport="go", start=date(2025, 9, 1), setup=Setup(System.GROUPS, 5)).pk


def test_certificates_arrive_as_the_hosts_and_are_not_issued_flagged_or_billed(books):
    take(books.spring_cup())
    assert states(event_id()) == {"Ann Ash": "issued 15k", "Cy Cole": "issued 18k", "Bo Ash": "issued 20k"}
    assert holds("Cy Cole") == ("18k", "18k")
    correct("Cy Cole", "Di Dunn", "0-1")
    assert issuing.issue_event(TEACHER, event_id(), final=True) == []
    assert pending() == ({}, [])
    assert holds("Di Dunn") == ("", "20k")
    assert not LedgerLine.objects.exists()
    assert refused(issuing.revoke, TEACHER, certificate_of("Cy Cole").id) == ["awards.not_ours"]
    assert refused(send_event, TEACHER, event_id()) == ["exchange.not_ours"]
    assert refused(set_entry_fee, TEACHER, event_id(), 500, "$") == ["exchange.hosts_fees"]
    guests = {id_of(name) for name in ("Ann Ash", "Bo Ash", "Di Dunn")}
    assert set(outsiders(date.max).values_list("player", flat=True)) == unlisted_players() == guests
    (ours,) = printing.printable(event_id())
    assert (ours.player.name, printing.issuer_of(ours.certificate).name) == ("Cy Cole", MAPLE)


def test_a_correction_travels_and_an_older_file_changes_nothing(books):
    first = books.spring_cup()
    take(first)
    books.open(MAPLE)
    correct("Cy Cole", "Di Dunn", "0-1")
    games.void_game(TEACHER, GameRow.objects.get(white=id_of("Ed Eng")).id)
    issuing.replace(TEACHER, certificate_of("Cy Cole").id)
    edit_stationery(TEACHER, partner=UNION)
    second = send_event(TEACHER, event_id())
    books.open(BIRCH)
    assert {"exchange.games_corrected", "exchange.revoked"} < set(take(second))
    assert (holds("Cy Cole"), GameRow.objects.filter(void=False).count()) == (("20k", "20k"), 6)
    assert printing.issuer_of(certificate_of("Cy Cole")).partner == UNION
    before = tables()
    assert take(first) + take(second) == ["exchange.had_later", "exchange.had_already"]
    assert tables() | {"book_club": before["book_club"]} == before  # every operation renews the club's stamps


@pytest.mark.parametrize("had_sent", [True, False])
def test_a_host_that_restores_a_backup_still_corrects(books, had_sent):
    books.open(MAPLE)
    load(SPRING, roster=CHILDREN, sport="go")
    identity.the_identity()
    if had_sent:
        send_event(TEACHER, event_id())
    backup = tables()
    issuing.issue_event(TEACHER, event_id())
    _, lost = send_event(TEACHER, event_id()), send_event(TEACHER, event_id())
    books.restore(MAPLE, backup)
    correct("Cy Cole", "Di Dunn", "0-1")
    issued = {each.serial for each in issuing.issue_event(TEACHER, event_id())}
    newer = send_event(TEACHER, event_id())
    books.open(BIRCH)
    take(lost)
    assert {"exchange.restored", "exchange.games_corrected", "exchange.lost"} < set(take(newer))
    assert take(lost) == ["exchange.had_later"]
    assert set(Certificate.objects.filter(revoked=None).values_list("serial", flat=True)) == issued
    assert (holds("Cy Cole")[0], EventRow.objects.count(), GameRow.objects.count()) == ("20k", 1, 7)


def test_a_mended_name_travels_but_not_over_the_schools_own_spelling(books):
    take(books.spring_cup())
    players.edit_player(TEACHER, id_of("Di Dunn"), name="Diana Dunn")
    books.open(MAPLE)
    for name in ("Ann Ash", "Cy Cole", "Di Dunn"):
        players.edit_player(TEACHER, id_of(name), name=f"{name}e")
    second = send_event(TEACHER, event_id())
    books.open(BIRCH)
    assert "exchange.names_corrected" in take(second)
    assert {"Ann Ashe", "Cy Cole", "Diana Dunn"} < set(PlayerRow.objects.values_list("name", flat=True))
    undo_import(TEACHER, Import.objects.latest("id").id)
    assert not PlayerRow.objects.filter(name__startswith="Ann").exists()


def test_a_clock_that_is_put_back_does_not_hide_a_correction(books, monkeypatch):
    take(books.spring_cup())
    books.open(MAPLE)
    correct("Cy Cole", "Di Dunn", "0-1")
    earlier = timezone.now() - timedelta(hours=3)
    monkeypatch.setattr(timezone, "now", lambda: earlier)
    second = send_event(TEACHER, event_id())
    books.open(BIRCH)
    assert "exchange.games_corrected" in take(second)


def test_a_file_of_the_first_format_is_still_taken(books):
    books.open(BIRCH)
    take((Path(__file__).parent / "format-1.json").read_bytes())
    assert states(event_id()) == {"Ann Ash": "issued 15k", "Cy Cole": "issued 18k", "Bo Ash": "issued 20k"}
    assert GameRow.objects.count() == 7


def test_nothing_of_a_family_leaves(books):
    books.spring_cup()
    books.open(MAPLE)
    ann = id_of("Ann Ash")
    households.add_guardian(TEACHER, ann, name="Quentin", phone="555 0100", email="home@example.org")
    players.edit_player(TEACHER, ann, born="2014-06-17")
    set_entry_fee(TEACHER, event_id(), 750, "$")
    issuing.revoke(TEACHER, certificate_of("Bo Ash").id, why="Would not pay")
    event, entries = send_event(TEACHER, event_id()), send_entry_list(TEACHER, "Autumn", [ann])
    private = (b"Quentin", b"555 0100", b"example.org", b"2014-06", b"not pay", b'"fee"', b"household")
    assert [word for word in private if word in event + entries] == []
    assert json.loads(event)["content"]["fees"] == [{"currency": "$", "charged": 2000, "passed_on": 0}]


def test_the_tournament_file_after_the_signed_one_earns_nothing_again(books):
    take(books.spring_cup())
    with suppress(Refusal):
        load(SPRING.replace("Spring Cup", "cup copy"), sport="go")
    assert (GameRow.objects.count(), pending()) == (7, ({}, []))


def test_a_notice_that_came_before_its_event_is_taken_again(books):
    file = books.spring_cup()
    books.open(UNION)
    take(file)
    enter_ratings(TEACHER, event_id(), {id_of("Ed Eng"): Rated(260, 12)})
    notice = association.send_ratings(TEACHER, BIRCH)
    books.open(BIRCH)
    assert "exchange.notice_missed" in take(notice)
    take(file)
    assert take(notice) + take(notice) == ["exchange.notice_taken", "exchange.had_already"]
    assert entered_ratings(event_id()) == {id_of("Ed Eng"): Rated(260, 12)}


def test_each_bad_file_is_refused_with_its_cause_and_changes_nothing(books):
    file = books.spring_cup()
    assert refused(take, file, trust=False) == ["exchange.untrusted"]
    take(file.replace(b"\n", b"\r\n"))
    stranger = "00000000-0000-4000-8000-000000000000"

    def from_stranger(change):
        return resigned(file, lambda body: (body["sender"].update(id=stranger, name="Elm School"), change(body)))

    bad = {
        file.replace(b'"15k"', b'"1k"'): "exchange.altered",
        file[:-50]: "exchange.altered",
        file.replace(b'"version": 1', b'"version": 2'): "exchange.newer",
        file + b" " * (exchange.MOST_MEGABYTES << 20): "exchange.too_large",
        resigned(file, lambda body: body.update(revision=9)): "exchange.key_changed",
        from_stranger(lambda body: body["content"]["games"][0].update(white=99)): "exchange.wrong",
        from_stranger(lambda body: body["content"]["children"][0].update(rank="99x")): "exchange.wrong",
        from_stranger(lambda body: None): "exchange.from_another",
        from_stranger(lambda body: body["content"].update(games=[])): "exchange.serial_taken",
    }
    assert [refused(take, each)[0] for each in bad] == list(bad.values())
    namesake = resigned(file, lambda body: body["sender"].update(id=stranger))
    assert refused(take, namesake, trust=False) == ["exchange.namesake", "exchange.untrusted"]
    identity.stop_trusting(TEACHER, Sender.objects.get().id)
    take(resigned(file, lambda body: body.update(revision=9)))
    assert EventRow.objects.count() == 1


def test_a_child_is_asked_about_once_for_a_sender_even_after_a_merge(books):
    file = books.spring_cup()
    players.edit_player(TEACHER, id_of("Cy Cole"), school="Another Place")
    letter = exchange.read_letter(file, "")
    (asked,) = (n for n, it in questions(letter.sender, letter.content.numbered).items() if it.verdict == "ask")
    assert refused(take, file, answers={}) == ["matching.unanswered"]
    take(file, answers={asked: id_of("Cy Cole")})
    kept = players.add_player(TEACHER, "Cyrus Cole")
    merge_players(TEACHER, id_of("Cy Cole"), kept.id)
    books.open(MAPLE)
    load(SPRING.replace("Spring", "Summer").replace("03-01", "06-01"), sport="go")
    summer = send_event(TEACHER, event_id("Summer Cup"))
    books.open(BIRCH)
    letter = exchange.read_letter(summer, "")
    assert questions(letter.sender, letter.content.numbered) == {}
    take(summer, answers={})
    assert GameRow.objects.filter(event=event_id("Summer Cup"), white=kept).count() == 2


def test_an_erased_child_is_not_brought_back_or_sent_out(books):
    file = books.spring_cup()
    erase_player(TEACHER, id_of("Flo Fay"))
    take(file)
    assert export_player(TEACHER, id_of("Cy Cole"))["other_schools"]["known_as"][0]["to"] == MAPLE
    erase_player(TEACHER, id_of("Cy Cole"))
    books.open(MAPLE)
    set_cga_numbers(TEACHER, {id_of("Flo Fay"): "secret-77"})
    erase_player(TEACHER, id_of("Bo Ash"))
    again = send_event(TEACHER, event_id())
    assert b"Bo Ash" not in again
    books.open(BIRCH)
    take(again)
    assert not any(word in str(tables()) for word in ("Cy Cole", "Flo Fay", "secret-77"))
    books.open(UNION)
    take(again)
    assert (PlayerRow.objects.filter(erased=True).count(), GameRow.objects.count()) == (1, 7)


def test_one_undo_takes_the_event_out_and_the_file_can_come_again(books):
    file = books.spring_cup()
    take(file)
    undo_import(TEACHER, Import.objects.latest("id").id)
    assert [model.objects.count() for model in (PlayerRow, EventRow, GameRow, Certificate)] == [3, 0, 0, 0]
    take(file, others=["Cy Cole"])
    assert PlayerRow.objects.filter(name="Cy Cole").count() == 2


def test_a_guest_who_outlasts_the_import_keeps_their_number_and_stays_off_the_public_pages(books):
    take(books.spring_cup())
    raise_rank(TEACHER, guest := min(unlisted_players()), Rank.parse("1k"), why="Camp")
    set_cga_numbers(TEACHER, {guest: "4711"})
    undo_import(TEACHER, Import.objects.latest("id").id)
    assert (unlisted_players(), cga_numbers([guest])) == ({guest}, {guest: "4711"})


def test_games_that_came_in_a_tournament_file_are_not_doubled(books):
    file = books.spring_cup()
    load(SPRING.replace("Spring Cup", "cup copy"), roster=CHILDREN, sport="go")
    issued = issuing.issue_event(TEACHER, event_id("cup copy"))
    assert refused(take, file) == ["exchange.issued_here"]
    for certificate in issued:
        issuing.revoke(TEACHER, certificate.id)
    take(file)
    assert (GameRow.objects.count(), states(event_id())["Cy Cole"]) == (7, "issued 18k")


def test_an_entry_list_enters_guests_at_what_they_hold_until_that_is_revoked(books):
    take(books.spring_cup())
    first = send_entry_list(TEACHER, "Autumn", [id_of("Cy Cole"), id_of("Ed Eng")])
    raise_rank(TEACHER, id_of("Cy Cole"), Rank.parse("12k"), why="Studied")
    second = send_entry_list(TEACHER, "autumn", [id_of("Cy Cole")])
    books.open("Elm School")
    assert refused(take, first) == ["exchange.needs_event"]
    event = open_event()
    take(first, event=event)

    def entered():
        return {row.player.name: (str(row.rank), row.school) for row in EntryRow.objects.filter(event=event)}

    assert entered() == {"Cy Cole": ("18k", BIRCH), "Ed Eng": ("3d", BIRCH)}
    assert (holds("Cy Cole")[0], outsiders(date.max).count()) == ("18k", 2)
    assert {"exchange.rank_changed", "exchange.off_the_list"} < set(take(second, event=event))
    assert (take(first, event=event), entered()["Cy Cole"][0]) == (["exchange.had_later"], "12k")
    books.open(MAPLE)
    issuing.revoke(TEACHER, certificate_of("Cy Cole").id)
    revocation = send_event(TEACHER, event_id())
    books.open("Elm School")
    take(revocation)
    assert holds("Cy Cole")[0] == ""


def test_an_association_adds_up_submits_and_sends_ratings_back(books):
    take(books.spring_cup())
    books.open(MAPLE)
    set_cga_numbers(TEACHER, {id_of("Ed Eng"): "4711"})
    pass_on(TEACHER, 1000, "$", event=event_id())
    file = send_event(TEACHER, event_id())
    books.open(UNION)
    take(file)
    (school,) = association.schools()
    assert (school.name, school.certificates, school.charged, school.to_pass_on) == (MAPLE, 3, "$30", "$20")
    table = association.dan_results([event_id()])
    (game,) = (dict(zip(table.columns, row, strict=True)) for row in table.rows)
    assert [game[it] for it in ("white_cga_number", "black_rank", "winner", "host")] == ["4711", "2d", "Ed Eng", MAPLE]
    enter_ratings(TEACHER, event_id(), {id_of("Ed Eng"): Rated(260, 12), id_of("Flo Fay"): Rated(110, 3)})
    sent = {name: association.send_ratings(TEACHER, name) for name in association.ratings_by_school()}
    enter_ratings(TEACHER, event_id(), {id_of("Flo Fay"): Rated(None, None)})
    corrected = association.send_ratings(TEACHER, BIRCH)
    assert b"Ed Eng" not in sent[BIRCH]
    books.open(MAPLE)
    take(sent[MAPLE])
    assert states(event_id())["Ed Eng"] == "ready 3d"
    books.open(BIRCH)
    take(sent[BIRCH])
    take(corrected)
    assert entered_ratings(event_id()) == {id_of("Ed Eng"): Rated(260, 12)}
    assert "Ed Eng" not in states(event_id())


def test_the_commands_share_and_trust(tmp_path):
    (tmp_path / "games.csv").write_text(SPRING, encoding="utf-8")
    (tmp_path / "children.csv").write_text(CHILDREN, encoding="utf-8")
    host, other, file = ("--data", tmp_path / "host"), ("--data", tmp_path / "other"), tmp_path / "cup.json"
    rankbook("import", tmp_path / "games.csv", "--players", tmp_path / "children.csv", *host)
    rankbook("issue", "Spring Cup", *host)
    rankbook("share", "Spring Cup", "--output", file, *host)
    fingerprint = exchange.read_letter(file.read_bytes(), "").sender.fingerprint
    assert fingerprint in rankbook("import", file, *other, status=2)
    rankbook("import", file, "--trust", *other)
    rows = list(csv.DictReader(rankbook("export", "--to", "certificates", *other).splitlines()))
    assert [(row["issuer"], row["fee"]) for row in rows] == [(fingerprint, "0")] * 3
