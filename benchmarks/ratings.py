"""Times `rankbook rate` as a whole process, from a CSV of made-up games to a CSV of ratings.

python benchmarks/ratings.py [--games 100000 1000000] [--rules elo igs] [--peers PYTHON]      (Linux and macOS)

PYTHON has the libraries of peers.py. They and a loop in C then take turns with Rankbook on the same file.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from itertools import accumulate
from pathlib import Path

from rankbook.model.ranks import Rank

PRESETS = ["elo", "glicko2", "igs", "sca", "fide", "egf", "strength"]
NEED_PLAYERS = {"fide"}
NEED_RANKS = {"igs", "egf"}
PEERS = {"elo": "evalica", "glicko2": "glicko2-py", "strength": "whr"}
DAYS = 3650
HERE = Path(__file__).resolve().parent


def write_history(folder: Path, count: int) -> None:
    """Ten years, a hundred games for each player, uneven activity, and opponents within three ranks."""
    chance, size = random.Random(1), max(count // 100, 20)
    strengths = sorted(chance.gauss(1800, 300) for _ in range(size))
    ranks = [Rank.at(round((strength - 2100) / 100)) for strength in strengths]
    activity = list(accumulate(0.5 + chance.lognormvariate(0, 1) for _ in strengths))
    lines = (f"Player {number},{strength:.0f}\n" for number, strength in enumerate(strengths))
    (folder / "players.csv").write_text("name,rating\n" + "".join(lines), encoding="utf-8")
    with (
        (folder / "plain.csv").open("w", encoding="utf-8") as plain,
        (folder / "ranked.csv").open("w", encoding="utf-8") as ranked,
    ):
        plain.write("date,white,black,result\n")
        ranked.write("date,white,black,result,white_rank,black_rank\n")
        for number, white in enumerate(chance.choices(range(size), cum_weights=activity, k=count)):
            step = chance.choice((-1, 1)) * chance.randint(1, size // 10)
            black = white + step if 0 <= white + step < size else white - step
            wins = chance.random() < 1 / (1 + 10 ** ((strengths[black] - strengths[white]) / 400))
            day = date(2015, 1, 1) + timedelta(number * DAYS // count)
            row = f"{day},Player {white},Player {black},{'1-0' if wins else '0-1'}"
            plain.write(row + "\n")
            ranked.write(f"{row},{ranks[white]},{ranks[black]}\n")


def commands(folder: Path, presets: list[str], peers: str | None) -> dict[str, list[str]]:
    found = {}
    for rules in presets:
        ours = [sys.executable, "-m", "rankbook", "rate", "ranked.csv" if rules in NEED_RANKS else "plain.csv"]
        ours += ["--rules", rules, "--output", "ratings.csv", *(["--players", "players.csv"] * (rules in NEED_PLAYERS))]
        found[rules] = ours
        if peers and rules in PEERS:
            found[f"  {PEERS[rules]}"] = [peers, str(HERE / "peers.py"), PEERS[rules], "plain.csv", "ratings.csv"]
        if peers and rules == "elo":
            subprocess.run(["cc", "-O2", "-o", folder / "elo_loop", HERE / "elo_loop.c", "-lm"], check=True)
            found["  C loop"] = ["./elo_loop", "plain.csv", "ratings.csv"]
    return found


def measure(folder: Path, command: list[str]) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and peak megabytes."""
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"failed: {' '.join(command)}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--rules", nargs="+", default=PRESETS)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--peers", metavar="PYTHON", type=os.path.abspath)
    parser.add_argument("--write", type=Path, help="only write the history into this folder")
    options = parser.parse_args()
    if options.write:
        return write_history(options.write, options.games[0])
    print(f"{'rules':14}{'games':>10}{'seconds':>9}{'CPU':>7}{'MB':>6}")
    for count in options.games:
        with tempfile.TemporaryDirectory() as folder:
            # In its own process, since a child's peak memory starts from its parent's.
            subprocess.run([sys.executable, __file__, "--games", str(count), "--write", folder], check=True)
            timed = commands(Path(folder), options.rules, options.peers)
            rounds = [[measure(Path(folder), command) for command in timed.values()] for _ in range(options.runs)]
            for name, runs in zip(timed, zip(*rounds, strict=True), strict=True):
                wall, cpu, memory = map(statistics.median, zip(*runs, strict=True))
                print(f"{name:14}{count:>10,}{wall:9.2f}{cpu:7.2f}{memory:6.0f}", flush=True)
    return None


if __name__ == "__main__":
    main()
