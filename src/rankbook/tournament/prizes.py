"""Prizes by age, sex, rating band and school, from an event's or a season's table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from rankbook.model.events import Entry, Section
from rankbook.model.players import Player, PlayerId, name_key
from rankbook.model.reasons import Reason, Refusal, sentences, some
from rankbook.tournament.sections import cannot_tell, misfits

_SEXES = {"f": re.compile(r"\b(girls?|women|woman|female)\b", re.I), "m": re.compile(r"\b(boys?|men|man|male)\b", re.I)}
_EACH_SCHOOL = re.compile(r"\b(each|every) (school|club)\b", re.I)


class Contender(NamedTuple):
    player: PlayerId
    person: Player
    entry: Entry
    place: int


@dataclass(frozen=True, slots=True)
class Prize:
    limits: Section
    """With the prize's name."""
    count: int = 1
    sex: str = ""
    each_school: bool = False

    @staticmethod
    def from_name(name: str, count: int = 1) -> "Prize":
        """What a name such as `Girls U12`, `Under 1400` or `Best of each school` says. Any other is open to all."""
        sex = next((sex for sex, words in _SEXES.items() if words.search(name)), "")
        return Prize(Section.from_name(name), count, sex, bool(_EACH_SCHOOL.search(name)))


class PrizeWinner(NamedTuple):
    prize: str
    division: str
    school: str
    """For a prize that each school has."""
    number: int
    """1 for the first prize of its kind."""
    player: PlayerId
    reason: Reason


def award_prizes(
    table: Sequence[Contender], prizes: Sequence[Prize], day: date | None, *, one_each: bool, division: str = ""
) -> tuple[list[PrizeWinner], list[Reason]]:
    """The winners, and notes on whoever could not be judged. `table` is best first, and ages are those in `day`'s year.

    With `one_each`, a player takes the first prize in the list that they win, and leaves the others to those below.
    Players who share a place share its prize.
    """
    winners: list[PrizeWinner] = []
    notes = []
    for prize in prizes:
        if prize.limits.under_age and not day:
            raise Refusal(Reason("standings.ages_need_date"))
        fitting = [
            it
            for it in table
            if not misfits(prize.limits, it.person, it.entry, day) and _sex(it) in ("", prize.sex or _sex(it))
        ]
        unknown = [
            it for it in fitting if cannot_tell(prize.limits, it.person, it.entry, day) or (prize.sex and not _sex(it))
        ]
        if unknown:
            notes.append(
                Reason("season.cannot_tell", prize=prize.limits.name, names=some([it.person.name for it in unknown]))
            )
        taken = {winner.player for winner in winners} if one_each else set()
        unjudged, fields = {it.player for it in unknown}, dict[str, list[Contender]]()
        for it in fitting:
            if it.player not in unjudged and (it.entry.club or not prize.each_school):
                fields.setdefault(name_key(it.entry.club) if prize.each_school else "", []).append(it)
        for _, field in sorted(fields.items()):
            school = field[0].entry.club if prize.each_school else ""
            winners += [
                PrizeWinner(prize.limits.name, division, school, *it) for it in _best(field, prize.count, taken)
            ]
    return winners, notes


def _best(field: Sequence[Contender], count: int, taken: set[PlayerId]) -> list[tuple[int, PlayerId, Reason]]:
    free, best = [it for it in field if it.player not in taken], []
    for it in free:
        number = 1 + sum(other.place < it.place for other in free)
        if number > count:
            break
        passed = [other.person.name for other in field if other.player in taken and other.place <= it.place]
        reason = sentences(
            Reason("season.prize", name=it.person.name, place=it.place),
            Reason("season.have_prizes", names=some(passed, most=5)) if passed else None,
            Reason("season.prize_shared") if sum(other.place == it.place for other in free) > 1 else None,
        )
        best.append((number, it.player, reason))
    return best


def _sex(contender: Contender) -> str:
    return {"m": "m", "b": "m", "f": "f", "w": "f", "g": "f"}.get(contender.person.sex[:1].lower(), "")
