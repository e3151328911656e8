"""Results a second through the API, over loopback.

    DATABASE_URL=postgresql://…/empty python benchmarks/server.py [--workers 2] [--clients 16] [--games 3000]

It needs an empty database, and leaves its games there. Without DATABASE_URL it measures SQLite. On Linux it also
gives the CPU time of the server's processes and of a local PostgreSQL, which does not depend on the machine's load.
"""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

RANKBOOK = [sys.executable, "-m", "rankbook"]
PLAYERS = 200


def cpu_seconds(server: int) -> tuple[float, float]:
    """Of the server with its workers, and of PostgreSQL's processes that serve this database."""
    database = urlsplit(os.environ.get("DATABASE_URL", "")).path.strip("/")
    ours = theirs = 0.0
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            cells = (folder / "stat").read_text("utf-8").rpartition(")")[2].split()
            used = (int(cells[11]) + int(cells[12])) / os.sysconf("SC_CLK_TCK")
            title = (folder / "cmdline").read_bytes().split()
            ours += used * (server in (int(folder.name), int(cells[1])))
            theirs += used * (title[:1] == [b"postgres:"] and database.encode() in title)
    return ours, theirs


def game(white: int, black: int, result: str) -> dict[str, object]:
    names = {"white": f"Player {white}", "black": f"Player {black}"}
    return names | {"white_id": white, "black_id": black, "result": result}


def send(port: int, token: str, games: list[dict[str, object]], clients: int, seconds: float) -> list[float]:
    """Each request's time. It stops at the first error."""
    numbered, deadline, run = iter(enumerate(games)), time.monotonic() + seconds, time.time_ns()

    def client(_: int) -> list[float]:
        times = []
        with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
            for number, body in numbered:
                headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": f"{run}-{number}"}
                began = time.monotonic()
                connection.request("POST", "/api/v1/games", json.dumps(body).encode(), headers)
                answer = (reply := connection.getresponse()).read()
                if reply.status != 201:
                    raise SystemExit(f"{reply.status}: {answer.decode()}")
                times.append(time.monotonic() - began)
                if began > deadline:
                    break
        return times

    with ThreadPoolExecutor(clients) as pool:
        return [taken for times in pool.map(client, range(clients)) for taken in times]


def measure(server: int, port: int, token: str, options: argparse.Namespace) -> None:
    chance = random.Random(1)
    send(port, token, [game(n, n + 1, "1-0") for n in range(1, PLAYERS, 2)], options.clients, 60)
    pairs = (chance.sample(range(1, PLAYERS + 1), 2) for _ in range(options.games))
    games = [game(white, black, chance.choice(["1-0", "0-1"])) for white, black in pairs]
    before, began = cpu_seconds(server), time.monotonic()
    times = send(port, token, games, options.clients, options.seconds)
    elapsed, after = time.monotonic() - began, cpu_seconds(server)
    slow = 1000 * statistics.quantiles(times, n=20)[-1]
    print(f"{len(times)} results, no error: {len(times) / elapsed:.0f} a second, 95% within {slow:.0f} ms")
    if any(after):
        ours, theirs = (1000 * (new - old) / len(times) for old, new in zip(before, after, strict=True))
        print(f"CPU for each: Rankbook {ours:.2f} ms, PostgreSQL {theirs:.2f} ms; load {os.getloadavg()[0]:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    workers = 2 if os.environ.get("DATABASE_URL") else 1
    for name, default in {"workers": workers, "clients": 16, "games": 3000, "seconds": 60}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:

        def rankbook(*arguments: str) -> str:
            return subprocess.check_output([*RANKBOOK, *arguments, "--data", folder], encoding="utf-8").strip()

        if subprocess.run([*RANKBOOK, "export", "--to", "players", "--data", folder], capture_output=True).stdout:
            raise SystemExit("DATABASE_URL names a record book. Give the benchmark an empty database.")
        token = rankbook("token", "Benchmark")
        command = [*RANKBOOK, "serve", "--data", folder, "--port", "0", "--workers", str(options.workers)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
            try:
                assert server.stdout
                port = int(re.findall(r"127\.0\.0\.1:(\d+)", server.stdout.readline())[0])
                measure(server.pid, port, token, options)
            finally:
                server.terminate()
        print(rankbook("verify"))


if __name__ == "__main__":
    main()
