"""What every command on a club's record book shares."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from rankbook.cli.output import tell
from rankbook.cli.report import CommandT
from rankbook.club.config import default_folder
from rankbook.model.players import name_key
from rankbook.model.reasons import Reason, Refusal, some

if TYPE_CHECKING:
    from rankbook.club.book.models import EventRow
    from rankbook.club.opening import MoreSettings


def data_option(command: CommandT) -> CommandT:
    """Adds --data, as the argument `data`: always a path."""
    return click.option(
        "--data",
        type=click.Path(file_okay=False, readable=False, path_type=Path),
        default=default_folder,
        metavar="DIR",
        help="The folder of the record book. Default: your data folder. DATABASE_URL selects PostgreSQL.",
    )(command)


def use_book(data: Path, *, create: bool = False, more_settings: "MoreSettings | None" = None) -> None:
    """Opens the book for the running command. Import its models and operations only after this."""
    from rankbook.club.database import plain_failures
    from rankbook.club.opening import open_book

    tell(open_book(data, create=create, more_settings=more_settings))
    click.get_current_context().with_resource(plain_failures())


def named_event(asked: str) -> "EventRow":
    """By its name, or else by its id."""
    from rankbook.club.book.events import latest_events

    events = latest_events()
    found = list(events.filter(key=name_key(asked)))
    if not found and asked.isascii() and asked.isdigit() and len(asked) < 10:
        found = list(events.filter(id=int(asked)))
    if len(found) > 1:
        choices = [Reason("awards.event_dated", id=it.id, day=it.last_day) if it.last_day else it.id for it in found]
        raise Refusal(Reason("awards.event_twice", name=asked, events=some(choices)))
    if not found:
        latest = tuple(Reason("awards.event_choice", name=it.name, id=it.id) for it in events[:5])
        raise Refusal(
            Reason("awards.no_such_event", name=asked, events=latest) if latest else Reason("awards.no_events")
        )
    return found[0]
