"""A school does everything in any order: events, teams, a cup, lessons, certificates, money, letters and files.

The other stateful tests each keep a model of one subject. This one crosses the subjects, and checks what must hold
whatever was done. For a longer search: `SEASONS=20 STEPS=150 ./run test tests/club/test_school_stateful.py`.
"""

import os
import random
from collections import Counter
from dataclasses import replace
from itertools import count

import pytest

from rankbook.club.awards import issuing
from rankbook.club.awards.holdings import holdings
from rankbook.club.awards.models import Certificate
from rankbook.club.awards.pending import pending
from rankbook.club.book import games, households, merging, players, privacy, raising, undoing
from rankbook.club.book.cache.verifying import verify
from rankbook.club.book.club import the_club
from rankbook.club.book.models import AuditEntry, EntryRow, EventRow, GameRow, PlayerRow
from rankbook.club.events import attendance, closing, cups, entering, entries, planning, rounds, teams
from rankbook.club.events.models import SignUp
from rankbook.club.events.pasted import read_pasted
from rankbook.club.events.results import ReportedResult, report_result
from rankbook.club.events.state import state_of
from rankbook.club.exchange import sending
from rankbook.club.fees import accounts, payments
from rankbook.club.fees.models import Receipt
from rankbook.club.lessons import classes, teaching
from rankbook.club.letters import drafting
from rankbook.club.letters.sending import write_letters
from rankbook.club.publishing.families import family_of
from rankbook.club.seasons import planning as seasons
from rankbook.model.events import Sport, System, Team, TeamRules
from rankbook.model.games import Result
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Refusal
from rankbook.wording import say
from tests.club.book import TEACHER, load, march
from tests.events.hall import Hall
from tests.exchange.books import BIRCH, MAPLE, Books, tables, take
from tests.web.people import client_of

SEASONS, STEPS = int(os.environ.get("SEASONS", "1")), int(os.environ.get("STEPS", "24"))
FIRST_SEED = int(os.environ.get("SEED", "0"))
PUPILS = ["Ann Ash", "Bo Ash", "Cy Cole", "Di Dunn", "Ed Eng", "Flo Fay"]
NEWCOMERS = ["Quillfeather", "Marrowby", "Thistledown", "Pennywhistle", "Oakhollow", "Brambleton", "Winterbourne"]
RESULTS = [Result.WHITE_WINS, Result.BLACK_WINS]
OWLS = classes.TaughtClass("Owls")


class School:
    """Each public method is something that somebody might do. It may be refused."""

    def __init__(self, chance):
        self.chance, self.books, self.numbers, self.cash, self.files = chance, Books(), count(), 0, []
        self.books.open(MAPLE)
        self.teacher = client_of("organiser")
        roster = "".join(f"{name},10k,Owls,{name.split()[1]}\n" for name in PUPILS)
        load("", roster="name,rank,class,household\n" + roster, sport="go")
        six, four = "; ".join(PUPILS), "; ".join(PUPILS[:4])
        self.spring, self.autumn = Hall(six, rounds=3).id, Hall(four, day=20, rounds=3).id
        self.cup = Hall(four, System.KNOCKOUT, day=10, rounds=None).id
        self.league = Hall(four, System.ROUND_ROBIN, day=15, rounds=None).id
        planning.replan_event(
            TEACHER, self.league, setup=replace(state_of(self.league).tournament.setup, teams=TeamRules(2), cycles=2)
        )
        self.squads()
        self.season = seasons.create_season(TEACHER, name="Year", event_ids=[self.spring, self.cup]).id
        self.events = [self.spring, self.autumn, self.cup, self.league]
        for event in (self.spring, self.autumn):
            payments.set_entry_fee(TEACHER, event, 500, "$")
            planning.edit_hall(TEACHER, event, signing_up=True)
        for _ in range(3):
            self._play(self.spring)
        issuing.issue_event(TEACHER, self.spring)
        self._play(self.cup)
        self.start_lesson()

    def _pick(self, among):
        if not (listed := list(among)):
            raise LookupError
        return self.chance.choice(listed)

    def _player(self):
        return self._pick(players.present_players().order_by("id")).id

    def _fees(self, wanted):
        return [self._pick(fee for fee in accounts.every_fee() if wanted(fee)).id]

    def _new_name(self):
        """No two are alike, so that an erased one can be looked for."""
        number = next(self.numbers)
        return f"{chr(65 + number % 26)}x{chr(97 + number // 26)}q {NEWCOMERS[number % len(NEWCOMERS)]}"

    def _tap(self, event, game, result, device="laptop"):
        report = ReportedResult(game.id, result, game.result, str(self.chance.random()), device)
        tapping = teaching.take_result if state_of(event).is_lesson else report_result
        tapping(TEACHER, event, report, decides=device == "laptop")

    def _play(self, event):
        if not state_of(event).unsettled:
            rounds.pair_and_release(TEACHER, event, state_of(event).coming)
        for game in state_of(event).unsettled:
            self._tap(event, game, self._pick(RESULTS))

    def _begun(self, events):
        return self._pick(event for event in events if state_of(event).released)

    def _played(self, event):
        return self._pick(game for game in state_of(event).tournament.games if game.was_played)

    def _lesson(self):
        return self._pick(OWLS.lessons().filter(closed=False)).id

    # People

    def move_house(self):
        households.move_to_household(TEACHER, self._player(), self._pick([None, self._player(), self._player()]))

    def rename_house(self):
        households.rename_household(TEACHER, self._player(), f"House {next(self.numbers)}")

    def guardian(self):
        households.add_guardian(TEACHER, self._player(), email=f"parent{self.chance.randrange(4)}@home.example")

    def membership(self):
        status, day = self._pick(["member", "guest", "left"]), self._pick([None, march(5)])
        households.set_membership(TEACHER, [self._player()], status, day)

    def raise_rank(self):
        rank, day = Rank.at(self.chance.randint(-8, -2)), self._pick([None, march(12)])
        raising.raise_rank(TEACHER, self._player(), rank, why="Camp", day=day)

    def merge(self):
        """Mostly of a newcomer, since two who have met are refused."""
        newcomers = players.present_players().exclude(name__in=PUPILS).order_by("id")
        merging.merge_players(TEACHER, *self.chance.sample([self._pick(newcomers).id, self._player()], 2))

    def erase(self):
        child = self._pick(players.present_players().exclude(name__in=PUPILS).filter(duplicates=None).order_by("id"))
        privacy.erase_player(TEACHER, child.id)
        assert [name for name, rows in tables().items() if child.name in str(rows)] == []

    # Events

    def paste(self):
        text = f"{self._new_name()} 12k, Birch School\n{self._pick(PUPILS)}"
        entering.add_list(TEACHER, self._pick([self.autumn, self.spring]), read_pasted(text, "list"), ["list"], {})

    def sign_up(self):
        name = self._pick([self._new_name(), self._pick(PUPILS)])
        entering.sign_up(self.autumn, name, rank=Rank.parse("11k"), guardian_name="Gran", guardian_email="g@h.example")

    def approve(self):
        entering.approve(TEACHER, self.autumn, [self._pick(SignUp.objects.order_by("id")).id])

    def withdraw(self):
        event = self._pick(self.events)
        attendance.withdraw(TEACHER, event, self._pick(state_of(event).tournament.entries))

    def enter(self):
        entries.add_entries(TEACHER, self._pick(self.events), {self._player(): None})

    def play(self):
        self._play(self._pick(self.events[1:]))

    def unpair(self):
        rounds.unpair(TEACHER, event := self._pick(self.events), state_of(event).released)

    def dispute(self):
        game = self._played(event := self._begun(self.events))
        self._tap(event, game, RESULTS[game.result is RESULTS[0]], "phone")
        assert game.id in state_of(event).disputes and GameRow.objects.get(id=game.id).result == game.result

    def settle_dispute(self):
        event, game = self._pick((event, game) for event in self.events for game in state_of(event).unsettled)
        self._tap(event, game, self._pick(RESULTS))
        assert game.id not in state_of(event).disputes

    def correct(self):
        games.correct_game(TEACHER, self._played(self._begun(self.events)).id, result=self._pick(RESULTS))

    def correct_cup(self):
        game, result = self._played(self.cup).id, self._pick(RESULTS)
        undone = [it.id for it in cups.undone_by(state_of(self.cup), game, result)]
        cups.correct_and_undo(TEACHER, self.cup, game, result, undone)

    def close(self):
        event = self._begun(self.events)
        (closing.reopen if state_of(event).managed.closed else closing.close)(TEACHER, event)

    def squads(self):
        ids = self.chance.sample(entered := sorted(state_of(self.league).tournament.entries), len(entered))
        teams.set_teams(TEACHER, self.league, [Team("Rooks", (*ids[::2],)), Team("Pawns", (*ids[1::2],))])

    def line_up(self):
        squad = self._pick((state := state_of(self.league)).tournament.event.teams[:1]).players
        teams.set_lineup(TEACHER, self.league, state.coming, 1, squad[::-1][:2])

    def start_lesson(self):
        came = [row.id for row in OWLS.pupils(the_club().today()) if self.chance.random() < 0.8]
        teaching.start_lesson(TEACHER, OWLS, "Owls lesson", came, sport=Sport.GO)

    def teach(self):
        self._tap(lesson := self._lesson(), self._pick(state_of(lesson).unsettled), self._pick(RESULTS))
        teaching.set_attendance(TEACHER, lesson, [self._player()], [self._player()])

    def end_lesson(self):
        teaching.end_lesson(TEACHER, self._lesson())

    def change_season(self):
        chosen = sorted(self.chance.sample(self.events, 3))
        seasons.edit_season(TEACHER, self.season, event_ids=chosen, best=self._pick([None, 2]))

    # Certificates and money

    def issue(self):
        issuing.issue_event(TEACHER, self._pick([self.spring, self.autumn]))

    def revoke(self):
        issuing.revoke(TEACHER, self._pick(Certificate.objects.filter(revoked=None).order_by("id")).id)

    def follow_results(self):
        issuing.follow_results(TEACHER, [self._pick(pending().flagged).certificate.id])

    def price(self):
        payments.set_entry_fee(TEACHER, self._pick([self.spring, self.autumn]), self._pick([0, 300, 800]), "$")

    def pay_or_refund(self):
        fee = self._pick(fee for fee in accounts.every_fee() if fee.balance)
        amount = self._pick([abs(fee.balance), min(200, abs(fee.balance))])
        payments.take_payment(TEACHER, [fee.id], amount=amount)
        self.cash += amount if fee.due else -amount

    def cancel_receipt(self):
        receipt = self._pick(Receipt.objects.order_by("id"))
        taken = sum(line.amount if line.kind == "payment" else -line.amount for line in receipt.lines.all())
        payments.cancel_receipt(TEACHER, receipt.id)
        self.cash -= taken

    def waive(self):
        payments.waive(TEACHER, self._fees(lambda fee: fee.due), amount=self._pick([None, 100]))

    def charge_again(self):
        payments.charge_again(TEACHER, self._fees(lambda fee: fee.waived))

    def write_home(self):
        mailing = drafting.Mailing([row.id for row in players.present_players()])
        seen = drafting.preview(mailing)
        for draft in seen.ready:
            for child in PlayerRow.objects.filter(id__in=draft.children):
                assert child.household_row.guardians.filter(email=draft.contact.address).exists()
        assert write_letters(TEACHER, mailing, seen.stamp) == len(seen.ready)
        assert write_letters(TEACHER, mailing, seen.stamp) == len(drafting.preview(mailing).ready) == 0

    def send_event(self):
        """Birch takes this file and some older ones, in any order, and then has what Maple has."""
        event = self._begun([self.spring, self.autumn, self.cup])
        self.files.append(sending.send_event(TEACHER, event))
        name, ours = EventRow.objects.get(id=event).name, _event_facts(event)
        older = self.chance.sample(self.files[:-1], min(2, len(self.files) - 1))
        self.books.open(BIRCH)
        try:
            for file in self.chance.sample([*older, self.files[-1]], len(older) + 1):
                take(file)
            assert _event_facts(EventRow.objects.get(name=name).id) == ours
            assert accounts.fees() == verify() == []
        except Refusal as refusal:
            raise AssertionError(say(refusal)) from None
        finally:
            self.books.open(MAPLE)

    def undo(self):
        undoable = AuditEntry.objects.filter(action__in=undoing.UNDOERS, undone=False).order_by("id")
        kind = self._pick(sorted(set(undoable.values_list("action", flat=True))))
        undoing.undo(TEACHER, self._pick(undoable.filter(action=kind)).id)


UNDONE_AT_ONCE = {"move_house", "rename_house", "membership", "raise_rank", "merge", "correct", "change_season"}
IN_ONE_OPERATION = vars(School).keys() - {"play", "teach", "send_event", "write_home"}
OFTEN = ("play", "play", "paste", "merge", "merge", "waive", "pay_or_refund", "undo", "teach")
DEEDS = [*(name for name in vars(School) if not name.startswith("_")), *OFTEN]


def _event_facts(event):
    """Without who is who, which a merge or an erasure in one book does not change in another."""
    played = GameRow.objects.filter(event=event, void=False).values_list("round", "table", "result", "handicap", "date")
    standing = Certificate.objects.filter(event=event, revoked=None).values_list("serial", "rank")
    return Counter(played), dict(standing)


def shown(school):
    rows, today = list(players.present_players()), the_club().today()
    season = seasons.season_standings(seasons.seasons().get())
    return {
        "holdings": holdings(rows),
        "families": {row.id: (row.household, [it.id for it in family_of(row.id).children]) for row in rows},
        "members": {row.id: households.status_of(row.id, today) for row in rows},
        "fees": {(it.player, it.event, it.is_entry): it[3:] for it in accounts.fee_sums()},
        "entries": set(EntryRow.objects.values_list("event", "player", "rank", "number")),
        "teams": state_of(school.league).tournament.event.teams,
        "season": [(row.contender.player, row.total) for row in season.rows],
        "register": [(line.pupil.id, line.total) for line in classes.register(OWLS, [], today)],
    }


def check(school):
    assert [say(problem) for problem in verify()] == []
    fees = accounts.every_fee()
    assert [fee for fee in fees if not (0 <= fee.waived <= fee.charged and fee.paid >= 0)] == []
    assert sum(fee.paid for fee in fees) == school.cash
    assert accounts.totals(accounts.fee_sums()) == accounts.totals([fee for fee in fees if fee.is_listed])
    assert [fee for fee in fees if fee.player.merged_into_id] == []
    for event in (*school.events, *OWLS.lessons().values_list("id", flat=True)):
        assert payments.missing_charges(event, march(1)) == []
        played = [game for game in state_of(event).tournament.games if game.result is not Result.ABSENT]
        assert max(Counter((game.round, it) for game in played for it in game.players).values(), default=1) == 1
    assert cups.undone_by(state_of(school.cup)) == []


def look_at_a_page(school):
    event, player = school.chance.choice(school.events), school._player()
    pages = [f"/events/{event}/{tab}" for tab in ("", "entries/", "rounds/", "certificates/", "fees/", "finish/")]
    pages += [f"/players/{player}/{tab}" for tab in ("", "history/", "household/")]
    pages += ["/", "/fees/", f"/fees/players/{player}/", f"/seasons/{school.season}/", "/lessons/register/?class=Owls"]
    assert school.teacher.get(school.chance.choice(pages), follow=True).status_code < 500


def step(school, deed):
    """Whether it was done. A refusal changes nothing, and an undo brings everything back."""
    is_undone = deed in UNDONE_AT_ONCE and school.chance.random() < 0.6
    rows, before = tables(), is_undone and shown(school)
    last = AuditEntry.objects.latest("id").id
    try:
        getattr(school, deed)()
    except Refusal:
        assert deed not in IN_ONE_OPERATION or tables() == rows
        return False
    except LookupError as error:
        if type(error) is not LookupError:
            raise
        return False
    check(school)
    if is_undone and (entry := AuditEntry.objects.filter(id__gt=last).order_by("id").last()):
        undoing.undo(TEACHER, entry.id)
        assert shown(school) == before
        check(school)
    return True


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + SEASONS))
def test_whatever_a_school_does_its_book_adds_up(db, monkeypatch, seed):
    monkeypatch.setenv("RANKBOOK_SMTP_URL", "smtp+plain://127.0.0.1")  # mail is queued, and nothing sends it
    monkeypatch.setenv("RANKBOOK_URL", "http://testserver")
    monkeypatch.setenv("RANKBOOK_MAIL_FROM", "club@club.example")
    school, deck, done = School(chance := random.Random(seed)), [], Counter()
    for _ in range(STEPS):
        deck = deck or chance.sample(DEEDS, len(DEEDS))
        print(deed := deck.pop())
        if step(school, deed):
            done[deed] += 1
            look_at_a_page(school)
    print(f"done: {done.total()}, never: {sorted(set(DEEDS) - set(done))}")
    assert done.total() > STEPS / 3
