"""Certifying under one rulebook, with notes on what another would have said."""

from contextlib import suppress

from rankbook.model.reasons import Note, Reason, Refusal
from rankbook.model.record import Record
from rankbook.rulebooks import parse_rulebook, preset_text
from rankbook.rules.cga.engine import Certification, Cga, differences
from rankbook.rules.cga.settings import CgaSettings


def certify(settings: CgaSettings, record: Record, *, final: bool = False) -> Certification:
    certification = Cga(settings).certify(record, final=final)
    if not any(player.certificate for player in record.players.values()):
        certification.notes.insert(0, Note(Reason("cga.first_timers")))
    if name := settings.compare_with:
        other = parse_rulebook(preset_text(name), name).settings_as(CgaSettings)
        with suppress(Refusal):  # an edited rulebook may take events that the preset does not
            certification.notes += differences(record, certification, Cga(other).certify(record, final=final), name)
    return certification
