"""Keeps what this version stores, for every later one to open. Run it once for each release that changes a format.

python -m tests.promises.freeze
"""

import json
import lzma
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from rankbook import __version__
from rankbook.club.opening import open_book
from rankbook.rulebooks import preset_names, preset_text
from tests.promises.kept import BOOK, EXAMPLES, EXCHANGE_FILES, OWNER, RECORD, RELEASES, answers, report, rows_in
from tests.web.serving import Served, rankbook


def fill():
    """The demo, and a row in the tables that it leaves empty. Returns the secrets, which are made up like the rest."""
    from rankbook.club.accounts.links import invite
    from rankbook.club.accounts.people import add_user
    from rankbook.club.accounts.tokens import create_token
    from rankbook.club.awards.models import Certificate
    from rankbook.club.awards.printing import edit_stationery
    from rankbook.club.book.merging import merge_players
    from rankbook.club.book.models import PlayerRow
    from rankbook.club.book.operation import COMMAND_LINE
    from rankbook.club.book.privacy import erase_player
    from rankbook.club.demo import cast, fill
    from rankbook.club.events.entering import sign_up
    from rankbook.club.events.models import ManagedEvent
    from rankbook.club.events.planning import edit_hall
    from rankbook.club.outbox.models import Topic, Webhook
    from rankbook.club.publishing.models import FamilyLink
    from rankbook.club.publishing.site import set_unlisted, verification_path
    from rankbook.documents.images import read_image

    def player(name):
        return PlayerRow.objects.get(name=name).id

    fill()
    invite("Robin Helper", "volunteer", add_user(name="Morgan Teacher", role="owner", **OWNER))
    edit_stationery(COMMAND_LINE, pictures={"logo": read_image(EXAMPLES / "school-logo.svg")})
    merge_players(COMMAND_LINE, player(cast.MISSPELT), player(cast.CAMPER))
    erase_player(COMMAND_LINE, player(cast.INACTIVE))
    set_unlisted(COMMAND_LINE, player(cast.STUCK), True)
    day = ManagedEvent.objects.get(event__name="Heron Cup")
    edit_hall(COMMAND_LINE, day.pk, signing_up=True)
    sign_up(day.pk, "Late Sample")
    Webhook.objects.create(url="https://hooks.example.org/", topics=[Topic.TITLE_EARNED], active=False)
    serial = Certificate.objects.order_by("id")[0].serial
    shared = [f"/family/{FamilyLink.objects.earliest('pk').secret}/", f"/public/{verification_path(serial)}"]
    return {"token": create_token("Made up"), "shared_pages": shared}


def main():
    if (release := RELEASES / __version__).exists():
        sys.exit(f"{release} is kept already. Raise the version first.")
    release.mkdir(parents=True)
    with TemporaryDirectory() as name:
        folder = Path(name)
        open_book(folder, create=True)
        from django.db import connection, transaction

        from tests.promises.test_exchange_files import write_exchange_files

        with transaction.atomic():
            write_exchange_files(release / EXCHANGE_FILES)
            transaction.set_rollback(True)
        kept = fill()
        with connection.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [str(folder / "copy")])
        (release / BOOK).write_bytes(lzma.compress((folder / "copy").read_bytes()))
        rankbook("backup", release / "club.backup", "--data", folder).check_returncode()
        rankbook("export", "--to", "json", "--output", folder / "record.json", "--data", folder).check_returncode()
        (release / RECORD).write_bytes(lzma.compress((folder / "record.json").read_bytes()))
        with Served("serve", "--data", folder) as served:
            kept |= {"rows": rows_in(release / "club.backup"), "answers": answers(served.url, kept["token"])}
        connection.close()
    with zipfile.ZipFile(release / "rulebooks.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for preset in preset_names():
            archive.writestr(f"{preset}.toml", preset_text(preset))
    kept["reports"] = {preset: report(preset, preset) for preset in preset_names()}
    (release / "expected.json.xz").write_bytes(lzma.compress(json.dumps(kept, indent=1).encode()))


if __name__ == "__main__":
    main()
