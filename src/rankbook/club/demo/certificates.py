"""The demo's certificates, fees, family link and public pages. The last Go event is left for the visitor to issue."""

from random import Random

from django.db.models import Q

from rankbook.club.awards import issuing
from rankbook.club.awards.models import Certificate
from rankbook.club.awards.pending import pending
from rankbook.club.awards.stationery import edit_stationery
from rankbook.club.book.games import correct_game
from rankbook.club.book.models import EventRow, PlayerRow, RatingList
from rankbook.club.book.operation import Actor, operation
from rankbook.club.book.players import present_players
from rankbook.club.book.records import counted_games
from rankbook.club.demo import cast
from rankbook.club.fees import accounts, payments
from rankbook.club.publishing.families import give_link, household_key
from rankbook.club.publishing.site import edit_site
from rankbook.model.events import Sport
from rankbook.model.games import Result

_SHARE_PAID = 0.85


def hand_out(teacher: Actor, random: Random) -> None:
    with operation(teacher):
        edit_stationery(teacher, signatory=teacher.label, role="Head teacher")
        events = EventRow.objects.filter(id__in=pending().ready).order_by("first_day", "id")
        *issued, last = [event for event in events if event.sport == Sport.GO]
        for event in events:
            if event != last:
                issuing.issue_event(teacher, event.id)
        linked = present_players().get(name=cast.LINKED)
        give_link(teacher, linked.id)
        _collect_fees(teacher, random, linked)
        lists = RatingList.objects.filter(slug__in=("sca", "igs")).values_list("id", flat=True)
        edit_site(teacher, lists=list(lists), titles=True, events=True, players=True, verification=True)
    _undermine_one(teacher, issued[-1].id)


def _collect_fees(teacher: Actor, random: Random, linked: PlayerRow) -> None:
    waived, *charged = accounts.fees()
    payments.waive(teacher, [waived.id])
    households: dict[object, list[int]] = {}
    for fee in charged:
        households.setdefault(household_key(fee.player), []).append(fee.id)
    for household, fees in households.items():
        if household == household_key(linked) or random.random() < _SHARE_PAID:
            payments.take_payment(teacher, fees, method=random.choice(("Cash", "Bank transfer")))


def _undermine_one(teacher: Actor, event: int) -> None:
    """Takes a win from the child with the event's best certificate."""
    best = max(Certificate.objects.filter(event=event).order_by("id"), key=lambda it: it.rank.level if it.rank else 0)
    won = Q(white=best.player_id, result=Result.WHITE_WINS) | Q(black=best.player_id, result=Result.BLACK_WINS)
    game = counted_games().filter(won, event=event)[0]
    result = Result.BLACK_WINS if game.result == Result.WHITE_WINS else Result.WHITE_WINS
    correct_game(teacher, game.id, result=result, why="The slip had the wrong name circled.")
