"""The book's tables. A `…Row` stores the value of that name in `rankbook.model`. Write only through operations."""

from rankbook.club.book.models.cache import Cache, Checkpoint, History, PendingReplay, StoredLine
from rankbook.club.book.models.club import AuditEntry, Club, ClubKind, Import
from rankbook.club.book.models.events import EntryRow, EventRow
from rankbook.club.book.models.games import GameRow
from rankbook.club.book.models.groups import Guardian, Household, School, SchoolClass
from rankbook.club.book.models.lists import AdjustmentRow, Edition, RatingList
from rankbook.club.book.models.matching import LookupKey, RememberedAnswer
from rankbook.club.book.models.players import FigureKind, FigureRow, Fingerprint, Membership, Merge, PlayerRow, Status
from rankbook.club.book.models.sections import SectionRow
from rankbook.club.book.models.teams import MatchRow, SquadRow, SquadSeat

__all__ = [
    "AdjustmentRow",
    "AuditEntry",
    "Cache",
    "Checkpoint",
    "Club",
    "ClubKind",
    "Edition",
    "EntryRow",
    "EventRow",
    "FigureKind",
    "FigureRow",
    "Fingerprint",
    "GameRow",
    "Guardian",
    "History",
    "Household",
    "Import",
    "LookupKey",
    "MatchRow",
    "Membership",
    "Merge",
    "PendingReplay",
    "PlayerRow",
    "RatingList",
    "RememberedAnswer",
    "School",
    "SchoolClass",
    "SectionRow",
    "SquadRow",
    "SquadSeat",
    "Status",
    "StoredLine",
]
