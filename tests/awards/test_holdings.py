"""What a child holds, enters at and could earn, and that the pages say so."""

import re
from datetime import date

import pytest
from django.db import connection

from rankbook.club.awards import issuing, judging, printing
from rankbook.club.awards.holdings import holding, holdings
from rankbook.club.awards.models import PendingCounts
from rankbook.club.awards.pending import pending
from rankbook.club.book import events, games, merging, players, raising, undoing
from rankbook.club.book.cache import verifying
from rankbook.club.book.importing.applying import summary
from rankbook.club.book.models import EventRow, GameRow, PlayerRow
from rankbook.club.events import closing, round_days
from rankbook.club.fees import accounts
from rankbook.club.publishing import families
from rankbook.club.roster import whole_roster
from rankbook.formats.tables import csv_bytes
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Refusal
from tests.club.awards import SPRING, certificate_of, correct, spring_cup, states
from tests.club.book import TEACHER, id_of, load, march, new_list
from tests.events.hall import Hall, prospects
from tests.web.people import client_of
from tests.web.test_public import seen

pytestmark = pytest.mark.django_db

AUTUMN = SPRING.replace("2025-03-01,Spring", "2025-09-01,Autumn")


@pytest.fixture
def teacher():
    return client_of("organiser")


def row(name):
    return PlayerRow.objects.get(name=name)


def answer(name, day=None):
    """Held, still to be issued, entered at, and the first step."""
    found = holding(row(name), day)
    return " ".join(str(each or "-") for each in (found.held, found.coming, found.entry, *found.steps[0]))


def autumn_cup():
    load(AUTUMN, "autumn.csv", sport="go")
    return EventRow.objects.get(name="Autumn Cup").id


def family_page(name):
    return seen(f"/family/{families.give_link(TEACHER, id_of(name)).secret}/")


def test_a_certificate_counts_from_its_event_and_issuing_late_changes_nothing():
    spring, autumn = spring_cup(), autumn_cup()
    assert (answer("Ann Ash", date(2025, 2, 1)), answer("Ann Ash", march(1))) == ("- - 20k 1 20k", "- 15k 15k 2 13k")
    issuing.issue_event(TEACHER, autumn)
    issuing.issue_event(TEACHER, spring)
    assert (answer("Ann Ash", march(1)), answer("Ann Ash")) == ("15k - 15k 2 13k", "10k - 10k 3 9k")
    assert pending() == ({}, [])


def test_the_next_event_starts_from_what_the_teacher_decided():
    issuing.issue_event(TEACHER, spring_cup())
    correct("Ann Ash", "Di Dunn", "0-1")
    issuing.keep(TEACHER, certificate_of("Ann Ash").id)
    issuing.revoke(TEACHER, certificate_of("Cy Cole").id)
    hall = Hall("Ann Ash; Cy Cole; Di Dunn", day=20)
    assert [str(entry.rank) for entry in hall.now.tournament.entries.values()] == ["15k", "20k", "20k"]
    assert states(autumn_cup()) == {"Ann Ash": "ready 10k", "Cy Cole": "ready 18k"}


def test_an_event_that_is_declared_over_leaves_no_result_missing(teacher):
    event = spring_cup(SPRING + "2025-03-01,Spring Cup,4,Cy Cole,Di Dunn,*\n")
    assert answer("Cy Cole") == "- - 20k 1 20k"
    teacher.post(f"/events/{event}/certificates/issue/", {"final": "yes"})
    assert (answer("Cy Cole"), EventRow.objects.get(id=event).finished) == ("18k - 18k 2 16k", True)
    for name, entry in (("Cy Cole", 18), ("Di Dunn", 20)):
        paths = (f"/players/{id_of(name)}/", f"/advice/progress/{id_of(name)}/")
        for page in (family_page(name), *(seen(path, teacher) for path in paths)):
            assert re.search(r"Entering the next [a-z ]+ as (\d+)", page)[1] == str(entry)
            assert not re.search("missing|Pending|yet (to )?issue", page)


def ranks_before_the_steps(name):
    """Every rank that the family's page names, but for what later wins would earn and the words on the scale."""
    page = re.sub(r"\d wins? (or more )?\d+ kyu certificate|30 kyu 1 dan Beginners.*?there\.", "", family_page(name))
    return set(re.findall(r"(\d+) kyu", page.replace("Beginners start at about 30 kyu", "")))


def test_the_family_reads_one_rank_while_flagged_and_once_let_stand():
    issuing.issue_event(TEACHER, spring_cup())
    correct("Cy Cole", "Di Dunn", "0-1")
    assert (answer("Cy Cole"), ranks_before_the_steps("Cy Cole")) == ("18k - 18k 2 16k", {"18"})
    correct("Ann Ash", "Cy Cole", "0-1")
    correct("Cy Cole", "Di Dunn", "1-0")
    issuing.keep(TEACHER, certificate_of("Cy Cole").id)
    assert (answer("Cy Cole"), ranks_before_the_steps("Cy Cole")) == ("18k - 18k 2 16k", {"18"})


def test_a_revoked_certificate_is_not_held_nor_entered_at():
    issuing.issue_event(TEACHER, spring_cup())
    issuing.revoke(TEACHER, certificate_of("Cy Cole").id)
    page = family_page("Cy Cole")
    assert answer("Cy Cole") == "- - 20k 1 20k"
    assert ("next one as 20 kyu" in page, "earns 18" in page, "withdrawn" in page) == (True, False, True)


def test_a_raise_and_a_certificate_from_elsewhere_count_from_their_day_and_rewrite_nothing(teacher):
    spring = spring_cup()
    issuing.issue_event(TEACHER, spring)
    before = states(spring)
    raising.raise_rank(TEACHER, id_of("Cy Cole"), Rank.parse("12k"), why="Beats the 12k", day=march(1))
    raising.hold_certificate(TEACHER, id_of("Di Dunn"), Rank.parse("9k"), issuer="Oak School", day=march(20))
    assert (states(spring), pending().flagged) == (before, [])
    assert (answer("Cy Cole"), str(holding(row("Cy Cole")).rank)) == ("18k - 12k 3 10k", "12k")
    assert (answer("Di Dunn", march(19)), answer("Di Dunn")) == ("- - 20k 1 20k", "9k - 9k 3 8k")
    assert "Go rank 12 kyu" in family_page("Cy Cole")
    assert "9 kyu in Go Oak School 20 Mar 2025" in family_page("Di Dunn")
    assert "Rank 12k" in seen(f"/players/{id_of('Cy Cole')}/", teacher)
    advice = {each.player.name: each.advice for each in teacher.get("/advice/").context["page"]}
    assert [(str(advice[name].held), str(advice[name].entry_rank)) for name in ("Cy Cole", "Di Dunn")] == [
        ("18k", "12k"),
        ("9k", "9k"),
    ]
    autumn_cup()
    verdicts = judging.verdicts_of([id_of("Cy Cole")])
    assert [str(verdict.entry_rank) for verdict in verdicts] == ["20k", "12k"]


def test_the_clubs_own_ranks_come_back_on_a_sheet_as_nothing_new_and_do_not_outlive_a_revocation():
    issuing.issue_event(TEACHER, spring_cup())
    sheet = csv_bytes(whole_roster()).decode("utf-8-sig")
    assert load("", roster=sheet, take_changes=True).source is None
    issuing.revoke(TEACHER, certificate_of("Cy Cole").id)
    again = load("", roster=sheet, take_changes=True)
    assert (again.source, answer("Cy Cole")) == (None, "- - 20k 1 20k")
    assert [each.key for each in summary(again.plan, take_changes=True)][1:] == ["awards.sheet_revoked"]


def test_a_sheet_raises_a_child_only_above_the_certificate_that_they_earned_here():
    issuing.issue_event(TEACHER, spring_cup())
    taken = load("", roster="name,rank,certificate\nAnn Ash,17k,\nCy Cole,12k,14k\n", take_changes=True)
    assert [each.key for each in taken.plan.notes] == ["people.stays"]
    assert (row("Ann Ash").raises, answer("Cy Cole")) == ([], "14k - 12k 3 10k")


def test_a_duplicate_who_signed_up_with_a_certificate_from_here_brings_nothing_to_a_merge():
    issuing.issue_event(TEACHER, spring_cup())
    twin = players.add_player(TEACHER, "Cyrus Cole", certificate=Rank.parse("18k"))
    merging.merge_players(TEACHER, twin.id, id_of("Cy Cole"))
    assert pending().flagged == []
    issuing.revoke(TEACHER, certificate_of("Cy Cole").id)
    assert answer("Cy Cole") == "- - 20k 1 20k"


def test_a_certificate_is_flagged_once_no_game_of_its_event_is_on_its_date():
    issuing.issue_event(TEACHER, spring := spring_cup())
    round_days.set_round_days(TEACHER, spring, {3: march(2)})
    assert pending().flagged == []
    round_days.set_round_days(TEACHER, spring, {1: march(8), 2: march(8), 3: march(8)})
    assert [line.flag.key for line in pending().flagged] == ["awards.flag_other_date"] * 3
    issuing.keep(TEACHER, certificate_of("Bo Ash").id)
    assert issuing.replace(TEACHER, certificate_of("Ann Ash").id).date == march(8)
    assert [line.player.name for line in pending().flagged] == ["Cy Cole"]
    assert accounts.totals(accounts.fees()).due == "$30"
    round_days.set_round_days(TEACHER, spring, {1: march(1), 2: march(1), 3: march(1)})
    assert [line.player.name for line in pending().flagged] == ["Ann Ash"]


def test_moving_an_event_that_was_run_here_flags_its_certificates_until_that_is_undone():
    hall = Hall("Ann 20k; Bo 20k; Cy 20k; Di 20k", rounds=2)
    for _ in range(2):
        hall.play(winner=id_of("Ann"))
    closing.finish(TEACHER, hall.id)
    assert pending().flagged == []
    moved = events.edit_event(TEACHER, hall.id, start=date(2025, 2, 8), end=date(2025, 2, 8))
    assert {line.flag.key for line in pending().flagged} == {"awards.flag_other_date"}
    undoing.undo(TEACHER, moved.id)
    assert pending().flagged == []


def test_closing_again_after_a_correction_settles_the_certificates_before_printing(teacher):
    hall = Hall("Ann 20k; Bo 20k; Cy 20k; Di 20k", rounds=2)
    hall.play(winner=id_of("Ann"))
    assert (answer("Ann"), "under way, with 1 win so far" in family_page("Ann")) == ("- - 20k 1 20k", True)
    hall.play(winner=id_of("Ann"))
    closing.finish(TEACHER, hall.id)
    closing.reopen(TEACHER, hall.id)
    last = hall.now.tournament.cards[id_of("Ann")][2]
    games.correct_game(TEACHER, last.id, result="0-1" if last.white == id_of("Ann") else "1-0")
    finish, paper = f"/events/{hall.id}/finish/", f"/events/{hall.id}/certificates.pdf"

    def listed(page):
        return sorted((line.player.name, line.award.earned) for line in page.context["earned"])

    def billed():
        return sorted((fee.player.name, fee.certificate.earned) for fee in accounts.fees(event=hall.id))

    page = teacher.post(finish, follow=True)
    flagged = [line.certificate.id for line in page.context["flagged"]]
    assert (len(flagged), paper in page.text, listed(page)) == (2, False, billed())
    assert [(each.key, str(each.figures["rank"])) for each in prospects(hall.now, id_of("Ann"))] == [
        ("day.earned", "18k")
    ]
    with pytest.raises(Refusal) as refused:
        printing.event_pdf(hall.id)
    assert refused.value.reason.key == "awards.settle_first"
    page = teacher.post("/certificates/settle/", {"follow": " ".join(map(str, flagged)), "next": finish}, follow=True)
    printed = sorted((each.player.name, each.certificate.earned) for each in printing.printable(hall.id))
    assert (paper in page.text, listed(page), billed()) == (True, printed, printed)
    assert ("Ann", "20k") in printed


def test_a_decision_leads_back_only_to_our_own_pages(teacher):
    assert teacher.post("/certificates/settle/", {"follow": "x", "next": "//example.org/"}).url == "/certificates/"


def test_somebody_who_played_no_game_is_issued_nothing_unasked(teacher):
    event = spring_cup(SPRING + "2025-03-01,Spring Cup,4,Gil Gone,,bye\n2025-03-01,Spring Cup,5,Ed Eng,Gil Gone,+/-\n")
    players.edit_player(TEACHER, id_of("Gil Gone"), rank=Rank.parse("25k"))
    issuing.issue_event(TEACHER, event, final=True)
    assert (states(event)["Gil Gone"], answer("Gil Gone")) == ("unplayed 25k", "- - 25k 1 25k")
    assert accounts.fees(players=[id_of("Gil Gone")]) == []
    (line,) = teacher.get(f"/events/{event}/certificates/").context["unplayed"]
    teacher.post(f"/events/{event}/certificates/issue/", {"line": line.key})
    assert (states(event)["Gil Gone"], answer("Gil Gone")) == ("issued 25k", "25k - 25k 2 23k")


def test_a_game_too_many_flags_only_its_own_players():
    event = spring_cup()
    issuing.issue_event(TEACHER, event)
    for _ in range(3):
        games.record_game(TEACHER, "Ann Ash", "Ed Eng", "1-0", event=event, date=march(1))
    assert [line.player.name for line in pending().flagged] == ["Ann Ash"]


def test_the_stored_counts_follow_every_kind_of_change_and_verify_checks_them():
    spring, autumn = spring_cup(), autumn_cup()

    def counts():
        found = pending()
        assert verifying.verify() == []
        return dict(found.ready), sorted((line.player.name, line.event.id) for line in found.flagged)

    assert counts() == ({spring: 3, autumn: 2}, [])
    issuing.issue_event(TEACHER, autumn)
    assert counts() == ({spring: 3}, [])
    game = GameRow.objects.get(event=spring, white=id_of("Ann Ash"), black=id_of("Di Dunn"))
    entry = games.correct_game(TEACHER, game.id, result="0-1")
    assert counts() == ({spring: 4}, [("Ann Ash", autumn)])
    undoing.undo(TEACHER, entry.id)
    assert counts() == ({spring: 3}, [])
    players.edit_player(TEACHER, id_of("Cy Cole"), rank=Rank.parse("5k"))
    assert counts() == ({spring: 3}, [("Cy Cole", autumn)])
    PendingCounts.objects.update(counts=[])
    assert [each.key for each in verifying.verify()] == ["awards.verify_counts"]
    verifying.repair()
    assert counts()[0] == {spring: 3}


@pytest.mark.parametrize("ratings", [("", ""), (100, 2300)])
def test_a_fitted_rating_is_shown_as_a_rank_with_its_range(teacher, ratings):
    kyus = "".join(f"{name},20k,{ratings[0]}\n" for name in ("Ann Ash", "Bo Ash", "Cy Cole", "Di Dunn"))
    spring_cup(roster=f"name,rank,rating\n{kyus}Ed Eng,3d,{ratings[1]}\nFlo Fay,3d,{ratings[1]}\n")
    new_list("strength")
    shown = {name: teacher.get(f"/players/{id_of(name)}/?list=strength") for name in ("Ann Ash", "Di Dunn", "Ed Eng")}
    ann, di, ed = ([rank.level for rank in page.context["plays_like"]] for page in shown.values())
    assert ann[1] < ann[0] < ann[2]
    assert -26 < di[0] < -20 < ann[0] < -14 < 0 < ed[0]


def test_a_list_that_the_club_did_not_choose_gives_no_rank(teacher):
    ladders = new_list("glicko2", sport="go", chosen=False)
    new_list("igs")
    load("date,white,black,result\n2025-03-01,Ann,Bo,1-0\n", roster="name,rank\nAnn,5k\nBo,5k\n", sport="go")
    page = seen(f"/players/{id_of('Ann')}/?list={ladders.slug}", teacher)
    assert (re.findall(r"Rank (\d+k)", page), "On this list" in page) == (["5k"], False)


def rows_read(work):
    """The queries that it makes, and the rows that they give."""
    asked = []

    def noted(execute, sql, parameters, many, context):
        asked.extend([(sql, parameters)] * sql.startswith("SELECT"))
        return execute(sql, parameters, many, context)

    with connection.execute_wrapper(noted):
        work()
    with connection.cursor() as cursor:
        rows = 0
        for sql, parameters in asked:
            cursor.execute(sql, parameters)
            rows += len(cursor.fetchall())
    return len(asked), rows


def test_an_events_cost_does_not_follow_the_rest_of_the_book(teacher):
    spring = spring_cup()
    issuing.issue_event(TEACHER, spring)
    hall = Hall("Ann Ash; Bo Ash; Cy Cole", day=20)
    children = list(PlayerRow.objects.all())

    def costs():
        pending()
        return [
            rows_read(lambda: issuing.issue_event(TEACHER, spring)),
            rows_read(lambda: holdings(children)),
            rows_read(lambda: teacher.get(f"/events/{hall.id}/entries/")),
            rows_read(lambda: teacher.get("/certificates/").context["flagged"]),
        ]

    costs()
    small = costs()
    others = "".join(f"2024-{n + 1:02}-01,Cup {n},1,Old {n},Older {n},0.5-0.5,20k,20k\n" for n in range(10))
    load("date,event,round,white,black,result,white_rank,black_rank\n" + others, "old.csv", sport="go")
    assert costs() == small
    assert rows_read(lambda: holdings(children[1:4]))[0] == small[1][0]


def test_a_correction_has_only_its_own_childrens_events_judged_again(monkeypatch):
    others = "".join(f"2025-{n + 1:02}-02,Cup {n},1,Old {n},Older {n},1-0,20k,20k\n" for n in range(10))
    load("date,event,round,white,black,result,white_rank,black_rank\n" + others, "old.csv", sport="go")
    spring, autumn = spring_cup(), autumn_cup()
    pending()
    judged, judge = [], judging._Event.judge
    monkeypatch.setattr(
        judging._Event, "judge", lambda event, *rest: judged.append(event.row.id) or judge(event, *rest)
    )
    games.correct_game(TEACHER, GameRow.objects.filter(event=spring).earliest("id").id, result="0-1")
    pending()
    pending()
    assert judged == [spring, autumn]
