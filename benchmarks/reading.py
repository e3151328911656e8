"""Times `read_files` on made-up games in each kind of sheet, in a fresh process each time.

python benchmarks/reading.py [--games 100000 1000000] [--formats csv json]      (Linux and macOS)
"""

import argparse
import gzip
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from ratings import write_history

FORMATS = ["csv", "ranked.csv", "csv.gz", "json", "xlsx"]
MOST_IN_A_WORKBOOK = 500_000
"""A million games come close to the limit on unpacked size, or pass it."""
_READ = """
import resource, sys, time
from rankbook.formats.reading import read_files
started = time.process_time()
games = len(read_files([sys.argv[1]]).games)
own, child = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
print(games, time.process_time() - started + child.ru_utime + child.ru_stime, max(own.ru_maxrss, child.ru_maxrss))
"""


def saved_as(folder: Path, format: str) -> Path:
    plain, target = folder / "plain.csv", folder / f"plain.{format}"
    if format == "csv.gz":
        with plain.open("rb") as lines, gzip.open(target, "wb", compresslevel=1) as packed:
            packed.writelines(lines)
    elif format in ("json", "xlsx"):
        convert = [sys.executable, "-m", "rankbook", "convert", plain, "--to", format, "--output", target]
        subprocess.run(convert, check=True)
    return folder / format if format == "ranked.csv" else target


def measure(file: Path, count: int) -> tuple[float, float]:
    """CPU seconds and peak megabytes."""
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    games, seconds, peak = subprocess.check_output([sys.executable, "-c", _READ, file], env=environment).split()
    if int(games) != count:
        sys.exit(f"{file.name} gave {int(games)} games of {count}")
    return float(seconds), int(peak) / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=FORMATS)
    arguments = parser.parse_args()
    print("| Format | Games | CPU seconds, best of 3 | Peak MB |\n|---|---|---|---|")
    for count in arguments.games:
        with tempfile.TemporaryDirectory() as folder:
            write_history(Path(folder), count)
            for format in arguments.formats:
                if format != "xlsx" or count <= MOST_IN_A_WORKBOOK:
                    file = saved_as(Path(folder), format)
                    seconds, megabytes = min(measure(file, count) for _ in range(3))
                    print(f"| {format} | {count:,} | {seconds:.2f} | {megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
