"""What the book's corrections and undoing mean for a lesson."""

from collections.abc import Mapping
from typing import Any

from django.dispatch import receiver

from rankbook.club.book.models import GameRow
from rankbook.club.book.operation import Operation
from rankbook.club.book.signals import game_corrected
from rankbook.club.book.undoing import UNDOERS
from rankbook.club.lessons import classes, teaching
from rankbook.model.events import System
from rankbook.model.games import Result

UNDOERS["lesson.audit_renamed"] = classes.undo_class_name


@receiver(game_corrected)
def _follow_correction(operation: Operation, game: GameRow, before: Mapping[str, Any], **_: Any) -> None:
    """Through whichever door a game goes on again, its players have no newer one."""
    if game.void or game.result != Result.UNFINISHED:
        return
    if game.event.paired_here and game.event.stored_setup.get("system") == System.LESSON:
        if "void" in before:
            teaching.check_free(game)
        elif "result" in before:
            teaching.cancel_later_games(operation.actor, game)
