"""A club that uses every feature, in which each text that somebody can type tries to be more than text."""

from dataclasses import replace
from datetime import timedelta

import pyotp
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from rankbook.club.accounts import links, registering, second_factor, tokens
from rankbook.club.accounts.models import User
from rankbook.club.accounts.people import add_user
from rankbook.club.accounts.rights import Right
from rankbook.club.awards import issuing, printing
from rankbook.club.awards.models import Certificate
from rankbook.club.book import games, households, lists, players
from rankbook.club.book.club import edit_club
from rankbook.club.book.events import edit_event
from rankbook.club.book.models import GameRow, RatingList
from rankbook.club.book.operation import operation
from rankbook.club.events import closing, entering, entries, planning, teams
from rankbook.club.exchange import identity
from rankbook.club.fees import accounts, payments
from rankbook.club.ladders import challenges, managing
from rankbook.club.lessons import teaching
from rankbook.club.lessons.classes import TaughtClass
from rankbook.club.letters.drafting import Mailing, preview
from rankbook.club.letters.models import Letter
from rankbook.club.letters.sending import write_letters
from rankbook.club.outbox.models import Topic, Webhook
from rankbook.club.outbox.posting import new_secret
from rankbook.club.publishing import families, site
from rankbook.club.seasons.planning import create_season, set_prizes
from rankbook.documents.images import check_image
from rankbook.model.events import Section, Sport, System, Team, TeamRules
from rankbook.rulebooks import load_rulebook
from rankbook.tournament.prizes import Prize
from tests.club.book import TEACHER, load
from tests.events.hall import Hall
from tests.federations import lists as federations
from tests.web.people import PASSWORD

MARKUP = """=1+1"'><zq>{{7*191}}#panic(){0}%s\\];|\r\nX-Zq:1"""
"""A formula, an element, three kinds of template, and the ends of a field and of a line."""
LOGO = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><script>zq()</script></svg>'


def hostile(word):
    return f"{MARKUP} {word}"


class HostileClub:
    """Ann Quillfeather has every personal detail, and has done everything. The others are her opponents."""

    def __init__(self):
        edit_club(TEACHER, name=hostile("Club"), sports=["go", "chess"])
        self.ann = players.add_player(
            TEACHER,
            hostile("Quillfeather"),
            rank="15k",
            born="2016-07-19",
            email="parent@home.example",
            household=hostile("Marshside"),
            school=hostile("Valleyview"),
            school_class=hostile("Otters"),
            number="pupil-7731",
            native_name="林小竹",
            aliases=["Annie Quillfeather"],
        ).id
        self.others = [players.add_player(TEACHER, hostile(name), rank="15k").id for name in ("Birch", "Cole", "Dunn")]
        for rules in ("igs", "sca"):
            lists.create_list(TEACHER, hostile(rules), load_rulebook(rules), sport="go" if rules == "igs" else "chess")
        Webhook.objects.create(url="https://hooks.example/", topics=list(Topic), secret=new_secret())
        self._accounts()
        with operation(TEACHER):  # so that the ratings are worked out once
            self.closed, self.chess, self.running = self._day(1, "go"), self._day(2, "chess"), self._day(3, "go")
            self._finish()
            self._play_for_teams_and_a_cup()
        self._ladder()
        self._keep_house()
        identity.ourselves()  # makes the book's signing key
        self._teach()
        self._register()
        self._show_secrets()

    def _accounts(self):
        self.clients = {"stranger": Client()}
        for role in ("owner", "volunteer", "player"):
            plays = self.others[0] if role == "player" else None
            user = add_user(name=hostile(role), username=role, password=PASSWORD, role=role, player=plays)
            self.clients[role] = Client()
            self.clients[role].force_login(user)
        add_user(name="Annie Quillfeather", username="quillfeather", password="", role="player", player=self.ann)
        self.invitation = links.invite(hostile("Guest"), "player", user)
        self.reset = links.reset_link(user, user)
        self.tokens = {
            "owner": tokens.create_token(" ".join(hostile("All").split())),
            "volunteer": tokens.create_token("Recorder", [Right.READ, Right.RECORD]),
            "player": tokens.create_token("Reader", [Right.READ]),
        }

    def _day(self, day, sport):
        hall = Hall(
            "Ed Eng 15k; Flo Fay 15k",
            System.GROUPS if sport == "go" else System.DUTCH,
            sport=sport,
            day=day,
            rounds=3 if sport == "go" else 1,
        )
        edit_event(TEACHER, hall.id, **{name: hostile(f"{name} {day}") for name in ("name", "place", "director")})
        entries.add_entries(TEACHER, hall.id, dict.fromkeys([self.ann, *self.others]))
        planning.edit_hall(TEACHER, hall.id, announcement=hostile("Lunch"), signing_up=True)
        hall.play(winner=self.ann)
        return hall

    def _finish(self):
        for _ in range(2):
            self.closed.play(winner=self.ann)
        for hall in (self.closed, self.chess):
            closing.close(TEACHER, hall.id)
        self.running.draft()
        for name, school in (("Annie Quillfeather", "Valleyview"), (hostile("Newcomer"), "Hillside")):
            entering.sign_up(self.running.id, name, school=hostile(school), rank="15k")
        pictures = {"logo": check_image(LOGO, "logo.svg")}
        printing.edit_stationery(TEACHER, pictures=pictures, signatory=hostile("Signer"), role=hostile("Head"))
        issuing.issue_event(TEACHER, self.closed.id)
        hers = Certificate.objects.get(player=self.ann)
        payments.take_payment(
            TEACHER, [accounts.fee_for(hers).id], payer=hostile("Grandma Tibbs"), method=hostile("Cheque")
        )
        issuing.revoke(TEACHER, Certificate.objects.exclude(id=hers.id)[0].id, "Copied from “Annie Quillfeather”!")

    def _ladder(self):
        earlier = timezone.now() - timedelta(days=1)
        self.ladder = managing.create_ladder(TEACHER, hostile("Ladder"), load_rulebook("club-ladder"), "go", at=earlier)
        for player in (self.ann, *self.others):
            managing.join(TEACHER, self.ladder.id, player, at=earlier)
        self.challenge = challenges.challenge(TEACHER, self.ladder.id, self.others[1], self.ann)
        challenges.report(TEACHER, self.challenge.id, self.ann, self.ann)

    def _keep_house(self):
        load("date,white,black,result\n2025-05-01,Annie Quillfeather,Ed Eng,1-0\n", "<zq>Annie Quillfeather&Ed Eng.csv")
        game = GameRow.objects.filter(event=self.chess.id)[0]
        games.correct_game(TEACHER, game.id, result="1/2-1/2", why=hostile("Sheet"))
        lists.adjust(TEACHER, RatingList.objects.get(slug="elo").id, self.ann, rating=1400, why=hostile("Camp"))
        players.add_player(TEACHER, hostile("Quilfeather"))
        sheet = SimpleUploadedFile("<zq>.csv", b"white,black,result\n<zq> Guest,Ed Eng,1-0\n")
        self.upload = self.clients["owner"].post("/imports/", {"results": sheet}).url
        self.family = families.give_link(TEACHER, self.ann).secret
        everything = dict.fromkeys(("titles", "events", "players", "verification"), True)
        site.edit_site(TEACHER, lists=list(RatingList.objects.values_list("id", flat=True)), **everything)
        households.add_guardian(TEACHER, self.ann, name=hostile("Tibbs"), email="parent@home.example")
        mailing = Mailing([self.ann])
        write_letters(TEACHER, mailing, preview(mailing).stamp)
        self.letter = Letter.objects.get().key
        federations.load(
            federations.fide((990000011, "Eng, Ed", "NED", 1712, 2012), (990000022, "<zq>, Ed", "NED", 0, 0))
        )
        pasted = {"text": "name,rank\n<zq> Visitor,15k", "check": ""}
        self.pasted = self.clients["owner"].post(f"/events/{self.running.id}/entries/add/", pasted).url

    def _teach(self):
        pupils = [
            players.add_player(TEACHER, hostile(name), rank="20k", school_class=hostile("Owls")).id
            for name in ("Gale", "Hart")
        ]
        owls = TaughtClass(players.find_player(pupils[0]).school_class)
        self.lesson = teaching.start_lesson(TEACHER, owls, hostile("Lesson"), pupils, sport=Sport.GO)
        self.season = create_season(TEACHER, name=hostile("Season"), event_ids=[self.closed.id]).id
        set_prizes(TEACHER, self.season, [Prize(Section(hostile("Prize")), 3)])

    def _play_for_teams_and_a_cup(self):
        four = "Ida Ivy, 1500; Jo Juniper, 1450; Kit Kale, 1400; Lu Lime, 1350"
        self.league = Hall(four, System.ROUND_ROBIN, sport="chess", day=4, rounds=None)
        ids, setup = tuple(self.league.now.tournament.entries), self.league.now.tournament.setup
        planning.replan_event(TEACHER, self.league.id, setup=replace(setup, teams=TeamRules(2), cycles=2))
        teams.set_teams(TEACHER, self.league.id, [Team(hostile("Rooks"), ids[:2]), Team(hostile("Pawns"), ids[2:])])
        self.cup = Hall("Max Moss, 1500; Nell Nettle, 1400", System.KNOCKOUT, sport="chess", day=5, rounds=None)
        entries.add_entries(TEACHER, self.cup.id, dict.fromkeys(self.others[1:]))
        for hall in (self.league, self.cup):
            hall.play()

    def _register(self):
        """One stranger waits for the owner, and one has an address to confirm."""
        for number, admission in enumerate((registering.Admission.APPROVAL, registering.Admission.EMAIL)):
            registering.set_admission(TEACHER, admission)
            self.registration_key = registering.access_policy().registration_key
            typed = {"name": hostile("Stranger"), "username": hostile(number), "email": "stranger@example.org"}
            row = registering.register(self.registration_key, password=PASSWORD, address="192.0.2.1", **typed)
        self.confirmation = links.confirmation_link(row)

    def _show_secrets(self):
        """Leaves the owner's session on the way to each page that only a form leads to."""
        owner, client, app = (
            User.objects.get(username="owner"),
            self.clients["owner"],
            pyotp.TOTP(pyotp.random_base32()),
        )
        for wish in ("move", "codes"):
            code = second_factor.switch_on(owner, app.secret, app.now())[0]
            client.post("/account/second-factor/", {"wish": wish, "password": PASSWORD, "code": code})
        client.post("/tokens/new/", {"name": " ".join(hostile("Site").split()), "scopes": "read"})
        client.post("/people/invite/", {"name": hostile("Helper"), "role": "volunteer"})
        session = client.session
        session["awaited"] = {"user": owner.pk, "password": owner.get_session_auth_hash(), "onward": "/"}
        session.save()
