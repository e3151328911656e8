"""What the results earn today: Go certificates under the club's rules, and titles on its lists."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from rankbook.club.book import ratings
from rankbook.club.book.certifying import earned_certificates
from rankbook.club.book.club import the_club
from rankbook.club.book.lists import editions_of, rulebook_on
from rankbook.club.book.models import RatingList
from rankbook.model.games import UNDATED, EventId
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Note, Reason
from rankbook.rules.sca.settings import ScaSettings
from rankbook.rules.sca.titles import earning_norm


@dataclass(frozen=True, slots=True)
class Entitlement:
    """A child's outcome at a Go event, which may be no certificate; or a title."""

    player: PlayerId
    event: EventId
    date: date | None
    reason: Reason
    rank: Rank | None = None
    title_code: str = ""
    title: str = ""
    performance: int | None = None
    fee: int = 0
    currency: str = ""
    waiting: bool = False
    """A result of theirs is missing."""
    champion: bool = False
    first_timer: bool = False

    @property
    def earned(self) -> str:
        return str(self.rank or self.title)


def go_entitlements() -> tuple[list[Entitlement], list[Note]]:
    """In play order, with the notes on events that are short or cannot be judged."""
    certification, editions, found = earned_certificates(), editions_of(None), []
    for verdict in certification.verdicts:
        rules = [edition for edition in editions if edition.start <= verdict.date][-1].rulebook.settings
        found.append(
            Entitlement(
                verdict.player,
                verdict.event,
                _day(verdict.date),
                verdict.reason,
                verdict.certificate,
                fee=round(verdict.fee * 100),
                currency=rules.currency,
                waiting=verdict.waiting,
                champion=rules.group(verdict.entry_rank) is rules.champions,
                first_timer=verdict.held is None,
            )
        )
    return found, certification.notes


def title_lists() -> Iterator[tuple[RatingList, ScaSettings]]:
    today = the_club().today()
    for rating_list in RatingList.objects.all():
        if (rulebook := rulebook_on(rating_list.id, today)) and isinstance(rulebook.settings, ScaSettings):
            yield rating_list, rulebook.settings


def title_entitlements() -> list[Entitlement]:
    """One for each title that a player has earned here. Where two lists give it, the first list's."""
    found: dict[tuple[PlayerId, str], Entitlement] = {}
    for rating_list, rules in title_lists():
        for player, listing in ratings.listings(rating_list).items():
            for title in rules.titles:
                if (player, title.code) not in found and (norm := earning_norm(title, listing.norms or ())):
                    found[player, title.code] = Entitlement(
                        player,
                        norm.event,
                        _day(norm.date),
                        Reason("awards.title_earned", performance=norm.performance, needed=title.performance),
                        title_code=title.code,
                        title=title.name,
                        performance=norm.performance,
                    )
    return list(found.values())


def _day(day: date) -> date | None:
    return None if day == UNDATED else day
