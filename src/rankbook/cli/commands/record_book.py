"""The commands on a club's record book. Each imports Django only when it runs."""

import os
import sys
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click

from rankbook.cli.book import data_option, named_event, use_book
from rankbook.cli.inputs import Inputs, reads_files, write_converted
from rankbook.cli.options import output_option
from rankbook.cli.output import announce, printable, progress_bar, tell, write, write_csv
from rankbook.cli.report import Report, emit, reports, table_of
from rankbook.cli.serving import LOOPBACK, PORT, Server, port_option
from rankbook.club.config import data_folder, public_url
from rankbook.formats.tables import Table, csv_bytes
from rankbook.model.events import Sport
from rankbook.model.reasons import Note, Reason, Refusal, some
from rankbook.rulebooks import Rulebook, load_rulebook
from rankbook.wording import say

_BACKUP_EXAMPLES = """\b
Examples:
  rankbook backup club.backup
  rankbook backup E:/club.backup --data our-club"""


@click.command("backup", epilog=_BACKUP_EXAMPLES)
@click.argument("out", type=click.Path(dir_okay=False, readable=False, path_type=Path))
@data_option
def backup_command(out: Path, data: Path) -> None:
    """Save the whole record book as one file. The server can keep running."""
    use_book(data)
    from rankbook.club.backups import write_backup

    write_backup(out)
    announce(Reason("backup.written", file=str(out)))


_RESTORE_EXAMPLES = """\b
Examples:
  rankbook restore club.backup
  rankbook restore club.backup --data our-club --overwrite"""


@click.command("restore", epilog=_RESTORE_EXAMPLES)
@click.argument("backup", metavar="IN", type=click.Path(readable=False, path_type=Path))
@click.option("--overwrite", is_flag=True, help="Replace the record book that is there, after backing it up.")
@data_option
def restore_command(backup: Path, overwrite: bool, data: Path) -> None:
    """Make a record book from a backup. Stop the server first.

    A backup's passphrase is asked for, or read from RANKBOOK_PASSPHRASE.
    """
    from rankbook.club.database import plain_failures
    from rankbook.club.opening import restore_book

    tell(restore_book(data, backup, overwrite=overwrite, passphrase=_passphrase))
    from rankbook.club.book.cache import replay_worker

    with plain_failures():
        replay_worker.catch_up()
    announce(Reason("backup.restored", file=str(backup)))


def _passphrase() -> str:
    if (given := os.environ.get("RANKBOOK_PASSPHRASE")) or not sys.stdin.isatty():
        return given or ""
    return str(click.prompt(say(Reason("backup.passphrase")), hide_input=True, err=True))


_VERIFY_EXAMPLES = """\b
Examples:
  rankbook verify
  rankbook verify --repair"""


@click.command("verify", epilog=_VERIFY_EXAMPLES)
@click.option("--repair", is_flag=True, help="First work every rating out again from the games.")
@data_option
def verify_command(repair: bool, data: Path) -> None:
    """Check that every stored rating equals a fresh replay of the games."""
    use_book(data)
    from rankbook.club.book.cache import verifying

    if repair:
        verifying.repair()
    if problems := verifying.verify():
        raise Refusal(*problems, Reason("verify.remedy"))
    announce(Reason("verify.sound"))


_EXPORT_EXAMPLES = """\b
Examples:
  rankbook export --to csv --output games.csv
  rankbook export --to players --output players.csv
  rankbook export --to roster --output roster.csv"""


@click.command("export", epilog=_EXPORT_EXAMPLES)
@click.option(
    "--to",
    "target",
    required=True,
    type=click.Choice(["csv", "players", "xlsx", "json", "roster", "certificates"], case_sensitive=False),
    help="csv is the games sheet, players the players sheet, and xlsx both. json keeps the events too. "
    "roster is the members as they stand today, and certificates is the register of all that were issued.",
)
@click.option("--everybody", is_flag=True, help="With roster: also guests and those who have left.")
@output_option
@data_option
def export_command(target: str, everybody: bool, output: Path | None, data: Path) -> None:
    """Write out the record book's games and players."""
    use_book(data)
    if target == "roster":
        from rankbook.club.roster import whole_roster

        write_csv(csv_bytes(whole_roster(everybody=everybody)), output)
        return
    if target == "certificates":
        from rankbook.club.awards.printing import register

        write_csv(csv_bytes(register()), output)
        return
    from rankbook.club.book.models import AdjustmentRow
    from rankbook.club.book.records import book_record

    write_converted(book_record(), target, output)
    if AdjustmentRow.objects.exists():
        tell([Reason("backup.adjustments_left_out")])


_IMPORT_EXAMPLES = """\b
Examples:
  rankbook import spring-open.xml
  rankbook import games.xlsx --players students.csv --sport chess
  rankbook import games.xlsx --take-changes
  rankbook import visitors.csv --another "Mei Lin" --guests
  rankbook import spring-cup.json --trust"""


@click.command("import", epilog=_IMPORT_EXAMPLES)
@reads_files(required=False, prints_names=True)
@click.option("--sport", type=click.Choice([sport.value for sport in Sport]), help="Where the files do not say.")
@click.option("--take-changes", is_flag=True, help="Correct the results and details that differ from the files'.")
@click.option(
    "--another", "others", metavar="NAME", multiple=True, help="This is not the record book's player of that name."
)
@click.option("--guests", is_flag=True, help="The new players are guests, and stay off the club's own lists.")
@click.option("--trust", is_flag=True, help="Take signed files from a new sender, whose fingerprint you have checked.")
@data_option
def import_command(
    inputs: Inputs,
    sport: str | None,
    take_changes: bool,
    others: tuple[str, ...],
    guests: bool,
    trust: bool,
    data: Path,
) -> None:
    """Add results and players to the record book, wholly or not at all.

    A file that was imported before adds only its new games, and its changed results are listed.
    """
    if any(map(_is_signed, inputs.files)):
        _take_signed(inputs, data, trust=trust, others=others, same_child=take_changes)
        return
    record, sources = inputs.read_described()
    use_book(data, create=True)
    from rankbook.club.awards.issuing import import_warnings
    from rankbook.club.book.cache import replay_worker
    from rankbook.club.book.importing.applying import apply_import, summary
    from rankbook.club.book.importing.plan import Choices
    from rankbook.club.book.operation import COMMAND_LINE

    choices = Choices(take_changes=take_changes, sport=sport or "", others=others, guests=guests)
    imported = apply_import(COMMAND_LINE, record, [source.name for source in sources], choices)
    replay_worker.catch_up()
    announce(*summary(imported.plan, take_changes=take_changes), *imported.notes, *import_warnings(imported.plan))


def _is_signed(file: Path) -> bool:
    """A file that cannot be read is left to the readers, who say why."""
    from rankbook.formats.exchange import is_exchange_file

    with suppress(OSError):
        if file.is_file():
            with file.open("rb") as opened:
                return is_exchange_file(opened.read(1024))
    return False


def _take_signed(inputs: Inputs, data: Path, *, trust: bool, others: tuple[str, ...], same_child: bool) -> None:
    from rankbook.formats.exchange import MOST_MEGABYTES, read_letter

    if inputs.players or not all(map(_is_signed, inputs.files)):
        raise Refusal(Reason("exchange.mixed_files"))
    letters = {}
    for file in inputs.files:
        with file.open("rb") as opened:
            letters[str(file)] = read_letter(opened.read((MOST_MEGABYTES << 20) + 1), str(file))
    use_book(data, create=True)
    from rankbook.club.book.cache import replay_worker
    from rankbook.club.book.operation import COMMAND_LINE, operation
    from rankbook.club.exchange.receiving import Replies, receive

    replies = Replies(trust, others=others, same_child=same_child)
    with operation(COMMAND_LINE):
        notes = [note for name, it in letters.items() for note in receive(COMMAND_LINE, it, name, replies).notes]
    replay_worker.catch_up()
    announce(*notes)


if TYPE_CHECKING:
    from rankbook.club.awards.status import Awards
    from rankbook.club.book.models import EventRow

_ISSUE_EXAMPLES = """\b
Examples:
  rankbook issue "Spring Cup"
  rankbook issue 12 --final --pdf certificates.pdf"""
_USUAL_RULES = "cga"
_COLUMNS = ("serial", "name", "certificate", "fee")


@click.command("issue", epilog=_ISSUE_EXAMPLES)
@click.argument("event")
@click.option("--final", is_flag=True, help="The event is over: issue even where results are missing.")
@click.option(
    "--pdf",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="OUT.pdf",
    help="Also print all of the event's certificates to this file.",
)
@reports
@data_option
def issue_command(
    event: str, final: bool, pdf: Path | None, format: str | None, output: Path | None, data: Path
) -> None:
    """Issue what an event has earned and nobody has issued.

    EVENT is its name or its id. Asking twice issues nothing more.
    """
    use_book(data)
    from rankbook.club.awards import issuing, printing
    from rankbook.club.awards.printing import amount
    from rankbook.club.awards.status import event_awards
    from rankbook.club.book.lists import adopt_rulebook, editions_of
    from rankbook.club.book.operation import COMMAND_LINE, operation

    with operation(COMMAND_LINE):
        row, notes = named_event(event), []
        usual = load_rulebook(_USUAL_RULES)
        if not editions_of(None) and _would_judge(usual, row):
            adopt_rulebook(COMMAND_LINE, None, usual)
            notes.append(Reason("awards.rules_adopted", name=_USUAL_RULES))
        new = issuing.issue_event(COMMAND_LINE, row.id, final=final)
    awards = event_awards(row.id)
    names = {line.certificate: line.player.name for line in awards.lines}
    lines = [{"serial": it.serial, "name": names[it], "certificate": it.earned, "fee": amount(it.fee)} for it in new]
    tell([*notes, *_left_over(awards)])
    total = say(Reason("awards.issued_count", count=len(new), name=row.name))
    screen: list[Table | str] = [table_of("issued", lines, _COLUMNS), total] if new else [total]
    emit(Report({"event": row.name, "issued": lines}, [table_of("issued", lines, _COLUMNS)], screen), format, output)
    if pdf:
        write(printing.event_pdf(row.id), pdf)


def _would_judge(rulebook: Rulebook, event: "EventRow") -> bool:
    """A chess event, or one without ranks, is no reason to take up rules for Go certificates."""
    from rankbook.club.awards.judging import judge, players_at
    from rankbook.club.book.models import Edition

    judged = judge(players_at([event.id]), editions=[Edition(name=rulebook.name, text=rulebook.text)])
    return any(verdict.event == event.id for verdict in judged.verdicts)


def _left_over(awards: "Awards") -> list[Note | Reason]:
    from rankbook.club.awards.status import State

    waiting, unplayed, flagged = (
        [line.player.name for line in awards.having(state)] for state in (State.WAITING, State.UNPLAYED, State.FLAGGED)
    )
    return [
        *awards.notes,
        *([Reason("awards.left_waiting", names=some(waiting))] if waiting else ()),
        *([Reason("awards.left_unplayed", names=some(unplayed))] if unplayed else ()),
        *([Reason("awards.left_flagged", names=some(flagged))] if flagged else ()),
    ]


_PUBLISH_EXAMPLES = """\b
Examples:
  rankbook publish
  rankbook publish --names
  rankbook publish site
  rankbook publish our-website/ratings --data our-club"""


@click.command("publish", epilog=_PUBLISH_EXAMPLES)
@click.argument(
    "folder", metavar="[DIR]", required=False, type=click.Path(file_okay=False, readable=False, path_type=Path)
)
@click.option("--names", is_flag=True, help="Only list every name as it would go out, and write nothing.")
@data_option
def publish_command(folder: Path | None, names: bool, data: Path) -> None:
    """Send the club's site to its web space, or write it to DIR as files for any web host.

    The owner turns each page on, and sets the web space up, in the browser. Only what has changed is sent, and the
    pages that are no longer public are removed.
    """
    from rankbook.web.settings import web_settings

    use_book(data, more_settings=web_settings)
    from rankbook.club.publishing.mirror import Progress
    from rankbook.club.publishing.web_space import web_space
    from rankbook.web.public.people import names_going_out
    from rankbook.web.website.files import publish
    from rankbook.web.website.publisher import publish_now

    if names:
        announce(*(f"{it.shown or '-'}  <-  {it.player.name}" for it in names_going_out()))
        return
    with progress_bar(Reason("publishing.working")) as bar:

        def tell(progress: Progress) -> None:
            if bar:
                bar(progress.done / progress.total)

        done = publish(folder, tell) if folder else publish_now(tell)
    if folder:
        announce(Reason("publishing.written", count=done.pages, folder=str(folder)))
    else:
        announce(Reason("publishing.sent", count=done.sent, place=str(web_space().destination)))
    if done.removed:
        announce(Reason("publishing.removed" if folder else "publishing.taken_down", count=done.removed))


_SHARE_EXAMPLES = """\b
Examples:
  rankbook share "Spring Cup" --output spring-cup.json
  rankbook share 12 --output spring-cup.json --data our-club"""


@click.command("share", epilog=_SHARE_EXAMPLES)
@click.argument("event")
@click.option(
    "--output",
    required=True,
    type=click.Path(dir_okay=False, readable=False, allow_dash=True, path_type=Path),
    metavar="FILE",
    help="The file to write.",
)
@data_option
def share_command(event: str, output: Path, data: Path) -> None:
    """Write an event's signed file, for other schools and the association.

    EVENT is its name or its id. After a correction, share it again: the later file corrects the earlier.
    """
    use_book(data)
    from rankbook.club.book.operation import COMMAND_LINE
    from rankbook.club.exchange.identity import ourselves
    from rankbook.club.exchange.sending import event_file, send_event

    row = named_event(event)
    write(send_event(COMMAND_LINE, row.id), output)
    file = event_file(row.id)
    counts = {"children": len(file.children), "games": len(file.games), "certificates": len(file.certificates)}
    tell([Reason("exchange.written", file=str(output), fingerprint=ourselves().fingerprint, **counts)])


_TOKEN_EXAMPLES = """\b
Examples:
  rankbook token "Game server"
  rankbook token "School website" --scope read --until 2030-12-31

The owner sees and revokes tokens on the club's page "API tokens"."""
_SCOPES = ("read", "record", "organise")


@click.command("token", epilog=_TOKEN_EXAMPLES)
@click.argument("name")
@click.option(
    "--scope",
    "scopes",
    type=click.Choice(_SCOPES),
    multiple=True,
    default=_SCOPES,
    help="What the token may do; repeat it for several. Default: all, an organiser's rights.",
)
@click.option("--until", type=click.DateTime(["%Y-%m-%d"]), metavar="DATE", help="Its last day. Default: none.")
@data_option
def token_command(name: str, scopes: tuple[str, ...], until: datetime | None, data: Path) -> None:
    """Print a new API token. It cannot be shown again."""
    use_book(data, create=True)

    from rankbook.club.accounts.rights import Right
    from rankbook.club.accounts.tokens import create_token

    click.echo(create_token(name, map(Right, scopes), until=until.date() if until else None))


_RESET_PASSWORD_EXAMPLES = """\b
Examples:
  rankbook reset-password
  rankbook reset-password mei --data our-club"""


@click.command("reset-password", epilog=_RESET_PASSWORD_EXAMPLES)
@click.argument("username", required=False)
@click.option("--remove-second-factor", is_flag=True, help="For somebody who has lost their phone and recovery codes.")
@data_option
def reset_password_command(username: str | None, remove_second_factor: bool, data: Path) -> None:
    """Give somebody, by default the owner, a new random password."""
    use_book(data)

    from rankbook.club.accounts.people import find_user, random_password
    from rankbook.club.accounts.second_factor import switch_off
    from rankbook.club.book.operation import COMMAND_LINE

    user = find_user(username)
    if remove_second_factor:
        switch_off(COMMAND_LINE, user)
    password = random_password(user)
    click.echo(printable(say(Reason("accounts.new_password", username=user.username))), err=True)
    click.echo(password)


_SERVE_EXAMPLES = """\b
Examples:
  rankbook serve
  rankbook serve --host 0.0.0.0          let phones on the same network in
  rankbook serve --data our-club --port 8000"""


@click.command("serve", epilog=_SERVE_EXAMPLES)
@click.option("--host", default=LOOPBACK, metavar="H", help=f"The address to listen on. Default: {LOOPBACK}.")
@port_option(PORT)
@click.option(
    "--workers", type=click.IntRange(1, 64), default=1, metavar="N", help="Processes, on PostgreSQL. Default: 1."
)
@data_option
def serve_command(host: str, port: int, workers: int, data: Path) -> None:
    """Serve the club's record book, and open it in the browser."""
    server = Server(host, port, workers)
    server.open_book(data)

    from django.urls import reverse

    from rankbook.club.accounts.links import first_run_link
    from rankbook.web.events.links import resume

    announce(Reason("serve.running", url=server.url))
    if (network_url := resume()) and not public_url():
        announce(Reason("serve.network", url=network_url))
    announce(Reason("serve.folder", folder=str(data_folder())))
    first_page = public_url() or server.url
    if secret := first_run_link():
        first_page += reverse("setup:first-run", args=[secret])
        announce("", Reason("serve.first_run"), f"  {first_page}")
    server.run(first_page)


_DEMO_EXAMPLES = """\b
Examples:
  rankbook demo
  rankbook demo --port 8000"""


@click.command("demo", epilog=_DEMO_EXAMPLES)
@port_option(PORT + 1)
def demo_command(port: int) -> None:
    """Try Rankbook on a made-up club that is thrown away afterwards."""
    server = Server(LOOPBACK, port)
    for name in ("DATABASE_URL", "RANKBOOK_URL", "RANKBOOK_SMTP_URL"):  # they are a real club's
        os.environ.pop(name, None)
    with TemporaryDirectory(prefix="rankbook-demo-", ignore_cleanup_errors=True) as folder:
        announce(Reason("serve.filling"))
        server.open_book(Path(folder), demo=True)

        from rankbook.club.accounts.people import DEMO_SIGN_IN, add_user
        from rankbook.club.accounts.rights import Role
        from rankbook.club.demo import fill

        add_user(name="Morgan Teacher", role=Role.OWNER, **DEMO_SIGN_IN)
        fill()
        announce(Reason("serve.demo", url=server.url), Reason("serve.demo_sign_in", **DEMO_SIGN_IN))
        server.run(server.url)
