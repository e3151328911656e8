"""A school's part of an association's advice: made there, sent in a signed file, and read at the school.

It travels as figures, never as sentences, so that the school reads it in its own language. It says nothing of any
other school's children.
"""

from collections import Counter
from collections.abc import Mapping
from datetime import date
from typing import Annotated, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer, PlainValidator, ValidationError

from rankbook.analysis.advice.advising import ChildAdvice
from rankbook.analysis.advice.comparison import Finding, GroupComparison
from rankbook.analysis.advice.evidence import Tally
from rankbook.analysis.advice.flags import EntryCheck, Flag
from rankbook.club.advice.advising import ClubAdvice, club_advice
from rankbook.club.book.operation import Actor
from rankbook.club.exchange.sending import received_notices, send_back
from rankbook.model.players import PlayerId, name_key
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, Refusal, sentences

TOPIC = "advice"


_Rank = Annotated[Rank, PlainValidator(lambda written: Rank.parse(str(written))), PlainSerializer(str)]
_Count = Annotated[int, Field(ge=0, le=10**6)]
_Wins = Annotated[float, Field(ge=0, le=10**6)]


class _Figures(BaseModel):
    model_config = ConfigDict(frozen=True, from_attributes=True)


class _Fared(_Figures):
    games: _Count
    wins: _Wins
    expected: _Wins


class _Checked(_Fared):
    event: str
    rank: _Rank


class _Placed(_Figures):
    estimate: _Rank
    low: _Rank
    high: _Rank
    games: _Count
    entry_rank: _Rank


class _Compared(_Fared):
    name: str
    finding: Finding
    difference: Annotated[float, Field(ge=-100, le=100)]
    deviation: Annotated[float, Field(ge=0.001, le=100)]
    children: _Count


class ChildPart(_Figures):
    across: _Fared | None = None
    """Against other schools."""
    checked: _Checked | None = None
    placed: _Placed | None = None
    """None where the games cannot tell."""
    flags: tuple[Flag, ...] = ()

    @property
    def check(self) -> EntryCheck | None:
        return EntryCheck(**dict(self.checked)) if self.checked else None

    @property
    def reason(self) -> Reason:
        said = [self.check.reason] if self.check else []
        if placed := self.placed:
            said.append(Reason("advice.estimate", count=placed.games, **dict(placed)))
        if across := self.across:
            expected = round(across.expected)
            said.append(Reason("advice.child_across", games=across.games, wins=across.wins, expected=expected))
        if placed and self.flags:
            said.append(Reason("advice.enter", rank=placed.entry_rank))
        return sentences(*said) if said else Reason("advice.nothing_to_say")


class SchoolPart(NamedTuple):
    comparison: GroupComparison | None
    children: Mapping[PlayerId, ChildPart]


class ReturnedAdvice(NamedTuple):
    sender: str
    written: date
    part: SchoolPart | None
    """None if its figures cannot be read."""


def schools_in(advice: ClubAdvice) -> dict[str, int]:
    """Each with the number of its children who have played."""
    schools = Counter(advice.players[child.player].school for child in advice.children if child.games)
    return {school: schools[school] for school in sorted(schools, key=name_key) if school}


def part_for(advice: ClubAdvice, school: str) -> SchoolPart:
    if school not in schools_in(advice):
        raise Refusal(Reason("advice.no_such_school", school=school))
    across = advice.across_schools
    own = [child for child in advice.children if child.games and advice.players[child.player].school == school]
    return SchoolPart(
        next((each for each in advice.schools_compared if name_key(each.name) == name_key(school)), None),
        {child.player: _child_part(child, across.get(child.player)) for child in own if not child.anchor},
    )


def send_part(actor: Actor, school: str) -> bytes:
    comparison, children = part_for(club_advice(), school)
    summary = _Compared.model_validate(comparison).model_dump(mode="json") if comparison else None
    return send_back(actor, school, TOPIC, {id: each.model_dump(mode="json") for id, each in children.items()}, summary)


def returned_advice() -> list[ReturnedAdvice]:
    """The newest first."""
    returned = []
    for notice in received_notices(TOPIC):
        try:
            comparison = GroupComparison(**dict(_Compared.model_validate(notice.summary))) if notice.summary else None
            part = SchoolPart(comparison, {id: ChildPart.model_validate(each) for id, each in notice.children.items()})
        except ValidationError:
            part = None
        returned.append(ReturnedAdvice(notice.sender, notice.written, part))
    return returned


def _child_part(child: ChildAdvice, across: Tally | None) -> ChildPart:
    figures = {"across": across and across._asdict(), "checked": child.check, "flags": tuple(child.flags)}
    return ChildPart.model_validate(figures | {"placed": None if child.doubt else child})
