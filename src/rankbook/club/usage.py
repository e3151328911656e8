"""Which parts of Rankbook a club uses, so that its pages offer no others. Whatever it has records of stays offered."""

from functools import cached_property

from rankbook.club.awards.models import Certificate
from rankbook.club.book.models import Club, ClubKind
from rankbook.club.book.ratings import rulebooks_in_force
from rankbook.club.exchange.models import Sender, Sent
from rankbook.club.fees.models import LedgerLine
from rankbook.club.ladders.models import LadderRow
from rankbook.club.lessons.classes import has_classes
from rankbook.club.publishing.models import FamilyLink
from rankbook.club.seasons.planning import seasons


class Usage:
    """For one request: each answer is looked up when it is first wanted."""

    def __init__(self, club: Club) -> None:
        self._club = club

    @cached_property
    def _engines(self) -> set[str]:
        return {rulebook.engine for rulebook in rulebooks_in_force()}

    @cached_property
    def go_certificates(self) -> bool:
        return self._club.plays_go and "cga" in self._engines

    @cached_property
    def awards(self) -> bool:
        return self.go_certificates or "sca" in self._engines or Certificate.objects.exists()

    @cached_property
    def classes(self) -> bool:
        return has_classes()

    @cached_property
    def children(self) -> bool:
        """Whether its pages speak of schools, classes and parents."""
        return self._club.kind not in (ClubKind.ADULT_CLUB, ClubKind.GAME_SERVER) or self.classes

    @cached_property
    def other_schools(self) -> bool:
        return self.children or Sender.objects.exists() or Sent.objects.exists()

    @cached_property
    def seasons(self) -> bool:
        return seasons().exists()

    @cached_property
    def fees(self) -> bool:
        return LedgerLine.objects.exists()

    @cached_property
    def ladders(self) -> bool:
        return self._club.kind in (ClubKind.ADULT_CLUB, ClubKind.GAME_SERVER) or LadderRow.objects.exists()

    @cached_property
    def family_links(self) -> bool:
        return self._club.has_families or FamilyLink.objects.exists()
