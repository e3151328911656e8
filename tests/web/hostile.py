"""A club that uses every feature, in which each text that somebody can type tries to be more than text."""

from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from rankbook.club.accounts import links, tokens
from rankbook.club.accounts.people import add_user
from rankbook.club.accounts.rights import Right
from rankbook.club.awards import issuing, stationery
from rankbook.club.awards.models import Certificate
from rankbook.club.book import games, lists, players
from rankbook.club.book.club import edit_club
from rankbook.club.book.events import edit_event
from rankbook.club.book.models import GameRow, RatingList
from rankbook.club.book.operation import operation
from rankbook.club.events import closing, entries, planning, sign_ups
from rankbook.club.fees import accounts, payments
from rankbook.club.ladders import challenges, managing, members
from rankbook.club.outbox.models import Topic, Webhook
from rankbook.club.outbox.posting import new_secret
from rankbook.club.publishing import families, site
from rankbook.documents.images import check_image
from rankbook.model.events import System
from rankbook.rulebooks import load_rulebook
from tests.club.book import TEACHER, load
from tests.events.hall import Hall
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
        self._ladder()
        self._keep_house()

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
        for name in ("Annie Quillfeather", hostile("Newcomer")):
            sign_ups.sign_up(self.running.id, name, school=hostile("Hillside"), rank="15k")
        pictures = {"logo": check_image(LOGO, "logo.svg")}
        stationery.edit_stationery(TEACHER, pictures=pictures, signatory=hostile("Signer"), role=hostile("Head"))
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
            members.join(TEACHER, self.ladder.id, player, at=earlier)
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
