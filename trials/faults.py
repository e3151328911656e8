"""Troubles that are no bug of Rankbook's. Each must be explained, lose nothing, and pass when its cause does."""

import os
import resource
import socket
import subprocess
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from trials.client import Reply
from trials.club import Process, expect
from trials.work import Work

_NO_ROOM = "Check that the disk has room"
_NOT_YOURS = "that you may write there"
_AWAY = "The database did not answer"
_NOBODY = 65534
_ROUND_OF_THREADS = 20
"""Requests that, sent at once, reach many of a server's threads."""
_ROUND_OF_CHORES = 6
"""Seconds in which each of a server's background threads meets the trouble too."""


def _refuses(process: Process, words: str) -> None:
    expect(process.status() == 2 and words in process.said, f"{process.popen.args!r} lacks '{words}': {process.said}")


def _explains(reply: Reply, words: str) -> None:
    expect(reply.status == 503 and words in reply.text, f"Answer {reply.status} lacks '{words}': {reply.text}")


def _at_once(requests: Sequence[Callable[[], Reply]]) -> list[Reply]:
    with ThreadPoolExecutor(len(requests)) as pool:
        return list(pool.map(lambda send: send(), requests))


def _carries_on(work: Work, server: Process) -> None:
    expect(work.record(*work.game()).status == 201, "The server takes no result after the trouble.")
    expect(work.client.get("/lists/elo/").status == 200, "The server shows no list after the trouble.")
    expect(not any(work.stop(server)), "A change was refused, and yet made.")


def full_disk(work: Work) -> None:
    """No file may grow, by a limit on the process."""
    server, (file, change), client = work.serve(), work.sheet(), work.client
    address, usual = work.upload(file), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.prlimit(server.popen.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
    _explains(work.record(*work.game()), _NO_ROOM)
    _explains(client.upload(file), _NO_ROOM)
    (rescued := work.club.desk / "rescued.backup").write_bytes(client.post("/setup/backup/").body)
    expect(work.ledger.restores(work.club, rescued), "No backup can be downloaded while the disk is full.")
    for reply in (work.confirm(address, change), work.sign_in()):
        expect(_NO_ROOM in reply.text, f"A form does not say that the disk is full: {reply.text}")
    expect(client.get("/lists/elo/").status == client.api("GET", "/lists/elo").status == 200, "Lists cannot be read.")
    resource.prlimit(server.popen.pid, resource.RLIMIT_FSIZE, usual)
    _refuses(work.club.start("import", file, through=["prlimit", "--fsize=40000"]), _NO_ROOM)
    _refuses(work.club.start("backup", work.club.desk / "cut.backup", through=["prlimit", "--fsize=4000"]), _NO_ROOM)
    expect(not [*work.club.desk.glob("cut.*"), *work.club.desk.glob("*.part")], "Part of a backup was left.")
    _carries_on(work, server)


def read_only_folder(work: Work) -> None:
    """Nothing stops root, who therefore becomes nobody, with leave to read Python wherever it is."""
    folder, unprivileged = work.club.folder, []
    if os.geteuid() == 0:
        reading = ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
        unprivileged = ["setpriv", f"--reuid={_NOBODY}", f"--regid={_NOBODY}", "--clear-groups", *reading]
        subprocess.run(["chown", "-R", str(_NOBODY), work.club.desk], check=True)
    server, (file, _) = work.serve(unprivileged), work.sheet()
    subprocess.run(["chmod", "-R", "a-w", folder], check=True)
    try:
        for command in (["import", file], ["serve", "--port", 0]):
            _refuses(work.club.start(*command, through=unprivileged), _NOT_YOURS)
        _explains(work.client.upload(file), _NOT_YOURS)
        # The threads that open the book now can only read it.
        _at_once([partial(work.client.api, "GET", "/lists/elo")] * _ROUND_OF_THREADS)
        for _ in range(10):  # a thread that has the book open already can still write
            if (reply := work.record(*work.game())).status != 201:
                _explains(reply, _NOT_YOURS)
    finally:
        subprocess.run(["chmod", "-R", "u+w", folder], check=True)
    for reply in _at_once([partial(work.record, *work.game()) for _ in range(_ROUND_OF_THREADS)]):
        expect(reply.status == 201, "A thread of the server still takes the book for read-only.")
    _carries_on(work, server)


def port_in_use(work: Work) -> None:
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        _refuses(work.club.start("serve", "--port", port), f"Port {port} is in use")


def damaged_backup(work: Work) -> None:
    file = work.club.desk / "damaged.backup"
    work.club.start("backup", file).succeeds()
    whole, flipped = file.read_bytes(), bytearray(file.read_bytes())
    flipped[whole.index(b"book_gamerow.jsonl") + work.chance.randrange(100, 1000)] ^= 1 << work.chance.randrange(8)
    for damaged in (whole[: work.chance.randrange(len(whole))], bytes(flipped), b"white,black,result\n"):
        file.write_bytes(damaged)
        _refuses(work.club.start("restore", file, "--overwrite"), "not a Rankbook backup, or it is damaged")
    work.ledger.settle(work.club)


def database_away(work: Work) -> None:
    """PostgreSQL ends the club's connections, and takes no new ones."""
    club, server, (file, _) = work.club, work.serve(), work.sheet()
    club.administer(f"ALTER DATABASE {club.database} ALLOW_CONNECTIONS false")
    club.administer(f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{club.database}'")
    back = time.monotonic() + _ROUND_OF_CHORES
    for reply in (work.record(*work.game()), work.client.get("/lists/elo/"), work.client.upload(file), work.sign_in()):
        _explains(reply, _AWAY)
    for command in (["import", file], ["backup", club.desk / "away.backup"], ["serve", "--port", 0]):
        _refuses(club.start(*command), _AWAY)
    time.sleep(max(0, back - time.monotonic()))
    club.administer(f"ALTER DATABASE {club.database} ALLOW_CONNECTIONS true")
    _carries_on(work, server)


def run(work: Work) -> None:
    own = [database_away] if work.club.url else [full_disk, read_only_folder, port_in_use]
    for fault in (*own, damaged_backup):
        print(f"{fault.__name__}: ", end="", flush=True)
        fault(work)
        print("explained, and nothing lost")
