"""Several made-up schools that meet at shared events."""

from collections.abc import Iterable
from dataclasses import replace

from rankbook.analysis.simulation.nature import MONTHS, Nature
from rankbook.analysis.simulation.school import Scenario, School
from rankbook.model.players import PlayerId
from rankbook.rulebooks import Rulebook

SCHOOLS = ("Alder", "Birch", "Cedar", "Damson")
_YEARS = 2
_SHARED_MONTHS, _OWN_MONTHS = (6, 0), (2, 4, 8, 10)


class Programme(School):
    """Four schools of like children share two events a year. The `busy` one also holds four a year by itself.

    Nobody is an anchor. The snapshots are of the start and of each shared event.
    """

    def __init__(
        self, rulebook: Rulebook, seed: int, busy: str | None, children_each: int = 20, nature: Nature | None = None
    ) -> None:
        scenario = Scenario(len(_SHARED_MONTHS), outside=0, years=_YEARS, children=children_each * len(SCHOOLS))
        super().__init__(rulebook, scenario, seed, nature)
        self.busy = busy
        self.schools = {child: SCHOOLS[child % len(SCHOOLS)] for child in self.children}
        for child, school in self.schools.items():
            self.record.players[child] = replace(self.record.players[child], club=school)

    def play(self) -> "Programme":
        for self._month in range(1, _YEARS * MONTHS + 1):
            if self._month % MONTHS in _SHARED_MONTHS:
                self._meet("Shared event", self.children)
                self.snapshots.append(self._snapshot())
            elif self.busy and self._month % MONTHS in _OWN_MONTHS:
                self._meet(f"{self.busy} event", (child for child in self.children if self.schools[child] == self.busy))
        return self

    def _meet(self, name: str, children: Iterable[PlayerId]) -> None:
        entries = {child: replace(self.ledger.entry(child), club=self.schools[child]) for child in children}
        self.ledger.take(self.hold(f"{name} {self._day:%Y-%m}", self._day, entries), outside=False)
