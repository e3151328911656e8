"""Setting a new club up, wholly or not at all."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db import transaction

from rankbook.club.accounts.links import join
from rankbook.club.accounts.models import Link, User
from rankbook.club.book.club import edit_club
from rankbook.club.book.lists import adopt_rulebook, create_list, edit_list
from rankbook.club.book.models import Edition, RatingList
from rankbook.club.book.operation import operation
from rankbook.club.ladders.managing import set_up_server
from rankbook.rulebooks import load_rulebook


class WantedList(NamedTuple):
    name: str
    preset: str
    sport: str


def set_up(
    link: Link,
    person: dict[str, str],
    club: dict[str, Any],
    lists: Sequence[WantedList],
    certificates: str,
    server_ranks: str = "",
) -> User:
    """`person` is for `join`, and `club` for `edit_club`. `certificates` is a preset, or empty for none.
    With `server_ranks`, the name of its `igs` list, the club gets the template for a new Go server.

    A new book's own `elo` list stays, for the API. It is the first Elo list that is wanted, or else comes last.
    """
    with transaction.atomic():
        owner = join(link, **person)
        with operation(owner.actor):
            edit_club(owner.actor, **club)
            if server_ranks:
                set_up_server(owner.actor, server_ranks)
            kept = set(Edition.objects.filter(rating_list__chosen=True).values_list("name", flat=True))
            for name, preset, sport in lists:
                if spare := RatingList.objects.filter(slug=preset, chosen=False).first():
                    edit_list(owner.actor, spare.id, name=name, sport=sport, chosen=True)
                elif preset not in kept:
                    create_list(owner.actor, name, load_rulebook(preset), sport=sport)
            if certificates:
                adopt_rulebook(owner.actor, None, load_rulebook(certificates))
    return owner
