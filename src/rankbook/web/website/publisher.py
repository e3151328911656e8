"""Publishing to the web space: when the owner asks, and by itself once the book has changed and come to rest."""

import logging
import math
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress

from django.db import connection
from django.utils import timezone

from rankbook import __version__
from rankbook.club.book.club import the_club
from rankbook.club.book.models import AuditEntry, Cache, PendingReplay
from rankbook.club.config import public_url
from rankbook.club.database import plain_failures, snapshot
from rankbook.club.ladders.models import Fact
from rankbook.club.outbox.posting import Target, checked_addresses
from rankbook.club.publishing import web_space
from rankbook.club.publishing.hosts import Destination, Way
from rankbook.club.publishing.mirror import Progress, Published, mirror
from rankbook.club.publishing.site import the_site
from rankbook.model.reasons import Note, Reason, Refusal
from rankbook.web.public.stamps import digest
from rankbook.web.website.files import planned

_SECONDS_BETWEEN_LOOKS = 10
_LONGEST_WAIT = 120
"""While results keep coming in."""
_SECONDS_BETWEEN_TRIES = 60
_FOR_THE_OWNER = (
    "wrong_password",
    "needs_password",
    "no_passwords",
    "host_key_changed",
    "host_key_new",
    "site_is_ahead",
)
"""These are not tried again unasked: nothing would have changed, and a host may lock the account."""

_log = logging.getLogger(__name__)
_called = threading.Event()


def state_of_book() -> str:
    """Differs after every change, after a replay in the background, and each day."""
    with snapshot():
        last = AuditEntry.objects.order_by("-id").values_list("id", "time").first()
        lists = Cache.objects.order_by("pk").values_list("generation", "position")
        climbed = the_site().ladders and Fact.objects.order_by("-id").values_list("id").first()
        return digest(__version__, last, list(lists), PendingReplay.objects.exists(), climbed, the_club().today())


def publish_now(tell: Callable[[Progress], None] = lambda progress: None) -> Published:
    """After any publishing that is under way."""
    with web_space.one_publisher():
        if (destination := web_space.web_space().destination) is None:
            raise Refusal(Reason("publishing.no_web_space"))
        return _publish(destination, tell)


def ask(*, overrules: bool = False) -> None:
    """For the button. It is remembered until it has succeeded."""
    if destination := web_space.web_space().destination:
        with web_space.noting(destination) as noted:
            noted.is_wanted, noted.overrules, noted.trouble = True, overrules, None
        _called.set()


def is_busy() -> bool:
    with web_space.one_publisher(wait=False) as is_free:
        return not is_free


class Watch:
    """Decides at each look whether to publish."""

    def __init__(self) -> None:
        self._seen, self._behind_since, self._failed_at = "", math.inf, -math.inf

    def look(self, now: float) -> None:
        space = web_space.web_space()
        if space.destination and self._is_due(space, now):
            with web_space.one_publisher(wait=False) as is_free:
                if is_free:
                    self._failed_at, self._behind_since = now, math.inf
                    with suppress(Refusal):  # it is noted for the owner
                        _publish(space.destination, lambda progress: None, will_return=space.is_automatic)
                        self._failed_at = -math.inf

    def _is_due(self, space: web_space.WebSpace, now: float) -> bool:
        trouble = space.trouble["key"] if space.trouble else ""
        if trouble.removeprefix("publishing.") in _FOR_THE_OWNER:
            return False
        if trouble and now < self._failed_at + _SECONDS_BETWEEN_TRIES * (10 if space.is_stuck else 1):
            return False
        if space.is_wanted or not space.is_automatic:
            return space.is_wanted
        before, self._seen = self._seen, state_of_book()
        if self._seen == space.published:
            return False
        self._behind_since = min(self._behind_since, now)
        return self._seen == before or now >= self._behind_since + _LONGEST_WAIT


def _publish(destination: Destination, tell: Callable[[Progress], None], *, will_return: bool = False) -> Published:
    """If the watch `will_return`, a new round or an erasure need not wait behind a school's certificates."""
    told_at, began, state = -math.inf, timezone.now(), state_of_book()

    def note(progress: Progress) -> None:
        nonlocal told_at
        tell(progress)
        if time.monotonic() >= told_at + 1:
            with web_space.noting(destination) as noted:
                noted.progress = progress
            told_at = time.monotonic()

    with web_space.noting(destination) as noted:
        was_wanted, noted.is_wanted, noted.progress = noted.is_wanted, False, None
        overrules = noted.overrules
    try:
        if public_url() and destination.way != Way.FOLDER:  # the name may lead elsewhere than when it was set up
            checked_addresses(Target(True, destination.server, destination.port, "/"))
        with plain_failures(), closing(web_space.connect(destination)) as host:
            done = mirror(host, planned, note, lambda: will_return and state_of_book() != state, may_go_back=overrules)
    except Exception as error:
        problem = error.problems[0] if isinstance(error, Refusal) else Note(Reason("publishing.failed"))
        with web_space.noting(destination) as noted:
            noted.trouble, noted.trouble_place = problem.reason.to_json(), problem.place.file if problem.place else ""
            noted.is_wanted, noted.progress = noted.is_wanted or was_wanted, None
        raise
    with web_space.noting(destination) as noted:
        noted.published, noted.published_at, noted.overrules = state, began.isoformat(), False
        noted.trouble = noted.progress = None
    return done


def start() -> None:
    """Call once in each serving process."""
    threading.Thread(target=_run, name="rankbook-publisher", daemon=True).start()


def _run() -> None:
    watch = Watch()
    while True:
        _called.wait(_SECONDS_BETWEEN_LOOKS)
        _called.clear()
        try:
            with suppress(Refusal):  # a data folder that cannot be written
                watch.look(time.monotonic())
        except Exception:
            _log.exception("The site was not published")
        finally:
            connection.close()
