"""The options, and the kinds of value, that several commands share."""

import math
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields
from datetime import datetime, time
from functools import wraps
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from rankbook.cli.output import tell
from rankbook.model.ranks import Rank, looks_chinese
from rankbook.model.reasons import Note, Place, Reason, Refusal

Command = Callable[..., Any]
Option = Callable[[Command], Command]
OUTPUT_FILE = click.Path(dir_okay=False, allow_dash=True, path_type=Path)


class MomentType(click.ParamType[datetime]):
    """A date, which includes its whole day, or a date and time. One with a zone becomes UTC."""

    name = "date"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> datetime:
        from rankbook.formats.dates import parse_moment

        try:
            day, clock = parse_moment(value)
            return datetime.combine(day, time.max if clock is None else clock)
        except (ValueError, OverflowError):
            advice = 'Write it like 2025-12-31 or "2025-12-31 18:00".'
            self.fail(f'"{value}" is not a date, or not clearly one. {advice}', param, ctx)


def typed_ranks(*texts: str) -> list[Rank]:
    """With a note where they may be meant on China's scale."""
    ranks = []
    for text in texts:
        try:
            ranks.append(Rank.parse(text))
        except ValueError:
            raise Refusal(Reason("handicap.not_a_rank", text=text)) from None
    tell([Reason("handicap.chinese_scale")] if any(map(looks_chinese, texts)) else [])
    return ranks


def finite(ctx: click.Context, param: click.Parameter, value: float | None) -> float | None:
    if value is not None and math.isnan(value):
        raise click.BadParameter("Give a number.")
    return value


def gathered(name: str, kind: type[Any], options: Sequence[Option]) -> Option:
    """A decorator that adds the options, and passes them on as one dataclass in the argument `name`."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_options(**arguments: Any) -> Any:
            values = kind(**{field.name: arguments.pop(field.name) for field in fields(kind)})
            return command(**arguments, **{name: values})

        for option in reversed(options):
            option(with_options)
        return with_options

    return decorate


def rules_option(help: str, **settings: Any) -> Option:
    return click.option("--rules", metavar="NAME|FILE", help=help, show_default=True, **settings)


def pdf_option(help: str) -> Option:
    """Eager, so that the options of `for_pdf` can see it."""
    return click.option("--pdf", type=OUTPUT_FILE, is_eager=True, help=help)


def for_pdf(*names: str, **settings: Any) -> Option:
    """An option that only shapes the PDF."""
    return click.option(*names, callback=_note_if_idle, **settings)


def _note_if_idle(ctx: click.Context, param: click.Parameter, value: object) -> object:
    if ctx.get_parameter_source(param.name or "") is ParameterSource.COMMANDLINE and not ctx.params.get("pdf"):
        tell([] if ctx.resilient_parsing else [Reason("cli.needs_pdf", flag=param.opts[0])])
    return value


output_option = click.option("--output", type=OUTPUT_FILE, help="Write to this file instead of the screen.")
paper_option = for_pdf("--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), help="Default: a4.")


# The files that a command is about to write, which must not be ones that it reads.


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
