"""The files that a command is about to write, which must not be ones that it reads."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

import click

from rankbook.cli.options import OUTPUT_FILE
from rankbook.model.reasons import Note, Place, Reason, Refusal

_NAME_OR_FILE = ("rules", "school")


def checked_targets(ctx: click.Context) -> tuple[Path, ...]:
    """Those that exist already. Refuses any that the command line names twice."""
    if str(ctx.params.get("pdf")) == "-":
        raise Refusal(Reason("cli.pdf_needs_file"))
    targets: list[Path] = []
    read: list[Path] = []
    for param in ctx.command.params:
        given = ctx.params.get(param.name or "")
        for value in given if isinstance(given, tuple) else (given,):
            if (isinstance(value, Path) and str(value) != "-") or (value and param.name in _NAME_OR_FILE):
                (targets if param.type is OUTPUT_FILE else read).append(Path(value))
    for at, target in enumerate(targets):
        if os.path.realpath(target) in map(os.path.realpath, targets[:at]):
            raise Refusal(Note(Reason("cli.written_twice"), Place(str(target))))
    existing = tuple(filter(os.path.isfile, targets))
    spare(read, existing)
    return existing


def spare(read: Sequence[Path], targets: Iterable[Path]) -> None:
    """Refuses to write over any of the files that are read."""
    for target in targets:
        if any(map(target.samefile, filter(os.path.isfile, read))):
            raise Refusal(Note(Reason("cli.would_overwrite"), Place(str(target))))
