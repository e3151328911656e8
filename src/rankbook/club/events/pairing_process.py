"""Pairs a large field in a process of its own: the matching holds Python's lock, and would freeze every page."""

import pickle
import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from rankbook.model.events import Competitor, Pairing
from rankbook.model.reasons import Refusal
from rankbook.rules.cga.settings import CgaSettings
from rankbook.tournament.draw import Draw
from rankbook.tournament.pairing import pair
from rankbook.tournament.tournament import Tournament

LARGE_FIELD = 100
"""A smaller one is paired sooner than a process starts."""


def pair_aside(
    tournament: Tournament,
    round: int,
    *,
    fixed: Sequence[Pairing] = (),
    rules: CgaSettings | None = None,
    acquainted: Mapping[frozenset[Competitor], int] | None = None,
) -> Draw:
    """As `pair`."""
    options: dict[str, Any] = {"fixed": fixed, "rules": rules, "acquainted": acquainted}
    if len(tournament.entries) < LARGE_FIELD:
        return pair(tournament, round, **options)
    task = pickle.dumps((tournament, round, options))
    done = subprocess.run([sys.executable, "-P", "-m", __name__], input=task, stdout=subprocess.PIPE, check=True)
    outcome: Draw | Refusal = pickle.loads(done.stdout)
    if isinstance(outcome, Refusal):
        raise outcome
    return outcome


def _main() -> None:
    answer, sys.stdout = sys.stdout.buffer, sys.stderr
    tournament, round, options = pickle.load(sys.stdin.buffer)
    try:
        pickle.dump(pair(tournament, round, **options), answer)
    except Refusal as refusal:
        pickle.dump(refusal, answer)
    answer.flush()


if __name__ == "__main__":
    _main()
