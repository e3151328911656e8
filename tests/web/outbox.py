"""What the tests of webhooks and of mail share."""

from django.utils import timezone

from rankbook.club.book.players import add_player
from rankbook.club.ladders import challenges, managing
from rankbook.club.outbox.delivery import deliver_due
from rankbook.club.outbox.models import Message
from rankbook.rulebooks import load_rulebook
from tests.club.book import TEACHER


def deliver_waiting():
    """As if every wait had passed."""
    Message.objects.exclude(due=None).update(due=timezone.now())
    deliver_due()


def challenged(**defender):
    """Bo Sample has challenged Ann Example."""
    ladder = managing.create_ladder(TEACHER, "Friday", load_rulebook("club-ladder"), "go")
    ann, bo = add_player(TEACHER, "Ann Example", **defender).id, add_player(TEACHER, "Bo Sample").id
    for player in (ann, bo):
        managing.join(TEACHER, ladder.id, player)
    return challenges.challenge(TEACHER, ladder.id, bo, ann)
