"""Release 0.1.0 kept payments and a `waived` flag. As lines of a ledger they give the same balances and receipts."""

import json
import lzma
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing

from tests.promises.kept import BOOK, RELEASES
from tests.web.serving import environment, rankbook
from tests.web.test_hosting import database  # noqa: F401

# What a teacher could have done in 0.1.0, in every combination, on top of the frozen book.
ODD_STATES = """
UPDATE awards_certificate SET waived = 1 WHERE id % 3 = 0;
UPDATE awards_certificate SET revoked = issued WHERE id % 4 = 0;
UPDATE awards_receipt SET cancelled = 1 WHERE id % 5 = 0;
INSERT INTO awards_certificate
    (serial, player_id, event_id, date, rank, title_code, title, issued, why_revoked, kept_despite,
     fee, currency, waived)
  SELECT 'NEW-' || id, player_id, event_id, date, rank, '', '', issued, '', '', fee + 500, currency, id % 16 = 0
  FROM awards_certificate WHERE id % 8 = 0 AND fee > 0;
INSERT INTO awards_receipt VALUES (900, '2026-12-01', 'Pat Example', 'Cash', 0);
INSERT INTO awards_payment (receipt_id, certificate_id, amount)
  SELECT 900, certificate_id, -amount FROM awards_payment WHERE certificate_id % 8 = 4;
"""
BALANCES = """
SELECT player_id, event_id, fee * (revoked IS NULL), fee * (revoked IS NULL) * waived, (
    SELECT total(amount) FROM awards_payment JOIN awards_receipt ON receipt_id = awards_receipt.id
    WHERE certificate_id = awards_certificate.id AND NOT cancelled
) FROM awards_certificate
"""
AFTERWARDS = """
import json, sys
from pathlib import Path
from rankbook.club.opening import open_book
open_book(Path(sys.argv[1]))
from rankbook.club.book.operation import COMMAND_LINE, operation
from rankbook.club.fees import accounts, payments, statements
with operation(COMMAND_LINE) as op:
    for event in {fee.event.id for fee in accounts.every_fee()}:
        payments.follow(op, event)
fees = accounts.every_fee()
receipts = [[row.id, str(row.date), row.payer, cancelled] for row, _, _, cancelled in statements.receipts_of(fees)]
next_number = payments.take_payment(COMMAND_LINE, [fee.id for fee in fees]).id
print(json.dumps([[[it.player.id, it.event.id, it.charged, it.waived, it.paid] for it in fees], receipts, next_number]))
"""


def summed(rows):
    sums = Counter()
    for player, event, *amounts in rows:
        for name, amount in zip(("charged", "waived", "paid"), amounts, strict=True):
            sums[player, event, name] += amount
    return {key: amount for key, amount in sums.items() if amount}


def test_every_balance_and_receipt_number_is_unchanged(tmp_path, database):  # noqa: F811
    """With DATABASE_URL the old tables are filled and migrated on PostgreSQL."""
    (book := tmp_path / BOOK.removesuffix(".xz")).write_bytes(lzma.decompress((RELEASES / "0.1.0" / BOOK).read_bytes()))
    with closing(sqlite3.connect(book)) as old:
        old.executescript(ODD_STATES)
        before = summed(old.execute(BALANCES))
        numbered = old.execute("SELECT id, date, payer, cancelled FROM awards_receipt ORDER BY id DESC").fetchall()
    folder = tmp_path
    if database:
        rankbook("backup", tmp_path / "new.backup", "--data", tmp_path)
        (as_it_was,), folder = tmp_path.glob("backups/*before-upgrade.backup"), tmp_path / "hosted"
        restored = rankbook("restore", as_it_was, "--data", folder, **database)
        assert restored.returncode == 0, restored.stderr
    command = [sys.executable, "-c", AFTERWARDS, folder]
    done = subprocess.run(command, capture_output=True, text=True, env=environment(**database))
    assert done.returncode == 0, done.stderr
    fees, receipts, next_number = json.loads(done.stdout)
    assert len(before) > 100
    assert summed(fees) == before
    assert (list(map(tuple, receipts)), next_number) == (numbered, 901)
