"""python -m trials [--kills N] [--seed N] [--only kills|faults]

It works in a temporary folder, on SQLite, or with DATABASE_URL in a new database on that server.
"""

import argparse
import random
import sys

from trials import faults, kills
from trials.club import Broken, new_club
from trials.work import Work


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--kills", type=int, default=len(kills.KINDS), help="how many, taking each kind in turn")
    parser.add_argument("--seed", type=int, default=1, help="chooses the games and the moments")
    parser.add_argument("--only", choices=["kills", "faults"])
    options = parser.parse_args()
    with new_club() as club:
        try:
            work = Work(club, random.Random(options.seed))
            if options.only != "faults":
                kills.run(work, options.kills)
            if options.only != "kills":
                faults.run(work)
        except Broken as broken:
            sys.exit(f"FAILED: {broken}")


main()
