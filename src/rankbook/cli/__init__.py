"""The command line. A module of `commands` is imported only when one of its commands is needed."""

import gc
import io
import os
import sys
from importlib import import_module

import click

from rankbook import __version__
from rankbook.cli.language import LANGUAGE
from rankbook.cli.output import tell_refusal
from rankbook.model.reasons import Refusal

REFUSED = 2

_COMMANDS = {
    "record_book": "backup restore verify export import issue publish share token reset-password serve demo",
    "files": "inspect convert",
    "ratings": "rate certify handicap rules ladder",
    "events": "pair standings season",
    "analysis": "advise backtest simulate",
}
_MODULES = {name: module for module, names in _COMMANDS.items() for name in names.split()}

_EXAMPLES = """\b
Examples:
  rankbook certify results.xml --pdf certificates.pdf
  rankbook rate games.csv --rules sca --players students.csv
  rankbook rate games.csv --rules igs --explain "Mei Lin"
  rankbook pair event.csv --system groups --players children.csv
  rankbook rules sca --output our-rules.toml
  rankbook serve

"rankbook COMMAND --help" says more about each."""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = import_module(f"rankbook.cli.commands.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name.replace('-', '_')}_command")
        if LANGUAGE not in command.params:
            command.params.append(LANGUAGE)
        command.short_help = (command.help or "").partition("\n")[0]  # click would cut it off at the line's end
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            tell_refusal(refusal)
            ctx.exit(REFUSED)


@click.group(cls=_Commands, epilog=_EXAMPLES, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="rankbook", message="%(prog)s %(version)s")
def rankbook() -> None:
    """Tournaments, ratings, ladders and certificates for Go and chess, with a reason for every number."""


def main() -> None:
    prepare_process()
    rankbook(prog_name="rankbook")


def prepare_process() -> None:
    # Redirected output would otherwise take the locale's code page, which on Windows cannot hold most names.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Our arrays are too small to gain from threads, and starting them slows numpy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # By default the collector would walk through a million games again and again while they are being read.
    gc.set_threshold(50_000)
    if sys.platform == "darwin":  # python.org's Python comes with no TLS roots, so take the system's
        import truststore

        truststore.inject_into_ssl()
