"""Where the command line's words and files go: results to stdout or a file, everything else to stderr."""

import codecs
import functools
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click

from rankbook.formats.tables import save
from rankbook.model.reasons import Note, Place, Reason, Refusal
from rankbook.wording import say

_MOST_PROBLEMS = 200
_QUIET_SECONDS = 0.7
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """A name from a file must not move the cursor or recolour the terminal."""
    return _CONTROL.sub(" ", text)


def tell(notes: Iterable[Note | Reason]) -> None:
    for note in notes:
        click.echo(printable(say(Reason("cli.note", text=say(note)))), err=True)


def announce(*lines: Reason | str) -> None:
    """What a command has done, on stdout."""
    for line in lines:
        click.echo(printable(line if isinstance(line, str) else say(line)))


def tell_refusal(refusal: Refusal) -> None:
    for problem in refusal.problems[:_MOST_PROBLEMS]:
        click.echo(printable(say(problem)), err=True)
    if (rest := len(refusal.problems) - _MOST_PROBLEMS) > 0:
        click.echo(say(Reason("cli.more_problems", count=rest)), err=True)


def is_stdout(target: Path | None) -> bool:
    return target is None or str(target) == "-"


def is_screen(target: Path | None) -> bool:
    return is_stdout(target) and sys.stdout.isatty()


@contextmanager
def progress_bar(doing: Reason) -> Iterator[Callable[[float], None] | None]:
    """Appears on a terminal once the work has taken long enough to wonder about."""
    started = time.monotonic()
    with ExitStack() as stack:

        @functools.cache
        def bar() -> Any:
            from rich.console import Console
            from rich.progress import Progress

            shown = stack.enter_context(Progress(console=Console(stderr=True), transient=True))
            return functools.partial(shown.update, shown.add_task(say(doing), total=1))

        def advance(share: float) -> None:
            if time.monotonic() - started > _QUIET_SECONDS:
                bar()(completed=share)

        yield advance if sys.stderr.isatty() else None


def write(data: bytes | Iterable[bytes], target: Path | None) -> None:
    """To stdout, or to a file that appears whole or not at all."""
    pieces = [data] if isinstance(data, bytes) else data
    try:
        if target is None or is_stdout(target):
            sys.stdout.flush()
            sys.stdout.buffer.writelines(pieces)
            sys.stdout.buffer.flush()
        elif target.exists() and not target.is_file():  # a device or a pipe cannot be replaced
            with target.open("wb") as device:
                device.writelines(pieces)
        else:
            save(target.resolve(), pieces)
    except BrokenPipeError:
        raise  # the reader has seen enough, and click ends quietly
    except OSError as error:
        place = Place("stdout" if is_stdout(target) else str(target))
        raise Refusal(Note(Reason("cli.unwritable", cause=error.strerror or ""), place)) from error


def write_csv(data: bytes, target: Path | None) -> None:
    """Excel needs the byte-order mark to read a file as UTF-8; a pipe is better without."""
    write(data if is_stdout(target) else codecs.BOM_UTF8 + data, target)


def write_workbook(data: bytes, target: Path | None) -> None:
    if is_screen(target):
        raise Refusal(Reason("cli.needs_output"))
    write(data, target)
