"""A whole record's advice."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from rankbook.analysis.advice.certificates import judge_mixed_history, rewound
from rankbook.analysis.advice.children import ChildAdvice, advise_children
from rankbook.analysis.advice.comparison import GroupComparison, compare_groups
from rankbook.analysis.advice.evidence import Evidence
from rankbook.analysis.advice.groups import GroupAdvice, advise_groups
from rankbook.model.reasons import Note, Reason, Refusal, some
from rankbook.model.record import Record
from rankbook.rules.cga.settings import CgaSettings


@dataclass(frozen=True)
class Advice:
    children: Sequence[ChildAdvice]
    schools: Sequence[GroupAdvice]
    notes: Sequence[Note]
    comparison: Sequence[GroupComparison]


def advise(record: Record, settings: CgaSettings, today: date) -> Advice:
    """From files, whose certificates have first to be worked out."""
    earlier = rewound(record, settings)
    record = earlier or record
    certification = judge_mixed_history(record, settings)
    if earlier:
        certification.notes.append(Note(Reason("advice.sheet_up_to_date")))
    schools = {player: entry.club for event in record.events.values() for player, entry in event.entries.items()}
    schools = {player: row.club or schools.get(player, "") for player, row in record.players.items()}
    evidence = Evidence(record, certification.verdicts, today, schools)
    if not evidence.declared:
        raise Refusal(Reason("advice.no_ranks"))
    notes = [*certification.notes, *map(Note, anchor_notes(evidence))]
    children = advise_children(evidence, settings)
    return Advice(children, advise_groups(evidence, schools), notes, compare_groups(evidence, schools))


def anchor_notes(evidence: Evidence) -> list[Reason]:
    """What keeps the scale from being fixed."""
    notes = []
    if unranked := [row.name for key, row in evidence.players.items() if row.anchor and key not in evidence.anchors]:
        notes.append(Reason("advice.anchor_without_rank", names=some(unranked)))
    if evidence.anchored == evidence.anchors:
        notes.append(Reason("advice.anchors_unplayed") if evidence.anchors else Reason("advice.no_anchors"))
    return notes
