"""The club's own settings, and what a new book starts with."""

from typing import TypedDict, Unpack
from zoneinfo import available_timezones

from django.db import transaction
from django.db.models import QuerySet

from rankbook import __version__
from rankbook.club.book.cache import replay_worker
from rankbook.club.book.cache.rebuild import start_afresh
from rankbook.club.book.fields import revise
from rankbook.club.book.handover import finish_old_merges
from rankbook.club.book.lock import write_lock
from rankbook.club.book.matching.directory import add_missing_keys
from rankbook.club.book.models import Club, RatingList
from rankbook.club.book.operation import Actor, operation
from rankbook.club.prepared import prepared
from rankbook.model.events import Sport
from rankbook.model.reasons import Reason, Refusal
from rankbook.rulebooks import preset_text
from rankbook.wording.languages import LANGUAGES


def the_club() -> Club:
    (club,) = _clubs()
    return club


@prepared
def _clubs() -> QuerySet[Club]:
    return Club.objects.all()


class ClubChanges(TypedDict, total=False):
    name: str
    kind: str
    sports: list[str]
    time_zone: str
    language: str
    given_first: bool


def edit_club(actor: Actor, **changes: Unpack[ClubChanges]) -> Club:
    with operation(actor) as op:
        revision = revise(op.club, changes)
        if "time_zone" in revision.after and op.club.time_zone not in available_timezones():
            raise Refusal(Reason("book.value_wrong", field="time_zone", value=op.club.time_zone))
        if op.club.language not in LANGUAGES:
            raise Refusal(Reason("book.value_wrong", field="language", value=op.club.language))
        if unknown := [sport for sport in op.club.sports if sport not in tuple(Sport)]:
            raise Refusal(Reason("book.value_wrong", field="sports", value=str(unknown[0])))
        if revision.after:
            op.club.save()
            op.log(Reason("audit.club_edited"), revision=revision)
        return op.club


def prepare() -> None:
    """Gives a new book its club and its `elo` list, and a new cache to each list that lacks one of this version."""
    if is_new := not Club.objects.exists():
        with transaction.atomic():
            Club.objects.create()
            elo = RatingList.objects.create(slug="elo", name="Elo", chosen=False)
            elo.editions.create(name="elo", text=preset_text("elo"))
    finish_old_merges()
    add_missing_keys()
    outdated = RatingList.objects.exclude(cache__version=__version__)
    if outdated.exists():
        with write_lock():
            for rating_list in outdated.all():
                start_afresh(rating_list)
    if is_new:
        replay_worker.catch_up()
