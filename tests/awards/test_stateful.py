"""Seeded seasons of issuing, correcting, deciding and paying, through the pages.

After each step every page, PDF and export that names a rank or a balance must agree with a plain model, which has the
wall charts, the teacher's decisions and the cash box, and shares only the rulebook's table with the record book.
"""

import csv
import os
import random
import re
from collections import Counter
from datetime import date
from io import BytesIO
from itertools import combinations

import pytest
from pypdf import PdfReader

from rankbook.club.awards.models import Certificate
from rankbook.club.awards.printing import register
from rankbook.club.book import games, lists, raising
from rankbook.club.book.models import EventRow, GameRow, PlayerRow
from rankbook.club.events.entries import strengths
from rankbook.club.fees import accounts
from rankbook.club.fees.models import LedgerLine, LineKind
from rankbook.club.publishing import families
from rankbook.club.roster import whole_roster
from rankbook.model.ranks import Rank
from rankbook.rulebooks import load_rulebook
from rankbook.rules.cga.ranks import by_wins, next_step
from tests.club.book import TEACHER, id_of, load, new_list
from tests.events.hall import Hall
from tests.web.people import client_of
from tests.web.test_public import open_everything, seen

pytestmark = pytest.mark.django_db

SEASONS = int(os.environ.get("SEASONS", "1"))
RULES = load_rulebook("cga").settings
# Three wins from 6k earn 5k, which costs more than the 6k that two wins earn.
CHILDREN = {"Ann Ash": "6k", "Bo Ash": "20k", "Cy Cole": "6k", "Di Dunn": "20k"}
DAYS = {"Spring Cup": date(2025, 3, 1), "Autumn Cup": date(2025, 9, 1)}
DEEDS = ("issue", "correct", "revoke", "afresh", "let_stand", "follow", "pay", "waive", "refund", "promote")
OPENERS = {
    "afresh": ("revoke", "issue"),
    "let_stand": ("correct", "issue"),
    "follow": ("correct", "issue"),
    "pay": ("issue", "afresh", "correct"),
    "waive": ("issue", "afresh", "correct"),
    "refund": ("pay", "revoke", "afresh"),
}
"""What is done again when none of the deeds that are left is possible yet."""
MOST_STEPS = 80


def stronger(*ranks):
    return max(filter(None, ranks), key=lambda rank: rank.level, default=None)


def printed(reply):
    return [" ".join(page.extract_text().split()) for page in PdfReader(BytesIO(b"".join(reply))).pages]


def dollars(pattern, text):
    found = re.search(pattern.replace("$", r"\$(\d+)"), text)
    return int(found[1]) if found else 0


class Season:
    def __init__(self, seed):
        self.chance, self.teacher = random.Random(seed), client_of("organiser")
        self.winners = {(event, pair): self.chance.choice(pair) for event in DAYS for pair in combinations(CHILDREN, 2)}
        self.papers = {(event, child): [] for event in DAYS for child in CHILDREN}
        """Each certificate's rank, and whether it stands."""
        self.let_stand_at, self.raised, self.cash = {}, {}, 0
        lists.adopt_rulebook(TEACHER, None, load_rulebook("cga"))
        self.list = new_list("strength", sport="go")
        chart = "".join(
            f"{DAYS[event]},{event},{pair[0]},{pair[1]},{'1-0' if winner == pair[0] else '0-1'}\n"
            for (event, pair), winner in self.winners.items()
        )
        roster = "".join(f"{name},{rank},{name.split()[1]}\n" for name, rank in CHILDREN.items())
        load("date,event,white,black,result\n" + chart, roster="name,rank,household\n" + roster, sport="go")
        self.ids = {name: id_of(name) for name in CHILDREN}
        self.events = {name: EventRow.objects.get(name=name).id for name in DAYS}
        self.links = {name: families.give_link(TEACHER, id).secret for name, id in self.ids.items()}
        self.next_event = Hall("Zed Zane 20k", day=1)
        EventRow.objects.filter(id=self.next_event.id).update(first_day=date(2025, 12, 1))
        open_everything()

    # The model

    def standing(self, event, child):
        return next((rank for rank, stands in self.papers[event, child] if stands), None)

    def career(self, child):
        """What each event earns; and then the certificate that counts, and whether it is on paper."""
        earns, paper, due = {}, None, None
        for event in DAYS:
            held = stronger(paper, due)
            wins = sum(winner == child for (at, _), winner in self.winners.items() if at == event)
            earns[event] = by_wins(RULES, stronger(Rank.parse(CHILDREN[child]), held), wins, held)
            if standing := self.standing(event, child):
                paper, due = stronger(paper, standing), None
            elif not self.is_revoked(event, child, earns[event]):
                due = stronger(due, earns[event])
        return earns, stronger(paper, due), paper

    def is_revoked(self, event, child, earns):
        papers = self.papers[event, child]
        return bool(papers) and not self.standing(event, child) and papers[-1][0] == earns

    def earns(self, event, child):
        return self.career(child)[0][event]

    def flagged(self):
        return [
            key
            for key in self.papers
            if self.standing(*key) not in (None, self.earns(*key))
            and self.let_stand_at.get(key, "") != self.earns(*key)
        ]

    def ready(self):
        open_slots = (key for key in self.papers if self.earns(*key) and not self.standing(*key))
        return [key for key in open_slots if not self.is_revoked(*key, self.earns(*key))]

    def note_issued(self, key):
        self.papers[key].append((self.earns(*key), True))

    def note_revoked(self, key):
        self.papers[key][-1] = self.papers[key][-1][0], False
        self.let_stand_at.pop(key, None)

    # The deeds. Each returns the child to look at, or nothing if there is nobody to do it to.

    def post(self, path, **typed):
        assert self.teacher.post(path, typed).status_code == 302

    def pick(self, among):
        return self.chance.choice(among) if among else (None, None)

    def shuffled(self, deeds):
        return self.chance.sample(deeds, len(deeds))

    def certificate(self, event, child):
        return Certificate.objects.get(event=self.events[event], player=self.ids[child], revoked=None).id

    def issue(self):
        event, child = self.pick(ready := self.ready())
        if child:
            self.post(f"/events/{self.events[event]}/certificates/issue/")
            for key in ready:
                if key[0] == event:
                    self.note_issued(key)
        return child

    def correct(self):
        """At an event that has certificates, if there is one."""
        issued = {event for event, child in self.papers if self.standing(event, child)} or DAYS
        event, pair = key = self.chance.choice([key for key in self.winners if key[0] in issued])
        self.winners[key] = winner = pair[self.winners[key] == pair[0]]
        game = GameRow.objects.get(event=self.events[event], white=self.ids[pair[0]], black=self.ids[pair[1]])
        games.correct_game(TEACHER, game.id, result="1-0" if winner == pair[0] else "0-1")
        return self.chance.choice(pair)

    def revoke(self):
        """One that was paid for, if there is one."""
        standing = [key for key in self.papers if self.standing(*key)]
        paid = {(fee.event.name, fee.player.name) for fee in accounts.fees() if fee.paid}
        event, child = key = self.pick([key for key in standing if key in paid] or standing)
        if child:
            self.post(f"/certificates/{self.certificate(event, child)}/revoke/", why="Misread")
            self.note_revoked(key)
        return child

    def afresh(self):
        event, child = key = self.pick([key for key in self.papers if self.is_revoked(*key, self.earns(*key))])
        if child:
            self.post(f"/events/{self.events[event]}/certificates/issue/", line=f"{self.ids[child]}:")
            self.note_issued(key)
        return child

    def let_stand(self):
        event, child = key = self.pick(self.flagged())
        if child:
            self.post("/certificates/settle/", keep=self.certificate(event, child))
            self.let_stand_at[key] = self.earns(*key)
        return child

    def follow(self):
        event, child = key = self.pick(self.flagged())
        if child:
            self.post("/certificates/settle/", follow=self.certificate(event, child))
            self.note_revoked(key)
            if self.earns(*key):
                self.note_issued(key)
        return child

    def promote(self):
        child = self.chance.choice(list(CHILDREN))
        if (rank := Rank.at(self.entry(child).level + 2)).level < 0:
            raising.raise_rank(TEACHER, self.ids[child], rank, why="Ready for it", day=date(2025, 10, 1))
            self.raised[child] = rank
            return child
        return None

    def settle(self, owed, sign=0, **typed):
        if not (fees := [fee for fee in accounts.fees() if owed(fee)]):
            return None
        fee = self.chance.choice(fees)
        amount, path = (
            self.chance.choice((owed(fee) // 100, (owed(fee) // 100 + 1) // 2)),
            f"/fees/players/{fee.player.id}/",
        )
        self.post(
            path, fee=fee.id, amount=amount, day="2025-10-02", seen=self.teacher.get(path).context["seen"], **typed
        )
        self.cash += sign * amount
        return fee.player.name

    def pay(self):
        return self.settle(lambda fee: fee.due, 1)

    def waive(self):
        return self.settle(lambda fee: fee.due, waive="yes")

    def refund(self):
        return self.settle(lambda fee: fee.to_refund, -1)

    # What must hold

    def entry(self, child):
        return stronger(Rank.parse(CHILDREN[child]), self.career(child)[1], self.raised.get(child))

    def check(self, child):
        family = seen(f"/family/{self.links[child]}/")
        self.check_ranks(child, re.search(rf"{child} (Go (?:rank|certificate) .*?)Latest games", family)[1])
        self.check_paper(self.check_money(child, family, self.check_lists()))

    def check_ranks(self, child, family):
        (_, counted, paper), entry, id = self.career(child), self.entry(child), self.ids[child]
        raised = self.raised.get(child) if self.raised.get(child) == entry != counted else None
        player = seen(f"/players/{id}/", self.teacher)
        headline = re.match(r"Go (?:rank|certificate) (?:(\d+) kyu|The first)", family)[1]
        assert headline == ((raised or counted) and str((raised or counted).number))
        assert ("yet to issue" in family) == (counted != paper)
        assert re.search(r"Rank (\w+)", player)[1] == str(raised or counted or entry)
        wins, rank = next_step(RULES, entry, 0, counted)
        assert re.search(rf"next one as {entry.number} kyu, [a-z ]+: {wins} wins? (or more )?{rank.number} ", family)
        assert re.search(rf"tournament as {entry}: {wins} wins? {rank} certificate", player)
        report = f"/advice/progress/{id}/"
        for text in (seen(report, self.teacher), *printed(self.teacher.get(report + "report.pdf"))):
            assert re.search(rf"tournament as {entry}, {wins} wins? earns? the {rank} certificate", text)
        standing = sorted(str(rank) for event in DAYS if (rank := self.standing(event, child)))
        public = seen(f"/public/players/{id}.html")
        assert sorted(f"{number}k" for number in re.findall(r"(\d+) kyu in Go", public)) == standing

    def check_lists(self):
        """Those that have every child."""
        expected = {child: (self.career(child)[1], self.entry(child)) for child in CHILDREN}
        usual = strengths(self.next_event.now, PlayerRow.objects.filter(name__in=CHILDREN))
        assert {child: (usual[id].held, usual[id].rank) for child, id in self.ids.items()} == expected
        advice = {row.player.name: row.advice.held for row in self.teacher.get("/advice/").context["page"]}
        assert {child: advice[child] for child in CHILDREN} == {child: held for child, (held, _) in expected.items()}
        roster = whole_roster(everybody=True)
        on_roster = {
            row["name"]: row["certificate"]
            for row in (dict(zip(roster.columns, it, strict=True)) for it in roster.rows)
        }
        assert [on_roster[child] for child in CHILDREN] == [str(self.career(child)[2] or "") for child in CHILDREN]
        asked = {"one": "Ann Ash", "other": "Cy Cole", "list": self.list.slug}
        proper = self.teacher.get("/calculator/", asked).context["proper"]
        assert {proper.white, proper.black} == {self.entry("Ann Ash"), self.entry("Cy Cole")}
        index = self.teacher.get("/certificates/").context
        assert sorted((line.event.name, line.player.name) for line in index["flagged"]) == sorted(self.flagged())
        assert {event.name: count for event, count in index["ready"]} == Counter(event for event, _ in self.ready())
        rows = [dict(zip(sheet.columns, row, strict=True)) for sheet in [register()] for row in sheet.rows]
        assert sorted((row["event"], row["name"], row["certificate"], not row["revoked"]) for row in rows) == sorted(
            (*key, str(rank), stands) for key, papers in self.papers.items() for rank, stands in papers
        )
        return sum(row["fee"] for row in rows)

    def check_money(self, child, family, billed):
        sums = Counter()
        for kind, amount in LedgerLine.objects.values_list("kind", "amount"):
            sums[kind] += amount // 100
        charged, waived = sums[LineKind.CHARGE], sums[LineKind.WAIVER]
        assert charged == billed == sum(RULES.fee(rank) for key in self.papers if (rank := self.standing(*key)))
        assert sums[LineKind.PAYMENT] - sums[LineKind.REFUND] == self.cash
        export = b"".join(self.teacher.get("/fees/export/?to=csv")).decode("utf-8-sig")
        rows = list(csv.DictReader(export.splitlines()))
        assert all(0 <= float(row["waived"]) <= float(row["fee"]) for row in rows)
        for row in rows:
            standing = self.standing(row["event"], row["name"])
            assert (row["revoked"] == "no" and row["certificate"]) == (bool(standing) and str(standing))

        def owed(listed):
            return [sum(float(row[column]) for row in listed) for column in ("due", "to_refund")]

        due, to_refund = owed(rows)
        assert due - to_refund == charged - waived - self.cash
        page = seen("/fees/", self.teacher)
        shown = [dollars(label, page) for label in ("Due $", "To refund $", "Paid $", "Waived $", "All fees $")]
        assert shown == [due, to_refund, self.cash, waived, charged]
        household = owed([row for row in rows if row["name"].split()[1] == child.split()[1]])
        account = seen(f"/fees/players/{self.ids[child]}/", self.teacher)
        assert [dollars("Due $", account), dollars("To refund $", account)] == household
        assert [dollars("Fees of $", family), dollars("refund of $", family)] == household
        return rows

    def check_paper(self, fees):
        event = self.chance.choice(list(DAYS))
        standing = {child: rank for child in CHILDREN if (rank := self.standing(event, child))}
        reply = self.teacher.get(f"/events/{self.events[event]}/certificates.pdf")
        assert reply.streaming == (bool(standing) and all(at != event for at, _ in self.flagged()))
        if reply.streaming:
            for page, (child, rank) in zip(printed(reply), standing.items(), strict=True):
                assert re.search(rf"{child}.*?{rank.number} ?kyu", page, re.IGNORECASE)
        if standing:
            (page,) = printed(self.teacher.get(f"/events/{self.events[event]}/fees.pdf"))
            for row in (row for row in fees if row["event"] == event and row["name"] in standing):
                amounts = " ".join(f"${float(row[column]):g}" for column in ("fee", "paid", "waived", "due"))
                assert f"{row['name']} {standing[row['name']]} {amounts}" in page


@pytest.mark.parametrize("seed", range(SEASONS))
def test_every_page_agrees_on_ranks_and_balances_after_each_step(seed):
    season, left = Season(seed), list(DEEDS)
    for _ in range(MOST_STEPS):
        openers = [opener for deed in left for opener in OPENERS.get(deed, ())]
        for deed in (*season.shuffled(left), *season.shuffled(openers)):
            if child := getattr(season, deed)():
                season.check(child)
                left = [each for each in left if each != deed]
                break
        if not left:
            break
    assert left == []
