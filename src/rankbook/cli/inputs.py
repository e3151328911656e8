"""The files that a command reads, and the flags that settle what they leave open."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from rankbook.cli.options import Command, Option, checked_targets, spare
from rankbook.cli.output import progress_bar, tell, write, write_csv, write_workbook
from rankbook.formats.registry import convert
from rankbook.formats.source import ReadOptions, Source
from rankbook.model.reasons import Note, Reason, Refusal, some
from rankbook.model.record import Record

if TYPE_CHECKING:
    from rankbook.model.ladder import Action

T = TypeVar("T")
DATES_IMMATERIAL = Note(Reason("sheet.dates_immaterial"))


@dataclass(frozen=True)
class Inputs:
    files: tuple[Path, ...]
    players: Path | None
    options: ReadOptions
    targets: tuple[Path, ...]
    """Files that the command will replace, and so may not read from a folder."""

    def read(self, answer: Callable[[Record], object] | None = None, *, needs_games: bool = True) -> Record:
        """The files as one record, after telling the notes.

        Dates that could be day-first or month-first are refused, unless `answer` gives the same for both readings.
        """
        record, _ = self.read_described(answer)
        if needs_games and not record.games:
            tell([Reason("cli.no_games", files=some([str(file) for file in self.files or (self.players,)]))])
        return record

    def read_described(
        self, answer: Callable[[Record], object] | None = None, *, quiet: bool = False
    ) -> tuple[Record, list[Source]]:
        """Also gives the plain files that were read. `quiet` leaves the notes for the caller to show."""
        from rankbook.formats.reading import read_described

        def read(files: list[Source], players: list[Source]) -> tuple[Record, list[Source]]:
            with progress_bar(Reason("file.reading")) as progress:
                return read_described(files, players, progress)

        record, sources = self._read_either_way(read, answer and (lambda record, _: answer(record)))
        spare([source.path for source in sources if source.path], self.targets)
        tell(() if quiet else record.notes)
        return record, sources

    def read_ladder_log(self, answer: Callable[[Record, list["Action"]], object]) -> tuple[Record, list["Action"]]:
        from rankbook.formats.ladder_log import read_ladder_log

        def read(files: list[Source], players: list[Source]) -> tuple[Record, list["Action"]]:
            if len(files) != 1:
                raise Refusal(Reason("sheet.several_logs"))
            spare([source.path for source in (*files, *players) if source.path], self.targets)
            return read_ladder_log(files[0], players)

        record, actions = self._read_either_way(read, answer)
        tell(record.notes)
        return record, actions

    def _read_either_way(
        self,
        read: Callable[[list[Source], list[Source]], tuple[Record, T]],
        answer: Callable[[Record, T], object] | None,
    ) -> tuple[Record, T]:
        files, players = self._sources()
        try:
            return read(files, players)
        except Refusal as refusal:
            if answer is None or any(problem.reason.key != "sheet.dates_ambiguous" for problem in refusal.problems):
                raise
            one, other = (
                read(_with(files, options), _with(players, options))
                for options in (replace(self.options, dates="dmy"), replace(self.options, dates="mdy"))
            )
            if _outcome(answer, one) != _outcome(answer, other):
                raise
            one[0].notes.append(DATES_IMMATERIAL)
            return one

    def _sources(self) -> tuple[list[Source], list[Source]]:
        from rankbook.formats.unpacking import sources_at

        return sources_at(self.files, self.options), sources_at([self.players] if self.players else [], self.options)


def _outcome(answer: Callable[[Record, T], object], read: tuple[Record, T]) -> object:
    """A refusal that only one reading earns is a difference too."""
    try:
        return answer(*read)
    except Refusal as refusal:
        return refusal.problems


def _with(sources: list[Source], options: ReadOptions) -> list[Source]:
    return [replace(source, options=options, notes=[], encoding="") for source in sources]


def _pairs(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    pairs = tuple((left.strip(), right.strip()) for left, _, right in (value.partition("=") for value in values))
    if not all(map(all, pairs)):
        raise click.BadParameter('Give two names with = between them, such as "Jon Li=John Li".')
    return pairs


_PATH = click.Path(allow_dash=True, readable=False, path_type=Path)
_OPTIONS = (
    click.option("--players", type=_PATH, metavar="SHEET", help="A players sheet: ranks, ratings, names to print."),
    click.option("--encoding", metavar="NAME", help="Of files that are not UTF-8: gb18030, shift-jis, euc-kr..."),
    click.option("--dates", type=click.Choice(["dmy", "mdy"]), help="Whether 08/11/2020 is day-first or month-first."),
    click.option("--one-nil", type=click.Choice(["white", "black"]), help="Who won 1-0 where Black's column is first."),
    click.option("--same", multiple=True, callback=_pairs, metavar="WRITTEN=NAME", help="Two names are one player."),
)
_PRINT_NAME = click.option(
    "--print-name", multiple=True, callback=_pairs, metavar="NAME=PRINTED", help="How a name is printed."
)


def reads_files(*, required: bool = True, prints_names: bool = False, metavar: str | None = None) -> Option:
    """Adds FILE... and the flags for reading, as the one argument `inputs`.

    With `required=False` the command may be given `--players` alone.
    """
    metavar = metavar or ("FILE..." if required else "[FILE]...")
    argument = click.argument("files", nargs=-1, required=required, type=_PATH, metavar=metavar)

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_inputs(files: tuple[Path, ...], players: Path | None, **others: Any) -> Any:
            if not files and not players:
                raise click.UsageError("Name a file of results, or a players sheet with --players.")
            answers = {name: others.pop(name) for name in ("encoding", "dates", "one_nil", "same")}
            options = ReadOptions(**answers, print_names=others.pop("print_name", ()))
            targets = checked_targets(click.get_current_context())
            return command(inputs=Inputs(files, players, options, targets), **others)

        for add in reversed((argument, *_OPTIONS, *[_PRINT_NAME] * prints_names)):
            add(with_inputs)
        return with_inputs

    return decorate


# A record written in a format that the user names, for `convert` and `export`.


_WRITE = {"csv": write_csv, "players": write_csv, "xlsx": write_workbook}


def write_converted(record: Record, target: str, output: Path | None) -> None:
    data, notes = convert(record, target)
    _WRITE.get(target, write)(data, output)
    tell(notes)
