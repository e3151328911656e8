"""The public functions. Each answer is the command's JSON as plain values, with the notes under "notes"."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from os import PathLike
from pathlib import Path
from typing import Literal

from rankbook import rulebooks
from rankbook.formats import reports
from rankbook.formats.reading import read_files
from rankbook.formats.source import ReadOptions
from rankbook.model.events import System
from rankbook.model.players import player_meant
from rankbook.model.reasons import Note, Reason, Refusal
from rankbook.model.record import Record
from rankbook.rulebooks import Rulebook, certifying
from rankbook.rules.cga.settings import CgaSettings
from rankbook.rules.replay import last_day, replay
from rankbook.wording import say


@contextmanager
def _in_words() -> Iterator[None]:
    """Makes `str(refusal)` the message that the command line would print."""
    try:
        yield
    except Refusal as refusal:
        refusal.args = (say(refusal),)
        raise


@_in_words()
def read(
    *files: str | PathLike[str],
    players: str | PathLike[str] | None = None,
    encoding: str | None = None,
    dates: Literal["dmy", "mdy"] | None = None,
    one_nil: Literal["white", "black"] | None = None,
) -> Record:
    """Results in any format, with an optional players sheet. Treat the record as opaque: hand it to the others."""
    return read_files(
        map(Path, files), None if players is None else Path(players), ReadOptions(encoding, dates, one_nil)
    )


@_in_words()
def load_rulebook(rules: str | PathLike[str]) -> Rulebook:
    """A preset by its name, or a TOML rulebook by its path, checked. It is opaque, and serves as any `rules`."""
    return rulebooks.load_rulebook(rules if isinstance(rules, str) else Path(rules))


@_in_words()
def rate(
    record: Record, rules: str | PathLike[str] | Rulebook, *, as_of: date | None = None, explain: str | None = None
) -> reports.Json:
    """The rating list or, with `explain`, that player's changes."""
    watched = [] if explain is None else [player_meant(record.players, explain)]
    system, day = _rulebook(rules).rating_system(record, watched), as_of and date.fromordinal(as_of.toordinal())
    listings = replay(system, record, day)
    if watched:
        return _with_notes(reports.explanation_json(system, watched[0]), record, system.notes())
    return _with_notes(reports.rating_list_json(system, listings, day or last_day(record)), record, system.notes())


@_in_words()
def certify(record: Record, rules: str | PathLike[str] | Rulebook = "cga", *, final: bool = False) -> reports.Json:
    """Who earned which Go certificate, why, and what it costs."""
    certification = certifying.certify(_rulebook(rules).settings_as(CgaSettings), record, final=final)
    return _with_notes(reports.certification_json(record, certification), record, certification.notes)


@_in_words()
def pair(
    record: Record, *, round: int | None = None, system: str | None = None, event: str | None = None
) -> reports.Json:
    """A round's pairing: by default the next round, in the file's own system. `event` chooses among several."""
    from rankbook.tournament import pairing
    from rankbook.tournament.tournament import Tournament

    tournament = Tournament.of(record, event)
    if system is not None:
        tournament = tournament.with_setup(system=System(system))
    draw = pairing.pair(tournament, round)
    return _with_notes(reports.draw_json(tournament, draw), record, draw.notes)


def _rulebook(rules: str | PathLike[str] | Rulebook) -> Rulebook:
    return rules if isinstance(rules, Rulebook) else load_rulebook(rules)


def _with_notes(answer: reports.Json, record: Record, notes: Iterable[Note | Reason]) -> reports.Json:
    return answer | {"notes": [say(note) for note in (*record.notes, *notes)]}
